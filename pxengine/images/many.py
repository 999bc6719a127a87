"""One image, or one for each of many things."""

from __future__ import annotations

import reprlib
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.images.clip import PxClip
from pxengine.images.image import PxImage, as_image
from pxengine.images.sheet import PxSpriteSheet


def is_several(value: object) -> bool:
    """Whether `value` lists images; an array of numbers is one image."""
    return isinstance(value, (list, tuple, PxSpriteSheet, PxClip)) or getattr(value, "dtype", None) == np.dtype(object)


def listed(value: Any) -> list[PxImage]:
    """The images of a list, sheet or clip; or the one image."""
    if isinstance(value, PxClip):
        return list(value.frames)
    return list(map(as_image, value)) if is_several(value) else [as_image(value)]


def pick(image: Any, count: int, frame: Any = None) -> tuple[list[PxImage], Array]:
    """Some images, and for each of `count` things an index into them.

    `image` is one image or `count` of them; or, with `frame`, any number that `frame` indexes.
    """
    if frame is not None:
        images, index = listed(image), np.asarray(frame)
        if index.size and index.dtype.kind not in "iu":
            raise TypeError(f"frame must hold whole numbers, not {reprlib.repr(frame)}")
        if index.shape not in ((), (count,)):
            raise ValueError(f"frame must be one index or have shape ({count},), not {index.shape}")
        if index.size and not 0 <= index.min() <= index.max() < len(images):
            raise ValueError(f"frame must be from 0 to {len(images) - 1}, not {index.min()} to {index.max()}")
        return images, np.broadcast_to(index.astype(np.intp), count)
    if not is_several(image):
        return [as_image(image)], np.zeros(count, np.intp)
    items = list(image.frames if isinstance(image, PxClip) else image)
    if len(items) != count:
        raise ValueError(f"image must be one image or {count} of them, not {len(items)}")
    keys, index = np.unique(np.fromiter(map(id, items), np.uintp, count), return_inverse=True)
    example = np.empty(len(keys), np.intp)
    example[index] = np.arange(count)
    return [as_image(items[i]) for i in example.tolist()], index


def frame_ids(images: list[PxImage]) -> Array:
    """Their rows in `FRAMES`, which this may grow."""
    return np.array([image.px_id for image in images], np.intp)


def as_objects(images: list[PxImage]) -> Array:
    return np.fromiter(images, object, len(images))
