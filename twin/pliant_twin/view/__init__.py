"""Images of a robot and the forces on it, from one row of a session. No Qt."""

from pliant_twin.view.camera import Camera
from pliant_twin.view.renderer import LAYERS, Renderer, Shot

__all__ = ["LAYERS", "Camera", "Renderer", "Shot"]
