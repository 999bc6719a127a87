# Written by tools/manual/reference.py: edit the properties' annotations.
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from pxengine.core.color import Color
from pxengine.core.vector import Pair, SidesLike
from pxengine.images.clip import PxClip
from pxengine.images.image import ImageLike
from pxengine.nodes.node import PxNode2D, Theme
from pxengine.render.effects import PxDeformer, PxEffect
from pxengine.text.content import Text
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.style import Features, Fonts
from pxengine.vectors.gradient import PxGradient

class _AlignFpsTextNode(TypedDict, total=False):
    align: str
    animation_speed: float
    direction: str
    ellipsis: bool | str | None
    features: Features
    font: Fonts
    font_size: float
    fonts: Mapping[str, Any] | None
    glow_color: Color
    glow_radius: float
    gradient: Color | None
    hyphenate: bool
    images: Mapping[str, Any] | None
    kerning: bool
    language: str | None
    letter_spacing: float
    line_spacing: float
    locale_fonts: Mapping[str, Any] | None
    markup: bool
    material: PxMsdfTextMaterial | None
    max_lines: int | None
    min_font_size: float | None
    on_revealed: Callable[[], object] | None
    outline_color: Color
    outline_width: float
    pixel_snap: bool
    rainbow: float
    reveal: float | None
    reveal_speed: float
    shake: float
    system_fallback: bool
    tab_size: float
    text_path: str | None
    text_path_offset: float
    valign: str
    wave: float
    weight: float
    word_break: str

class _AlignColumn(TypedDict, total=False):
    align: str | tuple[str, str]
    padding: SidesLike

class _AlignSelfAggregateNode(TypedDict, total=False):
    align_self: str | tuple[str, str] | None
    anchor: Pair
    anchor_max: Pair
    anchor_min: Pair
    aspect_ratio: float | None
    blend: str
    children: Iterable[PxNode2D]
    clip: bool
    cursor: str | None
    data: Any
    deformer: PxDeformer | None
    disabled: bool
    dock: str | None
    drag_payload: object
    effect: PxEffect | None
    focusable: bool | Literal["keys"]
    grow: float | None
    height: float | str
    interactive: bool
    layout_direction: str | None
    margin: SidesLike
    max_height: float
    max_size: Pair
    max_width: float
    min_height: float
    min_size: Pair
    min_width: float
    name: str | None
    opacity: float
    parent: PxNode2D | None
    pickable: bool
    pivot: Pair
    position: Pair
    rotation: float
    scale: float | Pair
    size: Iterable[float | str]
    theme: Theme | None
    time_scale: float
    visible: bool
    width: float | str
    x: float
    y: float
    y_sort: bool
    y_up: bool | None
    z_index: int

class _BorderColorColumn(TypedDict, total=False):
    border_color: Color
    border_width: float
    fill_amount: float
    fill_clockwise: bool
    fill_mode: str | None
    fill_origin: str | None
    gradient: Color | PxGradient | None
    radius: SidesLike
    shadow_spread: float

class _CapLine(TypedDict, total=False):
    cap: str
    dash: Sequence[float] | None
    dash_offset: float
    join: str
    stroke_width: float

class _ColorAggregateNode(TypedDict, total=False):
    color: Color

class _GapColumn(TypedDict, total=False):
    gap: SidesLike
    justify: str

class _GradientAngleColumn(TypedDict, total=False):
    gradient_angle: float
    shadow_blur: float
    shadow_color: Color
    shadow_offset: Pair

class _WrapColumn(TypedDict, total=False):
    wrap: bool

class PxAggregateNodeKeywords(_AlignSelfAggregateNode, _ColorAggregateNode, total=False):
    cached: bool

class PxColumnKeywords(
    _AlignColumn,
    _AlignSelfAggregateNode,
    _BorderColorColumn,
    _ColorAggregateNode,
    _GapColumn,
    _GradientAngleColumn,
    _WrapColumn,
    total=False,
): ...
class PxCustomDrawNodeKeywords(_AlignSelfAggregateNode, total=False): ...

class PxFpsTextNodeKeywords(
    _AlignFpsTextNode, _AlignSelfAggregateNode, _ColorAggregateNode, _GradientAngleColumn, _WrapColumn, total=False
):
    decimals: int
    interval: float
    prefix: str
    suffix: str
    text: Text

class PxGridKeywords(
    _AlignColumn,
    _AlignSelfAggregateNode,
    _BorderColorColumn,
    _ColorAggregateNode,
    _GapColumn,
    _GradientAngleColumn,
    total=False,
):
    columns: int

class PxGroupKeywords(
    _AlignColumn, _AlignSelfAggregateNode, _BorderColorColumn, _ColorAggregateNode, _GradientAngleColumn, total=False
):
    backdrop_blur: float
    blur: float
    cache: bool
    mask: ImageLike | None

class PxImageNodeKeywords(
    _AlignSelfAggregateNode, _BorderColorColumn, _ColorAggregateNode, _GradientAngleColumn, total=False
):
    alpha_cutoff: float
    filter: str | None
    fit: str
    flip_x: bool
    flip_y: bool
    nine_slice: SidesLike | None
    use_frame_pivot: bool
    uv_repeat: float | Pair
    uv_scroll: Pair

class PxLineKeywords(_AlignSelfAggregateNode, _CapLine, _ColorAggregateNode, total=False):
    closed: bool
    colors: Any
    progress: float
    widths: Any

class PxNode2DKeywords(_AlignSelfAggregateNode, total=False): ...

class PxParticleNodeKeywords(_AlignSelfAggregateNode, _ColorAggregateNode, total=False):
    angle: SidesLike
    color_over_life: Color | Sequence[Color]
    direction: float
    drag: float
    emitting: bool
    face_motion: bool
    gravity: Pair
    image: ImageLike | Iterable[ImageLike] | PxClip | None
    lifetime: SidesLike
    max_particles: int
    opacity_over_life: SidesLike
    particle_size: SidesLike | None
    rate: float
    seed: int | None
    size_over_life: SidesLike
    space: str | PxNode2D
    speed: SidesLike
    spin: SidesLike
    spread: float

class PxPathKeywords(_AlignSelfAggregateNode, _CapLine, total=False):
    fill: Color | PxGradient | None
    fill_rule: str
    miter_limit: float
    stroke: Color | PxGradient | None

class PxRectNodeKeywords(
    _AlignSelfAggregateNode, _BorderColorColumn, _ColorAggregateNode, _GradientAngleColumn, total=False
): ...
class PxRowKeywords(
    _AlignColumn,
    _AlignSelfAggregateNode,
    _BorderColorColumn,
    _ColorAggregateNode,
    _GapColumn,
    _GradientAngleColumn,
    _WrapColumn,
    total=False,
): ...
class PxStackKeywords(
    _AlignColumn, _AlignSelfAggregateNode, _BorderColorColumn, _ColorAggregateNode, _GradientAngleColumn, total=False
): ...
class PxSvgNodeKeywords(_AlignSelfAggregateNode, _ColorAggregateNode, total=False): ...
class PxTextNodeKeywords(
    _AlignFpsTextNode, _AlignSelfAggregateNode, _ColorAggregateNode, _GradientAngleColumn, _WrapColumn, total=False
): ...
