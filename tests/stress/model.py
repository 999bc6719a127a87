"""A scene as plain data, and the values that each of its properties may take.

`Builder` makes real nodes from it in one go, by constructors alone: the reference for a scene that got there by edits.
"""

import dataclasses
import functools
import json

import numpy as np
from pyglet.math import Mat4, Vec3

import pxengine as px

COLORS = ["red", "#3a7", "#48f8", "gold", "white", "#20283880", "transparent"]
YES_NO = [True, False]
WORDS = ["", "7", "12", "1,450", "Hi there", "office fly", "two\nlines", "a\tb", "Жук αβ", "x" * 30]
TEXTS = [*WORDS, "wraps over several short lines", "[b]bold[/b] [color=gold]gold[/color]", "[u]a[/u][img=coin]b"]
TEXTS += ["[wave]up[/wave] [size=22][mark]big[/mark][/size]"]
ALIGNS = ["start", "center", "end", "stretch"]
OPTIONS = [["a", "b"], ["one", "two", "three"], ["only"]]


@dataclasses.dataclass(frozen=True)
class Asset:
    """Stands for an object, which each `Builder` makes for itself."""

    kind: str
    key: object = None

    def __repr__(self):
        return f"<{self.kind} {self.key}>"


def assets(kind, *keys):
    return [Asset(kind, key) for key in keys]


IMAGES = [*assets("image", 0, 1, 2), *assets("frame", 0, 1, 2, 3)]
THEMES = assets("theme", "dark", "light", "pixel")
FONTS = [None, *assets("font", "pixel", "chain")]

# Lengths are seldom round: on an exact tie, float32 may round either way.
NODE = {
    "x": [0, 3, 21.3, 57.1, -9.7],
    "y": [0, 5, 17.7, 44.2, -6.1],
    "width": [0, 24, 41.3, 90, "fit", "grow"],
    "height": [0, 16, 33.7, 70, "fit", "grow"],
    "rotation": [0, 0, 90, 17],
    "scale": [1, 1.37, 0.61, (-1, 1), (1.21, 0.83), 0],
    "pivot": [(0, 0), (0.5, 0.5), (0.13, 1)],
    "anchor_min": [(0, 0), (0.11, 0.27)],
    "anchor_max": [(0, 0), (0.83, 0.27), (1, 1)],
    "dock": [None, None, "top-left", "center", "bottom-right", "top-wide", "left-tall", "fill"],
    "margin": [0, 3, (1, 2, 6, 4)],
    "min_size": [(0, 0), (31, 13)],
    "max_size": [None, (47, None), (60, 29)],
    "aspect_ratio": [None, None, 1.7],
    "grow": [None, 2],
    "align_self": [None, *ALIGNS],
    "opacity": [1, 1, 0.6, 0],
    "visible": [True, True, False],
    "clip": YES_NO,
    "z_index": [0, 1, -1, 2],
    "y_sort": YES_NO,
    "y_up": [None, None, True, False],
    "blend": ["alpha", "alpha", "additive", "multiply", "opaque"],
    "effect": [None, None, Asset("effect")],
    "deformer": [None, None, Asset("deformer")],
    "theme": [None, *THEMES],
    "disabled": [False, False, True],
    "interactive": YES_NO,
}
BOX = {
    "color": COLORS,
    "radius": [0, 6, (0, 9, 2, 30)],
    "border_width": [0, 2],
    "border_color": COLORS,
    "gradient": [None, "navy"],
    "shadow_blur": [0, 5],
    "shadow_offset": [(0, 0), (3, 2)],
}
RECT = BOX | {"fill_mode": [None, "horizontal", "radial"], "fill_amount": [1.0, 0.37, 0.0]}
IMAGE = RECT | {
    "image": [None, *IMAGES],
    "fit": [None, "contain", "cover", "tile"],
    "nine_slice": [None, 2],
    "flip_x": YES_NO,
    "flip_y": YES_NO,
    "alpha_cutoff": [0, 0.47],
    "uv_scroll": [(0, 0), (0.27, 0.1)],
}
LETTERS = {
    "text": TEXTS,
    "font": FONTS,
    "font_size": [16, 9, 12.5, 27],
    "align": ["start", "center", "right", "justify"],
    "valign": ["top", "bottom"],
    "wrap": YES_NO,
    "markup": YES_NO,
    "letter_spacing": [0, 1.5],
    "line_spacing": [1, 1.3],
    "max_lines": [None, 1, 2],
    "ellipsis": [None, True],
    "min_font_size": [None, 6],
}
PAINT = {
    "color": COLORS,
    "outline_width": [0, 0.5, 1],
    "outline_color": COLORS,
    "shadow_offset": [(0, 0), (2, 2)],
    "shadow_color": COLORS,
    "glow_radius": [0, 1],
    "gradient": [None, "teal"],
    "weight": [0, 0.3],
    "wave": [0, 2],
    "pixel_snap": YES_NO,
    "reveal": [None, 0, 2.5],
}
STACK = BOX | {"padding": [0, 4, (1, 5, 3, 2)], "align": ALIGNS}
GROUP = STACK | {
    "mask": [None, *IMAGES[1:4]],
    "blur": [0, 0, 1.3, 9],
    "backdrop_blur": [0, 0, 2.1, 11],
    "cache": YES_NO,
    "opacity": [1, 0.6, 0.3, 0],
}
SPACED = STACK | {"gap": [0, 3, (7, 1)], "justify": ["start", "center", "space-between"]}
LINE = SPACED | {"wrap": YES_NO}
WIDGET = {
    "color": [None, "teal"],
    "radius": [None, 1, 12],
    "padding": [None, 2],
    "font": FONTS,
    "font_size": [None, 10],
    "text_color": [None, "orange"],
}
GLASS = WIDGET | {"color": [None, "teal", "#20283880"], "backdrop_blur": [None, 0, 3.1]}
RANGE = WIDGET | {"value": [0, 0.3, 1], "bar_color": [None, "pink"]}
TOGGLE = WIDGET | {"text": WORDS, "checked": YES_NO}
FIELD = WIDGET | {"text": WORDS[:6], "placeholder": ["", "hint"], "read_only": YES_NO}
SCROLL = {"scroll": [(0, 0), (11, 23), (500, 500)], "bar_width": [None, 0, 3], "color": COLORS}
CAMERA = {
    "x": [0, 31.3, 301.7],
    "y": [0, 23.1, 203.3],
    "rotation": [0, 0, 23],
    "zoom": [1, 0.43, 2.1],
    "enabled": [True, True, False],
    "priority": [0, 1],
    "bounds": [None, (0.2, 0.1, 300, 200)],
    "pixel_perfect": YES_NO,
}
LAYER = {
    "order": [0, -1, 1],
    "parallax": [1, (0.53, 1), 0],
    "repeat": [(0, 0), (0, 0), (71, 0), (97, 83)],
    "screen_fixed": [False, False, True],
}
PARTICLES = {
    "image": [None, *IMAGES],
    "face_motion": YES_NO,
    "size_over_life": [1, (0.3, 2.1)],
    "opacity_over_life": [1, (1, 0.2)],
    "color_over_life": ["white", ("gold", "red")],
}
BILLBOARD = {
    "location": [(0, 0, 0.31), (0.41, 0.23, -0.53), (-0.37, -0.19, 0.71), (0.1, 0.2, 9)],  # the last is behind the eye
    "facing": ["camera", "upright", "direction"],
    "up": [(0, 1, 0), (0.3, 1, 0.1)],
    "direction": [(0, 0, 1), (0.7, 0.1, 1)],
    "pixels_per_unit": [None, 43],
    "constant_size": YES_NO,
}
TILE_LAYER = {"visible": YES_NO, "opacity": [1, 0.5], "offset": [(0, 0), (3, 5)], "parallax": [1, 0.53]}
MAP_SIDE = 70  # cells: three chunks
LENS = Mat4.perspective_projection(4 / 3, 0.1, 100, fov=50)
EYES = [Mat4.look_at(Vec3(*eye), Vec3(), Vec3(0, 1, 0)) for eye in [(0.3, 0.2, 2.1), (1.7, 0.4, 1.3), (-0.5, 0, -2.3)]]
IN_3D = {
    "view": EYES,
    "projection": [LENS, Mat4.orthogonal_projection(-1.3, 1.3, -1, 1, 0.1, 100)],
    "model": [Mat4(), Mat4.from_rotation(0.6, Vec3(0, 1, 0))],
    "pixels_per_unit": [100, 71],
}


@dataclasses.dataclass(frozen=True)
class Kind:
    make: object
    own: dict  # its properties, besides those of every node
    first: dict = dataclasses.field(default_factory=dict)  # what it starts with
    holds: bool = True  # whether the test gives it children
    users: tuple = ()  # what input may change, or layout clamp

    @functools.cached_property
    def values(self):
        return NODE | self.own


def _row():
    return px.PxTextNode(height=14, font_size=11)


def _bind(row, index):
    row.text = f"row {index}"


def _tabs(**values):
    return px.PxTabs({"a": px.PxLabel("first"), "b": px.PxRectNode(size=(30, 9))}, **values)


def _dots(node, visible):
    node.emit(np.array([(0, 0), (9, 4), (30, 30)]), size=(5, 5))


def _own_drawing(info):
    with (batch := px.PxRectBatch()).begin(info.matrix):
        batch.draw(0, 0, 9, info.size.y, "cyan")


SIZED, VIEW = {"width": 41.3, "height": 33.7}, {"width": 90, "height": 70}
KINDS = {
    "Node": Kind(px.PxNode2D, {}),
    "Rect": Kind(px.PxRectNode, RECT, SIZED),
    "Image": Kind(px.PxImageNode, IMAGE, {"image": IMAGES[0]}),
    "Text": Kind(px.PxTextNode, LETTERS | PAINT, {"text": "12", "images": Asset("images")}),
    "SharedText": Kind(px.PxTextNode, LETTERS | {"material": [None, *assets("material", 0, 1)]}, {"text": "Hi there"}),
    "Row": Kind(px.PxRow, LINE),
    "Column": Kind(px.PxColumn, LINE),
    "Grid": Kind(px.PxGrid, SPACED | {"columns": [1, 2, 3]}),
    "Stack": Kind(px.PxStack, STACK),
    "Group": Kind(px.PxGroup, GROUP, {"cache": True}),
    "ScrollView": Kind(
        px.PxScrollView,
        SCROLL | {"scroll_axes": ["vertical", "horizontal", "both"], "gap": [0, 9], "padding": [0, 21]},
        SIZED,
        users=("scroll",),
    ),
    "VirtualList": Kind(
        functools.partial(px.PxVirtualList, bind_row=_bind, create_row=_row, row_height=14),
        SCROLL | {"count": [0, 3, 40]},
        VIEW | {"count": 40},
        holds=False,
        users=("scroll",),
    ),
    "Panel": Kind(px.PxPanel, GLASS | {"vertical": YES_NO, "style": [None, "inset"]}),
    "Window": Kind(px.PxWindow, WIDGET | {"title": WORDS, "closable": YES_NO}, users=("x", "y", "visible", "z_index")),
    "Label": Kind(px.PxLabel, LETTERS | {"style": [None, "title", "caption"]}, {"text": "7"}),
    "Button": Kind(px.PxButton, WIDGET | {"text": WORDS, "icon": [None, *IMAGES], "style": [None, "primary"]}),
    "Checkbox": Kind(px.PxCheckbox, TOGGLE, holds=False, users=("checked",)),
    "Switch": Kind(px.PxSwitch, TOGGLE, holds=False, users=("checked",)),
    "Slider": Kind(px.PxSlider, RANGE, holds=False, users=("value",)),
    "ProgressBar": Kind(px.PxProgressBar, RANGE | {"text": WORDS}, holds=False),
    "Dial": Kind(px.PxDial, RANGE | {"text": WORDS}, holds=False),
    "Dropdown": Kind(px.PxDropdown, WIDGET | {"options": OPTIONS}, {"options": OPTIONS[1]}, False, ("index",)),
    "RadioGroup": Kind(
        px.PxRadioGroup, WIDGET | {"options": OPTIONS, "vertical": YES_NO}, {"options": OPTIONS[0]}, False, ("index",)
    ),
    "TextField": Kind(px.PxTextField, FIELD | {"password": YES_NO}, holds=False, users=("text", "selection")),
    "TextArea": Kind(px.PxTextArea, FIELD | {"rows": [1, 3]}, holds=False, users=("text", "selection")),
    "Tabs": Kind(_tabs, WIDGET | {"index": [0, 1]}, holds=False, users=("index",)),
    "ChatLog": Kind(
        functools.partial(px.PxChatLog, bar_width=0, interactive=False),  # its scrolling is by estimates
        {"messages": [[], WORDS[1:3], TEXTS], "font_size": [None, 9], "markup": YES_NO, "interactive": [False]},
        VIEW,
        holds=False,
    ),
    "Aggregate": Kind(functools.partial(px.PxAggregateNode, _dots), {"cached": YES_NO, "color": COLORS}),
    "CustomDraw": Kind(functools.partial(px.PxCustomDrawNode, _own_drawing), {}, {"height": 16}),
    "World": Kind(px.PxWorld, {}, {"dock": "fill"}),
    "Camera2D": Kind(px.PxCamera2D, CAMERA, holds=False),
    "Layer": Kind(px.PxLayer, LAYER),
    "Billboard": Kind(px.PxBillboard, BILLBOARD, SIZED),
    "Particles": Kind(None, PARTICLES),
    "Tilemap": Kind(None, {}, holds=False),
    "Scene": Kind(None, {}, holds=False),
}
LASTING = list(KINDS)  # the rest are in a scene for one step only
KINDS["Dialog"] = Kind(px.PxDialog, GLASS | {"title": WORDS, "text": TEXTS[:11], "buttons": [[], *OPTIONS]})
KINDS["Tooltip"] = Kind(functools.partial(px.PxTooltip, delay=0), {"text": TEXTS[1:11]})
IN_FILES = [
    "Node",
    "Rect",
    "Text",
    "Row",
    "Column",
    "Grid",
    "Stack",
    "Group",
    "Panel",
    "Label",
    "Button",
    "ProgressBar",
]
_DOCKED = ("anchor_min", "anchor_max", "pivot")


@dataclasses.dataclass(eq=False)
class Item:
    kind: str
    name: str
    values: dict
    parent: "Item | None" = None
    children: list = dataclasses.field(default_factory=list)
    layers: list = dataclasses.field(default_factory=list)  # of a tilemap: (cells, values)
    file: "Item | None" = None  # of a scene: the tree that its file holds
    age: float = 0.0  # of particles: the seconds that they have spent on a canvas

    def __repr__(self):
        return self.name

    def walk(self):
        return [self, *(below for child in self.children for below in child.walk())]

    def move(self, parent, index=None):
        if self.parent:
            self.parent.children.remove(self)
        if parent:
            parent.children.insert(len(parent.children) if index is None else index, self)
        self.parent = parent

    def set(self, name, value):
        """Returns the assignments that do the same to a node."""
        if name == "screen_fixed" and value != self.values.get(name, False):
            self.set("dock", "fill" if value else "top-left")
            self.set("y_up", False if value else None)
        if name == "dock":
            self.values = {key: old for key, old in self.values.items() if key not in _DOCKED}
        if (name, value, self.kind) == ("dock", None, "Billboard"):  # a new one's pivot is its middle
            self.values["pivot"] = (0, 0)
        if name == "order":  # a layer's word for it
            self.values["z_index"] = value
        else:
            self.values[name] = value
        return {name: value} | (dict.fromkeys(_DOCKED, (0, 0)) if (name, value) == ("dock", None) else {})

    def outline(self, depth=0):
        lines = [f"{'  ' * depth}{self.name} {self.values}"]
        return "\n".join(lines + [child.outline(depth + 1) for child in [*self.children, *filter(None, [self.file])]])

    def toml(self, path="scene"):
        lines = [f"{key} = {json.dumps(value)}" for key, value in self.values.items()]
        head = ["version = 1", "[scene]"] if path == "scene" else [f"[{path}]", f'type = "{self.kind}"']
        return "\n".join(head + lines + [child.toml(f"{path}.{child.name}") for child in self.children])


def fits_a_file(value):
    return value is not None and not isinstance(value, Asset) and (not isinstance(value, tuple) or None not in value)


def pixels(seed, width, height):
    return np.random.default_rng(seed).integers(60, 256, (height, width, 4), np.uint8)


@functools.cache
def _constant(asset):
    """What no step changes, and is slow to make."""
    if asset.kind == "theme":  # a transition would make the picture depend on when a state changed
        return px.PxTheme(getattr(px.PxTheme, asset.key)(), transition=0)
    if asset.kind == "font":
        return px.PxMsdfFont.pixel() if asset.key == "pixel" else [px.PxMsdfFont.pixel(), px.PxMsdfFont.default()]
    return px.PxEffect.tint("lime", amount=0.5) if asset.kind == "effect" else px.PxDeformer("wave", amount=2)


def _given(node, values):
    for name in sorted(values, key=lambda name: name != "dock"):
        setattr(node, name, values[name])
    return node


class Builder:
    """Makes nodes from items. `images` holds the seed of each image's pixels, and `materials` each one's values."""

    def __init__(self, folder, images, materials):
        self.folder, self.images, self.materials = folder, images, materials
        self.nodes, self._made = {}, {}

    def value(self, value):
        if not isinstance(value, Asset):
            return value
        if value not in self._made:
            self._made[value] = self._make(value)
        return self._made[value]

    def image_pixels(self, key):
        return pixels(self.images[key], 12 + 8 * key, 16)

    def _make(self, asset):
        match asset.kind:
            case "image":  # mipmaps give the last a texture of its own
                return px.PxImage(self.image_pixels(asset.key), mipmaps=asset.key == 2)
            case "images":
                return {"coin": self.value(IMAGES[1])}
            case "sheet":
                rects = {str(i): (10 * i, 0, 7 + i, 14 - i) for i in range(4)}
                sheet = px.PxSpriteSheet(pixels(9, 40, 14), rects)
                sheet.add_clip("walk", list(rects), fps=4)
                return sheet
            case "frame":
                return self.value(Asset("sheet"))[str(asset.key)]
            case "material":
                return px.PxMsdfTextMaterial(**self.materials[asset.key])
        return _constant(asset)

    def path(self, item):
        return self.folder / f"{item.name}.toml"

    def node(self, item):
        """The item's node, without its children."""
        values = {name: self.value(value) for name, value in item.values.items()}
        if item.kind == "Scene":
            node = _given(px.load_scene(self.path(item)), values)
        elif item.kind == "Particles":
            node = px.PxParticleNode(seed=1, lifetime=(0.3, 4), speed=(5, 30), gravity=(0, 9), spin=(-90, 90))
            node.burst(9, at=(3.1, 4.3))  # before `y_up` can turn them
            _given(node, values).advance(item.age)
        elif item.kind == "Tilemap":
            tiles = px.PxTileset(pixels(5, 32, 8), 8, filter="linear")
            node = px.PxTilemap(MAP_SIDE, MAP_SIDE, 8, tilesets=tiles, **values)
            for number, (cells, options) in enumerate(item.layers):
                node.add_layer(str(number), **options).set_tiles(0, 0, cells)
        else:
            node = KINDS[item.kind].make(**values)
        self.nodes[item] = node
        return node

    def tree(self, item, node=None):
        """The item's node, with all under it."""
        node = self.nodes[item] = node or self.node(item)
        for child in item.children:
            node.add(self.tree(child))
        return node
