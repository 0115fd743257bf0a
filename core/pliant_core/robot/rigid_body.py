"""The Pinocchio model, and the only conversion from MuJoCo's state layout to Pinocchio's."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot.profile import Profile


def build_pinocchio_model(path: Path, profile: Profile, joints: tuple[str, ...]) -> Any:
    """Read an MJCF file, adding a frame per site, `left_sole`, `right_sole` and `imu`.

    Joint i of `joints` is Pinocchio's joint i + 2. A site's frame is named `site_<name>`.
    """
    try:
        model = pin.buildModelFromMJCF(str(path))
    except (RuntimeError, ValueError) as error:
        raise PliantError(f"Cannot read {path}: {error}") from error
    if (found := tuple(model.names)[2:]) != joints:
        raise PliantError(f"{path} has the joints {', '.join(found)}; the profile lists {', '.join(joints)}.")
    model.jointPlacements[1] = pin.SE3.Identity()
    # Pinocchio does not read a joint's actuatorfrcrange, which is where MuJoCo limits its torque.
    ranges = {
        joint.get("name"): joint.get("actuatorfrcrange") for joint in ElementTree.parse(path).iter("joint")
    }
    if unlimited := [name for name in joints if not ranges[name]]:
        raise PliantError(f"{path} gives no actuatorfrcrange for {', '.join(unlimited)}.")
    model.effortLimit = np.array([0.0] * 6 + [float(str(ranges[name]).split()[1]) for name in joints])

    points = {f"site_{name}": (site.link, site.offset) for name, site in profile.sites.items()}
    points |= {f"{side}_sole": (foot.link, foot.sole) for side, foot in profile.feet.items()}
    points["imu"] = (profile.imu.link, profile.imu.offset)
    for name, (link, offset) in points.items():
        if not model.existFrame(link, pin.BODY):
            raise PliantError(f'The profile puts {name} on "{link}", but {path} has no such link.')
        body = model.frames[model.getFrameId(link, pin.BODY)]
        placement = body.placement * pin.SE3(np.eye(3), np.array(offset))
        model.addFrame(pin.Frame(name, body.parentJoint, placement, pin.OP_FRAME))
    return model


def compute_frame_position(model: Any, joint_angles: Array, frame: str) -> Array:
    """Return where a frame is, from a level pelvis. Unlike `robot.tree`, this needs no compiler."""
    data = model.createData()
    pin.framesForwardKinematics(model, data, np.r_[pin.neutral(model)[:7], joint_angles])
    return np.array(data.oMf[model.getFrameId(frame)].translation)


def convert_from_mujoco(qpos: Array, qvel: Array) -> tuple[Array, Array]:
    """Convert a state: the quaternion from wxyz to xyzw, the linear velocity from the world to the base."""
    q = np.concatenate([qpos[:3], qpos[4:7], qpos[3:4], qpos[7:]])
    v = np.array(qvel, dtype=float)
    v[:3] = pin.Quaternion(q[3:7]).matrix().T @ qvel[:3]
    return q, v
