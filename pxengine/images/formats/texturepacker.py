"""TexturePacker's JSON, in its generic, PixiJS and Phaser forms. Any one file of a multipack brings the others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.resources.abc import Traversable

from pxengine.core.errors import PxAssetError
from pxengine.core.files import find_beside, folder_of
from pxengine.core.reader import Field
from pxengine.images.formats.builder import Builder, frame_named, read_json
from pxengine.images.formats.data import Clip
from pxengine.images.formats.packed import read_frames

MAX_PACKS = 256
_NUMBER = re.compile(r"[0-9]+")


def read(builder: Builder, root: Field) -> None:
    packs = _packs(root)
    for pack in packs:
        read_frames(builder, pack["frames"], pack["meta"])
        for texture in pack["textures"].items():
            read_frames(builder, texture["frames"], texture)
    index_of = {frame.name: index for index, frame in enumerate(builder.data.frames)}
    animations: dict[str, list[int]] = {}
    for pack in packs:
        for name, listed in pack["animations"].pairs():
            frames = [frame_named(entry, index_of) for entry in listed.items()]
            builder.count_clip_frames(listed, len(frames))
            known = set(animations.setdefault(name, []))  # packs may each list all of an animation, or their part
            animations[name] += [frame for frame in frames if frame not in known]
    for name, frames in animations.items():
        if frames:
            builder.add_clip(name, Clip(frames, [builder.data.frames[i].duration for i in frames], None, {}))


def _packs(root: Field) -> list[Field]:
    """`root`, then the other files of its multipack."""
    packs, seen = [root], {root.file.name.casefold()}

    def add(pack: Field) -> None:
        seen.add(pack.file.name.casefold())
        packs.append(pack)
        if len(packs) > MAX_PACKS:
            raise root.error(f"the multipack has more files than the limit of {MAX_PACKS}")

    if not root["meta"]["related_multi_packs"]:
        for pack in _published_with(root):
            add(pack)
    for pack in packs:  # which grows meanwhile
        for entry in pack["meta"]["related_multi_packs"].items():
            file = find_beside(pack.file, entry.text())
            if file is None:
                raise entry.error(f"{entry.text()!r}, another part of this multipack, was not found")
            if file.name.casefold() not in seen:
                add(read_json(file))
    return packs


def _published_with(root: Field) -> Iterator[Field]:
    """Files whose names differ from `root`'s in one number, and that carry the same stamp and scale.

    The generic formats don't link their packs, but one run of TexturePacker gives all of them one `smartupdate`.
    """
    meta = root["meta"]
    if not meta["smartupdate"]:
        return
    for file in _numbered_like(root.file):
        try:
            other = read_json(file)
            same = all(other["meta"][key].value == meta[key].value for key in ("smartupdate", "scale"))
        except PxAssetError:
            continue  # nothing says that it belongs here
        if same and not _frame_names(other) & _frame_names(root):  # else it is a variant or a copy
            yield other


def _frame_names(pack: Field) -> set[str]:
    frames = pack["frames"]
    return set(frames.value) if isinstance(frames.value, dict) else {str(e["filename"].value) for e in frames.items()}


def _numbered_like(file: Traversable) -> list[Traversable]:
    shape, numbers = _NUMBER.split(file.name.casefold()), _NUMBER.findall(file.name)
    try:
        others = [f for f in folder_of(file).iterdir() if _NUMBER.split(f.name.casefold()) == shape] if numbers else []
    except (OSError, PxAssetError):
        return []
    others = [f for f in others if sum(a != b for a, b in zip(_NUMBER.findall(f.name), numbers, strict=True)) == 1]
    return sorted(others, key=lambda f: (len(f.name), f.name))
