"""The C structs of the IDL files as NumPy record types, and the CRC that Unitree computes over them."""

import zlib

import numpy as np

from pliant_core.interfaces.arrays import Array

MOTOR_SLOTS = 35
PITCH_AND_ROLL = 0
"""The `mode_pr` in which the ankle slots hold pitch and roll, and not the two rods' angles."""
MOTOR_ON = 1
NO_COMMANDS_BIT = 0x40000000
"""The `motorstate` bit for "no commands from the computer". An idle robot sets it; it is not a fault."""


def _define_struct(**fields: str | tuple[str | np.dtype, int] | np.dtype) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


_MOTOR_COMMAND = _define_struct(mode="u1", q="f4", dq="f4", tau="f4", kp="f4", kd="f4", reserve="u4")
LOW_COMMAND = _define_struct(
    mode_pr="u1", mode_machine="u1", motor_cmd=(_MOTOR_COMMAND, MOTOR_SLOTS), reserve=("u4", 4), crc="u4"
)
_IMU_STATE = _define_struct(
    quaternion=("f4", 4), gyroscope=("f4", 3), accelerometer=("f4", 3), rpy=("f4", 3), temperature="i2"
)
_MOTOR_STATE = _define_struct(
    mode="u1",
    q="f4",
    dq="f4",
    ddq="f4",
    tau_est="f4",
    temperature=("i2", 2),
    vol="f4",
    sensor=("u4", 2),
    motorstate="u4",
    reserve=("u4", 4),
)
LOW_STATE = _define_struct(
    version=("u4", 2),
    mode_pr="u1",
    mode_machine="u1",
    tick="u4",
    imu_state=_IMU_STATE,
    motor_state=(_MOTOR_STATE, MOTOR_SLOTS),
    wireless_remote=("u1", 40),
    reserve=("u4", 4),
    crc="u4",
)
BMS_STATE = _define_struct(
    version_high="u1",
    version_low="u1",
    fn="u1",
    cell_vol=("u2", 40),
    bmsvoltage=("u4", 3),
    current="i4",
    soc="u1",
    soh="u1",
    temperature=("i2", 12),
    cycle="u2",
    manufacturer_date="u2",
    bmsstate=("u4", 5),
    reserve=("u4", 3),
)
HAND_MOTOR_COMMAND = _define_struct(mode="u1", q="f4", dq="f4", tau="f4", kp="f4", kd="f4", reserve=("u4", 3))
HAND_MOTOR_STATE = _define_struct(
    mode="u1",
    q="f4",
    dq="f4",
    ddq="f4",
    tau_est="f4",
    raw=("f4", 3),
    temperature="u1",
    lost="u4",
    reserve=("u4", 2),
)
_BIT_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def pack_command(motors: Array, mode_machine: int) -> np.ndarray:
    """Return one `LOW_COMMAND` for rows q, dq, kp, kd and tau in motor order. Spare slots stay off."""
    command = np.zeros(1, LOW_COMMAND)
    command["mode_pr"], command["mode_machine"] = PITCH_AND_ROLL, mode_machine
    slots = command["motor_cmd"][0, : motors.shape[1]]
    slots["mode"] = MOTOR_ON
    slots["q"], slots["dq"], slots["kp"], slots["kd"], slots["tau"] = motors
    command["crc"] = compute_crc(command)
    return command


def compute_crc(sample: np.ndarray) -> int:
    """Return Unitree's CRC over all but the last 32-bit word of a struct: polynomial 0x04C11DB7, no final XOR.

    It goes most significant bit first and zlib's goes the other way, so input and result are bit-reversed.
    """
    words = sample.view(np.uint32)[:-1]
    reversed_crc = zlib.crc32(words.astype(">u4").tobytes().translate(_BIT_REVERSED)) ^ 0xFFFFFFFF
    return int.from_bytes(reversed_crc.to_bytes(4, "little").translate(_BIT_REVERSED), "big")
