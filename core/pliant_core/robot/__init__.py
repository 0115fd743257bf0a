"""A robot's description: its model file and its profile."""

from pliant_core.interfaces.sites import SIDES, SITES
from pliant_core.robot.description import BUILT_IN, Robot, load_robot
from pliant_core.robot.profile import Profile

__all__ = ["BUILT_IN", "SIDES", "SITES", "Profile", "Robot", "load_robot"]
