"""What a pointer move costs over 10,000 interactive nodes, beside one array update of as many rects; and tweens.

Each figure is the best of several runs, in process CPU time. Nothing is drawn or uploaded.
"""

from __future__ import annotations

import argparse
import itertools
import time
from collections.abc import Callable

import numpy as np

import pxengine as px


def best_ms(action: Callable[[], object], calls: int = 50, runs: int = 40) -> float:
    action()
    times = []
    for _ in range(runs):
        start = time.process_time()
        for _ in range(calls):
            action()
        times.append(time.process_time() - start)
    return min(times) / calls * 1000


def measure(count: int) -> dict[str, float]:
    rng, canvas = np.random.default_rng(1), px.PxCanvas2D(1280, 720)
    places = [rng.uniform(0, 1, (count, 2)) * canvas.size for _ in range(2)]
    poses = itertools.cycle([(xy, rng.uniform(0, 360, count), rng.uniform(0.5, 1.5, count)) for xy in places])
    points = itertools.cycle(places[0].tolist())
    panel = canvas.root.add(px.PxNode2D(dock="fill", clip=True))
    rects = px.PxNodeArray.rects(panel, count, size=(12, 12), pivot=(0.5, 0.5), interactive=True)
    panel.on("pointer_move", lambda event: None)

    def update() -> None:
        rects.position, rects.rotation, rects.scale = next(poses)
        canvas.layout()

    def move() -> None:
        canvas.input.pointer_move(next(points))

    def both() -> None:
        update()
        move()

    results = {"array update of the rects, with layout": best_ms(update)}
    results["pointer move, to another node each time"] = best_ms(move)
    results["canvas.update under a still pointer"] = best_ms(lambda: canvas.update(0.01))
    results["array update, then a pointer move"] = best_ms(both, 10)
    canvas.input.pointer_leave()
    for node in rects:
        node.tween(60, ease="out_cubic", loop=True, position=(0, 0), rotation=0, scale=1, opacity=0.5, color="red")
    results["as many tweens of five properties, with layout"] = best_ms(lambda: canvas.update(0.01), 5)
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=10_000)
    for name, ms in measure(parser.parse_args().nodes).items():
        print(f"{ms:8.3f} ms  {name}")
