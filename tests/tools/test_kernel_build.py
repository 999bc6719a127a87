"""Building and choosing the compiled kernel, on a checkout whose kernel is two small modules."""

import importlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT, module, unavailable

LOW = "import cython\n\n@cython.cfunc\ndef step(n: int) -> int:\n    return n + 1\n"
HIGH = "from pxengine.kernel.low import step\n\ndef answer() -> int:\n    return step(41)\n"
COPIED = """pyproject.toml README.md LICENSE .gitignore tools/dev.py
pxengine/__init__.py pxengine/__init__.pyi pxengine/core/__init__.py pxengine/core/importing.py
pxengine/core/errors.py pxengine/gpu/layouts.py pxengine/kernel/__init__.py pxengine/kernel/loading.py"""
REPORT = """
import sys, pxengine as px
from pxengine.kernel import high, low
assert high.__file__.endswith(".py") == low.__file__.endswith(".py") == ("cython" in sys.modules) != px.compiled
print(px.compiled, high.answer())
"""


@pytest.fixture
def tools(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return lambda name: importlib.import_module(f"kernel_build.{name}")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path / "a checkout"
    shutil.copytree(ROOT / "tools/kernel_build", root / "tools/kernel_build")
    for name in COPIED.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, root / name)
    for name, source in {"low": LOW, "high": HIGH, "flags": ""}.items():
        (root / f"pxengine/kernel/{name}.py").write_text(source)
    for name in ("PXENGINE_KERNEL", "CFLAGS", "LD_PRELOAD"):
        monkeypatch.delenv(name, raising=False)
    return root


@pytest.fixture
def compiler(tools):
    return tools("compilers").system_compiler() or unavailable("there is no C compiler")


def python(folder, *words, **environment):
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"} | environment
    return subprocess.run([sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True)


def report(folder, **environment):
    done = python(folder, "-c", REPORT, **environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), done.stderr


def unpacked_wheel(checkout, **environment):
    module("hatchling")
    done = python(checkout, "-m", "hatchling", "build", "-t", "wheel", **environment)
    assert done.returncode == 0, done.stderr
    (wheel,) = checkout.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(checkout.parent / "site")
    return wheel.name, checkout.parent / "site"


def test_a_stale_module_is_never_run(checkout, compiler):
    assert report(checkout)[0] == "False 42"
    assert python(checkout, "tools/dev.py", "build").returncode == 0 and not (checkout / ".venv").exists()
    assert report(checkout) == ("True 42", "")
    assert report(checkout, PXENGINE_KERNEL="python") == ("False 42", "")
    assert python(checkout, "tools/dev.py", "build").stderr == ""

    (checkout / "pxengine/kernel/low.py").write_text(LOW.replace("+ 1", "+ 2"))
    answer, warning = report(checkout)
    assert answer == "False 43" and warning.count("\n") == 1 and "dev.py build" in warning
    assert "high" not in python(checkout, "tools/dev.py", "build").stderr
    assert report(checkout) == ("True 43", "")

    (checkout / "pxengine/kernel/high.py").write_text(HIGH + "\ndef broken() -> None:\n    step(1, 2)\n")
    failed = python(checkout, "tools/dev.py", "build")
    assert failed.returncode == 1 and "high.py:7" in failed.stderr
    assert report(checkout)[0] == "False 43"


@pytest.mark.parametrize("changed", ["pxengine/gpu/layouts.py", "pxengine/kernel/new.py", "tools/kernel_build/new.py"])
def test_any_input_makes_the_build_stale(checkout, compiler, changed):
    python(checkout, "tools/dev.py", "build")
    assert report(checkout)[0] == "True 42"
    with (checkout / changed).open("a") as file:
        file.write("SOMETHING = 1\n")
    assert report(checkout)[0] == "False 42"


def test_only_what_an_edit_reaches_is_compiled_again(checkout, tools, tmp_path, monkeypatch):
    def compiled(root=checkout):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        ran.clear()
        modules.compile_kernel(root, folder, target, compilers.Compiler(("cc",), "1"))
        return sorted(ran)

    def pretend(name, command, folder, environment=None):
        made = command[-1].replace(".py", ".c")
        (folder / made).write_text(name)
        ran.append(Path(made).name)

    modules, compilers, ran = tools("modules"), tools("compilers"), []
    target = compilers.Python("linux", "3", ".so", (), None)
    monkeypatch.setattr(modules, "_run", pretend)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert len(compiled()) == 6
    assert compiled(shutil.copytree(checkout, tmp_path / "another")) == []
    (checkout / "pxengine/kernel/low.py").write_text(LOW.replace("+ 1", "+ 2"))
    assert compiled() == ["low.c", "low.so"]
    (checkout / "pxengine/kernel/low.py").write_text(LOW.replace("-> int", "-> float"))
    assert compiled() == ["high.c", "high.so", "low.c", "low.so"]
    monkeypatch.setenv("CFLAGS", "-fsanitize=address")
    assert compiled() == ["_shared.so", "high.so", "low.so"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(checkout / "LICENSE"))  # a cache that can't be written
    assert len(compiled()) == 6


def test_a_wheel_is_compiled_for_this_python(checkout, compiler):
    name, site = unpacked_wheel(checkout)
    assert f"-cp3{sys.version_info.minor}-" in name and report(site) == ("True 42", "")


def test_a_compiler_that_fails_gives_a_plain_wheel_that_says_so(checkout, compiler):
    name, site = unpacked_wheel(checkout, CFLAGS="--no-such-flag")
    answer, warning = report(site)
    assert name.endswith("-py3-none-any.whl") and answer == "False 42"
    assert warning.count("\n") == 1 and "The compiler failed" in warning and "--force-reinstall" in warning


@pytest.mark.skipif(sys.platform == "win32", reason="Visual Studio is found without the PATH")
def test_zig_is_asked_for_only_where_it_would_help(checkout, compiler, tools, monkeypatch):
    module("hatchling")
    ask = "from hatchling.build import get_requires_for_build_wheel as requires; print(requires())"
    assert python(checkout, "-c", ask).stdout == "[]\n"
    assert "ziglang" in python(checkout, "-c", ask, PATH="/nowhere", CC="").stdout

    compilers = tools("compilers")
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setattr(compilers.sysconfig, "get_path", lambda name: str(checkout))
    assert not compilers.needs_zig()
    with pytest.raises(compilers.MissingToolError, match="apt install python3-dev"):
        compilers.this_python()


def test_a_mistyped_switch_is_refused(checkout):
    assert "must be 'python' or unset, not 'plain'" in python(checkout, "-c", REPORT, PXENGINE_KERNEL="plain").stderr
