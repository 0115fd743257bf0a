"""The four views."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import QSettings, Qt
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import QStackedWidget, QTabBar

from pliant_app.console.compare.view import CompareView
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.view import OperateView
from pliant_app.console.review import ReviewView
from pliant_app.console.train.view import TrainView
from pliant_app.console.widgets.page import Page
from pliant_app.console.widgets.style import format_tooltip, make_swatch, release_focus
from pliant_resources import theme

TITLES = ("Operate", "Compare", "Review", "Train")


class Views(QStackedWidget):
    """A view has `save_state`, `restore_state` and `shutdown`.

    All are built at the start: later, that would keep HOLD and STOP waiting.
    """

    def __init__(self, model: ConsoleModel, operate: OperateView, ui_settings: QSettings) -> None:
        super().__init__()
        self._ui_settings = ui_settings
        self.compare, self.review, self.train = CompareView(model), ReviewView(), TrainView(model)
        self._views: list[Page | ReviewView] = [operate, self.compare, self.review, self.train]
        self.tabs = QTabBar()
        self.tabs.setObjectName("views")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setUsesScrollButtons(False)
        for index, (title, view) in enumerate(zip(TITLES, self._views, strict=True)):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, f"Ctrl+{index + 1}")
            view.restore_state(ui_settings)
            self.addWidget(view)
        self.tabs.currentChanged.connect(self._switch_view)
        self.review.session_forwarded.connect(self._forward_session)
        self.compare.live.alarmed.connect(self._show_drift_alarm)
        self.compare.calibrate.calibrated.connect(self.train.use_twin)
        model.policy_tried.connect(partial(self.show_view, "Operate"))

    @property
    def title(self) -> str:
        return TITLES[self.tabs.currentIndex()]

    @property
    def is_robot_visible(self) -> bool:
        """Whether the operator can see what a walking key would do."""
        return self.title == "Operate" or (self.title == "Compare" and self.compare.is_live)

    def preload_content(self) -> None:
        """Style and lay out every view and panel now, so that turning to one is quick."""
        self.review.refresh_library()
        for view in self._views:
            view.grab()

    def show_view(self, title: str) -> None:
        self.tabs.setCurrentIndex(TITLES.index(title))

    def show_calibration(self) -> None:
        self.show_view("Compare")
        self.compare.show_calibration()

    def open_session(self, session: Path) -> None:
        """Show a session in the Review view."""
        self.show_view("Review")
        self.review.open_session(session)

    def shutdown(self) -> None:
        """Remember each view's layout, and end its threads and processes."""
        for view in self._views:
            view.save_state(self._ui_settings)
            view.shutdown()

    def _switch_view(self, index: int) -> None:
        self.setCurrentIndex(index)
        release_focus(unless=self.tabs)

    def _forward_session(self, purpose: str, session: Path) -> None:
        self.show_view("Train" if purpose == "practise" else "Compare")
        handlers = {
            "compare": self.compare.compare_session,
            "fit": self.compare.offer_fit,
            "practise": self.train.add_recording,
        }
        handlers[purpose](session)

    def _show_drift_alarm(self, alarm: str) -> None:
        """Mark the Compare tab while the alarm is active, so that it is visible from every view."""
        index = TITLES.index("Compare")
        self.tabs.setTabIcon(index, make_swatch(theme.WARNING) if alarm else QIcon())
        self.tabs.setTabToolTip(index, format_tooltip(alarm or f"Ctrl+{index + 1}"))
