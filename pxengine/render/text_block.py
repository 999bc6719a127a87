"""`PxTextBlock`: wrapped, aligned text without a node."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.render.text_holder import TextHolder
from pxengine.render.text_line import PxMsdfTextLayout
from pxengine.text.content import Text, as_content
from pxengine.text.flow import Flow, plain_text
from pxengine.text.geometry import Box
from pxengine.text.looks import Content
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.properties import BlockProperties, Option, names_of
from pxengine.text.style import TextStyle

if TYPE_CHECKING:
    from pxengine.render.keywords import PxTextBlockKeywords

_MOTIONS = "left", "right", "up", "down", "home", "end", "word-left", "word-right"


def _limit(name: str, value: float | None) -> float:
    return math.inf if value is None or (isinstance(value, Real) and value == math.inf) else check.length(name, value)


class PxTextBlock(TextHolder, BlockProperties):
    """Text laid out in lines. Measuring it needs no OpenGL context.

    Its box is `max_width` by `max_height`, or the text's own size where those are None. Points and boxes are in pixels
    from the top left of that box; a box is `(x, y, width, height)`. Indices count the characters of `plain_text`.
    Every settable property, and every property of `PxMsdfTextMaterial`, is also a constructor keyword.
    The text is laid out when first needed, and again only after a change.
    """

    __slots__ = ()
    _options = TextHolder._options | names_of(Option, BlockProperties)

    def __init__(
        self,
        text: Text = "",
        *,
        font: Any = None,
        font_size: float = 16,
        max_width: float | None = None,
        max_height: float | None = None,
        material: PxMsdfTextMaterial | None = None,
        **options: Unpack[PxTextBlockKeywords],
    ) -> None:
        self._configure(text, font_size, material, font=font, **options)
        self.px_box = _limit("max_width", max_width), _limit("max_height", max_height)

    @classmethod
    def px_from_style(cls, text: Content, style: TextStyle, font_size: float, box: Sequence[float]) -> PxTextBlock:
        """The block that `typeset` would lay out from the same arguments. Nothing is checked."""
        block = cls.__new__(cls)
        block._start(text, style, float(font_size), (float(box[0]), float(box[1])))
        return block

    def _paint_with(self, material: PxMsdfTextMaterial, *, shares: bool) -> None:
        super()._paint_with(material, shares=shares)
        if self._laid is not None:
            self._laid.lines = None

    def __repr__(self) -> str:
        return f"<PxTextBlock {reprlib.repr(self.plain_text)}>"

    @property
    def text(self) -> Content:
        """A string, or spans: set it to a `PxSpan` or to a list of spans and strings."""
        return self.px_text

    @text.setter
    def text(self, value: Text) -> None:
        self._change("px_text", as_content(value))

    @property
    def plain_text(self) -> str:
        """The characters of the text, without markup or spans."""
        return plain_text(self._content())

    @property
    def max_width(self) -> float | None:
        """The width of the box, which lines wrap to; or None."""
        return None if self.px_box[0] == math.inf else self.px_box[0]

    @max_width.setter
    def max_width(self, value: float | None) -> None:
        self._change("px_box", (_limit("max_width", value), self.px_box[1]))

    @property
    def max_height(self) -> float | None:
        """The height of the box, or None. Taller text overflows, unless `ellipsis` or `min_font_size` is set."""
        return None if self.px_box[1] == math.inf else self.px_box[1]

    @max_height.setter
    def max_height(self, value: float | None) -> None:
        self._change("px_box", (self.px_box[0], _limit("max_height", value)))

    @property
    def size(self) -> Vec2:
        """The width and height of the text itself."""
        if self._laid is None and isinstance(self.px_text, str) and len(self.px_text) < 200:
            records = self.px_typeset()  # much quicker than shaping, for plain text
            return Vec2(*(records.size[0] * records.font_size[0]).tolist())
        return Vec2(*self._geometry().size.tolist())

    @property
    def width(self) -> float:
        """The width of the longest line."""
        return self.size.x

    @property
    def height(self) -> float:
        """From the top of the first line to the bottom of the last. Empty text is one line high."""
        return self.size.y

    @property
    def fitted_font_size(self) -> float:
        """The size that the text is drawn at: `font_size`, unless `min_font_size` let it shrink."""
        return self._geometry().em

    @property
    def truncated(self) -> bool:
        """Whether `max_lines` or `ellipsis` left out more than white space."""
        geometry = self._geometry()
        return any(geometry.text[cut.start : cut.stop].strip() for cut in geometry.layout.cuts.get(0, ()))

    @property
    def missing(self) -> list[str]:
        """The graphemes that no font in use has, and that would draw as boxes. Asking logs no warning."""
        return Flow([self._content()], self._style, np.ones(1), warn=False).missing()

    @property
    def lines(self) -> tuple[PxMsdfTextLayout, ...]:
        """The lines that show; at least one. Their `text` has no trailing white space."""
        geometry = self._geometry()
        if geometry.lines is None:
            lines, paint = geometry.layout.lines, self.material
            spans = zip(geometry.indices(lines.start[:-1]).tolist(), geometry.indices(lines.end).tolist(), strict=True)
            geometry.lines = tuple(PxMsdfTextLayout._of_block(self, n, paint, *span) for n, span in enumerate(spans))
        return geometry.lines

    def _caret(self, name: str, index: int) -> int:
        geometry = self._geometry()
        return geometry.caret(check.integer(name, index, 0, len(geometry.text)))

    def line_at(self, index: int) -> int:
        """The number of the line that a caret before character `index` is on."""
        return int(self._geometry().layout.line[self._caret("index", index)])

    def index_to_point(self, index: int) -> Vec2:
        """The top of a caret before character `index`. It is as tall as `lines[line_at(index)]`."""
        return Vec2(*self._geometry().point(self._caret("index", index)))

    def point_to_index(self, point: Sequence[float]) -> int:
        """The index of the caret nearest to `point`; never one inside a grapheme."""
        (x, y), geometry = check.pair("point", point), self._geometry()
        return int(geometry.indices(geometry.nearest(geometry.line_at(y), x, past_end=True)))

    def selection_boxes(self, start: int, stop: int) -> list[Box]:
        """The boxes that cover the characters between two indices. Mixed directions may give a line several."""
        return self._geometry().selection(*sorted([self._caret("start", start), self._caret("stop", stop)]))

    def move_caret(self, index: int, motion: str, x: float | None = None) -> int:
        """Where a key takes the caret: "left", "right", "up", "down", "home", "end", "word-left" or "word-right".

        Left and right are as seen on screen. Up and down aim for `x`, if given, so that a caret keeps its column.
        """
        caret, motion = self._caret("index", index), check.choice("motion", motion, _MOTIONS)
        geometry = self._geometry()
        return int(geometry.indices(geometry.moved(caret, motion, None if x is None else check.number("x", x))))

    @property
    def links(self) -> tuple[tuple[str, Box], ...]:
        """Each link with its box. A link that wraps has a box on each line."""
        return tuple(self._geometry().links)

    def link_at(self, point: Sequence[float]) -> str | None:
        """The link under `point`, or None."""
        x, y = check.pair("point", point)
        boxes = self._geometry().links
        return next((link for link, (left, top, w, h) in boxes if left <= x < left + w and top <= y < top + h), None)
