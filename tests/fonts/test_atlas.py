import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.fonts.atlas import ATLAS, GlyphAtlas, Picture
from pxengine.fonts.font import PxMsdfFont
from pxengine.fonts.records import GLYPH_RECORD
from tests.fonts import yardstick as ys
from tests.support import system_font


class Swatches:
    """A painter whose every tile has its own size and noise."""

    def __init__(self, atlas, count=100, largest=40):
        self.largest = largest
        self.ids = atlas.register(self, np.arange(count), np.zeros(count, GLYPH_RECORD))

    def picture(self, local):
        dice = np.random.default_rng(local)
        height, width = dice.integers(self.largest // 2, self.largest, 2)
        return Picture(dice.integers(0, 256, (height, width, 4), np.uint8), (0, 0, width, height))

    def intact(self, atlas, local):
        record = atlas.table.data[self.ids[local]]
        left, top, right, bottom = record["atlas"].astype(int)
        return np.array_equal(atlas.pages.layers[int(record["layer"])][top:bottom, left:right], self.picture(local)[0])


class Label:
    def __init__(self, atlas, ids):
        self.ids = ids
        atlas.add_user(self)
        atlas.require(ids)

    def live_glyphs(self):
        return self.ids


def small_atlas(pages=2):
    atlas = GlyphAtlas()
    atlas.configure(128, pages * 128 * 128 * 4)
    return atlas


@given(st.lists(st.tuples(st.sampled_from(["keep", "once", "drop"]), st.lists(st.integers(0, 99), max_size=30))))
def test_live_and_just_required_tiles_are_always_right(steps):
    atlas, labels = small_atlas(), []
    painter = Swatches(atlas)
    for action, local in steps:
        if action == "keep":
            labels.append((Label(atlas, painter.ids[local]), local))
        elif action == "drop":
            del labels[:2]
        atlas.require(painter.ids[local])
        atlas.flush()
        assert all(painter.intact(atlas, i) for i in set(local).union(*(kept for _, kept in labels)))


def test_the_budget_holds_and_sweeps_are_rare():
    atlas = small_atlas(pages=8)
    painter, most = Swatches(atlas, 1000), 0
    for glyph in painter.ids:
        atlas.require(np.array([glyph]))
        atlas.flush()
        most = max(most, len(atlas.pages.layers))
    assert most <= 8
    assert atlas.sweeps < 40


def test_live_glyphs_outgrow_the_budget_and_give_it_back():
    atlas = small_atlas()
    painter, labels = Swatches(atlas, 300), []
    for i in range(300):
        labels.append(Label(atlas, painter.ids[i : i + 1]))
        atlas.flush()
    assert len(atlas.pages.layers) > 10 and atlas.tiles_made == 300 and atlas.sweeps < 40
    assert all(painter.intact(atlas, i) for i in range(300))
    labels.clear()
    atlas.configure(128, atlas.budget)
    assert len(atlas.pages.layers) <= 2


def test_a_tile_larger_than_a_page():
    atlas = small_atlas()
    small, large = Swatches(atlas, 5), Swatches(atlas, 1, largest=700)
    label = Label(atlas, small.ids)
    atlas.flush()
    atlas.require(large.ids)
    atlas.flush()
    assert large.intact(atlas, 0) and all(small.intact(atlas, i) for i in range(len(label.ids)))
    del large
    atlas.flush()
    assert atlas.pages.width == 128 and small.intact(atlas, 4)


def test_a_failed_flush_loses_nothing(monkeypatch):
    atlas = small_atlas()
    painter = Swatches(atlas, 3)
    atlas.require(painter.ids)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Swatches, "picture", lambda *_: 1 / 0)
        atlas.flush()
    atlas.flush()
    assert painter.intact(atlas, 2)


def test_fonts_share_one_pass_and_resident_glyphs_cost_none():
    fonts = [PxMsdfFont.load(ys.INTER, variations={"wght": weight}) for weight in (300, 800)]
    ATLAS.flush()
    passes, made = ATLAS.passes, ATLAS.tiles_made
    for _ in range(2):
        for font in fonts:
            ATLAS.require(ys.ids_of(font, "a b a"))
        ATLAS.flush()
    assert (ATLAS.passes - passes, ATLAS.tiles_made - made) == (1, 4)


def test_a_dropped_font_gives_back_its_ids_and_room():
    sizes = []
    gc.collect()
    for _ in range(6):
        font = PxMsdfFont.load(ys.INTER)
        assert font.styled() is font
        ys.resident(font, ys.ASCII)
        del font
        ATLAS.flush()
        sizes.append((ATLAS.table.used, len(ATLAS.pages.layers)))
    assert sizes[-1][0] == sizes[0][0] and sizes[-1][1] <= sizes[0][1] + 1


def test_configure_atlas_moves_live_glyphs():
    font = PxMsdfFont.load(system_font("DejaVuSans.ttf"))
    label, before = Label(ATLAS, ys.resident(font, "Live")), (ATLAS.page_size, ATLAS.budget)
    pictures = [ys.glyph_coverage(glyph, 50)[0] for glyph in label.ids]
    try:
        PxMsdfFont.configure_atlas(page_size=512, budget=0)
        assert (ATLAS.pages.width, ATLAS.budget) == (512, 0)
        assert all(
            np.allclose(ys.glyph_coverage(g, 50)[0], p, atol=2e-3) for g, p in zip(label.ids, pictures, strict=True)
        )
        with pytest.raises(ValueError, match="page_size"):
            PxMsdfFont.configure_atlas(page_size=3)
    finally:
        ATLAS.configure(*before)
