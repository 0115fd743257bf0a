"""One call for every kind of export, chosen by the output's suffix."""

from collections.abc import Sequence
from pathlib import Path

from pliant_core.interfaces.errors import PliantError
from pliant_recordings import open_session
from pliant_recordings.crop import crop
from pliant_recordings.export import export_table
from pliant_recordings.progress import Progress, ignore_progress

FORMATS = {".csv": "CSV table", ".mcap": "MCAP", ".mp4": "Video", ".h5": "Session", ".html": "Report"}


def export(
    path: Path,
    output: Path,
    start_s: float = 0.0,
    stop_s: float | None = None,
    signals: Sequence[str] = (),
    size: tuple[int, int] = (1280, 720),
    progress: Progress = ignore_progress,
    cameras: Sequence[str] | None = None,
) -> Path:
    """Write a session, or the part between two times, as one of `FORMATS`.

    `size` is a video's, in pixels, and `cameras` names the recorded cameras that it shows, by default all.
    """
    suffix = output.suffix.lower()
    if suffix not in FORMATS:
        raise PliantError(
            f"Cannot tell the format of {output}; end its name in {', '.join(FORMATS)}. "
            "`pliant dataset` writes for LeRobot."
        )
    if signals and suffix not in (".csv", ".mcap"):
        raise PliantError("Signals can be chosen only for .csv and .mcap.")
    if suffix == ".html":
        from pliant_recordings.report import write_report

        if start_s or stop_s is not None:
            raise PliantError("A report covers a whole session; crop it first.")
        return write_report([path], output, progress=progress)
    with open_session(path) as session:
        if suffix == ".mp4":
            from pliant_twin.playback import export_video

            return export_video(
                session, output, start_s, stop_s, size, progress=progress, camera_names=cameras
            )
        if suffix == ".h5":
            return crop(session, output, start_s, stop_s, progress=progress)
        if suffix == ".mcap" and not signals and "state/q" in session and session.header.robot_model:
            from pliant_twin.foxglove_scene import iterate_scene_messages

            return export_table(session, output, start_s, stop_s, signals, progress, iterate_scene_messages)
        return export_table(session, output, start_s, stop_s, signals, progress)
