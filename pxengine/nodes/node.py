"""The node: the base of everything on a canvas. The kernel's getters and setters hold its properties' docstrings."""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Self, TypeVar, Unpack, overload

from pxengine.core import affine, check
from pxengine.core.errors import PxError
from pxengine.core.vector import Pair, SidesLike, Vec2
from pxengine.kernel import appearance, construction, flags, geometry, hierarchy, locales, queries, roles
from pxengine.kernel.schema import Handle, NodeClass
from pxengine.nodes import bindings, events, layout, tweens
from pxengine.nodes.events import EVENTS, Hooks, PxEvent
from pxengine.nodes.properties import Property
from pxengine.nodes.subclasses import describe
from pxengine.render.effects import PxDeformer, PxEffect
from pxengine.text.content import SHOWN_LISTS, SHOWN_TEXTS, verbatim

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxNode2DKeywords

HandlerT = TypeVar("HandlerT", bound=Callable[[PxEvent], object])
ItemT = TypeVar("ItemT")
Four = tuple[float, float, float, float]
Sides = float | Four


class Theme:
    """What nodes know of a `PxTheme`."""

    def __init__(self) -> None:
        self.px_wearers: weakref.WeakSet[PxNode2D] = weakref.WeakSet()  # the nodes that it was set on


class PxNode2D(Handle):
    """A box in its parent that draws nothing itself. Every property is also a constructor keyword.

    Subclass it freely: your own properties become keywords too, and `on_update` is called if you define it.
    Names that start with `px_` are the engine's.
    """

    __slots__ = ()
    px_class: ClassVar[NodeClass]
    px_makes: ClassVar[int] = flags.PLAIN
    # Keywords that others refine, and that are therefore applied before them.
    px_first: ClassVar[tuple[str, ...]] = ("dock", "anchor", "position", "size", "min_size", "max_size")

    px_fading: ClassVar[tuple[str, ...]] = ()  # properties that only the engine tweens, for a theme's transitions

    data: Any
    """Anything of yours that should travel with the node; None at first."""

    if TYPE_CHECKING:  # a constructor that is assigned would make them take every new node for `Any`

        def __init__(self, /, **properties: Unpack[PxNode2DKeywords]) -> None: ...

    else:
        __new__ = staticmethod(construction.new_node)
        __init__ = construction.init_node

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.px_class = describe(cls, PxNode2D)
        if hasattr(cls, "__len__") and not hasattr(cls, "__bool__"):  # or an empty bag would pass for no node
            cls.__bool__ = lambda _: True  # type: ignore[attr-defined]

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("nodes can't be copied or pickled; build another")

    def __repr__(self) -> str:
        detail = " destroyed" if self.destroyed else f" {self.name!r}" if self.name else ""
        return f"<{type(self).__name__}{detail}>"

    # Its place in the tree.

    name: Property[str | None] = Property(hierarchy.get_name, hierarchy.set_name)
    parent: Property[PxNode2D | None] = Property(hierarchy.get_parent, hierarchy.set_parent)
    children: Property[tuple[PxNode2D, ...], Iterable[PxNode2D]] = Property(
        hierarchy.get_children, hierarchy.set_children
    )
    destroyed: Property[bool] = Property(hierarchy.is_destroyed)
    px_row: Property[int] = Property(hierarchy.row_of)
    add = hierarchy.add
    insert = hierarchy.insert
    remove = hierarchy.remove
    clear = hierarchy.clear
    destroy = hierarchy.destroy

    @property
    def canvas(self) -> Any:
        """The canvas that the node is on, or None."""
        return hierarchy.root_of(self).px_canvas()

    def find(self, name: str) -> PxNode2D | None:
        """The first node in tree order with that name, this one or under it; None if there is none."""
        name = str.__str__(check.string("name", name))
        row = roles.find(self.px_row, name)
        return hierarchy.node_at(row) if row else None

    def walk(self) -> Iterator[PxNode2D]:
        """This node and all under it, in tree order, as they are at the call."""
        return iter(hierarchy.nodes_at(hierarchy.subtree_rows(self.px_row)))

    # Where it is, and how large.

    position: Property[Vec2, Pair] = Property(geometry.get_position, geometry.set_position)
    x: Property[float] = Property(geometry.get_x, geometry.set_x)
    y: Property[float] = Property(geometry.get_y, geometry.set_y)
    rotation: Property[float] = Property(geometry.get_rotation, geometry.set_rotation)
    scale: Property[Vec2, float | Pair] = Property(geometry.get_scale, geometry.set_scale)
    size: Property[Vec2, Iterable[float | str]] = Property(geometry.get_size, geometry.set_size)
    width: Property[Any, float | str] = Property(geometry.get_width, geometry.set_width)
    height: Property[Any, float | str] = Property(geometry.get_height, geometry.set_height)
    grow: Property[float | None] = Property(geometry.get_grow, geometry.set_grow)
    align_self: Property[str | tuple[str, str] | None] = Property(geometry.get_align_self, geometry.set_align_self)
    pivot: Property[Vec2, Pair] = Property(geometry.get_pivot, geometry.set_pivot)
    anchor: Property[Vec2, Pair] = Property(geometry.get_anchor, geometry.set_anchor)
    anchor_min: Property[Vec2, Pair] = Property(geometry.get_anchor_min, geometry.set_anchor_min)
    anchor_max: Property[Vec2, Pair] = Property(geometry.get_anchor_max, geometry.set_anchor_max)
    dock: Property[str | None] = Property(geometry.get_dock, geometry.set_dock)
    margin: Property[Sides, SidesLike] = Property(geometry.get_margin, geometry.set_margin)
    aspect_ratio: Property[float | None] = Property(geometry.get_aspect_ratio, geometry.set_aspect_ratio)
    min_size: Property[Vec2, Pair] = Property(geometry.get_min_size, geometry.set_min_size)
    max_size: Property[Vec2, Pair] = Property(geometry.get_max_size, geometry.set_max_size)
    min_width: Property[float] = Property(geometry.get_min_width, geometry.set_min_width)
    min_height: Property[float] = Property(geometry.get_min_height, geometry.set_min_height)
    max_width: Property[float] = Property(geometry.get_max_width, geometry.set_max_width)
    max_height: Property[float] = Property(geometry.get_max_height, geometry.set_max_height)

    @property
    def local_size(self) -> Vec2:
        """The size after layout, in the node's own pixels. It is never stale."""
        layout.run(self)
        return queries.local_size(self)  # type: ignore[no-any-return]

    @property
    def local_position(self) -> Vec2:
        """The top left after layout, in the parent's pixels, before rotation and scale. It is never stale."""
        layout.run(self)
        return queries.top_left(self)  # type: ignore[no-any-return]

    def to_canvas(self, point: Any) -> Any:
        """A point in the node's pixels (or an (n, 2) array of them), in the canvas's."""
        layout.run(self)
        through = queries.transform(self.px_row, "canvas")
        return affine.map_points(point, lambda points: affine.apply(through, points))

    def from_canvas(self, point: Any) -> Any:
        """A point of the canvas (or an array of them), in the node's pixels; NaN if the node is scaled to nothing."""
        layout.run(self)
        through = affine.invert(queries.transform(self.px_row, "canvas"))
        return affine.map_points(point, lambda points: affine.apply(through, points))

    # How it shows.

    opacity: Property[float] = Property(appearance.get_opacity, appearance.set_opacity)
    visible: Property[bool] = Property(appearance.get_visible, appearance.set_visible)
    clip: Property[bool] = Property(appearance.get_clip, appearance.set_clip)
    blend: Property[str] = Property(appearance.get_blend, appearance.set_blend)
    z_index: Property[int] = Property(appearance.get_z_index, appearance.set_z_index)
    y_sort: Property[bool] = Property(appearance.get_y_sort, appearance.set_y_sort)
    y_up: Property[bool | None] = Property(appearance.get_y_up, appearance.set_y_up)
    layout_direction: Property[str | None] = Property(locales.get_layout_direction, locales.set_layout_direction)
    layout_mirrored: Property[bool] = Property(locales.is_mirrored)

    def _set_effect(self, value: PxEffect | None) -> None:
        if value is not None and not isinstance(value, PxEffect):
            raise TypeError(f"effect must be a PxEffect or None, not {reprlib.repr(value)}")
        appearance.set_shaders(self, value, appearance.get_deformer(self))

    def _set_deformer(self, value: PxDeformer | None) -> None:
        if value is not None and not isinstance(value, PxDeformer):
            raise TypeError(f"deformer must be a PxDeformer or None, not {reprlib.repr(value)}")
        appearance.set_shaders(self, appearance.get_effect(self), value)

    effect: Property[PxEffect | None] = Property(appearance.get_effect, _set_effect)
    deformer: Property[PxDeformer | None] = Property(appearance.get_deformer, _set_deformer)
    del _set_effect, _set_deformer

    @property
    def theme(self) -> Any:
        """The theme of the widgets here and below; None, at first, leaves it to the parent."""
        return self.px_own_theme

    @theme.setter
    def theme(self, value: Theme | None) -> None:
        if value is not None and not isinstance(value, Theme):
            raise TypeError(f"theme must be a PxTheme, such as PxTheme.light(), or None, not {reprlib.repr(value)}")
        if value is (old := self.px_own_theme):
            return
        hierarchy.row_of(self)
        self.px_own_theme = value
        if old is not None:
            old.px_wearers.discard(self)
        if value is not None:
            value.px_wearers.add(self)
        if (theme := value or self.px_outer_theme()) is not self.px_theme:
            hierarchy.spread_theme(self, theme)

    # Time.

    time_scale: Property[float] = Property(appearance.get_time_scale, appearance.set_time_scale)

    def on_update(self, dt: float) -> None:
        """Override this to act on every `canvas.update`; `dt` is scaled by `time_scale`."""

    def tween(
        self,
        duration: float = 0.25,
        *,
        ease: tweens.Ease = "linear",
        delay: float = 0.0,
        on_end: Callable[[], object] | None = None,
        loop: bool | int = False,
        yoyo: bool = False,
        **properties: Any,
    ) -> tweens.PxTween:
        """Move numeric, pair or colour properties to new values over `duration` seconds of `canvas.update`.

        `ease` is a name, such as `"out_cubic"`, or a function from 0..1 to 0..1. `loop` is True or a number of rounds;
        with `yoyo` each goes there and back. It replaces any tween of the same properties.
        """
        return tweens.start(tweens.PxTween(self, duration, ease, delay, on_end, loop, yoyo, properties))

    def cancel_tweens(self, *names: str) -> None:
        """Stop tweening the named properties, or all of them, where they are."""
        tweens.cancel(self, names)

    # Following the game.

    def bind(self, /, **properties: Callable[[], object] | None) -> Self:
        """Have each named property be what a function returns, now and after every `canvas.update`; None ends that.

        A bound string is never markup, unless it is a `PxMarkup`. A function that fails is logged. Returns the node.
        """
        bindings.bind(self, properties)
        return self

    def bind_children(
        self,
        items: Callable[[], Iterable[ItemT]] | None,
        make_row: Callable[[ItemT], PxNode2D] | None = None,
        *,
        key: Callable[[ItemT], Hashable] | None = None,
        update: Callable[[Any, ItemT], object] | None = None,
    ) -> Self:
        """Keep a child, made by `make_row(item)`, for each of `items()` in order; None destroys them. Returns the node.

        An item keeps its row while its `key(item)` remains, which by default is the item. `update(row, item)` is called
        when another object has come to have that key.
        """
        if items is not None:
            binding = bindings.Children(self, items, make_row, key, update)  # type: ignore[arg-type]
            binding.start()
            binding.attempt(binding.apply)
        elif (old := bindings.bindings_of(self).get("children")) is not None:
            old.end()
        return self

    # Input. `canvas.input` does the routing.

    interactive: Property[bool] = Property(appearance.get_interactive, appearance.set_interactive)
    pickable: Property[bool] = Property(appearance.get_pickable, appearance.set_pickable)
    focusable: Property[bool | Literal["keys"]] = Property(appearance.get_focusable, appearance.set_focusable)
    disabled: Property[bool] = Property(appearance.get_disabled, appearance.set_disabled)
    cursor: Property[str | None] = Property(appearance.get_cursor, appearance.set_cursor)

    @property
    def drag_payload(self) -> Any:
        """Anything but None makes dragging the node a drag and drop that carries it."""
        return self.px_hooks.payload if self.px_hooks else None

    @drag_payload.setter
    def drag_payload(self, value: object) -> None:
        self.px_own_hooks().payload = value

    @property
    def hovered(self) -> bool:
        """Whether the pointer is on the node or on a descendant."""
        return events.in_state(self, flags.HOVERED)

    @property
    def pressed(self) -> bool:
        """Whether the left button, or a key that activates it, went down on the node and is still held."""
        return events.in_state(self, flags.PRESSED)

    @property
    def focused(self) -> bool:
        """Whether keys go to the node."""
        return events.in_state(self, flags.FOCUSED)

    def focus(self) -> bool:
        """Take the focus, and say whether that worked: a hidden, disabled or not `focusable` node can't."""
        if (canvas := self.canvas) is None:
            raise PxError(f"{self!r} can't take the focus until it is on a canvas")
        return bool(canvas.input.px_focus.take(self))

    @overload
    def on(self, name: str) -> Callable[[HandlerT], HandlerT]: ...
    @overload
    def on(self, name: str, handler: HandlerT) -> HandlerT: ...
    def on(self, name: str, handler: Any = ...) -> Any:
        """Call `handler(event)` for events of that name here or bubbling from below; also a decorator.

        A handler that returns True stops the event from going on to the node's ancestors.
        """
        check.choice("the event's name", name, EVENTS)
        if handler is ...:
            return lambda function: self.on(name, function)
        check.function("handler", handler)
        handlers = self.px_own_hooks().handlers
        handlers[name] = (*handlers.get(name, ()), handler)
        return handler

    def off(self, name: str, handler: Callable[[PxEvent], object] | None = None) -> None:
        """Remove one handler of an event, or all of them."""
        check.choice("the event's name", name, EVENTS)
        if self.px_hooks is not None:
            handlers = self.px_hooks.handlers
            handlers[name] = tuple(h for h in handlers.get(name, ()) if handler is not None and h != handler)

    def on_event(self, event: PxEvent) -> bool | None:
        """Override this to see every event that reaches the node, before its handlers do.

        Passing `disabled=True` to the constructor sends "state" from inside it.
        """
        return None

    # What the engine calls, and its own kinds of node override.

    def px_prepare(self) -> None:
        """Set up a new node, before any property is applied."""

    def px_release(self) -> None:
        """Let go of what the node holds; it is being destroyed."""

    def px_reparented(self) -> None:
        """The node has gained, lost or changed its parent."""

    def px_adopt(self, child: PxNode2D) -> None:
        """A child has been added."""

    def px_lost(self, child: PxNode2D) -> None:
        """A child has been taken away."""

    def px_check_adoptable(self) -> None:
        """Raise if the node can't be given a parent."""

    def px_theme_changed(self) -> None:
        """The theme that applies to the node is another, or was reloaded."""

    def px_state_changed(self) -> None:
        """The node has been disabled or enabled."""
        self.px_handle(PxEvent("state", self, self))

    def px_handle(self, event: PxEvent) -> bool:
        """Run `on_event`, then every handler; True if any of them stops the event."""
        return events.deliver(self, event)

    def px_tick(self, dt: float, rate: float) -> None:
        """Called on each update, with the role `UPDATES`. The node's time runs at `rate` times the canvas's."""
        self.on_update(dt * rate)

    def px_before_draw(self, canvas: Any) -> None:
        """Called before each draw, with the role `PREPARES` or `PREPARES_LAST`. Run the layout to see boxes."""

    def px_style(self) -> None:
        """Called once before the next layout, with the role `UNSTYLED`."""

    def px_settle(self) -> None:
        """Called once layout is up to date, after `layout.request_settle` or a change that `watch_size` asked for."""

    def px_as_bound(self, name: str, value: Any) -> Any:
        """What a binding sets a property to. A player may have written the words, so they are never markup."""
        return verbatim(value) if name in SHOWN_TEXTS or name in SHOWN_LISTS else value

    def px_holder(self) -> PxNode2D:
        """The node under which `add` puts children."""
        return self

    def px_canvas(self) -> Any:
        """The canvas that this is a root of, or None."""
        return None

    def px_outer_theme(self) -> Theme | None:
        return None if self.px_parent is None else self.px_parent.px_theme

    def px_outer_time(self) -> float:
        if self.px_parent is not None:
            return float(self.px_parent.px_time())
        return 0.0 if (canvas := self.px_canvas()) is None else float(canvas.time)

    def px_time(self) -> float:
        """The node's own time, as shaders see it."""
        if (canvas := self.canvas) is None:
            return 0.0
        layout.run(self)
        rate, offset = queries.clock(self.px_row)
        return float(rate * canvas.time + offset)

    def px_own_hooks(self) -> Hooks:
        hierarchy.row_of(self)
        if self.px_hooks is None:
            self.px_hooks = Hooks()
        return self.px_hooks  # type: ignore[no-any-return]

    def px_set_ticking(self, on: bool) -> None:
        """Have `px_tick` called or not; it always is if `on_update` is overridden."""
        roles.set_role(self.px_row, flags.UPDATES, on or type(self).on_update is not PxNode2D.on_update)


PxNode2D.px_class = describe(PxNode2D, PxNode2D)
