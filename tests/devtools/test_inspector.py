"""The inspector, worked through `canvas.input` as a user would."""

import dataclasses
import io
import random
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import pxengine as px
from pxengine.core.color import parse_color
from pxengine.devtools.inspector import frame_page, look, picking, timings
from pxengine.images.store import FRAMES
from pxengine.kernel import inspection
from tests.support import ROOT, nodes_alive

SIZE, STEPS = (800, 500), 300


class Desk:
    """A canvas with an open inspector."""

    def __init__(self, target, **options):
        self.canvas, self.target = px.PxCanvas2D(*SIZE, **options), target
        self.root, self.input, self.inspector = self.canvas.root, self.canvas.input, px.PxInspector(self.canvas)
        self.inspector.open()

    @property
    def panel(self):
        return self.inspector._probe.panel

    def frame(self, dt=0.25):
        self.canvas.update(dt)
        return self.target.render(self.canvas, clear="black")

    def click(self, where):
        point = where.to_canvas(where.local_size / 2) if isinstance(where, px.PxNode2D) else where
        used = [call(point) for call in (self.input.pointer_move, self.input.pointer_down, self.input.pointer_up)]
        self.frame()
        return used

    def press(self, key, **flags):
        return self.input.key_down(key, **flags), self.input.key_up(key)

    def tool(self, name):
        self.frame()
        self.click(self.panel.tools[name])

    def line(self, node, name):
        """Select a node, and give the line of one of its properties."""
        self.inspector.selected = node
        self.frame()
        view = self.panel.properties
        index = view._lines.index((name, False))
        view.rows.scroll_to(index)
        return view.rows.row(index)

    def type(self, node, name, text):
        line = self.line(node, name)
        self.click(line.field)
        self.input.text(text) if text else self.press("backspace")
        self.press("enter")
        return line

    def tree(self):
        view = self.panel.tree.node
        return [" ".join("".join(s.text for s in view.row(i).label.text).split()) for i in view.visible_range]


@pytest.fixture(scope="module")
def target():
    with px.PxOffscreen(*SIZE) as target:
        yield target


@pytest.fixture
def desk(target):
    desk = Desk(target)
    yield desk
    desk.inspector.close()


def test_nothing_is_imported_made_or_hooked_until_the_key():
    code = """
import sys, pxengine as px
from pxengine.kernel.queries import census
canvas = px.PxCanvas2D(320, 200)
canvas.root.add(px.PxRectNode(size=(9, 9)))
def calls():
    seen = []
    sys.setprofile(lambda frame, event, arg: seen.append(event))
    canvas.update(0.1); canvas.px_prepare(); canvas.input.pointer_move((5, 5))
    sys.setprofile(None)
    return len(seen)
calls(), calls(), px.PxNodeArray
before = calls(), census()["nodes"]
modules = set(sys.modules)
inspector = px.PxInspector(canvas)
canvas.input.key_down("a")
assert (calls(), census()["nodes"]) == before
new = set(sys.modules) - modules
assert new == {"pxengine.devtools", "pxengine.devtools.inspector", "pxengine.devtools.inspector.inspector"}, new
assert canvas.input.key_down("f12") and inspector.is_open
canvas._repr_png_()
assert census()["nodes"] > before[1] + 50
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr.decode()


def test_closing_leaves_no_node_hook_texture_or_pixel(desk):
    desk.inspector.close()
    node = desk.root.add(px.PxTextNode("Hi"))
    picture, count, textures = desk.frame(), nodes_alive(), len(FRAMES.textures)
    assert desk.press("f12") == (True, True)
    desk.inspector.selected = node
    for name in ("Flash", "Boxes", "Frame", "Atlas"):
        desk.tool(name)
    tree = desk.canvas.px_frame.stage.tree
    assert tree.laid_out_rows is not None and len(FRAMES.textures) == textures + 1
    desk.tool("Close")
    assert not desk.inspector.is_open and desk.canvas.px_probe is None and tree.laid_out_rows is None
    assert (nodes_alive(), len(FRAMES.textures)) == (count, textures)
    assert np.array_equal(desk.frame(), picture)
    desk.press("f12")
    desk.frame()
    assert desk.inspector.selected is node and desk.panel.tools["Atlas"].checked


def test_the_key_works_once_a_press_and_whatever_the_game_is_doing(desk):
    desk.input.open_modal(px.PxRectNode(size=(9, 9)))
    desk.input.enabled = False
    desk.input.key_down("F12")
    desk.input.key_down("f12", repeat=True)
    assert not desk.inspector.is_open
    other = px.PxInspector(px.PxCanvas2D(), key="f3")
    assert not other.canvas.input.key_down("f12") and not other.is_open
    assert other.canvas.input.key_down("f3") and other.is_open
    other.toggle()


def test_bad_arguments(desk):
    for canvas in (None, px.PxCanvas3D()):
        with pytest.raises(TypeError, match="flat PxCanvas2D"):
            px.PxInspector(canvas)
    with pytest.raises(px.PxError, match="already"):
        px.PxInspector(desk.canvas)
    with pytest.raises(TypeError, match="selected must be"):
        desk.inspector.selected = "hero"
    with pytest.raises(ValueError, match="not on the inspector's canvas"):
        desk.inspector.selected = px.PxRectNode()


def test_the_games_stats_are_the_same_while_the_panel_is_used(desk):
    mover = desk.root.add(px.PxRectNode(size=(20, 20)))
    desk.root.add(px.PxTextNode("Score"))

    def stats():
        mover.x += 1
        desk.frame()
        return dataclasses.astuple(desk.canvas.stats)

    desk.inspector.close()
    closed = [stats() for _ in range(3)][-1]
    assert closed[:3] == (1, 1, 6) and closed[3] > 0
    desk.inspector.open()
    assert stats() == closed
    line, tools = desk.line(mover, "name"), desk.panel.tools
    for node in (line.field, tools["Flash"], tools["Boxes"], tools["Frame"], tools["Atlas"], tools["Nodes"]):
        point = node.to_canvas(node.local_size / 2)
        for call in (desk.input.pointer_move, desk.input.pointer_down, desk.input.pointer_up):
            assert call(point) and stats() == closed
        if node is line.field:
            assert desk.input.text("abc") and stats() == closed and node.text == "abc"
    desk.inspector.close()
    assert stats() == closed


def test_input_outside_the_panel_is_the_games(desk):
    log = []
    button = desk.root.add(px.PxButton("Go", position=(10, 60), on_click=lambda: log.append("go")))
    covered = desk.root.add(px.PxButton("No", dock="right", on_click=lambda: log.append("no")))
    field = desk.root.add(px.PxTextField(position=(10, 10)))
    assert desk.click((200, 300)) == [False] * 3 and desk.press("w") == (False, False)
    desk.click(button)
    desk.click(field)
    assert desk.click(covered) == [True] * 3 and not covered.hovered and log == ["go"]

    desk.type(button, "text", "Run")
    assert (button.text, field.text, desk.input.focused) == ("Run", "", field)
    assert desk.press("f5") == (False, False) and desk.input.cursor == "text"
    desk.press("escape")
    desk.input.text("mine")
    assert (field.text, desk.input.focused) == ("mine", field)

    desk.click(desk.line(button, "text").field)
    desk.click((200, 300))
    assert desk.press("w") == (False, False) and not desk.input.text("w")


def test_a_drag_stays_with_whoever_began_it(desk):
    slider = desk.root.add(px.PxSlider(position=(10, 10)))
    desk.input.pointer_down((20, 20))
    desk.input.pointer_move((700, 20))
    desk.input.pointer_up((700, 20))
    assert slider.value == 1
    desk.frame()
    desk.input.pointer_down((430, 300))  # the panel's edge
    assert desk.input.pointer_move((100, 20)) and desk.input.pointer_up((100, 20))
    desk.frame()
    assert slider.value == 1 and desk.panel.node.local_size.x == 700


def test_the_tree_shows_an_array_as_one_line_and_makes_no_handles(desk):
    desk.root.add(px.PxRectNode())
    sparks = px.PxNodeArray.rects(desk.root, 100_000)
    desk.root.add(px.PxTextNode("[b]Hi", name="label"))
    desk.frame()
    assert desk.tree() == ["Root", "Rect", "Rect × 100,000", "Text label “[b]Hi”"]
    desk.click(desk.panel.tree.node.row(2))
    assert len(desk.inspector.selected) == 100_000 and len(inspection.handles_under(desk.root)) == 3
    desk.type(desk.inspector.selected, "position", "3, 4")
    assert (sparks.position == (3, 4)).all()

    desk.inspector.selected = sparks[99_999]
    desk.frame()
    tree = desk.panel.tree.node
    assert tree.count == 100_004 and 100_002 in tree.visible_range
    assert sum(1 for _ in tree.walk()) < 200


def test_an_array_is_one_line_whatever_rows_and_handles_it_has(desk):
    others = [desk.root.add(px.PxRectNode()) for _ in range(6)]
    for node in others[::2]:
        node.destroy()  # the array takes their rows, which are not neighbours
    sparks = px.PxNodeArray.rects(desk.root, 5)
    members = list(sparks)
    desk.frame()
    assert desk.tree() == ["Root", "Rect", "Rect", "Rect", "Rect × 5"]
    desk.click(desk.panel.tree.node.row(4))
    assert list(desk.inspector.selected) == members


def test_keys_walk_the_tree_and_it_follows_the_game(desk):
    panel = desk.root.add(px.PxNode2D(name="a", children=[child := px.PxRectNode(name="b")]))
    desk.frame()
    desk.click(desk.panel.tree.node.row(0))
    for key, wanted in (("down", panel), ("right", child), ("left", panel), ("left", panel)):
        assert desk.press(key) == (True, True) and desk.inspector.selected is wanted
    assert desk.tree() == ["Root", "Node a 1"]
    desk.input.pointer_move((5, 5))
    assert desk.press("down") == (False, False)
    panel.destroy()
    desk.canvas.overlay.add(px.PxRectNode())
    desk.frame()
    assert desk.inspector.selected is None and desk.tree() == ["Root", "Overlay", "Rect"]


def test_picking_finds_what_is_drawn(desk):
    log = []
    back = desk.root.add(px.PxRectNode(size=(300, 300)))
    bar = desk.root.add(px.PxRectNode(position=(100, 100), size=(100, 10), rotation=45))
    button = desk.root.add(px.PxButton("Go", position=(10, 200), on_click=lambda: log.append("go")))
    sparks = px.PxNodeArray.rects(desk.root, 3, size=(9, 9), position=[(10, 10), (30, 10), (50, 10)])
    for unseen in ({"color": "transparent"}, {"opacity": 0}, {"visible": False}):
        desk.root.add(px.PxRectNode(dock="fill", **unseen))

    def pick(point, notches=0):
        desk.tool("Pick")
        desk.input.pointer_move(point)
        assert desk.input.cursor == "crosshair" and desk.input.wheel(point, dy=-notches)
        assert desk.click(point) == [True] * 3
        return desk.inspector.selected

    assert pick((148, 152)) is bar and pick((190, 105)) is back and pick((148, 152), 1) is back
    assert pick((35, 215)) is button and not log and desk.input.focused is None
    assert pick((12, 12)) is sparks[0] and "Rect × 3" in desk.tree()
    desk.tool("Pick")
    assert desk.press("escape") == (True, True) and desk.click((350, 350)) == [False] * 3


@pytest.mark.parametrize("y_up", [False, True])
def test_tiles_pieces_and_copies_are_picked_where_their_pixels_are(target, y_up):
    canvas = px.PxCanvas2D(*SIZE)
    world = canvas.root.add(px.PxWorld(y_up=y_up, size=(700, 400), clip=True))
    world.add(px.PxCamera2D(position=(60, 50), zoom=2.5, rotation=15))
    strip = world.add(px.PxLayer(repeat=(70, 0))).add(px.PxRectNode(size=(30, 90), color="blue"))
    level = world.add(px.PxTilemap(8, 8, 16, tilesets=px.PxTileset(np.full((16, 16, 3), (0, 255, 0), np.uint8), 16)))
    tiles = level.add_layer("ground")
    tiles.set_tiles(0, 1, ["##.#", ".#..", "...#"], {"#": 0})
    swarm = world.add(px.PxAggregateNode(position=(90, 10), rotation=30))
    swarm.callback = lambda node, _: node.emit([(0, 0), (40, 30)], (30, 20), "red", rotation=[0, 50])
    picture = target.render(canvas, clear="black")
    nodes, hits = {(0, 0, 0): 0, (0, 0, 255): strip.px_row, (0, 255, 0): tiles.px_row, (255, 0, 0): swarm.px_row}, set()
    for y, x in np.mgrid[5:500:23, 5:800:29].reshape(2, -1).T.tolist():
        if (picture[y - 1 : y + 2, x - 1 : x + 2] == picture[y, x]).all():
            hits.add(wanted := nodes[tuple(picture[y, x, :3].tolist())])
            assert picking.drawn_at(canvas, (x + 0.5, y + 0.5), 0)[0] == wanted, (x, y)
    assert len(hits) == 4


def test_edits_reach_the_node_and_its_changes_reach_the_fields(desk):
    node = desk.root.add(px.PxRectNode(size=(10, 10)))
    assert desk.type(node, "size", "40, 30").error is None and node.size == (40, 30)
    desk.press("up", shift=True)
    desk.frame()
    assert node.size == (40, 40)
    line = desk.type(node, "color", "gren")
    with pytest.raises(ValueError) as refusal:
        node.color = "gren"
    assert line.error == str(refusal.value) and line.field.text == "gren" and node.color == (255,) * 4
    desk.press("escape")
    node.color = "#12345678"
    desk.frame()
    assert line.error is None and line.field.text == "#12345678"
    desk.click(desk.line(node, "visible").box)
    assert not node.visible

    node.rotation = 1 / 3
    desk.click(desk.line(node, "rotation").field)
    desk.press("enter")
    assert node.rotation == 1 / 3
    desk.input.text("45")
    desk.click((5, 400))
    assert node.rotation == 45


def test_a_themed_value_can_be_overruled_and_handed_back(desk):
    button = desk.root.add(px.PxButton("Go"))
    themed, field = button.color, desk.line(button, "color").field
    assert (field.text, parse_color(field.placeholder)) == ("", themed)
    desk.type(button, "color", "red")
    assert button.color == (255, 0, 0, 255)
    desk.press("escape")
    desk.type(button, "color", "")
    assert button.color == themed


def where(picture, color):
    y, x = (np.abs(picture[:, :428, :3].astype(int) - parse_color(color)[:3]).max(axis=2) < 12).nonzero()
    return np.column_stack([x, y]) + 0.5


@pytest.mark.parametrize("y_up", [False, True])
def test_marks_lie_on_the_drawn_node_under_rotation_a_camera_and_a_reference_size(target, y_up):
    desk = Desk(target, reference_size=(400, 250))
    world = desk.root.add(px.PxWorld(y_up=y_up, size=(210, 250)))
    world.add(px.PxCamera2D(position=(1030, 510), zoom=1.3, rotation=20))
    parent = world.add(px.PxNode2D(position=(1000, 480), size=(80, 60), rotation=-10))
    node = parent.add(px.PxRectNode(anchor=(1, 1), position=(-50, -30), size=(50, 30), pivot=(0.3, 0.3), color="red"))
    node.rotation, node.scale = 30, (-1, 1)
    # Dots that the engine places by itself, at the anchor and at the pivot.
    dots = [parent.add(px.PxRectNode(anchor=(1, 1), pivot=(0.5, 0.5), size=(2, 2), color=c)) for c in ("lime", "blue")]
    dots[1].position = node.position
    plain = desk.frame()
    desk.inspector.selected = node
    marked = desk.frame()
    desk.inspector.close()
    drawn, box = where(plain, "red"), where(marked, look.BOX)
    for way in ((1, 0), (0, 1), (1, 1), (1, -1)):
        assert [(box @ way).min(), (box @ way).max()] == pytest.approx(
            [(drawn @ way).min(), (drawn @ way).max()], abs=3
        )
    assert where(marked, look.PIVOT).mean(axis=0) == pytest.approx(where(plain, "blue").mean(axis=0), abs=1.5)
    anchor = where(plain, "lime").mean(axis=0)
    diamond = where(marked, look.ANCHOR) - anchor
    diamond = diamond[np.hypot(*diamond.T) < 13]
    assert len(diamond) > 30 and np.abs(diamond.mean(axis=0)).max() < 1.5


def test_only_what_is_laid_out_flashes_and_it_fades(desk):
    _, mover = (desk.root.add(px.PxRectNode(position=(x, 20), size=(40, 40), color="black")) for x in (20, 100))
    desk.tool("Flash")
    assert not desk.frame()[:, :400, :3].any()
    mover.y = 30
    lit = where(desk.frame(), look.FLASH)
    assert (lit.min(axis=0).tolist(), lit.max(axis=0).tolist()) == ([100.5, 30.5], [139.5, 69.5])
    assert not [desk.frame() for _ in range(3)][-1][:, :400, :3].any()
    desk.tool("Boxes")
    assert desk.frame()[20, 30, 2] > 100


def test_boxes_leave_out_what_a_clip_hides(desk):
    window = desk.root.add(px.PxNode2D(size=(100, 100), clip=True))
    window.children = [px.PxNode2D(position=(x, 20), size=(40, 40)) for x in (80, 200)]
    desk.tool("Boxes")
    picture = desk.frame()
    assert picture[20, 110, 2] > 100 and not picture[10:100, 130:400, :3].any()


def test_a_call_whose_node_went_while_it_was_drawn_is_still_listed(desk):
    desk.root.add(px.PxRectNode(size=(9, 9)))
    desk.tool("Frame")
    desk.root.add(px.PxCustomDrawNode(lambda info: desk.root.destroy()))
    desk.frame()
    assert desk.panel.frame.calls.count == 2
    assert frame_page.describe(desk.canvas, 0) == ("1 quad", "The first call", 0)


def test_each_draw_call_is_listed_with_its_reason(desk):
    effect = px.PxEffect("vec4 effect(vec4 color, vec2 uv) { return color.bgra; }")
    box = {"size": (9, 9)}
    desk.root.children = [
        px.PxRectNode(**box),
        px.PxRectNode(**box),
        shade := px.PxRectNode(blend="multiply", **box),
        px.PxRectNode(effect=effect, **box),
        px.PxRectNode(**box),
        px.PxCustomDrawNode(),
        px.PxImageNode(np.zeros((4, 4), np.uint8)),
        px.PxImageNode(px.PxImage(np.zeros((4, 2100), np.uint8))),
    ]
    desk.tool("Frame")
    calls = desk.panel.frame.calls
    assert calls.count == desk.canvas.stats.draw_calls + 1
    assert [frame_page.describe(desk.canvas, index)[:2] for index in range(calls.count)] == [
        ("2 quads", "The first call"),
        ("1 quad, multiply", "Broke on another blend mode"),
        ("1 quad, effect", "Broke on another effect"),
        ("1 quad", "Broke where the effect ends"),
        ("Your own drawing", "A custom-draw node"),
        ("1 quad", "Follows a custom-draw node"),
        ("1 quad, own texture", "Broke on an image with a texture of its own"),
    ]
    assert calls.row(1).reason.text == "Broke on another blend mode"
    desk.click(calls.row(1))
    assert desk.inspector.selected is shade and desk.panel.tools["Nodes"].checked


def test_time_goes_to_the_stage_that_took_it(desk, monkeypatch):
    from pxengine.render.renderer import Renderer

    now, upload = [0.0], Renderer._upload

    def spend(ms):
        now[0] += ms / 1000

    class Slow(px.PxRectNode):
        def on_update(self, dt):
            spend(1)

    monkeypatch.setattr(timings, "perf_counter", lambda: now[0])
    monkeypatch.setattr(Renderer, "_upload", lambda *args: spend(3) or upload(*args))
    rows = desk.root.add(px.PxVirtualList(1, lambda row, index: spend(2), size=(50, 50)))
    desk.root.add(px.PxCustomDrawNode(lambda info: spend(4)))
    desk.root.insert(0, Slow(size=(9, 9)))
    desk.tool("Frame")
    desk.canvas.update(0.25)
    rows.refresh()
    desk.target.draw(desk.canvas)
    assert desk.inspector._probe.timings.stages[-1] == pytest.approx([1, 2, 3, 4])
    assert desk.panel.frame.graph.values[:, -1] == pytest.approx([1, 2, 3, 4])


def test_the_atlas_page_shows_the_games_pictures_and_adds_none(desk):
    desk.root.add(px.PxImageNode(np.full((300, 300, 3), (201, 17, 93), np.uint8), scale=0.01))
    desk.tool("Atlas")
    atlas, version = desk.panel.atlas, FRAMES.pages.version
    assert atlas.image.image.to_array()[..., :3].std() > 20  # glyphs
    desk.click(atlas.tools[1])
    seen = 0
    for index in range(len(FRAMES.pages.layers)):
        atlas.turn(1, index)
        seen += (desk.frame()[:, 428:, :3] == (201, 17, 93)).all(axis=2).sum()
    assert seen > 1000 and FRAMES.pages.version == version


def test_any_input_over_a_changing_scene_is_safe(desk):
    chance, pool = random.Random(5), [desk.root]
    kinds = (px.PxRectNode, px.PxTextNode, px.PxButton, px.PxColumn, px.PxSlider, px.PxWorld)
    for step in range(STEPS):
        pool = [node for node in pool if not node.destroyed]
        point, roll = (chance.uniform(300, 800), chance.uniform(0, chance.choice((80, 250, 500)))), chance.random()
        if roll < 0.1:
            pool.append(chance.choice(pool).add(chance.choice(kinds)(size=(90, 40), position=(300, step % 90))))
        elif roll < 0.13:
            px.PxNodeArray.rects(chance.choice(pool), 5, size=(400, 9))
        elif roll < 0.17 and len(pool) > 1:
            chance.choice(pool[1:]).destroy()
        elif roll < 0.55:
            desk.input.pointer_down(point)
            desk.input.pointer_up(point)
        elif roll < 0.65:
            desk.input.pointer_move(point)
            desk.input.wheel(point, dy=chance.choice((-3, 1)))
        elif roll < 0.8:
            desk.press(chance.choice(("up", "down", "left", "right", "enter", "tab", "escape")))
        elif roll < 0.88:
            desk.input.text(chance.choice(("0", "1e14", "grow", "-3, 4", "[")))
        else:
            desk.inspector.open()
            desk.frame(chance.choice((0.01, 0.25)))
    selected = desk.inspector.selected
    assert selected is None or (selected[0] if isinstance(selected, px.PxNodeArray) else selected).canvas is desk.canvas


def test_a_canvas_is_a_picture_in_jupyter():
    canvas = px.PxCanvas2D(40, 30)
    canvas.root.add(px.PxRectNode(size=(10, 10), color="red"))
    picture = Image.open(io.BytesIO(canvas._repr_png_()))
    assert (picture.size, picture.getpixel((5, 5)), picture.getpixel((5, 25))) == ((40, 30), (255, 0, 0), (16, 19, 26))
    canvas.size = (100_000, 10_000)
    assert Image.open(io.BytesIO(canvas._repr_png_())).size == (2048, 205)
    canvas.size = (0, 30)
    assert canvas._repr_png_() is None
