"""A canvas in a software window: drawn in the hidden context, read back, and blitted."""

from __future__ import annotations

import ctypes
import math
import re
import sys
from itertools import chain
from typing import Any

import numpy as np
import pygame

from pxengine.core.arrays import Array
from pxengine.gpu import context as gpu
from pxengine.gpu import framebuffer
from pxengine.hosts.host import Box, Drawing

_TILE = 32  # pixels a side, by which clear parts are left out of the blit
_LEAST_ALPHA = 1 << 24
_MARGIN = 2  # pixels, for anti-aliasing


class Picture:
    """The canvas as it was last drawn, in premultiplied BGRA, which pygame blits many times faster than RGBA."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            # Loading pyglet would make the process DPI-aware under the game's window. It can be set only once.
            ctypes.windll.shcore.SetProcessDpiAwareness(0)
        self.context = gpu.hidden()
        self._target: framebuffer.Framebuffer | None = None
        self._pixels: Array = np.zeros((0, 0), np.uint32)
        self._surface: Any = None  # shows `_pixels`
        self._blits: dict[int, list[Any]] = {}  # by the top of a row of tiles, its parts that are not clear
        self._draws = -1  # the canvas's count after our last; any other means that we have missed changes

    def show(self, drawing: Drawing, screen: Any, scale: float) -> None:
        """`scale` is the screen's pixels in a logical one."""
        width, height = screen.get_size()
        if min(width, height) <= 0:
            return
        afresh = self._draws != drawing.draws or self._pixels.shape != (height, width)
        self._draws = -1  # until it is whole, whatever drawing raises
        boxes, frosted = drawing.damage(afresh), drawing.frosted()
        if boxes is None or frosted:
            self._wipe(width, height)
            boxes = [drawing.bounds() or (0, 0, 0, 0)]
        if boxes:
            with self.context.activated():
                self._mend(drawing, boxes, scale, screen if frosted else None)
        self._draws = -1 if frosted or drawing.draws is None else drawing.draws + len(boxes)
        screen.blits(chain.from_iterable(self._blits.values()), False)

    def _wipe(self, width: int, height: int) -> None:
        self._pixels, self._blits = np.zeros((height, width), np.uint32), {}
        self._surface = pygame.image.frombuffer(self._pixels.data, (width, height), "BGRA")

    def _mend(self, drawing: Drawing, boxes: list[Box], scale: float, behind: Any) -> None:
        """Draw each box again, and read it back."""
        context, gl, (height, width), target = self.context, self.context.gl, self._pixels.shape, self._target
        if target is None or (target.width, target.height) != (width, height):
            target = self._target = framebuffer.Framebuffer(context, width, height)
        if behind is not None:  # so the game's picture makes the round trip too
            game = np.frombuffer(pygame.image.tobytes(behind, "RGBX", True), np.uint32)
            target.write((game | 255 << 24).tobytes())  # pygame's X is 0, and pygame-ce's 255
        rows: set[int] = set()
        for box in boxes:
            left, top = (math.floor(max(edge * scale - _MARGIN, 0)) for edge in box[:2])
            right = math.ceil(min(box[2] * scale + _MARGIN, width))
            bottom = math.ceil(min(box[3] * scale + _MARGIN, height))
            corner, size = (left, height - bottom), (max(right - left, 0), max(bottom - top, 0))
            with target.bound():
                gl.glEnable(gl.GL_SCISSOR_TEST)
                gl.glScissor(*corner, *size)
                try:
                    if behind is None:
                        framebuffer.clear(context, (0, 0, 0, 0))
                    drawing.repaint()
                finally:
                    gl.glDisable(gl.GL_SCISSOR_TEST)
                pixels = framebuffer.read_pixels(context, *size, corner=corner, bgra=True).view(np.uint32)
            pixels[pixels - 1 < _LEAST_ALPHA - 1] |= _LEAST_ALPHA  # pygame skips added light that has none
            self._pixels[top:bottom, left:right] = pixels[::-1, :, 0]
            rows.update(range(top - top % _TILE, bottom, _TILE))
        for top in rows:
            self._blits[top] = [
                (self._surface, (left, top), (left, top, right - left, _TILE), pygame.BLEND_PREMULTIPLIED)
                for left, right in _covered(self._pixels[top : top + _TILE])
            ]


def _covered(row: Array) -> list[tuple[int, int]]:
    """The left and right of each run of tiles that have a pixel other than 0."""
    columns = np.bitwise_or.reduce(row)
    tiles = np.bitwise_or.reduceat(columns, np.arange(0, len(columns), _TILE)) != 0
    return [(run.start() * _TILE, run.end() * _TILE) for run in re.finditer(b"\1+", tiles.tobytes())]
