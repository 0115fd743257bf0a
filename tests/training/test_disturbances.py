import numpy as np
import pytest

from pliant_core.robot import SITES
from pliant_learning.disturbances.contact_class import CLASSES, classify_contact
from pliant_learning.disturbances.pushes import sample_phong_direction
from pliant_learning.reset_states import ResetStateBuffer


@pytest.mark.parametrize(
    ("sites", "name"),
    [
        ((), "none"),
        (("left_hand", "left_knee"), "left"),
        (("right_hip",), "right"),
        (("torso", "pelvis"), "center"),
        (("left_elbow", "pelvis"), "mixed"),
    ],
)
def test_contact_classes(sites, name):
    force = np.array([[20.0 if site in sites else 1.0, 0, 0] for site in SITES])
    assert CLASSES[classify_contact(force, 1.0)] == name


def test_the_phong_lobe_has_its_mean_cosine():
    rng = np.random.default_rng(0)
    mean = np.mean([sample_phong_direction(rng, 8.0) for _ in range(3000)], axis=0)
    assert mean == pytest.approx([0, 0, -9 / 10], abs=0.015)


def test_a_fall_is_retried_from_an_earlier_state_a_limited_number_of_times():
    position = np.zeros((4, 2))
    buffer = ResetStateBuffer([position], retry_count=3, max_share=0.35)
    buffer.is_enabled = True
    assert not buffer.restore_state(1, has_fallen=True, age_ticks=399)  # There is no snapshot yet.
    for tick in range(1, 400):
        position += 1
        buffer.record_snapshot(tick)
    assert not buffer.restore_state(0, has_fallen=False, age_ticks=399)
    assert not buffer.restore_state(0, has_fallen=True, age_ticks=100)
    for _ in range(3):
        position[1] = -1
        assert buffer.restore_state(1, has_fallen=True, age_ticks=399)
        assert position[:, 0].tolist() == [399, 240, 399, 399]
    assert not buffer.restore_state(1, has_fallen=True, age_ticks=399)
