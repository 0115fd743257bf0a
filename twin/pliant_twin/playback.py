"""Pictures and videos of a session."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import av
import numpy as np
from PIL import Image

from pliant_core.files import write_atomically
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import Session
from pliant_recordings.crop import select_rows
from pliant_recordings.files import get_video_path
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.summary import EVENT_COLOURS, count_missing_joints
from pliant_recordings.twin_stream import PREFIX
from pliant_recordings.video import VideoWriter, open_videos, scale_frame
from pliant_resources import theme
from pliant_twin.view import LAYERS, Camera, Renderer, Shot, raster, twin_camera
from pliant_twin.view.marks import Label, Mark

FPS, RASTER_THREAD_COUNT = 30, 3
EVENT_SHOWN_S = 2.0
VIEW_WIDTH_RATIO = 0.45
"""The 3D view's share of the width, beside cameras."""


def make_recorded_shot(row: np.void, beside: bool = False) -> Shot:
    """Return the shot of a row, with the twin beside it or as a ghost if one ran then."""
    twin = {path.removeprefix(PREFIX): row[path] for path in row.dtype.names or () if path.startswith(PREFIX)}
    if "state/q" not in twin or not np.isfinite(twin["state/q"]).any():
        return Shot(row)
    return Shot(row, twin, beside, ("Robot", "Twin"))


def render_twin_video(session: Session, camera_name: str, is_on_head: bool = True) -> Path:
    """Add the video of one of the twin's cameras to a finished session."""
    path = get_video_path(session.path, camera_name)
    with (
        write_atomically(path) as temporary_path,
        closing(twin_camera.TwinCamera(session.robot(), is_on_head)) as camera,
        VideoWriter(temporary_path, twin_camera.SIZE, session.header.session_id) as video,
    ):
        for row, elapsed_s in session.sample_rows(twin_camera.FPS):
            video.write_frame(av.VideoFrame.from_ndarray(camera.render_row(row)), elapsed_s)
    return path


def export_video(
    session: Session,
    output: Path,
    start_s: float = 0.0,
    stop_s: float | None = None,
    size: tuple[int, int] = (1280, 720),
    camera: Camera | None = None,
    progress: Progress = ignore_progress,
    camera_names: Sequence[str] | None = None,
) -> Path:
    """Write an H.264 video in real time, with the overlays, the clock, the mode and the latest event.

    The recorded cameras of `camera_names`, by default all, are shown to the right of the 3D view.
    """
    if any(side % 2 or not 120 <= side <= 3840 for side in size):
        raise PliantError(f"A video's sides are even numbers from 120 to 3840, not {size[0]} × {size[1]}.")
    rows = select_rows(session, start_s, stop_s)
    first_s, last_s = session.get_row_time(rows.start), session.get_row_time(rows.stop - 1)
    caption = _Caption(session)
    with (
        open_videos(session, camera_names) as videos,
        write_atomically(output) as temporary_path,
        Renderer(session.robot()) as renderer,
        ThreadPoolExecutor(RASTER_THREAD_COUNT) as executor,
        VideoWriter(temporary_path, size, is_live=False) as writer,
    ):
        view_size = (round(size[0] * VIEW_WIDTH_RATIO), size[1]) if videos else size
        pending_frames = deque[tuple[Future[av.VideoFrame], float]]()

        def write_pending_frames(remaining_count: int) -> None:
            while len(pending_frames) > remaining_count:
                future, video_time_s = pending_frames.popleft()
                writer.write_frame(future.result(), video_time_s)

        for row, elapsed_s in session.sample_rows(FPS, rows.start, rows.stop):
            marks, _ = renderer.compose_marks(
                make_recorded_shot(row), *view_size, camera or Camera(), LAYERS, raster.OVERSAMPLING
            )
            marks.append(caption.make_label(elapsed_s))
            frames = {name: video.read_frame(elapsed_s) for name, video in videos.items()}
            future = executor.submit(_paint_frame, marks, frames, view_size[0], size)
            pending_frames.append((future, elapsed_s - first_s))
            write_pending_frames(RASTER_THREAD_COUNT)
            progress((elapsed_s - first_s) / (last_s - first_s or 1))
        write_pending_frames(0)
    return output


class _Caption:
    """The clock, the source, the mode and the latest event."""

    def __init__(self, session: Session) -> None:
        self._source, self._modes = session.source_kind.upper(), session.modes
        self._events = [event for event in session.events if event.kind in EVENT_COLOURS]
        missing_count = count_missing_joints(session)
        self._warning_lines = [(f"{missing_count} joints not in the log", theme.WARNING)] * bool(
            missing_count
        )

    def make_label(self, elapsed_s: float) -> Label:
        mode = next((name for start_s, _, name in reversed(self._modes) if start_s <= elapsed_s), "")
        lines = [(f"{elapsed_s:.2f} s   {self._source}   {mode}".strip(), theme.TEXT), *self._warning_lines]
        recent = [event for event in self._events if 0 <= elapsed_s - event.elapsed_s < EVENT_SHOWN_S]
        lines += [(" ".join(event.text.split())[:90], EVENT_COLOURS[event.kind]) for event in recent[-1:]]
        return Label(10, 10, lines)


def _paint_frame(
    marks: list[Mark], frames: dict[str, av.VideoFrame | None], view_width: int, size: tuple[int, int]
) -> av.VideoFrame:
    """Paint the 3D view's `marks`, and the cameras' `frames` in a grid to its right."""
    image = Image.new("RGB", size, theme.BACKGROUND)
    image.paste(Image.fromarray(raster.paint_marks(marks, view_width, size[1])))
    row_count = math.ceil(math.sqrt(len(frames))) or 1
    width, height = (size[0] - view_width) // (math.ceil(len(frames) / row_count) or 1), size[1] // row_count
    for index, (name, frame) in enumerate(frames.items()):
        left, top = view_width + index // row_count * width, index % row_count * height
        if frame:
            tile = Image.fromarray(scale_frame(frame, (width, height)))
            left, top = left + (width - tile.width) // 2, top + (height - tile.height) // 2
            image.paste(tile, (left, top))
        label = Label(0, 0, [(name if frame else f"{name}: no frame", theme.TEXT)], plate=False)
        image.paste(
            Image.fromarray(raster.paint_marks([label], round(label.width), round(label.height))),
            (left + 6, top + 6),
        )
    return av.VideoFrame.from_image(image)
