"""The node that fills a canvas."""

from __future__ import annotations

from typing import Any

from pxengine.kernel.hierarchy import spread_theme
from pxengine.nodes.node import PxNode2D, Theme


class Root(PxNode2D):
    """A canvas's `root`, or its `overlay`."""

    __slots__ = ("_canvas",)

    def __init__(self, canvas: Any) -> None:
        self._canvas = canvas

    def px_canvas(self) -> Any:
        return self._canvas

    def px_outer_theme(self) -> Theme | None:
        return None if self is self._canvas.root else self._canvas.root.theme

    def px_theme_changed(self) -> None:
        if self is self._canvas.root:
            for overlay in self._canvas.px_frame.stage.roots[1:]:
                if overlay.theme is None:
                    spread_theme(overlay, self.theme)

    def px_check_adoptable(self) -> None:
        raise ValueError("the root of a canvas can't be a child")

    def destroy(self) -> None:
        """Destroy every child; the root itself lasts as long as its canvas."""
        for child in self.children:
            child.destroy()
