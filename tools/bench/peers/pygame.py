"""pygame-ce."""

from __future__ import annotations

import os
from typing import Any

from PIL import Image

from bench.peers.base import Peer
from bench.scenes import LABEL_PX, STATIC_PX, WHITE, ZOOM_PX, Draw, Frame, H, Scene, W


class Pygame(Peer):
    """pygame-ce on a software surface, never uploaded. Zoom snaps to whole pixel sizes."""

    def __init__(self, font: str) -> None:
        super().__init__(font)
        os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
        import pygame

        self.pg: Any = pygame
        pygame.font.init()
        self.screen = pygame.display.set_mode((W, H))
        self.renderer = "software (SDL {}.{}.{})".format(*pygame.get_sdl_version())

    def rows(self, f: Frame) -> list[Any]:
        return list(f.corners.tolist())

    def rects(self, s: Scene) -> Draw:
        def draw(f: Frame) -> None:
            polygon, screen = self.pg.draw.polygon, self.screen
            for color, points in zip(s.colors, f.rows, strict=False):
                polygon(screen, color, points)

        return draw

    def labels(self, s: Scene) -> Draw:
        font = self.pg.Font(self.font, LABEL_PX)
        at = [(x, y - font.get_ascent()) for x, y in s.xy]
        return lambda f: self.screen.fblits((font.render(t, True, WHITE), p) for t, p in zip(f.texts, at, strict=False))

    def static(self, s: Scene) -> Draw:
        font, cards = self.pg.Font(self.font, STATIC_PX), []
        for text, color, (x, y, w, h) in zip(s.texts, s.colors, s.boxes, strict=False):
            card = self.pg.Surface((w, h))  # opaque, so each card hides those under it
            card.fill(color)
            card.blit(font.render(text, True, WHITE), (2, 9 - font.get_ascent()))
            cards.append((card, (x, y)))
        return lambda f: self.screen.fblits(cards)

    def zoom(self, s: Scene) -> Draw:
        fonts = {px: self.pg.Font(self.font, px) for px in ZOOM_PX}
        now, cards = [0] * s.n, list[Any]([None] * s.n)

        def draw(f: Frame) -> None:
            for i, px in enumerate(map(round, f.sizes)):
                if px != now[i]:
                    (x, y), font, now[i] = s.xy[i], fonts[px], px
                    cards[i] = font.render(s.texts[i], True, WHITE), (x, y - font.get_ascent())
            self.screen.fblits(cards)

        return draw

    def begin(self) -> None:
        self.screen.fill(0)

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", (W, H), self.pg.image.tobytes(self.screen, "RGB"))
