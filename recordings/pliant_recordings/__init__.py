"""Session files: write, recover, read, import and export them. Needs neither Qt, MuJoCo nor torch.

>>> import pliant_recordings
>>> signals = pliant_recordings.load("trial.h5")  # doctest: +SKIP
>>> signals["estimate/wrench"].shape  # doctest: +SKIP
(1200, 10, 6)
"""

from pliant_recordings.integrity import Damage, DamageError
from pliant_recordings.records import FORMAT_VERSION, Event, Header, Notes, TimeInterval
from pliant_recordings.session import Session, load, open_session
from pliant_recordings.signals import Channel, Signal
from pliant_recordings.writer import SessionWriter

__all__ = [
    "FORMAT_VERSION",
    "Channel",
    "Damage",
    "DamageError",
    "Event",
    "Header",
    "Notes",
    "Session",
    "SessionWriter",
    "Signal",
    "TimeInterval",
    "load",
    "open_session",
]
