"""`PxWidget`: all that a widget needs of the engine. Those in `widgets/` use nothing else."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.errors import suggest
from pxengine.core.vector import Pair, SidesLike, Vec2
from pxengine.kernel import appearance, flags, hierarchy, paints, roles, widgets
from pxengine.kernel import container_properties as flex
from pxengine.kernel.hierarchy import NodeT
from pxengine.kernel.locales import locale_of
from pxengine.nodes import bindings, layout
from pxengine.nodes.containers import Children, Line, PxColumn
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import Text, as_content
from pxengine.text.style import NO_NAMES, Fonts
from pxengine.text.translation import translated
from pxengine.ui.description import PxDescription, label_before, plain_words
from pxengine.ui.property import PxProperty
from pxengine.ui.theme import text_options
from pxengine.ui.theme.look import Overrides
from pxengine.ui.theme.style import CHECKS, PxStyle
from pxengine.ui.theme.surface import Painted, PxSurface, move, paint_ring, transition_of
from pxengine.ui.theme.themed import Override, Themed, input_states, wears_ring

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxWidgetKeywords
    from pxengine.ui.tooltip import PxTooltip

_SIDES = {"left": "right", "gamepad_leftshoulder": "gamepad_rightshoulder"}
_SIDES |= {right: left for left, right in _SIDES.items()}
_BEHIND = -(2**30)
_OPTION_KEYS = frozenset(text_options.NODE_NAMES)
_TEXT_KEYS = ("font", "font_size", "text_color", *text_options.NODE_NAMES)


class PxWidget(Themed, Painted, Line):
    """A row that wears a style of the theme, with a focus ring. Subclass it to make a widget of your own.

    Name its style in `default_style`, make its nodes in `on_build`, and paint them in `on_style`.
    """

    px_makes = flags.ROW

    default_role: ClassVar[str] = "group"
    """The `role` that `describe` gives, in ARIA's words."""

    value_property: ClassVar[str] = "value"
    """The property that the user changes, and that `bind_value` ties to the game."""

    color = Override[Rgba, Color | None]()
    gradient = Override[Rgba | None, Color | None]()
    gradient_angle = Override[float, float | None]()
    radius = Override[Any, SidesLike | None]()
    border_width = Override[float, float | None]()
    border_color = Override[Rgba, Color | None]()
    shadow_color = Override[Rgba, Color | None]()
    shadow_offset = Override[Vec2, Pair | None]()
    shadow_blur = Override[float, float | None]()
    shadow_spread = Override[float, float | None]()
    backdrop_blur = Override[float, float | None]()
    padding = Override[Any, SidesLike | None]()
    gap = Override[float, float | None]()
    font = Override[Any, Fonts]()
    font_size = Override[float, float | None]()
    text_color = Override[Rgba, Color | None]()

    accessible_name: PxProperty[str | None] = PxProperty(
        None, check.optional(check.string), "The name that `describe` gives, or None to work it out.", restyle=False
    )

    # Most widgets never change these, so they start on the class.
    __own_states: tuple[str, ...] = ()
    __ringed: PxNode2D | bool = True  # a part, or whether the widget itself is
    __tooltip: PxTooltip | None = None
    __displaced: dict[PxTextNode, dict[str, Any]] | None = None
    __size: Vec2 | None = None  # as `on_resize` last heard it

    # The next `__init__`, whether it hears of layouts, and whether its first style may wait for a theme.
    px_habits: ClassVar[tuple[Any, bool, bool]] = Line.__init__, False, True

    def __init_subclass__(cls) -> None:
        """Only a class that overrides a method pays for having it called."""
        settles = cls.on_resize is not PxWidget.on_resize or cls.on_layout is not PxWidget.on_layout
        home = getattr(cls.on_style, "__module__", None) or ""  # code that `exec` ran may have none
        may_wait = home.startswith("pxengine.")  # a program may count on its own having run
        cls.px_habits = super().__init__, settles, may_wait
        for hook, method in (("px_release", "on_destroy"), ("px_reparented", "on_reparent")):
            if getattr(cls, hook) is getattr(PxWidget, hook) and getattr(cls, method) is not getattr(PxWidget, method):
                setattr(cls, hook, _calling(method))
        super().__init_subclass__()

    if TYPE_CHECKING:  # to them, `*children` would clash with the keyword

        def __init__(self, *nodes: Children, **properties: Unpack[PxWidgetKeywords]) -> None: ...

    else:
        __init__ = widgets.init_widget

    def on_build(self) -> None:
        """Override this to make the widget's nodes, with `add_part`. It runs before any keyword is applied."""

    def on_style(self, style: PxStyle) -> None:
        """Override this to `paint` the widget's parts. It runs when the state, the style or the theme changes.

        The background, the padding and the gap are already done. The first call may be as late as the first layout.
        """

    def on_event(self, event: PxEvent) -> bool | None:
        """Override this to see events. A subclass of a widget that reacts to them should call it."""
        return None

    def on_resize(self, size: Vec2) -> None:
        """Override this to hear of the first `local_size`, and of each new one. It may edit nodes."""

    def on_layout(self) -> None:
        """Override this to act after a layout that resized the widget or a watched node, or that was requested."""

    def on_reparent(self) -> None:
        """Override this to hear that the widget has gained, lost or changed its parent."""

    def on_destroy(self) -> None:
        """Override this to let go of things. It runs while the widget is being destroyed, so it must edit no node."""

    def on_content_change(self, child: PxNode2D, added: bool) -> None:
        """Override this to hear of each child that comes to, or leaves, the column that `set_content_area` made."""

    def request_layout(self) -> None:
        """Have `on_layout` called once, after the next layout."""
        layout.request_settle(self)

    def watch_size(self, node: PxNode2D) -> None:
        """Have `on_layout` called whenever another node's `local_size` changes, such as a part's or the parent's."""
        layout.watch_size(_checked_node("node", node), self)

    def set_updating(self, on: bool) -> None:
        """Stop or restart the calls of `on_update`, so that a widget at rest costs nothing."""
        roles.set_role(self.px_row, flags.UPDATES, check.flag("on", on))

    def follow_locale(self) -> None:
        """Have `on_style` run again when the locale or `layout_mirrored` changes. Text and layout follow without."""
        roles.set_role(self.px_row, flags.MINDS_LOCALE, True)

    def as_bound(self, name: str, value: Any) -> Any:
        """What a binding sets a property to. It keeps `text`, `options` and the like from being read as markup.

        Override it for a property of your own that shows words, and pass each string on to it as a `"text"`.
        """
        return super().px_as_bound(name, value)

    def px_as_bound(self, name: str, value: Any) -> Any:
        return self.as_bound(name, value)

    def localized(self, text: Any) -> Any:
        """A text as it reads in the locale of the widget's canvas."""
        return translated(text, locale_of(self))

    def unmirrored(self, key: str | None) -> str:
        """What a key means to a widget that is written left to right: if it is mirrored, left and right swap."""
        return _SIDES[key] if key in _SIDES and self.layout_mirrored else key or ""

    add_part = widgets.add_part

    def insert_part(self, index: int, part: NodeT) -> NodeT:
        """As `add_part`, at `index` among the parts."""
        others = [each for each in self.px_outfit.parts if each is not part]
        index = slice(check.integer("index", index), None).indices(len(others))[0]
        PxNode2D.insert(self, index, part)
        self.px_outfit.parts.insert(index, part)
        return part

    def set_content_area(self, area: PxNode2D | None = None, *, padded: bool = False) -> Any:
        """Send the widget's `children` to a node among or inside its parts, and return that.

        By default it is a new part: a column that grows. If `padded`, it takes the style's padding and gap.
        """
        if area is None:
            area = self.add_part(_Content(self))
        self.px_outfit.area, self.px_outfit.area_padded = _checked_node("area", area), check.flag("padded", padded)
        return area

    def set_vertical(self, vertical: bool) -> None:
        """Lay the parts and children out as a column, or as a row again."""
        flex.set_kind(self, flags.COLUMN if check.flag("vertical", vertical) else flags.ROW)

    def set_natural_size(self, width: float, height: float) -> None:
        """Be this large inside the padding when nothing else decides. Unlike a `width`, it yields to less room."""
        widgets.set_natural_size(self, width, height)

    def set_background(self, surface: PxSurface) -> None:
        """In `on_build`, have the style painted on a surface among the parts, in place of the widget's whole box."""
        if not isinstance(surface, PxSurface):
            raise TypeError(f"surface must be a PxSurface, not {reprlib.repr(surface)}")
        self.px_outfit.back = surface

    def set_focus_ring(self, around: PxNode2D | None) -> None:
        """Draw the focus ring around a surface among the parts, around the widget as at first, or with None nowhere."""
        self.__ringed = False if around is None else around is self or _checked_node("around", around)
        if self.px_outfit.ring is not None:
            self.px_outfit.ring.destroy()
            self.px_outfit.ring = None
        if self.px_outfit.styled:
            self.px_refresh()

    def focus_target(self) -> PxNode2D | None:
        """Override this to name the part that `focus` should go to; None means the widget itself."""
        return None

    def focus(self) -> bool:
        """Give the focus to the widget or its `focus_target`, and say whether that worked."""
        target = self.focus_target()
        return super().focus() if target is None or target is self else target.focus()

    def set_state(self, name: str, on: bool = True) -> None:
        """Turn a state on or off, and restyle: `checked`, or one of your own that styles list under `states`."""
        own = set(self.__own_states) - {check.string("name", name)}
        self.__own_states = tuple(sorted({*own, name} if check.flag("on", on) else own))
        if (states := self.__own_states + input_states(self)) != self.px_outfit.states:
            self.px_outfit.states = states
            self.restyle()

    @property
    def active_states(self) -> tuple[str, ...]:
        """The states that its style is in: those of `set_state`, and `hovered`, `focused`, `pressed` or `disabled`."""
        return self.px_outfit.states

    @property
    def active_style(self) -> PxStyle:
        """The style that `on_style` is given: in the widget's states, with its own properties laid over it."""
        return self.px_look().style

    def part_style(self, part: str) -> PxStyle:
        """The style of a part, such as `slider_thumb` for `"thumb"`, in the widget's state."""
        return (self.px_look() if (look := self.px_outfit.painting) is None else look)[part]

    def find_style(self, part: str, states: Iterable[str] | None = None, **values: Any) -> PxStyle:
        """A part's style in any `states`, with the widget's own text properties and then `values` laid over it."""
        if unknown := values.keys() - CHECKS.keys():
            raise TypeError(f"a style has no {min(unknown)!r}{suggest(min(unknown), CHECKS)}")
        given = tuple((key, CHECKS[key](key, value)) for key, value in values.items() if value is not None)
        states = self.px_outfit.states if states is None else tuple(states)
        return self.px_look().variant(part, states, self.__text_overrides() + given)

    def own_value(self, key: str) -> Any:
        """What was set on the widget for a key of its style, such as `radius`; None if it follows the theme."""
        return dict(self.px_outfit.overrides).get(key) if self.px_outfit.overrides else None

    def paint(self, node: PxSurface | PxTextNode, style: PxStyle) -> None:
        """Give a surface or a text node a style. For a change of state, it takes the theme's transition."""
        if type(node) is PxSurface and type(style) is PxStyle and not self.px_outfit.duration:
            widgets.wear(node, style, 0.0)
        elif isinstance(node, PxTextNode):
            if type(node) is PxTextNode and node.px_hooks is None and not self.px_outfit.duration:
                paints.paint_text(node, style)
            else:
                node.font, node.font_size = style.font, style.font_size
                move(node, self.px_outfit.duration, {"color": style.text_color})
            if style.text_options is not NO_NAMES or self.__displaced:
                self.__lay_over(node, style)
        elif isinstance(node, PxSurface):
            node.paint(style, self.px_outfit.duration)
        else:
            raise TypeError(f"node must be a PxSurface or a PxTextNode, not {reprlib.repr(node)}")

    def paint_widget(self, widget: PxWidget, part: str | None = None) -> None:
        """Give an inner widget this one's own text properties, and the style of `part` if that is named."""
        if not isinstance(widget, PxWidget):
            raise TypeError(f"widget must be a PxWidget, not {reprlib.repr(widget)}")
        if part is not None:
            widget.style = self.px_look().part_name(part)
        if self.px_outfit.overrides or widget.px_outfit.overrides:
            widget.px_override(dict.fromkeys(_TEXT_KEYS) | dict(self.__text_overrides()))

    def animate_part(self, node: PxNode2D, **properties: Any) -> None:
        """In `on_style`, set a node's properties: over the theme's transition for a change of state, else at once."""
        move(node, self.px_outfit.duration, properties)

    def restyle(self) -> None:
        """Run `on_style` again, as for a change of state: call it when something of yours changes the look."""
        if self.px_outfit.styled and not self.destroyed:
            self.px_refresh(transition_of(self))

    def restyle_now(self) -> None:
        """As `restyle`, but with no transition."""
        self.px_refresh()

    def bind_value(self, source: object, key: Hashable = None) -> Self:
        """Tie the widget's value to an attribute of `source`, or to its item `key`, both ways. Returns the widget.

        The widget takes the game's value at once. `bind_value(None)` ends that.
        """
        if source is None and key is None:
            return self.bind(**{self.value_property: None})
        if self.value_property not in self.px_class.keywords:
            raise TypeError(f"{type(self).__name__} has no value to bind")
        binding = bindings.TwoWay(self, self.value_property, *bindings.accessors(source, key))
        binding.apply()
        binding.start()
        return self

    def report_change(self, callback: Callable[..., object] | None, *args: Any) -> None:
        """Call this once the user has changed the value. It tells `bind_value`, and then calls `callback(*args)`."""
        if isinstance(binding := bindings.bindings_of(self).get(self.value_property), bindings.TwoWay):
            binding.attempt(binding.push)
        if callback is not None:
            callback(*args)

    def describe(self) -> PxDescription:
        """The widget's role, name, value and states. Override `described_text` and `described_value` to shape it."""
        options = self.active_style.text_options
        markup = {name: options[name] for name in ("markup", "fonts", "images") if name in options}
        name = str(self.localized(self.accessible_name or "")) or plain_words(self.described_text(), **markup)
        if not name and self.default_role != "group":
            name = label_before(self) or plain_words(self.localized(self.tooltip or ""))
        if isinstance(value := self.described_value(), str):
            value = self.localized(value)
        return PxDescription(self.default_role, name, value, frozenset(self.px_outfit.states))

    def described_text(self) -> Any:
        """Override this to give the text that names the widget. With none, the label before it or its tooltip does."""
        return ""

    def described_value(self) -> Any:
        """Override this to give the `value` of `describe`."""
        return None

    @property
    def clip(self) -> bool:
        """Whether the widget's content is cut to its box, with the corners of its style."""
        return appearance.get_clip(self)

    @clip.setter
    def clip(self, value: bool) -> None:
        appearance.set_clip(self, value)
        self.px_refresh()

    @property
    def tooltip(self) -> Any:
        """Text that shows when the pointer or the focus rests on the widget, or None. `PxTooltip` can do more."""
        return (self.__tooltip and self.__tooltip.text) or None

    @tooltip.setter
    def tooltip(self, value: Text | None) -> None:
        from pxengine.ui.tooltip import PxTooltip  # its bubble is a widget

        text = "" if value is None else as_content(value, "tooltip")
        if self.__tooltip is not None:
            self.__tooltip.text = text
        elif value is not None:
            self.__tooltip = self.add_part(PxTooltip(text))

    @property
    def children(self) -> tuple[PxNode2D, ...]:
        """The nodes that you added, without the widget's own parts. Setting it replaces them."""
        area: PxNode2D | None = self.px_outfit.area
        if area is not None:
            return area.children
        return tuple(node for node in hierarchy.get_children(self) if node not in self.px_outfit.parts)

    @children.setter
    def children(self, value: Iterable[PxNode2D]) -> None:
        PxNode2D.children.fset(self, value)

    def add(self, child: NodeT) -> NodeT:
        """Make `child` the last of the widget's content, and return it."""
        return super().add(child) if self.px_outfit.area is None else self.px_outfit.area.add(child)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put `child` at `index` in the widget's content, and return it."""
        area: PxNode2D | None = self.px_outfit.area
        if area is not None:
            return area.insert(index, child)
        start = slice(index, None).indices(len([node for node in self.children if node is not child]))[0]
        return super().insert(len(self.px_outfit.parts) + start, child)

    def px_owns(self, path: list[PxNode2D]) -> bool:
        """Whether a node is a part, or inside one, given the path from it up to just below the widget."""
        return bool(path) and path[-1] in self.px_outfit.parts and self.px_outfit.area not in path

    px_prepare = widgets.prepare_widget
    px_theme_changed = px_style = widgets.take_theme
    px_refresh = widgets.refresh_widget

    def px_take_options(self, properties: dict[str, Any]) -> None:
        """Text options are keywords even where they aren't properties."""
        for key in _OPTION_KEYS.intersection(properties).difference(self.px_class.keywords):
            self.px_override({key: check.optional(CHECKS[key])(key, properties.pop(key))})

    def px_paint_back(self, style: PxStyle, duration: float) -> None:
        self.px_outfit.back.paint(style, duration)
        PxRectNode.radius.__set__(self, style.radius if self.clip else 0)

    def px_holder(self) -> PxNode2D:
        return self if self.px_outfit.area is None else self.px_outfit.area.px_holder()

    def px_lost(self, child: PxNode2D) -> None:
        if child in self.px_outfit.parts:
            self.px_outfit.parts.remove(child)

    def px_handle(self, event: PxEvent) -> bool:
        if event.type == "state":
            self.px_outfit.states = self.__own_states + input_states(self)
            self.restyle()
        return super().px_handle(event)

    def px_settle(self) -> None:
        if (size := self.local_size) != self.__size:
            self.__size = size
            self.on_resize(size)
        if not self.destroyed:
            self.on_layout()

    def __text_overrides(self) -> Overrides:
        return tuple(item for item in self.px_outfit.overrides if item[0] in _TEXT_KEYS)

    def __lay_over(self, node: PxTextNode, style: PxStyle) -> None:
        if node not in (known := self.__displaced or {}):
            known = self.__displaced = {each: own for each, own in known.items() if own and not each.destroyed}
        text_options.lay_over(node, style.text_options, known.setdefault(node, {}))

    def px_show_ring(self, style: PxStyle) -> None:
        if not self.__ringed or self.destroyed or not wears_ring(self):
            if self.px_outfit.ring is not None:
                self.px_outfit.ring.visible = False
            return
        around = (self.px_outfit.back or self) if self.__ringed is True else self.__ringed
        if self.px_outfit.ring is None and around is self:
            self.px_outfit.ring = self.add_part(PxSurface(dock="fill", z_index=_BEHIND))
        elif self.px_outfit.ring is None:
            self.px_outfit.ring = around.add(PxSurface(dock="fill"))
        ring, inner = self.active_theme.style("focus_ring"), getattr(around, "px_painted", None) or style
        paint_ring(self.px_outfit.ring, ring, inner.radius, ring.gap + ring.border_width)


class _Content(PxColumn):
    """A column that tells a widget of each child that comes or goes."""

    def __init__(self, owner: PxWidget) -> None:
        self.owner = owner
        super().__init__(size="grow")

    def px_adopt(self, child: PxNode2D) -> None:
        super().px_adopt(child)
        self.owner.on_content_change(child, True)

    def px_lost(self, child: PxNode2D) -> None:
        self.owner.on_content_change(child, False)


def _calling(method: str) -> Callable[[PxWidget], None]:
    return lambda widget: getattr(widget, method)()


def _checked_node(name: str, value: Any) -> PxNode2D:
    if not isinstance(value, PxNode2D):
        raise TypeError(f"{name} must be a node, not {reprlib.repr(value)}")
    return value
