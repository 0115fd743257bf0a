"""The robot, its scene and its forces as Foxglove's standard messages, for the 3D panel."""

from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np
from foxglove_schemas_protobuf.FrameTransforms_pb2 import FrameTransforms
from foxglove_schemas_protobuf.SceneUpdate_pb2 import SceneUpdate
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from pliant_core.interfaces.arrays import Array
from pliant_core.link.truth import decode_props
from pliant_core.robot import SITES
from pliant_recordings import Session
from pliant_recordings.mcap_export import McapMessage, McapTopic
from pliant_resources import theme
from pliant_twin.view.figure import PosedModel, Row, build_visual_model, get_finite_signal
from pliant_twin.view.overlays import MIN_FORCE_N, compute_arrows

RATE_HZ = 25
WORLD_FRAME = "world"
SHAFT_DIAMETER_M, HEAD_DIAMETER_M, HEAD_LENGTH_M = 0.015, 0.04, 0.06
_SIGNALS = (
    *("state/q", "truth/props"),
    *(
        f"{group}/{name}"
        for group in ("truth", "estimate")
        for name in ("base_position", "base_quat_wxyz", "wrench")
    ),
)


def iterate_scene_messages(session: Session, rows: slice, origin_ns: int) -> Iterator[McapMessage]:
    """Yield `/robot` once, and at `RATE_HZ` the links' poses in `/tf`, `/forces` and the props in `/scene`."""
    robot = session.robot()
    figure = PosedModel(robot, build_visual_model(robot))
    tf_topic = _make_topic("/tf", FrameTransforms)
    robot_topic, forces_topic, scene_topic = (
        _make_topic(name, SceneUpdate) for name in ("/robot", "/forces", "/scene")
    )
    transforms = FrameTransforms()
    for body in range(1, figure.model.nbody):
        transforms.transforms.add(parent_frame_id=WORLD_FRAME, child_frame_id=_get_frame_id(figure, body))
    is_first = True
    for row, elapsed_s in session.sample_rows(
        RATE_HZ, rows.start, rows.stop, [path for path in _SIGNALS if path in session]
    ):
        time_ns = origin_ns + round(1e9 * elapsed_s)
        figure.set_pose(row)
        poses = np.hstack([figure.data.xpos, figure.data.xquat])[1:].tolist()
        for transform, pose in zip(transforms.transforms, poses, strict=True):
            position, quat, stamp = transform.translation, transform.rotation, transform.timestamp
            position.x, position.y, position.z, quat.w, quat.x, quat.y, quat.z = pose
            stamp.seconds, stamp.nanos = divmod(time_ns, 10**9)
        yield time_ns, tf_topic, transforms.SerializeToString()
        if is_first:
            is_first = False
            yield time_ns, robot_topic, _build_robot(figure, time_ns).SerializeToString()
        if "estimate/wrench" in session or "truth/wrench" in session:
            yield time_ns, forces_topic, _build_forces(figure, row, time_ns).SerializeToString()
        if "truth/props" in session:
            yield time_ns, scene_topic, _build_props(row, time_ns).SerializeToString()


def _make_topic(name: str, message_class: Any) -> McapTopic:
    """A Protobuf schema is the message's file with all its dependencies, each before its users."""
    files: dict[str, Any] = {}

    def add_file(file: Any) -> None:
        for dependency in file.dependencies:
            add_file(dependency)
        files.setdefault(file.name, file)

    add_file(message_class.DESCRIPTOR.file)
    schema = FileDescriptorSet()
    for file in files.values():
        file.CopyToProto(schema.file.add())
    return McapTopic(
        name, "protobuf", message_class.DESCRIPTOR.full_name, "protobuf", schema.SerializeToString()
    )


def _get_frame_id(figure: PosedModel, body: int) -> str:
    return figure.model.body(body).name or f"body_{body}"


def _add_entity(update: SceneUpdate, entity_id: str, frame_id: str, time_ns: int) -> Any:
    """An entity replaces the previous one of the same id."""
    entity = update.entities.add(id=entity_id, frame_id=frame_id, frame_locked=True)
    entity.timestamp.FromNanoseconds(time_ns)
    return entity


def _make_vector(values: Array) -> dict[str, float]:
    return dict(zip("xyz", map(float, values), strict=True))


def _make_pose(position: Array, quat_wxyz: Array) -> dict[str, Any]:
    return {
        "position": _make_vector(position),
        "orientation": dict(zip("wxyz", map(float, quat_wxyz), strict=True)),
    }


def _make_colour(rgba: Any) -> dict[str, float]:
    return dict(zip("rgba", map(float, rgba), strict=True))


def _add_shape(
    entity: Any, shape: str, half_size: Array, position: Array, quat_wxyz: Array, rgba: Any
) -> None:
    """`half_size` is as in MuJoCo. Foxglove has no capsule, so that is a cylinder and two spheres."""
    pose, colour = _make_pose(position, quat_wxyz), _make_colour(rgba)
    diameter, length, _ = size = 2 * np.asarray(half_size)
    if shape in ("box", "ellipsoid"):
        (entity.cubes if shape == "box" else entity.spheres).add(
            pose=pose, size=_make_vector(size), color=colour
        )
    if shape in ("cylinder", "capsule"):
        size = np.array([diameter, diameter, length])
        entity.cylinders.add(pose=pose, size=_make_vector(size), bottom_scale=1, top_scale=1, color=colour)
    for end in {"sphere": (0,), "capsule": (-1, 1)}.get(shape, ()):
        mujoco.mju_rotVecQuat(
            offset := np.empty(3), np.array([0, 0, end * length / 2]), np.asarray(quat_wxyz, float)
        )
        entity.spheres.add(
            pose=_make_pose(position + offset, quat_wxyz),
            size=_make_vector(np.full(3, diameter)),
            color=colour,
        )


def _build_robot(figure: PosedModel, time_ns: int) -> SceneUpdate:
    model, update = figure.model, SceneUpdate()
    for body in np.unique(model.geom_bodyid[figure.geoms]).tolist():
        entity = _add_entity(update, _get_frame_id(figure, body), _get_frame_id(figure, body), time_ns)
        for geom in map(model.geom, figure.geoms[model.geom_bodyid[figure.geoms] == body]):
            shape = mujoco.mjtGeom(geom.type[0]).name.removeprefix("mjGEOM_").lower()
            if shape == "mesh":
                mesh = model.mesh(geom.dataid[0])
                entity.triangles.add(
                    pose=_make_pose(geom.pos, geom.quat),
                    points=map(_make_vector, model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]),
                    indices=model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]].ravel().tolist(),
                    color=_make_colour(geom.rgba),
                )
            else:
                _add_shape(entity, shape, geom.size, geom.pos, geom.quat, geom.rgba)
    return update


def _build_props(row: Row, time_ns: int) -> SceneUpdate:
    entity, props = (
        _add_entity(update := SceneUpdate(), "props", WORLD_FRAME, time_ns),
        get_finite_signal(row, "truth/props"),
    )
    for prop in [] if props is None else decode_props(props):
        _add_shape(
            entity,
            prop.shape,
            np.array(prop.size),
            np.array(prop.position),
            np.array(prop.quat_wxyz),
            prop.rgba,
        )
    return update


def _build_forces(figure: PosedModel, row: Row, time_ns: int) -> SceneUpdate:
    """Return an arrow and a label per estimated force, in its site's colour, and a thin white arrow per true force."""
    update = SceneUpdate()
    for group, thickness in (("estimate", 1.0), ("truth", 0.4)):
        entity, wrench = (
            _add_entity(update, group, WORLD_FRAME, time_ns),
            get_finite_signal(row, f"{group}/wrench"),
        )
        if wrench is None:
            continue
        forces = wrench[:, :3] @ figure.heading.T
        norms = np.linalg.norm(forces, axis=1)
        for site in np.flatnonzero(norms > MIN_FORCE_N * figure.robot.profile.force_scale):
            arrow, start = compute_arrows(forces[site], figure), figure.sites[site]
            length = float(np.linalg.norm(arrow))
            # A Foxglove arrow points along its own x axis.
            yaw, pitch = np.arctan2(arrow[1], arrow[0]), -np.arctan2(arrow[2], np.hypot(*arrow[:2]))
            mujoco.mju_euler2Quat(quat := np.empty(4), np.array([yaw, pitch, 0]), "zyx")
            rgb = theme.parse_rgb(theme.SITE_COLOURS[SITES[site]] if group == "estimate" else theme.TRUTH)
            colour, head_length = _make_colour(np.array([*rgb, 255]) / 255), min(HEAD_LENGTH_M, length / 2)
            entity.arrows.add(
                pose=_make_pose(start, quat),
                shaft_length=length - head_length,
                shaft_diameter=thickness * SHAFT_DIAMETER_M,
                head_length=head_length,
                head_diameter=thickness * HEAD_DIAMETER_M,
                color=colour,
            )
            if group == "estimate":
                label_pose = _make_pose(start + 1.15 * arrow, np.eye(4)[0])
                entity.texts.add(
                    pose=label_pose,
                    billboard=True,
                    font_size=13,
                    scale_invariant=True,
                    color=colour,
                    text=f"{norms[site]:.0f} N",
                )
    return update
