"""The handle of a surface, a label or a widget."""

from __future__ import annotations

from typing import Any

import cython

from pxengine.kernel.c_types import Public
from pxengine.kernel.schema import Handle


@cython.cclass
class Wearer(Handle):
    """A node that wears a style."""

    px_painted: Public[Any] = None  # the style whose box it draws
    px_blurs: bool = False  # whether that blurs the backdrop

    # Labels and widgets.
    px_built: Public[bool] = False  # its keywords have been applied
    px_style_name: Public[Any] = None
    px_states: Public[tuple[str, ...]]
    px_overrides: Public[tuple[tuple[str, Any], ...]]
    px_worn: Any = None  # its look, held so that it stays shared

    # Labels.
    px_options: Public[Any] = None  # the style's text options, as last applied

    # Widgets.
    px_styled: Public[bool] = False  # it has had its first style
    px_parts: Public[list[Any]]
    px_area: Public[Any] = None  # where the user's children go, if not here
    px_area_padded: Public[bool] = False
    px_back: Public[Any] = None  # what shows its style, if it doesn't itself
    px_ring: Public[Any] = None
    px_painting: Public[Any] = None  # its look, during `on_style`
    px_duration: Public[float] = 0.0  # of the change that `on_style` is painting
    px_natural_width: float = 0.0  # the least that it asks for inside its padding
    px_natural_height: float = 0.0
