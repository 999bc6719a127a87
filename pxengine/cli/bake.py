"""`pxengine bake`, which is also `tools/bake_font.py`."""

from __future__ import annotations

import argparse
import logging
import sys
import time
from typing import TYPE_CHECKING, TextIO

from pxengine.core.errors import PxError, log
from pxengine.fonts.bake import BACKENDS, TYPES, PxBakeResult, bake_font, charsets

if TYPE_CHECKING:
    from collections.abc import Sequence

FAILED, FLAWED, INTERRUPTED = 1, 3, 130  # argparse exits with 2

_EPILOG = """\
examples:
  %(prog)s Inter.ttf -o assets/ui --charset latin-1 --variation wght=700
  %(prog)s Inter.ttf NotoSansJP.otf -o assets/ui --text locales --verify --preview

exit status: 0 baked; 1 failed, and no file changed; 2 bad arguments; 3 baked, but --verify found flaws"""


def _number_or_auto(text: str) -> float | str:
    try:
        return "auto" if text.lower() == "auto" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a number or auto, not {text!r}") from None


def _axes(text: str) -> dict[str, float]:
    try:
        return {tag.strip(): float(value) for tag, value in (item.split("=") for item in text.split(","))}
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected TAG=NUMBER, such as wght=700, not {text!r}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bake_font.py" if sys.argv[0].endswith("bake_font.py") else "pxengine bake",
        usage="%(prog)s FONT [FONT ...] -o STEM [options]",
        description="Bake fonts into a distance-field atlas: STEM.json and STEM.png.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("fonts", nargs="+", metavar="FONT", help="TTF, OTF, TTC, WOFF or WOFF2; later fonts fill the gaps of earlier")
    add("-o", "--output", required=True, metavar="STEM", help="where to write, without a suffix")
    add("-q", "--quiet", action="store_true", help="print only warnings and errors")

    add = parser.add_argument_group("atlas").add_argument
    add("--size", type=_number_or_auto, default=64, metavar="N|auto", help="texels an em (64)")
    add("--pxrange", type=_number_or_auto, default=8, metavar="N|auto", help="distance range in texels (8)")
    add("--type", type=str.lower, choices=TYPES, default="msdf", help="mtsdf adds the true distance, for soft effects")
    add("--page-size", type=int, default=4096, metavar="N", help="the longest side of a page (4096)")
    add("--no-kerning", action="store_true", help="leave out kerning pairs")

    add = parser.add_argument_group("characters", "ASCII, unless any of these is given. They add up.").add_argument
    add("--chars", action="append", metavar="TEXT", help="exactly these characters")
    add("--charset", action="append", metavar="SET", help=f"ranges such as U+0400-04FF, or {', '.join(charsets.NAMES)}")
    add("--charset-file", action="append", default=[], metavar="FILE", help="a charset file of msdf-atlas-gen's")
    add("--text", action="extend", nargs="+", default=[], metavar="FILE", help="text, JSON or PO files, or folders")
    add("--allow-missing", action="store_true", help="bake even if no font has some of them")

    add = parser.add_argument_group("font").add_argument
    add("--variation", type=_axes, action="append", default=[], metavar="TAG=N", help="an axis, such as wght=700")
    add("--instance", metavar="NAME", help="a named instance, such as Bold")
    add("--face", default="0", metavar="N|NAME", help="a face of a collection (0)")

    add = parser.add_argument_group("back end").add_argument
    add("--backend", choices=BACKENDS, default="auto", help="auto takes msdf-atlas-gen if it is found")
    add("--binary", metavar="PATH", help="msdf-atlas-gen; else MSDF_ATLAS_GEN, else the PATH")
    add("--timeout", type=float, default=1800, metavar="SECONDS", help="for msdf-atlas-gen (1800)")

    add = parser.add_argument_group("checks").add_argument
    add("--verify", action="store_true", help="score each glyph against FreeType, and name the worst")
    add("--preview", nargs="?", const=True, default=False, metavar="PNG", help="write a specimen (STEM.preview.png)")
    return parser


def _say(text: str, stream: TextIO, end: str = "\n") -> None:
    """Print, even where the stream's encoding lacks a character."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), end=end, file=stream, flush=True)


class _Console(logging.Handler):
    """Warnings, and the progress of a long bake: a bar on a terminal, an occasional line in a build log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (0.5 if self._terminal else 3)
        self._width = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.clear()
        _say(f"warning: {record.getMessage()}", sys.stderr)

    def progress(self, stage: str, done: int, total: int) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + (0.1 if self._terminal else 5)
        line = f"{stage:<9} [{'#' * (30 * done // max(total, 1)):-<30}] {done:,}/{total:,}"
        if self._terminal:
            _say("\r" + line.ljust(self._width), sys.stderr, end="")
            self._width = len(line)
        else:
            _say(line, sys.stderr)

    def clear(self) -> None:
        if self._width:
            _say(f"\r{' ' * self._width}\r", sys.stderr, end="")
            self._width = 0


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _summary(result: PxBakeResult) -> list[str]:
    lines = []
    for font in result.fonts:
        grid = f", drawn on a pixel grid of {font.pixel_grid} to the em" if font.pixel_grid else ""
        advice = f"recommended --size {font.recommended_size} or more"
        lines.append(f"{font.name}: {font.glyph_count:,} glyphs{grid}; {advice}")
    width, height = result.pages[0]
    lines.append(
        f"Baked {_many(len(result.characters), 'character')} and {_many(result.kerning_pairs, 'kerning pair')} "
        f"at size {result.size:g}, range {result.pxrange:g}, with {result.backend}, "
        f"on {_many(len(result.pages), 'page')} of {width}x{height}"
    )
    if result.scores:
        mean = sum(one.soft_iou for one in result.scores) / len(result.scores)
        worst = sorted(result.scores, key=lambda one: one.soft_iou)[:5]
        listed = ", ".join(f"{charsets.describe([ord(one.char)])} {one.soft_iou:.4f}" for one in worst)
        lines.append(f"Against FreeType at 256 px: mean soft IoU {mean:.4f}; worst {listed}")
    return lines + [f"Wrote {file}" for file in result.files]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the baker on `argv`, by default the command line, and return its exit status."""
    try:
        args = _parser().parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    console = _Console()
    log.addHandler(console)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(2e-4)  # or starting OpenGL would wait 5 ms for the outline threads at every system call
    try:
        return _bake(args, console)
    except (PxError, ValueError) as error:
        console.clear()
        _say(f"error: {error}", sys.stderr)
        return FAILED if isinstance(error, PxError) else 2
    except KeyboardInterrupt:
        console.clear()
        _say("interrupted; the output is whole, as the last finished bake left it", sys.stderr)
        return INTERRUPTED
    finally:
        log.removeHandler(console)
        sys.setswitchinterval(interval)


def _bake(args: argparse.Namespace, console: _Console) -> int:
    result = bake_font(
        args.fonts,
        args.output,
        size=args.size,
        pxrange=args.pxrange,
        type=args.type,
        chars=None if args.chars is None else "".join(args.chars),
        charset=args.charset,
        charset_files=args.charset_file,
        text_files=args.text,
        allow_missing=args.allow_missing,
        face=int(args.face) if args.face.isdecimal() else args.face,
        variations={tag: value for axes in args.variation for tag, value in axes.items()},
        instance=args.instance,
        kerning=not args.no_kerning,
        page_size=args.page_size,
        backend=args.backend,
        binary=args.binary,
        timeout=args.timeout,
        verify=args.verify,
        preview=args.preview,
        progress=None if args.quiet else console.progress,
    )
    console.clear()
    if not args.quiet:
        _say("\n".join(_summary(result)), sys.stdout)
    if result.missing:
        log.warning("left out, for want of a glyph: %s", charsets.describe(map(ord, result.missing)))
    advised = max(font.recommended_size for font in result.fonts)
    if result.size < 0.6 * advised:  # a little under is a fair trade
        log.warning("thin strokes may fray at size %g; --size %d would keep them", result.size, advised)
    if flawed := [ord(one.char) for one in result.scores if one.holes or one.specks]:
        _say(f"error: holes or specks in {charsets.describe(flawed)}; try a larger --size", sys.stderr)
        return FLAWED
    return 0
