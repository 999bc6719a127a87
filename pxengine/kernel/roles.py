"""Finding a tree's nodes by role or by name, in tree order, without a walk through all of it."""

from __future__ import annotations

from typing import Any

import cython

from pxengine.core.arrays import distinct
from pxengine.kernel.flags import NAMED
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.kernel.schema import Record, Tree
from pxengine.kernel.store import (
    STORE,
    belongs,
    first_child,
    is_within,
    next_sibling,
    next_under,
    outer_space,
    record_at,
    tree_at,
)
from pxengine.kernel.tree import enrol, withdraw


@cython.ccall
def set_role(row: int, role: int, on: bool) -> None:
    """Give a node one of the roles of `flags`, or take it away, with whatever was attached for it."""
    node, tree = record_at(row), tree_at(row)
    if has_role(row, role) == on:
        return
    held = hold_finalizers()
    try:
        node.roles ^= 1 << role
        if tree is not None and on:
            enrol(tree, row, role)
        elif tree is not None:
            withdraw(tree, row, role)
    finally:
        allow_finalizers(held)
    if not on:
        STORE.payloads[role].pop(row, None)


@cython.ccall
def has_role(row: int, role: int) -> bool:
    return record_at(row).roles >> role & 1 != 0


def take_role(tree: Tree, row: int, role: int) -> bool:
    """Take a role away if a row from `rows_with` still has it, and say so."""
    if not (belongs(row, tree) and has_role(row, role)):
        return False
    set_role(row, role, False)
    return True


@cython.ccall
def attach(row: int, role: int, payload: Any) -> None:
    """Give a node a role, and keep something for as long as it has it. That must not keep any handle alive."""
    set_role(row, role, True)
    STORE.payloads[role][row] = payload


@cython.ccall
def attached(row: int, role: int) -> Any:
    """What `attach` was given, or None."""
    return STORE.payloads[role].get(row)


@cython.ccall
def rows_with(tree: Tree, role: int) -> list[int]:
    """The tree's nodes that have a role, in tree order. It is the same list until they change, so don't edit it."""
    rows: list[int] | None = tree.in_order.get(role)
    if rows is None:
        held = hold_finalizers()
        try:
            rows = tree.in_order[role] = _in_tree_order(tree, list(tree.members.get(role, ())))
        finally:
            allow_finalizers(held)
    return rows


def has_members(tree: Tree, role: int) -> bool:
    return bool(tree.members.get(role))


def members(tree: Tree, role: int) -> list[int]:
    """The same nodes in the order that they took the role, which needs no sorting."""
    return list(tree.members.get(role, ()))


def in_tree_order(tree: Tree, rows: Any) -> list[int]:
    """Some nodes of a tree, each once, sorted."""
    return _in_tree_order(tree, distinct(rows).tolist())


@cython.cfunc
def _in_tree_order(tree: Tree, rows: list[int]) -> list[int]:
    if len(rows) < 2:
        return rows
    steps: int = 0
    for row in rows:
        outer = outer_space(record_at(row))
        steps += 1 if outer is None else outer.depth + 2
    if 8 * steps < tree.size:  # a step of a path costs about as much as eight of a walk
        paths = sorted([(_path(record_at(row), tree.roots), row) for row in rows])
        return [path[1] for path in paths]
    wanted, found = set(rows), []
    for root in tree.roots:
        node: Record | None = root
        while node is not None:
            if node.row in wanted:
                found.append(node.row)
            node = next_under(node, root)
    return found


@cython.cfunc
def _path(node: Record, roots: list[Any]) -> list[int]:
    """The ranks of a node's ancestors and its own. These lists sort in tree order."""
    ranks = []
    while node.parent is not None:
        _rank_children(node.parent)
        ranks.append(node.rank)
        node = node.parent
    ranks.append(roots.index(node) if roots else 0)
    ranks.reverse()
    return ranks


@cython.cfunc
def _rank_children(parent: Record) -> None:
    if parent.space is not None and parent.space.unranked:
        child, rank = first_child(parent), 0
        while child is not None:
            child.rank, rank = rank, rank + 1
            child = next_sibling(child)
        parent.space.unranked = False


def find(top_row: int, name: str) -> int:
    """The first node in tree order, the given one or under it, with that name; 0 if none.

    It costs the lesser of the subtree's size and the number of nodes with that name.
    """
    top, candidates = record_at(top_row), STORE.named.get(name, ())
    node: Record | None = top
    for _ in range(8 * len(candidates)):
        if node is None:
            return 0
        if node.flags & NAMED and STORE.names[node.row] == name:
            return node.row
        node = next_under(node, top)
    paths = [(_path(record_at(row), []), row) for row in list(candidates) if is_within(STORE.records[row], top)]
    first: int = min(paths)[1] if paths else 0
    return first
