"""The bridge's Inspire hands, against a peer written in C, over real DDS on loopback with multicast off."""

import select
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from link_helpers import TIMEOUT_S, make_stance_motors, serve_endpoint
from pliant_core.bridges.unitree.bus import Bus
from pliant_core.bridges.unitree.driver import UnitreeDriver
from pliant_core.bridges.unitree.inspire import InspireHands
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Acquire, Stop
from pliant_twin.robot_import.equip import equip_robot
from unitree_robot import DOMAIN, START, SimulatedUnitree, build_peer
from waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the loopback interface is named lo")


def test_the_bridge_drives_both_hands_only_while_it_has_control(robot, tmp_path, monkeypatch):
    monkeypatch.setattr("pliant_core.bridges.unitree.driver.FOREIGN_WRITER_TIMEOUT_S", 0.05)
    equipped, command = (
        equip_robot(robot, "inspire"),
        [build_peer(tmp_path, "inspire_peer", "unitree_go"), str(DOMAIN)],
    )
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as hands,
        closing(SimulatedUnitree(robot, build_peer(tmp_path))) as unitree,
        closing(Bus("lo", DOMAIN)) as bus,
        UnitreeDriver(equipped, bus, watchdog_s=TIMEOUT_S, timeout_s=TIMEOUT_S) as driver,
        serve_endpoint(driver, watchdog_s=TIMEOUT_S) as endpoint,
        LinkClient(endpoint.url, "test", robot.joints, TIMEOUT_S, list(equipped.effector_joints)) as link,
    ):
        # The service has the right hand first, and 1 is open.
        assert link.extract_closures(link.receive(TIMEOUT_S)) == pytest.approx(1 - np.r_[6:12, 0:6] / 20)
        unitree.buttons = START
        wait_until(lambda: not link.receive(TIMEOUT_S).blocked)
        link.request(Acquire(), TIMEOUT_S)
        assert not select.select([hands.stdout], [], [], 0)[0]
        closures = np.zeros(12)
        closures[[link.info.end_effector_joints.index(name) for name in ("left_index", "right_little")]] = (
            0.75,
            0.5,
        )
        while not np.allclose(link.extract_closures(state := link.receive(TIMEOUT_S)), closures):
            link.send_command(state.seq, make_stance_motors(robot), False, closures)
        link.request(Stop(), TIMEOUT_S)
        hands.stdin.close()
        assert set(hands.stdout) == {"0.5 1 1 1 1 1 1 1 1 0.25 1 1 \n"}
        wait_until(lambda: np.isnan(link.extract_closures(link.receive(TIMEOUT_S))).all())

        for profile, words in (
            (equipped, "No hands published"),
            (equip_robot(robot, "gripper"), "no joint left_jaws"),
        ):
            with pytest.raises(PliantError, match=words):
                InspireHands(profile, bus.participant, 0.05)
