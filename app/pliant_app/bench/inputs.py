"""Long inputs for the benchmarks, made cheaply from short ones."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from pliant_recordings import SessionWriter, open_session
from pliant_recordings.files import get_video_path
from pliant_recordings.recorder import CHOICES
from pliant_recordings.video import VideoWriter

REPEATED_ROWS = 500
VIDEO_SIZE, VIDEO_FPS, REPEATED_FRAMES = (1280, 720), 30, 60


def extend_session(source: Path, output: Path, duration_s: float) -> None:
    """Copy a session, and repeat its last rows on a continuing clock until it lasts `duration_s`."""
    with open_session(source) as session:
        rows = session.read_table(paths=[path for path in session.signals if path != "elapsed_s"])
        units = {path: signal.units for path, signal in session.signals.items()}
        with SessionWriter(output, session.header, rows.dtype, units=units, choices=CHOICES) as writer:
            writer.append(rows)
            rows = rows[-REPEATED_ROWS:].copy()
            while writer.elapsed_s < duration_s:
                for name, step in (("time_s", 1 / session.rate_hz), ("tick", 1), ("state/seq", 1)):
                    rows[name] += len(rows) * step
                writer.append(rows)


def write_bag(source: Path, output: Path) -> None:
    """Write a session's joints as a ROS 1 bag of `JointState` messages."""
    from rosbags.rosbag1 import Writer
    from rosbags.typesys import Stores, get_typestore

    store, message_type = get_typestore(Stores.ROS1_NOETIC), "sensor_msgs/msg/JointState"
    with open_session(source) as session, Writer(output) as writer:
        connection = writer.add_connection("/joint_states", message_type, typestore=store)
        for row in (row for block in session.iterate_blocks() for row in block):
            time_ns = round(1e9 * row["time_s"])
            header = store.types["std_msgs/msg/Header"](
                0, store.types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9)), ""
            )
            arrays = (row[f"state/{name}"].astype(float) for name in ("q", "dq", "tau"))
            writer.write(
                connection,
                time_ns,
                store.serialize_ros1(
                    store.types[message_type](header, list(session.joints), *arrays), message_type
                ),
            )


def write_video(session_path: Path) -> Path:
    """Give a session a video of its whole length: a panning texture, encoded once and repeated."""
    path, (width, height) = get_video_path(session_path, "bench"), VIDEO_SIZE
    texture = np.random.default_rng(0).integers(256, size=(height // 16, width // 8, 3), dtype=np.uint8)
    scene = av.VideoFrame.from_ndarray(texture).to_ndarray(width=2 * width, height=height)
    with VideoWriter(short_path := path.with_suffix(".part"), VIDEO_SIZE) as writer:
        for index in range(REPEATED_FRAMES):
            writer.write_frame(
                av.VideoFrame.from_ndarray(scene[:, 3 * index :][:, :width].copy()), index / VIDEO_FPS
            )
    with (
        open_session(session_path) as session,
        av.open(short_path) as source,
        av.open(path, "w") as container,
    ):
        container.metadata["comment"] = session.header.session_id
        stream = container.add_stream_from_template(source.streams.video[0])
        packets = [(bytes(packet), packet.is_keyframe) for packet in source.demux() if packet.size]
        for index in range(int(session.duration_s * VIDEO_FPS) + 1):
            data, is_keyframe = packets[index % len(packets)]
            packet = av.Packet(data)
            packet.stream, packet.is_keyframe, packet.time_base = stream, is_keyframe, Fraction(1, VIDEO_FPS)
            packet.pts = packet.dts = index
            container.mux(packet)
    short_path.unlink()
    return path
