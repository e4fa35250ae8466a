"""Result stores made up for the tests."""

import os
import shutil
from itertools import product

import numpy as np
import pytest

from ldlbench.metrics import RECOVERY, applicable
from ldlbench.store import Experiment, Failure, Fold, Store, digest

AWKWARD = '=a_b%c&d<b>"e"$x^$|*#\\{~}'


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def add(root, dataset, algo, scores, *, fail=None, fold=None, arrays=None, **settings):
    """Store a result. `scores` has each metric's folds; `fail` maps a fold to a reason or None."""
    folds = len(next(iter(scores.values())))
    settings = {"task": "ldl", "protocol": f"cv-{folds}", "folds": folds} | settings
    settings.setdefault("constant", algo in ("prior", "majority"))
    e = Experiment(digest([dataset, algo, settings]), dataset, algo=algo, **settings)
    store = Store(root)
    store.record_request([e])
    for index in range(0 if e.not_run else folds):
        if index not in (fail or {}):
            own = {name: float(values[index]) for name, values in scores.items()}
            store.save_fold(e.key, Fold(index, own, 90, 10, **fold or {}), arrays or {})
        elif fail[index]:
            store.save_failure(e.key, Failure(index, fail[index], "Traceback"))
    return e


def study(root, datasets, algos, *, task="ldl", folds=3, **settings):
    """Store every metric, timings, a search and predictions; later methods score higher."""
    rng = np.random.default_rng(len(algos) + int(100 * settings.get("observed", 1)))
    search = [{"lambda1": a, "lambda2": 0.1, "lambda3": 0.1} for a in (1e-3, 0.1, 10, 1e3)]
    search += [
        {"lambda1": 10, "lambda2": b, "lambda3": c} for b, c in product((0.01, 0.1, 1), repeat=2)
    ]
    for (row, dataset), (column, algo) in product(enumerate(datasets), enumerate(algos)):
        names = applicable(task, algo != "majority")
        names += [RECOVERY + name for name in names if settings.get("observed", 1) < 1]
        level = 0.2 + 0.02 * row + 0.008 * column
        scores = {name: rng.normal(rng.normal(level, 0.015), 0.01, folds) for name in names}
        tuned = algo not in ("prior", "majority") and "fixed" not in settings
        truth = rng.dirichlet(np.full(6, 9), 60)
        arrays = {"rows": np.arange(60), "truth": truth, "scores": truth + rng.normal(0, 0.03, 6)}
        if algo == "glocal":
            factors = rng.normal(size=(3, 8, 4))
            arrays["laplacian_factors"] = factors / np.linalg.norm(factors, axis=2, keepdims=True)
            arrays["group_shares"] = np.array([0.5, 0.3, 0.2])
            arrays["label_names"] = np.array([AWKWARD, *(f"label {at}" for at in range(7))])
        fold = {
            "seconds": {"fit": 0.002 * 1.4**column, "tune": 0.1 * 1.3**column * tuned},
            "inner_scores": [{"params": p, "score": rng.normal(level, 0.01)} for p in search]
            * tuned,
            "versions": {"numpy": np.__version__},
        }
        own = {"task": task, "select_by": names[0] * tuned, "inner_folds": 3 * tuned} | settings
        add(root, dataset, algo, scores, fold=fold, arrays=arrays, **own)


def sweep(root, datasets, **values):
    for setting in product(*values.values()):
        fixed = dict(zip(values, setting, strict=True))
        variant = " ".join([*(f"{name}={value:g}" for name, value in fixed.items()), "no-tune"])
        rng = np.random.default_rng(int(digest(fixed), 16))
        for dataset in datasets:
            scores = {name: rng.normal(0.4, 0.02, 3) for name in applicable("ldl")}
            add(root, dataset, "ldl-hr", scores, variant=variant, fixed=fixed)
