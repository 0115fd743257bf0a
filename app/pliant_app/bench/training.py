"""Training and evaluation."""

import io
import os
import subprocess
import sys
import time
from contextlib import redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING

from pliant_app.bench.row import Row
from pliant_app.jobs import has_training_dependencies
from pliant_core.policy.bundle import load_bundle
from pliant_core.robot import load_robot

if TYPE_CHECKING:
    from pliant_learning.training.benchmark import CurvePoint

MAX_TRAINING_MINUTES = 6.0


def measure_training() -> list[Row]:
    """Time the evaluation as a command, and training to a fixed score beside rsl-rl-lib, if that is installed."""
    help_s = min(_time_command("--help") for _ in range(5))
    rows = [
        Row(name="`pliant --help`", value=help_s, unit="s", goal="≤ 0.3 s"),
        Row(name="`pliant evaluate`, 100 pairs", value=_time_command("evaluate"), unit="s", goal="≤ 30 s"),
    ]
    if not has_training_dependencies():
        return rows
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from pliant_learning.training.benchmark import TARGETS_PCT, TrainingBenchmark

    robot, core_count = load_robot(), os.process_cpu_count() or 1
    benchmark = TrainingBenchmark(robot, load_bundle(None, robot), core_count, MAX_TRAINING_MINUTES)
    rows.append(
        Row(
            name=f"rollouts on {core_count} cores",
            value=benchmark.measure_rollout_rate(core_count),
            unit="samples/s",
            peer=f"{core_count} × one core",
            peer_value=core_count * benchmark.measure_rollout_rate(1),
            goal="≥ 0.7 ×",
        )
    )
    own_curve = benchmark.measure_own_curve()
    with redirect_stdout(io.StringIO()):  # The peer prints its networks.
        peer_curves = benchmark.measure_peer_curves()
    for target_pct in TARGETS_PCT:
        minutes, remark = _find_crossing(own_curve, target_pct)
        name = f"training until {target_pct:.0f}% without a fall{remark}"
        row = Row(name=name, value=minutes, unit="min", goal="≤ 0.5 ×")
        crossings = {settings: _find_crossing(curve, target_pct) for settings, curve in peer_curves.items()}
        rows += [
            replace(row, peer=f"rsl-rl-lib with {settings}{peer_remark}", peer_value=peer_minutes)
            for settings, (peer_minutes, peer_remark) in crossings.items()
        ] or [row]
    return rows


def _find_crossing(curve: list[CurvePoint], target_pct: float) -> tuple[float, str]:
    """Return the minutes until `target_pct`, or else those of the whole curve with a remark that says so."""
    for point in curve:
        if point.success_pct >= target_pct:
            return point.minutes, ""
    return curve[-1].minutes, f" (stopped at {curve[-1].success_pct:.0f}%)"


def _time_command(*arguments: str) -> float:
    start_s = time.perf_counter()
    subprocess.run([sys.executable, "-m", "pliant_app", *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start_s
