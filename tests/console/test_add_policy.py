from PyQt6.QtWidgets import QFileDialog, QLineEdit

from console_helpers import click_button, find_clipped_texts, open_console, open_view, wait_until_qt
from external_policy import write_policy_files


def test_an_added_policy_is_listed_and_selected(qtbot, tmp_path, workspace):
    paths = write_policy_files(tmp_path)
    with open_console(qtbot) as window:
        panel = open_view(window, "Train").policies
        click_button(qtbot, panel.add_policy.button)
        for path in paths:
            (dialog,) = (dialog for dialog in panel.findChildren(QFileDialog) if dialog.isVisible())
            dialog.setDirectory(str(path.parent))
            dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
            dialog.accept()
        wait_until_qt(qtbot, lambda: panel.table.key == workspace / "policies/tiny")
        assert not find_clipped_texts(window)
