"""The properties that say whether and how strongly a node shows."""

from __future__ import annotations

from pxengine.core import check
from pxengine.scene import spaces, store
from pxengine.scene.geometry import Geometry
from pxengine.scene.store import TABLES, state


class Appearance(Geometry):
    """Opacity, visibility and clipping of a `PxNode2D`."""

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
