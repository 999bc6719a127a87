"""A sprite sheet as plain data, between a file and `PxSpriteSheet`. Geometry is in texels."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pxengine.images.bitmap import Bitmap, Box, Cut
from pxengine.images.clip import DEFAULT_DURATION

MAX_FRAMES = 1 << 16
MAX_CLIP_FRAMES = 1 << 19  # in all of a file's clips, once they are spelled out
MIN_SCALE, MAX_SCALE = 0.001, 1000.0


class Frame(NamedTuple):
    name: str
    bitmap: Bitmap
    cut: Cut
    duration: float = DEFAULT_DURATION


class Clip(NamedTuple):
    frames: Sequence[int]
    durations: Sequence[float]
    repeat: int | None
    events: Mapping[int, Sequence[str]]


class SliceKey(NamedTuple):
    """A slice's shape from `frame` until its next key. An empty box hides it."""

    frame: int
    box: Box
    pivot: tuple[float, float] | None
    nine_slice: tuple[float, float, float, float] | None

    def cut(self, frame: Cut) -> Cut:
        return replace(frame.part(self.box), pivot=self.pivot, nine_slice=self.nine_slice)


@dataclass
class SheetData:
    frames: list[Frame] = field(default_factory=list)
    clips: dict[str, Clip] = field(default_factory=dict)
    slices: dict[str, list[SliceKey]] = field(default_factory=dict)
    filter: str = "linear"
    mipmaps: bool = False
    export_scale: float = 1.0  # what the packing tool scaled the art by


class UniqueNames:
    """Tools let names repeat. The second `run` becomes `run#2`, and so on, so that nothing is out of reach."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def pick(self, name: str, taken: Container[str]) -> str:
        unique = name
        while unique in taken:
            self._counts[name] = self._counts.get(name, 1) + 1
            unique = f"{name}#{self._counts[name]}"
        return unique


def borders_fit(borders: Sequence[float], size: Sequence[float]) -> bool:
    """Whether nine-slice `borders` leave a centre, even an empty one, in a frame of `size`."""
    left, top, right, bottom = borders
    return min(borders) >= 0 and left + right <= size[0] and top + bottom <= size[1]
