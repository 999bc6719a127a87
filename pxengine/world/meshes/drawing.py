"""Drawing instances of a mesh, with one call for each material. `render/shaders/mesh.*` do the rest."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.errors import PxError
from pxengine.gpu.context import Context
from pxengine.gpu.program import Program
from pxengine.gpu.solid import MAP_UNITS, Solid
from pxengine.render.programs import shader_source
from pxengine.world.meshes.mesh import PxMesh
from pxengine.world.meshes.parts import GAMMA, VERTEX, Material, PxMeshLight, Texture, linear

COLUMNS = ("location", "orientation", "scale", "color")  # the shader's attributes, after those of `VERTEX`
_WHITE = Texture(np.full((1, 1, 4), 255, np.uint8))


class Batch(NamedTuple):
    """Instances to draw. A column is never written to: another array in its place is what calls for an upload."""

    owner: object  # what the GPU's copies last as long as
    mesh: PxMesh
    columns: dict[str, Array]
    axes: Array  # (3, 3): turns each instance, after its own orientation


def new_columns(count: int) -> dict[str, Array]:
    zeros, ones = np.zeros((count, 3), np.float32), np.ones((count, 3), np.float32)
    return dict(zip(COLUMNS, (zeros, zeros, ones, np.full((count, 4), 255, np.uint8)), strict=True))


def draw(state: Solid, batches: Iterable[Batch], view: Array, projection: Array, light: PxMeshLight) -> None:
    context, gl, turn = state.context, state.context.gl, view[:3, :3]
    (a, b), (c, d) = projection[:2, :2].tolist()
    gl.glFrontFace(gl.GL_CCW if np.linalg.det(turn) * (a * d - b * c) > 0 else gl.GL_CW)  # a mirror swaps the sides
    sun = turn @ np.asarray(light.direction)
    shared = _light_uniforms(light) | {
        "u_view": _uniform(view),
        "u_projection": _uniform(projection),
        "u_sun": tuple((sun / np.linalg.norm(sun)).tolist()),
        "u_perspective": float(projection[3, :3].any()),
    }
    for owner, mesh, columns, axes in batches:
        shape = context.mirror(mesh, partial(_Shape, context, mesh))
        context.mirror(owner, partial(_Instances, context)).bind(shape, columns)
        matrix = np.eye(4)
        matrix[:3, :3] = turn @ axes
        for material, first, stop in mesh.px_runs:
            _use(context, material).set_all(shared | {"u_turn": _uniform(matrix)})
            count = len(columns["location"])
            gl.glDrawElementsInstanced(gl.GL_TRIANGLES, 3 * (stop - first), gl.GL_UNSIGNED_INT, 12 * first, count)
            context.draw_calls += 1


def _uniform(matrix: Array) -> tuple[float, ...]:
    return tuple(matrix.T.ravel().tolist())


@lru_cache(maxsize=16)
def _light_uniforms(light: PxMeshLight) -> dict[str, Any]:
    return {"u_sun_color": linear(light.color, "color")[:3], "u_ambient": linear(light.ambient, "ambient")[:3]}


class _Programs(dict[bool, Program]):
    """One context's, by whether they read textures and cut holes: either is slow, even where it isn't used."""


def _use(context: Context, material: Material) -> Program:
    gl, programs = context.gl, context.mirror(_Programs, _Programs)
    if (mapped := any(material.maps) or material.alpha_cutoff > 0) not in programs:
        defines = f"#define GAMMA {GAMMA}\n" + "#define MAPPED\n" * mapped
        sources = (defines + shader_source(f"mesh.{stage}.glsl") for stage in ("vert", "frag"))
        programs[mapped] = Program(context, next(sources), next(sources))
    program = programs[mapped]
    program.use()
    (gl.glDisable if material.double_sided else gl.glEnable)(gl.GL_CULL_FACE)
    program.set("u_color", material.color)
    program.set("u_emission", material.emission)
    program.set("u_surface", (material.metallic, material.roughness, material.alpha_cutoff, float(material.unlit)))
    if mapped:
        program.set("u_normal_scale", material.normal_scale if material.maps[1] else 0.0)
        for index, (unit, texture) in enumerate(zip(MAP_UNITS, material.maps, strict=True)):
            program.set(f"u_maps[{index}]", unit)
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            texture = texture or _WHITE
            gl.glBindTexture(gl.GL_TEXTURE_2D, context.mirror(texture, partial(_Map, context, texture)).name)
    return program


def _upload(context: Context, buffer: int, data: Array, usage: int) -> None:
    """Into new storage, so that nothing waits for a draw that still reads the old."""
    context.gl.glBindBuffer(context.gl.GL_ARRAY_BUFFER, buffer)
    context.gl.glBufferData(context.gl.GL_ARRAY_BUFFER, data.nbytes, data.ctypes.data, usage)
    context.bytes_uploaded += data.nbytes


class _Shape:
    """One context's copy of a mesh."""

    def __init__(self, context: Context, mesh: PxMesh) -> None:
        self.vertices, self.triangles = context.create("Buffers", self), context.create("Buffers", self)
        for buffer, data in ((self.vertices, mesh.px_vertices), (self.triangles, np.ascontiguousarray(mesh.triangles))):
            _upload(context, buffer, data, context.gl.GL_STATIC_DRAW)
            context.check_memory(data.nbytes)


class _Instances:
    """One context's copy of some columns, and the vertex array that joins them to a mesh."""

    def __init__(self, context: Context) -> None:
        self._context, self._name = context, context.create("VertexArrays", self)
        self._buffers = {name: context.create("Buffers", self) for name in COLUMNS}
        self._sent: dict[str, Array] = {}
        self._shape: _Shape | None = None

    def bind(self, shape: _Shape, columns: dict[str, Array]) -> None:
        context, gl = self._context, self._context.gl
        gl.glBindVertexArray(self._name)
        for name, column in columns.items():
            if self._sent.get(name) is not column:
                _upload(context, self._buffers[name], column, gl.GL_STREAM_DRAW)
                self._sent[name] = column
        if shape is not self._shape:
            context.check_memory(sum(column.nbytes for column in columns.values()))
            gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, shape.triangles)
            sources = [(shape.vertices, *field[:2], VERTEX.itemsize) for field in (VERTEX.fields or {}).values()]
            for name in COLUMNS:
                sources.append((self._buffers[name], np.dtype((columns[name].dtype, columns[name].shape[1:])), 0, 0))
            for index, (buffer, kind, offset, stride) in enumerate(sources):
                stored = gl.GL_UNSIGNED_BYTE if kind.base == np.uint8 else gl.GL_FLOAT
                gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
                gl.glEnableVertexAttribArray(index)
                gl.glVertexAttribPointer(index, kind.shape[0], stored, stored != gl.GL_FLOAT, stride, offset)
                gl.glVertexAttribDivisor(index, int(buffer != shape.vertices))
            self._shape = shape


class _Map:
    """One context's copy of a texture."""

    def __init__(self, context: Context, texture: Texture) -> None:
        gl, pixels = context.gl, np.ascontiguousarray(texture.pixels)
        target, (height, width) = gl.GL_TEXTURE_2D, pixels.shape[:2]
        if max(width, height) > context.max_texture_size:
            raise PxError(f"an image of {width}x{height} is over this GPU's {context.max_texture_size} a side")
        self.name = context.create("Textures", self)
        gl.glBindTexture(target, self.name)
        gl.glTexImage2D(target, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        gl.glGenerateMipmap(target)
        context.check_memory(pixels.nbytes)
        context.bytes_uploaded += pixels.nbytes
        gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST if texture.nearest else gl.GL_LINEAR)
        for axis, wrap in zip((gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T), texture.wrap, strict=True):
            gl.glTexParameteri(target, axis, wrap)


def prepare_programs(state: Solid) -> None:
    """Have the driver compile both programs, for the current framebuffer."""
    point = PxMesh.join(PxMesh([(0, 0, 0)], [(0, 0, 0)], alpha_cutoff=cutoff) for cutoff in (0, 1))
    draw(state, [Batch(state, point, new_columns(1), np.eye(3))], np.eye(4), np.eye(4), PxMeshLight())
