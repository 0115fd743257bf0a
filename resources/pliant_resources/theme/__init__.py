"""Pliant's colours, shared by the window, videos and reports."""

BACKGROUND = "#111418"
VIEW = "#161a20"
PANEL = "#1a1f26"
RAISED = "#262d37"
BORDER = "#333c48"
TEXT = "#e4e8ee"
MUTED = "#939eac"
FAINT = "#5d6774"
ACCENT = "#35bdd0"
GOOD = "#4cc38a"
WARNING = "#f2b13c"
DANGER = "#e5484d"
TRUTH = "#ffffff"
"""What the twin knows, beside what the robot estimates."""

SITE_COLOURS = {
    "left_hand": "#54b3ff",
    "right_hand": "#f09930",
    "left_elbow": "#5f77fd",
    "right_elbow": "#c74624",
    "left_hip": "#42a872",
    "right_hip": "#ae56b1",
    "left_knee": "#c7fae4",
    "right_knee": "#f7db8c",
    "torso": "#9fa1b1",
    "pelvis": "#f1f52e",
}
"""Every pair stays apart for protanopes and deuteranopes too."""
SERIES_COLOURS = tuple(SITE_COLOURS.values())
"""For curves that belong to no site."""
MODE_COLOURS = {
    "damping": FAINT,
    "stand": MUTED,
    "shadow": "#9a8cf0",
    "compliant": ACCENT,
    "hold": WARNING,
    "stopped": DANGER,
}
HEAT_COLOURS = ("#4a5568", "#b8568a", "#f58a3c", "#fdf06a")
"""A scale from nothing to much, rising in lightness."""


def parse_rgb(colour: str) -> tuple[int, int, int]:
    """Return the channels of "#rrggbb", from 0 to 255."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def format_label(name: str) -> str:
    """Return a site's or joint's name as a label: "left_knee_joint" is "Left knee"."""
    return name.removesuffix("_joint").replace("_", " ").capitalize()
