"""Paints marks into an array, for videos and reports."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pliant_core.interfaces.arrays import Array
from pliant_resources import theme
from pliant_twin.view import marks as m

MAX_CACHED_BYTES = 1 << 14
"""The floor's light and shadows are small textures, scaled up to the same size in most frames."""
OVERSAMPLING = 2
"""Pillow does not smooth edges, so the image is painted larger and reduced."""


def paint_marks(marks: list[m.Mark], width: int, height: int, oversampling: int = OVERSAMPLING) -> Array:
    """Return (height, width, 3) uint8 RGB."""
    k = oversampling
    image = Image.new("RGB", (k * width, k * height), theme.VIEW)
    pen = ImageDraw.Draw(image, "RGBA")
    font = ImageFont.load_default(k * m.LABEL_PX)
    for mark in marks:
        match mark:
            case m.Lines():
                for segment in (k * mark.segments).reshape(-1, 4).tolist():
                    pen.line(segment, _to_rgba(mark.colour, mark.opacity), round(k * mark.width))
            case m.Area():
                pen.polygon((k * mark.points).ravel().tolist(), _to_rgba(mark.colour, mark.opacity))
            case m.Dot():
                rgba, centre = _to_rgba(mark.colour, mark.opacity), (k * mark.centre).tolist()
                radius = k * (mark.radius + mark.ring / 2)
                pen.circle(centre, radius, None if mark.ring else rgba, rgba, round(k * mark.ring))
            case m.Label():
                box = k * np.array([mark.left, mark.top, mark.left + mark.width, mark.top + mark.height])
                if mark.plate:
                    pen.rounded_rectangle(box.tolist(), 4 * k, _to_rgba(theme.BACKGROUND, 0.8))
                for line, (text, colour) in enumerate(mark.lines):
                    y = mark.top + m.LABEL_PAD_PX / 2 + (line + 0.5) * m.LABEL_LINE_PX
                    pen.text((k * (mark.left + m.LABEL_PAD_PX), k * y), text, colour, font, "lm")
            case m.Sprite():
                left, top, wide, high = (round(k * value) for value in mark.box)
                if 0 < wide * high < 16 * image.width * image.height:
                    scale_sprite = (
                        _scale_small_sprite if mark.pixels.size <= MAX_CACHED_BYTES else _scale_sprite
                    )
                    sprite = scale_sprite(
                        mark.pixels.tobytes(), mark.pixels.shape, mark.opacity, (wide, high)
                    )
                    image.paste(sprite, (left, top), sprite)
    return np.asarray(image.reduce(k))


def _scale_sprite(
    pixels: bytes, shape: tuple[int, ...], opacity: float, size: tuple[int, int]
) -> Image.Image:
    if opacity != 1:
        pixels = np.rint(np.frombuffer(pixels, np.uint8) * opacity).astype(np.uint8).tobytes()
    return Image.frombytes("RGBa", (shape[1], shape[0]), pixels).resize(size, Image.Resampling.BILINEAR)


_scale_small_sprite = lru_cache(8)(_scale_sprite)


def _to_rgba(colour: str, opacity: float) -> tuple[int, ...]:
    return (*theme.parse_rgb(colour), round(255 * opacity))
