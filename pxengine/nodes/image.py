"""Images."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from pxengine.core.vector import Pair, SidesLike, Vec2
from pxengine.images.image import ImageLike, PxImage
from pxengine.kernel import flags, pictures
from pxengine.nodes.properties import Property
from pxengine.nodes.rect import STYLED, PxRectNode

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxImageNodeKeywords

Borders = tuple[float, float, float, float]


class PxImageNode(PxRectNode):
    """A picture: a `PxImage`, a frame of a sheet, a path, a Pillow image or an array.

    It takes the picture's size on an axis where it is given none, keeping the proportions if the other is given.
    Corners, border, shadow and fill masks work as on a rect, and `color` tints it.
    """

    __slots__ = ()
    px_makes = flags.IMAGE

    image: Property[PxImage | None, ImageLike | None] = Property(pictures.get_image, pictures.set_image)
    fit: Property[str] = Property(pictures.get_fit, pictures.set_fit)
    nine_slice: Property[Borders | None, SidesLike | None] = Property(pictures.get_nine_slice, pictures.set_nine_slice)
    flip_x: Property[bool] = Property(pictures.get_flip_x, pictures.set_flip_x)
    flip_y: Property[bool] = Property(pictures.get_flip_y, pictures.set_flip_y)
    use_frame_pivot: Property[bool] = Property(pictures.get_use_frame_pivot, pictures.set_use_frame_pivot)
    uv_repeat: Property[Vec2, float | Pair] = STYLED["uv_repeat"]
    uv_scroll: Property[Vec2, Pair] = STYLED["uv_scroll"]
    alpha_cutoff: Property[float] = STYLED["alpha_cutoff"]

    def __init__(self, image: ImageLike | None = None, **properties: Unpack[PxImageNodeKeywords]) -> None:
        self.image = image
        super().__init__(**properties)  # type: ignore[misc]

    @property
    def filter(self) -> str | None:
        """The picture's filter, `linear` or `nearest`; None if there is no picture. Another picture brings its own."""
        return self.image.filter if self.image else None

    @filter.setter
    def filter(self, value: str | None) -> None:
        if value is None:
            return
        if self.image is None:
            raise ValueError(f"filter {value!r} needs an image; for an animation, give the filter to the sheet")
        self.image = self.image.with_filter(value)
