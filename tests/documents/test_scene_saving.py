import errno
import os
import tomllib

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import pxengine as px
from pxengine.documents import kinds, writer
from tests.support import module, render

ART = px.PxImage(np.random.default_rng(1).integers(0, 256, (8, 16, 4), np.uint8), filter="nearest")
FRAME = px.PxSpriteSheet(ART, {"f": {"rect": (2, 0, 8, 8), "pivot": (0.5, 1), "nine_slice": 2}}, scale=0.5)["f"]
QUICK = settings(phases=[Phase.generate])  # shrinking a tree takes minutes


def box(**properties):
    return px.PxRectNode(**{"size": (20, 12), "color": "teal", **properties})


def tilemap():
    made = px.PxTilemap(4, 3, 8, tilesets=px.PxTileset(ART, 8), x=9, scale=2)
    made.add_layer("ground").set_tile(1, 1, 1)
    made.add_object_layer("things")
    made.add_image_layer("sky", FRAME, parent=made.add_group("far"))
    made.add(box())
    return made


def world():
    hero = box(name="hero", position=(30, 5))
    layer = px.PxLayer("near", parallax=0.5, order=2, y_sort=True, children=[hero])
    fixed = px.PxLayer(screen_fixed=True, children=[box(dock="bottom")])
    return px.PxWorld(
        y_up=True, children=[layer, fixed, px.PxCamera2D(follow=hero, zoom=2, bounds=(-9, -9, np.inf, 99))]
    )


def animated():
    node = px.PxImageNode(scale=3)
    px.PxSpriteAnimator(node, play=px.PxClip([ART, FRAME], fps=20))
    return node


THEME = px.PxTheme(px.PxTheme.light(), colors={"accent": "gold"}, styles={"button": {"color": "$accent", "skin": ART}})
EXAMPLES = {
    "PxNode2D": lambda: px.PxNode2D(rotation=9, clip=True, size=(15, 9), data={"a": [1, "$b"]}, children=[box()]),
    "PxRectNode": lambda: box(dock="right", margin=(1, 2), radius=(1, 2, 3, 4), effect=px.PxEffect.tint("red", 0.5)),
    "PxImageNode": lambda: px.PxRow(px.PxImageNode(FRAME, width=40, use_frame_pivot=True, flip_x=True), animated()),
    "PxTextNode": lambda: px.PxTextNode(
        ["$a ", px.PxSpan("b", bold=True, color="red", font=px.PxMsdfFont.pixel()), px.PxSpan(image=ART)],
        material=px.PxMsdfTextMaterial("gold", outline_width=1), features="smcp", deformer=px.PxDeformer(amount=2),
    ),
    "PxFpsTextNode": lambda: px.PxFpsTextNode(prefix="~", decimals=1, font=px.PxMsdfFont.default().styled(700)),
    "PxRow": lambda: px.PxRow(box(), box(grow=2), width=90, gap=3, wrap=True),
    "PxColumn": lambda: px.PxColumn(box(), box(align_self="end"), width=0, padding=(1, 2, 3, 4)),
    "PxGrid": lambda: px.PxGrid(box(), box(), box(), columns=2, gap=(1, 5)),
    "PxStack": lambda: px.PxStack(box(), size="grow", align=("end", "center")),
    "PxGroup": lambda: px.PxGroup(box(), mask=ART, blur=1, backdrop_blur=2, cache=True, opacity=0.5),
    "PxScrollView": lambda: px.PxScrollView(*(px.PxTextNode(str(i)) for i in range(20)), scroll=(0, 30), gap=2),
    "PxVirtualList": lambda: px.PxVirtualList(100, color="navy", row_height=9),
    "PxChatLog": lambda: px.PxChatLog(["a", [px.PxSpan("b", italic=True)]] * 9, max_messages=None, scroll=(0, 0)),
    "PxParticleNode": lambda: px.PxParticleNode(
        rate=500, seed=1, position=(50, 50), image=[ART, FRAME], color_over_life=["red", "blue"], speed=(9, 99)
    ),
    "PxAggregateNode": lambda: px.PxAggregateNode(color="red", children=[box()]),
    "PxCustomDrawNode": lambda: px.PxCustomDrawNode(children=[box()]),
    "PxFixedStepNode": lambda: px.PxFixedStepNode(rate=30, children=[box()]),
    "PxBillboard": lambda: px.PxNode2D(children=[px.PxBillboard((1, 2, 3), pixels_per_unit=9), box()]),
    **dict.fromkeys(["PxWorld", "PxLayer", "PxCamera2D"], world),
    **dict.fromkeys(["PxTilemap", "PxMapLayer", "PxTileLayer", "PxObjectLayer", "PxImageLayer"], tilemap),
    "PxPath": lambda: px.PxPath("M0 0h9v9z", fill=px.PxGradient(["red", "blue"]), stroke="gold", fill_rule="evenodd"),
    "PxLine": lambda: px.PxLine([(0, 0), (9, 30), (40, 2)], closed=True, dash=(3, 2), cap="butt", color="red"),
    "PxSvgNode": lambda: px.PxSvgNode('<svg><circle r="9" fill="currentColor"/></svg>', width=30, color="red"),
    "PxPlot": lambda: px.PxPlot([[1, 3, 2], [2, 2, 1]], kind="area", stacked=True, max=9, format=".1f"),
    "PxSurface": lambda: px.PxSurface(fill_amount=0.5, children=[box()]),
    "PxWidget": lambda: px.PxWidget(box(), color="red", padding=3),
    "PxPanel": lambda: px.PxPanel(px.PxLabel("a"), px.PxButton("b"), theme=THEME, vertical=False, disabled=True),
    "PxLabel": lambda: px.PxLabel("Title", style="title", color="gold"),
    "PxButton": lambda: px.PxButton("Go", icon=ART, style="primary", radius=0),
    "PxTextField": lambda: px.PxTextField("abc", max_length=5),
    "PxCheckbox": lambda: px.PxCheckbox("a", checked=True),
    "PxSwitch": lambda: px.PxSwitch("a", checked=True, theme=px.PxTheme.pixel()),
    "PxRadioGroup": lambda: px.PxRadioGroup([1, 2, 2], index=2),
    "PxDropdown": lambda: px.PxColumn(px.PxDropdown(["a", "b"], value="b"), px.PxDropdown(["a"], value=None)),
    "PxSlider": lambda: px.PxSlider(15, min=10, max=20, step=5, bar_color="red"),
    "PxProgressBar": lambda: px.PxProgressBar(-3, min=-9, max=-1, text="HP"),
    "PxDial": lambda: px.PxDial(0.3),
    "PxStick": lambda: px.PxStick(dead_zone=0.3),
    "PxTabs": lambda: px.PxTabs({"A": px.PxLabel("a"), "B": px.PxLabel("b")}, index=1),
    "PxWindow": lambda: px.PxWindow("Bag", px.PxLabel("a"), closable=False, x=5),
    "PxDialog": lambda: px.PxDialog("Quit?", "Sure?", buttons=["Yes", "No"], visible=True, children=[box()]),
    "PxTooltip": lambda: px.PxRow(box(children=[px.PxTooltip("a", children=[box()])]), px.PxButton(tooltip="b")),
    "PxToggleButton": lambda: px.PxToggleButton("a", checked=True),
    "PxKeyButton": lambda: px.PxKeyButton("f5", labels={"f5": "Save"}),
    "PxNumberField": lambda: px.PxNumberField(2.5, min=1, step=0.25),
    "PxTable": lambda: px.PxTable(["A", px.PxTableColumn("B", width=50)], [(2, None), (1, "$")], sorted_by="A"),
    "PxTree": lambda: px.PxTree({"a": {1: ["b", None]}, "c": None}, selected=("a", 1, "b")),
    "PxZoomView": lambda: px.PxZoomView(box(), zoom=3, pan=(1, 2)),
    "PxMenu": lambda: px.PxButton("a", children=[px.PxMenu({"a": None, "b": [px.PxMenuItem(checked=True)]})]),
    "PxToast": lambda: px.PxToast("a", duration=None, visible=True),
    "PxTextArea": lambda: px.PxTextArea("a\nb", placeholder="?"),
}  # fmt: skip
NODE_TYPES = [
    name
    for name in px.__all__
    if isinstance(kind := getattr(px, name), type)
    and issubclass(kind, px.PxNode2D)
    and kind not in (px.PxScene, px.PxMeshView)
]


def shown(node, seconds=0.06):
    canvas = px.PxCanvas2D(160, 120)
    canvas.root.add(node)
    canvas.update(seconds)
    return render(canvas)


def test_every_node_type_has_an_example():
    assert sorted(EXAMPLES) == sorted(NODE_TYPES)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_type_round_trips(name, tmp_path):
    canvas = px.PxCanvas2D(160, 120)
    node = canvas.root.add(EXAMPLES[name]())
    assert any(type(each).__name__ == name for each in node.walk())
    assert px.save_scene(node, tmp_path / "a.toml", strict=True) == []
    first = (tmp_path / "a.toml").read_text()
    scene = px.PxCanvas2D(160, 120).root.add(px.load_scene(tmp_path / "a.toml"))
    px.save_scene(scene, tmp_path / "a.toml", strict=True)
    assert (tmp_path / "a.toml").read_text() == first
    (copy,) = scene.children
    for each in kinds.properties(type(node)):
        if isinstance(value := kinds.read(node, each), (str, bool, int, float)):
            assert kinds.read(copy, each) == value, each
    before = shown(node)
    # A font that is loaded again has its glyphs elsewhere in the atlas, which may round a pixel the other way.
    assert before[..., :3].any() and np.abs(shown(scene).astype(int) - before).max() <= 1


numbers = st.one_of(st.integers(-20, 90), st.floats(-20, 90, width=32))
lengths, shares = numbers.map(abs), st.sampled_from([0, 0.25, 0.5, 1])
colors = st.tuples(*[st.integers(0, 255)] * 4)
extents = st.one_of(lengths, st.sampled_from(["fit", "grow"]))
ANY = {
    "name": st.sampled_from(["a", "b", "color", "type", "_1", "", "x.y", "$a"]),
    "dock": st.sampled_from(["top-left", "center", "fill", "bottom-wide", "right"]),
    **dict.fromkeys(["anchor", "anchor_max", "pivot"], st.tuples(shares, shares)),
    **dict.fromkeys(["x", "y", "rotation", "margin"], numbers),
    **dict.fromkeys(["width", "height"], extents),
    **dict.fromkeys(["min_width", "max_height"], lengths),
    **dict.fromkeys(["clip", "disabled", "y_up"], st.booleans()),
    "scale": st.sampled_from([2, (1, 0.5)]),
    "opacity": st.floats(0.5, 1),
    "z_index": st.integers(-1, 1),
    "aspect_ratio": st.sampled_from([0.5, 2]),
    "theme": st.sampled_from([px.PxTheme.light()]),
}
BOX = {"color": colors, "radius": lengths, "border_width": st.integers(0, 3), "gradient": colors}
LINE = {"gap": lengths, "padding": lengths, "align": st.sampled_from(["center", "stretch"])}
WORDS = {"text": st.text('ab $"\\{[\n\té', max_size=9), "font_size": st.integers(8, 30)}
OWN = {
    px.PxNode2D: {},
    px.PxRectNode: BOX,
    px.PxImageNode: BOX | {"image": st.sampled_from([ART, FRAME]), "fit": st.sampled_from(["cover", "stretch"])},
    px.PxTextNode: WORDS | {"color": colors, "outline_width": st.integers(0, 2)},
    px.PxRow: BOX | LINE,
    px.PxScrollView: BOX | LINE,
    px.PxPanel: BOX | LINE,
    px.PxButton: BOX | WORDS,
    px.PxLabel: WORDS,
}


@st.composite
def trees(draw, depth=0):
    kind = draw(st.sampled_from(list(OWN)))
    options = ANY | OWN[kind]
    names = draw(st.lists(st.sampled_from(sorted(options)), max_size=7, unique=True))
    node = kind(**({"size": (40, 30)} if kind is px.PxRectNode else {}))
    for name in names:  # in any order, as a program would
        setattr(node, name, draw(options[name]))
    for child in draw(st.lists(trees(depth + 1), max_size=3 - depth)) if depth < 3 else ():
        node.add(child)
    return node


def outline(node):
    """Without widgets' parts, some of which are made only when they first show."""
    return type(node), node.name, [outline(child) for child in node.children]


@QUICK
@given(tree=trees())
def test_random_trees_draw_the_same_pixels(tree, tmp_path):
    px.save_scene(tree, tmp_path / "a.toml", strict=True)
    scene = px.load_scene(tmp_path / "a.toml")
    assert outline(scene.children[0]) == outline(tree)
    assert np.array_equal(shown(scene), shown(tree))


@QUICK
@given(before=st.lists(trees(1), max_size=4), after=st.lists(trees(1), max_size=4))
def test_a_reload_draws_what_a_fresh_load_does(before, after, tmp_path):
    px.save_scene(px.PxNode2D(dock="fill", children=before), tmp_path / "a.toml")
    scene = px.load_scene(tmp_path / "a.toml")
    px.save_scene(px.PxNode2D(dock="fill", children=after), tmp_path / "a.toml")
    scene.reload()
    px.save_scene(scene, tmp_path / "a2" / "a.toml")
    assert (tmp_path / "a2" / "a.toml").read_text().replace("../", "") == (tmp_path / "a.toml").read_text()
    assert np.array_equal(shown(scene), shown(px.load_scene(tmp_path / "a.toml")))


PLAIN = st.recursive(
    st.one_of(st.text(), st.booleans(), st.integers(), st.floats(allow_nan=False)),
    lambda inner: st.one_of(st.lists(inner, max_size=3), st.dictionaries(st.text(), inner, max_size=3)),
)


@QUICK
@given(value=PLAIN)
def test_the_writer_agrees_with_tomllib(value):
    assert tomllib.loads(writer.table(("a b",), {"k": value})) == {"a b": {"k": value}}


def test_a_saved_file_is_short(tmp_path):
    label = px.PxTextNode("Hi", anchor=(0.5, 0), x=4.5)
    px.save_scene(px.PxRow(label, name="bar", dock="top-wide", height=40, color="#123"), tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_text().split("\n\n") == [
        "version = 1",
        '[scene.bar]\ntype = "Row"\ndock = "top-wide"\nheight = 40\ncolor = "#112233"',
        '[scene.bar._1]\ntype = "Text"\ntext = "Hi"\nanchor = [0.5, 0]\nx = 4.5\n',
    ]


def test_files_are_referred_to_unless_the_picture_has_changed(paint, tmp_path):
    same, edited = px.PxImage(paint("same.png", 9)), px.PxImage(paint("edited.png", 9))
    edited.update(np.full((8, 8, 3), 77, np.uint8))
    px.PxSpriteSheet.grid(ART, 8).save(tmp_path / "hero.json")
    frame = px.PxSpriteSheet.load(tmp_path / "hero.json")["1"]
    px.save_scene(px.PxRow(*map(px.PxImageNode, (same, frame, edited))), path := tmp_path / "ui" / "a.toml")
    assert '"../same.png"' in path.read_text() and '"../hero.json#1"' in path.read_text()
    assert px.load_scene(path).children[0].children[2].image.to_array()[0, 0, 0] == 77


def test_bindings_and_the_top_are_kept(write, tmp_path):
    scene = px.load_scene(write("preview.n = 1\nscene.size = [9, 9]\nscene.a = { type = 'Text', bind.text = '$${n}' }"))
    px.save_scene(scene, tmp_path / "b.toml")
    copy = px.load_scene(tmp_path / "b.toml")
    assert (copy.dock, copy.size, copy["a"].text) == (None, (9, 9), "$1")
    copy.bind({"n": 2})
    assert copy["a"].text == "$2"


def test_what_is_left_out_is_reported(tmp_path, caplog):
    button = px.PxButton(name="go", on_click=print, data=object())
    button.on("click", print)
    row = px.PxRow(button, px.PxCamera2D(name="eye", follow=box()), name="row")
    with pytest.raises(px.PxError, match="on_click"):
        px.save_scene(row, tmp_path / "a.toml", strict=True)
    assert not os.listdir(tmp_path)
    places = [entry.split(",")[0] for entry in px.save_scene(row, tmp_path / "a.toml")]
    assert places == ["scene.row.go.data", "scene.row.go.on_click", "scene.row.go", "scene.row.eye.follow"]
    assert "on_click" in caplog.text


def test_a_preview_that_cannot_be_written_is_reported(write, tmp_path):
    scene = px.load_scene(write("preview.day = 1979-05-27\n[scene]"))
    assert px.save_scene(scene, tmp_path / "b.toml") == ["preview, a value of type date"]


def test_a_window_that_was_undocked_stays_so(tmp_path):
    px.save_scene(px.PxRow(px.PxWindow("a", dock=None)), tmp_path / "a.toml")
    assert px.load_scene(tmp_path / "a.toml").children[0].children[0].dock is None


def test_a_password_is_never_written(tmp_path):
    field = px.PxTextField("hunter2", password=True, placeholder="Password")
    px.save_scene(field, tmp_path / "a.toml", strict=True)
    (copy,) = px.load_scene(tmp_path / "a.toml").children
    assert "hunter2" not in (tmp_path / "a.toml").read_text()
    assert (copy.text, copy.password, copy.placeholder, field.text) == ("", True, "Password", "hunter2")


def test_a_class_must_be_registered_and_its_own_children_are_not_doubled(tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "registered", {})

    class Card(px.PxColumn):
        def __init__(self, title, **properties):
            super().__init__(px.PxTextNode(title), **properties)
            self.title = title

    card = Card("Ace")
    card.add(box())
    with pytest.raises(px.PxError, match=r"Card.*register"):
        px.save_scene(card, tmp_path / "a.toml")
    px.PxScene.register(Card)
    px.save_scene(card, tmp_path / "a.toml")
    label, added = px.load_scene(tmp_path / "a.toml").children[0].children
    assert (label.text, added.size) == ("Ace", (20, 12))


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_save_loses_nothing(tmp_path, monkeypatch, failure, step):
    px.save_scene(px.PxImageNode(FRAME), tmp_path / "a.toml")
    before, real, calls = {p.name: p.read_bytes() for p in tmp_path.iterdir()}, getattr(os, step), []

    def second_fails(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise failure
        return real(*arguments)

    monkeypatch.setattr(os, step, second_fails)
    with pytest.raises(type(failure)):
        px.save_scene(px.PxImageNode(ART), tmp_path / "a.toml")
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == before


def test_a_write_that_the_system_cuts_short_loses_nothing(tmp_path):
    resource = module("resource")
    px.save_scene(box(), path := tmp_path / "a.toml")
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    long = px.PxTextNode("x" * 5000)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            px.save_scene(long, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before and os.listdir(tmp_path) == ["a.toml"]


def test_the_deepest_scene_loads_and_a_deeper_one_is_refused(tmp_path):
    top = last = px.PxNode2D()
    for _ in range(63):
        last = last.add(px.PxNode2D())
    px.save_scene(top, tmp_path / "a.toml")
    last.add(px.PxNode2D())
    with pytest.raises(px.PxError, match="64 deep"):
        px.save_scene(top, tmp_path / "a.toml")
    assert len(list(px.load_scene(tmp_path / "a.toml").walk())) == 65


def test_a_dialog_that_is_open_is_reported_as_left_out(tmp_path):
    canvas = px.PxCanvas2D()
    dialog = canvas.root.add(px.PxDialog("Quit?", name="quit"))
    assert px.save_scene(canvas.root, tmp_path / "a.toml") == []
    dialog.open()
    assert px.save_scene(canvas.root, tmp_path / "a.toml") == ["<PxDialog 'quit'>, which is open"]
