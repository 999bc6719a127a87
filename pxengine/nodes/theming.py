"""How a theme is handed down the tree. What a theme holds is `ui.theme`'s business."""

from __future__ import annotations

import reprlib
import weakref
from typing import TYPE_CHECKING, cast

from pxengine.nodes.interaction import Interaction

if TYPE_CHECKING:
    from pxengine.ui.theme.theme import PxTheme


class Theme:
    """What the scene knows of a `PxTheme`."""

    def __init__(self) -> None:
        self._wearers: weakref.WeakSet[Theming] = weakref.WeakSet()  # the nodes that it was set on


class Theming(Interaction):
    """The theme of a `PxNode2D`."""

    __slots__ = ()

    @property
    def theme(self) -> PxTheme | None:
        """The theme of the widgets here and below; None, at first, leaves it to the parent."""
        return self._hooks.theme if self._hooks else None

    @theme.setter
    def theme(self, value: PxTheme | None) -> None:
        if value is not None and not isinstance(value, Theme):
            raise TypeError(f"theme must be a PxTheme, such as PxTheme.light(), or None, not {reprlib.repr(value)}")
        if value is (old := self.theme):
            return
        self._own_hooks().theme = value
        if old is not None:
            old._wearers.discard(self)
        if value is not None:
            value._wearers.add(self)
        if (theme := value or self._outer_theme()) is not self._theme:
            self._spread_theme(theme)

    def _outer_theme(self) -> PxTheme | None:
        return None if self._parent is None else self._parent._theme

    def _theme_changed(self) -> None:
        """Called when the theme that applies to the node is another, or was reloaded."""

    def _spread_theme(self, theme: PxTheme | None) -> None:
        reached = [self]
        for node in reached:
            node._theme = theme
            children = cast("dict[int, Theming]", node._held or {}).values()
            reached += (child for child in children if child.theme is None)
        for node in reached:
            if not node.destroyed:
                node._theme_changed()

    def _reparented(self) -> None:
        parent = self._parent  # a removed node keeps its look until it is added somewhere
        if parent is not None and parent._theme is not self._theme and self.theme is None:
            self._spread_theme(parent._theme)
        super()._reparented()
