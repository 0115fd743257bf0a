"""Starts and ends the processes of a session: twin, controller and recorder."""

import hashlib
import os
import socket
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import msgspec
import psutil

from pliant_app.cameras import CameraFeed, CameraSpec
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import Quit
from pliant_core.control.plan import Plan
from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING
from pliant_core.link.sockets import normalize_url
from pliant_core.link.stop import send_stop
from pliant_core.processes import ChildProcess
from pliant_core.robot import BUILT_IN, load_robot
from pliant_core.workspace import ensure_directory, get_workspace

TWIN_START_TIMEOUT_S = 60.0
RESPONSE_TIMEOUT_S, RECORDER_TIMEOUT_S, EXIT_TIMEOUT_S = 5.0, 65.0, 2.0
"""How long the controller may be silent, the recorder may wait for its disk, and a process take to end."""


@dataclass(frozen=True, kw_only=True)
class RigSettings:
    """What to start."""

    connect: str | None = None
    """An endpoint's address. With None, the rig starts its own twin."""
    attach: str | None = None
    """The address of a controller that is already running. Nothing is then started or ended."""
    robot: str = BUILT_IN
    policy: Path | None = None
    calibration: Path | None = None
    """Corrects the controller. Its own twin is built from it too, unless `twin_profile` is given."""
    twin_uses_calibration: bool = True
    """False leaves its own twin as `seed` and `randomise` draw it, whatever `calibration` is."""
    engage: bool = False
    """Arm as soon as an operator attaches. On hardware, only the operator's own act may set this."""
    lockstep: bool = False
    seed: int = 0
    randomise: bool = False
    simulates_calibration: bool = False
    """Give the controller of its own randomised twin a simulated calibration, in place of `calibration`."""
    floor: str = "level"
    twin_profile: Path | None = None
    plan: Plan = field(default_factory=Plan)
    cameras: tuple[CameraSpec, ...] = ()

    def __post_init__(self) -> None:
        if self.attach and self.cameras:
            raise PliantError(
                "Videos are stored beside the session; run `pliant camera` on the recorder's computer."
            )

    @property
    def owns_twin(self) -> bool:
        """Whether the rig starts a twin of its own."""
        return not (self.connect or self.attach)


class ControllerRecord(msgspec.Struct):
    """Where a later window finds the controller of an endpoint."""

    url: str
    pid: int
    created: float


class Rig:
    """The processes behind a console or a run. Making one returns at once; attach to `controller_url`."""

    def __init__(self, settings: RigSettings) -> None:
        self.settings = settings
        self.owns_twin = settings.owns_twin
        self.endpoint_url = normalize_url(settings.connect) if settings.connect else ""
        """With `attach` alone it is empty: set it, for `stop`, from the controller's `Description`."""
        self.children: dict[str, ChildProcess] = {}
        self.cameras: dict[str, CameraFeed] = {}
        self._failure: str | None = None
        self._is_closed = bool(settings.attach)
        self._adopted_record = self._find_controller() if settings.connect and not settings.attach else None
        if running_url := settings.attach or (self._adopted_record and self._adopted_record.url):
            self.controller_url = normalize_url(running_url)
            self.set_cameras(settings.cameras)
            return
        self.controller_url, spare_url = _find_free_urls()
        self.endpoint_url = self.endpoint_url or spare_url
        try:
            self._start_children()
            self.set_cameras(settings.cameras)
        except BaseException:
            self._end_children(is_orderly=False)
            raise

    @property
    def is_adopted(self) -> bool:
        """Whether the controller was already running, left by an earlier window or started by another."""
        return self._adopted_record is not None

    def set_cameras(self, specs: Sequence[CameraSpec]) -> None:
        """Start and end camera processes so that exactly `specs` run. Ending one waits for its video."""
        kept = {name: feed for name, feed in self.cameras.items() if feed.spec in specs}
        ended, self.cameras = [feed for name, feed in self.cameras.items() if name not in kept], kept
        for feed in ended:
            feed.close()
        self.cameras = {
            spec.name: kept.get(spec.name) or CameraFeed(spec, self.controller_url) for spec in specs
        }

    def describe_failure(self) -> str | None:
        """Return one line on why the session cannot continue, once a process has failed. It never blocks.

        A failed recorder is no such reason: control goes on, and `Status.recorder` tells the operator.
        """
        for name in ("twin", "controller"):
            if child := self.children.get(name):
                self._failure = self._failure or child.describe_failure()
        return self._failure

    def stop(self, reason: str) -> threading.Thread:
        """Send STOP straight to the endpoint, from a thread that repeats it until it is answered."""

        def send_stop_request() -> None:
            try:
                send_stop(self.endpoint_url, reason)
            except PliantError as error:
                self._failure = f"{error} If the robot is moving, use its remote or cut its power."

        thread = threading.Thread(target=send_stop_request)
        thread.start()
        return thread

    def close(self) -> bool:
        """End the processes, with every file closed, and return True.

        A controller that keeps a real robot up is left in hold, with its recorder: that returns False.
        """
        if self._is_closed:
            return True
        is_orderly = self._quit_controller()
        if is_orderly is None:
            return False
        self._is_closed = True
        self._end_children(is_orderly)
        if self.settings.connect and (record := self._read_record()) and record.url == self.controller_url:
            self._get_record_path().unlink(missing_ok=True)
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start_children(self) -> None:
        settings = self.settings
        common = ["--robot", settings.robot, "--parent", str(os.getpid())]
        plan = msgspec.structs.replace(settings.plan, engage=settings.engage)
        arguments = ["--connect", self.endpoint_url, "--bind", self.controller_url, *common]
        arguments += ["--plan", msgspec.json.encode(plan).decode()]
        arguments += ["--policy", str(settings.policy)] if settings.policy else []
        calibration = (
            _save_simulated_calibration(settings) if settings.simulates_calibration else settings.calibration
        )
        arguments += ["--calibration", str(calibration)] if calibration else []
        arguments += ["--patience", str(TWIN_START_TIMEOUT_S)] if self.owns_twin else []
        self.children["controller"] = controller = ChildProcess("controller", *arguments)
        if self.owns_twin:
            arguments = [
                "--bind",
                self.endpoint_url,
                "--seed",
                str(settings.seed),
                "--floor",
                settings.floor,
                *common,
            ]
            arguments += ["--lockstep"] * settings.lockstep + ["--randomise"] * settings.randomise
            if profile := settings.twin_profile or (settings.twin_uses_calibration and settings.calibration):
                arguments += ["--profile", str(profile)]
            self.children["twin"] = ChildProcess("twin", *arguments)
        else:
            pid = controller.process.pid
            record = ControllerRecord(self.controller_url, pid, psutil.Process(pid).create_time())
            self._get_record_path().write_bytes(msgspec.json.encode(record))
        self.children["recorder"] = ChildProcess("recorder", "--controller", self.controller_url)

    def _quit_controller(self) -> bool | None:
        """Ask the controller to exit. Return whether it sent `Closing`, or None if it is balancing a real robot."""
        child = self.children.get("controller")
        if child:
            child.process.terminate()  # This also reaches one that is not listening yet.
        with ControllerClient(self.controller_url, rows=False) as client:
            received_at = time.monotonic()
            while not client.closing and time.monotonic() - received_at < RESPONSE_TIMEOUT_S:
                if child.process.poll() is not None if child else not self._find_controller():
                    return not child or child.process.returncode == 0
                if client.poll(0.05):
                    received_at = time.monotonic()
                    client.send(Quit())
                status, source = client.status, client.description
                is_hardware = source and source.source_kind == "hardware"
                if is_hardware and status and status.quitting and status.mode in BALANCING:
                    return None
            return client.closing is not None

    def _end_children(self, is_orderly: bool) -> None:
        """With `is_orderly`, the controller has already closed its recording, and gets a short timeout to exit."""
        for name, timeout_s in (
            ("controller", EXIT_TIMEOUT_S * is_orderly),
            ("twin", EXIT_TIMEOUT_S),
            ("recorder", RECORDER_TIMEOUT_S),
        ):
            if child := self.children.pop(name, None):
                child.stop(timeout_s)
        self.set_cameras(())

    def _get_record_path(self) -> Path:
        return (
            ensure_directory("logs")
            / f"controller-{hashlib.sha256(self.endpoint_url.encode()).hexdigest()[:12]}.json"
        )

    def _read_record(self) -> ControllerRecord | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._get_record_path().read_bytes(), type=ControllerRecord)
        return None

    def _find_controller(self) -> ControllerRecord | None:
        if record := self._read_record():
            with suppress(psutil.Error):
                process = psutil.Process(record.pid)
                if (
                    abs(process.create_time() - record.created) < 2
                    and process.status() != psutil.STATUS_ZOMBIE
                ):
                    return record
        return None


def _find_free_urls() -> tuple[str, str]:
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return f"tcp://127.0.0.1:{first.getsockname()[1]}", f"tcp://127.0.0.1:{second.getsockname()[1]}"


def _save_simulated_calibration(settings: RigSettings) -> Path:
    from pliant_core.robot.calibration import encode_calibration
    from pliant_twin.simulation.twin import simulate_calibration

    robot = load_robot(settings.robot)
    path = get_workspace() / "calibrations" / f"{robot.name}-simulated-{settings.seed}.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_content(path, encode_calibration(simulate_calibration(robot, settings.seed)).encode())
    return path
