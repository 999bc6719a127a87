"""Drawing groups: each into a layer that covers just what it shows, and then that layer into the one around it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from pxengine.gpu.context import Context
from pxengine.gpu.state import Borrowed
from pxengine.images.store import FRAMES
from pxengine.kernel import boxes, changes
from pxengine.kernel.draw_list import Run
from pxengine.kernel.extents import Extents
from pxengine.kernel.groups import Push
from pxengine.render import groups
from pxengine.render.effects import Snippet, Uniform
from pxengine.render.groups import BLUR_REACH, Box, Group, Step
from pxengine.render.layers import Area, Layer, Layers, shrink_for
from pxengine.render.programs import UNITS
from pxengine.render.snapshot import Snapshot
from pxengine.render.surfaces import Surface

Pass: TypeAlias = Callable[[Borrowed], None]  # it may unbind the tables


class Sight(NamedTuple):
    """How a frame is seen."""

    projection: tuple[float, ...]
    viewport: tuple[int, int, int, int]
    limit: Box  # on the canvas: nothing outside it shows
    depth_test: bool


@dataclass(slots=True)
class Cached:
    snapshot: Snapshot
    layer: Layer | None = None  # until it has been drawn


class Compositor:
    """Keeps one renderer's layers, and the pictures of its cached groups, from frame to frame."""

    def __init__(self, context: Context) -> None:
        self.layers = Layers(context)
        self.cache: dict[tuple[int, int], Cached] = {}  # by row and copy

    @contextmanager
    def frame(
        self,
        steps: list[Step],
        extents: Extents,
        sight: Sight,
        time: float,
        bind_tables: Callable[[], dict[str, Uniform]],
    ) -> Iterator[list[Run | Pass]]:
        """The runs to draw, and the passes between them. Enter it before uploading anything."""
        frame = _Frame(self, steps, extents, sight, time, bind_tables)
        try:
            yield frame.plan()
        finally:
            while frame.opened:  # a callback has raised
                frame.opened.pop()[1].close()
            self.layers.end_frame()


class _Frame:
    def __init__(
        self,
        compositor: Compositor,
        steps: list[Step],
        extents: Extents,
        sight: Sight,
        time: float,
        bind_tables: Callable[[], dict[str, Uniform]],
    ) -> None:
        self._layers, self._context, self._cache = compositor.layers, compositor.layers.context, compositor.cache
        self._steps, self._extents, self._sight, self._time = steps, extents, sight, time
        self._size, self._bind_tables = sight.viewport[2:], bind_tables
        self._host = self._context.get(self._context.gl.GL_DRAW_FRAMEBUFFER_BINDING)
        self._surfaces: dict[bytes | None, Surface] = {}
        self._boxes: dict[Push, Box] = {}
        self.opened: list[tuple[Layer, ExitStack]] = []

    def plan(self) -> list[Run | Pass]:
        self._check_cache()
        plan: list[Run | Pass] = []
        closers: list[Pass | None] = []
        index = 0
        while index < len(self._steps):
            step = self._steps[index]
            if isinstance(step, Run):
                plan += [step] * bool(step.spans)
            elif not isinstance(step, Push):
                plan += filter(None, [closers.pop()])
            elif step.group.opacity <= 0 or not self._plan_group(step, plan, closers):
                index = step.pop_index
            index += 1
        return plan or [lambda _: None]  # the tables are uploaded all the same

    def _plan_group(self, push: Push, plan: list[Run | Pass], closers: list[Pass | None]) -> bool:
        """Returns whether the steps inside it are to be drawn."""
        group: Group = push.group
        if group.options.backdrop_blur:
            plan.append(partial(self._blur_backdrop, push))
        cached = self._cache.get((push.row, push.copy))
        if cached is not None and cached.layer is not None:
            plan.append(partial(self._show, push, cached.layer))
            return False
        if not self._needs_layer(push):
            closers.append(None)
            return True
        if push not in self._boxes:
            whole = list(groups.shown(self._steps, push.index, push.pop_index + 1))
            groups.measure(whole, self._extents, self._sight.limit, self._boxes)
        surface = self._surface(group)
        sigma = surface.blur_in_pixels(group, group.options.blur)
        pixels = surface.pixels_around(self._boxes[push]) if push.flat else boxes.everywhere()
        area = surface.in_sight(
            boxes.grow(pixels, BLUR_REACH * sigma), self._context.max_target_size, shrink_for(sigma)
        )
        if area is not None:
            plan.append(partial(self._open, area))
            closers.append(partial(self._close, push, sigma, cached))
        return area is not None

    def _needs_layer(self, push: Push) -> bool:
        """Without one, what multiplies would darken what is behind the group, until that started to fade."""
        group: Group = push.group
        mask, blur, _, cache = group.options
        if group.opacity < 1 or mask or blur or cache or group.effect or group.blend in ("additive", "multiply"):
            return True
        return any(isinstance(step, Run) and step.key.multiply for step in self._steps[push.index : push.pop_index])

    def _check_cache(self) -> None:
        """Keep the pictures that are still right, and start a snapshot for each of the others."""
        old = self._cache.copy()
        self._cache.clear()
        for push in self._steps:
            if not isinstance(push, Push) or not push.group.options.cache:
                continue
            group: Group = push.group
            steps = groups.inside(self._steps, push)
            if any(isinstance(step, Push) and step.group.options.backdrop_blur for step in steps):
                continue  # there is no telling whether what is behind that has changed
            if push.slots is None:
                push.slots = changes.slots_in(self._extents, push.first, push.stop)
            place = group.transform, group.size, group.plane, group.options.blur, group.effect is None
            view = self._sight, place, push.slots
            cached = old.get((push.row, push.copy))
            if not (
                cached and cached.layer and cached.snapshot.holds(steps, push.first, view, self._time, self._extents)
            ):
                if cached and cached.layer:
                    self._layers.give_back(cached.layer)
                cached = Cached(Snapshot(steps, push.first, view, self._time))
            self._cache[push.row, push.copy] = cached

    def _surface(self, group: Group) -> Surface:
        if group.plane not in self._surfaces:
            if group.plane is None:
                to_clip = np.reshape(self._sight.projection, (4, 4))[[0, 1, 3]]
            else:
                to_clip = np.frombuffer(group.plane, np.float32).reshape(3, 4)
            self._surfaces[group.plane] = Surface(to_clip, self._size)
        return self._surfaces[group.plane]

    def _open(self, area: Area, _: Borrowed) -> None:
        layer, stack = self._layers.take(area), ExitStack()
        stack.enter_context(self._layers.drawing_into(layer, self._size))
        self.opened.append((layer, stack))

    def _close(self, push: Push, sigma: float, cached: Cached | None, state: Borrowed) -> None:
        layer, stack = self.opened.pop()
        stack.close()
        if sigma:
            state.set_blend(None)
            layer = self._layers.blur(layer, sigma)
        self._show(push, layer, state)
        if cached is None:
            self._layers.give_back(layer)
        else:
            cached.layer = layer

    def _show(self, push: Push, layer: Layer, state: Borrowed) -> None:
        group: Group = push.group
        mask, blur, _, _ = group.options
        state.set_blend("multiply" if group.blend == "multiply" else "alpha")
        opacity = group.opacity, 0.0 if group.blend == "additive" else group.opacity, 0.0
        clip = group.clip if blur or group.effect else 0  # all else in the layer has been clipped already
        uniforms: dict[str, Uniform] = {"u_opacity": opacity}
        shaped = bool(mask or clip or group.effect)
        if shaped:
            uniforms |= self._shape(group, boxed=mask is not None, clip=clip)
        if group.effect is not None:
            uniforms = group.effect._values | uniforms | {"u_time": group.clock[0] * self._time + group.clock[1]}
        self._draw(push, layer, layer.area, shaped, uniforms, group.effect._snippet if group.effect else None)

    def _blur_backdrop(self, push: Push, state: Borrowed) -> None:
        group: Group = push.group
        surface, most = self._surface(group), self._context.max_target_size
        sigma = surface.blur_in_pixels(group, group.options.backdrop_blur)
        pixels = surface.pixels_around(boxes.intersect(group.box, self._extents.window_of(group.clip)))
        area = surface.in_sight(pixels, most)
        around = surface.in_sight(boxes.grow(pixels, BLUR_REACH * sigma), most, shrink_for(sigma))
        if area is None or around is None or not sigma:
            return
        layer, (x, y, _, _) = self._layers.take(around), self._sight.viewport
        layer.target.copy_from(self._host, (x + around[0], y + around[1]), layer.texels)
        if self.opened:  # the groups around this one have yet to be laid over the host's picture
            state.set_blend("alpha")
            with layer.target.bound():
                self._context.gl.glViewport(0, 0, *layer.texels)
                for outer, _ in self.opened:
                    self._layers.draw(outer, outer.area, around)
        state.set_blend(None)
        layer = self._layers.blur(layer, sigma)
        state.set_blend("replace")
        # A window is opaque, whatever its alpha says; and in a layer, alpha counts.
        uniforms = {"u_opacity": (group.opacity, group.opacity, float(bool(self.opened) and not self._host))}
        shaped = bool(group.options.mask or group.clip or any(group.radii)) or not surface.fills(group, area)
        self._draw(push, layer, area, shaped, uniforms | (self._shape(group, True, group.clip) if shaped else {}))
        self._layers.give_back(layer)

    def _shape(self, group: Group, boxed: bool, clip: int) -> dict[str, Uniform]:
        """Bind what the variant `SHAPED` reads, and return its uniforms."""
        surface, mask = self._surface(group), 0 if group.options.mask is None else group.options.mask.px_id
        if mask:
            FRAMES.textures.get(int(FRAMES.texture_of[mask]), FRAMES.pages).bind(self._context, UNITS["u_image_pages"])
        to_box, from_box = surface.box_transforms(group)
        uniforms = self._bind_tables()
        uniforms.update(u_to_box=to_box, u_from_box=from_box, u_to_canvas=surface.to_canvas)
        uniforms.update(u_size=group.size, u_radii=group.radii, u_boxed=int(boxed), u_mask=mask, u_clip=clip)
        return uniforms

    def _draw(
        self,
        push: Push,
        layer: Layer,
        area: Area,
        shaped: bool,
        uniforms: dict[str, Uniform],
        effect: Snippet | None = None,
    ) -> None:
        gl, tested = self._context.gl, self._sight.depth_test
        if tested and push.flat:
            uniforms["u_depth"] = self._surface(push.group).depth
        elif tested:
            gl.glDisable(gl.GL_DEPTH_TEST)  # billboards have no one depth
        self._layers.draw(layer, area, (0, 0, *self._size), "SHAPED" if shaped else "PLAIN", uniforms, effect)
        if tested:
            gl.glEnable(gl.GL_DEPTH_TEST)
