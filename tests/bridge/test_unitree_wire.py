import ctypes
import subprocess
import sys

import numpy as np
import pytest

from pliant_core.bridges.unitree import wire
from pliant_core.bridges.unitree.driver import MOTORS
from pliant_core.bridges.unitree.library import load_library
from pliant_core.bridges.unitree.remote import Remote
from pliant_core.bridges.unitree.validation import StateValidator
from pliant_core.interfaces.states import Sensors
from unitree_robot import L2, START, B, compute_bitwise_crc, pack_state, unpack_command


class TopicDescriptor(ctypes.Structure):
    """`dds_topic_descriptor_t` of CycloneDDS 0.10, up to its serialized TypeInformation."""

    _fields_ = (
        ("size", ctypes.c_uint32),
        ("align_flags_key_count", ctypes.c_uint32 * 3),
        ("type_name", ctypes.c_char_p),
        ("keys", ctypes.c_void_p),
        ("op_count", ctypes.c_uint32),
        ("ops_and_meta", ctypes.c_void_p * 2),
        ("type_information", ctypes.c_void_p),
    )


@pytest.mark.parametrize(
    ("type_name", "dtype", "sdk_hash"),
    [  # The minimal XTypes hashes of unitree_sdk2_python's classes under cyclonedds 0.10.2.
        ("LowCmd_", wire.LOW_COMMAND, "6569fc15f0d47aa8600b9e91fbbc"),
        ("LowState_", wire.LOW_STATE, "2f38296b52aa0230b92d378b1e39"),
        ("BmsState_", wire.BMS_STATE, "4b98d809a63f63c7cb31a818506b"),
    ],
)
def test_types_are_those_of_unitrees_sdk(type_name, dtype, sdk_hash):
    descriptor = TopicDescriptor.in_dll(load_library(), f"unitree_hg_msg_dds__{type_name}_desc")
    assert descriptor.type_name.decode() == f"unitree_hg::msg::dds_::{type_name}"
    assert descriptor.size == dtype.itemsize
    minimal_kind = "f1"
    assert ctypes.string_at(descriptor.type_information + 20, 15).hex() == minimal_kind + sdk_hash


def test_crc_matches_the_known_values():
    assert wire.compute_crc(np.zeros(1, wire.LOW_COMMAND)) == 0xFE172F9F
    motors = np.zeros((5, 27))
    motors[3] = 8
    assert wire.pack_command(motors, 6)["crc"] == 0x273AE5C0


def test_a_packed_command_has_the_c_layout():
    motors = np.random.default_rng(0).normal(size=(5, 27)).astype("f4")
    command = unpack_command(wire.pack_command(motors, 6).tobytes())
    assert (command.mode_pr, command.mode_machine, command.crc) == (0, 6, compute_bitwise_crc(command.data))
    assert [motor.mode for motor in command.motor_cmd] == [1] * 27 + [0] * 8
    assert [[m.q, m.dq, m.kp, m.kd, m.tau] for m in command.motor_cmd[:27]] == motors.T.tolist()


@pytest.fixture
def sensors():
    rng = np.random.default_rng(1)
    return Sensors(*(rng.normal(size=size).astype("f4") for size in (27, 27, 27, 4, 3, 3)))


def test_a_state_is_read_field_for_field(sensors):
    state = np.frombuffer(pack_state(sensors, tick=77, buttons=0x1234, motorstate=512), wire.LOW_STATE)[0]
    motors = state["motor_state"][:27]
    actual = [motors[key] for key in ("q", "dq", "tau_est")]
    actual += [state["imu_state"][key] for key in ("quaternion", "gyroscope", "accelerometer")]
    expected = (sensors.q, sensors.dq, sensors.tau, sensors.imu_quat_wxyz, sensors.gyro, sensors.accel)
    np.testing.assert_array_equal(np.concatenate(actual), np.concatenate(expected))
    assert (state["mode_machine"], state["tick"], list(state["wireless_remote"][2:4])) == (
        6,
        77,
        [0x34, 0x12],
    )
    assert (motors["motorstate"][3], list(motors["temperature"][0]), motors["vol"][26]) == (
        512,
        [30, 40],
        66.5,
    )


def test_a_zero_crc_passes_only_from_a_source_that_never_sent_one(sensors):
    intact = pack_state(sensors, tick=1)
    unsigned, validator = intact[:-4] + bytes(4), StateValidator()
    results = [
        validator.is_intact(np.frombuffer(data, wire.LOW_STATE)) for data in (unsigned, intact, unsigned)
    ]
    assert results == [True, True, False]


def test_any_flipped_bit_fails_the_crc(sensors):
    intact = pack_state(sensors, tick=1)
    for bit_index in np.random.default_rng(2).integers(8 * len(intact), size=200).tolist():
        corrupt = bytearray(intact)
        corrupt[bit_index // 8] ^= 1 << bit_index % 8
        assert not StateValidator().is_intact(np.frombuffer(corrupt, wire.LOW_STATE))


def test_tick_advances_across_wraparound_and_after_a_restart():
    validator = StateValidator()
    ticks = (2**32 - 2, 2**32 - 2, 0, 5000, 3, 5)
    assert [validator.has_advanced(tick) for tick in ticks] == [True, False, True, True, False, True]


def test_motor_order_is_that_of_unitrees_model(shared):
    import mujoco

    spec = mujoco.MjSpec.from_file(str(shared / "robots/h1_2/h1_2_handless.xml"))
    assert tuple(actuator.target for actuator in spec.actuators) == MOTORS


def test_a_grant_needs_a_fresh_press_and_expires():
    remote = Remote()

    def press_buttons(buttons, time_s):
        remote.update_buttons(bytes(2) + buttons.to_bytes(2, "little") + bytes(36), time_s)

    press_buttons(START, 0)
    assert not remote.has_grant(0)
    press_buttons(L2, 1)
    press_buttons(START, 2)
    assert remote.has_grant(61) and not remote.has_grant(63) and not remote.is_stop_pressed
    press_buttons(L2 | B, 3)
    assert remote.is_stop_pressed


def test_the_bridge_imports_no_heavy_library():
    script = (
        "import sys, pliant_app.cli, pliant_core.bridges.unitree.driver, pliant_core.link.ending\n"
        "from pliant_core.robot import load_robot\n"
        "load_robot().torque_limit\n"
        "sys.exit(' '.join({'PyQt6', 'mujoco', 'torch'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
