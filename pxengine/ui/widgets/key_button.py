"""The button that rebinds a key."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.nodes.events import PxEvent
from pxengine.ui.property import PxProperty
from pxengine.ui.widgets.button import PxButton
from pxengine.ui.widgets.checks import Labels, checked_labels, key_label, label_for

if TYPE_CHECKING:
    from pxengine.ui.keywords import PxKeyButtonKeywords

_PATIENCE = 5.0  # seconds, since a gamepad has no button to spare for cancelling


def _shown(default: Any, clean: Callable[[str, Any], Any], doc: str) -> PxProperty[Any]:
    return PxProperty(default, clean, doc, changed=lambda self: self.px_show(), restyle=False)


class PxKeyButton(PxButton):
    """Shows a key. Once pressed, it takes the next key, mouse button or gamepad button in its place.

    Escape, a left click or five seconds leave it as it was.
    """

    default_style, value_property = "key_button", "key"

    key: PxProperty[str | None] = _shown(
        None, check.optional(check.string), 'As `event.key` spells it, or such as `"mouse_right"`; or None.'
    )
    labels: PxProperty[Labels] = _shown(None, checked_labels, "The text for each key: a dict, or a function.")
    prompt: PxProperty[str] = _shown("Press a key", check.string, "What shows while it listens.")
    placeholder: PxProperty[str] = _shown("None", check.string, "What shows while it has no key.")
    accepts: PxProperty[Callable[[str], bool] | None] = PxProperty(
        None, check.optional(check.function), "Says whether a key may be taken; None takes any.", restyle=False
    )
    on_change = PxProperty.callback("Called with the new `key` when the user changes it; or None.")

    __left: float | None = None  # seconds, while it listens

    def __init__(self, key: str | None = None, **properties: Unpack[PxKeyButtonKeywords]) -> None:
        super().__init__(key=key, **properties)  # type: ignore[call-arg, misc]
        self.set_updating(False)
        self.px_show()

    @property
    def listening(self) -> bool:
        """Whether it is waiting for a key."""
        return self.__left is not None

    def described_text(self) -> Any:
        """None of its own, so the label before it names it."""
        return ""

    def described_value(self) -> Any:
        """The text that it shows."""
        return self.text

    def on_event(self, event: PxEvent) -> bool | None:
        """Listens. A subclass that overrides this should call it."""
        kind, key = event.type, event.key or ""
        if not self.listening:
            if kind == "click" and event.target is self:
                self.__listen(True)
            return super().on_event(event)
        if kind == "blur":
            self.__listen(False)
        elif kind == "pointer_down":
            self.__take(None if event.button == "left" else f"mouse_{event.button}")
        elif kind == "key_down" and not event.repeat and (event.source != "gamepad" or key.startswith("gamepad_")):
            self.__take(None if key == "escape" else key)
        return kind in ("key_down", "pointer_down")

    def on_update(self, dt: float) -> None:
        """Gives up after a while."""
        if self.__left is not None:
            self.__left -= dt
            if self.__left <= 0:
                self.__listen(False)

    def px_show(self) -> None:
        if self.listening or self.key is None:
            self.text = self.prompt if self.listening else self.placeholder
        else:
            known = callable(self.labels) or self.key in (self.labels or ())
            self.text = label_for(self.labels, self.key) if known else key_label(self.key)

    def __listen(self, on: bool) -> None:
        canvas = self.canvas
        if on and (canvas is None or not self.focus()):
            return
        self.__left = _PATIENCE if on else None
        self.set_updating(on)
        self.set_state("checked", on)
        self.px_show()
        if canvas is not None and (on or canvas.input.captured is self):
            canvas.input.captured = self if on else None

    def __take(self, key: str | None) -> None:
        if key is None or self.accepts is None or self.accepts(key):
            self.__listen(False)
            if key is not None and key != self.key:
                self.key = key
                self.report_change(self.on_change, key)
