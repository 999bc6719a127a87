"""Taking input before a canvas's nodes get it, as the inspector does."""

from __future__ import annotations

from pxengine.core.vector import Vec2


class Filter:
    """Sees each call of `PxInput` first, with its arguments checked. True keeps the event from the UI and the game."""

    def cursor(self, otherwise: str | None) -> str | None:
        return otherwise

    def pointer_move(self, point: Vec2, **modifiers: bool) -> bool:
        return False

    def pointer_down(self, point: Vec2, button: str, **modifiers: bool) -> bool:
        return False

    def pointer_up(self, point: Vec2, button: str, **modifiers: bool) -> bool:
        return False

    def wheel(self, point: Vec2, dx: float, dy: float, **modifiers: bool) -> bool:
        return False

    def key_down(self, key: str, *, repeat: bool, **modifiers: bool) -> bool:
        return False

    def key_up(self, key: str, **modifiers: bool) -> bool:
        return False

    def text(self, text: str) -> bool:
        return False

    def compose(self, text: str, caret: int) -> bool:
        return False

    def pointer_leave(self) -> None:
        pass

    def release_all(self) -> None:
        pass
