"""The controller's process, from start-up to shutdown."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

import numpy as np

from pliant_core.command import RANGES
from pliant_core.control.command_filter import CommandFilter
from pliant_core.control.controller import Controller
from pliant_core.control.intents import HandGoal, Quit, Stop
from pliant_core.control.loop import STATUS_PERIOD_S, ControlLoop, require_compatible_endpoint
from pliant_core.control.messages import Closing, Status
from pliant_core.control.plan import Plan
from pliant_core.control.server import Server
from pliant_core.control.supervisor import Supervisor
from pliant_core.estimation.estimator import compute_torque_residuals
from pliant_core.estimation.readings import SensorReading
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.states import Sensors
from pliant_core.link import messages
from pliant_core.link.client import LinkClient
from pliant_core.link.sockets import normalize_url
from pliant_core.policy.bundle import Bundle, load_bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot import Robot
from pliant_core.robot.active_calibration import get_active_path, load_control_calibration
from pliant_core.robot.calibration import Calibration
from pliant_core.robot.model import build_model
from pliant_core.safety.guards import Guards
from pliant_core.safety.limiter import Limiter
from pliant_core.tasks.catalog import load_tasks, make_task

LOADING_STATUS = Status(prompt="Loading the policy. The first start on a machine also compiles it.")


def serve_controller(
    robot: Robot,
    endpoint: str,
    bind: str,
    policy_directory: Path | None = None,
    plan: Plan | None = None,
    *,
    calibration_path: Path | None = None,
    is_interrupted: Callable[[], bool] = lambda: False,
    connect_timeout_s: float = 3.0,
) -> None:
    """Control `endpoint` until `Quit` arrives or `is_interrupted`, polled at each tick, returns True.

    Without `calibration_path`, the calibration that is remembered for this endpoint is used, if there is one.
    """
    server, closing, plan = Server(bind), Closing("the controller has ended"), plan or Plan()
    try:
        bundle = load_bundle(policy_directory, robot)
        endpoint = normalize_url(endpoint)
        if not calibration_path and (remembered := get_active_path(robot, endpoint)).exists():
            calibration_path = remembered
        calibration = load_control_calibration(calibration_path, robot) if calibration_path else None
        load_tasks()  # A plug-in is loaded, or refused, before the first tick.
        if plan.task:  # Validate the task's parameters before the robot is armed.
            ranges = RANGES | bundle.manifest.command_ranges
            make_task(plan.task.name, robot, plan.task.parameters, ranges=ranges).close()
        with LinkClient(
            endpoint, "controller", robot.joints, connect_timeout_s, list(robot.effector_joints)
        ) as link:
            require_compatible_endpoint(robot, link.info, link.url)
            if controller := _build_in_background(
                lambda: build_controller(robot, bundle, link.info, calibration), server, link, is_interrupted
            ):
                ControlLoop(Supervisor(controller, str(bundle.directory), endpoint), link, server, plan).run(
                    is_interrupted
                )
    except BaseException as error:
        reason = str(error) if isinstance(error, PliantError) else f"The controller crashed: {error!r}"
        closing = Closing(reason, error=True)
        raise
    finally:
        server.close(closing)


def build_controller(
    robot: Robot, bundle: Bundle, info: messages.RobotInfo, calibration: Calibration | None = None
) -> Controller:
    """Build a controller after calling every compiled kernel once, so that none compiles during a tick."""
    policy, guards, command_filter = Policy(robot, bundle, calibration), Guards(robot), CommandFilter(robot)
    zeros, identity_quat = np.zeros_like(robot.stance), np.array([1.0, 0.0, 0.0, 0.0])
    sensors = guards.validate_reading(
        Sensors(robot.stance, zeros, zeros, identity_quat, np.zeros(3), np.array([0, 0, GRAVITY]))
    )
    command_filter.move_hand(HandGoal("left", (0.3, 0.3, 0.3)))
    policy.reset()
    decision = policy.step(sensors, command_filter.advance_command(TICK_S, 0.0))
    guards.measure_tick(TICK_S, sensors, decision.q, decision)
    guards.update_levels(TICK_S)
    compute_torque_residuals(build_model(robot), SensorReading.zeros())
    Limiter(robot).limit_command(np.zeros((3, len(zeros))), decision.gains, sensors.q, sensors.dq)
    return Controller(robot, policy, info)


def _build_in_background(
    build: Callable[[], Controller], server: Server, link: LinkClient, is_interrupted: Callable[[], bool]
) -> Controller | None:
    """Serve the clients and the link while `build` runs in a thread; return None on a request to quit."""
    future: Future[Controller] = Future()

    def run_build() -> None:
        try:
            future.set_result(build())
        except Exception as error:
            future.set_exception(error)

    thread = threading.Thread(target=run_build, daemon=True)  # Quitting must not wait for compilation.
    thread.start()
    while thread.is_alive():
        intents = server.receive(time.monotonic())
        for intent in intents:
            if isinstance(intent, Stop):
                link.send(messages.Stop(intent.reason))
        if Quit() in intents or is_interrupted():
            return None
        server.publish(LOADING_STATUS)
        link.receive()
        thread.join(STATUS_PERIOD_S)
    return future.result()
