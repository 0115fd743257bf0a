import shutil

import imageio_ffmpeg
import numpy as np
import pytest

from mjpeg_camera import read_number, write_filmed_session, write_numbered_frames
from pliant_app.exporting import export
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import open_session
from pliant_recordings.files import get_video_path
from pliant_recordings.video import VideoReader, VideoWriter, open_videos
from session_files import write_session


def read_number_at(reader, elapsed_s):
    frame = reader.read_frame(elapsed_s)
    return frame and read_number(frame.to_image())


def test_any_time_gives_the_latest_frame_and_a_gap_gives_none(tmp_path):
    generator = np.random.default_rng(0)
    times_s = np.round(0.8 + np.cumsum(generator.uniform(0.01, 0.08, 150)), 3)
    times_s[63:] += 3
    with VideoWriter(tmp_path / "a.mp4", (160, 64)) as video:
        write_numbered_frames(video, times_s)
    queries_s = np.round(generator.uniform(0, times_s[-1] + 1, 200), 3) + 0.0005
    with VideoReader(tmp_path / "a.mp4") as reader:
        for query_s in [*queries_s, *np.sort(queries_s), *times_s[::-7]]:
            index = np.searchsorted(times_s, query_s, "right") - 1
            expected = index if index >= 0 and query_s - times_s[index] <= 0.5 else None
            assert read_number_at(reader, query_s) == expected, query_s


def test_a_video_that_was_never_closed_keeps_all_but_its_last_frames(tmp_path):
    with VideoWriter(tmp_path / "a.mp4", (160, 64)) as video:
        write_numbered_frames(video, 0.5 + np.arange(95) / 25)
        shutil.copy(tmp_path / "a.mp4", tmp_path / "killed.mp4")
    with VideoReader(tmp_path / "killed.mp4") as reader:
        assert [read_number_at(reader, 0.5 + index / 25) for index in (89, 0, 47)] == [89, 0, 47]


@pytest.mark.parametrize(("is_own", "expected"), [(True, ["front"]), (False, [])])
def test_a_video_belongs_to_one_session(tmp_path, is_own, expected):
    with open_session(write_session(tmp_path / "trial [1].h5")) as session:
        session_id = session.header.session_id if is_own else "an earlier session"
        with VideoWriter(get_video_path(session.path, "front"), (160, 64), session_id) as video:
            write_numbered_frames(video, [0.0])
        with open_videos(session) as videos:
            assert list(videos) == expected


@pytest.fixture
def filmed_path(tmp_path):
    return write_filmed_session(tmp_path / "trial.h5")


def test_a_crop_keeps_its_part_of_the_video(filmed_path, tmp_path):
    with (
        open_session(export(filmed_path, tmp_path / "part.h5", 1.0, 2.0)) as part,
        open_videos(part) as videos,
    ):
        assert [read_number_at(videos["front"], time_s) for time_s in (0.0, 0.5, 1.0, 0.05)] == [
            25,
            37,
            50,
            26,
        ]


def test_exported_video_shows_the_camera_beside_the_3d_view(filmed_path, tmp_path):
    metadata, *frames = imageio_ffmpeg.read_frames(
        str(export(filmed_path, tmp_path / "a.mp4", 1.0, 1.2, size=(400, 200)))
    )
    images = [np.frombuffer(frame, np.uint8).reshape(200, 400, 3) for frame in frames]
    assert metadata["fps"] == 30
    assert [read_number(image[:, 180:]) for image in images] == [25, 25, 26, 27, 28, 29, 30]
    assert (images[0][40:, :180].min(axis=2) > 120).sum() > 100  # The robot's light shell.
    with pytest.raises(PliantError, match='no video of a camera "back"; it has front'):
        export(filmed_path, tmp_path / "b.mp4", cameras=["back"])
