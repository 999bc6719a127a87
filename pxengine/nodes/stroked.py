"""What paths and lines share: the properties of a stroke, and being made again once after any number of edits."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.kernel import flags, roles
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.vectors.drawing import Drawing
from pxengine.vectors.outlines import CAPS, JOINS
from pxengine.vectors.path_data import LIMIT

distance = partial(check.number, low=0, high=LIMIT)


def _dash(name: str, value: Any) -> tuple[float, ...] | None:
    if value is not None and (isinstance(value, str) or not isinstance(value, Iterable)):
        raise TypeError(f"{name} must be lengths, such as (6, 4), or None, not {reprlib.repr(value)}")
    return None if value is None else tuple(distance(name, each) for each in value) or None


def join_field(default: str) -> Field[str]:
    return Field(default, partial(check.choice, options=JOINS), "The stroke's corners: `miter`, `round` or `bevel`.")


def cap_field(default: str) -> Field[str]:
    return Field(default, partial(check.choice, options=CAPS), "The stroke's ends: `butt`, `round` or `square`.")


class Stroked(PxNode2D):
    """A node that draws in its own pixels. Its natural size reaches from its origin to its furthest point."""

    __slots__ = ("px_drawing", "px_values")

    stroke_width = Field[float](1.0, distance, "How wide the stroke is.")
    dash: Field[tuple[float, ...] | None, Sequence[float] | None] = Field(
        None, _dash, "Lengths that are drawn and left out by turns, such as (6, 4); None for an unbroken stroke."
    )
    dash_offset = Field[float](0.0, check.coordinate, "How far into `dash` the stroke starts. Tween it to march.")

    def px_prepare(self) -> None:
        super().px_prepare()
        self.px_values: dict[str, Any] = {}
        self.px_drawing: Drawing | None = None
        self.px_field_changed("")

    def px_field_changed(self, name: str) -> None:
        roles.set_role(self.px_row, flags.UNSTYLED, True)
        layout.request_pass(self)
