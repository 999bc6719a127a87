"""Handles: parents and children, and what is handed down at once, which is the theme and being disabled.

Each edit first changes the structure, with finalizers held, and only then calls the methods that subclasses override.
A tree that nothing refers to any more is freed at the next layout.
"""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any, TypeVar

import cython

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.kernel.c_types import weak_reference
from pxengine.kernel.flags import (
    DISABLED,
    NAMED,
    OFF,
    ON_ADOPT,
    ON_ADOPTABLE,
    ON_LOST,
    ON_RELEASE,
    ON_REPARENTED,
    ON_THEME,
    UNDER_DISABLED,
)
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.schema import DROPPED, Handle, Record, Tree
from pxengine.kernel.store import (
    NO_NODE,
    STORE,
    first_child,
    is_within,
    live,
    next_sibling,
    next_under,
    record_at,
    tree_at,
)
from pxengine.kernel.tree import free, join, link, plant, rename, unlink
from pxengine.kernel.values import integer

NodeT = TypeVar("NodeT", bound=Handle)


@cython.cfunc
def bind(handle: Handle, node: Record) -> None:
    handle.px_record, node.handle = node, weak_reference(handle, node)


@cython.cfunc
def blank_handle(cls: Any) -> Handle:
    handle: Handle = Handle.__new__(cls)
    handle.px_painted = handle.px_outfit = None
    handle.px_record, handle.px_kind, handle.px_parent, handle.px_children = NO_NODE, cls.px_class, None, None
    handle.px_own_theme = handle.px_theme = handle.px_hooks = handle.data = None
    return handle


@cython.ccall
def free_dropped() -> None:
    """Free the trees whose handles have been collected."""
    while DROPPED:
        node: Record = DROPPED.pop()
        if node.row and node.parent is None and node.handle() is None:
            _free(node)


@cython.cfunc
def _free(top: Record) -> None:
    held = hold_finalizers()
    try:
        kept: list[Any] = []  # until the structure is whole again, as dropping a reference may run a finalizer
        node: Record | None = top
        while node is not None:
            handle: Handle | None = None if node.handle is None else node.handle()
            if handle is not None:
                kept.append(handle)
                for held_by_it in (
                    handle.px_children,
                    handle.px_own_theme,
                    handle.px_theme,
                    handle.px_hooks,
                    handle.data,
                ):
                    if held_by_it is not None:
                        kept.append(held_by_it)
                handle.px_record, handle.px_parent, handle.px_children = NO_NODE, None, None
                handle.px_own_theme = handle.px_theme = handle.px_hooks = handle.data = None
            node.handle = None
            node = next_under(node, top)
        kept.append(free(top))
    finally:
        allow_finalizers(held)


@cython.ccall
def node_at(row: int) -> Any:
    """The handle of a live row; a node made in bulk gets one now. None if its tree has been dropped."""
    node = record_at(row)
    if node.handle is not None:
        return node.handle()
    parent: Handle | None = None if node.parent is None else node.parent.handle()
    if parent is None:
        return None
    held = hold_finalizers()
    try:
        handle = blank_handle(node.extras.bulk_class)
        bind(handle, node)
        _hold(parent, handle)
        handle.px_theme = parent.px_theme
        node.input = node.input & ~UNDER_DISABLED | (UNDER_DISABLED if parent.px_record.input & OFF else 0)
        return handle
    finally:
        allow_finalizers(held)


@cython.cfunc
def _hold(parent: Handle, child: Handle) -> None:
    if parent.px_children is None:
        parent.px_children = {}
    parent.px_children[child.px_record.row], child.px_parent = child, parent


def row_of(handle: Handle, /) -> int:
    """The node's row, for the kernel's functions. It raises `PxError` if the node has been destroyed."""
    return live(handle).row


def is_destroyed(handle: Handle, /) -> bool:
    """Whether `destroy` was called on the node or on an ancestor."""
    return handle.px_record.row == 0


def tree_for(handle: Handle) -> Tree:
    """The node's tree, which starts now at its root if it has none."""
    free_dropped()
    node = live(handle)
    tree = tree_at(node.row)
    if tree is not None:
        return tree
    while node.parent is not None:
        node = node.parent
    held = hold_finalizers()
    try:
        return plant(node)
    finally:
        allow_finalizers(held)


def add_root(tree: Tree, handle: Handle) -> None:
    """Give a tree a further root, drawn above the others. The node must be in no tree."""
    held = hold_finalizers()
    try:
        tree.roots.append(live(handle))
        join(tree, live(handle))
    finally:
        allow_finalizers(held)


def root_of(handle: Handle) -> Any:
    tree = tree_at(handle.px_record.row)
    if tree is not None and len(tree.roots) == 1:
        root: Record = tree.roots[0]
        return root.handle() or handle
    while handle.px_parent is not None:
        handle = handle.px_parent
    return handle


@cython.ccall
def check_child(parent: Handle, candidate: Any) -> None:
    """Raise if `candidate` can't become a child."""
    if not isinstance(candidate, Handle):
        raise TypeError(f"a child must be a node, not {reprlib.repr(candidate)}")
    child: Handle = candidate
    if child.px_kind.hooks & ON_ADOPTABLE:
        candidate.px_check_adoptable()  # type: ignore[attr-defined]
    node = child.px_record
    if not parent.px_record.row or not node.row:
        raise PxError("a destroyed node can't be a parent or a child")
    if child is parent or (first_child(node) is not None and is_within(parent.px_record, node)):
        raise ValueError(f"{child!r} can't go under {parent!r}: that would make a cycle")


@cython.ccall
def add(self: Handle, child: NodeT) -> NodeT:
    """Make `child` the last child, taking it from any other parent, and return it."""
    check_child(self, child)
    move(child, self, None)
    return child


@cython.ccall
def insert(self: Handle, index: Any, child: NodeT) -> NodeT:
    """Put `child` at `index` among the other children, as `list.insert` would, and return it."""
    place = integer("index", index)
    check_child(self, child)
    handle: Handle = child
    move(handle, self, _sibling_at(self.px_record, place, handle.px_record))
    return child


def add_before(parent: Handle, child: Any, sibling: Handle | None) -> None:
    """`add`, but ahead of another child, unless that is None."""
    check_child(parent, child)
    beside = sibling is not None and sibling is not child and sibling.px_parent is parent
    move(child, parent, sibling.px_record if sibling is not None and beside else None)


@cython.cfunc
def _sibling_at(parent: Record, index: int, skipped: Record) -> Record | None:
    """The child at an index among all but `skipped`, counted from the nearer end; None past the last."""
    space = parent.space
    count: int = 0 if space is None else space.child_count - (skipped.parent is parent)
    index = max(index + count, 0) if index < 0 else index
    if space is None or index >= count:
        return None
    backwards: bool = 2 * index > count
    row = space.first_child
    steps: int = count - index if backwards else index + 1
    if not backwards:
        steps -= row != skipped.row
    while steps:
        row = STORE.previous[row] if backwards else STORE.next[row]
        steps -= row != skipped.row
    return record_at(row)


@cython.cfunc
def move(child: Handle, parent: Handle | None, before: Record | None) -> None:
    """Give a child another parent, or none."""
    old: Handle | None = child.px_parent
    held = hold_finalizers()
    try:
        if child.px_record.handle() is None:
            _revive(child)
        if parent is None:
            unlink(child.px_record)
        else:
            link(child.px_record, parent.px_record, before)
        if old is not None and old.px_children is not None:
            del old.px_children[child.px_record.row]
        child.px_parent = None
        if parent is not None:
            _hold(parent, child)
    finally:
        allow_finalizers(held)
    if old is not None and old.px_kind.hooks & ON_LOST:
        old.px_lost(child)  # type: ignore[attr-defined]
    reparented(child)
    if parent is not None and parent.px_kind.hooks & ON_ADOPT and child.px_parent is parent:
        parent.px_adopt(child)  # type: ignore[attr-defined]


@cython.cfunc
def _revive(top: Handle) -> None:
    """The collector forgets weak references before it runs finalizers, one of which is now moving this node."""
    for handle in _family(top):
        revived: Handle = handle
        bind(revived, revived.px_record)


@cython.cfunc
def _family(top: Handle) -> list[Any]:
    """A handle and all those under it."""
    handles = [top]
    for handle in handles:
        member: Handle = handle
        if member.px_children is not None:
            for child in member.px_children.values():
                handles.append(child)
    return handles


@cython.cfunc
def reparented(child: Handle) -> None:
    parent: Handle | None = child.px_parent
    if parent is not None and parent.px_theme is not child.px_theme and child.px_own_theme is None:
        spread_theme(child, parent.px_theme)  # a removed node keeps its look until it is added somewhere
    parent = child.px_parent
    under: bool = parent is not None and parent.px_record.input & OFF != 0
    if child.px_record.row and under != (child.px_record.input & UNDER_DISABLED != 0):
        switch_off(child, UNDER_DISABLED, under)
    if child.px_record.row and child.px_kind.hooks & ON_REPARENTED:
        child.px_reparented()  # type: ignore[attr-defined]


@cython.ccall
def spread_theme(top: Handle, theme: Any) -> None:
    """Make a theme apply to a node and to all under it that have none of their own."""
    reached, before = [top], top.px_theme
    for each in reached:
        handle: Handle = each
        handle.px_theme = theme
        if handle.px_children is not None:
            for other in handle.px_children.values():
                child: Handle = other
                if child.px_own_theme is None:
                    reached.append(child)
    del before  # only now may its finalizer run
    for each in reached:
        handle = each
        if handle.px_record.row and handle.px_kind.hooks & ON_THEME:
            each.px_theme_changed()  # type: ignore[attr-defined]


@cython.cfunc
def switch_off(top: Handle, bit: int, off: bool) -> None:
    """Set or clear `DISABLED` or `UNDER_DISABLED`, and tell each node whose state that changes."""
    node, changed = top.px_record, [top]
    was_off: bool = node.input & OFF != 0
    node.input = node.input | bit if off else node.input & ~bit
    if was_off == (node.input & OFF != 0):
        return
    for each in changed:
        handle: Handle = each
        for other in handle.px_children.values() if handle.px_children else ():
            child: Handle = other
            node = child.px_record
            node.input = node.input | UNDER_DISABLED if off else node.input & ~UNDER_DISABLED
            if not node.input & DISABLED:
                changed.append(child)
    tree = tree_at(top.px_record.row)
    if tree is not None:
        tree.hit_version += 1
    for each in changed:
        handle = each
        if handle.px_record.row:
            each.px_state_changed()  # type: ignore[attr-defined]


def remove(self: Handle) -> None:
    """Detach the node from its parent. It keeps its subtree, and can be added again."""
    if self.px_parent is not None and self.px_record.row:
        move(self, None, None)


def destroy(self: Handle) -> None:
    """Remove the node for good, with its subtree, tweens and handlers. Using it afterwards raises `PxError`."""
    self.remove()  # type: ignore[attr-defined]
    if self.px_children or self.px_kind.hooks & ON_RELEASE:
        for each in _family(self):
            handle: Handle = each
            if handle.px_record.row and handle.px_kind.hooks & ON_RELEASE:
                each.px_release()
    if self.px_record.row:  # not so if it was destroyed already, or by a handler that the removal set off
        parent: Handle | None = self.px_parent
        if parent is not None and parent.px_children is not None:
            del parent.px_children[self.px_record.row]
        if self.px_record.handle() is None:
            _revive(self)
        _free(self.px_record)


@cython.cfunc
def destroy_row(row: int) -> None:
    """`destroy`, without making a handle for a node that has none."""
    node = record_at(row)
    if node.handle is None:
        _free(node)
    elif (handle := node.handle()) is not None:
        handle.destroy()


def get_parent(handle: Handle, /) -> Any:
    """The node that holds this one, or None. Setting it moves the node there, as its last child."""
    return handle.px_parent


def set_parent(handle: Any, value: Any, /) -> None:
    if value is None:
        handle.remove()
    elif not isinstance(value, Handle):
        raise TypeError(f"parent must be a node or None, not {reprlib.repr(value)}")
    elif value is not handle.px_parent:
        value.add(handle)  # type: ignore[attr-defined]


@cython.ccall
def child_rows(row: int) -> list[int]:
    rows: list[int] = []
    child = first_child(record_at(row))
    while child is not None:
        rows.append(child.row)
        child = next_sibling(child)
    return rows


def subtree_rows(row: int) -> list[int]:
    """A node and its descendants, in tree order."""
    rows: list[int] = []
    top = record_at(row)
    node: Record | None = top
    while node is not None:
        rows.append(node.row)
        node = next_under(node, top)
    return rows


@cython.ccall
def nodes_at(rows: Any) -> list[Any]:
    held = hold_finalizers()
    try:
        return [node_at(row) for row in rows]
    finally:
        allow_finalizers(held)


def get_children(handle: Handle, /) -> Any:
    """The node's children, in tree order. Setting it replaces them."""
    return tuple(nodes_at(child_rows(live(handle).row)))


def set_children(handle: Any, value: Any, /) -> None:
    if not isinstance(value, Iterable):
        raise TypeError(f"children must be a list of nodes, not {reprlib.repr(value)}")
    wanted = list(value)
    for child in wanted:
        check_child(handle, child)
    clear(handle)  # a list's own `clear` empties it of rows
    for child in wanted:
        handle.add(child)


def clear(self: Any) -> None:
    """Detach every child."""
    for child in self.children:
        child.remove()


def get_name(handle: Handle, /) -> str | None:
    """What `find` knows the node by; None at first. Names need not be unique."""
    node = live(handle)
    return STORE.names[node.row] if node.flags & NAMED else None


def set_name(handle: Handle, value: Any, /) -> None:
    name = value if value is None or type(value) is str else str.__str__(check.string("name", value))
    held = hold_finalizers()
    try:
        rename(live(handle), name)
    finally:
        allow_finalizers(held)
