"""A canvas that shows one file, and pans and zooms."""

from __future__ import annotations

from importlib.resources.abc import Traversable

import pxengine as px
from pxengine.core.vector import Vec2
from pxengine.devtools.viewer.exhibit import Exhibit, count, exhibit, kind_of
from pxengine.devtools.viewer.specimens import CARD, DIM, LINE, TEXT
from pxengine.documents.reload import jobs
from pxengine.documents.reload.sources import Loaded

BACKGROUND = "#0c0e13"
SCREEN_COLOR = "#10131a"  # behind a scene, as in a `PxApp`
SIZE = (1280, 720)
BAR_HEIGHT, MARGIN = 36, 20
MIN_ZOOM, MAX_ZOOM = 1 / 256, 256.0
_HINT = "Drag to pan   ·   Wheel to zoom   ·   F fit   ·   1 actual size"
_ARROWS = {"left": (80, 0), "right": (-80, 0), "up": (0, 80), "down": (0, -80)}


def load_checked(file: Traversable) -> px.PxScene:
    """A scene whose shaders are known to work."""
    scene = px.load_scene(file)
    scene.reload()
    return scene


class Viewer(px.PxNode2D):
    """The whole window. `screen` is the size that a scene is laid out for."""

    def __init__(self, file: Traversable, screen: tuple[int, int] = SIZE, level: str | None = None) -> None:
        super().__init__(dock="fill", interactive=True)
        self._file, self._kind, self._screen, self._level = file, kind_of(file), screen, level
        self._loaded = Loaded()
        self._fitted_to: object = None  # the sizes that the view was fitted to
        self._fitting = True  # until the user pans or zooms
        self._panning = False
        self._stage = self.add(px.PxNode2D(dock="fill", margin=(0, 0, 0, BAR_HEIGHT), clip=True))
        self.view = self._stage.add(px.PxNode2D())
        self._summary = px.PxTextNode(font_size=13, color=DIM, width="grow", max_lines=1)
        self._zoom = px.PxTextNode(font_size=13, color=TEXT, width=56, align="right")
        self._hint = px.PxTextNode(_HINT, font_size=12, color=DIM, wrap=False)
        name = px.PxTextNode(file.name, font_size=14, color=TEXT, max_width=360, max_lines=1, system_fallback=True)
        bar = px.PxRow(name, self._summary, self._hint, self._zoom, padding=(14, 0), gap=14, align="center")
        bar.dock, bar.height, bar.color = "bottom-wide", BAR_HEIGHT, CARD
        self.add(bar).add(px.PxRectNode(dock="top-wide", height=1, color=LINE))
        self.scene = load_checked(file) if self._kind == "scene" else None
        self._shown = self._load()

    def show_on(self, canvas: px.PxCanvas2D) -> None:
        canvas.root.add(self)
        canvas.root.on("key_down", self._key)

    def watch(self) -> px.PxWatch:
        if self.scene is not None:
            return px.PxWatch(self.scene, jobs.of_scene)
        job = jobs.Job(self._loaded, Viewer._reload)
        return px.PxWatch(self, lambda *_: {"file": job})

    def _load(self) -> Exhibit:
        if self.scene is not None:
            frame = px.PxRectNode(size=self._screen, color=SCREEN_COLOR, clip=True, children=[self.scene])
            self.view.add(px.PxRectNode(size=self._screen, color=SCREEN_COLOR, shadow_color=LINE, shadow_spread=1))
            shown = Exhibit(frame, "")
        else:
            with self._loaded.recording():
                shown = exhibit(self._kind, self._file, self._level)
        self.view.add(shown.node)
        return shown

    def _reload(self) -> None:
        shown = self._load()
        self._shown.node.destroy()
        self._shown = shown

    def on_update(self, dt: float) -> None:
        sizes = self._stage.local_size, self._shown.node.local_size
        if self._fitting and sizes != self._fitted_to:
            self._fitted_to = sizes
            self._centre(self._fitting_zoom())
        summary = self._shown.summary
        if self.scene is not None:
            summary = f"scene · {self._screen[0]}×{self._screen[1]} · {count(self.scene.px_spec.size - 1, 'node')}"
        self._summary.text, self._zoom.text = summary, f"{self.view.scale.x:.0%}"
        self._hint.visible = self.local_size.x >= 900

    def _fitting_zoom(self) -> float:
        room, size = self._stage.local_size - (2 * MARGIN, 2 * MARGIN), self._shown.node.local_size
        across, down = room.x / max(size.x, 1), room.y / max(size.y, 1)
        zoom = max(across if self._kind == "font" else min(across, down), MIN_ZOOM)  # a font reads from the top
        return zoom if zoom < 1 else min(int(zoom), 16 if self._kind in ("map", "image", "svg") else 1)

    def _centre(self, zoom: float) -> None:
        x, y = (self._stage.local_size - self._shown.node.local_size * zoom) / 2
        y = max(y, MARGIN) if self._kind == "font" else y
        self.view.position, self.view.scale = (round(x), round(y)), zoom

    def _pan(self, step: Vec2) -> None:
        self.view.position += step
        self._fitting = False

    def _zoom_about(self, point: Vec2, factor: float) -> None:
        old = self.view.scale.x
        self.view.scale = new = min(max(old * factor, MIN_ZOOM), MAX_ZOOM)
        self._pan((point - self.view.position) * (1 - new / old))

    def on_event(self, event: px.PxEvent) -> bool | None:
        """Takes the drags and wheels that nothing in a scene has used."""
        if event.type == "wheel":
            self._zoom_about(event.position, 1.25 ** min(max(event.dy, -20), 20))
        elif event.type == "drag" and event.target is self:
            self._pan(event.delta)
        elif event.type in ("pointer_down", "pointer_up") and event.button in ("middle", "right"):
            self._panning = event.type == "pointer_down"
        elif event.type == "pointer_move" and self._panning:
            self._pan(event.delta)
        return event.type in ("wheel", "drag_start") and event.payload is None

    def _key(self, event: px.PxEvent) -> bool:
        if isinstance(event.target, (px.PxTextField, px.PxTextArea)):
            return False  # the key is on its way to being typed
        if event.key in ("f", "0"):
            self._fitting, self._fitted_to = True, None
        elif event.key == "1":
            self._fitting = False
            self._centre(1.0)
        elif event.key in ("equal", "plus", "num_add", "minus", "num_subtract"):
            self._zoom_about(self._stage.local_size / 2, 0.8 if event.key in ("minus", "num_subtract") else 1.25)
        elif event.key in _ARROWS and event.target is self.parent:
            self._pan(Vec2(*_ARROWS[event.key]))
        else:
            return False
        return True
