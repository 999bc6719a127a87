"""Starting whole processes for timing."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping


class Launcher:
    """Runs commands with a bytecode cache of their own, which the first run fills.

    An installed package is compiled once. Without this, a checkout that keeps no bytecode would time the compiler.
    """

    def __enter__(self) -> Launcher:
        self._cache = tempfile.TemporaryDirectory()
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.cleanup()

    def run(self, command: list[str], variables: Mapping[str, str] | None = None) -> str:
        """What the command prints. If it fails, so does this program."""
        env = {
            **os.environ,
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": self._cache.name,
            **(variables or {}),
        }
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=env)
        if done.returncode:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        return done.stdout
