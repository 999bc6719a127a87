"""An open inspector: it runs and times the canvas's frames, and draws the panel after each."""

from __future__ import annotations

from functools import partial
from time import perf_counter

from pxengine.devtools.inspector.inspector import PxInspector
from pxengine.devtools.inspector.panel import Panel
from pxengine.devtools.inspector.routing import Router
from pxengine.devtools.inspector.timings import DRAW, LAYOUT, UPDATE, UPLOAD, Timings
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context as gpu
from pxengine.nodes import layout

_LONGEST_STEP = 0.25


class Probe:
    def __init__(self, inspector: PxInspector) -> None:
        self._canvas = canvas = inspector.canvas
        self.timings = Timings()
        self.panel = Panel(inspector, self.timings)
        self._router = Router(inspector, self.panel)
        self._passed, self._drawn_at = 0.0, perf_counter()
        canvas.px_probe, canvas.input.px_filter = self, self._router

    def close(self) -> None:
        self._canvas.px_probe, self._canvas.input.px_filter = None, self._router.inspector._listener
        self.panel.close()

    def catch_up(self) -> None:
        self._router.deliver()

    def update(self, dt: float) -> None:
        self._passed += dt
        with self.timings.stage(UPDATE):
            self._canvas.px_advance(dt)

    def draw(self) -> None:
        canvas, stage, context = self._canvas, self.timings.stage, gpu.current()
        with stage(LAYOUT):
            canvas.px_prepare(True)
        context.finish()  # what the host has drawn is not the canvas's time
        with stage(UPLOAD):
            ATLAS.flush()
        with stage(DRAW):
            canvas.px_paint(partial(stage, UPLOAD))
            context.finish()
        now = perf_counter()
        interval, self._drawn_at = now - self._drawn_at, now
        self.timings.end_frame(interval)
        dt, self._passed = min(self._passed or interval, _LONGEST_STEP), 0.0  # the panel lives on in a paused game

        if not self.panel.closed:
            layout.run(canvas.root)
            self._router.deliver()
        if not self.panel.closed and min(canvas.size) > 0:
            self.panel.draw(dt)
