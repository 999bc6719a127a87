"""The contexts that pyglet makes for the engine, with or without a display, and what to say when that fails."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import weakref
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from pxengine.core.errors import PxError
from pxengine.core.importing import importing
from pxengine.gpu import system

if sys.platform == "linux":
    _ADVICE = (
        "Install your GPU's driver, or Mesa's software one: `apt install libegl1 libgl1 libgl1-mesa-dri` "
        "(Debian, Ubuntu) or `dnf install mesa-libEGL mesa-libGL mesa-dri-drivers` (Fedora)."
    )
else:
    _ADVICE = "Update the graphics driver. In a virtual machine or over remote desktop, turn on 3D acceleration."

_ASK = (
    "Ask for a 3.3 core context before the window is made: `pygame.display.gl_set_attribute` and `glfw.window_hint` "
    "do that. If it is refused: "
)

_hidden_window: Any = None
_hidden_thread: threading.Thread | None = None
_handles: weakref.WeakKeyDictionary[Any, int | None] = weakref.WeakKeyDictionary()  # of pyglet's contexts
_forked = False


def _note_fork() -> None:
    global _forked
    _forked = "pyglet.gl" in sys.modules or system.was_used()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_note_fork)


def forked() -> bool:
    """Whether OpenGL was loaded by a process that this one was forked from."""
    return _forked


def refuse_if_forked() -> None:
    """A fork copies the driver but not its threads, and shares its connections, so any GL call may hang."""
    if _forked:
        raise PxError(
            "OpenGL can't be used in a process that was forked after it was loaded; "
            'start the process with multiprocessing.get_context("spawn")'
        )


def no_opengl(found: object, ours: object = True) -> PxError:
    """The error for a machine that can't give OpenGL 3.3. A context that is not `ours` may just have asked for less."""
    return PxError(f"pxengine needs OpenGL 3.3, but {found}. {'' if ours else _ASK}{_ADVICE}")


def wrong_thread() -> PxError:
    return PxError("the OpenGL context belongs to another thread; draw from the thread that made it")


def has_display() -> bool:
    """Whether a visible window can be opened."""
    import pyglet

    if pyglet.options["headless"]:
        return False
    if sys.platform != "linux":
        return True
    if not os.environ.get("DISPLAY"):
        return False
    if "pyglet.display.xlib" in sys.modules:
        return True
    try:  # a DISPLAY left over from a closed login is common on servers
        x11 = ctypes.CDLL("libX11.so.6")
    except OSError:
        return False
    x11.XOpenDisplay.restype = ctypes.c_void_p
    # The connection stays open: an X server resets when its last client leaves, and refuses the next meanwhile.
    return bool(x11.XOpenDisplay(None))


def load_gl() -> Any:
    """`pyglet.gl`. Headless mode can't be undone, so it is chosen only where there is no display."""
    refuse_if_forked()
    module = sys.modules.get("pyglet.gl")
    if module is not None:
        return module
    import pyglet

    if not has_display():
        pyglet.options["headless"] = True
    try:
        with importing():
            import pyglet.gl
            import pyglet.window
    except Exception as error:
        raise no_opengl(f"it could not be loaded ({type(error).__name__}: {error})") from error
    return sys.modules["pyglet.gl"]


def open_window(width: int, height: int, **options: Any) -> Any:
    """A pyglet window with an OpenGL 3.3 context, made current."""
    gl = load_gl()
    try:
        import pyglet.window

        bits = dict.fromkeys(("red_size", "green_size", "blue_size", "alpha_size"), 8)  # or EGL chooses 5-6-5
        config = gl.Config(major_version=3, minor_version=3, double_buffer=True, depth_size=24, **bits)
        return pyglet.window.Window(width, height, config=config, **options)
    except Exception as error:
        raise no_opengl(f"no such context could be made ({type(error).__name__}: {error})") from error


def _believed_current() -> Any:
    """The live context that pyglet last made current. It knows nothing of threads, nor of other libraries."""
    native = getattr(sys.modules.get("pyglet.gl"), "current_context", None)
    return None if native is None or native.canvas is None else native


def _believe(native: Any) -> None:
    if gl := sys.modules.get("pyglet.gl"):
        gl.current_context = native  # type: ignore[attr-defined]


def pyglet_context(handle: Hashable) -> Any:
    """pyglet's object for the current context, or None if that is not pyglet's."""
    native = _believed_current()
    if native is not None and native not in _handles:
        with switched(native):
            _handles[native] = system.current_handle()
    return native if native is not None and _handles[native] == handle else None


@contextmanager
def switched(native: Any) -> Iterator[None]:
    """Make one of pyglet's contexts current for a while, or the hidden one for None. If none was, it stays current."""
    before, had_one = _believed_current(), system.current_handle() is not None
    restore = system.release()
    _believe(None)  # or on Windows it may see no need to switch
    try:
        if native is None:
            use_hidden_window()
        else:
            native.set_current()
        yield
    finally:
        if had_one and (before is None or before.canvas is not None):
            restore()
            _believe(before)


def forget_if_hidden(native: Any) -> None:
    """A context has been lost. If it was the hidden one, another is made when one is next needed."""
    global _hidden_window
    if _hidden_window is not None and _hidden_window.context is native:
        window, _hidden_window = _hidden_window, None
        sys.modules["pyglet.app"].windows.add(window)  # `close` expects it there
        window.close()


def use_hidden_window() -> None:
    """Make current a context that belongs to no visible window. Call it while this thread has none."""
    global _hidden_window, _hidden_thread
    if _believed_current() is not None and threading.current_thread() is not (
        _hidden_thread or threading.main_thread()
    ):
        raise wrong_thread()
    if _hidden_window is None:
        _hidden_window, _hidden_thread = open_window(1, 1, visible=False), threading.current_thread()
        import pyglet.app

        pyglet.app.windows.discard(_hidden_window)  # or the event loop would wait for it to close
    if _hidden_thread is not threading.current_thread():
        raise wrong_thread()
    _believe(None)
    _hidden_window.switch_to()
