"""The draw list: which quad is drawn when, and where a draw call must end. Quads stay put in their tables.

It is a list of steps: draw a `Run` (or call back, if its key says so), `Push` a group's layer, `Pop` it.
"""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.gpu import layouts
from pxengine.gpu.layouts import (
    F_CHAINS,
    F_CLIPS,
    F_GLYPHS,
    F_IMAGES,
    F_VIEWS,
    FEATURE_BITS,
    FIRST_PASS,
    KEYED,
    KIND_SHIFT,
    NEEDS_KIND_SHIFT,
    NEEDS_PASSES_SHIFT,
    ONE_BOX,
    PAINTED,
    PASS_SHIFT,
    PIECE_QUADS,
    Y_UP,
    Entry,
)
from pxengine.kernel.c_types import Bytes, Ints, Public, Structs, structs, unchecked
from pxengine.kernel.flags import GROUPED, OPENS_VIEW
from pxengine.kernel.groups import Pop, Push, find_groups
from pxengine.kernel.lists import IntList, allow_finalizers, hold_finalizers
from pxengine.kernel.order import update_order
from pxengine.kernel.roles import rows_with
from pxengine.kernel.schema import Tree
from pxengine.kernel.store import STORE
from pxengine.kernel.tables import FLAGS_WORD, FRAME_PIECE, PICTURE_WORD, PIECE_WORDS, BatchKey, DrawTables, Records
from pxengine.kernel.tree import forget_tables
from pxengine.kernel.views import repeats, view_at

_FILL: Final = 8  # the last of a label's four passes, and the only one of anything else
_PLAIN: Final[BatchKey] = BatchKey(None, None, False, None)
_LONG: Final = 512  # quads; a label with more may be mostly off the canvas, clipped or not
_SHORT: Final = 64  # quads; a stretch of fewer, such as a text field's, isn't worth culling
# Nodes of a quad or so each. A GPU throws out a larger swarm sooner than we could, the more so where a camera moves it.
_SWARM: Final = 100_000
_SWARM_IN_VIEW: Final = 4096
_LARGE: Final = 8192.0  # pixels: a software renderer takes longer over so many than over a draw call


@cython.final
@cython.cclass
class Run:
    """Consecutive entries that one call draws."""

    first: Public[int] = 0
    count: Public[int] = 0
    features: Public[int] = 0
    texture: Public[int] = 0  # a key of `FRAMES.textures`, or 0 for the shared pages
    key: Public[BatchKey]
    spans: Public[list[Any]]  # the first entry and the stop of each part that is in sight
    pictured: bool = False  # its texture is settled; quads without an image join any run
    large: bool = False  # it was split off for a large node


@cython.final
@cython.cclass
class DrawList:
    """An entry for each quad of some tables, in draw order, and the runs that they fall into."""

    tables: Public[DrawTables]
    entries: Public[Records]
    steps: Public[list[Any]]
    runs: Public[list[Run]]  # among those, as are:
    pushes: Public[list[Push]]
    may_hide: Public[list[Any]]  # the first entry and the stop of each stretch that is worth culling
    count: Public[int]
    version: Public[int]
    painted: Public[bool]  # some label has a material
    entry_at: Structs[Entry]
    order_version: int
    passes_version: int
    groups: list[int]
    splits: bool
    stretch_first: int
    stretch_stop: int
    stretch_nodes: int
    stretch_features: int

    def __init__(self, tables: DrawTables) -> None:
        self.tables, self.entries, self.runs = tables, Records(layouts.Entry, 0), []
        self.steps, self.pushes, self.may_hide, self.groups = [], [], [], []
        self.stretch_first = self.stretch_stop = self.stretch_nodes = self.stretch_features = 0
        self.count, self.painted, self.order_version, self.passes_version = 0, False, -1, -1
        self.splits, self.version, self.entry_at = False, 0, structs(self.entries.table.data, layouts.Entry)

    def follow(self, tree: Tree, passes: Bytes, passes_version: int, splits: bool) -> bool:
        """List a tree's quads, if anything calls for that, and say so. `passes` has those of each material."""
        update_order(tree)
        repainted = self.painted and passes_version != self.passes_version
        groups = rows_with(tree, GROUPED)
        self.tables.relist, self.splits = self.tables.relist or splits != self.splits, splits
        if not (self.tables.relist or repainted or tree.order_version != self.order_version or groups != self.groups):
            return False
        held = hold_finalizers()
        try:
            tree.order.reserve(1)
            self.tables.reserve_slots(tree.slots.last + 1)  # nodes may have come since the tables were fed
            places = IntList()
            self._list(tree.order.items, tree.order.count, STORE.slot, passes, find_groups(tree, places), places)
            self._number_copies(tree)
            self.order_version, self.passes_version, self.groups = tree.order_version, passes_version, groups
        except BaseException:
            forget_tables(tree)
            raise
        finally:
            allow_finalizers(held)
        return True

    def take(self, slots: Ints, passes: Bytes) -> None:
        """List the quads of an immediate batch, whose `slots` count up from 0."""
        self._list(slots, len(slots), slots, passes, [], IntList())

    @cython.cfunc
    @cython.boundscheck(False)  # the tables hold every slot that the rows have
    def _list(
        self, rows: Ints, count: int, slot_of: Ints, passes_of: Bytes, layers: list[Any], places: IntList
    ) -> None:
        """Each of `layers` is a push or a pop, which comes before the row that `places` has the index of."""
        tables, sources, run = self.tables, unchecked(self.tables.source_at), Run()
        run.key, self.runs, self.painted = _PLAIN, [], False
        self.steps, self.pushes, self.may_hide, self.stretch_nodes = [], [], [], 0
        places.push(count + 1)
        layer: int = 0
        next_layer: int = places.items[0]
        at: int = 0
        space: int = -1
        inherited: int = 0
        for index in range(count):
            while index == next_layer:
                run = self._add_layer_step(run, at, layers[layer])
                layer, next_layer = layer + 1, places.items[layer + 1]
            slot: int = slot_of[rows[index]]
            quads: int = sources[slot].count
            if not quads:
                continue
            needs: int = sources[slot].needs
            kind = needs >> NEEDS_KIND_SHIFT & 3
            passes: int = _FILL
            total: int = quads
            if needs & PAINTED:
                passes, self.painted = passes_of[tables.box_at[slot].style], True
                total *= (passes & 1) + (passes >> 1 & 1) + (passes >> 2 & 1) + 1
                if passes != needs >> NEEDS_PASSES_SHIFT & 15:
                    sources[slot].needs = needs & ~(15 << NEEDS_PASSES_SHIFT) | passes << NEEDS_PASSES_SHIFT
                    sources[slot].first = -1
            if needs & KEYED or run.key is not _PLAIN:
                key: BatchKey = tables.keys[slot] if needs & KEYED else _PLAIN
                if kind == ONE_BOX and key.deformer is not None:
                    quads = key.deformer.segments**2
                    total = quads
                if not key.equals(run.key):
                    run = self._break(run, at, key)
            if tables.inherits and tables.box_at[slot].space != space:
                space = tables.box_at[slot].space
                inherited = self._inherited(space)
            features = needs & FEATURE_BITS | inherited
            if self.splits:
                run = self._split(run, slot, at, total, features)
            if tables.has_textures and needs & F_IMAGES:
                run = self._follow_textures(run, slot, at, total, features)
            run.features |= features
            # Entries are written from the front, so if a slot's first one is still in place, they all are.
            if sources[slot].first != at or at + total > self.count or self.entry_at[at].row != slot:
                self._write(slot, at, total, quads, sources[slot].start | kind << KIND_SHIFT, passes)
                sources[slot].first = at
            if features & F_CLIPS or quads > _LONG:
                self._add_to_stretch(at, total, features)
            at += total
        for step in layers[layer:]:
            run = self._add_layer_step(run, at, step)
        self._break(run, at, _PLAIN)
        self._end_stretch()
        self.count, self.version, tables.relist = at, self.version + 1, False

    @cython.cfunc
    def _write(self, slot: int, at: int, total: int, quads: int, word: int, passes: int) -> None:
        entries = self.entries
        if at + total > entries.used and entries.reserve(max(at + total, min(at + total + 1024, len(entries.marks)))):
            self.entry_at = structs(entries.table.data, layouts.Entry)
        first: int = FIRST_PASS
        for number in range(4):
            if passes >> number & 1:
                for quad in range(quads):
                    value = word + quad | number << PASS_SHIFT | first
                    if self.entry_at[at].row != slot or self.entry_at[at].word != value:
                        self.entry_at[at].row, self.entry_at[at].word, entries.marks[at] = slot, value, 1
                    at += 1
                first = 0

    @cython.cfunc
    def _break(self, run: Run, at: int, key: BatchKey) -> Run:
        """End a run before the entry `at`, and start the next."""
        run.count = at - run.first
        if run.count:
            run.spans = [(run.first, at)]
            self.runs.append(run)
            self.steps.append(run)
        following = Run()
        following.first, following.key = at, key
        return following

    @cython.cfunc
    def _split(self, run: Run, slot: int, at: int, total: int, features: int) -> Run:
        """Keep a large node out of any run that has features which it hasn't."""
        box, space = self.tables.box_at[slot], self.tables.space_at[self.tables.box_at[slot].space]
        area: float = box.width * box.height * abs(space.xx * space.yy - space.xy * space.yx)
        large: bool = total > _LONG or (area > _LARGE and not features & F_GLYPHS)
        if (large and run.features & ~features) or (run.large and features & ~run.features):
            run = self._break(run, at, run.key)
        run.large |= large
        return run

    @cython.cfunc
    def _add_layer_step(self, run: Run, at: int, step: Any) -> Run:
        following = self._break(run, at, _PLAIN)
        if isinstance(step, Pop):
            step.push.stop, step.push.pop_index = at, len(self.steps)
        else:
            step.first, step.index = at, len(self.steps)
            self.pushes.append(step)
        self.steps.append(step)
        return following

    @cython.cfunc
    def _add_to_stretch(self, at: int, total: int, features: int) -> None:
        if not self.stretch_nodes or at != self.stretch_stop or (features ^ self.stretch_features) & F_VIEWS:
            self._end_stretch()
            self.stretch_first, self.stretch_features = at, features
        self.stretch_stop, self.stretch_nodes = at + total, self.stretch_nodes + 1

    @cython.cfunc
    def _end_stretch(self) -> None:
        nodes, most = self.stretch_nodes, _SWARM_IN_VIEW if self.stretch_features & F_VIEWS else _SWARM
        quads = self.stretch_stop - self.stretch_first
        if nodes and quads >= _SHORT and (nodes <= most or quads >= 4 * nodes):
            self.may_hide.append((self.stretch_first, self.stretch_stop))
        self.stretch_nodes = 0

    @cython.cfunc
    def _inherited(self, space: int) -> int:
        """The features that a space's clip and view need."""
        tables = self.tables
        clip: int = tables.space_at[space].clip
        features = (F_CLIPS if clip else 0) | (F_VIEWS if tables.space_at[space].view else 0)
        return features | F_CHAINS if tables.clip_at[clip].next or tables.clip_at[clip].rounded else features

    @cython.cfunc
    def _follow_textures(self, run: Run, slot: int, at: int, total: int, features: int) -> Run:
        """Break the run wherever one of a slot's quads shows an image from another texture."""
        tables, words = self.tables, self.tables.pieces.words
        pieced: bool = tables.source_at[slot].needs >> NEEDS_KIND_SHIFT & 3 == PIECE_QUADS
        for quad in range(total if pieced else 1):
            frame: int = tables.motion_at[slot].frame
            if pieced:
                piece: int = (tables.source_at[slot].start + quad % tables.source_at[slot].count) * PIECE_WORDS
                frame = words[piece + PICTURE_WORD] if words[piece + FLAGS_WORD] & 3 == FRAME_PIECE else 0
            if frame:
                if run.pictured and run.texture != tables.texture_of[frame]:
                    run.features |= features if quad else 0
                    run = self._break(run, at + quad, run.key)
                run.texture, run.pictured = tables.texture_of[frame], True
        return run

    @cython.cfunc
    def _number_copies(self, tree: Tree) -> None:
        """Tell repeated views where their quads lie in the list."""
        tables = self.tables
        for row in rows_with(tree, OPENS_VIEW):
            view = view_at(row)
            first: int = 0
            found: int = 0
            for at in range(self.count if repeats(view) else 0):
                if tables.space_at[tables.box_at[self.entry_at[at].row].space].view & ~Y_UP == view.slot:
                    first, found = first if found else at, found + 1
            if found:
                tables.views.begin(view.spare_slot)
                tables.grid_at[view.spare_slot].first_entry = first
                tables.grid_at[view.spare_slot].entries_a_copy = found // int(view.copies[0] * view.copies[1])
                tables.views.end(view.spare_slot)

    def row_of_entry(self, tree: Tree, entry: int) -> Any:
        """The row of the node that an entry draws, or 0."""
        for index in range(tree.order.count if 0 <= entry < self.count else 0):
            row: int = tree.order.items[index]
            if row < STORE.capacity and STORE.tree[row] == tree.id and STORE.slot[row] == self.entry_at[entry].row:
                return row
        return 0
