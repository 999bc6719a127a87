"""Drawn glyphs against unhinted FreeType."""

import freetype
import numpy as np
import pytest

import pxengine as px
from tests.support import data, render, system_font

ASCII = [chr(code) for code in range(33, 127)]


@pytest.fixture(scope="module", params=["font file", "baked atlas"])
def font(request):
    return px.PxMsdfFont.load(
        system_font("DejaVuSans.ttf") if request.param == "font file" else data("atlases/dejavu-msdf.json")
    )


def drawn(font, characters, size, offsets=None, **properties):
    """Coverage of each character in a cell of its own, with its pen at `pen(size)`."""
    side = 2 * pen(size)[0] + size + 2
    canvas = px.PxCanvas2D(side * 10, side * -(-len(characters) // 10))
    for i, character in enumerate(characters):
        label = canvas.root.add(px.PxTextNode(character, font=font, font_size=size, **properties))
        dx, dy = offsets[i] if offsets else (0, 0)
        label.position = (
            i % 10 * side + pen(size)[0] + dx,
            i // 10 * side + pen(size)[1] - label.block.lines[0].baseline + dy,
        )
    picture = render(canvas)[..., 0] / 255
    return [picture[i // 10 * side :, i % 10 * side :][:side, :side] for i in range(len(characters))]


def pen(size):
    return size // 6 + 3, size + 3


def with_freetype(font, size, characters=ASCII, file="DejaVuSans.ttf", offsets=None, **properties):
    """For each character: our coverage, FreeType's, and the ink box."""
    face = freetype.Face(str(system_font(file)))
    face.set_char_size(size * 64)
    for index, ours in enumerate(drawn(font, characters, size, offsets, **properties)):
        character, (dx, dy) = characters[index], offsets[index] if offsets else (0, 0)
        face.set_transform(freetype.Matrix(1 << 16, 0, 0, 1 << 16), freetype.Vector(round(dx * 64), -round(dy * 64)))
        face.load_char(character, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_RENDER)
        bitmap, theirs = face.glyph.bitmap, np.zeros_like(ours)
        x, y = pen(size)[0] + face.glyph.bitmap_left, pen(size)[1] - face.glyph.bitmap_top
        box = np.s_[y : y + bitmap.rows, x : x + bitmap.width]
        theirs[box] = np.reshape(bitmap.buffer, (bitmap.rows, bitmap.pitch))[:, : bitmap.width] / 255
        yield ours, theirs, box


def coverage_error(font, size, **options):
    return np.mean([np.abs(ours - theirs)[box].mean() for ours, theirs, box in with_freetype(font, size, **options)])


def soft_iou(font, size, characters=ASCII):
    pairs = with_freetype(font, size, characters)
    return np.mean([np.minimum(ours, theirs).sum() / np.maximum(ours, theirs).sum() for ours, theirs, _ in pairs])


def shimmer(font):
    offsets = [(x / 10, y / 5) for x in range(10) for y in range(5)]
    inks = np.array([cell.sum() for cell in drawn(font, "l" * 50, 8, offsets)])
    return inks.std() / inks.mean()


@pytest.mark.parametrize("size", [8, 12, 17, 32, 39, 41])
def test_small_text_has_freetypes_coverage(font, size):
    assert coverage_error(font, size) <= (0.013 if size > 32 else 0.005 if font.px_file else 0.009)


@pytest.mark.parametrize("file", ["DejaVuSerif.ttf", "NotoSans-Regular.ttf", "NotoSansCJK-Regular.ttc"])
@pytest.mark.parametrize("size", [8, 13, 17])
def test_so_has_that_of_other_fonts(file, size):
    characters = [chr(code) for code in range(0x5000, 0x5028)] if "CJK" in file else ASCII
    assert coverage_error(px.PxMsdfFont.load(system_font(file)), size, characters=characters, file=file) <= 0.005


def test_so_has_text_between_pixels(font):
    offsets = (np.random.default_rng(0).integers(0, 64, (len(ASCII), 2)) / 64).tolist()
    assert coverage_error(font, 8, offsets=offsets) <= (0.012 if font.px_file else 0.013)


@pytest.mark.parametrize(("size", "most"), [(8, 0.016), (12, 0.013)])
def test_small_text_from_fields_is_nearly_as_exact(font, size, most):
    assert coverage_error(font, size, weight=1e-4) <= most


def test_large_text_has_freetypes_outline(font):
    assert soft_iou(font, 256) >= (0.999 if font.px_file else 0.995)


def test_very_large_text_keeps_its_corners_when_turned_and_is_small_again_afterwards():
    canvas, font = px.PxCanvas2D(64, 64), px.PxMsdfFont.load(system_font("DejaVuSans.ttf"))
    label = canvas.root.add(px.PxTextNode("I", font=font, font_size=16, color="red"))
    small = render(canvas)
    # The foot of the stem starts at 201 of 2,048 units. That corner goes to the middle of the canvas.
    label.font_size, label.rotation = 20480, 90
    label.position = 32 + label.block.lines[0].baseline, 32 - 2010
    expected = np.zeros((64, 64))
    expected[32:, 32:] = 255
    assert render(canvas)[..., 0] == pytest.approx(expected, abs=3)
    label.font_size, label.rotation, label.position = 16, 0, (0, 0)
    assert np.array_equal(render(canvas), small)


def test_ink_is_steady_across_sub_pixel_offsets(font):
    assert shimmer(font) < 0.006


@pytest.mark.parametrize("effects", [{}, {"outline_width": 0.2, "outline_color": "white"}])
def test_tiny_text_leaves_no_haze_on_its_quad(font, effects):
    # An "L" leaves most of its quad empty: only pixels that touch its two strokes may have ink.
    offsets = [(x / 4, y / 4) for x in range(4) for y in range(4)]
    for cell, (dx, dy) in zip(drawn(font, "L" * 16, 3, offsets, **effects), offsets, strict=True):
        y, x = np.indices(cell.shape) - np.array([pen(3)[1] + dy, pen(3)[0] + dx])[:, None, None]
        pad = 0.2 + effects.get("outline_width", 0)
        stem = (x + 1 > 0.29 - pad) & (x < 0.6 + pad) & (y + 1 > -2.19 - pad) & (y < pad)
        foot = (x + 1 > 0.29 - pad) & (x < 1.66 + pad) & (y + 1 > -0.25 - pad) & (y < pad)
        assert cell[~(stem | foot)].max() == 0 and cell.sum() > 0.6


@pytest.mark.parametrize(
    "variant", ["msdf", "mtsdf", "sdf", "psdf", "softmask", "ytop", "asym", "two-fonts", "grid", "fontscale"]
)
def test_every_kind_of_atlas_draws_the_same_letters(variant):
    font = px.PxMsdfFont.load(data(f"atlases/dejavu32-{variant}.json"))
    assert soft_iou(font, 32, "Hamburg&@Q") > (0.75 if variant == "softmask" else 0.94)


def test_the_pixel_fonts_corners_are_square_at_512_px():
    canvas = px.PxCanvas2D(1200, 800)
    label = canvas.root.add(px.PxTextNode("E#", font=px.PxMsdfFont.pixel(), font_size=512))
    label.y = 640 - label.block.lines[0].baseline
    cells = (render(canvas)[:768, :1152, 0] > 127).reshape(12, 64, 18, 64).mean(axis=(1, 3))
    assert cells.sum() > 20 and np.minimum(cells, 1 - cells).max() * 64 * 64 <= 4
