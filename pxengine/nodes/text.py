"""Text nodes."""

from __future__ import annotations

import reprlib
import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.core import check
from pxengine.core.color import Color, Rgba, parse_color
from pxengine.nodes import clock, labels, store
from pxengine.nodes.geometry import read_pair
from pxengine.nodes.handle import DESTROYED
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import read_color, write_color
from pxengine.nodes.store import TABLES, state
from pxengine.render import tables as t
from pxengine.text.block import PxTextBlock
from pxengine.text.holder import Text, as_content
from pxengine.text.material import PxMsdfTextMaterial
from pxengine.text.properties import BlockProperties, LineProperties, Painted, names_of
from pxengine.text.style import OPTION_DOCS, TextStyle, style_for

if TYPE_CHECKING:
    from pxengine.canvas.canvas import PxCanvas2D

MAX_FONT_SIZE = 1e6
_ALIGN_BITS = 15 << t.ALIGN_X_SHIFT | t.IS_TEXT
_OPTIONS, _PAINTS = frozenset(OPTION_DOCS), names_of(Painted, LineProperties)  # each cheaper applied together
_NO_GLYPHS = np.array((0, 0, t.F_GLYPHS, t.GLYPHS, 0), t.SOURCE)  # numpy copies a record faster than it reads a tuple
_common_materials: weakref.WeakValueDictionary[object, PxMsdfTextMaterial] = weakref.WeakValueDictionary()


class PxTextNode(PxNode2D, BlockProperties):
    """Text. It measures itself on an axis with neither a size nor a stretch; otherwise it wraps to its width."""

    __slots__ = ("_block", "_borrows_material", "_label", "_owns_material", "_reveal_speed", "px_material")
    _FIRST = (*PxNode2D._FIRST, "material")

    def __init__(self, text: Text = "", **properties: Any) -> None:
        labels.text.flat[self._label] = text if type(text) is str else as_content(text)
        options, painted = {}, False
        for name in tuple(properties):
            if name in _OPTIONS:
                options[name] = properties.pop(name)
            elif name in _PAINTS:
                painted = True
        if options:
            self.px_restyle(style_for(options))
        if painted and self.px_material is None and "material" not in properties:
            self._take_paint(properties)
        if properties:
            super().__init__(**properties)

    def _take_paint(self, properties: dict[str, Any]) -> None:
        """Labels made with equal effects share a material, unseen: each takes a copy before it changes or shows it."""
        paint = {}
        for name in _PAINTS.intersection(properties):
            field = PxMsdfTextMaterial.px_fields[name]
            if (value := field.clean(name, properties.pop(name))) != field.default:
                paint[name] = value
        if paint:
            key = frozenset(paint.items())
            material = _common_materials.get(key) or _common_materials.setdefault(key, PxMsdfTextMaterial(**paint))
            self._use_material(material, owned=True)
            self._borrows_material = True
            store.set_box_flags(self._row, t.OWN_COLOR, t.OWN_COLOR)

    def _prepare(self) -> None:
        super()._prepare()
        row = self._row
        self._label = slot = labels.label.flat[row] = labels.LABELS.claim()
        self.px_material: PxMsdfTextMaterial | None = None
        self._block: tuple[object, PxTextBlock] | None = None
        self._owns_material, self._borrows_material, self._reveal_speed = False, False, 0.0
        labels.node.flat[slot], labels.retext.flags[slot] = row, 1
        TABLES.sources[row] = _NO_GLYPHS
        state.box_words[row * 8 + store.FLAGS_WORD] = t.IS_TEXT

    def _release(self) -> None:
        super()._release()
        self._label, self.px_material, self._block = DESTROYED, None, None

    def px_text_style(self) -> TextStyle:
        return labels.style.flat[self._label]  # type: ignore[no-any-return]

    def px_restyle(self, style: TextStyle) -> None:
        slot = self._label
        if style is not labels.style.flat[slot]:
            labels.style.flat[slot], labels.style_key.flat[slot], labels.retext.flags[slot] = style, id(style), 1
            store.set_box_flags(self._row, _ALIGN_BITS, t.text_flags(style.align_point))

    @property
    def text(self) -> Any:
        """A string, or a tuple of `PxSpan`. A string is plain text unless `markup` is on."""
        return labels.text.flat[self._label + 0]

    @text.setter
    def text(self, value: Text) -> None:
        if type(value) is not str:
            value = as_content(value)
        slot, texts = self._label + 0, labels.text.flat
        if texts[slot] != value:
            texts[slot] = value
            labels.retext.flags[slot] = 1
            if self._reveal_speed:
                self.reveal = 0

    @property
    def font_size(self) -> float:
        """The em, in pixels; 16 at first."""
        return labels.font_size.flat[self._label]  # type: ignore[no-any-return]

    @font_size.setter
    def font_size(self, value: float) -> None:
        if (type(value) is not float and type(value) is not int) or not 0.0 < value <= 1e6:
            value = check.positive("font_size", value, MAX_FONT_SIZE)
        slot, sizes = self._label, labels.font_size.flat
        if sizes[slot] != value:
            sizes[slot] = value
            if not labels.retext.flags[slot]:
                labels.rezoom.flags[slot] = 1

    @property
    def block(self) -> PxTextBlock:
        """The text as laid out in the node's pixels, for its lines, carets and links. Changing it changes no node."""
        size, slot = [side + 1e-7 for side in self.local_size], self._label  # it must not wrap at its own width
        box = tuple(map(min, size, read_pair(labels.box, slot)))
        key = (self.text, labels.style.flat[slot], self.font_size, box)
        if self._block is None or self._block[0] != key:
            self._block = key, PxTextBlock.px_from_style(*key)
        return self._block[1]

    @property
    def color(self) -> Rgba:
        """The fill; white at first. On a node with a shared material, setting it overrides that for this node."""
        overridden = state.box_words[self._row * 8 + store.FLAGS_WORD] & t.OWN_COLOR
        return self.px_material.color if self.px_material and not overridden else read_color(self._row)

    @color.setter
    def color(self, value: Color) -> None:
        color = parse_color(value)
        write_color(self._row, color)
        if self.px_material is not None:
            if alone := self._owns_material and not self._borrows_material:
                self.px_material.color = color
            store.set_box_flags(self._row, t.OWN_COLOR, 0 if alone else t.OWN_COLOR)

    @property
    def material(self) -> PxMsdfTextMaterial:
        """The paint. Assign one to share it; setting an effect on the node then gives the node its own copy."""
        return self.px_material if self.px_material and not self._borrows_material else self.px_own_material()

    @material.setter
    def material(self, value: PxMsdfTextMaterial | None) -> None:
        if value is not None and not isinstance(value, PxMsdfTextMaterial):
            raise TypeError(f"material must be a PxMsdfTextMaterial or None, not {reprlib.repr(value)}")
        if value is not self.px_material:
            self._use_material(value, owned=False)
            if self._reveal_speed:
                self.reveal = 0

    def px_own_material(self) -> PxMsdfTextMaterial:
        material = self.px_material
        if material is None or not self._owns_material or self._borrows_material:
            material = material.copy(color=self.color) if material else PxMsdfTextMaterial(self.color)
            self._use_material(material, owned=True)
        return material

    def _use_material(self, material: PxMsdfTextMaterial | None, *, owned: bool) -> None:
        row = self._row
        self.px_material, self._owns_material, self._borrows_material = material, owned, False
        state.box_words[row * 8 + store.STYLE_WORD] = material.px_slot if material else 0
        TABLES.boxes.marks.flags[row] = 1
        store.set_box_flags(row, t.OWN_COLOR, 0)
        if not labels.rich.flat[self._label]:
            store.set_features(row, t.F_GLYPHS | (t.F_EFFECTS if material else 0))
        TABLES.requeued.flags[row] = 1

    @property
    def reveal(self) -> float | None:
        """How many graphemes show now, or None for all. Hidden ones keep their place, so nothing reflows."""
        material = self.px_material
        if material is None or material.reveal is None:
            return None
        speed, since = material.px_typing
        return material.reveal + (speed * max(self._time() - since, 0.0) if speed else 0.0)

    @reveal.setter
    def reveal(self, value: float | None) -> None:
        value = PxMsdfTextMaterial.reveal.clean("reveal", value)
        if value is not None or self.reveal is not None:
            material = self.px_own_material()
            material.px_values["reveal"], material.px_typing = value, (0.0, 0.0)
            material.px_write()
            if self._reveal_speed:
                clock.updating.flags[self._row] = clock.preparing.flags[self._row] = 1

    @property
    def reveal_speed(self) -> float:
        """A typewriter: graphemes revealed each second, starting over with each new text. 0 pauses it."""
        return self._reveal_speed

    @reveal_speed.setter
    def reveal_speed(self, value: float) -> None:
        speed = check.length("reveal_speed", value)
        if speed != self._reveal_speed:
            shown, self._reveal_speed = self.reveal, speed
            labels.typing.flat[self._label] = speed > 0
            self.reveal = 0 if shown is None and speed else shown

    def _start_typing(self, ago: float) -> None:
        """Hand the typewriter to the shader, now that the node has a canvas and so a time."""
        if clock.preparing.flags[self._row]:
            clock.preparing.flags[self._row] = 0
            clock.updating.flags[self._row] = type(self).on_update is not PxNode2D.on_update
            material = self.px_own_material()
            material.px_typing = (self._reveal_speed, self._time() - ago)
            material.px_write()

    def _tick(self, dt: float, rate: float) -> None:
        self._start_typing(dt * rate)
        super()._tick(dt, rate)

    def _before_draw(self, canvas: PxCanvas2D) -> None:
        self._start_typing(0.0)
