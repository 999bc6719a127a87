# Written by tools/manual/reference.py: edit the properties' annotations.
from collections.abc import Iterable
from typing import Any, Literal, TypedDict

from pxengine.core.vector import Pair, SidesLike
from pxengine.nodes.node import PxNode2D, Theme
from pxengine.render.effects import PxDeformer, PxEffect

class PxFixedStepNodeKeywords(TypedDict, total=False):
    align_self: str | tuple[str, str] | None
    alpha: float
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
    max_steps: int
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
    rate: float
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
