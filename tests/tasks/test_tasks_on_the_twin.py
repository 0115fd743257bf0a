"""Whole trials with the shipped policy, on a randomised plant with no sockets."""

import math

import msgspec
import numpy as np
import pytest
import zmq

from link_helpers import ANY_PORT, make_stance_motors
from pliant_core.command import Command
from pliant_core.link.messages import Push, Stage, decode_request, encode
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot.calibration import NOMINAL, Calibration
from pliant_core.tasks.catalog import make_task
from pliant_core.tasks.load_cell import LoadCell
from pliant_twin.simulation.twin import make_plant
from pliant_twin.world.mismatch import perturb_calibration
from waiting import wait_until


@pytest.fixture(scope="module")
def bundle(robot):
    return load_bundle(None, robot)


class TaskHarness:
    """A mismatched robot that is balancing and tared, by default with an imperfect calibration."""

    def __init__(self, robot, bundle, seed=0, physics=NOMINAL, is_calibrated=True):
        self.robot, self.plant = robot, make_plant(robot, physics, seed=seed, randomise=True)
        calibration = perturb_calibration(self.plant.physics, robot, np.random.default_rng(seed), 1.0)
        self.policy = Policy(robot, bundle, calibration if is_calibrated else None)
        self.command = Command().clip_to_ranges(robot)
        for _ in range(100):
            self.plant.step(make_stance_motors(robot))
        self.policy.reset()
        for tick in range(270):
            self.tick()
            if tick == 80:
                self.policy.start_tare()

    def tick(self):
        self.sensors = self.plant.read_sensors()
        self.decision = decision = self.policy.step(self.sensors, self.command)
        motors = np.array([decision.q, decision.dq, self.robot.kp, self.robot.kd, decision.tau])
        self.plant.step(motors, balancing=True)

    def run(self, task, truth=True, each_tick=lambda: None, serve=None):
        for _ in range(30_000):
            self.tick()
            known = self.plant.compute_truth() if truth else None
            self.command = task.step(self.plant.time_s, self.decision, self.sensors, known).clip_to_ranges(
                self.robot
            )
            for request in task.take_requests():
                (serve or self.plant.handle_request)(decode_request(encode(request)))
            if self.plant.ticks % 10 == 0 or task.done:
                encode(task.get_status())
            each_tick()
            if task.done:
                return task.get_status()
        raise AssertionError(f"The task is stuck in {task.phase}.")


@pytest.fixture
def harness(robot, bundle):
    return TaskHarness(robot, bundle)


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        (
            "push-standing",
            {"sites": "left_hand pelvis"},
            {
                "left_hand_force_n": (25, 0.5),
                "left_hand_stiffness_n_m": (400, 80),
                "pelvis_force_n": (100, 1),
            },
        ),
        ("push-walking", {"sites": "right_hand"}, {"right_hand_stiffness_n_m": (400, 80)}),
        ("wiping", {"hand": "left", "height": 0.08}, {"mean_force_n": (15, 2.5)}),
        ("squat", {"repeats": 1}, {"depth_cm": (20, 2)}),
        ("payload", {"turn_deg": -45}, {"distance_m": (3.2, 0.3), "turn_deg": (52, 8)}),
        ("cart", {"distance": 1}, {"distance_m": (1.25, 0.25)}),
        pytest.param(
            "wiping", {"width": 0.5, "height": 0.8}, {"coverage_pct": (100, 5)}, marks=pytest.mark.slow
        ),
        ("box", {"distance": 1}, {"distance_m": (1.25, 0.25)}),
        ("known-weight", {}, {"estimated_kg": (2, 0.4)}),
    ],
)
def test_task_passes_and_its_commands_are_independent_of_truth(harness, robot, name, settings, expected):
    task, task_without_truth = (make_task(name, robot, settings, simulated=True) for _ in range(2))

    def compare_commands():
        command = task_without_truth.step(harness.plant.time_s, harness.decision, harness.sensors, None)
        assert command.to_vector(robot).tolist() == task.command.to_vector(robot).tolist()

    status = harness.run(task, each_tick=compare_commands)
    assert status.success, status.outcome
    for score, (value, tolerance) in expected.items():
        assert status.score_values()[score] == pytest.approx(value, abs=tolerance), score
    assert {score.basis for score in task_without_truth.get_status().scores} <= {"estimate", "sensors"}
    assert not harness.plant.scene.list_props(harness.plant.world)


@pytest.mark.xfail(
    reason="The friction observer reads a standing load low, by over 10% on this robot.", strict=True
)
def test_a_calibrated_squat_weighs_its_load_within_1_kg(harness, robot):
    status = harness.run(make_task("squat", robot, {"repeats": 1}, simulated=True))
    assert status.score_values()["payload_kg"] == pytest.approx(10, abs=1)


def test_an_uncalibrated_squat_weighs_its_load_within_its_own_interval(robot, bundle):
    harness = TaskHarness(robot, bundle, is_calibrated=False)
    status = harness.run(make_task("squat", robot, {"repeats": 1}, simulated=True))
    assert status.success, status.outcome
    assert 1.5 < status.score_values()["payload_interval_kg"] < 3


def test_with_people_each_prompt_waits_and_a_load_cell_scores_the_force(harness, robot):
    with zmq.Context.instance().socket(zmq.PUB) as gauge:
        gauge.bind(ANY_PORT)
        settings = {"sites": "left_hand", "load_cell": gauge.last_endpoint.decode()}
        task, prompts = make_task("push-standing", robot, settings, attended=True), []

        def simulate_person():
            pushing = task.phase in ("ramp", "hold")
            harness.plant.handle_request(
                Push("person", "left_hand", force=(0, 0, -20.0 * pushing), ramp_s=0.1)
            )
            gauge.send(msgspec.msgpack.encode({"force_n": 3.0 + 30.0 * pushing}))
            if task.get_status().waiting:
                prompts.append(task.prompt)
                if len(prompts) == 100:
                    wait_until(lambda: gauge.send(b"\x81\xa7force_n\x03") or task._load_cell.read_force())
                    task.confirm_prompt()

        status = harness.run(task, truth=False, each_tick=simulate_person, serve=pytest.fail)
        task.close()
    force = next(score for score in status.scores if score.name == "left_hand_force_n")
    assert len(prompts) == 100 and "left hand" in prompts[0]
    assert status.success and (force.basis, force.value) == ("load cell", pytest.approx(30))


def test_a_hand_does_not_chatter_on_a_board_with_slick_joints_and_a_long_delay(robot, bundle):
    friction, damping = (dict.fromkeys(robot.joints, value) for value in (0.1, 0.45))
    harness = TaskHarness(robot, bundle, 2, Calibration(delay_s=0.016, friction=friction, damping=damping))
    scores = {
        each.name: each.value for each in harness.run(make_task("wiping", robot, simulated=True)).scores
    }
    assert scores["peak_force_n"] < 21


def test_wiping_fails_without_a_board(harness, robot):
    status = harness.run(make_task("wiping", robot, simulated=True), serve=lambda request: None)
    assert not status.success and "no board was found" in status.outcome
    np.testing.assert_allclose(harness.command.posture, robot.stance, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cart", "do not feel the handle"),
        pytest.param("box", "do not feel the box", marks=pytest.mark.slow),
    ],
)
def test_a_task_fails_without_its_object_and_does_not_walk(harness, robot, name, words):
    status = harness.run(make_task(name, robot, simulated=True), serve=lambda request: None)
    assert not status.success and words in status.outcome
    assert np.linalg.norm(harness.plant.data.qpos[:2]) < 0.2


def test_wiping_backs_off_at_its_bound(harness, robot):
    task = make_task("wiping", robot, {"max_force_n": 22}, simulated=True)

    def push_hand():
        if task.phase == "stroke":
            harness.plant.handle_request(Push("shove", "right_hand", force=(-30, 0, 0), duration_s=0.5))

    status = harness.run(task, each_tick=push_hand)
    assert not status.success and "the bound is 22 N" in status.outcome


def test_dropped_bar_ends_the_payload_task(harness, robot):
    task = make_task("payload", robot, simulated=True)

    def remove_bar():
        if task.phase == "carry" and task.progress > 0.15:
            harness.plant.handle_request(Stage())

    def serve(request):
        if task.phase in ("load", "carry"):
            harness.plant.handle_request(request)

    status = harness.run(task, each_tick=remove_bar, serve=serve)
    assert (status.outcome, status.score_values()["drops"]) == ("the bar left the hooks", 1)
    assert not harness.command.follow


def test_a_wrong_weight_fails_the_check(harness, robot):
    def serve(request):
        heavier = isinstance(request, Push) and request.mass_kg
        harness.plant.handle_request(msgspec.structs.replace(request, mass_kg=3.0) if heavier else request)

    status = harness.run(make_task("known-weight", robot, simulated=True), serve=serve)
    assert not status.success and "force error was" in status.outcome


def test_an_abort_stops_the_walk_and_the_partner(harness, robot):
    task = make_task("push-walking", robot, simulated=True)
    status = harness.run(task, each_tick=lambda: task.phase == "hold" and task.abort("HOLD"))
    assert (status.success, status.outcome, task.command.forward) == (False, "aborted: HOLD", 0)
    assert task.take_requests() == [Push("task"), Stage()]


def test_load_cell_ignores_invalid_messages_and_expires():
    with zmq.Context.instance().socket(zmq.PUB) as gauge:
        gauge.bind(ANY_PORT)
        cell = LoadCell(gauge.last_endpoint.decode())

        def publish_and_read():
            for message in ({"force_n": 7}, {"force_n": math.nan}, {"force": 9}, [1]):
                gauge.send(msgspec.msgpack.encode(message))
            return cell.read_force()

        assert wait_until(publish_and_read) == 7
        wait_until(lambda: cell.read_force() is None)
        cell.close()
