"""A form for a task's parameters."""

from collections.abc import Callable, Sequence

from PyQt6.QtWidgets import QGridLayout, QLineEdit, QWidget

from pliant_app.console.widgets.fields import Choice, NumberField, make_checkbox, make_form
from pliant_app.console.widgets.style import make_column, make_label, set_tooltip
from pliant_core.tasks.records import Parameter, Setting
from pliant_resources import theme


class TaskForm(QWidget):
    """One field for each parameter, limited to its range."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], Setting]] = {}
        lists, lines = make_column(), []
        for parameter in parameters:
            self.fields[parameter.name], self._readers[parameter.name] = field, _ = _make_field(parameter)
            set_tooltip(field, parameter.description)
            if parameter.several:
                lists.addLayout(make_column(make_label(_format_title(parameter), "muted"), field, spacing=3))
            else:
                lines.append((_format_title(parameter), field))
        self.setLayout(make_column(lists, make_form(*lines)))

    def read_settings(self) -> dict[str, Setting]:
        """Return what the fields hold."""
        return {name: read() for name, read in self._readers.items()}


def _format_title(parameter: Parameter) -> str:
    unit = parameter.unit.lower().replace("/", "_").replace(" ", "_").replace("°", "deg").replace("%", "pct")
    return theme.format_label(parameter.name.removesuffix(f"_{unit}"))


def _make_field(parameter: Parameter) -> tuple[QWidget, Callable[[], Setting]]:
    default = parameter.default
    if not isinstance(default, str):
        low, high = parameter.low or 0.0, 1e6 if parameter.high is None else parameter.high
        decimals = max(len(f"{number:g}".partition(".")[2]) for number in (default, low, min(high, 1e5)))
        number = NumberField(default, low, high, parameter.unit, max(decimals, bool(parameter.unit)))
        return number, number.value
    if parameter.several:
        boxes, panel, grid = {}, QWidget(), QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for index, option in enumerate(parameter.choices):
            boxes[option] = box = make_checkbox(theme.format_label(option))
            box.setChecked(option in default.replace(" ", "").split(","))
            grid.addWidget(box, *divmod(index, 2))
        panel.setLayout(grid)
        return panel, lambda: ",".join(option for option, box in boxes.items() if box.isChecked())
    if parameter.choices:
        choice = Choice((theme.format_label(option), option) for option in parameter.choices)
        choice.select_value(default)
        return choice, choice.currentData
    line = QLineEdit(default)
    line.setPlaceholderText("None")
    return line, lambda: line.text().strip()
