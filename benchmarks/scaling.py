"""Time and memory at the usual size, and at ten times that in each direction."""

import tracemalloc
from tempfile import TemporaryDirectory

import numpy as np
from scipy.io import savemat

from benchmarks.common import command, generated, show, timed
from ldlbench import GLOCAL, LDLHR, load_dataset
from ldlbench.metrics import applicable, score

# Rows, features, labels, and the non-zeros in a row.
SIZES = {
    "usual": (5000, 2000, 100, 40),
    "rows ×10": (50_000, 2000, 100, 40),
    "features ×10": (5000, 20_000, 100, 40),
    "labels ×10": (5000, 2000, 1000, 40),
}


def measured(function, *args):
    seconds, _ = timed(function, *args)
    tracemalloc.start()
    function(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 1e6:.0f} MB"


def steps(size, folder):
    (X, D), (_, Y) = generated("ldl", *size), generated("multilabel", *size)
    savemat(path := f"{folder}/a.mat", {"features": X, "labels": D})
    tested = len(D) // 10
    P = np.roll(D[:tested], 1, axis=0)
    return {
        "read .mat": measured(load_dataset, path),
        "LDL-HR": measured(LDLHR(lambda1=1).fit, X, D),
        "GLOCAL": measured(GLOCAL().fit, X, Y),
        "LDL metrics": measured(score, applicable("ldl"), D[:tested], P),
        "multi-label metrics": measured(score, applicable("multilabel"), Y[:tested], P, P > 0.01),
    }


def main():
    with TemporaryDirectory() as folder:
        show("Growth", [{"size": name} | steps(size, folder) for name, size in SIZES.items()])
        X, D = generated("ldl", 18_000, 36, 68)
        savemat(f"{folder}/large.mat", {"features": X, "labels": D})
        runs = [(algo, "large.mat") for algo in ("kernel-ridge", "kernel-ldl-hr", "ensemble")]
        rows = []
        for algo, data in [*runs, ("glocal", "delicious")]:
            seconds, memory = command(
                f"run --algo {algo} --dataset {data} --test-size 0.1 --repeats 1 --jobs 1", folder
            )
            rows.append({"method": algo, "data": data, "s": seconds, "peak GB": memory})
        show("One tuned fold; large.mat has 18,000 rows and 68 labels", rows)
