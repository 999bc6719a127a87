"""Fuzz the reader of SVG files, and of path data. What loads must also be laid out and measured."""

from __future__ import annotations

import importlib
from pathlib import Path

import edits
import harness

with harness.instrumented():
    import pxengine.vectors.svg_reader

import pxengine as px


def show(node: px.PxNode2D) -> None:
    canvas = px.PxCanvas2D(64, 64)
    canvas.root.add(node).interactive = True
    canvas.hit_test((9, 9))
    canvas.px_prepare()


def read(data: bytes, folder: Path) -> None:
    (folder / "it.svg").write_bytes(data)
    show(px.PxSvgNode(px.PxSvg(folder / "it.svg"), width=32))


def read_path(data: bytes, folder: Path) -> None:
    try:
        path = px.PxPath(data.decode("latin-1"), fill="red", stroke="blue", dash=(3, 1) if len(data) % 2 else None)
    except ValueError as error:
        assert "at offset" in str(error)
    else:
        show(path)


if __name__ == "__main__":
    examples = importlib.import_module("tests.vectors.test_svg")
    pictures = [examples.svg(body).encode() for body in examples.FEATURES.values() if len(body) < 1000]
    paths = [b"M0 0 L40 0 Q60 20 40 40 Z", b"m4,24q10-20 20 0t20 0c0 6-4 16-14 16S1e1 44 4 40zH3v2a2 3 9 1040 0"]
    harness.run({"svg": edits.target(read, pictures), "path": harness.Target(read_path, paths)})
