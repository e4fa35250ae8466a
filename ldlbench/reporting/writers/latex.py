"""LaTeX that needs only booktabs and graphicx."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from ldlbench.reporting.document import (
    Cell,
    Figure,
    Note,
    Row,
    Section,
    Table,
    heading_lines,
    one_line,
)
from ldlbench.reporting.writers import file_name, remarks

_WIDTH, _HEIGHT = 190, 40  # characters and rows that stay legible on a page
_FLOATS_A_BATCH = 16  # LaTeX holds only so many that wait for a place

_PREAMBLE = r"""% Written by ldlbench. Needs \usepackage{booktabs,graphicx}.
% From another folder, first say \newcommand{\ldlbenchdir}{this/folder/}.
\providecommand{\ldlbenchdir}{}
"""
_MAIN = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,booktabs,graphicx}
\usepackage[a4paper,margin=2cm]{geometry}
\renewcommand{\topfraction}{0.95}
\renewcommand{\textfraction}{0.05}
\renewcommand{\floatpagefraction}{0.7}
\begin{document}
\sloppy
\input{%s}
\end{document}
"""
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi"
_GREEK_AFTER_OMICRON = "pi rho varsigma sigma tau upsilon phi chi psi omega"
_MATH = {
    "±": "pm",
    "×": "times",
    "↑": "uparrow",
    "↓": "downarrow",
    "•": "bullet",
    "◦": "circ",
    "†": "dagger",
    "ℓ": "ell",
    **{chr(ord("α") + at): name for at, name in enumerate(_GREEK.split())},
    **{chr(ord("π") + at): name for at, name in enumerate(_GREEK_AFTER_OMICRON.split())},
}
_SYMBOLS = {
    **{character: rf"\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # or a \\ before would take them
    **{character: rf"$\{name}$" for character, name in _MATH.items()},
    **{character: character for character in "øØßæÆœŒłŁ—‘’“”"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "–": "--",
}


def escape(text: str) -> str:
    pieces = map(_character, unicodedata.normalize("NFC", one_line(text)))
    # Doubled hyphens, commas and quotes would otherwise merge into one glyph.
    return "".join(
        piece + "{}" * (piece == following and piece in "-,'")
        for piece, following in pairwise([*pieces, ""])
    )


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character < "ƀ" and unicodedata.normalize("NFD", character)[0].isascii():
        return character
    return f"{{[}}U+{ord(character):04X}{{]}}"  # pdflatex has no glyph for it


def write(sections: Sequence[Section], figures: str | None) -> str:
    """Return every table and figure as one piece to put in a document."""
    return _body(sections, lambda section, block: _float(section, block, figures))


def files(sections: Sequence[Section], figures: str | None) -> dict[str, str]:
    """Return a document, the file that it inputs, and a file for each table and figure."""
    floats = {}

    def as_input(section: Section, block: Table | Figure) -> str:
        name = file_name(block.name, "tex")
        floats[name] = _PREAMBLE + _float(section, block, figures) + "\n"
        return rf"\input{{\ldlbenchdir {name}}}"

    everything = file_name("results", "tex")
    body = _body(sections, as_input)
    return {file_name("main", "tex"): _MAIN % everything, everything: body, **floats}


def _body(sections: Sequence[Section], place: Callable[[Section, Table | Figure], str]) -> str:
    lines = [_PREAMBLE]
    for section in sections:
        lines += [rf"\subsection*{{{escape(section.title)}}}", escape(section.protocol)]
        waiting = 0
        for block in section.blocks:
            if isinstance(block, Note):
                lines.append(_note(block))
                continue
            lines.append(place(section, block))
            waiting += len(block.split(_WIDTH, _HEIGHT)) if isinstance(block, Table) else 1
            if waiting >= _FLOATS_A_BATCH:
                lines.append(r"\clearpage")
                waiting = 0
        lines += [r"\clearpage"] * bool(waiting)
    return "\n\n".join(filter(None, lines)) + "\n"


def _note(note: Note) -> str:
    def breakable(text: str) -> str:
        return escape(text).replace("/", r"/\allowbreak{}")

    items = [rf"\item {breakable(item)}" for item in note.items]
    listed = [r"\begin{itemize}", *items, r"\end{itemize}"] if items else []
    return "\n".join([breakable(note.text), *listed])


def _float(section: Section, block: Table | Figure, figures: str | None) -> str:
    if isinstance(block, Table):
        return "\n".join(_table(section, block))
    size = r"width=\linewidth,height=0.75\textheight,keepaspectratio"
    return "\n".join(
        [
            r"\begin{figure}[htbp]",
            r"\centering",
            rf"\includegraphics[{size}]{{\ldlbenchdir {file_name(block.name, figures or 'pdf')}}}",
            rf"\caption{{{escape(block.caption)}}}\label{{fig:{block.name}}}",
            r"\end{figure}",
        ]
    )


def _table(section: Section, table: Table) -> Iterator[str]:
    parts = table.split(_WIDTH, _HEIGHT)
    for number, part in enumerate(parts, 1):
        caption = f"{table.title}{f', part {number} of {len(parts)}' * (len(parts) > 1)}."
        if number == 1:
            caption = " ".join(filter(None, [caption, section.protocol, remarks(table, "Bold")]))
        label = table.name if number == 1 else f"{table.name}:{number}"
        columns = ("l" * part.keys).ljust(len(part.header), "c" if part.numeric else "l")
        if number % _FLOATS_A_BATCH == 0:
            yield r"\clearpage"
        yield r"\begin{table}[htbp]"
        yield rf"\caption{{{escape(caption)}}}\label{{tab:{label}}}"
        yield r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{7pt}"
        yield rf"{_SHRINK_TO_FIT}{{\begin{{tabular}}{{{columns}}}"
        yield r"\toprule"
        yield " & ".join(map(_heading, part.header)) + r" \\"
        for rows in filter(None, (part.rows, part.footer)):
            yield r"\midrule"
            yield from map(_row, rows)
        yield r"\bottomrule"
        yield r"\end{tabular}}"
        yield r"\end{table}"


def _heading(heading: str) -> str:
    lines = [escape(line) for line in heading_lines(heading)]
    return lines[0] if len(lines) == 1 else r"\shortstack{" + r"\\".join(lines) + "}"


def _row(row: Row) -> str:
    return " & ".join(map(_cell, row)) + r" \\"


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    if re.fullmatch(r"-[\d.]+", cell.text):
        text = f"$-${cell.text[1:]}"
    text += rf"\,$\pm$\,{cell.spread}" if cell.spread else ""
    text = rf"\textbf{{{text}}}" if cell.best else text
    # Marks hang in the gap between columns, so that the digits stay in line.
    marks = "".join(rf"\{_MATH[mark]}" for mark in cell.marks)
    return text + (rf"\rlap{{$^{{{marks}}}$}}" if marks else "")
