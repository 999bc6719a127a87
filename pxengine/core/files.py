"""Reading files as people really save them."""

from __future__ import annotations

import itertools
import os
import reprlib
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pxengine.core.errors import PxAssetError

Source: TypeAlias = str | os.PathLike[str] | Traversable  # what every loader takes
T = TypeVar("T")

MAX_FILE_BYTES = 512 << 20
_listener: ContextVar[Callable[[Traversable], object] | None] = ContextVar("listener", default=None)


def locate(source: Source) -> Traversable:
    """A path or an `importlib.resources` object, as something that can be opened."""
    if isinstance(source, (str, os.PathLike)):
        path = Path(os.path.expanduser(source))
        if os.path.exists(path):
            return path
        path = Path(str(path).replace("\\", "/"))
        return _walk(Path(path.anchor), path.parts[bool(path.anchor) :]) or Path(source)
    if isinstance(source, Traversable):
        return source
    raise TypeError(f"expected a path or an importlib.resources object, not {reprlib.repr(source)}")


def pinned(source: Source) -> Traversable:
    """The file, named so that a change of working folder doesn't lose it."""
    file = locate(source)
    return file.absolute() if isinstance(file, Path) else file


def folder_of(file: Traversable) -> Traversable:
    """The folder that holds `file`."""
    parent: Traversable | None = getattr(file, "parent", None)
    if parent is None:
        raise PxAssetError(file, "this resource has no folder in which to look for the files that it names")
    return parent


def find_beside(file: Traversable, reference: str) -> Traversable | None:
    """The file that `file` calls `reference`, or None.

    Backslashes and wrong letter case are forgiven. A path from another computer is tried by ever shorter tails.
    If `file` is a link, the folder of the file that it leads to is tried too.
    """
    text = reference.strip().replace("\\", "/")
    parts = tuple(part for part in text.split("/") if part not in ("", "."))
    folders = [folder_of(file)]
    if isinstance(file, Path) and os.path.islink(file):
        folders.append(Path(os.path.realpath(file)).parent)
    for skip, folder in itertools.product(range(max(0, len(parts) - 32), len(parts)), folders):
        found = _walk(folder, parts[skip:])
        if found is not None and found.is_file():
            return found
    return Path(text) if os.path.isabs(text) and os.path.isfile(text) else None


def _walk(at: Traversable, parts: tuple[str, ...]) -> Traversable | None:
    try:
        for part in parts:
            if part == ".." and not isinstance(at, Path):
                at = folder_of(at)
            elif (exact := at / part).is_file() or exact.is_dir():
                at = exact
            else:
                at = next(c for c in at.iterdir() if _folded(c.name) == _folded(part))
    except (OSError, ValueError, StopIteration):
        return None
    return at


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()  # macOS writes accents as separate characters


@contextmanager
def reporting_reads(listener: Callable[[Traversable], object]) -> Iterator[None]:
    """Tell `listener` of each file that this thread is about to read, so that live reload knows what to watch."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def read_bytes(file: Traversable, limit: int = MAX_FILE_BYTES) -> bytes:
    """The whole of `file`, which must be neither empty nor over `limit` bytes."""
    if (listener := _listener.get()) is not None:
        listener(file)
    too_large = PxAssetError(file, f"the file is larger than the limit of {limit:,} bytes")
    try:
        if not file.is_file():
            raise PxAssetError(file, "this is a folder, not a file" if file.is_dir() else "no such file")
        if isinstance(file, Path) and file.stat().st_size > limit:
            raise too_large
        with patiently(lambda: file.open("rb")) as stream:
            data = stream.read() if isinstance(file, Path) else stream.read(limit + 1)
    except (OSError, ValueError) as error:
        raise PxAssetError(file, f"can't be read: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > limit:
        raise too_large
    if not data:
        raise PxAssetError(file, "the file is empty")
    return data


def decode_text(data: bytes, file: object) -> str:
    """UTF-8, UTF-16 or UTF-32 as text; every line ending becomes a line feed."""
    import json

    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PxAssetError(file, "this is not Unicode text; save it as UTF-8", f"line {line}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(file: Traversable, limit: int = MAX_FILE_BYTES) -> str:
    """The text of `file`; see `decode_text`."""
    return decode_text(read_bytes(file, limit), file)


def parse_json(text: str, file: object, object_pairs_hook: Callable[[Any], Any] | None = None) -> Any:
    """`text` as JSON, with errors that give the line."""
    import json

    try:
        return json.loads(text, object_pairs_hook=object_pairs_hook)
    except json.JSONDecodeError as error:
        raise PxAssetError(file, f"not valid JSON: {error.msg}", f"line {error.lineno}, column {error.colno}") from None
    except (RecursionError, ValueError):
        raise PxAssetError(file, "the JSON is nested too deeply or holds too long a number") from None


def patiently(act: Callable[..., T], *arguments: object) -> T:
    """Windows refuses to replace a file while it is being read, and to open one while it is being replaced."""
    for _ in range(100 if os.name == "nt" else 0):
        try:
            return act(*arguments)
        except PermissionError:
            time.sleep(0.01)
    return act(*arguments)
