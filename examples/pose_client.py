"""Stream head and hand poses to Pliant: a person who draws circles with both hands and bends their knees.

Start the listener first, with `pliant run --poses tcp://127.0.0.1:7470` or in the console. To use a real
tracker, replace `compute_poses`. This needs only pyzmq and msgspec.
"""

import argparse
import math
import time

import msgspec
import zmq

RATE_HZ = 60


def compute_poses(time_s: float) -> dict:
    """Return the poses in a right-handed world frame, in metres, with z up and the head looking along x."""
    angle = 2 * math.pi * time_s / 4
    ahead, up, dip = 0.08 * math.sin(angle), 0.08 * (1 - math.cos(angle)), 0.04 * (1 - math.cos(angle / 2))
    return {
        "head": {"position": [0.0, 0.0, 1.7 - dip], "quat_wxyz": [1.0, 0.0, 0.0, 0.0]},
        "left_hand": {"position": [0.3 + ahead, 0.25, 1.1 + up - dip]},
        "right_hand": {"position": [0.3 + ahead, -0.25, 1.1 + up - dip]},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connect", default="tcp://127.0.0.1:7470")
    parser.add_argument("--duration", type=float, default=16.0, help="seconds")
    arguments = parser.parse_args()
    with zmq.Context() as context, context.socket(zmq.PUB) as socket:
        socket.linger = 500
        socket.connect(arguments.connect)
        started, engaged = time.monotonic(), True
        while engaged:
            time_s = time.monotonic() - started
            engaged = time_s < arguments.duration  # Falling silent while engaged would make the robot hold.
            socket.send(msgspec.msgpack.encode({"version": 1, "engaged": engaged, **compute_poses(time_s)}))
            time.sleep(1 / RATE_HZ)


if __name__ == "__main__":
    main()
