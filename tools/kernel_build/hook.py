"""Hatchling's build hook. It compiles the kernel into the wheel; where it can't, the wheel is plain Python."""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from kernel_build import cross
from kernel_build.compilers import ZIGLANG, MissingToolError, find_compiler, needs_zig, this_python
from kernel_build.modules import build_in_place, compile_kernel


class KernelHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [ZIGLANG] if _wanted() and needs_zig() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        root, folder, files = Path(self.root), Path(self._scratch.name), list[Path]()
        if target := os.environ.get("PXENGINE_WHEEL_TARGET"):  # a wheel to publish must be compiled, so this may raise
            python, compiler, build_data["tag"] = cross.toolchain(*target.split())
            files, build_data["pure_python"] = compile_kernel(root, folder, python, compiler), False
        elif _wanted():
            try:
                if version == "editable":
                    build_in_place(root)
                else:
                    files = compile_kernel(root, folder, this_python(), find_compiler())
                    build_data.update(pure_python=False, infer_tag=True)
            except Exception as error:  # whatever went wrong, the plain files still work
                self.app.display_warning(f"pxengine's kernel will run as plain Python: {error}")
                files = [] if version == "editable" else [_failure_note(folder, error)]
        build_data["force_include"] |= {str(path): f"pxengine/kernel/_built/{path.name}" for path in files}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _wanted() -> bool:
    return os.environ.get("PXENGINE_KERNEL") != "python"


def _failure_note(folder: Path, error: Exception) -> Path:
    """pip hides a build's output, so the warning at run time quotes this."""
    other = "The compiler failed; `pip install --verbose` shows how, and the variable CC names another."
    (path := folder / "failure.txt").write_text(str(error) if isinstance(error, MissingToolError) else other, "utf-8")
    return path
