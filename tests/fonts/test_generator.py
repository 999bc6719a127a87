import math

import numpy as np
import pathops
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.core.errors import PxError
from pxengine.fonts.face import FontFile
from pxengine.fonts.generator.field import Field, Outline, remove_overlaps
from pxengine.fonts.generator.passes import render
from pxengine.fonts.generator.tiles import generate
from pxengine.gpu.context import current
from tests.fonts import yardstick as ys
from tests.support import system_font


def polygon(*contours):
    path = pathops.Path()
    for points in contours:
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        path.close()
    return path


def square(left, bottom, side):
    return [(left, bottom), (left + side, bottom), (left + side, bottom + side), (left, bottom + side)]


def circle(path, x, y, r, way=1):
    k = 0.5523 * r
    path.moveTo(x + r, y)
    for turn in range(4):
        points = [p * (1j * way) ** turn for p in (complex(r, k * way), complex(k, r * way), complex(0, r * way))]
        path.cubicTo(*(c for p in points for c in (x + p.real, y + p.imag)))
    path.close()
    return path


def teardrop():
    path = pathops.Path()
    path.moveTo(500, 0)
    path.cubicTo(1500, 1200, -500, 1200, 500, 0)
    path.close()
    return path


def limp_handles():
    path = pathops.Path()
    path.moveTo(0, 0)
    path.cubicTo(0, 0, 900, 100, 900, 800)
    path.cubicTo(300, 900, 0, 0, 0, 0)
    path.close()
    return path


def cusp():
    path = pathops.Path()
    path.moveTo(0, 0)
    path.lineTo(900, 0)
    path.quadTo(200, 0, 0, 800)
    path.close()
    return path


def flattened(path):
    """Each edge of `path` as many short lines: (starts, ends), complex, y down."""
    lines, at, first = [], 0, 0
    for verb, points in path:
        controls = [complex(x, -y) for x, y in points] or [first]
        if verb == pathops.PathVerb.MOVE:
            first = controls[0]
        else:
            t, curve = np.linspace(0, 1, 2 if len(controls) == 1 else 65), [at, *controls]
            n = len(controls)
            along = sum(math.comb(n, i) * t**i * (1 - t) ** (n - i) * p for i, p in enumerate(curve))
            lines.append(np.c_[along[:-1], along[1:]])
        at = controls[-1]
    return np.concatenate(lines).T


def winds(path, points):
    a, b = (end - points[..., None] for end in flattened(path))
    return abs(np.angle(b * a.conj()).sum(axis=-1)) > 1


def distance(path, points):
    a, b = flattened(path)
    t = ((points[..., None] - a) * (b - a).conj()).real / (abs(b - a) ** 2 + 1e-12)
    return abs(a + t.clip(0, 1) * (b - a) - points[..., None]).min(axis=-1)


def check_shape(path, size=32, zoom=3, tolerance=0.6):
    """The field's alpha is the distance to the merged outline, and its median is on the right side everywhere."""
    (tile,) = generate([path], [size / 1000], 6)
    height, width = tile.pixels.shape[:2]
    left, top, right, bottom = tile.plane
    centres = np.linspace(left, right, width) + 1j * np.linspace(top, bottom, height)[:, None]
    merged = remove_overlaps(path)
    exact = distance(merged, centres) * np.where(winds(path, centres), 1, -1) * size / 1000
    error = abs((tile.pixels[..., 3] / 255 - 0.5) * 6 - exact.clip(-3, 3))
    assert error[distance(path, centres) > 1e-3].max() < 0.06  # on a spike of no width, neither side is right

    drawn, window = ys.tile_coverage(tile, 1000, size, 6, size * zoom)
    x, y = ((np.arange(window[axis], window[axis + 2]) + 0.5) * 1000 / size / zoom for axis in (0, 1))
    points = x + 1j * y[:, None]
    wrong = points[(drawn >= 0.5) != winds(path, points)]
    wrong = wrong[distance(path, wrong) > 1e-3]
    assert distance(merged, wrong).max(initial=0) * size / 1000 < tolerance


SHAPES = {
    "overlapping": lambda: polygon(square(0, 0, 600), square(350, 300, 600)),
    "self-crossing": lambda: polygon([(500 * math.cos(i * 2.513), 500 * math.sin(i * 2.513)) for i in range(5)]),
    "bow tie": lambda: polygon([(0, 0), (900, 700), (900, 0), (0, 700)]),
    "wrongly wound": lambda: polygon(square(0, 0, 400), square(550, 0, 400)[::-1]),
    "tiny edges": lambda: polygon([(0, 0), (800, 0), (800.1, 0.1), (800, 799), (799, 800), (0.01, 800), (0, 799.99)]),
    "one corner": teardrop,
    "no corner": lambda: circle(circle(pathops.Path(), 0, 0, 450), 0, 0, 300, -1),
    "thin ring": lambda: circle(circle(pathops.Path(), 0, 0, 450), 0, 0, 420, -1),
    "limp handles": limp_handles,
    "cusp": cusp,
}


@pytest.mark.parametrize("name", SHAPES)
def test_awkward_outlines_come_out_clean(name):
    check_shape(SHAPES[name](), tolerance=0.4 if name in ("cusp", "bow tie") else 0.12)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=3, max_size=7, unique=True))
def test_random_polygons(points):
    path = polygon([(x * 25, y * 25) for x, y in points])
    if remove_overlaps(path).area > 1:
        check_shape(path, zoom=2)


def test_corners_stay_square_where_one_channel_rounds_them():
    (tile,) = generate([polygon(square(0, 0, 500))], [0.017], 4)
    height, width = tile.pixels.shape[:2]
    values, window = ys.sample(tile.pixels, (0.5, 0.5, width - 0.5, height - 0.5), np.divide(tile.plane, 1000), 512)
    wanted = np.zeros(values.shape[:2], bool)
    wanted[-256 - window[1] : -window[1], -window[0] : 256 - window[0]] = True
    assert ((ys.median(values) > 0.5) != wanted).sum() == 0
    assert ((values[..., 3] > 0.5) != wanted).sum() > 100


@pytest.mark.parametrize("name", ["DejaVuSans.ttf", "NotoSans-Regular.ttf", "Inter-Regular.otf"])
def test_ascii_matches_freetype(name):
    file, face = FontFile.open(system_font(name)), ys.freetype_face(system_font(name))
    paths = [file.outline(file.hb_font.get_nominal_glyph(ord(char))) for char in ys.ASCII]
    scores = []
    for char, tile in zip(ys.ASCII, generate(paths, [64 / file.upem] * len(paths), 8), strict=True):
        drawn, window = ys.tile_coverage(tile, file.upem, 64, 8, 256)
        reference = ys.freetype_coverage(face, char, 256, window)
        assert ys.flaws(drawn, reference) == 0, char
        scores.append(ys.soft_iou(drawn, reference))
    assert np.mean(scores) >= 0.995
    assert min(scores) >= 0.98


def test_all_glyphs_share_two_draws_and_leave_nothing_behind():
    paths = [make() for make in SHAPES.values()] * 8
    first = generate(paths, [0.04] * len(paths), 4)
    context = current()
    calls, objects = context.draw_calls, context.object_counts()
    again = generate(paths, [0.04] * len(paths), 4)
    assert context.draw_calls - calls == 2
    assert context.object_counts() == objects
    assert all(np.array_equal(a.pixels, b.pixels) for a, b in zip(first, again, strict=True))
    assert np.array_equal(generate(paths[-1:], [0.04], 4)[0].pixels, first[-1].pixels)  # wherever it lies on the sheet


def test_options():
    paths, heard = [pathops.Path(), polygon(square(100, 200, 500)), polygon([(0, 0), (5, 5), (9, 9)])], []
    empty, tile, line = generate(
        paths, [0.02] * 3, [1, 4, 1], padding=1, mtsdf=False, progress=lambda *a: heard.append(a)
    )
    assert empty is None and line is None
    assert tile.pixels.shape == (17, 17, 4)
    assert tile.plane == pytest.approx((-50, -850, 750, -50))
    assert (tile.pixels[..., 3] == 255).all()
    assert heard == [(3, 3)]


def test_many_sheets_and_a_very_long_contour():
    turns = np.exp(np.linspace(0, 2j * np.pi, 3000, endpoint=False)) * 450
    tiles = generate([polygon([(p.real, p.imag) for p in turns]), *[polygon(square(0, 0, 900))] * 2], [0.6] * 3, 4)
    areas = [(ys.median(tile.pixels) / 255).sum() / 0.36 for tile in tiles]
    assert areas == pytest.approx([math.pi * 450**2, 900**2, 900**2], rel=0.002)


def test_bad_requests_are_refused():
    path = polygon(square(0, 0, 1000))
    with pytest.raises(PxError, match="texels across"):
        generate([path], [100], 4)
    with pytest.raises(ValueError, match="pxrange"):
        generate([path], [0.05], 0)


def test_an_outline_that_vanishes_gives_a_clear_tile():
    for path in (pathops.Path(), polygon(square(0, 0, 0.001))):
        (pixels,) = render([Field(Outline.of(path), 0.05, -100, -100, 12, 9, 4)])
        assert pixels.shape == (9, 12, 4) and not pixels.any()
