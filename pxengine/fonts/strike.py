"""Fonts that have only bitmaps (`.otb`, or EBDT in a TTF). Each pixel becomes a square of the glyph's outline."""

from __future__ import annotations

import io
import threading

import freetype
import numpy as np
import pathops

from pxengine.core.errors import PxAssetError, warn_once

_SBITS_ONLY = 1 << 14  # a load flag that freetype-py doesn't name
_BITS = {freetype.FT_PIXEL_MODE_MONO: 1, freetype.FT_PIXEL_MODE_GRAY2: 2, freetype.FT_PIXEL_MODE_GRAY4: 4}


class Strike:
    """The largest size in a font. Any thread may use it."""

    def __init__(self, data: bytes, index: int, upem: int, file: object) -> None:
        self._file, self._lock = file, threading.Lock()
        try:
            self._face = freetype.Face(io.BytesIO(data), index)
            sizes = [(size.x_ppem / 64, size.y_ppem / 64) for size in self._face.available_sizes]
            across, down = max(sizes, key=min)
            self._face.select_size(sizes.index((across, down)))
            self._pixel = upem / across, upem / down
        except (freetype.FT_Exception, ValueError, ZeroDivisionError) as error:
            raise PxAssetError(file, f"the font's bitmaps are damaged: {error}", "table 'EBLC'") from None

    def path(self, gid: int) -> pathops.Path:
        """In font units. A grey pixel counts if it is at least half inked."""
        path = pathops.Path()
        with self._lock:
            try:
                self._face.load_glyph(gid, _SBITS_ONLY)
            except freetype.FT_Exception as error:
                if error.errcode not in (0x06, 0x9D):  # both say that this size just lacks the glyph
                    warn_once(("strike", str(self._file)), f"{self._file}: the bitmap of glyph {gid} is damaged")
                return path
            slot = self._face.glyph
            bitmap, left, top = slot.bitmap, slot.bitmap_left, slot.bitmap_top
            rows = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
            ink = np.unpackbits(rows, axis=1)[:, :: _BITS.get(bitmap.pixel_mode, 8)][:, : bitmap.width]
        for y, row in enumerate(ink):
            edges = np.flatnonzero(np.diff(row, prepend=0, append=0)) + left
            for start, end in edges.reshape(-1, 2).tolist():
                path.moveTo(start, top - y)
                for corner in ((start, top - y - 1), (end, top - y - 1), (end, top - y)):
                    path.lineTo(*corner)
                path.close()
        path.simplify()  # while the corners are whole numbers
        return path.transform(self._pixel[0], 0, 0, self._pixel[1])
