"""Checks that a robot's profile fits its model, and that the robot can stand."""

from collections.abc import Iterator

import mujoco
import numpy as np
import pinocchio as pin

from pliant_core.command import Command
from pliant_core.impedance.posture import commanded_sites
from pliant_core.interfaces.arrays import Array
from pliant_core.reference import Goal, ReferenceController, supports
from pliant_core.robot import SIDES, SITES, Robot
from pliant_twin.world.builder import build_spec
from pliant_twin.world.world import World

STAND_S = 1.5
MAX_TORQUE_RATIO = 0.8


def build_standing_world(robot: Robot) -> World:
    """Return the robot in its stance, with its lower sole on the floor."""
    world = World(robot, build_spec(robot))
    world.q[:] = robot.stance
    mujoco.mj_kinematics(world.model, world.data)
    world.data.qpos[2] -= world.compute_sole_height()
    mujoco.mj_forward(world.model, world.data)
    return world


def build_stance_row(robot: Robot) -> dict[str, Array]:
    """Return a row to draw: the stance, with each site marked as a target."""
    qpos = build_standing_world(robot).data.qpos
    return {
        "state/q": robot.stance,
        "estimate/base_position": qpos[:3].copy(),
        "estimate/base_quat_wxyz": qpos[3:7].copy(),
        "target/position": commanded_sites(robot, Command()),
    }


def find_problems(robot: Robot) -> list[str]:
    """Return a message for each failed check. Standing is simulated only if the other checks pass."""
    problems = list(_check_joints(robot))
    if not problems:
        world = build_standing_world(robot)
        problems = list(_check_stance(world)) or list(_check_standing(world))
    return problems


def _check_joints(robot: Robot) -> Iterator[str]:
    for name, lower, upper in zip(robot.joints, robot.lower, robot.upper, strict=True):
        joint, limits = robot.profile.joints[name], f"{lower:g} to {upper:g} rad"
        if not lower <= joint.stance <= upper:
            yield f"The stance of {name}, {joint.stance:g}, is outside its limits, {limits}."
        for key, span in (("command", joint.command), ("reach", joint.reach)):
            if span and not lower <= span[0] <= joint.stance <= span[1] <= upper:
                yield f"The {key} range of {name} must hold its stance and lie within {limits}."


def _check_stance(world: World) -> Iterator[str]:
    robot, model, data = world.robot, world.model, world.data
    feet = [robot.profile.feet[side] for side in SIDES]
    soles = np.array([world.transform_point(foot.link, foot.sole) for foot in feet])
    height = data.qpos[2]
    for side, foot, sole in zip(SIDES, feet, soles, strict=True):
        if (tilt := np.arccos(min(data.body(foot.link).xmat[8], 1))) > 0.02 or sole[2] > 0.003:
            yield f"In the stance the {side} sole is tilted {tilt:.2f} rad and {sole[2]:.3f} m up."
        length, width = 2000 * np.array(foot.half_size)
        if length < max(80 * height, width):
            yield f"The {side} sole is {length:.0f} mm long and {width:.0f} mm wide, which is no flat foot."
    ahead = data.subtree_com[world.base, 0] - soles[:, 0].mean()
    if abs(ahead) > 0.6 * feet[0].half_size[0]:
        yield f"In the stance the centre of mass is {1000 * ahead:+.0f} mm ahead of the soles' middle."
    points = np.r_[data.site_xpos[world.sites[:-2]], soles]
    gaps = np.linalg.norm(points[::2] * [1, -1, 1] - points[1::2], axis=1)
    for name, gap in zip((*SITES[:-2:2], "left_sole"), gaps, strict=True):
        if gap > 0.02 * height:
            yield f"{name} is {1000 * gap:.0f} mm from the mirror image of the right one."
    self_contacts = data.contact.geom[world.is_robot[data.contact.geom].all(axis=1)]
    for first, second in {tuple(bodies) for bodies in model.geom_bodyid[self_contacts].tolist()}:
        yield f"In the stance {model.body(first).name} touches {model.body(second).name}."
    rigid, q = robot.rigid_body, np.r_[0, 0, 0, 0, 0, 0, 1, robot.stance]
    jacobian = pin.computeFrameJacobian(rigid, rigid.createData(), q, rigid.getFrameId("left_sole"))
    if np.linalg.svd(jacobian[:, 6 + robot.legs[0]], compute_uv=False)[-1] < 0.02 * height:
        yield "In the stance the legs are near a singularity; bend the knees."


def _check_standing(world: World) -> Iterator[str]:
    """Simulate standing under the reference controller, which tests soles, masses and torque limits."""
    robot, model, data = world.robot, world.model, world.data
    controller, wrench, height = ReferenceController(robot), np.zeros((len(SITES), 6)), data.qpos[2]
    goal = Goal(posture=robot.stance, height=height, sites=wrench[:, :3], stiffness=wrench[:, 0])
    model.actuator_biasprm[:, 1] = 0
    for _ in range(round(STAND_S / model.opt.timestep / 2)):
        # The motors keep their damping, which MuJoCo integrates implicitly, about the speed just measured.
        tau = controller.solve(data.qpos, data.qvel, supports(), goal, wrench).tau
        data.ctrl[:] = tau + robot.kd * world.dq
        mujoco.mj_step(model, data, 2)
        if abs(data.qpos[2] - height) > 0.05 * height:
            break
    torque_ratios = np.abs(tau) / robot.torque_limit
    if torque_ratios.max() > MAX_TORQUE_RATIO:
        yield f"Standing takes {torque_ratios.max():.0%} of the torque limit of {robot.joints[torque_ratios.argmax()]}."
    if abs(data.qpos[2] - height) > 0.05 * height or np.abs(world.dq).max() > 0.5:
        yield "It does not stand still under the reference controller; check its soles, masses and gains."
