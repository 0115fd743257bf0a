"""The frame that the views share: panels in tabs, a large middle, and a column of plots."""

from PyQt6.QtCore import QSettings, Qt
from PyQt6.QtWidgets import QSplitter, QTabWidget, QWidget

from pliant_app.console.widgets.style import make_card, make_scroll_area, release_focus


class Panels(QTabWidget):
    """Tabs whose panels scroll when the window is low."""

    def __init__(self, panels: dict[str, QWidget]) -> None:
        super().__init__()
        self._panels = list(panels.values())
        for title, panel in panels.items():
            if layout := panel.layout():
                layout.setContentsMargins(10, 10, 10, 6)
            self.addTab(make_scroll_area(panel), title)
        self.currentChanged.connect(self._release_focus)
        self.setUsesScrollButtons(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if bar := self.tabBar():
            bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def shown(self) -> QWidget:
        return self._panels[self.currentIndex()]

    def show_panel(self, panel: QWidget) -> None:
        """Show one of the panels."""
        self.setCurrentIndex(self._panels.index(panel))

    def _release_focus(self) -> None:
        release_focus(unless=self.tabBar())


class Page(QSplitter):
    """Three columns, whose widths are remembered under the page's `name`."""

    name = ""

    def set_columns(self, left: QWidget, middle: QWidget, right: QWidget) -> None:
        """Fill the columns."""
        side = make_card(left, margin=0)
        side.setMinimumWidth(286)
        for index, (part, stretch) in enumerate(((side, 0), (middle, 3), (right, 2))):
            self.addWidget(part)
            self.setStretchFactor(index, stretch)
        self.setChildrenCollapsible(False)
        self.setSizes([290, 620, 430])

    def shutdown(self) -> None:
        """End its threads and processes."""
        raise NotImplementedError

    def save_state(self, ui_settings: QSettings) -> None:
        ui_settings.setValue(f"{self.name}/columns", self.saveState())

    def restore_state(self, ui_settings: QSettings) -> None:
        if columns := ui_settings.value(f"{self.name}/columns"):
            self.restoreState(columns)
