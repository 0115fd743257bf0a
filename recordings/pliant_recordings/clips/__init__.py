"""Motion clips: a base pose and joint angles per frame."""

from pliant_recordings.clips.layouts import PICKLE_SUFFIXES, is_clip
from pliant_recordings.clips.reading import AngleUnit, Clip, LengthUnit, QuaternionOrder, read_clip

__all__ = ["PICKLE_SUFFIXES", "AngleUnit", "Clip", "LengthUnit", "QuaternionOrder", "is_clip", "read_clip"]
