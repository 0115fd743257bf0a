"""Teleoperation end to end: poses go through the headset's server and the controller to a real-time twin."""

import asyncio
import math
import ssl
import time
from contextlib import closing
from dataclasses import dataclass

import aiohttp
import msgspec
import numpy as np

from pliant_app.bench.row import Row
from pliant_app.headset.messages import Frame, HeadsetStatus, Login
from pliant_app.headset.process import HeadsetProcess
from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.keys import get_keys_directory
from pliant_core.robot import Robot, load_robot
from pliant_core.teleop.frames import HandPose, Pose, Poses
from pliant_twin.view.figure import PosedModel, build_visual_model

FRAME_RATE_HZ = 72.0
FREQUENCY_HZ, AMPLITUDE_M = 0.5, 0.1
DIRECTION = np.array([1.0, 1.0, 1.0]) / math.sqrt(3)
"""Of the left hand's motion: forward, outward and up."""
SETTLING_S, DURATION_S = 5.0, 30.0
TIMEOUT_S = 120.0
MAX_LAG_S = 0.5
EYE_HEIGHT_M = 1.65
HAND_CENTRE = np.array([0.22, 0.26, 1.22])
ANY_LOOPBACK_PORT = "127.0.0.1:0"


@dataclass(frozen=True)
class TeleopLog:
    frame_times_s: Array
    """When each frame was sent, on the clock of `host_time_s`."""
    start_s: float
    """The time at which the motion's phase is 0."""
    rows: Array


def measure_teleop(duration_s: float | None = None) -> list[Row]:
    """Move one hand by 20 cm from end to end at 0.5 Hz, and compare the twin's true hand with it."""
    robot = load_robot()
    log = record_teleoperation(duration_s or DURATION_S)
    latencies_s = compute_latencies(log)
    times_s = log.rows["host_time_s"] - log.start_s
    is_settled = times_s > SETTLING_S
    lag_s, errors_m = fit_lag(times_s[is_settled], compute_hand_positions(robot, log.rows[is_settled]))
    motion = "a hand that follows 20 cm at 0.5 Hz"
    return [
        *(
            Row(
                name=f"pose sent to motor command, p{rank}",
                value=1000 * float(np.percentile(latencies_s, rank)),
                unit="ms",
                goal=goal,
            )
            for rank, goal in ((50, ""), (99, "< 20 ms"))
        ),
        Row(name=f"{motion}: lag", value=1000 * lag_s, unit="ms", goal="< 100 ms"),
        Row(
            name=f"{motion}: largest error, without the lag",
            value=100 * float(errors_m.max()),
            unit="cm",
            goal="≤ 2 cm",
        ),
    ]


def compute_displacement(time_s: Array | float) -> Array:
    """Return the left hand's displacement from the centre of its motion."""
    return np.multiply.outer(AMPLITUDE_M * np.sin(math.tau * FREQUENCY_HZ * time_s), DIRECTION)


def record_teleoperation(duration_s: float) -> TeleopLog:
    with (
        Rig(RigSettings(engage=True)) as rig,
        ControllerClient(rig.controller_url) as client,
        closing(HeadsetProcess(rig, ANY_LOOPBACK_PORT, has_picture=False)) as headset,
    ):
        status = headset.wait_until_listening()
        client.wait(lambda status: status.ready, TIMEOUT_S)
        return asyncio.run(_send_frames(status, client, SETTLING_S + duration_s))


async def _send_frames(status: HeadsetStatus, client: ControllerClient, duration_s: float) -> TeleopLog:
    context = ssl.create_default_context(cafile=get_keys_directory() / "headset.pem")
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{status.urls[0]}/control", ssl=context) as socket,
    ):
        await socket.send_str(msgspec.json.encode(Login(status.code)).decode())

        async def discard_states() -> None:
            async for _ in socket:
                pass

        reader, start_s = asyncio.create_task(discard_states()), time.time()
        frame_times_s, rows = [], []
        for index in range(round(duration_s * FRAME_RATE_HZ)):
            await asyncio.sleep(start_s + index / FRAME_RATE_HZ - time.time())
            frame_times_s.append(now_s := time.time())
            frame = _make_frame(index, now_s - start_s)
            await socket.send_str(msgspec.json.encode(frame).decode())
            if index % 20 == 0:
                rows += [message for message in client.poll() if isinstance(message, np.ndarray)]
        reader.cancel()
    if not (client.status and client.status.ready):
        raise PliantError(f"The robot held during the benchmark: {client.status and client.status.fault}.")
    return TeleopLog(np.array(frame_times_s), start_s, np.concatenate(rows))


def _make_frame(index: int, time_s: float) -> Frame:
    left = HandPose(tuple((HAND_CENTRE + compute_displacement(time_s)).tolist()))
    right = HandPose(tuple((HAND_CENTRE * (1, -1, 1) + 1e-6 * (index % 2)).tolist()))
    poses = Poses(1, time_s > 0.5, Pose((0.0, 0.0, EYE_HEIGHT_M)), left, right, time_s)
    return Frame(poses, EYE_HEIGHT_M)


def compute_latencies(log: TeleopLog) -> Array:
    """Return, for each frame, the time until a motor command was sent that rests on it or on a later one."""
    followed_s = log.rows["operator/pose_time_s"]
    sent_s = log.frame_times_s - log.start_s
    is_measured = (sent_s > SETTLING_S) & (sent_s <= followed_s.max())
    indices = np.searchsorted(np.maximum.accumulate(followed_s), sent_s[is_measured] - 1e-6)
    return log.rows["host_time_s"][indices] - log.frame_times_s[is_measured]


def compute_hand_positions(robot: Robot, rows: Array) -> Array:
    """Return the left hand's positions in the world, from the joints and the true pose of the pelvis."""
    figure, positions = PosedModel(robot, build_visual_model(robot)), []
    for row in rows:
        figure.set_pose(row)
        positions.append(figure.sites[0])
    return np.array(positions)


def fit_lag(times_s: Array, positions: Array) -> tuple[float, Array]:
    """Return the delay that best explains `positions`, and the distances left by it and a constant offset."""

    def compute_errors(lag_s: float) -> Array:
        differences = positions - compute_displacement(times_s - lag_s)
        return np.linalg.norm(differences - differences.mean(axis=0), axis=1)

    lag_s = min(np.arange(0.0, MAX_LAG_S, 0.001), key=lambda lag_s: (compute_errors(lag_s) ** 2).sum())
    return float(lag_s), compute_errors(lag_s)
