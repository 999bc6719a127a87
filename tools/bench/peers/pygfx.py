"""pygfx."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image

from bench.peers.base import Peer
from bench.scenes import LABEL_PX, STATIC_PX, Array, Draw, Frame, H, Scene, W


class Pygfx(Peer):
    """pygfx on wgpu (Vulkan, not GL): one Mesh for rects, SDF MultiText, a Text per zooming label."""

    def __init__(self, font: str) -> None:
        super().__init__(font)
        import pygfx

        self.gfx: Any = pygfx
        gfx = self.gfx
        # Under its own name pygfx may pick an installed DejaVu Sans Condensed instead.
        self.family = gfx.font_manager.add_font_file(gfx.utils.text.FontFile(font, "Bench", "Regular")).family
        target = gfx.Texture(dim=2, size=(W, H, 1), format="rgba8unorm-srgb", usage=0x11)  # render, copy from
        self.out = gfx.WgpuRenderer(target, pixel_ratio=1, ppaa="none")
        self.renderer = self.out.device.adapter.summary
        self.scene, self.camera = gfx.Scene(), gfx.OrthographicCamera(W, H)
        self.camera.local.position = (W / 2, -H / 2, 0)
        self.ink = gfx.TextMaterial(color="#fff", aa=True, depth_test=False, depth_write=False)

    def mesh(self, s: Scene, corners: Array) -> Callable[[Array], None]:
        gfx, indices = self.gfx, np.arange(s.n * 4, dtype="i4").reshape(-1, 4)
        geometry = gfx.Geometry(
            positions=np.zeros((s.n * 4, 3), "f4"), indices=indices, colors=((s.rgba / 255) ** 2.2).astype("f4")
        )  # drawn as linear light
        mesh = gfx.Mesh(geometry, gfx.MeshBasicMaterial(color_mode="face", depth_test=False, depth_write=False))
        mesh.local.scale_y = -1
        self.scene.add(mesh)

        def move(corners: Array) -> None:
            geometry.positions.data[:, :2] = corners.reshape(-1, 2)
            geometry.positions.update_full()

        move(corners)
        return move

    def blocks(self, s: Scene, px: int) -> list[Any]:
        text = self.gfx.MultiText(material=self.ink, font_size=px, family=self.family, anchor="baseline-left")
        self.scene.add(text)
        blocks = list(text.create_text_blocks(s.n))
        for block, words, (x, y) in zip(blocks, s.texts, s.xy, strict=False):
            block.set_text(words)
            block.set_position(x, -y)
        return blocks

    def rects(self, s: Scene) -> Draw:
        move = self.mesh(s, s.box_corners())
        return lambda f: move(f.corners)

    def labels(self, s: Scene) -> Draw:
        blocks = self.blocks(s, LABEL_PX)

        def draw(f: Frame) -> None:
            for block, text in zip(blocks, f.texts, strict=False):
                block.set_text(text)

        return draw

    def static(self, s: Scene) -> Draw:
        self.mesh(s, s.box_corners())
        self.blocks(s, STATIC_PX)
        return lambda f: None

    def zoom(self, s: Scene) -> Draw:
        labels = [
            self.gfx.Text(text=t, material=self.ink, font_size=32, family=self.family, anchor="baseline-left")
            for t in s.texts
        ]  # MultiText has one size for all its blocks
        for label, (x, y) in zip(labels, s.xy, strict=False):
            label.local.position = (x, -y, 0)
        self.scene.add(*labels)

        def draw(f: Frame) -> None:
            for label, px in zip(labels, f.sizes, strict=False):
                label.local.scale = px / 32

        return draw

    def submit(self) -> None:
        self.out.render(self.scene, self.camera, clear=True, flush=False)  # flush is the present pass

    def finish(self) -> None:
        self.out.device.queue.on_submitted_work_done_sync()

    def image(self) -> Image.Image:
        picture = Image.fromarray(self.out.snapshot())
        return Image.alpha_composite(Image.new("RGBA", picture.size, "black"), picture)

    def mute(self) -> list[int] | None:
        from wgpu.backends.wgpu_native import GPURenderPassEncoder

        calls: list[int] = []
        GPURenderPassEncoder.draw = GPURenderPassEncoder.draw_indexed = lambda *_: calls.append(1)
        return calls
