"""What is done for every widget, label and surface each time that it is made or restyled. `ui` does the rest."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel.appearance import space_to_edit
from pxengine.kernel.construction import fill_container, init_container
from pxengine.kernel.flags import PREPARES_LAST, SETTLES, THEMED, UNSTYLED
from pxengine.kernel.hierarchy import NodeT, add, insert
from pxengine.kernel.marks import mark_resized
from pxengine.kernel.paints import give_box, give_spacing, paint_of, paint_text
from pxengine.kernel.queries import watch_size
from pxengine.kernel.roles import set_role
from pxengine.kernel.store import live
from pxengine.kernel.values import length
from pxengine.kernel.wearer import Wearer

_INIT_CONTAINER: Final[Any] = init_container


@cython.ccall
def prepare_themed(self: Wearer) -> None:
    """Arrays must go through its own setters, since only those overrule a theme."""
    node = live(self)
    node.flags |= THEMED
    self.px_states = self.px_overrides = ()
    prepare_base = type(self).px_prepare_base  # type: ignore[attr-defined]
    if prepare_base is not None:
        prepare_base(self)


def prepare_widget(self: Wearer) -> None:
    space_to_edit(live(self)).y_choice = -1  # `y_up` is False
    self.px_parts = []
    prepare_themed(self)


@cython.ccall
def look_of(self: Wearer) -> Any:
    node: Any = self
    theme = node.active_theme if self.px_theme is None else self.px_theme
    key = type(self), node.default_style, self.px_style_name, self.px_states, self.px_overrides
    look = theme.px_looks[key]
    if self.px_style_name is not None and look.unknown:  # its theme may yet come, so warn only if it is drawn so
        set_role(live(self).row, PREPARES_LAST, True)
    return look


@cython.ccall
def wear(self: Wearer, style: Any, duration: float) -> None:
    """Draw a style's box. `px_change_box` does that if there is a fade to start or stop, or a backdrop."""
    old = self.px_painted
    if style is old:
        return
    paint, blurred = paint_of(style), self.px_blurs
    self.px_painted, self.px_blurs = style, paint.blurs
    if duration or blurred or paint.blurs or self.px_hooks is not None:
        self.px_change_box(old, style, duration)  # type: ignore[attr-defined]
    else:
        give_box(self, paint)


def refresh_label(self: Wearer) -> None:
    if self.px_built:
        self.px_worn = look_of(self)
        style = self.px_worn.style
        paint_text(self, style)
        if style.text_options is not self.px_options:
            self.px_take_options(style.text_options)  # type: ignore[attr-defined]


def init_widget(self: Wearer, /, *children: Any, **properties: Any) -> None:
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
    self.px_built = True
    if settles:
        watch_size(self, self)
        set_role(live(self).row, SETTLES, True)
    if may_wait and self.px_theme is None:  # its theme is probably still to come
        set_role(live(self).row, UNSTYLED, True)
    else:
        take_theme(self)


@cython.ccall
def take_theme(self: Wearer) -> None:
    if self.px_built and not self.px_styled:
        self.px_styled = True
        set_role(live(self).row, UNSTYLED, False)
    _refresh_widget(self, 0.0)


def refresh_widget(self: Wearer, duration: float = 0.0) -> None:
    _refresh_widget(self, duration)


@cython.cfunc
def _refresh_widget(self: Wearer, duration: float) -> None:
    if not self.px_styled or not self.px_record.row:
        return
    widget: Any = self
    look = self.px_worn = look_of(self)
    style = look.style
    if self.px_back is None:
        wear(self, style, duration)
    else:
        widget.px_paint_back(style, duration)
    if self.px_area_padded:
        self.px_area.padding, self.px_area.gap = style.padding, style.gap
    else:
        give_spacing(self, paint_of(style))
    self.px_painting, self.px_duration = look, duration
    try:
        widget.on_style(style)
    finally:
        self.px_painting, self.px_duration = None, 0.0
    if self.px_ring is not None or "focused" in self.px_states:
        widget.px_show_ring(style)


def add_part(self: Wearer, part: NodeT) -> NodeT:
    """Add a node that belongs to the widget, and return it. Parts come before `children`, and aren't among them."""
    if self.px_area is None:
        insert(self, len(self.px_parts), part)
    else:
        add(self, part)
    self.px_parts.append(part)
    return part


def set_natural_size(self: Wearer, width: Any, height: Any) -> None:
    across, down = length("width", width), length("height", height)
    if across != self.px_natural_width or down != self.px_natural_height:
        self.px_natural_width, self.px_natural_height = across, down
        mark_resized(live(self).row)
