#!/usr/bin/env python3
"""Fuzz markup and layout. No text may raise, hang or give a position that isn't a number.

For `layout`, the first two bytes of an input choose the options, and the rest is the text.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from harness import Target, instrumented, run

with instrumented():
    from pxengine.fonts.font import PxMsdfFont
    from pxengine.images.image import PxImage
    from pxengine.render.text_block import PxTextBlock
    from pxengine.text.markup import escape, parse_markup

SEEDS = (
    "[b]bold [i]both[/b] italic[/i] [color=#f80]x[/color] [size=900]big[/size] H[sub]2[/sub]O[sup]3[/sup]",
    "[url=shop][u]a link[/u][/url] [url]b[/url] [img=coin] [font=pixel][s]old[/s][/font] [mark]m[/mark] [lb]b[rb]",
    "[wave]مرحبا (12) שלום[/wave] \u2067a\u202eb\u2069 स्वागत ยินดี 你好，世界。",
    "a\tb\r\nof\xadfice\xa0e\u0301\u0302  \n\n👨\u200d👩\u200d👧 🇧🇷 \x00\u2028HP 12/34 Привет ",
)
MOTIONS = "left", "right", "up", "down", "home", "end", "word-left", "word-right"
PIXEL = PxMsdfFont.pixel()
NAMES: dict[str, Any] = {"fonts": {"pixel": PIXEL}, "images": {"coin": PxImage(np.zeros((2, 3, 4), np.uint8))}}
SWITCHES: tuple[dict[str, Any], ...] = (
    {"max_width": 90},
    {"max_width": 1},
    {"max_height": 40},
    {"max_lines": 2},
    {"ellipsis": True},
    {"min_font_size": 4},
    {"wrap": False},
    {"align": "justify"},
    {"align": "center", "valign": "bottom"},
    {"direction": "rtl"},
    {"letter_spacing": -3},
    {"font": PIXEL},
    {"font": [PIXEL, PxMsdfFont.default()]},
)


def parse(data: bytes, folder: Path) -> None:
    text = data.decode(errors="surrogateescape")
    assert sum(len(span.text) for span in parse_markup(text, **NAMES)) <= len(text)
    assert "".join(span.text for span in parse_markup(f"[b]{escape(text)}[/b]")) == text


def lay_out(data: bytes, folder: Path) -> None:
    bits, text = int.from_bytes(data[:2], "little"), data[2:].decode(errors="surrogateescape")
    options = {name: value for at, switch in enumerate(SWITCHES) if bits >> at & 1 for name, value in switch.items()}
    block = PxTextBlock(text, markup=True, **NAMES, **options)
    records, length = block.px_typeset(), len(block.plain_text)
    numbers = [records.glyphs["x"], records.glyphs["y"], records.size, *(p["origin"] for p in records.pieces.values())]
    numbers += [line.quads for line in block.lines[:4]]
    numbers.append(np.array([*block.selection_boxes(0, length), *(box for _, box in block.links)]))
    assert all(np.isfinite(values).all() for values in numbers)
    index = bits % (length + 1)
    carets = [block.point_to_index(block.index_to_point(index)), *(block.move_caret(index, way) for way in MOTIONS)]
    assert all(0 <= caret <= length for caret in carets)


if __name__ == "__main__":
    starts = b"\0\0", b"\x89\0", b"\x35\x12", b"\x51\x0d"
    seeds = [seed.encode() for seed in SEEDS]
    run({"markup": Target(parse, seeds), "layout": Target(lay_out, [start + s for s in seeds for start in starts])})
