"""What widgets and labels share: finding their style, and properties that overrule it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from pxengine.core import check
from pxengine.core.errors import suggest, warn_once
from pxengine.nodes import clock, interaction, store
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.theme.style import CHECKS, PxStyle
from pxengine.ui.theme.theme import PxTheme

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D

_BITS = {"hovered": interaction.HOVERED, "focused": interaction.FOCUSED, "pressed": interaction.PRESSED}


def theme_of(node: PxNode2D) -> PxTheme:
    """The theme that applies to any node."""
    return node._theme or PxTheme.dark()


def input_states(node: PxNode2D) -> tuple[str, ...]:
    """Read from the bits, because `hovered` and the like may send events."""
    bits = interaction.bits.flat[node._row]
    return ("disabled",) if bits & interaction.OFF else tuple(name for name, bit in _BITS.items() if bits & bit)


def wears_ring(node: PxNode2D) -> bool:
    """Whether the node has the focus while keys or a gamepad are in use."""
    canvas = node.canvas if "focused" in input_states(node) else None
    return canvas is not None and canvas.input.focus_visible


class Override(property):
    """A property that reads as the theme's value until it is set. Setting None hands it back to the theme."""

    def __init__(self, field: str) -> None:
        def write(node: Themed, value: Any) -> None:
            value = None if value is None else CHECKS[field](self.name, value)
            if value != node._overrides.get(field):
                node._overrides = {k: v for k, v in {**node._overrides, field: value}.items() if v is not None}
                node._refresh(animate=False)

        super().__init__(lambda node: node._overrides.get(field, getattr(node._look(), field)), write)
        self.field = field
        self.__doc__ = f"The style's `{field}`, unless you set it. None hands it back to the theme."

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name


class Themed(PxNode2D):
    """A node whose look comes from a style of the nearest theme."""

    default_style: ClassVar[str] = "default"
    """The name of the style that the class uses."""

    _style: str | None = None
    _overrides: dict[str, Any] = {}  # noqa: RUF012 (it is replaced, never edited)
    _built = False

    def _prepare(self) -> None:
        super()._prepare()
        store.set_flag(self._row, store.THEMED, True)

    @property
    def style(self) -> str | None:
        """The name of a style of the theme, or None for the class's own. `"primary"` finds `button_primary` too."""
        return self._style

    @style.setter
    def style(self, value: str | None) -> None:
        if (None if value is None else check.string("style", value)) != self._style:
            self._style = value
            self._refresh(animate=False)

    @property
    def active_theme(self) -> PxTheme:
        """The theme that applies: the node's own, else its nearest ancestor's, else `PxTheme.dark()`."""
        return theme_of(self)

    def _follows_theme(self, name: str) -> bool:
        """Whether that property only reflects the theme, and so is not worth saving."""
        member = getattr(type(self), name, None)
        return isinstance(member, Override) and member.field not in self._overrides

    def _states(self) -> tuple[str, ...]:
        return input_states(self)

    def _style_name(self) -> str:
        rules, own = theme_of(self)._rules, self.default_style
        if self._style is not None:
            for name in (f"{own}_{self._style}", self._style):
                if name in rules:
                    return name
            clock.preparing_last.flags[self._row] = 1  # its theme may yet come, so warn only if it is drawn so
        inherited = (getattr(kind, "default_style", "") for kind in type(self).__mro__)
        return own if own in rules else next(name for name in inherited if name in rules)

    def _look(self) -> PxStyle:
        return theme_of(self)._style_with(self._style_name(), self._states(), self._overrides)

    def _refresh(self, *, animate: bool = True) -> None:
        """Bring the node's look up to date, once it is `_built`."""
        raise NotImplementedError

    def _theme_changed(self) -> None:
        self._refresh(animate=False)

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        if clock.preparing_last.flags[self._row]:
            name, used = self._style, self._style_name()
            clock.preparing_last.flags[self._row] = 0
            if name is not None and used not in (name, f"{self.default_style}_{name}"):
                known = [each.removeprefix(f"{self.default_style}_") for each in theme_of(self).style_names]
                warn_once(("style", name), f"the theme of {self!r} has no style {name!r}{suggest(name, known)}")
        super()._before_draw(canvas)

    def on_event(self, event: PxEvent) -> bool | None:
        """Override this to see events. A subclass of a widget that reacts to them should call it."""
        return None

    def _handle(self, event: PxEvent) -> bool:
        if event.type == "state":
            self._refresh()
        return super()._handle(event)
