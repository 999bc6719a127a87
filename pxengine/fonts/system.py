"""Falling back to installed fonts for characters that a text's own fonts lack."""

from __future__ import annotations

import functools
import re
import unicodedata
from typing import Any

import uharfbuzz as hb

from pxengine.core.errors import PxAssetError
from pxengine.core.patterns import regex
from pxengine.fonts import catalogue
from pxengine.fonts.choosing import foreignness, regions_of
from pxengine.fonts.font import PxMsdfFont, installed_font

# Joiners, variation selectors and tags shape a cluster without needing glyphs.
_INVISIBLE = regex("[\u200b-\u200f\u2060\ufe00-\ufe0f\U000e0000-\U000e01ef]")
_SANS = regex(r"sans|gothic|\bui\b|hei\b|arial|helvetica|pingfang|geeza|thonburi|sangam", re.IGNORECASE)
_SPECIAL = regex(r"mono|serif|display|math|looped|kufi|nastaliq|rashi|unjoined|unifont", re.IGNORECASE)
_fonts: dict[catalogue.Entry, PxMsdfFont | None] = {}


@functools.lru_cache(maxsize=4096)
def fallback_for(cluster: str, region: str | None = None) -> PxMsdfFont | None:
    """An installed font that covers a grapheme: a colour one for emoji, else the plainest sans face.

    With a `region`, one that was made for it comes first.
    """
    letters = _INVISIBLE.sub("", cluster)
    if not letters:
        return None
    forms = (unicodedata.normalize(form, letters[:32]) + letters[32:] for form in ("NFC", "NFD"))
    spellings = {frozenset(map(ord, each)) for each in (letters, *forms)}
    emoji = _is_emoji(cluster)
    for entry in sorted(_ranked_for(region) if region else _ranked(), key=lambda entry: entry.color != emoji):
        has = _coverage(entry)
        if any(all(code in has for code in needed) for needed in spellings) and (font := _open(entry)) is not None:
            return font
    return None


def _is_emoji(cluster: str) -> bool:
    if "\ufe0e" in cluster:
        return False
    # Below the emoji blocks, the symbols that default to colour are just those that Unicode calls wide.
    first = cluster[0]
    wide_symbol = "\u2300" <= first <= "\u2bff" and unicodedata.east_asian_width(first) == "W"
    return "\ufe0f" in cluster or wide_symbol or any("\U0001f000" <= char <= "\U0001faff" for char in cluster)


@functools.cache
def _ranked() -> list[catalogue.Entry]:
    def oddness(entry: catalogue.Entry) -> tuple[object, ...]:
        weight, family = entry.nearest(400, False)[0], entry.family
        style = entry.italic, abs(weight - 400) > 100, entry.width != 100
        # Noto has a face designed for each script, which beats a many-script font's afterthought.
        kind = bool(_SPECIAL.search(family)), not _SANS.search(family), not family.startswith("Noto")
        return *style, *kind, abs(weight - 400), "CJK" in family, entry.index, len(family), family

    # Apple's LastResort claims every character, and draws a placeholder for each.
    return sorted((e for e in catalogue.installed() if "lastresort" not in e.family.lower()), key=oddness)


@functools.cache
def _ranked_for(region: str) -> list[catalogue.Entry]:
    return sorted(_ranked(), key=lambda entry: foreignness(_regions(entry), region))


@functools.cache
def _regions(entry: catalogue.Entry) -> frozenset[str]:
    try:
        return regions_of(hb.Face(catalogue.open_blob(entry.file), entry.index))
    except (PxAssetError, OSError, hb.HarfBuzzError):
        return frozenset()


@functools.cache
def _coverage(entry: catalogue.Entry) -> Any:
    try:
        return hb.Face(catalogue.open_blob(entry.file), entry.index).unicodes
    except (PxAssetError, OSError, hb.HarfBuzzError):
        return ()


def _open(entry: catalogue.Entry) -> PxMsdfFont | None:
    if entry not in _fonts:
        try:
            _fonts[entry] = installed_font(entry, entry.nearest(400, False)[2])
        except PxAssetError:
            _fonts[entry] = None
    return _fonts[entry]
