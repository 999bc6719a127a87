"""Rectangles."""

from __future__ import annotations

import copy
from typing import Any, Generic, Self, TypeVar, overload

from pxengine.core.color import Color, Rgba, pack, parse_color, unpack
from pxengine.core.field import Field
from pxengine.nodes import store
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.store import TABLES, state
from pxengine.render import tables as t
from pxengine.render.box_style import BoxStyle

T = TypeVar("T")


def read_color(row: int) -> Rgba:
    return unpack(state.motion_words[row * 8 + store.COLOR_WORD])


def write_color(row: int, color: Rgba) -> None:
    word, at = pack(color), row * 8 + store.COLOR_WORD
    if state.motion_words[at] != word:
        state.motion_words[at] = word
        TABLES.motion.marks.flags[row] = 1


class Styled(Generic[T]):
    """A node property that lives in its `BoxStyle`."""

    def __init__(self, field: Field[T]) -> None:
        self._field, self.__doc__ = field, field.__doc__

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: PxRectNode, owner: type) -> T: ...
    def __get__(self, node: PxRectNode | None, owner: type) -> Self | T:
        if node is None:
            return self
        style = store.box_style.flat[node._row]
        return self._field.default if style is None else self._field.__get__(style, BoxStyle)

    def __set__(self, node: PxRectNode, value: Any) -> None:
        node._restyle({self._field.name: self._field.clean(self._field.name, value)})


class _Amount(Styled[float]):
    """Bars change it every frame, so it skips the rest of the style."""

    def __set__(self, node: PxRectNode, value: Any) -> None:
        style: BoxStyle | None = store.box_style.flat[node._row]
        if type(value) is float and 0.0 <= value <= 1.0 and style is not None and style.owner == node._row:
            style.refill(value)
        else:
            super().__set__(node, value)


class Colored(PxNode2D):
    """A node whose colour is the one in its row."""

    __slots__ = ()

    @property
    def color(self) -> Rgba:
        """The fill, read back as (r, g, b, a) from 0 to 255; white at first. It tints pictures and instances."""
        return read_color(self._row)

    @color.setter
    def color(self, value: Color) -> None:
        write_color(self._row, parse_color(value))


class PxRectNode(Colored):
    """A filled box, with optional rounded corners, border, gradient and shadow."""

    __slots__ = ()

    radius = Styled(BoxStyle.radius)
    border_width = Styled(BoxStyle.border_width)
    border_color = Styled(BoxStyle.border_color)
    gradient = Styled(BoxStyle.gradient)
    gradient_angle = Styled(BoxStyle.gradient_angle)
    shadow_color = Styled(BoxStyle.shadow_color)
    shadow_offset = Styled(BoxStyle.shadow_offset)
    shadow_blur = Styled(BoxStyle.shadow_blur)
    shadow_spread = Styled(BoxStyle.shadow_spread)
    fill_mode = Styled(BoxStyle.fill_mode)
    fill_amount = _Amount(BoxStyle.fill_amount)
    fill_origin = Styled(BoxStyle.fill_origin)
    fill_clockwise = Styled(BoxStyle.fill_clockwise)

    def _prepare(self) -> None:
        super()._prepare()
        TABLES.sources[self._row] = (0, 1, t.F_BOXES, t.ONE_BOX, 0)

    def _restyle(self, values: dict[str, Any]) -> None:
        """Apply checked values of `BoxStyle` fields."""
        row = self._row
        style: BoxStyle | None = store.box_style.flat[row]
        present = style.px_values if style else {}
        if all(value == present.get(name, BoxStyle.px_fields[name].default) for name, value in values.items()):
            return
        if style is None or style.owner != row:  # nodes made in bulk share one until they differ
            style = store.box_style.flat[row] = copy.copy(style) if style else BoxStyle()
            style.owner = row
            state.box_words[row * 8 + store.STYLE_WORD] = style.px_slot
            TABLES.boxes.marks.flags[row] = 1
        style.px_values.update(values)
        style.px_write()
        store.set_features(row, style.features | int(TABLES.sources["features"][row]) & t.F_IMAGES)
        if "radius" in values and self.clip:
            store.moved.flags[row] = 1
