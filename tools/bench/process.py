"""Starting whole processes for timing."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping


class Launcher:
    """Runs commands with a bytecode cache, which the first run fills.

    An installed package is compiled once. Where Python keeps no bytecode we do, or we would time the compiler.
    """

    def __enter__(self) -> Launcher:
        self._cache = tempfile.TemporaryDirectory()
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.cleanup()

    def run(self, command: list[str], variables: Mapping[str, str] | None = None) -> str:
        """What the command prints. If it fails, so does this program."""
        cache = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": self._cache.name}
        env = {**os.environ, **(cache if sys.dont_write_bytecode else {}), **(variables or {})}
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=env)
        if done.returncode:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        return done.stdout
