"""arcade, through its own objects and around them."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from bench.peers.pyglet import Pyglet
from bench.scenes import SIDE, Draw, Frame, H, Scene, W


class Arcade(Pyglet):
    """SpriteList, and arcade.Text in a pyglet Batch. Zoom snaps to whole pixel sizes."""

    dpi = 96

    def open(self) -> Any:
        os.environ["ARCADE_HEADLESS"] = "1"
        import arcade

        self.arcade: Any = arcade
        window = self.arcade.Window(W, H, antialiasing=False, vsync=False)
        self.sprites = self.arcade.SpriteList()
        return window

    def label(self, text: str, x: int, y: int, px: int) -> Any:
        return self.arcade.Text(text, x, H - y, font_size=px * 0.75, font_name=self.family, batch=self.batch)

    def backgrounds(self, s: Scene) -> None:
        self.sprites.extend(
            self.arcade.SpriteSolidColor(w, h, x + w / 2, H - y - h / 2, c)
            for (x, y, w, h), c in zip(s.boxes, s.colors, strict=False)
        )

    def rects(self, s: Scene) -> Draw:
        self.sprites.extend(self.arcade.SpriteSolidColor(SIDE, SIDE, color=c) for c in s.colors)

        def draw(f: Frame) -> None:
            for sprite, (xy, angle, side) in zip(self.sprites, f.rows, strict=False):
                sprite.position, sprite.angle, sprite.size = xy, angle, (side, side)

        return draw

    def submit(self) -> None:
        self.sprites.draw()
        self.batch.draw()


class ArcadeRaw(Arcade):
    """numpy written straight to a SpriteList's GPU buffers; its Sprite objects go stale."""

    def rows(self, f: Frame) -> list[Any]:
        x, y, angle, side = f.motion.T
        return [np.column_stack([x, H - y, 0 * x, angle]), np.column_stack([side, side])]

    def rects(self, s: Scene) -> Draw:
        super().rects(s)
        self.sprites.write_sprite_buffers_to_gpu()

        def draw(f: Frame) -> None:
            self.sprites.data.storage_positions_angle.write(f.rows[0])
            self.sprites.data.storage_size.write(f.rows[1])

        return draw
