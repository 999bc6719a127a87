"""What the peers draw, as plain numbers and strings, and the table of workloads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

W, H = 1280, 720
SIDE, LABEL_PX, STATIC_PX, ZOOM_PX = 6, 14, 10, range(8, 97)
BOX_W, BOX_H = 316, 12  # a static label's background
CHURN = 200  # labels made and dropped each frame
ICON_PX, ICON_STROKE, CHART_STROKE = 24, 2, 1.5
# Stroked with round joins and caps, on a grid of 24: a circle's centre and radius, or the points of a polyline.
ICONS: list[list[tuple[float, ...]]] = [
    [(11, 11, 8), (21, 21, 16.7, 16.7)],
    [(12, 12, 10), (12, 6, 12, 12, 16, 14)],
    [(3, 10, 12, 2, 21, 10, 21, 22, 3, 22, 3, 10), (9, 22, 9, 13, 15, 13, 15, 22)],
    [(12, 2, 15, 8.3, 22, 9.3, 17, 14, 18, 21, 12, 17.8, 6, 21, 7, 14, 2, 9.3, 9, 8.3, 12, 2)],
    [(18, 5, 3), (6, 12, 3), (18, 19, 3), (8.6, 13.5, 15.4, 17.5), (15.4, 6.5, 8.6, 10.5)],
    [(14.5, 17.5, 3, 6, 3, 3, 6, 3, 17.5, 14.5), (13, 19, 19, 13), (16, 16, 20, 20), (19, 21, 21, 19)],
    [(12, 12, 10), (12, 12, 6), (12, 12, 2)],
    [(13, 2, 3, 14, 12, 14, 11, 22, 21, 10, 12, 10, 13, 2)],
]
WHITE = (255, 255, 255, 255)
QUAD = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], "f4")
Array = NDArray[Any]


class Workload(NamedTuple):
    """`kind` names the scene, and a peer's method for it. `peers` limits who runs it."""

    kind: str
    n: int
    summary: str
    peers: tuple[str, ...] = ()
    font: str = "file"  # --font as it is; or "baked" from it; or pxengine's "default"; or an installed file's name


SETTERS, ARRAYS = ("pxengine",), ("pxengine-arrays",)
SHAPERS = (*SETTERS, "skia")
# What labels say, with a number in the middle.
PHRASES = {
    "arabic": [("الصحة", "نقطة"), ("الذهب", "قطعة"), ("المستوى", "جديد"), ("الضرر", "مضاعف")],
    "japanese": [("体力", "回復"), ("残り", "ポイント"), ("経験値", "を獲得"), ("敵に", "のダメージ")],
}
WORKLOADS = {
    "rects": Workload("rects", 10_000, "{n:,} rects moved, turned and scaled"),
    "labels": Workload("labels", 1_000, "{n:,} new strings a frame"),
    "static": Workload("static", 2_000, "{n:,} still labels of 50 glyphs, on boxes"),
    "zoom": Workload("zoom", 200, "{n:,} labels growing from 8 to 96 px"),
    "icons": Workload("icons", 2_000, "{n:,} icons moving, and zooming from 16 to 48 px"),
    "chart": Workload("chart", 10_000, "a line of {n:,} new points a frame"),
    "labels-default": Workload("labels", 1_000, "{n:,} new strings, default font", SETTERS + ARRAYS, "default"),
    "labels-baked": Workload("labels", 1_000, "{n:,} new strings, baked atlas", SETTERS + ARRAYS, "baked"),
    "arabic": Workload("arabic", 1_000, "{n:,} new strings in Arabic", SHAPERS, "NotoSansArabic-Regular.ttf"),
    "japanese": Workload("japanese", 1_000, "{n:,} new strings in Japanese", SHAPERS, "NotoSansCJK-Regular.ttc"),
    "waving": Workload("waving", 1_000, "{n:,} outlined, waving labels", SETTERS),
    "churn": Workload("churn", 10_000, f"{CHURN} labels made and dropped among {{n:,}} nodes", SETTERS),
    "churn-large": Workload("churn", 100_000, f"{CHURN} labels made and dropped among {{n:,}} nodes", SETTERS),
    "scale-nodes": Workload("rects", 1_000_000, "{n:,} animated nodes", ARRAYS),
    "scale-labels": Workload("labels", 20_000, "{n:,} changing labels", ARRAYS),
    "scale-glyphs": Workload("glyphs", 20_000, "{n:,} still labels of 50 glyphs", ARRAYS),
    "hud": Workload("hud", 1, "the RPG HUD, ten labels and ten fills changing", SETTERS),
    "hud-split": Workload("split", 1, "the same, with split_draws", SETTERS),
    "hud-idle": Workload("idle", 1, "the RPG HUD, left alone", SETTERS),
    "hud-fight": Workload("fight", 1, "the RPG HUD as the demo plays it: particles, tweens, damage numbers", SETTERS),
}


@dataclass
class Frame:
    """One frame's input, in every plain layout that a peer may want. The y axis points down."""

    motion: Array = field(default_factory=lambda: np.empty(0))  # (n, 4): x, y, degrees, side
    corners: Array = field(default_factory=lambda: np.empty(0))  # (n, 4, 2)
    points: Array = field(default_factory=lambda: np.empty(0))  # (n, 2)
    rows: list[Any] = field(default_factory=list)  # Peer.rows(frame)
    texts: list[str] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)


Draw = Callable[[Frame], None]


class Scene:
    """Seeded content. `xy` is a rect's orbit centre, or the left end of a label's baseline."""

    def __init__(self, kind: str, n: int) -> None:
        rng, i = np.random.default_rng(1), np.arange(n)
        self.kind, self.n = kind, n
        self.phase = rng.uniform(0, 2 * np.pi, n)
        rgb = rng.integers(*((20, 90) if kind == "static" else (64, 256)), (n, 3))
        self.rgba = np.column_stack([rgb, np.full(n, 255)]).astype("u1")
        self.colors = [tuple(c) for c in self.rgba.tolist()]
        self.pos: Array
        if kind in ("rects", "churn", "icons", "chart"):
            self.pos, self.texts = rng.uniform((30, 30), (W - 30, H - 30), (n, 2)), []
        elif kind == "zoom":
            self.pos = rng.integers((0, 80), (200, H - 20), (n, 2))
            self.texts = [f"Critical hit {k % 10**7:07d}" for k in range(n)]
        else:  # a grid; more labels than cells pile up in offset layers, all on screen
            still = kind in ("static", "glyphs")
            cols, rows, dy = (4, 56, 12) if still else (10, 42, 16)
            layer = i // (cols * rows) % 10
            x, y = i % cols * (W // cols - 2), i // cols % rows * dy
            self.pos = np.column_stack([x + layer + 2, y + 3 * layer + dy])
            self.texts = [f"{k % 10**4:04d}-The-quick-brown-fox-jumps-over-the-lazy-dogs." for k in range(n)]
            if not still:
                self.texts = self.scores(-1)
        self.xy = self.pos.tolist()
        self.boxes = [(x - 2, y - 9, BOX_W, BOX_H) for x, y in self.xy]

    def box_corners(self) -> Array:
        boxes = np.array(self.boxes, "f4")
        return np.asarray(boxes[:, None, :2] + QUAD * boxes[:, None, 2:])

    def scores(self, k: int) -> list[str]:
        if phrases := PHRASES.get(self.kind):
            gap = " " * (self.kind == "arabic")
            numbers = (f"{gap}{(k * 137 + i * 7919) % 10_000}{gap}" for i in range(self.n))
            return [number.join(phrases[(k + i) % len(phrases)]) for i, number in enumerate(numbers)]
        return [f"HP {(k * 137 + i * 7919) % 100_000:05d}/{i % 10**4:04d}" for i in range(self.n)]

    def frame(self, k: int) -> Frame:
        a = self.phase + k * 0.05
        if self.kind == "rects":
            c, s, side = np.cos(a), np.sin(a), SIDE * (1 + 0.5 * np.sin(2 * a))
            xy = self.pos + 20 * np.column_stack([c, s])
            corners = (QUAD - 0.5) @ (np.array([[c, s], [-s, c]]) * side).transpose(2, 0, 1) + xy[:, None]
            return Frame(np.column_stack([xy, np.degrees(a), side]).astype("f4"), corners.astype("f4"))
        if self.kind == "icons":
            xy = self.pos + 20 * np.column_stack([np.cos(a), np.sin(a)])
            return Frame(np.column_stack([xy, np.zeros(self.n), 32 + 16 * np.sin(2 * a)]).astype("f4"))
        if self.kind == "chart":
            x = np.linspace(20, W - 20, self.n)
            y = H / 2 + 180 * np.sin(x / 150 + k * 0.05) + 70 * np.sin(x / 23 - k * 0.11) + 12 * np.sin(a)
            return Frame(points=np.column_stack([x, y]))
        if self.kind == "labels" or self.kind in PHRASES:
            return Frame(texts=self.scores(k))
        if self.kind == "churn":
            return Frame(texts=[str((k * 137 + i * 7919) % 10_000) for i in range(CHURN)])
        if self.kind == "zoom":
            return Frame(sizes=(52 + 44 * np.sin(a)).tolist())
        if self.kind in ("hud", "split"):
            shares = (0.5 + 0.49 * np.sin(k * 0.05 + np.arange(10))).tolist()
            counts = [(k * 7 + 311 * i) % 5000 for i in range(10)]
            return Frame(
                texts=[f"{n:,} / 5,000" for n in counts[:4]] + [f"{n % 150 / 10}" for n in counts[4:]], sizes=shares
            )
        return Frame()
