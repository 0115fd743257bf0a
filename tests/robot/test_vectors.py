import numpy as np
import pytest

from pliant_core.robot.vectors import compute_determinant, invert_symmetric


def test_three_by_three_inverses_match_numpys_over_nine_decades():
    rng = np.random.default_rng(0)
    for _ in range(200):
        turn = np.linalg.qr(rng.normal(size=(3, 3))).Q
        matrix = turn * 10 ** rng.uniform(-4, 1, 3) * 10 ** rng.uniform(0, 4) @ turn.T
        rows, expected = tuple(map(tuple, matrix.tolist())), np.linalg.inv(matrix)
        assert np.array(invert_symmetric(rows)) == pytest.approx(expected, abs=1e-5 * np.abs(expected).max())
        assert compute_determinant(rows) == pytest.approx(np.linalg.det(matrix), rel=1e-5)
