"""One walk in each layout: 0.4 m/s along a heading, with a small pitch, and joints that all differ."""

import os
import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.clips import read_clip
from pliant_recordings.importing import import_log

TIMES_S = np.arange(30) / 30


def make_walk(robot, yaw=0.7, speed=0.4, pitch=0.1):
    """Return the position, the xyzw quaternion and the joints."""
    position = np.outer(speed * TIMES_S, [np.cos(yaw), np.sin(yaw), 0]) + np.array([0, 0, 0.96])
    quat = (Rotation.from_rotvec([0, 0, yaw]) * Rotation.from_rotvec([0, pitch, 0])).as_quat()
    return position, np.tile(quat, (30, 1)), robot.stance + np.outer(TIMES_S, np.arange(27) / 200)


def write_csv(path, *parts, header=()):
    np.savetxt(path, np.column_stack(parts), delimiter=",", header=",".join(header), comments="")
    return path


def write_layout(name, path, robot):
    """Write the walk, and return the options that the layout needs."""
    position, quat, q = make_walk(robot)
    wxyz, joints = np.roll(quat, 1, axis=1), list(robot.joints)
    gmr = {
        "fps": np.float64(30),
        "root_pos": position,
        "root_rot": quat,
        "dof_pos": np.asfortranarray(q),
        "link_body_list": None,
    }
    bodies = {
        "fps": [30],
        "body_pos_w": np.stack([position, position + 1], 1),
        "body_quat_w": np.stack([wxyz, quat], 1),
    }
    match name:
        case "header.csv":
            write_csv(
                path,
                q[:, ::-1],
                position,
                quat,
                header=[*joints[::-1], "x", "y", "z", "qx", "qy", "qz", "qw"],
            )
            return {"fps": 30}
        case "timed.csv":
            header = [
                "time",
                *(f"root_pos_{a} [mm]" for a in "xyz"),
                *(f"root_quat_{a}" for a in "wxyz"),
                *(f"dof_{i}" for i in range(27)),
            ]
            write_csv(path, TIMES_S, 1000 * position, wxyz, q, header=header)
        case "bones.csv":
            header = [
                "Frame",
                *(f"root_{kind}{a}" for kind in ("translate", "rotate") for a in "XYZ"),
                *(f"{joint}_dof" for joint in joints),
            ]
            write_csv(
                path,
                np.arange(30),
                100 * position,
                np.degrees([[0, 0.1, 0.7]] * 30),
                np.degrees(q),
                header=header,
            )
            return {"fps": 30}
        case "units.csv":
            write_csv(path, 100 * position, quat, np.degrees(q))
            return {"fps": 30, "quaternion": "xyzw", "angle_unit": "deg", "length_unit": "cm"}
        case "mjlab.npz":
            np.savez(path, joint_pos=q, **bodies)
        case "isaac.npz":
            order = [
                0,
                6,
                12,
                1,
                7,
                13,
                20,
                2,
                8,
                14,
                21,
                3,
                9,
                15,
                22,
                4,
                10,
                16,
                23,
                5,
                11,
                17,
                24,
                18,
                25,
                19,
                26,
            ]
            np.savez(path, joint_pos=q[:, order], **bodies)
        case "holosoma.npz":
            flipped = {key: np.flip(value, 1) for key, value in bodies.items() if key != "fps"}
            np.savez(
                path,
                fps=30,
                joint_pos=np.hstack([position, wxyz, q]),
                joint_names=np.array(joints, object),
                body_names=["head", "pelvis"],
                **flipped,
            )
        case "gmr.npz":
            np.savez(path, **gmr)
        case _:
            path.write_bytes(pickle.dumps(gmr, protocol=int(name[0])))
    return {}


@pytest.mark.parametrize(
    "name",
    [
        "header.csv",
        "timed.csv",
        "bones.csv",
        "units.csv",
        "mjlab.npz",
        "isaac.npz",
        "holosoma.npz",
        "gmr.npz",
        "2.pkl",
        "4.pkl",
        "5.pkl",
    ],
)
def test_each_layout_gives_the_same_walk(tmp_path, robot, name):
    options = write_layout(name, tmp_path / name, robot)
    clip = read_clip(import_log(tmp_path / name, tmp_path / "a.h5", **options), robot)
    position, quat, q = make_walk(robot)
    assert clip.fps == 30
    for actual, expected in (
        (clip.position, position),
        (clip.quat_wxyz, np.roll(quat, 1, axis=1)),
        (clip.q, q),
    ):
        np.testing.assert_allclose(actual, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("length_scale", "angle_scale", "options", "message"),
    [
        (1, 180 / np.pi, {}, r"knee_joint is at 4\d\.\d rad.*--angle-unit deg"),
        (1, 1, {"angle_unit": "deg"}, "--angle-unit rad"),
        (1, -2, {}, "another order"),
        (100, 1, {}, "96 m up.*--length-unit cm"),
        (1000, 1, {"length_unit": "cm"}, "--length-unit mm"),
        (1, 1, {"length_unit": "cm"}, "in metres"),
    ],
)
def test_impossible_units_are_refused_with_the_likely_one(
    tmp_path, robot, length_scale, angle_scale, options, message
):
    position, quat, q = make_walk(robot)
    path = write_csv(tmp_path / "a.csv", length_scale * position, quat, angle_scale * q)
    with pytest.raises(PliantError, match=message):
        read_clip(path, robot, 30, "xyzw", **options)


@pytest.mark.parametrize(("order", "other_order"), [("xyzw", "wxyz"), ("wxyz", "xyzw")])
def test_the_wrong_quaternion_order_is_refused_and_the_right_one_never(tmp_path, robot, order, other_order):
    for yaw in np.radians(range(-160, 161, 20)):
        for speed in (0.4, -0.4):
            position, quat, q = make_walk(robot, yaw, speed)
            path = write_csv(tmp_path / "a.csv", position, np.roll(quat, order == "wxyz", axis=1), q)
            assert read_clip(path, robot, 30, order).quat_wxyz[0] == pytest.approx(
                np.roll(quat[0], 1), abs=1e-6
            )
            if speed > 0:
                with pytest.raises(PliantError, match=f"tilted by|walks backward.*--quaternion {order}"):
                    read_clip(path, robot, 30, other_order)


class CodeRunner:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_file_cannot_run_code(tmp_path, robot):
    entries = {"root_rot": CodeRunner(tmp_path / "ran"), "fps": 30}
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(entries))
    np.savez(tmp_path / "a.npz", **entries)
    for name in ("a.pkl", "a.npz"):
        with pytest.raises(PliantError, match=r"would call posix\.mkdir"):
            read_clip(tmp_path / name, robot)
    assert not (tmp_path / "ran").exists()


def test_a_real_retargeted_clip_tells_its_order(shared, robot):
    path = shared / "motions/h1_2_walk1_subject1.csv"
    assert len(read_clip(path, robot, 30, "xyzw").q) > 7000
    with pytest.raises(PliantError, match="--quaternion xyzw"):
        read_clip(path, robot, 30, "wxyz")
