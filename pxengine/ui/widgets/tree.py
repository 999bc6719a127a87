"""The tree."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.nodes.events import PxEvent
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widgets.checks import Labels, checked_labels, label_for, listed
from pxengine.ui.widgets.mark import CHEVRON, Mark
from pxengine.ui.widgets.rows import Row, RowList, one_line

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxTreeKeywords

Path = tuple[Any, ...]
Items = Mapping[Any, Any] | Iterable[Any] | None
MAX_DEPTH = 100


def _entries(items: Any) -> Iterator[tuple[Any, Any]]:
    """Each item at one level, and what is under it."""
    if isinstance(items, Mapping):
        yield from items.items()
    elif isinstance(items, (list, tuple)):
        for item in items:
            yield from item.items() if isinstance(item, Mapping) else [(item, None)]
    elif items is not None:
        yield items, None


def _is_branch(inside: Any) -> bool:
    return bool(inside) if isinstance(inside, (Mapping, list, tuple)) else inside is not None


def _flattened(items: Any, expanded: set[Path] | None) -> list[tuple[Path, bool]]:
    """The path of each item that shows, and whether it is a branch. With None, every item shows."""
    found: list[tuple[Path, bool]] = []
    pending: list[tuple[Path, Iterator[tuple[Any, Any]]]] = [((), _entries(items))]
    while pending:
        above, entries = pending[-1]
        for item, inside in entries:
            found.append((path := (*above, item), branch := _is_branch(inside)))
            if branch and (expanded is None or path in expanded):
                if len(path) >= MAX_DEPTH:
                    raise ValueError(f"items must nest at most {MAX_DEPTH} deep; do they contain themselves?")
                pending.append((path, _entries(inside)))
                break
        else:
            pending.pop()
    return found


class TreeRow(Row):
    default_style, default_role = "tree_row", "treeitem"

    def on_build(self) -> None:
        super().on_build()
        self.arrow = self.add_part(Mark(CHEVRON, pivot=(0.5, 0.5)))
        self.cells = [self.add_part(one_line(width="grow"))]

    def on_style(self, style: PxStyle) -> None:
        super().on_style(style)
        self.paint(self.arrow, self.part_style("mark"))


class PxTree(RowList):
    """Items that open to show those under them. It has nodes only for the rows in sight.

    `items` is a dict of each item and what is under it: a dict, a list or None. An item is known by its *path*, such as
    `("Main", "The crown")`. It fills its parent unless given a size.
    """

    default_style = default_role = "tree"

    on_toggle = PxProperty.callback("Called with a path and whether it is open, after the user changes that; or None.")

    def __init__(self, items: Items = None, **properties: Unpack[PxTreeKeywords]) -> None:
        super().__init__(labels=properties.pop("labels", None), items=items, **properties)  # type: ignore[call-arg, misc]

    def on_build(self) -> None:
        """Makes the list."""
        super().on_build()
        self.__items: Any = None
        self.__labels: Labels = None
        self.__expanded: set[Path] = set()
        self.__shown: list[tuple[Path, bool]] = []

    @property
    def items(self) -> Any:
        """The dict or list that it shows. New ones keep what is open and selected, by path."""
        return self.__items

    @items.setter
    def items(self, value: Items) -> None:
        self.__show(value if isinstance(value, Mapping | None) else listed("items", value), self.__expanded)

    def refresh(self) -> None:
        """Show the items again, because they were edited in place."""
        self.__show(self.__items, self.__expanded)

    @property
    def labels(self) -> Labels:
        """The text for each item: a dict, or a function of the item. Without one, it is as `str` spells it."""
        return self.__labels

    @labels.setter
    def labels(self, value: Labels) -> None:
        self.__labels = checked_labels("labels", value)
        self.px_list.refresh()

    @property
    def expanded(self) -> tuple[Path, ...]:
        """The paths of the open branches that show; none at first. Setting it to True opens every one."""
        return tuple(path for path, branch in self.__shown if branch and path in self.__expanded)

    @expanded.setter
    def expanded(self, value: bool | Iterable[Iterable[Any]]) -> None:
        if isinstance(value, bool):
            paths = [path for path, branch in _flattened(self.__items, None) if branch] if value else []
        else:
            paths = [self.__path(each) for each in listed("expanded", value)]
        self.__show(self.__items, {path[:end] for path in paths for end in range(1, len(path) + 1)})

    def expand(self, *path: Any) -> None:
        """Open a branch, and those above it: `tree.expand("Main", "The crown")`. This calls no callback."""
        self.__show(self.__items, self.__expanded | {path[:end] for end in range(1, len(self.__path(path)) + 1)})

    def collapse(self, *path: Any) -> None:
        """Close a branch. If the selection was inside it, the branch is selected. This calls no callback."""
        inside = (self.selected or ())[: len(self.__path(path))] == path
        self.__show(self.__items, self.__expanded - {path}, path if inside else None)

    @property
    def selected(self) -> Path | None:
        """The selected item's path, or None. Setting it opens the way there, and calls no callback."""
        return None if self.px_place is None else self.__shown[self.px_place][0]

    @selected.setter
    def selected(self, value: Iterable[Any] | None) -> None:
        if value is None:
            self.px_mark(None)
        elif (path := self.__path(value)) != self.selected:
            self.__show(self.__items, self.__expanded | {path[:end] for end in range(1, len(path))}, path)
            self.px_list.scroll_to(self.px_place or 0)

    def described_value(self) -> Path | None:
        """The `selected` path."""
        return self.selected

    def on_event(self, event: PxEvent) -> bool | None:
        """Opens, closes and selects. A subclass that overrides this should call it."""
        used = super().on_event(event)
        if self.destroyed or (place := self.px_place) is None:
            return used
        path, branch = self.__shown[place]
        is_open = branch and path in self.__expanded
        if event.type == "click" and branch and (event.button is None or self.px_row_of(event.target)):
            self.__toggle(path, not is_open)
        elif event.type == "key_down" and event.target is self and event.key in ("left", "right"):
            key = self.unmirrored(event.key)
            if branch and is_open == (key == "left"):
                self.__toggle(path, not is_open)
            elif key == "right" and is_open:
                self.px_choose(place + 1)
            elif key == "left" and len(path) > 1:
                self.px_choose(next(at for at in range(place, -1, -1) if len(self.__shown[at][0]) < len(path)))
            else:
                return False
            return True
        return used

    def __toggle(self, path: Path, opened: bool) -> None:
        (self.expand if opened else self.collapse)(*path)
        if self.on_toggle is not None:
            self.on_toggle(path, opened)

    def __path(self, value: Any) -> Path:
        path, inside = listed("a path", value), self.__items
        for item in path or [self]:
            if (inside := next((under for each, under in _entries(inside) if each == item), self)) is self:
                raise ValueError(f"the tree has no item at {reprlib.repr(path)}")
        return path

    def __show(self, items: Any, expanded: set[Path], selected: Path | None = None) -> None:
        shown, selected = _flattened(items, expanded), selected or self.selected
        place = next((at for at, (path, _) in enumerate(shown) if path == selected), None) if selected else None
        self.__items, self.__expanded, self.__shown = items, expanded, shown
        self.px_show(len(shown), place)

    def px_selected(self) -> Any:
        return self.selected

    def px_new_row(self) -> Row:
        return TreeRow()

    def px_fill_row(self, row: Any, place: int) -> None:
        path, branch = self.__shown[place]
        style, is_open = self.find_style("row", ()), branch and path in self.__expanded
        row.cells[0].text = label_for(self.__labels, path[-1])
        row.arrow.opacity, row.arrow.rotation = branch, 0 if is_open else -90
        row.arrow.margin = style.size.x * (len(path) - 1), 0, 0, 0
        row.set_state("expanded", is_open)
