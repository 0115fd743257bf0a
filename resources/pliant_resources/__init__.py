"""Files that ship with Pliant: robots, scenes, policies and the theme."""

from importlib.resources import files
from pathlib import Path


def get_resource_path(*parts: str) -> Path:
    """Return the path of a shipped file or directory."""
    return Path(str(files(__name__).joinpath(*parts)))
