"""ARFF, dense and sparse, with labels named by Mulan's XML or counted by MEKA's -C."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from math import nan
from pathlib import Path
from xml.etree import ElementTree

import arff
import numpy as np
from scipy import sparse

from ldlbench.arrays import Array, Matrix
from ldlbench.datasets.limits import check_size, check_values
from ldlbench.datasets.raw import Options, Raw
from ldlbench.datasets.readers.cells import TRUTH
from ldlbench.datasets.readers.columns import divide, split
from ldlbench.datasets.readers.common import abridged, parsing, sparse_rows
from ldlbench.datasets.readers.table import Table, with_ids
from ldlbench.datasets.readers.text import decoded, lines_of, numbers
from ldlbench.errors import UserError

_DATA = re.compile(r"@data\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_SPARSE_ENTRY = re.compile(rf"""\s*(\d+)\s+({_QUOTED}|[^\s,'"]+)\s*(?:,|$)""")
_DENSE_CELL = re.compile(rf",\s*({_QUOTED}(?=\s*(?:,|$))|[^,]*)")


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    codes: dict[str, float]  # the number for each nominal value, in the order declared
    unordered: bool = False  # the codes only count the values

    def number(self, cell: str, row: int) -> float:
        text = _unquoted(cell)
        if text == "?" or self.kind == "STRING":
            return nan
        with suppress(KeyError, ValueError):
            if text in self.codes or self.unordered:
                return self.codes[text]
            if not self.codes or float(text) in self.codes.values():
                return float(text)
        expected = f"one of {abridged(self.codes)}" if self.codes else "a number"
        raise UserError(f"{text[:40]!r} in row {row + 1}, column {self.name!r} is not {expected}")


def read(path: Path, options: Options) -> Raw:
    table, relation = read_table(path)
    if options.labels:
        return split(table, options)
    if xml := options.label_file or _xml_beside(path):
        return divide(table, _listed(xml, table), options.features, f"labels named in {xml.name}")
    if meka := re.search(r"(?<![\w-])-C\s+(-?\d+)", relation):
        count, columns = int(meka[1]), list(range(len(table.names)))
        if not 0 < abs(count) < len(columns):
            raise UserError(f"its relation says -C {count}, but it has {len(columns)} attributes")
        if re.search(r"weka\.filters\.\S*attribute\.(Remove-|Reorder)", relation):
            raise UserError(
                f"its relation says -C {count}, but a Weka filter has since moved attributes; "
                f"pass --labels first:{abs(count)}, last:{abs(count)} or Mulan's XML file"
            )
        labels = columns[:count] if count > 0 else columns[count:]
        how = f"the {'first' if count > 0 else 'last'} {abs(count)} attributes are labels (-C)"
        return divide(table, labels, options.features, how)
    return split(table, options)


def _xml_beside(path: Path) -> Path | None:
    stem = path.stem.lower()
    beside = {f.stem.lower(): f for f in path.parent.iterdir() if f.suffix.lower() == ".xml"}
    whole = re.sub(r"([-_.](train|test|sparse)\d*)+$", "", stem)
    return beside.get(stem) or beside.get(whole)


def _listed(xml: Path, table: Table) -> list[int]:
    with parsing(f"a list of labels: {xml.name}"):
        elements = ElementTree.parse(xml).iterfind(".//{*}label")
        names = {element.attrib["name"].replace("\\", "") for element in elements}
    if absent := names - set(table.names):
        raise UserError(f"{xml.name} names labels that it lacks: {abridged(sorted(absent))}")
    return [j for j, name in enumerate(table.names) if name in names]


def read_table(path: Path) -> tuple[Table, str]:
    """Return the table and the name of its relation."""
    lines = list(map(str.strip, lines_of(str(decoded(path)))))
    start = next((at for at, line in enumerate(lines) if _DATA.match(line)), None)
    if start is None:
        raise UserError("damaged, or not an ARFF file (it has no @data line)")
    head = "\n".join(lines[:start])
    lines = [line for line in lines[start + 1 :] if line and line[0] != "%"]
    # liac-arff reads the header. Its rows are lists of Python objects, which is slow.
    head = re.sub(r"(?im)^([ \t]*@attribute.*\s)date\b[^{}\n]*$", r"\1string", head)
    relation = re.search(r"(?im)^[ \t]*@relation(.*)", head)
    head = re.sub(r"(?im)^[ \t]*@relation.*", "@relation r", head).replace("\t", " ")
    with parsing("an ARFF file"):
        declared = arff.loads(f"{head}\n@data\n")["attributes"]
    attributes = [_attribute(name, kind) for name, kind in declared]
    if not lines:
        raise UserError("it holds no rows")
    is_sparse = lines[0].startswith("{")
    check_size("the table", (len(lines), len(attributes)), sparse=is_sparse)
    table = Table(
        None,
        "sparse ARFF" if is_sparse else "dense ARFF",
        tuple(attribute.name for attribute in attributes),
        categories={j: list(a.codes) for j, a in enumerate(attributes) if a.unordered},
    )
    texts = {j: [""] * len(lines) for j, a in enumerate(attributes) if a.kind == "STRING"}
    if is_sparse:
        values, notes = _with_omitted(_sparse(lines, attributes, texts), attributes)
    else:
        values, notes = _dense(lines, attributes, texts), ()
    table = with_ids(replace(table, values=values, notes=notes), texts)
    # A nominal ID is kept as its position in the declaration; another file needs the word.
    for j in table.ids.keys() & table.categories.keys():
        table.ids[j] = [table.categories[j][int(code)] for code in table.ids[j] if code != "nan"]
    return table, relation[1] if relation else ""


def _attribute(name: str, kind: str | list[str | None]) -> _Attribute:
    name = name.replace("\\", "")
    if isinstance(kind, str):
        return _Attribute(name, kind, {})
    words = [word for word in kind if word is not None]
    with suppress(ValueError):
        return _Attribute(name, "NOMINAL", {word: float(word) for word in words})
    if all(word.lower() in TRUTH for word in words):
        return _Attribute(name, "NOMINAL", {word: TRUTH[word.lower()] for word in words})
    return _Attribute(name, "NOMINAL", {word: code for code, word in enumerate(words)}, True)


def _unquoted(cell: str) -> str:
    text = cell.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[:1] in ("'", '"') else text


def _all_declared(attributes: list[_Attribute], columns: Array, values: Array) -> bool:
    """Whether each value, read as a plain number, is one that its attribute allows."""
    if any(attribute.unordered or attribute.kind == "STRING" for attribute in attributes):
        return False
    domains: dict[frozenset[float], int] = {frozenset(): 0}
    kinds = [domains.setdefault(frozenset(a.codes.values()), len(domains)) for a in attributes]
    kind_of = np.array(kinds)[columns]
    found = ((values[..., kind_of == kind], domain) for domain, kind in domains.items() if domain)
    return all((np.isin(given, list(domain)) | np.isnan(given)).all() for given, domain in found)


def _dense(lines: list[str], attributes: list[_Attribute], texts: dict[int, list[str]]) -> Array:
    width = len(attributes)
    with suppress(ValueError):  # words and faults take the slower way below
        bare = "\n".join(line.partition("%")[0] for line in lines)
        values = numbers(bare, ",", (len(lines), width))
        if _all_declared(attributes, np.arange(width), values):
            return values
    values = np.empty((len(lines), width))
    known = [attribute.codes for attribute in attributes]
    for row, line in enumerate(lines):
        cells = _cells(line)
        if len(cells) != width:
            raise UserError(f"row {row + 1} has {len(cells)} values for {width} attributes")
        values[row] = [
            codes[cell] if cell in codes else attribute.number(cell, row)
            for cell, codes, attribute in zip(cells, known, attributes, strict=True)
        ]
        for j, column in texts.items():
            column[row] = _unquoted(cells[j])
    return values


def _cells(line: str) -> list[str]:
    if "'" in line or '"' in line:
        return [match[1] for match in _DENSE_CELL.finditer(f",{line}")]
    return list(map(str.strip, line.split(",")))


def _sparse(lines: list[str], attributes: list[_Attribute], texts: dict[int, list[str]]) -> Matrix:
    for row, line in enumerate(lines):
        if line[0] != "{" or line[-1] != "}":
            raise UserError(f"row {row + 1} is cut off, or is not enclosed in braces")
    bodies = [line[1:-1].strip() for line in lines]
    width = len(attributes)
    counts = [body.count(",") + 1 if body else 0 for body in bodies]
    with suppress(ValueError):  # words and faults take the slower way below
        pairs = numbers("\n".join(bodies).replace(",", "\n"), None, (sum(counts), 2))
        matrix = sparse_rows("attribute", counts, pairs[:, 0], pairs[:, 1], width)
        if _all_declared(attributes, matrix.indices, matrix.data):
            return matrix
    counts, columns, values = [], [], []
    for row, body in enumerate(bodies):
        if rest := _SPARSE_ENTRY.sub("", body):
            raise UserError(f"{rest[:40]!r} in row {row + 1} is not an index and a value")
        entries = [(int(j), cell) for j, cell in _SPARSE_ENTRY.findall(body)]
        counts.append(len(entries))
        for j, cell in entries:
            columns.append(j)
            values.append(attributes[j].number(cell, row) if j < width else nan)
            if j in texts:
                texts[j][row] = _unquoted(cell)
    return sparse_rows("attribute", counts, np.array(columns, float), np.array(values), width)


def _with_omitted(matrix: Matrix, attributes: list[_Attribute]) -> tuple[Matrix, tuple[str, ...]]:
    """Fill in the nominal values that sparse rows omit, which are the first declared."""
    defaults = np.array([next(iter(attribute.codes.values()), 0) for attribute in attributes])
    columns = np.flatnonzero(defaults)
    if not len(columns):
        return matrix, ()
    check_values("the nominal attributes", matrix.shape[0] * len(columns))
    given = matrix[:, columns].tocoo()
    # Weka never writes the first value. A file that lists only the 1s of {1,0} omits its 0s.
    spelled_out = given.data == defaults[columns][given.col]
    all_binary = all({*attributes[j].codes.values()} == {0, 1} for j in columns)
    if all_binary and spelled_out.any() and (spelled_out | np.isnan(given.data)).all():
        return matrix, ("the rows list only the 1s of {1,0} attributes, so read the rest as 0",)
    omitted = np.ones(given.shape, dtype=bool)
    omitted[given.row, given.col] = False
    rows, which = np.nonzero(omitted)
    filled = sparse.csr_array((defaults[columns][which], (rows, columns[which])), matrix.shape)
    return matrix + filled, ()
