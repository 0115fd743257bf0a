"""Inputs that show their value with its unit."""

from collections.abc import Iterable

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QSlider, QWidget

from pliant_app.console.widgets.style import (
    STRETCH,
    make_column,
    make_label,
    make_row,
    make_swatch,
    set_tooltip,
)
from pliant_core.robot import SITES
from pliant_resources import theme


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent | None) -> None:
        """Leave the wheel to the panel: scrolling past a slider must not move a robot."""
        if event:
            event.ignore()


class SliderField(QWidget):
    """A titled slider. Its value is in SI units, and is shown multiplied by `display_scale`."""

    moved = pyqtSignal(float)
    """The operator changed the value."""

    def __init__(
        self,
        title: str,
        limits: tuple[float, float],
        value: float,
        unit: str,
        step: float,
        tip: str,
        display_scale: float = 1.0,
    ) -> None:
        super().__init__()
        self._unit, self._step, self._display_scale = unit, step, display_scale
        self._value_label = make_label()
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName(title)
        self.set_limits(limits)
        self.slider.setPageStep(1)
        self.set_value(value)
        self.slider.valueChanged.connect(self._emit_value)
        self.setLayout(
            make_column(
                make_row(make_label(title, "muted"), STRETCH, self._value_label), self.slider, spacing=0
            )
        )
        set_tooltip(self, tip)

    @property
    def value(self) -> float:
        return self.slider.value() * self._step

    def set_limits(self, limits: tuple[float, float]) -> None:
        """Change the range without emitting `moved`."""
        self.slider.blockSignals(True)
        self.slider.setRange(round(limits[0] / self._step), round(limits[1] / self._step))
        self.slider.blockSignals(False)

    def set_value(self, value: float) -> None:
        """Show a value without emitting `moved`."""
        self.slider.blockSignals(True)
        self.slider.setValue(round(value / self._step))
        self.slider.blockSignals(False)
        self._update_label()

    def _emit_value(self) -> None:
        self._update_label()
        self.moved.emit(self.value)

    def _update_label(self) -> None:
        decimals = 0 if self._step * self._display_scale > 0.5 else 2
        self._value_label.setText(
            f"{self.value * self._display_scale:z.{decimals}f}{' ' * (self._unit != '°')}{self._unit}"
        )


class NumberField(QDoubleSpinBox):
    """A number typed with its unit beside it."""

    def __init__(self, value: float, low: float, high: float, unit: str = "", decimals: int = 0) -> None:
        super().__init__()
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSingleStep(10**-decimals)
        self.setValue(value)
        self.setSuffix(f" {unit}" if unit else "")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(60)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            event.ignore()


class Choice(QComboBox):
    """A list of titles, each of which stands for a value."""

    def __init__(self, options: Iterable[tuple[str, object]] = (), tip: str = "") -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(14)
        for title, value in options:
            self.addItem(title, value)
        set_tooltip(self, tip)

    def select_value(self, value: object) -> None:
        """Select the option that stands for a value, if there is one."""
        self.setCurrentIndex(max(self.findData(value), 0))

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            event.ignore()


def make_checkbox(title: str, tip: str = "") -> QCheckBox:
    """Return a check box that a click does not give the keyboard to."""
    box = QCheckBox(title)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    set_tooltip(box, tip)
    return box


def make_site_choice(selected_site: str) -> Choice:
    """Return a choice of the sites, each with its colour."""
    choice = Choice()
    for site in SITES:
        choice.addItem(make_swatch(theme.SITE_COLOURS[site]), theme.format_label(site), site)
    choice.select_value(selected_site)
    return choice


def make_form(*fields: tuple[str, QWidget]) -> QGridLayout:
    """Lay fields out beside their titles."""
    layout = QGridLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setColumnMinimumWidth(0, 62)
    layout.setColumnStretch(1, 1)
    for line, (title, field) in enumerate(fields):
        field.setAccessibleName(title)
        layout.addWidget(make_label(title, "muted"), line, 0)
        layout.addWidget(field, line, 1)
    return layout
