"""Dialogue that waits, or that tells when it has all shown. Any other typewriter is left to the shader."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pxengine.text.flow import plain_text
from pxengine.text.layout import parsed
from pxengine.text.style import TextStyle
from pxengine.text.unicode import segment


def pauses_in(content: Any, style: TextStyle) -> tuple[dict[int, float], int]:
    """The seconds to wait after each number of graphemes, and how many there are in all."""
    content = parsed(content, style)
    starts, offset, pauses = segment.grapheme_starts(plain_text(content)), 0, dict[int, float]()
    for span in () if isinstance(content, str) else content:
        if span.pause:
            at = int(starts.searchsorted(offset))
            pauses[at] = pauses.get(at, 0.0) + span.pause
        offset += len(span.text)
    return pauses, len(starts)


class Typewriter:
    def __init__(self) -> None:
        self.on_revealed: Callable[[], object] | None = None
        self.told = False  # of this text
        self.waited = 0.0  # seconds, at the pause that it has come to
        self._content: Any = None
        self._pauses: dict[int, float] = {}
        self._count = 0

    def advance(self, content: Any, style: TextStyle, shown: float, speed: float, dt: float) -> tuple[float, bool]:
        """How many graphemes show `dt` seconds later, and whether that is the end."""
        if content is not self._content:
            self._content, (self._pauses, self._count) = content, pauses_in(content, style)
        for at, seconds in self._pauses.items():
            if at < shown:
                continue
            if (at - shown) / speed > dt:
                return shown + speed * dt, False
            dt, shown = dt - (at - shown) / speed, at
            if self.waited + dt <= seconds:
                self.waited += dt
                return at, False
            dt, self.waited = dt - (seconds - self.waited), 0.0
        shown += speed * dt
        return shown, shown >= self._count - 1e-9
