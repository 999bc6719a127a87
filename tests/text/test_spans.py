import dataclasses

import numpy as np
import pytest

from pxengine import PxImage, PxMsdfFont, PxSpan


def test_equal_styles_are_equal_however_they_are_spelled():
    a = PxSpan("x", color="red", highlight="#00f8", font_size=12, bold=1, italic=None)
    b = PxSpan("x", color=[255, 0, 0], highlight=(0, 0, 255, 136), font_size=12.0, bold=True)
    assert len({a, b, PxSpan("x")}) == 2
    assert repr(a) == "PxSpan('x', color=(255, 0, 0, 255), font_size=12.0, bold=True, highlight=(0, 0, 255, 136))"


def test_a_span_is_frozen_but_can_be_replaced():
    span = PxSpan("x", color="red")
    with pytest.raises(AttributeError):
        span.text = "y"
    assert dataclasses.replace(span, text="y") == PxSpan("y", color="red")


def test_a_chain_is_copied_and_hashable():
    font = PxMsdfFont.default()
    chain = [font, font]
    span = PxSpan("x", font=chain)
    chain.clear()
    assert span in {PxSpan("x", font=(font, font))}
    assert PxSpan("x", font=font).font is font


def test_an_image_stands_as_one_character():
    span = PxSpan(image=np.zeros((2, 3), np.uint8))
    assert (span.text, type(span.image), span.image.size) == ("\ufffc", PxImage, (3, 2))
    assert dataclasses.replace(span, link="a").image is span.image
    with pytest.raises(ValueError, match="text or an image"):
        PxSpan("x", image=span.image)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("text", 5, TypeError),
        ("color", "rde", ValueError),
        ("highlight", (1.0, 0.5, 0.0), ValueError),
        ("font_size", 0, ValueError),
        ("font_size", float("nan"), ValueError),
        ("font", "Inter.ttf", TypeError),
        ("font", [], ValueError),
        ("bold", "yes", TypeError),
        ("script", "sup", ValueError),
        ("link", 3, TypeError),
        ("image", 3, TypeError),
    ],
)
def test_bad_arguments_are_named(name, value, error):
    with pytest.raises(error, match=name):
        PxSpan(**{name: value})


def test_a_chain_of_one_is_that_font():
    font = PxMsdfFont.default()
    assert PxSpan("x", font=[font]) == PxSpan("x", font=font)
