"""Cameras. Each runs in a process of its own, so that none can delay the controller or the recorder."""

from pliant_app.cameras.feed import CameraFeed
from pliant_app.cameras.messages import CameraFrame
from pliant_app.cameras.spec import CameraSpec, parse_camera_specs

__all__ = ["CameraFeed", "CameraFrame", "CameraSpec", "parse_camera_specs"]
