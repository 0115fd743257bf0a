"""A simulated H1-2 behind a CycloneDDS peer in its own process. Of the bridge it uses only the IDL file."""

import os
import shutil
import struct
import subprocess
import threading
import time
from collections import namedtuple
from functools import cache
from pathlib import Path

import numpy as np

from pliant_core.bridges.unitree.library import IDL_FILE, list_compiler_flags
from pliant_twin.simulation.plant import Plant

DOMAIN = 1 + os.getpid() % 90
START, SELECT, L2, B = 1 << 2, 1 << 3, 1 << 5, 1 << 9
COMMAND_TOPIC, STATE_TOPIC, BATTERY_TOPIC = b"\0", b"\1", b"\2"
COMMAND_SIZE = 1004
IDLE_MOTORSTATE = 0x40000000

Command = namedtuple("Command", "mode_pr mode_machine motor_cmd crc data")
MotorCommand = namedtuple("MotorCommand", "mode q dq tau kp kd")


def build_peer(directory, name="dds_peer", family="unitree_hg"):
    idlc = shutil.which(
        "idlc", path=os.environ.get("CYCLONEDDS_HOME") and f"{os.environ['CYCLONEDDS_HOME']}/bin"
    )
    assert idlc, "run `pliant install unitree`"
    subprocess.run([idlc, "-o", directory, IDL_FILE.with_stem(family)], check=True)
    sources = [Path(__file__).parent / f"bridge/{name}.c", directory / f"{family}.c"]
    executable = directory / name
    subprocess.run(["cc", f"-I{directory}", "-o", executable, *sources, *list_compiler_flags()], check=True)
    return executable


@cache
def divide_byte(byte):
    remainder = byte << 24
    for _ in range(8):
        remainder = (remainder << 1 ^ (0x04C11DB7 if remainder >> 31 else 0)) & 0xFFFFFFFF
    return remainder


def compute_bitwise_crc(data):
    crc = 0xFFFFFFFF
    for (word,) in struct.iter_unpack("<I", data[:-4]):
        crc ^= word
        for _ in range(4):
            crc = (crc << 8 & 0xFFFFFFFF) ^ divide_byte(crc >> 24)
    return crc


def unpack_command(data):
    motors = [MotorCommand(*fields) for fields in struct.iter_unpack("<B3x5f4x", data[4:-20])]
    return Command(data[0], data[1], motors, int.from_bytes(data[-4:], "little"), data)


def pack_state(sensors, tick, buttons=0, motorstate=0, mode_pr=0):
    data = struct.pack("<8x2B2xI", mode_pr, 6, tick)
    data += struct.pack("<10f12xh2x", *sensors.imu_quat_wxyz, *sensors.gyro, *sensors.accel, 50)
    for slot, (q, dq, tau) in enumerate(zip(sensors.q, sensors.dq, sensors.tau, strict=True)):
        data += struct.pack("<B3x2f4xf2hf8xI16x", 1, q, dq, tau, 30, 40 + slot, 66.5, motorstate)
    data += bytes(56 * (35 - len(sensors.q))) + struct.pack("<2xH36x16x", buttons)
    return data + struct.pack("<I", compute_bitwise_crc(data + bytes(4)))


class SimulatedUnitree:
    """It publishes at 100 Hz, the plant's rate, where a real robot does at 500."""

    def __init__(self, robot, peer_executable):
        self.plant = Plant(robot)
        self.buttons, self.mode_pr, self.motorstate = 0, 0, IDLE_MOTORSTATE
        self.fault = ""
        """One of "silent", "frozen" (`tick` repeats) and "corrupt" (`crc` is wrong), or empty."""
        self.has_second_writer, self.command = False, None
        self._peer = subprocess.Popen(
            [peer_executable, str(DOMAIN)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._finished = threading.Event()
        self._threads = [
            threading.Thread(target=target) for target in (self._simulate, self._receive_commands)
        ]
        for thread in self._threads:
            thread.start()

    def close(self):
        self._finished.set()
        for thread in self._threads:
            thread.join()
        self._peer.stdout.close()
        assert self._peer.wait(10) == 0, "the peer crashed"

    def _receive_commands(self):
        while data := self._peer.stdout.read(COMMAND_SIZE):
            self.command = command = unpack_command(data)
            self.mode_pr = command.mode_pr

    def _simulate(self):
        joint_count, due, tick = len(self.plant.robot.joints), time.monotonic(), 0
        motors = np.zeros((5, joint_count))
        motors[3] = 1.0
        with self._peer.stdin as stream:
            while not self._finished.wait(
                max((due := max(due + 0.01, time.monotonic())) - time.monotonic(), 0)
            ):
                if command := self.command:
                    motors = np.array(
                        [(m.q, m.dq, m.kp, m.kd, m.tau) for m in command.motor_cmd[:joint_count]]
                    ).T
                self.plant.step(motors)
                tick += 10 * (self.fault != "frozen")
                state = pack_state(
                    self.plant.read_sensors(), tick, self.buttons, self.motorstate, self.mode_pr
                )
                if self.fault != "silent":
                    stream.write(STATE_TOPIC + (b"\1" + state[1:] if self.fault == "corrupt" else state))
                if self.has_second_writer:
                    stream.write(COMMAND_TOPIC + bytes(COMMAND_SIZE))
                if self.plant.ticks % 20 == 0:
                    stream.write(BATTERY_TOPIC + struct.pack("<100x2B62x", 73, 99))
                stream.flush()
