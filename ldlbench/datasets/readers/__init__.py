"""Choosing the reader for a file, and joining data that comes in more than one.

The readers that need pandas are imported only for their own files.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ldlbench.datasets.raw import Options, Raw
from ldlbench.datasets.readers import arff, binary, libsvm, variables
from ldlbench.datasets.readers.columns import pair, split
from ldlbench.datasets.readers.common import abridged, stack
from ldlbench.datasets.readers.names import parse_name
from ldlbench.datasets.readers.table import Table
from ldlbench.datasets.readers.text import decoded
from ldlbench.errors import UserError

_BINARY: dict[str, Callable[[Path], binary.Variables]] = {
    ".mat": binary.read_mat,
    ".npz": binary.read_npz,
    ".npy": binary.read_npy,
}
_WORKBOOKS = (".xlsx", ".xlsm")
_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".svm", ".libsvm", ".train", ".test", "")
_SUFFIXES = (*_BINARY, ".arff", *_WORKBOOKS, *_TEXT)


def read(paths: list[Path], options: Options) -> Raw:
    """Read a folder, one file, or a training file and a test file."""
    if paths[0].is_dir():
        return replace(_read_folder(paths[0], options), name=paths[0].resolve().name)
    parts = [_read_file(path, options) for path in paths]
    return parts[0] if len(parts) == 1 else _join(*parts)


def _read_folder(folder: Path, options: Options) -> Raw:
    files = sorted(f for f in folder.iterdir() if f.suffix and f.suffix.lower() in _SUFFIXES)
    if arrays := [file for file in files if file.suffix.lower() == ".npy"]:
        return variables.find(binary.read_npy(*arrays), options)
    train, test = ([f for f in files if parse_name(f.stem).part == p] for p in ("train", "test"))
    if len(train) == len(test) == 1:
        return read(train + test, options)
    raise UserError(
        "a folder must hold feature.npy and label.npy, or one train file and one test file; "
        f"this one holds {abridged(file.name for file in files) or 'no data file'}"
    )


def _read_file(path: Path, options: Options) -> Raw:
    suffix, second = _suffix(path), options.label_file
    if (options.labels or "").lower().endswith((*_BINARY, ".xml", ".csv", ".tsv", ".txt", ".xlsx")):
        raise UserError(f"no such file of labels: {options.labels}")
    if second and not (suffix == ".arff" and second.suffix.lower() == ".xml"):
        return _read_two(path, second, options)
    if suffix == ".npy" and not options.labels:
        raw = variables.find(binary.read_npy(*binary.companions(path)), options)
        meaning = parse_name(path.stem)
        return replace(raw, name=meaning.subject or path.resolve().parent.name)
    if suffix in _BINARY:
        return variables.find(_BINARY[suffix](path), options)
    if suffix == ".arff":
        return arff.read(path, options)
    if suffix in _WORKBOOKS:
        from ldlbench.datasets.readers import workbook

        return workbook.read(path, options)
    content = decoded(path)
    if libsvm.recognises(text := str(content)):
        unheeded = "LIBSVM text marks its own labels, so --labels and --features do not apply"
        notes = (unheeded,) if options.labels or options.features else ()
        return replace(libsvm.read(text), notes=notes)
    from ldlbench.datasets.readers import delimited

    return split(delimited.read(path, content), options)


def _read_two(path: Path, label_file: Path, options: Options) -> Raw:
    if label_file == path.resolve():
        raise UserError("--labels names the file of features itself")
    try:
        labels = _sole_table(label_file)
    except UserError as error:
        raise UserError(f"{label_file.name}: {error}") from error
    return pair(_sole_table(path), labels, options.features, label_file.name)


def tables(path: Path) -> dict[str, Table]:
    """Return the matrices or sheets of a file by name, or its one table."""
    suffix = _suffix(path)
    if suffix in _BINARY:
        return variables.tables(_BINARY[suffix](path))
    if suffix == ".arff":
        return {path.name: arff.read_table(path)[0]}
    from ldlbench.datasets.readers import delimited, workbook

    if suffix in _WORKBOOKS:
        return workbook.read_sheets(path)
    return {path.name: delimited.read(path, decoded(path))}


def _sole_table(path: Path) -> Table:
    if len(found := tables(path)) != 1:
        raise UserError(f"expected one table of numbers, but it holds {abridged(found) or 'none'}")
    return next(iter(found.values()))


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise UserError(
            f"cannot read {path.suffix} files; "
            "use .mat, .arff, .npz, .npy, .csv, .tsv, .xlsx or LIBSVM .txt"
        )
    if not path.stat().st_size:
        raise UserError("the file is empty")
    return path.suffix.lower()


def _join(train: Raw, test: Raw) -> Raw:
    columns = [(p.X.shape[1], p.Y.shape[1], p.feature_names, p.label_names) for p in (train, test)]
    if columns[0] != columns[1]:
        raise UserError("the train and test files have different columns")
    return replace(
        train,
        X=stack([train.X, test.X]),
        Y=stack([train.Y, test.Y]),
        train_rows=train.X.shape[0],
        reading=f"train and test files; {train.reading}",
        notes=tuple(dict.fromkeys(train.notes + test.notes)),
    )
