"""The node types that a file may name, and what can be said of each."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import numpy as np

import pxengine as px
from pxengine.animation.interpolation import PxFixedStepNode
from pxengine.kernel import appearance, flags
from pxengine.kernel.text_properties import label_of
from pxengine.nodes.bindings import Children, bindings_of
from pxengine.nodes.fps import PxFpsTextNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.subclasses import settable
from pxengine.nodes.text import PxTextNode
from pxengine.ui.theme.themed import follows_theme
from pxengine.world.layer import PxLayer
from pxengine.world.tiles.layer import PxMapLayer
from pxengine.world.tiles.tilemap import PxTilemap

Kind = type[PxNode2D]
T = TypeVar("T")

FREE_FORM = ("data", "drag_payload")  # any value at all, so a table there is never a child
# Setting one of these changes what other properties read, so each is settled before those.
LEADING = (
    "theme", "style", "material", "image", "nine_slice", "use_frame_pivot", "screen_fixed", "dock",
    "options", "min", "max", "step", "value", "columns", "rows", "items",
)  # fmt: skip
USERS = ("scroll", "selection")  # where the user has got to, which depends on the content
_ALIASES = frozenset({"parent", "children", "position", "size", "anchor", "min_size", "max_size", *USERS})
_DERIVED: dict[Kind, set[str]] = {PxFpsTextNode: {"text"}, PxLayer: {"z_index"}, PxFixedStepNode: {"alpha"}}
_DERIVED |= {px.PxKeyButton: {"text"}, px.PxTable: {"selected"}}

# On a user's class, these words may mean anything.
_ASSETS = {"mask": (px.PxGroup, "images"), "svg": (px.PxSvgNode, "images"), "mesh": (px.PxMeshView, "models")}

OPENING = (px.PxDialog, px.PxMenu, px.PxToast)  # while one is open, it is away in the canvas's overlay

registered: dict[str, Kind] = {}


def per_kind(function: Callable[[Kind], T]) -> Callable[[Kind], T]:
    """`functools.cache`, whose own types refuse a class as an argument."""
    return cast("Callable[[Kind], T]", functools.cache(function))


def short_name(kind: Kind) -> str:
    """`Rect` for `PxRectNode`."""
    return kind.__name__.removeprefix("Px").removesuffix("Node").removesuffix("2D")


_FIRST: tuple[Kind, ...] = (
    px.PxAggregateNode, px.PxBillboard, px.PxButton, px.PxCamera2D, px.PxChatLog, px.PxCheckbox, px.PxColumn,
    px.PxCustomDrawNode, px.PxDial, px.PxDialog, px.PxDropdown, px.PxFixedStepNode, px.PxFpsTextNode, px.PxGrid,
    px.PxImageNode, px.PxLabel, px.PxLayer, px.PxNode2D, px.PxPanel, px.PxParticleNode, px.PxProgressBar,
    px.PxRadioGroup, px.PxRectNode, px.PxRow, px.PxScrollView, px.PxSlider, px.PxStack, px.PxSurface, px.PxSwitch,
    px.PxTabs, px.PxTextArea, px.PxTextField, px.PxTextNode, px.PxTilemap, px.PxTooltip, px.PxVirtualList, px.PxWidget,
    px.PxWindow, px.PxWorld,
)  # fmt: skip
_LATER: tuple[Kind, ...] = (  # a game may have registered a `Menu` or a `Path` of its own before these came
    px.PxKeyButton, px.PxMenu, px.PxNumberField, px.PxTable, px.PxToast, px.PxToggleButton, px.PxTree, px.PxZoomView,
    px.PxLine, px.PxPath, px.PxPlot, px.PxSvgNode, px.PxMeshView, px.PxGroup, px.PxStick,
)  # fmt: skip
_NAMED = {short_name(kind): kind for kind in _FIRST + _LATER}
RESERVED = frozenset(map(short_name, _FIRST))


def known() -> dict[str, Kind]:
    """A user's class takes a name from one of ours, which is then known by its full name."""
    return _NAMED | {_NAMED[name].__name__: _NAMED[name] for name in registered if name in _NAMED} | registered


def named(name: str) -> Kind | None:
    """By its name in files, or its class's name, in any letter case."""
    kinds, folded = known(), name.casefold()
    loosely = (kind for key, kind in kinds.items() if folded in (key.casefold(), kind.__name__.casefold()))
    return kinds.get(name) or next(loosely, None)


def name_of(kind: Kind) -> str | None:
    return next((name for name, each in known().items() if each is kind), None)


@per_kind
def arguments(kind: Kind) -> dict[str, bool]:
    """The constructor's named arguments, and whether each is required."""
    if issubclass(kind, PxTilemap):
        return {"map": True}
    found = list(inspect.signature(kind.__init__).parameters.values())[1:]
    return {p.name: p.default is p.empty for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


@per_kind
def keywords(kind: Kind) -> frozenset[str]:
    """What a file may set."""
    extra = {"animation"} if issubclass(kind, px.PxImageNode) else set()
    return frozenset({*settable(kind), *arguments(kind), *extra}) - {"parent", "children"}


@per_kind
def properties(kind: Kind) -> tuple[str, ...]:
    """The properties that between them hold a node's state, with no two names for one thing, the leading first."""
    derived = {name for owner, names in _DERIVED.items() if issubclass(kind, owner) for name in names}
    names = settable(kind) - _ALIASES - derived
    return (*(name for name in LEADING if name in names), *sorted(names.difference(LEADING)))


def section_of(kind: Kind, name: str) -> str | None:
    """The kind of asset that a property takes, going by its name."""
    if name in _ASSETS and issubclass(kind, _ASSETS[name][0]):
        return _ASSETS[name][1]
    word = name.rpartition("_")[2].replace("icon", "image")
    return f"{word}s" if word in ("font", "image", "effect", "material", "theme") else None


def read(node: PxNode2D, name: str) -> Any:
    """A property as the node itself was given it, not as it inherits or makes it."""
    if follows_theme(node, name):
        return None
    if name == "messages" and isinstance(node, px.PxChatLog):
        return node.px_saved_messages()[0]
    if name == "disabled":
        return bool(appearance.input_bits(node) & flags.DISABLED)
    if isinstance(node, PxTextNode):
        if name == "material":
            return None if label_of(node).owns_paint else node.px_material
        if name == "reveal" and node.reveal_speed:
            return 0.0
    return getattr(node, name)


def same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, px.PxMessage) and isinstance(b, px.PxMessage):  # in any locales
        return a.px_source == b.px_source
    if isinstance(a, px.PxSpan) and isinstance(b, px.PxSpan):
        return same(vars(a), vars(b))
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, (list, tuple)) and isinstance(b, (list, tuple)):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b, equal_nan=all(np.asarray(each).dtype.kind == "f" for each in (a, b)))
    return bool(a == b)


def own_children(node: PxNode2D) -> tuple[PxNode2D, ...]:
    """The children that aren't parts of the node itself."""
    if isinstance(node, PxTilemap):
        return tuple(c for c in node.children if not isinstance(c, PxMapLayer) and c is not node.px_backdrop)
    if isinstance(node, (px.PxVirtualList, px.PxChatLog)):
        return ()
    bound = bindings_of(node).get("children")
    rows = set(bound.rows.values()) if isinstance(bound, Children) and bound.origin else ()  # the file has their model
    return tuple(child for child in node.children if child not in rows)
