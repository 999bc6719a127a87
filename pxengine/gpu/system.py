"""Which OpenGL context is current, asked of the system itself, so that it makes no difference who made it."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_void_p
from functools import cache
from typing import Any, Protocol

PROTOTYPE = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)  # the convention that GL is called by


class Api(Protocol):
    """GLX, EGL, WGL or CGL."""

    def context(self) -> int | None:
        """The handle of this thread's current context."""

    def address(self, name: str) -> int | None:
        """Where a GL function is. GLX and EGL have an answer for any name."""

    def release(self) -> Callable[[], object]:
        """Leave no context current. The result makes the same one current again, on the same window."""


def _bound(library: Any, name: str, arguments: int = 0) -> Any:
    """A function of pointers. It is a copy, since other libraries declare the same ones in their own way."""
    return PROTOTYPE(c_void_p, *[c_void_p] * arguments)((name, library))


class _Glx:
    def __init__(self) -> None:
        self._library = ctypes.CDLL("libGL.so.1")
        self.context = _bound(self._library, "glXGetCurrentContext")

    def address(self, name: str) -> Any:
        return _bound(self._library, "glXGetProcAddressARB", 1)(name.encode())

    def release(self) -> Callable[[], object]:
        parts = ("Display", "Drawable", "ReadDrawable", "Context")
        display, *binding = (_bound(self._library, f"glXGetCurrent{part}")() for part in parts)
        make_current = _bound(self._library, "glXMakeContextCurrent", 4)
        make_current(display, 0, 0, None)
        return lambda: make_current(display, *binding)


class _Egl:
    _DRAW, _READ = 0x3059, 0x305A

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libEGL.so.1")
        self.context = _bound(self._library, "eglGetCurrentContext")

    def address(self, name: str) -> Any:
        return _bound(self._library, "eglGetProcAddress", 1)(name.encode())

    def release(self) -> Callable[[], object]:
        display = _bound(self._library, "eglGetCurrentDisplay")()
        surface = _bound(self._library, "eglGetCurrentSurface", 1)
        binding = surface(self._DRAW), surface(self._READ), self.context()
        make_current = _bound(self._library, "eglMakeCurrent", 4)
        make_current(display, None, None, None)
        return lambda: make_current(display, *binding)


class _Wgl:
    def __init__(self) -> None:
        self._library = ctypes.CDLL("opengl32")
        self.context = _bound(self._library, "wglGetCurrentContext")

    def address(self, name: str) -> Any:
        # The library exports OpenGL 1.1, and the driver has the rest.
        return _exported(self._library, name) or _bound(self._library, "wglGetProcAddress", 1)(name.encode())

    def release(self) -> Callable[[], object]:
        binding = _bound(self._library, "wglGetCurrentDC")(), self.context()
        make_current = _bound(self._library, "wglMakeCurrent", 2)
        make_current(None, None)
        return lambda: make_current(*binding)


class _Cgl:
    def __init__(self) -> None:
        self._library = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
        self.context = _bound(self._library, "CGLGetCurrentContext")

    def address(self, name: str) -> Any:
        return _exported(self._library, name)

    def release(self) -> Callable[[], object]:
        context, make_current = self.context(), _bound(self._library, "CGLSetCurrentContext", 1)
        make_current(None)
        return lambda: make_current(context)


def _exported(library: Any, name: str) -> int | None:
    return ctypes.cast(getattr(library, name, None), c_void_p).value  # type: ignore[arg-type]


_KINDS: dict[str, tuple[Callable[[], Api], ...]] = {"win32": (_Wgl,), "darwin": (_Cgl,)}
_OURS = _KINDS.get(sys.platform, (_Glx, _Egl))


@cache
def _apis() -> list[Api]:
    found = []
    for kind in _OURS:
        with suppress(OSError):  # Linux may have only one of its two
            found.append(kind())
    return found


def was_used() -> bool:
    return _apis.cache_info().currsize > 0


def current_api() -> Api | None:
    for api in _apis():
        if api.context():
            return api
    return None


def current_handle() -> int | None:
    """What tells this thread's current context from others that exist now; None if there is none."""
    for api in _apis():
        if handle := api.context():
            return handle
    return None


def address(name: str) -> int | None:
    """Where a function of the current context is."""
    api = current_api()
    return None if api is None else api.address(name)


def release() -> Callable[[], object]:
    """Leave no context current. The result puts back the one that was, if any, in place of whichever is by then."""
    api = current_api()
    if api is None:
        return lambda: None
    again = api.release()

    def restore() -> None:
        release()  # a thread can't hold a GLX and an EGL context at once
        again()

    return restore
