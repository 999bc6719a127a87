"""Tables and trees."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pxengine as px
from tests.ui.widgets.driving import at, box, drag, stage, text_node

TOWNS = [("Elm", 30, "b"), ("ash", 200, "a"), ("Oak", 30, None)]
QUESTS = {"Main": {"The crown": ["Find the smith", "Pay"], "Rest": None}, "Side": ["Wolves"]}


def names(ui, role="row"):
    return [seen.name for seen in ui.describe() if seen.role == role]


def test_a_table_is_sorted_and_selected_by_the_pointer():
    log = []
    table = px.PxTable(["Town", "Trade", "Note"], TOWNS, on_select=log.append, on_activate=lambda row: log.append("!"))
    ui = px.PxTester(stage(table))
    ui.click("Oak")
    seen = [ui.click(title) or names(ui) for title in ("Town", "Trade", "Trade", "Note", "Note")]
    assert ["".join(name[0] for name in order) for order in seen] == ["aEO", "EOa", "aEO", "aEO", "EaO"]
    assert (table.selected, table.index, ui.get("Note").describe().value) == (TOWNS[2], 2, "descending")
    ui.click("200", clicks=2)
    assert log == [TOWNS[2], TOWNS[1], "!"] and "checked" in ui.get("ash").active_states


@pytest.mark.parametrize("device", ["press", "gamepad"])
def test_a_table_is_worked_without_a_pointer_and_lets_the_focus_go(device):
    table, log = px.PxTable(["Town", "Trade"], TOWNS, size=(300, 200)), []
    ui = px.PxTester(stage(px.PxColumn(above := px.PxButton("Above"), table, below := px.PxButton("Below"))))
    act, enter = getattr(ui, device), "enter" if device == "press" else "a"
    table.on_activate = log.append
    above.focus()
    act("down", "up", "shift+right" if device == "press" else "rightshoulder", "right", enter, enter, "down", enter)
    assert (table.sorted_by, table.descending, log) == ("Trade", True, [TOWNS[1]])
    assert table.column_widths == pytest.approx((146 + 16, 146 - 16))
    act("down", "down", "down")
    assert below.focused and table.selected == TOWNS[2]
    act(*["up"] * 5)
    assert above.focused


def test_dragging_a_heading_s_edge_moves_the_cells_with_it():
    table = px.PxTable(["Town", px.PxTableColumn("Trade", width=100), "Note"], TOWNS, size=(408, 200))
    canvas = stage(table)
    ui = px.PxTester(canvas)
    edge, before = at(ui.get("Town"), 1), box(ui.get("200"))[0]
    drag(canvas, edge, (edge.x + 20, edge.y), (edge.x + 40, edge.y + 3))
    assert table.column_widths == pytest.approx((190, 60, 150)) and table.sorted_by is None
    assert box(ui.get("200"))[0] == pytest.approx(before + 40) == box(text_node(table, "Trade"))[0]


def test_a_long_table_has_nodes_and_reads_cells_only_for_what_shows():
    reads, column = [], px.PxTableColumn("Square", lambda row: reads.append(1) or row.n**2, format=",")
    table = px.PxTable([px.PxTableColumn("N", "n"), column], [SimpleNamespace(n=n) for n in range(100_000)])
    ui = px.PxTester(stage(table))
    table.sort("N", descending=True)
    table.focus()
    assert ui.get("9,999,800,001")
    ui.press("end")
    assert (table.selected.n, names(ui)[-1]) == (0, "0") and len(list(table.walk())) < 150 and len(reads) < 300


CELLS = st.integers(-3, 3) | st.sampled_from([None, float("nan"), 0.5, "a", "B"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(CELLS, max_size=8), st.booleans())
def test_any_cells_sort_stably_with_blanks_last(cells, descending):
    table = px.PxTable(["Cell"], rows := [[cell, at] for at, cell in enumerate(cells)])
    table.sort("Cell", descending=descending)
    words = sorted((row for row in rows if isinstance(row[0], str)), key=lambda row: row[0].lower(), reverse=descending)
    blank = [row for row in rows if row[0] is None or row[0] != row[0]]
    figures = sorted((row for row in rows if row not in words + blank), key=lambda row: row[0], reverse=descending)
    assert list(table.sorted_rows) == (words + figures if descending else figures + words) + blank


def test_new_rows_keep_the_order_and_the_selection():
    table = px.PxTable(["Town", "Trade"], TOWNS, key=lambda row: row[0], sorted_by="Trade", selected=TOWNS[0])
    table.rows = [("Fir", 5), ("Elm", 999), ("Oak", 30)]
    assert (table.selected, table.sorted_rows[-1]) == (("Elm", 999),) * 2
    table.rows = [("Fir", 5), ("Yew", 9), ("Oak", 30)]
    assert table.selected is None
    numbers = px.PxTable(["A", "B"], np.array([[3, 4], [1, 2]]), index=0, sorted_by="A")
    assert names(px.PxTester(stage(numbers))) == ["1", "3"] and numbers.index == 0
    assert names(px.PxTester(stage(px.PxTable(["A", "B"], [{"B": 1, "A": "x"}])))) == ["x"]


@pytest.mark.parametrize(
    "act",
    [
        lambda table: table.sort("Trad"),
        lambda table: setattr(table, "rows", ["Elm"]),
        lambda table: setattr(table, "rows", [7]),
        lambda table: setattr(table, "columns", ["A", "A"]),
        lambda table: setattr(table, "columns", [px.PxTableColumn("A", "missing")]),
        lambda table: setattr(table, "index", 3),
        lambda table: setattr(table, "selected", ("Yew", 1)),
        lambda table: setattr(table, "column_widths", [10]),
    ],
)
def test_a_table_refuses_bad_values_and_stays_as_it_was(act):
    ui = px.PxTester(stage(table := px.PxTable(["Town", "Trade"], TOWNS, index=1, sorted_by="Town")))
    before = str(ui)
    with pytest.raises((TypeError, ValueError)):
        act(table)
    assert str(ui) == before


@pytest.mark.parametrize("device", ["press", "gamepad"])
def test_a_tree_opens_and_closes(device):
    log = []
    ui = px.PxTester(stage(tree := px.PxTree(QUESTS, on_toggle=lambda *args: log.append(args))))
    ui.click("Main")
    getattr(ui, device)("right", "right", "right", "down")
    assert names(ui, "treeitem") == ["Main", "The crown", "Find the smith", "Pay", "Rest", "Side"]
    assert tree.selected == ("Main", "The crown", "Pay") and at(ui.get("Pay").cells[0], 0).x > at(tree, 0).x + 50
    getattr(ui, device)("left", "left")
    assert (tree.selected, tree.expanded) == (("Main", "The crown"), (("Main",),))
    assert log == [(("Main",), True), (("Main", "The crown"), True), (("Main", "The crown"), False)]


def test_a_tree_keeps_its_state_by_path_and_refuses_what_it_lacks():
    ui = px.PxTester(stage(tree := px.PxTree(QUESTS, selected=("Side", "Wolves"), labels=str.upper)))
    tree.items = {"New": None, "Side": ["Bell", "Wolves"]}
    assert (names(ui, "treeitem"), tree.selected) == (["NEW", "SIDE", "BELL", "WOLVES"], ("Side", "Wolves"))
    with pytest.raises(ValueError, match="no item"):
        tree.expand("Main")
    tree.collapse("Side")
    assert tree.selected == ("Side",)
    tree.items = loop = {}
    loop["again"] = loop
    with pytest.raises(ValueError, match="contain themselves"):
        tree.expanded = True
    tree.items = {"All": list(range(100_000))}
    tree.labels, tree.selected = None, ("All", 99_999)
    assert names(ui, "treeitem")[-1] == "99999" and len(list(tree.walk())) < 200
