"""Making nodes: the constructors of `PxNode2D`, of text and of containers."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import Any, Final

import cython

from pxengine.core.errors import suggest
from pxengine.gpu.layouts import IS_TEXT
from pxengine.kernel.flags import (
    CONTAINER,
    DRAWS,
    FIT_X,
    FIT_Y,
    HAS_LABEL,
    IS_BOX,
    IS_IMAGE,
    ON_PREPARE,
    PLAIN,
    ROW,
    UPDATES,
)
from pxengine.kernel.hierarchy import bind, blank_handle, check_child, free_dropped
from pxengine.kernel.schema import DROPPED, Flex, Handle, Label, Record
from pxengine.kernel.store import STORE, live, new_record
from pxengine.kernel.text_properties import restyle_text, set_content, style_for
from pxengine.kernel.tree import give_space
from pxengine.text.properties import LineProperties, Painted, names_of
from pxengine.text.style import DEFAULT_STYLE, OPTION_DOCS

_MANY_DROPPED: Final = 1024
_IDENTITY: Final[Any] = object.__eq__
_DEFAULT_STYLE: Final[Any] = DEFAULT_STYLE
# Text options and effects are each cheaper to apply together.
_OPTIONS: Final[set[str]] = set(OPTION_DOCS)
_PAINTS: Final[set[str]] = set(names_of(Painted, LineProperties))


def new_node(cls: Any, /, *args: Any, **keywords: Any) -> Any:
    if cls.__eq__ is not _IDENTITY:
        raise TypeError(f"{cls.__name__} is a node, so it can't define __eq__; give a dataclass eq=False")
    if DROPPED and (len(DROPPED) > _MANY_DROPPED or STORE.count + 1 >= STORE.capacity):
        free_dropped()
    handle = blank_handle(cls)
    kind, node = handle.px_kind, new_record()
    bind(handle, node)
    if kind.texted:
        _make_label(node)
    elif kind.kind != PLAIN:
        node.flags = IS_BOX | IS_IMAGE if kind.pictured else IS_BOX
    if kind.kind >= ROW:
        give_space(node).flex = Flex(kind.kind)
        node.flags |= FIT_X | FIT_Y
        STORE.state[node.row] |= CONTAINER
        if not kind.texted:
            STORE.color[node.row] = 0
    if kind.kind != PLAIN:
        STORE.state[node.row] |= DRAWS
    if cls.on_update is not kind.idle_update:
        node.roles = 1 << UPDATES
    if kind.hooks & ON_PREPARE:
        handle.px_prepare()  # type: ignore[attr-defined]
    return handle


@cython.cfunc
def _make_label(node: Record) -> None:
    label = node.label = Label()
    label.text, label.style, label.font_size, label.edited = "", _DEFAULT_STYLE, 16.0, True
    label.own_style = _DEFAULT_STYLE
    label.room = [inf, inf]
    label.ems = [0.0, 0.0]
    label.given_width = label.own_width = -1.0
    node.box_flags = IS_TEXT
    STORE.state[node.row] |= HAS_LABEL


def init_node(self: Handle, /, **properties: Any) -> None:
    _apply(self, properties)


@cython.cfunc
def _apply(handle: Handle, properties: dict[str, Any]) -> None:
    """Set properties, each in its turn: some refine others, and a bad value must leave other trees as they were."""
    turns, in_turn = handle.px_kind.keywords, True
    latest: int = 0
    for name in properties:
        turn: int = turns.get(name, -1)
        if turn < 0:
            raise TypeError(f"{type(handle).__name__} has no property {name!r}{suggest(name, turns)}")
        in_turn, latest = in_turn and turn >= latest, turn
    if not in_turn:
        properties = {name: properties[name] for name in sorted(properties, key=turns.__getitem__)}
    for name, value in properties.items():
        setattr(handle, name, value)


@cython.cfunc
def _init_rest(handle: Handle, next_init: Any, properties: dict[str, Any]) -> None:
    if next_init is None:
        _apply(handle, properties)
    else:
        next_init(handle, **properties)


def init_text(self: Handle, /, text: Any = "", **properties: Any) -> None:
    set_content(self, text)
    options: dict[str, Any] = properties
    for name in properties:
        if name not in _OPTIONS:
            options = {key: value for key, value in properties.items() if key in _OPTIONS}
            break
    if options:
        restyle_text(self, style_for(options))
    if options is properties:
        return
    for name in options:
        del properties[name]
    painted = not _PAINTS.isdisjoint(properties)
    if painted and "material" not in properties and live(self).label.paint is None:  # type: ignore[union-attr]
        self.px_take_paint(properties)  # type: ignore[attr-defined]
    if properties:
        _init_rest(self, self.px_kind.after_text, properties)


def init_container(self: Handle, /, *children: Any, **properties: Any) -> None:
    fill_container(self, children, properties)


@cython.cfunc
def fill_container(self: Handle, children: tuple[Any, ...], properties: dict[str, Any]) -> None:
    if not children and "children" not in properties:
        _init_rest(self, self.px_kind.after_container, properties)
        return
    if children and "children" in properties:
        raise TypeError("give children either as arguments or as children=, not both")
    listed = len(children) == 1 and not isinstance(children[0], (Handle, str)) and isinstance(children[0], Iterable)
    wanted = list(children[0] if listed else properties.pop("children", children))
    for child in wanted:
        check_child(self, child)
    _init_rest(self, self.px_kind.after_container, properties)
    for child in wanted:  # last, so that a bad property leaves them where they were
        self.add(child)  # type: ignore[attr-defined]
