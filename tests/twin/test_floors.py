import mujoco
import numpy as np
import pytest

from pliant_twin.simulation.plant import Plant


def measure_floor_heights(plant, points):
    """Cast rays down from above the floor, outside the robot."""
    geom, down = np.zeros(1, np.int32), np.array([0.0, 0, -1])
    return np.array(
        [
            1 - mujoco.mj_ray(plant.model, plant.data, np.r_[point, 1.0], down, None, 1, -1, geom)
            for point in points
        ]
    )


def test_a_slope_rises_ahead_of_the_robot_at_five_degrees(robot):
    plant = Plant(robot, yaw=np.pi / 2, floor="slope")
    heights = measure_floor_heights(plant, [(0, 2.45), (0, -2), (2, 0)])
    assert heights == pytest.approx([2 * np.tan(np.radians(5)), 0, 0], abs=1e-6)


def test_bumps_are_1_to_3_cm_high_and_leave_the_start_clear(robot):
    plant = Plant(robot, seed=3, floor="bumps")
    points = np.random.default_rng(0).uniform(0.6, 3, (400, 2))
    heights = measure_floor_heights(plant, points)
    assert (
        0.03 < (heights > 1e-6).mean() < 0.2
        and 0.01 <= heights[heights > 1e-6].min() <= heights.max() <= 0.03
    )
    assert np.abs(plant.compute_truth().wrench).max() == 0 and plant.data.ncon <= 8
