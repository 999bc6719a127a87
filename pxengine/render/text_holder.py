"""What `PxTextBlock` and `PxMsdfTextLayout` share: checked properties, and a layout that is made when first needed."""

from __future__ import annotations

import math
import reprlib
from typing import Any, ClassVar

import numpy as np

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.kernel.text_properties import style_for
from pxengine.render.short_text import typeset_one
from pxengine.text.content import Text, as_content
from pxengine.text.emit import emit
from pxengine.text.flow import plain_text
from pxengine.text.geometry import Geometry
from pxengine.text.layout import lay_out, parsed
from pxengine.text.looks import Content
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.properties import LineProperties, Option, Painted, names_of
from pxengine.text.records import Typeset
from pxengine.text.spans import MAX_SIZE
from pxengine.text.style import TextStyle


class TextHolder(LineProperties):
    """Text with a style, a size, a box and a material."""

    __slots__ = (
        "__weakref__",
        "_font_size",
        "_laid",
        "_records",
        "_shares",
        "_style",
        "px_box",
        "px_material",
        "px_text",
    )
    _options: ClassVar[frozenset[str]] = names_of(Option, LineProperties)

    color = Painted(PxMsdfTextMaterial.color)
    reveal = Painted(PxMsdfTextMaterial.reveal)

    def _start(self, text: Content, style: TextStyle, font_size: float, box: tuple[float, float]) -> None:
        self.px_text, self._style, self._font_size, self.px_box = text, style, font_size, box
        self.px_material: PxMsdfTextMaterial | None = None
        self._shares = False  # its material was given to it, so it takes a copy before it changes one
        self._laid: Geometry | None = None
        self._records: Typeset | None = None

    def _configure(self, text: Text, font_size: float, material: PxMsdfTextMaterial | None, **options: Any) -> None:
        """Check a constructor's arguments, and start with no box."""
        paint = {name: options.pop(name) for name in list(options) if name in PxMsdfTextMaterial.px_fields}
        for name in options.keys() - self._options:
            settable = (n for n in dir(type(self)) if getattr(getattr(type(self), n), "fset", None))
            known = [*self._options, *PxMsdfTextMaterial.px_fields, *settable]
            raise TypeError(f"{type(self).__name__} has no option {name!r}{suggest(name, set(known) - {name})}")
        style = style_for(options)
        self._start(as_content(text), style, check.positive("font_size", font_size, MAX_SIZE), (math.inf, math.inf))
        if material is not None:
            self.material = material
        if paint:
            self._paint_with(material.copy(**paint) if material else PxMsdfTextMaterial(**paint), shares=False)

    def _change(self, slot: str, value: Any) -> None:
        if value != getattr(self, slot):
            setattr(self, slot, value)
            self._forget()

    def px_text_style(self) -> TextStyle:
        return self._style

    def px_restyle(self, style: TextStyle) -> None:
        self._change("_style", style)

    def px_own_material(self) -> PxMsdfTextMaterial:
        if self._shares:
            self._paint_with(self.material.copy(), shares=False)
        return self.material

    def _forget(self) -> None:
        self._laid = self._records = None

    def _content(self) -> Content:
        """What is laid out."""
        return parsed(self.px_text, self._style)

    def _geometry(self) -> Geometry:
        if self._laid is None:
            content = self._content()
            layout = lay_out([content], self._style, np.array([self._font_size]), np.array([self.px_box]))
            self._laid = Geometry(layout, plain_text(content))
        return self._laid

    def px_typeset(self) -> Typeset:
        """The records that draw this in `px_box`; the same object until something changes."""
        if self._records is None and self._laid is None:
            self._records = typeset_one(self._content(), self._style, self._font_size, *self.px_box)
        if self._records is None:
            self._records = emit(self._geometry().layout)
        return self._records

    @property
    def font_size(self) -> float:
        """The em, in pixels."""
        return self._font_size

    @font_size.setter
    def font_size(self, value: float) -> None:
        self._change("_font_size", check.positive("font_size", value, MAX_SIZE))

    @property
    def material(self) -> PxMsdfTextMaterial:
        """Colour, outline and other paint. Changing it lays nothing out again.

        One that you assign is shared, until you set `color` or an effect here: that takes a copy.
        """
        if self.px_material is None:
            self.px_material = PxMsdfTextMaterial()
        return self.px_material

    @material.setter
    def material(self, value: PxMsdfTextMaterial) -> None:
        if not isinstance(value, PxMsdfTextMaterial):
            raise TypeError(f"material must be a PxMsdfTextMaterial, not {reprlib.repr(value)}")
        if value is not self.px_material:
            self._paint_with(value, shares=True)

    def _paint_with(self, material: PxMsdfTextMaterial, *, shares: bool) -> None:
        self.px_material, self._shares = material, shares
