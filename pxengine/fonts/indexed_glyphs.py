"""An atlas keyed by glyph index, together with the font file that it was baked from."""

from __future__ import annotations

import numpy as np

from pxengine.core.errors import PxAssetError
from pxengine.fonts.atlas import Picture
from pxengine.fonts.baked import BakedAtlas
from pxengine.fonts.baked_glyphs import BakedGlyphs
from pxengine.fonts.face import FontFile
from pxengine.fonts.file_glyphs import FileGlyphs

_SLACK = 1.5  # font units by which the two may round an advance differently


class IndexedGlyphs(FileGlyphs):
    """The font file maps and shapes characters, and the atlas has the pictures. Any that it lacks are generated."""

    def __init__(self, file: FontFile, baked: BakedAtlas, label: object) -> None:
        super().__init__(file)
        rows = (baked.glyphs["index"] >= 0).nonzero()[0]
        gids, stated = baked.glyphs["index"][rows], baked.glyphs["advance"][rows]
        own = np.array([file.hb_font.get_glyph_h_advance(gid) for gid in gids.tolist()])
        wrong = (gids >= file.glyph_count) | (abs(own - stated * file.upem) > _SLACK)
        if wrong.any():
            raise PxAssetError(
                label,
                f"{wrong.sum():,} of its {len(gids):,} glyphs don't match those of {file.name} in {file.label}; "
                "give the font file, face and variations that it was baked from",
                f"glyph index {gids[wrong.argmax()]}",
            )
        self._baked = BakedGlyphs(baked)
        self._baked_local = {gid: row + 1 for gid, row in zip(gids.tolist(), rows.tolist(), strict=True) if gid}

    def record(self, local: int) -> tuple[object, ...] | None:
        found = self._baked_local.get(local)
        return self._baked.record(found) if found else super().record(local)

    def picture(self, local: int) -> Picture:
        found = self._baked_local.get(local)
        return self._baked.picture(found) if found else super().picture(local)

    def sketch(self, local: int, size: int) -> Picture | None:
        return None if local in self._baked_local else super().sketch(local, size)
