"""Proposes a profile. Each joint's settings are scaled from the built-in robot's corresponding joint."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.tables import Range
from pliant_core.robot import BUILT_IN, Profile, Robot, load_robot
from pliant_core.robot.profile import Joint, Limbs, Point
from pliant_resources import get_resource_path
from pliant_twin.robot_import.links import Link, compute_transforms
from pliant_twin.robot_import.reading import read_model
from pliant_twin.robot_import.skeleton import Skeleton, find_limb_tip, find_skeleton
from pliant_twin.robot_import.stance import (
    compute_mirror_signs,
    find_feet,
    find_sites,
    find_stance,
    to_link_frame,
)

GAIN_EXPONENT = 0.75
"""Gains follow weight × leg length to this power: rotor inertia shrinks more slowly than the load does."""
MAX_GAIN_PER_TORQUE = 3.0
"""1/rad. No motor saturates on an error of less than a third of a radian."""
MARGIN = 0.02
PASSIVE = ("armature", "damping", "friction")


@dataclass(frozen=True)
class Template:
    """A shipped robot, read as any other model is."""

    robot: Robot
    skeleton: Skeleton

    @classmethod
    def from_name(cls, name: str) -> Template:
        robot = load_robot(name)
        return cls(robot, find_skeleton(read_model(robot.model_path)))


def propose_profile(skeleton: Skeleton, name: str) -> Profile:
    """Return the profile, and fill in the joint parameters that the model file omits."""
    for directory in sorted(get_resource_path("robots").iterdir()):
        template = Template.from_name(directory.name)
        if _has_same_joints(skeleton, template.skeleton):
            return _inherit_profile(skeleton, template, name)
    return _scale_profile(skeleton, Template.from_name(BUILT_IN), name)


def _build_limbs(skeleton: Skeleton) -> Limbs:
    chains = (*skeleton.legs, skeleton.waist, *skeleton.arms)
    names = [tuple(link.joint.name for link in chain) for chain in chains]
    return Limbs(**dict(zip(Limbs.__struct_fields__, names, strict=True)))


def _has_same_joints(imported: Skeleton, reference: Skeleton) -> bool:
    def list_parameters(skeleton: Skeleton) -> list[Array]:
        return [
            np.r_[
                link.origin,
                link.rotation.ravel(),
                link.joint.axis,
                link.joint.limits or (0, 0),
                link.joint.torque,
            ]
            for link in skeleton.moving
        ]

    return len(imported.moving) == len(reference.moving) and np.allclose(
        list_parameters(imported), list_parameters(reference), atol=1e-4
    )


def _inherit_profile(skeleton: Skeleton, template: Template, name: str) -> Profile:
    pairs = list(zip(skeleton.moving, template.skeleton.moving, strict=True))
    links = {
        reference.name: imported.name
        for imported, reference in [(skeleton.pelvis, template.skeleton.pelvis), *pairs]
    }
    profile = template.robot.profile
    skeleton.notes.append(
        f"It has the skeleton of {profile.name}, and takes that robot's gains, stance and sites."
    )
    _fill_missing_parameters(skeleton, [(imported, reference, 1.0) for imported, reference in pairs], 1.0)
    return replace(
        profile,
        name=name,
        model=f"{name}.xml",
        imu=replace(profile.imu, link=links[profile.imu.link]),
        limbs=_build_limbs(skeleton),
        feet={side: replace(foot, link=links[foot.link]) for side, foot in profile.feet.items()},
        sites={site: replace(point, link=links[point.link]) for site, point in profile.sites.items()},
        joints={imported.joint.name: profile.joints[reference.joint.name] for imported, reference in pairs},
    )


def _scale_profile(skeleton: Skeleton, template: Template, name: str) -> Profile:
    if unlimited := [link.joint for link in skeleton.moving if not link.joint.limits]:
        skeleton.notes.append(
            f"No range is given, so ±π is assumed, for {', '.join(j.name for j in unlimited)}."
        )
        for joint in unlimited:
            joint.limits = (-3.1416, 3.1416)
    feet, reference = find_feet(skeleton), template.skeleton
    stance = find_stance(skeleton, feet["left"].sole)
    size, weight = skeleton.leg_length / reference.leg_length, skeleton.mass / reference.mass
    roles = list(_match_template_joints(skeleton, stance, template))
    _fill_missing_parameters(
        skeleton, [(imported, template_link, weight * size) for imported, template_link, _ in roles], size
    )

    joints = {}
    for (link, template_link, alignment), angle in zip(roles, stance.tolist(), strict=True):
        model = template.robot.profile.joints[template_link.joint.name]
        kp = min(model.kp * (weight * size) ** GAIN_EXPONENT, MAX_GAIN_PER_TORQUE * link.joint.torque)
        # A waist joint that bends the trunk is held upright, since leaning is commanded at the hips.
        is_fixed = link in skeleton.waist and abs(alignment) < 0.7
        joints[link.joint.name] = Joint(
            kp=_round_significant(kp),
            kd=_round_significant(model.kd * kp / model.kp * size**0.5),
            speed_limit=_round_significant(link.joint.speed or model.speed_limit / size**0.5, 3),
            action_scale=model.action_scale,
            stance=angle,
            command=None if is_fixed else _map_range(model.command, model.stance, alignment, angle, link),
            reach=_map_range(model.reach, model.stance, alignment, angle, link),
        )
    if unrated := sum(not link.joint.speed for link in skeleton.moving):
        skeleton.notes.append(
            f"{unrated} joints have no rated speed; check `speed_limit`, which the guards use."
        )
    skeleton.notes.append("The gains are scaled from the built-in robot's; check them against the maker's.")
    force_scale = min(weight, _estimate_hand_force(skeleton) / _estimate_hand_force(reference))
    return Profile(
        name=name,
        model=f"{name}.xml",
        imu=Point(link=skeleton.imu[0].name, offset=to_link_frame(*skeleton.imu)),
        limbs=_build_limbs(skeleton),
        feet=feet,
        sites=find_sites(skeleton),
        joints=joints,
        force_scale=_round_significant(force_scale),
    )


def _compute_segment_axes(skeleton: Skeleton, stance: Array) -> list[list[tuple[Link, Array]]]:
    """Return the left side's axes in the stance, as hip, knee, ankle, waist, shoulder, elbow, wrist."""
    angles = dict(zip(skeleton.moving, stance, strict=True))

    def compute_axes(chain: list[Link]) -> list[tuple[Link, Array]]:
        if not chain:
            return []
        transforms = compute_transforms(chain, np.array([angles[link] for link in chain]))
        return [
            (link, transform[:3, :3] @ link.joint.axis)
            for link, transform in zip(chain, transforms, strict=True)
        ]

    def split_chain(chain: list[Link], middle: int) -> list[list[tuple[Link, Array]]]:
        joints = compute_axes(chain)
        return [joints[:middle], joints[middle : middle + 1], joints[middle + 1 :]]

    return [
        *split_chain(skeleton.legs[0], skeleton.knee),
        compute_axes(skeleton.waist),
        *split_chain(skeleton.arms[0], skeleton.elbow),
    ]


def _match_template_joints(
    skeleton: Skeleton, stance: Array, template: Template
) -> Iterator[tuple[Link, Link, float]]:
    """Yield each link, the template's link that is most like it, and their axes' dot product."""
    matches = {}
    segments = zip(
        _compute_segment_axes(skeleton, stance),
        _compute_segment_axes(template.skeleton, template.robot.stance),
        strict=True,
    )
    for imported, reference in segments:
        for link, axis in imported:
            template_link, template_axis = reference[
                int(np.argmax([abs(axis @ other) for _, other in reference]))
            ]
            matches[link] = template_link, float(axis @ template_axis)
    for pair in (skeleton.legs, skeleton.arms):
        for left, right, sign in zip(*pair, compute_mirror_signs(pair), strict=True):
            matches[right] = matches[left][0], sign * matches[left][1]
    for link in skeleton.moving:
        yield link, *matches[link]


def _fill_missing_parameters(skeleton: Skeleton, roles: list[tuple[Link, Link, float]], size: float) -> None:
    """Set each parameter that the file omits to the template joint's, scaled by its load ratio."""
    for parameter in ("torque", *PASSIVE):
        missing = [role for role in roles if not getattr(role[0].joint, parameter) > 0]
        for link, template_link, load in missing:
            value = getattr(template_link.joint, parameter) * load * (size if parameter == "armature" else 1)
            if parameter != "torque" and load != 1:  # A small motor has a small rotor and gearbox.
                value *= min(1.0, link.joint.torque / (0.5 * load * template_link.joint.torque))
            setattr(link.joint, parameter, _round_significant(value))
        if missing and parameter == "torque":
            names = ", ".join(link.joint.name for link, _, _ in missing)
            skeleton.notes.append(
                f"No torque limit is given for {names}; correct the guesses in the model file."
            )
        elif missing:
            skeleton.notes.append(
                f"{len(missing)} joints have no {parameter}; it is estimated until you calibrate."
            )


def _map_range(
    span: Range | None, centre: float, alignment: float, stance: float, link: Link
) -> Range | None:
    """Return `span` shifted from the template's stance `centre` to `stance`, within the joint's limits."""
    if span is None or link.joint.limits is None:
        return None
    lower, upper = link.joint.limits
    ends = np.clip(stance + np.sign(alignment) * np.subtract(span, centre), lower + MARGIN, upper - MARGIN)
    return round(float(min(*ends, stance)), 3), round(float(max(*ends, stance)), 3)


def _estimate_hand_force(skeleton: Skeleton) -> float:
    arm = skeleton.arms[0]
    elbow = arm[skeleton.elbow]
    return elbow.joint.torque / float(np.linalg.norm(find_limb_tip(arm) - elbow.origin))


def _round_significant(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")
