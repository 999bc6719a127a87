"""Sprites, sheets, animation, particles and materials, in a scene that plays itself."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import pxengine as px

sys.path.insert(0, str(Path(__file__).parent))
import sprite_art as art

WIDTH, HEIGHT, FLOOR, ZOOM = 1280, 720, 560, 4
Update = Callable[[float], None]

SHEEN = """
vec4 effect(vec4 color, vec2 uv) {
    float band = 1.0 - smoothstep(0.0, 0.12, abs(uv.x + 0.3 * uv.y - fract(time * rate) * 2.0 + 0.3));
    return vec4(mix(color.rgb, vec3(1.0), 0.8 * band), color.a);
}
"""


def landscape(root: px.PxNode2D, glow: px.PxImage) -> Update:
    """Tiled strips that scroll, stars from an aggregate, and a flock of bats from one animated array."""
    root.add(px.PxRectNode(size=(WIDTH, FLOOR), color="#15123a", gradient="#d9667a"))
    rng = np.random.default_rng(1)
    stars, phases = rng.random((160, 2)) * (WIDTH, 300), rng.uniform(0, 7, 160)

    def twinkle(node: px.PxAggregateNode, visible: tuple[float, float, float, float]) -> None:
        light = (0.6 + 0.4 * np.sin(phases + 2 * node.data)) * (1 - stars[:, 1] / 300)
        node.emit(stars.round(), size=2 + (phases > 6), opacity=light)

    sky = root.add(px.PxAggregateNode(twinkle, data=0.0))
    root.add(
        px.PxImageNode(
            glow, position=(800, 210), size=(440, 440), pivot=(0.5, 0.5), color="#ffb3a0a0", blend="additive"
        )
    )
    root.add(
        px.PxRectNode(
            position=(800, 210), size=(120, 120), pivot=(0.5, 0.5), radius=60, color="#fff1d6", gradient="#ffc9a8"
        )
    )

    bat = art.bat()
    bats = px.PxNodeArray.images(root, 24, bat[0], use_frame_pivot=True, scale=rng.choice([2, 3], 24))
    px.PxSpriteAnimator(bats, bat, speed=rng.uniform(0.8, 1.3, 24)).play("flap", start=rng.random(24))
    roost = rng.normal((760, 230), (150, 40), (24, 2))

    strips = [
        root.add(px.PxImageNode(image, y=FLOOR - image.height * ZOOM, size=(WIDTH, image.height * ZOOM)))
        for image in (art.ridge(3, 72, "#6b4380"), art.ridge(8, 48, "#43306a"), art.ridge(5, 44, "#261f4a", trees=46))
    ]
    root.add(px.PxImageNode(art.ground(), y=FLOOR, size=(WIDTH / ZOOM, 40), scale=ZOOM, fit="tile"))

    def update(dt: float) -> None:
        sky.data += dt
        strips[0].uv_scroll = (0.02 * math.sin(sky.data / 4), 0)
        strips[1].uv_scroll = (0.04 * math.sin(sky.data / 4), 0)
        bats.x = (roost[:, 0] - 50 * sky.data + 40) % (WIDTH + 80) - 40
        bats.y = roost[:, 1] + 14 * np.sin(2 * sky.data + phases[:24])

    return update


def camp(root: px.PxNode2D, glow: px.PxImage) -> None:
    """A fire of particles, a flag that a deformer waves, and coins that spin."""
    root.add(px.PxRectNode(position=(92, FLOOR - 250), size=(8, 250), color="#8a6a4c", gradient="#3a2a2e"))
    root.add(px.PxImageNode(art.banner(), position=(100, FLOOR - 242), deformer=px.PxDeformer("wave", amount=5)))
    fire = root.add(px.PxNode2D(position=(230, FLOOR - 8)))
    fire.add(px.PxImageNode(glow, size=(420, 340), pivot=(0.5, 0.55), color="#ff7a3070", blend="additive"))
    for angle in (-14, 14):
        fire.add(px.PxRectNode(size=(72, 12), pivot=(0.5, 0.5), rotation=angle, radius=4, color="#5b3a2e"))
    flames = px.PxParticleNode(
        image=glow, blend="additive", seed=1, position=(-20, -14), size=(40, 8), rate=90, lifetime=(0.6, 1.05),
        speed=(30, 70), spread=30, gravity=(12, -170), particle_size=(40, 58), size_over_life=[0.9, 1, 0.25],
        color_over_life=["#ff9a28", "#ff5a14", "#b01c20"], opacity_over_life=[0.2, 0.7, 0.7, 0.5, 0],
    )  # fmt: skip
    embers = px.PxParticleNode(
        blend="additive", seed=2, y=-30, rate=14, lifetime=(1.5, 2.8), speed=(50, 120), spread=60, drag=0.6,
        gravity=(22, -12), particle_size=(2, 4), spin=(-200, 200), color="#ffb454", opacity_over_life=[1, 1, 0],
    )  # fmt: skip
    for emitter in (flames, embers):
        fire.add(emitter).advance(3)

    coin, along = art.coin(), np.linspace(0, 1, 7)
    arc = np.column_stack([470 + 300 * along, 420 - 60 * np.sin(math.pi * along)]).round()
    coins = px.PxNodeArray.images(root, 7, coin[0], position=arc, scale=3, use_frame_pivot=True)
    px.PxSpriteAnimator(coins, coin).play("spin", start=0.6 * along)


def duel(root: px.PxNode2D, glow: px.PxImage) -> tuple[px.PxImageNode, Update]:
    """A knight, moved 20 times a second and drawn in between, whose clips' events raise dust and sparks."""
    sheet, blob, flash = art.knight(), art.slime(), px.PxEffect.tint("white", 0)
    batch = px.PxRectBatch()

    def shadows(info: px.PxDrawInfo) -> None:
        with batch.begin(info.matrix):
            feet = [(knight.x, FLOOR + 6), (slime.x, FLOOR + 6)]
            batch.draw_many(feet, (150, 26), "#000000c0", image=glow, pivot=(0.5, 0.5))

    root.add(px.PxCustomDrawNode(shadows))
    slime = root.add(px.PxImageNode(position=(1000, FLOOR + ZOOM), scale=ZOOM, use_frame_pivot=True, effect=flash))
    px.PxSpriteAnimator(slime, blob, play="wobble")
    knight = root.add(px.PxImageNode(position=(620, FLOOR + ZOOM), scale=ZOOM, use_frame_pivot=True))
    dust = px.PxParticleNode(
        parent=root, seed=3, lifetime=0.45, speed=(20, 70), spread=140, particle_size=(6, 12), color="#cdb8d6",
        opacity_over_life=[0.6, 0],
    )  # fmt: skip
    sparks = px.PxParticleNode(
        parent=root, image=glow, blend="additive", seed=4, lifetime=(0.3, 0.7), speed=(150, 520), drag=3,
        gravity=(0, 600), particle_size=(10, 24), size_over_life=[1, 0.2], color_over_life=["white", "#7dffb0"],
    )  # fmt: skip

    def on_event(name: str) -> None:
        if name == "step":
            dust.burst(5, at=knight.position)
        else:
            sparks.burst(36, at=slime.position - (20, 30))
            flash["amount"] = 1

    def retreat(clip: px.PxClip) -> None:
        knight.flip_x = True
        animator.play("run")

    animator = px.PxSpriteAnimator(knight, sheet, play="run", on_event=on_event, on_end=retreat)

    def step(dt: float) -> None:
        if animator.clip.name == "run":
            knight.x += (-230 if knight.flip_x else 230) * dt
            if knight.x < 360:
                knight.flip_x = False
            elif knight.x > 900 and not knight.flip_x:
                animator.play("slash")

    root.add(px.PxFixedStepNode(step, rate=20)).track(knight)

    def update(dt: float) -> None:
        flash["amount"] = max(0.0, float(np.asarray(flash["amount"])) - 4 * dt)

    return knight, update


def hud(root: px.PxNode2D, knight: px.PxImageNode) -> Update:
    """Nine-sliced panels, fill masks, a custom effect, a portrait drawn into a texture, and a map of live pixels."""
    frame = art.frame()
    card = root.add(px.PxImageNode(frame, dock="top-left", margin=20, size=(360, 108)))
    booth, target = px.PxCanvas2D(76, 76), px.PxOffscreen(76, 76)
    sitter = booth.root.add(px.PxImageNode(position=(-46, 2), scale=4))
    card.add(px.PxImageNode(target.image, position=(16, 16), radius=38, border_width=3, border_color="#d9a441"))
    card.add(
        px.PxTextNode(
            "Knight  Lv 12", position=(106, 14), font_size=22, color="#f2c14e", effect=px.PxEffect(SHEEN, rate=0.4)
        )
    )
    bars = []
    for y, light, dark in ((50, "#ff7a8a", "#c2344d"), (73, "#7cc4ff", "#3566c9")):
        slot = card.add(px.PxRectNode(position=(106, y), size=(232, 15), radius=4, color="#0b0814"))
        bars.append(
            slot.add(px.PxRectNode(dock="fill", margin=2, radius=2, color=light, gradient=dark, fill_mode="horizontal"))
        )

    belt, dials = root.add(px.PxImageNode(frame, dock="bottom", margin=20, size=(336, 102))), []
    for index, color in enumerate(("#ef476f", "#3f9bff", "#4fd68a", "#ffb830")):
        slot = belt.add(px.PxRectNode(position=(18 + 77 * index, 16), size=(69, 70), radius=6, color="#3b3060"))
        slot.add(px.PxImageNode(art.potion(color), dock="center", size=(64, 64)))
        shade = px.PxRectNode(
            dock="fill", radius=6, color="#4a4466", blend="multiply", fill_mode="radial", fill_clockwise=False
        )
        dials.append(slot.add(shade))
        slot.add(px.PxTextNode(str(index + 1), position=(5, 2), font_size=14, outline_width=2, outline_color=art.INK))

    chart = np.zeros((18, 64, 4), np.uint8)
    chart[13], chart[14:], chart[11:13, 11], chart[11:13, 49:51] = (
        (108, 196, 127, 255),
        (56, 40, 67, 255),
        (255, 150, 60, 255),
        (79, 214, 138, 255),
    )
    minimap = px.PxImage(chart, filter="nearest")
    corner = root.add(px.PxImageNode(frame, dock="top-right", margin=20, size=(228, 108)))
    corner.add(px.PxImageNode(minimap, dock="bottom", margin=18, size=(192, 54)))
    corner.add(px.PxTextNode("Duskwood Pass", dock="top", margin=16, font_size=17, color="#e6dcff"))

    def update(dt: float) -> None:
        booth.update(dt)
        bars[0].fill_amount, bars[1].fill_amount = 0.8 + 0.1 * math.sin(booth.time), (0.3 + booth.time / 9) % 1
        for index, dial in enumerate(dials):
            dial.fill_amount = max(0.0, 1 - (booth.time / (2 + index) + 0.37 * index) % 1.4)
        marked = chart.copy()
        marked[10:13, int(knight.x / WIDTH * 64)] = 255
        minimap.update(marked)
        sitter.image = knight.image
        target.draw(booth, clear="#3b3060")

    return update


def build() -> tuple[px.PxCanvas2D, Update]:
    canvas, glow = px.PxCanvas2D(WIDTH, HEIGHT, reference_size=(WIDTH, HEIGHT)), art.glow()
    stage = canvas.root.add(px.PxNode2D(dock="center", size=(WIDTH, HEIGHT)))
    scenery = landscape(stage, glow)
    camp(stage, glow)
    knight, fight = duel(stage, glow)
    parts = scenery, fight, hud(stage, knight)

    def update(dt: float) -> None:
        for part in parts:
            part(dt)

    update(0)
    return canvas, update


def main() -> None:
    canvas, update = build()
    canvas.split_draws = "auto"  # for machines with no GPU
    px.PxApp(canvas, title="Sprites", background="#0b0814").run(update)


if __name__ == "__main__":
    main()
