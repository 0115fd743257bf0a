"""A flat map of the force latent."""

import numpy as np
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QPainter, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from pliant_app.console.widgets.style import set_tooltip
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import LATENT_SIZE
from pliant_resources import theme
from pliant_twin.view.overlays import COLOURS, MIN_FORCE_N

NO_SITE = len(COLOURS)
POINTS_PER_SITE, TRAIL_LENGTH, REFIT_INTERVAL = 60, 12, 10


class LatentProjection:
    """The latest latents seen with a force at each site, or with none, and their two main directions."""

    def __init__(self) -> None:
        self.points = np.zeros((NO_SITE + 1, POINTS_PER_SITE, LATENT_SIZE))
        self.counts = np.zeros(NO_SITE + 1, int)
        self.trail = np.zeros((0, LATENT_SIZE))
        self.site = NO_SITE
        self._centre, self._axes = np.zeros(LATENT_SIZE), np.eye(LATENT_SIZE, 2)
        self._radius = 1.0

    def add(self, latent: Array, wrench: Array) -> None:
        """Add one tick's latent, under the site with the largest force."""
        forces = np.linalg.norm(wrench[:, :3], axis=1)
        if not (np.isfinite(latent).all() and np.isfinite(forces).all()):
            return
        self.site = int(forces.argmax()) if forces.max() > MIN_FORCE_N else NO_SITE
        self.points[self.site, self.counts[self.site] % POINTS_PER_SITE] = latent
        self.counts[self.site] += 1
        self.trail = np.vstack([self.trail[1 - TRAIL_LENGTH :], latent])
        if self.counts.sum() % REFIT_INTERVAL == 1 or np.abs(self.project_latents(latent)).max() > 1:
            self._fit_axes()

    def get_site_points(self, site: int) -> Array:
        """Return the latents kept for a site."""
        return self.points[site, : self.counts[site]]

    def project_latents(self, latents: Array) -> Array:
        """Return positions on the map, within -1 to 1 for the latents kept."""
        return (latents - self._centre) @ self._axes / self._radius

    def _fit_axes(self) -> None:
        points = np.vstack([self.get_site_points(site) for site in range(NO_SITE + 1)])
        centred = points - points.mean(axis=0)
        axes = np.linalg.eigh(centred.T @ centred)[1][:, -2:]
        # Of all the ways to turn the new plane, take the nearest to the old one, so that the map stays put.
        left, _, right = np.linalg.svd(axes.T @ self._axes)
        self._axes = axes @ left @ right
        projected = points @ self._axes
        self._centre = self._axes @ (projected.min(axis=0) + projected.max(axis=0)) / 2
        self._radius = max(0.6 * float(np.ptp(projected, axis=0).max()), 1.0)


class LatentMap(QWidget):
    """Paints a `LatentProjection`."""

    def __init__(self) -> None:
        super().__init__()
        self.projection = LatentProjection()
        self.setMinimumSize(100, 60)
        set_tooltip(
            self,
            f"The {LATENT_SIZE} numbers that describe the contact, along their two main directions. "
            "Each dot has the colour of the site with the largest estimated force; grey is no force.",
        )

    def paintEvent(self, event: object) -> None:
        projection, colours = self.projection, (*COLOURS, theme.FAINT)
        with QPainter(self) as painter:
            if not len(projection.trail):
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Not running")
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for site in np.flatnonzero(projection.counts)[::-1]:
                painter.setPen(QPen(QColor(*theme.parse_rgb(colours[site]), 170), 3))
                painter.drawPoints(self._make_polygon(projection.get_site_points(site)))
            trail = self._make_polygon(projection.trail)
            painter.setPen(QPen(QColor(theme.MUTED), 0))
            painter.drawPolyline(trail)
            painter.setPen(QPen(QColor(theme.TEXT), 1.5))
            painter.setBrush(QColor(colours[projection.site]))
            painter.drawEllipse(trail.last(), 4.5, 4.5)

    def _make_polygon(self, latents: Array) -> QPolygonF:
        half = np.array([self.width(), self.height()]) / 2
        return QPolygonF(
            [QPointF(x, y) for x, y in (half * (1 + self.projection.project_latents(latents))).tolist()]
        )
