"""pyglet, through its own objects."""

from __future__ import annotations

from typing import Any

from bench.peers.base import GLPeer
from bench.scenes import LABEL_PX, SIDE, STATIC_PX, WHITE, ZOOM_PX, Draw, Frame, H, Scene


class Pyglet(GLPeer):
    """Sprite, shapes.Rectangle and text.Label in one Batch. Zoom snaps to whole pixel sizes."""

    dpi = 72

    def __init__(self, font: str) -> None:
        super().__init__(font)
        self.pg.font.add_file(font)
        self.batch = self.pg.graphics.Batch()
        self.back, self.front = self.pg.graphics.Group(0), self.pg.graphics.Group(1)

    def label(self, text: str, x: int, y: int, px: int) -> Any:
        return self.pg.text.Label(
            text,
            x,
            H - y,
            font_name=self.family,
            font_size=px * 72 / self.dpi,
            dpi=self.dpi,
            batch=self.batch,
            group=self.front,
        )

    def backgrounds(self, s: Scene) -> Any:
        return [
            self.pg.shapes.Rectangle(x, H - y - h, w, h, c, batch=self.batch, group=self.back)
            for (x, y, w, h), c in zip(s.boxes, s.colors, strict=False)
        ]

    def rows(self, f: Frame) -> list[Any]:
        return [((x, H - y), angle, side) for x, y, angle, side in f.motion.tolist()]

    def rects(self, s: Scene) -> Draw:
        # A tinted Sprite is cheaper to move than a Rectangle (see PygletShapes).
        image = self.pg.image.SolidColorImagePattern(WHITE).create_image(2, 2)
        image.anchor_x = image.anchor_y = 1
        sprites = [self.pg.sprite.Sprite(image, batch=self.batch, subpixel=True) for _ in range(s.n)]
        for sprite, color in zip(sprites, s.colors, strict=False):
            sprite.color = color

        def draw(f: Frame) -> None:
            for sprite, ((x, y), angle, side) in zip(sprites, f.rows, strict=False):
                sprite.update(x, y, rotation=angle, scale=side / 2)

        return draw

    def labels(self, s: Scene) -> Draw:
        labels = [self.label(t, x, y, LABEL_PX) for t, (x, y) in zip(s.texts, s.xy, strict=False)]

        def draw(f: Frame) -> None:
            for label, text in zip(labels, f.texts, strict=False):
                label.text = text  # begin_update/end_update around this gains nothing

        return draw

    def static(self, s: Scene) -> Draw:
        self.keep = (
            self.backgrounds(s),
            [self.label(t, x, y, STATIC_PX) for t, (x, y) in zip(s.texts, s.xy, strict=False)],
        )
        return lambda f: None

    def zoom(self, s: Scene) -> Draw:
        # pyglet's font cache is weak: hold every size, or its glyphs are rasterised again.
        self.fonts = [self.pg.font.load(self.family, px * 72 / self.dpi, dpi=self.dpi) for px in ZOOM_PX]
        for font in self.fonts:
            font.get_glyphs("".join(set("".join(s.texts))))
        labels, now = [self.label(t, x, y, 8) for t, (x, y) in zip(s.texts, s.xy, strict=False)], [8] * s.n

        def draw(f: Frame) -> None:
            for i, px in enumerate(map(round, f.sizes)):
                if px != now[i]:
                    now[i], labels[i].font_size = px, px * 72 / self.dpi

        return draw

    def submit(self) -> None:
        self.batch.draw()


class PygletShapes(Pyglet):
    """The obvious way to do `rects`: shapes.Rectangle, which has no scale property."""

    def rects(self, s: Scene) -> Draw:
        shapes = [self.pg.shapes.Rectangle(0, 0, SIDE, SIDE, c, batch=self.batch) for c in s.colors]

        def draw(f: Frame) -> None:
            for r, (xy, angle, side) in zip(shapes, f.rows, strict=False):
                r.position, r.rotation, r.anchor_position = xy, angle, (side / 2, side / 2)
                r.width = r.height = side

        return draw
