"""Themes in code: deriving, inheriting, states, overrides and motion."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import at, click, press, stage

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
BUILT_IN = [px.PxTheme.dark, px.PxTheme.light, px.PxTheme.pixel]


def face(canvas):
    """The colour in the padding of a widget at the top left."""
    return tuple(render(canvas)[18, 6].tolist())


def traffic_light(**more):
    states = {"color": RED, "hovered": {"color": GREEN, "highlight": "#0000"}, "disabled": {"color": BLUE}}
    return px.PxTheme(styles={"button": states}, transition=0.2, **more)


def test_a_palette_reaches_the_base_s_styles_and_leaves_the_base_alone():
    theme = px.PxTheme(px.PxTheme.light(), colors={"accent": "red"}, font_size=20)
    assert theme.style("slider_fill").color == theme.style("checkbox_box", "checked").color == RED
    assert theme.style("label_title").font_size == 36
    assert px.PxTheme.light().style("slider_fill").color != RED


@pytest.mark.parametrize("theme", BUILT_IN[:2])
@pytest.mark.parametrize("name", ["panel", "button", "button_primary", "button_danger", "field", "tooltip"])
def test_text_has_the_contrast_that_wcag_asks_for(theme, name):
    def luminance(color):
        value = np.array(color[:3]) / 255
        return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)

    style = theme().style(name)
    dark, light = sorted(luminance(color) + 0.05 for color in (style.color, style.text_color))
    assert light / dark >= 4.5


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 7), st.integers(0, 7)), max_size=25))
def test_the_nearest_theme_applies_after_any_edits(edits):
    canvas, themes = px.PxCanvas2D(), [None, *(theme() for theme in BUILT_IN)]
    nodes = [canvas.root, canvas.overlay, *(canvas.root.add(px.PxLabel()) for _ in range(6))]
    for moves, a, b in edits:
        if not moves:
            nodes[a].theme = themes[b % 4]
        elif a > 1 and nodes[b] not in nodes[a].walk():
            nodes[b].add(nodes[a])
    for label in nodes[2:]:
        node = label
        while node.theme is None and node.parent is not None:
            node = node.parent
        assert px.PxTextNode.color.__get__(label) == (node.theme or canvas.theme).colors["text"]


def test_switching_live_gives_the_picture_of_a_fresh_scene():
    def scene(theme):
        widgets = px.PxCheckbox("A", checked=True), px.PxSlider(0.4), px.PxDropdown(["B"]), px.PxDial(0.3, text="C")
        view = px.PxScrollView(px.PxLabel("line\n" * 9), size=(100, 50))
        return stage(px.PxPanel(*widgets, px.PxSwitch("D"), view, px.PxProgressBar(0.6)), theme=theme, size=(240, 380))

    canvas = scene(None)
    for theme in (px.PxTheme.pixel(), px.PxTheme.light(), px.PxTheme.pixel(), px.PxTheme.dark()):
        canvas.theme = theme
        assert (render(canvas) == render(scene(theme))).all()


def test_a_transition_follows_time_scale_and_ends():
    canvas = stage(button := px.PxButton("Go"), theme=traffic_light(), size=(80, 40))
    canvas.input.pointer_move(at(button))
    canvas.root.time_scale = 0
    canvas.update(1)
    assert face(canvas) == RED
    canvas.root.time_scale = 0.5
    canvas.update(0.2)
    assert 0 < face(canvas)[0] < 255
    canvas.update(0.2)
    assert face(canvas) == GREEN
    button.disabled = True
    canvas.update(1)
    assert face(canvas) == BLUE


def test_a_property_overrules_every_theme_until_it_is_none():
    canvas = stage(button := px.PxButton("Go", color="lime", padding=12), size=(80, 50))
    canvas.theme = traffic_light()
    assert (face(canvas), button.local_size.y, button.own_value("color")) == (GREEN, 44, GREEN)
    button.color = None
    assert face(canvas) == button.color == RED and button.own_value("color") is None


@pytest.mark.parametrize("theme", BUILT_IN)
def test_the_focus_ring_shows_for_keys_but_not_for_the_pointer(theme):
    canvas = stage(button := px.PxButton("Go", position=(10, 10)), theme=theme(), size=(100, 60))

    def ringed():
        return (render(canvas)[:10] == theme().colors["focus"]).all(axis=2).any()

    press(canvas, "tab")
    assert ringed()
    click(button)
    assert button.focused and not ringed()


def test_a_skin_keeps_its_corners():
    art = np.zeros((6, 6, 3), np.uint8)
    art[..., 2], art[:2, :2] = 255, (255, 0, 0)
    style = {"skin": px.PxImage(art, filter="nearest"), "nine_slice": 2, "extends": "default"}
    panel = px.PxPanel(style="stone", size=(60, 40))
    pixels = render(stage(panel, theme=px.PxTheme(styles={"panel_stone": style}), size=(60, 40)))
    assert (pixels == RED).all(axis=2).sum() == 4 and (pixels == BLUE).all(axis=2).sum() == 60 * 40 - 4


def test_an_unknown_style_warns_only_when_it_is_drawn(caplog):
    canvas = stage(px.PxButton("Go", style="primry"), size=(80, 40))
    assert not caplog.records
    assert face(canvas) == canvas.theme.colors["control"]
    assert "did you mean 'primary'" in caplog.text


@pytest.mark.parametrize(
    ("styles", "words"),
    [
        ({"buton": {}}, "styles.buton: .*did you mean 'button'"),
        ({"button": {"hover": {}}}, "styles.button.hover: .*did you mean 'hovered'"),
        ({"button": {"hovered": {"color": "$acent"}}}, r"styles.button.hovered.color: .*did you mean '\$accent'"),
        ({"button": {"extends": "button_primary"}}, "extends itself"),
        ({"button": {"skin": np.zeros((4, 4)).astype("u1"), "nine_slice": 3}}, "styles.button: nine_slice .* larger"),
    ],
)
def test_mistakes_are_named(styles, words):
    with pytest.raises(ValueError, match=words):
        px.PxTheme(styles=styles)
