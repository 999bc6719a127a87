"""Who is whose child, in what order.

Each node is two tokens, `2 * row` (open) and `2 * row + 1` (close), and each tree is a linked list of them, like
nested brackets. So an edit relinks a few tokens, whatever the size of the subtree. `sync` then patches the flat form,
in which any subtree is one range of `order`.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array, Rows, ranges
from pxengine.nodes import store
from pxengine.nodes.store import NODES

after = NODES.column(np.int32, width=2)  # by token: the next one, or 0 at the end of a tree
before = NODES.column(np.int32, width=2)
span = NODES.column(np.int32, width=2)  # a node's descendants are order[span[0]:span[1]], and it is just before them
_dying = NODES.marks()


class Forest:
    """The flat form of all trees, as of the last `sync`."""

    def __init__(self) -> None:
        self.stale = False
        self.order: Array = NO_ROWS  # rows, each before its children; each tree is one range
        self.roots: Array = NO_ROWS
        self.dead_roots: list[int] = []
        self._tokens: Array = np.empty(0, np.int32)
        self._tree_stops: Array = NO_ROWS  # where each tree ends in `_tokens`
        self._cuts: set[int] = set()  # tokens that have another one after them now
        self._new_tokens: list[int] = []
        self._new_blocks: list[Array] = []

    def sync(self) -> None:
        """Bring `order` and `span` up to date, and free the trees that nothing refers to."""
        if not self.stale:
            return
        self.stale = False
        dead, self.dead_roots = self.dead_roots, []
        tokens = np.concatenate([self._tokens, np.array(self._new_tokens, np.int32), *self._new_blocks])
        self._new_tokens, self._new_blocks = [], []
        if not len(tokens):
            return
        # Stretches that no edit touched move as wholes.
        stops = self._stops(tokens)
        starts = np.concatenate([[0], stops[:-1]])
        sequence, roots = _chain(tokens[starts], tokens[stops - 1])
        starts, lengths = starts[sequence], (stops - starts)[sequence]
        if dead:
            _dying.array[dead] = True
            dying = _dying.array[roots]
            _dying.take()
            gone = tokens.take(ranges(starts[dying], lengths[dying]))
            store.release(gone[gone & 1 == 0].astype(np.intp) >> 1)
            starts, lengths, roots = starts[~dying], lengths[~dying], roots[~dying]
        ends = lengths.cumsum()
        self._rewrite(tokens, starts, lengths, ends)
        closing = np.ones(len(roots), bool)
        closing[:-1] = roots[:-1] != roots[1:]
        self.roots, self._tree_stops = roots[closing], ends[closing]
        store.state.order_version += 1

    def _stops(self, tokens: Array) -> Array:
        """Where the stretches of `tokens` end. Old ones are searched only between the first and the last cut."""
        nexts, known, low, high = after.array.reshape(-1), len(self._tokens), 0, 0
        places, self._cuts = span.array.reshape(-1).take(list(self._cuts)), set()
        if len(places := places[places != 0]):  # new tokens have none
            key, old = span.flat.__getitem__, self._tokens.data
            low, high = bisect_left(old, int(places.min()), key=key), bisect_right(old, int(places.max()), key=key)
        stops = [self._tree_stops[self._tree_stops <= low], self._tree_stops[self._tree_stops > high]]
        for start, stop in ((low, high), (known, len(tokens))):
            if start < stop:
                following = nexts.take(tokens[start:stop])
                broken = np.ones(stop - start, bool)
                broken[:-1] = following[:-1] != tokens[start + 1 : stop]
                stops.insert(1 if stop <= known else len(stops), broken.nonzero()[0] + (start + 1))
        return np.concatenate(stops)

    def _rewrite(self, tokens: Array, starts: Array, lengths: Array, ends: Array) -> None:
        """Put stretches in their new sequence. Those at either end that have stayed put keep their numbers."""
        known, total = len(self._tokens), int(ends[-1]) if len(ends) else 0
        displaced = ((starts + lengths != ends) | (ends > known)).nonzero()[0]
        first = int(displaced[0]) if len(displaced) else len(ends)
        last = int(displaced[-1]) + 1 if len(displaced) and total == known else len(ends)
        head = int(ends[first - 1]) if first else 0
        middle = tokens.take(ranges(starts[first:last], lengths[first:last]))
        opens = (middle & 1) == 0
        above, entered = span.flat[int(tokens[head - 1])] if head else 0, middle.compress(opens) >> 1
        span.array.reshape(-1)[middle] = opens.cumsum(dtype=np.int32) + above
        self._tokens = np.concatenate([tokens[:head], middle, tokens[head + len(middle) : total]])
        self.order = np.concatenate([self.order[:above], entered, self.order[above + len(entered) : total // 2]])

    def plant(self, row: int) -> None:
        """Make a new row a tree of its own."""
        token = row * 2
        after.flat[token], before.flat[token + 1] = token + 1, token
        self._new_tokens += (token, token + 1)
        self.stale = True

    def plant_block(self, rows: slice, parent: int) -> None:
        """Make new rows the last children of `parent`."""
        tokens = np.arange(rows.start * 2, rows.stop * 2, dtype=np.int32)
        after.array[rows], before.array[rows] = (tokens + 1).reshape(-1, 2), (tokens - 1).reshape(-1, 2)
        self._new_blocks.append(tokens)
        self._adopt_block(rows, parent)

    def move_children(self, source: int, parent: int, rows: slice) -> None:
        """Hand a planted block, the only children of `source`, to `parent`."""
        after.flat[source * 2], before.flat[source * 2 + 1] = source * 2 + 1, source * 2
        self._cuts.add(source * 2)
        self._adopt_block(rows, parent)

    def _adopt_block(self, rows: slice, parent: int) -> None:
        store.parent.array[rows] = parent
        store.relinked.array[rows] = True
        self._splice(rows.start * 2, rows.stop * 2 - 1, parent, parent * 2 + 1)

    def link(self, row: int, parent: int, sibling: int = 0) -> None:
        """Make a root a child of `parent`, before `sibling` or else last."""
        store.parent.flat[row] = parent
        store.relinked.flags[row] = 1
        self._splice(row * 2, row * 2 + 1, parent, sibling * 2 if sibling else parent * 2 + 1)

    def _splice(self, first: int, last: int, parent: int, ahead_of: int) -> None:
        nexts, priors = after.flat, before.flat
        prior = priors[ahead_of]
        nexts[prior], priors[first], nexts[last], priors[ahead_of] = first, prior, ahead_of, last
        self._cuts.add(prior)
        self._cuts.add(last)
        store.wants_space.flags[parent] = 1
        self.stale = True

    def unlink(self, row: int) -> None:
        """Make a child a root."""
        nexts, priors, token = after.flat, before.flat, row * 2
        prior, following = priors[token], nexts[token + 1]
        nexts[prior], priors[following], priors[token], nexts[token + 1] = following, prior, 0, 0
        self._cuts.add(prior)
        self._cuts.add(token + 1)
        store.parent.flat[row] = 0
        store.relinked.flags[row] = 1
        self.stale = True

    def drop(self, root: int) -> None:
        """Free a root and its descendants at the next `sync`. A finalizer may call this."""
        self.dead_roots.append(root)
        self.stale = True

    def root_at(self, place: int) -> int:
        """The root of the tree that holds one of `places`."""
        roots, spans = self.roots.data, span.flat
        return roots[bisect_right(roots, place, key=lambda root: spans[root * 2]) - 1]

    def subtree(self, row: int) -> Array:
        """A node and its descendants, in tree order."""
        return self.order[span.flat[row * 2] - 1 : span.flat[row * 2 + 1]]

    def subtrees(self, rows: Array) -> Array:
        """Several nodes and their descendants, each once, in tree order."""
        if len(rows) == 1:
            return self.subtree(int(rows[0]))
        spans = span.array.take(rows, axis=0)
        starts, stops = spans.take(spans[:, 0].argsort(), axis=0).T.astype(np.intp)
        outermost = np.append(True, starts[1:] > np.maximum.accumulate(stops)[:-1])
        return self.order.take(ranges(starts[outermost] - 1, (stops - starts + 1)[outermost]))

    def places(self, rows: Rows) -> Array:
        """Numbers that put `rows` in tree order."""
        result: Array = span.array[:, 0][rows]
        return result

    def within(self, rows: Array, root: int) -> Array:
        """Which of `rows` are `root` or under it."""
        places = self.places(rows)
        inside: Array = (places >= span.flat[root * 2]) & (places <= span.flat[root * 2 + 1])
        return inside


def _chain(heads: Array, tails: Array) -> tuple[Array, Array]:
    """Order stretches of tokens along their links: the sequence, and in it the root of each one's tree.

    Trees keep the order of their roots, so a subtree that is cut loose goes behind the tree that it left.
    """
    spans, own = span.array.reshape(-1), np.arange(len(heads))
    prior = before.array.reshape(-1).take(heads)
    numbers, spans[tails] = spans[tails], own  # borrowed, to find a stretch by its last token
    first = np.where(prior, spans[prior], own)
    spans[tails] = numbers
    ahead = (prior != 0).astype(np.intp)
    while np.count_nonzero((further := first[first]) != first):  # pointer jumping: each pass doubles the stride
        ahead, first = ahead + ahead[first], further
    sequence = np.lexsort((ahead, first))
    return sequence, heads[first[sequence]].astype(np.intp) >> 1


def children(row: int) -> Iterator[int]:
    """The rows of a node's children, in order. This follows the links, so it needs no `sync`."""
    token = after.flat[row * 2]
    while not token & 1:
        yield token >> 1
        token = after.flat[token + 1]


FOREST = Forest()
