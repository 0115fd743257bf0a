"""The whole-body command, which an operator, a task, a posture and a clip all write."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import SIDES
from pliant_core.robot import Robot

RANGES = {
    "forward": (-0.4, 0.8),
    "sideways": (-0.3, 0.3),
    "turn": (-0.6, 0.6),
    "squat": (0.0, 0.41),
    "lean": (-0.1, 1.05),
    "hand_stiffness": (200.0, 1000.0),
    "pelvis_stiffness": (1500.0, 4000.0),
}
"""The range of each scalar of a command that training covers. A bundle stores its own."""
type Ranges = Mapping[str, tuple[float, float]]
FIELDS = (*RANGES, "follow", "posture")
"""The order of `Command.to_vector`: the velocity, the fields at the indices below, then `legs` and `bandwidth`."""
SQUAT, LEAN, HAND_STIFFNESS, PELVIS_STIFFNESS, FOLLOW, POSTURE = range(3, len(FIELDS))
WALKING_SQUAT = 0.1
"""m. The deepest squat in which the robot is trained to walk."""
UPRIGHT_SQUAT, UPRIGHT_LEAN = 0.25, 0.35
"""m and rad. A deeper squat needs lean, for the ankles' range; a further lean needs squat, for the legs' length."""
UPRIGHT_RANGES = RANGES | {"squat": (0.0, UPRIGHT_SQUAT), "lean": (RANGES["lean"][0], UPRIGHT_LEAN)}
LEAN_PER_SQUAT, SQUAT_PER_LEAN = 6.0, 0.28
"""rad/m and m/rad, beyond an upright robot's ranges."""
MAX_BANDWIDTH = 40.0
"""rad/s."""
MAX_CLIP_JOINT_SPEED, MAX_CLIP_ROLL = 4.5, 0.14
"""rad/s and rad, as far as training goes."""

FOOT_FIELDS = ("x", "y", "lift", "pitch")
LEG_FIELDS = (
    *(f"{side}_{name}" for side in SIDES for name in FOOT_FIELDS),
    "centre_x",
    "centre_y",
    "load_shift",
    "left_knee_share",
    "right_knee_share",
    "roll",
    "stride_rate",
    "stride_phase",
)
"""The order of `Command.legs`, in m, rad and Hz. All are 0 in the stance.

A foot's fields are its offset from the stance; it pitches about its toe. The centre is the point on the floor
to balance over. `load_shift` goes from -1, with all that the feet carry on the right one, to 1. A knee's share is
of the whole weight. A stride rate above 0 replaces the gait's own, whose clock then locks to `stride_phase`, in cycles.
"""
FOOT_X, FOOT_Y, FOOT_LIFT, FOOT_PITCH = range(FOOT_SIZE := len(FOOT_FIELDS))
CENTRE, LOAD_SHIFT, KNEE_SHARE, ROLL, STRIDE_RATE, STRIDE_PHASE = map(
    LEG_FIELDS.index, ("centre_x", "load_shift", "left_knee_share", "roll", "stride_rate", "stride_phase")
)
LEG_SIZE = len(LEG_FIELDS)
BANDWIDTH = -1
JOINTS, LEGS = slice(POSTURE, BANDWIDTH - LEG_SIZE), slice(BANDWIDTH - LEG_SIZE, BANDWIDTH)
"""Of a command's vector."""


@dataclass(frozen=True, kw_only=True)
class Command:
    """A motion and the stiffness with which to hold it. The default stands still."""

    forward: float = 0.0
    """m/s, in the heading frame."""
    sideways: float = 0.0
    """m/s, to the left."""
    turn: float = 0.0
    """rad/s, to the left."""
    squat: float = 0.0
    """m by which the pelvis is lower than in the stance."""
    lean: float = 0.0
    """rad of forward trunk pitch."""
    hand_stiffness: float = 400.0
    """N/m at hands and elbows. Higher tracks more tightly and pushes harder on contact."""
    pelvis_stiffness: float = 2000.0
    """N/m, vertically. Higher sinks less under a load."""
    follow: bool = False
    """Walk along the net horizontal force and turn with its moment."""
    posture: Array | None = None
    """rad, a joint vector of which only waist and arms count. None is the stance."""
    legs: Array | None = None
    """The `LEG_FIELDS` of a planned motion. None leaves the legs to the gait."""
    bandwidth: float = 0.0
    """rad/s. Above 0 it replaces the policy's smoothing, for a source that is smooth; the lag is 2 / `bandwidth`."""

    def clip_to_ranges(self, robot: Robot, ranges: Ranges = RANGES) -> Command:
        """Return the nearest command inside the trained `ranges`, with its posture filled in."""
        scalars: dict = {
            name: min(max(getattr(self, name), ranges[name][0]), ranges[name][1]) for name in RANGES
        }
        squat, lean = scalars["squat"], scalars["lean"]
        has_strides = self.legs is not None and self.legs[STRIDE_RATE] > 0
        if self.follow or self.forward or self.sideways or self.turn or has_strides:
            scalars["squat"], scalars["lean"] = min(squat, WALKING_SQUAT), min(lean, UPRIGHT_LEAN)
        elif self.legs is None or not self.legs[:ROLL].any():
            scalars["squat"] = max(squat, SQUAT_PER_LEAN * (lean - UPRIGHT_LEAN))
            if squat > UPRIGHT_SQUAT:
                scalars["lean"] = max(lean, LEAN_PER_SQUAT * (squat - UPRIGHT_SQUAT))
        posture = np.clip(robot.stance if self.posture is None else self.posture, *robot.command_range.T)
        return replace(
            self, posture=posture, bandwidth=min(max(self.bandwidth, 0.0), MAX_BANDWIDTH), **scalars
        )

    def to_vector(self, robot: Robot) -> Array:
        """Return all fields as one vector."""
        scalars = [getattr(self, name) for name in FIELDS[:POSTURE]]
        posture = robot.stance if self.posture is None else self.posture
        legs = np.zeros(LEG_SIZE) if self.legs is None else self.legs
        return np.concatenate([scalars, posture, legs, [self.bandwidth]])

    @classmethod
    def from_vector(cls, vector: Array) -> Command:
        """Invert `to_vector`."""
        scalars: dict = dict(zip(RANGES, vector.tolist(), strict=False))
        legs = vector[LEGS]
        return cls(
            **scalars,
            follow=bool(vector[FOLLOW]),
            posture=vector[JOINTS],
            legs=legs if legs.any() else None,
            bandwidth=float(vector[BANDWIDTH]),
        )
