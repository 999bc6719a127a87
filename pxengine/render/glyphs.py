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
from pxengine.kernel.text_sizes import TextSizes
from pxengine.render.effects import Uniform
from pxengine.render.patience import PATIENCE, Patience
from pxengine.render.programs import UNITS
from pxengine.render.reach import warn_if_clamped
from pxengine.text.material import MATERIALS

_NOT_FLAT = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)  # in perspective, text has no one size


class GlyphBatcher:
    """Fills the tables of glyphs and of the pieces of rich text, and keeps the glyphs that they name in the atlas."""

    def __init__(self, tables: DrawTables) -> None:
        self._tables = tables
        self._filled = {layouts.GLYPH_QUADS: 0, layouts.PIECE_QUADS: 0}  # by `add`
        self._checked: object = None
        self._sizes, self._seen, self._draws = TextSizes(tables), (0, _NOT_FLAT), 0
        ATLAS.add_user(self)

    def take(self, tree: Tree) -> None:
        """Bring the tables up to date with a scene."""
        feed.feed_glyphs(self._tables, tree)

    def add(self, slot: int, kind: int, quads: Array) -> int:
        """Write glyphs or pieces that belong to no scene, and return where they start."""
        records = self._tables.glyphs if kind == layouts.GLYPH_QUADS else self._tables.pieces
        start = self._filled[kind]
        stop = self._filled[kind] = start + len(quads)
        self._tables.reserve(records, stop)
        records.table.data[start:stop] = quads
        records.table.touch(slice(start, stop))
        self._tables.reserve_slots(slot + 1)
        self._tables.rewrite_text(slot)
        return start

    def clear(self) -> None:
        self._filled = dict.fromkeys(self._filled, 0)

    def live_glyphs(self) -> Array:
        return feed.live_glyphs(self._tables, ATLAS.table)  # type: ignore[no-any-return]

    @property
    def features(self) -> int:
        """What the shader needs for these labels, as they were last prepared."""
        bitmaps = ATLAS.has_bitmaps and self._sizes.features & layouts.F_FIELDS  # programs for pieces can draw those
        return layouts.F_GLYPHS | layouts.F_PIECES * bool(bitmaps) | self._sizes.features

    @property
    def unfinished(self) -> bool:
        """Whether a later draw may show better glyphs than the last did."""
        return self._sizes.zooming or (bool(ATLAS.rough) and bool(self._sizes.features & layouts.F_FIELDS))

    def prepare(self, draw_list: DrawList, projection: tuple[float, ...], width: int, height: int) -> None:
        """Choose rasters or fields for a viewport, make those that are new, and warn of effects that are clamped."""
        p, patience = projection, PATIENCE.get()
        screen = _NOT_FLAT
        if p[3] == p[7] == 0 and p[15] > 0:
            x, y = width / 2 / p[15], height / 2 / p[15]
            screen = p[0] * x, p[1] * y, p[4] * x, p[5] * y, 0.0, 0.0
        seen, final = (MATERIALS.version if draw_list.painted else 0, screen), patience == Patience.STILL
        hurried, self._draws = self._draws and patience == Patience.PLAY, self._draws % 0x7FFFFFFF + 1
        self._sizes.follow(screen, seen != self._seen, self._draws, final, MATERIALS, ATLAS)
        self._seen = seen
        ATLAS.flush(bool(hurried))
        if draw_list.painted and self._checked != (checked := (draw_list.version, MATERIALS.widenings)):
            self._checked = checked
            warn_if_clamped(self._tables)

    def bind(self, context: Context, uniforms: dict[str, Uniform]) -> None:
        ATLAS.pages.bind(context, UNITS["u_glyph_pages"])
        uniforms["u_glyph_texel"] = 1 / ATLAS.pages.width
