"""SVG pictures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from pxengine.core.color import Color, Rgba
from pxengine.kernel import appearance
from pxengine.kernel.vectors import show_contained
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.properties import Property
from pxengine.vectors.drawing import NO_PIECES
from pxengine.vectors.svg import PxSvg, SvgLike, as_svg

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxSvgNodeKeywords


class PxSvgNode(PxNode2D):
    """An SVG picture, exact at any size: a `PxSvg`, a path or markup. `color` is its `currentColor`.

    It takes the picture's size on an axis where it is given none, keeping the proportions if the other is given.
    In a box of another shape the picture is centred, and as large as fits.
    """

    __slots__ = ("__svg",)

    color: Property[Rgba, Color] = Property(appearance.get_color, appearance.set_color)

    def __init__(self, svg: SvgLike | None = None, **properties: Unpack[PxSvgNodeKeywords]) -> None:
        self.svg = svg
        super().__init__(**properties)  # type: ignore[misc]

    def px_prepare(self) -> None:
        super().px_prepare()
        self.__svg: PxSvg | None = None

    @property
    def svg(self) -> PxSvg | None:
        """What is shown; None shows nothing."""
        return self.__svg

    @svg.setter
    def svg(self, value: SvgLike | None) -> None:
        if (svg := None if value is None else as_svg(value)) is not self.__svg:
            show_contained(self, NO_PIECES if svg is None else svg.px_pieces, *(0, 0) if svg is None else svg.size)
            self.__svg = svg
