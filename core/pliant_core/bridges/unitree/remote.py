"""The robot's own hand-held remote, which grants control and stops it."""

from enum import IntFlag

GRANT_TIMEOUT_S = 60.0


class Button(IntFlag):
    """The bits of bytes 2 and 3 of `wireless_remote` that the bridge uses."""

    START = 1 << 2
    SELECT = 1 << 3
    L2 = 1 << 5
    B = 1 << 9


class Remote:
    """Start grants one session of control. Select stops, and so does L2 + B, Unitree's own damping chord."""

    def __init__(self) -> None:
        self.is_stop_pressed = False
        self._is_start_pressed = True  # A button that is stuck, or held as the bridge starts, grants nothing.
        self._granted_s: float | None = None

    def update_buttons(self, remote: bytes, time_s: float) -> None:
        """Update the button states from one state's `wireless_remote` bytes."""
        buttons, chord = int.from_bytes(remote[2:4], "little"), Button.L2 | Button.B
        self.is_stop_pressed = bool(buttons & Button.SELECT) or buttons & chord == chord
        is_start_pressed = bool(buttons & Button.START)
        if is_start_pressed and not self._is_start_pressed:
            self._granted_s = time_s
        self._is_start_pressed = is_start_pressed

    def has_grant(self, time_s: float) -> bool:
        """Return whether Start was pressed within `GRANT_TIMEOUT_S`, and since control last ended."""
        granted_s = self._granted_s
        return granted_s is not None and time_s - granted_s < GRANT_TIMEOUT_S

    def revoke_grant(self) -> None:
        """Invalidate the grant."""
        self._granted_s = None
