"""`canvas.input`."""

from __future__ import annotations

from typing import Protocol

from pxengine.core import check
from pxengine.input.dispatch import guarded
from pxengine.input.gamepad import Gamepad
from pxengine.input.stage import Stage


class Host(Protocol):
    """What a window lends to input."""

    def get_clipboard(self) -> str | None: ...
    def set_clipboard(self, text: str) -> None: ...


class PxInput(Gamepad):
    """Routes pointer, keyboard and gamepad events to the nodes of one canvas; it is `canvas.input`.

    `canvas.attach` feeds it a window's events, or you can feed it from any source. Each call returns whether the UI
    used the event, and so whether the game should ignore it.
    """

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._host: Host | None = None
        self._clipboard = ""

    @property
    def enabled(self) -> bool:
        """False sends every event on to the game. The focus and any modals wait as they are."""
        return self._enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        self._enabled = check.flag("enabled", value)
        if not value:
            self.release_all()

    @property
    def clipboard(self) -> str:
        """The system's clipboard while a window is attached; otherwise one of the canvas's own."""
        text = None if self._host is None else self._host.get_clipboard()
        return self._clipboard if text is None else text

    @clipboard.setter
    def clipboard(self, value: str) -> None:
        self._clipboard = check.string("clipboard", value)
        if self._host is not None:
            self._host.set_clipboard(value)

    @guarded
    def release_all(self) -> None:
        """Forget the pointer and all that is held, with no click or drop: for when the window loses the focus."""
        self._buttons.clear()
        self._keys.clear()
        self._pushed.clear()
        self._repeating = None
        self._let_go()
        self._deactivate()
        self.pointer_leave()

    def _update(self, dt: float) -> None:
        self._time += dt
        if self._present or self._repeating or self._focus or self._modals or self._holder():
            self._catch_up()

    @guarded
    def _catch_up(self) -> None:
        self._repeat()
        self._refresh_hover()
