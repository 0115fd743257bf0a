"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QMainWindow, QMenu, QWidget

from pliant_app.console.formatting import describe_calibration, format_policy_title
from pliant_app.console.frame.cameras import CamerasDialog
from pliant_app.console.frame.help import show_help
from pliant_app.console.frame.manual import ManualLauncher
from pliant_app.console.frame.mismatch import MismatchDialog
from pliant_app.console.frame.views import TITLES, Views
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.view import OperateView
from pliant_app.console.profile_dialog import ProfileDialog
from pliant_app.console.widgets.dialogs import choose_path
from pliant_app.console.widgets.style import make_label, make_row, set_role, set_tooltip
from pliant_app.screenshots import save_screenshot
from pliant_core import workspace
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot.description import PROFILE_FILE
from pliant_resources import get_resource_path
from pliant_twin.calibration.profiles import list_twins

MAX_CALIBRATION_PX = 720


class Menus(QObject):
    """Everything that has no button of its own, and the shortcuts."""

    connect_requested = pyqtSignal()

    def __init__(self, window: QMainWindow, model: ConsoleModel, views: Views, operate: OperateView) -> None:
        super().__init__(window)
        self._window, self._model, self._views = window, model, views
        self.actions: dict[str, QAction] = {}
        file, source, robot, view, help_menu = (
            self._add_menu(name) for name in ("File", "Source", "Robot", "View", "Help")
        )
        self._add_action(file, "Open a session…", self._choose_session, "Ctrl+O")
        self._add_action(file, "Start or end a recording", model.commands.toggle_recording, "Ctrl+R")
        self._add_action(file, "Put a marker", operate.log.add_marker, "Ctrl+M")
        self._add_action(file, "Save a picture of the window…", self._choose_screenshot_path)
        file.addSeparator()
        self._add_action(file, "Quit", window.close, "Ctrl+Q")

        self._add_action(source, "Connect…", self.connect_requested.emit, "Ctrl+K")
        self._add_action(source, "Own twin", model.source.open_twin)
        self._add_action(source, "Own twin, mismatched…", partial(MismatchDialog, window, model))
        self._twins = QMenu("Own twin, calibrated", source)
        self._twins.aboutToShow.connect(self._list_twins)
        source.addMenu(self._twins)
        self._add_action(source, "Disconnect", model.source.close_source)
        source.addSeparator()
        self._add_action(source, "Cameras…", partial(CamerasDialog, window, model))
        self._add_action(source, "Reset the twin", model.commands.reset_twin)

        self._add_action(robot, "HOLD\tSpace", model.commands.hold_robot)
        self._add_action(robot, "STOP\tF12", model.commands.stop_robot)
        robot.addSeparator()
        self._add_action(robot, "Calibrate", views.show_calibration)
        self._add_action(robot, "Load a policy…", self._choose_policy, "Ctrl+L")
        self._add_action(robot, "Use the shipped policy", partial(model.commands.load_policy, None))
        robot.addSeparator()
        self._robots = QMenu("Change robot", robot)
        self._robots.aboutToShow.connect(self._list_robots)
        robot.addMenu(self._robots)
        self._add_action(robot, "Add a robot…", self._choose_model)
        self._add_action(robot, "Show the profile…", self._show_profile)

        for index, title in enumerate(TITLES):
            self._add_action(view, title, partial(views.show_view, title), f"Ctrl+{index + 1}")
        view.addSeparator()
        operate.scene.fill_menu(view)
        view.addSeparator()
        self._add_action(view, "Full screen", self._toggle_full_screen, "F11")
        self.manual = ManualLauncher(self, model)
        self._add_action(help_menu, "Manual", self.manual.open_manual)
        self._add_action(help_menu, "Keys and gestures", partial(show_help, window), "F1")

        self.calibration, self.policy, self._corner = make_label(), make_label(role="muted"), QWidget()
        layout = make_row(self.calibration, self.policy, spacing=16)
        layout.setContentsMargins(0, 4, 10, 0)
        self._corner.setLayout(layout)
        self._corner_texts: tuple[str, str] | None = None
        model.changed.connect(self._update_widgets)
        self._update_widgets()

    def _add_menu(self, title: str) -> QMenu:
        menu = QMenu(f"&{title}", self._window)
        if bar := self._window.menuBar():
            bar.addMenu(menu)
        return menu

    def _add_action(self, menu: QMenu, title: str, slot: Callable[[], object], keys: str = "") -> None:
        self.actions[title] = action = QAction(title, self)
        action.setShortcut(QKeySequence(keys))
        action.setAutoRepeat(False)
        action.triggered.connect(lambda: slot())
        menu.addAction(action)

    def _update_widgets(self) -> None:
        model = self._model
        self.actions["Reset the twin"].setEnabled(model.is_twin)
        self.actions["Disconnect"].setEnabled(model.source.rig is not None)
        directory = Path(model.description.policy) if model.description else None
        text = "" if directory is None else f"Policy: {format_policy_title(directory)}"
        calibration, role = describe_calibration(model.status if model.description else None)
        if (calibration, text) != self._corner_texts and (bar := self._window.menuBar()):
            self._corner_texts = calibration, text
            self.policy.setText(text)
            set_tooltip(self.policy, str(directory or ""))
            self.calibration.setText(
                bar.fontMetrics().elidedText(calibration, Qt.TextElideMode.ElideRight, MAX_CALIBRATION_PX)
            )
            set_role(self.calibration, role)
            set_tooltip(self.calibration, f"{calibration}. See Robot ▸ Calibrate.")
            self._corner.adjustSize()
            bar.setCornerWidget(self._corner)  # The bar measures its corner only when it is set.

    def _choose_session(self) -> None:
        start = workspace.ensure_directory("sessions")
        choose_path(
            self._window, "Open a session", self._views.open_session, "open", start, "Sessions (*.h5)"
        )

    def _choose_screenshot_path(self) -> None:
        screenshot = self._window.grab()

        def save_to_path(path: Path) -> None:
            path = path.with_suffix(path.suffix or ".png")
            try:
                save_screenshot(path, screenshot.save)
            except PliantError as error:
                self._model.notice_posted.emit("error", str(error))
            else:
                self._model.notice_posted.emit("info", f"Saved {path}.")

        choose_path(
            self._window, "Save a picture", save_to_path, "save", Path.home() / "pliant.png", "PNG (*.png)"
        )

    def _choose_policy(self) -> None:
        start = workspace.ensure_directory("runs")
        choose_path(self._window, "Choose a policy's directory", self._load_policy, "directory", start)

    def _load_policy(self, directory: Path) -> None:
        """Load a bundle, or the bundle inside a run directory."""
        self._model.commands.load_policy(
            directory / "policy" if (directory / "policy").is_dir() else directory
        )

    def _list_robots(self) -> None:
        self._robots.clear()
        for parent_directory in (get_resource_path("robots"), workspace.ensure_directory("robots")):
            for profile in sorted(parent_directory.glob(f"*/{PROFILE_FILE}")):
                name = profile.parent.name
                self._robots.addAction(name.replace("&", "&&"), partial(self._model.source.open_robot, name))

    def _list_twins(self) -> None:
        self._twins.clear()
        for path in list_twins(self._model.robot):
            self._twins.addAction(path.stem.replace("&", "&&"), partial(self._model.source.open_twin, path))
        if self._twins.isEmpty() and (hint := self._twins.addAction("None yet: see Compare ▸ Calibrate")):
            hint.setEnabled(False)

    def _choose_model(self) -> None:
        models = "Models (*.xml *.urdf *.mjcf)"
        choose_path(self._window, "Add a robot from its MJCF or URDF", self._show_profile, filter=models)

    def _show_profile(self, model_path: Path | None = None) -> None:
        ProfileDialog(self._window, self._model, model_path)

    def _toggle_full_screen(self) -> None:
        self._window.showNormal() if self._window.isFullScreen() else self._window.showFullScreen()
