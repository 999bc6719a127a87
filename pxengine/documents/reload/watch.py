"""`PxWatch` and `watch`."""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Callable
from typing import Any

import pxengine as px
from pxengine.core.errors import PxError, log
from pxengine.documents.reload import jobs
from pxengine.documents.reload.notifier import Notifier, folders_of
from pxengine.documents.reload.sources import stale
from pxengine.kernel import roles
from pxengine.kernel.flags import RELOADS

_MAX_SHOWN = 1200  # characters of an error


class _Polls(list[Callable[[], None]]):
    """What a node with the role `RELOADS` has attached. The kernel lets go of it when the node is destroyed."""

    def px_reload(self) -> None:
        for poll in tuple(self):
            poll()


def _poll_with(node: px.PxNode2D, poll: Callable[[], None]) -> _Polls:
    """Have `poll()` called at the start of each update of the node's canvas."""
    polls: _Polls = roles.attached(node.px_row, RELOADS) or _Polls()
    polls.append(poll)
    roles.attach(node.px_row, RELOADS, polls)
    return polls


class PxWatch:
    """Reloads a node's files when they are saved, during `canvas.update`. `watch` makes one.

    It ends when the node is destroyed or collected, whether or not you keep it.
    """

    def __init__(self, node: px.PxNode2D, find: Callable[[Any, jobs.Jobs], jobs.Jobs]) -> None:
        self._node, self._find = weakref.ref(node), find
        self._jobs = find(node, {})
        self._notifier = Notifier()
        self._banner: weakref.ref[px.PxNode2D] | None = None
        self._follow()
        # The node may be collected, or destroyed while the game still holds it. These run at exit too.
        self._endings = [weakref.finalize(each, self._notifier.stop) for each in (node, _poll_with(node, self._poll))]

    @property
    def error(self) -> PxError | None:
        """Why a file's last save couldn't be used, as shown on screen; None if all is well."""
        return next((job.error for job in self._jobs.values() if job.error is not None), None)

    @property
    def active(self) -> bool:
        """Whether files are still being watched."""
        return all(ending.alive for ending in self._endings)

    def stop(self) -> None:
        """End the watching and its thread, and take any error off the screen."""
        for ending in self._endings:
            ending()
        self._jobs = {}
        self._show(None)
        node = self._node()
        polls = None if node is None or node.destroyed else roles.attached(node.px_row, RELOADS)
        if node is not None and polls and self._poll in polls:
            polls.remove(self._poll)
            roles.set_role(node.px_row, RELOADS, bool(polls))

    def _follow(self) -> None:
        self._notifier.follow(folders_of(path for job in self._jobs.values() for path in job.loaded.stamps))

    def _poll(self) -> None:
        if self._notifier.stirred.is_set() and self.active and (node := self._node()) is not None:
            self._notifier.stirred.clear()
            self._look(node)

    def _poll_banner(self) -> None:
        """The error stays on screen only while the node does."""
        node = self._node()
        self._show(node.canvas if node is not None and self.active else None)

    def _look(self, node: px.PxNode2D) -> None:
        """Reload what has changed."""
        for job in self._jobs.values():
            if stale(job.loaded.stamps):
                job.error = None
                try:
                    job.run(node)
                except PxError as error:
                    job.error = _detached(error)
                    log.warning("%s", job.error)
        self._jobs = self._find(node, self._jobs)
        self._follow()
        self._show(node.canvas)

    def _show(self, canvas: px.PxCanvas2D | None) -> None:
        """Put the error, if there is one, on that canvas."""
        message = "" if canvas is None or self.error is None else str(self.error)[:_MAX_SHOWN]
        banner = self._banner() if self._banner else None
        if banner is not None and not banner.destroyed:
            if banner.data == message and banner.canvas is canvas:
                return
            banner.destroy()
        self._banner = None
        if canvas and message:
            self._banner = weakref.ref(banner := canvas.overlay.add(_banner(message)))
            _poll_with(banner, self._poll_banner)


def _detached(error: PxError) -> PxError:
    """A copy with no traceback, whose frames would keep the scene alive."""
    return type(error)(*error.args)


def _banner(message: str) -> px.PxNode2D:
    return px.PxColumn(
        px.PxTextNode("Not reloaded. This is the last good version.", font_size=13, color="#ffb4b4"),
        px.PxTextNode(message, font_size=15, width="grow", max_lines=12, system_fallback=not message.isascii()),
        name="reload_error",
        data=message,
        dock="top-wide",
        margin=12,
        padding=(14, 10),
        gap=4,
        radius=8,
        color="#4a1218f2",
        border_width=1,
        border_color="#e5484d",
        shadow_blur=12,
        y_up=False,
        layout_direction="ltr",
        z_index=2**31 - 1,
    )


def watch(node: px.PxNode2D) -> PxWatch:
    """Reload the scenes, themes, fonts, images, sheets, maps and effects in a subtree when their files are saved.

    It is for development: it walks the subtree about once a second, to find what you have added.
    """
    if not isinstance(node, px.PxNode2D):
        raise TypeError(f"node must be a node, such as canvas.root, not {reprlib.repr(node)}")
    return PxWatch(node, jobs.in_tree)
