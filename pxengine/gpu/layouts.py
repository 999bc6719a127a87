"""The records that describe quads to the shader. The kernel's C structures, numpy's dtypes, and GLSL's strides and
constants are all made from these, so this file imports nothing but `ctypes`.
"""

from ctypes import Structure, c_float, c_int32, c_uint32
from typing import Any


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Motion(Structure):
    """What animation changes in a node. `x` and `y` are its pivot, in its space; `frame` is its image, or 0."""

    _fields_ = [
        *_fields(c_float, "x y scale_x scale_y rotation"),
        ("color", c_uint32),
        ("opacity", c_float),
        ("frame", c_uint32),
    ]


class Box(Structure):
    """What layout changes in a node. `left` and `top` count from the pivot.

    `space` is the parent's or the node's own; `style` a box style or, for text, a material; `unit` the pixels in a
    unit of the node's glyphs or pieces, which for text is the font size.
    """

    _fields_ = [
        *_fields(c_float, "left top width height"),
        *_fields(c_uint32, "space style"),
        ("unit", c_float),
        ("flags", c_uint32),
    ]


# `Box.flags`.
OWN_SPACE, OWN_COLOR, FLIP_X, FLIP_Y, IS_TEXT, ADDITIVE, OPAQUE = 1, 2, 4, 8, 16, 32, 64
OWN_PIXELS = 128  # its pieces count up where y does, as its children do
CONTAINED = 1 << 12  # its pieces are drawn as large as its box allows
ALIGN_X_SHIFT, ALIGN_Y_SHIFT = 8, 10  # two bits each: the alignment point of text, in halves of the box


class SpaceRecord(Structure):
    """What a node hands down to its children, composed with all that it inherits.

    The `rest` is what float32 rounded off the origin, which a view far from zero needs. `outer_clip` leaves out the
    node's own clip, which doesn't cut its own border and shadow. Its time is `rate * canvas time + offset`.
    """

    _fields_ = [
        *_fields(c_float, "xx xy yx yy x y x_rest y_rest opacity"),
        *_fields(c_uint32, "clip outer_clip view"),
        *_fields(c_float, "rate offset spare0 spare1"),
    ]


Y_UP = 1 << 31  # in `SpaceRecord.view`


class ClipRecord(Structure):
    """A transform from the canvas to a clipping node's pixels, and a box there. `next` is a further clip to test."""

    _fields_ = [
        *_fields(c_float, "xx xy yx yy x y"),
        *_fields(c_uint32, "next rounded"),
        *_fields(c_float, "left top right bottom radius0 radius1 radius2 radius3"),
    ]


class ViewRecord(Structure):
    """From a view's world to the canvas. The shader works relative to the `focus`, a world point near what is on
    screen, which lands on the `target`. `plane` and `grid` name further records of the same table, or are 0.
    """

    _fields_ = [
        *_fields(c_float, "xx xy yx yy focus_x focus_y focus_x_rest focus_y_rest target_x target_y"),
        *_fields(c_uint32, "plane grid"),
    ]


class GridRecord(Structure):
    """The copies of a repeated view. A quad's place among the entries says which copy it belongs to."""

    _fields_ = [
        *_fields(c_uint32, "first_entry entries_a_copy"),
        *_fields(c_float, "step_x step_y columns spare0 spare1 spare2 spare3 spare4 spare5 spare6"),
    ]


class GlyphQuad(Structure):
    """A glyph of plain text: its pen on the baseline, its id in the atlas, and the ordinal of its grapheme.

    Positions are in ems, y down, from the label's alignment point. So a label that zooms keeps its records.
    """

    _fields_ = [*_fields(c_float, "x y"), *_fields(c_uint32, "glyph cluster")]


class Style(Structure):
    """The look of a box beyond its colour. The fill runs between two fractions of the box, or turns from the top."""

    _fields_ = [
        *_fields(c_float, "radius0 radius1 radius2 radius3"),
        *_fields(c_uint32, "border_color gradient shadow_color flags"),  # bit 0: gradient; 1-2: fill mode; 3-5: fit
        *_fields(c_float, "border_width gradient_angle shadow_x shadow_y shadow_blur shadow_spread fill_from fill_to"),
        *_fields(c_float, "slice0 slice1 slice2 slice3 repeat_x repeat_y scroll_x scroll_y"),
        *_fields(c_float, "alpha_cutoff texel_size"),
        *_fields(c_uint32, "drawing serial"),  # of a `PxGradient`
    ]


class Source(Structure):
    """What a node draws; this is never uploaded. `start` and `count` are its range of glyphs or pieces.

    `needs` holds its shader features, kind and passes; `first` is where the draw list last put its entries.
    """

    _fields_ = [*_fields(c_int32, "start count first"), ("needs", c_uint32)]


class Entry(Structure):
    """A quad in draw order. `word` is a record's index, then its pass, whether that is the first, and its kind."""

    _fields_ = _fields(c_uint32, "row word")


MAX_RECORDS, PASS_SHIFT, FIRST_PASS, KIND_SHIFT = 1 << 26, 26, 1 << 28, 29
NOTHING, ONE_BOX, GLYPH_QUADS, PIECE_QUADS = range(4)  # kinds

# Shader features. A run of quads is drawn by a program that has those of its nodes, and few others.
FEATURES = (
    "BOXES", "DECOR", "SHADOWS", "IMAGES", "FILLS", "GLYPHS", "EFFECTS", "PIECES", "CLIPS", "CHAINS", "VIEWS",
    "FIELDS", "FADES", "MIPMAPS", "VECTORS",
)  # fmt: skip
F_BOXES, F_DECOR, F_SHADOWS, F_IMAGES, F_FILLS, F_GLYPHS, F_EFFECTS = (1 << bit for bit in range(7))
F_PIECES, F_CLIPS, F_CHAINS, F_VIEWS, F_FIELDS, F_FADES, F_MIPMAPS = (1 << bit for bit in range(7, 14))
F_VECTORS = 1 << 14

# `Source.needs`, above the features.
FEATURE_BITS, NEEDS_KIND_SHIFT, NEEDS_PASSES_SHIFT, KEYED, PAINTED = (1 << 20) - 1, 20, 22, 1 << 26, 1 << 27
