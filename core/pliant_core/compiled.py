"""Compilation of the hot loops, and the records that they keep their state in."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, get_args, get_origin, get_type_hints

import msgspec
import numba
import numpy as np
import platformdirs
from numba.core.caching import UserProvidedCacheLocator

from pliant_core.interfaces.arrays import Array


class KernelCacheLocator(UserProvidedCacheLocator):
    """Leaves the source's path out of the cache's, so that copies of the same code share their kernels."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return Path(py_file).parent.name


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use, and keep the result in the user's cache directory.

    Numba checks only the function's own file, but a kernel also embeds the callees, constants and record
    layouts of other modules. The cache directory is therefore named by a digest of all of them.
    """
    defaults = numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES
    digest = compute_source_digest(function.__module__)
    numba.config.CACHE_DIR = str(platformdirs.user_cache_path("pliant", appauthor=False) / digest)
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{KernelCacheLocator.__name__},InTreeCacheLocator"
    try:
        return numba.njit(cache=True, error_model="numpy", nogil=True)(function)
    finally:
        numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = defaults


class Record:
    """Declares a structured dtype: scalars by annotation, arrays by `array_field`, nested records by class.

    Compiled code sees one element of such an array, which is a single pointer, with these attributes.
    """

    dtype: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        hints = {name: hint for name, hint in get_type_hints(cls).items() if name != "dtype"}
        fields = [(name, vars(cls).get(name) or get_dtype(hint)) for name, hint in hints.items()]
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def zeros(cls, shape: int | tuple[int, ...] = 1) -> Array:
        """Return a zeroed array of these records."""
        return np.zeros(shape, cls.dtype)


def array_field(*shape: int, dtype: type = float) -> Any:
    """Declare an array in a `Record`."""
    return dtype, shape


def get_dtype(hint: Any) -> np.dtype:
    """Return the dtype of a scalar type, a fixed tuple of floats, a `Record` or a struct of those."""
    if get_origin(hint) is tuple:
        return np.dtype((float, len(get_args(hint))))
    if issubclass(hint, msgspec.Struct):
        return np.dtype(
            [(name, get_dtype(field)) for name, field in get_type_hints(hint).items()], align=True
        )
    return hint.dtype if issubclass(hint, Record) else np.dtype(hint)


def store_struct(element: Any, struct: msgspec.Struct) -> None:
    """Copy a struct into records of its `get_dtype`."""
    for name, value in msgspec.structs.asdict(struct).items():
        if isinstance(value, msgspec.Struct):
            store_struct(element[name], value)
        else:
            element[name] = value


def compose_writers(writers: Sequence[Callable[..., int]]) -> Callable[..., int]:
    """Chain kernels of the form `write(model, state, output, offset) -> next offset` into one.

    Call the result from a `compiled` function, whose cache then holds the whole chain.
    """
    if len(writers) == 1:
        return writers[0]
    first, second = (
        compose_writers(writers[: len(writers) // 2]),
        compose_writers(writers[len(writers) // 2 :]),
    )

    def write_both(model: Any, state: Any, output: Array, offset: int) -> int:
        return second(model, state, output, first(model, state, output, offset))

    return compile_closure(write_both, first, second)


def compile_closure(closure: Callable[..., Any], *callees: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `closure` under a name that identifies its `callees`.

    Numba links by name and argument types. Closures of one name that different processes compiled and cached would
    replace one another when a third process loads both.
    """
    names = " ".join(f"{callee.__module__}.{callee.__qualname__}" for callee in callees)
    closure.__qualname__ += f"_{hashlib.sha256(names.encode()).hexdigest()[:16]}"
    return numba.njit(nogil=True)(closure)


@cache
def compute_source_digest(module_name: str) -> str:
    """Hash NumPy's version, a module, and every first-party module that it imports, directly or not."""
    root = Path(sys.modules[module_name].__file__ or "")
    paths, pending = {root}, [root]
    while pending:
        imported = _find_imported_files(pending.pop(), module_name.partition(".")[0]) - paths
        paths |= imported
        pending += imported
    sources = b"".join(path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(np.__version__.encode() + sources).hexdigest()[:16]


@cache
def _find_imported_files(path: Path, own_package: str) -> frozenset[Path]:
    """Return the files of Pliant and of `own_package` that the module at `path` imports."""
    files = set()
    for name in _list_imported_names(ast.parse(path.read_bytes()).body):
        package, *parts = name.split(".")
        spec = find_spec(package) if package.startswith("pliant_") or package == own_package else None
        for directory in (spec and spec.submodule_search_locations) or ():
            stem = Path(directory, *parts)
            files |= {file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()}
    return frozenset(files)


def _list_imported_names(statements: list[ast.stmt]) -> Iterator[str]:
    """Yield each dotted name that a module-level import may resolve to a module."""
    for statement in statements:
        match statement:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=str(module), names=aliases):
                yield module
                yield from (f"{module}.{alias.name}" for alias in aliases)
            case ast.If() | ast.Try():
                yield from _list_imported_names(statement.body + statement.orelse)
