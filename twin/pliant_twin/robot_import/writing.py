"""Writes a skeleton as a plain MJCF, and a profile as TOML that is easy to edit."""

import itertools
import json
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

import msgspec
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Profile
from pliant_twin.robot_import.links import Link, find_path
from pliant_twin.robot_import.shapes import Shape, make_capsule, make_primitive
from pliant_twin.robot_import.skeleton import Skeleton

MAX_VISUAL_SHAPES, MAX_COLLISION_SHAPES = 5, 2
"""Shapes per link."""
MIN_VISUAL_SIZE, MIN_COLLISION_SIZE, SOLE_THICKNESS, HAND_RADIUS, ROD_RADIUS = 0.015, 0.08, 0.035, 0.04, 0.04
"""Ratios of the leg's length."""
MIN_MASS, MIN_INERTIA = 1e-3, 1e-7
"""For the empty link between two joints that share a body."""
MAX_EXCLUDED_DISTANCE = 3
"""Links up to this many joints apart never collide: their rough shapes overlap where the real ones do not."""
CLASSES = {
    "shell": {"contype": "0", "conaffinity": "0", "group": "1", "rgba": "0.8 0.82 0.85 1"},
    "motor": {"contype": "0", "conaffinity": "0", "group": "1", "rgba": "0.24 0.26 0.3 1"},
    "solid": {"group": "3", "rgba": "0.8 0.4 0.2 0.4"},
}


def write_mjcf(skeleton: Skeleton, profile: Profile) -> str:
    """Return a model with one hinge per body, joints in the profile's order and primitive shapes alone."""
    root = Element("mujoco", model=profile.name)
    root.append(Comment(" Made by `pliant robot add`. Group 1 is drawn; group 3 collides. "))
    SubElement(root, "compiler", angle="radian", autolimits="true")
    defaults = SubElement(root, "default")
    for name, attributes in CLASSES.items():
        SubElement(SubElement(defaults, "default", {"class": name}), "geom", attributes)
    pelvis = _add_body(SubElement(root, "worldbody"), skeleton.pelvis, None, skeleton, profile)
    bodies = {skeleton.pelvis: pelvis}
    for link in skeleton.moving:
        parent = next(above for above in bodies if link in above.children)
        bodies[link] = _add_body(bodies[parent], link, parent, skeleton, profile)

    model = mujoco.MjModel.from_xml_string(tostring(root, encoding="unicode"))
    data = mujoco.MjData(model)
    data.qpos[7:] = [profile.joints[link.joint.name].stance for link in skeleton.moving]
    mujoco.mj_forward(model, data)
    foot = profile.feet["left"]
    sole = data.body(foot.link).xpos + data.body(foot.link).xmat.reshape(3, 3) @ foot.sole
    pelvis.set("pos", _format_numbers([0, 0, round(-sole[2], 3)]))
    touching = {
        frozenset(model.body(body).name for body in model.geom_bodyid[geoms]) for geoms in data.contact.geom
    }
    solid = [link for link, body in bodies.items() if body.find("geom[@class='solid']") is not None]
    contact = SubElement(root, "contact")
    for first, second in itertools.combinations(solid, 2):
        joint_distance = len({*find_path(skeleton.pelvis, first)} ^ {*find_path(skeleton.pelvis, second)})
        if 1 < joint_distance <= MAX_EXCLUDED_DISTANCE or {first.name, second.name} in touching:
            SubElement(contact, "exclude", body1=first.name, body2=second.name)
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def write_profile(profile: Profile, notes: list[str]) -> str:
    """Return TOML with one line for each foot, site and joint, where a TOML library would write many."""
    fields = msgspec.to_builtins(profile)
    tables = {
        name: fields.pop(name) for name in ("limbs", "feet", "sites", "joints", "guards") if name in fields
    }
    fields |= {"force_scale": profile.force_scale, "format_version": profile.format_version}
    lines = ["# Proposed by `pliant robot add`. After a correction, run `pliant robot check`."]
    lines += [f"# {' '.join(note.split())}" for note in notes]
    lines += map(_format_toml_entry, fields.items())
    for name, table in tables.items():
        lines += ["", f"[{name}]", *map(_format_toml_entry, table.items())]
    return "\n".join(lines) + "\n"


def _format_toml_entry(entry: tuple[str, object]) -> str:
    key, value = entry
    key = key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)
    if isinstance(value, dict):
        return f"{key} = {{ {', '.join(map(_format_toml_entry, value.items()))} }}"
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _format_numbers(values: Iterable[float], digits: int = 7) -> str:
    return " ".join(f"{round(float(value), digits) + 0.0:.12g}" for value in values)


def _format_pose(frame: Link, position: Array, rotation: Array, digits: int = 7) -> dict[str, str]:
    quat = Rotation.from_matrix(frame.rotation.T @ rotation).as_quat(canonical=True, scalar_first=True)
    pose = {
        "pos": _format_numbers(frame.rotation.T @ (position - frame.origin), digits),
        "quat": _format_numbers(quat, digits),
    }
    return {key: text for key, text in pose.items() if text not in ("0 0 0", "1 0 0 0")}


def _add_body(
    above: Element, link: Link, parent: Link | None, skeleton: Skeleton, profile: Profile
) -> Element:
    body = SubElement(
        above, "body", {"name": link.name, **_format_pose(parent or link, link.origin, link.rotation)}
    )
    joint = link.joint
    if parent is None:
        SubElement(body, "freejoint", name="floating base")
    else:
        parameters = {
            "axis": link.rotation.T @ joint.axis,
            "range": joint.limits or (),
            "actuatorfrcrange": (-joint.torque, joint.torque),
            "armature": [joint.armature],
            "damping": [joint.damping],
            "frictionloss": [joint.friction],
        }
        SubElement(
            body,
            "joint",
            {"name": joint.name} | {key: _format_numbers(value) for key, value in parameters.items()},
        )
    inertia = link.rotation.T @ link.inertia @ link.rotation + MIN_INERTIA * np.eye(3)
    SubElement(
        body,
        "inertial",
        mass=_format_numbers([max(link.mass, MIN_MASS)]),
        pos=_format_numbers(link.rotation.T @ (link.centre - link.origin)),
        fullinertia=_format_numbers(inertia[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]], 10),
    )
    for attributes, shape in _select_shapes(link, skeleton, profile):
        radius, _, long = shape.half
        kind, size = (
            shape.kind,
            {"capsule": [radius, long - radius], "cylinder": [radius, long]}.get(shape.kind, shape.half),
        )
        if kind in ("capsule", "ellipsoid") and np.ptp(shape.half) < 1e-3:
            kind, size = "sphere", [radius]
        pose = _format_pose(link, shape.centre, shape.rotation, 4)
        SubElement(
            body,
            "geom",
            attributes | {"type": kind, "size": _format_numbers(np.maximum(size, 1e-4), 4)} | pose,
        )
    return body


def _select_shapes(link: Link, skeleton: Skeleton, profile: Profile) -> list[tuple[dict[str, str], Shape]]:
    length = skeleton.leg_length
    for side, foot in profile.feet.items():
        if foot.link == link.name:
            half = np.array([*foot.half_size, SOLE_THICKNESS * length / 2])
            centre = link.origin + foot.sole + [0, 0, half[2]]
            sole = make_primitive("box", half).transform_shape(np.eye(3), centre)
            instep = make_primitive("ellipsoid", half * [0.9, 0.9, 2]).transform_shape(
                np.eye(3), centre + half * [0, 0, 1]
            )
            solid = {"name": f"{side}_foot", "class": "solid"}
            return [({"class": "motor"}, sole), ({"class": "shell"}, instep), (solid, sole)]

    drawn = [shape for shape in link.shapes if not shape.collides] or link.shapes
    drawn = [shape for shape in drawn if MIN_VISUAL_SIZE * length < shape.half.max() < length]
    ends = [
        end for child in link.children if np.linalg.norm((end := child.origin) - link.origin) > 0.1 * length
    ]
    drawn = drawn or [make_capsule(link.origin, end, ROD_RADIUS * length) for end in ends]
    drawn = sorted(drawn, key=lambda shape: -shape.volume)[:MAX_VISUAL_SHAPES]
    large = any(shape.half.max() > MIN_COLLISION_SIZE * length for shape in drawn)
    shapes = [({"class": "shell" if large else "motor"}, shape) for shape in drawn]
    for name in ("left_hand", "right_hand", "left_knee", "right_knee"):
        if (site := profile.sites[name]).link == link.name:
            ball = make_primitive("ellipsoid", np.full(3, HAND_RADIUS * length))
            position = link.origin + link.rotation @ site.offset
            shapes.append(({"name": name, "class": "solid"}, ball.transform_shape(link.rotation, position)))
    ankle_height = skeleton.legs[0][-1].origin[2]
    for capsule in [shape.to_capsule() for shape in drawn[:MAX_COLLISION_SHAPES] if large]:
        if any(link in leg for leg in skeleton.legs):  # A shin must not reach the floor before the sole does.
            capsule.half[:] = np.minimum(capsule.half, max(capsule.centre[2] - ankle_height, 1e-3))
        shapes.append(({"class": "solid"}, capsule))
    return shapes
