"""The renderer: batchers fill tables, the draw list orders their quads, and each run of it is one draw call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, Literal

from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context as gpu
from pxengine.gpu.layouts import F_GLYPHS, F_IMAGES, KEYED, PAINTED
from pxengine.gpu.state import Borrowed, guarded
from pxengine.gpu.table import TableTexture
from pxengine.images.store import FRAMES
from pxengine.kernel import boxes, changes, feed
from pxengine.kernel.culling import cull
from pxengine.kernel.damage import Damage
from pxengine.kernel.draw_list import DrawList, Run
from pxengine.kernel.extents import Extents
from pxengine.kernel.groups import describe
from pxengine.kernel.schema import Tree
from pxengine.kernel.tables import DrawTables
from pxengine.render import groups
from pxengine.render.compositor import Compositor, Pass, Sight
from pxengine.render.effects import Snippet, Uniform
from pxengine.render.glyphs import GlyphBatcher
from pxengine.render.groups import Box, Group, Step
from pxengine.render.programs import UNITS, is_compiled, use_program
from pxengine.render.rects import RectBatcher
from pxengine.render.snapshot import Snapshot
from pxengine.render.variants import VARIANTS, Variants
from pxengine.text.material import MATERIALS
from pxengine.vectors.table import VECTORS

Matrix = tuple[float, ...]  # 16 floats, column after column
Splitting = bool | Literal["auto"]
Stopwatch = Callable[[], AbstractContextManager[None]]  # the inspector's


@dataclass(slots=True)
class PxStats:
    """What the last layout and the last draw cost; it is `canvas.stats`."""

    nodes_laid_out: int = 0
    """Nodes whose box, transform or text was worked out again. Leaves that only follow a parent don't count."""
    draw_calls: int = 0
    """GL draw calls, leaving out those that generate new glyphs or compile shaders."""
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
        self.draws = 0
        self.drafted = False  # some draw since `damage` was last asked had unfinished glyphs
        self.splitting: Splitting = False
        self._splits = False  # in the draw list, large quads have draw calls, and so programs, of their own
        self._variants = Variants()
        self._start_afresh()

    def _start_afresh(self) -> None:
        tables = self.tables = DrawTables()
        self.rects, self.glyphs, self.draw_list = RectBatcher(tables), GlyphBatcher(tables), DrawList(tables)
        self._extents, self._limit = Extents(self.draw_list), boxes.everywhere()
        self._culled_for: object = None
        self._ready_for: object = None
        self._textures: tuple[gpu.Context, TableTexture, TableTexture, TableTexture] | None = None  # where it last drew
        self._compositor: Compositor | None = None
        self._drawn: Snapshot | None = None
        self._searched: tuple[Damage, Matrix, float, int, object] | None = None  # and what held at the last search
        self._tree: Tree | None = None  # the one that was taken

    def take(self, tree: Tree, limit: Box) -> None:
        """Bring the tables and the draw list up to date with a laid out scene, of which `limit` can be seen."""
        if self._tree is not None and not feed.is_fed(tree):
            self._start_afresh()
        self._tree, self._limit = tree, limit
        if changed := feed.has_changes(tree):
            self.rects.take(tree)
            self.glyphs.take(tree)
        self._list(tree, changed)

    def _list(self, tree: Tree, changed: bool) -> None:
        self.draw_list.follow(tree, MATERIALS.passes.data, MATERIALS.version, self._splits)
        for push in self.draw_list.pushes:
            push.group = Group(*describe(push))
        if self.draw_list.may_hide:
            self._cull(changed)

    def _cull(self, changed: bool) -> None:
        draw_list = self.draw_list
        inputs = draw_list.version, self._limit, draw_list.painted and MATERIALS.revision()
        marked = (changes.is_marked(self._extents, *stretch) for stretch in draw_list.may_hide)
        if inputs != self._culled_for or (changed and any(marked)):
            self._culled_for = None  # until it is done
            cull(self._measuring(), self._limit)
            self._culled_for = inputs

    def _measuring(self) -> Extents:
        self._extents.look_at(ATLAS.table.data, MATERIALS.data)
        return self._extents

    def _shown(self) -> list[Step]:
        steps = self.draw_list.steps
        return list(groups.shown(steps, 0, len(steps))) if self.draw_list.pushes else steps

    def would_differ(self, projection: Matrix, time: float, depth_test: bool) -> bool:
        """Whether drawing what was taken might give another picture than the last."""
        if self._drawn is None:
            return True
        steps, relisted = self._shown(), self.draw_list.entries.table.marks.flags
        if any(relisted.find(1, *span) >= 0 for step in steps if isinstance(step, Run) for span in step.spans):
            return True
        return not self._drawn.holds(steps, 0, (projection, depth_test), time, self._measuring())

    def damage(self, projection: Matrix, time: float, afresh: bool) -> list[Box] | None:
        """Boxes around all that has changed since this was last asked, or None if any part may have.

        Each draw since then must have been of what was taken then. If one wasn't, ask `afresh`.
        """
        before, self._searched = self._searched, None
        drafted, self.drafted = self.drafted, False
        if self.draw_list.pushes or drafted:  # then the picture depends on more than the tables
            return None
        materials = MATERIALS.revision()
        pixels = FRAMES.pages.version, FRAMES.table.revision(), {key: t.version for key, t in FRAMES.textures.items()}
        if afresh or before is None or before[1] != projection:
            before = None
        damage, _, then, old_materials, old_pixels = before or (Damage(self._extents), None, time, materials, pixels)
        self._measuring()
        unsure = KEYED | PAINTED * (materials != old_materials) | F_IMAGES * (pixels != old_pixels)
        found = damage.search(self._limit, unsure, then, time != then)
        self._searched = damage, projection, time, materials, pixels
        return None if before is None else found

    def bounds(self) -> Box | None:
        """The box on the canvas around what was taken, or None if nothing shows."""
        box = groups.measure(self._shown(), self._measuring(), self._limit, {})
        return None if boxes.is_empty(box) else box

    def draw(
        self,
        projection: Matrix,
        time: float,
        *,
        depth_test: bool = False,
        uploading: Stopwatch = nullcontext,
    ) -> None:
        """Draw into the current framebuffer and viewport, leave the GL state as it was, and count the work."""
        context, stats, draw_list = gpu.current(), self.stats, self.draw_list
        stats.draw_calls = stats.quads = stats.bytes_uploaded = 0
        x, y, width, height = context.get4(context.gl.GL_VIEWPORT)
        if width <= 0 or height <= 0:
            return
        values: dict[str, Uniform] = {"u_projection": projection, "u_viewport": (width / 2, height / 2), "u_time": time}
        self._drawn, self.draws = None, self.draws + 1  # there is no snapshot until the picture is whole
        self._split_for(context)
        self.glyphs.prepare(draw_list, projection, width, height)
        if draw_list.pushes:
            if self._compositor is None or self._compositor.layers.context is not context:
                self._compositor = Compositor(context)
            sight = Sight(projection, (x, y, width, height), self._limit, depth_test)
            bind_tables = partial(self._upload, context)
            with self._compositor.frame(draw_list.steps, self._measuring(), sight, time, bind_tables) as plan:
                self._draw_plan(context, plan, values, depth_test, uploading)
        else:
            self._compositor = None
            self._draw_plan(context, draw_list.runs, values, depth_test, uploading)
        self._variants.end_draw()
        if self.glyphs.unfinished:  # asked now, as another canvas may finish them
            self.drafted = True
        elif self._tree is not None:
            self._drawn = Snapshot(self._shown(), 0, (projection, depth_test), time)

    def _split_for(self, context: gpu.Context) -> None:
        splits = context.software if self.splitting == "auto" else self.splitting
        if splits != self._splits and self._tree is not None:
            self._splits, self._variants = splits, Variants()  # the leaner programs are worth waiting for
            self._list(self._tree, False)

    def _draw_plan(
        self,
        context: gpu.Context,
        plan: Sequence[Run | Pass],
        values: dict[str, Any],
        depth_test: bool,
        uploading: Stopwatch,
    ) -> None:
        stats = self.stats
        for callback, steps in groupby(plan, lambda step: step.key.callback if isinstance(step, Run) else None):
            if callback is not None:
                with guarded(context):
                    callback(values["u_projection"])
                continue
            before = context.draw_calls, context.quads, context.bytes_uploaded
            with Borrowed(context) as state:
                with uploading():
                    values |= self._upload(context)
                if depth_test:
                    state.test_depth()
                if len(self.draw_list.runs) > 1:
                    self._prepare_for_merging(context, state)
                bound = True
                for step in steps:
                    if not isinstance(step, Run):
                        step(state)
                        bound = False
                    elif step.spans:
                        if not bound:
                            self._upload(context)
                            bound = True
                        state.set_blend("multiply" if step.key.multiply else "alpha")
                        self._draw_run(context, step, values)
            stats.draw_calls += context.draw_calls - before[0]
            stats.quads += context.quads - before[1]
            stats.bytes_uploaded += context.bytes_uploaded - before[2]

    def _upload(self, context: gpu.Context) -> dict[str, Uniform]:
        """Bind the tables and send what has changed; return the uniforms that say where each starts."""
        if self._textures is None or self._textures[0] is not context:
            shared = context.mirror(MATERIALS, lambda: TableTexture(context))
            own = context.mirror(self.rects, lambda: (TableTexture(context), TableTexture(context, words=2)))
            self._textures = context, *own, shared
        _, tables, stream, assets = self._textures
        tables.bind(UNITS["u_tables"], self.tables.uploaded)
        stream.bind(UNITS["u_stream"], (self.draw_list.entries.table,))
        assets.bind(UNITS["u_assets"], (MATERIALS, ATLAS.table, FRAMES.table, VECTORS))
        return {"u_rows": tables.bases[:4], "u_records": tables.bases[4:], "u_shared": assets.bases}

    def _features(self, run: Run) -> int:
        more = self.glyphs.features if run.features & F_GLYPHS else 0
        return run.features | more | (self.rects.features if run.features & F_IMAGES else 0)

    def _prepare_for_merging(self, context: gpu.Context, state: Borrowed) -> None:
        """Removing a node may join the runs on either side of it, and that must not have to wait for a program."""
        if self._ready_for != (seen := (self.draw_list.version, self.glyphs.features)):
            self._ready_for, unions = seen, dict[tuple[Snippet, ...], int]()
            for run in self.draw_list.runs:
                if run.key.callback is None:
                    unions[_snippets(run)] = unions.get(_snippets(run), 0) | self._features(run)
            for snippets, features in unions.items():
                if not is_compiled(context, variant := self._variants.choose(context, features, snippets), snippets):
                    self._warm(context, state, variant, snippets)

    def prepare_programs(self, context: gpu.Context) -> None:
        """Have the driver compile every variant, for the current framebuffer."""
        with Borrowed(context) as state:
            self._upload(context)
            for variant in VARIANTS:
                self._warm(context, state, variant, ())

    def _warm(self, context: gpu.Context, state: Borrowed, variant: int, snippets: tuple[Snippet, ...]) -> None:
        """Drivers put off most of the work until a program's first draw."""
        state.set_blend("alpha")
        self.rects.bind(context, Run())
        self.glyphs.bind(context, {})
        use_program(context, variant, snippets)
        context.draw_nothing()

    def _draw_run(self, context: gpu.Context, run: Run, values: dict[str, Uniform]) -> None:
        effect, deformer, snippets = run.key.effect, run.key.deformer, _snippets(run)
        variant = self._variants.choose(context, self._features(run), snippets)
        if variant & F_IMAGES:
            self.rects.bind(context, run)
        if variant & F_GLYPHS:
            self.glyphs.bind(context, values)
        program = use_program(context, variant, snippets)
        if effect is not None:
            values = effect._values | values
        if deformer is not None:
            values = values | {"u_deform": (deformer.amount, deformer.speed, deformer.phase, float(deformer.segments))}
        program.set_all(values)
        context.draw_spans(run.spans)


def _snippets(run: Run) -> tuple[Snippet, ...]:
    if run.key.effect is None and run.key.deformer is None:
        return ()
    return tuple([user._snippet for user in (run.key.effect, run.key.deformer) if user])
