"""The text being edited, its selection and its history. It knows nothing of nodes or pixels."""

from __future__ import annotations

import re
from collections import deque
from typing import NamedTuple

import numpy as np

from pxengine.core.arrays import Array
from pxengine.text.unicode import segment

UNDO_STEPS = 1000
_FIRST_MARK = "\u0300"  # no character before it joins a neighbour
_REACH = 32  # characters to look through for a sure edge, before taking the paragraph's
_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# The scripts whose syllables are typed a sign at a time: Hebrew, Arabic, and those of South and South-East Asia.
_SIGN = re.compile("[\u0590-\u109f\u1700-\u1aaf\u1b00-\u1cff\ua800-\ua95f\ua980-\uabff\U00010a00-\U00011fff]")
_GAP = re.compile("\n+|\t")


def cleaned(text: str, multiline: bool) -> str:
    """Without control characters, and with `\\n` for each line break; on one line, breaks and tabs are spaces."""
    if text.isprintable():
        return text
    if _SURROGATE.search(text):  # halves of a pair are joined, and a lone one could never be saved
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _BREAK.sub("\n", _CONTROL.sub("", text))
    return text if multiline else _GAP.sub(" ", text.strip("\n"))


def _edges(text: str) -> Array:
    return np.append(segment.grapheme_starts(text), len(text))


class _Edit(NamedTuple):
    start: int
    removed: str
    inserted: str
    before: tuple[int, int]  # the selection


class Buffer:
    """Indices count characters, and `anchor` and `caret` always lie between graphemes."""

    def __init__(self, multiline: bool) -> None:
        self.multiline = multiline
        self.max_length: int | None = None
        self._undo: deque[_Edit] = deque(maxlen=UNDO_STEPS)
        self._redo: list[_Edit] = []
        self.reset("")

    def reset(self, text: str) -> None:
        """Start again with the caret after `text`, and nothing to undo."""
        self.text = text
        self._edges: Array | None = None
        self.select(len(text), len(text))
        self._undo.clear()
        self._redo.clear()

    @property
    def span(self) -> tuple[int, int]:
        """The selection, lower index first."""
        return (self.anchor, self.caret) if self.anchor < self.caret else (self.caret, self.anchor)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.span)]

    @property
    def edges(self) -> Array:
        """Every index between graphemes, and both ends."""
        if self._edges is None:
            self._edges = _edges(self.text)
        return self._edges

    def _is_sure_edge(self, index: int) -> bool:
        """Whether the characters on each side are enough to tell that a grapheme starts here."""
        if not 0 < index < len(self.text):
            return True
        before, after = self.text[index - 1], self.text[index]
        return (before < _FIRST_MARK and after < _FIRST_MARK) or before == "\n" or after == "\n"

    def _edge_near(self, index: int, forward: bool) -> int:
        """The edge at an index, or else the nearest in a direction."""
        if self._is_sure_edge(index):
            return 0 if index < 0 else min(index, len(self.text))
        first, last = self.paragraph_at(index)
        start = next((at for at in range(index, max(index - _REACH, first), -1) if self._is_sure_edge(at)), first)
        edges = _edges(self.text[start : last if forward else index + 1]) + start
        return int(edges[edges.searchsorted(index) if forward else edges.searchsorted(index, "right") - 1])

    def graphemes_before(self, index: int) -> int:
        """How many whole graphemes lie before `index`."""
        return int(self.edges.searchsorted(index, "right")) - 1

    def select(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret = self._edge_near(anchor, False), self._edge_near(caret, False)
        self._run: str | None = None  # the kind of edit that the last undo step can still take more of

    def grapheme_from(self, index: int, forward: bool) -> int:
        return self._edge_near(index + 1 if forward else self._edge_near(index, False) - 1, forward)

    def backspace_from(self, index: int) -> int:
        """Where Backspace deletes to: over one sign of a syllable, but over a whole emoji or accented letter."""
        start = self.grapheme_from(index, False)
        return index - 1 if _SIGN.match(self.text, start, index) else start

    def paragraph_at(self, index: int) -> tuple[int, int]:
        stop = self.text.find("\n", index)
        return self.text.rfind("\n", 0, index) + 1, len(self.text) if stop < 0 else stop

    def _word_edges(self, index: int) -> list[int]:
        start, stop = self.paragraph_at(index)
        return [*(segment.word_starts(self.text[start:stop]) + start).tolist(), stop]

    def word_at(self, index: int) -> tuple[int, int]:
        """The word, mark or run of spaces that holds a character; at a paragraph's end, its last."""
        edges = self._word_edges(index)
        at = min(int(np.searchsorted(edges, index, "right")), len(edges) - 1)
        return edges[max(at - 1, 0)], edges[at]

    def word_from(self, index: int, forward: bool) -> int:
        """The nearest start of a word, or end of a paragraph, in a direction."""
        edges = self._word_edges(index)
        stops = [edges[0], *(at for at in edges[:-1] if not self.text[at].isspace()), edges[-1]]
        ahead = (at for at in stops if at > index) if forward else (at for at in reversed(stops) if at < index)
        return next(ahead, self.grapheme_from(index, forward))

    def insert(self, text: str, *, typed: bool) -> None:
        """Replace the selection with as much of `text` as fits."""
        start, stop = self.span
        if text := self._fitting(cleaned(text, self.multiline), start, stop):
            self._edit(start, stop, text, "type" if typed else None)

    def delete(self, to: int, *, run: bool = False) -> None:
        """Remove the selection, or else from the caret to an index. Deletions in a `run` are undone together."""
        if self.anchor != self.caret:
            self._edit(*self.span, "", None)
        elif to != self.caret:
            kind = ("back" if to < self.caret else "ahead") if run else None
            self._edit(min(to, self.caret), max(to, self.caret), "", kind)

    def undo(self) -> bool:
        if not self._undo:
            return False
        self._redo.append(edit := self._undo.pop())
        self._splice(edit.start, edit.start + len(edit.inserted), edit.removed)
        self.select(*edit.before)
        return True

    def redo(self) -> bool:
        if not self._redo:
            return False
        self._undo.append(edit := self._redo.pop())
        self._splice(edit.start, edit.start + len(edit.removed), edit.inserted)
        return True

    def _fitting(self, text: str, start: int, stop: int) -> str:
        if self.max_length is None:
            return text
        # Graphemes may join across either seam, so only counting the whole tells.
        ends, head, tail = _edges(text), self.text[:start], self.text[stop:]
        room = self.max_length - len(segment.grapheme_starts(head)) - len(segment.grapheme_starts(tail))
        for end in ends[1 : max(room + 4, 1)][::-1].tolist():
            if len(segment.grapheme_starts(head + text[:end] + tail)) <= self.max_length:
                return text[:end]
        return ""

    def _splice(self, start: int, stop: int, text: str) -> None:
        self.text, self._edges = f"{self.text[:start]}{text}{self.text[stop:]}", None
        self.anchor = self.caret = self._edge_near(start + len(text), True)
        self._run = None

    def _edit(self, start: int, stop: int, text: str, kind: str | None) -> None:
        edit = _Edit(start, self.text[start:stop], text, (self.anchor, self.caret))
        joined = _joined(self._undo[-1], edit, kind) if kind is not None and kind == self._run else None
        if joined is None:
            self._undo.append(edit)
        else:
            self._undo[-1] = joined
        self._redo.clear()
        self._splice(start, stop, text)
        self._run = kind


def _joined(last: _Edit, edit: _Edit, kind: str | None) -> _Edit | None:
    """One undo step for both, or None. Typing is undone a word at a time, with the spaces after it."""
    if kind == "type":
        new_word = last.inserted[-1].isspace() and not edit.inserted[0].isspace()
        if edit.start == last.start + len(last.inserted) and not new_word:
            return _Edit(last.start, last.removed, last.inserted + edit.inserted, last.before)
    elif edit.start + len(edit.removed) == last.start:
        return _Edit(edit.start, edit.removed + last.removed, last.inserted, last.before)
    elif edit.start == last.start:
        return _Edit(last.start, last.removed + edit.removed, last.inserted, last.before)
    return None
