"""Which of several fonts that have a character suits it best."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pxengine.core.languages import fallbacks
from pxengine.core.patterns import regex
from pxengine.fonts.face import family_of
from pxengine.fonts.font import PxMsdfFont

# The same Han character is drawn differently in each of these regions.
_BY_TAG = {"ja": "JP", "ko": "KR", "zh-HK": "HK", "zh-MO": "HK", "yue": "HK", "zh-Hant": "TC", "zh-Hans": "SC"}
_IN_NAME = regex(r"(?<![A-Z])(JP|KR|SC|TC|HK|CN|TW)\b")
_CODE_PAGES = {17: "JP", 18: "SC", 19: "KR", 20: "TC", 21: "KR"}  # bits of the OS/2 table's ulCodePageRange1
_NEXT_BEST = {"HK": "TC", "TC": "HK"}


def han_region(language: str | None) -> str | None:
    """Whose forms of Han characters a language uses, if anyone's."""
    return next((_BY_TAG[tag] for tag in fallbacks(language or "und") if tag in _BY_TAG), None)


def regions_of(face: Any) -> frozenset[str]:
    """Those that a HarfBuzz face was made for: by its name, or else by the code pages that it claims."""
    if named := _IN_NAME.search(family_of(face)):
        return frozenset([{"CN": "SC", "TW": "TC"}.get(named[1], named[1])])
    pages = int.from_bytes(face.reference_table("OS/2").data[78:82])
    return frozenset(region for bit, region in _CODE_PAGES.items() if pages >> bit & 1)


def foreignness(regions: frozenset[str], wanted: str) -> tuple[bool, bool, int]:
    """Sorts fonts for a region, the best first."""
    return wanted not in regions, _NEXT_BEST.get(wanted) not in regions, len(regions) if wanted in regions else 0


def han_order(chain: Sequence[PxMsdfFont], region: str) -> list[int]:
    """The order in which to try a chain for a region's characters. A font that names no region keeps its place."""
    regions = [frozenset() if font.px_file is None else regions_of(font.px_file.hb_font.face) for font in chain]
    best = iter(sorted((at for at, own in enumerate(regions) if own), key=lambda at: foreignness(regions[at], region)))
    return [next(best) if own else at for at, own in enumerate(regions)]


def text_first(chain: Sequence[PxMsdfFont]) -> tuple[PxMsdfFont, ...]:
    """An emoji font has digits, a space and ©, which only an emoji should take from it."""
    return tuple(sorted(chain, key=_is_for_emoji) if len(chain) > 1 else chain)


def _is_for_emoji(font: PxMsdfFont) -> bool:
    return font.px_glyphs.is_color and font.has("\U0001f600") and not font.has("a")
