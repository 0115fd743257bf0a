"""Writes a dataset in LeRobot's format v3.0, with one Parquet file and one video per camera for each episode."""

import itertools
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pliant_core.interfaces.arrays import Array
from pliant_recordings.video import VideoWriter, scale_frame

FILES_PER_CHUNK = 1000
BLOCK_FRAMES = 2048
MAX_QUANTILE_SAMPLES = 4096
IMAGE_SAMPLE_PERIOD, IMAGE_SAMPLE_SIZE = 10, (32, 32)
"""The images' statistics are those of every tenth frame, at this size."""
DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
VIDEO_PATH = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
_INDEX_TYPES = {
    "timestamp": "float32",
    **dict.fromkeys(("frame_index", "episode_index", "index", "task_index"), "int64"),
}
_TASKS_METADATA = {
    "index_columns": ["task"],
    "column_indexes": [],
    "columns": [
        {
            "name": name,
            "field_name": name,
            "pandas_type": pandas_type,
            "numpy_type": numpy_type,
            "metadata": None,
        }
        for name, pandas_type, numpy_type in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
    ],
}
"""LeRobot reads the tasks with pandas, and expects their text to be the index."""
Frame = tuple[Mapping[str, Array], Mapping[str, av.VideoFrame]]
"""The vectors and the images of one time step, by feature."""


class FeatureStatistics:
    """Exact moments and extremes, and quantiles from evenly spaced samples, in constant memory."""

    def __init__(self) -> None:
        self._count, self._stride = 0, 1
        self._sums: Any = 0.0
        self._extremes: list[Array] = []
        self._samples: list[Array] = []

    def add_rows(self, rows: Array) -> None:
        rows = rows.astype(float)
        self._sums = self._sums + np.stack([rows.sum(axis=0), np.square(rows).sum(axis=0)])
        candidates = np.vstack([*self._extremes, rows])
        self._extremes = [candidates.min(axis=0), candidates.max(axis=0)]
        self._samples += list(rows[-self._count % self._stride :: self._stride].copy())
        self._count += len(rows)
        while len(self._samples) > MAX_QUANTILE_SAMPLES:
            self._samples, self._stride = list(np.array(self._samples[::2])), 2 * self._stride

    def compute_summary(self, frame_count: int, is_image: bool) -> dict[str, list]:
        mean, mean_square = self._sums / self._count
        values = dict(zip(("min", "max"), self._extremes, strict=True))
        values |= {"mean": mean, "std": np.sqrt(np.maximum(mean_square - mean**2, 0))}
        values |= {
            f"q{percent:02}": np.percentile(self._samples, percent, axis=0) for percent in (1, 10, 50, 90, 99)
        }
        shape = (-1, 1, 1) if is_image else (-1,)
        return {name: value.reshape(shape).tolist() for name, value in values.items()} | {
            "count": [frame_count]
        }


class DatasetWriter:
    """`vector_names` gives each vector feature's component names. A camera keeps the size of its first frame."""

    def __init__(
        self, directory: Path, fps: int, robot_name: str, vector_names: Mapping[str, list[str]]
    ) -> None:
        self._directory, self._fps, self._robot_name, self._vector_names = (
            directory,
            fps,
            robot_name,
            vector_names,
        )
        self._image_sizes: dict[str, tuple[int, int]] = {}
        self._tasks: dict[str, int] = {}
        self._episodes: list[dict[str, Any]] = []
        self._statistics: dict[str, FeatureStatistics] = {}
        self.frame_count = 0

    def add_episode(self, task: str, frames: Iterable[Frame], annotations: Mapping[str, object]) -> None:
        """`annotations` become further columns of the episode table."""
        episode_index, task_index = len(self._episodes), self._tasks.setdefault(task, len(self._tasks))
        location = dict(
            zip(("chunk_index", "file_index"), divmod(episode_index, FILES_PER_CHUNK), strict=True)
        )
        statistics: dict[str, FeatureStatistics] = {}
        videos: dict[str, VideoWriter] = {}
        data_writer, length = None, 0

        def add_statistics(key: str, rows: Array) -> None:
            for table in (statistics, self._statistics):
                table.setdefault(key, FeatureStatistics()).add_rows(rows.reshape(len(rows), -1))

        def encode_images(index: int, frame: Frame) -> Mapping[str, Array]:
            for key, image in frame[1].items():
                if key not in videos:
                    size = self._image_sizes.setdefault(key, (image.width // 2 * 2, image.height // 2 * 2))
                    path = self._make_path(VIDEO_PATH.format(video_key=key, **location))
                    videos[key] = stack.enter_context(VideoWriter(path, size, fps=self._fps))
                if index % IMAGE_SAMPLE_PERIOD == 0:
                    add_statistics(key, scale_frame(image, IMAGE_SAMPLE_SIZE).reshape(-1, 3) / 255)
                videos[key].write_frame(image, index / self._fps)
            return frame[0]

        with ExitStack() as stack:
            for block in itertools.batched(
                itertools.starmap(encode_images, enumerate(frames)), BLOCK_FRAMES, strict=False
            ):
                indices = length + np.arange(len(block))
                columns: dict[str, Array] = {
                    key: np.array([row[key] for row in block], np.float32) for key in self._vector_names
                }
                columns |= {
                    "timestamp": (indices / self._fps).astype(np.float32),
                    "frame_index": indices,
                    "episode_index": np.full_like(indices, episode_index),
                    "index": self.frame_count + indices,
                    "task_index": np.full_like(indices, task_index),
                }
                table = pa.table({key: _to_arrow(values) for key, values in columns.items()})
                data_writer = data_writer or stack.enter_context(
                    pq.ParquetWriter(self._make_path(DATA_PATH.format(**location)), table.schema)
                )
                data_writer.write_table(table)
                length += len(block)
                for key, values in columns.items():
                    add_statistics(key, values)
        episode = {"episode_index": episode_index, "tasks": [task], "length": length, **annotations}
        episode |= {"dataset_from_index": self.frame_count, "dataset_to_index": self.frame_count + length}
        episode |= {f"data/{name}": index for name, index in location.items()}
        episode |= {f"meta/episodes/{name}": 0 for name in location}
        for key in videos:
            fields = location | {"from_timestamp": 0.0, "to_timestamp": length / self._fps}
            episode |= {f"videos/{key}/{name}": value for name, value in fields.items()}
        for key, item in statistics.items():
            episode |= {
                f"stats/{key}/{name}": value
                for name, value in item.compute_summary(length, key in videos).items()
            }
        self._episodes.append(episode)
        self.frame_count += length

    def write_metadata(self) -> None:
        features: dict[str, Any] = {
            key: {"dtype": "float32", "shape": [len(names)], "names": names}
            for key, names in self._vector_names.items()
        }
        for key, (width, height) in self._image_sizes.items():
            video = {
                "height": height,
                "width": width,
                "codec": "h264",
                "pix_fmt": "yuv420p",
                "fps": self._fps,
                "channels": 3,
            }
            info = {f"video.{name}": value for name, value in video.items()} | {
                "has_audio": False,
                "is_depth_map": False,
            }
            features[key] = {
                "dtype": "video",
                "shape": [height, width, 3],
                "names": ["height", "width", "channels"],
                "info": info,
            }
        features |= {
            key: {"dtype": dtype, "shape": [1], "names": None} for key, dtype in _INDEX_TYPES.items()
        }
        info = {
            "codebase_version": "v3.0",
            "robot_type": self._robot_name,
            "fps": self._fps,
            "features": features,
            "total_episodes": len(self._episodes),
            "total_frames": self.frame_count,
            "total_tasks": len(self._tasks),
            "chunks_size": FILES_PER_CHUNK,
            "data_files_size_in_mb": 100,
            "video_files_size_in_mb": 200,
            "data_path": DATA_PATH,
            "video_path": VIDEO_PATH if self._image_sizes else None,
            "splits": {"train": f"0:{len(self._episodes)}"},
        }
        statistics = {
            key: item.compute_summary(self.frame_count, key in self._image_sizes)
            for key, item in self._statistics.items()
        }
        for name, content in (("info", info), ("stats", statistics)):
            self._make_path(f"meta/{name}.json").write_text(json.dumps(content, indent=2), encoding="utf-8")
        tasks = pa.table({"task_index": list(self._tasks.values()), "task": list(self._tasks)})
        pq.write_table(
            tasks.replace_schema_metadata({"pandas": json.dumps(_TASKS_METADATA)}),
            self._make_path("meta/tasks.parquet"),
        )
        pq.write_table(
            pa.Table.from_pylist(self._episodes), self._make_path("meta/episodes/chunk-000/file-000.parquet")
        )

    def _make_path(self, relative_path: str) -> Path:
        path = self._directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def _to_arrow(values: Array) -> pa.Array:
    """LeRobot stores a feature of one number as a scalar."""
    is_scalar = values.size == len(values)
    return (
        pa.array(values.ravel())
        if is_scalar
        else pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
    )
