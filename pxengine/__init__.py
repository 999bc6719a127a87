"""MSDF text and UI rendering for Python games. `__all__` is the whole public API."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name's module loads on first use, so `import pxengine` is quick.
_HOMES = {
    "PxAssetError": "core.errors",
    "PxError": "core.errors",
    "PxMsdfFont": "fonts.font",
    "bake_font": "fonts.bake",
    "PxImage": "images.image",
    "PxSpriteSheet": "images.sheet",
    "PxTextBlock": "text.block",
    "PxMsdfTextLayout": "text.line",
    "PxMsdfTextMaterial": "text.material",
    "PxSpan": "text.spans",
    "escape": "text.markup",
}

__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'pxengine' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"pxengine.{_HOMES[name]}"), name)
        return value
