"""The few things that pygame doesn't tell, asked of the SDL that it has loaded."""

from __future__ import annotations

import ctypes
import sys
from functools import cache
from typing import Any

from pxengine.core.errors import warn_once
from pxengine.gpu.framebuffer import Framebuffer


@cache
def library() -> Any:
    # Elsewhere than on Windows, a module's handle also reaches the libraries that it uses.
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else sys.modules["pygame.base"].__file__)
    for name in ("SDL_GetClipboardText", "SDL_GL_GetCurrentWindow", "SDL_GetRenderer", "SDL_GetWindowFromID"):
        getattr(sdl, name).restype = ctypes.c_void_p
    sdl.SDL_GetRenderer.argtypes = sdl.SDL_GetWindowID.argtypes = [ctypes.c_void_p]
    sdl.SDL_GL_GetDrawableSize.argtypes = [ctypes.c_void_p] * 3
    sdl.SDL_GetTouchDeviceType.argtypes = [ctypes.c_int64]
    return sdl


def draws_for_itself() -> bool:
    """Whether pygame has a software window. SDL may show it through an OpenGL context that is not the game's."""
    pygame = sys.modules.get("pygame")
    if pygame is None or not pygame.display.get_init():
        return False
    window = library().SDL_GL_GetCurrentWindow()
    return bool(window and library().SDL_GetRenderer(window))


def warn_if_software() -> None:
    """With no `attach`, a draw goes to OpenGL's window, which a plain pygame game doesn't have."""
    pygame = sys.modules.get("pygame")
    screen = pygame and not Framebuffer.in_use and pygame.display.get_surface()
    if pygame and screen and not screen.get_flags() & pygame.OPENGL:
        warn_once("software", "a canvas shows in a pygame window without OPENGL only after canvas.attach(screen)")


def current_window() -> int:
    """The id of the window whose OpenGL context is current, or 0."""
    window = library().SDL_GL_GetCurrentWindow()
    return int(library().SDL_GetWindowID(window)) if window else 0


def drawable_size(window_id: int) -> tuple[int, int]:
    """In device pixels."""
    width, height = ctypes.c_int(), ctypes.c_int()
    library().SDL_GL_GetDrawableSize(library().SDL_GetWindowFromID(window_id), *map(ctypes.byref, (width, height)))
    return width.value, height.value


def is_trackpad(touch_id: int) -> bool:
    """Its fingers are reported like a screen's, though they point at nothing."""
    return bool(library().SDL_GetTouchDeviceType(touch_id) > 0)


def get_clipboard() -> str:
    """pygame and pygame-ce each have their own way to this, and pygame's differs between systems."""
    text = ctypes.c_char_p(library().SDL_GetClipboardText())
    try:
        return (text.value or b"").decode(errors="replace")
    finally:
        library().SDL_free(text)
