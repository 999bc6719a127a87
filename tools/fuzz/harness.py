"""What the fuzzers share. Each is a script that needs `pip install atheris`, and takes libFuzzer's flags:

python tools/fuzz/fonts.py bmfont -max_total_time=60
"""

from __future__ import annotations

import contextlib
import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

_FLAGS = ("-max_total_time=40", "-timeout=10", "-rss_limit_mb=2048", "-max_len=8192")  # the command line overrides


class Target(NamedTuple):
    """`read(data, folder)` may write to the scratch folder, and may raise only `PxAssetError`."""

    read: Callable[[bytes, Path], object]
    seeds: Iterable[bytes]


def instrumented() -> Any:
    """A `with` block in which to import the code under test, so that coverage guides the search."""
    return atheris.instrument_imports(include=["pxengine"])


def run(targets: Mapping[str, Target]) -> None:
    """Fuzz the target that the command line names. A failing input is saved in the temporary folder."""
    from pxengine.core.errors import PxAssetError

    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"usage: {sys.argv[0]} {'|'.join(targets)} [libFuzzer flags] [saved input]")
    (read, seeds), rest = targets[sys.argv[1]], sys.argv[2:]
    folder = Path(tempfile.mkdtemp(prefix="pxengine-fuzz-"))  # libFuzzer exits without unwinding, so this stays
    corpus, scratch = folder / "corpus", folder / "scratch"
    corpus.mkdir()
    scratch.mkdir()
    for n, seed in enumerate(seeds):
        (corpus / f"seed-{n}").write_bytes(seed)
    logging.disable(logging.WARNING)
    warnings.simplefilter("error", RuntimeWarning)  # numpy's overflows and NaNs

    def one(data: bytes) -> None:
        with contextlib.suppress(PxAssetError):
            read(data, scratch)

    inputs = [str(corpus)] if all(argument.startswith("-") for argument in rest) else []
    atheris.Setup([sys.argv[0], *_FLAGS, f"-artifact_prefix={folder}{os.sep}", *rest, *inputs], one)
    atheris.Fuzz()
