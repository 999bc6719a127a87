"""Files, Pillow images and arrays, as (h, w, 4) uint8 pixels with straight alpha."""

from __future__ import annotations

import io
import os
import reprlib
import sys
import warnings
import zlib
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxAssetError
from pxengine.core.files import locate, read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SIDE = 16384
MAX_PIXELS = 8192 * 8192
_LIMIT = f"the limit of {MAX_SIDE:,} a side and {MAX_PIXELS:,} in all"
# Not all that Pillow knows: some of its readers start other programs. TGA has no signature, so it is tried last.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "QOI", "DDS", "TGA")


def is_file(source: object) -> bool:
    """Whether `source` names a file."""
    return not isinstance(source, np.ndarray) and isinstance(source, (str, os.PathLike, Traversable))


def read_pixels(source: Any, premultiplied: bool = False) -> Array:
    """A new, contiguous array of the pixels of `source`. With `premultiplied`, Pillow's `RGBa` is left as it is."""
    if isinstance(source, np.ndarray):
        return _from_array(source)
    pillow = sys.modules.get("PIL.Image")
    if pillow and isinstance(source, pillow.Image):
        if problem := size_problem(*source.size):
            raise ValueError(problem)
        try:
            return np.array(source) if premultiplied and source.mode == "RGBa" else _from_pillow(source)
        except OSError as error:  # Pillow decodes on first use
            raise PxAssetError(getattr(source, "filename", "") or "image", f"the image is damaged: {error}") from error
    if (pygame := sys.modules.get("pygame")) and isinstance(source, pygame.Surface):
        return _from_surface(pygame, source)
    if is_file(source):
        return decode_pixels(read_bytes(file := locate(source)), file)
    raise TypeError(
        f"an image must be a path, a Pillow image, a pygame surface or a numpy array, not {reprlib.repr(source)}"
    )


def premultiplied(pixels: Array) -> Array:
    """`pixels` with each colour scaled by its alpha, rounded to nearest."""
    from PIL import Image

    return np.asarray(Image.fromarray(pixels).convert("RGBa"))


def encode_png(pixels: Array, *, quickly: bool = False) -> bytes:
    """`pixels` as a PNG file. `quickly` packs by run lengths alone, which suits distance fields."""
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_type=zlib.Z_RLE if quickly else -1)
    return stream.getvalue()


def size_problem(width: int, height: int) -> str | None:
    """Why an image of this size can't be used, if it can't."""
    if width < 1 or height < 1:
        return f"the image is {width}x{height}: it has no pixels"
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        return f"the image is {width}x{height} pixels, over {_LIMIT}"
    return None


def decode_pixels(data: bytes, file: Any) -> Array:
    """The pixels of an image file's bytes. Errors name `file`."""
    from PIL import Image, UnidentifiedImageError

    from pxengine.images.formats.ase_draw import Painter
    from pxengine.images.formats.ase_file import Sprite, is_aseprite

    if is_aseprite(data):
        sprite = Sprite(data, file)
        if problem := size_problem(sprite.width, sprite.height):
            raise PxAssetError(file, problem)
        return Painter(sprite).frame(sprite.frames[0])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of size, which is checked here, and of odd metadata
            with Image.open(io.BytesIO(data), formats=FORMATS) as image:
                if not (problem := size_problem(*image.size)):
                    return _from_pillow(image)
    except Image.DecompressionBombError:
        problem = f"the image has too many pixels: it is over {_LIMIT}"
    except UnidentifiedImageError:
        problem = f"this is not an image, or its header is damaged; the formats are {', '.join(FORMATS)} and Aseprite"
        if data.startswith(b"version https://git-lfs"):
            problem = "this is a Git LFS pointer, not the image; run `git lfs pull`"
        elif b"<svg" in data[:1024]:
            problem = "this is an SVG, which only a PxSvgNode, a button's icon or a span can show"
    except Exception as error:  # Pillow's decoders raise many kinds
        raise PxAssetError(file, f"the image is damaged: {error}") from error
    raise PxAssetError(file, problem)


def _from_pillow(image: Image) -> Array:
    from PIL import ImageOps

    image.load()
    if image.getexif().get(0x0112, 1) != 1:
        image = ImageOps.exif_transpose(image) or image
    if image.mode[0] in "IF":
        return _from_deep_grey(image)
    if step := {"La": "LA", "HSV": "RGB", "LAB": "RGB", "YCbCr": "RGB"}.get(image.mode):
        image = image.convert(step)
    return np.array(image if image.mode == "RGBA" else image.convert("RGBA"))


def _from_surface(pygame: Any, surface: Any) -> Array:
    """As pygame would blit it: its colour key is clear, and its own alpha counts."""
    width, height = surface.get_size()
    if problem := size_problem(width, height):
        raise ValueError(problem)
    flat = pygame.Surface((width, height), pygame.SRCALPHA, 32)
    flat.blit(surface, (0, 0))
    return np.frombuffer(pygame.image.tobytes(flat, "RGBA"), np.uint8).reshape(height, width, 4).copy()


def _from_deep_grey(image: Image) -> Array:
    """Pillow's own conversion clips these modes at 255 rather than scaling them."""
    values = np.nan_to_num(np.asarray(image))
    peak = values.max()
    white = 65535 if image.mode.startswith("I;16") or peak > 255 else 1 if image.mode == "F" and peak <= 1 else 255
    pixels = _from_array(np.clip(values.astype(np.float32) / white, 0, 1))
    if isinstance(clear := image.info.get("transparency"), int):
        pixels[values == clear, 3] = 0
    return pixels


def _from_array(array: Array) -> Array:
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise ValueError(f"an image array must have shape (h, w), (h, w, 3) or (h, w, 4), not {array.shape}")
    height, width = array.shape[:2]
    if problem := size_problem(width, height):
        raise ValueError(problem)
    array = np.atleast_3d(_to_bytes(np.asarray(array)))
    channels = array.shape[2]
    if channels == 4:
        return np.array(array, order="C")
    pixels = np.empty((height, width, 4), np.uint8)
    for channel in range(3):  # several times faster than one copy with three-byte rows
        pixels[..., channel] = array[..., channel if channels == 3 else 0]
    pixels[..., 3] = array[..., 1] if channels == 2 else 255
    return pixels


def _to_bytes(array: Array) -> Array:
    kind = array.dtype.kind
    if array.dtype == np.uint8:
        return array
    if kind not in "biuf":
        raise TypeError(f"an image array must hold numbers, not {array.dtype}")
    white = 1 if kind in "bf" else 65535 if kind == "u" and array.itemsize == 2 else 255
    if not 0 <= array.min() <= array.max() <= white:
        raise ValueError(
            f"an image array of {array.dtype} must be from 0 to {white}, not {array.min()} to {array.max()}; "
            "scale it, or give uint8"
        )
    result: Array = np.rint(array * np.float32(255 / white)).astype(np.uint8)
    return result
