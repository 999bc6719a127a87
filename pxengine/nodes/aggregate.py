"""One node that draws many instances."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import bulk, check, pieces
from pxengine.core.arrays import Array
from pxengine.core.color import WHITE, Color, Rgba, pack_many
from pxengine.core.errors import PxError
from pxengine.gpu.layouts import F_BOXES, F_IMAGES, F_PIECES
from pxengine.images import many
from pxengine.images.image import PxImage
from pxengine.images.store import FRAMES
from pxengine.kernel import appearance, flags, queries, roles
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.properties import Property
from pxengine.nodes.visibility import visible_rect

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxAggregateNodeKeywords

Rect = tuple[float, float, float, float]
_NO_PIECES = np.zeros(0, pieces.PIECE)


def make_pieces(place: Array, across: Array, down: Array, pivot: complex, colors: Any, ids: Any) -> Array:
    """Records for quads whose sides are the complex `across` and `down`, and whose `pivot` lies at `place`."""
    records = np.zeros(len(place), pieces.PIECE)
    vectors = records.view(np.complex64).reshape(-1, pieces.PIECE.itemsize // 8)
    vectors[:, 0], vectors[:, 1], vectors[:, 2] = across, down, place - across * pivot.real - down * pivot.imag
    records["picture"], records["color"], records["flags"] = ids, colors, np.where(ids, pieces.FRAME, pieces.SOLID)
    return records


def turns(degrees: Array) -> Array:
    """Unit complex numbers, in float32: several times faster than `affine.turn`, and as exact as the GPU."""
    angles, result = np.radians(degrees % 360).astype(np.float32), np.empty(len(degrees), np.complex64)
    result.real, result.imag = np.cos(angles), np.sin(angles)
    return result


class Instanced(PxNode2D):
    """What aggregates and emitters share: a node whose pieces are worked out before each draw."""

    __slots__ = ("_pictures", "_written")

    color: Property[Rgba, Color] = Property(appearance.get_color, appearance.set_color)

    def px_prepare(self) -> None:
        super().px_prepare()
        self._pictures: list[PxImage] = []  # those that the pieces show
        self._written = _NO_PIECES
        roles.set_role(self.px_row, flags.PREPARES, True)

    def px_release(self) -> None:
        super().px_release()
        self._pictures, self._written = [], _NO_PIECES

    def _write_pieces(self, records: Array, pictures: list[PxImage]) -> None:
        self._pictures, before = pictures, self._written
        if len(records) == len(before) and np.array_equal(records.view(np.uint64), before.view(np.uint64)):
            return
        appearance.set_pieces(self, records, F_PIECES | F_BOXES | (F_IMAGES if pictures else 0), False)
        self._written = records


class PxAggregateNode(Instanced):
    """One node that draws any number of rects and sprites, given as arrays: bullets, grass, stars, a map's markers.

    Before each draw, `callback(node, visible)` is called, or your subclass's `on_emit(visible)`, and calls `emit`.
    `visible` is (least x, least y, most x, most y) around what is on screen, in the node's own pixels.
    """

    __slots__ = ("_cached", "_callback", "_gathered", "_seen")

    def __init__(
        self,
        callback: Callable[[PxAggregateNode, Rect], object] | None = None,
        **properties: Unpack[PxAggregateNodeKeywords],
    ) -> None:
        self.callback = callback
        super().__init__(**properties)  # type: ignore[misc]

    def px_prepare(self) -> None:
        super().px_prepare()
        self._callback: Callable[[PxAggregateNode, Rect], object] | None = None
        self._gathered: tuple[list[Array], list[PxImage]] | None = None
        self._seen: Rect | None = None
        self._cached = False

    def px_release(self) -> None:
        super().px_release()
        self._callback = None

    @property
    def callback(self) -> Callable[[PxAggregateNode, Rect], object] | None:
        """The function that emits the instances, or None."""
        return self._callback

    @callback.setter
    def callback(self, value: Callable[[PxAggregateNode, Rect], object] | None) -> None:
        check.optional(check.function)("callback", value)
        self._callback, self._seen = value, None

    @property
    def cached(self) -> bool:
        """If True, instances are asked for only when the visible rectangle changes, or after `refresh`."""
        return self._cached

    @cached.setter
    def cached(self, value: bool) -> None:
        self._cached = check.flag("cached", value)

    @property
    def count(self) -> int:
        """How many instances were last drawn."""
        return len(self._written)

    def refresh(self) -> None:
        """Have a `cached` node ask for its instances again before the next draw."""
        self._seen = None

    def on_emit(self, visible: Rect) -> None:
        """Override this to call `emit`, as often as you like. By default it calls `callback`."""
        if self._callback is not None:
            self._callback(self, visible)

    def emit(
        self,
        position: Any,
        size: Any = None,
        color: Any = WHITE,
        *,
        rotation: Any = 0.0,
        scale: Any = 1.0,
        opacity: Any = 1.0,
        pivot: tuple[float, float] = (0.0, 0.0),
        image: Any = None,
        frame: Any = None,
    ) -> None:
        """Add an instance for each row of `position`, (n, 2); later ones draw on top. The rest are one value or n.

        Without an image it is a rect. With `frame`, `image` is a sheet or a list, and `frame` holds indices into it.
        An image gives its own size where none is named, and a negative `scale` mirrors it.
        """
        if self._gathered is None:
            raise PxError("emit() can be called only from the node's callback or on_emit")
        if image is None and frame is not None:
            raise TypeError("frame needs an image to index: a sheet, a clip or a list")
        if image is None and size is None:
            raise TypeError("give a size, or an image to take it from")
        count = 1 if len(position) == 2 and not np.ndim(position[0]) else len(position)  # one point is one instance
        place, scales = bulk.points("position", position, count), bulk.points("scale", scale, count, uniform=True)
        pictures, index = ([], None) if image is None else many.pick(image, count, frame)
        ids = 0 if index is None else many.frame_ids(pictures)[index]
        sizes = FRAMES.facts["size"][ids] if size is None else bulk.points("size", size, count, low=0, uniform=True)
        turn, words = turns(bulk.numbers("rotation", rotation, count)), pack_many(color, count)
        if not isinstance(opacity, float) or opacity != 1:
            alpha = np.rint((words >> 24) * bulk.numbers("opacity", opacity, count, 0, 1)).astype(np.uint32)
            words = words & 0xFFFFFF | alpha << 24
        across, down = turn * (sizes.real * scales.real), turn * (1j * (sizes.imag * scales.imag))
        held_at = complex(*check.point("pivot", pivot))
        if queries.counts_up(self.px_row):
            place, held_at = place.conjugate() + 1j * self.local_size.y, held_at.conjugate() + 1j
        self._gathered[0].append(make_pieces(place, across, down, held_at, words, ids))
        self._gathered[1].extend(pictures)

    def px_before_draw(self, canvas: Any) -> None:
        if not queries.shows(self):
            return
        layout.run(self)
        visible = visible_rect(self.px_row, canvas.size)
        if visible is not None and queries.counts_up(self.px_row):
            height = self.local_size.y
            visible = visible[0], height - visible[3], visible[2], height - visible[1]
        if visible is None or (self._cached and visible == self._seen):
            return
        batches, pictures = self._gathered = [], []
        try:
            self._seen = visible
            self.on_emit(visible)
        except BaseException:
            self._seen = None
            raise
        finally:
            self._gathered = None
        if not self.destroyed:
            self._write_pieces(batches[0] if len(batches) == 1 else np.concatenate([_NO_PIECES, *batches]), pictures)
