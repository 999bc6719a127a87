"""The inspector's own canvas: the panel with its pages, and what it marks on the scene."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.arrays import Array
from pxengine.devtools.inspector import look, marks, nodes
from pxengine.devtools.inspector.atlas_page import AtlasPage
from pxengine.devtools.inspector.frame_page import FramePage
from pxengine.devtools.inspector.picking import drawn_at
from pxengine.devtools.inspector.property_view import PropertyView
from pxengine.devtools.inspector.timings import Timings
from pxengine.devtools.inspector.tree_view import TreeView
from pxengine.kernel import bulk, inspection
from pxengine.kernel.hierarchy import node_at
from pxengine.nodes import layout
from pxengine.nodes.containers import PxColumn, PxRow
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.render.renderer import pixel_projection
from pxengine.text.spans import PxSpan
from pxengine.text.translation import PSEUDO
from pxengine.ui.label import PxLabel

if TYPE_CHECKING:
    from pxengine.devtools.inspector.inspector import PxInspector

REFRESH = 0.2  # seconds between readings of the game's values
PAGES = ("Nodes", "Frame", "Atlas")
_AT_FIRST: dict[str, Any] = {"page": 0, "left": False, "width": 372.0, "split": 0.42, "boxes": False, "flash": False}
_AT_FIRST["fit"] = None  # until it is clicked, it is on in the pseudo-locale
_NARROWEST = 300.0


def _rule(**properties: Any) -> PxRectNode:
    return PxRectNode(height=1, color=look.LINE, **properties)


class Panel:
    """Input only changes plain values here; `draw` brings the nodes into line."""

    def __init__(self, inspector: PxInspector, timings: Timings) -> None:
        self._inspector, self.game, self._timings = inspector, inspector.canvas, timings
        self.state = inspector._kept = _AT_FIRST | inspector._kept
        self.closed = self.picking = False
        self._aim: Any = None  # where the pointer is over the scene, while picking
        self._depth, self._due = 0, 0.0
        self._shown: nodes.Target = None
        self._tree = self.game.px_frame.stage.tree
        self._marks, self.flash = marks.Marks(), marks.Flash(self._tree)
        self._ui: PxCanvas2D | None = None

    @property
    def ui(self) -> PxCanvas2D:
        """Built on first use, after a frame of the game's, so that the game's draw doesn't upload it."""
        if self._ui is None:
            self._ui = PxCanvas2D(*self.game.size)
            self._ui.theme = look.theme()
            self._build()
        return self._ui

    @property
    def focus(self) -> PxNode2D | None:
        return None if self._ui is None or self.closed else self._ui.input.px_focus.node

    @property
    def cursor(self) -> str:
        return "crosshair" if self.aiming else (self._ui and self._ui.input.cursor) or "default"

    def _build(self) -> None:
        self._tag_text = PxLabel(font_size=12)
        self._tag = self.ui.root.add(PxRow(self._tag_text, padding=(7, 3), radius=5, color=look.WELL + "f0"))
        self._tag.border_width, self._tag.border_color = 1, "#ffffff30"

        self.tree, self.properties = TreeView(self.game, self.choose), PropertyView()
        self.frame, self.atlas = FramePage(self.game, self._timings, self._go_to), AtlasPage()
        splitter = _rule()
        splitter.add(self._grip("size_up_down", self._split, dock="center-wide", height=9))
        splitter.z_index = 1
        self._nodes = PxColumn(self.tree.node, splitter, self.properties.node, size="grow", align="stretch")
        self._pages = (self._nodes, self.frame.node, self.atlas.node)

        self.tools = {
            name: look.Tool(name, lambda n=n: self._set("page", n), style="tab") for n, name in enumerate(PAGES)
        }
        for name, action, tip in (
            ("Pick", self._toggle_picking, "Click a node in the scene. The wheel reaches those behind it."),
            ("Boxes", lambda: self._flip("boxes"), "Outline every node."),
            ("Flash", lambda: self._flip("flash"), "Light up what is laid out."),
            ("Fit", lambda: self._set("fit", not self._checks_fit()), "Mark text that overflows, or is cut."),
            ("Side", lambda: self._flip("left"), "Move the panel to the other side."),
            ("Close", self._inspector.close, None),
        ):
            self.tools[name] = look.Tool(name, action, tooltip=tip)
        self.tools["Close"].text = "×"
        self._status = look.line(style="caption", align="right")
        tools = self.tools
        top = PxRow(*(tools[name] for name in PAGES), PxNode2D(width="grow"), tools["Side"], tools["Close"])
        bottom = PxRow(tools["Pick"], tools["Boxes"], tools["Flash"], tools["Fit"], self._status)
        for bar in (top, bottom):
            bar.gap, bar.align, bar.padding = 2, "center", (8, 6)
        self._status.margin = (0, 0, 4, 0)
        self.node = self.ui.root.add(
            PxColumn(top, _rule(), bottom, _rule(), *self._pages, align="stretch", color="#151925", interactive=True)
        )
        self._edge = self.node.add(self._grip("size_left_right", self._resize, width=5))
        self._edge_line = self._edge.add(PxRectNode(width=1, color="#39425e"))
        self._arrange()

    def close(self) -> None:
        self.closed = True
        self.flash.watch(False)
        for root in self._ui.px_frame.stage.roots if self._ui else ():
            root.destroy()

    def _width(self) -> float:
        room = self.game.size.x
        return float(round(min(max(min(self.state["width"], room - 80), _NARROWEST), room)))

    def covers(self, point: Any) -> bool:
        (x, y), (width, height) = point, self.game.size
        left = 0 if self.state["left"] else width - self._width()
        return bool(left <= x < left + self._width() and 0 <= y < height)

    @property
    def aiming(self) -> bool:
        """Whether a click now would pick."""
        return self._aim is not None

    def aim(self, point: Any) -> None:
        point = point if point is not None and self.picking and not self.covers(point) else None
        if point != self._aim:
            self._aim, self._depth = point, 0

    def dig(self, steps: int) -> None:
        self._depth = drawn_at(self.game, self._aim, max(self._depth + steps, 0))[1]

    def pick(self, take: bool) -> None:
        """Stop picking; with `take`, select what is aimed at."""
        if take and (row := drawn_at(self.game, self._aim, self._depth)[0]):
            self._inspector._selected, self.state["page"] = node_at(row), 0
        self.picking, self._aim, self._due = False, None, 0.0

    def choose(self, target: nodes.Target) -> None:
        self._inspector._selected = target
        self._follow_selection()

    def _go_to(self, target: nodes.Target) -> None:
        self._set("page", 0)
        self.choose(target)

    def _toggle_picking(self) -> None:
        self.picking, self._due = not self.picking, 0.0

    def _set(self, name: str, value: Any) -> None:
        self.state[name], self._due = value, 0.0
        self._arrange()

    def _flip(self, name: str) -> None:
        self._set(name, not self.state[name])

    def _grip(self, cursor: str, dragged: Any, **properties: Any) -> PxNode2D:
        grip = PxNode2D(interactive=True, cursor=cursor, **properties)
        grip.on("drag_start", lambda _: True)
        grip.on("drag", lambda event: dragged(event.position))
        return grip

    def _resize(self, point: Any) -> None:
        self._set("width", point.x if self.state["left"] else self.game.size.x - point.x)

    def _split(self, point: Any) -> None:
        share = self._nodes.from_canvas(point).y / max(self._nodes.local_size.y, 1.0)
        self._set("split", min(max(share, 0.1), 0.85))

    def _arrange(self) -> None:
        self.ui.size = self.game.size
        state, tools = self.state, self.tools
        self.node.dock, self.node.width = "left-tall" if state["left"] else "right-tall", self._width()
        self._edge.dock = self._edge_line.dock = "right-tall" if state["left"] else "left-tall"
        self.tree.node.height = max(round((self.game.size.y - 76) * state["split"]), 1)
        for index, (name, page) in enumerate(zip(PAGES, self._pages, strict=True)):
            tools[name].checked = page.visible = index == state["page"]
        tools["Pick"].checked, tools["Boxes"].checked, tools["Flash"].checked = (
            self.picking,
            state["boxes"],
            state["flash"],
        )
        tools["Fit"].checked = self._checks_fit()
        self.flash.watch(state["flash"])

    def _checks_fit(self) -> bool:
        return self.game.locale in PSEUDO if self.state["fit"] is None else bool(self.state["fit"])

    def _follow_selection(self) -> None:
        inspector = self._inspector
        if inspector._selected is not None and not inspector._holds(inspector._selected):
            inspector._selected = None
        if inspector._selected is not self._shown:
            self._shown = inspector._selected
            self.tree.show(self._shown)
            self.properties.show(self._shown)

    def draw(self, dt: float) -> None:
        page = self.state["page"]
        self._arrange()
        layout.run(self.game.root)
        self._follow_selection()
        self._due -= dt
        if self._due <= 0:
            self._due = REFRESH
            self._refresh(page)
        if page == 1:
            self.frame.plot()
        elif page == 2:
            self.atlas.place()
        self.ui.update(dt)
        self._mark()
        self.ui.draw()
        self.flash.time += dt

    def _refresh(self, page: int) -> None:
        for view in ((self.tree, self.properties), (self.frame,), (self.atlas,))[page]:
            view.refresh()
        count = self._tree.size
        self._status.text = f"{count:,} node{'s' * (count != 1)}  ·  {sum(self._timings.typical()[0]):.1f} ms"

    def _pointed(self) -> Array:
        if self.aiming:
            return nodes.only(drawn_at(self.game, self._aim, self._depth)[0])
        return (self.tree.pointed, self.frame.pointed, lambda: nodes.NO_ROWS)[self.state["page"]]()

    def _mark(self) -> None:
        layout.run(self.game.root)
        shown = self._shown if self.state["page"] == 0 else None
        pen, pointed, chosen = self._marks, self._pointed(), nodes.rows_of(shown)
        with pen.batch.begin(pixel_projection(*self.game.size)):
            if self.state["boxes"]:
                pen.boxes(inspection.visible_rows(self._tree), look.BOX, 0.5, clip=True)
            if self.state["flash"]:
                rows = inspection.visible_rows(self._tree)
                heat = self.flash.heat(rows)
                pen.boxes(rows[heat > 0], look.FLASH, heat[heat > 0], heat[heat > 0] * 0.12, clip=True)
            if self._checks_fit():
                pen.boxes(marks.misfits(self._tree), look.OVERFLOW, 1.0, 0.25, width=2.0, clip=True)
            pen.boxes(pointed, look.HOVER, 0.9, 0.18 if len(pointed) == 1 else 0.0)
            if isinstance(shown, PxNode2D) and len(chosen):
                pen.node(shown)
            else:
                pen.boxes(chosen, look.BOX, 0.9)
        self._label(pointed if len(pointed) else chosen)

    def _label(self, rows: Array) -> None:
        """Put a node's kind, name and size beside its box."""
        points = marks.corners(rows)[0] if len(rows) == 1 else np.array([np.nan])
        self._tag.visible = bool(np.isfinite(points).all())
        if not self._tag.visible:
            return
        row = int(rows[0])
        parts = (nodes.kind_of(row), nodes.name_of(row), look.size_text(*bulk.read(rows, "local_size")[0]))
        colored = [(text, color) for text, color in zip(parts, (look.KIND, look.TEXT, look.MUTED), strict=True) if text]
        self._tag_text.text = [PxSpan("  " * (at > 0) + text, color=color) for at, (text, color) in enumerate(colored)]
        (width, height), (room, floor) = self._tag.local_size, self.game.size
        left, right = (self._width(), room) if self.state["left"] else (0.0, room - self._width())
        above = points.imag.min() - height - 9
        y = above if above >= 4 else points.imag.max() + 9
        x = min(points.real.min(), right - width - 4)
        self._tag.position = round(max(x, left + 4)), round(max(min(y, floor - height - 4), 4))
