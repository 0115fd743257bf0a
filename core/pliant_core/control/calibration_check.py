"""Judges after each tare whether the calibration still describes the robot."""

import numpy as np

from pliant_core.interfaces.sites import SIDES
from pliant_core.policy.runtime import Policy

MAX_MASS_ERROR_KG = 3.5
MAX_HAND_ERROR_KG = 0.45
MAX_MOMENT_ERROR_KG_M = 0.8
MAX_FORCE_BIAS_N = 15.0
"""For a 70 kg robot, as are the limits above."""
MAX_SOLE_TILT_RAD = 0.03


def find_calibration_faults(policy: Policy) -> list[str]:
    """Return what the tare and the soles show that the policy's calibration does not explain."""
    tare, scale = policy.tare_values, policy.robot.profile.force_scale
    mass_kg, *moments = tare["estimate/tare"].tolist()
    faults = [
        f"the {side} hand weighs {extra_kg:+.1f} kg, as after a change of tool"
        for side, extra_kg in zip(SIDES, tare["estimate/hand_tare"].tolist(), strict=True)
        if abs(extra_kg) > MAX_HAND_ERROR_KG * scale
    ]
    if abs(mass_kg) > MAX_MASS_ERROR_KG * scale:
        faults.append(f"the robot weighs {mass_kg:+.1f} kg")
    if np.hypot(*moments) > MAX_MOMENT_ERROR_KG_M * scale:
        faults.append(
            f"its centre of mass is {1000 * np.hypot(*moments) / policy.expected_mass_kg:.0f} mm off"
        )
    if (force_n := np.hypot(*tare["estimate/wrench_bias"][:2])) > MAX_FORCE_BIAS_N * scale:
        faults.append(f"it feels {force_n:.0f} N sideways, as after a change of an encoder's zero")
    for side, tilt_rad in zip(SIDES, policy.compute_sole_tilts(), strict=True):
        if tilt_rad > MAX_SOLE_TILT_RAD:
            faults.append(
                f"the {side} sole reads {np.degrees(tilt_rad):.1f}° off level, as after a change of an encoder's zero"
            )
    return faults
