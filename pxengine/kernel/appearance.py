"""The properties that say whether, when and how strongly a node shows, and whether it takes input."""

from __future__ import annotations

import reprlib
from typing import Any, Final

import cython

from pxengine.core import check
from pxengine.kernel.affine import identity
from pxengine.kernel.flags import (
    BLEND_SHIFT,
    BLENDS,
    CLIPPING,
    CLIPS,
    DISABLED,
    DRAWS,
    FOCUSABLE,
    HAS_SPACE,
    HIDDEN,
    INTERACTIVE,
    IS_IMAGE,
    KEYS_ONLY,
    NEW_PIECES,
    OFF,
    PICKABLE,
    STALE_BOX,
    STALE_MOTION,
    UNSEEN,
    WEARS_PAINT,
)
from pxengine.kernel.hierarchy import switch_off
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.marks import mark_moved, mark_order, mark_resized, mark_stale
from pxengine.kernel.pictures import show_again
from pxengine.kernel.roles import set_role
from pxengine.kernel.schema import Clip, Handle, Record, Space
from pxengine.kernel.store import STORE, live, outer_space, own_extras, tree_at
from pxengine.kernel.transforms import restate_children
from pxengine.kernel.tree import give_space
from pxengine.kernel.values import choice, color_word, flag, fraction, integer, rgba

# pyglet's names for the system's cursors.
CURSORS: Final[tuple[str, ...]] = (
    "default", "hand", "text", "crosshair", "help", "no", "wait", "wait_arrow", "size", "size_left_right",
    "size_up_down", "size_up", "size_up_right", "size_right", "size_down_right", "size_down", "size_down_left",
    "size_left", "size_up_left",
)  # fmt: skip


@cython.cfunc
def space_to_edit(node: Record) -> Space:
    """The node's space, made if need be, and marked to be composed again."""
    held = hold_finalizers()
    try:
        mark_moved(node.row)
        return give_space(node)
    finally:
        allow_finalizers(held)


def get_opacity(handle: Handle, /) -> float:
    """From 0 to 1; it multiplies down the tree."""
    return float(STORE.opacity[live(handle).row])


def set_opacity(handle: Handle, value: Any, /) -> None:
    opacity = fraction("opacity", value)
    fade_to(live(handle).row, opacity)


@cython.cfunc
def fade_to(row: int, opacity: float) -> None:
    if opacity != STORE.opacity[row]:
        STORE.opacity[row] = opacity
        if STORE.state[row] & HAS_SPACE:
            mark_moved(row)
        else:
            mark_stale(row, STALE_MOTION)


def get_color(handle: Handle, /) -> Any:
    """The fill, read back as (r, g, b, a) from 0 to 255; white at first. It tints pictures and instances."""
    return rgba(STORE.color[live(handle).row])


def set_color(handle: Handle, value: Any, /) -> None:
    word = color_word("color", value)
    color_to(live(handle).row, word)


@cython.cfunc
def color_to(row: int, word: int) -> None:
    if word != STORE.color[row]:
        STORE.color[row] = word
        mark_stale(row, STALE_MOTION)


def get_visible(handle: Handle, /) -> bool:
    """False hides the node and its subtree."""
    return not STORE.state[live(handle).row] & HIDDEN


def set_visible(handle: Handle, value: Any, /) -> None:
    visible = flag("visible", value)
    show(live(handle), visible)


@cython.cfunc
def show(node: Record, visible: bool) -> None:
    if visible == (STORE.state[node.row] & HIDDEN != 0):
        STORE.state[node.row] ^= HIDDEN
        mark_order(node if node.parent is None else node.parent)
        outer = outer_space(node)
        if outer is not None and outer.flex is not None:  # a hidden node takes no room
            mark_resized(node.row)


def get_z_index(handle: Handle, /) -> int:
    """Siblings draw from the lowest to the highest, and in tree order where equal."""
    return int(STORE.z_index[live(handle).row])


def set_z_index(handle: Handle, value: Any, /) -> None:
    z_index = integer("z_index", value)
    raise_to(live(handle), z_index)


@cython.cfunc
def raise_to(node: Record, z_index: int) -> None:
    if z_index != STORE.z_index[node.row]:
        STORE.z_index[node.row], outer = z_index, outer_space(node)
        if outer is not None:
            outer.has_keys = True
            mark_order(node.parent)


def get_clip(handle: Handle, /) -> bool:
    """Whether the node's children and text are cut to its box, rounded corners included."""
    return live(handle).flags & CLIPS != 0


def set_clip(handle: Handle, value: Any, /) -> None:
    clips = flag("clip", value)
    clip_to(live(handle), clips)


@cython.cfunc
def clip_to(node: Record, clips: bool) -> None:
    if clips != (node.flags & CLIPS != 0):
        clip, space = Clip(), space_to_edit(node)
        clip.space, clip.forward, clip.inverse = space, identity(), identity()
        clip.box = clip.radii = (0.0, 0.0, 0.0, 0.0)
        space.own_clip = clip if clips else None
        node.flags ^= CLIPS
        set_role(node.row, CLIPPING, clips)


def get_y_sort(handle: Handle, /) -> bool:
    """Whether children with the same `z_index` draw by the y of their pivots, the lowest on screen last."""
    space = live(handle).space
    return space is not None and space.y_sort


def set_y_sort(handle: Handle, value: Any, /) -> None:
    sorts = flag("y_sort", value)
    if sorts != get_y_sort(handle):
        space = space_to_edit(live(handle))
        space.y_sort = sorts
        restate_children(space)


def get_y_up(handle: Handle, /) -> bool | None:
    """Whether y counts up from the bottom of the box, here and in the subtree; None does as the parent does.

    Pictures and text stay upright, and rotation stays clockwise.
    """
    space = live(handle).space
    return None if space is None or not space.y_choice else space.y_choice > 0


def set_y_up(handle: Handle, value: Any, /) -> None:
    y_choice: int = 0 if value is None else 1 if flag("y_up", value) else -1
    node = live(handle)
    if y_choice != (0 if node.space is None else node.space.y_choice):
        space_to_edit(node).y_choice = y_choice


def get_time_scale(handle: Handle, /) -> float:
    """How fast time runs for the node and its subtree; 0 freezes animations and tweens. It multiplies down."""
    return live(handle).extras.time_scale


def set_time_scale(handle: Handle, value: Any, /) -> None:
    scale: float = check.number("time_scale", value, 0, 1e6)
    if scale != live(handle).extras.time_scale:
        outer_time: float = handle.px_outer_time()  # type: ignore[attr-defined]
        extras = own_extras(live(handle))
        extras.time_offset += (extras.time_scale - scale) * outer_time  # the node's time doesn't jump
        extras.time_scale = scale
        space_to_edit(live(handle))


def get_blend(handle: Handle, /) -> str:
    """How what the node itself draws meets what is under it: `alpha`, `premultiplied`, `additive`, `multiply`
    or `opaque`.
    """
    return BLENDS[live(handle).flags >> BLEND_SHIFT & 7]


def set_blend(handle: Handle, value: Any, /) -> None:
    blend, node = choice("blend", value, BLENDS), live(handle)
    if blend != node.flags >> BLEND_SHIFT & 7:
        node.flags = node.flags & ~(7 << BLEND_SHIFT) | blend << BLEND_SHIFT
        mark_stale(node.row, STALE_BOX)
        if node.flags & (IS_IMAGE | WEARS_PAINT) == IS_IMAGE:  # it may have to read its pixels another way
            show_again(node)


def get_effect(handle: Handle, /) -> Any:
    """GLSL that recolours the node and its subtree, down to any node with an effect of its own; or None."""
    return live(handle).extras.effect


def get_deformer(handle: Handle, /) -> Any:
    """What bends the node's own picture, or None. Layout and hit-testing see the unbent box."""
    return live(handle).extras.deformer


def set_shaders(handle: Handle, effect: Any, deformer: Any) -> None:
    """`PxNode2D` checks them: their classes are `render`'s."""
    node = live(handle)
    if effect is not node.extras.effect or deformer is not node.extras.deformer:
        mark_stale(node.row, STALE_BOX)
        if node.space is not None:
            mark_moved(node.row)
        extras = own_extras(node)
        extras.effect, extras.deformer = effect, deformer


def set_draw_callback(handle: Handle, callback: Any) -> None:
    """Have `callback(projection)` called in place of a box. It must not keep the handle alive."""
    node = live(handle)
    own_extras(node).callback = callback
    mark_stale(node.row, STALE_BOX)


def set_pieces(handle: Handle, records: Any, features: int, few_change: bool) -> None:
    """Make a node draw a contiguous array of `core.pieces.PIECE`, whose images the caller keeps alive.

    The array is read at the next draw. If `few_change`, it is compared with the last and only changes are uploaded.
    """
    node = live(handle)
    extras = own_extras(node)
    extras.pieces, extras.piece_features, extras.few_change = records, features, few_change
    node.flags |= NEW_PIECES
    STORE.state[node.row] |= DRAWS
    mark_stale(node.row, STALE_BOX | STALE_MOTION)


@cython.cfunc
def _set_state(handle: Handle, bit: int, on: bool) -> None:
    row = live(handle).row
    if on != (STORE.state[row] & bit != 0):
        STORE.state[row] ^= bit
        tree = tree_at(row)
        if tree is not None:
            tree.targets, tree.hit_version = None, tree.hit_version + 1


def get_interactive(handle: Handle, /) -> bool:
    """Whether the pointer can hit the node's box. False at first: it then blocks nothing."""
    return bool(STORE.state[live(handle).row] & INTERACTIVE)


def set_interactive(handle: Handle, value: Any, /) -> None:
    _set_state(handle, INTERACTIVE, flag("interactive", value))


def get_pickable(handle: Handle, /) -> bool:
    """Whether `PxWorld.pick` can find the node; False at first."""
    return bool(STORE.state[live(handle).row] & PICKABLE)


def set_pickable(handle: Handle, value: Any, /) -> None:
    _set_state(handle, PICKABLE, flag("pickable", value))


def set_unseen(handle: Handle) -> None:
    """Say that moving a node, which draws nothing, counts as no layout."""
    _set_state(handle, UNSEEN, True)


def get_focusable(handle: Handle, /) -> Any:
    """Whether a press, Tab, the arrows and the gamepad can focus the node; or `"keys"`, for all but a press."""
    bits: int = live(handle).input
    return "keys" if bits & KEYS_ONLY else bool(bits & FOCUSABLE)


def set_focusable(handle: Handle, value: Any, /) -> None:
    if isinstance(value, str) and value != "keys":
        raise TypeError(f'focusable must be True, False or "keys", not {reprlib.repr(value)}')
    bits = FOCUSABLE | KEYS_ONLY if isinstance(value, str) else FOCUSABLE if flag("focusable", value) else 0
    set_input_bits(handle, FOCUSABLE | KEYS_ONLY, bits)


def get_disabled(handle: Handle, /) -> bool:
    """True if it was set here or on an ancestor. Such a node still blocks the pointer, but takes no input."""
    return live(handle).input & OFF != 0


def set_disabled(handle: Handle, value: Any, /) -> None:
    off = flag("disabled", value)
    live(handle)
    switch_off(handle, DISABLED, off)


def input_bits(handle: Handle) -> int:
    """`Record.input`; 0 for a destroyed node."""
    return handle.px_record.input if handle.px_record.row else 0


@cython.ccall
def set_input_bits(handle: Handle, mask: int, bits: int) -> bool:
    """Replace the bits under `mask`. Returns whether that changed any."""
    node = live(handle)
    old: int = node.input
    node.input = old & ~mask | bits
    return node.input != old


def get_cursor(handle: Handle, /) -> str | None:
    """The pointer's shape over the node, such as `"hand"`, `"text"` or `"size"`; None leaves it to the parent."""
    index: int = live(handle).input >> 8
    return CURSORS[index - 1] if index else None


def set_cursor(handle: Handle, value: Any, /) -> None:
    index: int = 0 if value is None else choice("cursor", value, CURSORS) + 1
    node = live(handle)
    node.input = node.input & 0xFF | index << 8
