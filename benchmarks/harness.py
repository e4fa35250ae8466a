"""The cost of the harness itself, of reports, and the gain from a second worker."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.io import savemat

from benchmarks.common import command, generated, show, timed
from ldlbench import report
from ldlbench.reporting import FORMATS, Query, selected, write

# 20 sets × 25 results × 10 folds, of methods that cost next to nothing.
MANY_FOLDS = "run --config many.yaml --jobs {}"
MIXED = "run --algo ldl-hr,sa-bfgs,aa-knn,ldl-svr --dataset sjaffe,cold,alpha,m2b"


def many_folds(folder):
    for number in range(20):
        X, D = generated("ldl", 1000 + number, 24, 6)
        savemat(f"{folder}/set{number}.mat", {"features": X, "labels": D})
    with Path(folder, "many.yaml").open("w") as config:
        config.write(f"dataset: {[f'set{number}.mat' for number in range(20)]}\nno-tune: true\n")
        config.write(f"algo: [{{algo: ridge, sweep: {{alpha: {list(range(1, 24))}}}}}]")


def reports(folder, results):
    query = Query(results=Path(folder, results))
    folds = sum(len(result.folds) for result in selected(query))
    for kind in FORMATS:
        # Written to a folder, LaTeX comes with its figures, as the page always does.
        api, _ = timed(write, query, kind, Path(folder, "out"))
        cli, _ = command(f"report --results {results} --format {kind} --out out", folder)
        yield {"format": kind, "folds": folds, "API s": api, "command s": cli}


def main():
    with TemporaryDirectory() as folder:
        many_folds(folder)
        first, _ = command(MANY_FOLDS.format(1), folder)
        times = report(f"{folder}/results", times=True, metric="kl").query(
            "metric == 'fit-seconds'"
        )
        in_methods = (times["mean"] * times.folds).sum()
        rows = [
            {"step": "first run, one worker", "s": first},
            {"step": "rerun", "s": command(MANY_FOLDS.format(2), folder)[0]},
        ]
        each = (first - in_methods) / times.folds.sum()
        show(
            f"{times.folds.sum()} folds",
            rows,
            f"All but fitting costs {1000 * each:.1f} ms a fold.",
        )
        command("run --algo ridge,aa-knn --dataset artificial --results few", folder)
        show("Reports", [*reports(folder, "few"), *reports(folder, "results")])
        one, two = (command(f"{MIXED} --jobs {n} --results {n}", folder)[0] for n in (1, 2))
        show(
            "A mixed study",
            [{"one worker s": one, "two workers s": two, "times faster": one / two}],
        )
