"""The pre-flight list."""

from PyQt6.QtWidgets import QGridLayout, QLabel, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.fields import make_checkbox
from pliant_app.console.widgets.style import STRETCH, make_column, make_label, set_role
from pliant_core.control.intents import Confirm
from pliant_core.interfaces.modes import BALANCING


class ChecksPanel(QWidget):
    """Shows each check with what was measured, and takes the operator's word on tether and power cut."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self.lines: list[tuple[QLabel, QLabel, QLabel]] = []
        self.summary = make_label(role="muted", wrap=True)
        self.confirm = make_checkbox("Tether is on, power cut in reach", "Your word lapses at each stop.")
        self.confirm.clicked.connect(self._send_confirmation)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(0)
        self._grid.setColumnStretch(1, 1)
        self.setLayout(
            make_column(make_label("Pre-flight", "heading"), self.summary, self._grid, self.confirm, STRETCH)
        )
        model.changed.connect(self._update_widgets)

    def showEvent(self, event: object) -> None:
        self._update_widgets()

    def _update_widgets(self) -> None:
        if not self.isVisible():
            return
        status = self._model.status
        checks = status.preflight if status else ()
        while len(self.lines) < len(checks):
            mark, name, detail = make_label(), make_label(wrap=True), make_label(role="muted", wrap=True)
            detail.setContentsMargins(0, 0, 0, 7)
            index = 2 * len(self.lines)
            self._grid.addWidget(mark, index, 0)
            self._grid.addWidget(name, index, 1)
            self._grid.addWidget(detail, index + 1, 1)
            self.lines.append((mark, name, detail))
        for index, (mark, name, detail) in enumerate(self.lines):
            for widget in (mark, name, detail):
                widget.setVisible(index < len(checks))
            if index < len(checks):
                check = checks[index]
                mark.setText("✓" if check.passed else "○")
                set_role(mark, "good" if check.passed else "warning")
                name.setText(check.name)
                set_role(name, "" if check.passed else "warning")
                detail.setText(check.detail)

        is_balancing = self._model.mode in BALANCING
        if not checks:
            self.summary.setText("The checks appear once a robot or a twin is connected.")
        elif is_balancing:
            self.summary.setText("As they stood when the robot was engaged.")
        else:
            passed_count = sum(check.passed for check in checks)
            self.summary.setText(f"{passed_count} of {len(checks)} passed. All must pass before Engage.")
        self.confirm.setVisible(self._model.is_hardware)
        self.confirm.setEnabled(status is not None and not is_balancing)
        self.confirm.setChecked(bool(status and status.confirmed))

    def _send_confirmation(self, confirmed: bool) -> None:
        self._model.commands.send_intent(Confirm(confirmed))
