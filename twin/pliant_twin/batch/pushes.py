"""Forces from the environment: steady loads, springs and one-sided surfaces."""

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import HIP, SITE_COUNT
from pliant_core.robot.kinematics import add_wrench_torques, transform_point
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    add,
    clip,
    cross,
    dot,
    fill_array,
    get_moment,
    limit_norm,
    mul,
    norm,
    rotate_about_z,
    rotate_inverse,
    store_vector,
    store_wrench,
    sub,
    to_vector,
)
from pliant_twin.batch.truth import GroundTruth

STEADY, SPRING, SURFACE = range(3)
MAX_PUSHES = 3


class PushState(Record):
    kind: int
    site: int
    offset: Array = array_field(3)
    """From the site, in its link's frame."""
    age_s: float
    """Negative before it starts."""
    ramp_s: float
    """0 in an empty slot."""
    hold_s: float
    force: Array = array_field(3)
    """In the heading frame at its start. For a spring or surface, k (origin − p) at its start."""
    moment: Array = array_field(3)
    rotation_rate: Array = array_field(3)
    """rad/s at which a steady force circles, as a swinging load's does."""
    stiffness: float
    damping: float
    max_force: float
    start_yaw: float
    start_position: Array = array_field(3)
    previous_position: Array = array_field(3)


@compiled
def apply_pushes(
    model: RobotModel, truth: GroundTruth, pushes: Array, commanded_height: float, applied: Array
) -> None:
    """Advance one robot's pushes, and write `truth.wrench` and MuJoCo's generalised forces."""
    pose, yaw = truth.pose, truth.attitude[2]
    fill_array(applied, 0.0)
    for site in range(SITE_COUNT):
        fill_array(truth.wrench[site], 0.0)
    net_force, net_moment = ZERO, ZERO
    for slot in range(len(pushes)):
        push: PushState = pushes[slot]
        push.age_s += TICK_S
        remaining_s = 2 * push.ramp_s + push.hold_s - push.age_s
        if push.age_s <= 0.0 or remaining_s <= 0.0:
            continue
        body = model.point_body[push.site]
        at = transform_point(
            pose, body, add(to_vector(model.point_offset[push.site]), to_vector(push.offset))
        )
        # An origin on the trunk or legs follows the base horizontally, but is tied to the commanded height.
        position = (at[0], at[1], at[2] + (truth.height - commanded_height if push.site >= HIP else 0.0))
        if push.age_s <= 1.001 * TICK_S:
            push.start_yaw = yaw
            store_vector(push.start_position, position)
            store_vector(push.previous_position, position)
        drag = mul(sub(position, to_vector(push.previous_position)), push.damping / TICK_S)
        pull = mul(sub(to_vector(push.start_position), position), push.stiffness)
        store_vector(push.previous_position, position)
        share = clip(min(push.age_s, remaining_s) / push.ramp_s, 0.0, 1.0)
        if push.kind == STEADY:
            circled = add(
                to_vector(push.force),
                mul(cross(to_vector(push.rotation_rate), to_vector(push.force)), TICK_S),
            )
            store_vector(push.force, limit_norm(circled, norm(to_vector(push.force))))
            force = mul(rotate_about_z(to_vector(push.force), push.start_yaw - yaw), share)
        elif push.kind == SPRING:
            force = limit_norm(mul(sub(add(to_vector(push.force), pull), drag), share), push.max_force)
        else:
            normal = mul(to_vector(push.force), 1 / norm(to_vector(push.force)))
            pressed = max(share * norm(to_vector(push.force)) + dot(pull, normal), 0.0)
            force = limit_norm(sub(mul(normal, pressed), limit_norm(drag, 0.4 * pressed)), push.max_force)
        moment, wrench = mul(to_vector(push.moment), share), truth.wrench[push.site]
        about_site = add(moment, cross(sub(at, to_vector(pose.point[push.site])), force))
        store_wrench(wrench, add(to_vector(wrench), force), add(get_moment(wrench), about_site))
        add_wrench_torques(model, pose, body, at, force, moment, applied[6:])
        net_force, net_moment = add(net_force, force), add(net_moment, add(moment, cross(at, force)))
    store_wrench(applied, rotate_about_z(net_force, yaw), rotate_inverse(pose.rotation[0], net_moment))
