"""`PxSvg`: an SVG picture, read once."""

from __future__ import annotations

import os
import weakref
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeAlias

from pxengine.core import files, pieces
from pxengine.core.arrays import Array

SvgLike: TypeAlias = "PxSvg | files.Source"

MAX_BYTES = 4 << 20


class PxSvg:
    """An SVG picture, from a file or from markup that starts with `<`. Any number of nodes, buttons and spans share it.

    A broken file raises `PxAssetError`. What it has that isn't drawn, such as filters or text, is logged once.
    With `monochrome`, every fill and stroke is `currentColor`: that suits icon sets that are plain black.
    """

    __slots__ = ("__weakref__", "_drawing", "_size", "px_file", "px_monochrome", "px_pieces", "px_source")

    def __init__(self, source: files.Source, *, monochrome: bool = False) -> None:
        from pxengine.vectors.svg_reader import read

        self.px_file, self.px_monochrome = None if _is_markup(source) else files.pinned(source), bool(monochrome)
        self.px_source = str(source) if self.px_file is None else files.read_bytes(self.px_file, MAX_BYTES)
        self._drawing, self._size = read(self.px_source, self.px_file or "SVG markup", self.px_monochrome)
        self.px_pieces = self._drawing.pieces.copy()  # counted from the centre
        self.px_pieces["origin"] -= self._size[0] / 2, self._size[1] / 2

    @property
    def size(self) -> tuple[float, float]:
        """The width and height that it asks for, in pixels."""
        return self._size

    def px_fill(self, boxes: Array) -> Array:
        """Turn upright, solid pieces into ones that show this picture in their boxes."""
        if not len(own := self._drawing.pieces):
            boxes["axes"] = 0
            return boxes
        scale = boxes["axes"][:, ::3] / self._size
        boxes["origin"] += own["origin"] * scale
        boxes["axes"][:, ::3] = own["axes"][:, ::3] * scale
        boxes["picture"], boxes["serial"], boxes["flags"] = (
            own["picture"],
            own["serial"],
            boxes["flags"] | pieces.VECTOR,
        )
        return boxes

    def __reduce__(self) -> tuple[Any, ...]:
        return _read_again, (self.px_file or self.px_source, self.px_monochrome)  # a block has one owner

    def __repr__(self) -> str:
        name = "" if self.px_file is None else f" {self.px_file.name!r}"
        return f"<PxSvg{name} {self._size[0]:g}x{self._size[1]:g}>"


def _read_again(source: files.Source, monochrome: bool) -> PxSvg:
    return PxSvg(source, monochrome=monochrome)


def _is_markup(source: object) -> bool:
    return isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<")


def is_svg(source: object) -> bool:
    """Whether something that may also be an image is an SVG, its markup, or the name of its file."""
    if isinstance(source, (str, os.PathLike, Traversable)):
        name = source.name if isinstance(source, Traversable) else os.fspath(source)
        return _is_markup(source) or name.lower().endswith(".svg")
    return isinstance(source, PxSvg)


_loaded: weakref.WeakValueDictionary[str, PxSvg] = weakref.WeakValueDictionary()


def as_svg(source: SvgLike) -> PxSvg:
    """`source` as a picture. The same file or markup gives the same one for as long as that is alive."""
    if isinstance(source, PxSvg):
        return source
    file = source if _is_markup(source) else files.pinned(source)
    key = os.path.normcase(os.path.realpath(file)) if isinstance(file, Path) and os.path.exists(file) else str(file)
    svg = _loaded.get(key)
    if svg is None:
        svg = _loaded[key] = PxSvg(file)
    return svg
