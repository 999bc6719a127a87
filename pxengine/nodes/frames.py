"""Which frame each image node shows, and how. These work on many nodes at once."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.images.many import frame_ids
from pxengine.images.store import FRAMES
from pxengine.nodes import store
from pxengine.nodes.handle import node_at
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t
from pxengine.render.box_style import FITS

options = store.NODES.column(np.uint8)
FIT = 7  # the fit that was asked for: its index in FITS plus one, or 0
OWN_BORDERS, AS_STORED, FRAME_PIVOT, IS_IMAGE = 8, 16, 32, 64
borders_low = store.EXTRAS.column(complex)
borders_high = store.EXTRAS.column(complex)

_FIRST_TEXEL_FIT = FITS.index("tile") + 1  # from here on, a fit depends on the frame's scale and borders


def require_images(name: str, rows: Array) -> None:
    if not (options.array[rows] & IS_IMAGE).all():
        raise TypeError(f"{name} needs an array that holds only image nodes")


def check_borders(rows: Array, sizes: Array | complex) -> None:
    """Refuse frames of `sizes` that are too small for the nodes' own nine-slice borders."""
    own = options.array[rows] & OWN_BORDERS != 0
    if own.any():
        extra = store.extra.array[rows]
        spare = (sizes - borders_low.array[extra] - borders_high.array[extra])[own]
        if min(spare.real.min(), spare.imag.min()) < 0:
            raise ValueError("a node's nine_slice is larger than the image")


def show(rows: Array, images: Array, ids: Array) -> None:
    """Give each node an image; `ids` are those images' frame ids. Only nodes whose size changes are laid out."""
    chosen = options.array[rows]
    used = int(np.bitwise_or.reduce(chosen))
    if used & AS_STORED:
        at = (chosen & AS_STORED).nonzero()[0]
        _, first, index = np.unique(ids[at], return_index=True, return_inverse=True)
        ids = ids.copy()
        ids[at] = frame_ids([image.px_as_stored() for image in images[at[first]]])[index]
    shown, facts = TABLES.motion.data["frame"], FRAMES.facts
    before = shown[rows].astype(np.intp)
    restyled = facts["styling"][ids] != facts["styling"][before]
    if restyled.any():  # rare: the new frame has other borders, or tiles at another scale
        sliced = (chosen & OWN_BORDERS != 0) | facts["sliced"][ids] | facts["sliced"][before]
        restyled &= np.where(chosen & FIT, chosen & FIT >= _FIRST_TEXEL_FIT, sliced) | (before == 0)
        for row, image in zip(rows[restyled].tolist(), images[restyled], strict=True):
            node: Any = node_at(row)
            node.image = image
    if FRAMES.textures and (FRAMES.texture_of[ids] != FRAMES.texture_of[before]).any():
        TABLES.version += 1
    shown[rows], store.image.array[rows] = ids, images
    TABLES.motion.touch(rows[ids != before])
    sizes = facts["size"][ids]
    resized = sizes != store.content.array[rows]
    if resized.any():
        store.content.array[rows] = sizes
        store.resized.array[rows[resized]] = True
    if used & FRAME_PIVOT:
        follow_pivots(rows)


def follow_pivots(rows: Array) -> None:
    """Move the pivot of each node that wants its frame's, mirrored as the picture is."""
    pivots = FRAMES.facts["pivot"][TABLES.motion.data["frame"][rows]]
    wanted = (options.array[rows] & FRAME_PIVOT != 0) & ~np.isnan(pivots) & (TABLES.motion.data["frame"][rows] != 0)
    rows, pivots = rows[wanted], pivots[wanted]
    flags = TABLES.boxes.data["flags"][rows]
    x, y = pivots.real, pivots.imag
    pivots = np.where(flags & t.FLIP_X, 1 - x, x) + 1j * np.where(flags & t.FLIP_Y, 1 - y, y)
    store.resized.array[rows[pivots != store.pivot.array[rows]]] = True
    store.pivot.array[rows] = pivots


def flip(rows: Array, bit: int, on: Array) -> None:
    """Set or clear `t.FLIP_X` or `t.FLIP_Y`."""
    flags = TABLES.boxes.data["flags"]
    rows = rows[(flags[rows] & bit != 0) != on]
    flags[rows] ^= bit
    TABLES.boxes.touch(rows)
    follow_pivots(rows)
