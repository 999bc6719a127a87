"""The `wine` task of tools/dev.py: the tests on Windows Python under Wine, with the cross-compiled wheel.

Python, the packages and a copy of the checkout live in a Wine prefix beside the kernel's cache, which takes about 2 GB.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

from kernel_build.cache import cache_folder
from kernel_build.compilers import BuildError, MissingToolError, zig

ROOT = Path(__file__).resolve().parents[1]
PREFIX = cache_folder().with_name("wine")
DRIVE = PREFIX / "drive_c"
PYTHON, COPY = DRIVE / "python", DRIVE / "pxengine"
SITE = PYTHON / "Lib" / "site-packages"  # Hypothesis would read through packages that were anywhere else
VERSION = "3.12"
# pip judges markers by the machine that it runs on, so what only Windows needs is named here.
PACKAGES = ("comtypes", "colorama", "pytest", "hypothesis", "icu4py", "arcade>=3.3,<4", "pygame-ce", "glfw", "moderngl")
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b",  # no dialogs
    "WINEPATH": r"C:\python;C:\python\Library\bin",
    "LANG": "C.UTF-8",
}
# Run at each start of Python. Wine 8 aborts in CopyFile2. Its explorer.exe must be started by the first process:
# started by a child, it inherits that child's pipes, and the parent waits for ever.
STARTUP = """\
import _winapi; vars(_winapi).pop("CopyFile2", None)
import ctypes; ctypes.WinDLL("user32").GetDesktopWindow()
"""
# Wine 8 has no bcryptprimitives.dll, from which packages written in Rust import this.
RANDOM_BYTES = """\
unsigned char __stdcall SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
"""
STAMP_KERNEL = (
    "import runpy; k = runpy.run_path('pxengine/kernel/loading.py'); k['STAMP'].write_text(k['fingerprint']()); "
    "import pxengine; assert pxengine.compiled"
)


def run(*command: str | Path) -> None:
    if subprocess.call(command, stdout=sys.stderr, env=os.environ | ENVIRONMENT):
        raise BuildError(f"{' '.join(map(str, command[:4]))} failed; its message is above")


def with_display(*command: str) -> list[str]:
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24", *command]


def windows_python(*arguments: str) -> int:
    """Wine 8 gives Python no usable handle for a file or a terminal, so it talks through pipes."""
    script = 'wine "$@"; status=$?; wineserver --kill; exit $status'  # its desktop must not outlive the display
    command = with_display("sh", "-c", script, "sh", r"C:\python\python.exe", *arguments)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | ENVIRONMENT
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=COPY, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as job:
        assert job.stdin and job.stdout
        job.stdin.close()
        while chunk := os.read(job.stdout.fileno(), 4096):
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return job.returncode


def install_python() -> None:
    if (PYTHON / "bcryptprimitives.dll").exists():  # the last step
        return
    PREFIX.mkdir(parents=True, exist_ok=True)
    run(*with_display("sh", "-c", "wineboot --init && winecfg -v win10 && wineserver --wait"))
    shutil.rmtree(PYTHON, ignore_errors=True)
    where = "--root-prefix", PREFIX / "mamba", "--prefix", PYTHON, "--platform", "win-64"
    run("micromamba", "create", "--yes", "--quiet", *where, "--channel", "conda-forge", f"python={VERSION}")
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()  # it aborts in Wine 8, and `platform` can do without
    (SITE / "wine.pth").write_text(f"C:\\pxengine\npackages\n{STARTUP}")
    (source := PREFIX / "random_bytes.c").write_text(RANDOM_BYTES)
    compiler = zig("-target", "x86_64-windows-gnu").program
    run(*compiler, "-shared", source, "-ladvapi32", "-o", PYTHON / "bcryptprimitives.dll")


def install_packages() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*(each.partition(";")[0] for each in project["dependencies"]), *PACKAGES]
    folder, stamp = SITE / "packages", SITE / "packages" / "installed.txt"
    if not stamp.exists() or stamp.read_text() != repr(wanted):
        shutil.rmtree(folder, ignore_errors=True)
        platform = "--only-binary=:all:", "--platform=win_amd64", f"--python-version={VERSION}"
        run(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", *platform, "--target", folder, *wanted)
        stamp.write_text(repr(wanted))


def copy_checkout() -> None:
    """The files that git tracks, with the wheel's package in place of the checkout's."""
    with tempfile.TemporaryDirectory() as folder:
        choice = "--platforms", "windows", "--pythons", VERSION, "--output", folder
        run(sys.executable, ROOT / "tools" / "kernel_build", "wheels", *choice)
        shutil.rmtree(COPY, ignore_errors=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wheel.extractall(COPY)
    for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file() and not name.startswith("pxengine/"):
            (COPY / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, COPY / name)
    data = Path(os.environ.get("PXENGINE_TEST_DATA", ROOT.parent / "shared" / "data")).resolve()
    ENVIRONMENT["PXENGINE_TEST_DATA"] = f"Z:{data}"
    if not (fonts := DRIVE / "usr" / "share" / "fonts").is_symlink():  # where the tests look for them
        fonts.parent.mkdir(parents=True, exist_ok=True)
        fonts.symlink_to("/usr/share/fonts")


def main(pytest_options: list[str]) -> int:
    try:
        if missing := [name for name in ("wine", "xvfb-run", "micromamba", "git") if not shutil.which(name)]:
            raise MissingToolError(
                f"this needs {' and '.join(missing)} on the PATH, on x86-64 Linux. "
                "On Debian and Ubuntu: apt install wine wine64 xvfb xauth git; micromamba comes from conda-forge."
            )
        install_python()
        install_packages()
        copy_checkout()
        if windows_python("-c", STAMP_KERNEL):
            raise BuildError("Windows Python could not load the compiled kernel")
    except BuildError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return windows_python("-m", "pytest", *pytest_options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
