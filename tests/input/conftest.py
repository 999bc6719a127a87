import pytest

import pxengine as px
from pxengine.nodes.events import EVENTS


class Scene:
    """A canvas whose boxes write down what they hear."""

    def __init__(self):
        self.canvas = px.PxCanvas2D(400, 400)
        self.root, self.input, self.log = self.canvas.root, self.canvas.input, []

    def box(self, name, x=0, y=0, parent=None, size=(40, 40), **properties):
        properties = {"interactive": True, "focusable": True, **properties}
        node = (parent or self.root).add(px.PxRectNode(name=name, position=(x, y), size=size, **properties))
        for event in EVENTS:
            node.on(event, lambda e: self.log.append((name, e)))
        return node

    def heard(self, *types):
        """`name:type` for the events of those types since the last call."""
        log, self.log = self.log, []
        return [f"{name}:{e.type}" for name, e in log if e.type in types]

    def last(self, kind):
        return next(e for _, e in reversed(self.log) if e.type == kind)

    def click(self, point):
        return self.input.pointer_down(point), self.input.pointer_up(point)

    def tap(self, key, **held):
        used = self.input.key_down(key, **held)
        assert self.input.key_up(key, **held) == used
        return used


@pytest.fixture
def ui():
    return Scene()
