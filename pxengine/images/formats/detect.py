"""Telling which tool wrote a sheet's file."""

from __future__ import annotations

from importlib.resources.abc import Traversable

from pxengine.core.files import read_bytes
from pxengine.images.bitmap import Bitmap
from pxengine.images.formats import aseprite, native, texturepacker
from pxengine.images.formats.ase_file import Sprite, is_aseprite
from pxengine.images.formats.builder import MAX_JSON_BYTES, Builder, read_json
from pxengine.images.formats.data import SheetData


def read_sheet(file: Traversable, image: Bitmap | None) -> SheetData:
    """The sheet in `file`. `image` stands in for the first image that it names."""
    data = read_bytes(file, MAX_JSON_BYTES)
    if is_aseprite(data):
        return aseprite.read_own(file, Sprite(data, file), image)
    root, builder = read_json(file, data), Builder(image)
    if not isinstance(root.value, dict) or not (root["frames"] or root["textures"] or native.recognises(root)):
        raise root.error("this is not a sprite sheet from Aseprite, TexturePacker or pxengine: it has no 'frames'")
    if native.recognises(root):
        native.read(builder, root)
    elif aseprite.recognises(root):
        aseprite.read(builder, root)
    else:
        texturepacker.read(builder, root)
    if not builder.data.frames:
        raise root["frames"].error("the sheet has no frames")
    return builder.data
