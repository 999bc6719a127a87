"""Lays out many labels of one style at once. Plain ones in a scene never come here: the kernel sets those."""

from __future__ import annotations

from collections.abc import Sequence

from pxengine.core.arrays import Array
from pxengine.text.emit import emit
from pxengine.text.layout import lay_out, parsed
from pxengine.text.looks import Content
from pxengine.text.records import Typeset
from pxengine.text.style import TextStyle


def typeset(texts: Sequence[Content], style: TextStyle, font_size: Array, box: Array) -> Typeset:
    """Lay out `texts` at `font_size` (n,) in `box` (n, 2): pixels, infinite on an axis where a label measures itself.

    A label's records depend on the height of its box only if `style.minds_height`. Content never raises.
    """
    return emit(lay_out([parsed(text, style) for text in texts], style, font_size, box))
