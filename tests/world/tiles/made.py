"""Tilesets and map files made for tests."""

import base64
import gzip
import json
import sys
import zlib

import numpy as np
from PIL import Image

import pxengine as px
from tests.support import module


def noise(width, height, seed=0, holes=False):
    """Every pixel has a colour of its own, so that any flip or shift shows."""
    random = np.random.default_rng(seed)
    pixels = random.integers(30, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = random.integers(0, 4, (height, width)).clip(0, 1) * 255 if holes else 255
    return pixels


def swatches(side=16):
    """Four plain tiles: red, green, blue and white."""
    colors = np.array([[(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]], np.uint8)
    return px.PxTileset(colors.repeat(side, 0).repeat(side, 1), side)


def on_canvas(node, width=320, height=200):
    canvas = px.PxCanvas2D(width, height)
    canvas.root.add(node)
    return canvas


def encode(gids, compression=""):
    raw = np.asarray(gids, "<u4").tobytes()
    if compression == "zstd":
        raw = module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd").compress(raw)
    elif compression:
        raw = {"zlib": zlib, "gzip": gzip}[compression].compress(raw)
    return base64.b64encode(raw).decode()


def csv(gids):
    return ",\n".join(",".join(map(str, row)) for row in np.asarray(gids).tolist())


def layer(gids, attributes=""):
    height, width = np.shape(gids)
    cells = f'<data encoding="csv">{csv(gids)}</data>'
    return f'<layer name="L" width="{width}" height="{height}" {attributes}>{cells}</layer>'


def tileset(folder, size=(16, 16), inside="", attributes="", first=1, holes=False):
    """Four tiles, with a margin and spacing."""
    width, height = size
    Image.fromarray(noise(2 * width + 4, 2 * height + 4, first, holes)).save(folder / f"set{first}.png")
    return (
        f'<tileset firstgid="{first}" name="T" tilewidth="{width}" tileheight="{height}" margin="1" spacing="2" '
        f'{attributes}><image source="set{first}.png"/>{inside}</tileset>'
    )


def tmx(folder, body, name="map.tmx", **attributes):
    attributes = {"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 16, "tileheight": 16} | attributes
    head = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    (folder / name).write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>\n{body}\n</map>\n')
    return folder / name


def write_json(path, document):
    path.write_text(json.dumps(document))
    return path


def ldtk(folder, tiles=(), entities=(), **level):
    """A project with one level of 3x2 cells: entities over an IntGrid layer with tiles."""
    Image.fromarray(noise(32, 16)).save(folder / "atlas.png")
    shared = {"__cWid": 3, "__cHei": 2, "__gridSize": 16, "__opacity": 1}
    layers = [
        shared | {"__identifier": "Things", "__type": "Entities", "layerDefUid": 2, "entityInstances": list(entities)},
        shared | {"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 1, "__tilesetDefUid": 7},
    ]
    layers[1] |= {"intGridCsv": [1, 1, 0, 0, 2, 2], "autoLayerTiles": list(tiles)}
    values = [
        {"value": 1, "identifier": "rock", "color": "#ff0000"},
        {"value": 2, "identifier": "water", "color": "#0000ff"},
    ]
    return {
        "defs": {
            "layers": [{"uid": 1, "intGridValues": values}, {"uid": 2}],
            "entities": [{"uid": 3, "renderMode": "Tile", "tileRenderMode": "FitInside"}],
            "tilesets": [{"uid": 7, "identifier": "Atlas", "relPath": "atlas.png", "tileGridSize": 16}],
        },
        "levels": [
            {
                "identifier": "One",
                "iid": "a",
                "pxWid": 48,
                "pxHei": 32,
                "__bgColor": "#000000",
                "layerInstances": layers,
            }
            | level
        ],
    }
