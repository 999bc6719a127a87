"""The properties of the selection, each with a field to edit it in."""

from __future__ import annotations

from typing import Any

from pxengine.devtools.inspector import look, nodes, values
from pxengine.kernel import queries
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.containers import PxColumn, PxRow
from pxengine.nodes.events import PxEvent
from pxengine.nodes.rect import PxRectNode
from pxengine.text.spans import PxSpan
from pxengine.ui.editing.fields import PxTextField
from pxengine.ui.label import PxLabel
from pxengine.ui.scrolling.lists import PxVirtualList
from pxengine.ui.widgets.toggles import PxCheckbox


class _Field(PxTextField):
    """Enter, Tab or a click elsewhere commits; Escape gives up; Up and Down step a number."""

    _fresh, _clicked_at = False, 0

    def on_event(self, event: PxEvent) -> bool | None:
        owner: _Property = self.data
        if event.type == "key_down" and event.key in ("up", "down"):
            steps = (1 if event.key == "up" else -1) * (10 if event.shift else 0.1 if event.alt else 1)
            caret = self._clicked_at if self.selected_text == self.text else self.selection[1]
            if result := values.stepped(owner.key, self.text or self.placeholder, caret, steps):
                self.text, self.selection = result[0], (result[1], result[1])
                owner.commit(self.text)
            return True
        if event.type == "key_down" and event.key == "enter":
            if owner.edited or owner.error:  # else a rounded or outdated reading would be written back
                owner.commit(self.text)
            self.select_all()
            return True
        if event.type == "focus":
            self._fresh, self._clicked_at = event.source == "pointer", 0
        elif event.type == "pointer_up" and self._fresh:  # the first click selects all, ready to be typed over
            self._fresh, self._clicked_at = False, self.selection[1]
            if not self.selected_text:
                self.select_all()
        elif event.type == "cancel":
            owner.edited, owner.error = False, None
        elif event.type == "blur" and owner.edited:
            owner.commit(self.text)
        handled = super().on_event(event)
        if event.type == "blur":
            owner.read()
        return handled


class _Property(PxColumn):
    """One line: a heading, or a property."""

    def __init__(self) -> None:
        super().__init__(align="stretch")
        self.target: nodes.Target = None
        self.key, self.edited = "", False
        self.error: str | None = None
        self._title = self.add(PxLabel(style="section", margin=(0, 10, 0, 4)))
        self._label = look.line(width=118, color=look.MUTED)
        self._swatch = PxRectNode(size=(22, 22), radius=5, border_width=1, border_color="#ffffff40")
        self.field = _Field(width="grow", data=self, on_change=self._typed)
        self.box = PxCheckbox(on_change=lambda on: self.commit(str(on).lower()), focusable=False)
        self._line = self.add(PxRow(self._label, self._swatch, self.field, self.box, height=26, gap=6, align="center"))
        self._complaint = self.add(PxLabel(color=look.ERROR, font_size=12, margin=(0, 2, 0, 6), visible=False))

    def show(self, target: nodes.Target, key: str, is_title: bool) -> None:
        if target is not self.target or key != self.key:
            self.edited, self.error = False, None
            if self.field.focused and self.canvas is not None:
                self.canvas.input.focused = None
        self.target, self.key = None if is_title else target, key
        self._title.visible, self._line.visible = is_title, not is_title
        self._title.text, self._label.text = key.upper() if is_title else "", key
        self.read()

    def read(self) -> None:
        self._complaint.text, self._complaint.visible = self.error or "", self.error is not None
        self.field.style = None if self.error is None else "wrong"
        if self.target is None or not len(nodes.rows_of(self.target)):
            return
        shown = values.show(self.target, self.key)
        self._swatch.visible, self._swatch.color = shown.color is not None, shown.color or "transparent"
        self.box.visible, self.box.checked = shown.flag is not None, bool(shown.flag)
        self.field.visible, self.field.placeholder = shown.flag is None, shown.hint
        if not self.field.focused and self.error is None and self.field.text != shown.text:
            self.field.text, self.field.selection = shown.text, (0, 0)

    def _typed(self, text: str) -> None:
        self.edited = True

    def commit(self, text: str) -> None:
        if self.target is None:
            return
        self.edited = False
        self.error = values.assign(self.target, self.key, text)
        if not self.destroyed:
            self.read()


class PropertyView:
    def __init__(self) -> None:
        self._target: nodes.Target = None
        self._lines: list[tuple[str, bool]] = []  # a name, and whether it is a heading
        self._title, self._place = look.line(style="heading"), look.line(style="caption")
        self.filter = PxTextField(placeholder="Filter", width=104, on_change=lambda _: self._list())
        self._head = PxRow(
            PxColumn(self._title, self._place, width="grow", gap=1), self.filter, padding=(12, 8), gap=8, align="center"
        )
        self.rows = PxVirtualList(0, self._bind, create_row=_Property, row_height=26, size="grow")
        self.rows.padding, self.rows.drag_to_scroll = (12, 0, 14, 10), False
        self._hint = PxLabel("Choose a node above, or pick one in the scene.", color=look.FAINT, dock="center")
        self.node = PxColumn(self._head, self.rows, self._hint, size="grow", align="stretch")
        self.show(None)

    def show(self, target: nodes.Target) -> None:
        alike = type(target) is type(self._target)
        self._target = target
        self._head.visible, self._hint.visible = target is not None, target is None
        self._list(rewind=not alike)

    def _list(self, rewind: bool = True) -> None:
        wanted = self.filter.text.strip().lower().replace(" ", "_")
        self._lines = []
        for title, names in ({} if self._target is None else values.sections(self._target)).items():
            if names := [name for name in names if wanted in name]:
                self._lines += [(title, True)] * bool(title) + [(name, False) for name in names]
        self.rows.count = len(self._lines)
        if rewind:
            self.rows.scroll = (0, 0)
        self.refresh()

    def _bind(self, item: Any, index: int) -> None:
        item.show(self._target, *self._lines[index])

    def refresh(self) -> None:
        self.rows.refresh()
        target = self._target
        if target is None or not len(rows := nodes.rows_of(target)):
            return
        first = int(rows[0])
        if isinstance(target, PxNodeArray):
            name, self._place.text = f"× {len(rows):,}", "An edit sets all of them."
        else:
            name, (width, height) = nodes.name_of(first), target.local_size
            left, top, _, _ = queries.bounds(first)
            self._place.text = (
                f"{look.size_text(width, height)}  at  {round(left, 1) + 0:g}, {round(top, 1) + 0:g} on the canvas"
            )
        self._title.text = [PxSpan(nodes.kind_of(first), color=look.KIND), f"  {name}"]
