"""Drawing distance fields: tiles are laid on a sheet, and each of two passes is one draw call over all of them."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from importlib import resources

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.core.packing import pack_pages
from pxengine.fonts.generator import segments
from pxengine.fonts.generator.field import Field
from pxengine.fonts.threads import ahead
from pxengine.gpu.context import Context, current
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.gpu.program import Program
from pxengine.gpu.state import TABLE_UNITS, Borrowed
from pxengine.gpu.table import Table, TableTexture

_TILE = np.dtype([("box", "f4", 4), ("reach", "f4"), ("range", "f4"), ("edge", "f4"), ("spare", "f4")])

_SHEET = 1024  # texels a side; it bounds memory, and keeps every draw far shorter than a GPU watchdog's patience
_MAX_TILE = 2048
_QUADS_PER_DRAW = 1 << 17
_NOTHING = 1e30  # NOTHING in common.glsl


class _Programs:
    """Few and small, because compiling them is most of the wait for the first label."""

    def __init__(self, context: Context) -> None:
        def source(name: str) -> str:
            folder = resources.files("pxengine.fonts.generator")
            return "".join((folder / f"{part}.glsl").read_text(encoding="utf-8") for part in ("common", name))

        self.edges = Program(context, source("edges.vert"), source("edges.frag"))
        self.resolve = Program(context, source("resolve.vert"), source("resolve.frag"))


def render(fields: Sequence[Field], progress: Callable[[int], object] | None = None) -> list[Array]:
    """The MTSDF pixels of each field, (h, w, 4) uint8, top row first. `progress` hears how many are done."""
    if not fields:
        return []
    if (side := max(max(field.width, field.height) for field in fields)) > _MAX_TILE:
        raise PxError(f"a glyph would be {side:,} texels across; the limit is {_MAX_TILE:,}, so use a smaller size")
    context = current()
    programs = context.mirror(_Programs, lambda: _Programs(context))
    sheets = _lay_out(fields, max(_SHEET, side))
    width, height = (max(box[axis] + box[axis + 2] for sheet in sheets for box in sheet.values()) for axis in (0, 1))
    targets = Framebuffer(context, width, 2 * height, floats=True), Framebuffer(context, width, height)
    tiles: dict[int, Array] = {}
    groups = [[fields[i] for i in sheet] for sheet in sheets]
    for sheet, group, curves in zip(sheets, groups, ahead(segments.build, groups, 3), strict=True):
        pixels = _draw(context, programs, targets, group, curves, list(sheet.values()))
        tiles.update((i, pixels[y : y + h, x : x + w]) for i, (x, y, w, h) in sheet.items())
        if progress:
            progress(len(tiles))
    del targets
    context.collect()
    return [tiles[i] for i in range(len(fields))]


def _lay_out(fields: Sequence[Field], side: int) -> list[dict[int, tuple[int, int, int, int]]]:
    """Sheets of boxes by field index."""
    sizes = [(field.width, field.height) for field in fields]
    sheets: dict[int, dict[int, tuple[int, int, int, int]]] = {}
    for i, (sheet, x, y) in enumerate(pack_pages(sizes, side, side)[0]):
        sheets.setdefault(sheet, {})[i] = (x, y, *sizes[i])
    return list(sheets.values())


def _table(records: Array) -> Table:
    table = Table(records.dtype, len(records) + 1)
    table.reserve(len(records))
    table.data[: len(records)] = records
    return table


def _draw(
    context: Context,
    programs: _Programs,
    targets: tuple[Framebuffer, Framebuffer],
    fields: list[Field],
    curves: Array,
    boxes: list[tuple[int, int, int, int]],
) -> Array:
    gl, tiles = context.gl, np.zeros(len(fields), _TILE)
    tiles["box"], tiles["range"], tiles["edge"] = boxes, [f.range for f in fields], [f.edge for f in fields]
    # However small the range, the four texels round a corner must all see both of its edges.
    tiles["reach"] = np.maximum(tiles["range"] * np.maximum(tiles["edge"], 1 - tiles["edge"]), 2)
    keys, result = targets
    with Borrowed(context) as state:
        tables = TableTexture(context)
        tables.bind(TABLE_UNITS[0], [_table(tiles), _table(curves)])
        for program in (programs.resolve, programs.edges):
            program.use()
            program.set("tables", TABLE_UNITS[0])
            program.set("keys", TABLE_UNITS[1])
            program.set("first_segment", tables.bases[1])
            program.set("neighbours", 8)
            program.set("sheet", (float(result.width), float(result.height)))
        with keys.bound():
            gl.glClearBufferfv(gl.GL_COLOR, 0, (ctypes.c_float * 4)(_NOTHING, _NOTHING, _NOTHING, 0))
            state.set_blend("least")
            for start in range(0, 3 * len(curves), _QUADS_PER_DRAW):
                context.draw_quads(start, min(3 * len(curves) - start, _QUADS_PER_DRAW))
            state.set_blend(None)
        with result.bound():
            programs.resolve.use()
            keys.bind_texture(TABLE_UNITS[1])
            context.draw_quads(0, len(fields))
    return result.read()
