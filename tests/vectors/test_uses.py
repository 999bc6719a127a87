"""Charts, text on a path, and vectors in scene files."""

import numpy as np
import pytest

import pxengine as px
from tests.support import render

DOT = '<svg viewBox="0 0 8 8"><circle cx="4" cy="4" r="4" fill="currentColor"/></svg>'


def stage(*nodes, size=(200, 120)):
    canvas = px.PxCanvas2D(*size)
    canvas.root.children = nodes
    return canvas


def bare(values, **properties):
    look = {"axes": False, "padding": 0, "color": "black", "border_width": 0, "colors": ["red", "lime"]}
    return px.PxPlot(values, dock="fill", min=0, max=12, **look | properties)


def texts(plot):
    plot.canvas.layout()
    return [node.text for node in plot.walk() if isinstance(node, px.PxTextNode) and node.visible and node.text]


def test_bars_are_as_high_as_their_values():
    plot = bare([[3, np.nan, 6, 1], [2, 4, 30, 1]], kind="bar", stacked=True)
    heights = render(canvas := stage(plot))[:, [25, 75, 125, 175], :2].sum(axis=0).T / 255
    assert heights == pytest.approx(np.array([[30, 0, 60, 10], [20, 40, 60, 10]]), abs=0.1)
    plot.stacked, plot.values = False, [[3], [9]]
    assert render(canvas)[:, [60, 140], :2].sum(axis=0) / 255 == pytest.approx(np.diag([30, 90]), abs=0.1)


def test_a_line_goes_through_its_values_and_an_area_lies_under_it():
    picture = render(stage(bare([2, 10, 6, np.nan, 6], kind="area")))[..., 0]
    assert picture[:, [25, 75]].argmax(axis=0) == pytest.approx([59, 40], abs=1.5)
    assert picture[[50, 80, 100], [25, 25, 140]].tolist() == [0, 64, 0]


def test_series_may_differ_in_length_and_labels_may_be_numbers():
    listed, named = bare([[2, 9, 4], [5, 7]], kind="bar"), bare([[2, 9, 4], [5, 7, np.nan]], kind="bar")
    assert (render(stage(listed)) == render(stage(named))).all()
    assert px.PxPlot(labels=range(2001, 2003)).labels == ("2001", "2002")


def test_the_scale_is_round_and_follows_the_values():
    stage(plot := px.PxPlot([130, 1870], size=(200, 140), labels=["May", "June"]))
    assert texts(plot) == ["0", "500", "1,000", "1,500", "2,000", "May", "June"]
    plot.values, plot.format, plot.labels = {"Luck": [0.21, 0.38]}, ".0%", ()
    assert texts(plot)[:-1] == ["20%", "25%", "30%", "35%", "40%"] and texts(plot)[-1][1].text == "Luck"


@pytest.mark.parametrize("kind", ["line", "area", "bar"])
def test_empty_flat_and_extreme_values_are_drawn(kind):
    canvas = stage(plot := px.PxPlot(kind=kind, labels=["a"]))
    for values in ([], [0], [5, 5], [np.nan] * 3, [-1e9, 1e9], [1e-300, 0], {"a": [1], "b": []}, np.zeros((0, 3))):
        plot.values = values
        render(canvas, scale=0.2)
        assert canvas.stats.draw_calls == 1 and 2 <= len(texts(plot)) <= 14
    with pytest.raises(ValueError, match="values"):
        plot.values = np.zeros((2, 2, 2))


def test_text_on_a_straight_path_is_the_text_moved_and_turned():
    def label(**properties):
        return px.PxTextNode("Hyphen [u]fit[/u]", markup=True, font_size=20, weight=1e-4, **properties)

    bent, turned = label(text_path="M40 10l80 60", text_path_offset=5), label(rotation=np.degrees(np.arctan2(3, 4)))
    turned.position = np.add((44, 13), np.multiply((0.6, -0.8), turned.block.lines[0].baseline))
    apart = abs(render(stage(bent)).astype(int) - render(stage(turned)))
    assert np.count_nonzero(apart[..., 0] > 80) == 0 and bent.local_size == pytest.approx((120, 70))


def test_text_goes_round_a_circle_and_is_centred_along_it():
    circle = "M100 100a40 40 0 0 1 0-80a40 40 0 0 1 0 80"
    y, x = (render(stage(px.PxTextNode("HHHHHHHHHHH", text_path=circle, align="center")))[..., 0] > 127).nonzero()
    radii = np.hypot(x + 0.5 - 100, y + 0.5 - 60)
    assert radii.min() > 39 and radii.max() < 53 and x.mean() == pytest.approx(99.5, abs=1) and y.mean() < 40
    with pytest.raises(ValueError, match="offset 4"):
        px.PxTextNode("a", text_path="M0 0#")


def test_they_are_saved_and_loaded(tmp_path):
    (tmp_path / "dot.svg").write_text(DOT)
    fade = px.PxGradient(["red", "#00ff0080", "blue"], center=(0.5, 0.5))
    top = px.PxNode2D(size=(200, 120))
    top.children = [
        px.PxPlot({"color": [1, np.nan, 3, 2]}, kind="bar", colors=["gold"], labels=["a"], size=(90, 90), x=100),
        px.PxPath("M0 0h30v30z", fill=fade, stroke="white", dash=(2, 1)),
        px.PxLine([(0, 40), (50, 60), (np.nan, np.nan)], colors=["red", "blue"], widths=[1, 4], progress=0.8),
        px.PxRectNode(size=(20, 20), x=40, gradient=px.PxGradient(["red", "blue"], angle=0)),
        px.PxSvgNode(tmp_path / "dot.svg", y=70, color="teal"),
        px.PxSvgNode(px.PxSvg(DOT.replace("currentColor", "red"), monochrome=True), position=(10, 70)),
        px.PxButton(icon=tmp_path / "dot.svg", y=80),
        px.PxTextNode(["a", px.PxSpan(image=DOT)], text_path="M60 90l30 20"),
    ]
    canvas = stage(top)
    assert px.save_scene(top, tmp_path / "scene.toml") == []
    assert 'svg = "dot.svg"' in (tmp_path / "scene.toml").read_text()
    assert np.array_equal(render(canvas), render(stage(px.load_scene(tmp_path / "scene.toml"))))
