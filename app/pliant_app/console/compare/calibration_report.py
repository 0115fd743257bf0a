"""What a calibration found: the errors before and after, and each parameter with its uncertainty."""

import math
from collections.abc import Sequence

from PyQt6.QtWidgets import QWidget

from pliant_app.console.formatting import format_number
from pliant_app.console.widgets.style import make_card, make_column, make_label, set_stretch_factors
from pliant_app.console.widgets.table import Cell, Table
from pliant_resources import theme
from pliant_twin.calibration.result import CalibrationReport, Estimate


class CalibrationReportColumn(QWidget):
    """Two tables, which are empty until there is a report."""

    def __init__(self) -> None:
        super().__init__()
        self.errors = Table(
            ("On held-out data", "Before", "After"), "The fit's errors appear here.", selectable=False
        )
        self.errors.setFixedHeight(104)
        self.notes = make_label(role="muted", wrap=True)
        self.parameter_count = make_label("Parameters", "subject")
        self.parameters = Table(
            ("Parameter", "Model", "Fitted ± 95%"), "The fitted parameters appear here.", selectable=False
        )
        layout = make_column(
            make_card(make_label("Before and after", "subject"), self.errors, self.notes, margin=7),
            make_card(self.parameter_count, self.parameters, margin=7),
        )
        set_stretch_factors(layout, 0, 1)
        self.setLayout(layout)
        self.show_report(None)

    def show_report(self, report: CalibrationReport | None) -> None:
        estimates = report.estimates if report else ()
        self.parameters.show_rows(dict(enumerate(_format_parameters(estimates))))
        counts = (
            f": the data determine {sum(estimate.determined for estimate in estimates)} of {len(estimates)}"
        )
        self.parameter_count.setText("Parameters" + counts * bool(report))
        self.errors.show_rows(dict(enumerate(_format_errors(report) if report else ())))
        self.notes.setText("\n".join(report.notes if report else ()))
        self.notes.setVisible(bool(self.notes.text()))


def _format_errors(report: CalibrationReport) -> list[list[Cell]]:
    gap_scale, gap_unit = (1000, "mrad") if report.gap_unit == "rad" else (1, report.gap_unit)
    errors = (
        ("Net force, untouched", report.force_before_n, report.force_after_n, "N"),
        ("Force at a hand, untouched", report.hand_force_before_n, report.hand_force_after_n, "N"),
        ("Gap to the twin", gap_scale * report.gap_before, gap_scale * report.gap_after, gap_unit),
    )
    return [
        [
            name,
            f"{format_number(before)} {unit}",
            (f"{format_number(after)} {unit}", theme.GOOD if after < before else theme.WARNING),
        ]
        for name, before, after, unit in errors
        if before is not None and after is not None
    ]


def _format_parameters(estimates: Sequence[Estimate]) -> list[list[Cell]]:
    """Return a row per parameter. Those of one kind and unit share a heading, which keeps the rows narrow."""
    groups: dict[tuple[str, str], list[Estimate]] = {}
    for estimate in estimates:
        groups.setdefault((estimate.name.partition("/")[0], estimate.unit), []).append(estimate)
    rows: list[list[Cell]] = []
    for (kind, unit), members in groups.items():
        heading = (theme.format_label(kind) + f", {unit}" * bool(unit), theme.ACCENT)
        if "/" in members[0].name:
            rows.append([heading, "", ""])
        for estimate in members:
            member = theme.format_label(estimate.name.partition("/")[2].replace("/", ", "))
            rows.append([member or heading, f"{estimate.before:.3g}", _format_fitted_value(estimate)])
    return rows


def _format_fitted_value(estimate: Estimate) -> Cell:
    if not estimate.determined:
        return "not determined", theme.MUTED
    # The uncertainty is rounded to two significant digits, and the value to match.
    decimals = min(max(1 - math.floor(math.log10(estimate.uncertainty or 1e-9)), 0), 5)
    return f"{estimate.value:z.{decimals}f} ± {estimate.uncertainty:.{decimals}f}"
