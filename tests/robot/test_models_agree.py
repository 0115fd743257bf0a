"""MuJoCo and Pinocchio read the same robot from one file, and it is the one that Unitree describes."""

from xml.etree import ElementTree

import mujoco
import numpy as np
import pinocchio as pin
import pytest

from pliant_core.robot.rigid_body import convert_from_mujoco


@pytest.mark.parametrize("seed", range(5))
def test_mass_matrix_gravity_and_jacobians_agree_at_tilted_poses(robot, seed):
    rng = np.random.default_rng(seed)
    model = mujoco.MjModel.from_xml_path(str(robot.model_path))
    data, rigid = mujoco.MjData(model), robot.rigid_body
    quat = rng.normal(size=4)
    data.qpos = np.r_[rng.normal(size=3), quat / np.linalg.norm(quat), rng.uniform(robot.lower, robot.upper)]
    mujoco.mj_forward(model, data)
    gravity = data.qfrc_bias.copy()
    data.qvel = rng.normal(size=model.nv)
    mujoco.mj_forward(model, data)

    q, v = convert_from_mujoco(data.qpos, data.qvel)
    convert = np.array([convert_from_mujoco(data.qpos, unit)[1] for unit in np.eye(model.nv)]).T
    terms = rigid.createData()
    mass = np.empty((model.nv, model.nv))
    for column, unit in enumerate(np.eye(model.nv)):
        mujoco.mj_mulM(model, data, mass[column], unit)
    np.testing.assert_allclose(convert.T @ pin.crba(rigid, terms, q) @ convert, mass, atol=1e-4)
    np.testing.assert_allclose(convert.T @ pin.computeGeneralizedGravity(rigid, terms, q), gravity, atol=1e-3)
    # The base's linear velocity turns with it in Pinocchio and not in MuJoCo.
    acceleration = np.r_[-np.cross(v[3:6], v[:3]), np.zeros(model.nv - 3)]
    np.testing.assert_allclose(
        convert.T @ pin.rnea(rigid, terms, q, v, acceleration), data.qfrc_bias, atol=1e-3
    )

    for name, site in robot.profile.sites.items():
        link, frame = data.body(site.link), rigid.getFrameId(f"site_{name}")
        point = link.xpos + link.xmat.reshape(3, 3) @ site.offset
        jacobian = np.empty((6, model.nv))
        mujoco.mj_jac(model, data, jacobian[:3], jacobian[3:], point, link.id)
        expected = pin.computeFrameJacobian(rigid, terms, q, frame, pin.LOCAL_WORLD_ALIGNED)
        np.testing.assert_allclose(expected @ convert, jacobian, atol=1e-5)
        np.testing.assert_allclose(terms.oMf[frame].translation, point, atol=1e-5)


def test_built_in_robot_has_unitrees_parameters(robot, shared):
    actual = mujoco.MjModel.from_xml_path(str(robot.model_path))
    expected = mujoco.MjModel.from_xml_path(str(shared / "robots/h1_2/h1_2_handless.xml"))
    assert robot.joints == tuple(expected.joint(index).name for index in range(1, expected.njnt))
    assert robot.mass == pytest.approx(70, abs=0.001)
    for field in ("jnt_axis", "jnt_pos", "jnt_range", "jnt_actfrcrange"):
        np.testing.assert_allclose(getattr(actual, field)[1:], getattr(expected, field)[1:], atol=1e-4)

    def compute_inertia(body):
        rotation = np.empty(9)
        mujoco.mju_quat2Mat(rotation, body.iquat)
        return rotation.reshape(3, 3) * body.inertia @ rotation.reshape(3, 3).T

    for index in range(1, actual.nbody):
        body = actual.body(index)
        expected_body = expected.body(body.name)
        assert body.mass - expected_body.mass == pytest.approx(3.016 * (body.name == "torso_link"), abs=1e-6)
        np.testing.assert_allclose(body.ipos, expected_body.ipos, atol=1e-5)
        np.testing.assert_allclose(
            compute_inertia(body), compute_inertia(expected_body), atol=1e-3 * expected_body.inertia.max()
        )
        if index > 1:
            np.testing.assert_allclose(
                np.r_[body.pos, body.quat], np.r_[expected_body.pos, expected_body.quat], atol=1e-5
            )

    urdf = ElementTree.parse(shared / "robots/h1_2/h1_2_handless.urdf")
    rated = [float(urdf.find(f"joint[@name='{name}']/limit").get("velocity")) for name in robot.joints]
    np.testing.assert_allclose(robot.speed_limit, rated)
