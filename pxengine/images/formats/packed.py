"""The list of frames, as a hash or an array, that TexturePacker defined and Aseprite also writes."""

from __future__ import annotations

from pxengine.core.errors import warn_once
from pxengine.core.reader import Field
from pxengine.images.bitmap import Bitmap, Box, Cut
from pxengine.images.clip import DEFAULT_DURATION, MAX_DURATION, MIN_DURATION
from pxengine.images.formats.builder import Builder
from pxengine.images.formats.data import MAX_FRAMES, MAX_SCALE, MIN_SCALE, Frame


def read_frames(builder: Builder, frames: Field, meta: Field) -> None:
    """Add `frames`, which lie in the image that `meta` describes."""
    if isinstance(frames.value, dict | list) and len(frames.value) > MAX_FRAMES:
        raise frames.error(f"the sheet has more frames than the limit of {MAX_FRAMES:,}")
    if isinstance(frames.value, dict):
        entries = frames.pairs()
    else:
        entries = [(e["filename"].text() if e["filename"] else str(i), e) for i, e in enumerate(frames.items())]
    if not entries:
        return
    bitmap = builder.bitmap(meta["image"])
    if meta["scale"]:
        builder.data.export_scale = meta["scale"].number(MIN_SCALE, MAX_SCALE)
    for name, entry in entries:
        milliseconds = entry["duration"].number(0, MAX_DURATION * 1000) if entry["duration"] else None
        seconds = DEFAULT_DURATION if milliseconds is None else max(milliseconds / 1000, MIN_DURATION)
        builder.add_frame(entry, Frame(name, bitmap, _cut(entry), seconds))
    _warn_if_resized(meta["size"], bitmap)
    if any(entry["triangles"] for _, entry in entries):
        warn_once(
            ("sheet polygons", str(frames.file)),
            f"{frames.file} is packed as polygons, but frames are drawn as rectangles, which may show their "
            "neighbours; pack it with MaxRects",
        )


def borders_around(centre: Box, size: tuple[int, int]) -> tuple[float, float, float, float]:
    """Nine-slice borders from the rectangle that they surround."""
    x, y, width, height = centre
    return x, y, size[0] - x - width, size[1] - y - height


def _cut(entry: Field) -> Cut:
    x, y, width, height = entry["frame"].box()  # the size is upright, even if the pixels are turned
    trimmed, source, rotated = entry["spriteSourceSize"], entry["sourceSize"], entry["rotated"].flag()
    given = {"w": width, "h": height} | trimmed.table()  # PixiJS needs only the offset
    left, top, inner_width, inner_height = trimmed.holding(given).box() if trimmed else (0, 0, width, height)
    padding = width - inner_width
    if padding == height - inner_height and padding > 0 and padding % 2 == 0:  # "inner padding" counts in the frame
        x, y, width, height = x + padding // 2, y + padding // 2, inner_width, inner_height
    size = (source["w"].whole(), source["h"].whole()) if source else (left + width, top + height)
    point = entry["pivot"] or entry["anchor"]
    pivot = (point["x"].number(), point["y"].number()) if point else None
    nine_slice = None
    if borders := entry["borders"]:
        a, b, c, d = (borders[side].number(0) for side in ("left", "top", "right", "bottom"))
        nine_slice = a, b, c, d
    elif entry["scale9Borders"]:
        nine_slice = borders_around(entry["scale9Borders"].box(), size)
    box = (x, y, height, width) if rotated else (x, y, width, height)
    return Cut(box, size, (left, top), rotated, 1.0, pivot, nine_slice)


def _warn_if_resized(size: Field, bitmap: Bitmap) -> None:
    if size and (stated := (size["w"].whole(), size["h"].whole())) != bitmap.size:
        warn_once(
            ("sheet size", str(size.file)),
            f"{size.file} describes an image of {stated[0]}x{stated[1]}, but the image is "
            f"{bitmap.size[0]}x{bitmap.size[1]}; export both again if frames look wrong",
        )
