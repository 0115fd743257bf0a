"""Assembles the Compare view."""

import time
from pathlib import Path

from PyQt6.QtWidgets import QStackedWidget

from pliant_app.console.compare.calibrate import CalibratePanel
from pliant_app.console.compare.gaps import GapsColumn
from pliant_app.console.compare.live import LivePanel
from pliant_app.console.compare.offline import OfflinePanel, PoliciesPanel, RecordingPanel
from pliant_app.console.compare.viewport import PairViewport
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.page import Page, Panels
from pliant_app.console.widgets.style import is_on_screen

PLOT_INTERVAL_S = 0.2
"""How often the live plots and the ranking are redrawn."""


class CompareView(Page):
    """The current panel selects what the 3D view and the plots show."""

    name = "compare"

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._plotted_at = 0.0
        self.live, self.recording = LivePanel(model), RecordingPanel(model)
        self.policies, self.calibrate = PoliciesPanel(model), CalibratePanel(model)
        self.panels = Panels(
            {
                "Live": self.live,
                "Session": self.recording,
                "Policies": self.policies,
                "Calibrate": self.calibrate,
            }
        )
        self.viewport, self.gaps = PairViewport(model), GapsColumn()
        self._results = QStackedWidget()
        self._results.addWidget(self.gaps)
        self._results.addWidget(self.calibrate.report_column)
        self.set_columns(self.panels, self.viewport, self._results)
        for signal in (self.panels.currentChanged, self.recording.finished, self.policies.finished):
            signal.connect(self._show_current_panel)
        self.live.calibrate.clicked.connect(self.show_calibration)
        self.live.advanced.connect(self._show_live_pair)
        self.viewport.moved.connect(self.gaps.move_cursor)
        self.calibrate.calibrated.connect(self._select_twin)
        self.calibrate.comparison_requested.connect(self._run_fitted_twin)

    @property
    def is_live(self) -> bool:
        return self.viewport.is_live

    def shutdown(self) -> None:
        for part in (self.viewport, self.live, self.recording, self.policies.task_bar, self.calibrate):
            part.shutdown()

    def compare_session(self, session: Path) -> None:
        """Select a session, and show its twin if it holds one."""
        self.panels.show_panel(self.recording)
        self.recording.session.set_paths([session])

    def offer_fit(self, session: Path) -> None:
        """Offer to calibrate from a session."""
        self.panels.show_panel(self.calibrate)
        self.calibrate.sessions.set_paths([session])

    def show_calibration(self) -> None:
        self.panels.show_panel(self.calibrate)

    def _show_current_panel(self) -> None:
        self._results.setCurrentIndex(self.panels.shown is self.calibrate)
        if isinstance(panel := self.panels.shown, OfflinePanel):
            self.gaps.show_pair(panel.pair)
            self.viewport.show_offline(panel.pair, panel.placeholder)
        else:
            self.gaps.show_pair(self.live.pair, live=True)
            self.viewport.show_live()

    def _show_live_pair(self) -> None:
        pair, now = self.live.pair, time.monotonic()
        self.viewport.set_live_pair(pair, self.live.history.latest)
        if self.is_live and (
            pair is None or (is_on_screen(self) and now - self._plotted_at > PLOT_INTERVAL_S)
        ):
            self._plotted_at = now
            self.gaps.show_pair(pair, live=True)

    def _select_twin(self, profile: str) -> None:
        """Make the new twin the one that the next comparison runs."""
        for setup in (self.live.setup, self.recording.setup):
            if setup.isEnabled():
                setup.twin.refresh()
                setup.twin.select_value(profile)

    def _run_fitted_twin(self, session: Path) -> None:
        self.compare_session(session)
        self.recording.start.click()
