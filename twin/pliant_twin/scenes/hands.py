"""The robot's hands, as scenes fit their objects to them."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_twin.world.world import World


def find_hand_geoms(world: World, site: int) -> Array:
    """Return a mask of the solid geoms of the hand at `site`, with its fingers."""
    model = world.model
    hand = model.body_weldid[model.site_bodyid[world.sites[site]]]
    return (model.body_weldid[model.geom_bodyid] == hand) & (model.geom_contype != 0)


def compute_hand_extent(world: World, site: int, direction: Array) -> float:
    """Return how far the hand's solid shapes reach from its site along a world `direction`."""
    solids = find_hand_geoms(world, site)
    offsets = (world.data.geom_xpos[solids] - world.data.site_xpos[world.sites[site]]) @ direction
    return float((offsets + world.model.geom_rbound[solids]).max(initial=0.0))


def is_hand_touching(world: World, site: int, body: str) -> bool:
    """Return whether the hand at `site` is in contact with `body`."""
    geoms = world.data.contact.geom
    is_body = world.model.geom_bodyid[geoms] == world.model.body(body).id
    return bool(np.any(find_hand_geoms(world, site)[geoms] & is_body[:, ::-1]))
