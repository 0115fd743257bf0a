"""The controller's modes."""

from enum import IntEnum


class Mode(IntEnum):
    """The values are stored in sessions."""

    DAMPING = 0
    """No control: the robot hangs on its hoist."""
    STAND = 1
    """On the hoist, ramping to the stance and keeping it."""
    SHADOW = 2
    """As `STAND`, while the networks are checked without authority."""
    COMPLIANT = 3
    """The networks keep the robot up, and it takes the operator's commands."""
    HOLD = 4
    """Still balancing, with no task, no walking and contact unloaded."""
    STOPPED = 5
    """Damping, latched until the operator clears it."""

    @property
    def label(self) -> str:
        """The name as the operator reads it."""
        return self.name.lower()


BALANCING = (Mode.COMPLIANT, Mode.HOLD)
"""The modes in which damping would drop the robot."""
ON_HOIST = (Mode.STAND, Mode.SHADOW)
"""The modes in which the motors are stiff but the hoist keeps the robot up."""
LIMP = (Mode.DAMPING, Mode.STOPPED)
"""The modes in which the controller sends no command."""
