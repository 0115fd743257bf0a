"""The simulated robot: delayed motors, noisy sensors, a hoist, pushes and a scene. It has no socket."""

from functools import partial

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.heading import make_yaw_quat
from pliant_core.interfaces.states import Sensors
from pliant_core.link.limits import damping
from pliant_core.link.messages import Cue, Fault, Hoist, Push, Reset, Stage, TwinRequest
from pliant_core.link.truth import MAX_PROPS, Truth
from pliant_core.robot import SITES, Robot
from pliant_core.robot.calibration import NOMINAL, Calibration
from pliant_twin.scenes.catalog import make_scene
from pliant_twin.scenes.scene import Scene
from pliant_twin.simulation.faults import FaultInjector
from pliant_twin.simulation.hoist import RopeHoist, add_hoist
from pliant_twin.world.builder import build_spec
from pliant_twin.world.fingers import FingerActuators, add_finger_bodies
from pliant_twin.world.floors import Floor, add_terrain, apply_floor
from pliant_twin.world.hardware import SingleHardware
from pliant_twin.world.pushes import Load, Pushes
from pliant_twin.world.world import World, compute_cross_product

BUMP_COUNT = 120


class Plant:
    """It starts in its stance, on the hoist, at `yaw` rad. Call `read_sensors` and `step` in turn, once a tick."""

    def __init__(
        self,
        robot: Robot,
        physics: Calibration = NOMINAL,
        seed: int = 0,
        noise: bool = True,
        yaw: float = 0.0,
        floor: Floor = "level",
    ) -> None:
        self.robot = robot
        self.physics = physics
        self.ticks = 0
        self.diverged = False
        """The simulation diverged in the last step, and the robot was reset onto its hoist."""
        self.fault = FaultInjector(robot, Fault())
        self._yaw, self._floor, self._seed = yaw, floor, seed
        self._rng = np.random.default_rng(seed)
        self._noise_scale = float(noise)
        self._spec = build_spec(robot, physics)
        if floor != "level":
            add_terrain(self._spec, BUMP_COUNT * (floor == "bumps"))
        add_finger_bodies(self._spec, robot, has_hinges=False)
        add_hoist(self._spec, robot)
        self.reset()

    @property
    def model(self) -> mujoco.MjModel:
        """A reset or a change of scene replaces this object."""
        return self.world.model

    @property
    def data(self) -> mujoco.MjData:
        """A reset or a change of scene replaces this object."""
        return self.world.data

    @property
    def time_s(self) -> float:
        """The simulated time, which continues across resets."""
        return self.ticks * TICK_S

    def reset(self) -> None:
        """Hang the robot in its stance on the hoist, with no pushes and no scene."""
        self.scene = Scene()
        self.fault = FaultInjector(self.robot, self.fault.request)
        self._pushes, self.fingers = Pushes(), FingerActuators(self.robot)
        self._loads: list[Load] = []
        self._balancing = False
        self._build_world(self._spec)
        self._hardware = SingleHardware(self.robot, self.physics, self.model, self._noise_scale)
        self._hardware.reset(slice(None), damping(self.robot))
        self.hoist.tension_ropes()
        mujoco.mj_forward(self.model, self.data)

    def step(self, motors: Array, balancing: bool | None = None) -> None:
        """Simulate one tick under `motors`, whose rows are q, dq, kp, kd and tau.

        The hoist goes slack when `balancing` turns true.
        """
        if balancing is not None:
            if balancing and not self._balancing:
                self.hoist.release_ropes()
            self._balancing = balancing
        world, started_s = self.world, self.data.time
        world.data.xfrc_applied[:] = 0
        self.hoist.step_winch(motors[2])
        self._loads = self._pushes.apply_forces(world)
        self.scene.apply_forces(world)
        self.fingers.step_fingers(world.model, world.data)
        self.fault.apply_tether(world)
        self._hardware.send_command(self.fault.corrupt_command(motors))
        self._hardware.step_physics(world.model, world.data)
        self.ticks += 1
        self.diverged = world.data.time < started_s + 0.99 * TICK_S  # MuJoCo restarts its clock then.
        if self.diverged:
            self.reset()

    def read_sensors(self) -> Sensors:
        """Return the current sensor readings, with noise and injected faults."""
        noise = self._rng.standard_normal(self._hardware.noise_size)
        return self.fault.corrupt_readings(self._hardware.read(self.data, noise))

    def compute_truth(self) -> Truth:
        """Return the ground truth, which hardware cannot measure."""
        world, data = self.world, self.data
        heading, sites = world.compute_heading_rotation(), data.site_xpos[world.sites]
        other_geoms, points, forces = world.compute_contacts()
        contact_loads = [
            (points[index], forces[index]) for index in np.flatnonzero(~world.is_floor[other_geoms])
        ]
        wrench = np.zeros((len(SITES), 2, 3))
        for point, force in (*self._loads, *contact_loads, *self.scene.compute_loads(world)):
            levers = point - sites
            nearest = (levers * levers).sum(axis=1).argmin()
            wrench[nearest] += force, compute_cross_product(levers[nearest], force)
        pose = data.qpos[:7].tolist()
        props = self.scene.list_props(world) + self._pushes.list_props(world) + self.hoist.list_props()
        return Truth(
            base_position=pose[:3],
            base_quat_wxyz=pose[3:],
            base_velocity=(data.qvel[:3] @ heading).tolist(),
            wrench=(wrench.reshape(-1, 3) @ heading).ravel().tolist(),
            site_position=((sites - data.xpos[world.base]) @ heading).ravel().tolist(),
            contacts=np.concatenate((points, forces), axis=1).tolist(),
            hoist_n=self.hoist.compute_lift_force(),
            hoisted=self.hoist.taut,
            fallen=world.has_fallen(self._stance_height),
            props=[prop.to_row() for prop in props[:MAX_PROPS]],
            measures=self.scene.compute_measures(world),
        )

    def handle_request(self, request: TwinRequest) -> None:
        """Execute a link request. A refused request raises `PliantError` and changes nothing."""
        match request:
            case Push():
                self._pushes.set_push(self.world, request)
            case Hoist(taut=True):
                self.hoist.tension_ropes()
            case Hoist():
                self.hoist.release_ropes()
            case Reset():
                if request.seed is not None:
                    self._rng = np.random.default_rng(abs(request.seed))
                self.reset()
            case Stage():
                self._load_scene(make_scene(request))
            case Cue():
                self.scene.handle_cue(self.world, request.name)
            case Fault():
                self.fault = FaultInjector(self.robot, request)

    def _build_world(self, spec: mujoco.MjSpec) -> None:
        """Compile a world, with the robot in its stance and its soles on the floor."""
        self.world = world = World(self.robot, spec, self.physics)
        if self._floor != "level":
            rng = np.random.default_rng([abs(self._seed), 2])
            apply_floor(world.model, self._floor, rng, partial(getattr, world.model), bearing_rad=self._yaw)
        world.data.qpos[:7] = 0, 0, 0, *make_yaw_quat(self._yaw)
        world.q[:] = self.robot.stance
        self.fingers.pose_links(world.model)
        mujoco.mj_kinematics(world.model, world.data)
        world.data.qpos[2] = self._stance_height = -float(world.compute_sole_height())
        mujoco.mj_kinematics(world.model, world.data)
        self.hoist = RopeHoist(world)

    def _load_scene(self, scene: Scene) -> None:
        """Rebuild the world with the bodies of `scene`, preserving the robot's state."""
        previous_world, hoisted, spec = self.world, self.hoist.taut, self._spec.copy()
        scene.add_bodies(spec, previous_world)
        self._build_world(spec)
        self.scene = scene
        count = len(self.robot.joints)
        self.data.qpos[: 7 + count] = previous_world.data.qpos[: 7 + count]
        self.data.qvel[: 6 + count] = previous_world.data.qvel[: 6 + count]
        self.data.qacc_warmstart[: 6 + count] = previous_world.data.qacc_warmstart[: 6 + count]
        self.data.ctrl[:] = previous_world.data.ctrl
        self.model.actuator_biasprm[:] = previous_world.model.actuator_biasprm
        if hoisted:
            self.hoist.tension_ropes()
        mujoco.mj_forward(self.model, self.data)
