"""Constants that every layer shares."""

GRAVITY = 9.81
"""m/s²."""
TICK_S = 0.01
"""The control period."""
SATURATED_TORQUE_RATIO = 0.95
"""Of a joint's torque limit, above which the guards count it as saturated."""
LATENT_SIZE = 32
MAX_JOINTS = 40
"""Compiled records reserve this many joints."""
MAX_BODIES = MAX_JOINTS + 1
