# Written by tools/manual/reference.py: edit the properties' annotations.
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from pxengine.core.color import Color
from pxengine.core.vector import Pair, SidesLike
from pxengine.images.icon import IconLike
from pxengine.nodes.node import PxNode2D, Theme
from pxengine.render.effects import PxDeformer, PxEffect
from pxengine.text.content import Text
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.style import Features, Fonts
from pxengine.ui.widgets.checks import Labels
from pxengine.vectors.gradient import PxGradient

class _AccessibleNameButton(TypedDict, total=False):
    accessible_name: str | None
    align: str | tuple[str, str]
    backdrop_blur: float | None
    border_color: Color | None
    border_width: float | None
    gap: float | None
    gradient_angle: float | None
    padding: SidesLike | None
    radius: SidesLike | None
    shadow_blur: float | None
    shadow_color: Color | None
    shadow_offset: Pair | None
    shadow_spread: float | None
    tooltip: Text | None

class _AlignLabel(TypedDict, total=False):
    align: str

class _AlignSelfButton(TypedDict, total=False):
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

class _BarColorDial(TypedDict, total=False):
    bar_color: Color | None

class _BarWidthChatLog(TypedDict, total=False):
    bar_width: float | None
    border_color: Color
    border_width: float
    color: Color
    drag_to_scroll: bool
    gradient: Color | PxGradient | None
    padding: SidesLike
    radius: SidesLike
    shadow_spread: float
    thumb_color: Color | None
    thumb_hover_color: Color | None
    track_color: Color | None
    wheel_step: float

class _CheckedCheckbox(TypedDict, total=False):
    checked: bool

class _ColorButton(TypedDict, total=False):
    color: Color | None
    gradient: Color | None
    wrap: bool

class _DirectionButton(TypedDict, total=False):
    direction: str | None
    glow_color: Color | None
    glow_radius: float | None
    hyphenate: bool | None
    kerning: bool | None
    letter_spacing: float | None
    line_spacing: float | None
    outline_color: Color | None
    outline_width: float | None
    pixel_snap: bool | None
    system_fallback: bool | None
    tab_size: float | None
    text_align: str | None
    text_animation_speed: float | None
    text_gradient: Color | None
    text_gradient_angle: float | None
    text_rainbow: float | None
    text_shadow_blur: float | None
    text_shadow_color: Color | None
    text_shadow_offset: Pair | None
    text_shake: float | None
    text_valign: str | None
    text_wave: float | None
    text_weight: float | None
    text_wrap: bool | None
    word_break: str | None

class _EllipsisButton(TypedDict, total=False):
    ellipsis: bool | str | None
    features: Features
    fonts: Mapping[str, Any] | None
    images: Mapping[str, Any] | None
    language: str | None
    locale_fonts: Mapping[str, Any] | None
    max_lines: int | None
    min_font_size: float | None

class _FillAmountButton(TypedDict, total=False):
    fill_amount: float
    fill_mode: str | None
    fill_origin: str | None

class _FillClockwiseButton(TypedDict, total=False):
    fill_clockwise: bool

class _FontButton(TypedDict, total=False):
    font: Fonts
    font_size: float | None

class _GapChatLog(TypedDict, total=False):
    gap: float
    stick_to_end: bool

class _GradientAngleChatLog(TypedDict, total=False):
    gradient_angle: float
    shadow_blur: float
    shadow_color: Color
    shadow_offset: Pair

class _IconButton(TypedDict, total=False):
    icon: IconLike | None
    on_click: Callable[..., object] | None

class _IndexDropdown(TypedDict, total=False):
    index: int | None

class _JustifyButton(TypedDict, total=False):
    justify: str

class _LabelsDialog(TypedDict, total=False):
    labels: Labels

class _MarkupChatLog(TypedDict, total=False):
    markup: bool

class _MarkupButton(TypedDict, total=False):
    markup: bool | None

class _MaxLengthTextArea(TypedDict, total=False):
    max_length: int | None
    on_submit: Callable[..., object] | None
    read_only: bool
    selection: tuple[int, int]

class _OnActivateTable(TypedDict, total=False):
    on_activate: Callable[..., object] | None

class _OnChangeCheckbox(TypedDict, total=False):
    on_change: Callable[..., object] | None

class _OnCloseDialog(TypedDict, total=False):
    on_close: Callable[..., object] | None

class _OnSelectMenu(TypedDict, total=False):
    on_select: Callable[..., object] | None

class _PlaceholderDropdown(TypedDict, total=False):
    placeholder: str

class _ScrollChatLog(TypedDict, total=False):
    scroll: Pair

class _StyleButton(TypedDict, total=False):
    style: str | None

class _TextDial(TypedDict, total=False):
    text: Text

class _TextColorButton(TypedDict, total=False):
    text_color: Color | None

class _ValueDropdown(TypedDict, total=False):
    value: Any

class _VerticalPanel(TypedDict, total=False):
    vertical: bool

class PxButtonKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _IconButton,
    _JustifyButton,
    _MarkupButton,
    _StyleButton,
    _TextColorButton,
    total=False,
): ...

class PxChatLogKeywords(
    _AlignSelfButton,
    _BarWidthChatLog,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _GapChatLog,
    _GradientAngleChatLog,
    _MarkupChatLog,
    _ScrollChatLog,
    _TextColorButton,
    total=False,
):
    max_messages: int | None
    text_options: Mapping[str, Any]

class PxCheckboxKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _CheckedCheckbox,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
): ...
class PxDialKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _BarColorDial,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _StyleButton,
    _TextDial,
    _TextColorButton,
    total=False,
): ...
class PxDialogKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnCloseDialog,
    _StyleButton,
    _TextColorButton,
    total=False,
): ...
class PxDropdownKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _IndexDropdown,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnChangeCheckbox,
    _PlaceholderDropdown,
    _StyleButton,
    _TextColorButton,
    _ValueDropdown,
    total=False,
): ...

class PxKeyButtonKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _IconButton,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnChangeCheckbox,
    _PlaceholderDropdown,
    _StyleButton,
    _TextDial,
    _TextColorButton,
    total=False,
):
    accepts: Callable[[str], bool] | None
    prompt: str

class PxLabelKeywords(
    _AlignLabel,
    _AlignSelfButton,
    _ColorButton,
    _EllipsisButton,
    _FontButton,
    _GradientAngleChatLog,
    _MarkupChatLog,
    _StyleButton,
    total=False,
):
    animation_speed: float
    direction: str
    glow_color: Color
    glow_radius: float
    hyphenate: bool
    kerning: bool
    letter_spacing: float
    line_spacing: float
    material: PxMsdfTextMaterial | None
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

class PxMenuKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnCloseDialog,
    _OnSelectMenu,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    context_menu: bool

class PxNumberFieldKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    decimals: int | None
    step: float

class PxPanelKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _StyleButton,
    _TextColorButton,
    _VerticalPanel,
    total=False,
): ...

class PxPlotKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    axes: bool
    colors: Any
    format: str
    kind: str
    labels: Any
    max: float | None
    min: float | None
    stacked: bool

class PxProgressBarKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _BarColorDial,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _StyleButton,
    _TextDial,
    _TextColorButton,
    total=False,
): ...
class PxRadioGroupKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _IndexDropdown,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    _ValueDropdown,
    _VerticalPanel,
    total=False,
): ...

class PxScrollViewKeywords(
    _AlignLabel,
    _AlignSelfButton,
    _BarWidthChatLog,
    _FillAmountButton,
    _FillClockwiseButton,
    _GradientAngleChatLog,
    _JustifyButton,
    _ScrollChatLog,
    total=False,
):
    gap: SidesLike
    scroll_axes: str

class PxSliderKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _BarColorDial,
    _ColorButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    _VerticalPanel,
    total=False,
):
    max: float
    min: float
    on_commit: Callable[..., object] | None

class PxStickKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    dead_zone: float

class PxSurfaceKeywords(_AlignSelfButton, _FillAmountButton, total=False): ...
class PxSwitchKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _CheckedCheckbox,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
): ...

class PxTableKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _IndexDropdown,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnActivateTable,
    _OnSelectMenu,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    column_widths: Iterable[float | None]
    descending: bool
    key: Callable[[Any], Hashable] | None
    on_sort: Callable[..., object] | None
    selected: Any
    sortable: bool
    sorted_by: str | None

class PxTabsKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    index: int
    titles: Iterable[str]

class PxTextAreaKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _MaxLengthTextArea,
    _OnChangeCheckbox,
    _PlaceholderDropdown,
    _ScrollChatLog,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    rows: int

class PxTextFieldKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _MaxLengthTextArea,
    _OnChangeCheckbox,
    _PlaceholderDropdown,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    password: bool

class PxToastKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    duration: float | None

class PxToggleButtonKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _CheckedCheckbox,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _IconButton,
    _JustifyButton,
    _MarkupButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
): ...

class PxTooltipKeywords(
    _AlignSelfButton,
    _DirectionButton,
    _EllipsisButton,
    _FontButton,
    _MarkupButton,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    delay: float

class PxTreeKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _LabelsDialog,
    _MarkupButton,
    _OnActivateTable,
    _OnSelectMenu,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    expanded: bool | Iterable[Iterable[Any]]
    on_toggle: Callable[..., object] | None
    selected: Iterable[Any] | None

class PxVirtualListKeywords(
    _AlignSelfButton,
    _BarWidthChatLog,
    _FillAmountButton,
    _FillClockwiseButton,
    _GapChatLog,
    _GradientAngleChatLog,
    _ScrollChatLog,
    total=False,
):
    create_row: Callable[[], Any]
    row_height: float

class PxWidgetKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _StyleButton,
    _TextColorButton,
    total=False,
): ...

class PxWindowKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _DirectionButton,
    _EllipsisButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _MarkupButton,
    _OnCloseDialog,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    closable: bool
    draggable: bool
    resizable: bool

class PxZoomViewKeywords(
    _AccessibleNameButton,
    _AlignSelfButton,
    _ColorButton,
    _FillAmountButton,
    _FillClockwiseButton,
    _FontButton,
    _JustifyButton,
    _OnChangeCheckbox,
    _StyleButton,
    _TextColorButton,
    total=False,
):
    max_zoom: float
    min_zoom: float
    pan: Pair
    zoom: float
