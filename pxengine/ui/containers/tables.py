"""What is kept for each container, and for each child that one seats.

Columns two wide hold x then y, so `2 * slot + axis` indexes their flat form, and one array pass serves both axes.
"""

from __future__ import annotations

import math

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.nodes import store
from pxengine.nodes.columns import ColumnSet

ROW, COLUMN, GRID, STACK = range(4)
JUSTIFIES = ("start", "center", "end", "space-between", "space-around", "space-evenly")
STRETCH = 3  # among `geometry.ALIGNS`

CONTAINERS = ColumnSet()
container = store.NODES.column(np.int32)  # by node: its row here, or 0
node = CONTAINERS.column(np.intp)

# What users set.
kind = CONTAINERS.column(np.int8)
wraps = CONTAINERS.column(bool)
columns = CONTAINERS.column(np.intp, 1)
justify = CONTAINERS.column(np.int8)
align = CONTAINERS.column(np.int8, width=2)
gap = CONTAINERS.column(complex)
padding_low = CONTAINERS.column(complex)
padding_high = CONTAINERS.column(complex)
scrolls = CONTAINERS.column(bool, width=2)  # children keep their size on this axis, however little room there is
decorated = CONTAINERS.column(bool)  # it has a border, gradient or shadow

# What layout finds.
depth = CONTAINERS.column(np.intp)  # how many containers it lies within
first = CONTAINERS.column(np.intp)  # its seated children are `state.members[first : first + count]`
count = CONTAINERS.column(np.intp)
fits = CONTAINERS.column(bool, width=2)  # its content may decide its size
definite = CONTAINERS.column(bool, width=2)  # its size owes nothing to its content
wrap_height = CONTAINERS.column(float)  # what a wrapping column is measured at; NaN for its present height
floor = CONTAINERS.column(complex, complex(math.inf, math.inf))  # the least that its content can be squeezed to
placed_size = CONTAINERS.column(complex)  # its size when it last placed its children
to_measure = CONTAINERS.marks()
to_place = CONTAINERS.marks()

# A seat's record has these for each axis. The first five include margins; a track takes the greatest of each.
OUTER, OUTER_FLOOR, OUTER_BASE, WEIGHT, OUTER_MOST = range(5)
NATURAL, FLOOR, MOST, MARGIN, MARGINS, ALIGN, STRETCHES, FIXED = range(5, 13)
TRACK_FIELDS, FIELDS = 5, 13

SEATS = ColumnSet()
record = SEATS.column(float, width=2 * FIELDS)
holder = SEATS.column(np.intp)  # its container's slot
rank = SEATS.column(np.intp)
corner = SEATS.column(complex)
own_box = SEATS.column(complex)  # what its text would be set in, left to itself
height_follows = SEATS.column(bool)  # it has proportions to keep


class _State:
    def __init__(self) -> None:
        self.members: Array = NO_ROWS  # every seated node, container by container
        self.version = 0  # moves when a container is made or its options change
        self.colors = b""  # of all containers, when it was last decided which of them draw


state = _State()


def _release(rows: Array) -> None:
    store.release_slots(CONTAINERS, container.array[rows])
    store.release_slots(SEATS, store.seat.array[rows])


store.on_release.append(_release)
