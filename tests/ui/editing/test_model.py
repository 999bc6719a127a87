"""Fields against a plain editor that keeps a list of graphemes."""

from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st
from unicode_segmentation_rs import graphemes

import pxengine as px
from tests.ui.editing.typist import Typist

WHOLE = ["a", "b", " ", "[", "e\u0301", "👩‍🚀", "🇧🇷", "\n"]  # none joins its neighbours
PARTS = [*WHOLE, "\u0301", "\u200d", "🇧", "ש", "م", "1", "\r\n", "\t", "\x00", "ᄒ", "ᅡ"]
PLAIN_KEYS = ["left", "right", "shift+left", "shift+right", "ctrl+home", "ctrl+shift+end", "backspace", "delete"]
PLAIN_KEYS += ["ctrl+a", "ctrl+c", "ctrl+x", "ctrl+v"]
KEYS = [*PLAIN_KEYS, "ctrl+z", "ctrl+y", "ctrl+backspace", "ctrl+delete", "ctrl+shift+backspace", "home", "shift+end"]
KEYS += ["ctrl+left", "ctrl+shift+right", "shift+up", "down", "page_up", "shift+page_down", "enter"]


def actions(keys, pieces):
    return st.lists(st.sampled_from(keys) | st.lists(st.sampled_from(pieces), min_size=1, max_size=5), max_size=25)


class Reference:
    def __init__(self, limit):
        self.cells, self.anchor, self.caret, self.clipboard, self.limit = [], 0, 0, [], limit

    def replace(self, start, stop, cells):
        self.cells[start:stop] = cells
        self.anchor = self.caret = start + len(cells)

    def do(self, action):
        (start, stop), end = sorted((self.anchor, self.caret)), len(self.cells)
        if isinstance(action, list) or action == "ctrl+v":
            cells = (self.clipboard if action == "ctrl+v" else action)[: self.limit - end + stop - start]
            if cells:
                self.replace(start, stop, cells)
        elif action in ("ctrl+c", "ctrl+x"):
            self.clipboard = self.cells[start:stop] or self.clipboard
            if action == "ctrl+x":
                self.replace(start, stop, [])
        elif action == "backspace":
            self.replace(max(start - (start == stop), 0), stop, [])
        elif action == "delete":
            self.replace(start, stop + (start == stop), [])
        else:
            left, right = max(self.caret - 1, 0), min(self.caret + 1, end)
            self.anchor, self.caret = {
                "left": (left if start == stop else start,) * 2,
                "right": (right if start == stop else stop,) * 2,
                "shift+left": (self.anchor, left),
                "shift+right": (self.anchor, right),
                "ctrl+home": (0, 0),
                "ctrl+shift+end": (self.anchor, end),
                "ctrl+a": (0, end),
            }[action]


def act(user, action):
    user.input.text("".join(action)) if isinstance(action, list) else user.keys(action)


@settings(max_examples=60)
@given(actions(PLAIN_KEYS, WHOLE), st.sampled_from([3, 8, 10_000]))
def test_an_area_edits_as_the_reference_does(script, limit):
    user, model = Typist(px.PxTextArea, width=70, max_length=limit, system_fallback=False), Reference(limit)
    texts = [""]
    for action in script:
        act(user, action)
        model.do(action)
        assert user.field.text == "".join(model.cells)
        assert user.field.selection == tuple(len("".join(model.cells[:at])) for at in (model.anchor, model.caret))
        texts += [user.field.text] * (user.field.text != texts[-1])
    assert user.changes == texts[1:]


@settings(max_examples=60)
@given(actions(KEYS, PARTS), st.sampled_from(["field", "password", "area"]), st.sampled_from([None, 4]))
def test_any_editing_keeps_graphemes_whole_and_can_be_undone(script, kind, limit):
    options = {"width": 70, "max_length": limit, "system_fallback": False}
    user = Typist(px.PxTextArea, **options) if kind == "area" else Typist(password=kind == "password", **options)
    for action in script:
        act(user, action)
        edges = [0, *accumulate(map(len, graphemes(user.field.text, True)))]
        assert set(user.field.selection) <= set(edges)
        assert len(edges) - 1 <= (limit or len(edges))
        assert not set(user.field.text) & set("\r\x00" if kind == "area" else "\r\x00\n\t")
        assert user.caret_in_sight()
    user.keys("ctrl+y " * len(script) + "ctrl+end")
    final = user.field.text
    user.keys("ctrl+z " * len(script) + "ctrl+end")
    assert user.field.text == ""
    user.keys("ctrl+y " * len(script) + "ctrl+end")
    assert user.field.text == final
