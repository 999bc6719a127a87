"""Properties as text, and back: spelled as in scene files, less the brackets and quotes that can be spared."""

from __future__ import annotations

import numbers
import re
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pxengine.core.errors import PxAssetError, PxError
from pxengine.core.toml import parse_toml
from pxengine.devtools.inspector import look
from pxengine.documents import kinds, writer
from pxengine.documents.build import Builder, is_link, named
from pxengine.documents.document import MAX_NESTING, Document
from pxengine.documents.reload.sources import Loaded
from pxengine.images.image import PxImage
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.subclasses import settable

LONGEST = 2000  # characters; a longer value shows its start, and can only be replaced
_WORDS = ("text", "name", "title", "placeholder", "tooltip")  # what is typed here is never a number or a list
_PLACE = (
    "dock", "position", "size", "margin", "anchor_min", "anchor_max", "anchor", "pivot", "rotation", "scale",
    "min_size", "max_size", "aspect_ratio", "grow", "align_self",
)  # fmt: skip
_PAIRED = {"x", "y", "width", "height", "min_width", "min_height", "max_width", "max_height"}
_FIRST = ("name", "visible", "text", "image", "value", "checked", "color", "opacity")
_INPUT = ("interactive", "focusable", "disabled", "pickable", "cursor", "drag_payload")
_OF_ARRAYS = ("visible", "color", "opacity", "position", "size", "anchor", "pivot", "rotation", "scale", "z_index")
_FRACTIONS = ("opacity", "scale", "pivot", "anchor", "anchor_min", "anchor_max", "fill_amount", "time_scale", "zoom")
_UNTYPED = re.compile(r"[\x80-\x9f\u2028\u2029\ufeff]")  # a field would drop these, and TOML leaves them bare
_NUMBER = re.compile(r"(?<![\w#.])-?\d+(?:\.\d+)?(?![\w.])")


class Shown(NamedTuple):
    text: str = ""
    hint: str = ""  # what shows in place of no text: the theme's value, or something that has no spelling
    flag: bool | None = None
    color: Any = None


def sections(target: PxNode2D | PxNodeArray) -> dict[str, list[str]]:
    """The names of the properties to show, under their headings."""
    if isinstance(target, PxNodeArray):
        return {"Every node": list(_OF_ARRAYS)}
    kind: Any = type(target)
    left = {name for name in kinds.properties(kind) if name not in _PAIRED and not name.startswith("on_")}
    left |= {"position", "size", "min_size", "max_size"}
    main, place, handling = ([name for name in names if name in left] for names in (_FIRST, _PLACE, _INPUT))
    left.difference_update(main, place, handling)
    own = sorted(left - settable(PxNode2D))
    return {"": main, "Layout": place, kinds.short_name(kind): own, "Input": handling, "More": sorted(left - {*own})}


def show(target: PxNode2D | PxNodeArray, name: str) -> Shown:
    try:
        if isinstance(target, PxNodeArray):
            column = np.asarray(getattr(target, name))
            if (column != column[0]).any():
                return Shown(hint="varies")
            value = own = column[0].tolist()
        else:
            value, own = getattr(target, name), kinds.read(target, name)
    except Exception as error:  # a getter of the game's own must not stop the game
        return Shown(hint=f"{type(error).__name__}: {error}"[:200])
    if isinstance(own, (bool, np.bool_)):
        return Shown(flag=bool(own))
    if name == "text" and getattr(target, "password", False):
        return Shown(hint="hidden")
    color = tuple(value) if _is_color(name, value) else None
    try:
        text = "#" + bytes(color[:3] if color[3] == 255 else color).hex() if color else _spell(name, value)
    except TypeError:
        return Shown(hint=_about(value))
    if own is None or len(text) > LONGEST:
        return Shown(hint=text[:200] or "none", color=color)
    return Shown(text, color=color)


def _is_color(name: str, value: Any) -> bool:
    if not name.endswith(("color", "gradient")) or not isinstance(value, (tuple, list)) or len(value) != 4:
        return False
    return all(isinstance(part, int) and 0 <= part < 256 for part in value)


def _about(value: Any) -> str:
    if isinstance(value, tuple) and value:
        return ", ".join(map(_about, value[:4]))
    if isinstance(value, PxImage):
        return f"{value.name or 'an image'}, {look.size_text(*value.size)}"
    if type(value).__module__.startswith("pxengine.") and not isinstance(value, PxNode2D):
        for label in (getattr(value, "name", None), getattr(value, "text", None), type(value).__name__):
            if isinstance(label, str) and label:
                return label[:200]
    return reprlib.repr(value)


def _plain(value: Any, depth: int = 0) -> Any:
    """What TOML can say, with floats cut short. Raises TypeError for anything else."""
    if isinstance(value, (str, bool)):
        return value
    if isinstance(value, numbers.Real) and not (isinstance(value, int) and value.bit_length() > 64):
        number = float(value)
        return int(number) if number.is_integer() else round(number, 4) or float(f"{number:.3g}")
    if depth < 4 and isinstance(value, (list, tuple, Mapping)) and len(value) <= 256:
        if not isinstance(value, Mapping):
            return [_plain(item, depth + 1) for item in value]
        if all(isinstance(key, str) for key in value):
            return {key: _plain(item, depth + 1) for key, item in value.items()}
    raise TypeError


def _spell(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str) and (len(value) > LONGEST or (value.isprintable() and parse(name, value) == value)):
        return value
    plain = _plain(value)
    text = _UNTYPED.sub(lambda match: f"\\u{ord(match[0]):04x}", writer.value(plain))
    if name == "size":
        text = text.replace('"', "")
    return text[1:-1] if isinstance(plain, list) and len(plain) > 1 and name not in _WORDS else text


def parse(name: str, text: str) -> Any:
    """A TOML value, or several with commas between; failing that, the text itself. Nothing means None."""
    words = name in _WORDS
    if words and not text.startswith('"'):
        return text if text or name not in ("name", "tooltip") else None
    typed = text.strip()
    if typed.lower() in ("", "none"):
        return None
    # On one line between brackets, a `#` can't start a comment that would hide the rest.
    loose = re.sub(r"(?<![\w.\"'])(-?)\.(?=\d)|\b(fit|grow)\b(?![\"'])", _mend, typed)
    for spelling in (typed,) if words else (typed, loose):
        try:
            items = parse_toml(f"items = [{spelling}]", name, MAX_NESTING)["items"]
        except PxAssetError:
            continue
        return items[0] if len(items) == 1 else text if words else items
    return text if words else typed.lower() == "true" if typed in ("True", "False") else typed


def _mend(match: re.Match[str]) -> str:
    """`.5` and a bare `grow`, as TOML wants them."""
    return f'"{match[2]}"' if match[2] else f"{match[1]}0."


def assign(target: PxNode2D | PxNodeArray, name: str, text: str) -> str | None:
    """Set a property from what was typed. Returns why that was refused, or None."""
    try:
        value = parse(name, text)
        if isinstance(target, PxNode2D) and value is not None:
            if is_link(name, value) and target.canvas is not None:
                value = named(target.canvas.root, value)
            else:
                value = Builder(Document.blank(Path.cwd() / "inspector"), Loaded()).convert(type(target), name, value)
        if isinstance(value, list) and isinstance(target, PxNodeArray):
            value = tuple(value)
        setattr(target, name, value)
    except Exception as error:  # the setter may be the game's own
        cause = str(error.args[0] if isinstance(error, KeyError) and error.args else error)[:400]
        return (
            cause
            if isinstance(error, (TypeError, ValueError, KeyError, PxError))
            else f"{type(error).__name__}: {cause}"
        )
    return None


def stepped(name: str, text: str, caret: int, steps: float) -> tuple[str, int] | None:
    """`text` with the number nearest the caret moved by some steps, and where that number ends; None if it has none."""
    found = [] if name in _WORDS or len(text) > LONGEST else [m for m in _NUMBER.finditer(text) if len(m[0]) < 20]
    if not found:
        return None
    match = min(found, key=lambda each: max(each.start() - caret, caret - each.end()))
    number = writer.value(_plain(round(float(match[0]) + steps * (0.1 if name in _FRACTIONS else 1.0), 4)))
    return text[: match.start()] + number + text[match.end() :], match.start() + len(number)
