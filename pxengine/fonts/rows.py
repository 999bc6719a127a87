"""Packing boxes that are all known beforehand."""

from __future__ import annotations

from collections.abc import Sequence


def in_rows(boxes: Sequence[Sequence[int]], width: int, height: int) -> tuple[list[tuple[int, int, int]], int]:
    """Each box's page, x and y, in rows with the tallest first; and the height that the fullest page uses."""
    places = [(0, 0, 0)] * len(boxes)
    page = x = y = bottom = used = 0
    for n in sorted(range(len(boxes)), key=lambda n: (-boxes[n][1], -boxes[n][0])):
        w, h = boxes[n]
        if x + w > width:
            x, y = 0, bottom
        if y + h > height:
            page, x, y, bottom = page + 1, 0, 0, 0
        places[n] = page, x, y
        x, bottom = x + w, max(bottom, y + h)
        used = max(used, bottom)
    return places, used
