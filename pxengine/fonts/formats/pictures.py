"""Finding and decoding an atlas's pictures."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Sequence
from importlib.resources.abc import Traversable

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.core.files import find_beside, folder_of, read_bytes
from pxengine.fonts.formats import probe
from pxengine.fonts.formats.table import MAX_SIDE, MAX_TEXELS, label, own_name, visible
from pxengine.fonts.records import MSDF

_FORMATS = ("PNG", "BMP", "TGA", "TIFF", "WEBP", "DDS", "JPEG")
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
    room = MAX_TEXELS
    for picture, size in zip(pictures, sizes, strict=True):
        pages.append(_decode(file, picture, size, room))
        room -= pages[-1].size // 4
    return pages


def _decode(file: Traversable, picture: Traversable, size: tuple[int, int] | None, room: int) -> Array:
    from PIL import Image

    data = read_bytes(picture)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the limits below stand in for Pillow's warning about size
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        width, height = image.size
        if size is not None and size != image.size:
            raise PxAssetError(
                picture,
                f"the picture is {width}x{height}, but {file.name} describes one of {size[0]}x{size[1]}; "
                "they are from different bakes, or the picture was resized",
            )
        if max(width, height) > MAX_SIDE or width * height > room:
            raise PxAssetError(picture, f"over the limit of {MAX_SIDE} texels a side and {MAX_TEXELS:,} in all pages")
        if image.mode.startswith("I;16"):  # Pillow would clip these rather than scale them
            return np.array(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
        if image.mode in ("F", "I"):
            raise PxAssetError(picture, "the picture has 32-bit samples; save it as an 8-bit PNG")
        return np.array(image.convert("RGBA"))
    except PxAssetError:
        raise
    except Image.UnidentifiedImageError:
        raise PxAssetError(picture, "this is not a picture, or its header is damaged") from None
    except Exception as error:  # decoders raise many kinds
        raise PxAssetError(picture, f"the picture is damaged or cut short: {error}") from error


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
