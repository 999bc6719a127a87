"""How long the stages of recent frames took."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import numpy as np

STAGES = ("update", "layout", "upload", "draw")
UPDATE, LAYOUT, UPLOAD, DRAW = range(4)
FRAMES = 120


class Timings:
    """In milliseconds, the latest frame last."""

    def __init__(self) -> None:
        self.stages = np.zeros((FRAMES, len(STAGES)))
        self.intervals = np.zeros(FRAMES)
        self.frames = 0
        self._now = [0.0] * len(STAGES)

    @contextmanager
    def stage(self, which: int) -> Iterator[None]:
        """Time a block, less any stage inside it."""
        counted, start = sum(self._now), perf_counter()
        try:
            yield
        finally:
            self._now[which] += max((perf_counter() - start) * 1000 - (sum(self._now) - counted), 0.0)

    def end_frame(self, interval: float) -> None:
        self.stages[:-1], self.intervals[:-1] = self.stages[1:], self.intervals[1:]
        self.stages[-1], self.intervals[-1] = self._now, interval * 1000
        self._now = [0.0] * len(STAGES)
        self.frames += 1

    def typical(self) -> tuple[list[float], float]:
        """The median of each stage over the last frames, and their rate."""
        count = min(max(self.frames, 1), 30)
        interval = float(np.median(self.intervals[-count:]))
        return np.median(self.stages[-count:], axis=0).tolist(), 1000 / interval if interval else 0.0
