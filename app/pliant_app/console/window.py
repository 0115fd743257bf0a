"""The main window, which only assembles its parts."""

from PyQt6.QtCore import QCoreApplication, QSettings, Qt
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QMainWindow, QWidget

from pliant_app.console.frame.advice import Step
from pliant_app.console.frame.connect import ConnectDialog
from pliant_app.console.frame.guidance import Guidance
from pliant_app.console.frame.menus import Menus
from pliant_app.console.frame.notices import Notices
from pliant_app.console.frame.top_bar import TopBar
from pliant_app.console.frame.views import Views
from pliant_app.console.input_dispatcher import InputDispatcher
from pliant_app.console.keys import KeyFilter
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.view import OperateView
from pliant_app.console.widgets.style import make_column, make_row
from pliant_app.rig import RigSettings
from pliant_core.control.intents import Quit
from pliant_core.workspace import get_workspace

DEFAULT_SIZE = (1440, 860)


class Window(QMainWindow):
    """The console. It has no source until `model.source.open_source` is called."""

    def __init__(self, settings: RigSettings) -> None:
        super().__init__()
        self.ui_settings = QSettings(str(get_workspace() / "console.ini"), QSettings.Format.IniFormat)
        self.model = model = ConsoleModel(settings, self)
        self.keys = KeyFilter(model, self, self._is_robot_visible)
        self.dispatcher = InputDispatcher(model, self.keys)
        self.bar, self.guidance = TopBar(model), Guidance(model, self._is_robot_visible)
        self.operate = OperateView(model, self.dispatcher)
        self.views = Views(model, self.operate, self.ui_settings)
        self.notices = Notices(model, self.views)
        self.menus = Menus(self, model, self.views, self.operate)
        self.is_closed = self._is_forced_close = self._is_awaiting_hoist = False

        tab_row = make_row(self.views.tabs, self.guidance, spacing=10)
        tab_row.setStretch(1, 1)
        body = make_column(tab_row, self.views)
        body.setStretch(1, 1)
        body.setContentsMargins(6, 6, 6, 6)
        centre = QWidget()
        centre.setLayout(make_column(self.bar, body, spacing=0))
        self.setCentralWidget(centre)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.operate.scene.setFocus()

        self.guidance.connect_requested.connect(self.ask_address)
        self.menus.connect_requested.connect(self.ask_address)
        self.guidance.close_requested.connect(self.force_close)
        self.views.currentChanged.connect(self.notices.raise_)  # The stack raises the view that it shows.
        self.notices.review_requested.connect(self.views.open_session)
        self.guidance.buttons[Step.RESUME].clicked.connect(self._cancel_close)
        model.changed.connect(self._handle_model_change)
        if app := QCoreApplication.instance():
            app.installEventFilter(self.keys)
        self._handle_model_change()
        if not self.restoreGeometry(self.ui_settings.value("window", b"")) and (screen := self.screen()):
            available_size = screen.availableSize()
            self.resize(
                min(DEFAULT_SIZE[0], available_size.width()), min(DEFAULT_SIZE[1], available_size.height())
            )

    def ask_address(self) -> ConnectDialog:
        """Open the dialog that connects to an address."""
        return ConnectDialog(self, self.model, self.ui_settings)

    def force_close(self) -> None:
        """Close at once. A balancing real robot stays in hold, under its controller."""
        self._is_forced_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        model = self.model
        if event and model.is_balancing_hardware and not (self._is_forced_close or model.settings.attach):
            event.ignore()
            self._is_awaiting_hoist = True
            model.motion_halted.emit()
            model.commands.send_intent(Quit())
        elif not self.is_closed:
            self.is_closed = True
            self.ui_settings.setValue("window", self.saveGeometry())
            self.hide()
            if app := QCoreApplication.instance():
                app.removeEventFilter(self.keys)
            try:
                model.source.shutdown()
            finally:
                self.dispatcher.shutdown()
                self.views.shutdown()
                self.menus.manual.shutdown()
            self.ui_settings.sync()

    def _cancel_close(self) -> None:
        self._is_awaiting_hoist = False

    def _is_robot_visible(self) -> bool:
        return self.views.is_robot_visible

    def _handle_model_change(self) -> None:
        model = self.model
        source = "" if model.description is None else " · HARDWARE" if model.is_hardware else " · twin"
        self.setWindowTitle(f"Pliant{source}")
        # A controller also ends by itself, when its endpoint does; then the window stays.
        if self._is_awaiting_hoist and model.source.is_finished:
            self.close()
