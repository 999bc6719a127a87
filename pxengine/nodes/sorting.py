"""The properties that say when a node draws, whether it can be picked, and which way its y counts."""

from __future__ import annotations

from pxengine.core import check
from pxengine.nodes import spaces, store
from pxengine.nodes.appearance import Appearance
from pxengine.nodes.store import state

PICKABLE = 1 << 15  # in `store.flags`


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

    @property
    def y_sort(self) -> bool:
        """Whether children with the same `z_index` draw by the y of their pivots, the lowest on screen last."""
        return bool(spaces.y_sorts.flags[spaces.space.flat[self._row]])

    @y_sort.setter
    def y_sort(self, value: bool) -> None:
        if check.flag("y_sort", value) != self.y_sort:
            slot = spaces.own_space(self._row)
            spaces.y_sorts.flags[slot] = bool(value)
            state.order_version += 1

    @property
    def pickable(self) -> bool:
        """Whether `PxWorld.pick` can find the node; False at first."""
        return bool(store.flags.flat[self._row] & PICKABLE)

    @pickable.setter
    def pickable(self, value: bool) -> None:
        store.set_flag(self._row, PICKABLE, check.flag("pickable", value))

    @property
    def y_up(self) -> bool | None:
        """Whether y counts up from the bottom of the box, here and in the subtree; None does as the parent does.

        Pictures and text stay upright, and rotation stays clockwise.
        """
        choice = spaces.y_choice.flat[spaces.space.flat[self._row]]
        return choice == spaces.UP if choice else None

    @y_up.setter
    def y_up(self, value: bool | None) -> None:
        spaces.choose_y(self._row, 0 if value is None else spaces.UP if check.flag("y_up", value) else spaces.DOWN)
