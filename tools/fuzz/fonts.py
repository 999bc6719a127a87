"""Fuzz the readers of atlases, charset files and translations. See harness.py."""

from __future__ import annotations

import importlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness
import numpy as np
from PIL import Image

with harness.instrumented():
    from pxengine.fonts.bake.charsets import Request
    from pxengine.fonts.baked_glyphs import BakedGlyphs
    from pxengine.fonts.formats import load_atlas

_GLYPH = {
    "advance": 0.75,
    "planeBounds": {"left": 0, "bottom": -0.1, "right": 0.7, "top": 0.6},
    "atlasBounds": {"left": 4.5, "bottom": 4.5, "right": 27.5, "top": 27.5},
}
_HEAD = {"type": "msdf", "distanceRange": 4, "distanceRangeMiddle": 0, "size": 32, "width": 32, "height": 32}
_FONT = {
    "name": "A",
    "metrics": {
        "emSize": 1,
        "lineHeight": 1.2,
        "ascender": 1,
        "descender": 0,
        "underlineY": 0,
        "underlineThickness": 1,
    },
    "glyphs": [{"unicode": 32, "advance": 0.25}, {"unicode": 72, **_GLYPH}, {"index": 0, "page": 0, **_GLYPH}],
    "kerning": [{"unicode1": 72, "unicode2": 32, "advance": -0.125}],
}
_ATLASES = [
    {"atlas": _HEAD, **_FONT},
    {"atlas": {**_HEAD, "type": "sdf", "distanceRange": None}, "pxengine": {"version": 1, "xHeight": 0.5}, **_FONT},
    {"atlas": _HEAD, "pxengine": {"pages": 1, "crc32": [1]}, **_FONT},
    {"atlas": {**_HEAD, "type": "hardmask", "yOrigin": "bottom"}, "variants": [_FONT, _FONT]},
]

_BOX = {"x": 4, "y": 4, "width": 24, "height": 24, "xoffset": -2, "yoffset": 10, "xadvance": 20, "page": 0, "chnl": 4}
_TAGS: list[tuple[str, dict[str, Any]]] = [
    ("info", {"face": "A", "size": -32, "unicode": 0, "charset": "RUSSIAN", "outline": 1}),
    ("common", {"lineHeight": 40, "base": 30, "scaleW": 32, "scaleH": 32, "pages": 1, "packed": 0, "alphaChnl": 2}),
    ("page", {"id": 0, "file": "font.png"}),
    ("char", {"id": 72, **_BOX}),
    ("char", {"id": 200, **_BOX}),
    ("char", {"id": -1, **_BOX}),
    ("kerning", {"first": 72, "second": 72, "amount": -4}),
    ("distanceField", {"fieldType": "msdf", "distanceRange": 4}),
]

_CHARSET = r"""65, 0x42; 'C' "D\sé\"" [0x30, 57] ['a', 'z'] @include "set.txt" """
_PO = '# note\nmsgid ""\nmsgstr "header\\n"\n\nmsgctxt "menu"\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] "é"\n"\\"c"\n'


def _bmfont(form: str, tags: list[tuple[str, dict[str, Any]]]) -> bytes:
    lines = [" ".join([name, *(f'{key}="{value}"' for key, value in fields.items())]) for name, fields in tags]
    if form == "json":
        lists = {f"{kind}s": [fields for name, fields in tags if name == kind] for kind in ("page", "char", "kerning")}
        return json.dumps({**dict(tags), **lists}).encode()
    return ("\n".join(lines) if form == "text" else f"<font><{'/><'.join(lines)}/></font>").encode()


_SEEDS = [
    *(json.dumps(document).encode() for document in _ATLASES),
    _bmfont("text", _TAGS),
    _bmfont("text", _TAGS[:-1]),
]
_BMFONTS = [
    *(_bmfont(form, tags) for form in ("text", "xml", "json") for tags in (_TAGS, _TAGS[:-1])),
    *(importlib.import_module("tests.fonts.formats.binary_form").encode(_TAGS, flags, 204) for flags in (0, 0x40)),
]
_EXTREMES = (0, 1, -1, 2, 0.5, 1e-3, 1e-9, 1e-40, 4.5, 4.5000001, 4.50001, 27.5, 31.9, 32, 72, 1e6, -1e6)


def atlas(data: bytes, folder: Path) -> None:
    """Load it, and cut each glyph's tile as drawing would."""
    if not (picture := folder / "font.png").exists():
        away = abs(np.arange(32) - 15.5)
        Image.fromarray((((8 - np.maximum.outer(away, away)) / 4 + 0.5).clip(0, 1) * 255).astype(np.uint8)).save(
            picture
        )
    (file := folder / "font.fnt").write_bytes(data)
    glyphs = BakedGlyphs(load_atlas(file))
    assert np.isfinite(list(vars(glyphs.metrics).values())).all()
    for local in range(len(glyphs.baked.glyphs) + 1):
        if (record := glyphs.record(local)) is not None:
            assert np.isfinite(np.hstack([*map(np.array, record), glyphs.picture(local).box])).all()


def numbers(data: bytes, folder: Path) -> None:
    """Keep a file well formed, and make several of its numbers extreme: byte edits seldom get that far."""
    parts = re.split(rb"(-?[0-9.]*[0-9])", _SEEDS[sum(data[:1]) % len(_SEEDS)])
    for place, value in zip(data[1::2], data[2::2], strict=False):
        parts[place % (len(parts) // 2) * 2 + 1] = b"%r" % _EXTREMES[value % len(_EXTREMES)]
    atlas(b"".join(parts), folder)


def characters(name: str, add: Callable[[Request, Path], None]) -> Callable[[bytes, Path], None]:
    def read(data: bytes, folder: Path) -> None:
        (folder / name).write_bytes(data)
        add(request := Request(), folder / name)
        assert max(request.wanted(), default=0) <= 0x10FFFF

    return read


if __name__ == "__main__":
    harness.run(
        {
            "atlas": harness.Target(atlas, _SEEDS[: len(_ATLASES)]),
            "numbers": harness.Target(numbers, [bytes([n, n, n]) for n in range(len(_SEEDS))]),
            "bmfont": harness.Target(atlas, _BMFONTS),
            "charset": harness.Target(characters("set.txt", Request.add_charset_file), [_CHARSET.encode()]),
            "po": harness.Target(characters("de.po", Request.add_text_file), [_PO.encode()]),
        }
    )
