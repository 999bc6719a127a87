"""`canvas.input`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from pxengine.core import check
from pxengine.input.dispatch import Dispatcher, checked_node
from pxengine.input.filter import Filter
from pxengine.input.focus import MOVES, Focus
from pxengine.input.gamepad import Gamepad
from pxengine.input.keys import Keyboard, key_name
from pxengine.input.pointer import BUTTONS
from pxengine.input.pointers import Pointers
from pxengine.input.stage import Stage
from pxengine.nodes.node import PxNode2D


class Host(Protocol):
    """What a window lends to input."""

    def get_clipboard(self) -> str | None: ...
    def set_clipboard(self, text: str) -> None: ...
    def end_composition(self) -> None: ...


def _number(pointer: int) -> int:
    return check.integer("pointer", pointer, 0, 1 << 64)


def _names(key: str, code: str | None) -> tuple[str, str]:
    return key_name(key), key_name(key if code is None else check.string("code", code))


class PxInput:
    """Routes pointer, keyboard and gamepad events to the nodes of one canvas; it is `canvas.input`.

    `canvas.attach` feeds it a window's events, or you can feed it from any source. Each call returns whether the UI
    used the event, and so whether the game should ignore it.
    """

    def __init__(self, stage: Stage) -> None:
        self.px_stage = stage
        self.px_events = events = Dispatcher(stage, self)
        self.px_focus = Focus(events)
        self.px_pointers = Pointers(events, self.px_focus)
        self.px_mouse = self.px_pointers.mouse
        self._keyboard = Keyboard(events, self.px_focus, self.px_pointers)
        self._gamepad = Gamepad(events, self._keyboard)
        self.px_filter = Filter()
        self.px_host: Host | None = None
        self._clipboard = ""

    @property
    def enabled(self) -> bool:
        """False sends every event on to the game. The focus and any modals wait as they are."""
        return self.px_events.enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        self.px_events.enabled = check.flag("enabled", value)
        if not value:
            self.release_all()

    @property
    def clipboard(self) -> str:
        """The system's clipboard while a window is attached; otherwise one of the canvas's own."""
        text = None if self.px_host is None else self.px_host.get_clipboard()
        return self._clipboard if text is None else text

    @clipboard.setter
    def clipboard(self, value: str) -> None:
        self._clipboard = check.string("clipboard", value)
        if self.px_host is not None:
            self.px_host.set_clipboard(value)

    @property
    def hovered(self) -> PxNode2D | None:
        """The interactive node under the pointer, or None."""
        self.px_refresh_hover()
        return self.px_mouse.hovered[0] if self.px_mouse.hovered else None

    @property
    def captured(self) -> PxNode2D | None:
        """The node that gets all pointer events until the next release: the one pressed or dragged, or one you set.

        With several pointers down, it is that of the one that was last heard from.
        """
        self.px_settle()
        return self.px_pointers.active.holder()

    @captured.setter
    def captured(self, value: PxNode2D | None) -> None:
        self.px_pointers.active.capture(None if value is None else checked_node("captured", value))

    @property
    def cursor(self) -> str | None:
        """The shape that the pointer should have now, or None. An attached window is given it."""
        return self.px_filter.cursor(self.px_mouse.cursor())

    @property
    def focused(self) -> PxNode2D | None:
        """The node that keys go to, or None. Set it to None to give the keys back to the game."""
        self.px_settle()
        return self.px_focus.node

    @focused.setter
    def focused(self, value: PxNode2D | None) -> None:
        if value is None:
            self.px_focus.set(None)
        elif not self.px_focus.take(checked_node("focused", value)):
            raise ValueError(f"{value!r} can't take the focus: it must be focusable, enabled, and shown on this canvas")

    def px_holders(self) -> tuple[PxNode2D | None, PxNode2D | None]:
        """The nodes that have the focus and the pointer. Unlike the properties, this sends no event."""
        return self.px_focus.node, self.px_mouse.holder()

    @property
    def focus_visible(self) -> bool:
        """Whether to draw a focus ring: True from when keys or a gamepad work the focus until the next press."""
        return self.px_focus.visible

    @property
    def modal(self) -> PxNode2D | None:
        """The topmost open modal, or None."""
        self.px_settle()
        return self.px_events.trap

    def move_focus(self, direction: str) -> bool:
        """Go to the `next` or `previous` node in tree order, or the nearest `left`, `right`, `up` or `down`.

        Returns whether there was one. With no focus yet, it goes to the first (the last, for `previous`).
        """
        return self.px_focus.move(check.choice("direction", direction, MOVES))

    def open_modal(self, node: PxNode2D, *, light: bool = False) -> None:
        """Show `node` and keep all input inside it until it is closed, hidden or removed.

        A node with no parent is added to the overlay. A `light` modal, such as a menu, is also cancelled by a press
        outside it.
        """
        self.px_focus.open_modal(checked_node("node", node), check.flag("light", light))

    def close_modal(self, node: PxNode2D | None = None) -> None:
        """Hide a modal (the topmost by default), and give the focus back to where it was before it opened."""
        self.px_focus.close_modal(None if node is None else checked_node("node", node))

    def pointer_move(
        self, position: Any, *, shift: bool = False, ctrl: bool = False, alt: bool = False, pointer: int = 0
    ) -> bool:
        """A pointer is at a canvas point. Returns whether the UI used that.

        `pointer` is 0 for the mouse. Any other number is one touch, from its `pointer_down` to its `pointer_up`.
        """
        point, held = check.point("position", position), {"shift": shift, "ctrl": ctrl, "alt": alt}
        taken = not _number(pointer) and self.px_filter.pointer_move(point, **held)
        return taken or self._send("pointer", held, self.px_pointers.move, pointer, point)

    def pointer_down(
        self,
        position: Any,
        button: str = "left",
        *,
        shift: bool = False,
        ctrl: bool = False,
        alt: bool = False,
        pointer: int = 0,
    ) -> bool:
        """A button or a finger went down at a canvas point. Returns whether the UI used that."""
        point, button = check.point("position", position), check.choice("button", button, BUTTONS)
        held = {"shift": shift, "ctrl": ctrl, "alt": alt}
        taken = not _number(pointer) and self.px_filter.pointer_down(point, button, **held)
        return taken or self._send("pointer", held, self.px_pointers.down, pointer, point, button)

    def pointer_up(
        self,
        position: Any,
        button: str = "left",
        *,
        shift: bool = False,
        ctrl: bool = False,
        alt: bool = False,
        pointer: int = 0,
    ) -> bool:
        """A button or a finger came up. Returns whether the UI used that, which it did if it used the press."""
        point, button = check.point("position", position), check.choice("button", button, BUTTONS)
        held = {"shift": shift, "ctrl": ctrl, "alt": alt}
        taken = not _number(pointer) and self.px_filter.pointer_up(point, button, **held)
        return taken or self._send("pointer", held, self.px_pointers.up, pointer, point, button, release=True)

    def pointer_leave(self) -> None:
        """The pointer left the canvas. A press or a drag goes on until its release."""
        self.px_filter.pointer_leave()
        self.px_mouse.leave()

    def wheel(
        self,
        position: Any,
        dx: float = 0.0,
        dy: float = 0.0,
        *,
        shift: bool = False,
        ctrl: bool = False,
        alt: bool = False,
    ) -> bool:
        """The wheel turned by some notches; positive `dy` scrolls towards the top. Returns whether the UI used that."""
        point, dx, dy = check.point("position", position), check.coordinate("dx", dx), check.coordinate("dy", dy)
        held = {"shift": shift, "ctrl": ctrl, "alt": alt}
        taken = self.px_filter.wheel(point, dx, dy, **held)
        return taken or self._send("pointer", held, self.px_mouse.wheel, point, dx, dy)

    def key_down(
        self,
        key: str,
        *,
        shift: bool = False,
        ctrl: bool = False,
        alt: bool = False,
        repeat: bool = False,
        code: str | None = None,
    ) -> bool:
        """A key, such as `"a"`, `"tab"` or `"left"`, went down or repeats. Returns whether the UI used that.

        `code` names the key at the same place on a US keyboard; it is `key` unless you give it.
        """
        (key, code), held = _names(key, code), {"shift": shift, "ctrl": ctrl, "alt": alt}
        taken = self.px_filter.key_down(key, repeat=repeat, **held)
        return taken or self._send("keyboard", held, self._keyboard.down, key, bool(repeat), code)

    def key_up(
        self, key: str, *, shift: bool = False, ctrl: bool = False, alt: bool = False, code: str | None = None
    ) -> bool:
        """A key came up. Returns whether the UI used that, which it did if it used the press."""
        (key, code), held = _names(key, code), {"shift": shift, "ctrl": ctrl, "alt": alt}
        return self.px_filter.key_up(key, **held) or self._send(
            "keyboard", held, self._keyboard.up, key, code, release=True
        )

    def text(self, text: str) -> bool:
        """Text was typed, or committed by an input method. Returns whether the UI used that."""
        check.string("text", text)
        return self.px_filter.text(text) or self._send("keyboard", {}, self._keyboard.text, text)

    def compose(self, text: str, caret: int | None = None) -> bool:
        """An input method is composing `text`, with its caret at that index or the end. Returns whether the UI used it.

        Each call replaces the last. `text(...)` commits, and an empty string abandons it.
        """
        length = len(check.string("text", text))
        caret = length if caret is None else check.integer("caret", caret, 0, length)
        return self.px_filter.compose(text, caret) or self._send("keyboard", {}, self._keyboard.compose, text, caret)

    def gamepad_down(self, button: str) -> bool:
        """A button went down, by pyglet's name: `"a"`, `"b"`, `"start"`. Returns whether the UI used that."""
        return self._send("gamepad", {}, self._keyboard.down, "gamepad_" + check.string("button", button).lower())

    def gamepad_up(self, button: str) -> bool:
        """A button came up. Returns whether the UI used that, which it did if it used the press."""
        key = "gamepad_" + check.string("button", button).lower()
        return self._send("gamepad", {}, self._keyboard.up, key, release=True)

    def dpad(self, x: float, y: float) -> bool:
        """The D-pad is at -1, 0 or 1 on each axis, with y up. Returns whether the UI used that."""
        return self._gamepad.push("dpad", check.number("x", x), check.number("y", y))

    def stick(self, x: float, y: float) -> bool:
        """The stick is at -1 to 1 on each axis, with y up. Returns whether the UI used that."""
        return self._gamepad.push("stick", check.number("x", x), check.number("y", y))

    def release_all(self) -> None:
        """Forget the pointer and all that is held, with no click or drop: for when the window loses the focus."""
        self.px_filter.release_all()
        self.px_events.run(self._release_all)

    def _release_all(self) -> None:
        self._gamepad.release_all()
        self.px_pointers.release_all()
        self._keyboard.release_all()
        self.pointer_leave()

    def _send(
        self, source: str, held: dict[str, bool], handle: Callable[..., bool], *args: Any, release: bool = False
    ) -> bool:
        """Give a part an event from outside. A `release` is noted even while input is switched off."""
        events = self.px_events
        return events.run(lambda: (events.begin(source, **held) or release) and handle(*args))

    def px_click(self, node: PxNode2D) -> None:
        self._keyboard.click(node)

    def px_covers(self, point: Any) -> bool:
        """Whether a press at a canvas point would be the UI's."""
        return self.enabled and (self.modal is not None or self.px_stage.hit(point) is not None)

    def px_settle(self) -> None:
        """Let go of nodes that were hidden, removed or disabled."""
        self.px_focus.settle()
        self.px_pointers.settle()
        self._keyboard.settle()

    def px_refresh_hover(self) -> None:
        self.px_pointers.refresh_hover()

    def px_update(self, dt: float) -> None:
        self.px_events.time += dt
        focus = self.px_focus
        if self.px_pointers.busy or self._gamepad.repeating or focus.node or focus.modals:
            self.px_events.run(self._catch_up)

    def _catch_up(self) -> None:
        self._gamepad.repeat()
        self.px_refresh_hover()
