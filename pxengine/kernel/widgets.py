"""What is done for every widget, label and surface each time that it is made or restyled. `ui` does the rest."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel.appearance import space_to_edit
from pxengine.kernel.construction import fill_container, init_container
from pxengine.kernel.flags import PREPARES_LAST, SETTLES, THEMED, UNSTYLED
from pxengine.kernel.hierarchy import NodeT, add, insert
from pxengine.kernel.marks import mark_resized
from pxengine.kernel.outfit import Outfit
from pxengine.kernel.paints import give_box, give_spacing, paint_of, paint_text
from pxengine.kernel.queries import watch_size
from pxengine.kernel.roles import set_role
from pxengine.kernel.schema import Handle
from pxengine.kernel.store import live
from pxengine.kernel.values import length

_INIT_CONTAINER: Final[Any] = init_container


@cython.ccall
def prepare_themed(self: Handle) -> None:
    """Arrays must go through its own setters, since only those overrule a theme."""
    node, outfit = live(self), Outfit()
    node.flags |= THEMED
    outfit.states, outfit.overrides, outfit.parts, self.px_outfit = (), (), [], outfit
    prepare_base = type(self).px_prepare_base  # type: ignore[attr-defined]
    if prepare_base is not None:
        prepare_base(self)


def prepare_widget(self: Handle) -> None:
    space_to_edit(live(self)).y_choice = -1  # `y_up` is False
    prepare_themed(self)


@cython.ccall
def look_of(self: Handle) -> Any:
    outfit: Outfit = self.px_outfit
    node: Any = self
    theme = node.active_theme if self.px_theme is None else self.px_theme
    key = type(self), node.default_style, outfit.style_name, outfit.states, outfit.overrides
    look = theme.px_looks[key]
    if outfit.style_name is not None and look.unknown:  # its theme may yet come, so warn only if it is drawn so
        set_role(live(self).row, PREPARES_LAST, True)
    return look


@cython.ccall
def wear(self: Handle, style: Any, duration: float) -> None:
    """Draw a style's box. `px_change_box` does that if there is a fade to start or stop, or a backdrop."""
    old = self.px_painted
    if style is old:
        return
    paint, self.px_painted = paint_of(style), style
    if duration or paint.blurs or self.px_hooks is not None or (old is not None and paint_of(old).blurs):
        self.px_change_box(old, style, duration)  # type: ignore[attr-defined]
    else:
        give_box(self, paint)


def refresh_label(self: Handle) -> None:
    outfit: Outfit = self.px_outfit
    if outfit.built:
        outfit.look = look_of(self)
        style = outfit.look.style
        paint_text(self, style)
        if style.text_options is not outfit.options:
            self.px_take_options(style.text_options)  # type: ignore[attr-defined]


def init_widget(self: Handle, /, *children: Any, **properties: Any) -> None:
    outfit: Outfit = self.px_outfit
    widget: Any = self
    widget.on_build()
    for name in properties:
        if name not in self.px_kind.keywords:
            widget.px_take_options(properties)
            break
    next_init, settles, may_wait = widget.px_habits
    if next_init is _INIT_CONTAINER:
        fill_container(self, children, properties)
    else:  # that of a user's base
        next_init(self, *children, **properties)
    outfit.built = True
    if settles:
        watch_size(self, self)
        set_role(live(self).row, SETTLES, True)
    if may_wait and self.px_theme is None:  # its theme is probably still to come
        set_role(live(self).row, UNSTYLED, True)
    else:
        take_theme(self)


@cython.ccall
def take_theme(self: Handle) -> None:
    outfit: Outfit = self.px_outfit
    if outfit.built and not outfit.styled:
        outfit.styled = True
        set_role(live(self).row, UNSTYLED, False)
    _refresh_widget(self, 0.0)


def refresh_widget(self: Handle, duration: float = 0.0) -> None:
    _refresh_widget(self, duration)


@cython.cfunc
def _refresh_widget(self: Handle, duration: float) -> None:
    outfit: Outfit = self.px_outfit
    if not outfit.styled or not self.px_record.row:
        return
    widget: Any = self
    look = outfit.look = look_of(self)
    style = look.style
    if outfit.back is None:
        wear(self, style, duration)
    else:
        widget.px_paint_back(style, duration)
    if outfit.area_padded:
        outfit.area.padding, outfit.area.gap = style.padding, style.gap
    else:
        give_spacing(self, paint_of(style))
    outfit.painting, outfit.duration = look, duration
    try:
        widget.on_style(style)
    finally:
        outfit.painting, outfit.duration = None, 0.0
    if outfit.ring is not None or "focused" in outfit.states:
        widget.px_show_ring(style)


def add_part(self: Handle, part: NodeT) -> NodeT:
    """Add a node that belongs to the widget, and return it. Parts come before `children`, and aren't among them."""
    outfit: Outfit = self.px_outfit
    if outfit.area is None:
        insert(self, len(outfit.parts), part)
    else:
        add(self, part)
    outfit.parts.append(part)
    return part


def set_natural_size(self: Handle, width: Any, height: Any) -> None:
    outfit: Outfit = self.px_outfit
    across, down = length("width", width), length("height", height)
    if across != outfit.natural_width or down != outfit.natural_height:
        outfit.natural_width, outfit.natural_height = across, down
        mark_resized(live(self).row)
