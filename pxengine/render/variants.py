"""The fixed set of programs that draw quads, and choosing among them.

A software rasteriser runs every branch of a shader, so common scenes get programs with little else in them. But each
takes a driver time to compile, so there are few.
"""

from __future__ import annotations

from functools import cache

from pxengine.gpu.context import Context
from pxengine.gpu.layouts import (
    F_BOXES,
    F_CHAINS,
    F_CLIPS,
    F_DECOR,
    F_EFFECTS,
    F_FADES,
    F_FIELDS,
    F_FILLS,
    F_GLYPHS,
    F_IMAGES,
    F_MIPMAPS,
    F_PIECES,
    F_SHADOWS,
    F_VECTORS,
    F_VIEWS,
)
from pxengine.render.effects import Snippet
from pxengine.render.programs import is_compiled

_LABELS = F_BOXES | F_GLYPHS
_SPRITES = F_BOXES | F_IMAGES | F_PIECES | F_VIEWS | F_CLIPS
_PANELS = F_BOXES | F_DECOR | F_SHADOWS | F_CLIPS
_INTERFACE = _PANELS | F_GLYPHS | F_EFFECTS | F_PIECES
_NEARLY_ALL = _INTERFACE | _SPRITES | F_FIELDS | F_FILLS | F_CHAINS

VARIANTS = (  # the cheapest first
    F_BOXES,
    F_GLYPHS,
    _LABELS,
    F_BOXES | F_IMAGES,
    _SPRITES,
    _PANELS,
    F_GLYPHS | F_FIELDS,
    _LABELS | F_FIELDS,
    F_GLYPHS | F_FIELDS | F_EFFECTS,
    _LABELS | F_FIELDS | F_EFFECTS | F_PIECES,
    _INTERFACE,
    _PANELS | F_GLYPHS | F_FILLS,
    _SPRITES | F_GLYPHS | F_FIELDS | F_EFFECTS | F_MIPMAPS,
    _INTERFACE | F_FIELDS | F_FILLS,
    _NEARLY_ALL,
    _NEARLY_ALL | F_FADES | F_MIPMAPS,
    F_VECTORS | F_BOXES | F_PIECES | F_VIEWS | F_CLIPS,
    F_VECTORS | _INTERFACE | F_FIELDS,
    F_VECTORS | _NEARLY_ALL | F_FADES | F_MIPMAPS,
)


@cache
def _covering(features: int) -> tuple[int, ...]:
    return tuple(variant for variant in VARIANTS if not features & ~variant)


class Variants:
    """Chooses programs for one renderer. A scene that has lost a node never waits for a leaner one to compile."""

    def __init__(self) -> None:
        self._used: set[int] = set()  # by earlier draws
        self._using: set[int] = set()

    def end_draw(self) -> None:
        self._used |= self._using

    def choose(self, context: Context, features: int, snippets: tuple[Snippet, ...]) -> int:
        """The cheapest variant that will do; or the cheapest compiled one, if one from an earlier draw will do."""
        fitting = _covering(features)
        chosen = fitting[0]
        if not is_compiled(context, chosen, snippets):
            ready = [variant for variant in fitting if is_compiled(context, variant, snippets)]
            chosen = ready[0] if self._used.intersection(ready) else chosen
        self._using.add(chosen)
        return chosen
