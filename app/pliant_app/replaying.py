"""`pliant replay` as a function."""

from pathlib import Path

from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.bundle import load_bundle
from pliant_core.robot import load_robot
from pliant_core.safety.replay import REPLAY_SIGNALS, SENSORS, ReplayResult, replay_recording
from pliant_recordings.importing import open_any
from pliant_recordings.reestimate import select_calibration

BLOCK_ROWS = 8192


def replay_file(
    path: Path, policy: Path | None = None, robot: str | None = None, calibration: Path | None = None
) -> ReplayResult:
    """Replay a session or a foreign log, judged by the profile stored in it unless `robot` names another."""
    named_robot = load_robot(robot) if robot else None
    with open_any(path, named_robot) as session:
        replay_robot = named_robot or session.robot()
        if tuple(session.joints) != replay_robot.joints:
            raise PliantError(f"{path} has other joints than {replay_robot.name}.")
        paths = [name for name in REPLAY_SIGNALS if name in session]
        if not {"motor/q", *SENSORS[:3]} & set(paths):
            raise PliantError(f"{path} holds no joint signal for the guards to check.")
        bundle = load_bundle(policy, replay_robot) if policy or set(SENSORS) <= set(paths) else None
        blocks = (
            {name: session.read(name, start, start + BLOCK_ROWS) for name in paths}
            for start in range(0, session.rows, BLOCK_ROWS)
        )
        return replay_recording(
            replay_robot, bundle, blocks, *select_calibration(session, replay_robot, calibration)
        )
