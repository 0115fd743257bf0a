"""The public name of `Sensors`, which drivers import."""

from pliant_core.interfaces.states import Sensors

__all__ = ["Sensors"]
