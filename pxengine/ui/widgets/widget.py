"""The base of every widget."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, cast

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.input.dispatch import lineage
from pxengine.nodes import tree
from pxengine.nodes.appearance import Appearance
from pxengine.nodes.handle import Handle, NodeT, node_at
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import as_content
from pxengine.ui.containers import tables as c
from pxengine.ui.containers.nodes import Children, Container, Line, Spacing
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface, paint_ring, paint_text
from pxengine.ui.theme.themed import Override, Themed, wears_ring

if TYPE_CHECKING:
    from pxengine.ui.widgets.tooltip import PxTooltip

Callback = Callable[..., object] | None
_BEHIND = -(2**30)
_TEXT = ("font", "font_size", "text_color")


def callback(doc: str) -> Field[Callback]:
    """A property that holds a function of the user's, or None."""
    return Field(None, check.optional(check.function), doc)


def listed(name: str, value: Any) -> tuple[Any, ...]:
    """The items of anything but a string."""
    if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list, not {reprlib.repr(value)}")
    return tuple(value)


def strings(name: str, value: Any) -> tuple[str, ...]:
    return tuple(check.string(f"each of {name}", item) for item in listed(name, value))


class PxWidget(Themed, Line):
    """A row that wears a style of the theme, with a focus ring. Subclass it to make a widget of your own.

    Name its style in `default_style`, make its nodes in `on_build`, and paint them in `on_style`.
    """

    _KIND = c.ROW

    color = Override("color")
    gradient = Override("gradient")
    gradient_angle = Override("gradient_angle")
    radius = Override("radius")
    border_width = Override("border_width")
    border_color = Override("border_color")
    shadow_color = Override("shadow_color")
    shadow_offset = Override("shadow_offset")
    shadow_blur = Override("shadow_blur")
    shadow_spread = Override("shadow_spread")
    padding = Override("padding")
    gap = Override("gap")
    font = Override("font")
    font_size = Override("font_size")
    text_color = Override("text_color")

    def __init__(self, *children: Children, **properties: Any) -> None:
        self.px_values: dict[str, Any] = {}  # of `Field` properties
        self._parts: list[PxNode2D] = []
        self._duration = 0.0
        self._tooltip: PxTooltip | None = None
        self._ring: PxSurface | None = None
        self._host: PxNode2D = self  # where the user's children go, and where the padding is
        self.y_up = False
        self._back = self.add_part(PxSurface(dock="fill", z_index=_BEHIND))
        self._ringed: PxSurface | None = self._back  # what the focus ring goes around
        self.on_build()
        super().__init__(*children, **properties)
        self._built = True
        self._refresh(animate=False)

    def on_build(self) -> None:
        """Override this to make the widget's nodes, with `add_part`. It runs before any keyword is applied."""

    def on_style(self, style: PxStyle) -> None:
        """Override this to `paint` the widget's parts. It runs when the state, the style or the theme changes.

        The background, the padding and the gap are already done.
        """

    def add_part(self, part: NodeT) -> NodeT:
        """Add a node that belongs to the widget, and return it. Parts come before `children`, and aren't among them."""
        if self._host is self and self.children:
            PxNode2D.insert(self, len(self._parts), part)
        else:
            PxNode2D.add(self, part)
        self._parts.append(cast("PxNode2D", part))
        return part

    def part_style(self, part: str) -> PxStyle:
        """The style of a part, such as `slider_thumb` for `"thumb"`, in the widget's state."""
        return self.active_theme.style(self._part_name(part), *self._states())

    def paint(self, node: PxSurface | PxTextNode, style: PxStyle) -> None:
        """Give a surface or a text node a style. For a change of state, it takes the theme's transition."""
        if isinstance(node, PxTextNode):
            paint_text(node, style, self._duration)
        elif isinstance(node, PxSurface):
            node.paint(style, self._duration)
        else:
            raise TypeError(f"node must be a PxSurface or a PxTextNode, not {reprlib.repr(node)}")

    def restyle(self) -> None:
        """Run `on_style` again, as for a change of state: call it when something of yours changes the look."""
        self._refresh()

    @property
    def clip(self) -> bool:
        """Whether the widget's content is cut to its box, with the corners of its style."""
        return super().clip

    @clip.setter
    def clip(self, value: bool) -> None:
        vars(Appearance)["clip"].__set__(self, value)
        self._refresh(animate=False)

    @property
    def tooltip(self) -> Any:
        """Text that shows when the pointer or the focus rests on the widget, or None. `PxTooltip` can do more."""
        return (self._tooltip and self._tooltip.text) or None

    @tooltip.setter
    def tooltip(self, value: Any) -> None:
        from pxengine.ui.widgets.tooltip import PxTooltip  # its bubble is a widget

        text = "" if value is None else as_content(value, "tooltip")
        if self._tooltip is not None:
            self._tooltip.text = text
        elif value is not None:
            self._tooltip = self.add_part(PxTooltip(text))

    @property
    def children(self) -> tuple[PxNode2D, ...]:
        """The nodes that you added, without the widget's own parts. Setting it replaces them."""
        if self._host is not self:
            return self._host.children
        return tuple(node for node in map(node_at, tree.children(self._row)) if node not in self._parts)

    @children.setter
    def children(self, value: Any) -> None:
        vars(Handle)["children"].__set__(self, value)

    def add(self, child: NodeT) -> NodeT:
        """Make `child` the last of the widget's content, and return it."""
        return super().add(child) if self._host is self else self._host.add(child)

    def insert(self, index: int, child: NodeT) -> NodeT:
        """Put `child` at `index` in the widget's content, and return it."""
        if self._host is not self:
            return self._host.insert(index, child)
        start = slice(index, None).indices(len([node for node in self.children if node is not child]))[0]
        return super().insert(len(self._parts) + start, child)

    def _holder(self) -> Handle:
        return self if self._host is self else self._host._holder()

    def px_field_changed(self, name: str) -> None:
        if not name.startswith("on_"):
            self._refresh()

    def _part_name(self, part: str) -> str:
        rules = self.active_theme._rules
        owners = (*rules.lineage(self._style_name()), *(getattr(k, "default_style", "") for k in type(self).__mro__))
        return next((name for owner in owners if (name := f"{owner}_{part}") in rules), "default")

    def _transition(self) -> float:
        """Zero where no time passes to finish one."""
        canvas = self.canvas
        running = canvas is not None and canvas.time > 0 and all(node.time_scale for node in lineage(self))
        return self.active_theme.transition if running else 0.0

    def _refresh(self, *, animate: bool = True) -> None:
        if not self._built or self.destroyed:
            return
        style, self._duration = self._look(), self._transition() if animate else 0.0
        self.paint(self._back, style)
        if self.clip:
            self._restyle({"radius": style.radius})
        self._space(style)
        self.on_style(style)
        self._show_ring()

    def _space(self, style: PxStyle) -> None:
        self._space_out(self._host, style)

    @staticmethod
    def _space_out(container: PxNode2D, style: PxStyle) -> None:
        vars(Container)["padding"].__set__(container, style.padding)
        vars(Spacing)["gap"].__set__(container, style.gap)

    def _text_overrides(self) -> dict[str, Any]:
        return {name: self._overrides[name] for name in _TEXT if name in self._overrides}

    def _lend_text(self, inner: PxWidget) -> None:
        """Hand the user's font, size and colour to a widget that is a part of this one."""
        for name in _TEXT:
            setattr(inner, name, self._overrides.get(name))

    def _show_ring(self) -> None:
        if not wears_ring(self) or self._ringed is None:
            if self._ring is not None:
                self._ring.visible = False
            return
        if self._ring is None:
            self._ring = self._ringed.add(PxSurface(dock="fill"))
        style, inner = self.active_theme.style("focus_ring"), self._ringed._painted or PxStyle()
        paint_ring(self._ring, style, inner.radius, style.gap + style.border_width)
