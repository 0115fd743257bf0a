"""Camera images in a grid, each with its name."""

import math
from collections.abc import Mapping

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QColor, QImage, QPainter
from PyQt6.QtWidgets import QWidget

from pliant_resources import theme

CameraImage = QImage | str
"""An image, or the text that replaces it."""


class CameraView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.images: Mapping[str, CameraImage] = {}
        self.setMinimumHeight(120)

    def show_images(self, images: Mapping[str, CameraImage]) -> None:
        self.images = images
        self.update()

    def compute_tile_size(self, count: int) -> tuple[int, int]:
        """Return the width and height for each of `count` cameras."""
        column_count = _get_column_count(count)
        return self.width() // column_count, self.height() // math.ceil(max(count, 1) / column_count)

    def paintEvent(self, event: object) -> None:
        width, height = self.compute_tile_size(len(self.images))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for index, (name, image) in enumerate(self.images.items()):
                row, column = divmod(index, _get_column_count(len(self.images)))
                tile = QRect(column * width, row * height, width, height).adjusted(0, 0, -2, -2)
                painter.fillRect(tile, QColor(theme.VIEW))
                painter.setPen(QColor(theme.MUTED))
                if isinstance(image, str):
                    painter.drawText(
                        tile.adjusted(8, 20, -8, 0),
                        Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                        image,
                    )
                else:
                    target = QRect(
                        tile.topLeft(), image.size().scaled(tile.size(), Qt.AspectRatioMode.KeepAspectRatio)
                    )
                    target.moveCenter(tile.center())
                    painter.drawImage(target, image)
                caption = painter.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideRight, tile.width() - 20
                )
                plate = QRect(
                    tile.left() + 4, tile.top() + 4, painter.fontMetrics().horizontalAdvance(caption) + 12, 18
                )
                painter.fillRect(plate, QColor(theme.BACKGROUND))
                painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, caption)


def _get_column_count(image_count: int) -> int:
    return math.ceil(math.sqrt(max(image_count, 1)))
