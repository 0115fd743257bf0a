"""The parameters that the regression fits, with their priors, as one vector."""

from typing import NamedTuple

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.calibration import (
    CONTROL_GAIN_RANGE,
    JOINT_RANGES,
    MAX_FRICTION_RATIO,
    MAX_HAND_MASS_KG,
    Calibration,
    HandLoad,
)
from pliant_core.robot.model import build_model

LINEAR_TABLES = ("friction", "load_friction", "damping", "armature", "motor_gain", "torque_bias")
"""Each enters only its own joint's equation, and linearly."""
WEAK_LEG_STD = 0.1
"""Of a gain that the legs' large motors share. Only a weighed mass tells it from a heavier robot."""
LEG_OFFSET_STD = 0.02
"""rad, of an offset that the legs' bent joints share."""
LIMB_MASS_STD = 0.06
"""Of a mass ratio that a limb's links share."""


class Block(NamedTuple):
    """Parameters of one kind. Each has a prior's `mean` and `std`, and bounds."""

    unit: str
    labels: tuple[str, ...]
    mean: Array | float
    std: Array | float
    bounds: tuple[Array | float, Array | float]


class ParameterSet:
    """`base` holds what was fitted beforehand, and what this set leaves alone."""

    def __init__(self, robot: Robot, base: Calibration, is_weighed: bool) -> None:
        self.robot, self._base = robot, base
        model, joints, scale, axes = (
            build_model(robot)[0],
            robot.joints,
            robot.profile.force_scale,
            ("x", "y", "z"),
        )
        nominal = {name: model[name][: len(joints)] for name in LINEAR_TABLES}
        limit = robot.torque_limit
        self._trunk_centre = model["centre"][
            robot.rigid_body.frames[robot.rigid_body.getFrameId("site_torso")].parentJoint - 1
        ]
        blocks = {
            "friction": Block(
                "N m", joints, nominal["friction"], 0.015 * limit + scale, (0, MAX_FRICTION_RATIO * limit)
            ),
            "load_friction": Block("1", joints, 0.0, 0.04, JOINT_RANGES["load_friction"]),
            "damping": Block("N m s/rad", joints, nominal["damping"], 0.7 * scale, JOINT_RANGES["damping"]),
            "armature": Block("kg m²", joints, nominal["armature"], 0.07 * scale, (0.002 * scale, 10)),
            "motor_gain": Block("1", joints, 1.0, 0.04, CONTROL_GAIN_RANGE),
            "torque_bias": Block("N m", joints, 0.0, 0.15 * scale, JOINT_RANGES["torque_bias"]),
            "encoder_offset": Block("rad", joints, 0.0, 0.012, JOINT_RANGES["encoder_offset"]),
            "link_mass_ratio": Block("1", joints, 1.0, 0.06, JOINT_RANGES["link_mass_ratio"]),
            "trunk_mass": Block("kg", ("",), 0.0, 0.1 * robot.mass, (-0.2 * robot.mass, 0.5 * robot.mass)),
            "trunk_moment": Block("kg m", axes, 0.0, 0.012 * robot.mass, (-np.inf, np.inf)),
            "hand_mass": Block("kg", SIDES, 0.0, 1.5 * scale, (0, MAX_HAND_MASS_KG)),
            "hand_offset": Block(
                "m", tuple(f"{side}/{axis}" for side in SIDES for axis in axes), 0.0, 0.03, (-0.4, 0.4)
            ),
            "imu_rotation": Block("rad", axes, 0.0, 0.012, (-0.19, 0.19)),
        }
        ends = np.cumsum([len(block.labels) for block in blocks.values()])
        self.slices = {
            name: slice(end - len(block.labels), end)
            for (name, block), end in zip(blocks.items(), ends, strict=True)
        }
        self.names = [
            f"{name}/{label}".rstrip("/") for name, block in blocks.items() for label in block.labels
        ]
        self.units = [block.unit for block in blocks.values() for _ in block.labels]
        self.mean, self.std, self.low, self.high = (
            np.concatenate(
                [
                    np.broadcast_to((block.mean, block.std, *block.bounds)[field], len(block.labels))
                    for block in blocks.values()
                ]
            ).astype(float)
            for field in range(4)
        )
        self.covariance = np.diag(self.std**2)
        legs = robot.legs.ravel()
        large = legs[limit[legs] > 0.5 * limit[legs].max()]
        self._add_shared_prior("motor_gain", large, WEAK_LEG_STD * is_weighed)
        self._add_shared_prior("encoder_offset", large[np.abs(robot.stance[large]) > 0.1], LEG_OFFSET_STD)
        for limb in (*robot.legs, *robot.arms):
            self._add_shared_prior("link_mass_ratio", limb, LIMB_MASS_STD)

    def _add_shared_prior(self, table: str, joints: Array, std: float) -> None:
        indices = self.slices[table].start + joints
        self.covariance[np.ix_(indices, indices)] += std**2

    def to_calibration(self, values: Array) -> Calibration:
        parts = {name: np.clip(values, self.low, self.high)[indices] for name, indices in self.slices.items()}
        tables = {
            name: dict(zip(self.robot.joints, parts[name].tolist(), strict=True))
            for name in JOINT_RANGES
            if name in parts
        }
        trunk_kg = parts["trunk_mass"].item()
        trunk_kg = float(
            np.copysign(max(abs(trunk_kg), 1e-3), trunk_kg)
        )  # A moved centre needs a mass to move it.
        hands = zip(
            SIDES, parts["hand_mass"].tolist(), parts["hand_offset"].reshape(2, 3).tolist(), strict=True
        )
        return msgspec.structs.replace(
            self._base,
            extra_mass_kg=trunk_kg,
            extra_mass_position=tuple((self._trunk_centre + parts["trunk_moment"] / trunk_kg).tolist()),
            hands={side: HandLoad(mass_kg, tuple(offset)) for side, mass_kg, offset in hands},
            imu_rotation=tuple(parts["imu_rotation"].tolist()),
            **tables,
        )
