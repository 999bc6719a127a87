"""pyglet's controllers, wired to a canvas's input."""

from __future__ import annotations

import functools
import logging
import reprlib
from typing import Any

from pxengine.gpu import platform
from pxengine.hosts import intercept
from pxengine.hosts.pads import PadFeed
from pxengine.input.router import PxInput

_log = logging.getLogger("pxengine")


@functools.cache
def _shared_manager() -> Any:
    """One for the process: pyglet's event loop never lets go of a manager."""
    try:
        import pyglet.input

        return pyglet.input.ControllerManager()
    except Exception as error:  # each system's back end fails in its own way where there are no input devices
        _log.info("controllers are unavailable (%s: %s)", type(error).__name__, error)
        return None


def sources(controllers: Any) -> tuple[Any, list[Any]]:
    """The manager, if any, and the controllers that an argument of `attach` stands for."""
    if isinstance(controllers, bool):
        manager = _shared_manager() if controllers and platform.has_display() else None
        return manager, list(manager.get_controllers()) if manager else []
    if hasattr(controllers, "get_controllers"):
        return controllers, list(controllers.get_controllers())
    listed = list(controllers) if isinstance(controllers, (list, tuple)) else [controllers]
    if not all("on_dpad_motion" in getattr(each, "event_types", ()) for each in listed):
        raise TypeError(
            "controllers must be True, False, a pyglet ControllerManager or a list of pyglet controllers, "
            f"not {reprlib.repr(controllers)}"
        )
    return None, listed


class ControllerInput:
    """Listens to controllers, and to a manager for those that come and go."""

    def __init__(self, target: PxInput, manager: Any, controllers: list[Any]) -> None:
        self._pads, self._manager = PadFeed(target), manager
        self._controllers: list[Any] = []
        if manager is not None:
            intercept.listen(manager, self)
        for controller in controllers:
            self.on_connect(controller)

    def close(self) -> None:
        for dispatcher in (self._manager, *self._controllers):
            if dispatcher is not None:
                intercept.unlisten(dispatcher, self)

    def on_connect(self, controller: Any) -> None:
        self._controllers.append(controller)
        intercept.listen(controller, self)
        if self._manager is not None and _shared_manager.cache_info().currsize and self._manager is _shared_manager():
            try:  # a game opens its own
                if not controller.device.is_open:
                    controller.open()
            except Exception as error:
                _log.warning("the controller %s could not be opened: %s", controller.name, error)

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._controllers:
            self._controllers.remove(controller)
            intercept.unlisten(controller, self)
            self._pads.forget(controller)

    def on_button_press(self, controller: Any, button: str) -> bool:
        return self._pads.button(controller, button, True)

    def on_button_release(self, controller: Any, button: str) -> bool:
        return self._pads.button(controller, button, False)

    def on_dpad_motion(self, controller: Any, vector: Any) -> bool:
        return self._pads.push(controller, "dpad", vector)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> bool:
        return stick == "leftstick" and self._pads.push(controller, "stick", vector)
