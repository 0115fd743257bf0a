"""A signal of many trials on one time axis, as its mean and spread."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.alignment import find_anchors
from pliant_recordings.session import SCAN_ROWS, Session

NET_FORCE = "net_force"
"""The norm of the estimated force summed over the sites."""
CONTACT = "contact"
"""The anchor at the first row whose `NET_FORCE` exceeds `CONTACT_FORCE_N`."""
CONTACT_FORCE_N = 10.0
MAX_BINS = 2000


@dataclass(frozen=True)
class MeanCurve:
    """It covers the times that at least half of the trials cover."""

    times_s: Array
    mean: Array
    std: Array
    trial_counts: Array
    unit: str


def find_anchor_time(session: Session, anchor: str) -> float:
    if anchor == CONTACT:
        for times_s, forces in _iterate_values(session, NET_FORCE):
            if (is_contact := forces > CONTACT_FORCE_N).any():
                return float(times_s[is_contact.argmax()])
        raise PliantError(f"{session.path} has no contact above {CONTACT_FORCE_N:g} N to align on.")
    if anchor not in (anchors := find_anchors(session)):
        choices = ", ".join(f'"{name}"' for name in [CONTACT, *anchors][:12])
        raise PliantError(f'{session.path} has no "{anchor}" to align on; choose from {choices}.')
    return anchors[anchor]


def compute_mean_curve(paths: Sequence[Path], signal: str, anchor: str) -> MeanCurve:
    """Average each trial within bins of whole rows, with `anchor` at 0 s, and then average over the trials."""
    spans_s, rates_hz = [], []
    for path in paths:
        with Session(path) as session:
            anchor_s = find_anchor_time(session, anchor)
            spans_s.append((-anchor_s, session.duration_s - anchor_s))
            rates_hz.append(session.rate_hz)
    first_s, last_s = np.min(spans_s), np.max(spans_s)
    step_s = max(math.ceil((last_s - first_s) * min(rates_hz) / MAX_BINS), 1) / min(rates_hz)
    first_bin = math.floor(first_s / step_s) - 1
    times_s = np.arange(first_bin, math.ceil(last_s / step_s) + 2) * step_s
    table = np.full((len(paths), len(times_s)), np.nan)
    for path, (shift_s, _), binned in zip(paths, spans_s, table, strict=True):
        sums, counts = np.zeros((2, len(times_s)))
        with Session(path) as session:
            unit = "N" if signal == NET_FORCE else session.get_channel(signal).units
            for row_times_s, values in _iterate_values(session, signal):
                is_finite = np.isfinite(values)
                bins = np.floor((row_times_s[is_finite] + shift_s) / step_s + 0.499).astype(int) - first_bin
                sums += np.bincount(bins, values[is_finite], len(times_s))
                counts += np.bincount(bins, minlength=len(times_s))
        np.divide(sums, counts, out=binned, where=counts > 0)
    values, trial_counts = np.ma.masked_invalid(table), np.isfinite(table).sum(axis=0)
    is_covered = 2 * trial_counts >= len(paths)
    mean, std = (
        np.where(is_covered, x.filled(np.nan), np.nan) for x in (values.mean(0), values.std(0, ddof=1))
    )
    return MeanCurve(times_s, mean, std, trial_counts, unit)


def _iterate_values(session: Session, signal: str) -> Iterator[tuple[Array, Array]]:
    if signal == NET_FORCE and "estimate/wrench" not in session:
        raise PliantError(f"{session.path} has no estimated forces; choose a channel with --signal.")
    for start in range(0, session.rows, SCAN_ROWS):
        stop = start + SCAN_ROWS
        if signal == NET_FORCE:
            values = np.linalg.norm(session.read("estimate/wrench", start, stop)[..., :3].sum(axis=1), axis=1)
        else:
            values = session.read(session.get_channel(signal).name, start, stop)
        yield session.read_times(start, stop), values.astype(float)
