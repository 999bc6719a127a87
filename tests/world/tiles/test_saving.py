"""A save of a map or a sheet that is cut short leaves the earlier one whole."""

import errno
import itertools
import os
import signal

import pytest

import pxengine as px
from tests.support import module
from tests.world.tiles import made


def sheet(seed):
    return px.PxSpriteSheet.grid(made.noise(32, 16 * seed, seed), 16)


def tilemap(seed):
    result = px.PxTilemap(seed, 1, tilesets=[px.PxTileset(sheet(seed + n)) for n in range(seed)])
    result.add_layer().fill(0, 0, seed, 1, 1)
    return result


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("make", [sheet, tilemap])
@pytest.mark.parametrize("done", [False, True], ids=["before", "after"])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_ctrl_c_around_any_step(make, step, done, tmp_path, monkeypatch):
    make(1).save(tmp_path / "it.json")
    before, new, real = contents(tmp_path), make(2), getattr(os, step)
    for stop_at in itertools.count():
        calls = itertools.count()

        def interrupted(*arguments, calls=calls, stop_at=stop_at):
            stop = next(calls) == stop_at
            if done or not stop:
                real(*arguments)
            if stop:
                raise KeyboardInterrupt

        monkeypatch.setattr(os, step, interrupted)
        try:
            files = new.save(tmp_path / "it.json")
        except KeyboardInterrupt:
            assert contents(tmp_path) == before
        else:
            break
    assert stop_at >= 2 and contents(tmp_path) != before
    assert set(tmp_path.iterdir()) == {*files, *(tmp_path / name for name in before)}


@pytest.mark.parametrize("make", [sheet, tilemap])
def test_a_disk_that_fills_in_the_middle_of_a_file(make, tmp_path):
    resource = module("resource")
    make(1).save(tmp_path / "it.json")
    before, new, limits = contents(tmp_path), make(2), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError) as caught:
            new.save(tmp_path / "it.json")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert caught.value.errno == errno.EFBIG and contents(tmp_path) == before
