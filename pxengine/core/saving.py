"""Writing files so that nothing is lost: a path always holds its old file or its new one, whole."""

from __future__ import annotations

import errno
import hashlib
import itertools
import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

from pxengine.core.errors import PxAssetError
from pxengine.core.files import patiently


def write_files(contents: Mapping[Path, bytes], check: Callable[[Path], object] | None = None) -> None:
    """Replace files in order, making folders as needed. If any fails, every one is as it was.

    Links are followed and permissions kept. `check` is given each new file, under another name, and may refuse it.
    """
    targets = {_writable(path): data for path, data in contents.items()}
    drafts = {path: _scratch(path, "new") for path in targets}
    backups = {path: _scratch(path, "old") for path in targets if path.exists()}
    placing = []
    try:
        for path, data in targets.items():
            _write(drafts[path], data, like=path)
            if check:
                check(drafts[path])
        for path, backup in backups.items():
            patiently(shutil.copy2, path, backup)
            _copy_owner(path, backup)
        for path in targets:
            placing.append(path)
            patiently(os.replace, drafts[path], path)
    except BaseException:
        for path in (path for path in placing if not drafts[path].exists()):
            if path in backups:
                patiently(os.replace, backups.pop(path), path)  # if this fails too, the backup stays
            else:
                path.unlink(missing_ok=True)
        raise
    finally:
        _remove(*drafts.values(), *backups.values())


class Saving:
    """A `with` block that saves one file, and the side files that it names.

    A side file is never overwritten or deleted: a renamed copy of the file, or a reader of its last version, may
    need it. So replacing the file itself is the one step that changes anything.
    """

    def __init__(self, path: Path) -> None:
        self._given, self.path = path, _writable(path)
        self.sides: list[Path] = []
        self._made: list[Path] = []
        self._data: bytes | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure and not (self._data and _holds(self.path, self._data)):  # Ctrl-C may come once all is done
            _remove(*self._made)

    def beside(self, ending: str, data: bytes) -> str:
        """Write `STEM.ending`, or if that holds something else, a file named for its content. Return its name."""
        label, _, suffix = f"{self.path.stem}.{ending}".rpartition(".")
        digest = hashlib.sha256(data).hexdigest()[:10]
        marks = itertools.chain(("", f".{digest}"), (f".{digest}-{n}" for n in itertools.count(2)))
        name = next(name for mark in marks if self._take(name := f"{label}{mark}.{suffix}", data))
        self.sides.append(self.path.with_name(name))
        return name

    def _take(self, name: str, data: bytes) -> bool:
        side, by_link = self.path.with_name(name), self._given.with_name(name)
        if os.path.lexists(by_link) and not _holds(by_link, data):  # a load through a link looks there first
            return False
        side.parent.mkdir(parents=True, exist_ok=True)
        try:
            side.touch(exist_ok=False)  # of two saves at once, one gets the name
        except FileExistsError:
            return _holds(side, data)
        draft = _scratch(side, "new")
        self._made += [side, draft]
        _write(draft, data, like=self.path)
        patiently(os.replace, draft, side)
        return True

    def finish(self, data: bytes, load: Callable[[Path], object], refusal: type[Exception] = ValueError) -> None:
        """Put the file in place, unless `load` refuses it: so a save knows every limit that its loader has."""

        def check(draft: Path) -> None:
            try:
                load(draft)
            except PxAssetError as error:
                cause = str(error).removeprefix(f"{draft}: ")
                raise refusal(f"{self._given} was not saved, as it could not be loaded again: {cause}") from None

        self._data = data
        write_files({self.path: data}, check)


def _writable(given: Path) -> Path:
    """The file that `given` leads to. Replacing a file asks only its folder's leave, so its own is asked here."""
    path = Path(os.path.realpath(given))
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "this is a folder", str(given))
    if os.path.lexists(path) and not path.is_file():
        raise OSError(errno.EINVAL, "this is not an ordinary file", str(given))
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only", str(given))
    return path


def _scratch(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.{suffix}")


def _write(path: Path, data: bytes, like: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as stream:
        with suppress(OSError):  # there is no such file yet, or the disk has no permissions
            _copy_owner(like, path)
            shutil.copymode(like, path)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _copy_owner(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(target, -1, (status := source.stat()).st_gid)
            os.chown(target, status.st_uid, -1)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.is_file() and path.stat().st_size == len(data) and patiently(path.read_bytes) == data
    except OSError:
        return False


def _remove(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
