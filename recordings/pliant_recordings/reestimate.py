"""Recomputes a recording's wrench estimates with another policy."""

import tempfile
from pathlib import Path

import h5py
import numpy as np

from pliant_core.files import check_output
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, Mode
from pliant_core.policy.bundle import load_bundle
from pliant_core.robot import Robot
from pliant_core.robot.active_calibration import load_control_calibration
from pliant_core.robot.calibration import Calibration, decode_calibration, encode_calibration
from pliant_core.safety.replay import REPLAY_SIGNALS, TARES, Playback
from pliant_recordings.crop import crop
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.records import get_policy_name
from pliant_recordings.session import Session

BLOCK_ROWS = 2048
_POLICY_SPECIFIC_SIGNALS = ("target/position", "target/residual_shift", "estimate/latent")


def select_calibration(session: Session, robot: Robot, path: Path | None) -> tuple[Calibration | None, bool]:
    """Return the calibration in `path` or else the session's own, and whether it differs from the session's."""
    text = session.header.calibration
    recorded = decode_calibration(text, f"in {session.path}") if text else None
    calibration = load_control_calibration(path, robot) if path else recorded
    return calibration, bool(calibration and encode_calibration(calibration) != text)


def reestimate(
    session: Session,
    policy: Path | None,
    output: Path,
    progress: Progress = ignore_progress,
    calibration: Path | None = None,
) -> Path:
    """Write a copy of a session with the wrench estimates of a bundle, or of the shipped one.

    The recorded policy's targets and latent are left out of the copy, since they rest on its own estimates.
    """
    check_output(output)
    robot = session.robot()
    bundle = load_bundle(policy, robot)
    paths = [path for path in REPLAY_SIGNALS if path in session]
    applied, is_recalibrated = select_calibration(session, robot, calibration)
    playback = Playback(
        robot, bundle, {path: session.read(path, 0, 512) for path in paths}, applied, is_recalibrated
    )
    if playback.skip_reason:
        raise PliantError(f"The networks cannot run over {session.path}: {playback.skip_reason}.")
    name = "Shipped policy" if policy is None else "/".join(bundle.directory.parts[-2:])
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=output.parent) as scratch, h5py.File(scratch, "w") as file:
        estimates = {
            path: file.create_dataset(path, (session.rows, len(session.sites), width), np.float32)
            for path, width in (("estimate/wrench", 6), ("estimate/force_std", 3))
        }
        for start in range(0, session.rows, BLOCK_ROWS):
            block = {path: session.read(path, start, start + BLOCK_ROWS) for path in paths}
            values = np.zeros((len(block["time_s"]), len(session.sites), 9), np.float32)
            for row, (mode, decision) in zip(values, playback.replay_block(block), strict=True):
                if decision and mode in (Mode.SHADOW, *BALANCING):
                    row[:, :6], row[:, 6:] = decision.wrench, decision.force_std
            for dataset, part in zip(estimates.values(), np.split(values, [6], axis=2), strict=True):
                dataset[start : start + len(values)] = part
            progress(0.9 * start / session.rows)
        return crop(
            session,
            output,
            without=[path for path in _POLICY_SPECIFIC_SIGNALS if path in session]
            + [path for path in TARES if is_recalibrated and path in session],
            substitutes={
                path: data for path, data in estimates.items() if path in session or path == "estimate/wrench"
            },
            policy=get_policy_name(bundle.directory),
            calibration=encode_calibration(applied) if applied else "",
            title=f"{name}: estimates for {session.path.stem}",
            progress=lambda fraction: progress(0.9 + 0.1 * fraction),
        )
