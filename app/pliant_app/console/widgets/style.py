"""The theme applied to Qt, and short ways to make widgets in it."""

import html
from collections.abc import Callable
from string import Template

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QFont, QIcon, QPalette, QPixmap
from PyQt6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMainWindow,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from pliant_resources import get_resource_path, theme

STRETCH = None
"""In a `make_row` or `make_column`: the space that is left."""
LayoutItem = QWidget | QLayout | None


def apply_theme(app: QApplication) -> None:
    """Give an application Pliant's look."""
    app.setStyle("Fusion")
    font = QFont()
    font.setFamilies(["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"])
    font.setFeature(QFont.Tag("tnum"), 1)  # Live numbers keep their width.
    font.setPixelSize(12)
    app.setFont(font)
    palette = QPalette(QColor(theme.RAISED), QColor(theme.BACKGROUND))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(theme.FAINT))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(theme.ACCENT))
    palette.setColor(QPalette.ColorRole.Link, QColor(theme.ACCENT))
    app.setPalette(palette)
    app.setWindowIcon(QIcon(str(get_resource_path("theme", "icon.svg"))))
    style_sheet = Template(get_resource_path("theme", "console.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(style_sheet.substitute(vars(theme), DIRECTORY=get_resource_path("theme").as_posix()))


def set_role(widget: QWidget, role: str) -> None:
    """Give a widget one of the style sheet's roles."""
    if widget.property("role") != role and (style := widget.style()):
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            style.unpolish(widget)
            style.polish(widget)


def format_tooltip(text: str) -> str:
    """Return a tooltip that wraps, and in which the text is never read as markup."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def set_tooltip(widget: QWidget, text: str) -> None:
    """Give a widget a tooltip of plain text."""
    widget.setToolTip(format_tooltip(text))


def make_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label of plain text. Roles: title, heading, muted, good, warning, error, prompt."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text.upper() if role == "heading" else text)
    widget.setWordWrap(wrap)
    if wrap:  # A long path must not widen its panel.
        widget.setMinimumWidth(40)
    set_role(widget, role)
    return widget


def make_button(
    text: str, slot: Callable[[], object] | None = None, tip: str = "", role: str = ""
) -> QPushButton:
    """Return a button that calls `slot` with no arguments. Roles: primary, flat."""
    widget = _Button(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setAutoDefault(False)
    widget.slot = slot
    set_tooltip(widget, tip)
    set_role(widget, role)
    return widget


def make_swatch(colour: str) -> QIcon:
    """Return a small square of a colour."""
    pixmap = QPixmap(10, 10)
    pixmap.fill(QColor(colour))
    return QIcon(pixmap)


def is_on_screen(widget: QWidget) -> bool:
    """Return whether a widget is visible: it is shown, and its window is not minimised."""
    window = widget.window()
    handle = window.windowHandle() if window else None
    return widget.isVisible() and handle is not None and handle.isExposed()


def make_row(*items: LayoutItem, spacing: int = 6) -> QHBoxLayout:
    """Lay parts out from left to right."""
    layout = QHBoxLayout()
    _fill_layout(layout, items, spacing)
    return layout


def make_column(*items: LayoutItem, spacing: int = 6) -> QVBoxLayout:
    """Lay parts out from the top down."""
    layout = QVBoxLayout()
    _fill_layout(layout, items, spacing)
    return layout


def make_card(*items: LayoutItem, margin: int = 10, spacing: int = 6) -> QFrame:
    """Return a raised panel that holds a column of parts."""
    frame = QFrame()
    set_role(frame, "card")
    layout = make_column(*items, spacing=spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    frame.setLayout(layout)
    return frame


def release_focus(unless: QWidget | None = None) -> None:
    """Clear the keyboard focus, so that Space is HOLD again and letters walk."""
    if (focus := QApplication.focusWidget()) and focus is not unless:
        focus.clearFocus()


def set_stretch_factors(layout: QLayout | None, *factors: int) -> None:
    """Set the stretch factors of a box layout's items, in order."""
    if isinstance(layout, QBoxLayout):
        for index, factor in enumerate(factors):
            layout.setStretch(index, factor)


def make_scroll_area(content: QWidget) -> QScrollArea:
    """Wrap a panel so that a low window scrolls it instead of clipping it."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class ElidedLabel(QLabel):
    """One line of plain text that is elided to its width, with the full text as its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.full_text = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        set_role(self, role)

    def show_text(self, text: str) -> None:
        """Change the text."""
        if text != self.full_text:
            self.full_text = text
            set_tooltip(self, text)
            self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        self.setText(self.fontMetrics().elidedText(self.full_text, Qt.TextElideMode.ElideRight, self.width()))


class _Button(QPushButton):
    slot: Callable[[], object] | None = None

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.clicked.connect(self._call_slot)

    def _call_slot(self) -> None:
        if isinstance(self.window(), QMainWindow):
            release_focus(unless=self)
        if self.slot:
            self.slot()


def _fill_layout(layout: QBoxLayout, items: tuple[LayoutItem, ...], spacing: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
