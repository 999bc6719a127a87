"""Choosing one of several options."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.nodes.node import PxNode2D
from pxengine.ui.property import PxProperty
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.themed import PxTextOptions
from pxengine.ui.widget import PxWidget
from pxengine.ui.widgets.checks import Labels, checked_labels, label_for, listed, same_texts
from pxengine.ui.widgets.panel import vertical_property
from pxengine.ui.widgets.toggles import Toggle

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxRadioGroupKeywords


class Choice(PxWidget, PxTextOptions):
    """A widget with `options`, of which one or none is chosen."""

    on_change = PxProperty.callback("Called with the new `value` when the user chooses another; or None.")

    __options: tuple[Any, ...] = ()
    __labels: Labels = None
    __index: int | None = None

    def __init__(self, options: Iterable[Any] = (), **properties: Any) -> None:
        super().__init__(labels=properties.pop("labels", None), options=options, **properties)  # type: ignore[call-arg]

    @property
    def options(self) -> tuple[Any, ...]:
        """What there is to choose from, each shown as its label. New ones keep `value` if they have it."""
        return self.__options

    @options.setter
    def options(self, value: Iterable[Any]) -> None:
        options, chosen = listed("options", value), self.value
        if not same_texts(self.__options, options):
            texts = [label_for(self.__labels, option, self.__spell) for option in options]
            self.__index = options.index(chosen) if self.__index is not None and chosen in options else None
            self.__options = options
            self.px_show_options(texts)

    @property
    def labels(self) -> Labels:
        """The text for each option: a dict, or a function of the option. Without one, it is as `str` spells it."""
        return self.__labels

    @labels.setter
    def labels(self, value: Labels) -> None:
        labels = checked_labels("labels", value)
        if callable(labels) or not same_texts(self.__labels, labels):  # a function may now say something else
            texts = [label_for(labels, option, self.__spell) for option in self.__options]
            self.__labels = labels
            self.px_show_options(texts)

    @property
    def index(self) -> int | None:
        """The place of the chosen option, or None."""
        return self.__index

    @index.setter
    def index(self, value: int | None) -> None:
        if value is not None:
            if not self.__options:
                raise ValueError(f"index must be None while there are no options, not {reprlib.repr(value)}")
            value = check.integer("index", value, 0, len(self.__options) - 1)
        if value != self.__index:
            self.__index = value
            self.px_show_choice()

    @property
    def value(self) -> Any:
        """The chosen option, or None. Setting it calls no callback."""
        return None if self.__index is None else self.__options[self.__index]

    @value.setter
    def value(self, value: Any) -> None:
        if value not in self.__options and value is not None:
            hint = suggest(value, map(str, self.__options[:1000]))
            raise ValueError(f"value must be one of the options or None, not {reprlib.repr(value)}{hint}")
        if value != self.value or self.__index is None:
            self.index = self.__options.index(value) if value in self.__options else None

    def __spell(self, option: Any) -> Any:
        return self.as_bound("text", str(option))  # it may hold a player's name

    def described_value(self) -> Any:
        """The label of the chosen option, or None."""
        return None if self.__index is None else label_for(self.__labels, self.value)

    def px_show_options(self, texts: list[Any]) -> None:
        raise NotImplementedError

    def px_show_choice(self) -> None:
        raise NotImplementedError

    def px_choose(self, index: int) -> None:
        if index != self.__index:
            self.index = index
            self.report_change(self.on_change, self.value)


class Radio(Toggle):
    """One option of a radio group, whose index is its `data`."""

    default_style = default_role = "radio"

    def px_press(self) -> None:
        if isinstance(group := self.parent, PxRadioGroup):
            group.px_choose(self.data)


class PxRadioGroup(Choice):
    """Options that are all in sight, each with a round button. None is chosen at first."""

    default_style, default_role = "radio_group", "radiogroup"

    vertical = vertical_property()

    if TYPE_CHECKING:

        def __init__(self, options: Iterable[Any] = (), **properties: Unpack[PxRadioGroupKeywords]) -> None: ...

    def on_build(self) -> None:
        """It has no buttons until it has options."""
        self.__radios: list[Radio] = []
        self.set_vertical(True)

    def on_style(self, style: PxStyle) -> None:
        """Hands its text properties to the buttons."""
        for radio in self.__radios:
            self.paint_widget(radio)

    def focus_target(self) -> PxNode2D | None:
        """The chosen option's button, or else the first."""
        return self.__radios[self.index or 0] if self.__radios else None

    def px_show_options(self, texts: list[Any]) -> None:
        radios = self.__radios
        while len(radios) > len(texts):
            radios.pop().destroy()
        while len(radios) < len(texts):
            radios.append(self.add_part(Radio(data=len(radios))))
        for radio, text in zip(radios, texts, strict=True):
            radio.text = text
        self.px_show_choice()
        self.restyle()

    def px_show_choice(self) -> None:
        for index, radio in enumerate(self.__radios):
            radio.checked = index == self.index
