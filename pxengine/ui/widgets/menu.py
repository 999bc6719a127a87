"""The menu."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.vector import Vec2
from pxengine.input.keys import chord
from pxengine.nodes.containers import PxColumn
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.ui.popup import PxPopup
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import Labels, checked_labels, key_label, label_for, listed, owner_for, words_in
from pxengine.ui.widgets.mark import CHEVRON, TICK, Mark
from pxengine.ui.widgets.overflow import Overflow

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxMenuKeywords

SEPARATOR = "-"
MAX_DEPTH = 16
Items = Mapping[str, Any] | Iterable[Any] | None


@dataclass(frozen=True)
class PxMenuItem:
    """An item of a `PxMenu`, where a function alone won't do."""

    on_click: Callable[[], object] | None = None
    """Called with no arguments when it is chosen; or None."""
    _: KW_ONLY
    text: str = ""
    """Its id, which shows unless the menu has `labels`. In a dict of items, the key is this."""
    items: Any = ()
    """Those of its submenu, given as for a menu."""
    shortcut: str | None = None
    """A key that chooses it, such as `"ctrl+s"`, `"f5"` or `"gamepad_y"`; or None."""
    disabled: bool = False
    """Whether it is greyed out."""
    checked: bool = False
    """Whether it has a tick."""

    def __post_init__(self) -> None:
        check.optional(check.function)("on_click", self.on_click)
        check.string("text", self.text)
        check.flag("disabled", self.disabled)
        check.flag("checked", self.checked)
        if self.shortcut is not None:
            chord("shortcut", self.shortcut)


def _items(value: Any, depth: int = 0) -> tuple[PxMenuItem, ...]:
    if depth > MAX_DEPTH:
        raise ValueError(f"menus must nest at most {MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        given = [replace(_item(text, what), text=text) for text, what in value.items()]
    else:
        given = [
            each if isinstance(each, PxMenuItem) else PxMenuItem(text=each) for each in listed("items", value or ())
        ]
    return tuple(replace(item, items=_items(item.items, depth + 1) if item.items else ()) for item in given)


def _item(text: str, what: Any) -> PxMenuItem:
    if isinstance(what, PxMenuItem):
        return what
    if callable(what) or what is None:
        return PxMenuItem(what, disabled=what is None)
    if not isinstance(what, (Mapping, list, tuple)):
        raise TypeError(f"{text!r} must have a function, a submenu, a PxMenuItem or None, not {reprlib.repr(what)}")
    return PxMenuItem(items=what, disabled=not what)


def _choosable(items: Sequence[PxMenuItem]) -> Iterator[PxMenuItem]:
    for item in items:
        if not item.disabled:
            yield from _choosable(item.items) if item.items else [item]


class Entry(PxWidget):
    """The row of the item that is its `data`."""

    default_style, default_role = "menu_item", "menuitem"

    def __init__(self, item: PxMenuItem, text: Any, ticks: bool) -> None:
        super().__init__(data=item, interactive=True, cursor="hand", align="center", disabled=item.disabled)
        self.marks = {"tick": self.add_part(Mark(TICK, opacity=item.checked))} if ticks else {}
        self.label = self.add_part(PxTextNode(text, valign="center", width="grow", wrap=False, ellipsis=True))
        keys = "+".join(map(key_label, item.shortcut.split("+"))) if item.shortcut else ""
        self.hint = self.add_part(PxTextNode(keys, wrap=False, visible=bool(keys), margin=(16, 0, 0, 0)))
        self.marks |= {"mark": self.add_part(Mark(CHEVRON, pivot=(0.5, 0.5), rotation=-90))} if item.items else {}
        self.set_state("checked", item.checked)

    def on_style(self, style: PxStyle) -> None:
        self.paint(self.label, style)
        self.paint(self.hint, self.part_style("shortcut"))
        self.label.min_height = style.line_height
        for part, mark in self.marks.items():
            self.paint(mark, self.part_style(part))

    def described_text(self) -> Any:
        return self.label.text


class PxMenu(PxWidget, PxTextOptions):
    """A list of commands that opens over everything, and closes when one is chosen.

    `items` is a dict of each text and its function, a dict for a submenu, a `PxMenuItem`, or None to grey it out; or a
    list of texts and `PxMenuItem`s. A text of only dashes is a separator. While it has a parent, it waits there hidden,
    and its shortcuts work for keys that reach the parent.
    """

    default_style = default_role = "menu"

    items: PxProperty[Any] = PxProperty(
        (), lambda _, value: _items(value), "Its `PxMenuItem`s.", changed=lambda self: self.px_rebuild(), restyle=False
    )
    labels: PxProperty[Labels] = PxProperty(
        None,
        checked_labels,
        "The text that shows for each item's: a dict, or a function.",
        changed=lambda self: self.px_rebuild(),
        restyle=False,
    )
    context_menu = PxProperty(
        False, check.flag, "Whether a right click on its parent opens it there; False at first.", restyle=False
    )
    on_select = PxProperty.callback("Called with the `text` of the chosen item, after that item's function; or None.")
    on_close = PxProperty.callback("Called with no arguments if the user closes it without choosing; or None.")

    __home: PxNode2D | None = None  # whose events it listens to
    __popup: PxPopup | None = None
    __at: Vec2 | PxNode2D | None = None
    __above: PxMenu | None = None
    __submenu: PxMenu | None = None
    __current: Entry | None = None

    def __init__(self, items: Items = None, **properties: Unpack[PxMenuKeywords]) -> None:
        super().__init__(items=items, **properties)  # type: ignore[call-arg, misc]

    def on_build(self) -> None:
        """It has rows only while it is open."""
        self.set_vertical(True)
        self.set_focus_ring(None)
        self.__body = self.add_part(PxColumn(size="grow", align="stretch"))
        self.__overflow = Overflow(self, self.__body, 0)
        self.__entries: list[Entry] = []
        self.dock, self.align, self.visible, self.interactive, self.focusable = "top-left", "stretch", False, True, True

    def on_style(self, style: PxStyle) -> None:
        """Styles the rows."""
        for row in self.__body.children:
            if isinstance(row, Entry):
                self.paint_widget(row, "item")
            elif isinstance(row, PxWidget):
                self.paint_widget(row, "separator")
                row.height, row.margin = self.part_style("separator").size.y, (0, self.part_style("separator").gap)
        for entry in self.__entries:
            entry.min_width = style.size.x

    @property
    def is_open(self) -> bool:
        """Whether it shows."""
        return self.__popup is not None and self.__popup.is_open

    def open(self, canvas: Any = None, at: Sequence[float] | PxNode2D | None = None) -> None:
        """Show it on `canvas`, or the one that it is on: at a canvas point, below a node, or else in the middle."""
        where = at if at is None or isinstance(at, PxNode2D) else check.point("at", at)
        canvas = owner_for(self, where.canvas if canvas is None and isinstance(where, PxNode2D) else canvas).canvas
        self.close()
        owner = owner_for(self, canvas)
        if self.items:
            self.__fill()
            self.__at = where
            self.__popup = PxPopup(owner, self, place=self.__place, on_close=self.__closed)
            if self.__popup.open(modal=True, light=True) and canvas.input.focus_visible:
                self.__step(1)

    def close(self) -> None:
        """Hide it and its submenus, and give the focus back. This doesn't call `on_close`."""
        if self.__popup is not None:
            self.__popup.close()

    def use_shortcut(self, event: PxEvent) -> bool:
        """Choose the item whose shortcut a `key_down` is, and say whether there was one."""
        keys = event.key, frozenset(name for name in ("ctrl", "alt", "shift") if getattr(event, name))
        item = next((i for i in _choosable(self.items) if i.shortcut and chord("shortcut", i.shortcut) == keys), None)
        if item is None or self.disabled:
            return False
        if not event.repeat:
            self.__choose(item)
        return True

    def on_reparent(self) -> None:
        """Listens to its new parent."""
        if self.__popup is None and self.__above is None:
            self.__listen_to(self.parent)

    def on_destroy(self) -> None:
        """Stops listening."""
        self.__listen_to(None)

    def on_event(self, event: PxEvent) -> bool | None:
        """Follows the pointer and the keys. A subclass that overrides this should call it."""
        entry = event.target if isinstance(event.target, Entry) and event.target in self.__entries else None
        if entry is not None and event.type in ("pointer_move", "click", "right_click") and not entry.disabled:
            self.__go_to(entry)
            if entry.data.items or event.type != "pointer_move":
                self.__activate(entry)
            return True
        if not self.is_open or event.target is not self:
            return None
        inner = self
        while inner.__submenu is not None and inner.__submenu.__current is not None:
            inner = inner.__submenu
        if event.type == "key_down":
            return self.use_shortcut(event) or inner.__key(self.unmirrored(event.key))
        if event.type == "text":
            inner.__step(1, event.text.casefold())
        elif event.type == "click" and event.button is None and inner.__current is not None:
            inner.__activate(inner.__current, enter=True)
        elif event.type == "cancel" and (event.source == "pointer" or not inner.__key("left")):
            self.close()
            if self.on_close is not None:
                self.on_close()
        return event.type in ("text", "cancel")

    def as_bound(self, name: str, value: Any) -> Any:
        """Keeps the texts of bound `items` from being markup too."""
        if name != "items":
            return super().as_bound(name, value)
        bound = self.as_bound
        return [replace(item, text=bound("text", item.text), items=bound(name, item.items)) for item in _items(value)]

    def px_rebuild(self) -> None:
        if self.is_open:
            current = None if self.__current is None else self.__current.data.text
            self.__fill()
            self.__go_to(next((each for each in self.__entries if each.data.text == current), None))

    def __listen_to(self, node: PxNode2D | None) -> None:
        for name, handler in (("key_down", self.use_shortcut), ("right_click", self.__asked_for)):
            if self.__home is not None and not self.__home.destroyed:
                self.__home.off(name, handler)
            if node is not None:
                node.on(name, handler)
        self.__home = node

    def __asked_for(self, event: PxEvent) -> bool:
        if self.context_menu and not self.disabled:
            self.open(at=event.position)
        return self.is_open

    def __fill(self) -> None:
        texts = [label_for(self.labels, item.text) for item in self.items]
        self.__empty()
        ticks = any(item.checked for item in self.items)
        for item, text in zip(self.items, texts, strict=True):
            if item.text and not item.text.strip(SEPARATOR):
                self.__body.add(PxWidget())
            else:
                self.__entries.append(self.__body.add(Entry(item, text, ticks)))
        self.restyle_now()

    def __empty(self) -> None:
        self.__go_to(None)
        self.__overflow.release()
        self.__entries = []
        for row in self.__body.children:
            row.destroy()

    def __closed(self) -> None:
        self.__popup = self.__at = None
        if not self.destroyed:
            self.__empty()
            self.on_reparent()

    def __place(self, popup: PxPopup) -> None:
        at = self.__at
        self.__overflow.fit(popup.room, padding=self.padding)
        if isinstance(at, Vec2):
            popup.put_at(at)
        elif at is None:
            corner = Vec2(self.local_size.x * (1 if self.layout_mirrored else -1), -self.local_size.y)
            popup.put_at(popup.backdrop.to_canvas((popup.backdrop.local_size + corner) / 2))
        elif not at.destroyed and at.canvas is self.canvas:
            popup.put_beside(at, gap=self.active_style.gap)
        outer = self
        while (inner := outer.__submenu) is not None and outer.__current is not None:
            inner.__overflow.fit(popup.room, padding=inner.padding)
            (low, high), size, whole = popup.box_of(outer), inner.local_size, popup.backdrop.local_size
            edge, top = (whole - popup.room) / 2, popup.box_of(outer.__current)[0].y
            x = high.x if high.x + size.x <= whole.x - edge.x or whole.x - high.x > low.x else low.x - size.x
            at = Vec2(x, top - check.four("padding", inner.padding)[1])
            inner.position = Vec2(*(max(min(at[i], whole[i] - edge[i] - size[i]), edge[i]) for i in (0, 1))) - low
            outer = inner

    def __go_to(self, entry: Entry | None) -> None:
        if entry is not self.__current:
            self.__close_submenu()
            for each, on in ((self.__current, False), (entry, True)):
                if each is not None:
                    each.set_state("focused", on)
            self.__current = entry

    def __close_submenu(self) -> None:
        if self.__submenu is not None:
            self.__submenu.destroy()
            self.__submenu = None

    def __step(self, step: int, start: str = "") -> None:
        """Go round to the next item that can be chosen, and starts so."""
        entries = self.__entries[::step]
        at = entries.index(self.__current) + 1 if self.__current in entries else 0
        for entry in entries[at:] + entries[:at]:
            if not entry.disabled and words_in(entry.label.text).casefold().startswith(start):
                self.__go_to(entry)
                if self.__overflow.view is not None:
                    self.__overflow.view.scroll_to(entry)
                return

    def __key(self, key: str) -> bool:
        if key in ("home", "end"):
            self.__go_to(None)
        if key in ("up", "down", "home", "end"):
            self.__step(1 if key in ("down", "home") else -1)
        elif key == "right" and self.__current is not None and self.__current.data.items:
            self.__activate(self.__current, enter=True)
        elif key == "left" and self.__above is not None:
            self.__above.__close_submenu()
        else:
            return False
        return True

    def __activate(self, entry: Entry, *, enter: bool = False) -> None:
        top = self
        while top.__above is not None:
            top = top.__above
        if not entry.data.items:
            top.__choose(entry.data)
            return
        if self.__submenu is None:
            self.__submenu = inner = PxMenu(entry.data.items, labels=self.labels, style=self.style)
            inner.__above, inner.visible, inner.focusable = self, True, False
            self.paint_widget(self.add_part(inner))
            inner.__fill()
            if top.__popup is not None:
                top.__place(top.__popup)
        if enter:
            self.__submenu.__step(1)

    def __choose(self, item: PxMenuItem) -> None:
        on_select = self.on_select
        self.close()
        if item.on_click is not None:
            item.on_click()
        if on_select is not None:
            on_select(item.text)
