"""Tells PyInstaller what no `import` statement shows: shaders, fonts, native libraries and lazily chosen modules."""

from __future__ import annotations

import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    copy_metadata,
    get_module_attribute,
    get_package_paths,
)


def _modules(package: str, *without: str) -> list[str]:
    """Listed from the files, since importing a part of pyglet may need a display, or another system."""
    folder = Path(get_package_paths(package)[1])
    paths = (path.relative_to(folder.parent).with_suffix("") for path in folder.rglob("*.py"))
    names = (".".join(path.parts).removesuffix(".__init__") for path in paths)
    return sorted(name for name in names if not set(name.split(".")) & {"__main__", *without})


hiddenimports = [
    *_modules("pxengine", "freezing"),
    *_modules("pyglet", "experimental"),
    "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
]
datas = collect_data_files("pxengine") + collect_data_files("fontpkg_inter")  # Inter's licence among them
datas += copy_metadata("pxengine")  # for our own
binaries = collect_dynamic_libs("freetype")

# The kernel's plain files are bundled either way, which shows PyInstaller what the compiled ones import.
if get_module_attribute("pxengine", "compiled"):
    binaries += collect_dynamic_libs("pxengine.kernel", search_patterns=[f"*{EXTENSION_SUFFIXES[0]}"])
    excludedimports = ["cython"]
