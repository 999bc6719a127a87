"""The stress scene: six exhibits on a panel, with a frame-rate counter and a graph of frame times."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core import check
from pxengine.devtools import exhibits
from pxengine.fonts.font import PxMsdfFont
from pxengine.kernel import compiled
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.fps import PxFpsTextNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.text import PxTextNode

SIZE = (1280, 720)
DEFAULT_NODES, MIN_NODES, MAX_NODES = 2_000, 50, 1_000_000
PRESETS = (500, 2_000, 10_000, 100_000, 500_000)
BACKGROUND = "#0a0d16"

_STRIP, _LINE, _INK, _DIM, _ACCENT = "#161d31", "#222b47", "#e9eefc", "#8692b5", "#38e8c8"
_TRIMMED_FROM = 300  # a smaller scene has no nodes to spare for outlines and the graph
_GRAPH_BARS, _GRAPH_HEIGHT, _STRIP_HEIGHT = 60, 40, 26
_KEYS = "↑ ↓  Double or halve the nodes       1–5  Presets       Space  Pause       Esc  Quit"


class StressScene:
    """A canvas that holds exactly `nodes` nodes, its root included. Call `update` before each frame."""

    def __init__(self, nodes: int = DEFAULT_NODES) -> None:
        self.canvas = PxCanvas2D(*SIZE, reference_size=SIZE)
        self.paused, self.renderer = False, ""
        self._time = 0.0
        self._bold = PxMsdfFont.default().styled(weight=700)
        self.populate(nodes)

    def populate(self, nodes: int) -> None:
        """Build the scene again with another number of nodes."""
        self.nodes = check.integer("nodes", nodes, MIN_NODES, MAX_NODES)
        self._frame_times = deque[float](maxlen=_GRAPH_BARS)
        self._since_report = np.inf
        root = self.canvas.root
        root.destroy()
        self._build_header(root)
        panel = root.add(PxNode2D(name="panel", dock="center", size=(1232, 600), y=22))
        cards = [
            (exhibits.swarm, "SWARM", "squares, each on its own path", (0, 0, 560, 364)),
            (exhibits.chain, "CHAIN", "levels of parents", (572, 0, 324, 364)),
            (exhibits.rings, "ORBIT", "nodes on turning hubs", (908, 0, 324, 364)),
            (exhibits.counters, "COUNTERS", "new strings a frame", (0, 376, 560, 224)),
            (exhibits.bars, "SUB-PIXEL", "drifting bars", (572, 376, 324, 224)),
            (exhibits.readouts, "ONE ATLAS", "sizes, 8 to 64 px", (908, 376, 324, 224)),
        ]
        built = [self._build_card(panel, title, *box) for _, title, _, box in cards]
        counts = _shares(self.nodes - sum(1 for _ in root.walk()))
        self._poses = []
        for (exhibit, _, caption, _), (body, note) in zip(cards, built, strict=True):
            note.text = f"{counts[exhibit]:,} {caption}"
            self._poses.append(exhibit(body, counts[exhibit]))
        self._pose()

    def update(self, dt: float) -> None:
        """Move everything on by `dt` seconds, which is also taken as the last frame's time."""
        if not self.paused:
            self._time += dt
            self._pose()
        if dt > 0:
            self._frame_times.append(dt * 1e3)
            self._since_report += dt
            self._show_frame_times(np.array(self._frame_times))

    def _pose(self) -> None:
        for pose in self._poses:
            pose(self._time)

    def _build_header(self, root: PxNode2D) -> None:
        PxTextNode(
            "PXENGINE", parent=root, position=(24, 14), font=self._bold, font_size=28, color=_INK, letter_spacing=2
        )
        PxTextNode("STRESS TEST", parent=root, position=(192, 14), font_size=28, color=_ACCENT, letter_spacing=2)
        self._load = PxTextNode(parent=root, position=(25, 51), font_size=13, color=_DIM)
        PxFpsTextNode(parent=root, name="fps", dock="top-right", position=(-24, 8), font=self._bold, font_size=36)
        self._percentiles = PxTextNode(parent=root, dock="top-right", position=(-24, 51), font_size=13, color=_DIM)
        PxTextNode(_KEYS, parent=root, dock="bottom-left", position=(24, -11), font_size=12, color=_DIM)
        self._device = PxTextNode(parent=root, dock="bottom-right", position=(-24, -11), font_size=12, color=_DIM)
        self._graph = PxNodeArray.rects(
            root,
            _GRAPH_BARS if self.nodes >= _TRIMMED_FROM else 0,
            anchor=(1, 0),
            pivot=(0, 1),
            size=(3, 1),
            color=_LINE,
        )
        self._graph.x, self._graph.y = -684 + 5.45 * np.arange(len(self._graph)) // 1, 66

    def _build_card(self, panel: PxNode2D, title: str, x: int, y: int, w: int, h: int) -> tuple[PxNode2D, PxTextNode]:
        """A card is an outline, not a fill: a software renderer pays for every pixel that a quad covers."""
        strip = panel.add(PxRectNode(position=(x, y), size=(w, _STRIP_HEIGHT), color=_STRIP))
        PxTextNode(
            title, parent=strip, dock="left", x=14, font=self._bold, font_size=11, color=_INK, letter_spacing=1.5
        )
        note = PxTextNode(parent=strip, dock="right", x=-12, font_size=11, color=_DIM)
        body = panel.add(PxNode2D(position=(x, y + _STRIP_HEIGHT), size=(w, h - _STRIP_HEIGHT), clip=True))
        if self.nodes >= _TRIMMED_FROM:
            PxRectNode(parent=strip, dock="left-tall", width=3, color=_ACCENT)
            PxRectNode(parent=body, dock="left-tall", width=1, color=_LINE)
            PxRectNode(parent=body, dock="right-tall", width=1, color=_LINE)
            PxRectNode(parent=body, dock="bottom-wide", height=1, color=_LINE)
        return body, note

    def _show_frame_times(self, times: np.ndarray[tuple[int], np.dtype[np.float64]]) -> None:
        if len(self._graph):
            recent = self._graph[-len(times) :]
            level = np.minimum(times / (2 * np.median(times)), 1)
            recent.size = np.column_stack([np.full(len(times), 3), np.maximum(level * _GRAPH_HEIGHT, 1)])
            recent.color = exhibits.ramp(2 * level - 1)
        if self._since_report >= 0.25:
            self._since_report, stats = 0.0, self.canvas.stats
            calls = f"{stats.draw_calls} draw call{'' if stats.draw_calls == 1 else 's'}"
            self._load.text = f"{self.nodes:,} nodes  ·  {stats.quads:,} quads  ·  {calls}"
            self._percentiles.text = "median {:.1f} ms  ·  99th {:.1f} ms".format(*np.percentile(times, (50, 99)))
            self._device.text = f"{'compiled' if compiled else 'plain Python'} kernel  ·  {self.renderer}"


def _shares(nodes: int) -> dict[Callable[[PxNode2D, int], exhibits.Pose], int]:
    """How many nodes each exhibit gets. The others stop growing when their cards are full; the swarm takes the rest."""
    spare = nodes - len(exhibits.READOUT_SIZES)
    counts: dict[Callable[[PxNode2D, int], exhibits.Pose], int] = {
        exhibits.readouts: len(exhibits.READOUT_SIZES),
        exhibits.chain: min(64, 1 + spare // 12),
        exhibits.rings: min(200, 2 + spare // 8),
        exhibits.bars: min(36, 1 + spare // 20),
        exhibits.counters: min(300, 1 + spare // 6),
    }
    return {**counts, exhibits.swarm: nodes - sum(counts.values())}
