"""The table."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.text.content import Text, as_content
from pxengine.text.translation import PxMessage
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import Labels, checked_labels, label_for, listed, same_texts
from pxengine.ui.widgets.mark import CHEVRON, Mark
from pxengine.ui.widgets.rows import Row, RowList, one_line

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxTableKeywords

_NARROWEST = 32.0
_KEY_STEP = 16.0  # pixels by which a key resizes a column
_SIDEWAYS = {"left": -1, "right": 1}
_SHOULDERS = {"gamepad_leftshoulder": -1, "gamepad_rightshoulder": 1}


@dataclass(frozen=True)
class PxTableColumn:
    """A column of a `PxTable`, where its title alone won't do."""

    title: str
    """Its id, which shows unless the table has `labels`."""
    value: str | int | Callable[[Any], Any] | None = None
    """Finds its cell in a row: an attribute, key or index, or a function. None is its own index, or else its title."""
    _: KW_ONLY
    width: float | None = None
    """In pixels; those with None share what is left."""
    align: str = "left"
    """`"left"`, `"center"` or `"right"`."""
    format: str | Callable[[Any], Text] = ""
    """How a cell shows: a format spec such as `",.1f"`, or a function that gives a string or spans."""

    def __post_init__(self) -> None:
        check.string("title", self.title)
        check.optional(check.positive)("width", self.width)
        check.choice("align", self.align, ("left", "center", "right"))
        if not isinstance(self.value, str | int | None):
            check.function("value", self.value)
        if not isinstance(self.format, str):
            check.function("format", self.format)


def _reader(column: PxTableColumn, index: int) -> Callable[[Any], Any]:
    """A cell that a list or a dict lacks is None."""
    if callable(column.value):
        return column.value
    name, at = column.title if column.value is None else column.value, index if column.value is None else column.value

    def read(row: Any) -> Any:
        if isinstance(at, int) and (type(row) is tuple or (hasattr(row, "__len__") and not isinstance(row, Mapping))):
            return row[at] if at < len(row) else None
        return row.get(name) if isinstance(row, Mapping) else getattr(row, str(name))

    return read


def _text(column: PxTableColumn, value: Any) -> Text:
    if value is None:
        return ""
    if callable(column.format):
        return as_content(column.format(value), "the result of format")
    if isinstance(value, PxMessage):
        return value
    return format(value, column.format if isinstance(value, numbers.Number) else "").replace("\n", " ")


def _sorted(keys: list[Any], descending: bool) -> list[int]:
    """Indices, in a stable order. Case is ignored, numbers come before words, and blanks are always last."""
    keys = [key.casefold() if isinstance(key, str) else key for key in keys]
    present = [index for index, key in enumerate(keys) if key is not None and key == key]
    blank = [index for index, key in enumerate(keys) if key is None or key != key] if len(present) < len(keys) else []
    try:
        return sorted(present, key=keys.__getitem__, reverse=descending) + blank
    except TypeError:
        keys = [(0, key) if isinstance(key, numbers.Real) else (1, str(key)) for key in keys]
        return sorted(present, key=keys.__getitem__, reverse=descending) + blank


class TableRow(Row):
    default_style, default_role = "table_row", "row"


class Heading(PxWidget):
    """The top of the column whose index is its `data`."""

    default_style, default_role = "table_heading", "columnheader"

    def on_build(self) -> None:
        self.interactive, self.cursor, self.align = True, "hand", "center"
        self.label, self.arrow = self.add_part(one_line(width="grow")), self.add_part(Mark(CHEVRON, visible=False))
        self.handle = self.add_part(PxNode2D(dock="left-tall", width=10, x=-5, interactive=True))
        self.arrow.pivot, self.handle.cursor = (0.5, 0.5), "size_left_right"

    def on_style(self, style: PxStyle) -> None:
        self.paint(self.label, style)
        self.paint(self.arrow, self.part_style("mark"))
        self.label.min_height = style.line_height

    def described_text(self) -> Any:
        return self.label.text

    def described_value(self) -> str | None:
        return None if not self.arrow.visible else "ascending" if self.arrow.rotation else "descending"


class PxTable(RowList):
    """Rows under headings that sort and resize its columns. It has nodes only for the rows in sight.

    A row is a list of cells, a dict by title, or any object that the columns can read. It fills its parent unless
    given a size.
    """

    default_style = default_role = "table"

    sortable = PxProperty(True, check.flag, "Whether the user can sort it by a heading; True at first.", restyle=False)
    key: PxProperty[Callable[[Any], Hashable] | None] = PxProperty(
        None, check.optional(check.function), "Tells which of new `rows` is the selected one; or None.", restyle=False
    )
    on_sort = PxProperty.callback("Called with `sorted_by` and `descending` after the user has sorted it; or None.")

    def __init__(
        self,
        columns: Iterable[str | PxTableColumn] = (),
        rows: Iterable[Any] = (),
        **properties: Unpack[PxTableKeywords],
    ) -> None:
        super().__init__(columns=columns, rows=rows, **properties)  # type: ignore[call-arg, misc]

    def on_build(self) -> None:
        """Makes the headings' row and the list."""
        self.__head = self.add_part(PxWidget())
        super().on_build()
        self.__headings: list[Heading] = []
        self.__columns: tuple[PxTableColumn, ...] = ()
        self.__readers: list[Callable[[Any], Any]] = []
        self.__rows: tuple[Any, ...] = ()
        self.__order: Sequence[int] = ()
        self.__wanted: list[float | None] = []
        self.__widths: list[float] = []
        self.__labels: Labels = None
        self.__sorting: tuple[str | None, bool] = (None, False)
        self.__heading: int | None = None  # the one that keys are on
        self.__grip = 0.0
        self.__sorted_in: str | None = None  # the locale, if the order depends on it
        self.follow_locale()

    def on_style(self, style: PxStyle) -> None:
        """Styles the headings and the rows."""
        super().on_style(style)
        self.paint_widget(self.__head, "head")
        for heading in self.__headings:
            self.paint_widget(heading, "heading")
        if self.__sorted_in not in (None, self.__locale()):
            self.refresh()

    def __locale(self) -> str:
        return (self.canvas and self.canvas.locale) or ""

    @property
    def columns(self) -> tuple[PxTableColumn, ...]:
        """Each is given as a title or a `PxTableColumn`."""
        return self.__columns

    @columns.setter
    def columns(self, value: Iterable[str | PxTableColumn]) -> None:
        columns = tuple(c if isinstance(c, PxTableColumn) else PxTableColumn(c) for c in listed("columns", value))
        if columns == self.__columns and same_texts([c.title for c in columns], [c.title for c in self.__columns]):
            return
        if len({column.title for column in columns}) < len(columns):
            raise ValueError(f"columns must have different titles, not {[column.title for column in columns]}")
        texts = [label_for(self.__labels, column.title) for column in columns]
        by, descending = self.__sorting
        self.__arrange(columns, self.__rows, by if any(each.title == by for each in columns) else None, descending)
        self.__wanted, self.__widths, self.__heading = [column.width for column in columns], [], None
        while self.__headings:
            self.__headings.pop().destroy()
        for index, (column, text) in enumerate(zip(columns, texts, strict=True)):
            self.__headings.append(heading := self.__head.add(Heading(data=index)))
            heading.label.text, heading.label.align, heading.handle.visible = text, column.align, index > 0
        self.__show_headings()
        self.restyle()

    def as_bound(self, name: str, value: Any) -> Any:
        """Keeps the titles of bound `columns` from being markup too."""
        if name != "columns":
            return super().as_bound(name, value)
        columns = (c if isinstance(c, PxTableColumn) else PxTableColumn(c) for c in listed(name, value))
        return [replace(column, title=self.as_bound("text", column.title)) for column in columns]

    @property
    def labels(self) -> Labels:
        """The text that shows for each title: a dict, or a function of the title. Without one, the title shows."""
        return self.__labels

    @labels.setter
    def labels(self, value: Labels) -> None:
        labels = checked_labels("labels", value)
        texts = [label_for(labels, column.title) for column in self.__columns]
        self.__labels = labels
        for heading, text in zip(self.__headings, texts, strict=True):
            heading.label.text = text

    @property
    def rows(self) -> tuple[Any, ...]:
        """The rows as they were given. New ones are sorted as the old were, and keep the selection if they can."""
        return self.__rows

    @rows.setter
    def rows(self, value: Iterable[Any]) -> None:
        self.__arrange(self.__columns, listed("rows", value), *self.__sorting)

    @property
    def sorted_rows(self) -> tuple[Any, ...]:
        """The rows from top to bottom."""
        return tuple(map(self.__rows.__getitem__, self.__order))

    def refresh(self) -> None:
        """Sort and show the rows again, because they were edited in place."""
        self.rows = self.__rows

    def sort(self, title: str | None, *, descending: bool = False) -> None:
        """Order the rows by a column, or with None as they were given. This calls no callback."""
        if title is not None and title not in (titles := [column.title for column in self.__columns]):
            raise ValueError(f"there is no column {reprlib.repr(title)}{suggest(title, titles)}")
        self.__arrange(self.__columns, self.__rows, title, check.flag("descending", descending))
        self.__show_headings()

    @property
    def sorted_by(self) -> str | None:
        """The title of the column that orders the rows, or None."""
        return self.__sorting[0]

    @sorted_by.setter
    def sorted_by(self, value: str | None) -> None:
        self.sort(value, descending=self.descending)

    @property
    def descending(self) -> bool:
        """Whether the greatest comes first."""
        return self.__sorting[1]

    @descending.setter
    def descending(self, value: bool) -> None:
        self.sort(self.sorted_by, descending=value)

    @property
    def index(self) -> int | None:
        """The selected row's place in `rows`, or None. Setting it calls no callback."""
        return None if self.px_place is None else self.__order[self.px_place]

    @index.setter
    def index(self, value: int | None) -> None:
        if value is not None and not 0 <= (value := check.integer("index", value)) < len(self.__rows):
            raise ValueError(f"there is no row {value} in a table of {len(self.__rows)}")
        self.px_mark(None if value is None else self.__order.index(value))

    @property
    def selected(self) -> Any:
        """The selected one of `rows`, or None. Setting it calls no callback."""
        return None if (index := self.index) is None else self.__rows[index]

    @selected.setter
    def selected(self, value: Any) -> None:
        index = None if value is None else self.__find(value, self.__rows)
        if index is None and value is not None:
            raise ValueError(f"selected must be one of the rows or None, not {reprlib.repr(value)}")
        self.index = index

    @property
    def column_widths(self) -> tuple[float | None, ...]:
        """Each column's `width`, until you or the user set others. They are scaled to fill the table."""
        return tuple(self.__wanted)

    @column_widths.setter
    def column_widths(self, value: Iterable[float | None]) -> None:
        widths = [check.optional(check.positive)("column_widths", each) for each in listed("column_widths", value)]
        if len(widths) != len(self.__columns):
            raise ValueError(
                f"column_widths must have one for each of {len(self.__columns)} columns, not {len(widths)}"
            )
        self.__wanted = widths
        self.request_layout()

    def scroll_to(self, index: int, align: str | None = None) -> None:
        """Bring one of `rows` into sight: by the least move, or to the `start`, `center` or `end`."""
        if not -len(self.__rows) <= check.integer("index", index) < len(self.__rows):
            raise ValueError(f"there is no row {index} in a table of {len(self.__rows)}")
        self.px_list.scroll_to(self.__order.index(index % len(self.__rows)), align)

    def described_value(self) -> Any:
        """The `index` of the selected row."""
        return self.index

    def on_layout(self) -> None:
        """Shares the width among the columns."""
        super().on_layout()
        self.__head.padding = 0, 0, self.px_gutter, 0
        fixed = [width for width in self.__wanted if width is not None]
        room = max(self.px_list.local_size.x - self.px_gutter, 0.0)
        share = max((room - sum(fixed)) / max(len(self.__wanted) - len(fixed), 1), _NARROWEST)
        wanted = [share if width is None else width for width in self.__wanted]
        if (widths := [width * room / sum(wanted) for width in wanted]) != self.__widths and room:
            self.__widths = widths
            for heading, width in zip(self.__headings, widths, strict=True):
                heading.width = f"{max(100 * width / room, 1e-3):.9f}%"
            self.px_list.refresh()

    def on_event(self, event: PxEvent) -> bool | None:
        """Sorts, resizes and selects. A subclass that overrides this should call it."""
        kind, target = event.type, event.target
        if kind == "click" and (isinstance(target, Heading) or (target is self and event.button is None)):
            if (column := target.data if isinstance(target, Heading) else self.__heading) is not None:
                self.__sort_by(column)
                return None
        elif (
            isinstance(heading := target.parent, Heading) and self.canvas is not None
        ):  # its handle, which ends the one before
            way = -1 if self.layout_mirrored else 1
            if kind == "pointer_down" and event.button == "left":
                self.canvas.input.captured, self.__grip = target, self.__widths[heading.data - 1] - way * event.local.x
            elif kind == "pointer_move" and target.pressed:
                self.__resize(heading.data - 1, way * event.local.x + self.__grip)
        elif kind == "blur":
            self.__go_to_heading(None)
        elif kind == "key_down" and target is self and self.__heading is not None:
            return self.__heading_key(event, self.__heading)
        elif kind == "key_down" and target is self and event.key == "up" and not self.px_place and self.__headings:
            self.__go_to_heading(0)
            return True
        return super().on_event(event)

    def __heading_key(self, event: PxEvent, at: int) -> bool:
        key = self.unmirrored(event.key)
        if step := _SHOULDERS.get(key) or (event.shift and _SIDEWAYS.get(key)):
            if at + 1 < len(self.__widths):
                self.__resize(at, self.__widths[at] + step * _KEY_STEP)
        elif key in _SIDEWAYS and 0 <= at + _SIDEWAYS[key] < len(self.__headings):
            self.__go_to_heading(at + _SIDEWAYS[key])
        elif key == "down" and self.__rows:
            self.__go_to_heading(None)
            self.px_choose(0)
        else:
            return False
        return True

    def __go_to_heading(self, index: int | None) -> None:
        self.__heading = index
        self.__show_headings()

    def __show_headings(self) -> None:
        by, descending = self.__sorting
        for index, (heading, column) in enumerate(zip(self.__headings, self.__columns, strict=True)):
            heading.arrow.visible, heading.arrow.rotation = column.title == by, 0 if descending else 180
            heading.set_state("checked", column.title == by)
            heading.set_state("focused", index == self.__heading)

    def __sort_by(self, index: int) -> None:
        if self.sortable:
            title = self.__columns[index].title
            self.sort(title, descending=self.__sorting == (title, False))
            if self.on_sort is not None:
                self.on_sort(*self.__sorting)

    def __resize(self, index: int, width: float) -> None:
        """The next column gives up what this one gains."""
        widths = list(self.__widths)
        both = widths[index] + widths[index + 1]
        if both > 2 * _NARROWEST and width == width:  # it is NaN where a 3D canvas is missed
            widths[index] = min(max(width, _NARROWEST), both - _NARROWEST)
            widths[index + 1] = both - widths[index]
            self.column_widths = widths

    def __find(self, row: Any, rows: tuple[Any, ...]) -> int | None:
        """Of equal rows, the selected one."""
        key, index = self.key, self.index
        wanted, keys = (row, rows) if key is None else (key(row), tuple(map(key, rows)))
        if index is not None and index < len(keys) and (keys[index] is wanted or (keys[index] == wanted) is True):
            return index
        try:
            return keys.index(wanted)
        except ValueError:
            return None

    def __arrange(self, columns: tuple[PxTableColumn, ...], rows: tuple[Any, ...], by: str | None, down: bool) -> None:
        """Nothing changes unless the columns can read the rows."""
        readers, order = [_reader(column, index) for index, column in enumerate(columns)], range(len(rows))
        for row in dict(zip(map(type, rows), rows, strict=True)).values():
            if row is None or isinstance(row, (str, bytes, numbers.Number)):
                raise TypeError(f"each of rows must be a list of cells, a dict or an object, not {reprlib.repr(row)}")
            for column, read in zip(columns, readers, strict=True):
                try:
                    _text(column, read(row))
                except (AttributeError, LookupError, TypeError, ValueError) as error:
                    raise TypeError(f"the column {column.title!r} can't show {reprlib.repr(row)}: {error}") from error
        sorter = next((read for column, read in zip(columns, readers, strict=True) if column.title == by), None)
        keys = [] if sorter is None else list(map(sorter, rows))
        if translated := PxMessage in set(map(type, keys)):
            keys = [self.localized(key) if isinstance(key, PxMessage) else key for key in keys]
        ordered = order if sorter is None else _sorted(keys, down)
        index = None if self.px_place is None else self.__find(self.selected, rows)
        if index is None and self.key is None and len(rows) == len(self.__rows):  # its cells have changed
            index = self.index
        self.__columns, self.__readers, self.__rows, self.__order = columns, readers, rows, ordered
        self.__sorting, self.__sorted_in = (by, down), self.__locale() if translated else None
        self.px_show(len(rows), None if index is None else ordered.index(index))

    def px_selected(self) -> Any:
        return self.selected

    def px_new_row(self) -> Row:
        return TableRow()

    def px_fill_row(self, row: Any, place: int) -> None:
        if len(row.cells) != len(self.__columns):
            while row.cells:
                row.cells.pop().destroy()
            row.cells = [row.add_part(one_line()) for _ in self.__columns]
            row.restyle()
        left, _, right, _ = check.four("padding", self.part_style("heading").padding)
        item, widths = self.__rows[self.__order[place]], self.__widths or [0.0] * len(row.cells)
        for cell, column, read, width in zip(row.cells, self.__columns, self.__readers, widths, strict=True):
            cell.text, cell.align, cell.margin = _text(column, read(item)), column.align, (left, 0, right, 0)
            cell.width = f"{max(100 * width / (sum(widths) or 1), 1e-3):.9f}%"
        row.set_state("odd", place % 2 == 1)
