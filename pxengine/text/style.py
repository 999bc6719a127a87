"""Every option that decides where glyphs go, as one hashable value that labels share."""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeAlias

from pxengine.core import check, languages
from pxengine.core.patterns import regex
from pxengine.fonts.choosing import text_first
from pxengine.fonts.features import read_features
from pxengine.fonts.font import PxMsdfFont
from pxengine.images.icon import as_icon
from pxengine.vectors import path_data

_ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0, "justify": 0.0, "start": 0.0, "end": 1.0}
_MIRRORED = {"left": "right", "right": "left", "start": "right", "end": "left"}
_VALIGN = {"top": 0.0, "center": 0.5, "bottom": 1.0}
_LANGUAGE = regex(r"[A-Za-z]{2,8}(?:[-_][A-Za-z0-9]{1,8})*")
_LINE_BREAK = regex("[\n\r\x0b\x0c\x85\u2028\u2029]")


class Names(Mapping[str, Any]):
    """A mapping that can't change, and so can be hashed."""

    def __init__(self, items: Mapping[str, Any]) -> None:
        self._items = dict(items)

    def __getitem__(self, name: str) -> Any:
        return self._items[name]

    def __contains__(self, name: object) -> bool:  # as with `get`, the base class would raise and catch
        return name in self._items

    def get(self, name: str, default: Any = None) -> Any:
        return self._items.get(name, default)

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


NO_NAMES = Names({})


Features: TypeAlias = str | Iterable[str] | Mapping[str, int] | None
Fonts: TypeAlias = PxMsdfFont | Sequence[PxMsdfFont] | None


def font_chain(name: str, value: Any) -> PxMsdfFont | tuple[PxMsdfFont, ...] | None:
    """None, a font, or a tuple of two or more."""
    return None if value is None else _fonts(name, value)


def _fonts(name: str, value: Any) -> PxMsdfFont | tuple[PxMsdfFont, ...]:
    if isinstance(value, PxMsdfFont):
        return value
    if isinstance(value, (list, tuple)) and all(isinstance(item, PxMsdfFont) for item in value):
        if not value:
            raise ValueError(f"{name} must hold at least one font; None means the default")
        return tuple(value) if len(value) > 1 else value[0]
    raise TypeError(
        f"{name} must be a PxMsdfFont or a list of them, not {reprlib.repr(value)}; PxMsdfFont.load(path) makes one"
    )


def _language(name: str, value: Any) -> str:
    if not _LANGUAGE.fullmatch(check.string(name, value)):
        raise ValueError(f"{name} must be a BCP 47 tag such as 'tr' or 'zh-Hant', not {reprlib.repr(value)}")
    return str(value).replace("_", "-")


def _ellipsis(name: str, value: Any) -> bool | str:
    return one_line(name, value) if isinstance(value, str) else check.flag(name, value)


def one_line(name: str, value: str) -> str:
    if _LINE_BREAK.search(check.string(name, value)):
        raise ValueError(f"{name} must be on one line, not {reprlib.repr(value)}")
    return value


def _named(clean: Callable[[str, Any], Any], name: str, value: Any) -> Names:
    if value is None:
        return NO_NAMES
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict from names to {name}, not {reprlib.repr(value)}")
    return Names({check.string(f"a key of {name}", k): clean(f"{name}[{k!r}]", v) for k, v in value.items()})


def _locale_fonts(name: str, value: Any) -> Names:
    chains = _named(_fonts, name, value)
    return Names({languages.checked_tag(f"a key of {name}", tag): chain for tag, chain in chains.items()})


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "font": font_chain,
    "align": partial(check.choice, options=_ALIGN),
    "valign": partial(check.choice, options=_VALIGN),
    "line_spacing": partial(check.positive, high=1e6),
    "letter_spacing": partial(check.number, low=-1e6, high=1e6),
    "kerning": check.flag,
    "tab_size": partial(check.positive, high=1e6),
    "wrap": check.flag,
    "features": lambda name, value: Names(read_features(name, value)),
    "language": check.optional(_language),
    "direction": partial(check.choice, options=("auto", "ltr", "rtl")),
    "system_fallback": check.flag,
    "markup": check.flag,
    "fonts": partial(_named, _fonts),
    "images": partial(_named, lambda _, value: as_icon(value)),
    "max_lines": check.optional(partial(check.integer, low=1)),
    "ellipsis": check.optional(_ellipsis),
    "min_font_size": check.optional(check.positive),
    "locale_fonts": _locale_fonts,
    "word_break": partial(check.choice, options=("normal", "keep-all")),
    "hyphenate": check.flag,
    "text_path": check.optional(path_data.checked),
    "text_path_offset": check.coordinate,
}

# For the properties that blocks and nodes make of these fields.
OPTION_DOCS = {
    "font": "A font, a list of them to fall back through, or None for the default font.",
    "align": '"start", "end", "left", "center", "right" or "justify". "start" follows each paragraph\'s direction.',
    "valign": '"top", "center" or "bottom", within the box.',
    "line_spacing": "The distance between baselines, as a multiple of the font's line height.",
    "letter_spacing": "Pixels added between letters. It turns optional ligatures off, and leaves joined scripts alone.",
    "kerning": "Whether the font's kerning applies.",
    "tab_size": "The distance between tab stops, in spaces.",
    "wrap": "Whether lines break to fit the width of the box.",
    "features": 'OpenType features, such as `{"smcp": True, "liga": False}` or `"smcp -liga"`.',
    "language": 'A BCP 47 tag, such as "tr" or "ja", for a font\'s local letter forms; None follows the locale.',
    "direction": 'The direction of paragraphs: "auto" (that of the first letter), "ltr" or "rtl".',
    "system_fallback": "Whether installed fonts supply the characters that `font` lacks.",
    "markup": "Whether tags such as `[b]` in the text are obeyed.",
    "fonts": "Fonts by name, for markup's `[font=name]`.",
    "images": "Images by name, for markup's inline images.",
    "max_lines": "The most lines to show, or None.",
    "ellipsis": 'What ends text cut to fit the box: True for "…", or a string. None: "…" only with `max_lines`.',
    "min_font_size": "If set, the text shrinks from `font_size` down to this size to fit its box.",
    "locale_fonts": 'Fonts to try before `font` in some languages, such as `{"ja": gothic}`.',
    "word_break": '"normal", or "keep-all" to keep Korean, Chinese and Japanese letters together as words.',
    "hyphenate": "Whether words break at the syllables of `language`. It needs `pxengine[hyphenation]`.",
    "text_path": "SVG path data, in the label's pixels, for the baseline to follow; or None. `align` is along it.",
    "text_path_offset": "How many pixels further along its `text_path` the text lies.",
}


@dataclass(frozen=True)
class TextStyle:
    """Fields are checked and normalised on construction; `OPTION_DOCS` says what each means."""

    font: Any = None
    align: str = "start"
    valign: str = "top"
    line_spacing: float = 1.0
    letter_spacing: float = 0.0
    kerning: bool = True
    tab_size: float = 4.0
    wrap: bool = True
    features: Mapping[str, int] = field(default=NO_NAMES)
    language: str | None = None
    direction: str = "auto"
    system_fallback: bool = False
    markup: bool = False
    fonts: Mapping[str, Any] = field(default=NO_NAMES)
    images: Mapping[str, Any] = field(default=NO_NAMES)
    max_lines: int | None = None
    ellipsis: bool | str | None = None
    min_font_size: float | None = None
    locale_fonts: Mapping[str, Any] = field(default=NO_NAMES)
    word_break: str = "normal"
    hyphenate: bool = False
    text_path: str | None = None
    text_path_offset: float = 0.0

    def __post_init__(self) -> None:
        values = self.__dict__
        for name, clean in _CHECKS.items():
            if values[name] is not getattr(TextStyle, name):
                values[name] = clean(name, values[name])
        values["_hash"] = hash(tuple(values[name] for name in _CHECKS))

    def __hash__(self) -> int:
        return self.__dict__["_hash"]  # type: ignore[no-any-return]

    def changed(self, name: str, value: Any) -> TextStyle:
        """The shared style that differs from this one in that option."""
        value = _CHECKS[name](name, value)
        return self if value == getattr(self, name) else shared_style(replace(self, **{name: value}))

    def localised(self, language: str | None, mirrored: bool) -> TextStyle:
        """This style in a language, unless it has its own, and perhaps in a mirrored layout."""
        known: dict[object, TextStyle | None] = self.__dict__.setdefault("_localised", {})
        if (language, mirrored) not in known:
            align = _MIRRORED.get(self.align, self.align) if mirrored else self.align
            style = self.changed("align", align).changed("language", self.language or language)
            known[language, mirrored] = None if style is self else style  # a cycle would hold its fonts
        return known[language, mirrored] or self

    @cached_property
    def align_point(self) -> tuple[float, float]:
        """The point of a label's box, as fractions of it, that its records are measured from."""
        if self.text_path is not None:
            return 0.0, 0.0
        return self.align_x(self.direction == "rtl"), _VALIGN[self.valign]

    def align_x(self, rtl: bool) -> float:
        """Where in the box the lines of a paragraph of that direction sit, from 0 (left) to 1."""
        return 1 - _ALIGN[self.align] if rtl and self.align in ("start", "end", "justify") else _ALIGN[self.align]

    @cached_property
    def chain(self) -> tuple[PxMsdfFont, ...]:
        """The fonts to try, in order. Reading this may load the default font."""
        tags = languages.fallbacks(self.language) if self.language and self.locale_fonts else ()
        local = next((self.locale_fonts[tag] for tag in tags if tag in self.locale_fonts), ())
        both = (local, self.font or PxMsdfFont.default())
        return text_first([font for fonts in both for font in (fonts if isinstance(fonts, tuple) else (fonts,))])

    @cached_property
    def cuts(self) -> bool:
        """Whether text that overflows its box ends in an ellipsis."""
        return self.max_lines is not None if self.ellipsis is None else self.ellipsis is not False

    @cached_property
    def minds_height(self) -> bool:
        """Whether the height of a label's box can change its records."""
        return self.cuts or self.min_font_size is not None

    @cached_property
    def elastic(self) -> bool:
        """Whether plain text in an unbounded box has the same records, and keeps its size, at any font size."""
        return not self.letter_spacing and not (self.min_font_size and self.max_lines)

    @cached_property
    def shaping(self) -> tuple[tuple[tuple[str, int], ...], str | None]:
        """The features and the language: all of this style that a shaper needs."""
        features = {"liga": 0, "clig": 0} if self.letter_spacing else {}
        features.update(self.features)
        if not self.kerning:
            features["kern"] = 0
        return tuple(sorted(features.items())), self.language


# Equal styles are one object, so that their labels are typeset together. Neither table keeps a font alive.
_styles: weakref.WeakKeyDictionary[TextStyle, weakref.ref[TextStyle]] = weakref.WeakKeyDictionary()


def shared_style(style: TextStyle) -> TextStyle:
    return _styles.setdefault(style, weakref.ref(style))() or style


DEFAULT_STYLE = shared_style(TextStyle())
