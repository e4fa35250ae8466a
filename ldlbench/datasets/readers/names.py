"""What the name of a variable or file says that it holds."""

import re
from dataclasses import dataclass
from typing import Literal

Role = Literal["features", "labels"]

_PARTS = {
    **dict.fromkeys(["train", "training", "trn", "tr"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing", "tst", "te", "ts"], "test"),
}
_FEATURES = ["x", "feature", "feat", "fea", "data", "input", "instance", "attribute"]
_DEGREES = ["distribution", "dist", "degree", "ld", "d"]
_LABELS = ["y", "label", "target", "gnd", "output", "tag", *_DEGREES]
_LOGICAL = ["logical", "binary"]
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_FEATURES, "features"),
    **dict.fromkeys(_LABELS, "labels"),
}
_KNOWN = "({})s?".format("|".join(sorted([*_PARTS, *_ROLES, *_LOGICAL], key=len, reverse=True)))


@dataclass(frozen=True)
class Meaning:
    role: Role | None
    part: str | None
    family: str  # the name without its part, which train_x and test_x share
    subject: str  # the words that say neither role nor part
    degrees: bool
    logical: bool


def parse_name(name: str) -> Meaning:
    """Read a name such as `X_tr`, `trainfeature` or `data.test.labelDistribution`."""
    fields = [_words(field) for field in name.split(".")]
    words = [word for field in fields for word in field]
    # A struct called `data` does not make features of all its fields.
    leaf = next((own for f in fields[::-1] if (own := [w for w in f if w not in _PARTS])), [])
    roles = [_ROLES[word] for word in leaf[-1:] + leaf[:1] if word in _ROLES]
    if leaf[-1:] == ["data"] and "labels" in roles:
        roles = ["labels"]
    return Meaning(
        role=roles[0] if roles else None,
        part=next((_PARTS[word] for word in words[::-1] if word in _PARTS), None),
        family="".join(word for word in words if word not in _PARTS),
        subject="-".join(word for word in words if not re.fullmatch(_KNOWN, word)),
        degrees=any(word in _DEGREES for word in leaf),
        logical=any(word in _LOGICAL for word in leaf),
    )


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    words = []
    for word in re.findall(r"[^\W\d_]+|\d+", spaced):
        joined = re.fullmatch(f"{_KNOWN}(?:{_KNOWN})??(?:{_KNOWN})??", word)
        words += list(filter(None, joined.groups())) if joined else [word]
    return words
