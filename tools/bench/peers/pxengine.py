"""pxengine, through its public API only: a setter at a time, and by `PxNodeArray`."""

from __future__ import annotations

import runpy
import sys
from pathlib import Path
from typing import Any

import numpy as np

import pxengine as px
from bench.peers.base import GLPeer
from bench.scenes import (
    BOX_H,
    BOX_W,
    CHART_STROKE,
    ICON_PX,
    ICON_STROKE,
    ICONS,
    LABEL_PX,
    SIDE,
    STATIC_PX,
    Draw,
    Frame,
    H,
    Scene,
    W,
)
from pxengine.gpu import context

HUD = Path(px.__file__).resolve().parents[1] / "demo" / "hud.py"  # of the checkout that is being timed


def as_svg(icon: list[tuple[float, ...]]) -> px.PxSvg:
    parts = (
        '<circle cx="{}" cy="{}" r="{}"/>'.format(*part)
        if len(part) == 3
        else f'<polyline points="{str(part)[1:-1]}"/>'
        for part in icon
    )
    look = (
        f'fill="none" stroke="currentColor" stroke-width="{ICON_STROKE}" stroke-linecap="round" stroke-linejoin="round"'
    )
    return px.PxSvg(f'<svg viewBox="0 0 {ICON_PX} {ICON_PX}" {look}>{"".join(parts)}</svg>')


class Setters(GLPeer):
    """One node and one assignment at a time, in the same kind of window as the other peers."""

    typeface: px.PxMsdfFont

    def __init__(self, font: str) -> None:
        super().__init__(font)
        self.canvas = px.PxCanvas2D(W, H)

    def mute(self) -> list[int] | None:
        calls = super().mute() or []
        gl = context.current().gl  # the engine has a table of GL functions of its own
        gl.glDrawElements = gl.glMultiDrawElements = lambda *_: calls.append(1)
        return calls

    def use_font(self, how: str, folder: Path) -> None:
        """Load the font as a workload asks. Like the other peers' loading, this is not timed."""
        if how == "baked":
            px.bake_font(self.font, folder / "baked", backend="builtin")
            self.typeface = px.PxMsdfFont.load(folder / "baked.json")
        else:
            self.typeface = px.PxMsdfFont.default() if how == "default" else px.PxMsdfFont.load(self.font)

    def write(self, s: Scene, size: float, **look: Any) -> list[px.PxTextNode]:
        """The scene's labels, each with its pivot at the left end of its baseline."""
        line = px.PxMsdfTextLayout("x", font=self.typeface)
        look |= {"font": self.typeface, "font_size": size, "pivot": (0, line.baseline / line.height)}
        add = self.canvas.root.add
        return [add(px.PxTextNode(text, position=xy, **look)) for text, xy in zip(s.texts, s.xy, strict=True)]

    def backgrounds(self, s: Scene) -> None:
        for (x, y, w, h), color in zip(s.boxes, s.colors, strict=True):
            self.canvas.root.add(px.PxRectNode(position=(x, y), size=(w, h), color=color))

    def rows(self, f: Frame) -> list[Any]:
        return [((x, y), angle, (side / SIDE, side / SIDE)) for x, y, angle, side in f.motion.tolist()]

    def rects(self, s: Scene) -> Draw:
        nodes = [self.canvas.root.add(px.PxRectNode(size=(SIDE, SIDE), pivot=(0.5, 0.5), color=c)) for c in s.colors]

        def draw(f: Frame) -> None:
            for node, (xy, angle, scale) in zip(nodes, f.rows, strict=True):
                node.position, node.rotation, node.scale = xy, angle, scale

        return draw

    def labels(self, s: Scene) -> Draw:
        labels = self.write(s, LABEL_PX)

        def draw(f: Frame) -> None:
            for label, text in zip(labels, f.texts, strict=True):
                label.text = text

        return draw

    arabic = japanese = labels

    def static(self, s: Scene) -> Draw:
        self.backgrounds(s)
        self.write(s, STATIC_PX)
        return lambda f: None

    def zoom(self, s: Scene) -> Draw:
        labels = self.write(s, 8)

        def draw(f: Frame) -> None:
            for label, size in zip(labels, f.sizes, strict=True):
                label.font_size = size

        return draw

    def pictures(self, s: Scene) -> list[px.PxSvgNode]:
        pictures, add = [as_svg(icon) for icon in ICONS], self.canvas.root.add
        return [add(px.PxSvgNode(pictures[i % len(ICONS)], pivot=(0.5, 0.5), color=c)) for i, c in enumerate(s.colors)]

    def icons(self, s: Scene) -> Draw:
        nodes = self.pictures(s)

        def draw(f: Frame) -> None:
            for node, (x, y, _, side) in zip(nodes, f.rows, strict=True):
                node.position, node.scale = (x, y), side / ICON_PX

        return draw

    def chart(self, s: Scene) -> Draw:
        line = self.canvas.root.add(px.PxLine(stroke_width=CHART_STROKE))

        def draw(f: Frame) -> None:
            line.points = f.points

        return draw

    def waving(self, s: Scene) -> Draw:
        self.write(s, LABEL_PX, material=px.PxMsdfTextMaterial(outline_width=1.5, outline_color="navy", wave=2))
        return lambda f: None

    def churn(self, s: Scene) -> Draw:
        px.PxNodeArray.rects(self.canvas.root, s.n, size=(SIDE, SIDE), position=s.pos, color=s.rgba // 2)
        add, font, alive = self.canvas.root.add, self.typeface, list[px.PxTextNode]()

        def draw(f: Frame) -> None:
            for label in alive:
                label.destroy()
            alive[:] = [
                add(px.PxTextNode(text, font=font, position=xy)) for text, xy in zip(f.texts, s.xy, strict=False)
            ]

        return draw

    def glyphs(self, s: Scene) -> Draw:
        self.write(s, STATIC_PX)
        return lambda f: None

    def game(self) -> Any:
        sys.path.append(str(HUD.parent))
        demo = runpy.run_path(str(HUD))
        self.canvas = demo["stage"]()
        return demo["Game"](self.canvas)

    def stilled(self) -> Any:
        """The RPG HUD without its embers, its breathing golem and the timers of its fight."""
        game = self.game()
        game.find("embers").destroy()
        game.golem.cancel_tweens()
        game.play.cancel_tweens()
        return game

    def hud(self, s: Scene) -> Draw:
        game = self.stilled()
        meters = [*game.gauges, *game.cooldowns]

        def draw(f: Frame) -> None:
            for meter, text, amount in zip(meters, f.texts, f.sizes, strict=True):
                meter.label.text, meter.fill.fill_amount = text, amount

        return draw

    def split(self, s: Scene) -> Draw:
        draw = self.hud(s)
        self.canvas.split_draws = True
        return draw

    def idle(self, s: Scene) -> Draw:
        self.stilled()
        return lambda f: None

    def fight(self, s: Scene) -> Draw:
        game = self.game()
        return lambda f: game.update(1 / 60)

    def submit(self) -> None:
        self.canvas.update(1 / 60)
        self.canvas.draw()


class Arrays(Setters):
    """Whole columns at a time."""

    def backgrounds(self, s: Scene) -> None:
        px.PxNodeArray.rects(
            self.canvas.root, s.n, position=np.array(s.boxes)[:, :2], size=(BOX_W, BOX_H), color=s.rgba
        )

    def rows(self, f: Frame) -> list[Any]:
        motion = f.motion / np.array([1, 1, 1, SIDE], np.float32)  # columns of one array, as hand-written GL is given
        return [motion[:, :2], motion[:, 2], motion[:, 3]]

    def rects(self, s: Scene) -> Draw:
        nodes = px.PxNodeArray.rects(self.canvas.root, s.n, size=(SIDE, SIDE), pivot=(0.5, 0.5), color=s.rgba)

        def draw(f: Frame) -> None:
            nodes.position, nodes.rotation, nodes.scale = f.rows

        return draw

    def icons(self, s: Scene) -> Draw:
        nodes = px.PxNodeArray(self.pictures(s))

        def draw(f: Frame) -> None:
            nodes.position, nodes.scale = f.motion[:, :2], f.motion[:, 3] / ICON_PX

        return draw

    def labels(self, s: Scene) -> Draw:
        labels = px.PxNodeArray(self.write(s, LABEL_PX))

        def draw(f: Frame) -> None:
            labels.text = f.texts

        return draw

    def zoom(self, s: Scene) -> Draw:
        labels = px.PxNodeArray(self.write(s, 8))

        def draw(f: Frame) -> None:
            labels.font_size = f.sizes

        return draw
