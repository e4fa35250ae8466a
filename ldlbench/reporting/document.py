"""What a report is made of, in no format yet. All text is plain; each writer escapes it."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_HEADING_WIDTH = 20
_COLUMN_GAP = 2


@dataclass(frozen=True)
class Cell:
    text: str
    spread: str = ""
    best: bool = False
    marks: str = ""
    absent: bool = False  # a word that stands where a number would

    @property
    def value(self) -> str:
        return f"{self.text} ± {self.spread}" if self.spread else self.text


Row: TypeAlias = Sequence[Cell]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Row]
    footer: Sequence[Row] = ()
    notes: Sequence[str] = ()
    keys: int = 1  # the leading columns that name a row
    numeric: bool = True
    detail: bool = False  # for look-up: a page folds it away

    @property
    def has_best(self) -> bool:
        return any(cell.best for row in (*self.rows, *self.footer) for cell in row)

    def split(self, width: int, height: int | None = None) -> list["Table"]:
        """Cut into even parts of at most `width` characters and `height` rows."""
        blocks = ceil(len(self.rows) / height) if height else 1
        step = ceil(len(self.rows) / blocks)
        return [
            replace(
                self,
                header=[self.header[at] for at in columns],
                rows=[[row[at] for at in columns] for row in self.rows[top : top + step]],
                footer=[[row[at] for at in columns] for row in self.footer]
                if top + step >= len(self.rows)
                else (),
            )
            for columns in self._column_runs(width)
            for top in range(0, len(self.rows), step)
        ]

    def _column_runs(self, width: int) -> list[list[int]]:
        widths = [
            _COLUMN_GAP + max(*map(len, heading_lines(heading)), *(_width(cell) for cell in column))
            for heading, *column in zip(self.header, *self.rows, *self.footer, strict=True)
        ]
        keys, values = list(range(self.keys)), list(range(self.keys, len(widths)))
        room = width - sum(widths[: self.keys]) + _COLUMN_GAP
        for parts in range(1, len(values) + 1):
            runs = [run.tolist() for run in np.array_split(values, parts)]
            if all(sum(widths[at] for at in run) <= room for run in runs):
                break
        return [keys + run for run in runs]


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    draw: Callable[["Canvas"], None]


@dataclass(frozen=True)
class Note:
    text: str
    items: Sequence[str] = ()


Block: TypeAlias = Table | Figure | Note


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    protocol: str = ""  # true of every block; LaTeX repeats it in each caption
    blocks: list[Block] = field(default_factory=list)


def figures_in(sections: Sequence[Section]) -> Iterator[Figure]:
    return (block for s in sections for block in s.blocks if isinstance(block, Figure))


def with_unique_names(sections: Sequence[Section]) -> list[Section]:
    """Give each section, table and figure a name that is safe as a file name, label or anchor."""
    taken: set[str] = set()

    def unique(name: str) -> str:
        stem = slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[:120].strip("-")
        count = 1
        while slug in taken:
            count += 1
            slug = f"{stem}-{count}"
        taken.add(slug)
        return slug

    return [
        replace(
            section,
            name=unique(section.name),
            blocks=[
                b if isinstance(b, Note) else replace(b, name=unique(f"{section.name}-{b.name}"))
                for b in section.blocks
            ],
        )
        for section in sections
    ]


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def heading_lines(heading: str) -> list[str]:
    lines = textwrap.wrap(
        one_line(heading), _HEADING_WIDTH, break_long_words=False, break_on_hyphens=False
    )
    return lines or [""]


def _width(cell: Cell) -> int:
    marks = cell.best + len(cell.marks)
    return len(cell.value) + marks + bool(marks)
