"""A stream of head and hand poses, from VR or motion capture. docs/teleoperation.md gives the format."""

import threading
import time

import msgspec
import zmq

from pliant_core.control.client import ControllerClient
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.access import UNAUTHORIZED, receive_frame
from pliant_core.link.messages import DECODE_ERRORS
from pliant_core.link.sockets import bind_socket, bound_url, is_readable
from pliant_core.robot import Robot
from pliant_core.teleop.frames import Poses
from pliant_core.teleop.session import TeleopSession

DEFAULT_URL = "tcp://127.0.0.1:7470"
MAX_QUEUED_MESSAGES = 200
POLL_TIMEOUT_MS = 20


class PoseStream:
    """Listens at `url` at once. After `start`, a thread of its own relays each frame to the controller."""

    def __init__(self, robot: Robot, url: str = DEFAULT_URL) -> None:
        self._session = TeleopSession(robot, "the pose stream")
        self._socket = bind_socket(zmq.SUB, url, rcvhwm=MAX_QUEUED_MESSAGES, maxmsgsize=1 << 16)
        self._socket.subscribe(b"")
        self.url = bound_url(self._socket)
        self.error = ""
        """What was wrong with the last message, if anything."""
        self._thread: threading.Thread | None = None
        self._stop_event = threading.Event()

    @property
    def is_engaged(self) -> bool:
        """Whether a person is engaged."""
        return self._session.is_engaged

    def start(self, controller_url: str) -> None:
        """Attach to a controller, which need not be running yet."""
        self._stop_event.clear()
        self._thread = threading.Thread(target=self._relay_frames, args=(controller_url,), daemon=True)
        self._thread.start()

    def receive_poses(self) -> Poses | None:
        """Return the newest valid frame that has arrived, and discard the older ones."""
        newest = None
        for _ in range(MAX_QUEUED_MESSAGES):
            if not is_readable(self._socket):
                break
            frame, is_authorized = receive_frame(self._socket)
            if not is_authorized:
                self.error = f"A pose message was ignored: {UNAUTHORIZED}."
                continue
            try:
                newest, self.error = msgspec.msgpack.decode(frame, type=Poses), ""
            except DECODE_ERRORS as error:
                self.error = f"A pose message was ignored: {error}"
        return newest

    def stop(self) -> None:
        """Let go of the robot, and detach from its controller."""
        self._stop_event.set()
        if self._thread:
            self._thread.join()
        self._session.is_movable = False

    def close(self) -> None:
        """Stop, and close the socket."""
        self.stop()
        self._socket.close()

    def _relay_frames(self, controller_url: str) -> None:
        session = self._session
        try:
            with ControllerClient(controller_url, "teleop") as client:
                while not self._stop_event.is_set():
                    self._socket.poll(POLL_TIMEOUT_MS)
                    for message in client.poll():
                        session.handle_report(message)
                    poses, now_s = self.receive_poses(), time.monotonic()
                    for intent in (
                        session.handle_frame(poses, now_s) if poses else session.check_timeout(now_s)
                    ):
                        client.send(intent)
                for intent in session.release():
                    client.send(intent)
        except PliantError as error:
            self.error = str(error)
