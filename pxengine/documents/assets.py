"""The fonts, images, sheets, models, effects, materials and themes that a scene file names."""

from __future__ import annotations

import inspect
import reprlib
from collections.abc import Callable, Collection, Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import pxengine as px
from pxengine.core import check, files
from pxengine.core.errors import nearest
from pxengine.documents.constants import Constants
from pxengine.documents.document import ASSET_SECTIONS, Document
from pxengine.documents.reload.sources import Loaded

MAX_ASSETS = 2_000
_TEXT = ("file", "system", "source", "kind")
_IN_THEMES = {"base": "themes", "font": "fonts", "skin": "images"}
_TABLES_IN_THEMES = {"locale_fonts": "fonts", "fonts": "fonts", "images": "images"}
_OWN_CUT = ("pivot", "nine_slice", "scale")


def _only(what: str, table: dict[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise ValueError(f"{what} has no option {reprlib.repr(key)}{nearest(key, known)}")


def call(what: str, function: Callable[..., Any], table: dict[str, Any], *given: Any) -> Any:
    """`function(*given, **table)`, with a clear error for a key that it doesn't take."""
    _only(what, table, list(inspect.signature(function).parameters)[len(given) :])
    return function(*given, **table)


class Library:
    """Turns a name, a path or a table into the thing itself. Equal requests give one object."""

    def __init__(self, document: Document, constants: Constants, loaded: Loaded) -> None:
        self._document, self._constants, self._loaded = document, constants, loaded
        self._declared = {section: document.section(section) for section in ASSET_SECTIONS}
        self._named: dict[tuple[str, str], Any] = {}
        self._open: list[tuple[str, str]] = []
        self._asked: set[tuple[str, str]] = set()
        for section, entries in self._declared.items():
            for name in entries:
                self.get(section, name)

    def get(self, section: str, value: Any) -> Any:
        """`section` is the kind of thing: one of the file's sections, such as "fonts"."""
        key = (section, value if isinstance(value, str) else "")
        if not isinstance(value, str) or value not in self._declared[section] or self._open[-1:] == [key]:
            return self._make(section, value)  # inside its own entry, a name is a file or is built in
        if key in self._open or len(self._open) > 16:
            raise ValueError(f"these refer to each other without end: {' > '.join(name for _, name in self._open)}")
        if key not in self._named:
            self._open.append(key)
            with self._document.at(key):
                scope = None if section == "themes" else self._constants.scope  # there, $name is of the palette
                entry = self._constants.fill(self._declared[section][value], scope, key)
                self._named[key] = self.get(section, entry)
            self._open.pop()
        return self._named[key]

    def _make(self, section: str, value: Any) -> Any:
        if isinstance(value, list) and section == "fonts":
            fonts = [self.get(section, item) for item in value]
            chain = dict.fromkeys(font for item in fonts for font in (item if isinstance(item, tuple) else [item]))
            return tuple(chain)
        if isinstance(value, str):
            value = self._spelled_out(section, value)
        if not isinstance(value, dict):
            raise TypeError(f"one of the {section} is a name, a path or a table, not {reprlib.repr(value)}")
        for key in value.keys() & _TEXT:
            check.string(key, value[key])
        return self.cached(section, value, getattr(self, f"_{section[:-1]}"))

    def cached(self, section: str, table: dict[str, Any], make: Callable[[dict[str, Any]], Any]) -> Any:
        """`make(table)`, unless it was made before from files that haven't changed."""
        parts: object = self.get("sheets", table["sheet"]) if "sheet" in table else None
        if section == "themes":
            parts = tuple(_leaves(self._with_assets(table)))
        key = (section, repr(sorted(table.items())))
        self._asked.add(key)
        if len(self._asked) > MAX_ASSETS:
            raise ValueError(f"the scene names more than the limit of {MAX_ASSETS:,} fonts, images and other assets")
        return self._loaded.get((*key, parts), lambda: make(dict(table)))

    def _spelled_out(self, section: str, text: str) -> dict[str, Any]:
        built_in = _built_in(section)
        if text in built_in:
            return {"built_in": text}
        if section == "images" and "#" in text and files.find_beside(self._document.file, text) is None:
            sheet, _, frame = text.partition("#")
            return {"sheet": sheet, "frame": frame}
        if section == "materials" or ("." not in text and files.find_beside(self._document.file, text) is None):
            hint = nearest(text, [*self._declared[section], *built_in])
            raise ValueError(f"{reprlib.repr(text)} is not in [{section}]{hint}")
        return {"file": text}

    def file(self, table: dict[str, Any], key: str = "file") -> Traversable:
        """Take a path out of `table`, and find it beside the scene."""
        if key not in table:
            raise ValueError(f'this needs {key} = "..."{nearest(key, table) if table else ""}')
        path, scene = check.string(key, table.pop(key)), self._document.file
        found = files.find_beside(scene, path) if len(path) < 4096 else None
        if found is None:
            hint = ""
            if isinstance(scene, Path) and "\0" not in path and len(path) < 256:
                wanted = scene.parent / path.replace("\\", "/")
                self._loaded.uses(wanted)  # its arrival mends the scene
                hint = nearest(wanted.name, _names_beside(wanted))
            raise ValueError(f"there is no file {path[:300]!r}{hint}")
        self._loaded.uses(found)
        return found

    def _font(self, table: dict[str, Any]) -> Any:
        if "built_in" in table:
            font = getattr(px.PxMsdfFont, check.choice("built_in", table.pop("built_in"), _built_in("fonts")))()
            return (call("a built-in font", font.styled, table) or font) if table else font
        if "system" in table:
            return call("a system font", px.PxMsdfFont.system, table, table.pop("system"))
        for key in table.keys() & {"image", "font_file"}:
            table[key] = self.file(table, key)
        return call("a font", px.PxMsdfFont.load, table, self.file(table))

    def _sheet(self, table: dict[str, Any]) -> Any:
        if "file" in table or "image" not in table:
            if "image" in table:
                table["image"] = self.file(table, "image")
            return call("a sheet", px.PxSpriteSheet.load, table, self.file(table))
        cut = px.PxSpriteSheet if "frames" in table else px.PxSpriteSheet.grid
        return call("a sheet", cut, table, self.file(table, "image"))

    def _image(self, table: dict[str, Any]) -> Any:
        if table.get("file", "").lower().endswith(".svg"):
            return call("an SVG", px.PxSvg, table, self.file(table))
        _only("an image", table, ("file", "sheet", "frame", "region", "filter", "mipmaps", "premultiplied", *_OWN_CUT))
        if "sheet" in table:
            image = self.get("sheets", table["sheet"])[table.get("frame", 0)]
        else:
            image = px.PxImage(self.file(table), premultiplied=table.get("premultiplied", False))
        if "region" in table:
            if not isinstance(table["region"], list) or len(table["region"]) != 4:
                raise ValueError(f"region must be [x, y, width, height], not {reprlib.repr(table['region'])}")
            image = image.region(*table["region"])
        if table.keys() & _OWN_CUT:
            frame = {
                "rect": (0, 0, *image.px_cut.size),
                "pivot": table.get("pivot"),
                "nine_slice": table.get("nine_slice"),
            }
            image = px.PxSpriteSheet(image, {image.name or "image": frame}, scale=table.get("scale"))[0]
        return image.with_filter(table.get("filter"), mipmaps=table.get("mipmaps"))

    def _model(self, table: dict[str, Any]) -> Any:
        return call("a model", px.PxMesh.load, table, self.file(table))

    def _effect(self, table: dict[str, Any]) -> Any:
        if "source" in table:
            return px.PxEffect(table.pop("source"), **table)
        return px.PxEffect.load(self.file(table), **table)

    def _material(self, table: dict[str, Any]) -> Any:
        return px.PxMsdfTextMaterial(**table)

    def _theme(self, table: dict[str, Any]) -> Any:
        if "built_in" in table:
            return getattr(px.PxTheme, check.choice("built_in", table["built_in"], _built_in("themes")))()
        if "file" in table:
            _only("a theme from a file", table, ("file",))
            return px.PxTheme.load(self.file(table))
        return call("a theme", px.PxTheme, self._with_assets(table))

    def _with_assets(self, table: dict[str, Any], depth: int = 0) -> dict[str, Any]:
        """A theme's table, with the things that it names in place of their names."""
        result = dict(table)
        for key, value in table.items():
            if value == {} and key in ("font", "skin", "gradient", "nine_slice"):
                result[key] = None
            elif depth != 1 and (section := _IN_THEMES.get(key)):
                result[key] = self.get(section, value)
            elif depth != 1 and key in _TABLES_IN_THEMES and isinstance(value, dict):
                result[key] = {name: self.get(_TABLES_IN_THEMES[key], item) for name, item in value.items()}
            elif isinstance(value, dict):
                result[key] = self._with_assets(value, depth + 1)
        return result

    def animation(self, value: Any) -> Any:
        """A clip: `"sheet#clip"`, or a table with `frames`."""
        if isinstance(value, dict):
            frames = check_list("frames", (table := dict(value)).pop("frames", None))
            return call("a clip", px.PxClip, table, [self.get("images", frame) for frame in frames])
        sheet, _, name = check.string("animation", value).partition("#")
        return self.get("sheets", sheet).clips[name]


def _leaves(table: dict[str, Any]) -> Iterator[object]:
    """The single values in a theme's table, among which are its assets."""
    for value in table.values():
        if isinstance(value, dict):
            yield from _leaves(value)
        elif not isinstance(value, list):
            yield value


def check_list(name: str, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(f"{name} must be a list, not {reprlib.repr(value)}")
    return value


def _built_in(section: str) -> tuple[str, ...]:
    return {"fonts": ("default", "pixel"), "themes": ("dark", "light", "pixel")}.get(section, ())


def _names_beside(path: Path) -> list[str]:
    try:
        return [other.name for other in path.parent.iterdir() if other.suffix.lower() == path.suffix.lower()]
    except OSError:
        return []
