"""The dialog that asks for an endpoint's address."""

from PyQt6.QtCore import QSettings
from PyQt6.QtWidgets import QComboBox, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.dialogs import Dialog
from pliant_app.console.widgets.style import STRETCH, make_button, make_label, make_row
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import BRIDGE_URL, TWIN_URL
from pliant_core.link.sockets import normalize_url

MAX_RECENT_URLS = 8


class ConnectDialog(Dialog):
    """Offers the addresses used before, newest first."""

    def __init__(self, parent: QWidget, model: ConsoleModel, ui_settings: QSettings) -> None:
        super().__init__(parent, "Connect")
        self._model, self._ui_settings = model, ui_settings
        self._recent_urls: list[str] = ui_settings.value("addresses", [], list)
        self.address = QComboBox()
        self.address.setEditable(True)
        self.address.setCompleter(None)
        self.address.addItems(dict.fromkeys([*self._recent_urls, BRIDGE_URL, TWIN_URL]))
        self.error_label = make_label(role="error", wrap=True)
        connect_button = make_button("Connect", self.submit_address, role="primary")
        connect_button.setDefault(True)
        self.setMinimumWidth(430)
        self.show_content(
            make_label("Address of a bridge or a twin", "title"),
            self.address,
            make_label(
                "The robot stays limp until you stand it up. An address on another computer needs keys: "
                "run “pliant keys” first.",
                "muted",
                wrap=True,
            ),
            self.error_label,
            make_row(STRETCH, make_button("Cancel", self.close), connect_button),
        )
        if editor := self.address.lineEdit():
            editor.selectAll()

    def submit_address(self) -> None:
        """Connect, or show why the address is invalid."""
        try:
            url = normalize_url(self.address.currentText())
        except PliantError as error:
            self.error_label.setText(str(error))
            return
        self._ui_settings.setValue(
            "addresses", list(dict.fromkeys([url, *self._recent_urls]))[:MAX_RECENT_URLS]
        )
        self._model.source.open_address(url)
        self.close()
