"""The gallery, as a user meets it. Run as a program, this plays it in a real window."""

import runpy
import subprocess
import sys
import time

import numpy as np
import pytest

import pxengine as px
from tests.hosts.test_window_input import set_dpi
from tests.support import ROOT, program, render, xvfb
from tests.ui.widgets.driving import at, box, click, shown_texts, text_node


def gallery():
    return runpy.run_path(str(ROOT / "demo" / "gallery.py"))["build"]()[0]


def test_it_shows_every_widget():
    kinds = [getattr(px, name) for name in px.__all__]
    widgets = {kind for kind in kinds if isinstance(kind, type) and issubclass(kind, px.PxWidget)} - {px.PxWidget}
    widgets -= {px.PxStick}  # it is for touch screens
    assert widgets | {px.PxTooltip, px.PxLabel, px.PxScrollView, px.PxVirtualList, px.PxChatLog} <= {
        type(node) for node in gallery().root.walk()
    }


def test_in_each_theme_it_fits_draws_at_once_and_then_rests():
    canvas = gallery()
    with px.PxOffscreen(320, 180) as target:
        for name in ("Light", "Pixel", "Dark"):
            click(text_node(canvas.find("theme"), name))
            assert canvas.theme.name == name.lower() and box(canvas.find("start"))[2:] == pytest.approx((1256, 696))
            for opener in ("homeland", "abandon", "draught"):
                click(canvas.find(opener))
                for _ in range(3):
                    canvas.update(0.5)
                target.draw(canvas)
                canvas.update(0.5)
                target.draw(canvas)
                assert 1 <= canvas.stats.draw_calls <= 3
                assert (canvas.stats.nodes_laid_out, canvas.stats.bytes_uploaded) == (0, 0)
                canvas.input.close_modal()
                canvas.update(0)


@pytest.mark.parametrize("scale", [1, 2])
def test_layout_boxes_and_pixels_agree(scale):
    canvas = gallery()
    before = render(canvas, scale=scale)
    for name in ("start", "homeland", "name", "health"):
        (widget := canvas.find(name)).opacity = 0
        after = render(canvas, scale=scale)
        ys, xs = (after != before).any(axis=2).nonzero()
        assert np.divide((xs.min(), ys.min(), xs.max() + 1, ys.max() + 1), scale) == pytest.approx(box(widget), abs=1)
        before = after


def run_on_x(*arguments, dpi=96):
    with xvfb(2700, 1600, dpi) as environment:
        command = [sys.executable, __file__, str(dpi), *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_controller_drives_it_without_a_pointer():
    assert run_on_x() == "played"


@pytest.mark.parametrize("ratio", [1, 2])
def test_real_events_drive_it_before_and_after_a_resize(ratio):
    assert run_on_x(program("xdotool"), dpi=96 * ratio) == f"played at {ratio}x"


def play_by_pad():
    """pyglet's own Controller, over a made-up device."""
    from pyglet.input.base import Button, Controller, Device
    from pyglet.input.controller import Relation

    buttons = {name: Button(name) for name in ("a", "b", "dpup", "dpdown", "dpleft", "dpright", "rightshoulder")}

    class Pad(Device):
        def get_controls(self):
            return list(buttons.values())

    mapping = {name: Relation("button", index) for index, name in enumerate(buttons)}
    controller, canvas = Controller(Pad(None, "pad"), {**mapping, "name": "pad", "guid": "0"}), gallery()
    window, find = px.PxApp(canvas, controllers=[controller]).window, canvas.find

    def tap(names):
        for name in names.split():
            button = buttons.get(name) or buttons[f"dp{name}"]
            button.value, button.value = 1, 0
            canvas.update(0.02)

    def walk(direction, name):
        for _ in range(12):
            if canvas.input.focused in find(name).walk():
                return
            tap(direction)
        raise AssertionError(f"going {direction} ends on {canvas.input.focused}, not on {name}")

    tap("down right a")
    assert canvas.theme.name == "light"
    tap("left left")
    walk("down", "tabs")
    walk("down", "effects")
    tap("right right")
    assert find("effects").value == 55
    walk("down", "subtitles")
    tap("a")
    assert not find("subtitles").checked
    tap("left")
    walk("up", "homeland")
    tap("a down down a")
    assert find("homeland").value == "Ambermoor"
    tap("right rightshoulder")
    assert find("tabs").index == 1
    tap("down down down down")
    walk("right", "satchel")
    tap("b")
    assert not find("satchel").visible
    find("journal").focus()
    tap("rightshoulder" + " down" * 12 + " a")
    assert find("status").text == "You salute Mira of Blackhold." and find("heroes").visible_range[0] > 5
    window.close()
    print("played")


def play_by_hand(xdotool):
    canvas = gallery()
    app, find = px.PxApp(canvas), canvas.find
    window, ratio = app.window, app.window.get_framebuffer_size()[0] / canvas.size.x

    def xdo(*words):
        subprocess.run([xdotool, *map(str, words)], check=True, timeout=20)

    def to(node, x=0.5):
        return "mousemove", "--window", window._window, *(int(side * ratio) for side in at(node, x))

    def user():
        """Each step yields what must come true."""
        xdo("windowfocus", window._window, *to(find("oath")), "click", 1)
        yield lambda: not find("oath").checked
        xdo(
            *to(find("music"), 0.7),
            "mousedown",
            1,
            *to(find("music"), 0.01),
            "mouseup",
            1,
            "key",
            "Right",
            "Tab",
            "End",
        )
        yield lambda: (find("music").value, find("effects").value) == (5, 100)
        xdo(*to(find("name"), 0.9), "click", 1, "type", "!")
        yield lambda: find("name").text == "Ione Marsh!"
        xdo(*to(find("quests")), "click", 5)
        yield lambda: find("quests").scroll.y == 48
        xdo(*to(find("story"), 0.9), "click", 1, "key", "ctrl+End", "Return", "a", "b", "BackSpace")
        yield lambda: find("story").text.endswith("home.\na")
        xdo(*to(find("draught")))
        yield lambda: shown_texts(canvas.overlay) == ["Restores 20 health."]
        xdo("windowsize", window._window, int(800 * ratio), int(500 * ratio))
        yield lambda: canvas.size == (800, 500)
        xdo(*to(text_node(find("theme"), "Pixel")), "click", 1)
        yield lambda: canvas.theme.name == "pixel"
        xdo(*to(find("homeland")), "click", 1)
        yield lambda: find("homeland").is_open
        xdo(*to(text_node(canvas.overlay, "Blackfen")), "click", 1)
        yield lambda: find("homeland").value == "Blackfen"
        xdo(*to(find("abandon")), "click", 1, "key", "Escape")
        yield lambda: find("status").text == "Ione stays."
        xdo("key", "Return", "Right", "space")
        yield lambda: find("status").text == "Ione goes home."
        title = text_node(find("satchel"), "Satchel")
        xdo(*to(title), "mousedown", 1, *to(find("music")), "mouseup", 1)
        yield lambda: np.allclose(at(title), at(find("music")), atol=2)
        print(f"played at {ratio:g}x")
        app.stop()
        yield lambda: False

    steps, due = user(), [lambda: True, 0.0]

    def step(dt):
        if due[0]():
            due[:] = next(steps), time.monotonic() + 40
        assert time.monotonic() < due[1], f"line {due[0].__code__.co_firstlineno} never came true"

    app.run(step)


if __name__ == "__main__":
    set_dpi(sys.argv[1])
    play_by_hand(sys.argv[2]) if sys.argv[2:] else play_by_pad()
