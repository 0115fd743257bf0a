"""Two policies on identical twins, under the same push."""

from pathlib import Path

import numpy as np

from pliant_core.command import RANGES, Command
from pliant_core.control.telemetry import Column, make_row_dtype
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.bundle import load_bundle
from pliant_core.robot import SITES, Robot
from pliant_core.robot.calibration import NOMINAL, load_calibration
from pliant_recordings import Header
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.twin_stream import PREFIX, make_source_columns
from pliant_twin.compare.duel_report import DuelReport
from pliant_twin.compare.recorded import create_session
from pliant_twin.compare.rows import add_twin_columns, fill_gaps
from pliant_twin.compare.twins import ControlledTwin
from pliant_twin.world.world import World

PUSH_TIMES_S, PUSH_FRACTIONS = (0.0, 1.0, 2.0, 5.0, 6.0, 7.0), (0, 0, 1, 1, 0, 0)
"""Rest, ramp, hold, release and rest."""
MAX_STIFFNESS_COMMAND = Command(
    hand_stiffness=RANGES["hand_stiffness"][1], pelvis_stiffness=RANGES["pelvis_stiffness"][1]
)


def run_duel(
    robot: Robot,
    first: Path | None = None,
    second: Path | None = None,
    site: str = "left_hand",
    force: tuple[float, float, float] = (20.0, 0.0, 0.0),
    stiff_second: bool = False,
    output: Path | None = None,
    progress: Progress = ignore_progress,
    twin: Path | None = None,
) -> tuple[Array, DuelReport]:
    """Return rows with the second policy under `twin/`. None is the shipped policy.

    `force` is in N, in the heading frame. With `stiff_second`, the second is commanded its highest stiffness.
    """
    if site not in SITES:
        raise PliantError(f'No site "{site}"; choose from {", ".join(SITES)}.')
    if not np.linalg.norm(force) <= robot.mass * GRAVITY:
        raise PliantError(f"A push may be at most the robot's weight, {robot.mass * GRAVITY:.0f} N.")
    physics, joint_count = load_calibration(twin, robot) if twin else NOMINAL, len(robot.joints)
    bundles = [load_bundle(directory, robot) for directory in (first, second)]
    commands = [
        Command().clip_to_ranges(robot),
        (MAX_STIFFNESS_COMMAND if stiff_second else Command()).clip_to_ranges(robot),
    ]
    columns = add_twin_columns(
        (Column("time_s", "s", dtype="<f8"), *make_source_columns(joint_count)), joint_count
    )
    rows = np.zeros(round(PUSH_TIMES_S[-1] / TICK_S), make_row_dtype(columns))
    times = rows["time_s"] = TICK_S * np.arange(len(rows))
    wrenches = np.zeros((len(rows), len(SITES), 6))
    wrenches[:, SITES.index(site), :3] = np.outer(np.interp(times, PUSH_TIMES_S, PUSH_FRACTIONS), force)

    shifts, peaks, falls = [], [], []
    for side, (bundle, command, prefix) in enumerate(zip(bundles, commands, ("", PREFIX), strict=True)):
        simulation, positions, has_fallen = (
            ControlledTwin(robot, physics, bundle),
            np.empty((len(rows), 3)),
            False,
        )
        for index, (row, wrench) in enumerate(zip(rows, wrenches, strict=True)):
            simulation.step(command, wrench, row, prefix)
            positions[index], has_fallen = (
                _get_site_position(simulation.replica.world, site),
                has_fallen or simulation.has_fallen,
            )
            if index % 100 == 0:
                progress((side + index / len(rows)) / 2)
        before, held = (
            positions[(end - span <= times) & (times < end)].mean(axis=0) for end, span in ((1, 0.2), (5, 1))
        )
        shifts.append(float(np.linalg.norm(held - before)))
        peaks.append(float((np.abs(rows[prefix + "state/tau"]) / robot.torque_limit).max()))
        falls.append(has_fallen)
    rows["twin/mirror"] = 1
    fill_gaps(rows)
    if output:
        with create_session(
            output, Header.create_for_robot(robot, source_kind="twin", rate_hz=1 / TICK_S), columns
        ) as writer:
            writer.append(rows)
    names = bundles[0].manifest.name, bundles[1].manifest.name + ", stiffest" * stiff_second
    return rows, DuelReport(
        names=names,
        shift_m=tuple(shifts),
        peak_torque_ratio=tuple(peaks),
        fell=tuple(falls),
        saved=str(output or ""),
    )


def _get_site_position(world: World, site: str) -> Array:
    position = world.data.site(site).xpos
    return (
        (position - world.data.qpos[:3]) @ world.compute_heading_rotation()
        if site.endswith(("hand", "elbow"))
        else position
    )
