"""The robot on a floor in plain MuJoCo, driven by the reference controller's torques alone."""

import mujoco
import numpy as np

from pliant_core.reference import EnergyTank, Goal, ReferenceController, supports
from pliant_core.robot import SITES

STEP_S = 0.004


class TorqueHarness:
    def __init__(self, robot, yaw=0.0, **tank):
        spec = mujoco.MjSpec.from_file(str(robot.model_path))
        spec.option.timestep = STEP_S / 2
        spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
        spec.option.impratio = 10
        spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
        for name in SITES:
            site = robot.profile.sites[name]
            spec.body(site.link).add_site(name=f"at_{name}", pos=site.offset)
        for side, foot in robot.profile.feet.items():
            spec.body(foot.link).add_site(name=f"{side}_sole", pos=foot.sole)
        self.robot, self.model = robot, spec.compile()
        self.data = data = mujoco.MjData(self.model)
        self.site_ids = [self.model.site(f"at_{name}").id for name in SITES]
        data.qpos[3:] = [np.cos(yaw / 2), 0, 0, np.sin(yaw / 2), *robot.stance]
        mujoco.mj_forward(self.model, data)
        data.qpos[2] -= data.site("left_sole").xpos[2]
        mujoco.mj_forward(self.model, data)
        self.goal = Goal(
            posture=robot.stance,
            height=data.qpos[2],
            sites=self.get_site_positions(),
            stiffness=np.zeros(len(SITES)),
        )
        self.contacts = supports()
        self.controller = ReferenceController(robot)
        self.tank = EnergyTank(step_s=STEP_S, **tank)
        self.lowest_energy_j = self.tank.energy_j

    def compute_heading(self):
        cos, sin = self.data.xmat[1, [0, 3]] / np.hypot(*self.data.xmat[1, [0, 3]])
        return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])

    def to_heading_frame(self, points):
        return (points - self.data.qpos[:3]) @ self.compute_heading()

    def get_site_positions(self):
        return self.to_heading_frame(self.data.site_xpos[self.site_ids])

    def step(self, wrench):
        model, data = self.model, self.data
        self.result = self.controller.solve(data.qpos, data.qvel, self.contacts, self.goal, wrench, self.tank)
        self.lowest_energy_j = min(self.lowest_energy_j, self.tank.energy_j)
        data.qfrc_applied[:] = np.r_[np.zeros(6), self.result.tau]
        for index in np.flatnonzero(wrench.any(axis=1)):
            site = self.site_ids[index]
            force, moment = wrench[index].reshape(2, 3) @ self.compute_heading().T
            point, body = data.site_xpos[site], model.site_bodyid[site]
            mujoco.mj_applyFT(model, data, force, moment, point, body, data.qfrc_applied)
        mujoco.mj_step(model, data, nstep=2)

    def apply_wrench(self, wrench, ramp_s=0.6, hold_s=1.6):
        for time_s in np.arange(0, ramp_s + hold_s, STEP_S):
            self.step(min(time_s / ramp_s, 1) * wrench)

    def measure_floor_force(self, geom):
        """N upward on one geom."""
        total, force = 0.0, np.zeros(6)
        for index, contact in enumerate(self.data.contact):
            if set(contact.geom) == {self.model.geom(geom).id, self.model.geom("floor").id}:
                mujoco.mj_contactForce(self.model, self.data, index, force)
                total += force[0]
        return total


def make_wrench(**forces):
    wrench = np.zeros((len(SITES), 6))
    for site, force in forces.items():
        wrench[SITES.index(site), : len(force)] = force
    return wrench
