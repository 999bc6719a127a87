#!/usr/bin/env python3
"""Draw many frames while nodes, strings, fonts and images come and go, and check that nothing grows.

The first half of the run lets caches fill. The exit status is 1 if any measure ends above its peak in that half.
"""

from __future__ import annotations

import argparse
import gc
import random
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import fontpkg_inter
import numpy as np

import pxengine as px
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context
from pxengine.gpu.table import Table
from pxengine.images.store import FRAMES
from pxengine.kernel.queries import census
from pxengine.text.material import MATERIALS
from pxengine.text.shaping import RUNS

INTER = fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf"
SIZE = (48, 32)
# What a measure may gain and still be flat: the allocator holds on to a few freed atlas pages. Counts may gain nothing.
SLACK = {"RSS KiB": 12 << 10, "heap blocks": 2000, "objects": 500}

Sample = dict[str, int]


class Churn:
    """A canvas whose contents are all replaced, over and over, by things never seen before."""

    def __init__(self, period: int) -> None:
        self.period, self.random = period, random.Random(0)
        self.canvas, self.target = px.PxCanvas2D(*SIZE), px.PxOffscreen(*SIZE)
        self.font, self.nodes = px.PxMsdfFont.default(), deque[px.PxNode2D]()
        self.counters = [self.canvas.root.add(px.PxTextNode(y=6 * i, font_size=6)) for i in range(3)]
        self.guest = px.PxNode2D()

    def picture(self, *, mipmaps: bool = False) -> px.PxImage:
        height, width = (self.random.randint(4, 64) for _ in range(2))
        return px.PxImage(np.full((height, width, 4), self.random.randrange(256), np.uint8), mipmaps=mipmaps)

    def plain(self, frame: int) -> px.PxNode2D:
        if frame % 4 == 1:
            return px.PxImageNode(self.picture(), size=(8, 8))
        if frame % 4 == 3:
            return px.PxTextNode(str(frame), font=self.font, font_size=7, outline_width=1, outline_color=shade(frame))
        return px.PxRectNode(size=(4, 4), radius=1, color=shade(frame), name=str(frame))

    def elaborate(self, frame: int) -> px.PxNode2D:
        """One of nearly everything else."""
        sheet, sprite = px.PxSpriteSheet.grid(np.ones((4, 8)), 4), px.PxImageNode()
        sheet.add_clip("blink", [0, 1], fps=30)
        px.PxSpriteAnimator(sprite, sheet, play="blink")
        sprite.tween(0.3, x=20, loop=True)
        layer = px.PxLayer(parallax=0.5)
        px.PxNodeArray.rects(layer, 20, size=(2, 2), x=np.arange(20.0))
        return px.PxScrollView(
            px.PxButton(f"{frame:x}", font_size=6, text_color=shade(frame), on_click=lambda: sprite.remove()),
            px.PxTextNode(f"[b]hit[/b] for [u]{frame}[/u]", markup=True, width=30, font_size=7),
            px.PxImageNode(self.picture(mipmaps=True), effect=px.PxEffect.tint(shade(frame))),
            px.PxGroup(px.PxPath(f"M0 0 Q{frame % 97} 9 {frame % 13 + 4} 4Z", fill=shade(frame)), blur=1, cache=True),
            px.PxLine([(0, 0), (frame % 31, 5), (9, 9)], stroke_width=2),
            px.PxLabel(font_size=6).bind(text=lambda: f"{self.canvas.time:.1f}"),
            px.PxTable(["A", "B"], [(frame, row) for row in range(50)], size=(40, 30)),
            px.PxParticleNode(rate=200, seed=frame),
            px.PxWorld(children=[px.PxCamera2D(zoom=2), layer, sprite]),
            theme=px.PxTheme(colors={"accent": shade(frame)}),
        )

    def frame(self, frame: int) -> None:
        phase, root = frame % self.period, self.canvas.root
        if phase == 0:
            self.font = px.PxMsdfFont.load(INTER, variations={"wght": self.random.uniform(300, 700)})
            self.target.close()
            self.target = px.PxOffscreen(*SIZE)
            self.target.draw(px.PxCanvas2D(*SIZE))
        if phase == 0 or phase == self.period // 2:
            self.guest = root.add(self.elaborate(frame))
            self.canvas.input.pointer_move((5, 5))
        elif phase == 3 or phase == self.period // 2 + 3:
            self.canvas.input.pointer_leave()
            self.discard(self.guest, phase == 3)
        self.nodes.append(root.add(self.plain(frame)))
        if len(self.nodes) > 4:
            self.discard(self.nodes.popleft(), frame % 8 < 4)
        for counter in self.counters:
            counter.text = str(self.random.getrandbits(self.random.choice((8, 30, 30, 30))))
        self.canvas.update(1 / 60)
        self.target.draw(self.canvas)

    @staticmethod
    def discard(node: px.PxNode2D, destroy: bool) -> None:
        if destroy:
            node.destroy()
        else:
            node.remove()  # and the collector must find it

    def measure(self) -> Sample:
        for _ in range(2):  # what one collection frees lets go of more at the next draw
            gc.collect()
            self.target.render(self.canvas)
        FRAMES.collect()
        things = gc.get_objects()
        tables = [thing for thing in things if issubclass(type(thing), Table)]  # isinstance fails on a dead proxy
        pages = (*ATLAS.pages.layers, *FRAMES.pages.layers)
        return {
            "RSS KiB": resident_kib(),
            "heap blocks": sys.getallocatedblocks(),
            "objects": len(things),
            **census(),
            "materials": MATERIALS.used - len(MATERIALS.free),
            "fonts": sum(type(thing) is px.PxMsdfFont for thing in things),
            "images": FRAMES.table.used - len(FRAMES._free_ids),
            "tables KiB": sum(table.data.nbytes for table in tables) >> 10,
            "pages KiB": sum(page.nbytes for page in pages) >> 10,
            "GL objects": context.current().object_counts().total(),
        }


def shade(frame: int) -> tuple[int, int, int]:
    """A colour that doesn't come again."""
    return frame % 251, frame % 241, 16 + frame % 239


def resident_kib() -> int:
    """Memory in use, or 0 on a system with no /proc."""
    status = Path("/proc/self/status")
    return int(status.read_text().partition("VmRSS:")[2].split()[0]) if status.exists() else 0


def soak(frames: int, samples: int = 10) -> Iterator[tuple[int, Sample]]:
    """Run about `frames` frames, and measure `samples` times, each at the same point of the cycle."""
    period = 200 if frames >= 200 * samples else 16
    churn, interval = Churn(period), max(1, round(frames / samples / period)) * period
    for frame in range(samples * interval):
        churn.frame(frame)
        if (frame + 1) % interval == 0:
            yield frame + 1, churn.measure()
    churn.target.close()


def grown(samples: list[Sample]) -> dict[str, int]:
    """How far each measure that isn't flat has ended above its peak in the first half."""
    early = samples[: len(samples) // 2]
    gains = {name: last - max(sample[name] for sample in early) for name, last in samples[-1].items()}
    return {name: gain for name, gain in gains.items() if gain > SLACK.get(name, 0)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=100_000, metavar="N", help="default: %(default)s")
    samples: list[Sample] = []
    RUNS.limit = 16 << 10  # at its usual size, the cache of shaped text would take the whole run to fill
    for frame, sample in soak(parser.parse_args().frames):
        if not samples:
            print("".join(f"{name:>12}" for name in ("frame", *sample)))
        print("".join(f"{value:>12,}" for value in (frame, *sample.values())), flush=True)
        samples.append(sample)
    gains = grown(samples)
    print("\n".join(f"grew: {name}, by {gain:,}" for name, gain in gains.items()) or "flat")
    return int(bool(gains))


if __name__ == "__main__":
    sys.exit(main())
