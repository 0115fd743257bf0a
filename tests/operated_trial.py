"""A task handed over to a scripted operator, who moves the robot through the retargeter and the controller."""

import numpy as np

from control_bench import ControlHarness
from pliant_app.headset.controls import WALK_RANGE_RATIO
from pliant_core.control import intents
from pliant_core.teleop.session import TeleopSession
from pliant_twin.world.mismatch import perturb_calibration, sample_robot
from synthetic_operator import EYE_HEIGHT, SyntheticOperator, rotate_about

FRAME_S = 0.02
OPERATOR_TO_ROBOT = np.array([[0.0, 0.025, -0.07], [0.0, -0.025, -0.07]])
"""From the operator's hands to the robot's, each from its own hips."""


class OperatedTrial:
    """A trial on a mismatched, calibrated robot, at the moment that the task hands over."""

    def __init__(self, robot, name, seed=0, policy=None, **settings):
        rng = np.random.default_rng(seed)
        physics = sample_robot(robot, rng)
        calibration = perturb_calibration(physics, robot, rng, 1.0)
        self.harness = harness = ControlHarness(
            robot, physics=physics, calibration=calibration, policy=policy
        ).arm()
        harness.send(intents.StartTask(name, settings | {"control": "operator"}, seed=seed))
        harness.run_until(lambda: harness.status.task.teleoperated)
        self.operator, self.session = SyntheticOperator(), TeleopSession(robot, "the test")
        self.session.ranges = harness.controller.command_filter.ranges
        for report in (harness.rows, harness.status):
            self.session.handle_report(report)
        self.hands = harness.controller.decision.site_position[:2].copy()
        """The goals of the robot's hands, in its heading frame."""
        self.run(1.0)

    @property
    def measures(self):
        return self.harness.controller.state.truth.measures

    def locate_body(self, name):
        """Return a body's position from the pelvis, in the heading frame."""
        world = self.harness.plant.world
        return (world.data.body(name).xpos - world.data.qpos[:3]) @ world.compute_heading_rotation()

    def send_frame(self, drive=(0, 0, 0)):
        """Send the poses and a `drive`, which is limited as the headset's is."""
        harness, self.operator.hands = self.harness, self.hands - OPERATOR_TO_ROBOT
        poses = self.operator.make_poses()
        self.session.handle_report(harness.newest_rows)
        harness.send(*self.session.handle_frame(poses, harness.plant.time_s, EYE_HEIGHT))
        bounds = WALK_RANGE_RATIO * np.array(
            [self.session.ranges[name] for name in ("forward", "sideways", "turn")]
        )
        harness.send(
            self.session.retargeter.limiter.limit_drive(intents.Drive(*np.clip(drive, *bounds.T).tolist()))
        )
        harness.run(FRAME_S)

    def run(self, seconds, shift=(0, 0, 0), crouch=0.0, bend=0.0, right_shift=None):
        """Move the left hand by `shift`, the right by `right_shift` or else its mirror image, and the body."""
        shifts = np.array([shift, np.multiply(shift, (1, -1, 1)) if right_shift is None else right_shift])
        for step in np.diff((1 - np.cos(np.linspace(0, np.pi, round(seconds / FRAME_S) + 1))) / 2):
            self.hands += step * shifts
            self.operator.crouch += step * crouch
            self.operator.bend += step * bend
            self.send_frame()

    def run_while(self, compute_drive):
        """Send frames until `compute_drive` returns None."""
        for _ in range(round(30 / FRAME_S)):
            if (drive := compute_drive()) is None:
                return
            self.send_frame(drive)
        raise AssertionError(self.harness.status)

    def walk_to(self, body, position, tolerance_m):
        """Walk, facing along the world's x, until `body` is at the horizontal `position` from the pelvis."""

        def compute_drive():
            error, yaw = self.locate_body(body)[:2] - position, self.harness.plant.world.get_yaw()
            is_there = np.abs(error).max() < tolerance_m and abs(yaw) < 0.05
            return None if is_there else np.clip([*1.5 * error, -1.5 * yaw], -0.3, 0.3)

        self.run_while(compute_drive)

    def wait_for_standstill(self):
        self.run_while(lambda: (0, 0, 0) if self.harness.controller.decision.stepping[0] else None)
        self.run(0.5)

    def reach_for_box(self):
        """Bend down, and bring the hands beside the box, 5 cm above its centre."""
        self.operator.hand_rotation = rotate_about(1, 0.3) @ rotate_about(
            2, -0.5
        )  # The forearms stay off the box.
        self.run(4, shift=(0.1, 0, -0.15), crouch=0.2, bend=0.72)
        for _ in range(2):
            hands = self.harness.controller.decision.site_position[:2].mean(axis=0)
            self.run(1.2, shift=(self.locate_body("box") - hands + np.array([0, 0, 0.05])) * (1, 0, 1))

    def finish_trial(self, seconds):
        self.run(seconds)
        return self.harness.status.task
