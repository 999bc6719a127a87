import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageColor

from pxengine.core.color import pack, pack_many, parse_color, unpack


@given(st.sampled_from([3, 4, 6, 8]).flatmap(lambda n: st.text("0123456789abcdefABCDEF", min_size=n, max_size=n)))
def test_hex_agrees_with_pillow(digits):
    color = parse_color("#" + digits)
    assert color == ImageColor.getcolor("#" + digits, "RGBA") == unpack(pack(color))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (" RebeccaPurple ", (102, 51, 153, 255)),
        ("transparent", (0, 0, 0, 0)),
        ((1, 0, 1), (1, 0, 1, 255)),
        ((0.0, 0.0, 0.0), (0, 0, 0, 255)),
        (np.array([10.4, 200, 0, 128]), (10, 200, 0, 128)),
    ],
)
def test_other_spellings(value, expected):
    assert parse_color(value) == expected


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ((1.0, 0.5, 0.0), r"\(255, 128, 0\)"),
        ((0, 0, 0, 0.5), r"\(0, 0, 0, 128\)"),
        ((255, 0, 0, 0.5), r"\(255, 0, 0, 128\)"),
        ((256, 0, 0), "0 to 255"),
        ((-1, 0, 0), "0 to 255"),
        ("#12345", "#rrggbb"),
        ("gren", "did you mean 'green'"),
    ],
)
def test_refusals_give_the_spelling_to_use(value, advice):
    with pytest.raises(ValueError, match=advice):
        parse_color(value)


def test_many_colours():
    assert pack_many(["red", (0, 0, 255, 1)], 2).tolist() == [0xFF0000FF, 0x01FF0000]
    assert pack_many(np.array([[255, 0, 0]]), 1).tolist() == [pack_many("red", 1)]
    with pytest.raises(ValueError, match="multiply"):
        pack_many(np.full((2, 3), 0.5), 2)
    with pytest.raises(ValueError, match="shape"):
        pack_many(["red"], 2)


def test_many_colours_may_be_any_sequences():
    """Such as pygame's own."""
    assert pack_many([range(1, 5), range(5, 9)], 2).tolist() == [0x04030201, 0x08070605]
