"""Checks an endpoint against the protocol. It sends no command, so it cannot move or stop a robot."""

import time
from collections.abc import Iterator
from typing import Literal

import msgspec
import numpy as np
import zmq

from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.link import messages
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import DECODE_ERRORS, PROTOCOL, Error, LinkError, Response, RobotInfo, State
from pliant_core.robot import Robot

LISTEN_S, REPLY_TIMEOUT_S = 1.5, 2.0
MAX_WATCHDOG_S = 0.5
MAX_TILT_ERROR_RAD = 0.17
"""The maximum angle between the gravity directions of the attitude and the accelerometer."""
HELLO = {"type": "hello", "protocol": PROTOCOL, "client": "doctor"}
PROBES: tuple[tuple[str, bytes, type], ...] = (
    ("Ignores unknown keys", messages.encode(HELLO | {"added_later": [1, 2]}), RobotInfo),
    ("Refuses another protocol", messages.encode(HELLO | {"protocol": 9999}), Error),
    ("Refuses an unknown type", messages.encode({"type": "doctor_probe"}), Error),
    ("Refuses a malformed message", b"\xc1", Error),
)


class CheckResult(msgspec.Struct, frozen=True):
    """One line of `pliant doctor`."""

    name: str
    verdict: Literal["ok", "note", "fail"]
    detail: str = ""


def make_check_result(name: str, passed: bool, detail: str = "", failure_detail: str = "") -> CheckResult:
    """Return a check's result, with `failure_detail` appended if it failed."""
    return (
        CheckResult(name, "ok", detail)
        if passed
        else CheckResult(name, "fail", f"{detail} {failure_detail}".strip())
    )


def check_endpoint(url: str, robot: Robot) -> list[CheckResult]:
    """Return the result of every check. A failed handshake raises `LinkError`."""
    with LinkClient(url, "doctor") as link:
        listener = _Listener(link)
        listener.receive_messages(LISTEN_S)
        states = list(listener.states)
        results = [*_check_description(link.info, robot), *_check_stream(link.info, states)]
        for name, frame, expected in PROBES:
            answer = listener.send_probe(frame)
            failure = f"It answered {messages.get_message_type(answer)}." if answer else "It did not answer."
            results.append(make_check_result(name, isinstance(answer, expected), failure_detail=failure))
        listener.states.clear()
        listener.receive_messages(0.3)
    is_unaffected = bool(states and listener.states) and listener.states[-1].mode == states[-1].mode
    results.append(
        make_check_result(
            "Carries on after them", is_unaffected, failure_detail="The stream ended, or its mode changed."
        )
    )
    results.append(make_check_result("Messages are well formed", not listener.problem, listener.problem))
    return results


class _Listener:
    """Reads the raw socket, to detect messages that `LinkClient` would discard."""

    def __init__(self, link: LinkClient) -> None:
        self._socket = link.socket
        self.states: list[State] = []
        self.problem = ""

    def receive_messages(self, duration_s: float, until_answered: bool = False) -> Response | None:
        deadline = time.monotonic() + duration_s
        while time.monotonic() < deadline:
            if not self._socket.poll(20):
                continue
            try:
                frames = self._socket.recv_multipart()
                if len(frames) != 1:
                    raise LinkError(f"a message came in {len(frames)} frames")
                if messages.decode_header(frames[0]).type not in (None, *messages.RESPONSE_TYPES):
                    continue
                answer = messages.decode_response(frames[0])
            except (*DECODE_ERRORS, LinkError) as error:
                self.problem = self.problem or str(error)
                continue
            if isinstance(answer, State):
                self.states.append(answer)
            elif until_answered:
                return answer
        return None

    def send_probe(self, frame: bytes) -> Response | None:
        if not self._socket.poll(round(1000 * REPLY_TIMEOUT_S), zmq.POLLOUT):
            return None
        self._socket.send(frame)
        return self.receive_messages(REPLY_TIMEOUT_S, until_answered=True)


def _check_description(info: RobotInfo, robot: Robot) -> Iterator[CheckResult]:
    yield CheckResult("Answers hello", "ok", f"{info.name}, {info.kind}, protocol {info.protocol}")
    mismatched = sorted(set(info.joints) ^ set(robot.joints))
    yield make_check_result(
        f"Has the joints of {robot.name}",
        sorted(info.joints) == sorted(robot.joints),
        f"{len(info.joints)} joints.",
        f"Only one of the two has {', '.join(mismatched[:6])}." if mismatched else "A name is repeated.",
    )
    imu_link = robot.profile.imu.link
    yield make_check_result(
        "IMU link", info.imu_link == imu_link, f"{info.imu_link}.", f"The profile has {imu_link}."
    )
    rate_hz = 1 / TICK_S
    yield make_check_result(
        "Rate", abs(info.rate_hz - rate_hz) < 1, f"{info.rate_hz:g} Hz.", f"It must be {rate_hz:g}."
    )
    is_watchdog_valid = info.watchdog_s > 0 and (info.lockstep or info.watchdog_s <= MAX_WATCHDOG_S)
    yield make_check_result(
        "Watchdog", is_watchdog_valid, f"{info.watchdog_s:g} s.", f"It must be within {MAX_WATCHDOG_S:g} s."
    )


def _check_stream(info: RobotInfo, states: list[State]) -> Iterator[CheckResult]:
    rate_hz = len(states) / LISTEN_S
    is_rate_valid = len(states) > 1 and (info.lockstep or rate_hz > 0.8 * info.rate_hz)
    yield make_check_result(
        "States arrive", is_rate_valid, f"{rate_hz:.0f} a second.", f"It promised {info.rate_hz:g}."
    )
    if len(states) < 2:
        return
    last = states[-1]
    yield CheckResult("Mode", "note", "; ".join(filter(None, (last.mode, last.fault, last.blocked))))
    seq, time_s = np.diff([(state.seq, state.time_s) for state in states], axis=0).T
    yield make_check_result("seq rises", bool((seq > 0).all()), failure_detail="It repeated or went back.")
    step_s = time_s.sum() / max(seq.sum(), 1)
    is_period_valid = bool((time_s > 0).all()) and 0.75 < step_s * info.rate_hz < 1.25
    yield make_check_result(
        "time_s keeps the rate", is_period_valid, f"{1000 * step_s:.1f} ms a state.", "Is it in seconds?"
    )
    if info.kind == "hardware":
        has_no_truth = all(state.truth is None for state in states)
        yield make_check_result("Sends no truth", has_no_truth, failure_detail="Only a twin may.")
    size_error = next(
        filter(None, (messages.find_size_error(state, len(info.joints)) for state in states)), ""
    )
    yield make_check_result("Vectors have their sizes", not size_error, size_error)
    if not size_error:
        yield from _check_values(states)


def _check_values(states: list[State]) -> Iterator[CheckResult]:
    keys = ("q", "dq", "tau", "imu_quat_wxyz", "gyro", "accel")
    values = {key: np.array([getattr(state, key) for state in states]) for key in keys}
    non_finite_keys = [key for key in keys if not np.isfinite(values[key]).all()]
    yield make_check_result(
        "Numbers are finite", not non_finite_keys, failure_detail=f"Not in {', '.join(non_finite_keys)}."
    )
    if non_finite_keys:
        return
    max_angle = np.abs(values["q"]).max()
    yield make_check_result(
        "Angles are in radians", max_angle < 2 * np.pi, failure_detail=f"One is {max_angle:.1f}."
    )
    length = np.linalg.norm(values["imu_quat_wxyz"], axis=1)
    is_unit = bool(np.abs(length - 1).max() < 0.02)
    yield make_check_result(
        "Attitude is a unit quaternion", is_unit, failure_detail=f"Its length is {length.mean():.3f}."
    )
    w, x, y, z = values["imu_quat_wxyz"].T
    up = np.array([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)]).mean(axis=1)
    mean_accel = values["accel"].mean(axis=0)
    size, error = (
        np.linalg.norm(mean_accel),
        np.arctan2(np.linalg.norm(np.cross(up, mean_accel)), up @ mean_accel),
    )
    yield make_check_result(
        "Attitude agrees with gravity",
        bool(abs(size - GRAVITY) < 1 and error < MAX_TILT_ERROR_RAD),
        f"{size:.2f} m/s², {np.degrees(error):.1f}° apart.",
        "The quaternion must be w, x, y, z, and accel must read +9.81 upward at rest.",
    )
