"""Build products, named by a hash of all that they were made from, and shared by every checkout."""

from __future__ import annotations

import hashlib
import os
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

_KEPT_SECONDS = 14 * 24 * 3600


def cache_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return Path(home, "pxengine", "kernel")


def digest(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]


def fetch(key: str, destination: Path) -> bool:
    """Copy a product out, if it is there."""
    try:
        shutil.copy(cache_folder() / key, destination)
        os.utime(cache_folder() / key)
    except OSError:
        return False
    return True


def store(key: str, product: Path) -> None:
    with suppress(OSError):  # a read-only home only makes the next build slower
        cache_folder().mkdir(parents=True, exist_ok=True)
        replace(product, cache_folder() / key)


def prune() -> None:
    """Delete what no build has used lately."""
    with suppress(OSError):
        for path in cache_folder().iterdir():
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()


def replace(source: Path, destination: Path) -> None:
    """Copy in one step: another build may be reading the old file, or a program running it."""
    partial = destination.with_name(f"{uuid.uuid4().hex}.partial")
    shutil.copy(source, partial)
    partial.replace(destination)
