"""Icons: what a button or a span shows, which is an image or an SVG."""

from __future__ import annotations

from typing import TypeAlias

from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.vectors.svg import PxSvg, as_svg, is_svg

Icon: TypeAlias = PxImage | PxSvg
IconLike: TypeAlias = "ImageLike | PxSvg"


def as_icon(source: IconLike) -> Icon:
    return as_svg(source) if is_svg(source) else as_image(source)  # type: ignore[arg-type]
