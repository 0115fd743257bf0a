"""Loading a user's additions, from a Python file that they name or from installed packages' entry points."""

import runpy
from collections.abc import Iterable
from importlib.metadata import entry_points
from pathlib import Path

from pliant_core.interfaces.errors import PliantError


def load_plugins[Plugin](plugin_type: type[Plugin], group: str, files: Iterable[Path] = ()) -> list[Plugin]:
    """Return the objects of the entry point `group`, then each file's module-level instances of `plugin_type`.

    This executes `files`. Pass only paths that the user named, never one that a session or bundle contains.
    """
    plugins = []
    for entry_point in entry_points(group=group):
        source = f"The entry point {entry_point.name} of {group}"
        try:
            plugin = entry_point.load()
        except Exception as error:  # It is the user's code.
            raise PliantError(f"{source} cannot be loaded: {_describe_error(error)}") from error
        if not isinstance(plugin, plugin_type):
            raise PliantError(f"{source} is a {type(plugin).__name__}, not a {plugin_type.__name__}.")
        plugins.append(plugin)
    for path in files:
        try:
            namespace = runpy.run_path(str(path))
        except Exception as error:
            raise PliantError(f"{path} cannot be loaded: {_describe_error(error)}") from error
        defined = [value for value in namespace.values() if isinstance(value, plugin_type)]
        if not defined:
            raise PliantError(f"{path} defines no {plugin_type.__name__} at module level.")
        plugins += defined
    return plugins


def _describe_error(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"
