"""The msdf-atlas-gen back end.

The program never sees the user's font. It gets a small static TrueType font of the wanted outlines, overlaps removed,
which sidesteps its seams, its silent handling of axis tags, and its blindness to collections and WOFF2. Only its tiles
are kept: packing, metrics and kerning are ours, whichever back end draws.
"""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pxengine.core.errors import PxAssetError, PxError
from pxengine.core.files import parse_json, read_text
from pxengine.core.reader import Field
from pxengine.fonts.bake.pages import Settings, Sprite
from pxengine.fonts.formats import atlas_gen, probe

NAME = "msdf-atlas-gen"
VARIABLE = "MSDF_ATLAS_GEN"

_OLDEST = (1, 3)  # the first with -pxalign and padding
_BATCH_TEXELS = 2_000_000  # a run's worth, so that progress moves and its one page stays small
_EXTENT = 16000  # outlines are scaled to fill TrueType's integer coordinates, so rounding loses nothing


def named(given: str | os.PathLike[str] | None) -> str | None:
    """The program that the user named, by argument or environment, if any. It must exist."""
    name = os.fspath(given) if given is not None else os.environ.get(VARIABLE)
    if not name:
        return None
    path = os.path.expanduser(name.strip().strip('"'))
    found = shutil.which(NAME, path=path) if os.path.isdir(path) else shutil.which(path)
    found = found or shutil.which(os.path.abspath(path))
    if found is None:
        raise PxError(f"{name}{f' (from {VARIABLE})' if given is None else ''} is not a program that can be run")
    return os.path.abspath(found)


def on_path() -> str | None:
    """The program, if it is installed."""
    found = shutil.which(NAME)
    return found and os.path.abspath(found)


def check_version(program: str, timeout: float) -> None:
    """Refuse a version that would ignore our settings."""
    with _scratch() as folder:
        said = _run([program, "-version"], folder, min(timeout, 30), check=False)
    match = re.search(r"atlas\D*?v(\d+)\.(\d+)", said, re.IGNORECASE)
    if match is None or (int(match[1]), int(match[2])) < _OLDEST:
        raise PxError(f"{program} is not {NAME} {_OLDEST[0]}.{_OLDEST[1]} or later; it says: {_tail(said)}")


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    try:  # after a time-out a wrapper's child may still hold the folder, and that must not hide the cause
        with tempfile.TemporaryDirectory(prefix="pxengine-bake-", ignore_cleanup_errors=True) as name:
            yield Path(name)
    except OSError as error:
        raise PxError(f"{NAME}'s temporary files can't be written: {error.strerror or error}") from error


def _tail(output: str) -> str:
    return " | ".join(output.strip().splitlines()[-4:])[-400:] or "nothing"


def _run(command: list[str], folder: Path, timeout: float, *, check: bool = True) -> str:
    """Run the program and return all that it printed. It reports success on stderr too, so that means nothing."""
    with tempfile.TemporaryFile() as log:  # not a pipe, which a wrapper's child could hold open past the time-out
        try:
            done = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=timeout
            )
        except subprocess.TimeoutExpired:
            raise PxError(
                f"{command[0]} timed out: it did not finish in time; raise the time-out, or use the builtin back end"
            ) from None
        except OSError as error:
            raise PxError(f"{command[0]} can't be run: {error.strerror or error}") from error
        log.seek(0)
        said = log.read(1 << 20).decode(errors="replace")
    if check and done.returncode < 0:
        raise PxError(f"{command[0]} was stopped by a signal: {signal.strsignal(-done.returncode)}")
    if check and done.returncode:
        raise PxError(f"{command[0]} failed with status {done.returncode}: {_tail(said)}")
    # It goes on without a setting that it doesn't know. One that can't turn the scanline pass off has none.
    if check and (ignored := re.search(r"Unknown setting(?!.*-noscanline).*", said)):
        raise PxError(f"{command[0]} ignored a setting: {ignored[0].strip()}")
    return said


def draw(
    program: str,
    outlines: Sequence[Any],
    upem: int,
    settings: Settings,
    deadline: float,
    progress: Callable[[int, int], None],
) -> list[Sprite]:
    """A sprite for each outline, of which none may be blank. `deadline` is on the monotonic clock."""
    kind, size, pxrange, padding = settings
    batch = max(1, int(_BATCH_TEXELS / (size + pxrange) ** 2))
    sprites: list[Sprite] = []
    for start in range(0, len(outlines), batch):
        some = outlines[start : start + batch]
        with _scratch() as folder:
            # Plain relative names: on Windows the program can't open a path outside the code page.
            _write_font(some, upem, folder / "in.ttf")
            (folder / "in.txt").write_text(f"[0x1, {len(some):#x}]\n", encoding="ascii")
            command = [program, "-font", "in.ttf", "-glyphset", "in.txt", "-type", kind, "-size", f"{size:.12g}"]
            command += ["-pxrange", f"{pxrange:.12g}", "-pxalign", "off"]
            command += ["-pxpadding", f"{padding:g}", "-outerpxpadding", "1"]
            command += ["-nooverlap", "-noscanline", "-nokerning"]  # outlines are clean; the scanline leaves holes
            command += ["-format", "png", "-imageout", "out.png", "-json", "out.json"]
            _run(command, folder, max(deadline - time.monotonic(), 0.001))
            try:
                sprites += _read_sprites(folder / "out.json", len(some), (kind, size, pxrange))
            except PxAssetError as error:
                cause = str(error).replace(f"{folder}{os.sep}", "")
                raise PxError(f"{program} wrote a bad atlas: {cause}") from error
        progress(len(sprites), len(outlines))
    return sprites


def _write_font(outlines: Sequence[Any], upem: int, file: Path) -> None:
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    reach = max(max(map(abs, path.controlPointBounds)) / upem for path in outlines)
    em = max(16, int(_EXTENT / max(reach, 1)))
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    for n, path in enumerate(outlines, 1):
        pen = TTGlyphPen(None)
        quadratic = Cu2QuPen(pen, max_err=em / 8000, reverse_direction=not path.clockwise)
        path.draw(TransformPen(quadratic, (em / upem, 0, 0, em / upem, 0, 0)))
        glyphs[f"g{n}"] = pen.glyph()
    builder = FontBuilder(em)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    # FreeType moves an outline until its left edge is at the side bearing.
    builder.setupHorizontalMetrics({name: (em, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()})
    builder.setupHorizontalHeader(ascent=em, descent=0)
    builder.setupNameTable({"familyName": "Outlines", "styleName": "Regular"})
    builder.setupPost(keepGlyphNames=False)
    builder.save(file)


def _read_sprites(file: Path, count: int, asked: tuple[str, float, float]) -> list[Sprite]:
    """Status 0 proves little, so hold what was written against what was asked."""
    root = Field(file, parse_json(read_text(file), file))
    head = root["atlas"].required()
    got = head["type"].text(), head["size"].number(), head["distanceRange"].number()
    if got[0] != asked[0] or abs(got[1] - asked[1]) + abs(got[2] - asked[2]) > 1e-6:
        raise head.error(f"its type, size and range are {got}, not {asked}")
    atlas = atlas_gen.read(root, None, None, None)
    drawn = {int(glyph["index"]): glyph for glyph in atlas.glyphs if glyph["atlas"][2] > 0}
    if lost := [index for index in range(1, count + 1) if index not in drawn]:
        raise PxAssetError(file, f"{len(lost)} of {count} glyphs are missing")
    if any((glyph["atlas"] % 1 != 0.5).any() for glyph in drawn.values()):
        raise PxAssetError(file, "its boxes do not run from texel centre to texel centre")
    return [
        Sprite(probe.tile_of(atlas.pages, drawn[n]), tuple(drawn[n]["plane"].tolist())) for n in range(1, count + 1)
    ]
