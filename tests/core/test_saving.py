import itertools
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pxengine.core.files import read_bytes
from pxengine.core.saving import Saving, write_files


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_write_that_fails_at_any_point_leaves_what_was_there(tmp_path, monkeypatch, step, failure):
    real = getattr(os, step)
    for fail_at in range(3):
        (tmp_path / "a").write_bytes(b"old a")
        (tmp_path / "c").write_bytes(b"old c")

        def flaky(*arguments, calls=itertools.count(), fail_at=fail_at):  # noqa: B008
            if next(calls) == fail_at:
                raise failure
            return real(*arguments)

        monkeypatch.setattr(os, step, flaky)
        with pytest.raises(failure):
            write_files({tmp_path / name: b"new" for name in "abc"})
        assert contents(tmp_path) == {"a": b"old a", "c": b"old c"}


def test_a_read_only_file_is_refused_before_any_is_changed(tmp_path):
    write_files({tmp_path / name: b"old" for name in "ab"})
    (tmp_path / "b").chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_files({tmp_path / name: b"new" for name in "ab"})
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_a_file_that_is_held_open_is_replaced_or_nothing_is(tmp_path):
    """Windows refuses to replace it."""
    write_files({tmp_path / name: b"old" for name in "ab"})
    expected = b"new"
    with (tmp_path / "b").open("rb"):
        try:
            write_files({tmp_path / name: b"new" for name in "ab"})
        except PermissionError:
            expected = b"old"
    assert contents(tmp_path) == {"a": expected, "b": expected}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_permissions_are_kept_and_side_files_share_them(tmp_path):
    (path := tmp_path / "a.json").touch(0o600)
    with Saving(path) as saving:
        saving.finish(saving.beside("x.png", b"secret").encode(), read_bytes)
    assert {each.name: each.stat().st_mode & 0o777 for each in tmp_path.iterdir()} == {
        "a.json": 0o600,
        "a.x.png": 0o600,
    }


def test_ctrl_c_once_the_file_is_in_place_keeps_its_side_files(tmp_path):
    with pytest.raises(KeyboardInterrupt), Saving(tmp_path / "a.json") as saving:
        saving.finish(saving.beside("x.png", b"side").encode(), read_bytes)
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a.json": b"a.x.png", "a.x.png": b"side"}


def test_writers_and_readers_at_once_see_whole_files_with_their_own_side_files(tmp_path):
    def save_and_read(number):
        with Saving(tmp_path / "a") as saving:
            saving.finish(f"{number} {saving.beside('side.bin', bytes([number]) * 999)}".encode(), read_bytes)
        found, side = read_bytes(tmp_path / "a").decode().split()
        return read_bytes(tmp_path / side) == bytes([int(found)]) * 999

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(save_and_read, [n % 20 for n in range(80)]))
    assert not [name for name in os.listdir(tmp_path) if name.startswith(".")]
