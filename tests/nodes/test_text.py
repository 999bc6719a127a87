import random

import numpy as np
import pytest

import pxengine as px
from tests.support import render

PROSE = "The quick brown fox jumps over the lazy dog"


def test_a_label_measures_itself_or_wraps_to_its_width():
    canvas = px.PxCanvas2D(120, 100)
    label = canvas.root.add(px.PxTextNode(PROSE))
    assert label.local_size == pytest.approx(px.PxTextBlock(PROSE).size)
    label.dock = "top-wide"
    assert label.local_size == pytest.approx((120, px.PxTextBlock(PROSE, max_width=120).height))
    canvas.size = (200, 100)
    assert label.local_size == pytest.approx((200, px.PxTextBlock(PROSE, max_width=200).height))
    label.dock, label.max_size = "top-left", (150, None)
    assert label.local_size == pytest.approx(px.PxTextBlock(PROSE, max_width=150).size)
    assert [line.text for line in label.block.lines] == [
        line.text for line in px.PxTextBlock(PROSE, max_width=150).lines
    ]


def test_children_follow_a_labels_new_size():
    label = px.PxTextNode("1")
    backing = label.add(px.PxRectNode(dock="fill"))
    label.text, label.font_size = "12345", 30
    assert backing.local_size == label.local_size == pytest.approx(px.PxTextBlock("12345", font_size=30).size)


@pytest.mark.parametrize("align", ["left", "center", "right"])
@pytest.mark.parametrize("valign", ["top", "center", "bottom"])
@pytest.mark.parametrize("box", [{"size": (150, 110)}, {"max_size": (150, None)}])
def test_ink_lands_where_the_block_says(align, valign, box):
    canvas = px.PxCanvas2D(170, 130)
    label = canvas.root.add(px.PxTextNode(PROSE, position=(10, 10), align=align, valign=valign, **box))
    quads = np.concatenate([line.quads for line in label.block.lines])
    rows, columns = render(canvas)[..., 0].nonzero()
    expected = [*quads[:, :2].min(axis=0), *(quads[:, :2] + quads[:, 2:]).max(axis=0)]
    assert np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) - 10 == pytest.approx(
        expected, abs=1.2
    )


def test_moving_fading_and_zooming_a_label_upload_no_glyphs():
    canvas = px.PxCanvas2D(64, 64)
    label = canvas.root.add(px.PxTextNode(PROSE * 5))
    with px.PxOffscreen(64, 64) as target:
        target.draw(canvas)
        for size in (17, 18):  # by now it counts as zooming
            label.font_size = size
            target.draw(canvas)
        for name, value in (("font_size", 25), ("font_size", 40), ("x", 3), ("opacity", 0.5), ("color", "red")):
            setattr(label, name, value)
            target.draw(canvas)
            assert canvas.stats.bytes_uploaded == 32


@pytest.mark.parametrize("seed", range(4))
def test_labels_that_keep_changing_draw_as_fresh_ones(seed):
    rng, canvas = random.Random(seed), px.PxCanvas2D(200, 120)
    options = {
        "text": lambda: rng.choice(["", "7", "[b]bold[/b] [u]x[/u]", PROSE[: rng.randrange(44)], PROSE * 3]),
        "font": lambda: rng.choice([None, px.PxMsdfFont.pixel()]),
        "font_size": lambda: rng.choice([9, 16, 21.5]),
        "width": lambda: rng.choice([0, 90]),
        "align": lambda: rng.choice(["left", "right"]),
        "markup": lambda: rng.random() < 0.5,
        "letter_spacing": lambda: rng.choice([0, 2]),
        "outline_width": lambda: rng.choice([0, 0.5]),
        "color": lambda: rng.choice(["red", "white"]),
    }
    labels = [canvas.root.add(px.PxTextNode(y=15 * i)) for i in range(8)]
    with px.PxOffscreen(200, 120) as target:
        for _ in range(60):
            for name in rng.choices([*options, "text", "text"], k=6):
                setattr(rng.choice(labels), name, options[name]())
            target.draw(canvas)
        fresh = px.PxCanvas2D(200, 120)
        for label in labels:
            fresh.root.add(px.PxTextNode(y=label.y, **{name: getattr(label, name) for name in options}))
        assert np.abs(target.render(canvas, "black").astype(int) - target.render(fresh, "black")).max() <= 1


def test_text_is_never_markup_by_default_and_must_be_text():
    assert px.PxTextNode("[b]x[/b]").block.plain_text == "[b]x[/b]"
    with pytest.raises(TypeError, match="text must be a str"):
        px.PxTextNode(12)
    with pytest.raises(ValueError, match="font_size"):
        px.PxTextNode("x", font_size=0)


def test_default_digits_do_not_jitter():
    assert len({px.PxTextNode(str(digit) * 4).local_size for digit in range(10)}) == 1


def test_the_default_hyphen_is_not_as_wide_as_a_digit():
    for text in ("well-known", "é-1-1\t"):
        default, plain, tabular = (px.PxTextBlock(text, features=f).lines[0].quads for f in (None, "-tnum", "tnum"))
        assert default[2 if "1" in text else 5, 0] < tabular[2 if "1" in text else 5, 0] - 2
        assert (default[-1, 0] == pytest.approx(plain[-1, 0])) == ("1" not in text)


def test_the_fps_node_averages_real_time():
    canvas = px.PxCanvas2D(9, 9)
    counter = canvas.root.add(px.PxNode2D(time_scale=0)).add(px.PxFpsTextNode(prefix="~"))
    for _ in range(60):
        canvas.update(1 / 50)
    assert (counter.text, counter.fps) == ("~50 FPS", pytest.approx(50))
    for dt in [0.01, 0.04] * 20:
        canvas.update(dt)
    assert counter.fps == pytest.approx(40, abs=2.5)


@pytest.mark.parametrize("count", [12, 50, 2100])
def test_counters_of_several_styles_draw_and_measure_as_fresh_ones(count, monkeypatch):
    styles = [{}, {"align": "right", "width": 70}, {"pivot": (1, 0), "valign": "bottom"}, {"markup": True}]
    words = ["HP ", "Счёт ", "é", "[u]x[/u]"]

    def scene(value):
        canvas = px.PxCanvas2D(200, 160)
        made = [px.PxTextNode(value(i), position=(90, 13 * i), font_size=12, **styles[i % 4]) for i in range(count)]
        return canvas, [canvas.root.add(label) for label in made]

    canvas, labels = scene(lambda i: "0" * 9)
    for number in (123456789, 88, 1, 77, 4321):
        for i, label in enumerate(labels):
            label.text = f"{words[i % 3 if i != 7 else 3]}{number}"
        canvas.layout()
    fresh, others = scene(lambda i: labels[i].text)
    np.testing.assert_allclose([one.local_size for one in labels], [one.local_size for one in others], atol=1e-9)
    with px.PxOffscreen(200, 160) as target:
        assert np.abs(target.render(canvas, "black").astype(int) - target.render(fresh, "black")).max() <= 1

    monkeypatch.setattr("pxengine.nodes.layout.typeset", None)  # counters need no shaping
    labels[0].text, labels[1].text = "HP 88", "Счёт 77"
    assert labels[0].local_size[0] < others[0].local_size[0]
