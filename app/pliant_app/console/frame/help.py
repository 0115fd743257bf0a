"""The dialog of keys and gestures."""

from importlib.metadata import version

from PyQt6.QtWidgets import QWidget

from pliant_app.console.widgets.dialogs import Dialog
from pliant_app.console.widgets.fields import make_form
from pliant_app.console.widgets.style import STRETCH, make_button, make_label, make_row
from pliant_core.workspace import get_workspace

KEYS = {
    "Space or Esc": "HOLD: abort the task, stop walking, keep balancing",
    "F12": "STOP: damp every motor; a standing robot falls",
    "W S, or ↑ ↓": "Walk forward and back",
    "A D": "Step to the left and right",
    "Q E, or ← →": "Turn",
    "Ctrl+R": "Start or end a recording",
    "Ctrl+M": "Put a marker on the timeline",
    "Ctrl+1 to Ctrl+4": "Operate, Compare, Review, Train",
    "Drag the robot": "Pull the twin with a spring",
    "Drag elsewhere": "Orbit; with Shift, pan. The wheel zooms",
    "Double click": "Reset the camera",
    "Right click": "Viewpoints and overlays",
}


def show_help(parent: QWidget) -> None:
    """Open the dialog."""
    dialog = Dialog(parent, "Keys and gestures")
    dialog.show_content(
        make_label(f"Pliant {version('pliant')}", "title"),
        make_form(*((keys, make_label(effect)) for keys, effect in KEYS.items())),
        make_label("While you type, Space is a space; Esc and F12 still work.", "muted"),
        make_label(f"Workspace: {get_workspace()}", "muted", wrap=True),
        make_row(STRETCH, make_button("Close", dialog.close)),
    )
