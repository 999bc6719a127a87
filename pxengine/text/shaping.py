"""Turns a run (one font, script and direction) into glyphs, and remembers recent runs."""

from __future__ import annotations

import itertools
import re
import struct
import unicodedata
import weakref
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
import uharfbuzz as hb

from pxengine.core.arrays import Array
from pxengine.core.errors import warn_once
from pxengine.fonts.font import DEFAULT_FEATURES, PxMsdfFont
from pxengine.text import traits
from pxengine.text.unicode import segment

# A shaped run is bytes, so that thousands join in one call. Glyphs run from left to right. `index` is the glyph's in
# its font, `cluster` an offset in the run, and the rest are in the font's units, y up.
SHAPED = np.dtype([(name, "f8") for name in ("index", "cluster", "advance", "dx", "dy")])

Options: TypeAlias = tuple[tuple[tuple[str, int], ...], str | None]  # TextStyle.shaping
Places: TypeAlias = tuple[int, ...]

_OPTIONAL_LIGATURES = ("liga", "clig", "dlig", "hlig", "calt")
_BY_CHARACTER = hb.BufferClusterLevel.MONOTONE_CHARACTERS  # a mark may have a colour of its own
CACHE_BYTES = 8 << 20
_ENTRY_BYTES = 300  # a key, and its place in the dict
JOINING = frozenset({"Arab", "Syrc", "Mong", "Nkoo", "Adlm", "Mand", "Rohg", "Phag"})
_CONTEXT = 4  # characters: a letter and its marks
_JOINS_NOTHING = frozenset({"EN", "AN", "WS", "CS", "ES", "ET", "S", "B"})  # bidi classes: numbers and white space
_NO_HYPHEN = re.compile("[^-]+")
_MIRRORED = "()[]{}<>«»‹›≤≥"
_MIRROR = str.maketrans(_MIRRORED, "".join(_MIRRORED[k ^ 1] for k in range(len(_MIRRORED))))
_SPACE_EMS = {0x2000: 0.5, 0x2001: 1, 0x2002: 0.5, 0x2003: 1, 0x2009: 0.2, 0x200A: 0.0625, 0x3000: 1}


class RunCache:
    """The most recently used runs, up to `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.limit, self.bytes, self.misses = limit, 0, 0
        self._runs: OrderedDict[Hashable, bytes] = OrderedDict()

    def get(self, key: Hashable) -> bytes | None:
        run = self._runs.get(key)
        if run is None:
            self.misses += 1
        else:
            self._runs.move_to_end(key)
        return run

    def put(self, key: Hashable, run: bytes) -> None:
        if len(run) * 8 > self.limit:  # it would push everything else out
            return
        self._runs[key] = run
        self.bytes += len(run) + _ENTRY_BYTES
        while self.bytes > self.limit:
            self.bytes -= len(self._runs.popitem(last=False)[1]) + _ENTRY_BYTES


RUNS = RunCache(CACHE_BYTES)
_serials = itertools.count()


class Shaper:
    """A font with features and a language."""

    def __init__(self, font: PxMsdfFont, options: Options) -> None:
        self.font: PxMsdfFont = weakref.proxy(font)  # the font owns this; a cycle would hold its atlas room
        self.language = options[1]
        self.features = {**font.px_features, **dict(options[0])}
        # Inter's `tnum` also makes the hyphen as wide as a digit, which nobody asked of the default font.
        self._spares_hyphens = font.px_features == DEFAULT_FEATURES and not any(on for _, on in options[0])
        self.unit = 1.0 if font.px_file is None else 1 / font.px_file.upem  # ems in one of the font's units
        self.pairs: dict[str, Any] = {}  # plain text's tables, by script
        self.ids: dict[int, int] = {}  # in the atlas, by index, as `kernel/shaped_lines.py` meets them
        self._serial = next(_serials)  # stands for the font in the cache, which must not keep it alive

    def shape(self, text: str, script: str, rtl: bool, before: str = "", after: str = "", apart: Places = ()) -> bytes:
        """SHAPED records. `before` and `after` are the neighbours that the run's ends may join.

        The characters at the offsets in `apart` join no ligature that the script can do without.
        """
        key = self._serial, text, script, rtl, before, after, apart
        run = RUNS.get(key)
        if run is None:
            if self.font.px_file is None:
                run = self._from_atlas(text, rtl).tobytes()
            else:
                fields = self.harfbuzz(text, script, rtl, before, after, apart)
                run = struct.pack(f"{len(fields)}d", *fields)  # several times faster than numpy or `array`
            RUNS.put(key, run)
        return run

    def harfbuzz(
        self, text: str, script: str, rtl: bool, before: str = "", after: str = "", apart: Places = ()
    ) -> list[int]:
        """The fields of SHAPED, glyph after glyph."""
        assert self.font.px_file is not None
        buffer = hb.Buffer()
        buffer.add_str(before + text + after, len(before), len(text))
        buffer.direction, buffer.script = "rtl" if rtl else "ltr", script
        buffer.cluster_level = _BY_CHARACTER
        if self.language:
            buffer.language = self.language
        features: dict[str, Any] = self.features
        if self._spares_hyphens and "-" in text and features["tnum"]:
            features = features | {"tnum": [(*part.span(), 1) for part in _NO_HYPHEN.finditer(before + text)]}
        if apart:
            off = [(len(before) + at, len(before) + at + 1, 0) for at in apart]
            own = {tag: [(0, 2**31, features[tag])] if tag in features else [] for tag in _OPTIONAL_LIGATURES}
            features = features | {tag: whole + off for tag, whole in own.items()}
        try:
            hb.shape(self.font.px_file.hb_font, buffer, features)
        except MemoryError:  # HarfBuzz ran into its own limits on glyphs or steps
            warn_once(
                ("unshapable", self.font.name), f"{self.font.name} can't shape {text[:20]!r}, so it is left plain."
            )
            return self._unshaped(text, rtl)
        fields, skipped = list[int](), len(before)
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            fields += info.codepoint, info.cluster - skipped, position.x_advance, position.x_offset, position.y_offset
        return fields

    def _unshaped(self, text: str, rtl: bool) -> list[int]:
        indices, fields = self.font.px_glyphs.lookup(traits.code_points(text)), np.zeros((len(text), 5), np.int64)
        fields[:, 0], fields[:, 1] = indices, np.arange(len(text))
        fields[:, 2] = np.rint(self.font.px_glyphs.advances(indices) / self.unit)
        return list(fields[:: -1 if rtl else 1].ravel().tolist())

    def _from_atlas(self, text: str, rtl: bool) -> Array:
        """A baked atlas has a glyph for each character, kerning, and no more."""
        font, clusters = self.font, np.arange(len(text))
        if not unicodedata.is_normalized("NFC", text):
            starts = segment.grapheme_starts(text)
            parts = [self._composed(text[a:b]) for a, b in itertools.pairwise([*starts.tolist(), len(text)])]
            text, clusters = "".join(parts), starts.repeat([len(part) for part in parts])
        codes = traits.code_points(text.translate(_MIRROR) if rtl else text)
        bits = traits.traits(codes)
        kept = (bits & traits.IGNORABLE == 0).nonzero()[0][:: -1 if rtl else 1]
        codes, bits = codes[kept], bits[kept]
        indices = font.px_glyphs.lookup(codes)
        if (bits[indices != 0] & traits.COMPLEX).any():
            warn_once(
                ("unshaped", font.name),
                f"{font.name} is a baked atlas, which can't join or reorder letters as Arabic and Indic text needs. "
                "Ship the font file itself and load that: PxMsdfFont.load('font.ttf').",
            )
        lent = ((indices == 0) & (bits & traits.BLANK != 0)).nonzero()[0]
        if len(lent):
            indices = indices.copy()
            indices[lent] = font.px_glyphs.lookup(traits.code_points(" "))
        advances = font.px_glyphs.advances(indices).astype(np.float64)
        for at in lent.tolist():
            advances[at] = _SPACE_EMS.get(int(codes[at]), advances[at])
        if self.features.get("kern", 1) and len(codes) > 1:
            advances[:-1] += font.px_glyphs.kerning(indices[:-1], indices[1:])
        run = np.zeros(len(codes), SHAPED)
        run["index"], run["cluster"] = indices, clusters[kept]
        run["advance"] = advances.clip(-1e6, 1e6)
        return run

    def _composed(self, grapheme: str) -> str:
        composed = unicodedata.normalize("NFC", grapheme[:32]) + grapheme[32:]  # normalising is quadratic in marks
        return composed if composed == grapheme or self.font.has(composed[0]) else grapheme


def context_of(text: str, start: int, stop: int, script: str) -> tuple[int, int]:
    """The stretch of text around a run that its ends may join. The less of it, the more often the run is cached."""
    if script in JOINING and start and unicodedata.bidirectional(text[start - 1]) not in _JOINS_NOTHING:
        start = max(0, start - _CONTEXT)
    if script in JOINING and stop < len(text) and unicodedata.bidirectional(text[stop]) not in _JOINS_NOTHING:
        stop += _CONTEXT
    return start, stop


def shaper_for(font: PxMsdfFont, options: Options) -> Shaper:
    """The font keeps its shapers, so they go when it does."""
    shapers: dict[Options, Shaper] = vars(font).setdefault("_shapers", {})
    if options not in shapers:
        if len(shapers) >= 32:
            del shapers[next(iter(shapers))]
        shapers[options] = Shaper(font, options)
    return shapers[options]
