"""A tree's locale, and a node's layout direction."""

from __future__ import annotations

from typing import Any

from pxengine.kernel.appearance import space_to_edit
from pxengine.kernel.flags import DIRECTIONS
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.mirroring import mirrors
from pxengine.kernel.schema import Handle, Tree
from pxengine.kernel.store import STORE, live, tree_at
from pxengine.kernel.tree import spread_locale
from pxengine.kernel.values import choice


def get_layout_direction(handle: Handle, /) -> str | None:
    """`"ltr"`, `"rtl"` or `"locale"` (that of `canvas.locale`), here and in the subtree; None does as the parent does.

    With `"rtl"`, children are laid out as in a mirror. Text and pictures aren't flipped.
    """
    space = live(handle).space
    return None if space is None or not space.direction else DIRECTIONS[space.direction - 1]


def set_layout_direction(handle: Handle, value: Any, /) -> None:
    direction: int = 0 if value is None else choice("layout_direction", value, DIRECTIONS) + 1
    node = live(handle)
    if direction == (0 if node.space is None else node.space.direction):
        return
    held = hold_finalizers()
    try:
        space_to_edit(node).direction = direction
        tree = tree_at(node.row)
        if tree is not None:
            for top in tree.roots if node.parent is None else [node]:
                spread_locale(tree, top)
    finally:
        allow_finalizers(held)


def is_mirrored(handle: Handle, /) -> bool:
    """Whether it lays out from right to left, by its own `layout_direction` or, once on a canvas, by inheritance."""
    return mirrors(live(handle))


def locale_of(handle: Handle) -> Any:
    """The `Locale` of a node's canvas, or None."""
    tree = tree_at(live(handle).row)
    return None if tree is None else tree.locale


def set_locale(tree: Tree, locale: Any) -> None:
    reads_rtl: bool = locale is not None and locale.rtl
    held = hold_finalizers()
    try:
        tree.locale, tree.reads_rtl = locale, reads_rtl
        for root in tree.roots:
            spread_locale(tree, root)
    finally:
        allow_finalizers(held)


def trees_with_locales() -> list[Any]:
    return [tree for tree in STORE.trees if tree is not None and tree.locale is not None]
