"""The properties that nodes, blocks and lines have in common: each is a field of a style or of a material."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pxengine.core.color import Color, Rgba
from pxengine.core.field import Field, T, Taken
from pxengine.core.vector import Pair, Vec2
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.style import OPTION_DOCS, Features, Fonts, TextStyle


class Option(Field[T, Taken]):
    """A property that lives in its owner's `TextStyle`, which has its default and checks it."""

    def __init__(self) -> None:
        pass

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.__doc__ = name, OPTION_DOCS[name]

    def __set__(self, owner: LineProperties, value: Taken) -> None:
        owner.px_restyle(owner.px_text_style().changed(self.name, value))

    def read(self, owner: LineProperties) -> T:
        return getattr(owner.px_text_style(), self.name)  # type: ignore[no-any-return]


class Painted(Field[T, Taken]):
    """A property that lives in its owner's material, which is made only when one differs from its default."""

    def __init__(self, field: Field[T, Taken]) -> None:
        super().__init__(field.default, field.clean, field.__doc__ or "")

    def read(self, owner: LineProperties) -> T:
        return super().read(owner.px_material) if owner.px_material else self.default

    def write(self, owner: LineProperties, value: T) -> None:
        super().write(owner.px_own_material(), value)


class LineProperties:
    """What any text has."""

    __slots__ = ()
    px_material: PxMsdfTextMaterial | None

    if TYPE_CHECKING:

        def px_text_style(self) -> TextStyle: ...
        def px_restyle(self, style: TextStyle) -> None: ...
        def px_own_material(self) -> PxMsdfTextMaterial: ...

    font = Option[Any, Fonts]()
    letter_spacing = Option[float]()
    kerning = Option[bool]()
    tab_size = Option[float]()
    features = Option[Mapping[str, int], Features]()
    language = Option[str | None]()
    direction = Option[str]()
    system_fallback = Option[bool]()
    markup = Option[bool]()
    locale_fonts = Option[Mapping[str, Any], Mapping[str, Any] | None]()
    fonts = Option[Mapping[str, Any], Mapping[str, Any] | None]()
    images = Option[Mapping[str, Any], Mapping[str, Any] | None]()

    outline_width = Painted(PxMsdfTextMaterial.outline_width)
    outline_color = Painted[Rgba, Color](PxMsdfTextMaterial.outline_color)
    shadow_color = Painted[Rgba, Color](PxMsdfTextMaterial.shadow_color)
    shadow_offset = Painted[Vec2, Pair](PxMsdfTextMaterial.shadow_offset)
    shadow_blur = Painted(PxMsdfTextMaterial.shadow_blur)
    glow_radius = Painted(PxMsdfTextMaterial.glow_radius)
    glow_color = Painted[Rgba, Color](PxMsdfTextMaterial.glow_color)
    weight = Painted(PxMsdfTextMaterial.weight)
    gradient = Painted[Rgba | None, Color | None](PxMsdfTextMaterial.gradient)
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
    word_break = Option[str]()
    hyphenate = Option[bool]()
    max_lines = Option[int | None]()
    ellipsis = Option[bool | str | None]()
    min_font_size = Option[float | None]()


def names_of(kind: type, owner: type) -> frozenset[str]:
    """The properties that the class `owner` itself declares with descriptors of that `kind`."""
    return frozenset(name for name, member in vars(owner).items() if isinstance(member, kind))
