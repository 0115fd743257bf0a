"""Forces that clients put on the twin: steady pushes, hung weights, and springs to a dragged point."""

import math
from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.link.messages import Push, RefusedError
from pliant_core.link.truth import Prop
from pliant_twin.world.props import WEIGHT_RGBA, compute_iron_radius, make_rope_prop
from pliant_twin.world.world import World

MAX_PUSHES = 32
MAX_FORCE_N = 2000.0
MAX_SPRING_STIFFNESS = 2000.0
SPRING_DAMPING_S = 0.02
"""The spring's damping over its stiffness."""
SPRING_TIMEOUT_S = 3.0
"""A spring expires after this time, so that a client that crashes during a drag leaves no force."""

Load = tuple[Array, Array]
"""A world point, and the world force on the robot there."""


@dataclass(slots=True)
class _ActivePush:
    """One push, whose force ramps from `start` to `goal`."""

    request: Push
    body: int
    offset: Array
    start: Array
    goal: Array
    age_s: float = 0.0

    def compute_steady_force(self) -> Array:
        ramp_s, duration_s = max(self.request.ramp_s, TICK_S), self.request.duration_s
        force = self.start + min(self.age_s / ramp_s, 1.0) * (self.goal - self.start)
        if duration_s is not None and self.age_s > duration_s:
            force *= max(1 - (self.age_s - duration_s) / ramp_s, 0.0)
        return force

    def has_expired(self) -> bool:
        request = self.request
        if request.duration_s is not None and self.age_s >= request.duration_s + request.ramp_s:
            return True
        if request.anchor is not None:
            return self.age_s > SPRING_TIMEOUT_S
        return self.age_s >= request.ramp_s and not self.goal.any()


class Pushes:
    """The active pushes, by name."""

    def __init__(self) -> None:
        self._active: dict[str, _ActivePush] = {}

    def set_push(self, world: World, push: Push) -> None:
        """Add, change or end a push."""
        _validate_push(push)
        previous = self._active.get(push.name)
        force = (
            np.array(push.force) if push.frame == "world" else world.compute_heading_rotation() @ push.force
        )
        goal = force - (0.0, 0.0, GRAVITY * push.mass_kg)
        if not goal.any() and push.anchor is None:
            if previous:
                self._active[push.name] = _ActivePush(
                    push, previous.body, previous.offset, previous.compute_steady_force(), goal
                )
            return
        if not previous and len(self._active) >= MAX_PUSHES:
            raise RefusedError(f"{MAX_PUSHES} pushes are acting already")
        body, offset = _find_application_point(world, push)
        start = previous.compute_steady_force() if previous and previous.body == body else np.zeros(3)
        self._active[push.name] = _ActivePush(push, body, offset, start, goal)

    def apply_forces(self, world: World) -> list[Load]:
        """Apply this tick's forces to the robot, and return them."""
        loads = []
        for name, push in list(self._active.items()):
            push.age_s += TICK_S
            if push.has_expired():
                del self._active[name]
                continue
            request, force = push.request, push.compute_steady_force()
            point = world.transform_point(push.body, push.offset)
            if request.anchor is not None:
                stretch = (
                    request.anchor - point - SPRING_DAMPING_S * world.compute_point_velocity(push.body, point)
                )
                spring_force = request.stiffness * stretch
                force += spring_force * min(1.0, request.max_force / max(math.hypot(*spring_force), 1e-9))
            world.apply_force(push.body, point, force)
            loads.append((point, force))
        return loads

    def list_props(self, world: World) -> list[Prop]:
        """Return the hung weights and the springs."""
        props = []
        for push in self._active.values():
            request = push.request
            if request.anchor is not None:
                props.append(
                    make_rope_prop(world.transform_point(push.body, push.offset), np.array(request.anchor))
                )
            if request.mass_kg:
                point = world.transform_point(push.body, push.offset)
                radius = compute_iron_radius(request.mass_kg)
                centre = point - (0.0, 0.0, 0.22 + radius)
                weight = Prop("sphere", (radius, 0, 0), centre.tolist(), (1, 0, 0, 0), WEIGHT_RGBA)
                props += [make_rope_prop(point, centre), weight]
        return props


def _validate_push(push: Push) -> None:
    for key, value, high in (
        ("the size of force", math.hypot(*push.force), MAX_FORCE_N),
        ("the size of offset", math.hypot(*push.offset), 2.0),
        ("the size of anchor", math.hypot(*push.anchor or ()), 1e5),
        ("mass_kg", push.mass_kg, MAX_FORCE_N / 10),
        ("stiffness", push.stiffness, MAX_SPRING_STIFFNESS),
        ("max_force", push.max_force, MAX_FORCE_N),
        ("ramp_s", push.ramp_s, 60.0),
        ("duration_s", push.duration_s or 0.0, 1e6),
    ):
        if not 0 <= value <= high:
            raise RefusedError(f"{key} is {value:g}; it must be 0 to {high:g}")


def _find_application_point(world: World, push: Push) -> tuple[int, Array]:
    """Return the body that a push acts on, and its point in that body's frame."""
    sites, model = world.robot.profile.sites, world.model
    link, origin = (sites[push.at].link, sites[push.at].offset) if push.at in sites else (push.at, (0, 0, 0))
    links = {model.body(body).name: int(body) for body in np.flatnonzero(model.body_rootid == world.base)}
    if link not in links:
        raise RefusedError(f'no site or link "{push.at[:80]}"; the sites are {", ".join(sites)}')
    return links[link], np.add(origin, push.offset)
