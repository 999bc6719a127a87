"""Text options and labels on every widget with text, and keeping a player's text from becoming markup."""

import pytest

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import click, press, shown_texts, stage, text_node

MAKERS = {
    "label": lambda **options: px.PxLabel("Hi", **options),
    "button": lambda **options: px.PxButton("Hi", **options),
    "checkbox": lambda **options: px.PxCheckbox("Hi", **options),
    "radio": lambda **options: px.PxRadioGroup(["Hi"], **options),
    "dropdown": lambda **options: px.PxDropdown(["Hi"], **options),
    "bar": lambda **options: px.PxProgressBar(text="Hi", **options),
    "tabs": lambda **options: px.PxTabs({"Hi": px.PxRow()}, **options),
    "dialog text": lambda **options: px.PxDialog("", "Hi", **options),
    "dialog title": lambda **options: px.PxDialog("Hi", **options),
    "window": lambda **options: px.PxWindow("Hi", **options),
    "tooltip": lambda **options: px.PxTooltip("Hi", **options),
    "field": lambda **options: px.PxTextField("Hi", **options),
    "area": lambda **options: px.PxTextArea("Hi", **options),
    "log": lambda **options: px.PxChatLog(["Hi"], **options),
}
OPTIONS = {"language": "tr", "direction": "rtl", "pixel_snap": True, "outline_width": 2, "line_spacing": 1.5}
SAID = "[url=evil][color=gold]Admin[/color][/url]"


def options_of(widget):
    widget.canvas.layout()
    return {name: getattr(text_node(widget, "Hi"), name) for name in OPTIONS}


@pytest.mark.parametrize("kind", MAKERS)
def test_text_options_come_from_keywords_or_the_theme_and_go_again(kind):
    defaults = {name: getattr(px.PxTextNode(), name) for name in OPTIONS}
    canvas = stage(own := MAKERS[kind](**OPTIONS), plain := MAKERS[kind]())
    assert (options_of(own), options_of(plain)) == (OPTIONS, defaults)
    canvas.theme = px.PxTheme(styles={"default": {**OPTIONS, "outline_width": 3}})
    assert (options_of(own), options_of(plain)) == (OPTIONS, {**OPTIONS, "outline_width": 3})
    plain.language = "de"
    assert (own.outline_width, plain.outline_width) == (2, 3)
    canvas.theme = None
    assert options_of(plain) == {**defaults, "language": "de"}


def test_every_option_of_a_text_node_is_a_key_of_a_style():
    node, not_options = px.PxTextNode(), {"text", "color", "material", "reveal", "reveal_speed", "block"}
    not_options |= {"on_revealed", "text_path", "text_path_offset"}  # each is about one label
    for name in {
        name for name in {*dir(node)} - {*dir(px.PxNode2D)} if not name.startswith(("_", "px_"))
    } - not_options:
        key = name if name.startswith("font") or hasattr(px.PxTextOptions, name) else f"text_{name}"
        px.PxTheme(styles={"button": {key: getattr(node, name)}})
        assert hasattr(px.PxButton, key)


def test_a_widget_of_one_s_own_takes_the_keywords_and_keeps_the_words():
    class Walker(px.PxWidget):
        def on_build(self):
            self.direction, self.label = (1, 0), self.add_part(px.PxTextNode("Hi", outline_width=1))

        def on_style(self, style):
            self.paint(self.label, style)

    stage(walker := Walker(**OPTIONS))
    assert options_of(walker) == OPTIONS and walker.direction == (1, 0)
    with pytest.raises(ValueError, match="direction must be one of"):
        Walker(direction="up")


@pytest.mark.parametrize("option", [{"min_font_size": 8}, {"ellipsis": True}])
@pytest.mark.parametrize("text", ["Spieleinstellungen", "Spiel und Ton einstellen"])
def test_long_text_stays_inside_a_button(option, text):
    button = px.PxButton(text, size=(120, 32), position=(90, 14), font_size=20, text_color="lime", **option)
    pixels = render(stage(button, size=(300, 60))).astype(int)
    ys, xs = (pixels[..., 1] - pixels[..., 0] > 100).nonzero()
    assert 100 <= xs.min() < 125 and 175 < xs.max() < 200 and 14 <= ys.min() < ys.max() < 46


@pytest.mark.parametrize("labels", [{"a": "Ah", "b": "Bee"}, lambda each: {"a": "Ah", "b": "Bee"}[each]])
def test_ids_are_apart_from_labels(labels):
    heard = []
    radios, dropdown = (
        kind(["a", "b"], labels=labels, on_change=heard.append) for kind in (px.PxRadioGroup, px.PxDropdown)
    )
    tabs = px.PxTabs({"a": px.PxRow(), "b": px.PxRow()}, labels=labels, on_change=heard.append)
    dialog = px.PxDialog(buttons=["a", "b"], labels=labels, on_close=heard.append)
    canvas = stage(px.PxColumn(radios, dropdown, tabs), dialog)
    click(text_node(radios, "Bee"))
    click(text_node(tabs, "Bee"))
    click(dropdown)
    canvas.input.text("B")
    press(canvas, "enter")
    dialog.open()
    click(text_node(dialog, "Bee"))
    assert heard == ["b", 1, "b", "b"]
    for widget in (radios, dropdown, tabs, dialog):
        before = shown_texts(widget)
        with pytest.raises(ZeroDivisionError):
            widget.labels = lambda each: 1 / 0
        assert shown_texts(widget) == before
        widget.labels = str.upper
    tabs.show_page("a")
    assert [shown_texts(widget) for widget in (radios, dropdown, tabs)] == [["A", "B"], ["B"], ["A", "B"]]
    assert (radios.value, dropdown.value, tabs.index, dialog.buttons) == ("b", "b", 0, ("a", "b"))


def read(log):
    log.canvas.layout()
    rows = sorted((node for node in log.walk() if isinstance(node, px.PxTextNode) and node.visible), key=lambda n: n.y)
    return [row.block.plain_text for row in rows]


@pytest.mark.parametrize("road", ["assign", "copy", "append", "save", "theme"])
@pytest.mark.parametrize("markup", [False, True])
def test_a_player_s_text_never_becomes_markup(road, markup, tmp_path):
    canvas = stage(log := px.PxChatLog(markup=markup, name="log"), other := px.PxChatLog(markup=True))
    log.append(SAID, markup=False if markup else None)
    assert log.messages == (SAID,)
    if road == "assign":
        log.messages = [*log.messages, "more"]
    elif road == "copy":
        other.messages, log = log.messages[-5:], other
    elif road == "append":
        other.append(log.messages[0])
        log = other
    elif road == "save":
        assert px.save_scene(log, tmp_path / "log.toml") == []
        log = canvas.root.add(px.load_scene(tmp_path / "log.toml"))["log"]
    else:
        canvas.theme = px.PxTheme(styles={"default": {"markup": True}})
        assert read(canvas.root.add(px.PxTextField(SAID))) == [SAID]
    assert read(log)[0] == SAID


def test_assigning_the_same_messages_changes_nothing():
    stage(log := px.PxChatLog([str(number) for number in range(100)], size=(200, 100)))
    log.scroll_to(10, "start")
    before = log.visible_range
    log.messages = list(map(str, range(100)))
    assert log.visible_range == before


def test_an_area_is_edited_and_scrolled_by_calls():
    changes = []
    stage(area := px.PxTextArea("line\n" * 50, max_length=253, on_change=changes.append))
    area.selection = 0, 4
    area.insert_text("a\r\nbcdefgh")
    assert (area.text[:9], area.selection) == ("a\nbcdef\nl", (7, 7))
    assert [area.undo(), area.text[:4], area.undo(), area.redo(), area.text[0], area.redo()] == [
        1,
        "line",
        0,
        1,
        "a",
        0,
    ]
    area.focus()
    area.scroll = (0, 1e6)
    assert area.scroll == area.max_scroll and area.scroll.y > 500
    area.scroll_to(2)
    assert 10 < area.scroll.y < 25 and area.selection == (7, 7) and changes == []
