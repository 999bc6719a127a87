"""`bake_font`: choose characters, draw them with either back end, pack, and write everything or nothing."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pxengine.core import check
from pxengine.core.errors import PxAssetError, PxError, log
from pxengine.core.files import Source, locate, parse_json, read_text, reporting_reads
from pxengine.core.reader import Field
from pxengine.core.saving import write_files
from pxengine.fonts.bake import binary as external
from pxengine.fonts.bake import chain, draw, pages, review
from pxengine.fonts.bake import kerning as kern
from pxengine.fonts.bake.charsets import Request
from pxengine.fonts.bake.survey import PxFontSurvey, open_freetype, recommended_range, survey
from pxengine.fonts.baked import BAKED_GLYPH, KERNING_PAIR, BakedAtlas
from pxengine.fonts.formats.table import MAX_BYTES, MAX_PAGES, MAX_PAIRS, visible
from pxengine.fonts.records import MSDF, MTSDF
from pxengine.images.pixels import encode_png

BACKENDS = ("auto", external.NAME, "builtin")
TYPES = ("msdf", "mtsdf")

_LARGE_PAGE = 8 << 20  # bytes
_Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class PxBakeResult:
    """What `bake_font` wrote and found."""

    files: list[Path]
    """The JSON, then each page's PNG, then the preview if there is one."""
    missing: list[str]
    """The characters asked for that no font has, in code point order."""
    characters: str
    """The characters in the atlas."""
    backend: str
    """`"builtin"` or `"msdf-atlas-gen"`."""
    size: float
    """Texels an em."""
    pxrange: float
    """The distance range in texels."""
    pages: list[tuple[int, int]]
    """Each page's width and height."""
    kerning_pairs: int
    """How many pairs are kerned."""
    fonts: list[PxFontSurvey]
    """What was found in each font."""
    scores: list[review.PxGlyphScore]
    """With `verify`, each glyph's score against FreeType, worst first."""


def bake_font(
    font: Source | Sequence[Source],
    stem: str | os.PathLike[str],
    *,
    size: float | Literal["auto"] = 64,
    pxrange: float | Literal["auto"] = 8,
    type: str = "msdf",
    chars: str | None = None,
    charset: str | Iterable[str] | None = None,
    charset_files: Source | Iterable[Source] = (),
    text_files: Source | Iterable[Source] = (),
    allow_missing: bool = False,
    face: int | str | None = None,
    variations: Mapping[str, float] | None = None,
    instance: str | None = None,
    kerning: bool = True,
    page_size: int = 4096,
    backend: str = "auto",
    binary: str | os.PathLike[str] | None = None,
    timeout: float = 1800,
    verify: bool = False,
    preview: bool | str | os.PathLike[str] = False,
    progress: Callable[[str, int, int], None] | None = None,
) -> PxBakeResult:
    """Bake a font file, or a chain of them, into `stem.json` and `stem.png`. A failed bake changes no file.

    `size` is texels an em (4 to 1024) and `pxrange` the distance range in texels (1 to 256); `"auto"` takes either
    from the font. `type` is `"msdf"`, or `"mtsdf"` to add the true distance that soft effects use.

    The characters are ASCII, or all those in `chars`, `charset` (names such as `"latin-1"`, ranges such as
    `"U+0400-04FF"`), `charset_files` (msdf-atlas-gen's syntax) and `text_files` (plain text, JSON or PO). One that is
    named and that no font has raises `PxAssetError`, unless `allow_missing`.

    `face`, `variations` and `instance` are as in `PxMsdfFont.load`. Glyphs that overflow a page of `page_size` texels
    a side go to `stem.0.png`, `stem.1.png` and so on.

    `backend` is `"builtin"`, `"msdf-atlas-gen"`, or `"auto"` for that program if `binary`, `MSDF_ATLAS_GEN` or the
    PATH has it; it gets `timeout` seconds. `verify` fills the result's `scores`. `preview` writes a specimen, to
    `stem.preview.png` or the path given. `progress(stage, done, total)` is called as the work goes on.
    """
    texels = None if size == "auto" else check.number("size", size, 4, 1024)
    spread = None if pxrange == "auto" else check.number("pxrange", pxrange, 1, 256)
    kind = check.choice("type", type, TYPES)
    page_size = check.integer("page_size", page_size, 16, 8192)
    timeout = check.positive("timeout", timeout, 1e6)
    for name, value in (("allow_missing", allow_missing), ("kerning", kerning), ("verify", verify)):
        check.flag(name, value)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of (stage, done, total), not {progress!r}")
    report = progress or (lambda stage, done, total: None)
    json_file = _json_path(stem)
    preview_file = _preview_path(preview, json_file)
    if not (sources := _several(font)):
        raise ValueError("font must be a font file or a list of them, not an empty list")
    inputs: list[Traversable] = []
    with reporting_reads(inputs.append):
        request = _request(chars, charset, charset_files, text_files)
    _spare(inputs, json_file)
    program = _choose_program(check.choice("backend", backend, BACKENDS), binary, timeout)

    links = chain.open_chain(sources, face or 0, variations, instance)
    missing = chain.assign(links, request, partial(report, "outlines"))
    chain.check_coverage(links, request, missing, allow_missing)
    surveys = [survey(link.font, list(link.outlines)) for link in links]
    texels = texels or float(max(found.recommended_size for found in surveys))
    spread = spread or float(recommended_range(texels))
    if scripts := kern.scripts_that_need_shaping(code for link in links for code in link.gids):
        log.warning(
            "A baked atlas can't shape text, so %s will draw as loose letters. "
            "Ship the font file and load that with PxMsdfFont.load.",
            " and ".join(scripts),
        )

    settings = pages.Settings(kind, texels, spread)
    draw.check_size(links, settings, page_size)
    pairs = _kerning(links, partial(report, "kerning")) if kerning else []
    sprites = draw.draw(links, surveys, settings, program, timeout, partial(report, "glyphs"))
    atlas = _assemble(links, sprites, pairs, page_size, MTSDF if kind == "mtsdf" else MSDF, spread / texels)

    # The JSON is replaced first: it holds its pictures' checksums, so a bake that is killed midway is found out.
    contents = {json_file: pages.to_json(atlas, texels, spread)}
    for file, page in zip(_page_paths(json_file, len(atlas.pages)), atlas.pages, strict=True):
        contents[file] = encode_png(page if kind == "mtsdf" else page[..., :3], quickly=page.size > _LARGE_PAGE)
    if preview_file is not None:
        if preview_file.resolve() in {file.resolve() for file in contents}:
            raise ValueError(f"preview must not be {preview_file}, which is part of the atlas")
        contents[preview_file] = encode_png(review.specimen(atlas))
    scores = _verify(atlas, links, partial(report, "verifying")) if verify else []
    _write(json_file, contents)
    return PxBakeResult(
        files=list(contents),
        missing=[chr(code) for code in sorted(missing)],
        characters="".join(map(chr, atlas.glyphs["codepoint"])),
        backend="builtin" if program is None else external.NAME,
        size=texels,
        pxrange=spread,
        pages=[(page.shape[1], page.shape[0]) for page in atlas.pages],
        kerning_pairs=len(pairs),
        fonts=surveys,
        scores=scores,
    )


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]


def _json_path(stem: str | os.PathLike[str]) -> Path:
    if not isinstance(stem, (str, os.PathLike)):
        raise TypeError(f"stem must be a path such as 'out/ui', not {stem!r}")
    path = Path(os.path.expanduser(stem))
    if os.fspath(stem).endswith(("/", os.sep)) or path.name in ("", ".."):
        raise ValueError(f"stem must end in a name, as {str(path / 'ui')!r} does; {os.fspath(stem)!r} is a folder")
    return path.with_name((path.stem if path.suffix.lower() in (".json", ".png") else path.name) + ".json")


def _page_paths(json_file: Path, count: int) -> list[Path]:
    return [json_file.with_suffix(".png" if count == 1 else f".{page}.png") for page in range(count)]


def _preview_path(preview: bool | str | os.PathLike[str] | None, json_file: Path) -> Path | None:
    if isinstance(preview, (str, os.PathLike)):
        if Path(preview).suffix.lower() != ".png":
            raise ValueError(f"preview must be a .png file, not {os.fspath(preview)!r}")
        return Path(os.path.expanduser(preview))
    return json_file.with_suffix(".preview.png") if preview is not None and check.flag("preview", preview) else None


def _request(chars: str | None, charset: Any, charset_files: Any, text_files: Any) -> Request:
    request = Request()
    specs = [] if charset is None else [check.string("charset", spec) for spec in _several(charset)]
    charset_files, text_files = ([locate(file) for file in _several(files)] for files in (charset_files, text_files))
    if chars is not None:
        request.add_chars(check.string("chars", chars))
    elif not (specs or charset_files or text_files):
        specs = ["ascii"]
    for spec in specs:
        request.add_sets(spec)
    for file in charset_files:
        request.add_charset_file(file)
    for file in text_files:
        request.add_text_file(file)
    if not (request.everything or request.wanted()):
        raise ValueError("no characters were asked for")
    return request


def _spare(inputs: Sequence[Traversable], json_file: Path) -> None:
    """Refuse to write over a file that the characters came from, unless it is an earlier bake."""
    paths = [file for file in inputs if isinstance(file, Path)]
    if os.path.exists(json_file) and any(map(json_file.samefile, paths)) and not _earlier_pages(json_file):
        raise ValueError(f"the atlas would replace {json_file}, which the characters are read from; give another stem")


def _choose_program(backend: str, given: str | os.PathLike[str] | None, timeout: float) -> str | None:
    """The msdf-atlas-gen to run, or None for the built-in generator."""
    if backend == "builtin":
        return None
    named = external.named(given)
    program = named or external.on_path()
    if program is None:
        if backend == "auto":
            return None
        raise PxError(
            f"{external.NAME} is not on the PATH. Name it in {external.VARIABLE} or with --binary, "
            "or use --backend builtin, which needs no other program."
        )
    try:
        external.check_version(program, timeout)
    except PxError as error:
        if named or backend != "auto":
            raise
        log.warning("Using the built-in generator, because %s", error)
        return None
    return program


def _kerning(links: Sequence[chain.Link], progress: _Progress) -> list[tuple[int, int, float]]:
    pairs = [pair for link in links for pair in kern.pairs(link.font, link.gids, progress)]
    if len(pairs) > MAX_PAIRS:
        raise ValueError(f"{len(pairs):,} kerning pairs are over the limit of {MAX_PAIRS:,}; bake fewer characters")
    return pairs


def _assemble(
    links: Sequence[chain.Link],
    sprites: Sequence[pages.Sprite],
    pairs: list[tuple[int, int, float]],
    page_size: int,
    mode: int,
    range_ems: float,
) -> BakedAtlas:
    """`sprites` are in the order of the links' outlines. Characters that share a glyph share its box."""
    pictures, places = pages.pack(sprites, page_size)
    for picture in pictures if mode == MSDF else ():
        picture[..., 3] = 255  # as it will load
    placed = iter(zip(sprites, places, strict=True))
    blank = (0.0,) * 4, (0.0,) * 4, 0
    rows = []
    for link in links:
        boxes = {}
        for gid in link.outlines:
            sprite, (page, x, y) = next(placed)
            height, width = sprite.pixels.shape[:2]
            boxes[gid] = sprite.plane, (x + 0.5, y + 0.5, x + width - 0.5, y + height - 0.5), page
        for code, gid in link.gids.items():
            advance = link.font.hb_font.get_glyph_h_advance(gid) / link.font.upem
            rows.append((code, gid, advance, *boxes.get(gid, blank)))
    glyphs = np.array(sorted(rows), BAKED_GLYPH)
    kerning = np.array(pairs, KERNING_PAIR)
    for side in ("left", "right"):
        kerning[side] = glyphs["codepoint"].searchsorted(kerning[side])
    first = links[0].font
    return BakedAtlas(first.name, first.metrics, pictures, mode, range_ems, 0.5, glyphs, kerning)


def _verify(atlas: BakedAtlas, links: Sequence[chain.Link], progress: _Progress) -> list[review.PxGlyphScore]:
    faces = {}
    for link in links:
        faces.update(dict.fromkeys(link.gids, open_freetype(link.font)))
    scores, shown = [], visible(atlas.glyphs)
    for glyph in shown:
        scores.append(review.score(atlas, glyph, faces[glyph["codepoint"]], int(glyph["index"])))
        progress(len(scores), len(shown))
    return sorted(scores, key=lambda one: (-one.holes - one.specks, one.soft_iou))


def _earlier_pages(json_file: Path) -> list[Path]:
    """The pictures of the atlas that this baker left there, if it did."""
    try:
        before = Field(json_file, parse_json(read_text(json_file, MAX_BYTES), json_file))
        return _page_paths(json_file, before["pxengine"]["pages"].whole(1, MAX_PAGES))
    except PxAssetError:
        return []


def _write(json_file: Path, contents: Mapping[Path, bytes]) -> None:
    if len(contents[json_file]) > MAX_BYTES:
        raise ValueError(f"the JSON would be over the limit of {MAX_BYTES:,} bytes; bake fewer characters")
    earlier = _earlier_pages(json_file)
    try:
        write_files(contents)
    except OSError as error:
        raise PxAssetError(json_file, f"the atlas can't be written, so no file was changed: {error}") from error
    for page in earlier:  # pages of our own earlier bake that this one has no use for
        if page not in contents:
            with contextlib.suppress(OSError):
                page.unlink()
