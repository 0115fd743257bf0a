"""The server's process. Its parent writes camera messages to its standard input, and reads its status."""

import asyncio
import gc
import signal
import sys
import threading

import msgspec

from pliant_app.cameras.messages import read_messages
from pliant_app.headset.addresses import parse_address
from pliant_app.headset.messages import HeadsetStatus
from pliant_app.headset.server import HeadsetServer
from pliant_core.control.client import ControllerClient
from pliant_core.robot import Robot


def serve_headset(robot: Robot, controller_url: str, address: str, operator: str) -> None:
    """Serve until SIGTERM, the end of standard input or the controller's end. SIGUSR1 takes over."""
    with ControllerClient(controller_url, "teleop") as client:
        server = HeadsetServer(robot, client, *parse_address(address), operator)
        signal.signal(signal.SIGTERM, lambda *_: server.request_shutdown())
        signal.signal(signal.SIGUSR1, lambda *_: server.request_takeover())
        threading.Thread(target=_receive_pictures, args=(server,), daemon=True).start()
        gc.freeze()  # Otherwise a full collection traverses every imported module, and delays a frame.
        asyncio.run(server.serve(_print_status))


def _receive_pictures(server: HeadsetServer) -> None:
    # At exit, the interpreter would wait for the lock that this thread holds on `sys.stdin`.
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
        for message in read_messages(pipe):
            server.handle_camera_message(message)
    server.request_shutdown()


def _print_status(status: HeadsetStatus) -> None:
    print(msgspec.json.encode(status).decode(), flush=True)
