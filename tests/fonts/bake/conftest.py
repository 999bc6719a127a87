import os
import shlex
import sys
from pathlib import Path

import pytest

from pxengine.fonts.bake import binary

REAL = os.environ.get(binary.VARIABLE) or binary.on_path()


@pytest.fixture(autouse=True)
def no_installed_program(monkeypatch, tmp_path):
    monkeypatch.delenv(binary.VARIABLE, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.fixture
def stand_in(tmp_path):
    """The stand-in as a program, in a folder that is not on the PATH."""
    script = Path(__file__).with_name("stand_in.py")
    program = tmp_path / "some tools" / (binary.NAME + ".bat" * (os.name == "nt"))
    program.parent.mkdir()
    if os.name == "nt":
        program.write_text(f'@"{sys.executable}" "{script}" %*\n')
    else:
        program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(script)])} "$@"\n')
        program.chmod(0o755)
    return program


@pytest.fixture(params=["builtin", "stand-in", "real"])
def backend(request):
    """Keywords of `bake_font` that choose each back end."""
    if request.param == "real" and not REAL:  # no package has it, so it is optional even in CI
        pytest.skip(f"{binary.NAME} is neither on the PATH nor named in {binary.VARIABLE}")
    if request.param == "builtin":
        return {"backend": "builtin"}
    return {"backend": binary.NAME, "binary": REAL if request.param == "real" else request.getfixturevalue("stand_in")}


@pytest.fixture(scope="session")
def inter():
    import fontpkg_inter

    return fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf"
