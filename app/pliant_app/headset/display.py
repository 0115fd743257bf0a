"""What the page draws: the robot's shapes once, and then its state."""

import mujoco
import numpy as np

from pliant_app.headset.controls import HeadsetControls
from pliant_app.headset.messages import Figure, Shape, State, Welcome
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import HAND, SIDES
from pliant_core.interfaces.uncertainty import INTERVAL_FACTOR
from pliant_core.robot import Robot
from pliant_resources import theme
from pliant_twin.view.figure import PosedModel, build_visual_model
from pliant_twin.view.overlays import COLOURS, compute_arrows

FULL_CUE_N = 40.0
"""For a 70 kg robot: the force, beyond its uncertainty, at which a controller vibrates fully."""
MIN_CUE_N = 1.0
"""The uncertainty is taken as at least this."""
NO_CONTROLLER = "The controller does not answer."


def compute_excess_forces(forces: Array, force_stds: Array) -> Array:
    """Return by how much each force's norm exceeds the 95% interval along its direction, and 0 within it."""
    norms = np.linalg.norm(forces, axis=1)
    stds = np.linalg.norm(forces * force_stds, axis=1) / np.maximum(norms, 1e-9)
    return np.maximum(norms - np.maximum(INTERVAL_FACTOR * stds, MIN_CUE_N), 0.0)


class Display:
    def __init__(self, robot: Robot) -> None:
        self._figure = PosedModel(robot, build_visual_model(robot))

    def build_welcome(self, token: str) -> Welcome:
        model, geoms = self._figure.model, self._figure.geoms
        shapes = [
            Shape(
                mujoco.mjtGeom(geom.type[0]).name.removeprefix("mjGEOM_").lower(),
                int(geom.bodyid[0]),
                geom.size.tolist(),
                [*geom.pos.tolist(), *geom.quat.tolist()],
                geom.rgba[:3].tolist(),
            )
            for geom in map(model.geom, geoms)
        ]
        names = (
            "BACKGROUND",
            "PANEL",
            "RAISED",
            "BORDER",
            "TEXT",
            "MUTED",
            "ACCENT",
            "GOOD",
            "WARNING",
            "DANGER",
        )
        colours = {name.lower(): getattr(theme, name) for name in names} | theme.MODE_COLOURS
        return Welcome(token, shapes, list(COLOURS), colours)

    def build_state(self, controls: HeadsetControls, camera_problem: str, now_s: float) -> State:
        status, session = controls.status, controls.session
        task = status.task if status else None
        is_task_running = bool(task and not task.done)
        lost_sides = session.retargeter.lost_sides if session.retargeter else []
        warnings = (
            NO_CONTROLLER
            if status is None
            else status.fault and f"{status.fault[0].upper()}{status.fault[1:]}.",
            status and status.teleop_overridden and "The console has taken over.",
            controls.get_notice(now_s),
            lost_sides and f"Not tracked, so its arm stays: {' and '.join(lost_sides)} hand.",
            status and status.recorder and status.recorder.error,
            status and status.calibration_fault and f"The calibration is stale: {status.calibration_fault}.",
            camera_problem,
        )
        return State(
            mode=status.mode.label if status else "",
            prompt=task.prompt if task and is_task_running else status.prompt if status else "",
            warning=next((warning for warning in warnings if warning and isinstance(warning, str)), ""),
            engaged=session.is_engaged,
            idle=session.is_movable and not is_task_running,
            must_release=controls.must_release,
            resumable=bool(status and status.teleop_resumable),
            recording=controls.is_recording,
            rating=status.recorder.rating if status and status.recorder else "",
            task=_describe_task(controls),
            waiting=bool(task and task.waiting),
            figure=None if session.row is None or status is None else self._build_figure(session.row),
        )

    def _build_figure(self, row: np.void) -> Figure:
        figure = self._figure
        figure.set_pose(row)
        figure.set_planar_pose(np.zeros(2), 0.0)
        forces, force_stds, targets = (
            np.nan_to_num(np.asarray(row[name], dtype=float)[:, :3], posinf=0.0, neginf=0.0)
            for name in ("estimate/wrench", "estimate/force_std", "target/position")
        )
        excess_n, hands = compute_excess_forces(forces, force_stds), slice(HAND, HAND + len(SIDES))
        return Figure(
            bodies=_round_values(np.c_[figure.data.xpos, figure.data.xquat]),
            sites=_round_values(figure.sites),
            targets=_round_values(figure.to_world(targets)),
            arrows=_round_values(compute_arrows(forces * (excess_n > 0)[:, None], figure)),
            hand_forces_n=_round_values(np.linalg.norm(forces[hands], axis=1)),
            hand_cues=_round_values(
                np.minimum(excess_n[hands] / (FULL_CUE_N * figure.robot.profile.force_scale), 1)
            ),
            hand_stiffness=float(row["operator/hand_stiffness"]),
        )


def _describe_task(controls: HeadsetControls) -> str:
    if not (task := controls.status and controls.status.task):
        return ""
    scores = (
        f"{score.label} {score.value:.3g} {score.unit}".strip()
        for score in task.scores
        if score.goal and score.unit and score.value is not None
    )
    return f"{task.name}: {task.outcome or ' · '.join(scores)}"


def _round_values(values: Array) -> list:
    return np.round(values, 4).tolist()
