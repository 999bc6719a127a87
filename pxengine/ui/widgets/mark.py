"""Small signs, such as a tick."""

from __future__ import annotations

import math
from typing import Any

from pxengine.nodes.rect import PxRectNode
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.surface import PxSurface

Stroke = tuple[complex, complex]  # its ends, as fractions of the box
TICK = ((0.1 + 0.54j, 0.38 + 0.8j), (0.38 + 0.8j, 0.9 + 0.22j))
CHEVRON = ((0.14 + 0.34j, 0.5 + 0.7j), (0.5 + 0.7j, 0.86 + 0.34j))
CROSS = ((0.14 + 0.14j, 0.86 + 0.86j), (0.86 + 0.14j, 0.14 + 0.86j))
GRIP = ((0.1 + 0.9j, 0.9 + 0.1j), (0.55 + 0.9j, 0.9 + 0.55j))
_NOTHING = PxStyle()


class Mark(PxSurface):
    """A sign of the style's `size`, drawn as strokes unless the style has a skin for it."""

    def __init__(self, strokes: tuple[Stroke, ...], **properties: Any) -> None:
        self.__strokes = {stroke: self.add(PxRectNode(pivot=(0.5, 0.5), radius=999)) for stroke in strokes}
        self.__shape: object = None
        super().__init__(**properties)
        if strokes is TICK:  # it is the same in every script
            self.layout_direction = "ltr"

    def paint(self, style: PxStyle, duration: float = 0.0) -> None:
        super().paint(_NOTHING if style.skin is None else style, duration * (style.skin is not None))
        if (shape := (style.size, style.skin is None)) != self.__shape:
            self.__shape, self.size, side = shape, style.size, min(style.size)
            for (start, end), line in self.__strokes.items():
                middle, run = (start + end) / 2, (end - start) * side
                line.visible, line.anchor = style.skin is None, (middle.real, middle.imag)
                line.size, line.rotation = (abs(run) + side / 6, side / 6), math.degrees(math.atan2(run.imag, run.real))
        for line in self.__strokes.values():
            line.color = style.color
