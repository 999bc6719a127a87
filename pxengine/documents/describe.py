"""From property values to what a file says for them, with the sections and side files that this takes."""

from __future__ import annotations

import dataclasses
import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import pxengine as px
from pxengine.core import plain
from pxengine.core.errors import PxAssetError
from pxengine.core.saving import Saving
from pxengine.documents import kinds, messages
from pxengine.documents.constants import escape
from pxengine.documents.document import ASSET_SECTIONS
from pxengine.images.image import as_image
from pxengine.images.pixels import encode_png
from pxengine.world.tiles.formats import native_write

_CHOSEN = ("option", "value", "selected", "sorted_by")  # they name one of some texts, by its source
_COLORS = ("color", "gradient", "highlight", "color_over_life", "colors", "fill", "stroke", "stops")


class Unsavable(Exception):
    """A value that a file can't hold. The message says what it is."""


class Describer:
    def __init__(self, saving: Saving) -> None:
        self._saving, self._path, self._maps = saving, saving.path, 0
        self.sections: dict[str, dict[str, Any]] = {section: {} for section in ASSET_SECTIONS}
        self._known: dict[int, tuple[object, Any]] = {}
        self._reread: dict[Path, Any] = {}

    def value(self, name: str, value: Any) -> Any:
        """What to write for a property."""
        if name in kinds.FREE_FORM:
            return _plain(value)
        if isinstance(value, px.PxMessage):
            return self._message(value) if name not in _CHOSEN else _plain(value.in_locale(None))
        if name in ("rows", "tree_items", "plot_values") and value is not None:
            value = list(value) if name == "rows" and isinstance(value, tuple) else value
            return _plain(value, self._spelled) if isinstance(value, np.ndarray) or value != {} else plain.EMPTY
        if (
            isinstance(value, str)
            and getattr(value, "markup", None) is False
            and (messages.holds_texts(name) or not name)
        ):
            return {messages.VERBATIM: _plain(value)}
        if name == "options" and isinstance(value, tuple):
            return [self.value(name, each) if isinstance(each, str) else _plain(each) for each in value]
        if name == "option" and value is not None:
            return plain.EMPTY if value == {} else _plain(value)
        if name in ("options", "expanded") and isinstance(value, (list, tuple)):
            return _plain(list(value))
        if value is None:
            return {}
        if isinstance(value, np.ndarray) and name in ("points", "widths", "colors"):
            value = value.tolist()
        if name == "skin":
            value = as_image(value)  # a theme keeps a path as it was given
        if name.endswith(_COLORS) and isinstance(value, tuple) and len(value) == 4 and isinstance(value[0], int):
            return "#" + bytes(value[:3] if value[3] == 255 else value).hex()
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
            return int(value)
        if isinstance(value, Mapping):
            alike = name == "labels"  # its keys are the user's, and name no property
            return {_key(key): self.value(name if alike else key, item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return [self.value(name, item) for item in value]
        makers: dict[type, Callable[[Any], Any]] = {
            px.PxMsdfFont: self._font,
            px.PxImage: self._image,
            px.PxSvg: self._svg,
            px.PxMesh: self._mesh,
            px.PxMeshLight: self._light,
            px.PxGradient: self._record,
            px.PxEffect: self._effect,
            px.PxMsdfTextMaterial: self._material,
            px.PxDeformer: self._deformer,
            px.PxSpan: self._span,
            px.PxTheme: self._theme,
            px.PxMenuItem: self._record,
            px.PxTableColumn: self._record,
            px.PxClip: lambda clip: {"animation": self.clip(clip)},
        }
        for kind, make in makers.items():
            if isinstance(value, kind):
                if id(value) not in self._known:
                    self._known[id(value)] = value, make(value)
                return self._known[id(value)][1]
        return _plain(value)

    def _message(self, said: px.PxMessage) -> Any:
        if any(isinstance(each, px.PxMarkup) and "[" in each for each in said.px_source.values.values()):
            raise Unsavable("a text with markup as a value")
        return _plain(messages.table_of(said), self._spelled)

    def _spelled(self, text: str) -> Any:
        return self._message(text) if isinstance(text, px.PxMessage) else _text(text)

    def _declare(self, section: str, hint: str, table: dict[str, Any]) -> str:
        entries = self.sections[section]
        name = stem = re.sub(r"[^a-z0-9]+", "_", hint.lower()).strip("_") or section[:-1]
        count = 1
        while name in entries or name in ("default", "pixel", "dark", "light"):
            name = f"{stem}_{(count := count + 1)}"
        entries[name] = table["file"] if table.keys() == {"file"} else table
        return name

    def _reference(self, file: object) -> str:
        if not isinstance(file, Path):
            raise Unsavable(f"{file}, which is inside an archive")
        try:
            return escape(Path(os.path.relpath(file, self._path.parent)).as_posix())
        except ValueError:  # on another drive
            return escape(file.absolute().as_posix())

    def _font(self, font: px.PxMsdfFont) -> str:
        for name in ("default", "pixel"):
            getter = getattr(px.PxMsdfFont, name)
            if getter.cache_info().currsize and font is getter():
                return name
        source, options = font.px_origin
        table = {"file": self._reference(source)}
        for name, option in options.items():
            if name in ("image", "font_file"):
                table[name] = self._reference(Path(option) if isinstance(option, str) else option)
            elif option:
                table[name] = self.value(name, option)
        return self._declare("fonts", font.name, table)

    def _from_disk(self, image: px.PxImage) -> px.PxImage | None:
        """What the image's file now gives, if that is the same picture."""
        if image.px_origin is None or not isinstance(file := image.px_origin.file, Path):
            return None
        frame = image.px_origin.frame
        try:
            if frame is None:
                again = px.PxImage(file, premultiplied=image.premultiplied)
            else:
                self._reread[file] = self._reread.get(file) or px.PxSpriteSheet.load(file)
                again = self._reread[file][frame]
        except (PxAssetError, KeyError):
            return None
        return again if again.px_cut == image.px_cut and np.array_equal(again.to_array(), image.to_array()) else None

    def _image(self, image: px.PxImage) -> Any:
        table: dict[str, Any] = {}
        if (again := self._from_disk(image)) is None or image.px_origin is None:
            table["file"], cut = self._picture(image), image.px_cut
            own = {"pivot": cut.pivot, "nine_slice": cut.nine_slice, "scale": None if cut.scale == 1 else cut.scale}
            table |= {name: self.value(name, value) for name, value in own.items() if value is not None}
        elif image.px_origin.frame is None:
            table["file"] = self._reference(image.px_origin.file)
        else:
            table |= {"sheet": self._reference(image.px_origin.file), "frame": escape(image.px_origin.frame)}
        if image.premultiplied and "file" in table:
            table["premultiplied"] = True
        if (image.filter, image.mipmaps) != ((again.filter, again.mipmaps) if again else ("linear", False)):
            table |= {"filter": image.filter} | (
                {"mipmaps": image.mipmaps} if image.mipmaps or "sheet" in table else {}
            )
        if table.keys() == {"sheet", "frame"} and "#" not in table["sheet"]:
            return f"{table['sheet']}#{table['frame']}"
        if table.keys() == {"file"} and "." in table["file"]:
            return table["file"]
        return self._declare("images", Path(table.get("frame") or table["file"]).stem, table)

    def _picture(self, image: px.PxImage) -> str:
        """Write pixels that no file holds beside the scene, under a name that no other picture has."""
        pixels = image.to_array()
        digest = hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()[:10]
        return escape(self._saving.beside(f"{digest}.png", encode_png(pixels)))

    def _svg(self, svg: px.PxSvg) -> str:
        """Its file; or a copy beside the scene, if no file has it."""
        source, file = svg.px_source, svg.px_file
        if isinstance(file, Path) and file.suffix.lower() == ".svg" and file.is_file() and file.read_bytes() == source:
            name = self._reference(file)
        else:
            data = source.encode() if isinstance(source, str) else source
            name = escape(self._saving.beside(f"{hashlib.sha256(data).hexdigest()[:10]}.svg", data))
        return (
            self._declare("images", Path(name).stem, {"file": name, "monochrome": True}) if svg.px_monochrome else name
        )

    def _mesh(self, mesh: px.PxMesh) -> str:
        if mesh.px_file is None:
            raise Unsavable("a mesh that no file holds")
        return self._reference(mesh.px_file)

    def _light(self, light: px.PxMeshLight) -> Any:
        return {name: self.value("" if name == "direction" else "color", each) for name, each in vars(light).items()}

    def tilemap(self, tilemap: px.PxTilemap) -> str:
        """Write a map, as it now is, beside the scene."""
        self._maps += 1
        label = f"map{self._maps}."
        return escape(self._saving.beside(f"{label}json", native_write.encode(tilemap, self._saving, label)))

    def clip(self, clip: px.PxClip) -> dict[str, Any]:
        durations = clip.durations[0] if len(set(clip.durations)) == 1 else clip.durations
        table = {"frames": clip.frames, "durations": durations, "repeat": clip.repeat, "name": clip.name or None}
        return {name: self.value(name, value) for name, value in table.items() if value is not None}

    def _effect(self, effect: px.PxEffect) -> str:
        try:
            unchanged = isinstance(effect.px_file, Path) and px.PxEffect.load(effect.px_file).source == effect.source
        except PxAssetError:
            unchanged = False
        table = {"file": self._reference(effect.px_file)} if unchanged else {"source": _plain(effect.source)}
        if effect.parameters.keys() & {"file", "source"}:
            raise Unsavable("an effect with a parameter called file or source")
        table |= {name: self.value("", value) for name, value in effect.parameters.items()}
        return self._declare("effects", effect.px_file.stem if unchanged else "effect", table)

    def _material(self, material: px.PxMsdfTextMaterial) -> str:
        values = {name: value for name, value in material.px_values.items() if value is not None}
        return self._declare("materials", "material", self.value("", values))

    def _theme(self, theme: px.PxTheme) -> str:
        if theme.name in ("dark", "light", "pixel") and theme is getattr(px.PxTheme, theme.name)():
            return theme.name
        if theme.path is not None:
            return self._reference(theme.path)
        colors, styles, transition = theme.px_changes
        table = {"name": theme.name, "base": theme.px_base, "transition": transition, "colors": colors}
        table["styles"] = {name: style for name, style in styles.items() if style}
        given = {name: value for name, value in table.items() if value is not None and value != {}}
        return self._declare("themes", theme.name or "theme", _unescaped(self.value("", given)))

    def _deformer(self, deformer: px.PxDeformer) -> Any:
        plain, names = px.PxDeformer(deformer.kind), ("amount", "speed", "phase", "segments")
        table = {name: getattr(deformer, name) for name in names if getattr(deformer, name) != getattr(plain, name)}
        return self.value("", {"kind": deformer.kind, **table} if table else deformer.kind)

    def _record(self, record: Any) -> Any:
        """A dataclass, without its defaults; a lone name stands for itself."""
        fields = (field for field in dataclasses.fields(record) if getattr(record, field.name) != field.default)
        table = {field.name: getattr(record, field.name) for field in fields}
        return self.value("", next(iter(table.values())) if table.keys() in ({"text"}, {"title"}) else table)

    def _span(self, span: px.PxSpan) -> Any:
        values = {field.name: getattr(span, field.name) for field in dataclasses.fields(span)}
        table = {name: value for name, value in values.items() if value is not None and value is not False}
        if span.image is not None:
            del table["text"]
        return self.value("", table["text"] if table.keys() == {"text"} else table)


def _unescaped(value: Any) -> Any:
    """[themes] has no constants, so a dollar sign there is written as it is."""
    if isinstance(value, dict):
        return {key: _unescaped(item) for key, item in value.items()}
    return value.replace("$$", "$") if isinstance(value, str) else value


def _key(key: Any) -> str:
    if not isinstance(key, str):
        raise Unsavable(f"a dict with the key {key!r}, which is not a string")
    _plain(key)
    return key


def _text(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise Unsavable("text with a lone surrogate")
    return escape(str.__str__(text))


def _plain(value: Any, text: Callable[[str], Any] = _text) -> Any:
    """Numbers, strings and None, and lists, tuples and dicts of them."""
    try:
        return plain.encode(value, text, null=False)
    except TypeError as error:
        raise Unsavable(error) from None
