"""Tiled's own renderer, as a reference."""

import math
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

import pxengine as px
from tests.support import program, render

GREY = (90, 60, 120, 255)


def over(path, color=GREY):
    image = Image.open(path).convert("RGBA")
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, color), image))


def rasterize(path, folder, *options):
    out = folder / "tiled.png"
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "XDG_RUNTIME_DIR": str(folder)}
    command = [program("tmxrasterizer"), "--no-smoothing", *options, str(path), str(out)]
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)
    return over(out)


def _absolute(path):
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        for key in {"source", "template"} & element.attrib.keys():
            element.set(key, os.path.normpath(path.parent / element.get(key)))
    return root


def for_rasterizer(path, folder):
    """A copy of a TMX map without shapes and text, which the editor marks in its own way.

    tmxrasterizer 1.8 reads no templates and no rectangles of an image, so those are spelled out.
    """
    root = _absolute(path)
    firsts = {tileset.get("source"): int(tileset.get("firstgid")) for tileset in root.findall("tileset")}
    for group in root.iter("objectgroup"):
        for item in group.findall("object[@template]"):
            template = _absolute(Path(item.attrib.pop("template")))
            item.attrib = template.find("object").attrib | item.attrib
            item.set("gid", str(int(item.get("gid")) - 1 + firsts[template.find("tileset").get("source")]))
        group[:] = [item for item in group if item.tag != "object" or item.get("gid")]
    for tileset in root.findall("tileset[@source]"):
        tileset.extend(whole := _absolute(Path(tileset.attrib.pop("source"))))
        tileset.attrib |= whole.attrib
        for tile in tileset.findall("tile[@width]"):
            x, y, width, height = (int(tile.attrib.pop(key, 0)) for key in ("x", "y", "width", "height"))
            cut = folder / f"tile{tile.get('id')}.png"
            Image.open(tile.find("image").get("source")).crop((x, y, x + width, y + height)).save(cut)
            tile.find("image").attrib = {"source": str(cut)}
    ElementTree.ElementTree(root).write(folder / "plain.tmx")
    return folder / "plain.tmx"


def margins(tilemap):
    """tmxrasterizer widens its picture by the layers' offsets."""
    offsets = [(0, 0)]
    for layer in tilemap.layers:
        if type(layer) is not px.PxMapLayer:
            offsets.append(np.sum([each.offset for each in layer._lineage()], axis=0))
    return [math.ceil(side) for side in (*-np.min(offsets, axis=0), *np.max(offsets, axis=0))]


def draw(tilemap, margin=(0, 0, 0, 0), time=0.0):
    left, top, right, bottom = margin
    canvas = px.PxCanvas2D(math.ceil(tilemap.width) + left + right, math.ceil(tilemap.height) + top + bottom)
    canvas.root.add(tilemap).position = left, top
    canvas.update(time)
    return render(canvas, clear=GREY)


def share_off(ours, theirs, tolerance=2):
    """The share of pixels in which some channel differs by more than `tolerance`."""
    assert ours.shape == theirs.shape
    return (np.abs(ours.astype(np.int16) - theirs).max(axis=2) > tolerance).mean()
