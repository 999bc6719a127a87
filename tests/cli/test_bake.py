import errno
import io
import itertools
import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import fontpkg_inter
import pytest

from pxengine.cli import bake
from tests.support import ROOT

INTER = str(fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf")
PIXEL = str(ROOT / "fonts" / "pixel.ttf")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *words: (bake.main([*words, "-o", "out/ui", "--backend", "builtin"]), *capsys.readouterr())


def test_options_reach_the_atlas(run, tmp_path):
    (tmp_path / "de.txt").write_text("ä", encoding="utf-8")
    (tmp_path / "set.txt").write_text("0x5A")
    options = "--size 48 --pxrange 6 --type mtsdf --variation wght=700,opsz=14 --no-kerning --verify --preview"
    sets = "--chars A --chars V --charset U+61-62 --text de.txt --charset-file set.txt"
    status, out, err = run(INTER, *options.split(), *sets.split())
    document = json.loads((tmp_path / "out" / "ui.json").read_bytes())
    assert status == 0 and "warning" not in err
    assert "".join(chr(glyph["unicode"]) for glyph in document["glyphs"]) == " 0123456789AVZabä"
    assert [document["atlas"][key] for key in ("type", "size", "distanceRange")] == ["mtsdf", 48, 6]
    assert (document["name"], document["kerning"]) == ("Inter Bold", [])
    assert "mean soft IoU 0.99" in out and "worst U+" in out and "ui.preview.png" in out


def test_a_pixel_grid_is_reported_and_quiet_is_quiet(run):
    assert "pixel grid of 8" in run(PIXEL)[1]
    assert run(PIXEL, "-q") == (0, "", "")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([INTER, "--chars", "a中"], 1, "U+4E2D"),
        (["absent.ttf"], 1, "absent.ttf: no such file"),
        ([INTER, "--text", "absent.po"], 1, "absent.po"),
        ([INTER, "--size", "huge"], 2, "a number or auto"),
        ([INTER, "--size", "-3"], 2, "size must be"),
        ([INTER, "--variation", "700"], 2, "wght=700"),
        ([INTER, "--variation", "Weight=700"], 2, "did you mean 'wght'"),
        ([INTER, "--face", "3"], 2, "face"),
    ],
)
def test_failures_have_a_status_and_a_message(words, status, message, run, tmp_path):
    got, out, err = run(*words)
    assert (got, out) == (status, "") and message in err
    assert not list(tmp_path.iterdir())


def test_allowed_missing_characters_are_still_listed(run):
    status, _, err = run(INTER, "--chars", "a中", "--allow-missing")
    assert status == 0 and "warning: left out" in err and "U+4E2D" in err


def test_verify_fails_a_bake_that_is_too_coarse(run):
    status, _, err = run(INTER, "--chars", "&@", "--variation", "wght=100", "--size", "12", "--verify")
    assert status == 3 and "holes or specks in U+0026" in err and "would keep them" in err


def test_a_long_bake_shows_a_bar_even_on_an_ascii_terminal(run, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii", newline="")
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(bake, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    assert run(INTER, "--chars", "ab中", "--allow-missing")[0] == 0
    shown = terminal.buffer.getvalue().decode()
    assert f"\rglyphs    [{'#' * 30}] 2/2" in shown and "U+4E2D ?" in shown


def test_the_launcher_bakes_from_any_folder_and_says_what_to_install(tmp_path):
    words = [PIXEL, "-o", "a", "--chars", "x", "--backend", "builtin"]
    subprocess.run([sys.executable, ROOT / "tools" / "bake_font.py", *words], cwd=tmp_path, check=True)
    assert sorted(os.listdir(tmp_path)) == ["a.json", "a.png"]
    (tmp_path / "tools").mkdir()
    launcher = shutil.copy(ROOT / "tools" / "bake_font.py", tmp_path / "tools")
    bare = subprocess.run([sys.executable, "-I", "-S", launcher, *words], capture_output=True, text=True)
    assert bare.returncode == 1 and "pip install" in bare.stderr and "Traceback" not in bare.stderr


def fail_on_call(monkeypatch, owner, name, number, error):
    real, calls = getattr(owner, name), itertools.count(1)

    def failing(*arguments):
        if next(calls) == number:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("owner", "name", "number", "error", "status", "message"),
    [
        (os, "fsync", 2, FULL, 1, "no file was changed: [Errno 28] No space left"),
        (os, "replace", 2, FULL, 1, "no file was changed"),
        (bake._Console, "progress", 2, KeyboardInterrupt, 130, "interrupted"),
        *((os, "replace", number, KeyboardInterrupt, 130, "interrupted") for number in (1, 2)),
    ],
)
def test_a_full_disk_or_ctrl_c_leaves_earlier_output_whole(
    owner, name, number, error, status, message, run, tmp_path, monkeypatch
):
    assert run(PIXEL, "--chars", "x")[0] == 0
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    fail_on_call(monkeypatch, owner, name, number, error)
    got, out, err = run(PIXEL, "--chars", "yz")
    assert (got, out) == (status, "") and message in err
    assert {file: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before
