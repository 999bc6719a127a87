"""Groups as the renderer sees them, and the boxes that they and a whole picture cover."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from pxengine.images.image import PxImage
from pxengine.kernel import boxes
from pxengine.kernel.draw_list import Run
from pxengine.kernel.extents import Extents
from pxengine.kernel.groups import Pop, Push
from pxengine.render.effects import PxEffect

Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom
Step: TypeAlias = Run | Push | Pop

BLUR_REACH = 3.0  # standard deviations


class GroupOptions(NamedTuple):
    """What a `PxGroup` has that other nodes don't."""

    mask: PxImage | None = None
    blur: float = 0.0
    backdrop_blur: float = 0.0
    cache: bool = False


class Group(NamedTuple):
    """A group as it was when the tables were filled."""

    transform: tuple[float, float, float, float, float, float]  # from its pixels to the canvas
    size: tuple[float, float]
    radii: Box
    plane: bytes | None  # that of the billboard that it is on
    clip: int  # the slot of the clip around it
    opacity: float  # times its ancestors'
    blend: str
    effect: PxEffect | None
    clock: tuple[float, float]  # a rate and an offset
    options: GroupOptions

    @property
    def box(self) -> Box:
        """Around it, on the canvas."""
        return boxes.map_box(self.transform, (0.0, 0.0, *self.size))

    @property
    def scale(self) -> float:
        xx, xy, yx, yy, _, _ = self.transform
        return math.sqrt(abs(xx * yy - xy * yx))


def shown(steps: list[Step], start: int, stop: int) -> Iterator[Step]:
    """Some of the steps, without runs that are out of sight and groups that have faded away."""
    while start < stop:
        step = steps[start]
        if isinstance(step, Push) and step.group.opacity <= 0:
            start = step.pop_index
        elif not isinstance(step, Run) or step.spans:
            yield step
        start += 1


def inside(steps: list[Step], push: Push) -> list[Step]:
    return list(shown(steps, push.index + 1, push.pop_index))


def measure(steps: list[Step], extents: Extents, limit: Box, found: dict[Push, Box]) -> Box:
    """The box on the canvas that `shown` steps cover, as far as it matters within `limit`.

    `found` is given the box of each group's picture before its own blur.
    """
    covered = [boxes.nowhere()]
    for step in steps:
        if isinstance(step, Run):
            for first, stop in step.spans:
                covered[-1] = boxes.unite(covered[-1], extents.bounds(first, stop, limit))
        elif isinstance(step, Push):
            covered.append(boxes.nowhere())
        else:
            group: Group = step.push.group
            box = covered.pop() if group.effect is None else boxes.unite(covered.pop(), group.box)
            box = found[step.push] = box if step.push.flat else limit
            box = boxes.grow(box, BLUR_REACH * group.options.blur * group.scale)
            if group.options.backdrop_blur:
                box = boxes.unite(box, group.box)
            if group.options.mask is not None:
                box = boxes.intersect(box, group.box)
            if group.options.blur or group.options.backdrop_blur or group.effect is not None:
                box = boxes.intersect(box, extents.window_of(group.clip))
            if not boxes.is_empty(box := boxes.intersect(box, limit)):
                covered[-1] = boxes.unite(covered[-1], box)
    return covered[0]
