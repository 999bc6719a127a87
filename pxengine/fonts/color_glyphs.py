"""Colour glyphs: COLR v0 as tinted outlines, and CBDT, sbix and COLR v1 as pictures."""

from __future__ import annotations

import io
import math

import numpy as np
import uharfbuzz as hb

from pxengine.core.arrays import Array
from pxengine.core.color import Rgba
from pxengine.core.errors import warn_once
from pxengine.fonts.atlas import Picture
from pxengine.fonts.face import FontFile
from pxengine.fonts.glyphs import NOWHERE, Box
from pxengine.fonts.records import COLOR

_SIZE = 128  # texels an em for painted glyphs, and roughly the most for bitmaps
_MAX_SIDE = 512
_MAX_PNG_SIDE = 2048
_MARGIN = 1 / 32  # ems of clear border, so that edges are filtered like the rest


def layers(file: FontFile, gid: int) -> list[tuple[int, Rgba | None]] | None:
    """A COLR v0 glyph's outlines, bottom first, each with its colour, or None for the text's own."""
    found = file.hb_face.get_glyph_color_layers(gid)
    if not found:
        return None
    palette = file.hb_face.get_color_palette(0).colors if file.hb_face.has_color_palettes else []
    colors = {i: (c.red, c.green, c.blue, c.alpha) for i, c in enumerate(palette)}
    return [(layer.glyph, colors.get(layer.color_index)) for layer in found if layer.glyph < file.glyph_count]


def is_tile(file: FontFile, gid: int) -> bool:
    """Whether the glyph is drawn from a colour picture."""
    return bool(file.hb_face.glyph_has_color_paint(gid) or _png(file, gid))


def record(ink: Box) -> tuple[object, ...]:
    plane = (ink[0] - _MARGIN, ink[1] - _MARGIN, ink[2] + _MARGIN, ink[3] + _MARGIN)
    return plane, NOWHERE, ink, 0, 0, 0, COLOR


def picture(file: FontFile, gid: int, ink: Box) -> Picture:
    """The premultiplied tile that goes with `record(ink)`."""
    width, height = ink[2] - ink[0], ink[3] - ink[1]
    size = min(_SIZE, _MAX_SIDE / max(width, height))
    shape = math.ceil(width * size), math.ceil(height * size)
    png = None if file.hb_face.glyph_has_color_paint(gid) else _png(file, gid)
    pixels = _decode(png, shape) if png else _paint(file, gid, ink, shape)
    if pixels is None:
        warn_once(("colour glyph", file.label), f"{file.label}: colour glyph {gid} is damaged, and is drawn as a block")
        pixels = np.full((shape[1], shape[0], 4), 128, np.uint8)
    rows, columns = pixels.shape[:2]
    x, y = _MARGIN * columns / width, _MARGIN * rows / height
    pad = min(math.ceil(max(x, y)) + 1, _MAX_SIDE)
    box = (
        max(pad - x, 0.5),
        max(pad - y, 0.5),
        columns + min(pad + x, 2 * pad - 0.5),
        rows + min(pad + y, 2 * pad - 0.5),
    )
    return Picture(np.pad(pixels, ((pad, pad), (pad, pad), (0, 0))), box)


def _png(file: FontFile, gid: int) -> bytes | None:
    blob = file.hb_font.get_glyph_color_png(gid) if file.hb_face.has_color_png else None
    return bytes(blob.data) if blob is not None and len(blob) else None


def _decode(png: bytes, most: tuple[int, int]) -> Array | None:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as opened:
            if max(opened.size) > _MAX_PNG_SIDE:
                return None
            image = opened.convert("RGBA").convert("RGBa")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    if image.width > most[0] * 1.3 or image.height > most[1] * 1.3:
        image = image.resize(most, Image.Resampling.HAMMING)
    return np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4)


def _paint(file: FontFile, gid: int, ink: Box, shape: tuple[int, int]) -> Array | None:
    width, height = shape
    x, y = width / (ink[2] - ink[0]), height / (ink[3] - ink[1])
    painter = hb.RasterPaint()
    painter.foreground = hb.Color(255, 255, 255, 255)
    painter.transform = (x / file.upem, 0, 0, y / file.upem, -ink[0] * x, ink[3] * y)
    painter.extents = hb.RasterExtents(0, 0, width, height, 0)
    painter.paint_glyph(file.hb_font, gid)
    if (image := painter.render()) is None:
        return None
    bgra = np.frombuffer(image.buffer, np.uint8).reshape(height, -1, 4)
    return bgra[::-1, :width, [2, 1, 0, 3]]
