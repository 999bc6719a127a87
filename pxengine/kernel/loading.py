"""Chooses between the compiled kernel and its plain files. The build runs this file too, on its own."""

from __future__ import annotations

import os
import zlib
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

KERNEL = Path(__file__).parent
BUILT = KERNEL / "_built"
STAMP = BUILT / f"sources{EXTENSION_SUFFIXES[0]}.txt"  # in a checkout: the fingerprint of what was compiled
FAILURE = BUILT / "failure.txt"  # in a wheel that could not be compiled: why not
_BUILD_TOOL = KERNEL.parents[1] / "tools" / "kernel_build"  # only a checkout has it


def fingerprint() -> str:
    """Changes with any file that the compiled modules are made from."""
    paths = [*sorted(KERNEL.glob("*.py")), KERNEL.parent / "gpu" / "layouts.py", *sorted(_BUILD_TOOL.glob("*.py"))]
    return "".join(f"{zlib.crc32(path.read_bytes()):08x} {path.name}\n" for path in paths)


def is_built() -> bool:
    """Whether there are compiled modules for this Python and, in a checkout, for the sources as they are now."""
    if _BUILD_TOOL.is_dir():
        return STAMP.exists() and STAMP.read_text(encoding="utf-8") == fingerprint()
    return (BUILT / f"_shared{EXTENSION_SUFFIXES[0]}").exists()


def use_compiled() -> bool:
    """Whether to run the compiled modules. Warns if they are wanted and missing."""
    from pxengine.core.errors import PxError, log

    if choice := os.environ.get("PXENGINE_KERNEL"):
        if choice != "python":
            raise PxError(f"the environment variable PXENGINE_KERNEL must be 'python' or unset, not {choice!r}")
        return False
    if is_built():
        return True
    if _BUILD_TOOL.is_dir():
        cure = f"It has not been compiled since it last changed. Run: python {_BUILD_TOOL.parent / 'dev.py'} build"
    else:
        why = FAILURE.read_text(encoding="utf-8") if FAILURE.exists() else "It was not compiled for this Python."
        cure = f"{why} To compile it, install pxengine again with pip's --force-reinstall --no-cache-dir."
    log.warning("pxengine's kernel is running as plain Python, which is many times slower. %s", cure)
    return False
