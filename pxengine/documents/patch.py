"""Bringing a live tree into line with a new reading of its file.

Nodes stay the same objects wherever they can, and only what the edit changed is set. So the game's references,
handlers and own changes, and the user's focus, scrolling and typing, all stay.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import pxengine as px
from pxengine.documents import kinds
from pxengine.documents.build import construct, is_link
from pxengine.documents.specs import Spec
from pxengine.nodes.subclasses import settable


def merge(old: Spec, new: Spec) -> None:
    """Make `old`'s nodes show what `new` says. Afterwards `new` refers to the nodes in use."""
    pairs = _match(old, new)
    from_file = {spec.node for spec in old.walk()}
    for spec, former in pairs.items():
        if _update(former, spec) or former is old:
            spec.node.remove()
            spec.node = former.node
    kept = {spec.node for spec in new.walk()}
    tabs = [(spec, _page(pairs[spec], spec)) for spec in pairs if isinstance(spec.node, px.PxTabs)]
    parent_of = {child.node: spec.node for spec in new.walk() for child in spec.children}
    for spec in old.walk():  # first, so that nodes which swap places with an ancestor make no cycle
        for child in spec.children:
            if child.node in kept and parent_of[child.node] is not spec.node:
                child.node.remove()
    for spec in new.walk():
        _arrange(spec, pairs.get(spec), from_file)
    for node in from_file - kept:
        node.destroy()
    for spec, page in tabs:
        if [child.node for child in spec.children] != [child.node for child in pairs[spec].children]:
            _retitle(spec, page)


def _page(old: Spec, new: Spec) -> px.PxNode2D | None:
    """The page of tabs that the user had turned to, unless the edit chose another."""
    tabs = old.node
    if isinstance(tabs, px.PxTabs) and tabs.children and old.values.get("index") == new.values.get("index"):
        return tabs.children[tabs.index]
    return None


def _retitle(spec: Spec, page: px.PxNode2D | None) -> None:
    """Tabs forget the title of a page that moves."""
    tabs = cast("px.PxTabs", spec.node)
    added = tabs.titles[len(spec.children) : len(tabs.children)]  # by the game
    titles = [*spec.values.get("titles", ()), *[""] * len(spec.children)][: len(spec.children)]
    tabs.titles = [*titles, *added]
    tabs.index = tabs.children.index(page) if page in tabs.children else spec.values.get("index", 0)


def _name(spec: Spec) -> object:
    return spec.values.get("name")


def _contents(spec: Spec) -> object:
    return repr(spec.values), repr(spec.binds)


def _pair(olds: list[Spec], news: list[Spec], key: Callable[[Spec], object], pairs: dict[Spec, Spec]) -> None:
    """Pair specs that have one key, in order, and take them out of the lists."""
    waiting: defaultdict[object, deque[Spec]] = defaultdict(deque)
    for spec in olds:
        waiting[key(spec)].append(spec)
    for spec in news:
        if queue := waiting.get(key(spec)):
            pairs[spec] = queue.popleft()
    news[:] = [spec for spec in news if spec not in pairs]
    olds[:] = [spec for queue in waiting.values() for spec in queue]


def _match(old: Spec, new: Spec) -> dict[Spec, Spec]:
    """For each new spec, the old one that it stands for: among siblings first, then by name anywhere."""
    pairs, taken = {new: old}, {old}

    def descend(spec: Spec) -> None:
        olds = [child for child in pairs[spec].children if child not in taken and not child.node.destroyed]
        news = [child for child in spec.children if child not in pairs]
        fresh = list(news)
        _pair(olds, news, lambda each: (each.kind, _name(each) or _contents(each)), pairs)
        _pair(olds, news, lambda each: _name(each) or each.kind, pairs)
        settle(fresh)

    def settle(specs: list[Spec]) -> None:
        matched = [spec for spec in specs if spec in pairs]
        taken.update(pairs[spec] for spec in matched)
        for spec in matched:
            descend(spec)

    descend(new)
    left: defaultdict[object, deque[Spec]] = defaultdict(deque)
    for spec in old.walk():
        if not spec.node.destroyed and _name(spec):
            left[spec.kind, _name(spec)].append(spec)
    for spec in new.walk():
        queue = left[spec.kind, _name(spec)]
        while spec not in pairs and queue:
            if (former := queue.popleft()) not in taken:
                pairs[spec] = former
                settle([spec])
    return pairs


def _update(old: Spec, new: Spec) -> bool:
    """Set on the live node what the edit changed. False if only a new node can show it."""
    if old.kind is not new.kind or old.origin is not new.origin:
        return False
    unbound = old.binds.keys() - new.binds.keys()
    edited = [name for name in old.values | new.values if not kinds.same(old.values.get(name), new.values.get(name))]
    if not edited and not unbound:
        return True
    if not settable(new.kind).issuperset(edited):
        return False
    live, was, now = old.node, construct(old.kind, old.values), construct(new.kind, new.values)
    wanted: dict[str, Any] = {}
    for name in kinds.properties(new.kind):
        value = kinds.read(now, name)
        changed = name in unbound or not _alike(kinds.read(was, name), value)
        unlinked = name in edited and is_link(name, old.values.get(name))
        if changed or unlinked or kinds.same(kinds.read(live, name), value):  # else the game or the user has set it
            wanted[name] = value
    for _ in range(3):  # one property may be refused, clamped or reset until another has been set
        wrong = [name for name, value in wanted.items() if not kinds.same(kinds.read(live, name), value)]
        if not wrong:
            break
        for name, value in wanted.items():
            if not kinds.same(kinds.read(live, name), value):
                with suppress(ValueError):
                    setattr(live, name, value)
    for name in kinds.USERS:
        if name in edited and name in new.values:
            with suppress(ValueError):
                setattr(live, name, new.values[name])
    return True


def _alike(a: Any, b: Any) -> bool:
    """Two new nodes never share the parts that each makes for itself."""
    return kinds.same(a, b) or (isinstance(a, px.PxNode2D) and isinstance(b, px.PxNode2D))


def _arrange(spec: Spec, former: Spec | None, from_file: set[px.PxNode2D]) -> None:
    """Give the node the file's children in the file's order. Those that the game added stay after them."""
    node, wanted = spec.node, [child.node for child in spec.children]
    if former is not None and former.node is node:
        # A node that the game has taken away, or moved elsewhere, stays where the game put it.
        present, before = kinds.own_children(node), {child.node for child in former.children}
        held = set(present)
        wanted = [child for child in wanted if child in held or child not in before]
        if [child for child in present if child in from_file] == wanted:
            return
        first = next((index for index, child in enumerate(present) if child in from_file), len(present))
        wanted += [child for child in present[first:] if child not in from_file]
    elif former is not None:  # a replaced node hands over what the game added to it
        own = len(kinds.own_children(construct(former.kind, former.values))) if former.origin is None else 0
        wanted += [child for child in kinds.own_children(former.node)[own:] if child not in from_file]
    if list(kinds.own_children(node)[-len(wanted) :]) != wanted:
        for child in wanted:
            node.add(child)
