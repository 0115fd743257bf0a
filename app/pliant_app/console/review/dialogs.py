"""The review's dialogs: a marker's text, a payload, and what to import."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QCompleter, QLineEdit, QWidget

from pliant_app.console.widgets.clip_format import ClipFormatFields
from pliant_app.console.widgets.dialogs import Dialog, choose_path
from pliant_app.console.widgets.fields import Choice, NumberField, make_form, make_site_choice
from pliant_app.console.widgets.style import STRETCH, LayoutItem, make_button, make_label, make_row
from pliant_core.robot import BUILT_IN
from pliant_recordings import Session
from pliant_recordings.alignment import CLOCK, START, find_anchors
from pliant_recordings.report import FIGURE_FORMATS, FORMATS
from pliant_recordings.reports.curves import CONTACT


class _ConfirmDialog(Dialog):
    def show_form(self, verb: str, on_accept: Callable[[], object], *parts: LayoutItem) -> None:
        self.accepted.connect(on_accept)
        confirm = make_button(verb, self.accept, role="primary")
        self.setMinimumWidth(380)
        self.show_content(*parts, make_row(STRETCH, make_button("Cancel", self.reject), confirm))
        confirm.setDefault(True)


class MarkerDialog(_ConfirmDialog):
    def __init__(self, parent: QWidget, time_text: str, slot: Callable[[str], object]) -> None:
        super().__init__(parent, f"Marker at {time_text}")
        self.text = text = QLineEdit()
        text.setPlaceholderText("What happened here?")
        self.show_form("Add", lambda: slot(text.text().strip() or "marker"), text)


class PayloadDialog(_ConfirmDialog):
    def __init__(self, parent: QWidget, slot: Callable[[str, float], object]) -> None:
        super().__init__(parent, "Known payload")
        self.site = site = make_site_choice("pelvis")
        self.mass = mass = NumberField(5, 0.01, 200, "kg", 2)
        advice = make_label(
            "Training takes this weight, hanging still, as all that acts on the robot.", "muted", True
        )
        fields = make_form(("Hangs from", site), ("Mass", mass))
        self.show_form("Label", lambda: slot(site.currentData(), mass.value()), advice, fields)


class ReportDialog(_ConfirmDialog):
    """`slot` gets the suffix, and `write_report`'s align, signals and band. `example` suggests their values."""

    def __init__(
        self, parent: QWidget, session_count: int, example: Session | None, slot: Callable[..., object]
    ) -> None:
        super().__init__(parent, f"Report on {session_count} session{'s' * (session_count != 1)}")
        self._slot = slot
        self.format = Choice((f"{title} ({suffix})", suffix) for suffix, title in FORMATS.items())
        events = [name for name in find_anchors(example) if name != CLOCK] if example else [START]
        self.align = Choice([("the task's start", None), *((name, name) for name in [CONTACT, *events[:50]])])
        self.signal = QLineEdit()
        self.signal.setPlaceholderText("The net estimated force")
        completer = QCompleter(list(example.channels) if example else [], self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.signal.setCompleter(completer)
        self.band = Choice([("standard deviation", "sd"), ("95% confidence interval", "ci")])
        self.format.currentIndexChanged.connect(self._enable_figure_fields)
        self._enable_figure_fields()
        advice = make_label(
            "A table has a row, and a figure a curve, for each task and condition. Excluded trials are left out.",
            "muted",
            True,
        )
        fields = make_form(
            ("Format", self.format), ("Align on", self.align), ("Signal", self.signal), ("Band", self.band)
        )
        self.show_form("Save…", self._submit_form, advice, fields)

    def _enable_figure_fields(self) -> None:
        for field in (self.align, self.signal, self.band):
            field.setEnabled(self.format.currentData() in FIGURE_FORMATS)

    def _submit_form(self) -> None:
        if (suffix := self.format.currentData()) in FIGURE_FORMATS:
            self._slot(
                suffix,
                self.align.currentData(),
                signals=[text] if (text := self.signal.text().strip()) else [],
                band=self.band.currentData(),
            )
        else:
            self._slot(suffix, None)


class DatasetDialog(_ConfirmDialog):
    """`slot` gets `export_dataset`'s task_text and fps."""

    def __init__(self, parent: QWidget, session_count: int, slot: Callable[..., object]) -> None:
        super().__init__(parent, f"LeRobot dataset of {session_count} session{'s' * (session_count != 1)}")
        task_text, fps = QLineEdit(), NumberField(30, 1, 100, "frames/s")
        task_text.setPlaceholderText("Each session's title or task")
        fields = make_form(("Instruction", task_text), ("Rate", fps))
        self.show_form(
            "Save…", lambda: slot(task_text=task_text.text().strip(), fps=round(fps.value())), fields
        )


class ImportDialog(_ConfirmDialog):
    """`slot` gets the source, and `import_log`'s options with the robot by its name."""

    def __init__(self, parent: QWidget, slot: Callable[..., object]) -> None:
        super().__init__(parent, "Import a log or a motion clip")
        self._slot = slot
        self.source, self.mapping, self.robot = QLineEdit(), QLineEdit(), QLineEdit(BUILT_IN)
        self.source.setPlaceholderText("A log, a ROS bag or a clip")
        self.source.setMinimumWidth(290)
        self.mapping.setPlaceholderText("Only if the names do not tell")
        self.topics, self.resample = QLineEdit(), NumberField(0, 0, 10_000, "Hz")
        self.topics.setPlaceholderText("All that Pliant knows")
        self.resample.setSpecialValueText("no")
        self.clip_format = ClipFormatFields()
        fields = make_form(
            (
                "Source",
                _make_row_widget(
                    self.source,
                    make_button("Directory…", self._pick_directory),
                    make_button("File…", self._pick_file),
                ),
            ),
            ("Mapping", _make_row_widget(self.mapping, make_button("File…", self._pick_mapping))),
            ("Robot", self.robot),
            ("A bag's topics", self.topics),
            ("Resample a log", self.resample),
            *self.clip_format.rows,
        )
        self.show_form("Import", self._submit_form, fields)

    def _submit_form(self) -> None:
        source, mapping = (field.text().strip() for field in (self.source, self.mapping))
        if source:
            self._slot(
                Path(source).expanduser(),
                robot=self.robot.text().strip(),
                mapping=Path(mapping).expanduser() if mapping else None,
                topics=self.topics.text().replace(",", " ").split(),
                resample_hz=self.resample.value() or None,
                **self.clip_format.read_options(),
            )

    def _pick_directory(self) -> None:
        choose_path(self, "A log's directory", self._set_source, "directory")

    def _pick_file(self) -> None:
        choose_path(
            self,
            "A log or clip",
            self._set_source,
            filter="Logs and clips (*.csv *.tsv *.txt *.npz *.pkl *.bag *.db3 *.mcap)",
        )

    def _pick_mapping(self) -> None:
        choose_path(self, "A mapping file", self._set_mapping, filter="Mappings (*.toml)")

    def _set_source(self, path: Path) -> None:
        self.source.setText(str(path))

    def _set_mapping(self, path: Path) -> None:
        self.mapping.setText(str(path))


def _make_row_widget(*parts: LayoutItem) -> QWidget:
    widget = QWidget()
    widget.setLayout(make_row(*parts))
    return widget
