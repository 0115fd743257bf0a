"""The dialog that shows how to pair a headset."""

import segno
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QImage, QPixmap
from PyQt6.QtWidgets import QLabel, QLineEdit, QWidget

from pliant_app.console.headset import HeadsetModel
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.dialogs import Dialog
from pliant_app.console.widgets.fields import make_form
from pliant_app.console.widgets.style import (
    STRETCH,
    make_button,
    make_column,
    make_label,
    make_row,
    set_tooltip,
)
from pliant_app.headset.addresses import get_default_address

QR_SIZE_PX = 222
TEXT_WIDTH_PX = 380


class HeadsetDialog(Dialog):
    """Closing it leaves the server running."""

    def __init__(self, parent: QWidget, model: ConsoleModel, headset: HeadsetModel) -> None:
        super().__init__(parent, "Headset")
        self._headset, self._shown_url = headset, ""
        self.qr_code = QLabel()
        self.qr_code.setFixedSize(QR_SIZE_PX, QR_SIZE_PX)
        self.qr_code.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.url, self.code = make_label(role="title"), make_label(role="title")
        self.other_urls, self.state = make_label(role="muted", wrap=True), make_label(wrap=True)
        self.fingerprint = make_label(role="muted", wrap=True)
        self.fingerprint.setFixedWidth(TEXT_WIDTH_PX)
        self.address = QLineEdit(headset.address)
        self.address.setPlaceholderText(get_default_address())
        set_tooltip(self.address, "HOST:PORT, where 0.0.0.0 is every network. Enter restarts the server.")
        self.address.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A focused field would take Space from HOLD.
        self.address.returnPressed.connect(self._restart_server)
        self.take_over = make_button("Take over", headset.take_over, "Hold, and disconnect the headset.")
        self.toggle = make_button("Stop serving", self._toggle_server)
        close = make_button("Close", self.close)
        for button in (self.take_over, self.toggle, close):
            button.setAutoDefault(False)
        instructions = make_column(
            make_label("Open in the headset's browser", "muted"),
            self.url,
            self.other_urls,
            make_label("Pairing code, for one use", "muted"),
            self.code,
            STRETCH,
            self.fingerprint,
        )
        model.ticked.connect(self._update_widgets)
        self._update_widgets()
        self.show_content(
            make_row(self.qr_code, instructions, spacing=18),
            self.state,
            make_form(("Listen at", self.address)),
            make_row(self.take_over, self.toggle, STRETCH, close),
        )

    def _update_widgets(self) -> None:
        headset, status = self._headset, self._headset.status
        self.toggle.setText("Stop serving" if headset.is_serving else "Serve")
        self.take_over.setEnabled(bool(status and status.operator_host))
        idle_text = "Starting the server…" if headset.is_serving else "Not serving."
        self.state.setText(status.describe_operator() if status else headset.error or idle_text)
        self.url.setText(status.urls[0] if status else "–")
        self.other_urls.setText("\n".join(f"or {url}" for url in status.urls[1:3]) if status else "")
        self.code.setText(status.spaced_code if status else "–")
        digest = status.fingerprint.replace(":", " ") if status else "–"
        self.fingerprint.setText(f"The browser warns of Pliant's own certificate. Its SHA-256:\n{digest}")
        if (url := status.pairing_url if status else "") != self._shown_url:
            self._shown_url = url
            self.qr_code.setPixmap(render_qr_code(url) if url else QPixmap())

    def _toggle_server(self) -> None:
        self._headset.stop_server() if self._headset.is_serving else self._restart_server()

    def _restart_server(self) -> None:
        self._headset.address = self.address.text().strip()
        self._headset.start_server()


def render_qr_code(text: str) -> QPixmap:
    """Return a code of whole pixels per module, with its quiet zone, at most `QR_SIZE_PX` wide."""
    rows = [bytes(0 if is_dark else 255 for is_dark in row) for row in segno.make_qr(text).matrix_iter()]
    pixels, size = b"".join(rows), len(rows)
    image = QImage(pixels, size, size, size, QImage.Format.Format_Grayscale8)
    return QPixmap.fromImage(image.scaledToWidth(QR_SIZE_PX // size * size).copy())
