"""The scenes that a `stage` request can name."""

from collections.abc import Callable

import msgspec
import numpy as np

from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import RefusedError, Stage
from pliant_core.tasks.plugins import load_task_plugins
from pliant_twin.scenes.bar import Bar, BarSettings
from pliant_twin.scenes.board import Board, BoardSettings
from pliant_twin.scenes.box import Box, BoxSettings
from pliant_twin.scenes.cart import Cart, CartSettings
from pliant_twin.scenes.scene import Scene
from pliant_twin.scenes.weight import Weight, WeightSettings


def load_scenes() -> dict[str, Callable[[dict[str, float], np.random.Generator], Scene]]:
    """Return, by name, what makes each built-in scene and each of the task plug-ins'."""
    scenes: dict[str, Callable[[dict[str, float], np.random.Generator], Scene]] = {
        "": lambda settings, rng: Scene(),
        "board": lambda settings, rng: Board(msgspec.convert(settings, BoardSettings), rng),
        "weight": lambda settings, rng: Weight(msgspec.convert(settings, WeightSettings), rng),
        "bar": lambda settings, rng: Bar(msgspec.convert(settings, BarSettings), rng),
        "box": lambda settings, rng: Box(msgspec.convert(settings, BoxSettings), rng),
        "cart": lambda settings, rng: Cart(msgspec.convert(settings, CartSettings), rng),
    }
    for plugin in load_task_plugins():
        for name, factory in plugin.scenes.items():
            if scenes.setdefault(name, factory) is not factory:
                raise PliantError(f'Two scenes are named "{name}".')
    return scenes


def make_scene(request: Stage) -> Scene:
    """Return the scene of `request`. Its seed determines the random placement errors."""
    if request.scene not in (scenes := load_scenes()):
        names = ", ".join(filter(None, scenes))
        raise RefusedError(f'no scene "{request.scene[:80]}"; choose from {names}, or "" for none')
    try:
        return scenes[request.scene](request.settings, np.random.default_rng([abs(request.seed), 3]))
    except msgspec.ValidationError as error:
        raise RefusedError(f"a setting of the scene is wrong: {error}") from error
