"""Telling what a file is, and making a node that shows it."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.resources.abc import Traversable

import pxengine as px
from pxengine.core import files
from pxengine.core.errors import PxAssetError
from pxengine.core.toml import parse_toml
from pxengine.devtools.viewer import specimens
from pxengine.documents.document import MAX_BYTES, MAX_NESTING
from pxengine.fonts import sfnt

_SUFFIXES = {
    **dict.fromkeys((*sfnt.SUFFIXES, ".fnt"), "font"),
    **dict.fromkeys((".tmx", ".tmj", ".ldtk", ".ldtkl", ".tsx", ".tsj"), "map"),
    **dict.fromkeys((".glb", ".gltf"), "model"),
    ".svg": "svg",
    **dict.fromkeys(
        (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".qoi", ".dds", ".tga"), "image"
    ),
}
_JSON_KEYS = {
    "font": {"atlas", "glyphs", "variants", "chars"},
    "map": {"layers", "levels", "orientation"},
    "sheet": {"frames", "textures"},
}
_THEME_KEYS = {"extends", "font", "font_size", "transition", "colors", "styles"}
_MAX_JSON_BYTES = 256 << 20


@dataclass(frozen=True)
class Exhibit:
    node: px.PxNode2D  # with a size of its own
    summary: str


def kind_of(file: Traversable) -> str:
    """`scene`, `theme`, `font`, `sheet`, `map`, `model`, `svg` or `image`."""
    if file.name.lower().endswith(".toml"):
        tables = parse_toml(files.read_text(file, MAX_BYTES), file, MAX_NESTING)
        return "theme" if "scene" not in tables and tables.keys() & _THEME_KEYS else "scene"
    if kind := _SUFFIXES.get("." + file.name.lower().rpartition(".")[2]):
        return kind
    data = files.read_bytes(file, _MAX_JSON_BYTES)
    if sfnt.is_font(data[:64]):
        return "font"
    start = data[:400].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith(b"<"):
        return "font" if b"<font" in start else "map"
    if start.startswith(b"{") or file.name.lower().endswith(".json"):
        document = files.parse_json(files.decode_text(data, file), file)
        for kind, keys in _JSON_KEYS.items():
            if isinstance(document, dict) and document.keys() & keys:
                return kind
    raise PxAssetError(
        file, "this is not a scene or theme (.toml), a font, a font atlas, a sprite sheet, a map, a model or an image"
    )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def exhibit(kind: str, file: Traversable, level: str | None) -> Exhibit:
    """Any kind of file but a scene."""
    if kind == "font":
        font = px.PxMsdfFont.load(file)
        characters, pages = specimens.characters(font), specimens.pages(font)
        what = f"font atlas · {count(len(pages), 'page')}" if pages else "font"
        return Exhibit(specimens.of_font(font, characters), f"{what} · {count(len(characters), 'character')}")
    if kind == "theme":
        theme = px.PxTheme.load(file)
        return Exhibit(specimens.of_theme(theme), f"theme · {count(len(theme.style_names), 'style')}")
    if kind == "sheet":
        sheet = px.PxSpriteSheet.load(file, filter="nearest")
        summary = f"sprite sheet · {count(len(sheet), 'frame')} · {count(len(sheet.clips), 'clip')}"
        return Exhibit(specimens.of_sheet(sheet), summary)
    if kind == "map":
        tilemap = px.PxTilemap.load(file, level=level)
        tilemap.show_background = True
        summary = (
            f"{tilemap.orientation} map · {tilemap.columns}×{tilemap.rows} · {count(len(tilemap.layers), 'layer')}"
        )
        return Exhibit(tilemap, summary)
    if kind == "model":
        mesh = px.PxMesh.load(file)
        view = px.PxMeshView(mesh, size=(640, 640), yaw=30, pitch=15)
        return Exhibit(view, f"model · {count(len(mesh.triangles), 'triangle')}")
    if kind == "svg":
        svg = px.PxSvg(file)
        return Exhibit(specimens.on_checks(px.PxSvgNode(svg), svg.size), f"SVG · {svg.size[0]:g}×{svg.size[1]:g}")
    image = px.PxImage(file, filter="nearest")
    return Exhibit(specimens.on_checks(px.PxImageNode(image), image.size), f"image · {image.width:g}×{image.height:g}")
