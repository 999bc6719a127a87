"""The properties that say when a node draws."""

from __future__ import annotations

from pxengine.core import check
from pxengine.scene import store
from pxengine.scene.appearance import Appearance
from pxengine.scene.store import state


class Sorting(Appearance):
    """The place of a `PxNode2D` in the draw order."""

    __slots__ = ()

    @property
    def z_index(self) -> int:
        """Siblings draw from the lowest to the highest, and in tree order where equal."""
        return store.z_index.flat[self._row]  # type: ignore[no-any-return]

    @z_index.setter
    def z_index(self, value: int) -> None:
        value = check.integer("z_index", value)
        if store.z_index.flat[self._row] != value:
            store.z_index.flat[self._row] = value
            state.order_version += 1
