"""The controller on a simulated robot, with no sockets and no clock between them."""

import numpy as np

from pliant_core.control import intents
from pliant_core.control.controller import Controller
from pliant_core.control.messages import Event, LinkHealth
from pliant_core.control.rows import RowWriter
from pliant_core.control.supervisor import Supervisor
from pliant_core.control.telemetry import make_row_dtype
from pliant_core.interfaces.modes import BALANCING
from pliant_core.link import messages as link
from pliant_core.link.authority import Authority
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot.calibration import NOMINAL
from pliant_twin.simulation.plant import Plant
from pliant_twin.simulation.twin import TwinDriver

CLIENT_ID = b"controller"


class ControlHarness:
    """`corrupt` may change each reading, and `health` is sent with it. A real `Authority` checks commands."""

    def __init__(self, robot, kind="twin", physics=NOMINAL, seed=0, yaw=0.0, calibration=None, policy=None):
        self.robot, self.plant = robot, Plant(robot, physics, seed, yaw=yaw)
        self.driver = TwinDriver(self.plant)
        self.authority = Authority(self.driver, 0.1, lockstep=False, clock=self.driver.time_s)
        extras = list(self.driver.extras) if kind == "twin" else []
        info = link.RobotInfo(
            1, robot.name, kind, list(robot.joints), "torso_link", 100.0, 0.1, False, extras
        )
        self.controller = Controller(robot, Policy(robot, load_bundle(policy, robot), calibration), info)
        self.supervisor = Supervisor(self.controller)
        self.corrupt, self.health, self.compute_s = lambda sensors: sensors, None, 0.001
        self.reports, self.refusals, self._frames, self._writer = [], [], [], None

    @property
    def mode(self):
        return self.controller.mode

    @property
    def status(self):
        return self.supervisor.build_status(LinkHealth())

    @property
    def rows(self):
        return np.frombuffer(b"".join(self._frames), make_row_dtype(self._writer.columns))

    @property
    def newest_rows(self):
        return np.frombuffer(self._frames[-1], make_row_dtype(self._writer.columns))

    @property
    def is_upright(self):
        return not self.plant.compute_truth().fallen

    def get_events(self, *kinds):
        self.reports += self.controller.event_queue.reports
        self.controller.event_queue.reports.clear()
        return [report for report in self.reports if isinstance(report, Event) and report.kind in kinds]

    def send(self, *messages):
        for intent in messages:
            self.supervisor.handle_intent(intent, self.plant.time_s)

    def arm(self):
        self.send(intents.Confirm(), intents.Arm())
        return self.run_until(lambda: self.controller.is_ready)

    def run_until(self, condition, timeout_s=15.0):
        for _ in range(round(100 * timeout_s)):
            if condition():
                return self
            self.tick()
        raise AssertionError(f"Still in {self.mode.label}: {self.controller.fault} {self.status.prompt}")

    def run(self, seconds, *repeated):
        for _ in range(round(100 * seconds)):
            self.send(*repeated)
            self.tick()
        return self

    def tick(self):
        controller, authority, time_s = self.controller, self.authority, self.plant.time_s
        sensors, seq = self.corrupt(self.plant.read_sensors()), authority.register_state(time_s)
        # The controller takes the numbers from `sensors`, as the link maps them.
        state = link.State(
            seq, time_s, *[[]] * 6, authority.mode, authority.fault, truth=self.plant.compute_truth()
        )
        with np.errstate(all="ignore"):
            motors = controller.step(state, sensors, self.health)
            if motors is not None:
                self._serve_request(link.MotorCommand(seq, *motors.tolist(), controller.mode in BALANCING))
            self._writer = self._writer or RowWriter(len(sensors.q), state)
            self._frames.append(bytes(self._writer.write(controller, sensors, self.health, 0.0, 0.01)[1:]))
            controller.preflight.timing.add(self.compute_s, 0.01, 0)
            controller.prepare_next_tick(time_s)
        self.supervisor.advance_sequences()
        while controller.event_queue.requests:
            self._serve_request(controller.event_queue.requests.pop(0))
        authority.check_watchdog()
        self.driver.advance()

    def _serve_request(self, request):
        authority, name = self.authority, link.get_message_type(request)
        try:
            if name == "command":
                authority.apply_command(CLIENT_ID, request)
            elif name in ("acquire", "release"):
                getattr(authority, f"{name}_control")(CLIENT_ID)
            elif name == "stop":
                authority.latch_stop(request.reason)
            elif name == "clear":
                authority.clear_stop()
            else:
                self.driver.handle(request)
                if name == "reset":
                    authority.enter_idle()
            self.controller.handle_reply(link.Ok(name))
        except link.RefusedError as error:
            self.refusals.append(str(error))
            self.controller.handle_reply(link.Error(name, str(error)))
