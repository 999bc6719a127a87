#!/usr/bin/env python3
"""An ordinary pygame game, with a pxengine HUD over it. Fly with the arrows or the stick; gather stars, dodge rocks."""

import random
from dataclasses import dataclass

import pygame
from pygame import Vector2

import pxengine as px

WIDTH, HEIGHT = 960, 540


@dataclass
class Drifter:
    position: Vector2
    speed: float
    picture: pygame.Surface


def polygon(size: int, radii: list[float], color: str, edge: str) -> pygame.Surface:
    """Drawn large and shrunk, since pygame's polygons have jagged edges."""
    large, step = pygame.Surface((size * 4, size * 4), pygame.SRCALPHA), 360 / len(radii)
    large.fill((*pygame.Color(edge)[:3], 0))
    points = [Vector2(size * 1.8 * r, 0).rotate(n * step) + Vector2(size * 2) for n, r in enumerate(radii)]
    pygame.draw.polygon(large, color, points)
    pygame.draw.polygon(large, edge, points, 7)
    return pygame.transform.smoothscale(large, (size, size))


class Hud:
    def __init__(self, star: pygame.Surface) -> None:
        self.canvas = px.PxCanvas2D(WIDTH, HEIGHT)
        self.shield = px.PxProgressBar(1, size=(190, 12), bar_color="#4fd6d2")
        self.score = px.PxTextNode("0", font_size=44, color="#ffe9a3", gradient="#f0a030")
        self.stick = px.PxStick(dock="bottom-left", margin=28)
        self.pause = px.PxSwitch("Pause", dock="bottom-right", margin=28, focusable=False)
        pilot = px.PxRow(px.PxLabel("Pilot", style="label_caption"), px.PxTextField("Aria", width=150), align="center")
        pilot.gap = 10
        self.canvas.root.children = (
            px.PxPanel(pilot, self.shield, dock="top-left", margin=20, color="#141a33d8"),
            px.PxRow(px.PxImageNode(star), self.score, dock="top-right", margin=(28, 16), gap=8, align="center"),
            self.stick,
            self.pause,
        )

    def pop(self, text: str, at: Vector2, color: str) -> None:
        label = self.canvas.root.add(px.PxTextNode(text, position=at, font_size=26, color=color, outline_width=2))
        label.tween(0.9, y=at.y - 70, opacity=0, on_end=label.destroy)


def main() -> None:
    pygame.init()
    screen, clock = pygame.display.set_mode((WIDTH, HEIGHT), pygame.SCALED | pygame.RESIZABLE), pygame.time.Clock()
    pygame.display.set_caption("Star run")
    sky = pygame.Surface((1, 2))
    sky.set_at((0, 0), "#0a0d24")
    sky.set_at((0, 1), "#4a2360")
    sky = pygame.transform.smoothscale(sky, (WIDTH, HEIGHT))
    star = polygon(36, [1, 0.45] * 5, "#ffd45e", "#fff3c4")
    ship = polygon(60, [1, 0.45, 0.9, 0.35, 0.9, 0.45], "#4fa8ff", "#e2f1ff")
    rocks = [polygon(size, [random.uniform(0.75, 1) for _ in range(11)], "#4b4668", "#857fab") for size in (48, 64, 88)]
    dust = polygon(4, [1] * 4, "#aab4e8", "#aab4e8")
    things = [
        Drifter(Vector2(random.uniform(0, WIDTH), random.uniform(0, HEIGHT)), random.uniform(0.4, 1) * speed, picture)
        for picture, speed in [(dust, 90)] * 120 + [(star, 200)] * 7 + [(rock, 260) for rock in rocks * 2]
    ]
    player, stars = Vector2(240, HEIGHT / 2), 0

    hud = Hud(star)
    hud.canvas.attach(screen)
    while True:
        for event in pygame.event.get():
            if hud.canvas.process_event(event):
                continue
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                return
        dt = min(clock.tick(60) / 1000, 0.1)
        step, keys = 0 if hud.pause.checked else dt, pygame.key.get_pressed()
        arrows = Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        player += (arrows * (hud.canvas.input.focused is None) + hud.stick.value) * 320 * step
        player.update(min(max(player.x, 0), WIDTH), min(max(player.y, 0), HEIGHT))

        screen.blit(sky, (0, 0))
        for thing in things:
            thing.position.x -= thing.speed * step
            hit = thing.picture is not dust and player.distance_to(thing.position) < thing.picture.get_width() / 2 + 14
            if hit and thing.picture is star:
                stars += 1
                hud.score.text, hud.shield.value = f"{stars * 50:,}", hud.shield.value + 0.05
                hud.pop("+50", player, "#ffe9a3")
            elif hit:
                hud.shield.value -= 0.25
                hud.pop("Hit!" if hud.shield.value else "Wrecked!", player, "#ff7a7a")
                if not hud.shield.value:
                    stars, hud.score.text, hud.shield.value = 0, "0", 1
            if hit or thing.position.x < -50:
                thing.position.update(WIDTH + 50, random.uniform(0, HEIGHT))
            screen.blit(thing.picture, thing.picture.get_rect(center=thing.position))
        screen.blit(ship, ship.get_rect(center=player))

        hud.canvas.update(dt)
        hud.canvas.draw()
        pygame.display.flip()


if __name__ == "__main__":
    main()
