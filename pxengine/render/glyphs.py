"""The glyph batcher: text, plain or rich. `shaders/glyph.*` draw it."""

from __future__ import annotations

from pxengine.core.arrays import Array
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import layouts
from pxengine.gpu.context import Context
from pxengine.kernel import feed
from pxengine.kernel.draw_list import DrawList
from pxengine.kernel.schema import Tree
from pxengine.kernel.tables import DrawTables
from pxengine.render.effects import Uniform
from pxengine.render.programs import UNITS
from pxengine.render.reach import warn_if_clamped
from pxengine.text.material import MATERIALS


class GlyphBatcher:
    """Fills the tables of glyphs and of the pieces of rich text, and keeps the glyphs that they name in the atlas."""

    def __init__(self, tables: DrawTables) -> None:
        self._tables = tables
        self._filled = {layouts.GLYPH_QUADS: 0, layouts.PIECE_QUADS: 0}  # by `add`
        self._checked: object = None
        ATLAS.add_user(self)

    def take(self, tree: Tree) -> None:
        """Bring the tables up to date with a scene."""
        if (ids := feed.feed_glyphs(self._tables, tree, ATLAS.table)) is not None:
            ATLAS.require(ids)

    def add(self, kind: int, quads: Array) -> int:
        """Write glyphs or pieces that belong to no scene, and return where they start."""
        records = self._tables.glyphs if kind == layouts.GLYPH_QUADS else self._tables.pieces
        start = self._filled[kind]
        stop = self._filled[kind] = start + len(quads)
        self._tables.reserve(records, stop)
        records.table.data[start:stop] = quads
        records.table.touch(slice(start, stop))
        return start

    def require_added(self) -> None:
        if any(self._filled.values()):
            ATLAS.require(self.live_glyphs())

    def clear(self) -> None:
        self._filled = dict.fromkeys(self._filled, 0)

    def live_glyphs(self) -> Array:
        return feed.live_glyphs(self._tables, ATLAS.table)  # type: ignore[no-any-return]

    def prepare(self, draw_list: DrawList) -> None:
        """Make new glyphs, by passes of their own, and warn of effects that will be clamped."""
        ATLAS.flush()
        if draw_list.painted and self._checked != (checked := (draw_list.version, MATERIALS.widenings)):
            self._checked = checked
            warn_if_clamped(self._tables)

    def bind(self, context: Context, features: int, uniforms: dict[str, Uniform]) -> int:
        """Returns the features, with any that the atlas adds."""
        if not features & layouts.F_GLYPHS:
            return features
        ATLAS.pages.bind(context, UNITS["u_glyph_pages"])
        uniforms["u_glyph_texel"] = 1 / ATLAS.pages.width
        return features | layouts.F_BITMAPS * ATLAS.has_bitmaps
