"""A node that draws with your own code."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.kernel import appearance, flags, queries
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxCustomDrawNodeKeywords


@dataclass(frozen=True, slots=True)
class PxDrawInfo:
    """What a custom-draw callback is told."""

    node: PxCustomDrawNode
    """The node that is being drawn."""
    matrix: tuple[float, ...]
    """From the node's pixels to clip space: 16 floats in column order, fit for a batch's `begin` or a `mat4`."""
    size: Vec2
    """Its `local_size`."""
    opacity: float
    """The node's, times its ancestors'. The engine doesn't apply it, nor any clip, to what you draw."""
    time: float
    """Seconds on its clock, which `time_scale` slows."""


class PxCustomDrawNode(PxNode2D):
    """Calls `callback(info)`, or your subclass's `on_draw`, at its place in the draw order.

    The callback may change any GL state: blending, bindings, viewport, scissor and tests are put back afterwards.
    """

    __slots__ = ("_callback",)
    px_makes = flags.RECT

    def __init__(
        self, callback: Callable[[PxDrawInfo], object] | None = None, **properties: Unpack[PxCustomDrawNodeKeywords]
    ) -> None:
        self.callback = callback
        super().__init__(**properties)

    def px_prepare(self) -> None:
        super().px_prepare()
        self._callback: Callable[[PxDrawInfo], object] | None = None
        appearance.set_draw_callback(self, partial(_draw, weakref.ref(self)))

    def px_release(self) -> None:
        super().px_release()
        self._callback = None

    @property
    def callback(self) -> Callable[[PxDrawInfo], object] | None:
        """The function that draws, or None."""
        return self._callback

    @callback.setter
    def callback(self, value: Callable[[PxDrawInfo], object] | None) -> None:
        check.optional(check.function)("callback", value)
        self._callback = value

    def on_draw(self, info: PxDrawInfo) -> None:
        """Override this instead of giving a callback."""
        if self._callback is not None:
            self._callback(info)


def _draw(reference: weakref.ref[PxCustomDrawNode], projection: tuple[float, ...]) -> None:
    node = reference()
    if node is None or node.destroyed:
        return
    layout.run(node)
    x, y, origin = queries.transform(node.px_row, "canvas")
    model = np.array([[x.real, x.imag, 0, 0], [y.real, y.imag, 0, 0], [0, 0, 1, 0], [origin.real, origin.imag, 0, 1]])
    matrix = tuple((model @ np.reshape(projection, (4, 4))).ravel().tolist())  # both are stored transposed
    node.on_draw(PxDrawInfo(node, matrix, node.local_size, queries.drawn_opacity(node.px_row), node.px_time()))
