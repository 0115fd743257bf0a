"""The policies, each with its evaluation beside that of the one in use, and its lineage."""

from pathlib import Path

from PyQt6.QtWidgets import QWidget
from pyqtgraph import siFormat

from pliant_app.console.formatting import format_duration, format_number, format_policy_title
from pliant_app.console.model import ConsoleModel
from pliant_app.console.train.add_policy import AddPolicyButton
from pliant_app.console.widgets.style import (
    make_button,
    make_card,
    make_column,
    make_label,
    make_row,
    set_stretch_factors,
)
from pliant_app.console.widgets.table import Table
from pliant_app.jobs import PolicyEntry
from pliant_core.policy.bundle import TrainingRecord
from pliant_learning.runs import RunDirectory
from pliant_resources import theme

METRICS = {
    "e_imp_cm": ("Error against the impedance", "cm"),
    "e_free_cm": ("Free tracking error", "cm"),
    "e_force_cm": ("Yield under a push", "cm"),
    "force_error_n": ("Force estimate error", "N"),
    "saturation_pct": ("Saturation", "%"),
    "leg_share_pct": ("Legs' share of the reaction", "%"),
    "success_pct": ("No fall", "%"),
}
MAX_LINEAGE_ROWS = 3


def _format_metric(entry: PolicyEntry | None, key: str) -> str:
    value = entry.manifest.evaluation.get(key) if entry else None
    return "–" if value is None else f"{format_number(value)} {METRICS[key][1]}"


def _format_training_record(training: TrainingRecord) -> str:
    config = training.config
    parts = [format_duration(60 * training.minutes), f"{siFormat(training.samples).strip()} samples"]
    parts += [f"stage {config['stage']}".replace("stage both", "both stages")] if "stage" in config else []
    parts += [f"{len(config['recordings'])} recorded"] if config.get("recordings") else []
    parts += [f"twin {Path(config['twin']).stem}"] if config.get("twin") else []
    return f"{training.run}: {', '.join(parts)}"


def _find_training_twin(entry: PolicyEntry) -> Path | None:
    """Return the calibrated twin of a policy's last run, if it had one and this machine still does."""
    if entry.shipped or entry.manifest.external:
        return None
    twin = RunDirectory(entry.folder.parent).read_config().twin
    return Path(twin) if twin and Path(twin).is_file() else None


class PoliciesPanel(QWidget):
    """Trying a policy on the twin is one click. Hardware takes one only on the hoist, and then shadows it."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._entries: dict[Path, PolicyEntry] = {}
        self.table = Table(("Policy", "Robot", "Error", "No fall"), "No policy yet.")
        self.table.chosen.connect(self._show_policy)
        self.metrics_table = Table(("Evaluation", "Selected", "In use"), selectable=False)
        self.metrics_table.setMinimumHeight(190)
        self.lineage = make_label(role="muted", wrap=True)
        self.try_it = make_button(
            "Try on the twin", self._try_policy, "Run it on the twin that it trained in.", "primary"
        )
        self.load = make_button(
            "Load on the robot", self._load_policy, "Only on the hoist. It then goes through shadow."
        )
        self.add_policy = AddPolicyButton(model)
        listing = make_card(self.table, make_row(self.try_it, self.load), self.add_policy, margin=8)
        details = make_card(self.metrics_table, make_label("Lineage", "heading"), self.lineage, margin=8)
        layout = make_column(listing, details)
        set_stretch_factors(layout, 1, 0)
        self.setLayout(layout)
        self.setMinimumWidth(380)

    def show_policies(self, policies: list[PolicyEntry], select: Path | None = None) -> None:
        """List the policies."""
        self._entries = {entry.folder: entry for entry in policies}
        current = self._get_active_entry()
        self.table.show_rows(
            {
                directory: [
                    (f"{format_policy_title(directory)} (in use)", theme.ACCENT)
                    if entry is current
                    else format_policy_title(directory),
                    entry.manifest.robot,
                    _format_metric(entry, "e_imp_cm"),
                    _format_metric(entry, "success_pct"),
                ]
                for directory, entry in self._entries.items()
            },
            select,
        )
        self._show_policy()

    def _get_active_entry(self) -> PolicyEntry | None:
        description = self._model.description
        return self._entries.get(Path(description.policy)) if description else None

    def _get_selected_entry(self) -> PolicyEntry | None:
        return self._entries.get(self.table.key)

    def _show_policy(self) -> None:
        entry, in_use = self._get_selected_entry(), self._get_active_entry()
        compatible = (
            each
            for each in self._entries.values()
            if entry and each.manifest.robot_hash == entry.manifest.robot_hash
        )
        current = in_use or next((each for each in compatible if each.shipped), None)
        self.metrics_table.setHeaderLabels(("Evaluation", "Selected", "In use" if in_use else "Shipped"))
        self.metrics_table.show_rows(
            {
                key: [title, _format_metric(entry, key), _format_metric(current, key)]
                for key, (title, _) in METRICS.items()
            }
        )
        lineage = entry.manifest.lineage if entry else ()
        earlier = [f"{len(lineage) - MAX_LINEAGE_ROWS} earlier runs, then"] * (
            len(lineage) > MAX_LINEAGE_ROWS
        )
        self.lineage.setText(
            "\n".join(earlier + [_format_training_record(run) for run in lineage[-MAX_LINEAGE_ROWS:]])
        )
        self.try_it.setEnabled(entry is not None)
        self.load.setVisible(self._model.is_hardware)
        self.load.setEnabled(entry is not None)

    def _try_policy(self) -> None:
        if entry := self._get_selected_entry():
            is_compatible = entry.manifest.robot_hash == self._model.robot.hash
            robot = self._model.robot.name if is_compatible else entry.manifest.robot
            self._model.commands.try_policy(entry.folder, robot, _find_training_twin(entry))

    def _load_policy(self) -> None:
        if entry := self._get_selected_entry():
            self._model.commands.load_policy(entry.folder)
