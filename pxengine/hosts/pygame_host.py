"""A pygame or pygame-ce window, with OpenGL or without."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import pygame

from pxengine.core.errors import PxError
from pxengine.hosts import sdl
from pxengine.hosts.host import Box, Drawing, PxHost
from pxengine.hosts.pygame_events import Events, checked_controllers
from pxengine.hosts.pygame_picture import Picture

_CURSORS = {
    "default": "ARROW", "hand": "HAND", "text": "IBEAM", "crosshair": "CROSSHAIR", "help": "ARROW", "no": "NO",
    "wait": "WAIT", "wait_arrow": "WAITARROW", "size": "SIZEALL",
    **dict.fromkeys(("size_left_right", "size_left", "size_right"), "SIZEWE"),
    **dict.fromkeys(("size_up_down", "size_up", "size_down"), "SIZENS"),
    **dict.fromkeys(("size_up_left", "size_down_right"), "SIZENWSE"),
    **dict.fromkeys(("size_up_right", "size_down_left"), "SIZENESW"),
}  # fmt: skip


class PygameHost(PxHost):
    """The display, a `pygame.Window`, or any other surface, which is then drawn on as a software window is."""

    def __init__(self, window: Any, controllers: Any) -> None:
        self._controllers = checked_controllers(controllers)
        self.window = None if isinstance(window, pygame.Surface) else window
        # The display's surface is asked for each time, because `set_mode` may replace it.
        self._surface = None if self.window or window is pygame.display.get_surface() else window
        self._size: tuple[float, float] = (0, 0)  # kept, for when the window has closed
        self._picture: Picture | None = None
        self._own_cursor: Any = None
        self._took_text: bool | None = None  # while a field is edited, whether the game had text input on

    def on_attach(self) -> None:
        self._events = Events(self, self._controllers)

    def on_update(self, dt: float) -> None:
        self._events.repeat_key(dt)

    def process_event(self, event: Any) -> bool:
        if not isinstance(event, pygame.event.EventType):
            raise TypeError(f"event must be a pygame event, not {type(event).__name__}")
        if self.window is not None and getattr(event, "window", None) not in (None, self.window):
            return False
        link = self._link()
        link.refresh()
        used = self._events.process(event)
        link.sync()
        return used

    @property
    def _is_open(self) -> bool:
        if self._surface is not None:
            return True
        if self.window is None:
            return pygame.display.get_surface() is not None
        with suppress(pygame.error):
            return bool(pygame.display.get_init() and sdl.library().SDL_GetWindowFromID(self.window.id))
        return False

    @property
    def _has_opengl(self) -> bool:
        if self.window is not None:
            return bool(self.window.opengl)
        return self._surface is None and bool(self._screen().get_flags() & pygame.OPENGL) and not sdl.draws_for_itself()

    def _screen(self) -> Any:
        return self.window.get_surface() if self.window else self._surface or pygame.display.get_surface()

    def get_size(self) -> tuple[float, float]:
        if not self._is_open:
            pass
        elif self.window is not None:
            self._size = self.window.size
        else:  # with SCALED, SDL scales a software window's mouse to its surface
            self._size = pygame.display.get_window_size() if self._has_opengl else self._screen().get_size()
        return self._size

    def get_framebuffer_size(self) -> tuple[int, int]:
        if not self._is_open:
            return super().get_framebuffer_size()
        if self._has_opengl:
            return sdl.drawable_size(self.window.id if self.window else sdl.current_window())
        return self._screen().get_size()  # type: ignore[no-any-return]

    def gl_context(self) -> Hashable:
        return super().gl_context() if self.window is None or self.window.id == sdl.current_window() else None

    def px_present(self, drawing: Drawing) -> None:
        if not self._is_open:
            raise PxError("the pygame window has been closed; open another, and attach the canvas to that")
        if self._has_opengl:
            self._picture = None
            super().px_present(drawing)
        else:
            if self._picture is None or self._picture.context.closed:  # it may have been lost
                self._picture = Picture()
            screen = self._screen()
            self._picture.show(drawing, screen, screen.get_width() / max(self.get_size()[0], 1))

    def set_cursor(self, name: str | None) -> None:
        with suppress(pygame.error):  # the display has closed, or its driver has no cursors
            own = self._own_cursor or pygame.mouse.get_cursor()
            self._own_cursor = None if name is None else own
            pygame.mouse.set_cursor(own if name is None else getattr(pygame, f"SYSTEM_CURSOR_{_CURSORS[name]}"))

    def get_clipboard(self) -> str | None:
        return sdl.get_clipboard() if pygame.display.get_init() else None

    def set_clipboard(self, text: str) -> None:
        if pygame.display.get_init():
            sdl.library().SDL_SetClipboardText(text.encode(errors="replace"))

    def set_caret(self, box: Box | None) -> None:
        if not self._is_open or not pygame.display.get_init():
            return
        if box is None:
            if self._took_text is False:
                pygame.key.stop_text_input()
            self._took_text = None
            return
        pygame.key.set_text_input_rect(pygame.Rect(*map(round, box)))  # pygame allows for SCALED
        if self._took_text is None:
            self._took_text = bool(sdl.library().SDL_IsTextInputActive())
            pygame.key.start_text_input()

    def end_composition(self) -> None:
        if pygame.display.get_init() and sdl.library().SDL_IsTextInputActive():
            pygame.key.stop_text_input()
            pygame.key.start_text_input()
