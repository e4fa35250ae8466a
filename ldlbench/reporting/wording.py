"""Phrases that tables, figures and notes share."""

import re
from collections.abc import Iterable

from ldlbench.reporting.comparison import Setting

_TASKS = {"ldl": "Label distribution learning", "multilabel": "Multi-label learning"}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listing(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def p_value(p: float) -> str:
    return f"{p:.1e}" if p < 0.001 else f"{p:.3f}"


def share(fraction: float) -> str:
    return f"{100 * fraction:g}%"


def name(setting: Setting) -> str:
    """Name files by the setting alone, so that later runs never rename them."""
    seed = f"-seed-{setting.seed}" if setting.seed else ""
    observed = f"-observed-{share(setting.observed)}" if setting.observed < 1 else ""
    return f"{setting.task}-{setting.protocol}{seed}{observed}"


def title(setting: Setting) -> str:
    seed = f", seed {setting.seed}" if setting.seed else ""
    observed = f", {share(setting.observed)} observed" if setting.observed < 1 else ""
    return f"{_TASKS[setting.task]}, {setting.protocol}{seed}{observed}"


def protocol(setting: Setting) -> str:
    if found := re.fullmatch(r"cv-(\d+)(?:x(\d+))?", setting.protocol):
        repeats = f", repeated {found[2]} times" if found[2] else ""
        text = f"Mean ± standard deviation over {found[1]}-fold cross-validation{repeats}"
    elif found := re.fullmatch(r"holdout-([\d.]+)(?:x(\d+))?", setting.protocol):
        splits = int(found[2] or 1)
        text = "Mean ± standard deviation over" if splits > 1 else "Scores on"
        text += f" {count(splits, 'random split')} with {share(float(found[1]))} of rows held out"
    elif found := re.fullmatch(r"split(?:x(\d+))?", setting.protocol):
        text = f"Mean ± standard deviation over {found[1]} fits, scored" if found[1] else "Scores"
        text += " on each data set's own test part"
    else:
        text = f"Protocol {setting.protocol}"
    hidden = f", with {share(setting.observed)} of the training labels observed"
    return f"{text}, seed {setting.seed}{hidden * (setting.observed < 1)}."
