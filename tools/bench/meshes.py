#!/usr/bin/env python3
"""Time moving instances of a cube beside hand-written instancing, in median milliseconds a frame. It needs no display.

Each gets a new location and orientation in every frame, from float32 arrays worked out beforehand. A frame is the
clear, the upload and the draw. It is timed with a wait for the GPU after each, and with the CPU running ahead as in a
game. The two take turns in one target, and must cover the same pixels.
The hand-written one checks nothing, restores no state, and has only diffuse light.
"""

from __future__ import annotations

import argparse
import itertools
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import pxengine as px
from pxengine.core.arrays import Array
from pxengine.gpu import context as gpu
from pxengine.gpu.program import Program

Draw = Callable[[Array, Array], None]
PROJECTION = np.array([(1.125, 0, 0, 0), (0, 2, 0, 0), (0, 0, -1.01, -2.01), (0, 0, -1, 0)])
VERTEX = """
layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 place; layout(location = 3) in vec3 angles; layout(location = 4) in vec3 color;
uniform mat4 projection; out vec3 v_normal, v_color;
void main() {
    vec3 c = cos(radians(angles)), s = sin(radians(angles));
    mat3 turn = mat3(c.x, 0, -s.x, 0, 1, 0, s.x, 0, c.x) * mat3(1, 0, 0, 0, c.y, s.y, 0, -s.y, c.y)
        * mat3(c.z, s.z, 0, -s.z, c.z, 0, 0, 0, 1);
    v_normal = turn * normal; v_color = color;
    gl_Position = projection * vec4(place + turn * position, 1.0);
}"""
FRAGMENT = """
in vec3 v_normal, v_color; out vec4 result;
void main() { result = vec4(v_color * (0.4 + 0.6 * max(dot(normalize(v_normal), vec3(-0.4, 0.75, 0.55)), 0.0)), 1); }"""


def cube(side: float) -> tuple[Array, Array, Array]:
    """Positions, normals and triangles."""
    axes = np.eye(3, dtype="f4")
    faces = [(sign * axes[i], sign * axes[i - 2], axes[i - 1]) for i in range(3) for sign in (1, -1)]
    corners = np.array([(n + a * u + b * v, n) for n, u, v in faces for b in (-1, 1) for a in (-1, 1)])
    triangles = (np.arange(0, 24, 4)[:, None] + (0, 1, 2, 2, 1, 3)).reshape(-1, 3)
    return corners[:, 0] * side / 2, corners[:, 1].copy(), triangles.astype("u4")


def engine(shape: tuple[Array, Array, Array], colors: Array) -> Draw:
    canvas = px.PxCanvas3D()
    canvas.projection = PROJECTION
    cubes = px.PxMeshArray(canvas, px.PxMesh(shape[0], shape[2], normals=shape[1]), len(colors), color=colors)

    def draw(location: Array, orientation: Array) -> None:
        cubes.location, cubes.orientation = location, orientation
        canvas.update(1 / 60)
        canvas.draw()

    return draw


def hand_written(shape: tuple[Array, Array, Array], colors: Array) -> Draw:
    context = gpu.current()
    gl, program = context.gl, Program(context, VERTEX, FRAGMENT)
    vertex_array, buffers = (
        context.create("VertexArrays", program),
        [context.create("Buffers", program) for _ in range(6)],
    )

    def upload(index: int, data: Array, usage: int, target: int = gl.GL_ARRAY_BUFFER) -> None:
        gl.glBindBuffer(target, buffers[index])
        gl.glBufferData(target, data.nbytes, data.ctypes.data, usage)

    gl.glBindVertexArray(vertex_array)
    upload(5, shape[2], gl.GL_STATIC_DRAW, gl.GL_ELEMENT_ARRAY_BUFFER)
    for index, data in enumerate((*shape[:2], *[(colors / 255).astype("f4")] * 3)):
        upload(index, data, gl.GL_STATIC_DRAW)
        gl.glEnableVertexAttribArray(index)
        gl.glVertexAttribPointer(index, 3, gl.GL_FLOAT, False, 0, None)
        gl.glVertexAttribDivisor(index, int(index >= 2))
    program.use()
    program.set("projection", tuple(PROJECTION.T.ravel().tolist()))

    def draw(location: Array, orientation: Array) -> None:
        upload(2, location, gl.GL_STREAM_DRAW)
        upload(3, orientation, gl.GL_STREAM_DRAW)
        program.use()
        gl.glBindVertexArray(vertex_array)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDrawElementsInstanced(gl.GL_TRIANGLES, 36, gl.GL_UNSIGNED_INT, None, len(location))

    return draw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=4, help="of timing, in all")
    args = parser.parse_args()
    rng, size = np.random.default_rng(0), (args.count, 3)
    home = rng.uniform((-40, -22, -90), (40, 22, -50), size)
    poses = itertools.cycle(np.array([(rng.normal(home, 0.1), rng.uniform(0, 360, size)) for _ in range(4)], "f4"))
    shape, colors = cube(0.25), rng.integers(90, 256, size, np.uint8)
    with px.PxOffscreen(1280, 720) as target:
        # The engine goes first, which gives the target its depth buffer.
        peers = {"pxengine": engine(shape, colors), "hand-written": hand_written(shape, colors)}

        def frames(draw: Draw, count: int) -> float:
            """Milliseconds for each, with one wait at the end."""
            start = time.perf_counter()
            for _ in range(count):
                with target.bound("black"):
                    draw(*next(poses))
            target.finish()
            return 1000 * (time.perf_counter() - start) / count

        covered = []
        for draw in peers.values():
            frames(draw, 4)  # each ends on the same pose
            covered.append(target.read()[..., :3].any(axis=2))
        if not covered[0].any() or (covered[0] != covered[1]).sum() > 0.01 * covered[0].sum():
            sys.exit("the two drew different pictures")
        print(f"{target.renderer}; px.compiled = {px.compiled}; {args.count:,} cubes cover {covered[0].mean():.0%}")
        for label, count in (("waiting for each frame", 1), ("waiting for every eighth", 8)):
            rounds, end = list[list[float]](), time.perf_counter() + args.seconds / 2
            while not rounds or time.perf_counter() < end:
                rounds.append([frames(draw, count) for draw in peers.values()])
            ours, theirs = np.median(rounds, axis=0)
            print(f"{label}: pxengine {ours:.3f} ms, hand-written {theirs:.3f} ms, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
