import itertools

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication

from console_helpers import open_console
from pliant_app.console.frame.advice import Step, get_advice, get_offline_advice
from pliant_core.control.messages import Status
from pliant_core.interfaces.modes import Mode

DROPPING_STEPS = {Step.DAMP, Step.HOISTED, Step.CLEAR}


def list_offers():
    offers = {(Step.PROCEED,), (Step.RETRY,), (Step.CONNECT, Step.START_TWIN)}
    for mode, (is_twin, is_confirmed, is_quitting, authority) in itertools.product(
        Mode, itertools.product((False, True), repeat=4)
    ):
        status = Status(mode=mode, confirmed=is_confirmed, quitting=is_quitting)
        offers.add(get_advice(status, is_twin, True, authority).steps)
    return offers | {get_offline_advice("failed", None, False, own_twin).steps for own_twin in (False, True)}


@pytest.mark.parametrize("width", [1280, 1920])
def test_no_dropping_button_overlaps_any_other_or_takes_the_focus(qtbot, width):
    with open_console(qtbot, size=(width, 700)) as window:
        guidance, geometries = window.guidance, []
        for steps in list_offers():
            guidance._show_steps(steps)
            QApplication.sendPostedEvents()
            guidance.layout().activate()
            geometries += [(step, guidance.buttons[step].geometry()) for step in steps]
        assert {step for step, _ in geometries} == set(Step)
        for (clicked, before), (offered, after) in itertools.product(geometries, repeat=2):
            if offered in DROPPING_STEPS and offered is not clicked:
                assert not before.intersects(after), (clicked, offered)
        for widget in (window.bar.stop, *(guidance.buttons[step] for step in DROPPING_STEPS)):
            assert widget.focusPolicy() == Qt.FocusPolicy.NoFocus
