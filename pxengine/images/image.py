"""`PxImage`: one picture, or one frame of a sheet."""

from __future__ import annotations

import os
import weakref
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.files import Source, pinned
from pxengine.gpu.pages import Pages
from pxengine.images.bitmap import Bitmap, Cut
from pxengine.images.pixels import is_file, read_pixels
from pxengine.images.records import NEAREST, PYRAMID, ROTATED
from pxengine.images.store import FRAMES, Placement

if TYPE_CHECKING:
    from PIL.Image import Image

PixelSource: TypeAlias = "Source | Image | Surface | Array"
ImageLike: TypeAlias = "PxImage | PixelSource"

FILTERS = ("linear", "nearest")
_CLEAR = Bitmap(np.zeros((1, 1, 4), np.uint8))  # stands in for a frame with no stored pixels: shaders need some


class Surface(Protocol):
    """A `pygame.Surface`, without importing pygame."""

    def get_bytesize(self) -> int: ...


class Origin(NamedTuple):
    """Where an image can be loaded from again."""

    file: Traversable  # an image file; with a `frame`, a sheet's JSON
    frame: str | None = None


class PxImage:
    """A picture to draw, from a file, a Pillow image, a pygame surface or an array: (h, w), (h, w, 3) or (h, w, 4).

    `filter` is `"linear"` (smooth) or `"nearest"` (for pixel art). `mipmaps` keeps a picture smooth when it is drawn
    at under half size, at the cost of a texture, and so a draw call, of its own. `premultiplied` says that the
    colours are already multiplied by alpha; those with more colour than alpha then add light. The pixels are copied.
    """

    __slots__ = (
        "__weakref__",
        "_filter",
        "_mipmaps",
        "_name",
        "_placement",
        "_raw",
        "_row",
        "_twin",
        "px_bitmap",
        "px_cut",
        "px_origin",
    )  # fmt: skip

    def __init__(
        self, source: PixelSource, *, filter: str = "linear", mipmaps: bool = False, premultiplied: bool = False
    ) -> None:
        premultiplied = check.flag("premultiplied", premultiplied)
        filter, mipmaps = check.choice("filter", filter, FILTERS), check.flag("mipmaps", mipmaps)
        file = _find(source)
        bitmap = Bitmap(read_pixels(source if file is None else file, premultiplied), premultiplied)
        bitmap.file = file
        name, origin = (None, None) if file is None else (file.name, Origin(file))
        self._set(bitmap, Cut((0, 0, *bitmap.size), bitmap.size), filter, mipmaps, name, origin)

    def _set(
        self, bitmap: Bitmap, cut: Cut, filter: str, mipmaps: bool, name: str | None, origin: Origin | None
    ) -> None:
        self.px_bitmap, self.px_cut, self._filter, self._mipmaps = bitmap, cut, filter, mipmaps
        self._name, self.px_origin = name, origin
        self._placement: Placement | None = None
        self._row, self._raw = 0, False
        self._twin: PxImage | None = None

    @staticmethod
    def px_frame(
        bitmap: Bitmap, cut: Cut, filter: str, mipmaps: bool, name: str | None = None, origin: Origin | None = None
    ) -> PxImage:
        image = PxImage.__new__(PxImage)
        image._set(bitmap, cut, filter, mipmaps, name, origin)
        return image

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in logical pixels: untrimmed, and divided by its sheet's scale."""
        (width, height), scale = self.px_cut.size, self.px_cut.scale
        return (width, height) if scale == 1 else (width / scale, height / scale)

    @property
    def width(self) -> float:
        """The width in logical pixels."""
        return self.size[0]

    @property
    def height(self) -> float:
        """The height in logical pixels."""
        return self.size[1]

    @property
    def pivot(self) -> tuple[float, float] | None:
        """The pivot that its sheet gives it, as fractions of its size, or None."""
        return self.px_cut.pivot

    @property
    def nine_slice(self) -> tuple[float, float, float, float] | None:
        """The borders that its sheet gives it, (left, top, right, bottom) in logical pixels, or None."""
        if self.px_cut.nine_slice is None:
            return None
        left, top, right, bottom = (border / self.px_cut.scale for border in self.px_cut.nine_slice)
        return left, top, right, bottom

    @property
    def name(self) -> str | None:
        """Its name in its sheet, or its file's name, or None."""
        return self._name

    @property
    def filter(self) -> str:
        """`"linear"` or `"nearest"`."""
        return self._filter

    @property
    def mipmaps(self) -> bool:
        """Whether it is drawn with mipmaps."""
        return self._mipmaps

    @property
    def premultiplied(self) -> bool:
        """Whether its pixels, as `to_array` gives them and `update` takes them, are multiplied by their alpha."""
        return self.px_bitmap.premultiplied

    def region(self, x: float, y: float, width: float, height: float) -> PxImage:
        """A rectangle of this image, in logical pixels, rounded to whole stored pixels. The two share their pixels."""
        x, y = check.number("x", x, 0, self.width), check.number("y", y, 0, self.height)
        width, height = check.positive("width", width, 1e9), check.positive("height", height, 1e9)
        left, top, right, bottom = (int(edge * self.px_cut.scale + 0.5) for edge in (x, y, x + width, y + height))
        if not (left < right <= self.px_cut.size[0] and top < bottom <= self.px_cut.size[1]):
            raise ValueError(
                f"the region ({x:g}, {y:g}, {width:g}, {height:g}) must cover a pixel or more, "
                f"inside the image of {self.width:g}x{self.height:g}"
            )
        cut = self.px_cut.part((left, top, right - left, bottom - top))
        return self.px_frame(self.px_bitmap, cut, self._filter, self._mipmaps)

    def with_filter(self, filter: str | None = None, *, mipmaps: bool | None = None) -> PxImage:
        """The same pixels, shared, with another filter or with mipmaps on or off. None keeps a setting."""
        filter = self._filter if filter is None else check.choice("filter", filter, FILTERS)
        mipmaps = self._mipmaps if mipmaps is None else check.flag("mipmaps", mipmaps)
        if (filter, mipmaps) == (self._filter, self._mipmaps):
            return self
        return self.px_frame(self.px_bitmap, self.px_cut, filter, mipmaps, self._name, self.px_origin)

    def to_array(self) -> Array:
        """A copy of the pixels, (h, w, 4) uint8: upright, untrimmed and not scaled."""
        cut = self.px_cut
        x, y, width, height = cut.trim
        result = np.zeros((cut.size[1], cut.size[0], 4), np.uint8)
        result[y : y + height, x : x + width] = np.rot90(self.px_bitmap.view(cut.box), int(cut.rotated))
        return result

    def update(self, pixels: PixelSource) -> None:
        """Replace the pixels with others of the same size, everywhere that they show. Only they are uploaded."""
        cut = self.px_cut
        if cut.trim[2:] != cut.size:
            raise ValueError("a trimmed frame can't be updated; make a whole one with PxImage(frame.to_array())")
        new = read_pixels(pixels, self.premultiplied)
        if new.shape[1::-1] != cut.size:
            raise ValueError(
                f"pixels must be {cut.size[0]}x{cut.size[1]} like the image, not {new.shape[1]}x{new.shape[0]}; "
                "for another size, make a new PxImage"
            )
        self.px_bitmap.write(cut.box, np.rot90(new, -1) if cut.rotated else new)

    def px_as_stored(self) -> PxImage:
        """The same frame, with its pixels reaching the GPU as they are. It lives as long as this one."""
        if self._raw or self.premultiplied:
            return self
        if self._twin is None:
            self._twin = self.px_frame(
                self.px_bitmap, self.px_cut, self._filter, self._mipmaps, self._name, self.px_origin
            )
            self._twin._raw = True
        return self._twin

    @property
    def px_id(self) -> int:
        """Its row in `FRAMES.table`, valid while this object lives. The first read places the pixels."""
        if not self._row:
            self._place()
        return self._row

    @property
    def _pages(self) -> Pages:
        return (self._placement or self._place()).pages

    def _place(self) -> Placement:
        cut = self.px_cut
        if cut.box[2]:
            placement, x, y = self.px_bitmap.place(cut.box, self._mipmaps, self._raw)
        else:
            cut = Cut((0, 0, 1, 1), cut.size)
            placement, x, y = _CLEAR.place(cut.box, False)
        left, top, width, height = cut.trim
        atlas, trim = (x, y, x + cut.box[2], y + cut.box[3]), (left, top, left + width, top + height)
        flags = ROTATED * cut.rotated | NEAREST * (self._filter == "nearest") | PYRAMID * bool(placement.pyramid)
        self._row = FRAMES.add(self, (atlas, trim, cut.size, placement.layer, flags), placement.key)
        pivot, borders = complex(*self.pivot or (np.nan, np.nan)), self.px_cut.nine_slice
        FRAMES.facts[self._row] = complex(*self.size), pivot, hash((self.px_cut.scale, borders)), borders is not None
        self._placement = placement
        return placement

    # An id has one owner, so a copy is the image itself, and a pickle leaves the id behind.
    def __copy__(self) -> PxImage:
        return self

    def __deepcopy__(self, memo: object) -> PxImage:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return PxImage.px_frame, (self.px_bitmap, self.px_cut, self._filter, self._mipmaps, self._name)

    def __repr__(self) -> str:
        name = "" if self._name is None else f" {self._name!r}"
        return f"<PxImage{name} {self.width:g}x{self.height:g}>"


_loaded: weakref.WeakValueDictionary[str, PxImage] = weakref.WeakValueDictionary()


def as_image(source: ImageLike) -> PxImage:
    """`source` as an image. The same file gives the same image for as long as that is alive."""
    if isinstance(source, PxImage):
        return source
    file = _find(source)
    if file is None:
        return PxImage(source)
    key = os.path.normcase(os.path.realpath(file)) if isinstance(file, Path) and os.path.exists(file) else str(file)
    image = _loaded.get(key)
    if image is None:
        image = _loaded[key] = PxImage(file)
    return image


def _find(source: Any) -> Traversable | None:
    return pinned(source) if is_file(source) else None
