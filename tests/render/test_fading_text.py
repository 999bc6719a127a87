"""Outlines and shadows round everything in a label, and never through it."""

import numpy as np
import pytest

import pxengine as px
from tests.support import system_font


def picture(node):
    canvas = px.PxCanvas2D(360, 110)
    canvas.root.add(node)
    with px.PxOffscreen(360, 110) as target:
        return target.render(canvas, clear="blue")[..., :3].astype(int)


def label(text, **options):
    return px.PxTextNode(text, **{"font_size": 56, "position": (20, 10), "markup": True, **options})


@pytest.mark.parametrize(
    "effects",
    [
        {"outline_width": 7, "outline_color": "red", "letter_spacing": -3},
        {"shadow_offset": (9, 5), "shadow_color": "red"},
        {"shadow_offset": (3, 2), "shadow_color": "red", "font_size": 28},
        {"outline_width": 4, "outline_color": "red", "shadow_offset": (8, 6), "shadow_color": "lime", "wave": 5},
    ],
)
@pytest.mark.parametrize("text", ["Warm mill", "W[size=40]arm[/size] [i]mill[/i]"])
def test_a_fading_label_is_its_opaque_picture_faded(effects, text):
    opaque, faded = picture(label(text, **effects)), picture(label(text, opacity=0.4, **effects))
    error = abs(faded - (0.4 * opaque + 0.6 * np.array([0, 0, 255]))).max(axis=2)
    assert error[(opaque == 255).all(axis=2)].max() <= 12  # inside the letters
    assert (error > 24).sum() < 0.01 * (opaque != (0, 0, 255)).any(axis=2).sum()


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_an_underline_takes_the_outline(opacity):
    column = picture(label("[u]i    i[/u]", outline_width=4, outline_color="red", opacity=opacity))[:, 60]
    red, white = (column[:, 0] > 100) & (column[:, 1] < 20), column[:, 1] > 255 * opacity - 3
    rows = white.nonzero()[0]
    assert red[: rows[0]].sum() in (3, 4) and red[rows[-1] :].sum() in (3, 4)
    assert (column[white, 0] - column[white, 1]).max() <= 2


def test_a_picture_emoji_takes_the_outline():
    font = px.PxMsdfFont.load(system_font("NotoColorEmoji.ttf"))
    plain, outlined = (picture(label("⚪", font=font, outline_width=width, outline_color="red")) for width in (0, 5))
    ink, ring = (plain != (0, 0, 255)).any(axis=2), (outlined[..., 0] > 127) & (outlined[..., 1] < 60)
    radius = np.sqrt(ink.sum() / np.pi)
    assert 0.7 < ring.sum() / (np.pi * ((radius + 5) ** 2 - radius**2)) < 1.1
    inside = plain[..., 0] > 180
    assert abs(outlined - plain)[inside & np.roll(inside, 2, 1) & np.roll(inside, -2, 1)].mean() < 1
