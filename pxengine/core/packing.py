"""Rectangle packing for atlas pages."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class _Shelf:
    top: int
    height: int
    gaps: list[tuple[int, int]]  # free (left, right) stretches, in order


class ShelfPacker:
    """Shelves that cover a page. Freed gaps merge, and so do empty shelves, which any height can then split.

    Feeding it the tallest first wastes least. A shelf's height is a multiple of `step`, so that near heights share one.
    """

    def __init__(self, width: int, height: int, step: int = 1) -> None:
        self._whole, self._step = [(0, width)], step
        self._shelves = [_Shelf(0, height, [*self._whole])]

    @property
    def empty(self) -> bool:
        return len(self._shelves) == 1 and self._shelves[0].gaps == self._whole

    def place(self, width: int, height: int) -> tuple[int, int] | None:
        """Reserve a rectangle and return its top-left corner, or None if there is no room."""
        best: tuple[tuple[int, int], int, int] | None = None
        for index, shelf in enumerate(self._shelves):
            if shelf.height < height:
                continue
            for gap, (left, right) in enumerate(shelf.gaps):
                if right - left >= width:
                    # A snug shelf is best, then a new one, and last one that is much too tall.
                    rank = 1 if shelf.gaps == self._whole else 0 if shelf.height <= height * 1.5 + 4 else 2
                    if best is None or (rank, shelf.height) < best[0]:
                        best = (rank, shelf.height), index, gap
                    break
        if best is None:
            return None
        _, index, gap = best
        shelf = self._shelves[index]
        wanted = -(-height // self._step) * self._step
        if shelf.gaps == self._whole and shelf.height > wanted:
            self._shelves.insert(index + 1, _Shelf(shelf.top + wanted, shelf.height - wanted, [*self._whole]))
            shelf.height = wanted
        left, right = shelf.gaps[gap]
        shelf.gaps[gap : gap + 1] = [(left + width, right)] if left + width < right else []
        return left, shelf.top

    def give_back(self, x: int, y: int, width: int) -> None:
        """Free a rectangle that `place` returned."""
        index = bisect_left(self._shelves, y, key=lambda shelf: shelf.top)
        gaps, left, right = self._shelves[index].gaps, x, x + width
        first = last = bisect_left(gaps, (left, right))
        if last < len(gaps) and gaps[last][0] == right:
            right, last = gaps[last][1], last + 1
        if first and gaps[first - 1][1] == left:
            left, first = gaps[first - 1][0], first - 1
        gaps[first:last] = [(left, right)]
        for upper in (index, index - 1):
            pair = self._shelves[max(upper, 0) : upper + 2]
            if len(pair) == 2 and pair[0].gaps == pair[1].gaps == self._whole:
                pair[0].height += self._shelves.pop(upper + 1).height


def pack_pages(boxes: Sequence[Sequence[int]], width: int, height: int) -> tuple[list[tuple[int, int, int]], int]:
    """Each box's page, x and y; and the height that the fullest page uses. Every box must fit on a page."""
    places = [(0, 0, 0)] * len(boxes)
    page, packer = 0, ShelfPacker(width, height)
    for n in sorted(range(len(boxes)), key=lambda n: (-boxes[n][1], -boxes[n][0])):
        if (corner := packer.place(*boxes[n])) is None:
            page, packer = page + 1, ShelfPacker(width, height)
            corner = packer.place(*boxes[n])
        assert corner is not None
        places[n] = page, *corner
    return places, max((y + box[1] for (_, _, y), box in zip(places, boxes, strict=True)), default=0)
