"""Whole default commands on two cores, start-up and tuning included, counted in reference fits."""

import sys
from tempfile import TemporaryDirectory

from benchmarks.common import command, process, reference, show, timed
from ldlbench import GLOCAL


def reference_fit(algo, name):
    X, Y = reference("data").load(name)
    if algo == "ldl-hr":
        return timed(reference("ldl_hr").fit, X, Y)[0]
    X, Y = X[:3000], Y[:3000]  # the set's own training part
    return timed(reference("glocal").fit, X, Y, GLOCAL(max_iter=1).fit(X, Y).groups_)[0]


def main():
    rows = []
    with TemporaryDirectory() as folder:
        for algo, name in [("ldl-hr", "alpha"), ("ldl-hr", "movie"), ("glocal", "arts")]:
            seconds, memory = command(f"run --algo {algo} --dataset {name} --jobs 2", folder)
            fits = seconds / reference_fit(algo, name)
            rows.append(
                {
                    "run": f"{algo} on {name}",
                    "s": seconds,
                    "reference fits": fits,
                    "peak GB": memory,
                }
            )
        show("Tuned 10-fold runs", rows)
        baseline, _ = timed(process, [sys.executable, "-c", "import sklearn"])
        rows = []
        for text in ("--help", "list algos", "list datasets", "list metrics"):
            seconds, _ = timed(command, text, folder)
            rows.append(
                {"command": text, "s": seconds, "share of `import sklearn`": seconds / baseline}
            )
        show("Start-up", rows)
