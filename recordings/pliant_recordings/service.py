"""The recorder's process.

One thread receives from the controller and another writes, so that a stalled disk delays only the writing and
can be reported meanwhile.
"""

import queue
import threading
import time
from contextlib import closing

import numpy as np
from msgspec.structs import replace

from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import RecorderReport
from pliant_core.control.messages import HEARTBEAT_TIMEOUT_S, Event, Report, Status
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.recorder import Item, Recorder
from pliant_recordings.twin_stream import TwinReceiver, TwinRows

WRITE_STALL_S = 0.5
SYNC_STALL_S = 5.0
MAX_BACKLOG_BYTES = 256 << 20
"""About ten minutes of rows. Past it they are dropped, which the session counts as a gap."""
REPORT_PERIOD_S = 0.2
CONNECT_TIMEOUT_S = 60.0
CONTROLLER_TIMEOUT_S = 10.0
CLOSE_TIMEOUT_S = 60.0


class DiskThread:
    """Runs a `Recorder` behind a bounded queue."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._queue: queue.SimpleQueue[Report | Item | None] = queue.SimpleQueue()
        self._queued_bytes = self._taken_bytes = 0
        self._last_write_s = self._last_sync_s = time.monotonic()
        self._exit_event = threading.Event()
        self._crash = ""
        for target in (self._run_write_loop, self._run_sync_loop):
            threading.Thread(target=target, daemon=True).start()

    def enqueue_message(self, message: Report | Item) -> None:
        if size := _get_byte_count(message):
            # A twin's rows are dropped early, so that they never displace the robot's.
            capacity = MAX_BACKLOG_BYTES // (16 if isinstance(message, TwinRows) else 1)
            if self._queued_bytes - self._taken_bytes > capacity:
                return
            self._queued_bytes += size
        self._queue.put(message)

    def get_report(self) -> RecorderReport:
        report, now = self._recorder.report, time.monotonic()
        if self._crash:
            return replace(report, recording=False, error=self._crash)
        if not self._exit_event.is_set() and (
            now - self._last_write_s > WRITE_STALL_S or now - self._last_sync_s > SYNC_STALL_S
        ):
            is_full = self._queued_bytes - self._taken_bytes > MAX_BACKLOG_BYTES
            consequence = "are being lost" if is_full else "wait in memory"
            return replace(report, error=f"The disk has stalled; new rows {consequence}.")
        return report

    def request_shutdown(self) -> None:
        """Request that the backlog be written and the files closed."""
        self._queue.put(None)

    def wait_for_exit(self, timeout_s: float = 0.0) -> bool:
        return self._exit_event.wait(timeout_s)

    def _run_write_loop(self) -> None:
        try:
            while True:
                self._last_write_s = time.monotonic()
                try:
                    message = self._queue.get(timeout=0.03)
                except queue.Empty:
                    self._recorder.run_maintenance()
                    continue
                if message is None:
                    break
                self._recorder.handle_message(message)
                self._taken_bytes += _get_byte_count(message)
                if self._queue.empty():  # A backlog is cleared faster with fewer flushes.
                    self._recorder.run_maintenance()
            self._recorder.close()
        except Exception as error:
            self._crash = f"The recorder failed: {error!r}"
            raise
        finally:
            self._exit_event.set()

    def _run_sync_loop(self) -> None:
        while not self._exit_event.wait(1.0):
            self._recorder.sync_to_disk()
            self._last_sync_s = time.monotonic()


def _get_byte_count(message: Report | Item) -> int:
    if isinstance(message, TwinRows):
        return 1 + len(message.rows) + sum(len(text) for _, text in message.events)
    return message.nbytes if isinstance(message, np.ndarray) else 0


def serve_recorder(url: str, stop_event: threading.Event) -> None:
    """Record the controller at `url` until it closes or times out, or `stop_event` is set."""
    disk = DiskThread(Recorder())
    with ControllerClient(url, role="recorder") as client, closing(TwinReceiver(url)) as twin:
        try:
            _forward_messages(client, twin, disk, stop_event)
        finally:
            disk.request_shutdown()
            deadline = time.monotonic() + CLOSE_TIMEOUT_S
            while not disk.wait_for_exit(REPORT_PERIOD_S) and time.monotonic() < deadline:
                client.send(disk.get_report())
            client.send(disk.get_report())
    if not disk.wait_for_exit():
        raise PliantError(
            f"The disk stalled for {CLOSE_TIMEOUT_S:g} s; the rows that waited for it are lost."
        )


def _forward_messages(
    client: ControllerClient, twin: TwinReceiver, disk: DiskThread, stop_event: threading.Event
) -> None:
    last_message_s = last_report_s = time.monotonic()
    exit_deadline_s = np.inf
    has_connected = is_lost = False
    reported: RecorderReport | None = None
    while not client.closing and not disk.wait_for_exit():
        messages = client.poll(0.05)
        now = time.monotonic()
        for message in [*messages, *twin.receive_packets()]:
            if not isinstance(message, Status):
                disk.enqueue_message(message)
        if messages:
            last_message_s, has_connected, is_lost = now, True, False
        if stop_event.is_set():
            # Allow time for messages in transit, and to detect a timeout.
            exit_deadline_s = min(exit_deadline_s, now + 0.4)
        silent_s = now - last_message_s
        if (
            has_connected
            and not is_lost
            and silent_s > (0.3 if now > exit_deadline_s else HEARTBEAT_TIMEOUT_S)
        ):
            is_lost = True
            disk.enqueue_message(Event(kind="stop", text="The controller stopped answering"))
        if now > exit_deadline_s or (has_connected and silent_s > CONTROLLER_TIMEOUT_S):
            return
        if not has_connected and silent_s > CONNECT_TIMEOUT_S:
            raise PliantError(f"No controller answered at {client.url} in {CONNECT_TIMEOUT_S:g} s.")
        report = replace(disk.get_report(), twin_url=twin.url)
        has_changed = reported is None or replace(reported, rows=report.rows) != report
        if (has_changed or now - last_report_s > REPORT_PERIOD_S) and client.send(report):
            reported, last_report_s = report, now
        if len(messages) < 4:
            time.sleep(0.01)  # Rows are cheaper in batches, and the controller shares these cores.
