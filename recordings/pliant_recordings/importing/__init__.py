"""Other labs' logs, ROS bags and motion clips, turned into sessions. Nothing is interpolated."""

from pliant_recordings.importing.convert import import_log, open_any
from pliant_recordings.importing.mapping import Mapping, read_mapping

__all__ = ["Mapping", "import_log", "open_any", "read_mapping"]
