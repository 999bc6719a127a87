"""What every reader shares: finding images, and checking frames, clips and slices against them and the limits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from importlib.resources.abc import Traversable

from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import decode_text, find_beside, parse_json, read_bytes
from pxengine.core.reader import Field, Repeating
from pxengine.images.bitmap import Bitmap, Cut
from pxengine.images.formats.data import (
    MAX_CLIP_FRAMES,
    MAX_FRAMES,
    Clip,
    Frame,
    SheetData,
    SliceKey,
    UniqueNames,
    borders_fit,
)
from pxengine.images.pixels import MAX_PIXELS, read_pixels, size_problem

MAX_JSON_BYTES = 64 << 20
MAX_SHEET_PIXELS = 4 * MAX_PIXELS
_ROUNDING = 2  # texels by which a scaled sheet's trimmed pixels may overhang their frame


def read_json(file: Traversable, data: bytes | None = None) -> Field:
    """The whole of a sheet's file, whose `data` may have been read already."""
    data = data or read_bytes(file, MAX_JSON_BYTES)
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")):
        raise PxAssetError(file, "this is an image; load the sheet's JSON, or cut it up with PxSpriteSheet.grid")
    # Frames may share a name, and dropping one of Aseprite's would shift every tag after it.
    return Field(file, parse_json(decode_text(data, file), file, Repeating.hook))


def frame_named(field: Field, index_of: Mapping[str, int]) -> int:
    name = field.text()
    if name not in index_of:
        raise field.error(f"there is no frame {name[:80]!r}{suggest(name, index_of)}")
    return index_of[name]


class Builder:
    """Collects a sheet. `image`, if given, stands in for the first image that the file names."""

    def __init__(self, image: Bitmap | None) -> None:
        self.data = SheetData()
        self._given = image
        self._bitmaps: dict[str, Bitmap] = {}
        self._pixels = self._clip_frames = 0
        self._frame_names: set[str] = set()
        self._names = UniqueNames(), UniqueNames(), UniqueNames()

    def bitmap(self, reference: Field) -> Bitmap:
        """The image that `reference` names, or if it is absent, the PNG that is named like its file."""
        if self._given is not None:
            given, self._given = self._given, None
            return given
        stem = reference.file.name.rsplit(".", 1)[0]
        names = [reference.text()] if reference else [f"{stem}.png", f"{stem.rsplit('.', 1)[0]}.png"]
        file = next(filter(None, (find_beside(reference.file, name) for name in names)), None)
        if file is None:
            raise reference.error(f"the image {names[0]!r} was not found; put it beside this file, or pass image=")
        if str(file) not in self._bitmaps:
            with reference.blame():
                bitmap = self._bitmaps[str(file)] = Bitmap(read_pixels(file))
            self._pixels += bitmap.size[0] * bitmap.size[1]
            if self._pixels > MAX_SHEET_PIXELS:
                raise reference.error(f"the sheet's images are over the limit of {MAX_SHEET_PIXELS:,} pixels in all")
        return self._bitmaps[str(file)]

    def add_frame(self, where: Field, frame: Frame) -> None:
        name, bitmap, cut, _ = frame
        if len(self.data.frames) == MAX_FRAMES:
            raise where.error(f"the sheet has more frames than the limit of {MAX_FRAMES:,}")
        x, y, width, height = cut.box
        if min(x, y) < 0 or x + width > bitmap.size[0] or y + height > bitmap.size[1]:
            size = "x".join(map(str, bitmap.size))
            raise where.error(f"the frame {name!r}, {width}x{height} at ({x}, {y}), lies outside its {size} image")
        if problem := size_problem(*cut.size):
            raise where.error(f"frame {name!r}: {problem}")
        x, y, width, height = cut.trim
        overhang = max(-x, -y, x + width - cut.size[0], y + height - cut.size[1])
        if overhang > _ROUNDING:
            size = "x".join(map(str, cut.size))
            raise where.error(f"the pixels of {name!r}, {width}x{height} at ({x}, {y}), lie outside its size of {size}")
        if overhang > 0 or not (width and height):
            cut = replace(cut.part((0, 0, *cut.size)), pivot=cut.pivot, nine_slice=cut.nine_slice)
        _check_borders(where, cut)
        name = self._names[0].pick(name, self._frame_names)
        self._frame_names.add(name)
        self.data.frames.append(frame._replace(name=name, cut=cut))

    def count_clip_frames(self, where: Field, count: int) -> None:
        """Call this before spelling out a clip."""
        self._clip_frames += count
        if self._clip_frames > MAX_CLIP_FRAMES:
            raise where.error(f"the clips are over the limit of {MAX_CLIP_FRAMES:,} frames in all")

    def add_clip(self, name: str, clip: Clip) -> None:
        self.data.clips[self._names[1].pick(name, self.data.clips)] = clip

    def add_slice(self, where: Field, name: str, keys: list[SliceKey]) -> None:
        """Add a slice, unless it shows on none of the sheet's frames: a tool may export only some of them."""
        keys = sorted((key for key in keys if key.frame < len(self.data.frames)), key=lambda key: key.frame)
        shown = [key for key in keys if min(key.box[2:]) > 0]
        for key in shown:
            if problem := size_problem(*key.box[2:]):
                raise where.error(f"slice {name!r}: {problem}")
            _check_borders(where, key.cut(self.data.frames[key.frame].cut))
        if shown:
            self.data.slices[self._names[2].pick(name, self.data.slices)] = keys


def _check_borders(where: Field, cut: Cut) -> None:
    if cut.nine_slice is not None and not borders_fit(cut.nine_slice, cut.size):
        raise where.error(f"the nine-slice borders {cut.nine_slice} don't fit in {cut.size[0]}x{cut.size[1]}")
