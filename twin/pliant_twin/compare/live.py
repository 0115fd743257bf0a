"""A twin beside a running controller. It attaches as an observer, and sends it nothing but a heartbeat."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import zmq
from numpy.lib.recfunctions import repack_fields

from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import RecorderReport
from pliant_core.control.messages import Description, Status
from pliant_core.control.telemetry import Column
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.sockets import connect_socket
from pliant_recordings.metadata import unpack_robot
from pliant_recordings.recorder import build_header
from pliant_recordings.records import get_policy_name
from pliant_recordings.twin_stream import GROUPS, MAX_QUEUED_PACKETS, TICK, TwinEvent, TwinRows
from pliant_twin.compare.comparison import Comparison
from pliant_twin.compare.gaps import GapReport
from pliant_twin.compare.recorded import find_workspace_policy

MAX_BACKLOG_ROWS = 100
"""Older pending rows are skipped, so that a slow machine stays current."""
CONTROLLER_TIMEOUT_S = 15.0
BATCH_PERIOD_S = 0.02
Listener = Callable[[tuple[Column, ...], Array, GapReport], None]


class LiveComparison:
    """Its rows go straight to the recorder, which puts them into the session and the black box."""

    def __init__(self, mode: str, twin: Path | None, policy: Path | None) -> None:
        self._mode, self._twin, self._policy = mode, twin, policy
        self._source: Description | None = None
        self._comparison: Comparison | None = None
        self._recorder = RecorderReport()
        self._recorder_socket: zmq.Socket | None = None
        self._saved_path = ""

    def run_comparison(
        self, url: str, listener: Listener, is_finished: Callable[[], bool]
    ) -> GapReport | None:
        """Pass each batch to `listener` until the controller closes or `is_finished`; return the total gap."""
        last_message_s = time.monotonic()
        try:
            with ControllerClient(url, role="observer") as client:
                while not client.closing and not is_finished():
                    messages = client.poll(0.1)
                    pending_count = sum(
                        len(message) for message in messages if isinstance(message, np.ndarray)
                    )
                    for message in messages:
                        if isinstance(message, np.ndarray):
                            self._process_rows(
                                message, min(max(pending_count - MAX_BACKLOG_ROWS, 0), len(message)), listener
                            )
                            pending_count -= len(message)
                        else:
                            self._handle_message(message)
                    if messages:
                        last_message_s = time.monotonic()
                    elif time.monotonic() - last_message_s > CONTROLLER_TIMEOUT_S:
                        raise PliantError(
                            f"No controller has answered at {url} for {CONTROLLER_TIMEOUT_S:g} s."
                        )
                    time.sleep(BATCH_PERIOD_S)  # Rows are cheaper in batches.
        finally:
            self._connect_to_recorder(RecorderReport())
        return self._build_report(self._comparison, is_total=True) if self._comparison else None

    def _process_rows(self, rows: Array, skip_count: int, listener: Listener) -> None:
        if (comparison := self._comparison) is None:
            return
        reported_count = len(comparison.alarms)
        combined = comparison.process_rows(rows, skip_count)[skip_count:]
        if len(combined):
            self._send_to_recorder(combined, comparison, reported_count)
            listener(comparison.columns, combined, self._build_report(comparison, is_total=False))

    def _send_to_recorder(self, combined: Array, comparison: Comparison, reported_count: int) -> None:
        recorder, compared = self._recorder, combined[np.isfinite(combined["twin/mirror"])]
        if self._recorder_socket is None or not len(compared):
            return
        names = [TICK.name, *(name for name in combined.dtype.names or () if name.startswith(GROUPS))]
        events: list[TwinEvent] = [("drift", text) for _, text in comparison.alarms[reported_count:]]
        if recorder.recording and recorder.path != self._saved_path:
            active_alarms: list[TwinEvent] = [("drift", comparison.drift)] if comparison.drift else []
            events = [("twin", comparison.title), *(events or active_alarms)]
        packet = TwinRows(repack_fields(compared[names]).tobytes(), tuple(events))
        with suppress(zmq.Again):
            self._recorder_socket.send(msgspec.msgpack.encode(packet), zmq.NOBLOCK)
            self._saved_path = recorder.path if recorder.recording else self._saved_path

    def _handle_message(self, message: object) -> None:
        if isinstance(message, Description) and message != self._source:
            self._source, policy = message, Path(message.policy)
            # The controller may run on the robot's computer, whose directories do not exist here.
            local_policy = (
                policy
                if policy.is_absolute() and policy.is_dir()
                else find_workspace_policy(get_policy_name(policy))
            )
            robot = unpack_robot(build_header(message))
            self._comparison = Comparison(
                robot, message.columns, self._mode, self._twin, self._policy or local_policy
            )
        elif isinstance(message, Status):
            self._connect_to_recorder(message.recorder or RecorderReport())

    def _connect_to_recorder(self, recorder: RecorderReport) -> None:
        url, previous_url, self._recorder = recorder.twin_url, self._recorder.twin_url, recorder
        if url != previous_url:
            if self._recorder_socket:
                self._recorder_socket.close()
            self._recorder_socket = (
                connect_socket(zmq.PUSH, url, sndhwm=MAX_QUEUED_PACKETS, immediate=1) if url else None
            )

    def _build_report(self, comparison: Comparison, is_total: bool) -> GapReport:
        return msgspec.structs.replace(comparison.build_report(is_total), saved=self._saved_path)
