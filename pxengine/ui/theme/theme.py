"""`PxTheme`."""

from __future__ import annotations

import functools
import reprlib
import weakref
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from types import MappingProxyType
from typing import Any

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import Source, locate
from pxengine.fonts.font import PxMsdfFont
from pxengine.kernel.hierarchy import spread_theme
from pxengine.nodes.node import Theme
from pxengine.ui.theme import pixel, presets
from pxengine.ui.theme.look import Looks
from pxengine.ui.theme.rules import ROOT_STYLE, Rules, copied, table
from pxengine.ui.theme.style import PxStyle

MAX_FILES = 16  # that extend one another


class PxTheme(Theme):
    """What widgets look like: a palette, and a style for each widget, part and state.

    A new theme is its `base` (by default `PxTheme.dark()`) with your changes laid over it. `colors` changes the
    palette, to which a style refers as `"$accent"`. `styles` maps a style's name to its values, and each of `checked`,
    `hovered`, `focused`, `pressed` and `disabled` among them to more values. `transition` is in seconds.
    `locale_fonts` has, by language, fonts to try before `font`.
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
        locale_fonts: Mapping[str, Any] | None = None,
    ) -> None:
        if base is not None and not isinstance(base, PxTheme):
            raise TypeError(f"base must be a PxTheme or None, not {reprlib.repr(base)}")
        styles = dict(table("styles", {} if styles is None else styles))
        text = {"font": font, "font_size": font_size, "locale_fonts": locale_fonts}
        text = {key: value for key, value in text.items() if value is not None}
        styles[ROOT_STYLE] = {**text, **table(f"styles.{ROOT_STYLE}", styles.get(ROOT_STYLE, {}))}
        name = None if name is None else check.string("name", name)
        self._start(base or PxTheme.dark(), name, copied({} if colors is None else colors), copied(styles), transition)

    def _start(self, base: PxTheme | None, name: str | None, *changes: Any) -> None:
        super().__init__()
        self._rules: Rules = (base._rules if base else Rules()).extended(*changes)
        self.px_base, self._name, self.px_changes = base, name, changes
        self._path: Traversable | None = None
        self._derived: weakref.WeakSet[PxTheme] = weakref.WeakSet()
        if base is not None:
            base._derived.add(self)
        self._styles: dict[tuple[str, tuple[str, ...]], PxStyle] = {}
        self.px_looks = Looks(self._rules)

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
        return PxTheme(name="light", colors=presets.LIGHT_COLORS, styles=presets.LIGHT_STYLES)

    @staticmethod
    @functools.cache
    def pixel() -> PxTheme:
        """Pixel art: the pixel font, bevelled nine-slice skins, and no transitions."""
        return PxTheme(name="pixel", colors=pixel.COLORS, transition=0, styles=pixel.styles(PxMsdfFont.pixel()))

    @staticmethod
    def load(source: Source) -> PxTheme:
        """Read a TOML theme file. One that can't be used raises `PxAssetError`."""
        return PxTheme._load(locate(source), 1)

    @staticmethod
    def _load(path: Traversable, depth: int) -> PxTheme:
        from pxengine.ui.theme import file  # it loads the TOML reader

        name, base, colors, styles, transition, root = file.read(path)
        if not isinstance(base, str) and depth == MAX_FILES:
            raise root["extends"].error(f"themes extend one another in a circle, or over {MAX_FILES} deep")
        parent = getattr(PxTheme, base)() if isinstance(base, str) else PxTheme._load(base, depth + 1)
        try:
            theme = PxTheme(parent, name=name, colors=colors, styles=styles, transition=transition)
        except (TypeError, ValueError) as error:
            raise file.file_error(root, error) from None
        theme._path = path
        return theme

    def reload(self) -> None:
        """Read the theme's file again, or its base's, and restyle every widget that has it or a theme made from it.

        A broken file raises `PxAssetError` and changes nothing. A theme that owes nothing to a file stays as it is.
        """
        if self._path is None:
            if self.px_base is not None:
                self.px_base.reload()
            return
        fresh = PxTheme._load(self._path, 1)
        updates = [(self, fresh._rules)]
        for theme, rules in updates:
            try:
                updates += ((derived, rules.extended(*derived.px_changes)) for derived in theme._derived)
            except (TypeError, ValueError) as error:
                raise PxAssetError(self._path, f"a theme made from this one would break: {error}") from None
        self._name = fresh._name
        for theme, rules in updates:
            theme._rules, theme._styles, theme.px_looks = rules, {}, Looks(rules)
        for theme, _ in updates:
            for node in list(theme.px_wearers):
                if not node.destroyed:
                    spread_theme(node, theme)

    @property
    def name(self) -> str | None:
        """`"dark"`, `"light"` or `"pixel"` for a built-in theme; otherwise the name that it was given, or None."""
        return self._name

    @property
    def path(self) -> Traversable | None:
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
        """The style of that name, in any states: `checked`, `hovered`, `focused`, `pressed`, `disabled` or its own."""
        style = self._styles.get((check.string("name", name), states))
        if style is None:
            if name not in self._rules:
                raise ValueError(f"the theme has no style {name!r}{suggest(name, self.style_names)}")
            for state in states:
                check.choice("a state", state, self._rules.states)
            style = self._styles[name, states] = self._rules.resolve(name, states, {})
        return style

    def __repr__(self) -> str:
        return f"<PxTheme {self._name!r}>" if self._name else "<PxTheme>"
