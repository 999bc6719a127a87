"""A thread that says when files may have changed. It touches nothing else, so all reloading is on the main thread."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from pathlib import Path

from pxengine.core.errors import warn_once

LOOK_ANYWAY = 1.0  # seconds; some changes send no event, such as those on a network drive or in a replaced folder
_QUIET_MS = 40  # a save is several events, and is over when they stop for this long


def folders_of(files: Iterable[Path]) -> frozenset[Path]:
    """Folders are watched, since an editor that saves by renaming leaves another file under the name."""
    parents = {Path(name(file)).parent for file in files for name in (os.path.abspath, os.path.realpath)}
    return frozenset(parent for parent in parents if os.path.isdir(parent))


class Notifier:
    """Sets `stirred` after a change in any of the folders, and every `LOOK_ANYWAY` seconds."""

    def __init__(self) -> None:
        self.stirred = threading.Event()
        self._folders: frozenset[Path] | None = None
        self._running: tuple[threading.Thread, threading.Event] | None = None

    def follow(self, folders: frozenset[Path]) -> None:
        if folders != self._folders:
            self.stop()
            ending = threading.Event()
            thread = threading.Thread(target=self._run, args=(folders, ending), name="pxengine-watch", daemon=True)
            self._folders, self._running = folders, (thread, ending)
            thread.start()

    def stop(self) -> None:
        running, self._running, self._folders = self._running, None, None
        if running is not None:
            thread, ending = running
            ending.set()
            if thread is not threading.current_thread():  # the collector may run on it
                thread.join()

    def _run(self, folders: frozenset[Path], ending: threading.Event) -> None:
        import watchfiles

        try:
            for _ in watchfiles.watch(
                *folders,
                watch_filter=None,
                recursive=False,
                step=_QUIET_MS,
                debounce=400,
                stop_event=ending,
                rust_timeout=int(LOOK_ANYWAY * 1000),
                yield_on_timeout=True,
                raise_interrupt=False,
            ):
                self.stirred.set()
        except (OSError, RuntimeError) as error:
            warn_once("watch", f"files can't be watched ({error}), so live reload looks at them once a second")
        while not ending.wait(LOOK_ANYWAY):
            self.stirred.set()
