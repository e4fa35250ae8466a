"""Hands jobs to joblib, here or on a Dask cluster, and stores each as it finishes."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from ldlbench.datasets import Dataset
from ldlbench.errors import UserError, WorkError
from ldlbench.plan import Job
from ldlbench.sandbox import Sandboxes
from ldlbench.store import Failure, Store

log = logging.getLogger("ldlbench")


def execute(
    work: list[tuple[Job, Dataset]],
    store: Store,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    scheduler: str | None = None,
) -> int:
    """Do the work in the order given, and return how many folds failed."""
    if not work:
        return 0
    failed = 0
    with (
        _backend(jobs, scheduler) as backend,
        closing(Sandboxes()) as sandboxes,
        tqdm(total=len(work), unit="fold", disable=None, leave=False, smoothing=0.1) as progress,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", r".*tasks .* (cancelled|not used)", module="joblib")
        parallel = Parallel(return_as="generator_unordered", batch_size=1, **backend)
        calls = (delayed(sandboxes.run)(job, data, time_limit) for job, data in work)
        with closing(parallel(calls)) as outcomes:
            for done, (job, outcome) in enumerate(outcomes, start=1):
                for goal, experiment in job.experiments.items():
                    if isinstance(outcome, Failure):
                        store.save_failure(experiment.key, outcome)
                        failed += 1
                    else:
                        store.save_fold(experiment.key, *outcome[goal])
                progress.update()
                # A log file gets ten lines in place of the bar.
                if progress.disable and done * 10 // len(work) > (done - 1) * 10 // len(work):
                    log.info("%d/%d folds", done, len(work))
    return failed


@contextmanager
def _backend(jobs: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    if scheduler is None:
        yield {"backend": "threading", "n_jobs": jobs or cpu_count()}
        return
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            "--scheduler needs Dask: install ldlbench with the extra [cluster]"
        ) from None
    try:
        client = Client(scheduler, timeout="10s")
    except ValueError as error:
        raise UserError(f"{scheduler} is not a scheduler's address: {error}") from error
    except OSError as error:
        raise WorkError(f"cannot reach the Dask scheduler at {scheduler}") from error
    with client, warnings.catch_warnings():
        # Each task carries its data: scattered data would be lost with the worker that held it.
        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            log.info("waiting for a worker to join %s", scheduler)
            client.wait_for_workers(1)
        yield {"backend": "dask", "n_jobs": jobs or -1}
