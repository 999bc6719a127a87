#!/usr/bin/env python3
"""A small platformer under a HUD: a tilemap and its merged colliders, parallax layers and a following camera.

Arrows or A and D run. Space, Up or W jumps; hold it to jump higher. R starts again. All the art is made below.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pxengine as px

Rgb = tuple[int, int, int]
SKY, INK, GOLD = "#8fd3f4", "#22223b", "#ffd23f"
TILE, START = 16, (56.0, 176.0)
RUN, JUMP, GRAVITY, STEP = 110.0, 275.0, 720.0, 1 / 120
LEVEL = [
    "..........................................................................",
    "..........................................................................",
    "..........................................................................",
    "...........................................ooo............................",
    "...........................................===............................",
    "..........................ooo..........................o.o................",
    "..........................===.........===......===.....###..........ooo...",
    "..............oo.......................................###................",
    "..............==......===.........,.................=..###....==...,..T,..",
    "#.......ooo......................###.....o.o...........###........########",
    "#,T..........,....T.,......o...,####..,.......T.,......###..,T....########",
    "###########..#########...############~~#####~~######~~########~~~~########",
    "###########~~#########~~~############~~#####~~######~~########~~~~########",
    "###########~~#########~~~############~~#####~~######~~########~~~~########",
]
PALETTE = {
    ".": (0, 0, 0, 0), "k": (34, 34, 59, 255), "r": (230, 69, 83, 255), "s": (255, 214, 170, 255),
    "b": (126, 87, 194, 255), "w": (255, 250, 220, 255), "y": (255, 210, 63, 255), "o": (214, 137, 16, 255),
    "g": (62, 150, 74, 255), "n": (205, 147, 86, 255), "d": (124, 78, 50, 255),
}  # fmt: skip
BODY = ".kk....kk. .kwk..kwk. .kwwkkwwk. .kwwwwwwk. .kwwkwwkk. .kwswwwwk. ..krrrrk.. .krbbbbk.. .kwbbbbwk. .kkbbbbkk."
LEGS = ["..kbkkbk.. ..kdkkddk.", ".kbk..kbk. kddk..kddk", "...kbbk... ...kdddk.."]
COIN = "..oooo.. .oyyyyo. oywyyyyo oywyoyyo oywyoyyo oyyyoyyo .oyyyyo. ..oooo.."
FLOWERS = ".w...... wyw...r. .w...ryr .g..g.r. gg.gg.g. .g.g..g."
PLANK = "dddddddddddddddd nnnnnnndnnnnnnnd nndnnnndnnnndnnd dddddddddddddddd" + " ................" * 12
rng = np.random.default_rng(3)


def drawing(rows: str) -> np.ndarray:
    return np.array([[PALETTE[letter] for letter in row] for row in rows.split()], np.uint8)


def sprite(pixels: np.ndarray) -> px.PxImage:
    return px.PxImage(np.asarray(pixels, np.uint8), filter="nearest")


def make_tiles() -> px.PxTileset:
    """Earth, grass, a plank, deep water, flowers, then the frames of a wave."""
    y, x = np.indices((TILE, TILE))
    specks = rng.choice(3, (8, 8), p=(0.82, 0.12, 0.06)).repeat(2, 0).repeat(2, 1)
    earth = np.array([(138, 90, 59, 255), (118, 74, 50, 255), (163, 113, 76, 255)])[specks]
    grass, turf = earth.copy(), 4 + rng.integers(0, 3, 8).repeat(2)
    grass[y <= turf], grass[y < turf], grass[y < 2] = (88, 58, 46, 255), (84, 180, 72, 255), (150, 224, 92, 255)
    deep = np.full((TILE, TILE, 4), (52, 132, 214, 215))
    waves = []
    for phase in range(4):
        surface, wave = np.rint(5 + np.sin((x / TILE + phase / 4) * math.tau)), deep.copy()
        wave[y < surface], wave[y == surface] = 0, (235, 250, 255, 255)
        waves.append(wave)
    tiles = px.PxTileset([sprite(art) for art in (earth, grass, drawing(PLANK), deep, drawing(FLOWERS), *waves)])
    tiles.set_collider([0, 1])
    tiles.set_collider(2, (0, 0, TILE, 4), one_way=True)
    tiles.animate(5, [5, 6, 7, 8], 0.18)
    return tiles


def hills(height: int, relief: float, color: tuple[int, ...], rim: tuple[int, ...], peaks: bool = False) -> px.PxImage:
    """A skyline, 256 pixels wide, whose ends meet."""
    y, x = np.indices((height, 256))
    waves = [np.sin(x / 256 * math.tau * n + rng.uniform(0, 6)) for n in (2, 3, 7)]
    line = sum((np.arcsin(wave) if peaks else wave) / n for wave, n in zip(waves, (1, 1.6, 5), strict=True)) * relief
    depth, pixels = y - (line - np.min(line)), np.zeros((height, 256, 4))
    pixels[depth >= 0] = (*color, 255)
    pixels[(depth >= 0) & ((y < 17 + 3 * waves[2]) if peaks else (depth < 2))] = (*rim, 255)
    return sprite(pixels)


def blobs(size: tuple[int, int], circles: list[tuple[int, int, int]], light: Rgb, shade: Rgb) -> np.ndarray:
    """Overlapping discs, lit from above: a cloud or the crown of a tree."""
    (y, x), pixels = np.indices(size[::-1]), np.zeros((*size[::-1], 4))
    for color, lift in ((shade, 0), (light, 3)):
        for cx, cy, radius in circles:
            pixels[np.hypot(x - cx + lift / 3, y - cy + lift * 0.6) < radius - lift * 0.6] = (*color, 255)
    return pixels


def add_scenery(world: px.PxWorld) -> None:
    origin = (160, 134)  # where the camera is when the layers lie as placed
    clouds = world.add(px.PxLayer("clouds", parallax=0.1, parallax_origin=origin, repeat=(260, 0)))
    cloud = sprite(blobs((52, 18), [(10, 15, 9), (24, 12, 12), (39, 16, 11)], (255, 255, 255), (218, 236, 250)))
    px.PxNodeArray.images(clouds, 3, cloud, position=[(10, 62), (104, 80), (186, 54)])
    clouds.tween(60, x=260, loop=True)
    for name, parallax, top, image in (
        ("mountains", 0.2, 96, hills(92, 14, (134, 168, 216), (236, 244, 255), peaks=True)),
        ("far hills", 0.4, 142, hills(64, 8, (96, 170, 160), (126, 196, 170))),
        ("near hills", 0.65, 164, hills(62, 6, (58, 132, 112), (84, 162, 118))),
    ):
        layer = world.add(px.PxLayer(name, parallax=parallax, parallax_origin=origin, repeat=(256, 0)))
        layer.add(px.PxImageNode(image, y=top))


def cells(letter: str) -> np.ndarray:
    """The middle of the bottom of each cell of the level that holds `letter`."""
    return (np.argwhere(np.array([list(row) for row in LEVEL]) == letter)[:, ::-1] + (0.5, 1)) * TILE


def add_level(world: px.PxWorld) -> px.PxTilemap:
    tree = blobs((36, 48), [(18, 12, 12), (10, 23, 10), (26, 23, 10)], (92, 186, 84), (44, 122, 74))
    tree[30:, 16:20], tree[30:, 19] = PALETTE["d"], (88, 58, 46, 255)
    px.PxNodeArray.images(world, len(cells("T")), sprite(tree), position=cells("T"), pivot=(0.5, 1))
    letters = np.array([list(row) for row in LEVEL])
    covered = np.vstack([letters[:1] == "#", letters[1:] == letters[:-1]])
    kinds = [(letters == "#") & covered, letters == "#", letters == "=", (letters == "~") & covered]
    rows, columns = letters.shape
    level = world.add(px.PxTilemap(columns, rows, TILE, tilesets=make_tiles()))
    level.add_layer("ground").set_tiles(0, 0, np.select([*kinds, letters == ",", letters == "~"], range(6), -1))
    return level


class Hero(px.PxImageNode):
    """Runs and jumps in fixed steps against the level's colliders. Its position is between its feet."""

    def __init__(self, level: px.PxTilemap, keys: set[str]) -> None:
        self.poses = [sprite(drawing(f"{BODY} {legs}")) for legs in LEGS]
        super().__init__(self.poses[0], pivot=(0.5, 1), position=START, name="hero")
        self.level, self.room, self.keys, self.safe = level, level.local_size, keys, START
        self.vx = self.vy = self.unspent = self.airborne = self.pressed_for = 0.0

    def on_update(self, dt: float) -> None:
        self.unspent += min(dt, 0.25)
        nearby = self.level.colliders((self.x - 40, self.y - 110, 80, 220))
        while self.unspent >= STEP:
            self.unspent -= STEP
            self.step(nearby)
        if self.y > self.room.y + 24:
            self.position, self.vx, self.vy = self.safe, 0.0, 0.0
        self.image = self.poses[1 if self.airborne else int(self.x / 9) % 2 + 1 if abs(self.vx) > 10 else 0]

    def step(self, nearby: list[px.PxCollider]) -> None:
        way = bool(self.keys & {"right", "d"}) - bool(self.keys & {"left", "a"})
        self.flip_x = way < 0 if way else self.flip_x
        self.pressed_for = self.pressed_for + STEP if self.keys & {"space", "up", "w"} else 0.0
        if 0 < self.pressed_for < 0.1 and self.airborne < 0.1 and self.vy >= 0:  # a little early or late still counts
            self.vy = -JUMP
        self.vx += (way * RUN - self.vx) * 14 * STEP
        self.vy = min(self.vy + GRAVITY * STEP * (1 if self.pressed_for or self.vy > 0 else 2.5), 400.0)
        self.airborne += STEP

        x, y = min(self.x + self.vx * STEP, self.room.x - 4), self.y
        if any(not shape.one_way and self.touches(shape, x, y) for shape in nearby):
            x, self.vx = self.x, 0.0
        y += self.vy * STEP
        for shape in nearby:
            left, top, width, height = shape.rect
            if self.touches(shape, x, y) and self.y <= top:
                y, self.vy, self.airborne = top, 0.0, 0.0
                self.safe = (min(max(x, left + 8), left + width - 8), top)
            elif self.touches(shape, x, y) and not shape.one_way:
                y, self.vy = top + height + 12, 0.0
        self.position = x, y

    @staticmethod
    def touches(shape: px.PxCollider, x: float, y: float) -> bool:
        left, top, width, height = shape.rect
        return left - 4 < x < left + width + 4 and top < y < top + height + 12


def build() -> tuple[px.PxCanvas2D, Callable[[float], None]]:
    canvas, keys = px.PxCanvas2D(960, 540), set[str]()
    world = canvas.root.add(px.PxWorld())
    add_scenery(world)
    level = add_level(world)
    places, coin = cells("o") - (0, 8), sprite(drawing(COIN))
    coins = px.PxNodeArray.images(world, len(places), coin, position=places, pivot=(0.5, 0.5))
    hero = world.add(Hero(level, keys))
    camera = world.add(px.PxCamera2D(follow=hero, offset=(16, -16), dead_zone=(24, 40), damping=0.15))
    camera.reference_size, camera.pixel_perfect = (320, 180), True
    camera.bounds = (0, -math.inf, *level.local_size)
    camera.snap()

    inked: dict[str, Any] = {"outline_width": 2.5, "outline_color": INK}
    purse = canvas.root.add(px.PxRectNode(dock="top-left", margin=16, size=(156, 52), radius=14, color=INK + "cc"))
    purse.add(px.PxImageNode(coin, dock="left", margin=12, size=(32, 32)))
    score = purse.add(px.PxTextNode(dock="right", margin=14, font_size=26, color=GOLD, name="score"))
    timer = canvas.root.add(px.PxTextNode(dock="top-right", margin=(22, 24), font_size=26, **inked))
    banner = canvas.root.add(px.PxTextNode(dock="top", margin=110, font_size=52, color=GOLD, align="center", **inked))
    hint = canvas.root.add(px.PxRectNode(size=(204, 30), pivot=(0.5, 1), radius=15, color="#fffadc"))
    hint.add(px.PxTextNode("Arrows run, Space jumps", dock="center", font_size=15, color=INK))
    world.track(hint, hero, offset=(0, -16))
    hint.tween(0.6, opacity=0, delay=4, on_end=hint.destroy)
    elapsed = 0.0

    def press(event: px.PxEvent) -> None:
        nonlocal elapsed
        keys.add(event.key or "")
        if event.key == "r":
            hero.position, coins.visible, banner.text, elapsed = START, True, "", 0.0
            camera.snap()

    canvas.root.on("key_down", press)
    canvas.root.on("key_up", lambda event: keys.discard(event.key))

    def update(dt: float) -> None:
        nonlocal elapsed
        spin = np.cos(canvas.time * 3 + places[:, 0] / 24)
        coins.scale = np.column_stack([np.maximum(np.abs(spin), 0.25), np.ones(len(places))])
        reached = coins.visible & (np.abs(places - (hero.x, hero.y - 6)).max(axis=1) < 10)
        for place in places[reached]:
            gain = world.add(px.PxTextNode("+1", position=place, pivot=(0.5, 1), font_size=8, color=GOLD))
            gain.outline_width, gain.outline_color = 0.8, INK
            gain.tween(0.7, y=place[1] - 16, opacity=0, on_end=gain.destroy)
        coins.visible = coins.visible & ~reached
        left = int(coins.visible.sum())
        elapsed += dt * bool(left)
        score.text, timer.text = f"{len(coins) - left} / {len(coins)}", f"{int(elapsed) // 60}:{int(elapsed) % 60:02}"
        if not left:
            banner.text = f"Every coin in {elapsed:.1f} s!\nR plays again"

    update(0)
    return canvas, update


def main() -> None:
    canvas, update = build()
    canvas.split_draws = "auto"  # for machines with no GPU
    px.PxApp(canvas, title="pxengine: a platformer", background=SKY).run(update)


if __name__ == "__main__":
    main()
