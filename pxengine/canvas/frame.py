"""The phases of a frame, in order. Each visits only the nodes of this canvas that it concerns."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any

from pxengine.animation import interpolation, playback
from pxengine.input.router import PxInput
from pxengine.input.stage import Stage
from pxengine.kernel import flags, queries, roles
from pxengine.kernel.lists import allow_finalizers, hold_finalizers
from pxengine.nodes import bindings, layout, tweens
from pxengine.nodes.layout import nodes_with
from pxengine.nodes.node import PxNode2D
from pxengine.render.renderer import Renderer


class Frame:
    """What a canvas does on `update`, and on `draw` before any GL call."""

    def __init__(self, canvas: Any, root: PxNode2D) -> None:
        self._canvas, self._root = canvas, root
        self.stage = Stage(root)
        self.input = PxInput(self.stage)
        self.renderer = Renderer()
        self.bindings = bindings.Follower(self.stage.tree)
        self.time = 0.0
        self.posted: deque[Callable[[], object]] = deque()

    def update(self, dt: float) -> None:
        self.time += dt
        self._call_posted()
        self._reload_files()
        held = hold_finalizers()  # or a `__del__` might destroy a node while the engine is working on it
        try:
            tweens.advance(self._root, dt)
            playback.advance(self._root, dt)
            self._tick_nodes(dt)
            self.bindings.update()
            self.input.px_update(dt)
        finally:
            allow_finalizers(held)

    def prepare(self) -> None:
        held = hold_finalizers()
        try:
            self.input.px_update(0.0)
            self._before_draw(flags.PREPARES)  # aggregates, particles, tiles and followers
            self._before_draw(flags.PREPARES_LAST)  # popups, which go where those have put things
            self._canvas.px_place_billboards()
            self.lay_out()
            with interpolation.between_steps(self._root, self._canvas):
                self.renderer.take(self.stage.tree, self._canvas.px_limit())
        finally:
            allow_finalizers(held)

    def lay_out(self) -> None:
        tree = layout.run(self._root)
        self.renderer.stats.nodes_laid_out, tree.laid_out = tree.laid_out, 0

    def _call_posted(self) -> None:
        for _ in range(len(self.posted)):  # what these post waits for the next update
            if self.posted:
                self.posted.popleft()()

    def _reload_files(self) -> None:
        """Live reload: each watch looks whether its files have been saved."""
        for node in nodes_with(self.stage.tree, flags.RELOADS):
            if watches := roles.attached(node.px_row, flags.RELOADS):  # an earlier one may have stopped them
                watches.px_reload()

    def _tick_nodes(self, dt: float) -> None:
        """`on_update`, and the engine's own nodes that move by themselves."""
        if nodes := list(nodes_with(self.stage.tree, flags.UPDATES)):
            layout.run(self._root)
            rates = [1.0 if node.destroyed else queries.clock(node.px_row)[0] for node in nodes]
            for node, rate in zip(nodes, rates, strict=True):
                if not node.destroyed:  # an earlier one may have done that
                    node.px_tick(dt, rate)

    def _before_draw(self, role: int) -> None:
        for node in nodes_with(self.stage.tree, role):
            node.px_before_draw(self._canvas)
