"""The properties of image nodes: which picture each shows, and how it meets the box."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.core import check
from pxengine.gpu.layouts import FLIP_X, FLIP_Y
from pxengine.images.image import as_image
from pxengine.images.store import FRAMES
from pxengine.kernel.box_styles import DEFAULT_STYLE, style_to_edit
from pxengine.kernel.c_types import Public, Rect
from pxengine.kernel.flags import (
    BLEND_OPAQUE,
    BLEND_SHIFT,
    FIT_SHIFT,
    FITS,
    FRAME_PIVOT,
    IMAGE_FIT,
    KEEPS_ASPECT,
    OWN_BORDERS,
    SLICES,
    STALE_BOX,
    STALE_MOTION,
    TEXEL_SIZE,
)
from pxengine.kernel.geometry import pivot_to
from pxengine.kernel.marks import mark_resized, mark_stale
from pxengine.kernel.schema import Handle, Record
from pxengine.kernel.store import STORE, live, own_extras
from pxengine.kernel.values import choice, flag

_PREMULTIPLIED: Final = 1  # among `BLENDS`
_TILE: Final = 4  # among `FITS`, plus one
_NINE_SLICE: Final = 5


@cython.final
@cython.cclass
class Picture:
    """What showing a `PxImage` needs to know of it, read once for any number of nodes."""

    image: Public[Any]
    frame: int
    width: float
    height: float
    texel: float  # pixels in one of its texels; 0 until that is needed
    borders: Any
    pivot: Any
    stored: Picture | None  # the same, for blend modes that take its pixels as they are

    def __init__(self, image: Any) -> None:
        self.image, self.frame, self.borders, self.pivot = image, image.px_id, image.nine_slice, image.pivot
        self.width, self.height = image.size
        self.texel, self.stored = 0.0, None

    @cython.cfunc
    def texel_size(self) -> float:
        if not self.texel:
            self.texel = self.width / float(FRAMES.table.data["size"][self.frame, 0])
        return self.texel

    @cython.cfunc
    def check(self, borders: Rect) -> None:
        if borders[0] + borders[2] > self.width or borders[1] + borders[3] > self.height:
            raise ValueError(f"nine_slice {borders} is larger than the image, which is {self.width:g}x{self.height:g}")


def image_style(image: Any, fit: Any, nine_slice: Any) -> dict[str, Any]:
    """The style fields that follow from an image, for an immediate batch."""
    borders = image.nine_slice if nine_slice is None else check.four("nine_slice", nine_slice, 0)
    if not (fit or borders):
        return {}
    picture, borders = Picture(image), borders or (0.0, 0.0, 0.0, 0.0)
    picture.check(borders)
    texel = picture.texel_size()
    return {"fit": fit or "nine-slice", "texel_size": texel, "slices": tuple([side / texel for side in borders])}


@cython.cfunc
def _own_borders(node: Record) -> Any:
    return node.extras.borders if node.flags & OWN_BORDERS else None


@cython.cfunc
def check_picture(node: Record, picture: Picture) -> None:
    """Refuse a picture that is too small for a node's own nine-slice borders."""
    if node.flags & OWN_BORDERS:
        picture.check(node.extras.borders)


@cython.cfunc
def show_picture(node: Record, picture: Picture | None) -> None:
    _show(node, picture, node.flags >> FIT_SHIFT & 7, _own_borders(node))


@cython.cfunc
def show_again(node: Record) -> None:
    show_picture(node, None if node.image is None else Picture(node.image))


@cython.cfunc
def _show(node: Record, picture: Picture | None, own_fit: int, own_borders: Any) -> None:
    """With borders, its own or the node's, a picture is nine-sliced unless the node has a fit."""
    drawn, blend = picture, node.flags >> BLEND_SHIFT & 7
    if picture is not None and (blend == _PREMULTIPLIED or blend == BLEND_OPAQUE):
        if picture.stored is None:
            picture.stored = Picture(picture.image.px_as_stored())
        drawn = picture.stored
    fit: int = 0
    borders: Rect = (0.0, 0.0, 0.0, 0.0)
    texel, width, height = 1.0, 0.0, 0.0
    if drawn is not None:
        given, width, height = own_borders or drawn.borders, drawn.width, drawn.height
        fit = own_fit or (_NINE_SLICE if given else 0)
        if given:
            borders = given
            drawn.check(borders)
        texel = drawn.texel_size() if fit else 1.0
    _write_fit(node, fit, texel, borders)
    if own_borders and own_borders != _own_borders(node):
        own_extras(node).borders = own_borders
    row, frame = node.row, 0 if drawn is None else drawn.frame
    keeps_aspect = 0 if fit >= _TILE else KEEPS_ASPECT
    if width != node.content[0] or height != node.content[1] or keeps_aspect != node.flags & KEEPS_ASPECT:
        node.content[0], node.content[1] = width, height
        mark_resized(row)
    kept = node.flags & ~(KEEPS_ASPECT | OWN_BORDERS | 7 << FIT_SHIFT)
    node.flags = kept | keeps_aspect | (OWN_BORDERS if own_borders else 0) | own_fit << FIT_SHIFT
    if frame != STORE.frame[row]:
        mark_stale(row, STALE_MOTION if frame and STORE.frame[row] else STALE_BOX)
        STORE.frame[row] = frame
    if node.flags & FRAME_PIVOT and picture is not None:
        _follow_pivot(node, picture.pivot)
    node.image = None if picture is None else picture.image  # last, as dropping the old one runs its finalizer


@cython.cfunc
def _write_fit(node: Record, fit: int, texel: float, borders: Rect) -> None:
    style = node.style or DEFAULT_STYLE
    left, top, right, bottom = borders[0] / texel, borders[1] / texel, borders[2] / texel, borders[3] / texel
    same: bool = style.values[IMAGE_FIT] == fit and style.values[TEXEL_SIZE] == texel
    same = same and style.values[SLICES] == left and style.values[SLICES + 1] == top
    if not (same and style.values[SLICES + 2] == right and style.values[SLICES + 3] == bottom):
        style = style_to_edit(node)
        style.values[IMAGE_FIT], style.values[TEXEL_SIZE] = fit, texel
        style.values[SLICES], style.values[SLICES + 1] = left, top
        style.values[SLICES + 2], style.values[SLICES + 3] = right, bottom


@cython.cfunc
def _follow_pivot(node: Record, pivot: Any) -> None:
    """Take a frame's pivot, if it has one, mirrored as the picture is."""
    if pivot is not None:
        x: float = pivot[0]
        y: float = pivot[1]
        pivot_to(node, 1 - x if node.box_flags & FLIP_X else x, 1 - y if node.box_flags & FLIP_Y else y)


@cython.cfunc
def flip(node: Record, bit: int, on: bool) -> None:
    if on != (node.box_flags & bit != 0):
        node.box_flags ^= bit
        mark_stale(node.row, STALE_BOX)
    if node.flags & FRAME_PIVOT and node.image is not None:
        _follow_pivot(node, node.image.pivot)


def get_image(handle: Handle, /) -> Any:
    """What is shown; None shows nothing."""
    return live(handle).image


def set_image(handle: Handle, value: Any, /) -> None:
    picture: Picture | None = None if value is None else Picture(as_image(value))
    show_picture(live(handle), picture)


def get_fit(handle: Handle, /) -> str:
    """`stretch`, `contain`, `cover`, `tile` or `nine-slice`. The default is the last if there are borders."""
    fit: int = live(handle).flags >> FIT_SHIFT & 7
    return FITS[fit - 1] if fit else "nine-slice" if get_nine_slice(handle) else "stretch"


def set_fit(handle: Handle, value: Any, /) -> None:
    fit, node = 0 if value is None else choice("fit", value, FITS) + 1, live(handle)
    _show(node, None if node.image is None else Picture(node.image), fit, _own_borders(node))


def get_nine_slice(handle: Handle, /) -> Any:
    """Borders that don't stretch: one number, or (left, top, right, bottom). The default is the image's own."""
    node = live(handle)
    return _own_borders(node) or (None if node.image is None else node.image.nine_slice)


def set_nine_slice(handle: Handle, value: Any, /) -> None:
    borders, node = None if value is None else check.four("nine_slice", value, 0), live(handle)
    _show(node, None if node.image is None else Picture(node.image), node.flags >> FIT_SHIFT & 7, borders)


def own_fit(handle: Handle) -> Any:
    """The `fit` and the `nine_slice` that were set on the node itself; each may be None."""
    node = live(handle)
    fit: int = node.flags >> FIT_SHIFT & 7
    return FITS[fit - 1] if fit else None, _own_borders(node)


def get_flip_x(handle: Handle, /) -> bool:
    """Whether the picture is mirrored left to right within its box."""
    return live(handle).box_flags & FLIP_X != 0


def set_flip_x(handle: Handle, value: Any, /) -> None:
    on = flag("flip_x", value)
    flip(live(handle), FLIP_X, on)


def get_flip_y(handle: Handle, /) -> bool:
    """Whether the picture is mirrored top to bottom within its box."""
    return live(handle).box_flags & FLIP_Y != 0


def set_flip_y(handle: Handle, value: Any, /) -> None:
    on = flag("flip_y", value)
    flip(live(handle), FLIP_Y, on)


def get_use_frame_pivot(handle: Handle, /) -> bool:
    """Whether `pivot` follows that of each frame shown, mirrored by the flips. A frame with none leaves it be."""
    return live(handle).flags & FRAME_PIVOT != 0


def set_use_frame_pivot(handle: Handle, value: Any, /) -> None:
    on, node = flag("use_frame_pivot", value), live(handle)
    node.flags = node.flags | FRAME_PIVOT if on else node.flags & ~FRAME_PIVOT
    if on and node.image is not None:
        _follow_pivot(node, node.image.pivot)
