"""A slow stand-in for msdf-atlas-gen 1.3: its flags, streams, box conventions and JSON, with a plain signed distance.

STAND_IN_FAULT makes it misbehave as the real one can; STAND_IN_KEEP names a folder for copies of what it was given.
"""

import json
import math
import os
import re
import shutil
import sys
import time
from pathlib import Path

FAULT = os.environ.get("STAND_IN_FAULT")
VALUED = "font glyphset type size pxrange pxalign pxpadding outerpxpadding format imageout json".split()  # noqa: SIM905
SWITCHES = ("nooverlap", "nokerning", "noscanline")


def edges_of(face, index):
    import freetype
    import numpy as np

    face.load_glyph(index, freetype.FT_LOAD_NO_SCALE)
    contours = []

    def curve(control, end, _):
        start, control, end = contours[-1][-1], complex(control.x, control.y), complex(end.x, end.y)
        contours[-1] += [(1 - t) ** 2 * start + 2 * t * (1 - t) * control + t * t * end for t in np.arange(1, 7) / 6]

    face.glyph.outline.decompose(
        move_to=lambda p, _: contours.append([complex(p.x, p.y)]),
        line_to=lambda p, _: contours[-1].append(complex(p.x, p.y)),
        conic_to=curve,
    )
    return np.array([(a, b) for c in contours for a, b in zip(c, c[1:] + c[:1], strict=True) if a != b]).T


def tile_of(face, index, size, pxrange, padding):
    import numpy as np

    a, b = edges_of(face, index) * size / face.units_per_EM
    low, high = complex(a.real.min(), a.imag.min()), complex(a.real.max(), a.imag.max())
    width, height = (math.ceil(side + pxrange + 2 * padding) for side in ((high - low).real, (high - low).imag))
    corner = (low + high - complex(width, height)) / 2
    p = (corner + np.arange(width + 1) + 1j * np.arange(height, -1, -1)[:, None])[..., None]
    distance = abs(a + (b - a) * ((p - a) / (b - a)).real.clip(0, 1) - p).min(axis=2)
    inside = abs(np.angle((b - p) * (a - p).conj()).sum(axis=2)) > 3
    values = np.rint((np.where(inside, distance, -distance) / pxrange + 0.5).clip(0, 1) * 255).astype(np.uint8)
    plane = [corner.real, corner.imag, corner.real + width, corner.imag + height]
    return values, [side / size for side in plane]


def main(words):
    if words == ["-version"]:
        print("MSDF-Atlas-Gen v1.2.2" if FAULT == "old" else "MSDF-Atlas-Gen v1.3.0\n  with MSDFgen v1.12.1")
        return 0
    given, options = list(words), {}
    while words:
        word = words.pop(0)[1:]
        if word in VALUED and not (FAULT == "unknown" and word == "pxalign"):
            options[word] = words.pop(0)
        elif word not in SWITCHES or word == FAULT:
            print(f"Unknown setting or insufficient parameters: -{word}", file=sys.stderr)
    if keep := os.environ.get("STAND_IN_KEEP"):
        shutil.copy(options["font"], Path(keep, "given.ttf"))
        Path(keep, "given.json").write_text(json.dumps(given))
    if FAULT == "hang":
        time.sleep(60)
    if FAULT == "fail":
        print("Failed to load specified font file.", file=sys.stderr)
        return 1
    if FAULT == "silent":
        return 0

    import freetype
    import numpy as np
    from PIL import Image

    first, last = (int(n, 16) for n in re.findall(r"0x\w+", Path(options["glyphset"]).read_text()))
    size, pxrange = float(options["size"]) + (FAULT == "resized") / 32, float(options["pxrange"])
    face, indices = freetype.Face(options["font"]), range(first + (FAULT == "drops"), last + 1)
    tiles = [tile_of(face, index, size, pxrange, float(options["pxpadding"])) for index in indices]
    page = np.zeros((sum(len(values) for values, _ in tiles), max(values.shape[1] for values, _ in tiles)), np.uint8)
    glyphs, y, sides = [], 0, ("left", "bottom", "right", "top")
    for index, (values, plane) in zip(indices, tiles, strict=True):
        height, width = values.shape
        page[y : y + height, :width] = values
        box = 0.5, len(page) - y - height + 0.5, width - 0.5, len(page) - y - 0.5
        bounds = {
            "planeBounds": dict(zip(sides, plane, strict=True)),
            "atlasBounds": dict(zip(sides, box, strict=True)),
        }
        glyphs.append({"index": index, "advance": 1, **bounds})
        y += height
    head = {"type": options["type"], "distanceRange": pxrange, "size": size, "yOrigin": "bottom"}
    metrics = {"emSize": 1, "lineHeight": 1, "ascender": 1, "descender": 0}
    text = json.dumps(
        {"atlas": {**head, "width": page.shape[1], "height": len(page)}, "metrics": metrics, "glyphs": glyphs}
    )
    Path(options["json"]).write_text(text[: len(text) // 2] if FAULT == "cut" else text)
    if FAULT != "no-image":
        Image.fromarray(np.dstack([page] * (4 if options["type"] == "mtsdf" else 3))).save(options["imageout"])
    print("Atlas image file saved.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
