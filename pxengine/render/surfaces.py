"""How the plane that a group lies in maps to device pixels, in perspective if need be."""

from __future__ import annotations

import math

import numpy as np

from pxengine.core.arrays import Array
from pxengine.kernel import boxes
from pxengine.render.groups import Box, Group
from pxengine.render.layers import Area

_EDGE = 2.0  # device pixels, for anti-aliasing and for text that snaps to them


class Surface:
    """The canvas, or a billboard. `to_clip` is (3, 4): its x axis, y axis and origin in clip coordinates."""

    def __init__(self, to_clip: Array, viewport: tuple[int, int]) -> None:
        x, y, z, w = to_clip.astype(np.float64).T
        self._viewport = viewport
        self._to_pixels = np.array([(x + w) * viewport[0] / 2, (y + w) * viewport[1] / 2, w])
        self._rows: list[list[float]] = self._to_pixels.tolist()
        self._from_pixels = _inverse(self._to_pixels)
        self.depth: tuple[float, ...] = tuple((z @ self._from_pixels).tolist())
        self.to_canvas = _uniform(self._from_pixels)

    def _project(self, x: float, y: float) -> tuple[float, float, float]:
        across, up, w = (row[0] * x + row[1] * y + row[2] for row in self._rows)
        return (across / w, up / w, w) if w > 1e-12 else (math.nan, math.nan, w)

    def pixels_around(self, box: Box) -> Box:
        """The device pixels that a box of the canvas touches, in the viewport or not."""
        if boxes.is_empty(box):
            return boxes.nowhere()
        xs, ys, ws = zip(*(self._project(x, y) for x in box[::2] for y in box[1::2]), strict=True)
        if not math.isfinite(sum(xs) + sum(ys)):
            return boxes.nowhere() if all(w <= 0 for w in ws) else boxes.everywhere()
        return boxes.grow((min(xs), min(ys), max(xs), max(ys)), _EDGE)

    def in_sight(self, pixels: Box, most: int, multiple: int = 1) -> Area | None:
        """Whole pixels of the viewport, no more than `most` a side, that start on a `multiple`; or None."""
        left, bottom, right, top = boxes.intersect(pixels, (0.0, 0.0, *self._viewport))
        if left >= right or bottom >= top:
            return None
        x, y = int(left // multiple) * multiple, int(bottom // multiple) * multiple
        return x, y, min(math.ceil(right), x + most), min(math.ceil(top), y + most)

    def blur_in_pixels(self, group: Group, blur: float) -> float:
        """A length of a group's, as it shows at its middle. No blur is wider than the viewport."""
        if not blur:
            return 0.0
        xx, xy, yx, yy, x, y = group.transform
        across, down = group.size[0] / 2, group.size[1] / 2
        w = self._project(x + xx * across + yx * down, y + xy * across + yy * down)[2]
        area = abs(np.linalg.det(self._to_pixels)) / max(abs(w) ** 3, 1e-30)
        return min(float(max(self._viewport)), blur * group.scale * math.sqrt(area))

    def fills(self, group: Group, area: Area) -> bool:
        """Whether a group's box covers every pixel of an area."""
        corners = _inverse(self._from_box(group)) @ (area[::2] * 2, (area[1], area[1], area[3], area[3]), (1,) * 4)
        room = np.reshape(group.size, (2, 1)) * corners[2]
        return bool((corners[2] > 0).all() and (np.abs(corners[:2] - room / 2) <= room / 2 + 1e-3 * corners[2]).all())

    def _from_box(self, group: Group) -> Array:
        xx, xy, yx, yy, x, y = group.transform
        return np.asarray(self._to_pixels @ [(xx, yx, x), (xy, yy, y), (0, 0, 1)])

    def box_transforms(self, group: Group) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """From device pixels to a group's own, and back."""
        from_box = self._from_box(group)
        return _uniform(_inverse(from_box)), _uniform(from_box)


def _inverse(matrix: Array) -> Array:
    """Zeros if there is none, which leaves every pixel behind the eye."""
    try:
        return np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return np.zeros((3, 3))


def _uniform(matrix: Array) -> tuple[float, ...]:
    """A 3x3 matrix as a `mat4` that passes over z."""
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    return a, d, 0.0, g, b, e, 0.0, h, 0.0, 0.0, 0.0, 0.0, c, f, 0.0, i
