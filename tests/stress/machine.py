"""Random edits to live canvases and, alongside, to a model of them. `compare` builds the model afresh.

Each rule takes one seed, so that its choices can depend on the scene as it then is.
"""

import functools
import itertools
import math
import random
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import pxengine as px
from pxengine.kernel.flags import PLANE_STRIDE
from pxengine.render import renderer
from tests.stress import model
from tests.stress.model import KINDS, Asset, Builder, Item

SIZE, PIXELS = (213, 161), (128, 96)
TICK = 0.25  # seconds: one frame of the clip, and exact in binary
LEVELS = 3  # a leaf is placed in float32, and a node that once had children in float64
COMMON = ["Rect", "Text", "Text", "Image", "Row", "Column", "Group"] * 2
BULK = {  # what `PxNodeArray` writes
    None: ("x", "y", "rotation", "pivot", "opacity", "visible", "z_index"),
    "Rect": ("color",),
    "Image": ("color", "image", "flip_x", "flip_y"),
    "Text": ("color", "text", "font_size"),
}
seeds = st.integers(0, 2**32)


def step(method):
    """A rule that acts, and then compares, only draws, only lays out, or leaves the edit to pile up with the next."""

    @rule(seed=seeds)
    @functools.wraps(method)
    def act(self, seed):
        self.random.seed(f"{len(self.log)} {seed}")
        method(self, seed)
        self.random.choice([self.compare, self.compare, self.draw, self.canvas.layout, int, int])()

    return act


def in_its_strip(x, y):
    """Which strip of the canvas a billboard gets depends on what was made before it."""
    return x, math.remainder(y, PLANE_STRIDE)


class SceneMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.random, self.numbers, self.log = random.Random(), itertools.count(), []
        self.folder, self.target = tempfile.TemporaryDirectory(), px.PxOffscreen(*PIXELS)
        self.live = Builder(Path(self.folder.name), [0, 1, 2], [{}, {"outline_width": 1}])
        self.roots = [Item("Node", f"root{number}", {}) for number in range(3)]  # the last is in 3D
        self.options = {root: {"theme": model.THEMES[0]} for root in self.roots}
        self.options[self.roots[2]] |= {"view": model.EYES[0], "projection": model.LENS}
        self.canvases = {root: self.new_canvas(root, self.live) for root in self.roots}
        self.live.nodes |= {root: canvas.root for root, canvas in self.canvases.items()}
        self.canvas = self.canvases[self.roots[0]]  # the one that takes input
        self.loose, self.arrays, self.in_array, self.playing = [], [], {}, {}
        self.time, self.pointer, self.last_drawn = 0.0, None, {}

    def teardown(self):
        try:
            self.compare()
        finally:
            for root in (*self.roots, *self.loose):
                self.node(root).destroy()
            self.target.close()
            self.folder.cleanup()

    def new_canvas(self, root, builder):
        canvas = (px.PxCanvas3D if root is self.roots[2] else px.PxCanvas2D)(*SIZE)
        for name, value in self.options[root].items():
            setattr(canvas, name, builder.value(value))
        return canvas

    def say(self, *words):
        self.log.append(" ".join(map(str, words)))

    def items(self, *kinds):
        every = [item for top in (*self.roots, *self.loose) for item in top.walk() if item not in self.roots]
        return [item for item in every if not kinds or item.kind in kinds]

    def some(self, items, most=1):
        return self.random.sample(items, min(len(items), self.random.randint(1, most)))

    def node(self, item):
        """One made in bulk has no Python object until this asks for it."""
        if item not in self.live.nodes:
            array, index = self.in_array[item]
            self.live.nodes[item] = array[index]
        return self.live.nodes[item]

    def a_parent(self, *, outside=(), world=False):
        places = [item for item in self.items(*["World"] * world) if KINDS[item.kind].holds and item not in outside]
        return self.random.choice(places if places and (world or self.random.random() < 0.7) else self.roots[:1])

    def a_value(self, kind):
        own = KINDS[kind].own
        name = self.random.choice(list(own if own and self.random.random() < 0.6 else model.NODE))
        if "text" in own and self.random.random() < 0.2:
            name = "text"
        return name, self.random.choice(KINDS[kind].values[name])

    def an_item(self, kind, keep=lambda value: True):
        item = Item(kind, f"{kind}{next(self.numbers)}", {k: v for k, v in KINDS[kind].first.items() if keep(v)})
        for name in "xy":
            item.set(name, self.random.choice(KINDS[kind].values[name]))
        for name, value in (self.a_value(kind) for _ in range(self.random.randrange(4))):
            if keep(value):
                item.set(name, value)
        return item

    def assign(self, item, name, value):
        self.say(item, name, "=", repr(value))
        if name == "image" and item in self.playing:
            self.playing.pop(item).pause()
        for key, each in item.set(name, value).items():
            setattr(self.node(item), key, self.live.value(each))

    def place(self, item, parent):
        index = self.random.choice([None, self.random.randint(0, len(parent.children))])
        self.say(item, "goes under", parent, "at", index)
        if item in self.loose:
            self.loose.remove(item)
        item.move(parent, index)
        holder, node = self.node(parent), self.node(item)
        holder.add(node) if index is None else holder.insert(index, node)

    def make(self, kind, parent=None):
        item = self.an_item(kind)
        if kind == "Tilemap":
            rng = np.random.default_rng(self.random.randrange(99))
            item.layers = [(rng.integers(-spare, 4, (model.MAP_SIDE,) * 2).clip(-1), {}) for spare in (2, 40)]
        elif kind == "Scene":
            item.file = Item("Node", "scene", {})
            self.rewrite(item, 6)
        self.say("new", item.outline())
        self.live.node(item)
        self.place(item, parent or self.a_parent(world=kind in ("Camera2D", "Layer", "Tilemap")))
        return item

    def forget(self, top):
        top.move(None)
        gone = top.walk()
        self.loose = [item for item in self.loose if item is not top]
        for array, items in self.arrays:
            if any(item in gone for item in items):  # the array refuses all use from now on
                for item in items:
                    if item not in gone:
                        self.node(item)
                self.arrays = [pair for pair in self.arrays if pair[0] is not array]
        for item in gone:
            for table in (self.live.nodes, self.in_array, self.playing):
                table.pop(item, None)

    @initialize(seed=seeds)
    def populate(self, seed):
        self.random.seed(seed)
        if self.random.random() < 0.5:
            world = self.make("World", self.roots[0])
            for kind in ("Camera2D", "Layer", "Tilemap"):
                self.make(kind, world)
            self.assign(window := self.make("Rect", world), "clip", True)
            self.make("Text", window)
        if self.random.random() < 0.5:
            self.make("Rect", self.roots[2])
            for kind in ("Rect", "Text", "Image"):
                self.make(kind, self.make("Billboard", self.roots[2]))
        for kind in self.random.sample(COMMON, 2):
            self.make(kind, self.make("Group"))
        for _ in range(10):
            self.make(self.random.choice([*COMMON, *model.LASTING]))
        self.draw()

    @step
    def add(self, _):
        self.make(self.random.choice([*COMMON, *model.LASTING]))

    @step
    def edit(self, _):
        for item in self.some(self.items(), 3):
            self.assign(item, *self.a_value(item.kind))

    @step
    def edit_all_alike(self, _):
        """One property at a time, so that no other edit can make up for a mark that this one forgot."""
        for chosen in self.some(self.items(), 3):
            name, _ = self.a_value(chosen.kind)
            for item in self.items():
                if name in KINDS[item.kind].own or item is chosen:
                    self.assign(item, name, self.random.choice(KINDS[item.kind].values[name]))
            self.compare()

    @step
    def edit_a_parent(self, _):
        """What it hands down must reach all under it."""
        for item in self.some([item for item in self.items() if item.children], 2):
            self.assign(item, *self.a_value(item.kind))

    @step
    def move_the_view(self, _):
        for item in self.some(self.items("Camera2D", "Layer", "ScrollView", "VirtualList", "Billboard"), 2):
            self.assign(item, *self.a_value(item.kind))

    @step
    def edit_one_often(self, _):
        for item in self.some(self.items()):
            for _ in range(4):
                self.assign(item, *self.a_value(item.kind))
                self.random.choice([self.draw, self.compare, int])()

    @step
    def reparent(self, _):
        for item in self.some(self.loose if self.loose and self.random.random() < 0.5 else self.items()):
            elsewhere = self.random.random() < 0.2
            self.place(item, self.random.choice(self.roots[1:]) if elsewhere else self.a_parent(outside=item.walk()))

    @step
    def take_away(self, _):
        for item in self.some([item for item in self.items() if len(item.walk()) < 6]):
            how, node = self.random.choice(["remove", "remove", "destroy", "drop"]), self.node(item)
            self.say(how, item)
            if how != "remove":
                self.forget(item)
            elif item.parent:
                item.move(None)
                self.loose.append(item)
            node.destroy() if how == "destroy" else node.remove()

    @step
    def add_in_bulk(self, _):
        like, parent = self.an_item(self.random.choice(["Rect", "Image"])), self.a_parent()
        like.values.pop("x"), like.values.pop("theme", None)
        values = {name: self.live.value(value) for name, value in like.values.items()}
        xs = [7.1 + 13 * number for number in range(self.random.randint(1, 4))]
        self.say("in bulk under", parent, xs, like.outline())
        make = px.PxNodeArray.rects if like.kind == "Rect" else px.PxNodeArray.images
        array = make(self.node(parent), len(xs), x=xs, **values)
        items = [Item(like.kind, f"{like}_{number}", like.values | {"x": x}) for number, x in enumerate(xs)]
        for index, item in enumerate(items):
            item.move(parent)
            self.in_array[item] = array, index
        self.arrays.append((array, items))

    @step
    def edit_in_bulk(self, _):
        if self.arrays and self.random.random() < 0.5:
            array, items = self.random.choice(self.arrays)
            kind = items[0].kind
        else:
            kind = self.random.choice(list(BULK))
            items = self.some(self.items(*filter(None, [kind])), 6)
            array = px.PxNodeArray(map(self.node, items))
        name = self.random.choice(BULK[None] + BULK[kind] * 3)
        choices = [value for value in KINDS[kind or "Node"].values[name] if value is not None]
        values = [self.random.choice(choices) for _ in items]
        self.say("in bulk", items, name, "=", values)
        for item, value in zip(items, values, strict=True):
            item.set(name, value)
            if name == "image" and item in self.playing:
                self.playing.pop(item).pause()
        if items:
            setattr(array, name, [self.live.value(value) for value in values])

    @step
    def change_an_asset(self, _):
        if self.random.random() < 0.4:
            key = self.random.randrange(3)
            self.say("new pixels for image", key)
            self.live.images[key] += 3
            self.live.value(Asset("image", key)).update(self.live.image_pixels(key))
        else:
            key, name = self.random.randrange(2), self.random.choice(list(model.PAINT))
            value = self.live.materials[key][name] = self.random.choice(model.PAINT[name])
            self.say("material", key, name, "=", value)
            setattr(self.live.value(Asset("material", key)), name, value)

    @step
    def change_a_canvas(self, _):
        self.change_canvas(self.random.choice(self.roots[::2] + self.roots))

    def change_canvas(self, root):
        sizes = [SIZE, (101, 77), (301, 151), (67, 131)]
        choices = {"size": sizes, "reference_size": [None, (151, 113)], "theme": model.THEMES}
        if root is self.roots[2]:
            choices |= model.IN_3D
        name = self.random.choice(list(choices))
        value = self.options[root][name] = self.random.choice(choices[name])
        self.say(root, name, "=", value)
        setattr(self.canvases[root], name, self.live.value(value))

    @step
    def edit_tiles(self, _):
        for item in self.some(self.items("Tilemap")):
            number = self.random.randrange(2)
            (cells, options), layer = item.layers[number], self.node(item).layer(str(number))
            x, y, side = (self.random.choice(each) for each in ([0, 3, 9, 30], [0, 2, 7, 28], [1, 1, 6, 40]))
            tile, name = self.random.randrange(-1, 4), self.random.choice([None] * 6 + list(model.TILE_LAYER))
            self.say(item, "layer", number, name or ("fill", x, y, side, tile))
            if name:
                options[name] = self.random.choice(model.TILE_LAYER[name])
                setattr(layer, name, options[name])
            else:
                cells[y : y + side, x : x + side], tile = tile, None if tile < 0 else tile
                layer.set_tile(x, y, tile) if side == 1 else layer.fill(x, y, side, side, tile)

    def rewrite(self, scene, edits):
        for _ in range(edits):
            everything = scene.file.walk()
            holders = [item for item in everything if KINDS[item.kind].holds]
            item, how = self.random.choice(everything), self.random.choice(["add", "set", "set", "unset", "move"])
            if item is scene.file or how == "add":
                self.an_item(self.random.choice(model.IN_FILES), model.fits_a_file).move(self.random.choice(holders))
            elif how == "set" and model.fits_a_file((pair := self.a_value(item.kind))[1]):
                item.set(*pair)
            elif how == "unset" and item.values:
                del item.values[self.random.choice(list(item.values))]
            elif how == "move":
                item.move(self.random.choice([None, *(other for other in holders if other not in item.walk())]), 0)
        self.live.path(scene).write_text(scene.file.toml(), encoding="utf-8")

    @step
    def reload_a_scene(self, _):
        for scene in self.items("Scene")[:1] or [self.make("Scene")]:
            self.say("reload", scene, "which was\n", scene.file.outline())
            self.rewrite(scene, 3)
            self.node(scene).reload()

    @step
    def pass_time(self, _):
        shown = [item for root in self.roots for item in root.walk()[1:]]
        for item in self.some([item for item in self.items("Image") if item not in self.playing]):
            self.say(item, "plays")
            sheet = self.live.value(Asset("sheet"))
            self.playing[item] = px.PxSpriteAnimator(self.node(item), sheet, play="walk")
            item.set("image", Asset("frame", 0))
        for item in self.some(shown, 2):
            name = self.random.choice(["x", "y", "rotation", "opacity"])
            value = self.random.choice(KINDS[item.kind].values[name])
            self.say(item, "tweens", name, "to", value)
            self.node(item).tween(TICK, **item.set(name, value))
        self.time += TICK
        for item in shown:
            item.age += TICK
        paused = self.some(shown)  # for the first half, and twice as fast for the second, so they end level
        self.say("time_scale of", paused)
        for half in range(2):
            for item in paused:
                self.node(item).time_scale = 2 * half
            for canvas in self.canvases.values():
                canvas.update(TICK / 2)
            if not half:
                self.draw()
        for item in paused:
            self.node(item).time_scale = 1
        for item in self.playing.keys() & shown:
            item.set("image", Asset("frame", (item.values["image"].key + 1) % 4))

    def a_point(self):
        """Mostly on something that takes input."""
        points = [(self.random.uniform(0, SIZE[0]), self.random.uniform(0, SIZE[1])) for _ in range(12)]
        return next((point for point in points if self.canvas.hit_test(point)), points[0])

    @step
    def use_input(self, _):
        user, point, end = self.canvas.input, self.a_point(), self.a_point()
        how = self.random.choice(["move", "click", "click", "drag", "wheel", "keys"])
        self.say("input", how, point, end)
        user.pointer_move(point)
        if how in ("click", "drag"):
            user.pointer_down(point)
            self.draw()
            if how == "drag":
                user.pointer_move(point := end)
            user.pointer_up(point)
        elif how == "wheel":
            user.wheel(point, dy=self.random.choice([-0.4, -1, 1]))
        elif how == "keys":
            for key in ["tab", *self.random.choices(["tab", "right", "down", "space", "backspace"], k=3)]:
                self.say("key", key)
                user.key_down(key)
                user.key_up(key)
        user.text("é")
        self.draw()
        if any(self.node(item).is_open for item in self.items("Dropdown")):
            user.key_down("escape")
            user.key_up("escape")
        self.pointer = point
        self.read_back()

    def read_back(self):
        """What the user did is the model's too."""
        for item in self.items():
            for name in KINDS[item.kind].users:
                item.values[name] = getattr(self.node(item), name)

    def draw(self):
        self.say("draw")
        return [self.draw_one(root, canvas) for root, canvas in self.canvases.items()]

    def draw_one(self, root, canvas):
        still = self.random.random() < 0.6 and not canvas.needs_draw  # not always, as asking lays out
        before, picture = self.last_drawn.get(root), self.target.render(canvas, clear="#445")
        self.last_drawn[root] = picture
        story = "\n".join([*self.log[-40:], root.outline()])
        assert not still or np.abs(picture.astype(int) - before).max() <= LEVELS, f"it did need a draw:\n{story}"
        rows, columns = (picture != (0x44, 0x44, 0x55, 255)).any(axis=2).nonzero()
        if len(rows):
            box = np.array(canvas.px_drawn_bounds()) * np.tile(np.divide(PIXELS, canvas.size), 2)
            seen = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
            assert ((box - seen) * (1, 1, -1, -1) <= 2).all(), f"it covers {seen}, not {box}:\n{story}"
        return picture

    def compare(self):
        user = self.canvas.input
        items = {node: item for item, node in self.live.nodes.items()}
        if (
            user.focused not in items or "selection" in KINDS[items[user.focused].kind].users
        ):  # a part, or a caret that blinks
            user.focused = None
        # Draw before the twin exists: making nodes could bring up to date something that an edit left stale.
        pictures = self.draw()
        self.read_back()
        for root, picture in zip(self.roots, pictures, strict=True):
            fresh = Builder(self.live.folder, self.live.images, self.live.materials)
            try:
                self.compare_with(self.twin(root, fresh, items.get(user.focused)), root, fresh, picture)
            except AssertionError as error:
                error.add_note("\n".join([*self.log[-40:], str(self.options[root]), root.outline()]))
                raise
            finally:
                fresh.nodes[root].destroy()
        for before, after in zip(pictures, self.draw(), strict=True):
            assert np.array_equal(before, after), "another canvas changed this one"
        self.say("equal")

    def twin(self, root, fresh, focused):
        canvas = self.new_canvas(root, fresh)
        canvas.update(self.time)
        fresh.tree(root, canvas.root)
        if windows := [item for item in fresh.nodes if item.kind == "Window"]:
            self.target.draw(canvas)  # a window's first draw moves it inside its parent
            for item in windows:
                fresh.nodes[item].position = item.values["x"], item.values["y"]
        if root is self.roots[0]:
            if self.canvas.input.focus_visible:
                canvas.input.key_down("tab")
            canvas.input.focused = fresh.nodes.get(focused)
            for item, node in fresh.nodes.items():
                for name in item.values.keys() & {"scroll", "z_index"}:  # the focus scrolls views and raises windows
                    setattr(node, name, item.values[name])
            if self.pointer:
                canvas.input.pointer_move(self.pointer)
        return canvas

    def compare_with(self, twin, root, fresh, picture):
        with mock.patch.object(renderer, "cull"):
            expected, canvas = self.target.render(twin, clear="#445"), self.canvases[root]
        for item in root.walk():
            if node := self.live.nodes.get(item):
                boxes = [[*n.local_size, *in_its_strip(*n.to_canvas((1, 2)))] for n in (node, fresh.nodes[item])]
                assert np.allclose(*boxes, atol=1e-3), f"{item} has the size and place {boxes[0]}, not {boxes[1]}"
        self.pictures = picture, expected
        # In 3D a tilemap's overflow is in sight, and which cells are kept there depends on earlier frames.
        if root is not self.roots[2] or all(item.kind != "Tilemap" for item in root.walk()):
            error = np.abs(picture.astype(int) - expected).max(axis=2)
            assert error.max() <= LEVELS, f"{(error > LEVELS).sum()} pixels differ, by up to {error.max()}"
        has, needs = (
            np.bitwise_or.reduce([0] + [run.features for run in c.px_frame.renderer.draw_list.runs])
            for c in (canvas, twin)
        )
        assert not needs & ~has, f"its shaders have the features {has:b}, and need {needs:b}"
        hits = [each.hit_test((31.37, 27.71)) for each in (canvas, twin)]
        assert type(hits[0]) is type(hits[1]), f"{hits[0]} is hit, not {hits[1]}"
