"""Finding a C compiler, and the command that makes an extension module with it."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

# The marker lists the machines that it has wheels for: asking for it on another would fail the install.
ZIGLANG = (
    "ziglang>=0.14; sys_platform in 'linux darwin win32' and platform_machine in 'x86_64 AMD64 aarch64 arm64 ARM64'"
)
# Cython's error paths make small functions look large.
_INLINING = ("--param=max-inline-insns-single=1000", "--param=inline-unit-growth=100")
# Signed integers wrap, and a * b + c is never fused, so that every machine computes the same layout.
_GNU_FLAGS = ("-shared", "-O3", "-DNDEBUG", "-fwrapv", "-ffp-contract=off", "-fno-strict-aliasing", "-w", *_INLINING)
_MSVC_FLAGS = ("/nologo", "/LD", "/MD", "/O2", "/DNDEBUG", "/fp:precise", "/w")
_SYSTEM_FLAGS = {"win32": ("-DMS_WIN64",), "darwin": ("-fPIC", "-Wl,-undefined,dynamic_lookup")}


class BuildError(Exception):
    """The kernel did not compile."""


class MissingToolError(BuildError):
    """This machine lacks something that compiling needs; the message says how to get it."""


class Python(NamedTuple):
    """The interpreter that modules are built for."""

    system: str  # as in sys.platform
    version: str
    suffix: str
    includes: tuple[Path, ...]
    library: Path | None  # only Windows links against one


class Compiler(NamedTuple):
    program: tuple[str, ...]
    version: str
    environment: dict[str, str] | None = None

    def command(self, python: Python, source: str, output: str) -> list[str]:
        """With the flags in CFLAGS after our own, so that they win."""
        flags = [*(f"-I{folder}" for folder in python.includes), *_words(os.environ.get("CFLAGS", ""))]
        inputs = [source, *([str(python.library)] if python.library else [])]
        if _is_msvc(self.program):
            return [*self.program, *_MSVC_FLAGS, *flags, *inputs, f"/Fe{output}"]
        return [
            *self.program,
            *_GNU_FLAGS,
            *_SYSTEM_FLAGS.get(python.system, ("-fPIC", "-fno-plt")),
            *flags,
            *inputs,
            "-o",
            output,
        ]


def this_python() -> Python:
    includes = tuple(dict.fromkeys(Path(sysconfig.get_path(name)) for name in ("include", "platinclude")))
    if not (includes[0] / "Python.h").exists():
        raise MissingToolError(
            f"Python's headers are not in {includes[0]}; install them "
            "(Debian and Ubuntu: apt install python3-dev; Fedora: dnf install python3-devel)."
        )
    name = f"python{sysconfig.get_config_var('py_version_nodot')}{sysconfig.get_config_var('abi_thread') or ''}.lib"
    library = Path(sys.base_prefix, "libs", name) if sys.platform == "win32" else None
    return Python(sys.platform, sys.version, EXTENSION_SUFFIXES[0], includes, library)


def needs_zig() -> bool:
    """Whether a C compiler is all that this machine lacks."""
    try:
        this_python()
    except MissingToolError:
        return False
    return system_compiler() is None


def find_compiler() -> Compiler:
    # Debian's pyconfig.h includes a file that only the system's own search path finds.
    return system_compiler() or zig("-idirafter", "/usr/include")


def system_compiler() -> Compiler | None:
    """The first that works: macOS has a `cc` even with no compiler installed, and Linux may have no C library."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text("#include <stdlib.h>\nint main(void) { return 0; }\n")
        for program, environment in _candidates():
            if _output([*program, "probe.c"], environment, folder) is not None:
                version = _output([*program, *([] if _is_msvc(program) else ["--version"])], environment)
                return Compiler(program, version or "", environment)
    return None


def zig(*flags: str) -> Compiler:
    """The C compiler of the `ziglang` package, for any processor of the target's family."""
    spec = find_spec("ziglang")
    program = spec and spec.origin and shutil.which("zig", path=Path(spec.origin).parent)
    if not program:
        raise MissingToolError("There is no C compiler; install gcc, clang or Visual Studio's, or pip install ziglang.")
    return Compiler((program, "cc", "-mcpu=baseline", "-s", *flags), _output([program, "version"]) or "")


def _candidates() -> Iterator[tuple[tuple[str, ...], dict[str, str] | None]]:
    if chosen := _words(os.environ.get("CC", "")):
        yield tuple(chosen), None
    if sys.platform == "win32":
        yield ("cl",), None
        environment = _visual_studio()
        if found := shutil.which("cl", path=environment.get("PATH", "")):
            yield (found,), environment
    for name in ("cc", "gcc", "clang"):
        yield (name,), None


def _visual_studio() -> dict[str, str]:
    """The environment of the newest Visual Studio's developer prompt, or an empty one."""
    vswhere = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio", "Installer", "vswhere.exe")
    script = _output([str(vswhere), "-latest", "-products", "*", "-utf8", "-find", r"VC\**\vcvarsall.bat"])
    if not script:
        return {}
    machine = {"win32": "x86", "win-arm64": "arm64"}.get(sysconfig.get_platform(), "x64")
    prompt = subprocess.run(f'cmd /u /c "{script.splitlines()[0]}" {machine} && set', capture_output=True)
    pairs = (line.partition("=") for line in prompt.stdout.decode("utf-16-le", "replace").splitlines())
    return {name.upper(): value for name, _, value in pairs if name and value}


def _is_msvc(program: tuple[str, ...]) -> bool:
    return Path(program[0]).stem.lower() in ("cl", "clang-cl")


def _words(text: str) -> list[str]:
    return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)


def _output(command: list[str], environment: dict[str, str] | None = None, folder: str | None = None) -> str | None:
    """What a program prints, or None if it fails."""
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else (done.stdout + done.stderr).decode(errors="replace").strip()
