"""The evaluation as Markdown tables, and the full report with its compared rows and pictures."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from pliant_core.files import replace_content
from pliant_core.policy.bundle import Bundle
from pliant_core.robot import Robot
from pliant_learning.evaluation import Scores, evaluate_policy
from pliant_learning.evaluation.setup import Conditions
from pliant_learning.evaluation.whole_body import Figures

HEADINGS = {
    "e_free_cm": "free, cm",
    "e_force_cm": "pushed, cm",
    "e_imp_cm": "impedance, cm",
    "saturation_pct": "saturation, %",
    "leg_share_pct": "legs' share, %",
    "success_pct": "no fall, %",
    "force_error_n": "force, N",
    "net_force_error_n": "net force, N",
    "false_force_n": "false force, N",
    "interval_coverage_pct": "in interval, %",
    "interval_n": "interval, ± N",
    "shift_cm": "shift, cm",
}
REPORT_FILES = ("evaluation.md", "latent.png", "torque.png", "stiffness.png")
VARIANTS = {
    "full": "full",
    "no-pelvis": "without pelvis forces",
    "stiff": "stiff tracker",
    "upper-body": "upper body only",
}


def format_table(rows: dict[str, tuple[dict[str, float], dict[str, float]]]) -> str:
    """Lay out rows of means and spreads; a figure without a spread stands alone."""

    def format_cell(key: str, means: dict[str, float], spreads: dict[str, float]) -> str:
        if key == "success_pct":
            return f"{means[key]:.1f}"
        digits = 2 if key.endswith(("_cm", "saturation_pct")) else 1
        return f"{means[key]:.{digits}f}" + (f" ± {spreads[key]:.{digits}f}" if key in spreads else "")

    cells = [
        ["", *HEADINGS.values()],
        *([name, *(format_cell(key, *row) for key in HEADINGS)] for name, row in rows.items()),
    ]
    return _format_cells(cells)


def format_whole_body_table(columns: dict[str, Figures]) -> str:
    """Lay out the figures of `WholeBodyEvaluation`, one column per policy."""
    keys = dict.fromkeys(key for figures in columns.values() for key in figures)
    rows = [
        [
            _describe_figure(key),
            *(
                f"{figures[key]:.{1 if key.endswith('_cm') else 0}f}" if key in figures else ""
                for figures in columns.values()
            ),
        ]
        for key in keys
    ]
    return _format_cells([["", *columns], *rows])


def _describe_figure(key: str) -> str:
    *words, unit = key.split("_")
    return " ".join(words) + {"pct": ": success, %", "cm": " error, cm", "mm": ", mm"}[unit]


def _format_cells(cells: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths, strict=False)) + " |" for line in cells)


def format_site_table(scores: Scores) -> str:
    rows = {kind: (means, scores.per_site_spread[kind]) for kind, means in scores.per_site.items()}
    worst = f"The most saturated joint is {scores.worst_joint}, in {scores.worst_joint_saturation_pct:.2f}% of samples."
    return f"{format_table({'all': (scores.overall, scores.spread)} | rows)}\n\n{worst}"


def write_report(
    robot: Robot,
    bundle: Bundle,
    scores: Scores,
    others: list[Bundle],
    output_directory: Path,
    *,
    rollouts: int,
    seed: int,
    conditions: Conditions,
    whole_body: dict[str, Figures],
    report_step: Callable[[str], None],
) -> dict[str, float]:
    """Write `evaluation.md` and three pictures, given the policy's own scores. Returns the further figures."""
    from pliant_learning.evaluation import plots
    from pliant_learning.evaluation.cycles import PERIODS_S, measure_cycle_work
    from pliant_learning.evaluation.latent import probe_latent

    output_directory.mkdir(parents=True, exist_ok=True)
    rng, rows = np.random.default_rng(seed), {format_label(bundle): scores}
    compared = {format_label(other): other for other in others}
    cases = {
        "without residual": (bundle, replace(conditions, with_residual=False)),
        "without encoder": (bundle, replace(conditions, wrench_source="fits")),
        "true force": (bundle, replace(conditions, wrench_source="truth")),
    } | {name: (other, conditions) for name, other in compared.items()}
    for name, (item, item_conditions) in cases.items():
        report_step(name)
        rows[name] = evaluate_policy(robot, item, rollouts, seed, item_conditions)
    report_step("latent, cycles and pictures")
    probe, work = probe_latent(robot, bundle, max(rollouts, 12), seed), measure_cycle_work(robot, bundle, rng)
    plots.plot_latent(probe, output_directory / "latent.png", rng)
    plots.plot_torque(robot, {format_label(bundle): bundle} | compared, output_directory / "torque.png", seed)
    plots.plot_stiffness(robot, bundle, output_directory / "stiffness.png", rng)
    cycles = "\n".join(
        f"- {site}, period {period_s:g} s: {joules.min():.1f} to {joules.max():.1f} J"
        for site, by_period in work.items()
        for period_s, joules in zip(PERIODS_S, by_period, strict=True)
    )
    parts = [
        "# Evaluation",
        f"{rollouts} pairs of rollouts at seed {seed}; means ± standard deviations over the pairs without a fall.",
        format_table({name: (item.overall, item.spread) for name, item in rows.items()}),
        "## By site",
        format_site_table(scores),
        *(
            ("## Shoves, pulls, floors, postures and clips", format_whole_body_table(whole_body))
            if whole_body
            else ()
        ),
        "## Latent and passivity",
        f"A linear probe reads the class of {probe.accuracy_pct:.1f}% of new latents "
        f"({probe.balanced_accuracy_pct:.1f}% as a mean over the classes).",
        f"Work done on the environment per closed cycle of force (negative is absorbed):\n\n{cycles}",
        "![t-SNE of the latent](latent.png)\n![Torque under a pelvis push](torque.png)\n![Stiffness](stiffness.png)",
    ]
    replace_content(output_directory / "evaluation.md", ("\n\n".join(parts) + "\n").encode())
    return {"probe_pct": probe.accuracy_pct} | {
        f"{site}_cycle_work_j": item.max() for site, item in work.items()
    }


def format_label(bundle: Bundle) -> str:
    lineage = bundle.manifest.lineage
    variant = VARIANTS.get(str(lineage[-1].config.get("variant")), "full") if lineage else "full"
    name = re.sub(r"[^\w.-]", "-", bundle.manifest.name)  # It goes into Markdown and a plot's legend.
    if bundle.manifest.external:
        return f"external ({name})"
    return f"{variant} ({name}, {sum(item.samples for item in lineage) / 1e6:.1f} M samples)"
