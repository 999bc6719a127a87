"""The PyInstaller hook, which it finds through the `pyinstaller40` entry point."""

from __future__ import annotations

from pathlib import Path


def get_hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
