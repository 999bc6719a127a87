"""A node as a Python object: who owns its row, and its place among parents and children.

Parents and children hold each other, so a tree lives while any node of it is referred to. Its rows are freed at the
next layout after that, or after `destroy`.
"""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, TypeVar, cast

import numpy as np

from pxengine.core import check
from pxengine.core.errors import PxError, suggest
from pxengine.nodes import names, store, tree
from pxengine.nodes.tree import FOREST

if TYPE_CHECKING:
    from pxengine.nodes.node import PxNode2D
    from pxengine.ui.theme.theme import PxTheme

NodeT = TypeVar("NodeT", bound="Handle")
_IS: object = object.__eq__


class _Ref(weakref.ref["Handle"]):
    __slots__ = ("row",)
    row: int


_refs = store.NODES.column(object, None)
bulk_class = store.NODES.column(np.uint8)  # for a row made without a handle: its index in BULK_CLASSES
BULK_CLASSES: list[type[Handle]] = []


def _dropped(ref: _Ref) -> None:
    if not store.parent.flat[ref.row]:  # a child goes with its root
        FOREST.drop(ref.row)


class _Destroyed:
    """Stands in for the row of a destroyed node, so that using one fails clearly and live ones pay for no check."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise PxError("this node has been destroyed")

    __index__ = __mul__ = __add__ = __hash__ = __array__ = _refuse  # numpy tries the last when the first fails


DESTROYED = cast(int, _Destroyed())


def node_at(row: int) -> PxNode2D:
    """The handle of a live row; one made in bulk gets it now."""
    ref = _refs.flat[row]
    if ref is not None:
        return cast("PxNode2D", ref())
    node, parent = object.__new__(BULK_CLASSES[bulk_class.flat[row]]), node_at(store.parent.flat[row])
    node._bind(row)
    parent._adopt(node)
    return cast("PxNode2D", node)


class Hooks:
    """What few nodes have. The node owns it, so a callback that refers to the node doesn't keep the tree alive."""

    __slots__ = ("handlers", "input", "payload", "theme", "tweens")

    def __init__(self) -> None:
        self.handlers: dict[str, tuple[Callable[[Any], object], ...]] = {}
        self.input: Any = None  # the canvas's input, while that has the node hovered, pressed or focused
        self.payload: Any = None
        self.theme: Any = None
        self.tweens: list[Any] = []


class Handle:
    """The hierarchy of a `PxNode2D`."""

    __slots__ = ("__weakref__", "_held", "_hooks", "_parent", "_row", "_theme", "data")
    _settable: ClassVar[frozenset[str]] = frozenset()
    _FIRST: ClassVar[tuple[str, ...]] = ()  # keywords that others refine, and so are applied before them

    _row: int
    _parent: Handle | None
    _held: dict[int, Handle] | None  # the children that have handles
    _hooks: Hooks | None
    _theme: PxTheme | None  # its own, else its nearest ancestor's
    data: Any
    """Anything of yours that should travel with the node; None at first."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        public = ((name, getattr(cls, name, None)) for name in dir(cls) if not name.startswith(("_", "px_")))
        cls._settable = frozenset(
            name for name, member in public if hasattr(member, "__set__") and getattr(member, "fset", True)
        )
        if hasattr(cls, "__len__") and not hasattr(cls, "__bool__"):  # or an empty bag would pass for no node
            cls.__bool__ = lambda _: True  # type: ignore[attr-defined]

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        if cls.__eq__ is not _IS:
            raise TypeError(f"{cls.__name__} is a node, so it can't define __eq__; give a dataclass eq=False")
        node = super().__new__(cls)
        if FOREST.dead_roots and store.NODES.full:
            FOREST.sync()
        row = store.NODES.claim()
        FOREST.plant(row)
        store.resized.flags[row] = store.moved.flags[row] = 1
        node._bind(row)
        node._prepare()
        return node

    def __init__(self, **properties: Any) -> None:
        if not properties.keys() <= self._settable:
            name = next(name for name in properties if name not in self._settable)
            raise TypeError(f"{type(self).__name__} has no property {name!r}{suggest(name, self._settable)}")
        if len(properties) > 1:
            for name in self._FIRST:
                if name in properties:
                    setattr(self, name, properties.pop(name))
            if "children" in properties:  # these two go last, so that a bad value leaves other trees as they were
                properties["children"] = properties.pop("children")
            if "parent" in properties:
                properties["parent"] = properties.pop("parent")
        for name, value in properties.items():
            setattr(self, name, value)

    def _bind(self, row: int) -> None:
        """Set up the Python side. Subclasses give their slots first values here."""
        self._row, self._parent, self._held, self._hooks, self.data = row, None, None, None, None
        self._theme = None
        ref = _refs.flat[row] = _Ref(self, _dropped)
        ref.row = row

    def _prepare(self) -> None:
        """Set up a new row, before any property is applied."""

    def _release(self) -> None:
        """Let go of what the node holds; it is being destroyed."""

    def _reparented(self) -> None:
        """Called when the node has gained, lost or changed its parent."""

    def _lost(self, child: Handle) -> None:
        """Called when a child has been taken away."""

    def _own_hooks(self) -> Hooks:
        if self._row is DESTROYED:
            raise PxError("this node has been destroyed")
        if self._hooks is None:
            self._hooks = Hooks()
        return self._hooks

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("nodes can't be copied or pickled; build another")

    def __repr__(self) -> str:
        detail = " destroyed" if self.destroyed else f" {self.name!r}" if self.name else ""
        return f"<{type(self).__name__}{detail}>"

    @property
    def name(self) -> str | None:
        """What `find` knows the node by; None at first. Names need not be unique."""
        return names.name_of.get(self._row)

    @name.setter
    def name(self, value: str | None) -> None:
        names.rename(self._row, None if value is None else check.string("name", value))

    @property
    def parent(self) -> PxNode2D | None:
        """The node that holds this one, or None. Setting it moves the node there, as its last child."""
        return cast("PxNode2D | None", self._parent)

    @parent.setter
    def parent(self, value: PxNode2D | None) -> None:
        if value is None:
            self.remove()
        elif not isinstance(value, Handle):
            raise TypeError(f"parent must be a node or None, not {reprlib.repr(value)}")
        elif value is not self._parent:
            value.add(self)

    @property
    def children(self) -> tuple[PxNode2D, ...]:
        """The node's children, in tree order. Setting it replaces them."""
        return tuple([node_at(row) for row in tree.children(self._row)])

    @children.setter
    def children(self, value: Any) -> None:
        if not isinstance(value, Iterable):
            raise TypeError(f"children must be a list of nodes, not {reprlib.repr(value)}")
        wanted = list(value)
        for child in wanted:
            self._check_child(child)
        Handle.clear(self)  # a list's own `clear` empties it of rows
        for child in wanted:
            self.add(child)

    @property
    def destroyed(self) -> bool:
        """Whether `destroy` was called on the node or on an ancestor."""
        return self._row is DESTROYED

    def add(self, child: NodeT) -> NodeT:
        """Make `child` the last child, taking it from any other parent, and return it."""
        self._check_child(child)
        return self._link(child, 0)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put `child` at `index` among the other children, as `list.insert` would, and return it."""
        index = check.integer("index", index)
        self._check_child(child)
        following = [row for row in tree.children(self._row) if row != child._row][index:]
        return self._link(child, following[0] if following else 0)

    def remove(self) -> None:
        """Detach the node from its parent. It keeps its subtree, and can be added again."""
        self._unlink()
        if self._row is not DESTROYED:
            self._reparented()

    def _unlink(self) -> None:
        parent = self._parent
        if parent is not None and parent._held is not None:
            del parent._held[self._row]
            self._parent = None
            FOREST.unlink(self._row)
            parent._lost(self)

    def clear(self) -> None:
        """Detach every child."""
        for child in self.children:
            child.remove()

    def destroy(self) -> None:
        """Remove the node for good, with its subtree, tweens and handlers. Using it afterwards raises `PxError`."""
        self.remove()
        if self._row is DESTROYED:  # already, or by a handler that the removal set off
            return
        FOREST.drop(self._row)
        store.state.releases += 1
        doomed: list[Handle] = [self]
        for node in doomed:
            if node._held:
                doomed += node._held.values()
        for node in doomed:
            node._release()
        for node in doomed:
            _refs.flat[node._row] = node._theme = None
            node._row, node._parent, node._held, node._hooks, node.data = DESTROYED, None, None, None, None

    def find(self, name: str) -> PxNode2D | None:
        """The first node in tree order with that name, this one or under it; None if there is none."""
        row = names.find(self._row, check.string("name", name))
        return node_at(row) if row else None

    def walk(self) -> Iterator[PxNode2D]:
        """This node and all under it, in tree order, as they are at the call."""
        FOREST.sync()
        return iter([node_at(row) for row in FOREST.subtree(self._row).tolist()])

    def _top(self) -> Handle:
        node = self
        while node._parent is not None:
            node = node._parent
        return node

    def _holder(self) -> Handle:
        """The node under which `add` puts children."""
        return self

    def _check_adoptable(self) -> None:
        """Raise if the node can't be given a parent."""

    def _check_child(self, child: Handle) -> None:
        if not isinstance(child, Handle):
            raise TypeError(f"a child must be a node, not {reprlib.repr(child)}")
        if self._row is DESTROYED or child._row is DESTROYED:
            raise PxError("a destroyed node can't be a parent or a child")
        child._check_adoptable()
        ancestor: Handle | None = self
        while ancestor is not None and ancestor is not child and child._held:
            ancestor = ancestor._parent
        if ancestor is child:
            raise ValueError(f"{child!r} can't go under {self!r}: that would make a cycle")

    def _link(self, child: NodeT, sibling: int) -> NodeT:
        if child._parent is not None:
            child._unlink()
        FOREST.link(child._row, self._row, sibling)
        self._adopt(child)
        return child

    def _adopt(self, child: Handle) -> None:
        if self._held is None:
            self._held = {}
        self._held[child._row] = child
        child._parent = self
        child._reparented()
