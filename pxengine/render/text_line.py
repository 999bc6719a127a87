"""`PxMsdfTextLayout`: one line of text, measured."""

from __future__ import annotations

import dataclasses
import math
import reprlib
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.render.text_holder import TextHolder
from pxengine.text.content import Text, as_content
from pxengine.text.emit import emit
from pxengine.text.flow import plain_text
from pxengine.text.layout import Cut, without
from pxengine.text.looks import PLAIN, Content
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.records import Typeset
from pxengine.text.traits import LINE_BREAKS

if TYPE_CHECKING:
    from pxengine.render.keywords import PxMsdfTextLayoutKeywords

_UNBROKEN = str.maketrans(dict.fromkeys(LINE_BREAKS, " "))


class PxMsdfTextLayout(TextHolder):
    """One line: all of `text`, or the characters from `start` to `stop`. Line breaks in it become spaces.

    It is laid out when first measured or drawn, and again only after a change. It takes the options of `PxTextBlock`
    that concern one line. The lines of a block are measured from the block's top left. Changing one leaves
    the block as it was; a change of text or layout makes it a line of its own.
    """

    __slots__ = ("_number", "_range")

    def __init__(
        self,
        text: Text = "",
        *,
        font: Any = None,
        font_size: float = 16,
        start: int = 0,
        stop: int | None = None,
        material: PxMsdfTextMaterial | None = None,
        **options: Unpack[PxMsdfTextLayoutKeywords],
    ) -> None:
        self._configure(text, font_size, material, font=font, **options)
        self._number: int | None = None  # in its block
        self._range: tuple[int, int | None] = 0, None
        self.start, self.stop = start, stop

    @classmethod
    def _of_block(cls, block: TextHolder, number: int, material: PxMsdfTextMaterial, *span: int) -> PxMsdfTextLayout:
        line = cls.__new__(cls)
        line._start(block.px_text, block._style, block._geometry().em, block.px_box)
        line.px_material, line._laid, line._number, line._range = material, block._laid, number, (span[0], span[1])
        line._shares = True
        return line

    def _forget(self) -> None:
        if self._number is not None:
            self._geometry().lines = None  # the block makes itself new ones
            self._number, self.px_box = None, (math.inf, math.inf)
        super()._forget()

    def _content(self) -> Content:
        content = super()._content()
        if self._range != (0, None):
            length = len(plain_text(content))
            start, stop, _ = slice(*self._range).indices(length)
            content = without(content, [Cut(0, start, PLAIN), Cut(max(start, stop), length, PLAIN)])
        if isinstance(content, str):
            return content.translate(_UNBROKEN)
        return tuple(dataclasses.replace(span, text=span.text.translate(_UNBROKEN)) for span in content)

    def px_typeset(self) -> Typeset:
        if self._records is None and self._number is not None:
            self._records = emit(self._geometry().layout, self._number)
        return super().px_typeset()

    def __repr__(self) -> str:
        return f"<PxMsdfTextLayout {reprlib.repr(self.text)}>"

    @property
    def text(self) -> str:
        """The characters of this line, without markup. Setting it also resets `start` and `stop`."""
        return plain_text(self._content()) if self._number is None else self._geometry().line_text(self._number)

    @text.setter
    def text(self, value: Text) -> None:
        self._change("px_text", as_content(value))
        self._change("_range", (0, None))

    @property
    def start(self) -> int:
        """Where the line starts in the text that it was given, markup aside."""
        return self._range[0]

    @start.setter
    def start(self, value: int) -> None:
        self._change("_range", (check.integer("start", value, 0), self._range[1]))

    @property
    def stop(self) -> int | None:
        """Where it stops in that text; None is the end."""
        return self._range[1]

    @stop.setter
    def stop(self, value: int | None) -> None:
        self._change("_range", (self._range[0], None if value is None else check.integer("stop", value, 0)))

    @property
    def x(self) -> float:
        """The left edge."""
        return float(self._geometry().left[self._number or 0]) + 0.0

    @property
    def y(self) -> float:
        """The top edge."""
        return float(self._geometry().top[self._number or 0])

    @property
    def width(self) -> float:
        """How far the pen moves, without trailing spaces."""
        geometry = self._geometry()
        return float(geometry.layout.lines.width[self._number or 0]) * geometry.em

    @property
    def height(self) -> float:
        """The line height of its tallest span."""
        return float(self._geometry().height[self._number or 0])

    @property
    def baseline(self) -> float:
        """The y that its letters stand on."""
        return float(self._geometry().baseline[self._number or 0])

    @property
    def quads(self) -> Array:
        """A read-only (n, 4) array: the x, y, width and height of each visible glyph or image, from left to right."""
        return self._geometry().quads(self._number or 0)
