"""Drawing a quad stream: upload what changed, then one call for each run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import groupby

from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context as gpu
from pxengine.gpu.state import Borrowed, guarded
from pxengine.gpu.table import Table, TableTexture
from pxengine.images.store import FRAMES
from pxengine.render import tables as t
from pxengine.render.box_style import STYLES
from pxengine.render.effects import Uniform
from pxengine.render.programs import UNITS, use_program
from pxengine.render.stream import QuadStream, Run
from pxengine.text.material import MATERIALS

Matrix = tuple[float, ...]  # 16 floats, column after column


@dataclass(slots=True)
class PxStats:
    """What the last layout and the last draw cost; it is `canvas.stats`."""

    nodes_laid_out: int = 0
    """Nodes whose box, transform or text was worked out again. Leaves that only follow a parent don't count."""
    draw_calls: int = 0
    """GL draw calls, leaving out those that generate new glyphs."""
    quads: int = 0
    """Quads sent through them, blank spare ones included."""
    bytes_uploaded: int = 0
    """Bytes sent to the GPU: changed rows, glyphs and pixels."""


def pixel_projection(width: float, height: float) -> Matrix:
    """From pixels, origin top left and y down, to the whole viewport."""
    return (2 / width, 0.0, 0.0, 0.0, 0.0, -2 / height, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 1.0, 0.0, 1.0)


def draw_stream(
    stream: QuadStream,
    projection: Matrix,
    time: float,
    stats: PxStats,
    *,
    depth_test: bool = False,
    uniforms: Mapping[str, Uniform] | None = None,
    uploading: Callable[[], AbstractContextManager[None]] | None = None,  # the inspector's stopwatch
) -> None:
    """Draw into the current framebuffer and viewport, leave the GL state as it was, and count the work in `stats`."""
    context = gpu.current()
    stats.draw_calls = stats.quads = stats.bytes_uploaded = 0
    _, _, width, height = context.get4(context.gl.GL_VIEWPORT)
    if width <= 0 or height <= 0:
        return
    values = {"u_projection": projection, "u_viewport": (width / 2, height / 2), "u_time": time, **(uniforms or {})}
    for callback, runs in groupby(stream.runs, lambda run: run.treatment.callback):
        if callback is not None:
            with guarded(context):
                callback(projection)
            continue
        ATLAS.flush()  # new glyphs are made by passes of their own, which are not the frame's draw calls
        stream.check_effects()
        before = context.draw_calls, context.quads, context.bytes_uploaded
        with Borrowed(context) as state:
            if uploading is None:
                values |= _bind(context, stream)
            else:
                with uploading():
                    values |= _bind(context, stream)
            if depth_test:
                state.test_depth()
            for run in runs:
                state.set_blend("multiply" if run.treatment.multiply else "alpha")
                _draw_run(context, run, values)
        stats.draw_calls += context.draw_calls - before[0]
        stats.quads += context.quads - before[1]
        stats.bytes_uploaded += context.bytes_uploaded - before[2]


def _draw_run(context: gpu.Context, run: Run, values: dict[str, Uniform]) -> None:
    features = run.features
    if features & t.F_GLYPHS:
        ATLAS.pages.bind(context, UNITS["u_glyph_pages"])
        values["u_glyph_texel"] = 1 / ATLAS.pages.width
        features |= t.F_BITMAPS * ATLAS.has_bitmaps
    if features & t.F_IMAGES:
        FRAMES.textures.get(run.texture, FRAMES.pages).bind(context, UNITS["u_image_pages"])
    effect, deformer = run.treatment.effect, run.treatment.deformer
    program = use_program(context, features, tuple(user._snippet for user in (effect, deformer) if user))
    if effect is not None:
        values = effect._values | values
    if deformer is not None:
        values = values | {"u_deform": (deformer.amount, deformer.speed, deformer.phase, float(deformer.segments))}
    for name, value in values.items():
        program.set(name, value)
    context.draw_quads(run.first, run.count)


def _bind(context: gpu.Context, stream: QuadStream) -> dict[str, Uniform]:
    """Bind and refresh the tables; return the uniforms that say where each starts."""

    def bind(owner: object, sampler: str, tables: tuple[Table, ...], words: int = 4) -> tuple[int, ...]:
        texture = context.mirror(owner, lambda: TableTexture(context, words))
        texture.bind(UNITS[sampler], tables)
        return texture.bases

    own = bind(stream.tables, "u_tables", stream.tables.all)
    bind(stream, "u_stream", (stream.entries,), words=2)
    assets = bind(STYLES, "u_assets", (STYLES, MATERIALS, ATLAS.table, FRAMES.table))
    return {"u_rows": own[:4], "u_records": own[4:], "u_shared": assets}
