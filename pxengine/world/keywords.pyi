# Written by tools/manual/reference.py: edit the properties' annotations.
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from pxengine.core.color import Color
from pxengine.core.vector import Pair, SidesLike
from pxengine.nodes.node import PxNode2D, Theme
from pxengine.render.effects import PxDeformer, PxEffect
from pxengine.vectors.gradient import PxGradient
from pxengine.world.meshes.parts import PxMeshLight

class _AlignSelfBillboard(TypedDict, total=False):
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
    opacity: float
    parent: PxNode2D | None
    pivot: Pair
    position: Pair
    rotation: float
    scale: float | Pair
    size: Iterable[float | str]
    theme: Theme | None
    time_scale: float
    width: float | str
    x: float
    y: float
    y_sort: bool
    y_up: bool | None
    z_index: int

class _ColorImageLayer(TypedDict, total=False):
    color: Color

class _NameBillboard(TypedDict, total=False):
    name: str | None

class _OffsetCamera2D(TypedDict, total=False):
    offset: Pair

class _ParallaxImageLayer(TypedDict, total=False):
    parallax: float | Pair

class _ParallaxOriginLayer(TypedDict, total=False):
    parallax_origin: Pair

class _PickableBillboard(TypedDict, total=False):
    pickable: bool
    visible: bool

class _PropertiesImageLayer(TypedDict, total=False):
    properties: Mapping[str, Any]
    type: str

class _ZoomCamera2D(TypedDict, total=False):
    zoom: float

class PxBillboardKeywords(_AlignSelfBillboard, _NameBillboard, _PickableBillboard, total=False):
    constant_size: bool
    direction: Pair
    facing: str
    pixels_per_unit: float | None
    up: Pair

class PxCamera2DKeywords(
    _AlignSelfBillboard, _NameBillboard, _OffsetCamera2D, _PickableBillboard, _ZoomCamera2D, total=False
):
    bounds: Sequence[float] | None
    damping: float
    dead_zone: Pair
    enabled: bool
    follow: PxNode2D | None
    half_height: float | None
    pixel_perfect: bool
    pixels_per_unit: float
    priority: int
    reference_size: Pair | None

class PxImageLayerKeywords(
    _AlignSelfBillboard,
    _ColorImageLayer,
    _OffsetCamera2D,
    _ParallaxImageLayer,
    _PickableBillboard,
    _PropertiesImageLayer,
    total=False,
):
    repeat_x: bool
    repeat_y: bool

class PxLayerKeywords(_AlignSelfBillboard, _ParallaxImageLayer, _ParallaxOriginLayer, _PickableBillboard, total=False):
    order: int
    repeat: Pair | None
    screen_fixed: bool

class PxMapLayerKeywords(
    _AlignSelfBillboard,
    _ColorImageLayer,
    _OffsetCamera2D,
    _ParallaxImageLayer,
    _PickableBillboard,
    _PropertiesImageLayer,
    total=False,
): ...

class PxMeshArrayKeywords(_PickableBillboard, total=False):
    color: Any
    facing: Any
    location: ArrayLike
    orientation: ArrayLike
    scale: ArrayLike
    up: ArrayLike

class PxMeshViewKeywords(
    _AlignSelfBillboard, _ColorImageLayer, _NameBillboard, _PickableBillboard, _ZoomCamera2D, total=False
):
    border_color: Color
    border_width: float
    draggable: bool
    fill_amount: float
    fill_clockwise: bool
    fill_mode: str | None
    fill_origin: str | None
    gradient: Color | PxGradient | None
    gradient_angle: float
    light: PxMeshLight
    pitch: float
    radius: SidesLike
    roll: float
    shadow_blur: float
    shadow_color: Color
    shadow_offset: Pair
    shadow_spread: float
    yaw: float

class PxObjectLayerKeywords(
    _AlignSelfBillboard,
    _ColorImageLayer,
    _OffsetCamera2D,
    _ParallaxImageLayer,
    _PickableBillboard,
    _PropertiesImageLayer,
    total=False,
): ...

class PxTileLayerKeywords(
    _AlignSelfBillboard,
    _ColorImageLayer,
    _OffsetCamera2D,
    _ParallaxImageLayer,
    _PickableBillboard,
    _PropertiesImageLayer,
    total=False,
):
    solid: bool
    solid_values: Iterable[int | str] | None

class PxTilemapKeywords(
    _AlignSelfBillboard, _NameBillboard, _ParallaxOriginLayer, _PickableBillboard, _PropertiesImageLayer, total=False
):
    background_color: Color | None
    show_background: bool

class PxWorldKeywords(_AlignSelfBillboard, _NameBillboard, _PickableBillboard, total=False): ...
