"""Texts that follow a locale: `tr`, and what it returns."""

from __future__ import annotations

import dataclasses
import datetime
import decimal
import functools
import math
import numbers
import re
import reprlib
import string
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any, NamedTuple

from pxengine.core import check, languages
from pxengine.core.errors import nearest, warn_once
from pxengine.core.patterns import regex
from pxengine.text.content import PxMarkup
from pxengine.text.markup import escape

if TYPE_CHECKING:
    from pxengine.text.catalogues import Catalogue

MAX_WIDTH = 200
PSEUDO = ("pseudo", "en-XA")
LOADED: dict[tuple[str, str | None], tuple[Traversable, list[tuple[str, Catalogue]]]] = {}  # by source and domain

_KEPT = (str, int, float, bool, PxMarkup, decimal.Decimal, datetime.date, datetime.time, datetime.datetime)
_OPEN_TAG = regex(r"\[(/?[A-Za-z]{0,7})\Z")
_WORDS = regex(r"(\[[^\[\]]*\]?|^[^\[\]]*\])|[^\[]+")  # tags, which a value may split; or else text
_ACCENTED = str.maketrans("aceinosuyzACEINOSUYZ", "åçéîñöšüýžÅÇÉÎÑÖŠÜÝŽ")
_LONGER = 0.4


class Locale:
    """A language, and its catalogues as they are now, the likeliest first."""

    def __init__(self, tag: str) -> None:
        self.tag = languages.checked_tag("locale", tag)
        self.language = None if self.tag in PSEUDO else self.tag
        self.rtl = languages.reads_rtl(self.tag)
        loaded = [each for _, found in reversed(LOADED.values()) for each in found]
        self.catalogues = [each for wanted in languages.fallbacks(self.tag) for has, each in loaded if has == wanted]


class Source(NamedTuple):
    """The arguments of `tr`."""

    text: str
    plural: str | None
    context: str | None
    values: Mapping[str, Any]


class PxMessage(str):
    """What `tr` returns: a string in the source language, which a node shows in its canvas's `locale`.

    What is made from it, as by `+` or an f-string, is a plain string. Put it into another `tr` as a value instead.
    """

    markup = True
    """Its own tags count where markup is on. Its values are never markup, unless they are `PxMarkup`."""
    px_source: Source
    px_markup: str

    def in_locale(self, locale: str | None) -> PxMessage:
        """The same message as it reads in a locale, for use where there is no canvas."""
        return _say(self.px_source, None if locale is None else Locale(locale))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PxMessage) and self.px_source != other.px_source:
            return False
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def tr(text: str, plural: str | None = None, /, *, context: str | None = None, **values: Any) -> PxMessage:
    """A text to translate: `tr("Start")`, or with a plural `tr("{n} coin", "{n} coins", n=3)`.

    `values` fill the names in braces, which may have format specs. `context` tells apart texts that are spelled alike.
    """
    return message(text, plural, context, values)


def message(text: str, plural: str | None, context: str | None, values: Mapping[str, Any]) -> PxMessage:
    """`tr`, for values with any names."""
    source = Source(
        str.__str__(check.string("text", text)),
        None if plural is None else str.__str__(check.string("plural", plural)),
        None if context is None else check.string("context", context),
        {name: _frozen(value) for name, value in values.items()},
    )
    if plural is not None:
        if not isinstance(n := source.values.get("n"), (int, float, decimal.Decimal)):
            raise TypeError(f"a text with a plural needs a number as n, not {reprlib.repr(n)}")
        _filled(plural if abs(n) == 1 else text, source, None)  # the other form would fail only on some day
    return _say(source, None)


def _frozen(value: Any) -> Any:
    """A value that can't change, and that formats without running any of the game's code."""
    if type(value) in _KEPT or isinstance(value, PxMessage):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return str.__str__(format(value))


def _say(source: Source, locale: Locale | None) -> PxMessage:
    n = 1 if source.plural is None else abs(source.values["n"])
    count = int(n) if isinstance(n, int) or (math.isfinite(n) and n == int(n)) else 2  # fractions mostly go as 2 does
    for catalogue in () if locale is None else locale.catalogues:
        if forms := catalogue.forms.get((source.context, source.text)):
            try:
                if template := forms[0 if source.plural is None else catalogue.plural(count)]:
                    return _filled(template, source, locale)
            except (ValueError, IndexError, ArithmeticError) as error:
                cause = "it has too few plural forms" if isinstance(error, IndexError) else error
                warn_once(
                    ("translation", catalogue.file, source.context, source.text),
                    f"{catalogue.file}: the translation of {source.text!r} can't be used: {cause}",
                )
                break
    return _filled(source.text if count == 1 or source.plural is None else source.plural, source, locale)


@functools.lru_cache(maxsize=4096)
def fields(template: str) -> tuple[tuple[str, str | None, str], ...]:
    """Each stretch of text, with the name and the format spec that follow it."""
    try:
        parts = list(string.Formatter().parse(template))
    except ValueError:
        raise ValueError(f"the braces in {reprlib.repr(template)} don't match; write {{{{ or }}}} for one") from None
    for _, name, spec, conversion in parts:
        if conversion or "{" in (spec or "") or any(float(n) > MAX_WIDTH for n in re.findall(r"\d+", spec or "")):
            raise ValueError(f"{{{name}}} may have only a plain format spec, no wider than {MAX_WIDTH}")
    return tuple((text, name, spec or "") for text, name, spec, _ in parts)


def _filled(template: str, source: Source, locale: Locale | None) -> PxMessage:
    """A name is only ever a key of the values, so a translation can't reach into them."""
    plain, marked, pseudo = [], [], locale is not None and locale.language is None
    for text, name, spec in fields(template):
        text = _WORDS.sub(lambda part: part[1] or part[0].translate(_ACCENTED), text) if pseudo else text
        plain.append(text)
        marked.append(text if name is None else _OPEN_TAG.sub(r"[lb]\1", text))
        if name is None:
            continue
        if name not in source.values:
            raise ValueError(f"{reprlib.repr(template)} has no value for {{{name}}}{nearest(name, source.values)}")
        value = translated(source.values[name], locale)
        try:
            plain.append(format(value, spec))
        except (ValueError, OverflowError):
            raise ValueError(f"{{{name}:{spec}}} can't show {reprlib.repr(value)}") from None
        trusted = isinstance(value, (PxMarkup, PxMessage))
        marked.append(format(getattr(value, "px_markup", value), spec) if trusted else escape(plain[-1]))
    if pseudo and template:
        padding = " " + "·" * max(math.ceil(_LONGER * len(template) * 2), 2)  # a dot is half as wide as a letter
        padding = re.sub("(·{10})(?=·)", r"\1 ", padding)
        plain, marked = ["«", *plain, padding, "»"], ["«", *marked, padding, "»"]
    said = PxMessage("".join(plain))
    said.px_source, said.px_markup = source, "".join(marked)
    return said


def has_message(content: Any) -> bool:
    """Whether a string or a tuple of spans has anything to translate."""
    if isinstance(content, tuple):
        return any(isinstance(span.text, PxMessage) or isinstance(span.ruby, PxMessage) for span in content)
    return isinstance(content, PxMessage)


def translated(content: Any, locale: Locale | None) -> Any:
    """A message, or a tuple of spans, in a locale. Anything else stays as it is."""
    if isinstance(content, PxMessage):
        return _say(content.px_source, locale)
    if not isinstance(content, tuple):
        return content
    return tuple(
        dataclasses.replace(span, text=translated(span.text, locale), ruby=translated(span.ruby, locale))
        if has_message((span,))
        else span
        for span in content
    )
