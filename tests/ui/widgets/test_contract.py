"""What `PxWidget` offers to widgets, and that ours take nothing more."""

import ast
import importlib
import re

import numpy as np
import pytest

import pxengine as px
from tests.support import ROOT, render
from tests.ui.widgets.driving import at, box, stage

SOURCES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "pxengine/ui/widgets").glob("*.py")}
PLAIN_HELPERS = {
    "check",
    "chord",
    "color",
    "regex",
    "suggest",
    "as_content",
    "Text",
    "ImageLike",
    "Icon",
    "IconLike",
    "as_icon",
    "Children",
    "Color",
    "Pair",
}  # checks and names of types
PUBLIC = [getattr(px, name) for name in px.__all__ if name.startswith("Px")]
WIDGETS = [kind for kind in PUBLIC if isinstance(kind, type) and issubclass(kind, px.PxWidget)]


def liberties(source, shared):
    """What a module takes that an outside widget couldn't. `shared` are the names that the widgets define."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("pxengine"))
        elif isinstance(node, ast.ImportFrom) and re.match(r"pxengine(?!\.ui\.(widgets|keywords)\b)", node.module):
            module = importlib.import_module(node.module)
            for name in {alias.name for alias in node.names} - PLAIN_HELPERS:
                if name not in px.__all__ or getattr(module, name) is not getattr(px, name):
                    yield name
        elif isinstance(node, ast.Attribute) and re.match(r"_[a-zA-Z]|px_", node.attr) and node.attr not in shared:
            yield node.attr
        elif isinstance(node, ast.FunctionDef) and re.match(r"_[a-zA-Z]|px_", node.name):
            yield from [node.name] * hasattr(px.PxWidget, node.name)


def test_our_widgets_use_only_what_an_outside_one_can():
    shared = set(re.findall(r"(?:def |self\.)(px_\w+)(?:\(self| = |: )", "".join(SOURCES.values())))
    shared -= {*dir(px.PxWidget()), *dir(px.PxVirtualList())}
    assert {name: found for name, source in SOURCES.items() if (found := [*liberties(source, shared)])} == {}
    cheat = "from pxengine.ui.popup import Layer\nclass A:\n def px_refresh(self): self._x, self.px_outfit"
    assert set(liberties(cheat, shared)) == {"Layer", "px_refresh", "_x", "px_outfit"}


def test_a_property_checks_tells_and_restyles_only_for_a_change():
    log = []

    class Meter(px.PxWidget):
        level = px.PxProperty(0, lambda name, value: abs(value), changed=lambda self: log.append(self.level))
        samples = px.PxProperty(None, restyle=False)

        def on_style(self, style):
            log.append("styled")

    stage(meter := Meter(level=-2, samples=np.zeros(2))).layout()
    meter.level, meter.samples = 2, np.ones(2)
    with pytest.raises(TypeError):
        meter.level = "x"
    meter.level = 3
    assert (log, meter.samples.sum()) == ([2, "styled", 3, "styled"], 2)


def test_a_state_of_one_s_own_has_a_look_that_the_built_in_states_beat():
    looks = {"color": "red", "states": {"hot": {"color": "lime"}}, "disabled": {"color": "blue"}}
    widget = px.PxWidget(style="lamp", size=(8, 8))
    theme = px.PxTheme(styles={"lamp": {"extends": "default", **looks}}, transition=0)
    canvas, seen = stage(widget, theme=theme, size=(8, 8)), []
    for act in (
        lambda: widget.set_state("unknown"),
        lambda: widget.set_state("hot"),
        lambda: widget.set_state("hot", 0),
    ):
        act()
        seen.append(render(canvas)[4, 4, :3].tolist())
    widget.set_state("hot")
    widget.disabled = True
    assert [*seen, render(canvas)[4, 4, :3].tolist()] == [[255, 0, 0], [0, 255, 0], [255, 0, 0], [0, 0, 255]]


def test_a_widget_hears_of_each_size_once():
    sizes = []

    class Probe(px.PxWidget):
        def on_resize(self, size):
            sizes.append(size)

    canvas = stage(probe := Probe(dock="fill"), size=(50, 40))
    for size in ((50, 40), (50, 40), (70, 40)):
        canvas.size, probe.x = size, probe.x + 1
        canvas.layout()
    assert sizes == [(50, 40), (70, 40)]


def test_a_content_area_takes_the_children_and_the_focus_goes_to_the_target():
    log = []

    class Card(px.PxWidget):
        def on_build(self):
            self.set_vertical(True)
            self.set_content_area()
            self.ok = self.add_part(px.PxButton("OK"))

        def on_content_change(self, child, added):
            log.append((child.text, added))

        def focus_target(self):
            return self.ok

    card = Card(a := px.PxLabel("a"), b := px.PxLabel("b"))
    stage(card)
    a.remove()
    assert (card.children, log) == ((b,), [("a", True), ("b", True), ("a", False)])
    assert at(b).y < at(card.ok).y and card.focus() and card.ok.focused


@pytest.mark.parametrize("side", ["below", "above", "left", "right"])
@pytest.mark.parametrize("dock", ["top-left", "center", "bottom-right"])
def test_a_popup_lies_beside_its_owner_and_on_the_canvas(side, dock):
    closed, owner, card = [], px.PxButton("Go", dock=dock), px.PxPanel(size=(100, 80))
    canvas = stage(owner, size=(400, 300))
    popup = px.PxPopup(owner, card, place=lambda p: p.put_beside(side=side), on_close=lambda: closed.append(1))
    assert popup.open(light=True) and canvas.input.modal is card
    (left, top, right, bottom), (x0, y0, x1, y1) = box(card), box(owner)
    apart = {"below": top - y1, "above": y0 - bottom, "left": x0 - right, "right": left - x1}
    assert min(left, top, 400 - right, 300 - bottom) >= 0
    assert abs(apart[side] if dock == "center" else max(apart.values())) <= 0.5
    owner.visible = False
    canvas.update(0)
    assert (closed, popup.open(), canvas.overlay.children, card.destroyed) == ([1], False, (), False)


def test_widgets_are_described_as_a_player_sees_them():
    widgets = [
        px.PxButton("[b]Start[/b]", markup=True, disabled=True),
        px.PxCheckbox("Music", checked=True),
        px.PxSlider(0.5),
        px.PxDropdown([1, 2], labels={1: "One"}, accessible_name="Level"),
        px.PxTextField("abc", password=True),
        px.PxProgressBar(0.25, tooltip="Health"),
    ]
    stage(*(px.PxRow(*[px.PxLabel("Label")] * (index < 5), each) for index, each in enumerate(widgets)))
    assert [widget.describe() for widget in widgets] == [
        ("button", "Start", None, {"disabled"}),
        ("checkbox", "Music", True, {"checked"}),
        ("slider", "Label", 0.5, set()),
        ("combobox", "Level", "One", set()),
        ("textbox", "Label", "•••", set()),
        ("progressbar", "Health", 0.25, set()),
    ]


@pytest.mark.parametrize("kind", [*WIDGETS, px.PxLabel, px.PxScrollView, px.PxVirtualList, px.PxChatLog, px.PxTooltip])
def test_every_plain_private_name_is_left_to_subclasses(kind):
    stage(widget := kind()).layout()
    assert [name for name in dir(widget) if re.fullmatch(r"_(?!_)(?!\w+__)\w+", name)] == []


@pytest.mark.parametrize("size", [(200, 100), (201, 101)])
def test_the_pixel_theme_is_as_crisp_on_half_a_pixel(size):
    def colors(size, **place):
        panel = px.PxPanel(px.PxButton("Start"), size=(120, 70), **place)
        return {tuple(pixel) for row in render(stage(panel, theme=px.PxTheme.pixel(), size=size)) for pixel in row}

    assert colors(size, dock="center") == colors((200, 100), position=(8, 8))


@pytest.mark.parametrize("kind", [px.PxLabel, px.PxButton])
def test_a_label_or_a_widget_may_be_a_billboard_too(kind):
    def picture(*bases):
        canvas = px.PxCanvas3D(120, 60)
        canvas.root.add(type("NameTag", bases, {})(text="Ann", location=(0, 0, 0)))
        return render(canvas)

    assert picture(kind, px.PxBillboard)[..., :3].any()
    assert np.array_equal(picture(kind, px.PxBillboard), picture(px.PxBillboard, kind))


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("bases", [(px.PxTextNode, px.PxRow), (px.PxRow, px.PxTextNode), (px.PxLabel, px.PxRow)])
def test_text_that_is_a_container_too_shows_and_takes_its_size_from_its_children(bases, nested):
    canvas = px.PxCanvas2D(120, 60)
    both = type("Both", bases, {})(text="Hello", color="white", gap=4)
    canvas.root.add(px.PxColumn(both) if nested else both)
    _, second = (both.add(px.PxRectNode(size=(30, 20), color="#0000")) for _ in range(2))
    assert both.local_size == (64, 20) and second.local_position == (34, 0)
    assert render(canvas)[..., :3].any()
    both.text = ""
    assert both.local_size == (64, 20) and not render(canvas)[..., :3].any()


@pytest.mark.parametrize("bases", [(px.PxTextNode, px.PxWidget), (px.PxLabel, px.PxPanel)])
def test_text_that_is_a_widget_too_keeps_its_colour(bases):
    canvas = px.PxCanvas2D(80, 40)
    canvas.root.add(type("Both", bases, {})(text="Hi", color="red", font_size=30, size=(80, 40)))
    assert render(canvas)[..., :3].max(axis=(0, 1)).tolist() == [255, 0, 0]


def test_text_may_come_after_a_rect_among_the_bases():
    both = type("Both", (px.PxRectNode, px.PxTextNode), {})(text="Hello")
    assert both.local_size == px.PxTextNode("Hello").local_size


def test_a_mod_s_script_may_define_a_widget():
    exec("class Mine(px.PxButton):\n def on_style(self, style): self.data = 'styled'", names := {"px": px})
    assert names["Mine"]().data == "styled"


@pytest.mark.parametrize("kind", [px.PxLabel, px.PxButton, px.PxSurface])
def test_a_second_base_may_have_slots(kind):
    healthy = type("Healthy", (px.PxNode2D,), {"__slots__": ("health",)})
    node = type("Both", (kind, healthy), {})(size=(40, 20))
    node.health = 3
    stage(node).layout()
    assert (node.health, node.local_size) == (3, (40, 20))
