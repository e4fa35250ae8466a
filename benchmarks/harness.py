"""The cost of the harness itself, of reports, and the gain from a second worker."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.io import savemat

from benchmarks.common import command, generated, show, timed
from ldlbench import report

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


def main():
    with TemporaryDirectory() as folder:
        many_folds(folder)
        first, _ = command(MANY_FOLDS.format(1), folder)
        times = report(f"{folder}/results", times=True, metric="kl").query(
            "metric == 'fit-seconds'"
        )
        in_methods = (times["mean"] * times.folds).sum()
        steps = {
            "rerun": MANY_FOLDS.format(2),
            **{
                f"report, {kind}": f"report --format {kind}"
                for kind in ("text", "markdown", "csv", "json", "html")
            },
            "report, latex with figures": "report --format latex --out paper",
        }
        rows = [{"step": "first run, one worker", "s": first}]
        rows += [{"step": step, "s": command(text, folder)[0]} for step, text in steps.items()]
        rows += [{"step": "report() in Python", "s": timed(report, f"{folder}/results")[0]}]
        each = (first - in_methods) / times.folds.sum()
        show(
            f"{times.folds.sum()} folds",
            rows,
            f"All but fitting costs {1000 * each:.1f} ms a fold.",
        )
        one, two = (command(f"{MIXED} --jobs {n} --results {n}", folder)[0] for n in (1, 2))
        show(
            "A mixed study",
            [{"one worker s": one, "two workers s": two, "times faster": one / two}],
        )
