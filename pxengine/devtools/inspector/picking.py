"""Which node is drawn at a point, interactive or not."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core import affine
from pxengine.core.arrays import Array, ranges
from pxengine.devtools.inspector.nodes import made
from pxengine.input.dispatch import lineage
from pxengine.nodes import hit, layout, spaces, store, views
from pxengine.nodes.store import TABLES
from pxengine.render import tables as t
from pxengine.ui.widget import PxWidget
from pxengine.world.tiles.tile_layer import PxTileLayer


def drawn_at(canvas: PxCanvas2D, point: Any, depth: int) -> tuple[int, int]:
    """The row drawn at a point, under `depth` others (or as many as there are), and that number. 0 for none."""
    layout.run()
    rows = canvas._order.rows()
    outer = spaces.space.array.take(store.parent.array.take(rows))
    seen = (TABLES.motion.data["color"][rows] >> 24 != 0) | (TABLES.boxes.data["style"][rows] != 0)
    seen &= (TABLES.sources["count"][rows] != 0) & (store.opacity.array[rows] * spaces.opacity.array[outer] > 0)
    rows, outer = rows[seen], outer[seen]
    # Tiles and particles lie outside their node's box, as do the copies in a repeating layer.
    loose = (TABLES.sources["kind"][rows] == t.PIECES) & (TABLES.boxes.data["flags"][rows] & t.IS_TEXT == 0)
    loose |= views.period.array[spaces.view.array[outer]] != 0
    covering = _covering(np.unique(rows[loose]), complex(*point))
    found: list[int] = []
    while len(found) <= depth:
        box = hit.hit(rows[~loose], point)
        at = np.isin(rows, np.append(covering, box)).nonzero()[0]
        if not len(at):
            break
        if (whole := _whole(int(rows[at[-1]]))) not in found:
            found.append(whole)
        rows, loose = rows[: at[-1]], loose[: at[-1]]
    return (found[-1], len(found) - 1) if found else (0, 0)


def _covering(rows: Array, point: complex) -> Array:
    """Those of `rows` that have a piece, or a copy of their box, at a point."""
    found, governing = [rows[:0]], spaces.inherited(rows)
    clips, seen_through = spaces.clip.array[governing], spaces.view.array[governing]
    inside = np.isin(
        clips, [clip for clip in np.unique(clips).tolist() if hit._unclipped(clip, point.real, point.imag)]
    )
    for slot in np.unique(seen_through[inside]).tolist():
        some = rows[inside & (seen_through == slot)]
        x, y, _ = views.to_canvas.array[slot]
        offsets = views.copy_offsets(slot) if views.period.array[slot] else np.zeros(1, complex)
        with np.errstate(all="ignore"):
            inward, (owners, units) = affine.invert(views.content_maps(some)), _units(some)
            for offset in offsets.tolist():
                local = affine.apply(inward, point - x * offset.real - y * offset.imag)
                uv = affine.apply(units, local[owners]).view(np.float64).reshape(-1, 2)
                found.append(some[owners[((uv >= 0) & (uv < 1)).all(axis=1)]])
    return np.concatenate(found)


def _units(rows: Array) -> tuple[Array, Array]:
    """For each quad of some rows: the index of its row, and the map from that row's pixels to the unit square."""
    sources, sizes = TABLES.sources[rows], store.local_size.array[rows]
    pieced = (sources["kind"] == t.PIECES) & (TABLES.boxes.data["flags"][rows] & t.IS_TEXT == 0)
    counts = sources["count"][pieced].astype(np.intp)
    records = TABLES.pieces.data[ranges(sources["start"][pieced].astype(np.intp), counts)]
    owners = pieced.nonzero()[0].repeat(counts)
    pieces = np.column_stack([records["axes"], records["origin"]]).astype(np.float64).view(np.complex128)
    pieces *= TABLES.boxes.data["unit"][rows[owners], None]
    boxes = np.column_stack([sizes.real, 1j * sizes.imag, 0 * sizes])[~pieced]
    return np.append(owners, (~pieced).nonzero()[0]), affine.invert(np.concatenate([pieces, boxes]))


def _whole(row: int) -> int:
    """The widget or tile layer that a row is a part of, which would undo an edit to the part; else the row."""
    path = lineage(made(row))
    for at, owner in enumerate(path):
        if isinstance(owner, PxTileLayer) and TABLES.sources["kind"][row] == t.PIECES:
            return owner._row
        if isinstance(owner, PxWidget):
            return owner._row if owner.px_owns(path[:at]) else row
    return row
