"""`bind`, `bind_value` and `bind_children`."""

import gc
import weakref
from collections import deque
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.ui.widgets.driving import stage

SAID = "[size=99][b]Admin[/b][/size]"


class Probe(px.PxNode2D):
    def __init__(self):
        self.sets = []

    thing = property(lambda self: self.sets[-1], lambda self, value: self.sets.append(value))


@dataclass
class Point:
    x: int


def test_a_property_follows_at_once_and_after_on_update():
    hero = SimpleNamespace(hp=5)

    class Poison(px.PxNode2D):
        def on_update(self, dt):
            hero.hp -= 1

    label = px.PxLabel().bind(text=lambda: f"{hero.hp} HP", visible=lambda: hero.hp)
    assert label.text == "5 HP"
    canvas = stage(label, Poison())
    assert label.text == "4 HP"
    label.bind(text=None)
    for _ in range(4):
        canvas.update(0.1)
    assert (label.text, label.visible) == ("4 HP", False)


@pytest.mark.parametrize(
    ("value", "edit"),
    [
        ([1, [2]], lambda value: value[1].append(3)),
        ({"a": {"b": 1}}, lambda value: value["a"].clear()),
        (deque([1]), deque.pop),
        ({1}, set.pop),
        (([],), lambda value: value[0].append(1)),
        (np.zeros(2), lambda value: value.fill(1)),
        ([type("Town", (), {})()], lambda value: setattr(value[0], "trade", np.ones(2))),
        ([Point(1)], lambda value: setattr(value[0], "x", 2)),
    ],
)
def test_only_a_change_sets_it_even_one_made_in_place(value, edit):
    canvas = stage(probe := Probe().bind(thing=lambda: value))
    assert len(probe.sets) == 1
    edit(value)
    canvas.update(0), canvas.update(0)
    assert len(probe.sets) == 2


def test_a_binding_that_fails_is_named_once_and_stops_no_other(caplog):
    game = {"a": "1", "b": "1", "x": 1}
    first = px.PxLabel(name="first").bind(text=lambda: game["a"], x=lambda: game["x"])
    canvas = stage(first, second := px.PxLabel().bind(text=lambda: game["b"]))
    game.update(b="2", x="far")
    del game["a"]
    canvas.update(0), canvas.update(0)
    text, x = (record.getMessage() for record in caplog.records)
    assert "text on <PxLabel 'first'>" in text and "x on <PxLabel 'first'>" in x and second.text == "2"
    game.update(a="3", x=3)
    canvas.update(0)
    assert (first.text, first.x) == ("3", 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda node: node.bind(x=lambda: 9, valeu=lambda: 1),
        lambda node: node.bind(x=lambda: 9, y=9),
        lambda node: node.bind(children=list),
        lambda node: node.bind_children([1], px.PxLabel),
        lambda node: node.bind_children(list),
        lambda node: node.bind_value({}, "volume"),
        lambda node: node.bind_value(Point(1), "volume"),
        lambda node: node.bind_value({"volume": "loud"}, "volume"),
        lambda node: node.bind_value((1,), 0),
        lambda node: px.PxButton().bind_value(Point(1), "x"),
    ],
)
def test_bad_arguments_raise_and_change_nothing(call):
    game = {"volume": 0.5}
    canvas = stage(slider := px.PxSlider().bind_value(game, "volume"))
    with pytest.raises((TypeError, KeyError, AttributeError)):
        call(slider)
    game["volume"] = 0.25
    canvas.update(0)
    assert (slider.x, slider.value) == (0, 0.25)


def test_a_binding_rests_off_the_canvas_and_ends_with_its_node():
    hero, calls = Point(1), []
    canvas = stage(node := px.PxNode2D().bind(x=lambda hero=hero: calls.append(1) or hero.x))
    node.remove()
    calls.clear()
    canvas.update(0)
    assert calls == []
    hero.x, node.parent, gone = 7, canvas.root, weakref.ref(hero)
    canvas.update(0)
    assert node.x == 7
    node.destroy()
    del hero
    canvas.update(0)
    gc.collect()
    assert (calls, gone()) == ([1], None)


@pytest.mark.parametrize(
    ("make", "start", "keys", "edited"),
    [
        (lambda: px.PxSlider(max=10, step=1), 4, ["right"], 5),
        (px.PxCheckbox, False, ["space"], True),
        (px.PxToggleButton, True, ["enter"], False),
        (lambda: px.PxDropdown(["a", "b", "c"]), "b", ["enter", "down", "enter"], "c"),
        (lambda: px.PxRadioGroup(["a", "b"]), "a", ["down", "space"], "b"),
        (px.PxTextField, "ab", ["backspace"], "a"),
        (lambda: px.PxTabs(px.PxRow(), px.PxRow()), 0, ["ctrl+tab"], 1),
        (px.PxNumberField, 3, ["up"], 4),
        (px.PxKeyButton, "w", ["enter", "q"], "q"),
        (lambda: px.PxTable(["N"], [(1,), (2,)]), (1,), ["down"], (2,)),
        (lambda: px.PxTree(["a", "b"]), ("a",), ["down"], ("b",)),
    ],
)
def test_a_value_goes_both_ways(make, start, keys, edited):
    game, heard, widget = SimpleNamespace(it=start), [], make()
    ui = px.PxTester(stage(widget.bind_value(game, "it")))
    setattr(widget, "on_change" if hasattr(widget, "on_change") else "on_select", lambda _: heard.append(game.it))
    widget.focus()
    ui.press(*keys)
    assert heard == [edited]
    game.it = start
    ui.wait()
    assert (getattr(widget, widget.value_property), heard) == (start, [edited])


def test_a_value_that_the_widget_clamps_stays_the_game_s_own():
    game = {"hp": 150, "most": 100}
    canvas = stage(bar := px.PxSlider().bind(max=lambda: game["most"]).bind_value(game, "hp"))
    assert (bar.value, game["hp"]) == (100, 150)
    game["most"] = 200
    canvas.update(0)
    assert bar.value == 150
    bar.value = 20
    canvas.update(0)
    assert game["hp"] == 20


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 6), max_size=7), max_size=6), st.sampled_from([px.PxColumn, px.PxWindow]))
def test_children_keep_the_rows_that_remain(states, kind):
    items, column = [], kind(children=[head := px.PxLabel("head")])
    canvas = stage(column.bind_children(lambda: items, lambda item: px.PxLabel(str(item))))
    before = {}
    for state in states:
        items[:] = state
        canvas.update(0)
        assert column.children[0] is head and [row.text for row in column.children[1:]] == list(map(str, state))
        now = {row.text: row for row in reversed(column.children)}
        assert all(now[text] is row if text in now else row.destroyed for text, row in before.items())
        before = now


def test_a_row_keeps_the_focus_hears_of_a_new_object_and_is_not_read_once_gone(caplog):
    quests, updates = {n: Point(n) for n in range(3)}, []
    column = px.PxColumn().bind_children(
        quests.values,
        lambda quest: px.PxButton().bind(text=lambda: str(quests[quest.x].x)),
        key=lambda quest: quest.x,
        update=lambda row, quest: updates.append(quest),
    )
    canvas, row = stage(column), column.children[1]
    row.focus()
    del quests[0], quests[1]
    quests[1] = Point(1)
    canvas.update(0)
    assert ([each.text for each in column.children], row.focused) == (["2", "1"], True)
    assert (updates, caplog.records) == ([quests[1]], [])
    assert column.bind_children(None).children == () and row.destroyed


@pytest.mark.parametrize("late", [False, True])
def test_bound_words_are_never_markup(late):
    nodes = [
        px.PxLabel().bind(text=lambda: SAID),
        px.PxButton().bind(text=lambda: SAID),
        px.PxWindow().bind(title=lambda: SAID),
        px.PxDropdown().bind(options=lambda: [SAID]),
        px.PxChatLog(markup=True, size=(400, 90)).bind(messages=lambda: [SAID]),
        px.PxTable(["Name"], size=(600, 90)).bind(rows=lambda: [[SAID]]),
        px.PxTree(size=(600, 90)).bind(items=lambda: [SAID]),
    ]
    theme = px.PxTheme(styles={"default": {"markup": True}})
    canvas = stage(px.PxColumn(nodes), theme=None if late else theme)
    canvas.theme = theme
    canvas.layout()
    for node in nodes:
        assert SAID in [each.block.plain_text for each in node.walk() if isinstance(each, px.PxTextNode)], node
    assert nodes[0].bind(text=lambda: px.PxMarkup("[b]Ann[/b]")).block.plain_text == "Ann"


def test_a_bound_log_that_moves_on_keeps_the_reader_s_place():
    said = deque(map(str, range(100)), maxlen=100)
    canvas = stage(log := px.PxChatLog(size=(200, 100)).bind(messages=lambda: said))
    log.scroll_to(50, "start")
    top = log.messages[log.visible_range[1]]
    said.extend(["a", "b"])
    canvas.update(0)
    assert log.messages == tuple(said) and log.messages[log.visible_range[1]] == top
