import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pliant_core.estimation.contact_fit import FAST
from pliant_core.policy.pipeline import Pipeline
from pliant_core.robot import SITES
from pliant_core.robot.dynamics import compute_inverse_dynamics
from pliant_core.robot.kinematics import Pose, propagate_motion, update_kinematics
from pliant_core.robot.model import build_model
from pliant_twin.world.builder import build_spec


@pytest.fixture(scope="module")
def model(robot):
    model = build_spec(robot).compile()
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    return model


def random_state(robot, model, seed):
    rng, data = np.random.default_rng(seed), mujoco.MjData(model)
    attitude = Rotation.from_euler("ZYX", [rng.uniform(-3, 3), *rng.uniform(-0.5, 0.5, 2)])
    data.qpos[:] = [0, 0, 2, *attitude.as_quat(scalar_first=True), *robot.stance]
    data.qpos[7:] += rng.uniform(-0.25, 0.25, len(robot.joints))
    return rng, data, attitude


@pytest.mark.parametrize("seed", range(4))
def test_kinematics_and_inverse_dynamics_match_mujoco(robot, model, seed):
    rng, data, attitude = random_state(robot, model, seed)
    data.qvel[:], acceleration = rng.normal(size=(2, model.nv))
    mujoco.mj_forward(model, data)
    data.qacc[:] = acceleration
    mujoco.mj_inverse(model, data)

    tree, pose, tau = build_model(robot)[0], Pose.zeros()[0], np.zeros(len(robot.joints))
    pose["rotation"][0] = attitude.as_matrix()
    pose["angular_velocity"][0], pose["angular_acceleration"][0] = attitude.apply(
        [data.qvel[3:6], acceleration[3:6]]
    )
    update_kinematics(tree, pose, data.qpos[7:], 0, len(tau))
    propagate_motion(tree, pose, data.qvel[6:], acceleration[6:])
    felt = tuple(acceleration[:3] + np.array([0, 0, 9.81]))
    force, moment = compute_inverse_dynamics(
        tree, pose, data.qvel[6:], acceleration[6:], felt, np.zeros(5), tau
    )

    sites = [data.site(name).xpos - data.qpos[:3] for name in SITES]
    assert pose["point"][: len(SITES)] == pytest.approx(np.array(sites), abs=1e-5)
    assert np.r_[force, attitude.inv().apply(moment), tau] == pytest.approx(data.qfrc_inverse, abs=2e-3)


@pytest.mark.parametrize("site", ["left_hand", "right_elbow", "torso", "pelvis", "right_hip"])
def test_the_fitted_force_is_the_applied_one_at_any_yaw_and_waist_angle(robot, model, site):
    rng, data, attitude = random_state(robot, model, SITES.index(site))
    mujoco.mj_forward(model, data)
    force, applied = rng.normal(0, 20, 3), np.zeros(model.nv)
    mujoco.mj_applyFT(
        model, data, force, np.zeros(3), data.site(site).xpos, model.site(site).bodyid[0], applied
    )
    # The floor supplies whatever holds the robot still.
    soles = np.zeros((12, model.nv))
    for side, foot in enumerate(robot.profile.feet.values()):
        rows = soles[6 * side : 6 * side + 6]
        mujoco.mj_jacBody(model, data, rows[:3], rows[3:], model.body(foot.link).id)
    needed = data.qfrc_bias - applied
    on_feet = np.linalg.lstsq(soles.T[:6], needed[:6])[0]

    pipeline, count = Pipeline(robot, 1), len(robot.joints)
    reading, imu = pipeline.reading[0], Rotation.from_matrix(data.site("imu").xmat.reshape(3, 3))
    reading["q"][:count], reading["tau"][:count] = data.qpos[7:], (needed - soles.T @ on_feet)[6:]
    reading["imu_quat_wxyz"], reading["accel"] = imu.as_quat(scalar_first=True), imu.inv().apply([0, 0, 9.81])
    pipeline.build_encoder_input()

    yaw, pitch, roll = attitude.as_euler("ZYX")
    assert pipeline.state["estimator"]["base"]["attitude"][0] == pytest.approx([roll, pitch, yaw], abs=1e-6)
    in_heading = Rotation.from_euler("z", -yaw).apply(force)
    fitted = pipeline.state["estimator"]["fit"]["force"][0, FAST, SITES.index(site)]
    assert np.linalg.norm(fitted - in_heading) < 0.06 * np.linalg.norm(force)
