"""Fuzz the reader of font files. A font that loads must also be measured and laid out, and give its glyphs' tiles."""

from __future__ import annotations

import importlib
import io
import struct
from pathlib import Path
from typing import Any

import harness
import numpy as np

with harness.instrumented():
    import pxengine.fonts.font
    import pxengine.fonts.strike
    import pxengine.render.text_block

import pxengine as px

builder: Any = importlib.import_module("tests.fonts.builder")  # the tests' font makers, which have no types


def saved(font: Any, flavor: str | None = None) -> bytes:
    return bytes(builder.save(font, io.BytesIO(), flavor).getvalue())


FONTS = [saved(builder.make("CFF ")), saved(builder.with_everything()), saved(builder.with_strike())]
SEEDS = [*FONTS, *(saved(builder.make(), flavor) for flavor in ("woff", "woff2"))]


def damaged(script: bytes) -> bytes:
    """Every four bytes change one byte of one table, or of the list of them."""
    font = bytearray(FONTS[script[0] % len(FONTS)])
    tables = list(struct.iter_unpack(">8xII", font[12 : 12 + 16 * font[5]]))
    tables.append((12, 16 * len(tables)))
    for table, at, value in struct.iter_unpack(">BHB", script[1 : 1 + (len(script) - 1) // 4 * 4]):
        start, length = tables[table % len(tables)]
        font[start + at % max(length, 1)] = value
    return bytes(font)


def read(data: bytes, folder: Path) -> None:
    (file := folder / "font.ttf").write_bytes(damaged(data) if 0 < len(data) < 64 else data)
    font = px.PxMsdfFont.load(file)
    try:
        assert font.name and np.isfinite(list(vars(font.metrics).values())).all()
        font.styled(weight=700)
        for text, options in (("AB BA?", {}), ("[u]AB[/u] BA\u0301 \u05d0", {"markup": True, "max_width": 30})):
            block = px.PxTextBlock(text, font=font, system_fallback=False, **options)  # type: ignore[arg-type]
            assert np.isfinite([*block.size, *block.index_to_point(2)]).all()
            assert all(np.isfinite(line.quads).all() for line in block.lines)
        for gid in range(6):
            if font.px_glyphs.record(gid) is not None:
                font.px_glyphs.picture(gid)
    except px.PxAssetError as error:
        raise AssertionError("damage must be found by the load") from error


if __name__ == "__main__":
    scripts = [bytes([n % 3, n // 3, 0, 5 * n % 64, 255]) for n in range(60)]
    harness.run({"face": harness.Target(read, [*SEEDS, *scripts])})
