"""What widgets and labels share: finding their style, and properties that overrule it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, overload

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.errors import suggest, warn_once
from pxengine.core.field import T, Taken, Typed
from pxengine.core.vector import Pair
from pxengine.kernel import appearance, flags, roles, widgets
from pxengine.kernel.outfit import Outfit
from pxengine.nodes.node import PxNode2D
from pxengine.text.style import Features
from pxengine.ui.theme import text_options
from pxengine.ui.theme.look import Look, Overrides, with_values
from pxengine.ui.theme.style import CHECKS
from pxengine.ui.theme.theme import PxTheme

_BITS = {"hovered": flags.HOVERED, "focused": flags.FOCUSED, "pressed": flags.PRESSED}


def theme_of(node: PxNode2D) -> PxTheme:
    """The theme that applies to any node."""
    return node.px_theme or PxTheme.dark()


def input_states(node: PxNode2D) -> tuple[str, ...]:
    """Read from the bits, because `hovered` and the like may send events."""
    bits = appearance.input_bits(node)
    return ("disabled",) if bits & flags.OFF else tuple(name for name, bit in _BITS.items() if bits & bit)


def wears_ring(node: PxNode2D) -> bool:
    """Whether the node has the focus while keys or a gamepad are in use."""
    canvas = node.canvas if "focused" in input_states(node) else None
    return canvas is not None and canvas.input.focus_visible


class Override(Typed[T, Taken]):
    """A property that reads as the theme's value until it is set. Setting None hands it back to the theme."""

    def __init__(self, key: str = "", doc: str = "", default: Any = None) -> None:
        """`default` is that of a text option, where it isn't a text node's."""
        self.key, self.__doc__, self.default = key, doc, default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.key = name, self.key or name
        self.option = text_options.NODE_NAMES.get(self.key)
        meaning = f"`PxTextNode.{self.option}` for its text: the style's" if self.option else "The style's"
        self.__doc__ = self.__doc__ or f"{meaning} `{self.key}`, unless you set it. None hands it back to the theme."

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: object, owner: type) -> T: ...
    def __get__(self, node: Any, owner: type) -> Any:
        if node is None:
            return self
        for key, value in node.px_overrides:
            if key == self.key:
                return value
        style = node.px_look().style
        if self.option is None:
            return getattr(style, self.key)
        return style.text_options.get(self.option, self.default or text_options.default(self.option))

    def __set__(self, node: Any, value: Taken) -> None:
        node.px_override({self.key: None if value is None else CHECKS[self.key](self.name, value)})


def follows_theme(node: Any, name: str) -> bool:
    """Whether a property of any node only reflects the theme, and so is not worth saving."""
    member = getattr(type(node), name, None)
    return isinstance(member, Override) and member.key not in dict(node.px_overrides)


class PxTextOptions:
    """A second base for a widget with text. It makes each text option a property, as well as a keyword."""

    __slots__ = ()

    direction = Override[str, str | None]()
    ellipsis = Override[bool | str | None]()
    features = Override[Mapping[str, int], Features]()
    fonts = Override[Mapping[str, Any], Mapping[str, Any] | None]()
    glow_color = Override[Rgba, Color | None]()
    glow_radius = Override[float, float | None]()
    hyphenate = Override[bool, bool | None]()
    images = Override[Mapping[str, Any], Mapping[str, Any] | None]()
    kerning = Override[bool, bool | None]()
    language = Override[str | None]()
    letter_spacing = Override[float, float | None]()
    line_spacing = Override[float, float | None]()
    locale_fonts = Override[Mapping[str, Any], Mapping[str, Any] | None]()
    markup = Override[bool, bool | None]()
    max_lines = Override[int | None]()
    min_font_size = Override[float | None]()
    outline_color = Override[Rgba, Color | None]()
    outline_width = Override[float, float | None]()
    pixel_snap = Override[bool, bool | None]()
    system_fallback = Override[bool, bool | None]()
    tab_size = Override[float, float | None]()
    text_align = Override[str, str | None]()
    text_animation_speed = Override[float, float | None]()
    text_gradient = Override[Rgba | None, Color | None]()
    text_gradient_angle = Override[float, float | None]()
    text_rainbow = Override[float, float | None]()
    text_shadow_blur = Override[float, float | None]()
    text_shadow_color = Override[Rgba, Color | None]()
    text_shadow_offset = Override[tuple[float, float], Pair | None]()
    text_shake = Override[float, float | None]()
    text_valign = Override[str, str | None]()
    text_wave = Override[float, float | None]()
    text_weight = Override[float, float | None]()
    text_wrap = Override[bool, bool | None]()
    word_break = Override[str, str | None]()


class Themed(PxNode2D):
    """A node whose look comes from a style of the nearest theme."""

    default_style: ClassVar[str] = "default"
    """The name of the style that the class uses."""

    px_outfit: Outfit
    px_prepare = widgets.prepare_themed
    px_look: ClassVar[Callable[[Any], Look]] = widgets.look_of
    px_prepare_base: ClassVar[Any] = None  # the next `px_prepare`, as of a label that is a billboard too

    def __init_subclass__(cls) -> None:
        cls.px_prepare_base = None if super().px_prepare is PxNode2D.px_prepare else super().px_prepare
        super().__init_subclass__()

    @property
    def px_overrides(self) -> Overrides:
        return self.px_outfit.overrides

    @property
    def style(self) -> str | None:
        """The name of a style of the theme, or None for the class's own. `"primary"` finds `button_primary` too."""
        return self.px_outfit.style_name  # type: ignore[no-any-return]

    @style.setter
    def style(self, value: str | None) -> None:
        if (None if value is None else check.string("style", value)) != self.px_outfit.style_name:
            self.px_outfit.style_name = value
            self.px_look()  # notes a name that is unknown, though styling may wait
            self.px_refresh()

    @property
    def active_theme(self) -> PxTheme:
        """The theme that applies: the node's own, else its nearest ancestor's, else `PxTheme.dark()`."""
        return theme_of(self)

    def px_override(self, values: Mapping[str, Any]) -> None:
        """Overrule keys of the style with checked values; None stops overruling one."""
        if (overrides := with_values(self.px_outfit.overrides, values)) != self.px_outfit.overrides:
            self.px_outfit.overrides = overrides
            self.px_refresh()

    def px_refresh(self) -> None:
        """Bring the node's look up to date at once."""
        raise NotImplementedError

    def px_before_draw(self, canvas: Any) -> None:
        if self.px_look().unknown:
            name = self.px_outfit.style_name
            known = [each.removeprefix(f"{self.default_style}_") for each in theme_of(self).style_names]
            warn_once(("style", name), f"the theme of {self!r} has no style {name!r}{suggest(name, known)}")
        roles.set_role(self.px_row, flags.PREPARES_LAST, False)
        super().px_before_draw(canvas)
