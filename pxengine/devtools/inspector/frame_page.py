"""The page of frame times, counts and draw calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.arrays import Array
from pxengine.devtools.inspector import look, nodes
from pxengine.devtools.inspector.timings import STAGES, Timings
from pxengine.kernel import inspection
from pxengine.kernel.draw_list import Run
from pxengine.kernel.hierarchy import node_at
from pxengine.nodes import layout
from pxengine.nodes.containers import PxColumn, PxRow
from pxengine.nodes.rect import PxRectNode
from pxengine.text.spans import PxSpan
from pxengine.ui.label import PxLabel
from pxengine.ui.plot import PxPlot
from pxengine.ui.scrolling.lists import PxVirtualList

_HEIGHT = 120
_TOPS = (0.5, 1, 2, 4, 10, 20, 40, 100, 200, 400, 1000)  # of the graph, in ms


class Call(NamedTuple):
    title: str
    reason: str
    row: int  # the first node that it draws; 0 if that has gone


def _runs(canvas: PxCanvas2D) -> list[Run]:
    return canvas.px_frame.renderer.draw_list.runs


def _rows_drawn(canvas: PxCanvas2D, first: int, count: int) -> Array:
    rows: Array = inspection.rows_drawn(layout.run(canvas.root), canvas.px_frame.renderer.draw_list, first, count)
    return rows


def describe(canvas: PxCanvas2D, index: int) -> Call:
    runs = _runs(canvas)
    run = runs[index]
    row = int(_rows_drawn(canvas, run.first, 1).max(initial=0))
    if run.key.callback is not None:
        return Call("Your own drawing", "A custom-draw node", row)
    reason = _reason(runs[index - 1], run) if index else "The first call"
    if index and any(run.first in (push.first, push.stop) for push in canvas.px_frame.renderer.draw_list.pushes):
        reason = "Broke where a group starts or ends"
    return Call(f"{run.count:,} quad{'s' * (run.count != 1)}{_extras(run)}", reason, row)


def _reason(before: Run, run: Run) -> str:
    """Why a run couldn't join the one before it."""
    old, new = before.key, run.key
    if old.callback is not None:
        return "Follows a custom-draw node"
    if (old.effect or old.deformer) and not (new.effect or new.deformer or new.multiply):
        return f"Broke where the {'effect' if old.effect else 'deformer'} ends"
    if old.effect is not new.effect:
        return "Broke on another effect"
    if old.deformer is not new.deformer:
        return "Broke on another deformer"
    if old.multiply != new.multiply:
        return "Broke on another blend mode"
    return "Broke on an image with a texture of its own"


def _extras(run: Run) -> str:
    given = run.key
    extras = {
        "effect": given.effect,
        "deformer": given.deformer,
        "multiply": given.multiply,
        "own texture": run.texture,
    }
    return "".join(f", {name}" for name, value in extras.items() if value)


def _source(row: int) -> list[str | PxSpan]:
    if not row:
        return []
    return [
        PxSpan("  from  ", color=look.FAINT),
        PxSpan(nodes.kind_of(row), color=look.KIND),
        f"  {nodes.name_of(row)}",
    ]


class _CallLine(PxRow):
    def __init__(self) -> None:
        self.index = 0
        self.number = PxLabel(width=26, align="right", color=look.FAINT)
        self.title, self.reason = look.line(), look.line(style="caption")
        text = PxColumn(self.title, self.reason, width="grow", gap=1)
        super().__init__(self.number, text, gap=10, padding=(2, 5), radius=5, interactive=True, cursor="hand")

    def on_event(self, event: Any) -> None:
        if event.type == "state":
            self.color = look.POINTED if self.hovered else "transparent"


class FramePage:
    def __init__(self, canvas: PxCanvas2D, timings: Timings, choose: Callable[[nodes.Target], None]) -> None:
        self._canvas, self._timings, self._choose = canvas, timings, choose
        self._pointed: _CallLine | None = None
        self.graph = PxPlot(kind="bar", stacked=True, colors=look.STAGE_COLORS, min=0, max=20, height=_HEIGHT, radius=6)

        self._stages = [PxLabel() for _ in STAGES]
        legend = [
            PxColumn(PxRow(PxRectNode(size=(8, 8), radius=2, color=color), PxLabel(name, style="caption"),
                           gap=5, align="center"), time, width="grow", gap=2)
            for name, color, time in zip(STAGES, look.STAGE_COLORS, self._stages, strict=True)
        ]  # fmt: skip
        self._counts = {name: look.line(style="figure") for name in ("draw calls", "quads", "laid out", "uploaded")}
        tiles = [PxColumn(n, look.line(name, style="caption"), width="grow") for name, n in self._counts.items()]
        self._total = PxLabel(style="caption")
        self.calls = PxVirtualList(0, self._bind, create_row=self._create, row_height=42, size="grow", padding=(6, 0))
        head = PxColumn(
            PxRow(PxLabel("FRAME TIME, MS", style="section"), self._total, justify="space-between"),
            self.graph,
            PxRow(legend),
            PxLabel("LAST FRAME", style="section", margin=(0, 10, 0, 0)),
            PxRow(tiles),
            PxLabel("DRAW CALLS", style="section", margin=(0, 10, 0, 0)),
            padding=(12, 12, 12, 6), gap=8, align="stretch",
        )  # fmt: skip
        self.node = PxColumn(head, self.calls, size="grow", align="stretch")

    def plot(self) -> None:
        self.graph.values = self._timings.stages.T

    def refresh(self) -> None:
        timings, stats = self._timings, self._canvas.stats
        peak = np.percentile(timings.stages[-max(timings.frames, 1) :].sum(axis=1), 90) * 1.15
        self.graph.max = next((top for top in _TOPS if top >= peak), _TOPS[-1])
        times, rate = timings.typical()
        self._total.text = f"{sum(times):.2f} ms  ·  {rate:.0f} fps"
        for label, time in zip(self._stages, times, strict=True):
            label.text = f"{time:.2f} ms"
        counts = (f"{count:,}" for count in (stats.draw_calls, stats.quads, stats.nodes_laid_out))
        for label, text in zip(self._counts.values(), (*counts, look.bytes_text(stats.bytes_uploaded)), strict=True):
            label.text = text
        self.calls.count = len(_runs(self._canvas))
        self.calls.refresh()

    def pointed(self) -> Array:
        """The rows that the call under the pointer draws."""
        item, runs = self._pointed, _runs(self._canvas)
        if item is None or not item.hovered or item.index >= len(runs):
            return nodes.NO_ROWS
        return _rows_drawn(self._canvas, runs[item.index].first, runs[item.index].count)

    def _create(self) -> _CallLine:
        item = _CallLine()
        item.on("pointer_enter", lambda _: setattr(self, "_pointed", item))
        item.on("click", lambda _: self._clicked(item.index))
        return item

    def _clicked(self, index: int) -> None:
        self._canvas.px_prepare()  # its nodes may have gone since it was drawn
        if index < len(_runs(self._canvas)):
            self._choose(node_at(describe(self._canvas, index).row))

    def _bind(self, item: _CallLine, index: int) -> None:
        item.index, item.number.text = index, str(index + 1)
        if index < len(_runs(self._canvas)):
            title, reason, row = describe(self._canvas, index)
            item.title.text, item.reason.text = [title, *_source(row)], reason
