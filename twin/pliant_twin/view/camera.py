"""The camera, and the projection from world points to pixels."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pliant_core.interfaces.arrays import Array

FIELD_OF_VIEW = math.radians(30)
NEAR = 0.1
FOLLOW_S, TURN_S, JUMP_S = 0.4, 2.0, 1.0


@dataclass(frozen=True, kw_only=True)
class Camera:
    """A point of view that travels with the robot."""

    azimuth_deg: float = 32.0
    """0 faces the robot; 90 sees its left side."""
    elevation_deg: float = 12.0
    zoom: float = 1.0
    """1 fits a standing robot."""
    pan: tuple[float, float] = (0.0, 0.0)
    """m to the right and upward."""

    def orbit_by(self, azimuth_deg: float, elevation_deg: float) -> Camera:
        """Return the camera moved round the robot, never below the floor."""
        elevation_deg = min(max(self.elevation_deg + elevation_deg, 0.0), 89.0)
        return replace(self, azimuth_deg=self.azimuth_deg + azimuth_deg, elevation_deg=elevation_deg)

    def zoom_by(self, factor: float) -> Camera:
        """Return the camera moved nearer by a factor."""
        return replace(self, zoom=min(max(self.zoom * factor, 0.3), 3.5))


class TrackingCamera:
    """Low-pass filters the robot's position and heading, so that its sway does not shake the image."""

    def __init__(self) -> None:
        self.position = np.zeros(2)
        self.yaw = 0.0
        self._time_s = math.nan

    def track_robot(self, position: Array, yaw: float, time_s: float) -> None:
        """Move toward the robot, or jump to it if time has jumped."""
        dt, self._time_s = time_s - self._time_s, time_s
        if not 0 <= dt < JUMP_S or np.linalg.norm(position - self.position) > 1.5:
            dt = math.inf
        self.position = self.position + (position - self.position) * -math.expm1(-dt / FOLLOW_S)
        self.yaw += math.remainder(yaw - self.yaw, math.tau) * -math.expm1(-dt / TURN_S)


class CameraProjection:
    """A camera fixed in the world for one image of `width` × `height` pixels."""

    def __init__(
        self, camera: Camera, tracking_camera: TrackingCamera, stature: float, width: int, height: int
    ) -> None:
        self.width, self.height = width, height
        azimuth = tracking_camera.yaw + math.radians(camera.azimuth_deg)
        elevation = math.radians(camera.elevation_deg)
        self.right = np.array([-math.sin(azimuth), math.cos(azimuth), 0.0])
        level = math.cos(elevation)
        self.forward = -np.array([level * math.cos(azimuth), level * math.sin(azimuth), math.sin(elevation)])
        self.up = np.cross(self.right, self.forward)
        self.focal = 0.5 * min(height, 1.2 * width) / math.tan(FIELD_OF_VIEW / 2)
        """Pixels per unit of tangent."""
        self.distance = 0.61 * stature / math.tan(FIELD_OF_VIEW / 2) / camera.zoom
        self.focus = np.append(tracking_camera.position, 0.48 * stature)
        self.focus += camera.pan[0] * self.right + camera.pan[1] * self.up
        self.eye = self.focus - self.distance * self.forward
        self._axes = np.array([self.right, -self.up]).T
        self._centre = np.array([width, height]) / 2

    @classmethod
    def from_pose(
        cls, eye: Array, forward: Array, right: Array, focal: float, width: int, height: int
    ) -> CameraProjection:
        """Return the projection of a camera at `eye` with the given unit axes, all in the world."""
        projection = cls(Camera(), TrackingCamera(), 1.0, width, height)
        projection.eye, projection.forward, projection.right, projection.focal = eye, forward, right, focal
        projection.up = np.cross(right, forward)
        projection._axes = np.array([right, -projection.up]).T
        return projection

    def compute_depth(self, points: Array) -> Array:
        """Return how far in front of the camera points (..., 3) are, in m."""
        return (points - self.eye) @ self.forward

    def compute_scale(self, points: Array) -> Array:
        """Return pixels per metre at points."""
        return self.focal / np.maximum(self.compute_depth(points), NEAR)

    def project_points(self, points: Array) -> Array:
        """Return where points (..., 3) appear, as (..., 2)."""
        return self._centre + (points - self.eye) @ self._axes * self.compute_scale(points)[..., None]

    def compute_ray(self, x: float, y: float) -> Array:
        """Return the direction from the eye through a pixel, scaled to advance 1 m in depth."""
        return self.forward + self._axes @ ((x, y) - self._centre) / self.focal

    def unproject_pixel(self, x: float, y: float, reference: Array) -> Array:
        """Return the point under a pixel at the same depth as `reference`."""
        return self.eye + self.compute_ray(x, y) * self.compute_depth(reference)
