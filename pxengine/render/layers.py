"""Layers: textures that each hold a part of the viewport, and the passes that copy and blur them. Use in `Borrowed`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from pxengine.gpu.context import Context
from pxengine.gpu.framebuffer import Framebuffer, clear
from pxengine.render.effects import Snippet, Uniform
from pxengine.render.programs import UNITS, use_layer_program

Area: TypeAlias = tuple[int, int, int, int]  # device pixels from the viewport's bottom left: least x and y, then most

_SIZE_STEP = 64  # so that a layer that grows a little keeps its texture
_WIDEST_BLUR = 4.0  # texels; a picture is halved until its blur is no wider
_DEFAULTS: dict[str, Uniform] = {"u_opacity": (1.0, 1.0, 0.0), "u_depth": (0.0, 0.0, 0.0)}


class Layer(NamedTuple):
    """A premultiplied picture of an `area`, in a corner of a texture. Each texel is `shrink` device pixels a side."""

    target: Framebuffer
    area: Area
    shrink: int = 1

    @property
    def texels(self) -> tuple[int, int]:
        return _texels(self.area, self.shrink)


def _texels(area: Area, shrink: int) -> tuple[int, int]:
    return math.ceil((area[2] - area[0]) / shrink), math.ceil((area[3] - area[1]) / shrink)


def shrink_for(sigma: float) -> int:
    """How coarse a picture may be made for a blur. Start its area on a multiple, or it shimmers as that changes."""
    return 1 << max(math.ceil(math.log2(max(sigma, 1.0) / _WIDEST_BLUR)), 0)


class Layers:
    """Lends out textures of one context, and keeps those that the last frame used."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._spare: list[Framebuffer] = []  # from the last frame
        self._free: list[Framebuffer] = []  # from this one

    def take(self, area: Area, shrink: int = 1) -> Layer:
        """A layer with anything in it. Making one unbinds a table."""
        most = self.context.max_target_size
        width, height = (min(side + -side % _SIZE_STEP, most) for side in _texels(area, shrink))
        for targets in (self._free, self._spare):
            for target in targets:
                if width <= target.width <= 2 * width and height <= target.height <= 2 * height:
                    targets.remove(target)
                    return Layer(target, area, shrink)
        return Layer(Framebuffer(self.context, width, height, smooth=True), area, shrink)

    def give_back(self, layer: Layer) -> None:
        self._free.append(layer.target)

    def end_frame(self) -> None:
        self._spare, self._free = self._free, []

    @contextmanager
    def drawing_into(self, layer: Layer, viewport: tuple[int, int]) -> Iterator[None]:
        """Clear a layer, and send it what would have gone to its area. Shaders see the viewport that they always do."""
        with layer.target.bound():
            clear(self.context, (0, 0, 0, 0))
            self.context.gl.glViewport(-layer.area[0], -layer.area[1], *viewport)
            yield

    def draw(
        self,
        layer: Layer,
        area: Area,
        target: Area,
        variant: str = "PLAIN",
        uniforms: Mapping[str, Uniform] | None = None,
        effect: Snippet | None = None,
    ) -> None:
        """Draw an area of a layer into a viewport that shows `target`. `layer.frag.glsl` has the variants."""
        program = use_layer_program(self.context, variant, effect)
        layer.target.bind_texture(UNITS["u_picture"])
        places = {"u_area": area, "u_target": target, "u_texels": layer.texels}
        for name, place in (*places.items(), ("u_place", (*layer.area[:2], 1 / layer.shrink))):
            program.set(name, tuple(map(float, place)))
        for name, value in {**_DEFAULTS, **(uniforms or {})}.items():
            program.set(name, value)
        self.context.draw_quads(0, 1)

    def blur(self, layer: Layer, sigma: float) -> Layer:
        """Swap a layer for one blurred by a Gaussian of `sigma` device pixels. Blending must be off."""
        shrink = shrink_for(sigma)
        while layer.shrink < shrink:
            layer = self._filter(layer, 2 * layer.shrink)
        if shrink > 1:  # halving, and enlarging again, blur too
            sigma = math.sqrt(sigma**2 - shrink**2 / 4)
        for step in ((float(shrink), 0.0), (0.0, float(shrink))):
            layer = self._filter(layer, shrink, "BLUR", {"u_step": step, "u_sigma": max(sigma / shrink, 0.1)})
        return layer

    def _filter(
        self, source: Layer, shrink: int, variant: str = "PLAIN", uniforms: Mapping[str, Uniform] | None = None
    ) -> Layer:
        result = self.take(source.area, shrink)
        (left, bottom, _, _), (width, height) = result.area, result.texels
        whole = left, bottom, left + width * shrink, bottom + height * shrink
        with result.target.bound():
            self.context.gl.glViewport(0, 0, width, height)
            self.draw(source, whole, whole, variant, uniforms)
        self.give_back(source)
        return result
