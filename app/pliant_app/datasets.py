"""`pliant dataset`: sessions as the episodes of a LeRobot dataset."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import av
import numpy as np

from pliant_app.cameras.spec import TWIN_SOURCES
from pliant_core.files import check_output
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import Channel, Session
from pliant_recordings.files import find_videos
from pliant_recordings.lerobot import DatasetWriter, Frame
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.records import BLACK_BOX_TAG
from pliant_recordings.session import SCAN_ROWS
from pliant_recordings.video import open_videos
from pliant_resources import theme

MAX_GAP_S = 0.1
"""A session that lacks rows for longer than this is left out."""
COMMAND_SIGNALS = tuple(
    f"operator/{name}" for name in ("velocity", "squat", "lean", "follow", "posture", "legs")
)
STIFFNESS_SIGNALS = ("operator/hand_stiffness", "operator/pelvis_stiffness")
Features = dict[str, list[Channel]]


@dataclass
class DatasetResult:
    path: Path
    episode_count: int = 0
    frame_count: int = 0
    cameras: Sequence[str] = ()
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason for each session that was left out, by its path."""


def export_dataset(
    paths: Sequence[Path | str],
    output: Path | str,
    task_text: str = "",
    fps: int = 30,
    cameras: Sequence[str] | None = None,
    progress: Progress = ignore_progress,
) -> DatasetResult:
    """Write a LeRobot dataset to the new directory `output`, with an episode per session.

    An episode is the session's task, or else its longest interval in compliant mode. By default `cameras` are all
    that were recorded, or for a twin that had none its head's. A twin's cameras are rendered where they are missing.
    """
    files, output = list(dict.fromkeys(Path(path).absolute() for path in paths)), Path(output)
    if not 1 <= fps <= 100:
        raise PliantError(f"A dataset has 1 to 100 frames a second, not {fps}.")
    check_output(output)
    result, sources = DatasetResult(output), {}
    for path in files:
        with Session(path) as session:
            if reason := _get_exclusion(session):
                result.skipped[str(path)] = reason
            else:
                sources[path] = session.source_kind
    if cameras is None:
        recorded = sorted({name for path in sources for name in find_videos(path)})
        cameras = recorded or TWIN_SOURCES[:1] * (set(sources.values()) == {"twin"})
    result.cameras = cameras

    def report_progress(episode_index: int, fraction: float) -> None:
        progress((episode_index + fraction) / len(sources))

    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".pliant-", dir=output.parent) as scratch:
        directory, writer, first_features = Path(scratch) / "dataset", None, dict[str, list[Channel]]()
        for number, path in enumerate(sources):
            with Session(path) as session:
                try:
                    rows = _select_episode_rows(session)
                    features = _select_features(session, rows)
                    _validate_episode(session, rows, features, first_features, cameras, fps)
                except PliantError as error:
                    result.skipped[str(path)] = str(error)
                    continue
                first_features = first_features or features
                names = {
                    key: [channel.name for channel in channels] for key, channels in first_features.items()
                }
                writer = writer or DatasetWriter(directory, fps, session.header.robot_name, names)
                notes = session.notes
                writer.add_episode(
                    task_text
                    or notes.title
                    or theme.format_label(session.task.replace("-", " ") or "teleoperation"),
                    _iterate_frames(
                        session,
                        rows,
                        first_features,
                        cameras,
                        fps,
                        partial(report_progress, number),
                    ),
                    {
                        "session": path.name,
                        "source": session.source_kind,
                        "condition": notes.condition,
                        "outcome": notes.outcome,
                    },
                )
                result.episode_count, result.frame_count = result.episode_count + 1, writer.frame_count
        if writer is None:
            reasons = [f" {name}: {reason}" for name, reason in result.skipped.items()]
            raise PliantError(f"No session can be an episode.{''.join(reasons[:1])}")
        writer.write_metadata()
        check_output(output)
        directory.rename(output)
    return result


def _get_exclusion(session: Session) -> str:
    if session.notes.exclusion:
        return f"It is excluded: {session.notes.exclusion}"
    return (
        "It is still being recorded."
        if session.is_live
        else "It is a black box." * (BLACK_BOX_TAG in session.notes.tags)
    )


def _select_episode_rows(session: Session) -> slice:
    task_times_s = [event.elapsed_s for event in session.events if event.kind == "task"]
    intervals = [(start_s, stop_s) for start_s, stop_s, mode in session.modes if mode == "compliant"]
    if len(task_times_s) > 1:
        intervals = [(task_times_s[0], task_times_s[-1])]
    elif not session.modes:
        intervals = [(0.0, session.duration_s)]
    rows = session.find_rows_between(*max(intervals, key=lambda span: span[1] - span[0], default=(0.0, -1.0)))
    if rows.stop - rows.start < 2:
        raise PliantError("The robot is never in compliant mode.")
    return rows


def _select_features(session: Session, rows: slice) -> Features:
    """The action is the operator's command, or in a log that has none the motors' target angles."""
    commands = [path for path in COMMAND_SIGNALS if path in session]
    paths_by_key = {
        "observation.state": ["state/q", "state/end_effector"],
        "observation.velocity": ["state/dq"],
        "observation.effort": ["state/tau"],
        "observation.imu": ["state/imu_quat_wxyz", "state/gyro", "state/accel"],
        "observation.wrench": ["estimate/wrench"],
        "action": [*(commands or ["motor/q"]), "motor/end_effector"],
        "action.stiffness": STIFFNESS_SIGNALS,
        "action.motor_targets": ["motor/q"] if commands else [],
    }
    features: Features = {}
    for key, paths in paths_by_key.items():
        for path in filter(session.__contains__, paths):
            sample = session.read(path, rows.start, min(rows.start + SCAN_ROWS, rows.stop))
            is_logged = np.isfinite(sample).any(axis=0).ravel()
            if channels := [
                channel for channel in session.signals[path].list_channels() if is_logged[channel.column]
            ]:
                features.setdefault(key, []).extend(channels)
    if missing := [key for key in ("observation.state", "action") if key not in features]:
        raise PliantError(f"It has no signal for {missing[0]}.")
    return features


def _validate_episode(
    session: Session, rows: slice, features: Features, required: Features, cameras: Sequence[str], fps: int
) -> None:
    """Raise if the episode lacks a channel, a value or an image, so that none is made up."""
    present = {channel for channels in features.values() for channel in channels}
    used = [channel for channels in (required or features).values() for channel in channels]
    if missing := [channel.name for channel in used if channel not in present]:
        raise PliantError(f"It lacks {missing[0]}, which the first episode has.")
    start_s, stop_s = session.get_row_time(rows.start), session.get_row_time(rows.stop - 1)
    for gap in session.gaps:
        if start_s < gap.elapsed_s <= stop_s and gap.count > MAX_GAP_S * session.rate_hz:
            raise PliantError(f"It has {gap.text} at {gap.elapsed_s:.2f} s; crop it.")
    for path in {channel.path for channel in used}:
        columns = [channel.column for channel in used if channel.path == path]
        for start in range(rows.start, rows.stop, SCAN_ROWS):
            values = session.read(path, start, min(start + SCAN_ROWS, rows.stop))
            if not (is_finite := np.isfinite(values.reshape(len(values), -1)[:, columns]).all(axis=1)).all():
                raise PliantError(
                    f"{path} lacks a value at {session.get_row_time(start + int(is_finite.argmin())):.2f} s; crop it."
                )
    with open_videos(session, _list_recorded_cameras(session, cameras)) as videos:
        for name, video in videos.items():
            if (
                gap_s := video.find_gap(start_s, start_s + math.floor((stop_s - start_s) * fps + 1e-6) / fps)
            ) is not None:
                raise PliantError(f'The camera "{name}" has no frame at {gap_s:.2f} s; crop it.')


def _list_recorded_cameras(session: Session, cameras: Sequence[str]) -> list[str]:
    """Return those of `cameras` that must come from a video file."""
    renderable = (
        set(TWIN_SOURCES) - find_videos(session.path).keys() if session.source_kind == "twin" else set()
    )
    return [name for name in cameras if name not in renderable]


def _iterate_frames(
    session: Session, rows: slice, features: Features, cameras: Sequence[str], fps: int, progress: Progress
) -> Iterator[Frame]:
    selections = {
        key: [
            (path, [c.column for c in channels if c.path == path])
            for path in dict.fromkeys(c.path for c in channels)
        ]
        for key, channels in features.items()
    }
    start_s, stop_s = session.get_row_time(rows.start), session.get_row_time(rows.stop - 1)
    with ExitStack() as stack:
        videos, twin_cameras = (
            stack.enter_context(open_videos(session, _list_recorded_cameras(session, cameras))),
            {},
        )
        for name in (name for name in cameras if name not in videos):
            from pliant_twin.view.twin_camera import TwinCamera

            twin_cameras[name] = stack.enter_context(
                closing(TwinCamera(session.robot(), name == TWIN_SOURCES[0]))
            )
        for index, (row, elapsed_s) in enumerate(session.sample_rows(fps, rows.start, rows.stop)):
            vectors = {
                key: np.concatenate([row[path].ravel()[columns] for path, columns in selection])
                for key, selection in selections.items()
            }
            images = {
                name: av.VideoFrame.from_ndarray(camera.render_row(row))
                for name, camera in twin_cameras.items()
            }
            for name, video in videos.items():
                if (image := video.read_frame(elapsed_s)) is None:
                    raise PliantError(f"{video.path} is damaged at {elapsed_s:.2f} s.")
                images[name] = image
            yield vectors, {f"observation.images.{name}": image for name, image in images.items()}
            if index % fps == 0:
                progress((elapsed_s - start_s) / (stop_s - start_s))
