"""Times the HUD of demo/pygame_game.py, alone and with 200 labels, beside the same in pygame_gui.

Each figure is the median of the HUD's part of a frame in a software window: edits, update and drawing onto the screen.
"cpu" counts every thread, a software renderer's too. The cases take turns, so that noise falls on all alike.
"""

from __future__ import annotations

import argparse
import json
import os
import runpy
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

import pygame
import pygame_gui
from pygame_gui import elements

import pxengine as px

DEMO = runpy.run_path(str(Path(__file__).resolve().parents[2] / "demo" / "pygame_game.py"))
SIZE, CELL, DT = (DEMO["WIDTH"], DEMO["HEIGHT"]), (68, 22), 1 / 60
PLACES = [(250 + CELL[0] * (n % 10), 70 + 20 * (n // 10)) for n in range(200)]
CASES = {  # how many labels there are, how many change in each frame, and whether the score and the bar do
    "still HUD": (0, 0, False),
    "HUD changing": (0, 0, True),
    "200 labels, still": (200, 0, False),
    "200 labels, 1 changing": (200, 1, False),
    "200 labels and HUD changing": (200, 200, True),
}
Step = Callable[[int], None]


def text(label: int, frame: int) -> str:
    return f"{(label * 37 + frame * 11) % 10000} hp"


def ours(screen: Any, star: Any, count: int, changing: int, playing: bool) -> Step:
    hud = DEMO["Hud"](star)
    labels = [hud.canvas.root.add(px.PxTextNode(text(n, 0), position=PLACES[n], font_size=14)) for n in range(count)]
    hud.canvas.attach(screen, controllers=False)

    def step(frame: int) -> None:
        if playing:
            hud.score.text, hud.shield.value = f"{frame * 50:,}", frame % 100 / 100
        for number, label in enumerate(labels[:changing]):
            label.text = text(number, frame)
        hud.canvas.update(DT)
        hud.canvas.draw()

    return step


def theirs(screen: Any, star: Any, count: int, changing: int, playing: bool) -> Step:
    """It has no stick or switch, so a round button and a check box stand in."""
    theme = {"#score": {"font": {"name": "noto_sans", "size": "44"}}, "#stick": {"misc": {"shape": "ellipse"}}}
    ui, box = pygame_gui.UIManager(SIZE, theme), pygame.Rect
    panel = elements.UIPanel(box(20, 20, 222, 92), manager=ui)
    elements.UILabel(box(8, 14, 44, 36), "Pilot", ui, panel)
    elements.UITextEntryLine(box(54, 14, 150, 36), ui, panel, initial_text="Aria")
    bar = elements.UIStatusBar(box(14, 60, 190, 14), ui, container=panel)
    elements.UIImage(box(740, 24, 36, 36), star, ui)
    score = elements.UILabel(box(780, 12, 170, 62), "0", ui, object_id="#score")
    elements.UIButton(box(28, 384, 128, 128), "", ui, object_id="#stick")
    elements.UICheckBox(box(840, 488, 24, 24), "Pause", ui)
    labels = [elements.UILabel(box(PLACES[n], CELL), text(n, 0), ui) for n in range(count)]

    def step(frame: int) -> None:
        if playing:
            score.set_text(f"{frame * 50:,}")
            bar.percent_full = frame % 100 / 100
        for number, label in enumerate(labels[:changing]):
            label.set_text(text(number, frame))
        ui.update(DT)
        ui.draw_ui(screen)

    return step


def measure(steps: dict[str, Step], screen: Any, frames: int, pictures: Path | None) -> dict[str, dict[str, float]]:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in steps}
    for frame in range(frames + 10):
        for name, step in steps.items():
            screen.fill("#241a40")
            start, cpu = time.perf_counter(), time.process_time()
            step(frame)
            times[name].append((time.perf_counter() - start, time.process_time() - cpu))
            if pictures and frame == 9:
                pygame.image.save(screen, pictures / f"{name}.png")
    return {
        name: {kind: statistics.median(each[n] for each in found[10:]) * 1000 for n, kind in enumerate(("ms", "cpu"))}
        for name, found in times.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=100, help="timed in each case (default: 100)")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="keep each library's picture of the last case")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    pygame.init()
    screen, star = pygame.display.set_mode(SIZE, depth=32), DEMO["polygon"](36, [1, 0.45] * 5, "#ffd45e", "#fff3c4")
    results = {}
    for name, case in CASES.items():
        steps = {"pxengine": ours(screen, star, *case), "pygame_gui": theirs(screen, star, *case)}
        results[name] = measure(steps, screen, max(args.frames, 1), args.pictures)
    if args.json:
        print(json.dumps(results))
        return
    print(f"{px.PxOffscreen(1, 1).renderer}; the kernel is {'compiled' if px.compiled else 'plain Python'}")
    print(f"{'ms (cpu)':30}{'pxengine':>16}{'pygame_gui':>16}")
    for name, result in results.items():
        print(f"{name:30}" + "".join("{ms:.2f} ({cpu:.2f})".format(**each).rjust(16) for each in result.values()))


if __name__ == "__main__":
    main()
