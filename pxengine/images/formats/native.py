"""Our own JSON, which holds everything that a sheet has. docs/sheets.md describes it."""

from __future__ import annotations

import json
from typing import Any

from pxengine.core.reader import Field
from pxengine.core.saving import Saving
from pxengine.images.bitmap import Bitmap, Box, Cut
from pxengine.images.clip import DEFAULT_DURATION, MAX_DURATION, MIN_DURATION
from pxengine.images.formats.builder import Builder, frame_named
from pxengine.images.formats.data import MAX_SCALE, MIN_SCALE, Clip, Frame, SheetData, SliceKey
from pxengine.images.image import FILTERS
from pxengine.images.pixels import encode_png

FORMAT, VERSION = "pxengine-sheet", 1


def recognises(root: Field) -> bool:
    return bool(root["format"].value == FORMAT)


def read(builder: Builder, root: Field) -> None:
    if (version := root["version"].whole(1)) > VERSION:
        raise root["version"].error(f"this sheet is version {version}; this pxengine reads up to {VERSION}: upgrade it")
    root.only("format version images premultiplied export_scale filter mipmaps frames clips slices")
    data = builder.data
    data.filter = root.get("filter", "linear").choice(FILTERS)
    data.mipmaps = root["mipmaps"].flag()
    bitmaps = [builder.bitmap(entry) for entry in root["images"].items() or [root.holding(None, "images")]]
    for entry in root["premultiplied"].items():
        bitmaps[entry.whole(0, len(bitmaps) - 1)].premultiplied = True
    data.export_scale = root.get("export_scale", 1).number(MIN_SCALE, MAX_SCALE)
    for entry in root["frames"].items():
        builder.add_frame(entry, _frame(entry, bitmaps))
    index_of = {frame.name: index for index, frame in enumerate(data.frames)}
    for name, entry in root["clips"].pairs():
        builder.add_clip(name, _clip(builder, entry, index_of))
    for name, keys in root["slices"].pairs():
        builder.add_slice(keys, name, [_slice_key(key, index_of) for key in keys.items()])


def encode(data: SheetData, saving: Saving) -> bytes:
    """The sheet's JSON. Each bitmap is saved beside it."""
    numbers = {bitmap: n for n, bitmap in enumerate(dict.fromkeys(frame.bitmap for frame in data.frames))}
    # Never plain STEM.png, which is likely to be the artist's own file.
    images = [saving.beside(f"page{n}.png", encode_png(bitmap.pixels)) for bitmap, n in numbers.items()]
    names = [frame.name for frame in data.frames]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "images": images,
        **_present(
            premultiplied=[n for bitmap, n in numbers.items() if bitmap.premultiplied] or None,
            export_scale=None if data.export_scale == 1 else data.export_scale,
        ),
        "filter": data.filter,
        "mipmaps": data.mipmaps,
        "frames": [_frame_entry(frame, numbers[frame.bitmap]) for frame in data.frames],
        "clips": {
            name: _present(
                frames=[names[i] for i in clip.frames],
                durations=clip.durations,
                repeat=clip.repeat,
                events=dict(clip.events) or None,
            )
            for name, clip in data.clips.items()
        },
        "slices": {
            name: [_present(frame=names[k.frame], rect=k.box, pivot=k.pivot, nine_slice=k.nine_slice) for k in keys]
            for name, keys in data.slices.items()
        },
    }
    return _one_entry_a_line(document).encode()


def _box(field: Field) -> Box:
    x, y, width, height = field.several(4)
    return x.whole(-(1 << 24)), y.whole(-(1 << 24)), width.whole(), height.whole()


def _seconds(field: Field) -> float:
    return field.number(MIN_DURATION, MAX_DURATION)


def _frame(entry: Field, bitmaps: list[Bitmap]) -> Frame:
    entry.only("name image rect rotated offset size scale pivot nine_slice duration")
    box, rotated = _box(entry["rect"]), entry["rotated"].flag()
    width, height = (box[3], box[2]) if rotated else box[2:]
    offset = entry["offset"].wholes(2) or (0, 0)
    size = entry["size"].wholes(2) or (offset[0] + width, offset[1] + height)
    scale = entry.get("scale", 1).number(MIN_SCALE, MAX_SCALE)
    cut = Cut(box, size, offset, rotated, scale, entry["pivot"].numbers(2), entry["nine_slice"].numbers(4))
    bitmap = bitmaps[entry.get("image", 0).whole(0, len(bitmaps) - 1)]
    seconds = _seconds(entry.get("duration", DEFAULT_DURATION))
    return Frame(entry["name"].text(), bitmap, cut, seconds)


def _clip(builder: Builder, entry: Field, index_of: dict[str, int]) -> Clip:
    entry.only("frames durations repeat events")
    frames = [frame_named(item, index_of) for item in entry["frames"].items()]
    if not frames:
        raise entry["frames"].error("a clip needs at least one frame")
    builder.count_clip_frames(entry, len(frames))
    if entry["durations"]:
        durations = [_seconds(item) for item in entry["durations"].several(len(frames))]
    else:
        durations = [builder.data.frames[frame].duration for frame in frames]
    events = {
        names.holding(index).whole(0, len(frames) - 1): [name.text() for name in names.items()]
        for index, names in entry["events"].pairs()
    }
    return Clip(frames, durations, entry["repeat"].whole(1, 2**31 - 1) if entry["repeat"] else None, events)


def _slice_key(key: Field, index_of: dict[str, int]) -> SliceKey:
    key.only("frame rect pivot nine_slice")
    frame = frame_named(key["frame"], index_of)
    return SliceKey(frame, _box(key["rect"]), key["pivot"].numbers(2), key["nine_slice"].numbers(4))


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _frame_entry(frame: Frame, image: int) -> dict[str, Any]:
    cut = frame.cut
    trimmed = cut.trim != (0, 0, *cut.size)
    return _present(
        name=frame.name,
        image=image or None,
        rect=cut.box,
        rotated=cut.rotated or None,
        offset=cut.offset if trimmed else None,
        size=cut.size if trimmed else None,
        scale=None if cut.scale == 1 else cut.scale,
        pivot=cut.pivot,
        nine_slice=cut.nine_slice,
        duration=None if frame.duration == DEFAULT_DURATION else frame.duration,
    )


def _one_entry_a_line(document: dict[str, Any]) -> str:
    """JSON that is easy to read and to compare."""
    lines = []
    for key, value in document.items():
        text = json.dumps(value)
        if key == "frames":
            text = "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        elif isinstance(value, dict) and value:
            text = "{\n    " + ",\n    ".join(json.dumps({k: v})[1:-1] for k, v in value.items()) + "\n  }"
        lines.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"
