"""The properties that say whether and how strongly a node shows."""

from __future__ import annotations

import reprlib

from pxengine.core import check
from pxengine.nodes import spaces, store, treatments
from pxengine.nodes.geometry import Geometry
from pxengine.nodes.store import TABLES, state
from pxengine.render import tables as t
from pxengine.render.effects import PxDeformer, PxEffect

_BLEND_FLAGS = {"alpha": 0, "premultiplied": 0, "additive": t.ADDITIVE, "multiply": 0, "opaque": t.OPAQUE}


class Appearance(Geometry):
    """Opacity, visibility, clipping and materials of a `PxNode2D`."""

    __slots__ = ()

    @property
    def opacity(self) -> float:
        """From 0 to 1; it multiplies down the tree."""
        return store.opacity.flat[self._row]  # type: ignore[no-any-return]

    @opacity.setter
    def opacity(self, value: float) -> None:
        if type(value) is not float or not 0.0 <= value <= 1.0:
            value = check.fraction("opacity", value)
        row = self._row
        if store.opacity.flat[row] != value:
            store.opacity.flat[row] = state.motion_floats[row * 8 + store.OPACITY_WORD] = value
            TABLES.motion.marks.flags[row] = 1
            if spaces.space.flat[row]:
                store.moved.flags[row] = 1

    @property
    def visible(self) -> bool:
        """False hides the node and its subtree."""
        return not store.hidden.flat[self._row]

    @visible.setter
    def visible(self, value: bool) -> None:
        hidden = not check.flag("visible", value)
        if store.hidden.flat[self._row] != hidden:
            store.hidden.flat[self._row] = hidden
            state.order_version += 1

    @property
    def clip(self) -> bool:
        """Whether the node's children and text are cut to its box, rounded corners included."""
        return bool(store.flags.flat[self._row] & store.CLIPS)

    @clip.setter
    def clip(self, value: bool) -> None:
        if check.flag("clip", value) != self.clip:
            store.set_flag(self._row, store.CLIPS, bool(value))
            store.wants_space.flags[self._row] = store.moved.flags[self._row] = 1
            TABLES.version += 1

    @property
    def blend(self) -> str:
        """How what the node itself draws meets what is under it: `alpha`, `premultiplied`, `additive`, `multiply`
        or `opaque`.
        """
        return treatments.get(treatments.blend, self._row)  # type: ignore[no-any-return]

    @blend.setter
    def blend(self, value: str) -> None:
        if check.choice("blend", value, _BLEND_FLAGS) != self.blend:
            treatments.assign(treatments.blend, self._row, value)
            store.set_box_flags(self._row, t.ADDITIVE | t.OPAQUE, _BLEND_FLAGS[value])
            self._blend_changed()

    def _blend_changed(self) -> None:
        """An image must then read its pixels another way."""

    @property
    def effect(self) -> PxEffect | None:
        """GLSL that recolours the node and its subtree, down to any node with an effect of its own; or None."""
        return treatments.get(treatments.effect, self._row)  # type: ignore[no-any-return]

    @effect.setter
    def effect(self, value: PxEffect | None) -> None:
        if value is not None and not isinstance(value, PxEffect):
            raise TypeError(f"effect must be a PxEffect or None, not {reprlib.repr(value)}")
        treatments.assign(treatments.effect, self._row, value)

    @property
    def deformer(self) -> PxDeformer | None:
        """What bends the node's own picture, or None. Layout and hit-testing see the unbent box."""
        return treatments.get(treatments.deformer, self._row)  # type: ignore[no-any-return]

    @deformer.setter
    def deformer(self, value: PxDeformer | None) -> None:
        if value is not None and not isinstance(value, PxDeformer):
            raise TypeError(f"deformer must be a PxDeformer or None, not {reprlib.repr(value)}")
        treatments.assign(treatments.deformer, self._row, value)
