"""docs/limits.md against the code."""

import importlib
import re

import numpy as np
import pytest

import pxengine as px
from pxengine.render.programs import shader_source
from tests.support import ROOT, render

# The start of a row's first cell, and the constants behind its numbers. A name alone is in the module before it.
CONSTANTS = {
    "a coordinate": "core.check:LIMIT",
    "`font_size` of a text node": "kernel.flags:MAX_FONT_SIZE",
    "`font_size` of a text block": "text.spans:MAX_SIZE",
    "an animator's": "animation.animator:MAX_SPEED",
    "nodes from one": "nodes.array:MAX_BULK",
    "`max_particles`": "nodes.particles:MAX_PARTICLES",
    "rows of a virtual": "ui.scrolling.recycler:MAX_ROWS",
    "a number in path": "vectors.path_data:LIMIT",
    "characters of path": "vectors.path_data:MAX_CHARACTERS; nodes.line:MAX_POINTS; vectors.gradient:MAX_STOPS; "
    "ui.plot:MAX_SERIES",
    "dashes": "vectors.outlines:MAX_DASHES",
    "an SVG:": "vectors.svg:MAX_BYTES; vectors.svg_document:MAX_RULES; core.xml:MAX_NESTING",
    "an SVG,": "vectors.svg_document:MAX_ELEMENTS; MAX_CHARACTERS; vectors.svg_reader:MAX_CURVES",
    "an SVG's": "vectors.drawing:MAX_NESTING",
    "glyphs on one canvas": "gpu.layouts:MAX_RECORDS",
    "a side of a generated": "fonts.generator.passes:_MAX_TILE",
    "copies of a repeated": "kernel.views:MAX_COPIES",
    "copies of a map's": "world.tiles.layer:MAX_REPEATS",
    "cells of a tile layer": "world.tiles.surface:MAX_CHUNKS*CHUNK**2",
    "`[size": "text.markup:MAX_SIZE",
    "`[pause": "text.markup:MAX_PAUSE; MAX_RUBY",
    "a format spec's width in": "text.translation:MAX_WIDTH",
    "a gettext": "text.catalogues:MAX_BYTES",
    "graphemes": "text.flow:_MAX_RUN",
    "a side of a picture": "fonts.color_glyphs:_MAX_PNG_SIDE",
    "depth of a tree widget": "ui.widgets.tree:MAX_DEPTH; ui.widgets.menu:MAX_DEPTH",
    "toasts": "ui.widgets.toast:MAX_SHOWN",
    "undo": "ui.editing.buffer:UNDO_STEPS",
    "different warnings": "core.errors:_MAX_REMEMBERED",
    "a font or image": "core.files:MAX_FILE_BYTES",
    "an effect's": "render.effects:MAX_BYTES",
    "an image": "images.pixels:MAX_SIDE; MAX_PIXELS",
    "a font atlas: its": "fonts.formats.table:MAX_BYTES; MAX_GLYPHS; MAX_PAIRS; fonts.formats.atlas_gen:_MAX_VARIANTS",
    "a font atlas: pages": "fonts.formats.table:MAX_PAGES; MAX_SIDE; MAX_TEXELS",
    "for the baker": "fonts.bake.charsets:MAX_TEXT_BYTES; MAX_CHARSET_BYTES; _MAX_INCLUDES",
    "a sheet: its": "images.formats.builder:MAX_JSON_BYTES; images.formats.texturepacker:MAX_PACKS; "
    "images.formats.builder:MAX_SHEET_PIXELS",
    "a sheet: frames": "images.formats.data:MAX_FRAMES; MAX_CLIP_FRAMES; MAX_SCALE; images.clip:MAX_DURATION",
    "an `.aseprite`": "images.formats.ase_file:MAX_PARTS; MAX_GROUP_DEPTH; images.formats.ase_draw:MAX_WORK",
    "depth of your own": "core.plain:MAX_DEPTH",
    "entries": "core.reader:MAX_ENTRIES",
    "a map: each": "world.tiles.formats.reading:MAX_BYTES; world.tiles.formats.tmx:MAX_ELEMENTS; core.xml:MAX_NESTING",
    "a map: cells": "world.tiles.cells:MAX_CELLS; world.tiles.grid:REACH; MAX_TILE_SIDE",
    "a map: layers": "world.tiles.formats.reading:LIMITS['layers']; LIMITS['tilesets']; world.tiles.tileset:MAX_TILES; "
    "world.tiles.formats.reading:LIMITS['pixels of images']",
    "a map: objects": "world.tiles.formats.reading:LIMITS['objects']; LIMITS['points']; LIMITS['properties']",
    "a map: depth": "world.tiles.formats.reading:MAX_DEPTH; core.reader:FAR",
    "a tile:": "world.tiles.tileset:MAX_POINTS; MAX_SECONDS",
    "a theme": "ui.theme.file:MAX_BYTES; MAX_NESTING; ui.theme.theme:MAX_FILES",
    "a scene:": "documents.document:MAX_BYTES; MAX_NODES; MAX_DEPTH; MAX_NESTING",
    "a scene's": "documents.assets:MAX_ASSETS; documents.build:MAX_MAPS; MAX_ITEMS",
    "a scene with": "documents.constants:MAX_VALUES; MAX_CHARACTERS",
    "a model: bytes": "world.meshes.gltf:MAX_BYTES; MAX_JSON_BYTES; MAX_TEXELS",
    "a model: vertices": "world.meshes.parts:MAX_VERTICES; MAX_TRIANGLES; world.meshes.gltf:MAX_NODES; MAX_MATERIALS",
    "instances in": "world.meshes.array:MAX_INSTANCES",
    "a side of a mesh view": "world.meshes.view:MAX_SIDE",
    "a binding": "documents.bindings:MAX_FIELDS; MAX_WIDTH",
}


def bake(name):
    return lambda value: px.bake_font("no such font.ttf", "unused", **{name: value})


# Limits that have no constant: calls that take each of the row's numbers.
CALLS = {
    "`font_size` of a theme": [lambda value: px.PxTheme(font_size=value)],
    "`time_scale`": [lambda value: px.PxNode2D(time_scale=value)],
    "a deformer's": [lambda value: px.PxDeformer("wave", segments=value)],
    "a baked": [bake("size"), bake("pxrange"), bake("page_size")],
}
CLIPS = "rounded or differently turned"
NOT_ON_INPUT = {"fonts.rasters:MAX_SIDE", "fonts.formats.table:MAX_CODEPOINT"}


def rows():
    """The numbers in the second cell of each row, by its first."""
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    return {
        what: [float(number.replace(",", "")) * (1 << 20 if mebi else 1) for number, mebi in numbers]
        for what, limit in re.findall(r"^\| (.+?) \| (.+?) \|", page, re.MULTILINE)
        if (numbers := re.findall(r"(\d[\d,e]*)( MiB)?", limit))
    }


def stated(start):
    (numbers,) = (numbers for what, numbers in rows().items() if what.startswith(start))
    return numbers


def named(constants):
    module = ""
    for each in constants.split("; "):
        module, name = each.split(":") if ":" in each else (module, each)
        yield module, name


@pytest.mark.parametrize("start", CONSTANTS)
def test_the_page_has_the_constants_values(start):
    found = [
        eval(name, vars(importlib.import_module(f"pxengine.{module}"))) for module, name in named(CONSTANTS[start])
    ]
    assert stated(start) == found


@pytest.mark.parametrize("start", CALLS)
def test_one_more_than_the_page_says_is_refused(start):
    for call, limit in zip(CALLS[start], stated(start), strict=True):
        with pytest.raises(ValueError, match=re.escape(f"to {limit:g},")):
            call(int(limit) + 1)


def test_as_many_clips_cut_as_the_page_says():
    (limit,) = stated(CLIPS)
    assert f"link < {limit:g};" in shader_source("quad.frag.glsl")
    canvas = px.PxCanvas2D(8, 8)
    node = canvas.root.add(px.PxRectNode(size=(4, 8), radius=0.1, clip=True, color="transparent"))
    for _ in range(int(limit) - 1):
        node = node.add(px.PxRectNode(size=(8, 8), radius=0.1, clip=True, color="transparent"))
    node.add(px.PxRectNode(size=(8, 8)))
    assert np.array_equal(render(canvas)[4, :, 0], [255] * 4 + [0] * 4)


def test_no_row_and_no_limit_is_left_out():
    assert all(what.startswith((*CONSTANTS, *CALLS, CLIPS)) for what in rows())
    listed = {f"{module}:{name.partition('*')[0]}" for each in CONSTANTS.values() for module, name in named(each)}
    for path in (ROOT / "pxengine").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT / "pxengine").with_suffix("").parts)
        if not module.startswith(("cli", "devtools")):
            names = re.findall(r"^(?:\w+, )?(MAX_\w+) =", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert {f"{module}:{name}" for name in names} <= listed | NOT_ON_INPUT
