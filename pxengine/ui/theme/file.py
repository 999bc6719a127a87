"""Reading a theme file: TOML, in which fonts and skins are the names of files."""

from __future__ import annotations

from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import find_beside, read_text
from pxengine.core.reader import Field, TomlFile
from pxengine.fonts.font import PxMsdfFont
from pxengine.images.image import PxImage
from pxengine.ui.theme.rules import ROOT_STYLE, at, table
from pxengine.ui.theme.style import STATES
from pxengine.vectors.svg import PxSvg, is_svg

VERSION = 1
MAX_BYTES = 1 << 20
MAX_NESTING = 16
BUILT_IN = ("dark", "light", "pixel")
_KEYS = ("version", "name", "extends", "font", "font_size", "locale_fonts", "transition", "colors", "styles")
# TOML has no None, so these take "none".
_OPTIONAL = ("gradient", "skin", "nine_slice", "font_weight", "language", "max_lines", "min_font_size", "text_gradient")


class Contents(NamedTuple):
    name: str
    base: str | Traversable  # one of `BUILT_IN`, or another file
    colors: Any
    styles: dict[str, Any]
    transition: Any
    root: Field


def file_error(root: Field, error: Exception) -> PxAssetError:
    """From the error of a check whose message starts with its place."""
    place, _, cause = str(error).partition(": ")
    field = root
    while place:  # the names of styles and colours may hold dots themselves
        keys = field.value if isinstance(field.value, dict) else ()
        key = max((key for key in keys if f"{place}.".startswith(f"{key}.")), key=len, default=place.split(".")[0])
        field, place = field.holding(field.value[key] if key in keys else None, key), place[len(key) + 1 :]
    return field.error(cause)


def read(file: Traversable) -> Contents:
    root = TomlFile(file, read_text(file, MAX_BYTES), MAX_NESTING)
    try:
        return _Reader(file).contents(root)
    except (TypeError, ValueError) as error:
        raise file_error(root, error) from None


class _Reader:
    def __init__(self, file: Traversable) -> None:
        self._file = file
        self._loaded: dict[tuple[str, ...], Any] = {}  # so that states which name one file share its image

    def contents(self, root: Field) -> Contents:
        data = root.table()
        version = data.get("version")
        if type(version) is not int or version != VERSION:
            found = f"this is version {version!r}" if "version" in data else "it is missing"
            raise ValueError(f"version: {found}; this release reads theme files that start with `version = {VERSION}`")
        root.only(_KEYS, "a theme has no key")
        name = root.get("name", self._file.name.rpartition(".")[0] or self._file.name).text()
        base = data.get("extends", "dark")
        with at("extends"):
            base = self._built_in(base, BUILT_IN) or self._find(base, BUILT_IN)
        given = table("styles", data.get("styles", {}))
        styles = {key: self._style(f"styles.{key}.", table(f"styles.{key}", style)) for key, style in given.items()}
        text = self._style("", {key: data[key] for key in ("font", "font_size", "locale_fonts") if key in data})
        styles[ROOT_STYLE] = text | styles.get(ROOT_STYLE, {})
        return Contents(name, base, data.get("colors", {}), styles, data.get("transition"), root)

    def _style(self, prefix: str, given: Any) -> dict[str, Any]:
        style = dict(given)
        for key, value in given.items():
            if key in STATES and isinstance(value, dict) and prefix.count(".") < 8:
                style[key] = self._style(f"{prefix}{key}.", value)
                continue
            if key == "states" and isinstance(value, dict) and prefix.count(".") < 8:
                place = f"{prefix}{key}."
                style[key] = {name: self._style(f"{place}{name}.", table(place + name, v)) for name, v in value.items()}
                continue
            with at(prefix + key):
                if key in _OPTIONAL and self._built_in(value, ("none",)):
                    style[key] = None
                elif key == "font":
                    style[key] = self._chain(value)
                elif key == "locale_fonts" and isinstance(value, dict):
                    style[key] = {tag: self._chain(each) for tag, each in value.items()}
                elif key == "skin":
                    style[key] = self._skin(value)
                elif key in ("fonts", "images") and isinstance(value, dict):
                    load = self._font if key == "fonts" else self._picture
                    style[key] = {name: load(each) for name, each in value.items()}
        return style

    @staticmethod
    def _built_in(value: Any, names: tuple[str, ...]) -> str | None:
        return name if isinstance(value, str) and (name := value.strip().lower()) in names else None

    def _find(self, reference: Any, names: tuple[str, ...] = ()) -> Traversable:
        if not isinstance(reference, str):
            raise TypeError(f"must be the name of a file, not {reference!r}")
        found = find_beside(self._file, reference)
        if found is None:
            raise ValueError(f"there is no file {reference!r} beside the theme{suggest(reference, names)}")
        return found

    def _once(self, load: Any, file: Traversable, **options: Any) -> Any:
        if (key := (repr(load), str(file), repr(options))) not in self._loaded:
            try:
                self._loaded[key] = load(file, **options)
            except PxAssetError as error:
                raise ValueError(str(error)) from None
        return self._loaded[key]

    def _chain(self, value: Any) -> list[Any]:
        return [self._font(each) for each in (value if isinstance(value, list) else [value])]

    def _font(self, reference: Any) -> Any:
        if name := self._built_in(reference, ("default", "pixel")):
            return getattr(PxMsdfFont, name)()
        return self._once(PxMsdfFont.load, self._find(reference, ("default", "pixel")))

    def _picture(self, value: Any) -> Any:
        return self._once(PxSvg, self._find(value)) if is_svg(value) else self._skin(value)

    def _skin(self, value: Any) -> Any:
        options = dict(value) if isinstance(value, dict) else {"file": value}
        for key in options:
            if key not in ("file", "filter"):
                raise ValueError(
                    f"a skin has a `file` and a `filter`, but no {key!r}{suggest(key, ('file', 'filter'))}"
                )
        return self._once(PxImage, self._find(options.pop("file", None)), **options)
