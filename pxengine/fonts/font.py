"""`PxMsdfFont`: a font file or a baked atlas, ready to draw with."""

from __future__ import annotations

import functools
import os
import sys
import weakref
from collections.abc import Mapping, Sequence
from importlib import resources
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import Source, locate, pinned
from pxengine.fonts import catalogue, sfnt
from pxengine.fonts.atlas import ATLAS
from pxengine.fonts.baked import PxFontMetrics
from pxengine.fonts.face import FontFile, fold
from pxengine.fonts.features import Features, read_features
from pxengine.fonts.file_glyphs import FileGlyphs
from pxengine.fonts.glyphs import Glyphs

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

DEFAULT_FEATURES = {"tnum": 1, "calt": 0}  # scores don't jitter, and "3x9" stays as typed
_system_fonts: weakref.WeakValueDictionary[tuple[object, ...], PxMsdfFont] = weakref.WeakValueDictionary()


class Origin(NamedTuple):
    """How to get a font again: `PxMsdfFont.load(source, **options)`."""

    source: Traversable
    options: dict[str, Any]


class LoadOptions(TypedDict, total=False):
    """The keywords of `PxMsdfFont.load`."""

    face: int | str | None
    variations: Mapping[str, float] | None
    instance: str | None
    features: Features | None
    image: Source | Sequence[Source] | None
    pxrange: float | None
    font_file: Source | None
    filter: str | None


class PxMsdfFont:
    """A font. Get one from `load`, `default`, `pixel` or `system`; one font serves every size.

    A font file's glyphs are generated when first drawn. Loading and measuring need no OpenGL context.
    """

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a font with PxMsdfFont.load(path), .default(), .pixel() or .system(family)")

    def _start(self, glyphs: Glyphs, features: dict[str, int], origin: Origin) -> PxMsdfFont:
        self.px_glyphs, self.px_features, self.px_origin = glyphs, features, origin
        self.px_file: FontFile | None = glyphs.file if isinstance(glyphs, FileGlyphs) else None
        self._relatives: list[catalogue.Entry] | None = None
        self._styles: dict[tuple[float | None, bool | None], PxMsdfFont | bool] = {}
        return self

    @classmethod
    def load(
        cls,
        source: Source,
        *,
        face: int | str | None = None,
        variations: Mapping[str, float] | None = None,
        instance: str | None = None,
        features: Features | None = None,
        image: Source | Sequence[Source] | None = None,
        pxrange: float | None = None,
        font_file: Source | None = None,
        filter: str | None = None,
    ) -> PxMsdfFont:
        """Load a font file (TTF, OTF, TTC, WOFF, WOFF2) or a baked atlas (msdf-atlas-gen JSON, BMFont).

        `face` picks from a collection, or from an atlas of several fonts, by index or name. For font files,
        `variations` sets axes (`{"wght": 700}`), `instance` picks a named setting of them (`"Bold"`), and `features`
        switches OpenType features (`{"tnum": True}` or `"tnum -calt"`). For atlases, `image` and `pxrange` supply
        what the file omits or has wrong. An atlas keyed by glyph index needs the `font_file` that it was baked from,
        which then takes `face` and the options for font files. `filter="nearest"` keeps the pixels of a plain bitmap
        atlas square when it is enlarged. A file that can't be used raises `PxAssetError`.
        """
        file, switches = locate(source), read_features("features", features)
        nearest = filter is not None and check.choice("filter", filter, ("linear", "nearest")) == "nearest"
        for_files = {"variations": variations, "instance": instance, "features": switches}
        for_atlases = {
            "image": image,
            "pxrange": pxrange,
            "font_file": None if font_file is None else pinned(font_file),
            "filter": filter,
        }
        open_font = functools.partial(
            FontFile.open, face=0 if face is None else face, variations=variations, instance=instance
        )
        glyphs: Glyphs
        if _is_font_file(file):
            _refuse(for_atlases, f"baked atlases, and {file.name} is a font file")
            glyphs = FileGlyphs(open_font(file))
        else:
            from pxengine.fonts.baked_glyphs import BakedGlyphs
            from pxengine.fonts.formats import load_atlas
            from pxengine.fonts.indexed_glyphs import IndexedGlyphs

            if font_file is None:
                glyphs = BakedGlyphs(load_atlas(file, face=face, image=image, pxrange=pxrange), nearest)
                _refuse(for_files, f"font files, and {file.name} is a baked atlas")
            else:
                _refuse({"filter": filter}, "atlases keyed by character")
                baked = load_atlas(file, face=0, image=image, pxrange=pxrange, by_index=True)
                glyphs = IndexedGlyphs(open_font(font_file), baked, file)
        for_files["variations"] = variations and dict(variations)
        options = {"face": face, **for_files, **for_atlases}
        origin = Origin(pinned(file), {name: value for name, value in options.items() if value not in (None, {})})
        return cls.__new__(cls)._start(glyphs, switches, origin)

    @classmethod
    def load_async(cls, source: Source, *, preload: str = "", **options: Unpack[LoadOptions]) -> Future[PxMsdfFont]:
        """`load` on a background thread, then `preload` some text. Errors are raised by the future's `result()`."""
        check.string("preload", preload)
        return _worker().submit(lambda: cls.load(source, **options)._prepare(preload))

    @staticmethod
    @functools.cache
    def default() -> PxMsdfFont:
        """Inter, with digits of equal width. Text that names no font uses it."""
        import fontpkg_inter

        return PxMsdfFont.load(fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf", features=DEFAULT_FEATURES)

    @staticmethod
    @functools.cache
    def pixel() -> PxMsdfFont:
        """The engine's own pixel font (Latin-1). Its pixels are whole at multiples of size 8."""
        return PxMsdfFont.load(resources.files("pxengine.fonts") / "data" / "pixel.json")

    @staticmethod
    def system(family: str, weight: float | None = None, italic: bool | None = None) -> PxMsdfFont:
        """The installed face of `family` nearest to `weight` (400 is regular, 700 bold) and `italic`.

        A face's full name, such as `"DejaVu Sans Bold"`, works too. If there is none, it raises `PxAssetError`.
        """
        name = fold(check.string("family", family))
        weight, italic = _check_style(weight, italic)
        everything = catalogue.installed()
        found = [e for e in everything if fold(e.family) == name] or [e for e in everything if name in e.aliases]
        if not found:
            hint = suggest(family, {entry.family for entry in everything})
            raise PxAssetError(family, f"no installed font has this family name{hint}")
        weight, italic = weight or 400, bool(italic)
        entry = catalogue.best(found, weight, italic)
        return installed_font(entry, entry.nearest(weight, italic)[2])

    @staticmethod
    def configure_atlas(*, page_size: int | None = None, budget: int | None = None) -> None:
        """Size the glyph atlas that all fonts share; it can be changed at any time.

        `page_size` is the side of a page in texels (1024 at first). Once the pages take `budget` bytes (64 MiB at
        first), glyphs that no text uses make way for new ones. Glyphs in use are kept even past the budget.
        """
        ATLAS.configure(
            ATLAS.page_size if page_size is None else check.integer("page_size", page_size, 64, 8192),
            ATLAS.budget if budget is None else check.integer("budget", budget, 0, 1 << 40),
        )

    @property
    def name(self) -> str:
        """Family and style, such as `"Inter Bold"`."""
        return self.px_glyphs.name

    @property
    def metrics(self) -> PxFontMetrics:
        """Line height, ascender and other vertical measures, in ems."""
        return self.px_glyphs.metrics

    def has(self, text: str) -> bool:
        """Whether the font has a glyph for every character of `text`. See also `PxTextBlock.missing`."""
        return bool(self.px_glyphs.lookup(np.array([ord(c) for c in check.string("text", text)], np.intp)).all())

    def styled(self, weight: float | None = None, italic: bool | None = None) -> PxMsdfFont | None:
        """A real face or axis setting of the same family, or None if there is none. What is left out stays as it is.

        Other faces are sought among the installed fonts for a `system` font, and otherwise beside the font's file.
        """
        key = _check_style(weight, italic)
        if key not in self._styles:
            found = self._find_style(*key)
            # A font that held itself would keep its atlas room until the cycle collector came by.
            self._styles[key] = found is self if found is None or found is self else found
        known = self._styles[key]
        return known if isinstance(known, PxMsdfFont) else self if known else None

    def preload(self, text: str) -> Future[PxMsdfFont]:
        """Prepare the glyphs of `text` on a background thread. The first draw after that puts them in the atlas."""
        return _worker().submit(self._prepare, check.string("text", text))

    # A font never changes and owns room in the atlas, so a copy is the font itself.
    def __copy__(self) -> PxMsdfFont:
        return self

    def __deepcopy__(self, memo: object) -> PxMsdfFont:
        return self

    def __repr__(self) -> str:
        return f"<PxMsdfFont {self.name!r}{'' if self.px_file else ', baked'}>"

    def _prepare(self, text: str) -> PxMsdfFont:
        local, glyphs = self.px_glyphs.prepare(text, self.px_features), weakref.ref(self.px_glyphs)

        def install() -> None:
            if alive := glyphs():
                alive.install(local)

        ATLAS.at_next_flush(install)
        return self

    def _find_style(self, weight: float | None, italic: bool | None) -> PxMsdfFont | None:
        file = self.px_file
        if file is None:
            return self if (weight or 400) < 600 and not italic else None
        source = self.px_origin.options.get("font_file", self.px_origin.source)
        own = entry = catalogue.Entry.of(source, file.index, file.hb_font)
        weight, italic = weight or own.weight, own.italic if italic is None else italic
        if own.nearest(weight, italic)[:2] != (weight, italic):
            if self._relatives is None:
                self._relatives = catalogue.siblings(own.file)
            family = [e for e in self._relatives if fold(e.family) == fold(own.family)]
            entry = catalogue.best([own, *family], weight, italic, own.width)
        got_weight, got_italic, axes = entry.nearest(weight, italic)
        if got_italic != italic or (got_weight >= 600) != (weight >= 600):
            return None
        if (got_weight, got_italic) == (own.weight, own.italic):
            return self
        ranges = entry.axes
        kept = {
            tag: min(max(at, ranges[tag][0]), ranges[tag][1]) for tag, at in file.variations.items() if tag in ranges
        }
        options: dict[str, Any] = {"face": entry.index, "variations": kept | axes, "features": self.px_features}
        if entry is own:
            glyphs, origin = FileGlyphs(file.varied(axes)), Origin(own.file, options)
            font = PxMsdfFont.__new__(PxMsdfFont)._start(glyphs, self.px_features, origin)
        else:
            font = PxMsdfFont.load(entry.file, **options)
        font._relatives = self._relatives
        return font


def installed_font(entry: catalogue.Entry, axes: dict[str, float]) -> PxMsdfFont:
    """An installed face. Callers share it for as long as any of them holds it."""
    key = (entry, *sorted(axes.items()))
    font = _system_fonts.get(key)
    if font is None:
        font = _system_fonts[key] = PxMsdfFont.load(entry.file, face=entry.index, variations=axes)
        font._relatives = catalogue.installed()
    return font


@functools.cache
def _worker() -> ThreadPoolExecutor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, thread_name_prefix="pxengine-fonts")


def _end_worker() -> None:
    """A forked child has no other threads: it would wait for ever for this one's jobs, and for the locks it held."""
    if _worker.cache_info().currsize:
        worker = _worker()
        _worker.cache_clear()
        worker.shutdown()


if sys.platform != "win32":
    os.register_at_fork(before=_end_worker)


def _is_font_file(file: Traversable) -> bool:
    """By content. A file that is named like a font and is no atlas counts too, so that its error speaks of fonts."""
    try:
        if not file.is_file():
            return True
        with file.open("rb") as stream:
            start = stream.read(64)
    except (OSError, ValueError):
        return True
    like_atlas = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"info", b"BMF", b"<font"))
    return sfnt.is_font(start) or (file.name.lower().endswith(sfnt.SUFFIXES) and not like_atlas)


def _refuse(options: Mapping[str, object], why: str) -> None:
    for name, value in options.items():
        if value is not None and value != {}:
            raise ValueError(f"{name}= is for {why}")


def _check_style(weight: float | None, italic: bool | None) -> tuple[float | None, bool | None]:
    return (
        None if weight is None else check.number("weight", weight, 1, 1000),
        None if italic is None else check.flag("italic", italic),
    )
