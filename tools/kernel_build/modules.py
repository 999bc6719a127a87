"""Compiles the kernel's modules: Python to C by Cython, then C to extension modules. Both steps are cached."""

from __future__ import annotations

import filecmp
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from kernel_build import cache
from kernel_build.compilers import BuildError, Compiler, MissingToolError, Python, find_compiler, this_python
from kernel_build.declarations import PACKAGE, Declared, declare

SHARED = f"{PACKAGE}._shared"  # Cython's support code, which each module would otherwise repeat
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": True,
    "nonecheck": True,
    "wraparound": False,
    "initializedcheck": False,
    "infer_types": True,
    "auto_pickle": False,
    "always_allow_keywords": True,
}


def build_in_place(root: Path) -> None:
    """Bring a checkout's compiled modules up to date."""
    loading = runpy.run_path(str(root / "pxengine" / "kernel" / "loading.py"))
    built, stamp = loading["BUILT"], loading["STAMP"]
    fingerprint = loading["fingerprint"]()  # taken first, so that an edit during the build leaves it stale
    python = this_python()
    with tempfile.TemporaryDirectory() as scratch:
        modules = compile_kernel(root, Path(scratch), python, find_compiler())
        built.mkdir(exist_ok=True)
        changed = [new for new in modules if not ((built / new.name).exists() and filecmp.cmp(new, built / new.name))]
        removed = {*built.glob(f"*{python.suffix}")} - {built / new.name for new in modules}
        if changed or removed or not loading["is_built"]():
            stamp.unlink(missing_ok=True)
            for path in removed:
                path.unlink()
            for path in changed:
                cache.replace(path, built / path.name)
            stamp.write_text(fingerprint, encoding="utf-8")


def compile_kernel(root: Path, folder: Path, python: Python, compiler: Compiler) -> list[Path]:
    """Make every extension module, somewhere in the empty `folder`."""
    sources = _Sources(root, folder)
    recipe = python, compiler.version, compiler.command(python, "", "")[1:]
    keys = {name: cache.digest(sources.key(name), recipe) for name in sources.names}
    outputs = {name: folder / _path(name, python.suffix) for name in sources.names}

    def compile_module(name: str) -> float:
        start = time.monotonic()
        command = compiler.command(python, sources.translate(name), _path(name, python.suffix))
        _run(name, command, folder, compiler.environment)
        cache.store(keys[name], outputs[name])
        return time.monotonic() - start

    if missing := [name for name in sources.names if not cache.fetch(keys[name], outputs[name])]:
        _say(f"Compiling {len(missing)} of the kernel's {len(outputs)} modules")
        cache.prune()
        pool, failures = ThreadPoolExecutor(os.cpu_count()), []
        try:
            jobs = {pool.submit(compile_module, name): name for name in missing}
            for count, job in enumerate(as_completed(jobs), 1):
                failures += [str(job.exception())] if job.exception() else []
                outcome = "failed" if job.exception() else f"{job.result():.0f} s"
                _say(f"  [{count}/{len(jobs)}] {jobs[job].removeprefix(f'{PACKAGE}.')}: {outcome}")
        finally:
            pool.shutdown(cancel_futures=True)
        if failures:
            raise BuildError("\n".join(failures))
    return list(outputs.values())


def annotate(root: Path, folder: Path) -> None:
    """Write Cython's page for each module, which marks the lines that still call into Python."""
    sources = _Sources(root, folder)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda name: sources.cython(name, "--annotate"), {*sources.names} - {SHARED}))


class _Sources:
    """The files that Cython reads, written out under a folder."""

    def __init__(self, root: Path, folder: Path) -> None:
        try:
            from Cython.Shadow import __version__
        except ImportError:
            raise MissingToolError("Cython is not installed; pip install cython.") from None
        try:
            self._declared = declare(root)
        except (SyntaxError, ValueError) as error:
            raise BuildError(f"the kernel's declarations can't be derived: {error}") from error
        self._folder, self._cython_version = folder, __version__
        for name, module in self._declared.items():
            pxd = folder / _path(name, ".pxd")
            pxd.parent.mkdir(parents=True, exist_ok=True)
            for package in pxd.parents[:2]:
                (package / "__init__.py").touch()
            pxd.write_text(module.pxd, encoding="utf-8")
            if module.source:
                pxd.with_suffix(".py").write_text(module.source, encoding="utf-8")
        self._declared[SHARED] = Declared("", "", ())
        by_size = sorted(self._declared, key=lambda name: -len(self._declared[name].source))
        self.names = [SHARED, *(name for name in by_size if self._declared[name].source)]  # the slowest start first

    def key(self, name: str) -> str:
        """Changes with the module's source and the declarations that it reads, but not with other modules' code."""
        declarations = [(each, self._declared[each].pxd) for each in self._reached(name)]
        return cache.digest(self._cython_version, self._arguments(name), self._declared[name].source, declarations)

    def translate(self, name: str) -> str:
        """The module's C file, relative to the folder."""
        path = _path(name, ".c")
        if not cache.fetch(self.key(name), self._folder / path):
            self.cython(name)
            cache.store(self.key(name), self._folder / path)
        return path

    def cython(self, name: str, *options: str) -> None:
        _run(name, [sys.executable, "-m", "cython", *options, *self._arguments(name)], self._folder)

    def _arguments(self, name: str) -> list[str]:
        if name == SHARED:
            return ["-3", "--generate-shared", _path(name, ".c")]
        directives = ",".join(f"{directive}={value}" for directive, value in DIRECTIVES.items())
        return ["-X", directives, "--shared", SHARED, _path(name, ".py")]

    def _reached(self, name: str) -> Iterator[str]:
        names = [name]
        for each in names:
            yield each
            names += [other for other in self._declared[each].cimports if other not in names]


def _path(name: str, suffix: str) -> str:
    return name.replace(".", "/") + suffix


def _run(name: str, command: list[str], folder: Path, environment: dict[str, str] | None = None) -> None:
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise BuildError(f"{name} did not compile:\n{(done.stdout + done.stderr).strip()[:6000]}")
    if done.stderr.strip():
        _say(done.stderr.strip())


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
