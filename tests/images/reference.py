"""What a sheet's frames should look like, worked out with Pillow alone; and what the frame records say they do."""

import json

import numpy as np
from PIL import Image

from pxengine.images.records import ROTATED
from pxengine.images.store import FRAMES
from tests.support import data

SHEETS = [
    "aseprite/beetle/beetle.json",
    "aseprite/boonga/boonga.json",
    "aseprite/chopper/chopper.json",
    "aseprite/complex/array/complex.aseprite.json",
    "aseprite/complex/hash/complex.aseprite.json",
    "aseprite/kayahr/kayahr.aseprite.json",
    "aseprite/red-atlas/atlas.json",
    "texturepacker/free-tex-packer/texture.json",
    "texturepacker/kenney-ui-multipack/UI_Assets-0.json",
    "texturepacker/kenney-ui-multipack/UI_Assets-1.json",
    "texturepacker/kenney-ui-multipack/UI_Assets-2.json",
    "texturepacker/pixi-building/building1.json",
    "texturepacker/pixi-building/building1@2x.json",
    "texturepacker/pixi-multipack/multi-pack-0.json",
    "texturepacker/pixi-multipack/multi-pack-1.json",
]


def sheet_path(name):
    return data(f"real/{name}")


def composed_frames(path):
    """`(name, pixels, scale)` for each frame that the file lists, in order: the first frames of the loaded sheet.

    The pixels are (h, w, 4) uint8, untrimmed, with straight alpha. Names can repeat.
    """
    document = json.loads(path.read_text(encoding="utf-8"))
    frames, meta = document["frames"], document["meta"]
    with Image.open(path.parent / meta.get("image", f"{path.stem}.png").rsplit("/", 1)[-1]) as file:
        picture = file.convert("RGBA")
    result = []
    for name, entry in frames.items() if isinstance(frames, dict) else [(f["filename"], f) for f in frames]:
        x, y, width, height = (entry["frame"][key] for key in "xywh")
        if entry["rotated"]:
            piece = picture.crop((x, y, x + height, y + width)).transpose(Image.Transpose.ROTATE_90)
        else:
            piece = picture.crop((x, y, x + width, y + height))
        whole = Image.new("RGBA", (entry["sourceSize"]["w"], entry["sourceSize"]["h"]))
        whole.paste(piece, (entry["spriteSourceSize"]["x"], entry["spriteSourceSize"]["y"]))
        result.append((name, np.array(whole), float(meta["scale"])))
    return result


def premultiply(pixels):
    result = pixels.copy()
    result[..., :3] = np.floor(pixels[..., :3] * (pixels[..., 3:] / 255) + 0.5)
    return result


def sampled(image):
    """The premultiplied pixels that a shader finds at each texel centre, from the image's id alone."""
    row = image.px_id
    record, key = FRAMES.table.data[row], FRAMES.texture_of[row]
    page = (FRAMES.textures[key] if key else FRAMES.pages).layers[int(record["layer"])]
    y, x = np.mgrid[: int(record["size"][1]), : int(record["size"][0])] + 0.5
    left, top, right, bottom = record["trim"]
    u, v = (x - left) / (right - left), (y - top) / (bottom - top)
    inside = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
    if record["flags"] & ROTATED:
        u, v = 1 - v, u
    left, top, right, bottom = record["atlas"]
    x = np.clip(left + u * (right - left), left + 0.5, right - 0.5)
    y = np.clip(top + v * (bottom - top), top + 0.5, bottom - 0.5)
    return page[y.astype(int), x.astype(int)] * inside[..., None]


def noise(width, height, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


def stored(canvas, clear="transparent", scale=1):
    """What the framebuffer holds after drawing: premultiplied, top row first."""
    import pxengine as px

    with px.PxOffscreen(round(canvas.size[0] * scale), round(canvas.size[1] * scale)) as target:
        target.draw(canvas, clear)
        return target.image.to_array()


def alone(node, width, height, clear="transparent"):
    """`stored`, for a canvas that holds one node."""
    import pxengine as px

    canvas = px.PxCanvas2D(width, height)
    canvas.root.add(node)
    return stored(canvas, clear)


def solid(color, width=2, height=2):
    return np.full((height, width, len(color)), color, np.uint8)


def bilinear(pixels, x, y, wrap=False):
    """Premultiplied `pixels` filtered at columns `x` and rows `y`, measured in texels."""
    result = pixels.astype(float)
    for axis, at in ((0, y), (1, x)):
        low, share = np.floor(at - 0.5).astype(int), ((at - 0.5) % 1).reshape((-1, 1, 1) if axis == 0 else (-1, 1))
        first, second = (result.take(low + step, axis, mode="wrap" if wrap else "clip") for step in (0, 1))
        result = first * (1 - share) + second * share
    return result
