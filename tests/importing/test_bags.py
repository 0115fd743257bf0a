"""The same motion as bags and as CSV. Joint j is at j / 100 + t rad; messages are packed by rosbags or by hand."""

import csv
import sqlite3
import struct
from contextlib import closing

import numpy as np
import pytest
from mcap.writer import Writer as McapWriter
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from pliant_app.replaying import replay_file
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import open_session
from pliant_recordings.importing import import_log

START_NS = 1_800_000_000 * 10**9
EXPECTED_Q = np.add.outer(np.arange(20) / 100, np.arange(27) / 100)


def iterate_messages(store, robot, imu_topics=("/imu",), imu_start=0):
    """Yield the topic, log time and message of joint states at 100 Hz, an IMU at 200 Hz and a wrench at 50 Hz."""
    types, generator = store.types, np.random.default_rng(0)
    vector = types["geometry_msgs/msg/Vector3"]
    for index in range(40):
        time_s = index / 200
        stamp = types["builtin_interfaces/msg/Time"](START_NS // 10**9, index * 5_000_000)
        header_type = types["std_msgs/msg/Header"]
        header = header_type(*[index] * ("seq" in header_type.__dataclass_fields__), stamp, "")
        log_time_ns = START_NS + index * 5_000_000 + int(generator.integers(4_000_000))
        if index % 2 == 0:
            order = generator.permutation(27)
            names, q = [robot.joints[joint] for joint in order], order / 100 + time_s
            yield (
                "/joint_states",
                log_time_ns,
                types["sensor_msgs/msg/JointState"](header, names, q, np.empty(0), -q),
            )
        for topic in imu_topics * (index >= imu_start):
            orientation, zeros = types["geometry_msgs/msg/Quaternion"](0.0, 0.0, 0.6, 0.8), np.zeros(9)
            gyro, accel = vector(time_s, 0.0, 0.0), vector(0.0, 0.0, 9.81)
            yield (
                topic,
                log_time_ns,
                types["sensor_msgs/msg/Imu"](header, orientation, zeros, gyro, zeros, accel, zeros),
            )
        if index % 4 == 0:
            wrench = types["geometry_msgs/msg/Wrench"](vector(1.0, 2.0, time_s), vector(4.0, 5.0, 6.0))
            yield "/left/ft", log_time_ns, types["geometry_msgs/msg/WrenchStamped"](header, wrench)
            yield "/chatter", log_time_ns, types["std_msgs/msg/String"]("hello")


def write_bag(path, robot, **options):
    is_ros1 = path.suffix == ".bag"
    store, connections = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE), {}
    with rosbag1.Writer(path) if is_ros1 else rosbag2.Writer(path, version=9) as writer:
        for topic, time_ns, message in iterate_messages(store, robot, **options):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
            serialize = store.serialize_ros1 if is_ros1 else store.serialize_cdr
            writer.write(connections[topic], time_ns, serialize(message, message.__msgtype__))
    return path


def write_mcap(path, robot):
    is_ros1 = "ros1" in path.name
    store, channels = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE), {}
    with path.open("wb") as file:
        writer = McapWriter(file)
        writer.start()
        for topic, time_ns, message in iterate_messages(store, robot):
            name = message.__msgtype__
            if topic not in channels:
                definition = store.generate_msgdef(name, ros_version=1 if is_ros1 else 2)[0].encode()
                schema = writer.register_schema(
                    name.replace("/msg", "") if is_ros1 else name,
                    "ros1msg" if is_ros1 else "ros2msg",
                    definition,
                )
                channels[topic] = writer.register_channel(topic, "ros1" if is_ros1 else "cdr", schema)
            data = (store.serialize_ros1 if is_ros1 else store.serialize_cdr)(message, name)
            writer.add_message(channels[topic], time_ns, bytes(data), time_ns)
        writer.finish()
    return path


def write_rows(path, rows):
    """Write dictionaries as PlotJuggler does: the time first, sorted columns, and empty cells."""
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(
            file, ["__time", *sorted({name for row in rows for name in row} - {"__time"})]
        )
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_plotjuggler_csv(path, robot):
    rows = []
    for topic, _, message in iterate_messages(get_typestore(Stores.ROS2_HUMBLE), robot):
        if topic == "/joint_states" and "indexed" in path.name:
            fields = {
                f"{key}[{i}]": value
                for key in ("name", "position", "effort")
                for i, value in enumerate(getattr(message, key))
            }
        elif topic == "/joint_states":
            fields = {
                f"{name}/{key}": getattr(message, key)[i]
                for key in ("position", "effort")
                for i, name in enumerate(message.name)
            }
        elif topic == "/imu":
            keys = ("orientation", "angular_velocity", "linear_acceleration")
            fields = {
                f"{key}/{axis}": value
                for key in keys
                for axis, value in vars(getattr(message, key)).items()
                if len(axis) == 1
            }
        elif topic == "/left/ft":
            fields = {
                f"wrench/{key}/{axis}": getattr(getattr(message.wrench, key), axis)
                for key in ("force", "torque")
                for axis in "xyz"
            }
        else:
            continue
        time_s = f"{message.header.stamp.sec}.{message.header.stamp.nanosec:09}"
        rows.append({"__time": time_s} | {f"{topic}/{name}": value for name, value in fields.items()})
    return write_rows(path, rows)


@pytest.mark.parametrize(
    ("name", "write_log"),
    [
        ("ros1.bag", write_bag),
        ("ros2", write_bag),
        ("ros1.mcap", write_mcap),
        ("ros2.mcap", write_mcap),
        ("named.csv", write_plotjuggler_csv),
        ("indexed.csv", write_plotjuggler_csv),
    ],
)
def test_standard_messages_import_identically(tmp_path, robot, name, write_log):
    with open_session(import_log(write_log(tmp_path / name, robot), tmp_path / "a.h5")) as session:
        assert (session.rate_hz, session.gaps, "state/dq" in session) == (100, [], False)
        np.testing.assert_array_equal(session["elapsed_s"], np.arange(20) / 100)
        np.testing.assert_allclose(session["state/q"], EXPECTED_Q, atol=1e-6)
        np.testing.assert_allclose(session["state/tau"], -EXPECTED_Q, atol=1e-6)
        np.testing.assert_allclose(session["state/gyro/x"], np.arange(20) / 100, atol=1e-6)
        assert session["state/imu_quat_wxyz"][7] == pytest.approx([0.8, 0, 0, 0.6])
        np.testing.assert_allclose(session["extra/left_ft_wrench"][4:6], [[1, 2, 0.04, 4, 5, 6]] * 2)
    assert not list(tmp_path.glob(".pliant*"))


def test_rows_before_a_sensor_starts_are_left_out_and_reported(tmp_path, robot):
    path = import_log(write_bag(tmp_path / "a.bag", robot, imu_start=10), tmp_path / "a.h5")
    with open_session(path) as session:
        assert session.rows == 15 and "15 of 20 rows" in session.details.parameters["warnings"][0]
        assert session.details.parameters["left_out"] == ["/chatter (std_msgs/msg/String)"]
    assert not replay_file(path).trips


def test_two_imus_need_a_choice(tmp_path, robot):
    bag = write_bag(tmp_path / "a.bag", robot, imu_topics=("/head/imu", "/body/imu"))
    with pytest.raises(PliantError, match=r"Both .* choose with --topic"):
        import_log(bag, tmp_path / "a.h5")
    with pytest.raises(PliantError, match=r"no topic /imu .* it has .*/body/imu"):
        import_log(bag, tmp_path / "a.h5", topics=["/joint_states", "/imu"])
    with open_session(import_log(bag, tmp_path / "a.h5", topics=["joint_states", "/body/imu"])) as session:
        assert session.details.parameters["columns"]["state/gyro/x"] == "/body/imu/angular_velocity/x"


@pytest.mark.parametrize(("name", "write_log"), [("a.bag", write_bag), ("a.mcap", write_mcap)])
def test_a_truncated_bag_is_refused(tmp_path, robot, name, write_log):
    path = write_log(tmp_path / name, robot)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(PliantError, match="damaged, truncated"):
        import_log(path, tmp_path / "a.h5")


def pack_low_state(tick_ms):
    """Return CDR, whose alignment is that of a C struct."""
    imu = struct.pack("<13fh", 0.8, 0, 0, 0.6, 0.1, 0.2, 0.3, 0, 0, 9.81, 0, 0, 0, 40)
    angles = [(joint / 100 + tick_ms / 1000) * (joint < 27) for joint in range(35)]
    motors = [struct.pack("<4f2hf7I", q, 1, 2, -q, 30, 31, 48, *[0] * 7) for q in angles]
    return (
        b"\0\1\0\0"
        + struct.pack("<2I2B2xI", 0, 0, 0, 6, 5000 + tick_ms)
        + imu
        + b"\1\0"
        + b"\1\0\0\0".join(motors)
        + bytes(60)
    )


def pack_low_command(tick_ms):
    motors = [struct.pack("<5fI", tick_ms / 1000, 0, 3, 100 + joint, 2, 0) for joint in range(35)]
    return b"\0\1\0\0" + b"\0\6\1\0" + b"\1\0\0\0".join(motors) + bytes(20)


def test_unitree_messages_are_read_from_a_bag_without_definitions(tmp_path):
    """ROS 2 Foxy and Humble, which Unitree supports, store none."""
    with closing(sqlite3.connect(tmp_path / "a.db3")) as database, database:
        database.execute(
            "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format, offered_qos_profiles)"
        )
        database.execute("CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data)")
        topics = [("/lf/lowstate", "LowState", 50), ("/lowstate", "LowState", 2), ("/lowcmd", "LowCmd", 10)]
        for number, (topic, kind, period_ms) in enumerate(topics):
            database.execute(
                "INSERT INTO topics VALUES (?, ?, ?, 'cdr', '')", (number, topic, f"unitree_hg/msg/{kind}")
            )
            for tick_ms in range(0, 200, period_ms):
                data = (pack_low_state if kind == "LowState" else pack_low_command)(tick_ms)
                database.execute(
                    "INSERT INTO messages VALUES (NULL, ?, ?, ?)", (number, START_NS + 10**6 * tick_ms, data)
                )
    with open_session(import_log(tmp_path / "a.db3", tmp_path / "a.h5", resample_hz=100)) as session:
        assert (
            session.rate_hz == 100
            and "state/q comes from lowstate" in session.details.parameters["warnings"][0]
        )
        np.testing.assert_allclose(session["state/q"], EXPECTED_Q, atol=1e-6)
        np.testing.assert_allclose(session["state/tau"], -EXPECTED_Q, atol=1e-6)
        np.testing.assert_allclose(session["motor/q/torso_joint"], np.arange(20) / 100, atol=1e-6)
        assert session["motor/kp"][5].tolist() == list(range(100, 127))
        assert session["state/imu_quat_wxyz"][0] == pytest.approx([0.8, 0, 0, 0.6])


@pytest.mark.parametrize(
    "pattern",
    [
        "q_{}",
        "/lowstate/motor_state[{}]/q",
        "/lowstate/motor_state.{}/q",
        "/rt/motor_state/{:02}/q",
        "motorState[{}].q",
        "motor_{}_q",
    ],
)
def test_unitrees_35_motor_slots_give_the_first_27(tmp_path, pattern):
    def write_slots(used_count):
        rows = [
            {"__time": t / 100}
            | {pattern.format(i): (i / 100 + t / 100) * (i < used_count) for i in range(35)}
            for t in range(20)
        ]
        return write_rows(tmp_path / "a.csv", rows)

    with pytest.raises(PliantError, match="uses 29 motor slots"):
        import_log(write_slots(29), tmp_path / "a.h5")
    with open_session(import_log(write_slots(27), tmp_path / "a.h5")) as session:
        np.testing.assert_allclose(session["state/q"], EXPECTED_Q, atol=1e-6)


def test_rostopic_echo_places_joints_by_their_names(tmp_path):
    (tmp_path / "a.csv").write_text(
        "%time,field.header.frame_id,field.name0,field.name1,field.position0,field.position1\n"
        f"{START_NS},,torso_joint,left_knee_joint,0.1,0.8\n{START_NS + 10**7},,left_knee_joint,torso_joint,0.9,0.2\n"
    )
    with open_session(import_log(tmp_path / "a.csv", tmp_path / "a.h5")) as session:
        assert session.rate_hz == 100
        np.testing.assert_allclose(session["state/q"][:, [3, 12]], [[0.8, 0.1], [0.9, 0.2]])
