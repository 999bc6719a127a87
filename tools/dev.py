#!/usr/bin/env python3
"""Work on pxengine from a checkout. Each task first makes .venv, installs what it needs and compiles what changed.

python3 tools/dev.py demo [NAME] [options]   run demo/NAME.py; the stress test by default
python3 tools/dev.py test [pytest options]   run the tests; with no options, on every core
python3 tools/dev.py lint                    check the style, the formatting and the types
python3 tools/dev.py bench [options]         time pxengine beside its peers (in .venv-bench), and draw bench.png
python3 tools/dev.py build [--annotate]      only compile the kernel; a Python that has Cython makes no .venv for this
python3 tools/dev.py wheels [options]        build wheels for Linux, Windows and macOS, in dist/
python3 tools/dev.py wine [pytest options]   run the tests on Windows Python under Wine, with the Windows wheel
python3 tools/dev.py setup                   only make .venv, with the development tools
"""

# Keep the syntax plain, so that an old Python gets as far as the message that says it is too old.
from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)
BUILDER = Path(__file__).resolve().parent / "kernel_build"
MISSING_TOOL = 3  # its exit status on a machine that can't compile


class SetupError(Exception):
    """The task can't start; the message says what to do."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def works(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def pip_install(python: Path, *what: str) -> bool:
    command = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *what]
    # pip would hide the compiler's progress, so the kernel is left for `compile_kernel`.
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr, env={**os.environ, "PXENGINE_KERNEL": "python"}) == 0


def prepare(extra: str = "", folder: str = ".venv") -> Path:
    """The Python of an environment that has the checkout installed, with an optional extra."""
    home = ROOT / folder
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = home / "pxengine-installed.txt"
    # An editable install records the checkout's path, so a moved checkout needs a new one.
    digest = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    done = stamp.read_text().splitlines() if stamp.exists() and python.exists() else []
    if any(line.startswith(f"{digest} ") and extra in ("", line.split(" ")[1]) for line in done):
        return python
    if not works(python, "-m", "pip", "--version"):
        say(f"Making {home}")
        made = subprocess.run([sys.executable, "-m", "venv", "--clear", str(home)], capture_output=True, text=True)
        if made.returncode:
            raise SetupError(
                f"could not make {home}:\n{(made.stdout + made.stderr).strip()}\n"
                "If Python's venv module is missing, install it (on Debian and Ubuntu: apt install python3-venv)."
            )
    target = f".[{extra}]" if extra else "."
    say(f"Installing {target} into {folder}; this happens again only when pyproject.toml changes")
    if not pip_install(python, "--editable", target):
        raise SetupError(f"pip could not install {target}; its message is above. Run this again to retry.")
    stamp.write_text("".join(f"{line}\n" for line in [*done, f"{digest} {extra}"] if line.startswith(digest)))
    return python


def compile_kernel(python: Path, *options: str) -> int:
    """Compile with the Python of one of our environments, which gets a C compiler if the system has none."""
    sys.path.insert(0, str(BUILDER.parent))
    from kernel_build.compilers import ZIGLANG, needs_zig

    if needs_zig() and not works(python, "-c", "import ziglang"):
        say("There is no C compiler, so installing ziglang's")
        pip_install(python, ZIGLANG)
    return subprocess.call([str(python), str(BUILDER), "build", *options])


def with_kernel(python: Path, strict: bool = True) -> str:
    """`python`, once its kernel is up to date. Without the tools for that, the kernel runs as plain Python."""
    if os.environ.get("PXENGINE_KERNEL") != "python" and compile_kernel(python) not in (0, MISSING_TOOL) and strict:
        raise SetupError("the kernel did not compile. To run it as plain Python, set PXENGINE_KERNEL=python.")
    return str(python)


def demo(args: list[str]) -> int:
    names = sorted(path.stem for path in (ROOT / "demo").glob("[!_]*.py"))
    name = Path(args.pop(0)).stem if args and not args[0].startswith("-") else "stress"
    if name not in names:
        raise SetupError(f"there is no demo called {name!r}; there are: {', '.join(names)}")
    python = prepare("pygame" if name.startswith("pygame") else "")
    return subprocess.call([with_kernel(python, strict=False), str(ROOT / "demo" / f"{name}.py"), *args])


def test(args: list[str]) -> int:
    options = args or ["-n", "auto", "--dist", "worksteal"]
    return subprocess.call([with_kernel(prepare("dev")), "-m", "pytest", *options], cwd=ROOT)


def lint(args: list[str]) -> int:
    python = str(prepare("dev"))
    checks = (
        ["ruff", "check", *(args or ["."])],
        ["ruff", "format", "--check", *(args or ["."])],
        ["mypy", "--strict", *(args or ["pxengine", "tools", "demo"])],
    )
    statuses = [subprocess.call([python, "-m", *check], cwd=ROOT) for check in checks]
    return int(any(statuses))


def bench(args: list[str]) -> int:
    try:
        python = prepare("bench", ".venv-bench")
    except SetupError as error:  # some peer has no wheel for some platform
        say(f"{error}\nGoing on with pyglet as the only peer.")
        python = prepare()
    return subprocess.call(
        [with_kernel(python), str(ROOT / "tools" / "bench" / "run.py"), "--chart", "bench.png", *args]
    )


def build(args: list[str]) -> int:
    if find_spec("Cython"):
        return subprocess.call([sys.executable, str(BUILDER), "build", *args])
    return compile_kernel(prepare(), *args)


def cross_compiling_python() -> str:
    return sys.executable if all(map(find_spec, ("Cython", "hatchling", "ziglang"))) else str(prepare("wheels"))


def wheels(args: list[str]) -> int:
    return subprocess.call([cross_compiling_python(), str(BUILDER), "wheels", *args])


def wine(args: list[str]) -> int:
    return subprocess.call([cross_compiling_python(), str(ROOT / "tools" / "wine.py"), *args])


def setup(args: list[str]) -> int:
    if args:
        raise SetupError(f"setup takes no options, not {' '.join(args)}")
    print(f"Ready: {with_kernel(prepare('dev'))}")
    return 0


TASKS = {task.__name__: task for task in (demo, test, lint, bench, build, wheels, wine, setup)}


def main(argv: list[str]) -> int:
    if not argv or argv[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    try:
        if sys.version_info[:2] < OLDEST_PYTHON:
            wanted, found = (".".join(map(str, version)) for version in (OLDEST_PYTHON, sys.version_info[:2]))
            raise SetupError(
                f"pxengine needs Python {wanted} or later, and this is {found}. "
                f"Run this with a newer one, as in: python{wanted} tools/dev.py {argv[0]}"
            )
        if argv[0] not in TASKS:
            raise SetupError(f"there is no task called {argv[0]!r}; there are: {', '.join(TASKS)}")
        return TASKS[argv[0]](argv[1:])
    except SetupError as error:
        say(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
