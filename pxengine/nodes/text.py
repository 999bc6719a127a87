"""Text nodes."""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.color import Color, Rgba
from pxengine.kernel import construction, flags, roles, text_properties
from pxengine.kernel.text_properties import label_of, use_material
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.properties import Property
from pxengine.nodes.typewriter import Typewriter
from pxengine.render.text_block import PxTextBlock
from pxengine.text.content import Text
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.properties import BlockProperties, LineProperties, Option, Painted, names_of

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxTextNodeKeywords

_PAINTS = names_of(Painted, LineProperties)
_common_materials: weakref.WeakValueDictionary[object, PxMsdfTextMaterial] = weakref.WeakValueDictionary()


class PxTextNode(PxNode2D, BlockProperties):
    """Text. It measures itself on an axis with neither a size nor a stretch; otherwise it wraps to its width."""

    __slots__ = ()
    px_makes = flags.TEXT
    px_first = (*PxNode2D.px_first, "material")
    if TYPE_CHECKING:

        def __init__(self, /, text: Text = "", **properties: Unpack[PxTextNodeKeywords]) -> None: ...

    else:
        __init__ = construction.init_text

    text: Property[Any, Text] = Property(text_properties.get_text, text_properties.set_text)
    font_size: Property[float] = Property(text_properties.get_font_size, text_properties.set_font_size)
    color: Property[Rgba, Color] = Property(text_properties.get_color, text_properties.set_color)
    text_path = Option[str | None]()
    text_path_offset = Option[float]()
    px_text_style = text_properties.text_style
    px_restyle = text_properties.restyle_text

    @property
    def block(self) -> PxTextBlock:
        """The text as laid out in the node's pixels, for its lines, carets and links. Changing it changes no node."""
        size, label = [side + 1e-7 for side in self.local_size], label_of(self)  # it must not wrap at its own width
        key = (self.text, label.style, self.font_size, tuple(map(min, size, text_properties.text_box(self))))
        if label.block is None or label.block[0] != key:
            label.block = key, PxTextBlock.px_from_style(*key)
        return label.block[1]  # type: ignore[no-any-return]

    @property
    def px_material(self) -> PxMsdfTextMaterial | None:  # type: ignore[override]
        return label_of(self).paint  # type: ignore[no-any-return]

    @property
    def material(self) -> PxMsdfTextMaterial:
        """The paint. Assign one to share it; setting an effect on the node then gives the node its own copy."""
        material = self.px_material
        return material if material and not label_of(self).borrows_paint else self.px_own_material()

    @material.setter
    def material(self, value: PxMsdfTextMaterial | None) -> None:
        if value is not None and not isinstance(value, PxMsdfTextMaterial):
            raise TypeError(f"material must be a PxMsdfTextMaterial or None, not {reprlib.repr(value)}")
        if value is not self.px_material:
            use_material(self, value, False, False)
            if self.reveal_speed:
                self.reveal = 0

    def px_own_material(self) -> PxMsdfTextMaterial:
        label, material = label_of(self), self.px_material
        if material is None or not label.owns_paint or label.borrows_paint:
            material = material.copy(color=self.color) if material else PxMsdfTextMaterial(self.color)
            use_material(self, material, True, False)
        return material

    def px_take_paint(self, properties: dict[str, Any]) -> None:
        """Labels made with equal effects share a material, unseen: each takes a copy before it changes or shows it."""
        paint = {}
        for name in _PAINTS.intersection(properties):
            field = PxMsdfTextMaterial.px_fields[name]
            if (value := field.clean(name, properties.pop(name))) != field.default:
                paint[name] = value
        if paint:
            key = frozenset(paint.items())
            material = _common_materials.get(key) or _common_materials.setdefault(key, PxMsdfTextMaterial(**paint))
            use_material(self, material, True, True)

    @property
    def reveal(self) -> float | None:
        """How many graphemes show now, or None for all. Hidden ones keep their place, so nothing reflows."""
        material = self.px_material
        if material is None or material.reveal is None:
            return None
        speed, since = material.px_typing
        return material.reveal + (speed * max(self.px_time() - since, 0.0) if speed else 0.0)

    @reveal.setter
    def reveal(self, value: float | None) -> None:
        value = PxMsdfTextMaterial.reveal.clean("reveal", value)
        if value is not None or self.reveal is not None:
            material = self.px_own_material()
            material.px_values["reveal"], material.px_typing = value, (0.0, 0.0)
            material.px_write()
            if self.reveal_speed:
                self.px_set_ticking(True)
                roles.set_role(self.px_row, flags.PREPARES, True)
            if writer := self.px_hooks and self.px_hooks.typewriter:
                writer.waited, writer.told = 0.0, writer.told and value is None

    @property
    def reveal_speed(self) -> float:
        """A typewriter: graphemes revealed each second, starting over with each new text. 0 pauses it."""
        return label_of(self).reveal_speed

    @reveal_speed.setter
    def reveal_speed(self, value: float) -> None:
        speed = check.length("reveal_speed", value)
        if speed != self.reveal_speed:
            shown, label_of(self).reveal_speed = self.reveal, speed
            writer = self.px_hooks and self.px_hooks.typewriter
            progress = writer and shown is not None and (writer.waited, writer.told)
            self.reveal = 0 if shown is None and speed else shown
            if progress:
                writer.waited, writer.told = progress

    @property
    def on_revealed(self) -> Callable[[], object] | None:
        """Called with no arguments, once for each text, when the typewriter has shown all of it or was skipped."""
        writer: Typewriter | None = self.px_hooks and self.px_hooks.typewriter
        return None if writer is None else writer.on_revealed

    @on_revealed.setter
    def on_revealed(self, value: Callable[[], object] | None) -> None:
        if (value := check.optional(check.function)("on_revealed", value)) is not self.on_revealed:
            _typewriter(self).on_revealed = value
            if self.reveal_speed and not roles.has_role(self.px_row, flags.PREPARES):
                self.reveal = self.reveal

    def px_tick(self, dt: float, rate: float) -> None:
        _type(self, dt * rate)
        if not self.destroyed:
            super().px_tick(dt, rate)

    def px_before_draw(self, canvas: Any) -> None:
        if not _needs_typewriter(self):
            _type(self, 0.0)


def _typewriter(node: PxTextNode) -> Typewriter:
    hooks = node.px_own_hooks()
    writer = hooks.typewriter = hooks.typewriter or Typewriter()
    return writer


def _needs_typewriter(node: PxTextNode) -> bool:
    text = node.text
    pauses = node.markup and "[pause" in text.lower() if isinstance(text, str) else any(span.pause for span in text)
    return bool(node.reveal_speed) and (pauses or node.on_revealed is not None)


def _type(node: PxTextNode, dt: float) -> None:
    """The shader types by itself, once the node has a canvas and so a time, and nothing is left to wait for."""
    if not roles.has_role(node.px_row, flags.PREPARES):
        return
    material, writer = node.px_own_material(), _typewriter(node) if _needs_typewriter(node) else None
    if writer is not None and material.reveal is not None:
        shown, done = writer.advance(node.text, node.px_text_style(), material.reveal, node.reveal_speed, dt)
        material.px_values["reveal"], dt = shown, 0.0
        if not done:
            material.px_write()
            return
    roles.set_role(node.px_row, flags.PREPARES, False)
    node.px_set_ticking(False)
    material.px_typing = (node.reveal_speed, node.px_time() - dt)
    material.px_write()
    if writer is not None and writer.on_revealed is not None and not writer.told:
        writer.told = True
        writer.on_revealed()
