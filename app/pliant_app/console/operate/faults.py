"""The control that injects a fault into the twin."""

from PyQt6.QtWidgets import QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.fields import Choice, make_form
from pliant_app.console.widgets.style import make_button, make_column, make_label, make_row
from pliant_core.link.messages import FAULTS, JOINT_FAULTS, Fault


class FaultControl(QWidget):
    """Injects one fault at a time, so that a lab can rehearse the response. It is visible only on a twin."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self.kind, self.joint = Choice((kind, kind) for kind in FAULTS), Choice(())
        self.description = make_label(role="muted", wrap=True)
        self.inject = make_button(
            "Inject", self._inject_fault, "It stays until you remove it, also after a reset."
        )
        self.remove = make_button("Remove", self._remove_fault, "Remove the twin's fault, if it has one.")
        self.setLayout(
            make_column(
                make_label("Rehearse a fault", "heading"),
                make_form(("Fault", self.kind), ("Joint", self.joint)),
                self.description,
                make_row(self.inject, self.remove),
            )
        )
        self.kind.currentIndexChanged.connect(self._describe_kind)
        model.changed.connect(self._update_visibility)
        model.source_replaced.connect(self._list_joints)
        self._list_joints()
        self._describe_kind()
        self.hide()

    def _list_joints(self) -> None:
        self.joint.clear()
        for name in self._model.robot.joints:
            self.joint.addItem(name.removesuffix("_joint"), name)

    def _describe_kind(self) -> None:
        self.description.setText(FAULTS[self.kind.currentData()])
        self.joint.setEnabled(self.kind.currentData() in JOINT_FAULTS)

    def _update_visibility(self) -> None:
        self.setVisible(self._model.is_twin)

    def _inject_fault(self) -> None:
        kind = self.kind.currentData()
        joint = self.joint.currentData() if kind in JOINT_FAULTS else ""
        self._model.commands.send_to_twin(Fault(kind, joint))
        self._model.notice_posted.emit(
            "info", f"Injecting the fault {kind}{f' at {joint}' if joint else ''}."
        )

    def _remove_fault(self) -> None:
        self._model.commands.send_to_twin(Fault())
        self._model.notice_posted.emit("info", "Removing the twin's fault.")
