"""Plain references for font tests: a numpy sampler of distance fields, FreeType, and measures of their difference."""

import itertools
import math

import fontpkg_inter
import freetype
import numpy as np

from pxengine.fonts.atlas import ATLAS

INTER = fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf"
ASCII = "".join(map(chr, range(33, 127)))
FLAGS = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_RENDER


def han(count, step=7):
    return "".join(chr(0x4E00 + i * step) for i in range(count))


def codes(text):
    return np.array([ord(char) for char in text], np.uint32)


def ids_of(font, text):
    return font.px_glyphs.ids(font.px_glyphs.lookup(codes(text)))


def resident(font, text):
    ids = ids_of(font, text)
    ATLAS.require(ids)
    ATLAS.flush()
    return ids


def freetype_face(path, weight=None):
    face = freetype.Face(str(path))
    if weight:
        face.set_var_design_coords([weight if a.tag == "wght" else a.default for a in face.get_variation_info().axes])
    return face


def freetype_coverage(face, char, size, window):
    """Coverage over `window`: (left, top, right, bottom) in whole pixels from the pen, y down."""
    face.set_char_size(size * 64, size * 64, 72, 72)
    face.load_char(char, FLAGS)
    bitmap = face.glyph.bitmap
    ink = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))[:, : bitmap.width] / 255
    x, y = face.glyph.bitmap_left - window[0], -face.glyph.bitmap_top - window[1]
    result = np.zeros((window[3] - window[1], window[2] - window[0]), np.float32)
    result[y : y + bitmap.rows, x : x + bitmap.width] = ink
    return result


def sample(pixels, box, plane, size):
    """Bilinear RGBA, 0 to 1, at every pixel centre over `plane` (ems) drawn at `size`; and the window of those."""
    plane = np.asarray(plane, float) * size
    window = (*map(math.floor, plane[:2]), *map(math.ceil, plane[2:]))
    x, y = int(box[0] - 0.5), int(box[1] - 0.5)
    values = pixels[y : math.ceil(box[3] + 0.5), x : math.ceil(box[2] + 0.5)].astype(np.float32) / 255
    for axis, origin in ((0, x), (1, y)):
        centres = np.arange(window[axis], window[axis + 2]) + 0.5
        at = np.interp(centres, plane[axis::2], box[axis::2]) - 0.5 - origin
        low, share = at.astype(int), (at % 1).astype(np.float32).reshape(-1, *[1] * (axis + 1))
        a, b = (values.take(low + step, axis=1 - axis, mode="clip") for step in (0, 1))
        values = a + (b - a) * share
    return values, window


def median(values):
    r, g, b = values[..., 0], values[..., 1], values[..., 2]
    return np.maximum(np.minimum(r, g), np.minimum(np.maximum(r, g), b))


def sample_glyph(glyph, size):
    record = ATLAS.table.data[glyph]
    return sample(ATLAS.pages.layers[int(record["layer"])], record["atlas"], record["plane"], size)


def glyph_coverage(glyph, size):
    record = ATLAS.table.data[glyph]
    values, window = sample_glyph(glyph, size)
    return np.clip((median(values) - record["edge"]) * record["range"] * size + 0.5, 0, 1), window


def tile_coverage(tile, upem, texels_per_em, pxrange, size):
    height, width = tile.pixels.shape[:2]
    values, window = sample(tile.pixels, (0.5, 0.5, width - 0.5, height - 0.5), np.divide(tile.plane, upem), size)
    return np.clip((median(values) - 0.5) * pxrange * size / texels_per_em + 0.5, 0, 1), window


def soft_iou(a, b):
    return float(np.minimum(a, b).sum() / np.maximum(a, b).sum())


def flaws(drawn, reference, reach=2):
    """How many pixels are holes or specks: wrong, and with none of the reference's outline within `reach` pixels."""
    rows, columns = ((drawn >= 0.5) != (reference >= 0.5)).nonzero()
    padded, inside = np.pad(reference, reach), reference[rows, columns] >= 0.5
    excused = np.zeros(len(rows), bool)
    for y, x in itertools.product(range(-reach, reach + 1), repeat=2):
        there = padded[rows + reach + y, columns + reach + x]
        if math.hypot(x, y) <= reach:
            excused |= (there >= 0.5) != inside
        if math.hypot(x, y) <= reach - 0.5:  # the outline of a sliver crosses pixels without tipping any
            excused |= (there > 0) & (there < 1)
    return int((~excused).sum())


def judge(font, face, text, size=256):
    """{character: (soft IoU, flaws)} for the font's visible glyphs in the atlas, against FreeType."""
    scores = {}
    for char, glyph in zip(text, resident(font, text), strict=True):
        if glyph and font.has(char):
            drawn, window = glyph_coverage(glyph, size)
            reference = freetype_coverage(face, char, size, window)
            scores[char] = soft_iou(drawn, reference), flaws(drawn, reference)
    return scores
