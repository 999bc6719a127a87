"""What a BMFont's pages hold: a distance field, plain ink or a painting. The file is believed before the pixels are."""

from __future__ import annotations

from importlib.resources.abc import Traversable

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import warn_once
from pxengine.core.reader import Field
from pxengine.fonts.formats import pictures, probe
from pxengine.fonts.records import COLOR, COVERAGE, MSDF, MTSDF

_CHANNELS = {4: 0, 2: 1, 1: 2, 8: 3}  # `chnl` bit: index in RGBA
_FIELD_TYPES = ("msdf", "mtsdf", "sdf", "psdf", "none")
_GLYPH, _OUTLINE, _BOTH, _ZERO, _ONE = range(5)  # what `alphaChnl` and the like say that a channel holds


def unpack(
    files: list[Traversable], pages: list[Array], glyphs: Array, channels: list[int]
) -> tuple[list[Traversable], list[Array]]:
    """Give each channel of a channel-packed page a page of its own, and renumber `glyphs` to match."""
    keys = [(int(page), _CHANNELS.get(bits, 3)) for page, bits in zip(glyphs["page"], channels, strict=True)]
    numbers = {key: n for n, key in enumerate(sorted(set(keys)))}
    glyphs["page"] = [numbers[key] for key in keys]
    pictures.check_total(files[0], sum(pages[page].size // 4 for page, _ in numbers))
    unpacked = [np.full_like(pages[page], 255) for page, _ in numbers]
    for out, (page, channel) in zip(unpacked, numbers, strict=True):
        out[..., 3] = pages[page][..., channel]
    return [files[page] for page, _ in numbers], unpacked


def interpret(root: Field, pages: list[Array], glyphs: Array, pxrange: float | None) -> tuple[list[Array], int, float]:
    """The pages in our channel convention, their mode, and the range in texels (0 for a bitmap)."""
    kind = stated.choice(_FIELD_TYPES) if (stated := _stated(root, "fieldType")) else None
    if pxrange is None and kind == "none":
        pxrange = 0.0
    elif pxrange is None and (stated := _stated(root, "distanceRange")):
        pxrange = stated.number(0)
    if not pxrange and kind in (None, "none"):
        _follow_channels(root, pages, glyphs)

    tiles = (tile.reshape(-1, 4) for tile in probe.sample_tiles(pages, glyphs))
    texels = np.concatenate([np.zeros((0, 4), np.uint8), *tiles])
    inked = texels[texels[:, 3] > 127, :3]
    coloured = bool(len(inked)) and (np.ptp(inked, axis=1) > 16).mean() > 0.02
    translucent = bool((texels[:, 3] < 255).any())
    painted = translucent and (coloured or _is_shaded(texels))
    agreement = _agreement(texels) if translucent else 0.0
    if kind in ("msdf", "mtsdf") or (coloured and kind is None):
        field, mode = pages, MTSDF if (kind == "mtsdf" and translucent) or (not kind and agreement > 0.8) else MSDF
    else:
        field, mode = [pictures.grey_from_alpha(page) for page in pages], MSDF if kind == "psdf" else MTSDF

    if pxrange is None and painted and not (kind or coloured):
        pxrange = 0.0
    elif pxrange is None:
        measured = probe.measure_range(field, glyphs, mode)
        if painted and measured.range and not kind and agreement <= 0.8:  # a gradient climbs steadily too
            measured = probe.Measured(measured.range if agreement > 0.4 else 0.0, sure=agreement < 0.2)
        pxrange = _guessed_range(root, measured, bool(kind), painted)
    if pxrange:
        return field, mode, pxrange
    if painted:
        for page in pages:
            page[..., :3] = (page[..., :3] * page[..., 3:].astype(np.uint16) + 127) // 255
        return pages, COLOR, 0.0
    return [pictures.alpha_from_grey(page) for page in pages], COVERAGE, 0.0


def _stated(root: Field, key: str) -> Field:
    """The format has no place for a field's settings, so each tool has picked one."""
    return root["distanceField"][key] or root["common"][key] or root["info"][key]


def _follow_channels(root: Field, pages: list[Array], glyphs: Array) -> None:
    """Undo the ways of filling channels that would not look right as a picture."""
    holds = [root["common"].get(f"{name}Chnl", _GLYPH).whole() for name in ("red", "green", "blue", "alpha")]
    source = 3
    if holds[3] >= _ZERO and min(holds) < _ZERO and not root["common"].get("packed", 0).whole():
        source = holds.index(min(holds))
        for page in pages:
            if np.ptp(page[..., 3]) == 0:  # else the picture was edited since
                page[..., :3], page[..., 3] = page[..., [source] if max(holds[:3]) >= _ZERO else [0, 1, 2]], 255
    for number, page in enumerate(pages):
        if _is_dark_on_white(page, glyphs["atlas"][glyphs["page"] == number]):
            page[..., :3] ^= 255
    if holds[source] == _BOTH and root["info"].get("outline", 0).number() > 0:
        for page in pages:  # the lower half of the values is the outline's coverage, and the upper half the glyph's
            doubled = 2 * pictures.alpha_from_grey(page)[..., 3:].astype(np.int16)
            page[..., :3], page[..., 3:] = (doubled - 255).clip(0, 255), doubled.clip(0, 255)


def _is_dark_on_white(page: Array, boxes: Array) -> bool:
    """BMFont can invert its channels, and doesn't say so. The room between the glyphs shows it."""
    if page[..., 3].min() < 255 or (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum() > page.size:
        return False  # the second bounds the work, where boxes overlap
    free = np.ones(page.shape[:2], bool)
    for left, top, right, bottom in boxes.astype(int).tolist():
        free[top:bottom, left:right] = False
    return bool(free.any() and (page[free] == 255).all(axis=1).mean() > 0.9)


def _is_shaded(texels: Array) -> bool:
    """Whether there is more to it than one ink, straight or multiplied by alpha: an outline, a shadow or a gradient."""
    seen = texels[texels[:, 3] > 32].astype(np.float32)
    if not len(seen):
        return False
    colors, alpha = seen[:, :3], seen[:, 3:] / seen[:, 3].max()
    solid = colors[alpha[:, 0] > 0.98]
    off = [abs(colors - np.median(solid, axis=0) * share).max(axis=1) for share in (1, alpha)]
    return bool(np.ptp(solid) > 64 or (np.minimum(*off) > 40).mean() > 0.05)


def _agreement(texels: Array) -> float:
    """How far alpha and the colours' median put the ink in the same place: nearly 1 in an MTSDF."""
    by_median, by_alpha = probe.field_of(texels, MSDF) > 0.5, texels[:, 3] > 127
    return float((by_median & by_alpha).sum() / max((by_median | by_alpha).sum(), 1))


def _guessed_range(root: Field, measured: probe.Measured, is_field: bool, painted: bool) -> float:
    advice = "give pxrange= as it was baked, or pxrange=0 if this is a plain bitmap font"
    if (measured.range is None and not painted) or (is_field and not measured.range):
        raise root.error(f"the file gives no distance range, and the picture does not show one; {advice}")
    if not measured.sure:
        guess = f"a distance field of range {measured.range:.3g}" if measured.range else "a bitmap"
        warn_once(
            ("BMFont guess", str(root.file)),
            f"{root.file} gives no distance range, and its picture is hard to judge. It is drawn as {guess}; {advice}.",
        )
    return measured.range or 0.0
