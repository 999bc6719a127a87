"""What every atlas reader shares: limits, and the glyph and kerning tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError, suggest
from pxengine.fonts.baked import KERNING_PAIR

MAX_BYTES = 128 << 20
MAX_GLYPHS = 200_000
MAX_PAIRS = 2_000_000
MAX_PAGES = 256
MAX_SIDE = 16384
MAX_TEXELS = 1 << 27  # over all pages: 512 MiB as RGBA
MAX_CODEPOINT = 0x10FFFF


def own_name(file: Traversable) -> str:
    """The file's name without its last suffix."""
    return file.name.rpartition(".")[0] or file.name


def pick_face(file: Traversable, names: Sequence[str], face: int | str | None) -> list[int]:
    """Which of the atlas's fonts `face` asks for: one, or all for None."""
    if face is None:
        return list(range(len(names)))
    for n, name in enumerate(names):
        if face == n or (isinstance(face, str) and face.casefold() == name.casefold()):
            return [n]
    listed = ", ".join(f"{n} ({name})" if name else str(n) for n, name in enumerate(names[:20]))
    raise PxAssetError(file, f"there is no face {face!r}; the atlas has {listed}{suggest(face, filter(None, names))}")


def kerning_table(pairs: Iterable[tuple[int | None, int | None, float]]) -> Array:
    """Pairs of rows as an array. Empty pairs, and those of glyphs that the atlas lacks (None), are dropped."""
    kept = {(left, right): ems for left, right, ems in pairs if ems and left is not None and right is not None}
    return np.array([(*key, ems) for key, ems in kept.items()], KERNING_PAIR)


def visible(glyphs: Array) -> Array:
    """The rows of a glyph table that have a picture."""
    found: Array = glyphs[glyphs["atlas"][:, 2] > glyphs["atlas"][:, 0]]
    return found


def label(glyph: Any) -> str:
    """A row of a glyph table, as messages name it."""
    return f"glyph U+{glyph['codepoint']:04X}" if glyph["codepoint"] >= 0 else f"glyph index {glyph['index']}"
