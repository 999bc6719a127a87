"""The list of nodes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.arrays import Array
from pxengine.devtools.inspector import look, nodes
from pxengine.devtools.inspector.outline import Outline
from pxengine.kernel import bulk
from pxengine.kernel.hierarchy import node_at
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.text import PxTextNode
from pxengine.text.spans import PxSpan
from pxengine.ui.scrolling.lists import PxVirtualList

_HEIGHT, _INDENT = 22, 13


class _Line(PxRectNode):
    def __init__(self) -> None:
        super().__init__(height=_HEIGHT, radius=4, color="transparent", interactive=True)
        self.line = 0
        self.arrow = self.add(PxNode2D(size=(20, _HEIGHT), pivot=(0.5, 0.5), y=_HEIGHT / 2, interactive=True))
        for turn in (45, -45):
            stroke: dict[str, Any] = {
                "size": (6, 1.5),
                "pivot": (0.875, 0.5),
                "position": (12, _HEIGHT / 2),
                "rotation": turn,
            }
            self.arrow.add(PxRectNode(color=look.MUTED, **stroke))
        self.label = self.add(PxTextNode(dock="fill", font_size=13, valign="center", wrap=False, ellipsis=True))


class _Lines(PxVirtualList):
    def on_event(self, event: PxEvent) -> bool | None:
        if event.type == "cancel" and self.canvas is not None:
            self.canvas.input.focused = None
        return (event.type == "key_down" and self.data.key(event)) or super().on_event(event)


class TreeView:
    """Shows an `Outline`, and calls `choose` with what the user selects in it."""

    def __init__(self, canvas: PxCanvas2D, choose: Callable[[nodes.Target], None]) -> None:
        self.outline, self._choose = Outline(canvas), choose
        self._chosen: tuple[int, int] = (0, 0)  # as a line has it: row and count
        self._pointed: _Line | None = None
        self.node = _Lines(0, self._bind, create_row=self._create, row_height=_HEIGHT, size="grow", data=self)
        self.node.padding, self.node.focusable, self.node.drag_to_scroll = (6, 4, 10, 4), True, False

    def refresh(self) -> None:
        self.outline.refresh()
        self.node.count = len(self.outline)
        self.node.refresh()

    def show(self, target: nodes.Target) -> None:
        """Light the target's line, and bring it into sight."""
        rows, is_array = nodes.rows_of(target), isinstance(target, PxNodeArray)
        self._chosen = (int(rows[0]), len(rows) * is_array) if len(rows) else (0, 0)
        if len(rows):
            self.outline.reveal(self._chosen[0], not is_array)
        self.refresh()
        if (line := self.outline.line_of(*self._chosen)) is not None and line not in self.node.visible_range[1:-1]:
            near = self.node.visible_range
            self.node.scroll_to(line, None if near.start - 1 <= line <= near.stop else "center")

    def pointed(self) -> Array:
        """The rows of the line under the pointer."""
        return self.outline.rows(self._pointed.line) if self._pointed and self._pointed.hovered else nodes.NO_ROWS

    def _create(self) -> _Line:
        row = _Line()
        row.on("pointer_down", self._pressed)
        row.on("state", self._hovered)
        return row

    def _hovered(self, event: Any) -> None:
        if event.node.hovered:
            self._pointed = event.node
        self._tint(event.node)

    def _tint(self, item: _Line) -> None:
        outline, line = self.outline, item.line
        chosen = line < len(outline) and (outline.row[line], outline.count[line]) == self._chosen
        item.color = look.CHOSEN if chosen else look.POINTED if item.hovered else "transparent"

    def _bind(self, item: _Line, line: int) -> None:
        outline, item.line = self.outline, line
        self._tint(item)
        if not len(rows := outline.rows(line)):
            item.label.text, item.arrow.visible = "", False
            return
        row, count = int(outline.row[line]), int(outline.count[line])
        indent = min(int(outline.depth[line]), 16) * _INDENT
        parts = [(nodes.kind_of(row), look.KIND)]
        if count:
            parts.append((f"× {count:,}", look.MARGIN))
        else:
            parts += [(nodes.name_of(row), look.TEXT), (nodes.words_of(row), look.WORDS)]
            if outline.inside[line] and not outline.unfolded[line]:
                parts.append((f"{outline.inside[line]:,}", look.FAINT))
        item.label.text = [PxSpan(f"{text}  ", color=color) for text, color in parts if text]
        item.label.margin = (indent + 20, 0, 0, 0)
        item.label.opacity = 1.0 if count or bulk.read(rows, "visible")[0] else 0.45
        item.arrow.x, item.arrow.rotation = indent + 10, 90 * int(outline.unfolded[line])
        item.arrow.visible = bool(outline.inside[line])

    def _pressed(self, event: Any) -> None:
        line = event.node.line
        if event.button != "left" or line >= len(self.outline):
            return
        if event.target is event.node.arrow or event.clicks == 2:
            self._fold(line, bool(self.outline.unfolded[line]))
        else:
            self._select(line)

    def _fold(self, line: int, folded: bool) -> None:
        self.outline.fold(line, folded)
        self.refresh()

    def _select(self, line: int) -> None:
        if len(rows := self.outline.rows(line)):
            self._choose(nodes.array_over(rows) if self.outline.count[line] else node_at(rows[0]))

    def key(self, event: PxEvent) -> bool:
        """The arrows walk and fold the tree."""
        outline, line = self.outline, self.outline.line_of(*self._chosen)
        if event.key not in ("up", "down", "left", "right"):
            return False
        if line is None:
            self._select(0)
        elif event.key in ("up", "down"):
            self._select(line + (1 if event.key == "down" else -1))
        elif outline.inside[line] and outline.unfolded[line] == (event.key == "left"):
            self._fold(line, event.key == "left")
        elif event.key == "right":
            self._select(line + bool(outline.inside[line]))
        elif len(above := (outline.depth[:line] < outline.depth[line]).nonzero()[0]):
            self._select(int(above[-1]))
        return True
