"""Aseprite's exported JSON and its own files: tags become clips, and the user data of cels becomes events."""

from __future__ import annotations

import math
import re
from importlib.resources.abc import Traversable

import numpy as np

from pxengine.core.errors import PxAssetError, warn_once
from pxengine.core.reader import Field
from pxengine.images.bitmap import Bitmap
from pxengine.images.formats.ase_draw import Painter
from pxengine.images.formats.ase_file import DIRECTIONS, Sprite
from pxengine.images.formats.builder import Builder
from pxengine.images.formats.data import Clip, SheetData, SliceKey
from pxengine.images.formats.packed import borders_around, read_frames
from pxengine.images.pixels import size_problem

_DEFAULT_NAME = re.compile(r"(.*) ([0-9]{1,6})\.\w+")


def recognises(root: Field) -> bool:
    meta = root["meta"]
    return bool(meta["frameTags"] or meta["slices"]) or "aseprite" in str(meta["app"].value).lower()


def read(builder: Builder, root: Field) -> None:
    meta = root["meta"]
    read_frames(builder, _in_timeline_order(root["frames"]), meta)
    if not builder.data.frames:
        return
    if meta["frameTags"].items():
        _warn_if_tags_miscount(meta["frameTags"], [frame.name for frame in builder.data.frames])
    events = _events(meta["layers"])
    for tag in meta["frameTags"].items():
        order, repeat = _playing_order(builder, tag)
        durations = [builder.data.frames[frame].duration for frame in order]
        named = {index: events[frame] for index, frame in enumerate(order) if frame in events}
        builder.count_clip_frames(tag, sum(map(len, named.values())))
        builder.add_clip(tag["name"].text(), Clip(order, durations, repeat, named))
    for entry in meta["slices"].items():
        builder.add_slice(entry, entry["name"].text(), [_slice_key(key) for key in entry["keys"].items()])


def read_own(file: Traversable, sprite: Sprite, image: Bitmap | None) -> SheetData:
    """The sheet that exporting `sprite` would give, with the same names for its frames."""
    if image is not None:
        raise ValueError(f"image= is for a sheet's JSON, and {file.name} holds its own pixels")
    count, width, height = len(sprite.frames), sprite.width, sprite.height
    columns = min(math.ceil(math.sqrt(count * height / max(width, 1))), count) or 1
    size = columns * width, math.ceil(count / columns) * height
    if problem := size_problem(*size):
        raise PxAssetError(file, f"with its {count:,} frames side by side, {problem}")
    pixels, painter = np.zeros((size[1], size[0], 4), np.uint8), Painter(sprite)
    title, dot, suffix = file.name.rpartition(".") if "." in file.name else (file.name, "", "")
    frames, cels = [], []
    for n, frame in enumerate(sprite.frames):
        x, y = n % columns * width, n // columns * height
        pixels[y : y + height, x : x + width] = painter.frame(frame)
        name, box = f"{title} {n}{dot}{suffix}" if count > 1 else file.name, {"x": x, "y": y, "w": width, "h": height}
        frames.append({"filename": name, "frame": box, "duration": frame.milliseconds})
        cels += [{"frame": n, "data": cel.text} for at, cel in frame.cels.items() if sprite.layers[at].shown]
    # Deleting frames can leave a tag that reaches past the end.
    tags = [tag | {"to": min(tag["to"], count - 1)} for tag in sprite.tags if tag["from"] < count]
    meta = {"frameTags": tags, "slices": sprite.slices, "layers": [{"cels": cels}]}
    read(builder := Builder(Bitmap(pixels)), Field(file, {"frames": frames, "meta": meta}))
    return builder.data


def _in_timeline_order(frames: Field) -> Field:
    """Tags count frames, but a JSON formatter may have sorted a hash's keys, putting `hero 10` before `hero 2`."""
    if type(frames.value) is not dict:
        return frames
    matches = [match for name in frames.value if (match := _DEFAULT_NAME.fullmatch(name))]
    if len(matches) < len(frames.value) or len({match[1] for match in matches}) != 1:
        return frames
    matches.sort(key=lambda match: int(match[2]))
    return frames.holding({match[0]: frames.value[match[0]] for match in matches})


def _warn_if_tags_miscount(tags: Field, names: list[str]) -> None:
    """Tags count a sprite's own frames, whatever the export has left out or added. Default names show which it did."""
    matches = [match for name in names if (match := _DEFAULT_NAME.fullmatch(name))]
    numbers = [int(match[2]) for match in matches]
    if len(matches) == len(names) and numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        message = (
            "the frames are not one sprite's whole timeline, so clips may show the wrong ones; "
            "export one sprite, without 'Ignore Empty', 'Split Layers' or 'Split Tags'"
        )
        warn_once(("sheet tags", str(tags.file)), str(tags.error(message)))


def _playing_order(builder: Builder, tag: Field) -> tuple[list[int], int | None]:
    count = len(builder.data.frames)
    first, last = tag["from"].whole(), tag["to"].whole()
    if not first <= last < count:
        raise tag.error(
            f"the tag {tag['name'].text()!r} covers frames {first} to {last}, but the sheet has 0 to {count - 1}; "
            "export every frame, without 'Ignore Empty'"
        )
    direction = tag.get("direction", "forward").choice(DIRECTIONS)
    repeat = tag.get("repeat", 0).whole() or None
    bounces = direction.startswith("pingpong") and last > first
    builder.count_clip_frames(tag, 1 + (last - first) * ((repeat or 2) if bounces else 1))
    way = list(range(first, last + 1))[:: -1 if direction.endswith("reverse") else 1]
    if not bounces:
        return way, repeat
    if repeat is None:
        return way + way[-2:0:-1], None
    # Aseprite counts each way as one repeat, and doesn't show the turning frame twice.
    order = way[:1]
    for _ in range(repeat):
        order += way[1:]
        way.reverse()
    return order, 1


def _events(layers: Field) -> dict[int, list[str]]:
    events: dict[int, list[str]] = {}
    for layer in layers.items():
        for cel in layer["cels"].items():
            if cel["data"] and (name := cel["data"].text().strip()):
                events.setdefault(cel["frame"].whole(), []).append(name)
    return events


def _slice_key(key: Field) -> SliceKey:
    box = key["bounds"].box()
    size, pivot, nine_slice = box[2:], None, None
    if key["pivot"] and min(size) > 0:  # like the centre, it is measured from the slice's corner
        pivot = key["pivot"]["x"].number() / size[0], key["pivot"]["y"].number() / size[1]
    if key["center"]:
        # Shrinking a slice in Aseprite can leave its centre sticking out.
        left, top, right, bottom = borders_around(key["center"].box(), size)
        left, top = min(max(left, 0), size[0]), min(max(top, 0), size[1])
        nine_slice = left, top, min(max(right, 0), size[0] - left), min(max(bottom, 0), size[1] - top)
    return SliceKey(key.get("frame", 0).whole(), box, pivot, nine_slice)
