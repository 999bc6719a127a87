"""A mirrored interface is the reflection of the plain one, and works as that."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import at, drag, stage

WIDTH = 640
sides = st.tuples(*[st.integers(0, 12)] * 4)
lengths = st.one_of(st.integers(5, 150), st.sampled_from(["fit", "grow", "30%"]))
common = {
    "width": lengths, "height": lengths, "margin": sides, "position": st.tuples(st.integers(-20, 20), st.just(3)),
    "dock": st.sampled_from(["top-left", "right", "bottom-wide", "left-tall", "fill"]),
    "pivot": st.sampled_from([(0.25, 0), (1, 0.5)]), "rotation": st.just(30), "scale": st.just((1.5, 1)),
}  # fmt: skip
flex = {
    "padding": sides, "gap": st.integers(0, 9), "align": st.sampled_from(["center", "end", "stretch"]),
    "justify": st.sampled_from(["end", "space-between"]),
}  # fmt: skip


def described(kinds, options, children):
    return st.tuples(st.sampled_from(kinds), st.fixed_dictionaries({}, optional=options), children)


trees = st.recursive(
    described([px.PxRectNode, px.PxTextNode], common, st.just([])),
    lambda inner: (
        described([px.PxRow, px.PxColumn], common | flex | {"wrap": st.just(True)}, st.lists(inner, max_size=4))
        | described([px.PxGrid], common | flex | {"columns": st.just(2)}, st.lists(inner, max_size=4))
        | described([px.PxStack, px.PxNode2D], common, st.lists(inner, max_size=3))
    ),
    max_leaves=10,
)


def build(kind, options, children):
    text = {"text": "some words to wrap"} if kind is px.PxTextNode else {}
    return kind(children=[build(*child) for child in children], **options, **text)


def corners(canvas, mirrored):
    """Of every node that shows, as they would be in the plain layout."""
    found, pending = [], [canvas.root, canvas.overlay]
    while pending:
        node = pending.pop()
        left, right = (1, 0) if mirrored else (0, 1)
        found += [at(node, left, 0), at(node, right, 1)]
        if (node.layout_mirrored == mirrored and node.layout_direction != "ltr") or hasattr(node, "popup"):
            pending += (child for child in px.PxNode2D.children.fget(node) if child.visible)
    return np.array(found) * (-1, 1) + (WIDTH, 0) if mirrored else np.array(found)


@given(trees, st.booleans())
def test_a_mirrored_layout_is_the_reflection_of_the_plain_one(tree, later):
    plain, mirrored = stage(build(*tree)), stage(size=(500, 480))
    mirrored.root.layout_direction = "locale"
    mirrored.locale = None if later else "ar"
    mirrored.root.add(build(*tree)), mirrored.layout()
    mirrored.locale = "ar"
    mirrored.layout()
    mirrored.size = plain.size
    assert corners(mirrored, True) == pytest.approx(corners(plain, False), abs=1e-6)
    mirrored.locale = "de"
    assert corners(mirrored, False) == pytest.approx(corners(plain, False), abs=1e-6)


def test_it_is_drawn_and_hit_where_it_is_laid_out():
    box = px.PxRectNode(size=(90, 30), position=(40, 60), pivot=(0.2, 0), rotation=20, interactive=True)
    canvas = stage(box, px.PxProgressBar(0.3, dock="bottom-wide"), px.PxSlider(0.2, y=200))
    render(canvas)
    box.x = 50
    plain = render(canvas).astype(int)
    canvas.root.layout_direction, box.x = "rtl", 40
    render(canvas)
    box.x = 50
    assert abs(render(canvas)[:, ::-1] - plain).max() <= 3
    assert canvas.hit_test(at(box)) is box and at(box).x > 500


def test_islands_worlds_and_text_keep_their_direction():
    inner, far, label = px.PxRectNode(x=5, size=(9, 9)), px.PxRectNode(x=5), px.PxTextNode("ab", width=200)
    island = px.PxNode2D(size=(100, 100), x=20, layout_direction="ltr", children=[inner])
    canvas = stage(island, px.PxWorld(children=[far]), label)
    canvas.root.layout_direction = "rtl"
    assert (island.local_position.x, inner.local_position.x, far.local_position.x) == (520, 5, 5)
    assert label.block.index_to_point(2).x == pytest.approx(200) and label.align == "start"
    canvas.root.add(inner)
    assert inner.local_position.x == WIDTH - 14


def test_a_bar_in_a_mirrored_interface_follows_its_unit():
    unit = px.PxRectNode(position=(30, 40))
    canvas = stage(world := px.PxWorld(children=[unit]), bar := px.PxRectNode())
    world.track(bar, unit)
    canvas.root.layout_direction = "rtl"
    render(canvas)
    assert bar.to_canvas((0, 0)) == pytest.approx(unit.to_canvas((0, 0)))


def screen():
    tree = px.PxTree({"Main": {"Crown": ["Smith"]}}, height=90, accessible_name="Tree")
    table = px.PxTable(["A", "B", "C"], [[1, 2, 3]] * 9, height=110)
    strip = px.PxScrollView(
        [px.PxButton(f"B{n}") for n in range(14)], scroll_axes="horizontal", height=50, name="strip"
    )
    menu = px.PxMenu({"Give": {"Ann": lambda: None}, "Drop": None}, context_menu=True)
    rows = [
        px.PxSlider(0.5, accessible_name="Volume"), px.PxSwitch("Sound"), px.PxDropdown(["easy", "hard"]), tree, table,
        px.PxTabs({"One": px.PxLabel("1"), "Two": px.PxLabel("2"), "Three": px.PxLabel("3")}), strip,
        px.PxButton("Item", children=[menu], tooltip="A tip"),
    ]  # fmt: skip
    window = px.PxWindow("Map", px.PxLabel("Here"), position=(380, 30), size=(200, 150), resizable=True, name="window")
    return stage(px.PxColumn(rows, width=300, align="stretch"), window, size=(WIDTH, 560))


def play(canvas, way):
    """Yields after each thing that the user does, with `way` as their right."""
    ui, (back, on) = px.PxTester(canvas), ("left", "right")[::way]

    def pull(node, x, y, by):
        start = at(node, x if way > 0 else 1 - x, y)
        drag(canvas, start, start + px.Vec2(way * by / 2, 6), start + px.Vec2(way * by, 12))

    yield ui.click("Volume"), ui.press(on, on, back), ui.click("Sound")
    yield pull(ui.get("Volume"), 0.55, 0.5, 60)
    yield ui.get("Tree").focus(), ui.press("down", on, on, on, back)
    yield pull(ui.get("B"), 0.01, 0.5, 30), ui.get(role="table").focus(), ui.press("up", on, "enter")
    yield ui.click("One"), ui.gamepad(f"{on}shoulder")
    yield ui.click("B0"), ui.gamepad(*[on] * 9)
    yield pull(canvas.find("strip"), 0.5, 0.92, -40), canvas.input.wheel(at(canvas.find("strip")), way, 0)
    yield pull(canvas.find("window"), 0.3, 0.1, 500), pull(canvas.find("window"), 0.001, 0.5, -50)
    yield ui.click("easy")
    yield ui.press("escape"), ui.click("Item", button="right"), ui.press("down", on)
    yield ui.press(back, "escape"), canvas.toast("Saved", dock="top-left"), ui.hover("Item"), ui.wait(1)


def test_widgets_work_as_in_a_mirror():
    plain, mirrored = screen(), screen()
    mirrored.root.layout_direction = "rtl"
    for step, _ in enumerate(zip(play(plain, 1), play(mirrored, -1), strict=True)):
        for canvas in (plain, mirrored):
            canvas.input.pointer_leave() if step == 9 else None  # it is on the menu's very edge
            px.PxTester(canvas).wait(0.2)
        assert str(px.PxTester(mirrored)) == str(px.PxTester(plain)), step
        assert corners(mirrored, True) == pytest.approx(corners(plain, False), abs=1e-3), step
    assert plain.find("strip").scroll.x > 0 and plain.find("window").local_size.x == pytest.approx(250)


def test_a_field_starts_on_the_right_and_its_caret_is_where_it_is_clicked():
    canvas = stage(field := px.PxTextField("abc", width=200))
    canvas.root.layout_direction = "rtl"
    for x, caret in ((0.5, 0), (0.97, 3)):
        canvas.input.pointer_down(at(field, x)), canvas.input.pointer_up(at(field, x))
        assert field.selection == (caret, caret)


@pytest.mark.parametrize("on_itself", [False, True])
def test_corners_are_mirrored_in_pictures_clips_and_hits(on_itself):
    lopsided = {"size": (80, 60), "radius": (30, 0, 10, 0)}
    box = px.PxRectNode(interactive=True, **lopsided)
    nodes = [box, px.PxButton(**lopsided), px.PxGroup(color="red", opacity=0.5, **lopsided)]
    nodes.append(px.PxStack(px.PxRectNode(dock="fill"), clip=True, **lopsided))
    canvas = stage(px.PxColumn(*nodes, dock="top"))
    plain, corner = render(canvas).astype(int), (WIDTH / 2 - 38, 2)
    assert canvas.hit_test(corner) is None
    for direction, expected, hit in (("rtl", plain[:, ::-1], box), (None, plain, None)):
        for node in nodes if on_itself else [canvas.root]:
            node.layout_direction = direction
        assert abs(render(canvas) - expected).max() <= 3 and canvas.hit_test(corner) is hit


def test_one_style_serves_both_directions():
    rows = [px.PxRow(px.PxButton(size=(80, 40)), dock="top", layout_direction=way) for way in ("ltr", "rtl")]
    rows[1].y = 40
    canvas = stage(*rows)
    canvas.theme = px.PxTheme(styles={"button": {"radius": (20, 0, 0, 20)}})
    picture = render(canvas).astype(int)
    assert abs(picture[:40] - picture[40:80, ::-1]).max() <= 3 < abs(picture[:40] - picture[40:80]).max()
