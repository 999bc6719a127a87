"""Lays out many labels of one style at once. Plain ones in a scene never come here: the kernel sets those."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pxengine.core.arrays import Array
from pxengine.text.bending import bend
from pxengine.text.emit import emit
from pxengine.text.layout import lay_out, parsed
from pxengine.text.looks import Content
from pxengine.text.records import Typeset
from pxengine.text.style import TextStyle


def typeset(texts: Sequence[Content], style: TextStyle, font_size: Array, box: Array) -> Typeset:
    """Lay out `texts` at `font_size` (n,) in `box` (n, 2): pixels, infinite on an axis where a label measures itself.

    A label's records depend on the height of its box only if `style.minds_height`. Content never raises.
    """
    contents = [parsed(text, style) for text in texts]
    if style.text_path is None:
        return emit(lay_out(contents, style, font_size, box))
    return bend(emit(lay_out(contents, style, font_size, np.full_like(box, np.inf))), style, style.text_path)
