"""A user's method, given as FILE.py:Class, module:Class or a class.

Its source text is read once and travels with the work. An edit during a run therefore cannot
mix two revisions, and a cluster's workers need no copy of the file.
"""

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec, resolve_name, spec_from_loader
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cloudpickle

from ldlbench.arrays import Task
from ldlbench.errors import UserError, unknown
from ldlbench.methods import Grid, Method
from ldlbench.metrics import METRICS
from ldlbench.options import grid_of
from ldlbench.store import digest

if TYPE_CHECKING:
    from ldlbench.estimators.base import Estimator

_MAIN = "ldlbench_own_method"  # so that a file called random.py shadows nothing


@dataclass(frozen=True)
class Sources(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Imports modules from remembered text."""

    paths: dict[str, str] = field(default_factory=dict)  # by module name
    texts: dict[str, bytes] = field(default_factory=dict)  # by path

    def activate(self) -> None:
        if self in sys.meta_path:
            return
        for other in [finder for finder in sys.meta_path if isinstance(finder, Sources)]:
            sys.meta_path.remove(other)
            other._forget()
        self._forget()
        sys.meta_path.insert(0, self)

    def _forget(self) -> None:
        for name in self.paths:
            sys.modules.pop(name, None)

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return spec_from_loader(fullname, self) if fullname in self.paths else None

    def get_filename(self, fullname: str | None = None) -> str:
        return self.paths[fullname or _MAIN]

    def get_data(self, path: str) -> bytes:
        lines = decode_source(self.texts[path]).splitlines(keepends=True)
        linecache.cache[path] = (0, None, lines, path)  # for tracebacks
        return self.texts[path]


@dataclass(frozen=True)
class OwnMethod(Method):
    sources: Sources = field(default_factory=Sources)
    pickled: bytes = b""  # a class that came as an object, such as from a notebook

    def load(self) -> Any:
        if self.pickled:
            return cloudpickle.loads(self.pickled)
        self.sources.activate()
        module, name = self.estimator.split(":")
        return getattr(import_module(module), name)

    def build(self, params: dict[str, Any]) -> "Estimator":
        from ldlbench.estimators.adapter import adapt

        return adapt(self.load(), params, self.task)

    def defaults(self) -> dict[str, Any]:
        return {
            name: None if parameter.default is parameter.empty else parameter.default
            for name, parameter in inspect.signature(self.load()).parameters.items()
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        }


def own_methods(algo: str | type) -> list[Method]:
    """Return one row for each task that the user's class can take."""
    found = locate(algo) if isinstance(algo, str) else _from_class(algo)
    cls = load_checked(found)
    for needed in ("fit", "predict"):
        if not callable(getattr(cls, needed, None)):
            raise UserError(f"{found.source} has no `{needed}` method")
    tasks: tuple[Task, ...] = ("ldl", "multilabel")
    task, goal = getattr(cls, "task", None), getattr(cls, "goal", None)
    if task not in (None, *tasks):
        raise UserError(f"{found.source}: `task` must be 'ldl' or 'multilabel', not {task!r}")
    if goal is not None:
        if goal not in METRICS:
            raise UserError(f"{found.source}: `goal`: {unknown('metric', str(goal), METRICS)}")
        if task not in (None, METRICS[goal].task):
            raise UserError(f"{found.source}: `goal` {goal} is not a metric for the task {task}")
        task = METRICS[goal].task
    usual = {
        "ldl": "kl" if getattr(cls, "gives_distribution", True) else "zero-one",
        "multilabel": "ranking-loss",
    }
    stages = (grid,) if (grid := _declared_grid(cls, found)) else ()
    return [
        replace(found, task=each, goal=goal or usual[each], stages=stages)
        for each in tasks
        if task in (None, each)
    ]


def locate(target: str) -> OwnMethod:
    """Find FILE.py:Name or module:Name, and the files beside it that it imports."""
    where, _, name = target.rpartition(":")
    if not where or not name.isidentifier():
        raise UserError(f"name the class too, as in {target.rstrip(':')}:MyMethod")
    sources, installed = Sources(), b""
    if where.endswith(".py"):
        path = Path(where).expanduser().resolve()
        if not path.is_file():
            raise UserError(f"no such file: {where}")
        module, where = _MAIN, str(path)
        _gather(_MAIN, path, path.parent, sources)
    else:
        module = where
        _gather_module(module, Path.cwd(), sources)
        if module not in sources.paths:
            installed = _installed_source(module)
    texts = {name: sources.texts[path].hex() for name, path in sources.paths.items()}
    revision = digest([texts, installed.hex(), name])
    return _row(name, f"{where}:{name}", revision, estimator=f"{module}:{name}", sources=sources)


def load_checked(method: OwnMethod) -> Any:
    """Load the class, naming the line at fault if the user's code does not import."""
    try:
        with redirect_stdout(sys.stderr):
            return method.load()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename in method.sources.texts]
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else method.source
        if not own and isinstance(error, AttributeError) and error.name == method.name:
            names = [name for name, value in vars(error.obj).items() if callable(value)]
            raise UserError(f"{where}: {unknown('name', method.name, names)}") from error
        raise UserError(f"{where}: {type(error).__name__}: {error}") from error


def _from_class(cls: type) -> OwnMethod:
    if cls.__module__ != "__main__" and cls.__qualname__ == cls.__name__:
        installed = _installed_source(cls.__module__)
    else:
        installed = b""
    pickled, source = cloudpickle.dumps(cls), f"{cls.__module__}:{cls.__name__}"
    revision = digest([pickled.hex(), installed.hex()])
    return _row(cls.__name__, source, revision, estimator=source, pickled=pickled)


def _row(name: str, source: str, revision: str, **code: Any) -> OwnMethod:
    # Nothing is known of its speed, so it starts early.
    return OwnMethod(
        name, "ldl", goal="", citation="", revision=revision, source=source, effort=1000, **code
    )


def _installed_source(module: str) -> bytes:
    """Return the text of every file of the package that holds an installed module."""
    try:
        spec = find_spec(module.partition(".")[0])
    except (ImportError, ValueError):
        spec = None
    if spec is None:
        raise UserError(f"no module named {module!r}")
    folders = spec.submodule_search_locations or []
    files = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    return b"".join(
        path.read_bytes() for path in files or [Path(spec.origin or "")] if path.is_file()
    )


def _gather(module: str, path: Path, root: Path, sources: Sources) -> None:
    sources.paths[module] = str(path)
    sources.texts[str(path)] = text = path.read_bytes()
    try:
        tree = ast.parse(text, path)
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise UserError(f"{path}, line {line}: {type(error).__name__}: {cause}") from error
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for imported in _imports(tree, package):
        _gather_module(imported, root, sources)


def _gather_module(module: str, root: Path, sources: Sources) -> None:
    parts, folders = module.split("."), [str(root)]
    if parts[0] in sys.stdlib_module_names or parts[0] == "ldlbench":
        return
    for depth, part in enumerate(parts, start=1):
        name, spec = ".".join(parts[:depth]), PathFinder.find_spec(part, folders)
        if spec is None:
            return
        if spec.origin is None:  # a folder without __init__.py yields to an installed package
            if depth == 1 and name not in sources.paths and _is_installed(name):
                return
            folders = [str(Path(folders[0], part))]
            sources.paths[name] = str(Path(folders[0], "__init__.py"))
            sources.texts[sources.paths[name]] = b""
            continue
        if name not in sources.paths and spec.origin.endswith(".py"):
            _gather(name, Path(spec.origin), root, sources)
        folders = list(spec.submodule_search_locations or [])


def _is_installed(name: str) -> bool:
    spec = PathFinder.find_spec(name)
    return spec is not None and spec.origin is not None


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def _declared_grid(cls: type, method: OwnMethod) -> Grid:
    declared = getattr(cls, "grid", None) or {}
    if not isinstance(declared, Mapping):
        raise UserError(f"{method.source}: `grid` must map parameter names to lists of values")
    for name in declared.keys() - method.defaults().keys():
        raise UserError(f"{method.source}: `grid`: {unknown('parameter', name, method.defaults())}")
    return grid_of(declared)
