"""The proof that an outline needs no overlap removal, held against Skia's removal."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.fonts.face import FontFile
from pxengine.fonts.generator import Outline
from pxengine.fonts.generator.untangled import untangled
from tests.fonts import yardstick as ys
from tests.fonts.test_generator import circle, flattened, polygon, square, teardrop
from tests.support import system_font


def winding(path, points):
    a, b = (end.conj() - points[..., None] for end in flattened(path))
    return np.rint(np.angle(b * a.conj()).sum(axis=-1) / (2 * np.pi))


@pytest.mark.parametrize(
    ("path", "sure"),
    [
        (polygon(square(0, 0, 90), square(30, 30, 30)[::-1]), True),
        (polygon(square(0, 0, 90)[::-1], square(30, 30, 30)), True),
        (circle(circle(polygon(), 0, 0, 100), 0, 0, 97, -1), True),
        (polygon(square(0, 0, 90), square(30, 30, 30)), False),
        (polygon(square(0, 0, 90), square(100, 0, 30)[::-1]), False),
        (polygon(square(0, 0, 90), square(60, 60, 90)), False),
        (polygon(square(0, 0, 90), square(90, 0, 90)), False),
        (polygon([(0, 0), (90, 90), (90, 0), (0, 50)]), False),
        (circle(circle(polygon(), 0, 0, 100), 140, 140, 100), False),
        (teardrop(), False),
    ],
)
def test_only_plain_outlines_are_passed(path, sure):
    (found,) = untangled([Outline.of(path)._replace(verbs=bytes(path.verbs).replace(b"\5", b""))])
    assert (found is not None) == sure
    if sure:
        assert found.bounds == pytest.approx(path.bounds) and not found.to_path().clockwise


@given(st.lists(st.lists(st.tuples(*[st.integers(0, 12)] * 2), min_size=3, max_size=5), min_size=1, max_size=3))
def test_whatever_is_passed_winds_once_round_the_same_ink(contours):
    path = polygon(*contours)
    (found,) = untangled([Outline.of(path)._replace(verbs=bytes(path.verbs).replace(b"\5", b""))])
    points = np.add.outer(np.arange(0.0137, 12, 0.25), np.arange(0.0291, 12, 0.25) * 1j)
    assert found is None or (winding(found.to_path(), points) == (winding(path, points) != 0)).all()


@pytest.mark.parametrize(
    ("source", "options", "text"),
    [
        (lambda: ys.INTER, {"variations": {"wght": 700}}, "".join(map(chr, range(32, 256)))),
        (lambda: system_font("NotoSansCJK-Regular.ttc"), {}, "".join(map(chr, range(0x4E00, 0x9F00, 97)))),
    ],
    ids=["overlaps", "Han"],
)
def test_many_outlines_at_once_equal_each_alone(source, options, text):
    font = FontFile.open(source(), **options)
    gids = [font.hb_font.get_nominal_glyph(ord(char)) or 0 for char in text]
    for gid, found in zip(gids, font.outlines(gids), strict=True):
        alone = font.outline(gid)
        assert (found is None) == (alone.area == 0)
        if found is not None:
            assert found.bounds == pytest.approx(alone.bounds, abs=0.05)
            assert found.to_path().area == pytest.approx(alone.area, rel=1e-3) and not found.to_path().clockwise
