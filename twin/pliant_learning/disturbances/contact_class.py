"""The perturbation classes by which the latent is clustered."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import SITES

CLASSES = ("none", "left", "right", "center", "mixed")
TOUCH_FORCE_N = 3.0
"""N, for a 70 kg robot, above which a site counts as pushed."""
_REGIONS = np.array([[site.startswith("left"), site.startswith("right"), "_" not in site] for site in SITES])


def classify_contact(force: Array, force_scale: float) -> Array:
    """Return the index in `CLASSES` of (..., sites, 3) forces in N."""
    regions = (np.linalg.norm(force, axis=-1) > TOUCH_FORCE_N * force_scale) @ _REGIONS
    return np.select([regions.sum(-1) == 0, regions.sum(-1) == 1], [0, regions.argmax(-1) + 1], 4)
