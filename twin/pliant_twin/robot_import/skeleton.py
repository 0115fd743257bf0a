"""Finds pelvis, waist, legs and arms from a model's shape alone, and turns it to face +x with z up."""

import itertools
from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_twin.robot_import.links import Link, Source, find_path, reroot_tree

LEG_JOINTS, ARM_JOINTS, WAIST_JOINTS = (5, 6), (3, 7), 6
"""The minimum and maximum joint counts. Further joints, as in toes and fingers, are welded."""
MIRROR = np.array([1.0, -1.0, 1.0])
Chain = list[Link]


@dataclass(kw_only=True)
class Skeleton:
    """The pelvis is at the origin. Pairs are left first."""

    pelvis: Link
    waist: Chain
    legs: tuple[Chain, Chain]
    arms: tuple[Chain, Chain]
    imu: tuple[Link, Array]
    notes: list[str]

    @property
    def chest(self) -> Link:
        return self.waist[-1] if self.waist else self.pelvis

    @property
    def moving(self) -> Chain:
        """The links in the order of their joints."""
        return [*self.legs[0], *self.legs[1], *self.waist, *self.arms[0], *self.arms[1]]

    @property
    def mass(self) -> float:
        return self.pelvis.subtree_mass

    @property
    def leg_length(self) -> float:
        """m from the hip to the ankle, with the knee straight."""
        leg = self.legs[0]
        hip, knee, ankle = (leg[index].joint.anchor for index in (1, self.knee, -1))
        return float(np.linalg.norm((knee - hip)[::2]) + np.linalg.norm((ankle - knee)[::2]))

    @property
    def knee(self) -> int:
        """The knee's index in a leg."""
        return _find_middle_joint(self.legs[0], self.legs[0][-1].joint.anchor)

    @property
    def elbow(self) -> int:
        """The elbow's index in an arm."""
        return _find_middle_joint(self.arms[0], find_limb_tip(self.arms[0]))


def find_skeleton(source: Source) -> Skeleton:
    """Identify the limbs and the waist in `source`, and weld every other link to its parent."""
    root = source.root
    total = root.subtree_mass
    if not 1 <= total <= 1000:
        raise PliantError(f"The model weighs {total:g} kg; it needs its links' masses, in kg.")
    heavy = [link for link in root.iterate_subtree() if link.subtree_mass > total / 2]
    (pelvis, legs), (chest, arms) = _find_limb_pairs(root := reroot_tree(root, heavy[-1]))
    reroot_tree(root, pelvis)
    waist = find_path(pelvis, chest)
    chains = [_follow_chain(start, LEG_JOINTS[1]) for start in legs] + [
        _follow_chain(start, ARM_JOINTS[1]) for start in arms
    ]
    kept = [link for chain in (*chains, waist) for link in chain]
    _refuse_loops(source, pelvis, kept)
    for link in kept:
        if link.joint.kind != "hinge":
            raise PliantError(
                f'"{link.joint.name}" is a {link.joint.kind} joint, unsupported in a limb or the waist; '
                "Pliant drives hinges alone. Model it as hinges, or make it fixed."
            )
    _check_joint_counts(chains, waist)
    if welded := _weld_rest(pelvis, kept):
        source.notes.append(f"Welded at zero, as no part of a limb or the waist: {', '.join(welded)}.")

    rotation = _compute_upright_rotation(chains[0], chains[1])
    shift = -rotation @ _choose_pelvis_origin(pelvis, chains[0], chains[1], rotation)
    for link in pelvis.iterate_subtree():
        link.apply_transform(rotation, shift)
        link.origin = np.zeros(3) if link is pelvis else link.joint.anchor
    for link in (pelvis, *waist, chains[0][-1], chains[1][-1]):
        link.rotation = np.eye(3)
    left_leg, right_leg, left_arm, right_arm = (
        chain for pair in (chains[:2], chains[2:]) for chain in sorted(pair, key=lambda c: -c[-1].origin[1])
    )
    if left_arm[0].origin[2] < left_leg[0].origin[2] + 0.1 * (left_leg[0].origin - left_leg[-1].origin)[2]:
        raise PliantError("The model is no biped with arms: its four limbs all start at the same height.")
    imu = _find_imu(source, [pelvis, *waist], rotation, shift)
    return Skeleton(
        pelvis=pelvis,
        waist=waist,
        legs=(left_leg, right_leg),
        arms=(left_arm, right_arm),
        imu=imu,
        notes=source.notes,
    )


def find_limb_tip(chain: Chain) -> Array:
    """Return the far end of a limb's last link."""
    last = chain[-1]
    if not last.shapes:
        return 2 * last.centre - last.origin
    points = np.concatenate([shape.outline for shape in last.shapes])
    direction = points.mean(axis=0) - last.origin
    if np.linalg.norm(direction) < 0.01:
        direction = last.origin - chain[-3].origin
    along = points @ (direction / np.linalg.norm(direction))
    end = points[along > along.max() - 0.2 * np.ptp(along)]
    return (end.max(axis=0) + end.min(axis=0)) / 2


def _find_middle_joint(chain: Chain, end: Array) -> int:
    """Return the first joint that folds a limb well: far from both ends, with an axis across both halves."""

    def compute_leverage(index: int) -> float:
        joint = chain[index].joint
        arms = np.cross(np.array([chain[1].origin, end]) - joint.anchor, joint.axis)
        return float(np.linalg.norm(arms, axis=1).min())

    leverages = np.array([compute_leverage(index) for index in range(2, len(chain))])
    return 2 + int(np.argmax(leverages >= 0.55 * leverages.max()))


def _find_limb_pairs(root: Link) -> list[tuple[Link, tuple[Link, Link]]]:
    """Return the two heaviest pairs of similar branches, legs first, each with its parent link."""
    pairs = [
        (link, (first, second))
        for link in root.iterate_subtree()
        for first, second in itertools.combinations(link.children, 2)
        if min(first.depth, second.depth) >= ARM_JOINTS[0] and _compute_dissimilarity(first, second) < 0.5
    ]
    found: list[tuple[Link, tuple[Link, Link]]] = []
    taken: set[Link] = set()
    for link, pair in sorted(pairs, key=lambda found: _compute_dissimilarity(*found[1])):
        if pair[0].subtree_mass > 0.01 * root.subtree_mass and not taken & set(pair):
            found.append((link, pair))
            taken |= set(pair)
    # The trunk's upper and lower halves may weigh alike too, but each holds a pair of its own.
    forks = {link for link, _ in found}
    found = [
        (link, pair)
        for link, pair in found
        if not forks & {*pair[0].iterate_subtree(), *pair[1].iterate_subtree()}
    ]
    if len(found) != 2:
        starts = "; ".join(" and ".join(limb.joint.name for limb in pair) for _, pair in found)
        raise PliantError(
            f"The model is no biped with arms: that has two pairs of like limbs, and it has {len(found)}"
            + (f", from {starts}." if found else ".")
            + (" If the arms' joints are fixed in this file, use one in which they move." * (len(found) == 1))
        )
    return sorted(found, key=lambda pair: -pair[1][0].subtree_mass)


def _compute_dissimilarity(first: Link, second: Link) -> float:
    masses = first.subtree_mass, second.subtree_mass
    return abs(masses[0] - masses[1]) / max(*masses, 1e-9) + 0.02 * abs(first.depth - second.depth)


def _follow_chain(start: Link, max_length: int) -> Chain:
    """Follow a limb to where it forks evenly, as a hand does into fingers."""
    chain = [start]
    while len(chain) < max_length and (children := chain[-1].children):
        main = max(children, key=lambda child: child.subtree_mass)
        if main.subtree_mass < 0.75 * sum(child.subtree_mass for child in children):
            break
        chain.append(main)
    return chain


def _refuse_loops(source: Source, pelvis: Link, kept: Chain) -> None:
    def find_carrier(body: str) -> Link:
        link = next(link for link in pelvis.iterate_subtree() if body in link.members)
        return [pelvis, *(above for above in find_path(pelvis, link) if above in kept)][-1]

    for name, first, second in source.loops:
        if find_carrier(first) is not find_carrier(second):
            raise PliantError(
                f'The model has a closed chain: the constraint "{name}" ties {first} to {second}. '
                "Pliant needs the equivalent serial model, with one motor on each joint."
            )
    driven = {link.joint.name for link in kept}
    for follower, leader in source.couplings:
        if follower in driven:
            raise PliantError(
                f'"{follower}" is coupled to {leader}, which is a closed chain and unsupported in a limb. '
                "Pliant needs one motor on each joint."
            )


def _check_joint_counts(chains: list[Chain], waist: Chain) -> None:
    def format_names(chain: Chain) -> str:
        return ", ".join(link.joint.name for link in chain)

    for limb, pair, min_count in (("leg", chains[:2], LEG_JOINTS[0]), ("arm", chains[2:], ARM_JOINTS[0])):
        if len(pair[0]) != len(pair[1]):
            raise PliantError(
                f"The two {limb}s differ: one has {format_names(pair[0])}; the other {format_names(pair[1])}."
            )
        if len(pair[0]) < min_count:
            raise PliantError(
                f"The model is no biped that Pliant can drive: a {limb} needs {min_count} joints, "
                f"and one has only {format_names(pair[0])}."
            )
    if len(waist) > WAIST_JOINTS:
        raise PliantError(f"The waist may have {WAIST_JOINTS} joints, and has {format_names(waist)}.")


def _weld_rest(pelvis: Link, kept: Chain) -> list[str]:
    welded = []
    for link in (pelvis, *kept):
        for child in [child for child in link.children if child not in kept]:
            link.children.remove(child)
            for part in child.iterate_subtree():
                link.weld_link(part)
                welded.append(part.joint.name)
    return welded


def _compute_upright_rotation(leg: Chain, other: Chain) -> Array:
    """Return the rotation that puts the hips above the ankles and the toes towards +x."""
    down = leg[-1].joint.anchor + other[-1].joint.anchor - leg[0].joint.anchor - other[0].joint.anchor
    up = -np.sign(down) * (np.abs(down) == np.abs(down).max())
    # Anchors may lie anywhere on their axes, so the links' masses show the mirror plane better.
    across = sum(
        link.mass * (link.centre - mirror_link.centre) for link, mirror_link in zip(leg, other, strict=True)
    )
    across = across - up * (across @ up)
    across /= np.linalg.norm(across)
    if np.abs(across).max() > 0.999:
        across = np.rint(across)
    forward, foot = np.cross(across, up), leg[-1]
    points = np.concatenate([foot.centre[None], *(shape.outline for shape in foot.shapes)])
    reach = (points - foot.joint.anchor) @ forward
    ahead = reach.max() + reach.min()
    # The foot is symmetric, so use the knee, which bends the shin backward.
    if abs(ahead) < 0.2 * np.ptp(reach) + 1e-6:
        knee = leg[_find_middle_joint(leg, foot.joint.anchor)].joint
        ahead = -sum(knee.limits or (0,)) * np.cross(knee.axis, foot.joint.anchor - knee.anchor) @ forward
    sign = np.sign(ahead if abs(ahead) > 0.01 else forward[np.abs(forward).argmax()])
    return np.array([sign * forward, sign * across, up])


def _choose_pelvis_origin(pelvis: Link, leg: Chain, other: Chain, rotation: Array) -> Array:
    """Keep the file's own origin if it is between the hips."""
    hips = (leg[1].joint.anchor + other[1].joint.anchor) / 2
    length = np.linalg.norm(leg[-1].joint.anchor - leg[1].joint.anchor)
    ahead, aside, above = rotation @ (pelvis.origin - hips) / length
    return pelvis.origin if abs(ahead) < 0.1 and abs(aside) < 0.002 and -0.02 < above < 0.35 else hips


def _find_imu(source: Source, trunk: Chain, rotation: Array, shift: Array) -> tuple[Link, Array]:
    found = [
        (link, position, axes)
        for link in trunk  # The pelvis comes first: its IMU is the one that a Unitree G1 streams.
        for body, position, axes in source.imus
        if body in link.members
    ]
    if not found:
        source.notes.append(
            f"The model shows no IMU on its trunk; it is assumed at the origin of {trunk[0].name}."
        )
        return trunk[0], np.zeros(3)
    link, position, axes = found[0]
    if len(found) > 1:
        other_link, other_position, _ = found[1]
        offset = (rotation @ other_position + shift - other_link.origin).round(4) + 0.0
        source.notes.append(
            f"The model has {len(found)} IMUs on its trunk; the one on {link.name} is used. "
            f'If the robot streams the other, set imu = {{ link = "{other_link.name}", '
            f"offset = {offset.tolist()} }} in the profile."
        )
    if not np.allclose(rotation @ axes, np.eye(3), atol=0.01):
        source.notes.append(
            "The IMU is mounted turned. The robot's driver must report it with x forward, y left and z up."
        )
    return link, rotation @ position + shift
