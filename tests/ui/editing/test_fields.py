"""Text fields and areas, as a user meets them."""

import subprocess
import sys

import numpy as np
import pytest

import pxengine as px
from pxengine.hosts.keys import Held, portable
from tests.support import ROOT, program, render, xvfb
from tests.ui.editing.typist import Typist

STORY = "\n".join(f"line {number} of the story" for number in range(40))


def test_callbacks_hear_only_the_user():
    user = Typist()
    user.field.text = "go"
    user.keys("left end delete")
    assert user.changes == []
    user.type("!")
    user.keys("enter")
    user.input.key_down("enter", repeat=True)
    assert (user.changes, user.submits) == (["go!"], ["go!"])


def test_a_callback_may_filter_the_text_or_destroy_the_field():
    user = Typist(text="AD")
    user.field.on_change = lambda text: setattr(user.field, "text", text.upper())
    user.keys("left")
    user.type("bc")
    assert (user.field.text, user.caret) == ("ABCD", 3)
    user.field.on_change = lambda text: user.field.destroy()
    assert user.input.text("x") and user.input.focused is None
    user.canvas.update(1)


def test_words():
    user = Typist(text="can't stop, won't")
    assert [user.keys("ctrl+left") and user.caret for _ in range(5)] == [12, 10, 6, 0, 0]
    user.keys("ctrl+delete end ctrl+backspace")
    assert user.field.text == "stop, "
    user.keys("left ctrl+shift+backspace")
    assert user.field.text == " "


def test_undo_goes_by_words_and_runs_of_deletion():
    user = Typist()
    user.type("one two")
    user.keys("backspace backspace")
    user.paste("!")
    user.keys("ctrl+a")
    user.type("x")
    user.keys("ctrl+z")
    assert user.field.selected_text == "one t!"
    assert [user.keys("ctrl+z") and user.field.text for _ in range(4)] == ["one t", "one two", "one ", ""]
    user.keys("ctrl+shift+z")
    user.type("b")
    user.keys("ctrl+y")
    assert user.field.text == "one b"
    user.field.text = "new"
    user.keys("ctrl+z")
    assert user.field.text == "new"


@pytest.mark.parametrize(
    ("pasted", "in_field", "in_area"),
    [
        ("a\r\nb\rc\u2028d\r\n", "a b c d", "a\nb\nc\nd\n"),
        ("\ufeffa\x00\x1b\tb", "a b", "a\tb"),
        ("\ud83d\ude42\ud83d", "🙂\ufffd", "🙂\ufffd"),
        ("[b]x[/b]", "[b]x[/b]", "[b]x[/b]"),
    ],
    ids=["breaks", "controls", "surrogates", "tags"],
)
def test_pasted_text_is_cleaned_and_shown_as_it_is(pasted, in_field, in_area):
    for kind, expected in (px.PxTextField, in_field), (px.PxTextArea, in_area):
        user = Typist(kind)
        user.paste(pasted)
        user.canvas.layout()
        assert user.field.text == "\n".join(each.block.plain_text for each in user.view._text.labels) == expected


def test_max_length_counts_graphemes():
    user = Typist(max_length=2)
    user.input.text("👩‍🚀e🇧🇷")
    user.type("\u0301x")
    assert user.field.text == "👩‍🚀e\u0301"


def test_a_password_gives_nothing_away():
    user = Typist(text="my e\u0301 key", password=True)
    user.input.clipboard = "kept"
    assert user.view._text.text == "•" * 8
    user.keys("ctrl+left")
    assert user.caret == 0
    user.click(user.at(1), 2)
    user.keys("ctrl+c ctrl+x")
    assert (user.input.clipboard, user.field.selected_text) == ("kept", "my e\u0301 key")
    user.click(user.at(5))
    assert user.caret == 5


def test_read_only_text_can_only_be_copied():
    user = Typist(px.PxTextArea, "seed", read_only=True)
    user.type("x")
    user.keys("backspace enter ctrl+a ctrl+x ctrl+v ctrl+z")
    assert (user.field.text, user.input.clipboard, user.changes) == ("seed", "seed", [])
    assert not user.keys("w")


def test_the_pointer_selects():
    user = Typist(px.PxTextArea, "one two three\nfour")
    user.click(user.at(2, 1))
    user.click(user.at(6), shift=True)
    assert user.field.selection == (2, 6)
    user.click(user.at(7, -1), 2)  # the right half of the last letter
    assert user.field.selected_text == "two"
    user.click(user.at(5), 3)
    assert user.field.selected_text == "one two three"
    user.click(user.at(9))
    user.input.pointer_down(user.at(9))
    user.input.pointer_move(user.at(1))
    user.input.pointer_up(user.at(1))
    assert user.field.selection == (13, 0)


def test_a_drag_past_the_edge_scrolls_on_and_leaves_ancestors_alone():
    user = Typist(px.PxTextArea, STORY)
    outer = user.canvas.root.add(px.PxScrollView(user.field, px.PxNode2D(height=900)))
    user.keys("ctrl+home")
    user.input.pointer_down(user.at(0))
    user.input.pointer_move((380, 200))
    first = user.caret
    for _ in range(60):
        user.canvas.update(0.05)
    assert 0 < first < user.caret and user.field.selection == (0, len(STORY))
    assert outer.scroll == (0, 0)
    user.input.pointer_up((380, 200))
    user.keys("ctrl+home")
    user.canvas.update(0.2)
    assert user.field.selection == (0, 0)


def test_arrows_move_as_seen_in_mixed_directions():
    user = Typist(text="ab שלום cd")
    user.keys("home")
    xs = [user.keys("right") and user.view.point(user.caret).x for _ in range(10)]
    assert (np.diff(xs) > 0).all() and user.caret == 10
    user.field.selection = 1, 5
    user.canvas.layout()
    assert len(user.view._boxes) == 2
    user.field.text = "שלום"
    user.keys("ctrl+a left")
    assert user.caret == 4
    assert user.view.point(0).x > 0.9 * user.view.local_size.x


@pytest.mark.parametrize("word", ["wide ", "שלום "])
def test_a_long_line_scrolls_to_the_caret(word):
    user = Typist()
    user.input.text(word * 30)
    assert user.caret_in_sight() and abs(user.view._shift) > 300
    shift = user.view._shift
    user.keys("left" if word.isascii() else "right")
    assert user.caret_in_sight() and user.view._shift == shift
    user.keys("home")
    assert user.caret_in_sight() and user.view._shift == pytest.approx(0, abs=1e-3)


def test_up_and_down_keep_their_column():
    user = Typist(px.PxTextArea, "0123456789\n01\n0123456789")
    user.field.selection = 8, 8
    assert [user.keys(key) and user.caret for key in ("down", "down", "down", "up", "left", "up")] == [
        13,
        22,
        24,
        13,
        12,
        1,
    ]


def test_an_area_pages_and_takes_the_wheel():
    user = Typist(px.PxTextArea, STORY, rows=5)
    user.keys("ctrl+home page_down")
    assert STORY[user.caret :].startswith("line 5") and user.caret_in_sight()
    before = user.view.scroll.y
    user.input.wheel((60, 60), dy=-3)
    assert user.view.scroll.y == before + 3 * 48 and not user.caret_in_sight()
    user.keys("enter ctrl+enter")
    assert user.caret_in_sight() and user.submits == [STORY.replace("line 5", "\nline 5")]
    user.keys("ctrl+a")
    user.canvas.layout()
    assert len(user.view._boxes) <= 6


def test_keys_that_it_has_no_use_for_go_on():
    user = Typist(text="abc")
    below = user.canvas.root.add(px.PxRectNode(position=(20, 200), size=(50, 20), focusable=True))
    assert all(user.keys(key) for key in ("w", "space", "shift+1", "comma", "ctrl+alt+q", "backspace", "left"))
    assert not any(user.keys(key) for key in ("f5", "ctrl+s", "alt+enter"))
    assert not user.input.gamepad_down("start")
    for leave in (lambda: user.keys("tab"), lambda: user.keys("down"), lambda: user.input.dpad(0, -1)):
        assert leave() and below.focused
        user.keys("shift+tab")
        assert user.field.selected_text == "ab"
    assert user.keys("escape") and user.input.focused is None
    assert not user.keys("escape") and not user.keys("w")


def test_escape_closes_the_modal_around_a_field():
    user = Typist()
    dialog = px.PxColumn(user.field)
    user.input.open_modal(dialog)
    assert user.keys("escape") and not dialog.visible


def test_the_chords_of_macos(monkeypatch):
    user = Typist(text="one two three four")
    monkeypatch.setattr(sys, "platform", "darwin")
    command, option = Held(command=True), Held(alt=True)
    for key, modifiers in ("backspace", option), ("left", option), ("backspace", command), ("right", command):
        key, modifiers = portable(key, modifiers)
        user.input.key_down(key, **modifiers.flags)
    assert (user.field.text, user.caret) == ("three ", 6)
    assert user.keys("alt+e")


def test_the_caret_blinks_in_a_paused_game_and_rests_without_the_focus():
    user = Typist(text="abc", time_scale=0)
    lit = render(user.canvas)
    user.canvas.update(0.6)
    columns = (render(user.canvas) != lit).any(axis=(0, 2)).nonzero()[0]
    assert 1 <= len(columns) <= 3 and abs(columns[0] - user.at(3).x) <= 1
    user.field.time_scale, user.input.focused = 1, None
    with px.PxOffscreen(400, 300) as target:
        for _ in range(3):
            user.canvas.update(0.6)
            target.draw(user.canvas)
    assert (user.canvas.stats.nodes_laid_out, user.canvas.stats.bytes_uploaded) == (0, 0)


def test_the_placeholder_shows_only_while_it_is_empty():
    plain, hinted = Typist(), Typist(placeholder="Name")
    assert (render(plain.canvas) != render(hinted.canvas)).any()
    plain.type("x")
    hinted.type("x")
    assert (render(plain.canvas) == render(hinted.canvas)).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [("text", 5), ("placeholder", None), ("max_length", -1), ("selection", (0, 9)), ("selection", 1), ("on_change", 1),
     ("password", "yes"), ("font", 3), ("font_size", 0)],
)  # fmt: skip
def test_bad_values_change_nothing(name, value):
    field = px.PxTextField("abc")
    before = getattr(field, name)
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(field, name, value)
    assert getattr(field, name) == before


def test_real_typing_and_the_system_clipboard():
    code = """
import subprocess, sys, pxengine as px
canvas, sent, leaked = px.PxCanvas2D(400, 300), [], []
field = canvas.root.add(px.PxTextField(position=(20, 20), width=300, on_submit=sent.append))
area = canvas.root.add(px.PxTextArea(position=(20, 100), width=300))
app = px.PxApp(canvas, max_fps=200)
app.window.set_location(0, 0)
app.window.push_handlers(on_key_press=lambda symbol, _: leaked.append(symbol), on_text=leaked.append)

def send(words, until):
    subprocess.run([sys.argv[1], *words.split(",")], check=True)
    for _ in range(1000):
        if until():
            return
        yield
    sys.exit(f"{words}: {field.text!r} {area.text!r} {area.selection}")

def script():
    yield from range(5)
    yield from send(f"windowfocus,{app.window._window},mousemove,60,35,click,1", lambda: field.focused)
    yield from send("type,Hello [big] world", lambda: field.text == "Hello [big] world")
    yield from send("key,ctrl+BackSpace,BackSpace,Home,Delete,J,Return", lambda: sent == ["Jello [big]"])
    yield from send("key,ctrl+a,ctrl+c,Tab,ctrl+v,Return,ctrl+v", lambda: area.text == "Jello [big]\\nJello [big]")
    assert app.window.get_clipboard_text() == "Jello [big]"
    app.window.set_clipboard_text("é\\r\\nשלום")
    yield from send("key,shift+Home,ctrl+v", lambda: area.text == "Jello [big]\\né\\nשלום")
    yield from send("key,ctrl+z,ctrl+z,Up,ctrl+shift+Right", lambda: area.selected_text == "Jello ")
    yield from send("mousemove,40,35,click,1,click,1", lambda: field.selected_text == "Jello")
    assert set(leaked) <= {0xFFE1, 0xFFE3}, leaked  # Control, and Shift with it
    yield from send("key,Escape,w", lambda: "w" in leaked)
    print("done")
    app.stop()

steps = script()
app.run(lambda dt: next(steps, None))
"""
    with xvfb() as environment:
        command = [sys.executable, "-X", "utf8", "-c", code, program("xdotool")]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60)
    assert done.stdout == "done\n", done.stderr


def test_a_field_is_as_tall_as_a_button_and_does_not_cut_stacked_marks():
    user = Typist(text="A\u030a\u0301\u0308", text_color="red", read_only=True)
    assert user.field.local_size == (240, px.PxButton("Go").local_size.y)
    pixels = render(user.canvas).astype(int)
    inked = (pixels[..., 0] - pixels[..., 2] > 60).any(axis=1).nonzero()[0]
    assert inked[0] < user.field.y + user.field.padding[1]


@pytest.mark.parametrize("size", [(100, 44), (300, 60), (120, 200)])
@pytest.mark.parametrize("kind", [px.PxTextField, px.PxTextArea])
def test_text_stays_inside_a_small_box(kind, size):
    canvas = px.PxCanvas2D(400, 300)
    canvas.root.add(kind(STORY, size=size, text_color="red"))
    rows, columns = (render(canvas)[..., 0] > 200).nonzero()
    assert columns.max() < size[0] and rows.max() < size[1]


def test_a_crowded_column_leaves_an_area_its_rows():
    alone, crowded = px.PxTextArea(rows=6), px.PxTextArea(rows=6)
    px.PxCanvas2D(400, 300).root.children = alone, px.PxColumn(crowded, px.PxRectNode(size=(10, 280)), height=300)
    assert crowded.local_size == alone.local_size and alone.local_size.x == px.PxTextField().local_size.x
