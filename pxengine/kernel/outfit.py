"""How a label or a widget is styled."""

from __future__ import annotations

from typing import Any

import cython

from pxengine.kernel.c_types import Public


@cython.final
@cython.cclass
class Outfit:
    """It is apart from the handle since a base with fields would keep a widget from having one with `__slots__`."""

    built: Public[bool] = False  # the node's keywords have been applied
    style_name: Public[Any] = None
    states: Public[tuple[str, ...]]
    overrides: Public[tuple[tuple[str, Any], ...]]
    look: Any = None  # held so that it stays shared

    # Labels.
    options: Public[Any] = None  # the style's text options, as last applied

    # Widgets.
    styled: Public[bool] = False  # it has had its first style
    parts: Public[list[Any]]
    area: Public[Any] = None  # where the user's children go, if not in the widget
    area_padded: Public[bool] = False
    back: Public[Any] = None  # what shows its style, if it doesn't itself
    ring: Public[Any] = None
    painting: Public[Any] = None  # its look, during `on_style`
    duration: Public[float] = 0.0  # of the change that `on_style` is painting
    natural_width: float = 0.0  # the least that it asks for inside its padding
    natural_height: float = 0.0
