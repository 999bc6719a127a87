"""Turns a placement into the records that the renderer draws."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from pxengine.core import pieces as kinds
from pxengine.core.arrays import NO_ROWS, Array, ranges
from pxengine.core.color import Rgba, pack
from pxengine.core.pieces import PIECE
from pxengine.text import traits
from pxengine.text.flow import Flow, Ruby
from pxengine.text.looks import RUBY_RISE, Look, grouped
from pxengine.text.place import Placement
from pxengine.text.records import GLYPH_QUAD, Typeset
from pxengine.text.spans import PxSpan
from pxengine.text.wrap import Wrapper
from pxengine.vectors.svg import PxSvg

_TEXT_COLOR = -1


class Marks(NamedTuple):
    """Visible glyphs, label after label."""

    id: Array  # in the atlas
    grapheme: Array
    x: Array
    y: Array
    color: Array | None  # packed, or _TEXT_COLOR; None unless some have a colour apart from their grapheme's


def marks_of(placed: Placement) -> Marks:
    """Every glyph that draws something."""
    flow, hyphens = placed.flow, placed.lines.hyphens
    index, grapheme, y = flow.glyph_index, flow.glyph_grapheme, flow.glyph_y
    x = placed.x.take(flow.glyph_anchor) + flow.glyph_x
    color = _mark_colors(flow)
    if len(hyphens):
        faces = [flow.faces[number] for number in flow.face[hyphens].tolist()]
        found = {face: face.font.px_glyphs.lookup(traits.code_points("-"))[0] for face in set(faces)}
        extra: tuple[Any, ...] = (
            [found[face] for face in faces],
            hyphens,
            placed.x[hyphens] + flow.advance[hyphens] - flow.tail[hyphens + 1],
            [-face.rise for face in faces],
        )
        order = np.concatenate([grapheme, hyphens]).argsort(kind="stable")
        index, grapheme, x, y = (np.append(a, b)[order] for a, b in zip((index, grapheme, x, y), extra, strict=True))
        color = None if color is None else np.append(color, np.full(len(hyphens), _TEXT_COLOR))[order]
    y = y + placed.baseline.take(placed.line.take(grapheme))

    if any(face.font.px_glyphs.is_color for face in flow.faces):
        source, index, color = _layered(placed, index, flow.face.take(grapheme), color)
        grapheme, x, y = grapheme.take(source), x.take(source), y.take(source)
    if len(flow.faces) == 1:
        ids = flow.faces[0].font.px_glyphs.ids(index)
    else:
        ids = np.zeros(len(index), np.uint32)
        for number, places in grouped(flow.face.take(grapheme)):
            ids[places] = flow.faces[number].font.px_glyphs.ids(index.take(places))
    kept = (ids != 0).nonzero()[0]
    return Marks(ids[kept], grapheme[kept], x[kept], y[kept], None if color is None else color[kept])


def _mark_colors(flow: Flow) -> Array | None:
    """By glyph, where a span starts inside a grapheme, as one that colours a vowel sign does."""
    if flow.char_look is None or flow.count == len(flow.text):
        return None
    own = flow.char_look.take(flow.glyph_offset)
    apart = own != flow.look.take(flow.glyph_grapheme)
    colors = np.array([_TEXT_COLOR if look.span.color is None else pack(look.span.color) for look in flow.looks])
    return np.where(apart, colors.take(own), _TEXT_COLOR) if apart.any() else None


def _layered(placed: Placement, index: Array, face: Array, own: Array | None) -> tuple[Array, Array, Array | None]:
    """Replace layered colour glyphs by their layers: which glyph each came from, its index and its colour."""
    faces, found = placed.flow.faces, []
    colored = np.array([one.font.px_glyphs.is_color for one in faces]).take(face).nonzero()[0]
    for key, places in grouped(face[colored] << 32 | index[colored]):
        if layers := faces[key >> 32].font.px_glyphs.layers(key & 0xFFFFFFFF):
            found.append((colored[places], layers))
    counts = np.ones(len(index), np.intp)
    for places, layers in found:
        counts[places] = len(layers)
    source, starts = np.arange(len(index)).repeat(counts), counts.cumsum() - counts
    index, color = index.take(source), np.full(len(source), _TEXT_COLOR, np.int64) if own is None else own[source]
    for places, layers in found:
        rows = ranges(starts[places], counts[places]).reshape(len(places), -1)
        index[rows] = [glyph for glyph, _ in layers]
        color[rows] = [_TEXT_COLOR if tint is None else pack(tint) for _, tint in layers]
    return source, index, color if found else own


def emit(placed: Placement, line: int | None = None) -> Typeset:
    """The records of every label, or of only one `line`."""
    flow, box, style = placed.flow, placed.box, placed.flow.style
    marks = marks_of(placed)
    label, rich = flow.label.take(marks.grapheme), flow.rich
    if marks.color is not None:
        rich = rich.copy()
        rich[label[marks.color != _TEXT_COLOR]] = True
    glyphs = np.empty(len(label), GLYPH_QUAD)
    glyphs["x"], glyphs["y"], glyphs["glyph"] = marks.x, marks.y, marks.id
    glyphs["cluster"] = marks.grapheme - flow.first.take(label)

    elastic = (box[:, 0] == np.inf) & style.elastic
    if style.minds_height:
        elastic &= box[:, 1] == np.inf
    pieces = {}
    if np.count_nonzero(rich) or line is not None:
        plain = ~rich.take(label)
        wanted = rich.take(flow.label)
        if line is not None:
            plain &= placed.line.take(marks.grapheme) == line
            wanted &= placed.line == line
        glyphs, label = glyphs[plain], label[plain]
        pieces = _pieces(placed, marks, wanted, rich.nonzero()[0])
        if any(sized := [look.span.font_size is not None for look in flow.looks]):
            elastic[flow.label[np.array(sized).take(flow.look)]] = False
    counts = np.bincount(label, minlength=len(box))
    baseline = placed.lines.baseline.take(placed.lines.first[:-1])
    return Typeset(glyphs, counts, placed.lines.size, placed.font_size.astype(np.float64), elastic, pieces, baseline)


def _pieces(placed: Placement, marks: Marks, wanted: Array, labels: Array) -> dict[int, Array]:
    """The pieces of the `wanted` graphemes, for each of `labels`."""
    flow, looks = placed.flow, placed.flow.looks
    parts = []
    lined = wanted
    if any(look.span.highlight or look.span.underline or look.span.strike for look in looks):
        lined = wanted & placed.untrimmed()
    if any(look.span.highlight for look in looks):
        parts.append(_highlights(placed, lined))
    parts.append(_glyphs(placed, marks, wanted))
    if flow.ruby is not None and len(flow.ruby.first):
        parts += _ruby(placed, flow.ruby, wanted)
    if len(flow.images):
        parts.append(_images(placed, flow.images[wanted[flow.images]]))
    if any(look.span.underline for look in looks):
        parts.append(_rules(placed, lined, strike=False))
    if any(look.span.strike for look in looks):
        parts.append(_rules(placed, lined, strike=True))
    # Until now `cluster` has counted from the start of the flow.
    pieces = np.concatenate([part.view(f"V{PIECE.itemsize}") for part in parts]).view(PIECE)
    label = flow.label.take(pieces["cluster"])
    pieces["cluster"] -= flow.first.take(label).astype(np.uint32)
    if len(flow.first) == 2:
        return dict.fromkeys(labels.tolist(), pieces)
    order = label.argsort(kind="stable")
    pieces, label = pieces.take(order), label.take(order)
    bounds = zip(label.searchsorted(labels).tolist(), label.searchsorted(labels, "right").tolist(), strict=True)
    return {at: pieces[start:stop] for at, (start, stop) in zip(labels.tolist(), bounds, strict=True)}


def paint_of(span: PxSpan) -> tuple[int, int]:
    """The colour and flags of a span's pieces."""
    flags = kinds.WAVE * span.wave | kinds.SHAKE * span.shake | kinds.RAINBOW * span.rainbow
    return (0xFFFFFFFF, flags) if span.color is None else (pack(span.color), flags | kinds.OWN_COLOR)


def _blank(placed: Placement, graphemes: Array, kind: int) -> Array:
    """Pieces painted as `graphemes` are."""
    pieces = np.zeros(len(graphemes), PIECE)
    paint = np.array([paint_of(look.span) for look in placed.flow.looks], np.uint32)[placed.flow.look[graphemes]]
    pieces["color"], pieces["flags"], pieces["cluster"] = paint[:, 0], paint[:, 1] | kind, graphemes
    return pieces


def _boxes(pieces: Array, x: Array, y: Array, width: Array, height: Array) -> Array:
    pieces["origin"][:, 0], pieces["origin"][:, 1] = x, y
    pieces["axes"][:, 0], pieces["axes"][:, 3] = width, height
    return pieces


def _glyphs(placed: Placement, marks: Marks, wanted: Array) -> Array:
    rows = wanted.take(marks.grapheme).nonzero()[0]
    graphemes = marks.grapheme[rows]
    faces = np.array([(face.size, face.weight, face.slant) for face in placed.flow.faces])
    size, weight, slant = faces.take(placed.flow.face[graphemes], axis=0).T
    pieces = _boxes(_blank(placed, graphemes, kinds.GLYPH), marks.x[rows], marks.y[rows], size, size)
    pieces["picture"], pieces["weight"], pieces["axes"][:, 2] = marks.id[rows], weight, -slant * size
    if marks.color is not None:
        tinted = marks.color[rows] != _TEXT_COLOR
        pieces["color"][tinted] = marks.color[rows][tinted]
        pieces["flags"][tinted] |= kinds.OWN_COLOR
    return pieces


def _ruby(placed: Placement, ruby: Ruby, wanted: Array) -> list[Array]:
    """Each annotation, centred over its base. A typewriter shows it with the base's first letter."""
    box = np.full((len(ruby.first), 2), np.inf)
    laid, parts = emit(Placement(ruby.flow, Wrapper(ruby.flow).lines(NO_ROWS), ruby.font_size, box)), []
    for at in wanted.take(ruby.first).nonzero()[0].tolist():
        first, base = ruby.first[at], slice(ruby.first[at], ruby.last[at] + 1)
        look, pieces = placed.flow.looks[placed.flow.look[first]], laid.pieces[at]
        middle = (placed.x[base].min() + (placed.x[base] + placed.flow.advance[base]).max()) / 2
        baseline = placed.baseline[placed.line[first]] - look.rise - look.size * RUBY_RISE
        pieces["origin"] += (middle, baseline - laid.baseline[at])
        pieces["cluster"] = first
        parts.append(pieces)
    return parts


def image_boxes(placed: Placement, graphemes: Array) -> tuple[Array, Array, Array, Array]:
    """The x, y, width and height of inline images. Each is centred on the capitals beside it."""
    looks = [placed.flow.looks[number] for number in placed.flow.look[graphemes].tolist()]
    rows = [(k.image_width, k.size, k.rise + k.size * (1 + k.chain[0].metrics.cap_height) / 2) for k in looks]
    width, height, top = np.array(rows).reshape(-1, 3).T
    return placed.x[graphemes], placed.baseline[placed.line[graphemes]] - top, width, height


def _images(placed: Placement, graphemes: Array) -> Array:
    pieces = _boxes(_blank(placed, graphemes, kinds.SOLID), *image_boxes(placed, graphemes))
    for number, places in grouped(placed.flow.look[graphemes]):
        image = placed.flow.looks[number].span.image
        if isinstance(image, PxSvg):
            pieces[places] = image.px_fill(pieces[places])
        elif image is not None:  # it keeps its own colours, whatever the text's
            pieces["picture"][places], pieces["color"][places] = image.px_id, 0xFFFFFFFF
            pieces["flags"][places] |= kinds.FRAME | kinds.OWN_COLOR
    return pieces


def keyed(placed: Placement, key: Callable[[Look], Hashable]) -> Array:
    """By grapheme, a number for what `key` says of its look; 0 where that is None."""
    numbers: dict[Hashable, int] = {None: 0}
    return np.array([numbers.setdefault(key(look), len(numbers)) for look in placed.flow.looks]).take(placed.flow.look)


def _highlights(placed: Placement, wanted: Array) -> Array:
    key = keyed(placed, lambda look: look.span.highlight and (look.span.highlight, look.ascent, look.descent))
    graphemes, left, right = placed.stretches(key * wanted)
    ascent, descent = np.array([(look.ascent, look.descent) for look in placed.flow.looks])[
        placed.flow.look[graphemes]
    ].T
    top, height = placed.baseline[placed.line[graphemes]] - ascent, ascent + descent
    pieces = _boxes(_blank(placed, graphemes, kinds.SOLID), left, top, right - left, height)
    clear: Rgba = (0, 0, 0, 0)
    colors = np.array([pack(look.span.highlight or clear) for look in placed.flow.looks], np.uint32)
    pieces["color"], pieces["flags"] = colors[placed.flow.look[graphemes]], kinds.SOLID | kinds.BEHIND | kinds.OWN_COLOR
    return pieces


def _rules(placed: Placement, wanted: Array, strike: bool) -> Array:
    """Underlines, or strike-throughs."""

    def bar(look: Look) -> tuple[float, float]:
        metrics = look.chain[0].metrics
        middle = -metrics.strike_y if strike else metrics.underline_y
        thickness = metrics.underline_thickness * look.size
        return middle * look.size - look.rise - thickness / 2, thickness

    def key(look: Look) -> Hashable:
        return (bar(look), paint_of(look.span)) if (look.span.strike if strike else look.span.underline) else None

    graphemes, left, right = placed.stretches(keyed(placed, key) * wanted)
    drop, thickness = np.array([bar(look) for look in placed.flow.looks])[placed.flow.look[graphemes]].T
    top = placed.baseline[placed.line[graphemes]] + drop
    pieces = _boxes(_blank(placed, graphemes, kinds.SOLID), left, top, right - left, thickness)
    pieces["flags"] &= ~np.uint32(kinds.WAVE | kinds.SHAKE)  # the letters move over a line that stays
    return pieces
