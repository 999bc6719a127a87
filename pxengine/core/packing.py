"""Rectangle packing for atlas pages."""

from __future__ import annotations

from collections.abc import Sequence


class ShelfPacker:
    """Places rectangles on shelves, one at a time. Feeding it the tallest first wastes least."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.used_height = 0
        self._shelves: list[list[int]] = []  # top, height, filled width

    def place(self, width: int, height: int) -> tuple[int, int] | None:
        """Reserve a rectangle and return its top-left corner, or None if there is no room."""
        fitting = (s for s in self._shelves if height <= s[1] and s[2] + width <= self.width)
        shelf = min(fitting, key=lambda s: s[1], default=None)
        can_open = width <= self.width and self.used_height + height <= self.height
        if can_open and (shelf is None or shelf[1] > height * 1.3):
            shelf = [self.used_height, height, 0]
            self._shelves.append(shelf)
            self.used_height += height
        if shelf is None:
            return None
        shelf[2] += width
        return shelf[2] - width, shelf[0]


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
