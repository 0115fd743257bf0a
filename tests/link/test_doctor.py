import json

import numpy as np

from link_helpers import (
    StationaryDriver,
    reserve_unused_url,
    run_pliant,
    serve_endpoint,
    serve_scripted_endpoint,
)
from pliant_app import doctor
from pliant_core.link import conformance, messages

DEPENDS_ON_SPEED = {"States arrive"}


def get_failed_names(results):
    return {result.name for result in results if result.verdict == "fail"} - DEPENDS_ON_SPEED


def test_a_good_endpoint_passes_and_is_left_untouched(robot):
    driver = StationaryDriver(robot)
    with serve_endpoint(driver) as endpoint:
        report = json.loads(run_pliant("doctor", "--connect", endpoint.url, "--json").stdout)
        assert (endpoint.authority.mode, endpoint.authority.holder, driver.motors) == ("idle", None, None)
    failed = {check["name"] for check in report["checks"] if check["verdict"] == "fail"}
    assert len(report["checks"]) > 15 and failed <= DEPENDS_ON_SPEED


def test_a_scalar_last_quaternion_is_found(robot):
    driver = StationaryDriver(robot)
    driver.quat_wxyz = np.array([0, 0, np.sin(0.8), np.cos(0.8)])
    with serve_endpoint(driver) as endpoint:
        assert get_failed_names(conformance.check_endpoint(endpoint.url, robot)) == {
            "Attitude agrees with gravity"
        }


def test_nonconforming_endpoint_fails_checks_and_receives_no_commands(robot, monkeypatch):
    monkeypatch.setattr(conformance, "LISTEN_S", 0.2)
    info = messages.RobotInfo(1, "toy", "hardware", ["a"], "pelvis", 50.0, 5.0, False)
    received_types = set()

    def respond(frame):
        received_types.add(messages.decode_header(frame).type)
        return [messages.encode(info)]

    with serve_scripted_endpoint(respond) as url:
        failed = get_failed_names(conformance.check_endpoint(url, robot))
    assert {"Has the joints of h1_2", "IMU link", "Rate", "Watchdog", "Refuses another protocol"} <= failed
    assert received_types == {"hello", "doctor_probe", None}


def test_unreachable_endpoint_gives_one_error_line():
    with reserve_unused_url() as url:
        result = run_pliant("doctor", "--connect", url)
    assert result.returncode == 2 and result.stderr.count("\n") == 1 and "Nobody answers" in result.stderr


def test_a_missing_library_is_named_with_its_package(monkeypatch):
    libraries = {"libc.so.6": ("libc6", "glibc"), "libpliant-absent.so.9": ("libabsent9", "absent")}
    monkeypatch.setattr(doctor, "LIBRARIES", libraries)
    missing, summary = doctor.check_libraries()
    assert (missing.name, missing.verdict) == ("libpliant-absent.so.9", "fail")
    assert "sudo apt install libabsent9 " in summary.detail
