"""A frame-rate readout."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from pxengine.core import check
from pxengine.nodes.text import PxTextNode

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxFpsTextNodeKeywords


class PxFpsTextNode(PxTextNode):
    """Shows how often `canvas.update` is called, averaged over `interval` seconds. `time_scale` doesn't affect it.

    The text is `prefix`, the rate to `decimals` places, then `suffix`.
    """

    __slots__ = ("_decimals", "_elapsed", "_fps", "_frames", "_interval", "_prefix", "_suffix")

    def __init__(self, **properties: Unpack[PxFpsTextNodeKeywords]) -> None:
        self._fps, self._elapsed, self._frames = 0.0, 0.0, 0
        self._interval, self._decimals, self._prefix, self._suffix = 0.25, 0, "", " FPS"
        super().__init__(**properties)  # type: ignore[misc]
        self._refresh()

    @property
    def fps(self) -> float:
        """The rate that is showing; 0 before the first update."""
        return self._fps

    @property
    def interval(self) -> float:
        """Seconds between changes of the text; 0.25 at first."""
        return self._interval

    @interval.setter
    def interval(self, value: float) -> None:
        self._interval = check.length("interval", value)

    @property
    def decimals(self) -> int:
        """Places after the point; 0 at first."""
        return self._decimals

    @decimals.setter
    def decimals(self, value: int) -> None:
        self._decimals = check.integer("decimals", value, 0, 9)
        self._refresh()

    @property
    def prefix(self) -> str:
        """What comes before the number."""
        return self._prefix

    @prefix.setter
    def prefix(self, value: str) -> None:
        self._prefix = check.string("prefix", value)
        self._refresh()

    @property
    def suffix(self) -> str:
        """What comes after the number; `" FPS"` at first."""
        return self._suffix

    @suffix.setter
    def suffix(self, value: str) -> None:
        self._suffix = check.string("suffix", value)
        self._refresh()

    def on_update(self, dt: float) -> None:
        """Defined so that the node is updated; the counting is done on unscaled time."""

    def px_tick(self, dt: float, rate: float) -> None:
        self._elapsed += dt
        self._frames += 1
        if self._elapsed > 0 and (self._elapsed >= self._interval or not self._fps):
            self._fps, self._elapsed, self._frames = self._frames / self._elapsed, 0.0, 0
            self._refresh()
        super().px_tick(dt, rate)

    def _refresh(self) -> None:
        self.text = f"{self._prefix}{self._fps:.{self._decimals}f}{self._suffix}"
