"""How fast the twin runs in lockstep through its socket, beside the same plant with no socket."""

import time

import numpy as np

from pliant_app.bench.row import Row
from pliant_core.interfaces.constants import TICK_S
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Acquire, LinkError
from pliant_core.robot import load_robot
from pliant_twin.simulation.plant import Plant
from pliant_twin.simulation.process import TwinProcess

TICKS = 3000


def measure_link() -> list[Row]:
    """Hold the stance on the hoist for 30 simulated seconds, from a client that answers at once."""
    robot = load_robot()
    zero = np.zeros(len(robot.joints))
    motors = np.array([robot.stance, zero, robot.kp, robot.kd, zero])
    with TwinProcess(lockstep=True) as twin, LinkClient(twin.url, "bench", robot.joints) as link:
        link.request(Acquire())
        started = time.perf_counter()
        for _ in range(TICKS):
            if not (state := link.receive(timeout_s=5)):
                raise LinkError("The twin fell silent during the benchmark.")
            link.extract_sensors(state)
            link.send_command(state.seq, motors, balancing=False)
        through_socket_s = time.perf_counter() - started

    plant = Plant(robot)
    started = time.perf_counter()
    for _ in range(TICKS):
        plant.read_sensors()
        plant.step(motors)
    bare_s = time.perf_counter() - started
    return [
        Row(
            name="twin in lockstep through the socket",
            value=TICKS * TICK_S / through_socket_s,
            unit="× real time",
            peer="its physics and sensors alone",
            peer_value=TICKS * TICK_S / bare_s,
            goal="≥ 10",
        )
    ]
