"""Building for other systems and other Pythons, with zig's compiler and the headers of conda-forge's Pythons."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from kernel_build.cache import cache_folder
from kernel_build.compilers import Compiler, MissingToolError, Python, zig


class Platform(NamedTuple):
    system: str  # as in sys.platform
    zig: str
    conda: str
    tag: str
    suffix: str


VERSIONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = {
    "linux": Platform(
        "linux", "x86_64-linux-gnu.2.17", "linux-64", "manylinux_2_17_x86_64", ".cpython-{}-x86_64-linux-gnu.so"
    ),
    "windows": Platform("win32", "x86_64-windows-gnu", "win-64", "win_amd64", ".cp{}-win_amd64.pyd"),
    "macos": Platform("darwin", "aarch64-macos.11.0", "osx-arm64", "macosx_11_0_arm64", ".cpython-{}-darwin.so"),
    "macos-intel": Platform("darwin", "x86_64-macos.11.0", "osx-64", "macosx_11_0_x86_64", ".cpython-{}-darwin.so"),
}


def toolchain(name: str, version: str) -> tuple[Python, Compiler, str]:
    """For a key of `PLATFORMS` and a Python version: what to build for, what with, and the wheel's tag."""
    platform, digits = PLATFORMS[name], version.replace(".", "")
    compiler, home = zig("-target", platform.zig), _python_files(platform, version)
    windows = platform.system == "win32"
    include = home / "include" if windows else home / "include" / f"python{version}"
    library = home / "libs" / f"python{digits}.lib" if windows else None
    python = Python(platform.system, version, platform.suffix.format(digits), (include,), library)
    return python, compiler, f"cp{digits}-cp{digits}-{platform.tag}"


def _python_files(platform: Platform, version: str) -> Path:
    root = cache_folder().with_name("pythons")
    home = root / f"{platform.conda}-{version}"
    if not any(home.glob("conda-meta/python-*.json")):
        program = shutil.which("micromamba")
        if not program:
            raise MissingToolError("micromamba is not on the PATH; it fetches the headers of other systems' Pythons.")
        shutil.rmtree(home, ignore_errors=True)  # what a failed attempt left
        package = f"python={version}.*=*_{'cpython' if version in VERSIONS[:2] else 'cp' + version.replace('.', '')}"
        where = ["--root-prefix", str(root / "mamba"), "--prefix", str(home), "--platform", platform.conda]
        done = subprocess.run(
            [program, "create", "--yes", "--no-deps", *where, "--channel", "conda-forge", package],
            env=os.environ | {"CONDA_OVERRIDE_OSX": "11.0"},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise MissingToolError(f"micromamba could not fetch {package} for {platform.conda}:\n{done.stderr.strip()}")
    return home
