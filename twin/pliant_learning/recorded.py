"""Training data from recordings: commands, forces and labelled windows."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pliant_core.command import LEGS, ROLL, SQUAT
from pliant_core.control.clip_player import sample_frames
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import ControlSettings
from pliant_core.interfaces.sites import SITE_COUNT
from pliant_core.motion.clips import clip_commands, convert_clip
from pliant_core.policy.pipeline import Pipeline
from pliant_core.robot import Robot
from pliant_core.safety.replay import COMMANDS, read_commands
from pliant_recordings import Session, open_session
from pliant_recordings.clips import is_clip, read_clip
from pliant_recordings.reestimate import select_calibration

MAX_DURATION_S = 3600.0
"""Of all recordings together."""
MAX_WINDOWS = 20_000
"""Per recording; a longer one gives evenly spaced windows."""
SETTLING_TICKS = 300
"""After the hoist lets go, while the tare is still being taken, a label would not match the model."""
AFTER_GAP_TICKS = 150
"""The slow fits need this long to settle."""
SEGMENT_TICKS = 1000
SENSORS = ("q", "dq", "tau", "imu_quat_wxyz", "gyro", "accel")


@dataclass
class RecordedData:
    """Tracks have one row per tick."""

    commands: list[Array] = field(default_factory=list)
    wrenches: list[Array] = field(default_factory=list)
    examples: list[tuple[Array, Array, Array, Array]] = field(default_factory=list)
    """Windows, the next tick's windows, their labels in the networks' units, and the sites' positions."""


def read_recordings(paths: tuple[str, ...], robot: Robot, settings: ControlSettings) -> RecordedData:
    recorded, total_s = RecordedData(), 0.0
    for path in map(Path, paths):
        if path.suffix.lower() == ".npz" or is_clip(path):
            recorded.commands.append(clip_commands(robot, read_clip_commands(path, robot)))
            continue
        with open_session(path) as session:
            if tuple(session.joints) != robot.joints:
                raise PliantError(
                    f"{path} was recorded on a robot with other joints than those of {robot.name}."
                )
            if (total_s := total_s + session.duration_s) > MAX_DURATION_S:
                raise PliantError(
                    f"Training takes at most {MAX_DURATION_S / 60:.0f} minutes of recordings; crop {path}."
                )
            if "operator/posture" in session:
                _add_session(session, robot, settings, recorded)
            elif any(f"{group}/base_quat_wxyz" in session for group in ("truth", "estimate")):
                recorded.commands.append(clip_commands(robot, read_clip_commands(path, robot)))
            else:
                raise PliantError(
                    f"{path} has no commands and no base pose, so training cannot use it; calibrate can."
                )
    return recorded


def read_clip_commands(path: Path, robot: Robot) -> Array:
    """Return one command vector per tick, not yet clipped."""
    clip = read_clip(path, robot)
    frames = convert_clip(robot, clip.fps, clip.position, clip.quat_wxyz, clip.q).commands
    times_s = np.arange(0, len(frames) / clip.fps, TICK_S)
    return np.array([sample_frames(frames, clip.fps, time_s) for time_s in times_s])


def _add_session(session: Session, robot: Robot, settings: ControlSettings, recorded: RecordedData) -> None:
    signals = {path: session[path] for path in ("time_s", *COMMANDS) if path in session}
    commands = clip_commands(robot, read_commands(robot, signals))
    balancing = session["motor/balancing"] > 0
    if "truth/hoisted" in session:  # The truth leaves the rope's force out.
        balancing &= session["truth/hoisted"] == 0
    if not balancing.any():
        raise PliantError(f"The robot never balances in {session.path}, so training cannot use it.")
    labels = session.build_wrench_labels()
    # An estimate may serve as a push, but never as a label.
    wrenches = session["estimate/wrench"]
    if labels is not None:
        wrenches = np.where(np.isfinite(labels), labels, wrenches)
        _add_examples(session, robot, settings, commands, labels, balancing, recorded)
    # A segment may start anywhere, and a posture cannot be entered part of the way through.
    is_playable = balancing & ~commands[:, LEGS][:, :ROLL].any(1)
    recorded.commands.append(commands[is_playable])
    recorded.wrenches.append(np.nan_to_num(wrenches[balancing]))


def _add_examples(
    session: Session,
    robot: Robot,
    settings: ControlSettings,
    commands: Array,
    labels: Array,
    balancing: Array,
    recorded: RecordedData,
) -> None:
    """Rebuild the encoder's windows from the recorded sensors, by the code that builds them live."""
    sensors = {name: session[f"state/{name}"] for name in SENSORS}
    is_valid = np.isfinite(np.column_stack(list(sensors.values()))).all(1)
    is_valid[1:] &= np.abs(np.diff(session["time_s"]) - TICK_S) < TICK_S / 2
    rows = np.arange(len(is_valid))
    since_gap = rows - np.maximum.accumulate(np.where(is_valid, 0, rows))
    since_hoist = rows - np.maximum.accumulate(np.where(balancing, -SETTLING_TICKS, rows))
    is_usable = (
        (since_gap > AFTER_GAP_TICKS) & (since_hoist >= SETTLING_TICKS) & np.isfinite(labels).all((1, 2))
    )
    example_rows = np.flatnonzero(is_usable[:-1] & is_usable[1:])
    if not len(example_rows):
        return
    example_rows = example_rows[:: max(-(-len(example_rows) // MAX_WINDOWS), 2)]
    inputs = {name: np.nan_to_num(values, posinf=0, neginf=0) for name, values in sensors.items()}
    windows, positions = _replay_segments(
        session, robot, settings, inputs, commands, is_valid, np.r_[example_rows, example_rows + 1]
    )
    labels = labels[example_rows] / Pipeline(robot, 1).wrench_unit
    recorded.examples.append(
        (windows[: len(example_rows)], windows[len(example_rows) :], labels, positions[: len(example_rows)])
    )


def _compute_tare_countdown(tare: Array, tare_ticks: int) -> Array:
    """Return the tare's remaining ticks at the start of each row. Its end clears the estimator's filters.

    A tare ends at the last of consecutive rows in which the recorded `tare` changes.
    """
    has_changed = np.r_[False, np.diff(np.nan_to_num(tare).reshape(len(tare), -1), axis=0).any(1), False]
    countdown = np.zeros(len(tare), int)
    for end_row in np.flatnonzero(has_changed[:-1] & ~has_changed[1:]).tolist():
        start_row = max(end_row + 1 - tare_ticks, 0)
        countdown[start_row : end_row + 1] = np.arange(end_row + 1 - start_row, 0, -1)
    return countdown


def _replay_segments(
    session: Session,
    robot: Robot,
    settings: ControlSettings,
    sensors: dict[str, Array],
    commands: Array,
    is_valid: Array,
    target_rows: Array,
) -> tuple[Array, Array]:
    """Return the windows and the sites' positions at `target_rows`. Segments of the session run as one batch."""
    starts = np.unique(target_rows // SEGMENT_TICKS) * SEGMENT_TICKS
    calibration, _ = select_calibration(session, robot, None)
    pipeline = Pipeline(robot, len(starts), settings, calibration)
    slot = np.full(len(is_valid) + SEGMENT_TICKS, -1)
    slot[target_rows] = np.arange(len(target_rows))
    windows = np.zeros((len(target_rows), pipeline.encoder_input.shape[1]), np.float32)
    positions = np.zeros((len(target_rows), SITE_COUNT, 3))
    base_state, tare = pipeline.state["estimator"]["base"], pipeline.state["estimator"]["tare"]
    views = {"estimate/tare": tare["payload"][:, :3], "estimate/hand_tare": tare["payload"][:, 3:]}
    views |= {f"estimate/{name}": tare[name] for name in ("extra_friction", "wrench_bias")}
    views["estimate/friction_offset"] = tare["friction_offset"][:, : len(robot.joints)]
    tares = {path: session[path] for path in views if path in session}
    engaged = session["motor/balancing"] > 0
    tare_countdown = _compute_tare_countdown(
        tares.get("estimate/tare", np.zeros(len(engaged))), pipeline.tare_ticks
    )
    for age in range(-SETTLING_TICKS, SEGMENT_TICKS):
        rows = (starts + age).clip(0, len(is_valid) - 1)
        previous_rows = np.maximum(rows - 1, 0)  # A row holds the tare that its tick left behind.
        for name, values in sensors.items():
            pipeline.reading[name][:, : values.shape[1]] = values[rows]
        for name, values in tares.items():
            views[name][:] = np.nan_to_num(values[previous_rows]).reshape(len(rows), -1)
        pipeline.state["estimator"]["is_running"] &= (
            is_valid[previous_rows] & is_valid[rows] & (engaged[previous_rows] == engaged[rows])
        )
        pipeline.state["estimator"]["tare_state"]["remaining_ticks"] = tare_countdown[rows]
        pipeline.state["targets"]["velocity"] = commands[rows, :SQUAT]
        pipeline.state["legs"]["value"] = commands[previous_rows][:, LEGS]
        pipeline.build_encoder_input()
        if age >= 0:
            slots = slot[starts + age]
            windows[slots[slots >= 0]] = pipeline.encoder_input[slots >= 0]
            positions[slots[slots >= 0]] = base_state["pose"]["point"][slots >= 0, :SITE_COUNT]
    return windows, positions
