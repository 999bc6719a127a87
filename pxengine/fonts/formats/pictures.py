"""Finding and decoding an atlas's pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.resources.abc import Traversable

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.core.files import find_beside, folder_of
from pxengine.fonts.formats import probe
from pxengine.fonts.formats.table import MAX_TEXELS, label, own_name, visible
from pxengine.fonts.records import MSDF
from pxengine.images.pixels import read_pixels

_SUFFIXES = (".png", ".bmp", ".tga", ".tiff", ".webp")


def find_pages(file: Traversable, named: Sequence[str | None], given: list[Traversable] | None) -> list[Traversable]:
    """The file of each page: as `given`, else as `named` in the atlas, else the obvious one beside it."""
    if given is not None:
        if len(given) != len(named):
            raise PxAssetError(file, f"the atlas has {len(named)} page(s), but image= names {len(given)}")
        return given
    pages = []
    for page, name in enumerate(named):
        tried = ([name] if name else []) + list(_likely_names(file, page, len(named)))
        found = next(filter(None, (find_beside(file, one) for one in tried)), None)
        if found is None and len(named) == 1:
            found = _only_picture(file)
        if found is None:
            how = "name it with image=" if len(named) == 1 else "list the pages with image="
            raise PxAssetError(file, f"its picture {tried[0]!r} is not beside it; put it there, or {how}")
        pages.append(found)
    return pages


def _likely_names(file: Traversable, page: int, count: int) -> Iterator[str]:
    stem = own_name(file)
    while stem:
        if count == 1:
            yield from (stem + suffix for suffix in _SUFFIXES)
        yield from (f"{stem}{joint}{page}.png" for joint in "._-")
        stem = stem.rpartition(".")[0]  # ui.metrics.json goes with ui.png


def _only_picture(file: Traversable) -> Traversable | None:
    """The picture in a folder that holds one atlas file and one picture."""
    try:
        beside = [entry for entry in folder_of(file).iterdir() if not entry.name.startswith(".")]
    except OSError:
        return None
    pictures = [entry for entry in beside if entry.name.lower().endswith(_SUFFIXES)]
    atlases = [entry for entry in beside if entry.name.lower().endswith((".json", ".fnt", ".xml"))]
    return pictures[0] if len(pictures) == 1 and len(atlases) <= 1 else None


def read_pages(
    file: Traversable, pictures: Sequence[Traversable], sizes: Sequence[tuple[int, int] | None]
) -> list[Array]:
    """Each picture as writable RGBA, exactly as stored. `sizes` are what `file` says, where it does."""
    pages: list[Array] = []
    for picture, size in zip(pictures, sizes, strict=True):
        pages.append(read_pixels(picture))
        height, width = pages[-1].shape[:2]
        if size is not None and size != (width, height):
            raise PxAssetError(
                picture,
                f"the picture is {width}x{height}, but {file.name} describes one of {size[0]}x{size[1]}; "
                "they are from different bakes, or the picture was resized",
            )
        check_total(file, sum(page.size // 4 for page in pages))
    return pages


def check_total(file: Traversable, texels: int) -> None:
    """Refuse an atlas whose pages hold `texels` in all, if that is too many."""
    if texels > MAX_TEXELS:
        raise PxAssetError(file, f"its pages hold more than the limit of {MAX_TEXELS:,} texels")


def check_boxes(file: Traversable, pages: Sequence[Array], glyphs: Array) -> None:
    """Refuse a glyph whose box is not within its page."""
    shown = visible(glyphs)
    sizes = np.array([page.shape[1::-1] for page in pages])[shown["page"]]
    outside = (shown["atlas"][:, :2] < 0).any(axis=1) | (shown["atlas"][:, 2:] > sizes).any(axis=1)
    if outside.any():
        first = int(outside.argmax())
        raise PxAssetError(file, "its box lies outside the {}x{} picture".format(*sizes[first]), label(shown[first]))


def check_field(
    file: Traversable,
    pictures: Sequence[Traversable],
    pages: Sequence[Array],
    glyphs: Array,
    texels: float,
    edge: float,
) -> None:
    """Refuse pictures that are not the field, of range `texels`, that the glyphs describe."""
    has_margin = texels * edge >= 0.99
    for number, picture in enumerate(pictures):
        on_page = glyphs[glyphs["page"] == number]
        if has_margin and not probe.fits(pages, on_page, MSDF, edge):
            raise PxAssetError(
                file,
                f"the glyph boxes do not match what {picture.name} shows, so it is from another bake or was edited; "
                "name the right picture with image=",
            )


def alpha_from_grey(page: Array) -> Array:
    """White ink whose alpha is the page's own, or its brightness if it is opaque."""
    out = np.full_like(page, 255)
    out[..., 3] = page[..., 3] if page[..., 3].min() < 255 else page[..., :3].max(axis=2)
    return out


def grey_from_alpha(page: Array) -> Array:
    """A one-channel field in all four channels, from whichever channel holds it."""
    return np.repeat(alpha_from_grey(page)[..., 3:], 4, axis=2)
