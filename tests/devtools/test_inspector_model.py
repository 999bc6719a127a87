"""The inspector's outline, and its spelling of values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.devtools.inspector import values
from pxengine.devtools.inspector.outline import Outline
from pxengine.documents import kinds


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 4)), max_size=25), st.lists(st.integers(0, 99), max_size=8)
)
def test_the_outline_agrees_with_a_plain_walk(growth, clicks):
    canvas = px.PxCanvas2D()
    nodes, under = [canvas.root], {canvas.root: []}
    for at, count in growth:
        parent = nodes[at % len(nodes)]
        if count > 2:
            under[parent].append(px.PxNodeArray.rects(parent, count))
        nodes.append(parent.add(px.PxNode2D()))
        under[parent].append(nodes[-1])
        under[nodes[-1]] = []
    unfolded = {}

    def walk(item, depth):
        if isinstance(item, px.PxNodeArray):
            rows = item.px_rows().tolist()
            yield item, (rows[0], len(rows), depth)
            yield from ((None, (row, 0, depth + 1)) for row in rows if unfolded.setdefault(item, False))
        else:
            yield item, (item.px_row, 0, depth)
            if unfolded.setdefault(item, depth < 3):
                for child in under[item]:
                    yield from walk(child, depth + 1)

    outline = Outline(canvas)
    for click in (*clicks, 0):
        outline.refresh()
        items, lines = zip(*walk(canvas.root, 0), strict=True)
        assert list(zip(outline.row, outline.count, outline.depth, strict=True)) == list(lines)
        if (item := items[click % len(items)]) is not None:
            outline.fold(click % len(items), unfolded[item])
            unfolded[item] = not unfolded[item]


@pytest.mark.parametrize(
    ("name", "typed", "wanted"),
    [
        ("position", " 10, -2.5 ", (10, -2.5)),
        ("position", "[1, 2]", (1, 2)),
        ("pivot", ".5, -.25", (0.5, -0.25)),
        ("size", "grow, 40", ("grow", 40)),
        ("color", "#f80", (255, 136, 0, 255)),
        ("color", "1, 2, 3", (1, 2, 3, 255)),
        ("dock", "top-right", "top-right"),
        ("aspect_ratio", "None", None),
        ("text", "12, 13 # [b]", "12, 13 # [b]"),
        ("text", '"two\\nlines"', "two\nlines"),
        ("text", '"Halt," she said', '"Halt," she said'),
        ("name", "", None),
        ("data", "{ hp = 3 }", {"hp": 3}),
        ("data", "__import__('os').getpid()", "__import__('os').getpid()"),
    ],
)
def test_what_is_typed(name, typed, wanted):
    node = px.PxTextNode("x", name="x", aspect_ratio=2)
    assert values.assign(node, name, typed) is None
    assert getattr(node, name) == wanted


def test_assets_and_nodes_go_by_name(tmp_path, monkeypatch, paint):
    paint("dot.png", (1, 2, 3))
    monkeypatch.chdir(tmp_path)
    canvas = px.PxCanvas2D()
    label, image = canvas.root.children = px.PxTextNode(name="hero"), px.PxImageNode()
    camera = canvas.root.add(px.PxWorld()).add(px.PxCamera2D())
    edits = (
        (label, "font", "pixel"),
        (label, "theme", "light"),
        (image, "image", "dot.png"),
        (camera, "follow", "hero"),
    )
    assert [values.assign(*edit) for edit in edits] == [None] * 4
    assert (label.theme, image.image.size, camera.follow) == (px.PxTheme.light(), (8, 8), label)
    assert "there is no file 'dog.png'" in values.assign(image, "image", "dog.png")


@pytest.mark.parametrize("typed", ["1 + 1", "1 # 2", "nan", "", "1, 2", "[" * 5000, "9" * 5000, "1979-05-27"], ids=len)
def test_a_refusal_names_the_property_and_changes_nothing(typed):
    node = px.PxRectNode(rotation=5)
    assert "rotation" in values.assign(node, "rotation", typed) and node.rotation == 5


@given(st.text())
def test_any_text_is_shown_so_that_it_reads_back(text):
    node = px.PxTextNode(text)
    shown = values.show(node, "text").text
    assert values.parse("text", px.PxTextField(shown).text) == node.text


@pytest.mark.parametrize("kind", [k for k in kinds.known().values() if not any(kinds.arguments(k).values())])
def test_every_kind_shows_values_that_it_takes_back(kind):
    node = kind()
    names = [name for section in values.sections(node).values() for name in section]
    assert len(names) == len(set(names)) > 20
    for name in names:
        if (shown := values.show(node, name)).text:
            assert values.assign(node, name, shown.text) is None, name
            assert values.show(node, name) == shown, name


def test_odd_values_are_only_hinted_at():
    class Broken(px.PxNode2D):
        level = property(lambda self: 1 / 0, lambda self, value: 1 / 0)

    assert "ZeroDivisionError" in values.show(Broken(), "level").hint
    assert "ZeroDivisionError" in values.assign(Broken(), "level", "1")
    assert values.show(px.PxTextField("secret", password=True), "text") == values.Shown(hint="hidden")
    loop = []
    loop.append(loop)
    for data in (loop, np.zeros(9), object(), "x" * 9999):
        shown = values.show(px.PxNode2D(data=data), "data")
        assert not shown.text and 0 < len(shown.hint) <= 200
