"""The renderer: batchers fill tables, the draw list orders their quads, and each run of it is one draw call."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import groupby

from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context as gpu
from pxengine.gpu.state import Borrowed, guarded
from pxengine.gpu.table import Table, TableTexture
from pxengine.images.store import FRAMES
from pxengine.kernel import feed
from pxengine.kernel.draw_list import DrawList, Run
from pxengine.kernel.schema import Tree
from pxengine.kernel.tables import DrawTables
from pxengine.render.effects import Uniform
from pxengine.render.glyphs import GlyphBatcher
from pxengine.render.programs import UNITS, use_program
from pxengine.render.rects import RectBatcher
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


class Renderer:
    """Draws one canvas, or the immediate batches that share it. Only `draw` needs a GL context."""

    def __init__(self) -> None:
        self.stats = PxStats()
        self._start_afresh()

    def _start_afresh(self) -> None:
        tables = self.tables = DrawTables()
        self.rects, self.glyphs, self.draw_list = RectBatcher(tables), GlyphBatcher(tables), DrawList(tables)
        own = tables.motion, tables.boxes, tables.spaces, tables.clips, tables.views, tables.glyphs, tables.pieces
        self._own_tables = tuple(records.table for records in (*own, tables.styles))
        self._fed = False

    def take(self, tree: Tree) -> None:
        """Bring the tables and the draw list up to date with a scene that has been laid out."""
        if self._fed and not feed.is_fed(tree):
            self._start_afresh()
        self._fed = True
        if feed.has_changes(tree):
            self.rects.take(tree)
            self.glyphs.take(tree)
        self.draw_list.follow(tree, MATERIALS.passes.data, MATERIALS.version)

    def draw(
        self,
        projection: Matrix,
        time: float,
        *,
        depth_test: bool = False,
        uploading: Callable[[], AbstractContextManager[None]] = nullcontext,  # the inspector's stopwatch
    ) -> None:
        """Draw into the current framebuffer and viewport, leave the GL state as it was, and count the work."""
        context, stats, draw_list = gpu.current(), self.stats, self.draw_list
        stats.draw_calls = stats.quads = stats.bytes_uploaded = 0
        _, _, width, height = context.get4(context.gl.GL_VIEWPORT)
        if width <= 0 or height <= 0:
            return
        values: dict[str, Uniform] = {"u_projection": projection, "u_viewport": (width / 2, height / 2), "u_time": time}
        for callback, runs in groupby(draw_list.runs, lambda run: run.key.callback):
            if callback is not None:
                with guarded(context):
                    callback(projection)
                continue
            self.glyphs.prepare(draw_list)
            before = context.draw_calls, context.quads, context.bytes_uploaded
            with Borrowed(context) as state:
                with uploading():
                    values |= self._upload(context)
                if depth_test:
                    state.test_depth()
                for run in runs:
                    state.set_blend("multiply" if run.key.multiply else "alpha")
                    self._draw_run(context, run, values)
            stats.draw_calls += context.draw_calls - before[0]
            stats.quads += context.quads - before[1]
            stats.bytes_uploaded += context.bytes_uploaded - before[2]

    def _upload(self, context: gpu.Context) -> dict[str, Uniform]:
        """Bind the tables and send what has changed; return the uniforms that say where each starts."""

        def bind(owner: object, sampler: str, tables: tuple[Table, ...], words: int = 4) -> tuple[int, ...]:
            texture = context.mirror(owner, lambda: TableTexture(context, words))
            texture.bind(UNITS[sampler], tables)
            return texture.bases

        own = bind(self.rects, "u_tables", self._own_tables)
        bind(self.draw_list.entries.table, "u_stream", (self.draw_list.entries.table,), words=2)
        assets = bind(MATERIALS, "u_assets", (MATERIALS, ATLAS.table, FRAMES.table))
        return {"u_rows": own[:4], "u_records": own[4:], "u_shared": assets}

    def _draw_run(self, context: gpu.Context, run: Run, values: dict[str, Uniform]) -> None:
        self.rects.bind(context, run)
        features = self.glyphs.bind(context, run.features, values)
        effect, deformer = run.key.effect, run.key.deformer
        program = use_program(context, features, tuple(user._snippet for user in (effect, deformer) if user))
        if effect is not None:
            values = effect._values | values
        if deformer is not None:
            values = values | {"u_deform": (deformer.amount, deformer.speed, deformer.phase, float(deformer.segments))}
        for name, value in values.items():
            program.set(name, value)
        context.draw_quads(run.first, run.count)
