import json
import os
import subprocess

import av
import numpy as np
import pyarrow.parquet as pq
import pytest

from mjpeg_camera import read_number, write_filmed_session
from pliant_app.datasets import export_dataset
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.lerobot import FeatureStatistics
from session_files import invoke_pliant, make_rows, write_session

LOAD_WITH_LEROBOT = """
import json, sys
from lerobot.datasets.lerobot_dataset import LeRobotDataset
dataset = LeRobotDataset("local/test", root=sys.argv[1], delta_timestamps={"action": [0, 0.1]})
item = dataset[26 + 10]
print(json.dumps({
    "counts": [dataset.num_episodes, len(dataset)], "task": item["task"], "chunk": list(item["action"].shape),
    "wrench": item["observation.wrench"][:2].tolist(), "stiffness": item["action.stiffness"].tolist(),
    "image": (255 * item["observation.images.front"].permute(1, 2, 0)).tolist(),
}))
"""


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """Two episodes, in compliant mode from 0.5 s to 3 s, at 10 frames a second; and three unusable sessions."""
    directory = tmp_path_factory.mktemp("dataset")
    write_filmed_session(directory / "0.h5", rows=301, task="push-standing")
    write_filmed_session(directory / "1.h5", rows=301, title="Wipe the board")
    write_filmed_session(directory / "2.h5", exclusion="slipped")
    write_filmed_session(directory / "3.h5", rows=400)
    write_filmed_session(directory / "4.h5", rows=np.concatenate([make_rows(0, 100), make_rows(150, 300)]))
    paths = sorted(directory.glob("*.h5"))
    return directory / "out", json.loads(
        invoke_pliant("dataset", *paths, "-o", directory / "out", "--fps", 10, "--json")
    )


def test_frames_hold_the_row_and_image_of_their_time(dataset):
    directory, result = dataset
    assert (result["episode_count"], result["frame_count"]) == (2, 52)
    frame = pq.read_table(directory / "data/chunk-000/file-001.parquet").to_pylist()[10]
    assert (frame["index"], frame["task_index"], frame["timestamp"]) == (36, 1, 1.0)
    assert frame["observation.state"] == make_rows(150, 151)["state/q"][0].tolist()
    assert (frame["observation.wrench"][:2], frame["action.stiffness"]) == ([4.5, 6.0], [400, 2000])
    names = json.loads((directory / "meta/info.json").read_text())["features"]["action"]["names"]
    assert {name.split("/")[1] for name in names} == {
        "velocity",
        "squat",
        "lean",
        "follow",
        "posture",
        "legs",
    }
    with av.open(directory / "videos/observation.images.front/chunk-000/file-001.mp4") as video:
        images = {image.time: read_number(image.to_image()) for image in video.decode()}
    assert (len(images), images[1.0]) == (26, 37)
    assert pq.read_table(directory / "meta/tasks.parquet")["task"].to_pylist() == [
        "Push standing",
        "Wipe the board",
    ]


def test_sessions_that_would_need_made_up_data_are_left_out_with_the_reason(dataset):
    assert list(dataset[1]["skipped"].values()) == [
        "It is excluded: slipped",
        'The camera "front" has no frame at 3.46 s; crop it.',
        "It has 50 rows missing at 1.50 s; crop it.",
    ]


@pytest.mark.slow
@pytest.mark.skipif(
    "LEROBOT_PYTHON" not in os.environ, reason="needs LEROBOT_PYTHON, an interpreter with lerobot[dataset]"
)
def test_lerobots_own_loader_reads_it(dataset, tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    command = [os.environ["LEROBOT_PYTHON"], "-I", "-c", LOAD_WITH_LEROBOT, dataset[0]]
    item = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    assert (item["counts"], item["task"], item["chunk"][0]) == ([2, 52], "Wipe the board", 2)
    assert (item["wrench"], item["stiffness"], read_number(item["image"])) == ([4.5, 6.0], [400, 2000], 37)


def test_a_twin_without_video_gets_its_head_camera_and_nothing_is_overwritten(tmp_path):
    path = write_session(tmp_path / "a.h5", 60)
    assert export_dataset([path], tmp_path / "out").cameras == ("twin",)
    features = json.loads((tmp_path / "out/meta/info.json").read_text())["features"]
    assert features["observation.images.twin"]["shape"] == [480, 640, 3]
    with pytest.raises(PliantError, match="already exists"):
        export_dataset([path], tmp_path / "out")
    with pytest.raises(PliantError, match='no video of a camera "back"'):
        export_dataset([path], tmp_path / "other", cameras=["back"])
    assert sorted(item.name for item in tmp_path.iterdir()) == ["a.h5", "out"]


def test_statistics_in_blocks_equal_those_of_the_whole():
    rows, statistics = np.random.default_rng(0).normal(3, 2, (20_000, 2)), FeatureStatistics()
    for block in np.array_split(rows, 7):
        statistics.add_rows(block)
    summary = statistics.compute_summary(len(rows), is_image=False)
    for name in ("mean", "std", "min", "max"):
        np.testing.assert_allclose(summary[name], getattr(np, name)(rows, axis=0))
    np.testing.assert_allclose(summary["q90"], np.percentile(rows, 90, axis=0), atol=0.15)
