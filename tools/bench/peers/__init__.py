"""The libraries under test, a module each. To add one, subclass `base.Peer` and list it in `PEERS`.

The rules are the same for all. Plain numbers and strings are made outside the timed part, and every library call is
inside it. Sizes are em pixels. There is no MSAA, vsync or present. Labels may be cached; the whole scene may not. In
`static` the backgrounds may be one layer under all the text. `gl` and `arcade-raw` go round a library's objects, so
they show a floor, not a feature. In `chart`, Dear ImGui and Skia are handed lists of their own points ready made.
Dear ImGui has no paths that it can keep, so its `icons` are pictures in one texture, which blur as they zoom.
"""

from typing import NamedTuple

_EVERYONE = ("rects", "labels", "static", "zoom")
_WITH_VECTORS = (*_EVERYONE, "icons", "chart")


class Entry(NamedTuple):
    title: str
    home: str  # module.Class in this package
    needs: str  # the package that must be installed
    kinds: tuple[str, ...] = _EVERYONE


PEERS = {
    "pxengine": Entry("pxengine, setters", "pxengine.Setters", "pyglet", _WITH_VECTORS),
    "pxengine-arrays": Entry("pxengine, arrays", "pxengine.Arrays", "pyglet", (*_EVERYONE, "icons")),
    "pyglet": Entry("pyglet", "pyglet.Pyglet", "pyglet"),
    "pyglet-shapes": Entry("pyglet, shapes", "pyglet.PygletShapes", "pyglet", ("rects",)),
    "arcade": Entry("arcade", "arcade.Arcade", "arcade"),
    "arcade-raw": Entry("arcade, raw buffers", "arcade.ArcadeRaw", "arcade", ("rects",)),
    "pygame": Entry("pygame-ce", "pygame.Pygame", "pygame"),
    "imgui": Entry("Dear ImGui", "imgui.ImGui", "imgui_bundle", _WITH_VECTORS),
    "skia": Entry("Skia", "skia.Skia", "skia", _WITH_VECTORS),
    "pygfx": Entry("pygfx", "pygfx.Pygfx", "pygfx"),
    "gl": Entry("hand-written GL", "gl.HandWritten", "pyglet"),
}
