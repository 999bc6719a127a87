"""Choosing one of several options."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.widgets.panel import Stacked
from pxengine.ui.widgets.toggles import Toggle
from pxengine.ui.widgets.widget import PxWidget, callback, listed


class Choice(PxWidget):
    """A widget with `options`, of which one or none is chosen."""

    _FIRST = (*PxWidget._FIRST, "options")
    _choices: tuple[Any, ...] = ()
    _index: int | None = None

    on_change = callback("Called with the new `value` when the user chooses another; or None.")

    def __init__(self, options: Iterable[Any] = (), **properties: Any) -> None:
        super().__init__(options=options, **properties)

    @property
    def options(self) -> tuple[Any, ...]:
        """What there is to choose from; each is shown as `str` spells it. New ones keep `value` if they have it."""
        return self._choices

    @options.setter
    def options(self, value: Iterable[Any]) -> None:
        options, chosen = listed("options", value), self.value
        if options != self._choices:
            self._index = options.index(chosen) if self._index is not None and chosen in options else None
            self._choices = options
            self._options_changed()
            self._refresh(animate=False)

    @property
    def index(self) -> int | None:
        """The place of the chosen option, or None."""
        return self._index

    @index.setter
    def index(self, value: int | None) -> None:
        if value is not None:
            if not self._choices:
                raise ValueError(f"index must be None while there are no options, not {reprlib.repr(value)}")
            value = check.integer("index", value, 0, len(self._choices) - 1)
        if value != self._index:
            self._index = value
            self._refresh()

    @property
    def value(self) -> Any:
        """The chosen option, or None. Setting it calls no callback."""
        return None if self._index is None else self._choices[self._index]

    @value.setter
    def value(self, value: Any) -> None:
        if value not in self._choices and value is not None:
            hint = suggest(value, map(str, self._choices[:1000]))
            raise ValueError(f"value must be one of the options or None, not {reprlib.repr(value)}{hint}")
        if value != self.value or self._index is None:
            self.index = self._choices.index(value) if value in self._choices else None

    def _options_changed(self) -> None:
        raise NotImplementedError

    def _choose(self, index: int) -> None:
        if index != self._index:
            self.index = index
            if self.on_change is not None:
                self.on_change(self.value)


class Radio(Toggle):
    """One option of a radio group."""

    default_style = "radio"

    def _activate(self) -> None:
        if isinstance(group := self.parent, PxRadioGroup):
            group._choose(group._radios.index(self))


class PxRadioGroup(Choice, Stacked):
    """Options that are all in sight, each with a round button. None is chosen at first."""

    default_style = "radio_group"

    def on_build(self) -> None:
        """It has no buttons until it has options."""
        self._radios: list[Radio] = []

    def on_style(self, style: PxStyle) -> None:
        """Marks the chosen option."""
        for index, radio in enumerate(self._radios):
            radio.checked = index == self._index
            self._lend_text(radio)

    def focus(self) -> bool:
        """Give the focus to the chosen option, or else the first, and say whether that worked."""
        return self._radios[self._index or 0].focus() if self._radios else super().focus()

    def _options_changed(self) -> None:
        for radio in self._radios:
            self._parts.remove(radio)
            radio.destroy()
        self._radios = [self.add_part(Radio(str(option))) for option in self._choices]
