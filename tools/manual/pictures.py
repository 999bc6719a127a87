#!/usr/bin/env python3
"""Draw the manual's pictures into docs/pictures/: the diagrams, and each demo as it runs. Needs no display."""

from __future__ import annotations

import argparse
import random
import re
import runpy
import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import pyglet
from PIL import Image

import pxengine as px
from manual import diagrams
from pxengine import cli

ROOT = Path(__file__).resolve().parents[2]
STEP = 1 / 30
sys.path.append(str(ROOT / "demo"))


def drawn(canvas: px.PxCanvas2D, scale: float = 1) -> Image.Image:
    with px.PxOffscreen(*(round(side * scale) for side in canvas.size)) as target:
        return Image.fromarray(target.render(canvas, diagrams.BACKGROUND)[..., :3])


def diagram(make: Callable[[], px.PxCanvas2D]) -> Image.Image:
    return drawn(make(), 1.5)


def program(path: Path, seconds: float, then: Callable[[px.PxCanvas2D], object] | None = None) -> Image.Image:
    """Run a program that ends in `PxApp.run`, in fixed steps."""
    pictures = []

    def run(app: px.PxApp, update: Callable[[float], object] | None = None) -> None:
        for _ in range(round(seconds / STEP)):
            if update:
                update(STEP)
            app.canvas.update(STEP)
        if then:
            then(app.canvas)
        pictures.append(Image.fromarray(app.screenshot()[..., :3]))
        app.canvas.detach()
        app.window.close()

    with patch.object(px.PxApp, "run", run), patch.object(sys, "argv", [str(path)]):
        runpy.run_path(str(path), run_name="__main__")
    return pictures[0]


def demo(name: str, seconds: float = 0.5) -> Image.Image:
    return program(ROOT / "demo" / f"{name}.py", seconds)


def world3d() -> Image.Image:
    pictures: list[Image.Image] = []

    def run(*_: object) -> None:
        window: Any = max(pyglet.app.windows, key=lambda window: window.width)
        window.switch_to()
        window._enable_event_queue = False
        window.dispatch_event("on_draw")
        data = pyglet.image.get_buffer_manager().get_color_buffer().get_image_data()
        pictures.append(
            Image.frombytes("RGBA", window.size, data.get_data("RGBA"), "raw", "RGBA", 0, -1).convert("RGB")
        )
        window.close()

    px.PxOffscreen(1, 1).close()  # goes headless where there is no display
    with patch("pyglet.app.run", run), patch("pyglet.clock.schedule_interval", lambda update, _: update(1.0)):
        runpy.run_path(str(ROOT / "demo" / "world3d.py"), run_name="__main__")
    return pictures[0]


def stress() -> Image.Image:
    """A real run, so its counters show this machine's speed."""
    with TemporaryDirectory() as folder:
        cli.main(["demo", "--headless", "--screenshot", f"{folder}/stress.png"])
        picture: Image.Image = Image.open(f"{folder}/stress.png").convert("RGB")
    return picture


def themes() -> Image.Image:
    def sample(theme: px.PxTheme) -> px.PxPanel:
        return px.PxPanel(
            px.PxLabel("Options", style="heading"),
            px.PxSlider(0.6),
            px.PxDropdown(["Easy", "Normal"], value="Normal"),
            px.PxTextField(placeholder="Your name"),
            px.PxSwitch("Subtitles", checked=True),
            px.PxCheckbox("Invert look"),
            px.PxButton("Start", style="primary"),
            theme=theme,
            width=280,
            align="stretch",
        )

    presets = px.PxTheme.dark(), px.PxTheme.light(), px.PxTheme.pixel()
    return drawn(diagrams.sheet(((sample(theme), f"PxTheme.{theme.name}()") for theme in presets), 3))


def inspector() -> Image.Image:
    canvas, update = runpy.run_path(str(ROOT / "demo" / "hud.py"))["build"]()
    tool = px.PxInspector(canvas)
    tool.open()
    tool.selected = canvas.find("golem")
    for _ in range(20):
        update(STEP)
        canvas.update(STEP)
        drawn(canvas, 0.1)
    return drawn(canvas)


def tutorial() -> Image.Image:
    """The tutorial's `hud.py`, just after a blow."""
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"(?s)<!-- file: hud\.py -->\s*```python\n(.*?)```", text)

    def strike(canvas: px.PxCanvas2D) -> None:
        canvas.input.key_down("tab")
        for _ in range(2):
            canvas.input.key_down("enter")
            canvas.input.key_up("enter")
            canvas.update(0.3)

    with TemporaryDirectory() as folder, chdir(folder):
        random.seed(3)
        Path("hud.py").write_text(code, encoding="utf-8")
        return program(Path("hud.py"), 0, strike)


PICTURES: dict[str, Callable[[], Image.Image]] = {
    **{make.__name__: partial(diagram, make) for make in diagrams.ALL},
    **{name: partial(demo, name) for name in ("gallery", "strategy", "world")},
    **{name: partial(demo, name, seconds) for name, seconds in (("hud", 3.85), ("text", 6), ("sprites", 2))},
    **{make.__name__: make for make in (world3d, stress, themes, inspector, tutorial)},
}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all by default: {', '.join(PICTURES)}")
    parser.add_argument("-o", type=Path, default=ROOT / "docs" / "pictures", metavar="FOLDER")
    args = parser.parse_args(argv)
    if unknown := [name for name in args.names if name not in PICTURES]:
        parser.error(f"there is no picture called {unknown[0]!r}")
    args.o.mkdir(parents=True, exist_ok=True)
    for name in args.names or PICTURES:
        PICTURES[name]().save(args.o / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
