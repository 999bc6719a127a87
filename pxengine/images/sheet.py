"""`PxSpriteSheet`: named frames, with their clips and slices."""

from __future__ import annotations

import operator
import os
import reprlib
import unicodedata
import weakref
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources.abc import Traversable
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, TypeVar

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.core.files import Source, pinned
from pxengine.images.bitmap import Bitmap
from pxengine.images.clip import Events, PxClip
from pxengine.images.cutting import grid_boxes, named_frames
from pxengine.images.formats.data import MAX_SCALE, MIN_SCALE, Clip, SheetData, SliceKey
from pxengine.images.image import FILTERS, ImageLike, Origin, PxImage

T = TypeVar("T")

# For live reload: the sheets that came from files, with the keywords that they were loaded with.
LOADED: weakref.WeakKeyDictionary[PxSpriteSheet, dict[str, Any]] = weakref.WeakKeyDictionary()


class _Named(dict[str, T]):
    """A dict whose KeyError suggests near names. "é" finds the "e" and accent of a name from macOS, and the reverse."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def _spelling(self, name: object) -> str | None:
        forms = (name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD"))) if isinstance(name, str) else ()
        return next(filter(super().__contains__, forms), None)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self._spelling(name) is not None

    def __missing__(self, name: str) -> T:
        if (spelling := self._spelling(name)) is not None:
            return self[spelling]
        hint = suggest(name, self) or (f"; there are {reprlib.repr(list(self))}" if self else "; there are none")
        raise KeyError(f"the sheet has no {self._kind} {name!r}{hint}")


class PxSpriteSheet:
    """Frames cut from one or more images. `sheet["name"]` and `sheet[index]` give a `PxImage`; so does iterating.

    `load` reads a file and `grid` cuts equal cells. This constructor takes named rectangles: `frames` maps each name to
    `(x, y, width, height)` in the image's pixels, or to a dict with that as `rect` and any of `pivot`, `nine_slice` and
    `duration`. `filter` and `mipmaps` are as for `PxImage`. `scale` is image pixels to a logical pixel: 2 for @2x art.
    """

    def __init__(
        self,
        image: ImageLike,
        frames: Mapping[str, Sequence[int] | Mapping[str, Any]],
        *,
        filter: str | None = None,
        mipmaps: bool | None = None,
        scale: float | None = None,
    ) -> None:
        base = _whole(image)
        data = SheetData(named_frames(base, frames), filter=base.filter, mipmaps=base.mipmaps)
        self._set(data, None, *_checked(filter, mipmaps, scale))

    @classmethod
    def grid(
        cls,
        image: ImageLike,
        cell_size: int | Sequence[int] | None = None,
        *,
        columns: int | None = None,
        rows: int | None = None,
        margin: int | Sequence[int] = 0,
        spacing: int | Sequence[int] = 0,
        count: int | None = None,
        names: Iterable[str] | None = None,
        filter: str | None = None,
        mipmaps: bool | None = None,
        scale: float | None = None,
    ) -> PxSpriteSheet:
        """Cut equal cells, row by row, given their size or the number of `columns` and `rows`.

        `margin` lies around the grid and `spacing` between cells. A partial cell at an edge is left out. `count` keeps
        only the first cells, as does a shorter list of `names`; without names they are "0", "1" and so on.
        """
        base = _whole(image)
        boxes = grid_boxes(base.px_cut.size, cell_size, columns, rows, margin, spacing)
        if count is not None:
            del boxes[check.integer("count", count, 1, len(boxes)) :]
        if isinstance(names, str):
            raise TypeError(f"names must be a list of strings, not the one string {names!r}")
        listed = list(map(str, range(len(boxes))) if names is None else names)
        frames = dict(zip(listed, boxes, strict=False))
        if len(frames) != len(listed):
            raise ValueError(f"names must be distinct, and no more than the {len(boxes)} cells: {reprlib.repr(listed)}")
        return cls(base, frames, filter=filter, mipmaps=mipmaps, scale=scale)

    @classmethod
    def load(
        cls,
        source: Source,
        *,
        image: ImageLike | None = None,
        filter: str | None = None,
        mipmaps: bool | None = None,
        scale: float | Literal["file"] | None = None,
    ) -> PxSpriteSheet:
        """Read an `.aseprite` file, or JSON from Aseprite, TexturePacker or `save`. A multipack loads whole.

        `image` stands in for the image that the file names. `filter` and `mipmaps` replace the file's own settings;
        where it has none they are linear and off. A frame is as large as its pixels, unless you give `scale`, the image
        pixels to a logical pixel; `scale="file"` uses `export_scale`, so every variant of a sheet comes out one size.
        """
        from pxengine.images.formats.detect import read_sheet

        own_scale = isinstance(scale, str) and check.choice("scale", scale, ("file",))
        filter, mipmaps, factor = _checked(filter, mipmaps, None if own_scale else scale)
        file, given = pinned(source), None if image is None else _whole(image)
        data = read_sheet(file, None if given is None else Bitmap(given.to_array(), given.premultiplied))
        sheet = cls.__new__(cls)
        sheet._set(data, file if image is None else None, filter, mipmaps, data.export_scale if own_scale else factor)
        LOADED[sheet] = {"filter": filter, "mipmaps": mipmaps, "scale": scale}
        return sheet

    def _set(
        self, data: SheetData, file: Traversable | None, filter: str | None, mipmaps: bool | None, scale: float | None
    ) -> None:
        data.filter, data.mipmaps = filter or data.filter, data.mipmaps if mipmaps is None else mipmaps
        if scale is not None:
            data.frames = [frame._replace(cut=replace(frame.cut, scale=scale)) for frame in data.frames]
        self._data, self._file = data, file
        self._added: dict[str, None] = {}  # the names of the clips that are not the file's
        self._images = tuple(
            PxImage.px_frame(bitmap, cut, data.filter, data.mipmaps, name, None if file is None else Origin(file, name))
            for name, bitmap, cut, _ in data.frames
        )
        self._names = tuple(frame.name for frame in data.frames)
        self._index_of: _Named[int] = _Named("frame")
        self._index_of.update((name, index) for index, name in enumerate(self._names))
        self._clips: _Named[PxClip] = _Named("clip")
        for name, (frames, durations, repeat, events) in data.clips.items():
            images = [self._images[frame] for frame in frames]
            self._clips[name] = PxClip(images, durations, name=name, repeat=repeat, events=events)
        self._slices: _Named[PxImage] = _Named("slice")
        for name, keys in data.slices.items():
            first = next(key for key in keys if min(key.box[2:]) > 0)
            origin = None if file is None or name in self._index_of else Origin(file, name)
            self._slices[name] = self._cut_slice(name, first, first.frame, origin)

    @property
    def names(self) -> tuple[str, ...]:
        """The frames' names, in order. Where a file repeats a name, the second is `name#2`, and so on."""
        return self._names

    @property
    def export_scale(self) -> float:
        """What the packing tool scaled the art by, or 1. It changes nothing unless you load with `scale="file"`."""
        return self._data.export_scale

    @property
    def durations(self) -> tuple[float, ...]:
        """Each frame's own duration in seconds; 0.1 where the sheet gives none."""
        return tuple(frame.duration for frame in self._data.frames)

    @property
    def clips(self) -> Mapping[str, PxClip]:
        """The animations, by name."""
        return MappingProxyType(self._clips)

    @property
    def slices(self) -> Mapping[str, PxImage]:
        """Aseprite's slices by name, each cut from the first frame that has it, with its pivot and nine-slice."""
        return MappingProxyType(self._slices)

    def slice_rect(self, name: str, frame: str | int = 0) -> tuple[float, float, float, float] | None:
        """Where a slice is in `frame`, as (x, y, width, height) in logical pixels, or None if it isn't in it."""
        key, index = self._slice_key(name, frame)
        if key is None:
            return None
        x, y, width, height = (number / self._data.frames[index].cut.scale for number in key.box)
        return x, y, width, height

    def slice_image(self, name: str, frame: str | int = 0) -> PxImage | None:
        """A slice cut from `frame`, with the pivot and nine-slice that it has there, or None if it isn't in it."""
        key, index = self._slice_key(name, frame)
        return None if key is None else self._cut_slice(name, key, index, None)

    def add_clip(
        self,
        name: str,
        frames: Iterable[str | int] | None = None,
        durations: float | Iterable[float] | None = None,
        *,
        fps: float | None = None,
        loop: bool | None = None,
        repeat: int | None = None,
        events: Events | None = None,
    ) -> PxClip:
        """Add or replace a clip, and return it. `frames` are names or indices, by default all.

        Without `durations` or `fps`, each frame has its own duration. The rest is as for `PxClip`.
        """
        if isinstance(frames, str):
            raise TypeError(f"frames must be a list of names or indices, not the one string {frames!r}")
        order = range(len(self)) if frames is None else [self._index(frame) for frame in frames]
        if durations is None and fps is None:
            durations = [self._data.frames[index].duration for index in order]
        images = [self._images[index] for index in order]
        clip = PxClip(images, durations, fps=fps, name=name, loop=loop, repeat=repeat, events=events)
        self._clips[name], self._data.clips[name] = clip, Clip(order, clip.durations, clip.repeat, dict(clip.events))
        self._added[name] = None
        return clip

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write pxengine's own JSON, with the images beside it as `STEM.page0.png` and so on. Return the files."""
        from pxengine.core.saving import Saving
        from pxengine.images.formats import native

        with Saving(file := Path(path).expanduser()) as saving:
            saving.finish(native.encode(self._data, saving), PxSpriteSheet.load)
        return [file, *saving.sides]

    def __getitem__(self, frame: str | int) -> PxImage:
        """The frame with this name or index, or else the slice with this name."""
        if isinstance(frame, str) and frame not in self._index_of and frame in self._slices:
            return self._slices[frame]
        return self._images[self._index(frame)]

    def __contains__(self, item: object) -> bool:
        return item in self._index_of or item in self._slices if isinstance(item, str) else item in self._images

    def __iter__(self) -> Iterator[PxImage]:
        return iter(self._images)

    def __len__(self) -> int:
        return len(self._images)

    def __repr__(self) -> str:
        name = "" if self._file is None else f" {self._file.name!r}"
        return f"<PxSpriteSheet{name}: {len(self)} frames, {len(self._clips)} clips>"

    def _index(self, frame: str | int) -> int:
        if isinstance(frame, str):
            return self._index_of[frame]
        try:
            index = operator.index(frame)
        except TypeError:
            raise TypeError(f"a frame must be a name or an index, not {reprlib.repr(frame)}") from None
        if not -len(self) <= index < len(self):
            raise IndexError(f"the sheet has frames 0 to {len(self) - 1}, not {index}")
        return index % len(self)

    def _slice_key(self, name: str, frame: str | int) -> tuple[SliceKey | None, int]:
        keys, index = self._data.slices[self._slices[name].name or ""], self._index(frame)
        at = bisect_right(keys, index, key=lambda key: key.frame) - 1
        return keys[at] if at >= 0 and min(keys[at].box[2:]) > 0 else None, index

    def _cut_slice(self, name: str, key: SliceKey, index: int, origin: Origin | None) -> PxImage:
        data = self._data
        frame = data.frames[index]
        return PxImage.px_frame(frame.bitmap, key.cut(frame.cut), data.filter, data.mipmaps, name, origin)


def _whole(image: ImageLike) -> PxImage:
    """A file is read afresh, so that a sheet that is loaded again shows what the artist saved."""
    return image if isinstance(image, PxImage) else PxImage(image)


def _checked(filter: Any, mipmaps: Any, scale: Any) -> tuple[str | None, bool | None, float | None]:
    return (
        None if filter is None else check.choice("filter", filter, FILTERS),
        None if mipmaps is None else check.flag("mipmaps", mipmaps),
        None if scale is None else check.number("scale", scale, MIN_SCALE, MAX_SCALE),
    )
