"""`pxengine view`: show a file in a window that pans, zooms and reloads, or save a picture of it."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.cli.pictures import picture_path, save_picture
from pxengine.cli.running import run_command
from pxengine.core.errors import PxError
from pxengine.core.files import pinned
from pxengine.devtools.viewer import viewer
from pxengine.devtools.viewer.exhibit import kind_of
from pxengine.gpu.platform import has_display
from pxengine.hosts.app import PxApp

MIN_SIDE, MAX_SIDE = 16, 8192


def main(argv: Sequence[str] | None = None) -> int:
    """Run the viewer on `argv`, by default the command line, and return its exit status."""
    return run_command(_parser(), argv, _run)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pxengine view",
        description="Show a scene, theme, font, atlas, sprite sheet, map, model or image, and reload it on each save.",
        epilog="Drag to pan and turn the wheel to zoom. Keys: F fits, 1 is actual size, + and - zoom, Esc quits.",
    )
    add = parser.add_argument
    add("file", metavar="FILE")
    add(
        "--size",
        type=_size,
        default=viewer.SIZE,
        metavar="WxH",
        help="the screen that a scene is laid out for; for other files, the window (default: 1280x720)",
    )
    add("--screenshot", type=picture_path, metavar="PICTURE", help="save a picture of that size, and open no window")
    add("--level", metavar="NAME", help="which level of an LDtk project (default: the first)")
    return parser


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×,]\s*([0-9]{1,9})\s*", text)
    if not match or not all(MIN_SIDE <= int(side) <= MAX_SIDE for side in match.groups()):
        raise argparse.ArgumentTypeError(f"must be like 1920x1080, from {MIN_SIDE} to {MAX_SIDE} a side, not {text!r}")
    return int(match[1]), int(match[2])


def _run(args: argparse.Namespace) -> None:
    file = pinned(args.file)
    kind = kind_of(file)
    if args.level is not None and kind != "map":
        raise PxError(f"--level is for LDtk projects, and {file.name} is not one")
    if args.screenshot and args.screenshot.exists() and file.is_file() and args.screenshot.samefile(str(file)):
        raise PxError(f"the screenshot would overwrite {file.name}; give it another name")
    if args.screenshot and kind == "scene":  # as the game would show it, with nothing around it
        canvas, background = PxCanvas2D(*args.size), viewer.SCREEN_COLOR
        canvas.root.add(viewer.load_checked(file))
    else:
        canvas, background = PxCanvas2D(*_window_size(kind, args.size)), viewer.BACKGROUND
        shown = viewer.Viewer(file, args.size, args.level)
        shown.show_on(canvas)
    canvas.update(0)
    if args.screenshot:
        save_picture(canvas, background, args.screenshot)
        print(f"Saved {args.screenshot}")
        return
    if not has_display():
        raise PxError("there is no display to open a window on; --screenshot FILE.png needs none")
    watch = shown.watch()
    try:
        PxApp(canvas, f"{file.name} - pxengine view", background=background, max_fps=60, controllers=False).run()
    finally:
        watch.stop()


def _window_size(kind: str, size: tuple[int, int]) -> tuple[int, int]:
    """A scene's window has room for it at its actual size, if that is no more than the default."""
    if kind != "scene":
        return size
    return viewer.SIZE[0] + 2 * viewer.MARGIN, viewer.SIZE[1] + 2 * viewer.MARGIN + viewer.BAR_HEIGHT
