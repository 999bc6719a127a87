"""A canvas in a software window: drawn in the hidden context, read back, and blitted."""

from __future__ import annotations

import ctypes
import math
import sys
from typing import Any

import numpy as np
import pygame

from pxengine.core.arrays import Array
from pxengine.gpu import context as gpu
from pxengine.gpu import framebuffer
from pxengine.hosts.host import Drawing

_TILE = 32  # pixels a side, by which clear parts are left out of the blit


class Picture:
    """The canvas as it was last drawn, in premultiplied BGRA, which pygame blits many times faster than RGBA."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            # Loading pyglet would make the process DPI-aware under the game's window. It can be set only once.
            ctypes.windll.shcore.SetProcessDpiAwareness(0)
        self.context = gpu.hidden()
        self._target: framebuffer.Framebuffer | None = None
        self._surface: Any = None
        self._parts: list[tuple[int, int, int, int]] = []  # of `_surface`, those that are not clear
        self._corner = (0, 0)
        self.stale = True

    def show(self, drawing: Drawing, screen: Any, scale: float) -> None:
        """`scale` is the screen's pixels in a logical one."""
        size, target = screen.get_size(), self._target
        if min(size) <= 0:
            return
        resized = target is None or (target.width, target.height) != size
        changed, frosted = drawing.changed(), drawing.frosted()
        if resized or self.stale or changed or frosted:
            self.stale = True  # until it has been read, whatever drawing raises
            with self.context.activated():
                if target is None or resized:
                    target = self._target = framebuffer.Framebuffer(self.context, *size)
                with target.bound():
                    if frosted:  # so the game's picture makes the round trip too
                        target.write(pygame.image.tobytes(screen, "RGBX", True))
                    else:
                        framebuffer.clear(self.context, (0, 0, 0, 0))
                    drawing.paint()
                    self._read(drawing, size, scale)
            self.stale = frosted
        left, top = self._corner
        for part in self._parts:
            screen.blit(self._surface, (left + part[0], top + part[1]), part, pygame.BLEND_PREMULTIPLIED)

    def _read(self, drawing: Drawing, size: tuple[int, int], scale: float) -> None:
        self._parts = []
        if (bounds := drawing.bounds() if drawing.whole_window else (0, 0, math.inf, math.inf)) is None:
            return
        # Two pixels more, for anti-aliasing.
        left, top = (math.floor(max(edge * scale - 2, 0)) for edge in bounds[:2])
        right, bottom = (math.ceil(min(edge * scale + 2, side)) for edge, side in zip(bounds[2:], size, strict=True))
        if left < right and top < bottom:
            width, height = right - left, bottom - top
            pixels = framebuffer.read_pixels(self.context, width, height, corner=(left, size[1] - bottom), bgra=True)
            pixels = np.ascontiguousarray(pixels[::-1])
            self._surface = pygame.image.frombuffer(pixels.data, (width, height), "BGRA")
            self._corner, self._parts = (left, top), covered(pixels.view(np.uint32)[..., 0])


def covered(pixels: Array) -> list[tuple[int, int, int, int]]:
    """Boxes that hold every pixel that is not 0: the runs of tiles in each row of them."""
    parts = []
    for top in range(0, len(pixels), _TILE):
        columns = np.bitwise_or.reduce(pixels[top : top + _TILE])
        tiles = np.bitwise_or.reduceat(columns, np.arange(0, len(columns), _TILE)) != 0
        edges = (np.diff(tiles, prepend=False, append=False).nonzero()[0] * _TILE).tolist()
        parts += [(left, top, right - left, _TILE) for left, right in zip(edges[::2], edges[1::2], strict=True)]
    return parts
