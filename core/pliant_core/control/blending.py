"""Continuous transitions between the measured pose, the stance and the policy's output."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.states import PolicyOutput
from pliant_core.robot import Robot

RAMP_SPEED, MIN_RAMP_S = 0.5, 0.5
"""The mean speed of the joint farthest from the stance in rad/s, and the minimum ramp duration."""
BLEND_IN_S, BLEND_OUT_S = 0.5, 1.5
SUSPEND_S = 1.5
"""The time in which a lifted robot's pose fades to the stance."""


class Blender:
    """Computes each tick's setpoints: the rows q, dq and tau."""

    def __init__(self, robot: Robot) -> None:
        self._stance = np.zeros((3, len(robot.joints)))
        self._stance[0] = robot.stance
        self._setpoints, self._offset = self._stance.copy(), np.zeros_like(self._stance)
        self._progress, self._duration_s = 1.0, 1.0
        self._start_weight = self._end_weight = 0.0
        self._start_setpoints: Array | None = None
        self.authority = 0.0
        """The policy's weight in the setpoints, from 0 to 1."""

    @property
    def is_settled(self) -> bool:
        """Whether the last transition has finished."""
        return self._progress >= 1.0

    @property
    def stance(self) -> Array:
        """The joint angles that the setpoints hold without the policy."""
        return self._stance[0]

    def ramp_to_stance(self, q: Array, stance: Array) -> None:
        """Ramp from a measured pose to `stance`."""
        self._stance[0] = stance
        self._setpoints[:], self._setpoints[0] = 0, q
        self._start_transition(max(MIN_RAMP_S, np.abs(q - self._stance[0]).max() / RAMP_SPEED), 0.0, 0.0)

    def blend_in(self) -> None:
        """Transition from the current setpoints to the policy's.

        The gains alone cannot balance the robot, so the policy's feedback applies in full immediately. Only
        the constant offset between its first command and the previous setpoints decays.
        """
        self._start_transition(BLEND_IN_S, 1.0, 1.0)

    def blend_out(self) -> None:
        """Fade from the policy, which goes on balancing meanwhile, to the stance."""
        self._start_transition(BLEND_OUT_S, 1.0, 0.0)

    def suspend_policy(self, q: Array) -> None:
        """Disable the policy immediately, and fade from the measured pose `q` to the stance.

        Its last command carried the robot's weight, and would kick an unloaded leg.
        """
        self._setpoints[:], self._setpoints[0] = 0, q
        self._start_transition(SUSPEND_S, 0.0, 0.0)

    def compute_setpoints(self, dt: float, output: PolicyOutput) -> Array:
        """Advance by `dt`, and return a live view of the setpoints."""
        setpoints = self._setpoints
        if self.is_settled and not self._end_weight:
            return setpoints
        setpoints[0], setpoints[1], setpoints[2] = output.q, output.dq, output.tau
        if self.is_settled:
            return setpoints
        if self._start_setpoints is None:
            self._progress = min(1.0, self._progress + dt / self._duration_s)
        blend = self._progress**2 * (3 - 2 * self._progress)
        policy_weight = self._start_weight + blend * (self._end_weight - self._start_weight)
        setpoints[:] = (
            self._stance + policy_weight * (setpoints - self._stance) if policy_weight else self._stance
        )
        if self._start_setpoints is not None:
            self._offset, self._start_setpoints = (
                np.nan_to_num(self._start_setpoints - setpoints, posinf=0, neginf=0),
                None,
            )
        setpoints += (1 - blend) * self._offset
        self.authority = blend if self._end_weight else policy_weight
        return setpoints

    def _start_transition(self, duration_s: float, start_weight: float, end_weight: float) -> None:
        self._start_setpoints, self._progress, self._duration_s = self._setpoints.copy(), 0.0, duration_s
        self._start_weight, self._end_weight = start_weight, end_weight
