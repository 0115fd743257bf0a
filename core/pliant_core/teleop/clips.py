"""A motion clip as an intent."""

from pliant_core.command import JOINTS
from pliant_core.control.intents import PlayClip
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.motion.clips import clip_commands, convert_clip, find_unreachable_parts
from pliant_core.robot import Robot

MAX_RATE_HZ = 30.0
"""A faster clip is thinned to this rate or just above; the player interpolates."""
MAX_DURATION_S = 600.0


def make_clip_intent(
    robot: Robot, name: str, rate_hz: float, position: Array, quat_wxyz: Array, q: Array
) -> PlayClip:
    """Return the intent that plays a clip, with what the robot cannot follow of it."""
    if (length_s := len(q) / rate_hz) > MAX_DURATION_S:
        raise PliantError(f"{name} lasts {length_s:.0f} s; a clip may last {MAX_DURATION_S:g} s.")
    step = max(min(int(rate_hz / MAX_RATE_HZ), len(q) - 1), 1)
    rate_hz /= step
    clip = convert_clip(robot, rate_hz, position[::step], quat_wxyz[::step], q[::step])
    warnings = tuple(find_unreachable_parts(robot, rate_hz, clip))
    commands = clip_commands(robot, clip.commands)
    commands[:, JOINTS] = clip.commands[
        :, JOINTS
    ]  # The player measures its error from them, and clips them itself.
    return PlayClip(name, rate_hz, commands.astype("<f4").tobytes(), warnings)
