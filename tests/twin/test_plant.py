import math

import mujoco
import numpy as np
import pytest
from msgspec.structs import replace

from link_helpers import make_stance_motors
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.limits import damping
from pliant_core.link.messages import Cue, Hoist, Push, Reset, Stage
from pliant_core.link.truth import convert_truth_to_arrays, decode_props
from pliant_core.robot import SITES
from pliant_core.robot.calibration import Calibration, load_calibration, save_calibration
from pliant_core.robot.model import build_model
from pliant_twin.simulation.plant import Plant
from pliant_twin.simulation.twin import make_plant
from pliant_twin.world.mismatch import sample_robot


def run(plant, seconds, motors=None, balancing=False):
    motors = make_stance_motors(plant.robot) if motors is None else motors
    for _ in range(round(100 * seconds)):
        plant.step(motors, balancing)
    return plant.compute_truth()


def wrench(truth, site):
    return np.reshape(truth.wrench, (-1, 6))[SITES.index(site)]


def floor_force(truth):
    return sum(contact[5] for contact in truth.contacts)


def test_the_hoist_holds_a_limp_robot_and_leaves_stiff_legs_most_of_the_weight(robot):
    plant, weight = Plant(robot), 9.81 * robot.mass
    limp = run(plant, 2, damping(robot))
    assert limp.hoist_n > 0.8 * weight and not limp.fallen
    stiff = run(plant, 2)
    assert floor_force(stiff) == pytest.approx(0.9 * weight, rel=0.03)
    assert stiff.hoist_n + floor_force(stiff) == pytest.approx(weight, rel=0.01)


def test_the_hoist_only_pulls(robot):
    plant = Plant(robot)
    start = run(plant, 0.5, damping(robot)).base_position[2]
    plant.handle_request(Push("lift", "torso", force=(0, 0, 900), ramp_s=0))
    lifted = run(plant, 0.4, damping(robot))
    assert lifted.hoist_n == 0 and lifted.base_position[2] > start + 0.1


def test_nothing_holds_the_robot_once_it_says_it_is_balancing(robot):
    plant = Plant(robot)
    run(plant, 1)
    fallen = run(plant, 2.5, damping(robot), balancing=True)
    assert fallen.fallen and not fallen.hoisted and fallen.base_position[2] > 0.05
    assert floor_force(fallen) == pytest.approx(9.81 * robot.mass, rel=0.1)
    plant.handle_request(Hoist())
    assert run(plant, 6, damping(robot), balancing=True).base_position[2] > 0.9


def test_reset_restores_the_start_but_not_the_clock(robot):
    plant = Plant(robot)
    start = plant.compute_truth()
    plant.handle_request(Push("shove", force=(200, 0, 0)))
    run(plant, 1, balancing=True)
    plant.handle_request(Reset())
    assert plant.compute_truth() == start and plant.time_s == 1


def test_the_imu_is_in_the_torsos_frame_at_any_yaw_with_the_waist_turned(robot):
    plant, motors = Plant(robot, noise=False, yaw=math.pi / 2), make_stance_motors(robot)
    motors[0, robot.waist] = 0.3
    run(plant, 3, motors)
    sensors, expected, up = plant.read_sensors(), np.empty(4), np.empty(3)
    mujoco.mju_axisAngle2Quat(expected, np.array([0, 0, 1.0]), sensors.q[robot.waist[0]])
    mujoco.mju_mulQuat(expected, np.array(plant.compute_truth().base_quat_wxyz), expected.copy())
    np.testing.assert_allclose(sensors.imu_quat_wxyz, expected, atol=1e-3)
    mujoco.mju_rotVecQuat(up, sensors.accel, sensors.imu_quat_wxyz)
    np.testing.assert_allclose(up, [0, 0, 9.81], atol=0.1)


@pytest.mark.parametrize("delay_ms", [0, 4, 10, 16])
def test_motors_match_a_plain_loop_with_a_queue(robot, delay_ms):
    physics = Calibration(delay_s=delay_ms / 1000, motor_gain={"left_elbow_joint": 0.8})
    plant, plain = Plant(robot, physics), Plant(robot)
    plain.model.actuator_biasprm[:] = 0
    queue, rng = [damping(robot)] * (delay_ms // 2), np.random.default_rng(0)
    for each in (plant, plain):
        each.hoist.release_ropes()
        each.model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
    for _ in range(20):
        motors = make_stance_motors(robot) * rng.uniform(0.8, 1.2, (5, 1)) + rng.normal(0, 0.05, (5, 27))
        plant.step(motors)
        for _ in range(5):
            queue.append(motors)
            q, dq, kp, kd, tau = queue.pop(0)
            torque = tau + kp * (q - plain.world.q) + kd * (dq - plain.world.dq)
            plain.data.ctrl[:] = physics.get_joint_vector(robot, "motor_gain") * torque
            mujoco.mj_step(plain.model, plain.data)
    np.testing.assert_allclose(plant.data.qpos, plain.data.qpos, atol=1e-5)


def test_a_push_is_reported_in_the_heading_frame_and_felt_by_the_motors(robot):
    plant, elbow = Plant(robot, noise=False, yaw=2.0), robot.joints.index("left_elbow_joint")
    run(plant, 2)
    before = plant.read_sensors().tau[elbow]
    plant.handle_request(Push("bag", "left_hand", force=(5, 0, 0), mass_kg=1.0))
    truth = run(plant, 2)
    np.testing.assert_allclose(wrench(truth, "left_hand"), [5, 0, -9.81, 0, 0, 0], atol=0.1)
    assert before - plant.read_sensors().tau[elbow] == pytest.approx(9.81 * 0.3 - 5 * 0.07, abs=0.6)
    plant.handle_request(Push("bag"))
    assert not any(run(plant, 0.4).wrench)


def test_a_push_off_site_counts_at_the_nearest_site_with_its_moment(robot):
    plant = Plant(robot)
    plant.handle_request(Push("shoulder", "torso_link", offset=(0, 0.15, 0.42), force=(10, 0, 0), ramp_s=0))
    np.testing.assert_allclose(wrench(run(plant, 0.02), "torso"), [10, 0, 0, 0, 0.7, -1.5], atol=0.02)


def test_a_spring_pulls_no_more_than_its_bound_and_lets_go_by_itself(robot):
    plant = Plant(robot)
    plant.handle_request(Push("drag", "right_hand", anchor=(5, -0.3, 1), max_force=30))
    truth = run(plant, 2)
    assert np.linalg.norm(wrench(truth, "right_hand")[:3]) == pytest.approx(30)
    assert len(decode_props(convert_truth_to_arrays(truth)["props"])) == 5
    assert not any(run(plant, 1.1).wrench)


def test_the_weight_hangs_from_the_pelvis_and_staging_leaves_the_robot_where_it_is(robot):
    plant = Plant(robot)
    before = run(plant, 1)
    plant.handle_request(Stage("weight", settings={"mass_kg": 8}))
    assert plant.compute_truth().base_position == before.base_position
    assert wrench(run(plant, 4), "pelvis")[2] == pytest.approx(-8 * 9.81, rel=0.02)
    plant.handle_request(Cue("lift"))
    assert abs(wrench(run(plant, 2), "pelvis")[2]) < 2


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (Push("a", "tail", force=(1, 0, 0)), 'no site or link "tail"'),
        (Push("a", "gantry", force=(1, 0, 0)), "no site or link"),
        (Push("a", force=(math.nan, 0, 0)), "force is nan"),
        (Push("a", mass_kg=-1), "mass_kg is -1"),
        (Stage("moon"), 'no scene "moon"'),
        (Stage("bar", settings={"mass_kg": math.nan}), "mass_kg"),
        (Stage("board", settings={"colour": 1}), "colour"),
        (Cue("lead"), "no cue"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(robot, request_, words):
    plant = Plant(robot)
    with pytest.raises(PliantError, match=words):
        plant.handle_request(request_)
    assert run(plant, 0.05) == run(Plant(robot), 0.05)


def test_a_seed_repeats_a_randomised_twin(robot):
    first, again, other = (make_plant(robot, seed=seed, randomise=True) for seed in (3, 3, 4))
    assert run(first, 0.1) == run(again, 0.1) != run(other, 0.1)
    np.testing.assert_array_equal(first.read_sensors().dq, again.read_sensors().dq)


def test_a_profile_survives_its_file_and_reaches_the_model(robot, tmp_path):
    drawn = replace(sample_robot(robot, np.random.default_rng(0)), format_version=2)
    save_calibration(drawn, tmp_path / "twin.toml")
    assert load_calibration(tmp_path / "twin.toml", robot) == drawn
    model, nominal = Plant(robot, drawn).model, Plant(robot).model
    assert model.dof_frictionloss[6:].tolist() == list(drawn.friction.values())
    assert model.dof_damping[6:].tolist() == list(drawn.damping.values())
    controller_model = build_model(robot, drawn)[0]
    assert model.body_mass.sum() > nominal.body_mass.sum() + 1
    np.testing.assert_allclose(model.body_mass[1:29], controller_model["mass"][:28], rtol=1e-6)
    np.testing.assert_allclose(model.body_ipos[1:29], controller_model["centre"][:28], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("delay_s = 4", "delay_s is 4.0; it must be 0 to 0.1"),
        ("delay_ms = 4", "delay_ms"),
        ("[friction]\nelbw = 1", "lacks: elbw"),
        ("[damping]\ntorso_joint = nan", "damping of torso_joint is nan"),
        ("format_version = 3", "format_version"),
    ],
)
def test_a_bad_profile_is_explained(robot, tmp_path, text, words):
    (tmp_path / "twin.toml").write_text(text)
    with pytest.raises(PliantError, match=words):
        load_calibration(tmp_path / "twin.toml", robot)
