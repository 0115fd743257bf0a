"""The window's button for the headset, with a real server on loopback."""

import json
import ssl

import numpy as np
import psutil
import pytest
import segno
from websockets.sync.client import connect

from console_helpers import click_button, find_clipped_texts, open_console, wait_until_qt
from pliant_app.console.operate.headset_dialog import HeadsetDialog, render_qr_code
from pliant_core.interfaces.modes import Mode
from waiting import filter_running


def test_the_qr_code_has_whole_modules_and_a_quiet_zone(qtbot):
    url = "https://192.168.100.200:7480/#12345678"
    image, expected = render_qr_code(url).toImage(), np.pad(np.array(segno.make_qr(url).matrix), 4)
    scale, remainder = divmod(image.width(), len(expected))
    indices = range(scale // 2, image.width(), scale)
    assert remainder == 0 and scale >= 5
    assert [[image.pixelColor(x, y).black() > 127 for x in indices] for y in indices] == expected.tolist()


@pytest.mark.slow
def test_one_button_serves_and_the_console_takes_over(qtbot, workspace):
    with open_console(qtbot) as window:
        model, drive, headset = window.model, window.operate.drive, window.dispatcher.headset
        model.source.open_source(model.settings)
        wait_until_qt(qtbot, lambda: model.is_movable)
        click_button(qtbot, drive.headset)
        dialog = drive.findChild(HeadsetDialog)
        wait_until_qt(qtbot, lambda: dialog.url.text().startswith("https://127.0.0.1:"))
        code, context = dialog.code.text(), ssl.create_default_context(cafile=workspace / "keys/headset.pem")
        with connect(
            f"{dialog.url.text().replace('https', 'wss')}/control", ssl=context, proxy=None, max_queue=None
        ) as socket:
            socket.send(json.dumps({"type": "login", "code": code}))
            wait_until_qt(
                qtbot, lambda: drive.take_over.isVisible() and "is connected" in dialog.state.text()
            )
            assert dialog.code.text() != code and not find_clipped_texts(window)
            click_button(qtbot, drive.take_over)
            wait_until_qt(qtbot, lambda: model.mode is Mode.HOLD and "Waiting" in dialog.state.text())
            assert json.loads(list(socket)[-1]) == {"type": "refusal", "reason": "The console took over."}
        dialog.address.setText("nowhere")
        dialog.address.returnPressed.emit()
        wait_until_qt(qtbot, lambda: "not an IPv4 address" in dialog.state.text())
        dialog.address.clear()
        click_button(qtbot, dialog.toggle)
        wait_until_qt(qtbot, lambda: headset.status)
        processes = [child for child in psutil.Process().children() if "pliant_app" in child.cmdline()]
    assert processes and not filter_running(processes)
