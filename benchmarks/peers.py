"""Metrics, tuned searches, single fits and readers beside the libraries that do the same job."""

import warnings
from tempfile import TemporaryDirectory

import arff
import numpy as np
import pandas as pd
from scipy import stats
from scipy.io import loadmat
from scipy.spatial import distance
from sklearn import metrics as sk
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import LinearSVC

from benchmarks.common import SHARED, generated, show, timed
from ldlbench import load_dataset
from ldlbench.datasets import fetch
from ldlbench.estimators.solvers.rows import Rows
from ldlbench.metrics import score
from ldlbench.recipes import recipes_of
from ldlbench.study import study_of
from ldlbench.tuning import Tuner


def row(job, theirs, ours):
    return {"job": job, "peer s": theirs, "ours s": ours, "times faster": theirs / ours}


def metrics():
    rng = np.random.default_rng(0)
    Y, S = (rng.random((2000, 374)) < 0.01).astype(float), rng.random((2000, 374))
    Y[:, 0], H = np.arange(2000) % 2, (S > 0.99).astype(np.int8)
    peers = {
        "ranking-loss": lambda: sk.label_ranking_loss(Y, S),
        "coverage": lambda: sk.coverage_error(Y, S),
        "average-precision": lambda: sk.label_ranking_average_precision_score(Y, S),
        "macro-auc": lambda: sk.roc_auc_score(Y, S),
        "hamming-loss": lambda: sk.hamming_loss(Y, H),
        "subset-accuracy": lambda: sk.accuracy_score(Y, H),
        "micro-f1": lambda: sk.f1_score(Y, H, average="micro"),
        "macro-f1": lambda: sk.f1_score(Y, H, average="macro"),
        "example-f1": lambda: sk.f1_score(Y, H, average="samples"),
    }
    for name, peer in peers.items():
        yield row(f"{name}, 2,000 × 374", timed(peer)[0], timed(score, [name], Y, S, H)[0])
    D, P = rng.dirichlet(np.ones(68), size=(2, 1000))
    by_row = {
        "chebyshev": distance.chebyshev,
        "canberra": distance.canberra,
        "cosine": distance.cosine,
        "euclidean": distance.euclidean,
        "sorensen": distance.braycurtis,
        "spearman": stats.spearmanr,
        "kendall": stats.kendalltau,
    }
    for name, peer in by_row.items():
        theirs, _ = timed(lambda peer=peer: list(map(peer, D, P)))
        yield row(f"{name}, 1,000 × 68", theirs, timed(score, [name], D, P)[0])
    yield row(
        "kl, 1,000 × 68", timed(stats.entropy, D, P, axis=1)[0], timed(score, ["kl"], D, P)[0]
    )


def their_scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def parts(name):
    data = load_dataset(name)
    order = np.random.default_rng(0).permutation(len(data.Y))
    train, test = np.split(order, [len(order) * 4 // 5])
    return data.task, data.X[train], data.Y[train], data.X[test], data.Y[test]


def searches():
    peers = {
        "ridge": (Ridge(), "alpha"),
        "br-logistic": (OneVsRestClassifier(LogisticRegression()), "estimator__C"),
        "br-svm": (OneVsRestClassifier(LinearSVC()), "estimator__C"),
    }
    for name in ("emotions", "yeast", "health"):
        task, X, Y, X_test, Y_test = parts(name)
        for algo, (peer, parameter) in peers.items():
            recipe = recipes_of(study_of({"algo": algo, "dataset": name}), {task})[0]

            def tuned(recipe=recipe, X=X, Y=Y):
                tuner = Tuner(recipe, X, Y, 0, recipe.goals)
                return tuner.fit(tuner.choose("ranking-loss").params)

            search = GridSearchCV(
                peer,
                {parameter: list(*recipe.stages[0].values())},
                scoring=lambda model, X, Y: score(["auc"], Y, their_scores(model, X))["auc"],
                cv=KFold(3, shuffle=True, random_state=0),
            )
            (theirs, _), (ours, model) = timed(search.fit, X, Y), timed(tuned)
            outputs = their_scores(search.best_estimator_, X_test), model.infer(Rows(X_test))
            losses = (score(["ranking-loss"], Y_test, S)["ranking-loss"] for S in outputs)
            yield row(f"{algo} on {name}", theirs, ours) | dict(
                zip(("peer loss", "our loss"), losses, strict=True)
            )


def fits():
    import ldlbench

    for name in ("sjaffe", "natural-scene", "movie"):
        _, X, D, X_test, _ = parts(name)
        top = D.argmax(axis=1)
        cases = {
            "lr": (ldlbench.TopLabelLogistic(), LogisticRegression(), top),
            "svm (calls the peer)": (ldlbench.TopLabelSVM(), LinearSVC(loss="hinge"), top),
            "aa-knn": (ldlbench.AAKNN(), KNeighborsRegressor(), D),
            "ridge": (ldlbench.LDLRidge(), Ridge(), D),
            "kernel-ridge": (ldlbench.LDLKernelRidge(kernel="rbf"), KernelRidge(kernel="rbf"), D),
            "extra-trees (calls the peer)": (
                ldlbench.LDLExtraTrees(max_features=0.1),
                ExtraTreesRegressor(max_features=0.1, min_samples_leaf=2, min_samples_split=8),
                D,
            ),
        }
        for algo, (ours, peer, target) in cases.items():
            seconds = (
                timed(fit_and_predict, m, X, Y, X_test)[0] for m, Y in ((peer, target), (ours, D))
            )
            yield row(f"{algo} on {name}", *seconds)


def fit_and_predict(model, X, Y, X_test):
    return model.fit(X, Y).predict(X_test)


def readers():
    for name in ("emotions", "bibtex"):
        path = fetch(name)[0]
        theirs, _ = timed(lambda path=path: np.array(arff.loads(path.read_text())["data"], float))
        yield row(f"ARFF {name}; liac-arff", theirs, timed(load_dataset, name)[0])
    path = SHARED / "layouts" / "bibtex.mat"
    yield row(
        "MATLAB bibtex; SciPy, which we call", timed(loadmat, path)[0], timed(load_dataset, path)[0]
    )
    with TemporaryDirectory() as folder:
        for rows in (500, 50_000):
            table = pd.DataFrame(np.hstack(generated("ldl", rows, 50, 6))).add_prefix("c")
            table.to_csv(path := f"{folder}/a.csv", index=False)
            ours, _ = timed(load_dataset, path, labels="last:6")
            yield row(f"CSV {rows:,} × 56; pandas", timed(pd.read_csv, path)[0], ours)
            X, Y = generated("multilabel", rows, 5000, 20, per_row=40)
            dump_svmlight_file(X, Y, path := f"{folder}/a.txt", multilabel=True)
            theirs, _ = timed(load_svmlight_file, path, multilabel=True)
            yield row(f"LIBSVM {rows:,} rows; scikit-learn", theirs, timed(load_dataset, path)[0])
        table[:2000].to_excel(path := f"{folder}/a.xlsx", index=False)
        ours, _ = timed(load_dataset, path, labels="last:6")
        yield row(
            "xlsx 2,000 × 56; pandas, on the same openpyxl", timed(pd.read_excel, path)[0], ours
        )


def main():
    with warnings.catch_warnings(action="ignore"):
        show("Metrics beside scikit-learn and SciPy", metrics())
        show("Tuned fits beside GridSearchCV, with the test ranking loss", searches())
        show("One fit and prediction beside scikit-learn", fits())
        show("Readers", readers())
