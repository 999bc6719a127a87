"""The manual's diagrams. Each function returns a canvas, and is named after its picture."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

import pxengine as px

BACKGROUND, PARENT, EDGE, INK, DIM = "#10131a", "#1a2030", "#39445c", "#e9eefc", "#98a3c2"
NODE, ANCHOR, PIVOT = "#4c7dff", "#ffc857", "#ff6b8b"
BOLD = px.PxMsdfFont.default().styled(weight=700)


def sheet(cells: Iterable[tuple[px.PxNode2D, str]], columns: int, *footer: px.PxNode2D) -> px.PxCanvas2D:
    """Exhibits in a grid, each over its caption, on a canvas that just holds them."""
    look: dict[str, Any] = {"font_size": 13, "color": DIM, "align": "center", "line_spacing": 1.15}
    cards = [px.PxColumn(node, px.PxTextNode(text, **look), gap=10, align="center") for node, text in cells]
    page = px.PxColumn(
        px.PxGrid(cards, columns=columns, gap=24, align=("center", "start")),
        *footer,
        padding=24,
        gap=20,
        align="center",
    )
    canvas = px.PxCanvas2D(4000, 4000)
    canvas.size = np.ceil(canvas.root.add(page).local_size)
    return canvas


def parent(*children: px.PxNode2D, size: tuple[int, int] = (200, 130)) -> px.PxRectNode:
    return px.PxRectNode(size=size, color=PARENT, border_width=1, border_color=EDGE, children=children)


def box(**properties: Any) -> px.PxRectNode:
    return px.PxRectNode(**dict[str, Any](color=NODE, radius=3) | properties)


def spelled(properties: dict[str, Any], between: str = "\n") -> str:
    return between.join(f"{name}={value!r}".replace("'", '"') for name, value in properties.items())


def anchor_mark(**properties: Any) -> px.PxRectNode:
    ring: dict[str, Any] = {"color": "transparent", "radius": 9, "border_width": 2.5, "border_color": ANCHOR}
    return px.PxRectNode(size=(18, 18), **ring, **properties)


def pivot_mark(**properties: Any) -> px.PxRectNode:
    return px.PxRectNode(size=(8, 8), radius=4, color=PIVOT, **properties)


def anchors() -> px.PxCanvas2D:
    cases: list[dict[str, Any]] = [
        {"anchor": (0.5, 0.5)},
        {"anchor": (0.5, 0.5), "pivot": (0.5, 0.5)},
        {"anchor": (1, 1), "pivot": (1, 1)},
        {"anchor": (1, 1), "pivot": (1, 1), "position": (-40, -24)},
        {"anchor": (0.5, 0.5), "rotation": 30},
        {"anchor": (0.5, 0.5), "pivot": (0.5, 0.5), "rotation": 30},
        {"anchor_min": (0.1, 1), "anchor_max": (0.9, 1), "pivot": (0.5, 1), "size": (0, 30)},
        {"anchor_min": (0, 0), "anchor_max": (1, 1), "pivot": (0.5, 0.5), "size": (-50, -50)},
    ]
    cells = []
    for case in cases:
        node = box(**{"size": (70, 40)} | case)
        node.add(pivot_mark(anchor=node.pivot, pivot=(0.5, 0.5)))
        marks = [anchor_mark(anchor=at, pivot=(0.5, 0.5)) for at in {node.anchor_min, node.anchor_max}]
        cells.append((parent(node, *marks), spelled(case)))
    words = [px.PxTextNode(text, font_size=14, color=INK) for text in ("anchor, on the parent", "pivot, on the node")]
    return sheet(
        cells, 4, px.PxRow(anchor_mark(), words[0], pivot_mark(margin=(20, 0, 0, 0)), words[1], gap=8, align="center")
    )


def docks() -> px.PxCanvas2D:
    def docked(dock: str, **size: float) -> px.PxRectNode:
        name = px.PxTextNode(dock, dock="center", font_size=12, wrap=False, rotation=-90 * dock.endswith("tall"))
        return box(dock=dock, margin=8, children=[name], **size)

    points = ("top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right")
    groups = {
        "points take a size": [docked(dock, width=80, height=30) for dock in points],
        "these take a height": [docked(f"{side}-wide", height=30) for side in ("top", "center", "bottom")],
        "these take a width": [docked(f"{side}-tall", width=30) for side in ("left", "center", "right")],
    }
    return sheet(((parent(*nodes, size=(280, 170)), caption) for caption, nodes in groups.items()), 3)


def rects() -> px.PxCanvas2D:
    cases: list[dict[str, Any]] = [
        {"radius": (24, 0, 24, 0)},
        {"border_width": 4, "border_color": "white"},
        {"gradient": "hotpink", "gradient_angle": 0},
        {"shadow_blur": 20, "shadow_color": "cyan"},
        {"fill_mode": "radial", "fill_amount": 0.7},
    ]
    return sheet(((box(**{"size": (150, 90), "radius": 12} | case), spelled(case)) for case in cases), 5)


def containers() -> px.PxCanvas2D:
    def three(**middle: Any) -> list[px.PxRectNode]:
        return [box(size=(36, 30)), box(**{"size": (36, 54), "color": ANCHOR} | middle), box(size=(36, 40))]

    look: dict[str, Any] = {"size": (200, 130), "padding": 10, "color": PARENT, "border_width": 1, "border_color": EDGE}
    rows: list[dict[str, Any]] = [{"gap": 8}, {"justify": "space-between", "align": "center"}]
    tiles = [[box(size=(width, 28)) for width in widths] for widths in ((70, 40, 50, 90, 60, 44), (54,) * 8)]
    pile = [box(size=(120, 80)), box(size=(60, 40), color=ANCHOR)]
    return sheet(
        [
            *((px.PxRow(three(), **case, **look), f"PxRow\n{spelled(case)}") for case in rows),
            (px.PxRow(three(size=("grow", 54)), gap=8, **look), 'PxRow\none child with width="grow"'),
            (px.PxRow(tiles[0], wrap=True, gap=8, **look), "PxRow\nwrap=True"),
            (
                px.PxColumn([box(height=h) for h in (20, 44, 30)], gap=8, align="stretch", **look),
                'PxColumn\nalign="stretch"',
            ),
            (
                px.PxColumn([box(size=(w, 22)) for w in (60, 120)], gap=8, justify="end", align="end", **look),
                'PxColumn\njustify="end", align="end"',
            ),
            (px.PxGrid(tiles[1], columns=3, gap=9, **look), "PxGrid\ncolumns=3"),
            (px.PxStack(pile, align="center", **look), 'PxStack\nalign="center"'),
        ],
        4,
    )


def effects() -> px.PxCanvas2D:
    cases: list[dict[str, Any]] = [
        {"outline_width": 4, "outline_color": "crimson"},
        {"shadow_offset": (3, 5), "shadow_color": "slateblue"},
        {"glow_radius": 8, "glow_color": "cyan"},
        {"color": "gold", "gradient": "orangered"},
        {"color": "transparent", "outline_width": 1.5, "outline_color": "white"},
        {"weight": -1.5},
        {"wave": 6},
        {"rainbow": 1},
    ]
    return sheet(((px.PxTextNode("Victory", font=BOLD, font_size=56, **case), spelled(case)) for case in cases), 4)


def markup() -> px.PxCanvas2D:
    lines = (
        "A [b]bold[/b], [i]slanted[/i] word",
        "[color=gold]Rare[/color] [s]120[/s] [u]90[/u]",
        "H[sub]2[/sub]O, x[sup]2[/sup]",
        "[mark=navy]Quest[/mark] [size=40]done[/size]",
    )
    return sheet(
        ((px.PxTextNode(line, markup=True, font_size=28, height=48, valign="bottom"), line) for line in lines), 2
    )


def fits() -> px.PxCanvas2D:
    art = Image.new("RGBA", (192, 192))
    pen = ImageDraw.Draw(art)
    pen.rounded_rectangle((0, 0, 191, 191), 48, NODE, "white", 9)
    pen.ellipse((60, 60, 131, 131), ANCHOR)
    image = px.PxImage(art.resize((64, 64), Image.Resampling.LANCZOS))
    cases: list[dict[str, Any]] = [
        *({"fit": fit} for fit in ("stretch", "contain", "cover", "tile")),
        {"nine_slice": 18},
    ]
    return sheet(
        ((parent(px.PxImageNode(image, dock="fill", **case), size=(160, 96)), spelled(case)) for case in cases), 5
    )


def easings() -> px.PxCanvas2D:
    """Each line is traced by a real tween."""
    cells = []
    for name in ("linear", "in_cubic", "out_cubic", "in_out_sine", "out_back", "out_elastic", "out_bounce"):
        probe, plot, heights = px.PxCanvas2D(), parent(size=(112, 120)), []
        runner = probe.root.add(px.PxNode2D(y=108))
        runner.tween(200, y=38, ease=name)
        for _ in range(201):
            heights.append(runner.y)
            probe.update(1)
        places = np.column_stack([np.linspace(8, 104, 201), heights])
        plot.add(px.PxLine(places, color=ANCHOR, stroke_width=2.5, join="round", cap="round"))
        cells.append((plot, name))
    return sheet(cells, 7)


def vectors() -> px.PxCanvas2D:
    glow, along = px.PxGradient([ANCHOR, PIVOT, NODE], center=(0.5, 0.55), radius=0.6), np.linspace(0, 1, 120)
    wave, arch = np.column_stack([200 * along, 65 + 50 * np.sin(12 * along)]), "M0 120 Q100 -30 200 120"
    sword = '<svg viewBox="0 0 24 24" stroke="currentColor" stroke-width="2" stroke-linecap="round">{}</svg>'
    blade = sword.format('<path d="M20 4 8 16M5 13l6 6M4 20l3-3"/>')
    crossing = [(20, 110), (70, 20), (130, 110), (185, 55), (15, 55)]
    values = {"Gold": [6, 9, 8, 13, 11, 16], "Grain": [9, 10, 7, 8, 5, 6]}
    cells = {
        "PxPath": px.PxPath("M100 8 137 122 40 51 160 51 63 122z", fill=glow, stroke=INK, stroke_width=3, join="round"),
        "PxLine, with widths and colors": px.PxLine(wave, widths=[0.3, 12], colors=[NODE, PIVOT, ANCHOR]),
        "a translucent line": px.PxLine(crossing, stroke_width=16, color=ANCHOR + "90", join="miter", cap="butt"),
        "PxSvgNode": px.PxRow([px.PxSvgNode(blade, width=side) for side in (16, 48, 120)], align="center"),
        "text_path": px.PxPath(arch, stroke=DIM, dash=(4, 4)),
        "PxPlot": px.PxPlot(values, kind="area"),
    }
    cells["text_path"].add(px.PxTextNode("The Northern Marches", text_path=arch, align="center", font_size=20))
    for node in cells.values():
        node.size = 200, 130
    return sheet(((node, name) for name, node in cells.items()), 3)


ALL = (anchors, docks, rects, containers, effects, markup, fits, easings, vectors)
