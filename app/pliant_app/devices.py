"""The input devices of a run with no window. Their libraries are loaded only if they are asked for."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from typing import Protocol

from pliant_app.rig import Rig
from pliant_core.control.intents import Intent
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import load_robot

type LinePrinter = Callable[[str], None]


class Device(Protocol):
    """A source of intents, which may outlive several rigs."""

    def attach(self, rig: Rig, print_line: LinePrinter) -> AbstractContextManager[object]:
        """Return a context in which it serves `rig`."""

    def poll(self) -> list[Intent]:
        """Print any news, and return the intents that it does not send by itself."""


@contextmanager
def open_devices(
    robot: str, gamepad: bool, poses_url: str | None, headset_address: str | None = None, operator: str = ""
) -> Iterator[list[Device]]:
    """Open the input devices that are asked for."""
    if poses_url and headset_address:
        raise PliantError("One operator moves the arms at a time; give --headset or --poses.")
    with ExitStack() as stack:
        devices: list[Device] = []
        if gamepad:
            devices.append(stack.enter_context(closing(GamepadDevice())))
        if poses_url:
            devices.append(stack.enter_context(closing(PoseDevice(robot, poses_url))))
        if headset_address:
            devices.append(HeadsetDevice(headset_address, operator))
        yield devices


class GamepadDevice:
    def __init__(self) -> None:
        from pliant_core.teleop.gamepad import Gamepad

        gamepad = Gamepad()
        self.poll, self.close = gamepad.poll, gamepad.close

    def attach(self, rig: Rig, print_line: LinePrinter) -> AbstractContextManager[object]:
        return nullcontext()


class PoseDevice:
    def __init__(self, robot: str, url: str) -> None:
        from pliant_core.teleop.poses import PoseStream

        self._stream = PoseStream(load_robot(robot), url)
        self.close = self._stream.close
        self._printed_errors = {""}

    @contextmanager
    def attach(self, rig: Rig, print_line: LinePrinter) -> Iterator[None]:
        self._print_line = print_line
        self._stream.start(rig.controller_url)
        try:
            yield
        finally:
            self._stream.stop()

    def poll(self) -> list[Intent]:
        if (error := self._stream.error) not in self._printed_errors:
            self._printed_errors.add(error)
            self._print_line(error)
        return []


class HeadsetDevice:
    def __init__(self, address: str, operator: str) -> None:
        from pliant_app.headset.addresses import parse_address

        parse_address(address)
        self._address, self._operator = address, operator

    @contextmanager
    def attach(self, rig: Rig, print_line: LinePrinter) -> Iterator[None]:
        from pliant_app.headset.process import HeadsetProcess

        self._print_line, self._printed_text = print_line, ""
        with closing(HeadsetProcess(rig, self._address, self._operator)) as self._process:
            self._process.wait_until_listening()  # A port that is taken is refused before the robot is armed.
            yield

    def poll(self) -> list[Intent]:
        import segno

        status = self._process.status
        text = self._process.describe_failure() or (status.describe_state() if status else "")
        if text != self._printed_text:
            if status and not status.operator_host and not self._process.describe_failure():
                segno.make_qr(status.pairing_url).terminal(drawing := io.StringIO(), compact=True)
                self._print_line(drawing.getvalue().rstrip("\n"))
            self._print_line(text)
            self._printed_text = text
        return []
