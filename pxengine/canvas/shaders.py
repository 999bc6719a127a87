"""Compiling every program of the engine's own ahead of play."""

from __future__ import annotations

import sys

import pathops

from pxengine.fonts.generator.tiles import generate
from pxengine.gpu import context as gpu
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.nodes import layout
from pxengine.nodes.group import PxGroup
from pxengine.render.renderer import Renderer, pixel_projection

_SIDE = 16


def _prepare_meshes(context: gpu.Context) -> None:
    from pxengine.gpu.solid import multisampled, solid
    from pxengine.world.meshes.drawing import prepare_programs

    with solid(context) as state:
        prepare_programs(state)
    with Framebuffer(context, _SIDE, _SIDE).bound(), solid(context) as state:
        prepare_programs(state)
    with multisampled(context, _SIDE, _SIDE) as (state, _):
        prepare_programs(state)


def prepare_shaders() -> None:
    """For the current context. A software renderer compiles again for each kind of target, so this draws into both."""
    context, renderer = gpu.current(), Renderer()
    renderer.prepare_programs(context)
    with Framebuffer(context, _SIDE, _SIDE).bound():
        renderer.prepare_programs(context)
        group = PxGroup(size=(_SIDE, _SIDE), color="white", radius=4, blur=2, backdrop_blur=2)
        renderer.take(layout.run(group), (0, 0, _SIDE, _SIDE))
        renderer.draw(pixel_projection(_SIDE, _SIDE), 0.0)
        group.destroy()
    if (meshes := sys.modules.get("pxengine.world.meshes.mesh")) and meshes.PxMesh.px_any_made:
        _prepare_meshes(context)
    triangle = pathops.Path()
    triangle.moveTo(0, 0)
    triangle.lineTo(8, 0)
    triangle.lineTo(0, 8)
    triangle.close()
    generate([triangle], [1.0], 4)
