"""A session's videos: one H.264 file per camera beside the session, with `elapsed_s` as its time axis."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
from av.video.reformatter import ColorRange, VideoReformatter

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.files import find_videos
from pliant_recordings.session import Session

TIME_BASE = Fraction(1, 9000)
"""It divides the period of 30 frames a second exactly."""
KEYFRAME_INTERVAL = 10
"""Frames. It bounds the decoding for a seek, and the loss when a writer is killed."""
MAX_FRAME_AGE_S = 0.5
"""A frame is not shown for longer than this, so that an unplugged camera appears as a gap."""
_LIVE_OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23", "g": str(KEYFRAME_INTERVAL)}
_EXPORT_OPTIONS = {"preset": "veryfast", "crf": "20"}
_MP4_OPTIONS = {"movflags": "frag_keyframe+hybrid_fragmented+delay_moov", "flush_packets": "1"}
"""Fragments survive a kill. Closing converts them to a plain MP4, whose index loads in one read."""


def get_frame_time(frame: av.VideoFrame) -> float:
    """Return the `elapsed_s` of a frame that `VideoReader` returned."""
    return frame.time or 0.0


@contextmanager
def translate_video_errors(action: str, path: Path) -> Iterator[None]:
    """Convert FFmpeg's exceptions into a `PliantError` such as "Cannot `action` `path`: cause"."""
    try:
        yield
    except av.FFmpegError as error:
        raise PliantError(f"Cannot {action} {path}: {error.strerror}.") from error


def scale_frame(frame: av.VideoFrame, size: tuple[int, int]) -> Array:
    """Return `frame` as (height, width, 3) uint8 RGB, scaled to fit `size` with its aspect ratio kept."""
    scale = min(size[0] / frame.width, size[1] / frame.height)
    width, height = (max(round(scale * side), 1) for side in (frame.width, frame.height))
    return frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")


class VideoWriter:
    """Encodes frames at the times given. Every frame is scaled to `size`, rounded down to even numbers.

    With `is_live`, encoding is fastest and the file survives a kill; without it, the file is smaller.
    """

    def __init__(
        self, path: Path, size: tuple[int, int], session_id: str = "", is_live: bool = True, fps: int = 30
    ) -> None:
        self.path, self._last_pts = path, -1
        self._frame_duration = round(1 / fps / TIME_BASE)
        self._reformatter = VideoReformatter()
        with translate_video_errors("write", path):
            self._container = av.open(
                path,
                "w",
                format="mp4",
                container_options=_MP4_OPTIONS if is_live else {"movflags": "faststart"},
            )
        self._container.metadata["comment"] = session_id
        options = _LIVE_OPTIONS if is_live else _EXPORT_OPTIONS
        self._stream = self._container.add_stream("libx264", rate=fps, options=options)
        codec = self._stream.cctx
        codec.width, codec.height = (side - side % 2 for side in size)
        codec.pix_fmt, codec.thread_count = "yuv420p", 1 if is_live else 0
        self._stream.time_base = codec.time_base = TIME_BASE

    def write_frame(self, frame: av.VideoFrame, elapsed_s: float) -> None:
        """Append `frame`, unless `elapsed_s` is not after the previous frame's."""
        if (pts := round(elapsed_s / TIME_BASE)) <= self._last_pts:
            return
        stream = self._stream
        with translate_video_errors("write", self.path):
            frame = self._reformatter.reformat(
                frame, stream.cctx.width, stream.cctx.height, "yuv420p", dst_color_range=ColorRange.MPEG
            )
            frame.pts, frame.time_base, frame.duration = pts, TIME_BASE, self._frame_duration
            frame.pict_type = av.video.frame.PictureType.NONE  # Else each MJPEG frame forces a keyframe.
            self._container.mux(stream.encode(frame))
        self._last_pts = pts

    def close(self) -> None:
        with translate_video_errors("write", self.path), self._container:
            self._container.mux(self._stream.encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class VideoReader:
    """Random access to one camera's frames. Use it from one thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with translate_video_errors("read", path):
            self._container = av.open(path, format="mp4")
        if not self._container.streams.video:
            self.close()
            raise PliantError(f"{path} has no video stream.")
        self._stream = self._container.streams.video[0]
        self.session_id = self._container.metadata.get("comment", "")
        self.size = self._stream.cctx.width, self._stream.cctx.height
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._current: av.VideoFrame | None = None
        self._next: av.VideoFrame | None = None

    def read_frame(self, elapsed_s: float) -> av.VideoFrame | None:
        """Return the last frame at or before `elapsed_s`, or None if it is older than `MAX_FRAME_AGE_S`."""
        limit_s = elapsed_s + float(TIME_BASE)
        with translate_video_errors("read", self.path):
            if self._current is None or not 0 <= limit_s - get_frame_time(self._current) < MAX_FRAME_AGE_S:
                self._container.seek(int(max(limit_s, 0) / self._stream.time_base), stream=self._stream)
                self._frames = self._container.decode(self._stream)
                self._current, self._next = None, self._decode_frame()
            while self._next is not None and get_frame_time(self._next) <= limit_s:
                self._current, self._next = self._next, self._decode_frame()
        return (
            self._current
            if self._current and elapsed_s - get_frame_time(self._current) <= MAX_FRAME_AGE_S
            else None
        )

    def find_gap(self, start_s: float, stop_s: float) -> float | None:
        """Return the first time from `start_s` to `stop_s` at which `read_frame` gives None. It decodes nothing."""
        covered_s, self._current = start_s - float(TIME_BASE), None
        with translate_video_errors("read", self.path):
            self._container.seek(int(start_s / self._stream.time_base), stream=self._stream)
            for packet in self._container.demux(self._stream):
                time_s = math.inf if packet.pts is None else float(packet.pts * self._stream.time_base)
                if covered_s >= stop_s or time_s > max(covered_s, start_s + float(TIME_BASE)):
                    break
                covered_s = max(covered_s, time_s + MAX_FRAME_AGE_S)
        return None if covered_s >= stop_s else max(covered_s, start_s)

    def copy_range(self, output: Path, start_s: float, stop_s: float, session_id: str) -> None:
        """Write the frames from `start_s` to `stop_s` without re-encoding, with `start_s` at 0 s."""
        offset = round(start_s / self._stream.time_base)
        with translate_video_errors("write", output), av.open(output, "w", format="mp4") as container:
            container.metadata["comment"] = session_id
            stream = container.add_stream_from_template(self._stream)
            self._current = None
            self._container.seek(offset, stream=self._stream)
            # Packets from the keyframe before `start_s` get negative times, which MP4 decodes but hides.
            for packet in self._container.demux(self._stream):
                if packet.pts is None or packet.dts is None or packet.pts * self._stream.time_base > stop_s:
                    break
                packet.pts, packet.dts, packet.stream = packet.pts - offset, packet.dts - offset, stream
                container.mux(packet)

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decode_frame(self) -> av.VideoFrame | None:
        with suppress(av.InvalidDataError):  # A killed writer's last fragment is incomplete.
            return next(self._frames, None)
        return None


@contextmanager
def open_videos(session: Session, names: Sequence[str] | None = None) -> Iterator[dict[str, VideoReader]]:
    """Yield a reader for each camera of `names`, by default all.

    Files that were left by an earlier session of the same file name are ignored.
    """
    with ExitStack() as stack:
        paths, readers = find_videos(session.path), {}
        for name in paths if names is None else names:
            reader = stack.enter_context(VideoReader(paths[name])) if name in paths else None
            if reader and reader.session_id == session.header.session_id:
                readers[name] = reader
            elif names is not None:
                raise PliantError(
                    f'{session.path} has no video of a camera "{name}"; it has {", ".join(paths) or "none"}.'
                )
        yield readers
