"""The shaded 95% interval around a curve."""

import numpy as np
from PyQt6.QtGui import QColor, QPainterPath
from pyqtgraph import arrayToQPath

from pliant_core.interfaces.arrays import Array
from pliant_resources import theme

MAX_BINS = 150
MIN_PEAK_RATIO = 0.1
"""A curve that stays below this ratio of its chart's minimum range has no band: ten overlapping ones hide all."""


def has_band(values: Array, span: tuple[float, float]) -> bool:
    """Return whether a curve rises far enough, in a chart whose minimum range is `span`, to get a band."""
    return bool((values > MIN_PEAK_RATIO * span[1]).any())


def make_band_path(times: Array, norms: Array, half_widths: Array) -> QPainterPath:
    """Return the area `norms` ± `half_widths`, not below zero, in the data's units. NaN interrupts it."""
    starts = np.arange(0, len(times), -(-len(times) // MAX_BINS))
    lower = np.minimum.reduceat(np.maximum(norms - half_widths, 0), starts)
    upper = np.maximum.reduceat(norms + half_widths, starts)
    centres = (times[starts] + times[np.append(starts[1:], len(times)) - 1]) / 2
    finite, path = np.flatnonzero(np.isfinite(upper)), QPainterPath()
    for run in np.split(finite, np.flatnonzero(np.diff(finite) > 1) + 1):
        if len(run) > 1:
            path.addPath(
                arrayToQPath(
                    np.r_[centres[run], centres[run[::-1]]], np.r_[upper[run], lower[run[::-1]]], "all"
                )
            )
    return path


def make_band_colour(colour: str) -> QColor:
    return QColor(*theme.parse_rgb(colour), 55)
