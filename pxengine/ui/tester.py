"""`PxTester`."""

from __future__ import annotations

import math
import reprlib
from typing import Any

from pxengine.core import check
from pxengine.core.errors import PxError, suggest
from pxengine.core.vector import Vec2
from pxengine.input.dispatch import lineage
from pxengine.input.keys import chord
from pxengine.nodes.node import PxNode2D
from pxengine.text.translation import PxMessage
from pxengine.ui.description import PxDescription, outline

Target = str | PxNode2D
_FRAME = 1 / 60
_LISTED = 200  # lines of a failure
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class PxTesterError(PxError, LookupError, AssertionError):
    """A `PxTester` couldn't do as it was asked. The message lists what a player sees."""


class PxTester:
    """Works a canvas as a player would, finding things by what they show. It needs no window.

    A target is a node, or the name that `describe` gives, which may be a `tr` text; `role` tells apart things of one
    name. Each action sends real input, and then lets a frame pass. `str(tester)` lists what shows.
    """

    def __init__(self, canvas: Any) -> None:
        if not hasattr(canvas, "overlay"):
            raise TypeError(f"canvas must be a canvas, not {reprlib.repr(canvas)}")
        self._canvas, self._input = canvas, canvas.input

    def __str__(self) -> str:
        return "\n".join("  " * depth + _line(seen) for depth, _, seen in self._outline())

    def describe(self) -> list[PxDescription]:
        """Every widget and text that shows, in reading order. A text has the role `"text"`."""
        return [seen for _, _, seen in self._outline()]

    def get_all(self, name: str | None = None, *, role: str | None = None, value: object = ...) -> list[Any]:
        """The nodes that show and have this name, role and value, so far as those are given."""
        return [node for node, _ in self._matches(name, role, value)]

    def get(self, name: str | None = None, *, role: str | None = None, value: object = ...) -> Any:
        """The one such node. A widget is preferred to a text, and what is in an open modal to what is behind it."""
        found, modal = self._matches(name, role, value), self._input.modal
        found = [each for each in found if modal in lineage(each[0])] or found
        found = [each for each in found if each[1].role != "text"] or found
        if len(found) == 1:
            return found[0][0]
        wanted = (role or "thing") + ("" if name is None else f" named {name!r}")
        wanted += "" if value is ... else f" with the value {value!r}"
        if found:
            raise self._failure(f"more than one {wanted} shows: give a role or a value, or choose from get_all")
        raise self._failure(f"no {wanted} shows{suggest(name, {seen.name for seen in self.describe()} - {name})}")

    def click(self, target: Target, *, role: str | None = None, button: str = "left", clicks: int = 1) -> None:
        """Scroll the target into sight and click it. It fails if that is disabled, or if anything covers it."""
        clicks, node = check.integer("clicks", clicks, 1), self._node(target, role)
        if node.disabled:
            raise self._failure(f"{target!r} is disabled")
        point = self._point(node)
        self._input.px_mouse.last_press = None  # a player would have taken longer than a double click
        for _ in range(clicks):
            self._input.pointer_down(point, button)
            self._input.pointer_up(point, button)
        self.wait()

    def hover(self, target: Target, *, role: str | None = None) -> None:
        """Scroll the target into sight and rest the pointer on it."""
        self._point(self._node(target, role))
        self.wait()

    def drag(
        self, target: Target, to: Target | tuple[float, float], *, role: str | None = None, button: str = "left"
    ) -> None:
        """Drag from the middle of the target onto another, or by `(x, y)` canvas pixels."""
        other = self._node(to, None) if isinstance(to, (str, PxNode2D)) else check.point("to", to)
        start = self._point(self._node(target, role))
        end = _middle(other) if isinstance(other, PxNode2D) else start + other
        self._input.pointer_down(start, button)
        for part in (0.5, 1.0):
            self._input.pointer_move(start + (end - start) * part)
        self.wait(0.25)  # coming to rest, so that nothing is flung
        self._input.pointer_up(end, button)
        self.wait()

    def scroll(self, target: Target, notches: float, *, role: str | None = None) -> None:
        """Turn the wheel over the target; a positive number scrolls towards the top."""
        self._input.wheel(self._point(self._node(target, role)), 0, notches)
        self.wait()

    def type(self, text: str) -> None:
        """Type into what has the focus. It fails if nothing takes the text."""
        for index, line in enumerate(check.string("text", text).split("\n")):
            if index:
                self.press("enter")
            if line and not self._input.text(line):
                raise self._failure(f"nothing took the text {line!r}; the focus is on {self._input.focused!r}")
        self.wait()

    def press(self, *keys: str) -> None:
        """Press and release each key in turn, such as `"enter"` or `"ctrl+shift+z"`."""
        for key, modifiers in [chord("a key", each) for each in keys]:
            held: dict[str, Any] = dict.fromkeys(modifiers, True)
            self._input.key_down(key, **held)
            self._input.key_up(key, **held)
            self.wait()

    def gamepad(self, *buttons: str) -> None:
        """Press and release each button in turn, such as `"a"`, or a direction of the D-pad, such as `"down"`."""
        for button in buttons:
            if button in _DIRECTIONS:
                self._input.dpad(*_DIRECTIONS[button])
                self._input.dpad(0, 0)
            else:
                self._input.gamepad_down(button)
                self._input.gamepad_up(button)
            self.wait()

    def wait(self, seconds: float = _FRAME) -> None:
        """Let time pass, in frames of at most a sixtieth of a second."""
        frames = max(math.ceil(check.length("seconds", seconds) / _FRAME - 1e-9), 1)
        for _ in range(frames):
            self._canvas.update(seconds / frames)
        self._canvas.layout()

    def _outline(self) -> list[tuple[int, PxNode2D, PxDescription]]:
        self.wait(0)  # bindings catch up with the game
        return [entry for root in self._input.px_stage.roots for entry in outline(root)]

    def _matches(self, name: str | None, role: str | None, value: object) -> list[tuple[PxNode2D, PxDescription]]:
        name, role = check.optional(check.string)("name", name), check.optional(check.string)("role", role)
        name = str.__str__(name.in_locale(self._canvas.locale)) if isinstance(name, PxMessage) else name
        every = [(node, seen) for _, node, seen in self._outline() if role in (None, seen.role)]
        every = [(node, seen) for node, seen in every if value is ... or seen.value == value]
        named = [(node, seen) for node, seen in every if name in (None, seen.name)]
        return named or [(node, seen) for node, seen in every if isinstance(seen.value, str) and seen.value == name]

    def _node(self, target: Target, role: str | None) -> PxNode2D:
        if not isinstance(target, PxNode2D):
            return self.get(check.string("target", target), role=role)  # type: ignore[no-any-return]
        self.wait(0)
        if not self._input.px_stage.shows(target):
            raise self._failure(f"{target!r} doesn't show")
        return target

    def _point(self, node: PxNode2D) -> Vec2:
        """Move the pointer to where it reaches the node, and return that place."""
        path = lineage(node)
        for outer in path[1:]:
            if hasattr(outer, "max_scroll") or hasattr(outer, "max_zoom"):
                outer.scroll_to(node)  # type: ignore[attr-defined]
        point = _middle(node)
        if not all(0 <= at <= side for at, side in zip(point, self._canvas.size, strict=True)):
            raise self._failure(f"{node!r} is off the canvas, at {point}")
        self._input.pointer_move(point)
        hit, modal = self._input.hovered, self._input.modal
        reached = node in lineage(hit) or (not node.interactive and (hit is None or hit in path))
        if not reached or modal not in (None, *path):
            raise self._failure(f"{node!r} is out of reach: the pointer finds {hit or modal!r} there")
        return point

    def _failure(self, cause: str) -> PxTesterError:
        lines = str(self).splitlines()
        more = [f"and {len(lines) - _LISTED} more"] * (len(lines) > _LISTED)
        return PxTesterError("\n  ".join([f"{cause}\nThe player sees:", *(lines[:_LISTED] or ["nothing"]), *more]))


def _middle(node: PxNode2D) -> Vec2:
    return node.to_canvas(node.local_size / 2)  # type: ignore[no-any-return]


def _line(seen: PxDescription) -> str:
    value = "" if seen.value is None else f" = {reprlib.repr(seen.value)}"
    states = ", ".join(sorted(seen.states))
    return f"{seen.role} {seen.name!r}{value}" + (f" ({states})" if states else "")
