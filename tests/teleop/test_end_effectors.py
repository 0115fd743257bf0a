"""Grippers and hands, from the profile over the link to the twin."""

import mujoco
import numpy as np
import pytest

from link_helpers import (
    TIMEOUT_S,
    RawClient,
    StationaryDriver,
    make_stance_command,
    make_stance_motors,
    serve_endpoint,
)
from pliant_core.control.end_effectors import EndEffectorFilter
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Acquire, LinkError, Stop
from pliant_core.policy.bundle import find_default_directory
from pliant_core.robot import Robot
from pliant_twin.robot_import.equip import equip_robot
from pliant_twin.scenes.scene import Scene
from pliant_twin.simulation.plant import Plant
from pliant_twin.simulation.twin import TwinDriver
from pliant_twin.view.figure import PosedModel, build_visual_model
from session_files import invoke_pliant


def test_an_equipped_robot_keeps_its_policy_and_its_mass(robot):
    assert "the shipped policy fits it" in invoke_pliant("robot", "equip", "gripper")
    equipped = equip_robot(robot, "inspire")
    assert (equipped.name, len(equipped.effector_joints)) == ("h1_2_inspire", 12)
    assert find_default_directory(equipped) == find_default_directory(robot)
    assert Plant(equipped).world.weight == Plant(robot).world.weight
    for base, kind, words in ((robot, "claw", "gripper, inspire"), (equipped, "gripper", "already has")):
        with pytest.raises(PliantError, match=words):
            equip_robot(base, kind)
    profile = equipped.directory / "profile.toml"
    profile.write_text(profile.read_text().replace('joint = "ring"', 'joint = "rung"'))
    with pytest.raises(PliantError, match='the joint "rung"'):
        Robot(equipped.directory)


def test_closures_cross_the_link_by_name_and_a_stop_leaves_the_fingers_where_they_are(robot):
    equipped = equip_robot(robot, "inspire")
    plant, names, closures = Plant(equipped), list(equipped.effector_joints)[::-1], np.linspace(0.05, 0.6, 12)
    with (
        serve_endpoint(TwinDriver(plant), lockstep=True) as endpoint,
        LinkClient(endpoint.url, "test", robot.joints, TIMEOUT_S, names) as link,
    ):
        link.request(Acquire(), TIMEOUT_S)
        while not np.allclose(link.extract_closures(state := link.receive(TIMEOUT_S)), closures):
            link.send_command(state.seq, make_stance_motors(robot), False, closures)
        assert plant.fingers.closures == pytest.approx(closures[::-1])
        link.send_command(state.seq, make_stance_motors(robot), False, np.ones(12))
        link.request(Stop(), TIMEOUT_S)
        while link.receive(TIMEOUT_S).seq < state.seq + 10:
            pass
        assert plant.fingers.closures == pytest.approx(closures[::-1], abs=0.016)

    figure = PosedModel(equipped, build_visual_model(equipped))
    figure.set_pose({"state/q": plant.world.q, "state/end_effector": plant.fingers.closures})
    mujoco.mj_kinematics(plant.model, plant.data)
    for side in ("left", "right"):
        drawn, simulated = (
            (data.geom(f"finger/{side}/index_distal").xpos - data.geom(f"{side}_hand").xpos)
            @ data.geom(f"{side}_hand").xmat.reshape(3, 3)
            for data in (figure.data, plant.data)
        )
        assert drawn == pytest.approx(simulated) and (
            drawn[1] < -0.005 if side == "left" else drawn[1] > 0.005
        )


def test_mismatched_or_invalid_end_effectors_are_refused(robot):
    equipped = equip_robot(robot, "gripper")
    with (
        serve_endpoint(StationaryDriver(robot)) as endpoint,
        pytest.raises(LinkError, match="none, not left_jaws"),
    ):
        LinkClient(endpoint.url, "test", robot.joints, TIMEOUT_S, list(equipped.effector_joints))
    with serve_endpoint(TwinDriver(Plant(equipped))) as endpoint:
        client = RawClient(endpoint.url)
        with client.socket:
            assert client.send_hello()["end_effector_joints"] == ["left_jaws", "right_jaws"]
            client.request_reply("acquire")
            for closures in ([0.5], [0.5, 1.5], [np.nan, 0.0]):
                command = make_stance_command(robot, client.wait_for_state()["seq"], end_effector=closures)
                assert "2 closures from 0 to 1" in client.request_reply("command", **command)["message"]


class BlockBetweenJaws(Scene):
    """A 0.3 kg block, 5 cm wide, that is carried until `is_released`."""

    is_released = False

    def add_bodies(self, spec, world):
        hand = world.data.geom("left_hand")
        body = spec.worldbody.add_body(name="block", pos=hand.xpos + hand.xmat.reshape(3, 3) @ (0.1, 0, 0))
        body.quat = world.data.body("left_wrist_yaw_link").xquat
        body.add_freejoint()
        body.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX, size=[0.03, 0.025, 0.04], mass=0.3, condim=4, priority=1
        )

    def apply_forces(self, world):
        world.data.body("block").xfrc_applied[2] = 0.3 * 9.81 * (not self.is_released)


def test_a_gripper_stalls_on_a_block_and_holds_it_until_it_opens(robot):
    plant, scene = Plant(equip_robot(robot, "gripper")), BlockBetweenJaws()

    def run(seconds, closure):
        plant.fingers.targets = np.array([closure, closure])
        for _ in range(round(100 * seconds)):
            plant.step(make_stance_motors(robot))
        return (
            np.linalg.norm(plant.data.body("block").xpos - plant.data.geom("left_hand").xpos)
            if plant.scene is scene
            else 0
        )

    run(1.5, 0.0)
    plant._load_scene(scene)
    run(0.7, 1.0)
    scene.is_released = True
    assert run(1.5, 1.0) < 0.13
    assert 0.3 < plant.fingers.closures[0] < 0.8 and plant.fingers.closures[1] == pytest.approx(1)
    assert run(0.8, 0.0) > 0.5


def test_taking_control_and_holding_move_no_finger(robot):
    effectors = EndEffectorFilter(equip_robot(robot, "gripper"))
    effectors.measured = np.array([0.4, np.nan])
    effectors.advance_closures(0.01, has_control=False, may_move=False)
    effectors.advance_closures(0.01, has_control=True, may_move=True)
    assert effectors.command.tolist() == [0.4, 0]
    effectors.set_goal((9.0, 1.0))
    for may_move in (True, False, True):
        effectors.advance_closures(0.01, has_control=True, may_move=may_move)
    assert effectors.command == pytest.approx([0.42, 0.02])
    with pytest.raises(PliantError, match="2 finite closures"):
        effectors.set_goal((np.nan, 0.0))
