"""Bringing a sheet and its clips up to date with their file, in place, so that whatever holds them follows."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.resources.abc import Traversable

from pxengine.core.errors import PxAssetError
from pxengine.images.clip import PxClip
from pxengine.images.image import PxImage
from pxengine.images.sheet import LOADED, PxSpriteSheet


def read_again(file: Traversable) -> dict[PxSpriteSheet, PxSpriteSheet]:
    """Each living sheet that came from `file`, and what it would be now. Nothing is changed."""
    news = {old: PxSpriteSheet.load(file, **options) for old, options in list(LOADED.items()) if old._file == file}
    for old, new in news.items():
        for name in old._added:
            clip = old.clips[name]
            try:
                frames = [frame.name or "" for frame in clip.frames]
                new.add_clip(name, frames, clip.durations, repeat=clip.repeat, events=clip.events)
            except KeyError as error:
                raise PxAssetError(file, f"{error.args[0]}, which the game's clip {name!r} plays") from None
    return news


def take_over(old: PxSpriteSheet, new: PxSpriteSheet) -> None:
    """Make `old` like `new`. A clip that the file has lost stays as it was."""
    if _layout(old) == _layout(new):  # then its images can stay too
        pairs = zip(old._data.frames, new._data.frames, strict=True)
        for bitmap, source in {mine.bitmap: theirs.bitmap for mine, theirs in pairs}.items():
            bitmap.write((0, 0, *bitmap.size), source.pixels)
        kept = dict(zip(new, old, strict=True))
        new._data.frames = [
            frame._replace(bitmap=kept[image].px_bitmap) for frame, image in zip(new._data.frames, new, strict=True)
        ]
    else:
        kept = {}
        old._images, old._names, old._index_of, old._slices = new._images, new._names, new._index_of, new._slices
    old._data = new._data
    for name, fresh in new.clips.items():
        clip = old._clips.setdefault(name, fresh)
        clip._durations, clip._events, clip._repeat = fresh._durations, fresh._events, fresh._repeat
        clip._frames = tuple(kept.get(frame, frame) for frame in fresh.frames)


def swap_frames(clip: PxClip, swaps: Mapping[PxImage, PxImage]) -> None:
    clip._frames = tuple(swaps.get(frame, frame) for frame in clip.frames)


def _layout(sheet: PxSpriteSheet) -> object:
    data = sheet._data
    pages = {bitmap: n for n, bitmap in enumerate(dict.fromkeys(frame.bitmap for frame in data.frames))}
    frames = [(name, cut, pages[bitmap], bitmap.size, bitmap.premultiplied) for name, bitmap, cut, _ in data.frames]
    return frames, data.slices, data.filter, data.mipmaps
