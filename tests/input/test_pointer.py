import contextlib
import gc
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.kernel import hit
from pxengine.nodes.events import EVENTS


def test_a_click_is_a_press_and_a_release_on_one_node(ui):
    a, _ = ui.box("a"), ui.box("b", 100)
    assert ui.input.pointer_down((5, 5))
    assert (a.pressed, a.hovered, a.focused, ui.input.captured) == (True, True, True, a)
    assert ui.input.pointer_move((105, 5))
    assert (a.pressed, a.hovered, ui.input.hovered) == (True, False, None)
    assert ui.input.pointer_up((105, 5))
    assert ui.heard("pointer_move", "pointer_up", "click") == ["a:pointer_move", "a:pointer_up"]
    assert (a.pressed, ui.input.hovered.name) == (False, "b")
    ui.input.pointer_down((5, 5))
    ui.input.pointer_move((300, 5))
    ui.input.pointer_up((30, 30))
    assert ui.heard("click") == ["a:click"]
    assert ui.input.pointer_down((5, 5), "right") and ui.input.pointer_up((5, 5), "right")
    assert ui.heard("click", "pointer_up") == ["a:pointer_up"]


def test_what_starts_on_the_game_stays_with_the_game(ui):
    a = ui.box("a")
    a.focus()
    used = [ui.input.wheel((200, 200), dy=1), ui.input.pointer_down((200, 200)), ui.input.pointer_move((5, 5))]
    assert (a.hovered, a.focused) == (False, False)
    assert [*used, ui.input.pointer_up((5, 5))] == [False] * 4
    assert a.hovered


def test_bubbling_local_points_and_stopping(ui):
    panel = ui.box("panel", 100, 100, size=(100, 100), scale=2)
    a, seen = ui.box("a", 10, 10, panel), []
    panel.on("click", lambda e: seen.append((e.target, e.node, e.position, e.local, e.shift)) or "not True")
    ui.root.on("click", lambda e: seen.append("root"))
    ui.input.pointer_down((130, 140))
    ui.input.pointer_up((130, 140), shift=True)
    assert seen == [(a, panel, (130, 140), (15, 20), True), "root"]
    stop = a.on("click")(lambda e: True)
    ui.click((130, 140))
    assert len(seen) == 2
    a.off("click", stop)
    ui.click((130, 140))
    assert len(seen) == 4


def test_double_clicks_are_near_in_time_and_place(ui, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    ui.box("a")
    counts = []
    for wait, x in ((0, 5), (0.1, 6), (0.1, 6), (0.5, 6), (0.1, 30)):
        ui.canvas.update(wait)
        ui.click((x, 5))
        counts.append(ui.last("click").clicks)
    assert counts == [1, 2, 3, 1, 1]
    assert ui.heard("double_click") == ["a:double_click"]


def test_hover_covers_ancestors_and_follows_a_moving_scene(ui):
    panel = ui.box("panel", size=(200, 200), cursor="size")
    a = ui.box("a", parent=panel, cursor="hand")
    ui.input.pointer_move((5, 5))
    assert (ui.heard("pointer_enter"), ui.input.cursor) == (["panel:pointer_enter", "a:pointer_enter"], "hand")
    a.tween(1, x=100)
    ui.canvas.update(0.5)
    assert (ui.heard("pointer_leave", "state"), ui.input.cursor) == (["a:state", "a:pointer_leave"], "size")
    ui.input.pointer_leave()
    assert (panel.hovered, ui.input.cursor) == (False, None)


def test_disabled_is_inherited_blocks_and_still_scrolls(ui):
    view = ui.box("view", size=(200, 200), focusable=False)
    group = ui.box("group", parent=view, interactive=False, focusable=False)
    a = ui.box("a", parent=group)
    a.focus()
    ui.heard()
    group.disabled = True
    assert ui.heard("state") == ["group:state", "a:state"]
    assert (a.disabled, a.focused, a.focus()) == (True, False, False)
    assert ui.click((5, 5)) == (True, True)
    ui.input.wheel((5, 5), dy=-2)
    assert ui.last("wheel").dy == -2
    assert ui.heard("click", "pointer_down", "pointer_up", "wheel") == ["view:wheel"]
    view.on("drag_start", lambda e: True)
    ui.input.pointer_down((5, 5))
    ui.input.pointer_move((5, 25))
    assert ui.heard("drag") == ["view:drag"]
    view.add(a)
    assert (a.disabled, ui.heard("state")) == (False, ["a:state"])
    assert px.PxNodeArray.rects(group, 2)[1].disabled


def test_an_ancestor_takes_a_drag_from_a_button(ui):
    view = ui.box("view", size=(200, 200))
    a, moved = ui.box("a", parent=view), []
    view.on("drag_start", lambda e: True)
    view.on("drag", lambda e: moved.append(e.delta))
    ui.input.pointer_down((5, 5))
    for y in (7, 15, 300, 20):
        ui.input.pointer_move((5, y))
    assert (a.pressed, ui.input.captured, moved) == (False, view, [(0, 10), (0, 285), (0, -280)])
    ui.input.pointer_up((5, 20))
    assert ui.heard("drag_start", "drag_end", "click") == ["a:drag_start", "view:drag_start", "view:drag_end"]


def test_capturing_a_press_keeps_it_from_becoming_a_drag(ui):
    view = ui.box("view", size=(200, 200))
    view.on("drag_start", lambda e: True)
    a = ui.box("a", parent=view)
    a.on("pointer_down", lambda e: setattr(ui.input, "captured", a))
    ui.input.pointer_down((5, 5))
    ui.input.pointer_move((100, 100))
    assert (ui.input.captured, a.pressed) == (a, True)
    ui.input.pointer_up((100, 100))
    assert ui.input.captured is None


@pytest.mark.parametrize("ending", ["drop", "miss", "escape", "hide"])
def test_drag_and_drop_with_a_ghost(ui, ending):
    item, slot = ui.box("item", drag_payload="sword"), ui.box("slot", 100)
    ghost = px.PxRectNode(size=(20, 20), pivot=(0.5, 0.5), interactive=True)
    item.on("drag_start", lambda e: setattr(e, "ghost", ghost))
    slot.on("drop", lambda e: e.payload == "sword")
    ui.input.pointer_down((5, 5))
    ui.input.pointer_move((110, 20))
    assert (ghost.to_canvas((10, 10)), ui.heard("drag_enter")) == ((110, 20), ["slot:drag_enter"])
    if ending == "escape":
        assert ui.tap("escape")
    item.visible = ending != "hide"
    assert ui.input.pointer_up((300, 20) if ending == "miss" else (110, 20))
    assert ui.last("drag_end").dropped_on is (slot if ending == "drop" else None)
    dropped = ["slot:drop"] if ending == "drop" else []
    assert ui.heard("drag_leave", "drop", "drag_end", "click") == ["slot:drag_leave", *dropped, "item:drag_end"]
    assert (ghost.parent, ghost.destroyed, ui.canvas.overlay.children) == (None, False, ())


def test_a_node_can_be_its_own_ghost(ui):
    bag = ui.box("bag", 50, 50, size=(100, 100), clip=True)
    item, other = ui.box("item", parent=bag, dock="center", drag_payload=1), ui.box("other", parent=bag, size=(5, 5))
    item.on("drag_start", lambda e: setattr(e, "ghost", item))
    ui.input.pointer_down((90, 90))
    ui.input.pointer_move((290, 190))
    assert item.to_canvas((0, 0)) == (280, 180)
    ui.input.pointer_up((290, 190))
    assert (bag.children, item.to_canvas((0, 0))) == ((item, other), (80, 80))


def test_links(ui):
    label = ui.root.add(px.PxTextNode("see [url=map]the map[/url]", markup=True, interactive=True, position=(50, 50)))
    followed = []
    ui.root.on("link", lambda e: followed.append(e.link))
    ((_, (x, y, width, height)),) = label.block.links
    on_link, beside = label.to_canvas((x + width / 2, y + height / 2)), label.to_canvas((2, height / 2))
    ui.click(beside)
    assert ui.input.cursor is None
    ui.input.pointer_down(beside)
    ui.input.pointer_up(on_link)
    assert (followed, ui.input.cursor) == ([], "hand")
    ui.click(on_link)
    assert followed == ["map"]


@pytest.mark.parametrize("how", ["remove", "destroy", "hide", "switch off"])
def test_a_node_that_goes_gives_up_the_capture(ui, how):
    a = ui.box("a")
    ui.input.pointer_down((5, 5))
    if how == "switch off":
        ui.input.enabled = False
    else:
        {"remove": a.remove, "destroy": a.destroy, "hide": lambda: setattr(a, "visible", False)}[how]()
        assert ui.input.focused is None
    assert (ui.input.captured, ui.input.hovered) == (None, None)
    ui.input.pointer_up((5, 5))
    assert ui.heard("click") == []
    assert a.destroyed or not (a.pressed or a.hovered)


def test_a_raising_handler_reaches_the_caller_and_leaves_no_press(ui):
    a = ui.box("a")
    a.on("click", lambda e: 1 / 0)
    ui.input.pointer_down((5, 5))
    with pytest.raises(ZeroDivisionError):
        ui.input.pointer_up((5, 5))
    assert (a.pressed, ui.input.captured, ui.input.pointer_move((300, 5))) == (False, None, False)


def test_a_release_is_not_lost_to_another_node_s_raising_handler(ui):
    a, b = ui.box("a", focusable=False), ui.box("b", 100)
    ui.input.pointer_down((5, 5))
    b.focus()
    b.on("blur", lambda e: 1 / 0)
    b.remove()
    with pytest.raises(ZeroDivisionError):
        ui.input.pointer_up((5, 5))
    assert (a.pressed, ui.heard("click")) == (False, ["a:click"])


def test_handlers_do_not_keep_a_canvas_alive():
    def build():
        canvas = px.PxCanvas2D()
        node = canvas.root.add(px.PxNode2D(dock="fill", interactive=True, focusable=True))
        node.on("click", lambda e: (node, canvas))
        canvas.input.pointer_down((1, 1))
        return weakref.ref(node)

    ref = build()
    gc.collect()
    assert ref() is None


def test_bad_arguments(ui):
    a = ui.box("a")
    for call, error, words in [
        (lambda: a.on("clik", print), ValueError, "click"),
        (lambda: a.on("click", None), TypeError, "callable"),
        (lambda: setattr(a, "cursor", "hnad"), ValueError, "hand"),
        (lambda: px.PxNode2D(hovered=True), TypeError, "hovered"),
        (lambda: px.PxNode2D(focusable=True).focus(), px.PxError, "canvas"),
        (lambda: ui.input.pointer_down((1, 1), 1), ValueError, "left"),
        (lambda: ui.input.pointer_move((1, float("nan"))), ValueError, "position"),
        (lambda: ui.input.key_down(65289), TypeError, "key"),
        (lambda: setattr(ui.input, "focused", ui.root), ValueError, "focusable"),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert ui.log == []


MISCHIEF = ["destroy", "remove", "hide", "disable", "raise", "stop", "focus", "modal", "reparent", "carry"]
INDEX = st.integers(0, 5)
STEPS = ["pointer_move", "pointer_down", "pointer_up", "wheel", "tab", "enter", "escape", "right"]


@settings(max_examples=120)
@given(
    st.lists(st.tuples(INDEX, st.sampled_from(EVENTS), st.sampled_from(MISCHIEF), INDEX), min_size=8, max_size=30),
    st.lists(st.tuples(st.sampled_from(STEPS), INDEX), min_size=10, max_size=30),
)
def test_whatever_handlers_do_the_states_stay_consistent(traps, steps):
    canvas, nodes, budget = px.PxCanvas2D(400, 100), [], iter(range(40))
    router = canvas.input
    for i in range(6):
        node = px.PxRectNode(x=30 if i % 2 else i * 30, size=(28, 28), interactive=True, focusable=True)
        nodes.append((nodes[-1] if i % 2 else canvas.root).add(node))

    def misbehave(event, what, victim):
        if victim.destroyed or next(budget, None) is None:
            return None
        if what == "raise":
            raise KeyError
        if what in ("destroy", "remove"):
            getattr(victim, what)()
        elif what == "hide":
            victim.visible = False
        elif what == "disable":
            victim.disabled = True
        elif what == "reparent":
            canvas.overlay.add(victim)
        elif what == "carry":
            event.payload, event.ghost = 1, victim
        elif what == "focus" and victim.canvas:
            victim.focus()
        elif what == "modal" and victim.parent is canvas.root:
            router.open_modal(victim)
        return what == "stop"

    for who, name, what, victim in traps:
        nodes[who].on(name, lambda event, what=what, victim=victim: misbehave(event, what, nodes[victim]))
    for step, at in steps:
        with contextlib.suppress(KeyError):
            getattr(router, step)((at * 30 + 5, 5)) if hasattr(router, step) else router.key_down(step)
    budget = iter(())
    router.pointer_up((399, 99))
    router.key_up("enter")
    alive = [node for node in nodes if not node.destroyed]
    assert [node for node in alive if node.pressed or node.hovered] == []
    assert [node for node in alive if node.focused] == ([router.focused] if router.focused else [])
    assert router.captured is None
    assert set(canvas.overlay.children) <= set(alive)


def test_only_what_may_move_a_target_makes_a_still_pointer_search_again(ui, monkeypatch):
    frame = ui.root.add(px.PxNode2D(size=(100, 100), clip=True))
    box, scenery = ui.box("box", parent=frame), ui.root.add(px.PxRectNode(size=(9, 9)))
    ui.input.pointer_move((30, 30))
    searches, topmost = [], hit.topmost_interactive
    monkeypatch.setattr(hit, "topmost_interactive", lambda *args: searches.append(1) or topmost(*args))
    scenery.tween(1, scale=3)
    ui.canvas.update(0.1)
    assert box.hovered and not searches
    edits = [
        (frame, "x", 50),
        (frame, "width", 20),
        (frame, "scale", 0.5),
        (box, "rotation", 90),
        (box, "pivot", (1, 1)),
    ]
    for node, name, value in edits:
        before = getattr(node, name)
        for step, hovered in (value, False), (before, True):
            setattr(node, name, step)
            ui.canvas.update(0.01)
            assert box.hovered == hovered, name


def test_a_link_that_goes_from_under_a_still_pointer_takes_its_cursor(ui):
    label = ui.root.add(px.PxTextNode("[url=map]the map[/url]", markup=True, interactive=True, size=(200, 30)))
    ui.input.pointer_move((10, 10))
    assert ui.input.cursor == "hand"
    label.text = "the map"
    ui.canvas.update(0.01)
    assert ui.input.cursor is None


@pytest.mark.parametrize("y_up", [False, True])
def test_a_ghost_is_lifted_off_a_map_as_it_looks_and_put_back_over_the_tiles(y_up):
    canvas = px.PxCanvas2D(200, 200)
    world = canvas.root.add(px.PxWorld(y_up=y_up, children=[px.PxCamera2D(zoom=3)]))
    layer = world.add(px.PxTilemap(2, 2)).add_layer()
    for home in (world, layer):
        piece = home.add(px.PxRectNode(position=(0, 10), size=(10, 10), interactive=True, drag_payload=1))
        piece.on("drag_start", lambda event: setattr(event, "ghost", event.node))
        order, (x, y) = list(world.walk()), piece.to_canvas((5, 5))
        canvas.input.pointer_down((x, y))
        canvas.input.pointer_move((x + 20, y))
        assert piece.to_canvas((0, 0)) == pytest.approx((x + 5, y - 15))
        assert piece.to_canvas((10, 10)) == pytest.approx((x + 35, y + 15))
        canvas.input.pointer_up((x + 20, y))
        assert list(world.walk()) == order
        piece.destroy()
