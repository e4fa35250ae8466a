"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def option(name: str, metavar: str, help: str, **settings: Any) -> Decorator:
    return click.option(name, metavar=metavar, help=help, **settings)


def several(name: str, metavar: str, help: str) -> Decorator:
    return option(name, metavar, help, multiple=True)


def flag(name: str, help: str) -> Decorator:
    return click.option(name, is_flag=True, default=None, help=help)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


results = option(
    "--results", "DIR", "Where results are kept.", default="results", show_default=True
)
out_folder = option("--out", "DIR", "The folder to write to.", required=True, type=Path)
reading = together(
    option("--labels", "WHICH", "A file's labels: last:6, first:6, names, or a second file."),
    option("--features", "WHICH", "A file's features, if they are not all the rest."),
    option("--task", "ldl|multilabel", "What a file's labels are, if not what they look like."),
)
splits = together(
    several("--dataset", "NAMES", "Data sets, files, or the groups ldl, multilabel and all."),
    reading,
    option(
        "--protocol",
        "cv|holdout|split",
        "Folds, random splits, or the data's own parts.  [default: cv]",
    ),
    option("--folds", "K", "The number of folds.  [default: 10]"),
    option("--test-size", "SHARE", "The share of rows that holdout tests on.  [default: 0.1]"),
    option("--repeats", "N", "Repetitions.  [default: 1, or 10 for holdout]"),
    option("--seed", "N", "Seeds the splits, the hidden labels and the methods.  [default: 0]"),
    several("--observed", "SHARES", "The share of training labels left visible, as in 0.3,0.7."),
)
filters = together(
    results,
    several("--algo", "NAMES", "Only these methods."),
    several("--dataset", "NAMES", "Only these data sets."),
)
