"""The text field and the text area."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from pxengine.core import check
from pxengine.core.vector import Pair, Vec2
from pxengine.input.router import PxInput
from pxengine.nodes.events import PxEvent
from pxengine.nodes.node import PxNode2D
from pxengine.ui.editing.buffer import cleaned
from pxengine.ui.editing.editor import Editor
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import Override, PxTextOptions
from pxengine.ui.widget import PxWidget

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxTextAreaKeywords, PxTextFieldKeywords

_DRAG_STEP = 0.05  # seconds between scrolls, while a drag rests outside the text


class Editable(PxWidget, PxTextOptions):
    """A widget whose text the user edits."""

    default_style, default_role, value_property = "field", "textbox", "text"
    px_multiline: ClassVar[bool]

    placeholder = PxProperty("", check.string, "A hint that shows while the text is empty.")
    read_only = PxProperty(False, check.flag, "Whether the user can only select and copy.")
    max_length: PxProperty[int | None] = PxProperty(
        None,
        check.optional(lambda name, value: check.integer(name, value, 0)),
        "The most graphemes that the user can enter, or None. It doesn't cut text that you set.",
    )
    system_fallback = Override[bool, bool | None](
        doc="Whether installed fonts supply missing characters; True at first.", default=True
    )
    on_change = PxProperty.callback("Called with the text after the user changes it; or None.")
    on_submit = PxProperty.callback(
        "Called with the text when the user presses Enter (Control-Enter in an area); or None."
    )

    def __init__(self, text: str = "", **properties: Any) -> None:
        super().__init__(text=text, **properties)  # type: ignore[call-arg]

    def on_build(self) -> None:
        """Makes the text's nodes."""
        self.px_editor = Editor(self.px_multiline)
        self.add_part(self.px_editor.view)
        # An area's view yields to a small `height`. This keeps a crowded column from squashing the area too.
        self.__strut = self.add_part(PxNode2D()) if self.px_multiline else None
        self.follow_locale()
        self.__editing = self.__reporting = False
        self.__dragged_to: Vec2 | None = None
        self.__rested = 0.0
        self.interactive, self.focusable, self.cursor = True, True, "text"

    def on_style(self, style: PxStyle) -> None:
        """Paints the text, the caret and the selection."""
        editor, (left, top, right, bottom) = self.px_editor, check.four("padding", style.padding)
        editor.view.paint(style.text_color, style.placeholder_color, style.caret_color, style.selection_color)
        editor.view.typeset(self.placeholder, style)
        height = editor.view.prefer(max(style.size.x - left - right, 0.0), self.px_rows(), min(top, bottom))
        if self.__strut is not None:
            self.__strut.height, self.__strut.margin = height, (-style.gap, 0, 0, 0)

    def px_rows(self) -> int:
        return 1

    @property
    def text(self) -> str:
        """The text, never markup. Setting other text puts the caret at its end, and leaves nothing to undo."""
        return self.px_editor.buffer.text

    @text.setter
    def text(self, value: str) -> None:
        text, buffer = cleaned(str.__str__(check.string("text", value)), self.px_multiline), self.px_editor.buffer
        if text != buffer.text:
            caret = max(len(text) - len(buffer.text) + buffer.caret, 0)
            self.__drop_composition()
            buffer.reset(text)
            if self.__reporting:  # `on_change` is filtering what the user types, who must not lose their place
                buffer.select(caret, caret)
            self.px_editor.view.refresh(self.__editing)

    @property
    def selection(self) -> tuple[int, int]:
        """Where the selection began and where the caret is, as indices of `text`. They never split a grapheme."""
        return self.px_editor.buffer.anchor, self.px_editor.buffer.caret

    @selection.setter
    def selection(self, value: tuple[int, int]) -> None:
        if not isinstance(value, (tuple, list)) or len(value) != 2:
            raise TypeError(f"selection must be two indices, not {reprlib.repr(value)}")
        anchor, caret = (check.integer("selection", index, 0, len(self.text)) for index in value)
        if (anchor, caret) != self.selection:
            self.px_editor.buffer.select(anchor, caret)
            self.px_editor.view.refresh(self.__editing)

    @property
    def selected_text(self) -> str:
        """The part of `text` that is selected."""
        return self.px_editor.buffer.selected

    @property
    def composition(self) -> str:
        """What an input method has not yet committed. It shows underlined, and is no part of `text`."""
        return self.px_editor.view.composition

    def select_all(self) -> None:
        """Select the whole text. A selection shows while the widget has the focus."""
        self.selection = 0, len(self.text)

    def insert_text(self, text: str) -> None:
        """Replace the selection with as much of `text` as `max_length` allows, as one step to undo."""
        self.px_editor.buffer.max_length = self.max_length
        self.px_editor.buffer.insert(check.string("text", text), typed=False)
        self.px_editor.view.refresh(self.__editing)

    def undo(self) -> bool:
        """Take back the last edit, and say whether there was one. Like any call of yours, it runs no callback."""
        return self.__step(self.px_editor.buffer.undo)

    def redo(self) -> bool:
        """Make the edit that `undo` took back, and say whether there was one."""
        return self.__step(self.px_editor.buffer.redo)

    def __step(self, step: Callable[[], bool]) -> bool:
        if moved := step():
            self.px_editor.view.refresh(self.__editing)
        return moved

    def on_event(self, event: PxEvent) -> bool | None:
        """Edits. A subclass that overrides this should call it."""
        kind, canvas = event.type, self.canvas
        if kind == "wheel":
            return self.px_editor.view.px_wheel(event)
        if event.target is not self:
            return None
        if kind in ("focus", "blur"):
            self.__editing = kind == "focus"
            if self.__editing and not self.px_multiline and canvas is not None and canvas.input.focus_visible:
                self.select_all()
            self.px_editor.view.refresh(self.__editing)
            self.__commit_composition()
        elif canvas is None:
            pass
        elif kind in ("key_down", "text"):
            return self.__edit(event, canvas.input)
        elif kind == "compose" and not (self.read_only and event.text):
            self.px_editor.view.compose(cleaned(event.text, multiline=False), event.caret)
            self.px_editor.view.refresh(self.__editing)
            return True
        elif kind == "cancel" and canvas.input.modal is None:
            canvas.input.focused = None
            return True
        elif kind == "pointer_down" and event.button == "left":
            self.__commit_composition()
            if not self.destroyed and self.pressed:  # `on_change` may have done anything
                self.__press(event, canvas.input)
            return True
        elif kind == "pointer_move":
            self.__drag(event.position)
        elif kind in ("drag_start", "drag") and event.pointer and self.px_editor.view.max_scroll.y > 0:
            if kind == "drag":
                step = self.from_canvas(event.position) - self.from_canvas(event.position - event.delta)
                self.px_editor.view.scroll_freely(self.px_editor.view.scroll - step)
            return True
        return None

    def __press(self, event: PxEvent, source: PxInput) -> None:
        self.px_editor.press(event.position, event.clicks, event.shift)
        self.px_editor.view.refresh(self.__editing)
        if not event.pointer:  # the mouse drags out a selection, where a finger scrolls
            source.captured, self.__dragged_to = self, event.position
            self.px_set_ticking(True)

    def __drop_composition(self) -> str:
        """Take away an input method's unfinished text, and return it."""
        if text := self.composition:
            self.px_editor.view.compose("")
            if self.canvas is not None and (host := self.canvas.input.px_host) is not None:
                host.end_composition()
        return text

    def __commit_composition(self) -> None:
        """The user sees it in the field, and would not expect a click to lose it."""
        if text := self.__drop_composition():
            before = self.text
            self.px_editor.read_only, self.px_editor.buffer.max_length = self.read_only, self.max_length
            self.px_editor.type(text)
            self.__report(before)

    def px_caret_ends(self) -> tuple[Vec2, Vec2] | None:
        """Where the host should show an input method's candidates."""
        return None if self.read_only else self.px_editor.view.caret_ends()

    def __edit(self, event: PxEvent, source: PxInput) -> bool:
        if event.source == "gamepad":  # its directions move the focus
            return False
        before = self.text
        self.px_editor.read_only, self.px_editor.buffer.max_length = self.read_only, self.max_length
        if event.type == "text":
            self.px_editor.view.compose("")
            self.px_editor.type(event.text)
        elif self.composition:  # the keys are the input method's
            return True
        elif not self.px_editor.key(event, source):
            if event.key != "enter" or event.alt or self.on_submit is None:
                return False
            if not event.repeat:
                self.on_submit(before)
            return True
        self.__report(before)
        return event.type != "text" or not self.read_only

    def __report(self, before: str) -> None:
        self.px_editor.view.refresh(self.__editing)
        if self.text != before:
            self.__reporting = True
            try:
                self.report_change(self.on_change, self.text)
            finally:
                self.__reporting = False

    def __drag(self, position: Vec2) -> None:
        if self.__dragged_to is not None and (self.composition or not self.pressed):
            self.__dragged_to = None
            self.px_set_ticking(False)
        if self.__dragged_to is not None:
            self.__dragged_to, self.__rested = position, 0.0
            self.px_editor.drag(position)
            self.px_editor.view.refresh(self.__editing)

    def px_tick(self, dt: float, rate: float) -> None:
        if self.__dragged_to is not None:
            self.__rested += dt
            if self.__rested >= _DRAG_STEP and not (self.pressed and self.px_editor.view.holds(self.__dragged_to)):
                self.__drag(self.__dragged_to)
        super().px_tick(dt, rate)

    def described_value(self) -> str:
        """Its `text`."""
        return self.text


class PxTextField(Editable):
    """One line of text to edit, which scrolls sideways. Line breaks and tabs in it become spaces."""

    px_multiline = False

    password = PxProperty(
        False,
        check.flag,
        "Whether the text shows as dots, and can't be copied.",
        changed=lambda field: setattr(field.px_editor.view, "masked", field.password),
    )

    if TYPE_CHECKING:

        def __init__(self, text: str = "", **properties: Unpack[PxTextFieldKeywords]) -> None: ...

    def described_value(self) -> str:
        """Its `text`, or dots for a password."""
        return "•" * len(self.text) if self.password else self.text


class PxTextArea(Editable):
    """Lines of text to edit, which wrap and scroll."""

    px_multiline = True

    rows = PxProperty(
        4, lambda name, value: check.integer(name, value, 1), "How many lines tall it is, unless given a height."
    )

    if TYPE_CHECKING:

        def __init__(self, text: str = "", **properties: Unpack[PxTextAreaKeywords]) -> None: ...

    def px_rows(self) -> int:
        return self.rows

    @property
    def scroll(self) -> Vec2:
        """How far the text is scrolled, from (0, 0) to `max_scroll`. Anything beyond is clamped."""
        return self.px_editor.view.scroll

    @scroll.setter
    def scroll(self, value: Pair) -> None:
        self.px_editor.view.scroll_freely(value)

    @property
    def max_scroll(self) -> Vec2:
        """How much larger than the area its text is."""
        return self.px_editor.view.max_scroll

    def scroll_to(self, index: int) -> None:
        """Bring the line of a character into sight, by the least move. The caret stays where it is."""
        self.px_editor.view.scroll_to(check.integer("index", index, 0, len(self.text)))
