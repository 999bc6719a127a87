"""`PxScreenReader`."""

from __future__ import annotations

import reprlib
import sys
import time
from functools import partial
from typing import Any

from pxengine.core import check
from pxengine.core.errors import PxError
from pxengine.hosts import accessible

_INTERVAL = 0.1  # seconds between looks at the canvas, unless the focus has moved or the reader has acted


class PxScreenReader:
    """Shows a canvas to screen readers as `PxTester` sees it, and lets them work it.

    It needs `pxengine[accessibility]`. It does nothing until a reader connects, and then works during `canvas.update`.
    Keep it for as long as the window. On Windows and macOS, make it before the window shows, with the window's HWND
    or NSWindow as `handle`.
    """

    def __init__(self, canvas: Any, title: str = "pxengine", *, handle: Any = None) -> None:
        if not hasattr(canvas, "overlay"):
            raise TypeError(f"canvas must be a canvas, not {reprlib.repr(canvas)}")
        self._canvas, self._title = canvas, check.string("title", title)
        try:
            import accesskit
        except ImportError:
            raise PxError("screen readers need AccessKit: pip install pxengine[accessibility]") from None
        self._kit = accesskit
        self._tree: accessible.Tree | None = None  # while a reader is connected
        self._looked: tuple[float, object] = (0.0, None)  # when, and where the focus was
        self._adapter: Any = self._make_adapter(handle)
        self.set_window_focus(True)

    def _make_adapter(self, handle: Any) -> Any:
        # These are called on another thread, which would deadlock if it sent the tree.
        post, kit = self._canvas.post, self._kit
        activate, act = partial(post, self._connect), lambda request: post(partial(self._act, request))
        if sys.platform not in ("win32", "darwin"):
            return kit.unix.Adapter(activate, act, partial(post, self._disconnect))
        if handle is None:
            raise ValueError("on Windows and macOS, handle must be the window's HWND or NSWindow")
        make = kit.windows.SubclassingAdapter if sys.platform == "win32" else kit.macos.SubclassingAdapter.for_window
        return make(handle, activate, act)

    @property
    def connected(self) -> bool:
        """Whether a screen reader is listening."""
        return self._tree is not None

    def set_window_focus(self, focused: bool) -> None:
        """Say whether the window is the active one, as it is at first. Readers speak only for that."""
        focused = check.flag("focused", focused)
        if self._adapter is not None and sys.platform != "win32":
            tell = "update_view_focus_state" if sys.platform == "darwin" else "update_window_focus_state"
            _raise_events(getattr(self._adapter, tell)(focused))

    def close(self) -> None:
        """Take the canvas away from screen readers."""
        self._adapter = self._tree = None

    def _connect(self) -> None:
        if self._adapter is not None:
            self._tree, self._looked = accessible.Tree(self._kit, self._canvas, self._title), (0.0, None)
            self._follow(self._tree)

    def _disconnect(self) -> None:
        self._tree = None

    def _follow(self, tree: accessible.Tree) -> None:
        if tree is not self._tree:
            return
        self._canvas.post(partial(self._follow, tree))
        now, focus = time.monotonic(), self._canvas.input.focused
        if now - self._looked[0] >= _INTERVAL or focus is not self._looked[1]:
            self._looked = now, focus
            if (update := tree.changes()) is not None:
                _raise_events(self._adapter.update_if_active(lambda: update))

    def _act(self, request: Any) -> None:
        if self._tree is not None:
            self._looked = 0.0, None
            self._tree.act(request)


def _raise_events(queued: Any) -> None:
    if queued is not None:
        queued.raise_events()
