"""Hand-written OpenGL: a floor, not a library."""

from __future__ import annotations

import string
from collections.abc import Callable
from typing import Any

import numpy as np

from bench.peers.pyglet import Pyglet
from bench.scenes import LABEL_PX, STATIC_PX, ZOOM_PX, Array, Draw, Frame, H, Scene, W


class HandWritten(Pyglet):
    """Hand-rolled: pyglet's glyph atlas, numpy layout (equal-length ASCII, no kerning), instancing."""

    VERT = """#version 330 core
    layout(location=0) in vec4 box; layout(location=1) in vec4 uv; layout(location=2) in vec4 tint;
    uniform bool spin; out vec2 v_uv; out vec4 v_tint;
    void main() {
        vec2 q = vec2(gl_VertexID & 1, gl_VertexID >> 1), p = box.xy + q * box.zw;
        if (spin) { float a = radians(box.z); p = box.xy + mat2(cos(a), sin(a), -sin(a), cos(a)) * (q - .5) * box.w; }
        gl_Position = vec4(p / vec2(WIDTH, -HEIGHT) * 2. + vec2(-1, 1), 0, 1);
        v_uv = mix(uv.xy, uv.zw, q); v_tint = tint;
    }""".replace("WIDTH", str(W)).replace("HEIGHT", str(H))
    FRAG = """#version 330 core
    in vec2 v_uv; in vec4 v_tint; uniform sampler2D atlas; uniform bool glyphs; out vec4 color;
    void main() { color = glyphs ? vec4(1, 1, 1, texture(atlas, v_uv).a) : v_tint; }"""

    def quads(self, n: int, glyphs: bool, spin: bool = False) -> Callable[..., None]:
        """Return draw(box=, uv=, tint=), which uploads the (n, 4) arrays given and draws n quads."""
        gl, graphics = self.gl, self.pg.graphics
        program = gl.current_context.create_program((self.VERT, "vertex"), (self.FRAG, "fragment"))
        vao, buffers = graphics.vertexarray.VertexArray(), {}
        vao.bind()
        for i, name in enumerate(("box", "uv", "tint")):
            buffers[name] = graphics.vertexbuffer.BufferObject(n * 16)
            buffers[name].bind()
            gl.glEnableVertexAttribArray(i)
            gl.glVertexAttribPointer(i, 4, gl.GL_FLOAT, False, 0, 0)
            gl.glVertexAttribDivisor(i, 1)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)

        def draw(**arrays: Array) -> None:
            for name, array in arrays.items():
                data = np.ascontiguousarray(array, "f4")
                buffers[name].set_data(data.ctypes.data)
            program.use()
            program["spin"], program["glyphs"] = spin, glyphs
            vao.bind()
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, n)

        return draw

    def typesetter(self, s: Scene, sizes: range, chars: str) -> Callable[[list[str], Array], dict[str, Array]]:
        """Bake `chars` at each size into one atlas; return layout(texts, px) -> box and uv arrays."""
        self.atlas = self.pg.font.base.GlyphTextureBin(*[512 if len(sizes) == 1 else 4096] * 2)
        box, uv = np.zeros((2, sizes.stop * 128, 4), "f4")
        advance, origin = np.zeros(sizes.stop * 128, "f4"), s.pos.astype("f4")[:, None]
        for px in sizes:
            font = self.pg.font.load(self.family, px, dpi=72)
            font.texture_bin = self.atlas
            for char, g in zip(chars, font.get_glyphs(chars)[0], strict=False):
                i, (x0, y0, x1, y1), t = px * 128 + ord(char), g.vertices, g.tex_coords
                box[i], uv[i], advance[i] = (x0, -y0, x1 - x0, y0 - y1), (t[0], t[1], t[6], t[7]), g.advance
        (atlas,) = self.atlas.atlases
        self.gl.glBindTexture(self.gl.GL_TEXTURE_2D, atlas.texture.id)

        def layout(texts: list[str], px: Array) -> dict[str, Array]:
            baked = np.ceil(px).astype(int)[:, None]
            ids = np.frombuffer("".join(texts).encode(), "u1").reshape(s.n, -1) + baked * 128
            out, step = box.take(ids, 0), advance.take(ids)
            out[..., 0] += step.cumsum(1) - step
            out *= (px[:, None] / baked).astype("f4")[..., None]
            out[..., :2] += origin
            return {"box": out, "uv": uv.take(ids, 0)}

        return layout

    def rows(self, f: Frame) -> list[Any]:
        return []

    def rects(self, s: Scene) -> Draw:
        quads = self.quads(s.n, glyphs=False, spin=True)
        quads(tint=s.rgba / 255)
        return lambda f: quads(box=f.motion)

    def labels(self, s: Scene) -> Draw:
        layout = self.typesetter(s, range(LABEL_PX, LABEL_PX + 1), string.printable[:95])
        quads, px = self.quads(s.n * len(s.texts[0]), glyphs=True), np.full(s.n, LABEL_PX)
        return lambda f: quads(**layout(f.texts, px))

    def static(self, s: Scene) -> Draw:
        layout = self.typesetter(s, range(STATIC_PX, STATIC_PX + 1), string.printable[:95])
        back, text = self.quads(s.n, glyphs=False), self.quads(s.n * len(s.texts[0]), glyphs=True)
        back(box=np.array(s.boxes), tint=s.rgba / 255)
        text(**layout(s.texts, np.full(s.n, STATIC_PX)))

        def draw(f: Frame) -> None:
            back()
            text()

        return draw

    def zoom(self, s: Scene) -> Draw:
        layout = self.typesetter(s, ZOOM_PX, "".join(sorted(set("".join(s.texts)))))
        quads = self.quads(s.n * len(s.texts[0]), glyphs=True)
        return lambda f: quads(**layout(s.texts, np.array(f.sizes)))
