"""With bare hands, a tracked hand takes the place of a held grip."""

import numpy as np
import pytest
from msgspec.structs import replace

from pliant_app.headset.controls import HeadsetControls
from pliant_app.headset.messages import Frame
from pliant_core.control.intents import Drive, EndTrack
from pliant_core.control.messages import Status
from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from synthetic_operator import EYE_HEIGHT, SyntheticOperator

FRAME_S = 0.02
NO_HANDS = {"left_hand": None, "right_hand": None}


class ControlsHarness:
    """It starts engaged, and every frame asks to walk forward."""

    def __init__(self, robot, is_latched):
        self.controls, self.operator = HeadsetControls(robot), SyntheticOperator()
        self.time_s, self.is_latched = 0.0, is_latched
        rows = np.zeros(1, make_row_dtype(make_standard_columns(len(robot.joints))))
        for report in (rows, Status(ready=True)):
            self.controls.handle_report(report, 0.0)
        self.engage_anew()

    def engage_anew(self):
        self.run(FRAME_S, engaged=False)
        return self.run(0.5)

    def run(self, seconds, **changes):
        """Send frames whose poses have `changes`, and return the intents."""
        result = []
        for _ in range(round(seconds / FRAME_S)):
            self.time_s += FRAME_S
            poses = replace(self.operator.make_poses(self.time_s), **changes)
            result += self.controls.handle_frame(
                Frame(poses, EYE_HEIGHT, (1, 0, 0), self.is_latched), self.time_s
            )
        return result


def get_last_speed(intents):
    return [intent for intent in intents if isinstance(intent, Drive)][-1].forward


@pytest.mark.parametrize("fault", ["absent", "frozen"])
def test_untracked_bare_hands_stop_the_walk_and_then_disengage(robot, fault):
    harness = ControlsHarness(robot, is_latched=True)
    poses, session = harness.operator.make_poses(), harness.controls.session
    hands = NO_HANDS if fault == "absent" else {name: getattr(poses, name) for name in NO_HANDS}
    assert get_last_speed(harness.run(0.2, **hands)) == 0 and session.is_engaged
    assert EndTrack() in harness.run(1.0, **hands)
    assert "neither hand" in harness.controls.get_notice(harness.time_s)
    assert harness.run(1.0) == [] and not session.is_engaged
    assert get_last_speed(harness.engage_anew()) > 0


@pytest.mark.parametrize(("is_latched", "hands"), [(True, {"left_hand": None}), (False, NO_HANDS)])
def test_one_tracked_hand_or_a_held_grip_keeps_the_robot(robot, is_latched, hands):
    harness = ControlsHarness(robot, is_latched)
    assert get_last_speed(harness.run(2.0, **hands)) > 0 and harness.controls.session.is_engaged
