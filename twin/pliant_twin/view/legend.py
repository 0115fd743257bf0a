"""The legend of an image's marks."""

from collections.abc import Collection

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_resources import theme
from pliant_twin.view.figure import Row, get_finite_signal
from pliant_twin.view.marks import Dot, Label, Lines, Mark
from pliant_twin.view.overlays import COLOURS, draw_arrow

ENTRIES = {
    "forces": ("estimate/wrench", "estimated force"),
    "interval": ("estimate/force_std", "its 95% interval"),
    "truth": ("truth/wrench", "true force"),
    "targets": ("target/position", "virtual target"),
    "residual": ("target/residual_shift", "residual's shift"),
    "balance": ("estimate/foot_wrench", "centre of pressure"),
}
"""By layer: the signal that it draws, and its name."""
LINE_PX = 17.0


def draw_legend(row: Row, layers: Collection[str], ghost: str, heat: str, height: int) -> list[Mark]:
    """Explain, in the bottom left corner, the marks that this row can have, and name a ghost and a heat map."""
    shown = {
        layer: text
        for layer, (path, text) in ENTRIES.items()
        if ("forces" if layer == "interval" else layer) in layers and get_finite_signal(row, path) is not None
    }
    if ghost:
        shown["ghost"] = ghost
    if heat:
        shown["heat"] = heat
    marks: list[Mark] = []
    for line, (layer, text) in enumerate(shown.items()):
        y = height - LINE_PX * (len(shown) - line)
        marks += [
            *_draw_symbol(layer, np.array([22.0, y])),
            Label(34, y - 11, [(text, theme.MUTED)], plate=False),
        ]
    return marks


def _draw_symbol(layer: str, centre: Array) -> list[Mark]:
    half = np.array([10.0, 0.0])
    match layer:
        case "forces":
            return draw_arrow(centre - half, centre + half, COLOURS[0], 3.0)
        case "interval":
            ends = np.array([centre - 0.8 * half, centre + 0.8 * half])
            return [Lines(ends[None], COLOURS[0], 1.5), *(Dot(end, 2.0, COLOURS[0]) for end in ends)]
        case "truth":
            return draw_arrow(centre - half, centre + half, theme.TRUTH, 1.6)
        case "targets":
            return [Dot(centre, 5, COLOURS[0], ring=1.6)]
        case "residual":
            return [Lines(np.array([[centre - half / 2, centre + half / 2]]), theme.ACCENT, 3.0)]
        case "heat":
            positions = np.linspace(centre - 0.8 * half, centre + 0.8 * half, len(theme.HEAT_COLOURS))
            return [
                Dot(position, 3.5, colour)
                for position, colour in zip(positions, theme.HEAT_COLOURS, strict=True)
            ]
        case "balance":
            return [Dot(centre, 4, theme.GOOD)]
    return [Dot(centre, 5, theme.ACCENT, 0.6)]
