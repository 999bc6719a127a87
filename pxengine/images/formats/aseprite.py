"""Aseprite's exported JSON: tags become clips, and the user data of cels becomes events."""

from __future__ import annotations

import re

from pxengine.core.reader import Field
from pxengine.images.formats.builder import Builder
from pxengine.images.formats.data import Clip, SliceKey
from pxengine.images.formats.packed import borders_around, read_frames

_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
_DEFAULT_NAME = re.compile(r"(.*) ([0-9]{1,6})\.\w+")


def recognises(root: Field) -> bool:
    meta = root["meta"]
    return bool(meta["frameTags"] or meta["slices"]) or "aseprite" in str(meta["app"].value).lower()


def read(builder: Builder, root: Field) -> None:
    meta = root["meta"]
    read_frames(builder, _in_timeline_order(root["frames"]), meta)
    if not builder.data.frames:
        return
    events = _events(meta["layers"])
    for tag in meta["frameTags"].items():
        order, repeat = _playing_order(builder, tag)
        durations = [builder.data.frames[frame].duration for frame in order]
        named = {index: events[frame] for index, frame in enumerate(order) if frame in events}
        builder.count_clip_frames(tag, sum(map(len, named.values())))
        builder.add_clip(tag["name"].text(), Clip(order, durations, repeat, named))
    for entry in meta["slices"].items():
        builder.add_slice(entry, entry["name"].text(), [_slice_key(key) for key in entry["keys"].items()])


def _in_timeline_order(frames: Field) -> Field:
    """Tags count frames, but a JSON formatter may have sorted a hash's keys, putting `hero 10` before `hero 2`."""
    if type(frames.value) is not dict:
        return frames
    matches = [match for name in frames.value if (match := _DEFAULT_NAME.fullmatch(name))]
    if len(matches) < len(frames.value) or len({match[1] for match in matches}) != 1:
        return frames
    matches.sort(key=lambda match: int(match[2]))
    return frames.holding({match[0]: frames.value[match[0]] for match in matches})


def _playing_order(builder: Builder, tag: Field) -> tuple[list[int], int | None]:
    count = len(builder.data.frames)
    first, last = tag["from"].whole(), tag["to"].whole()
    if not first <= last < count:
        raise tag.error(
            f"the tag {tag['name'].text()!r} covers frames {first} to {last}, but the sheet has 0 to {count - 1}; "
            "export every frame, without 'Ignore Empty'"
        )
    direction = tag.get("direction", "forward").choice(_DIRECTIONS)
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
