"""Every node of the process, as columns. Nodes exist before any canvas and outlive it, so there is one store."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pxengine.core.arrays import Array
from pxengine.nodes.columns import ColumnSet
from pxengine.render import tables as t

NODES = ColumnSet()
TABLES = t.DrawTables()  # the GPU's view of the same rows

# What users set. Geometry is float64, so it reads back as written.
position = NODES.column(complex)
rotation = NODES.column(float)
scale = NODES.column(complex, 1 + 1j)
size = NODES.column(complex)
pivot = NODES.column(complex)
anchor_min = NODES.column(complex)
anchor_max = NODES.column(complex)
opacity = NODES.column(float, 1.0)
hidden = NODES.column(bool)
z_index = NODES.column(np.int32)
flags = NODES.column(np.uint16)
CLIPS, KEEPS_ASPECT, NAMED, THEMED = 1, 2, 4, 8
mode = NODES.column(np.uint8)  # sizes that are words; they hold on an axis only while `size` is 0 there
FIT_X, FIT_Y, GROW_X, GROW_Y = 1, 2, 4, 8
DOCKED = 16  # tells `dock="top-left"` from no dock
ARRANGES = 32  # a container, for which a size of 0 is just that
GROWS = (np.arange(64)[:, None] & (GROW_X, GROW_Y)) != 0  # by mode, for each axis

parent = NODES.column(np.int32)
content = NODES.column(complex)  # the size that a text or image takes on an axis where it is given none
box_style = NODES.column(object, None)
image = NODES.column(object, None)

# What layout finds.
local_size = NODES.column(complex)
anchor_point = NODES.column(complex)  # where the pivot lies in the parent when `position` is zero
seat = NODES.column(np.int32)  # not 0 while its parent, a container, decides its box

# What is waiting for layout.
moved = NODES.marks()  # position, rotation or scale; for a node with a space, anything that it hands down
resized = NODES.marks()  # anything that decides its box
relinked = NODES.marks()  # it has another parent
wants_space = NODES.marks()
laid_out = NODES.marks()

# Rarely set properties live in a side table, so that the common node stays small.
EXTRAS = ColumnSet()
extra = NODES.column(np.int32)
margin_low = EXTRAS.column(complex)
margin_high = EXTRAS.column(complex)
min_size = EXTRAS.column(complex)
max_size = EXTRAS.column(complex, complex(math.inf, math.inf))
aspect_ratio = EXTRAS.column(float)
grow = EXTRAS.column(float)
align_self = EXTRAS.column(np.int8, -1, width=2)
time_scale = EXTRAS.column(float, 1.0)
time_offset = EXTRAS.column(float)

on_release: list[Callable[[Array], None]] = []  # told of rows that are about to be freed


class _State:
    """What changes as the store grows or is edited. The `*_words` and `*_floats` views write one field quickly."""

    def __init__(self) -> None:
        self.order_version = 0  # moves when the draw order may have
        self.has_grown = False  # some node has been given a size of "grow"
        self.releases = 0  # moves when rows are freed
        self.generation: Array = np.zeros(0, np.uint32)  # by row: how often it has been freed
        self.fit(0, NODES.capacity)

    def fit(self, known: int, capacity: int) -> None:
        TABLES.reserve(capacity)
        TABLES.motion.data[known:] = t.BLANK_MOTION
        self.generation = np.concatenate([self.generation, np.zeros(capacity - known, np.uint32)])
        self.motion_words: Any = TABLES.motion.data.view(np.uint32).data
        self.motion_floats: Any = TABLES.motion.data.view(np.float32).data
        self.box_words: Any = TABLES.boxes.data.view(np.uint32).data


state = _State()
NODES.on_grow.append(state.fit)

# Where fields lie among the eight words of a MOTION or BOX record.
COLOR_WORD, OPACITY_WORD, FRAME_WORD = 5, 6, 7
STYLE_WORD, FLAGS_WORD = 5, 7


def extra_slot(row: int) -> int:
    """The node's row in `EXTRAS`, claimed on first use."""
    slot: int = extra.flat[row]
    if not slot:
        slot = extra.flat[row] = EXTRAS.claim()
    return slot


def set_flag(row: int, bit: int, on: bool) -> None:
    flags.flat[row] = flags.flat[row] | bit if on else flags.flat[row] & ~bit


def set_box_flags(row: int, mask: int, bits: int) -> None:
    """Replace the bits under `mask` in the row's BOX flags."""
    words, at = state.box_words, row * 8 + FLAGS_WORD
    if words[at] & mask != bits:
        words[at] = words[at] & ~mask | bits
        TABLES.boxes.marks.flags[row] = 1


def set_features(row: int, features: int) -> None:
    if TABLES.sources["features"][row] != features:
        TABLES.sources["features"][row] = features
        TABLES.requeued.flags[row] = 1


def release_slots(table: ColumnSet, slots: Array) -> None:
    """Free the rows of a side table that some dying nodes hold."""
    if slots.any():
        table.release(slots[slots != 0])


def release(rows: Array) -> None:
    for notify in on_release:
        notify(rows)
    release_slots(EXTRAS, extra.array[rows])
    NODES.release(rows)
    TABLES.motion.data[rows] = t.BLANK_MOTION
    TABLES.boxes.data[rows] = np.zeros((), t.BOX)
    TABLES.sources[rows] = np.zeros((), t.SOURCE)
    TABLES.requeued.array[rows] = True  # a new node may take both the row and its place in the order
    state.generation[rows] += 1
    state.releases += 1
