"""`PxTheme`."""

from __future__ import annotations

import functools
import reprlib
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.errors import suggest
from pxengine.scene import theming
from pxengine.ui.theme import presets
from pxengine.ui.theme.rules import ROOT_STYLE, Rules, table
from pxengine.ui.theme.style import STATES, PxStyle


class PxTheme(theming.Theme):
    """What widgets look like: a palette, and a style for each widget, part and state.

    A new theme is its `base` (by default `PxTheme.dark()`) with your changes laid over it. `colors` changes the
    palette, to which a style refers as `"$accent"`. `styles` maps a style's name to its values, and each of `checked`,
    `hover`, `focused`, `pressed` and `disabled` among them to more values. `transition` is in seconds.
    """

    def __init__(
        self,
        base: PxTheme | None = None,
        *,
        name: str | None = None,
        colors: Mapping[str, Color] | None = None,
        font: Any = None,
        font_size: float | None = None,
        transition: float | None = None,
        styles: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        if base is not None and not isinstance(base, PxTheme):
            raise TypeError(f"base must be a PxTheme or None, not {reprlib.repr(base)}")
        styles = dict(table("styles", {} if styles is None else styles))
        text = {key: value for key, value in (("font", font), ("font_size", font_size)) if value is not None}
        styles[ROOT_STYLE] = {**text, **table(f"styles.{ROOT_STYLE}", styles.get(ROOT_STYLE, {}))}
        name = None if name is None else check.string("name", name)
        self._start(base or PxTheme.dark(), name, {} if colors is None else colors, styles, transition)

    def _start(self, base: PxTheme | None, name: str | None, *changes: Any) -> None:
        super().__init__()
        self._rules: Rules = (base._rules if base else Rules()).extended(*changes)
        self._base, self._name, self._changes = base, name, changes
        self._path: Any = None
        self._styles: dict[tuple[str, tuple[str, ...]], PxStyle] = {}

    @staticmethod
    @functools.cache
    def dark() -> PxTheme:
        """Light text on slate blue. It applies wherever no theme is set."""
        theme = PxTheme.__new__(PxTheme)
        theme._start(None, "dark", presets.DARK_COLORS, presets.STYLES, presets.TRANSITION)
        return theme

    @staticmethod
    @functools.cache
    def light() -> PxTheme:
        """Dark text on white."""
        return PxTheme(name="light", colors=presets.LIGHT_COLORS)

    @property
    def name(self) -> str | None:
        """`"dark"`, `"light"` or `"pixel"` for a built-in theme; otherwise the name that it was given, or None."""
        return self._name

    @property
    def path(self) -> Any:
        """The file that the theme was loaded from, or None."""
        return self._path

    @property
    def colors(self) -> Mapping[str, Rgba]:
        """The palette, by name. It can't be edited: make a new theme from this one."""
        return MappingProxyType(self._rules.colors)

    @property
    def transition(self) -> float:
        """Seconds that a widget takes to go from one state's look to another's."""
        return self._rules.transition

    @property
    def style_names(self) -> tuple[str, ...]:
        """The name of every style."""
        return (ROOT_STYLE, *self._rules.parents)

    def style(self, name: str, *states: str) -> PxStyle:
        """The style of that name, in any of the states `checked`, `hover`, `focused`, `pressed` and `disabled`."""
        style = self._styles.get((check.string("name", name), states))
        if style is None:
            if name not in self._rules:
                raise ValueError(f"the theme has no style {name!r}{suggest(name, self.style_names)}")
            for state in states:
                check.choice("a state", state, STATES)
            style = self._styles[name, states] = self._rules.resolve(name, states, {})
        return style

    def __repr__(self) -> str:
        return f"<PxTheme {self._name!r}>" if self._name else "<PxTheme>"
