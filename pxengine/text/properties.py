"""The properties that nodes, blocks and lines have in common: each is a field of a style or of a material."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from pxengine.gpu.record import Field
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.style import OPTION_DOCS, TextStyle

T = TypeVar("T")


class Option(Generic[T]):
    """A property that lives in its owner's `TextStyle`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self.__doc__ = name, OPTION_DOCS[name]

    @overload
    def __get__(self, text: None, owner: type) -> Self: ...
    @overload
    def __get__(self, text: LineProperties, owner: type) -> T: ...
    def __get__(self, text: LineProperties | None, owner: type) -> Any:
        return self if text is None else getattr(text._text_style(), self._name)

    def __set__(self, text: LineProperties, value: Any) -> None:
        text._restyle(text._text_style().changed(self._name, value))


class Painted(Generic[T]):
    """A property that lives in its owner's material, which is made only when one differs from its default."""

    def __init__(self, field: Field[T]) -> None:
        self._field, self.__doc__ = field, field.__doc__

    @overload
    def __get__(self, text: None, owner: type) -> Self: ...
    @overload
    def __get__(self, text: LineProperties, owner: type) -> T: ...
    def __get__(self, text: LineProperties | None, owner: type) -> Self | T:
        if text is None:
            return self
        return self._field.__get__(text._material, PxMsdfTextMaterial) if text._material else self._field.default

    def __set__(self, text: LineProperties, value: Any) -> None:
        value = self._field.clean(self._field.name, value)
        if value != self.__get__(text, LineProperties):
            self._field.__set__(text._own_material(), value)


class LineProperties:
    """What any text has."""

    __slots__ = ()
    _material: PxMsdfTextMaterial | None

    if TYPE_CHECKING:

        def _text_style(self) -> TextStyle: ...
        def _restyle(self, style: TextStyle) -> None: ...
        def _own_material(self) -> PxMsdfTextMaterial: ...

    font = Option[Any]()
    letter_spacing = Option[float]()
    kerning = Option[bool]()
    tab_size = Option[float]()
    features = Option[Mapping[str, int]]()
    language = Option[str | None]()
    direction = Option[str]()
    system_fallback = Option[bool]()
    markup = Option[bool]()
    fonts = Option[Mapping[str, Any]]()
    images = Option[Mapping[str, Any]]()

    outline_width = Painted(PxMsdfTextMaterial.outline_width)
    outline_color = Painted(PxMsdfTextMaterial.outline_color)
    shadow_color = Painted(PxMsdfTextMaterial.shadow_color)
    shadow_offset = Painted(PxMsdfTextMaterial.shadow_offset)
    shadow_blur = Painted(PxMsdfTextMaterial.shadow_blur)
    glow_radius = Painted(PxMsdfTextMaterial.glow_radius)
    glow_color = Painted(PxMsdfTextMaterial.glow_color)
    weight = Painted(PxMsdfTextMaterial.weight)
    gradient = Painted(PxMsdfTextMaterial.gradient)
    gradient_angle = Painted(PxMsdfTextMaterial.gradient_angle)
    pixel_snap = Painted(PxMsdfTextMaterial.pixel_snap)
    wave = Painted(PxMsdfTextMaterial.wave)
    shake = Painted(PxMsdfTextMaterial.shake)
    rainbow = Painted(PxMsdfTextMaterial.rainbow)
    animation_speed = Painted(PxMsdfTextMaterial.animation_speed)


class BlockProperties(LineProperties):
    """What text in a box has too."""

    __slots__ = ()

    align = Option[str]()
    valign = Option[str]()
    line_spacing = Option[float]()
    wrap = Option[bool]()
    max_lines = Option[int | None]()
    ellipsis = Option[bool | str | None]()
    min_font_size = Option[float | None]()


def names_of(kind: type, owner: type) -> frozenset[str]:
    """The properties that the class `owner` itself declares with descriptors of that `kind`."""
    return frozenset(name for name, member in vars(owner).items() if isinstance(member, kind))
