"""BBCode-style markup. Whatever isn't a well-formed, closed tag with a usable value shows as text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pxengine.core import check
from pxengine.core.color import Rgba, color_named
from pxengine.core.patterns import regex
from pxengine.text.spans import PxSpan

MIN_SIZE, MAX_SIZE = 1, 1024
MAX_PAUSE, MAX_RUBY = 60, 200  # seconds, and characters
_MARK: Rgba = (255, 220, 0, 96)

# A value stops at any bracket but an escaped one, so a failed match never rescans another tag: time is linear.
_PLAIN = r"(?:[^\[\]]++|\[[lr]b\])*+"
_TAG = regex(rf"\[(/?)([a-z]{{1,7}})(?:=({_PLAIN}))?\]", re.IGNORECASE | re.ASCII)
_ADDRESS = regex(rf"({_PLAIN})\[/url\]", re.IGNORECASE | re.ASCII)
_ESCAPED = regex(r"\[([lr]b)\]", re.IGNORECASE | re.ASCII)
_SIZE = regex(r"(\d{1,8}(?:\.\d{1,20})?)(?:px)?", re.IGNORECASE | re.ASCII)
_SECONDS = regex(r"(\d{1,8}|\d{0,8}\.\d{1,20})s?", re.ASCII)
_BRACKETS = {"lb": "[", "rb": "]"}
_ESCAPES = {ord(bracket): f"[{name}]" for name, bracket in _BRACKETS.items()}

# Tag -> the span field that it sets, and its value where the tag gives none.
_TAGS: dict[str, tuple[str, Any]] = {
    "b": ("bold", True), "i": ("italic", True), "u": ("underline", True), "s": ("strike", True),
    "sup": ("script", "super"), "sub": ("script", "sub"),
    "wave": ("wave", True), "shake": ("shake", True), "rainbow": ("rainbow", True),
    "color": ("color", None), "mark": ("highlight", _MARK), "bgcolor": ("highlight", None),
    "size": ("font_size", None), "font": ("font", None), "url": ("link", None), "img": ("image", None),
    "ruby": ("ruby", None), "pause": ("pause", 0.5),
}  # fmt: skip


@dataclass(slots=True)
class _Style:
    field: str
    value: Any  # None if the tag's value is unusable
    closed: bool = False  # whether it has a closing tag
    active: bool = False


def escape(text: str) -> str:
    """`text` with its brackets spelled `[lb]` and `[rb]`, so that markup shows it as it is. Use it on players' text."""
    return check.string("text", text).translate(_ESCAPES)


def parse_markup(
    text: str, fonts: Mapping[str, Any] | None = None, images: Mapping[str, Any] | None = None
) -> list[PxSpan]:
    """The spans of `text`. `[font=name]` and `[img=name]` can reach only what `fonts` and `images` hold."""
    spans: list[PxSpan] = []
    stacks: defaultdict[str, list[_Style]] = defaultdict(list)
    style: dict[str, Any] = {}
    pending: list[str] = []
    pending_style: dict[str, Any] = {}

    def flush() -> None:
        if pending:
            spans.append(PxSpan("".join(pending), **pending_style))
            pending.clear()
            if "ruby" in pending_style:  # the rest of its base shares it
                pending_style["ruby"] = ""
                if "ruby" in style:
                    style["ruby"] = ""

    for source, tag in _tokens(text, fonts or {}, images or {}):
        if tag is None or not tag.closed:
            if style != pending_style:
                flush()
                pending_style = style.copy()
            pending.append(source)
        elif tag.field == "image":
            flush()
            spans.append(PxSpan(image=tag.value, **style))
            if "ruby" in style:
                style["ruby"] = ""
        elif tag.field == "pause":
            flush()
            spans.append(PxSpan(pause=tag.value))
        else:
            if tag.field == "ruby":
                flush()
            stack = stacks[tag.field]
            tag.active = not tag.active  # a tag comes twice: to open, then to close
            if tag.active:
                stack.append(tag)
            while stack and not stack[-1].active:
                stack.pop()
            if stack:
                style[tag.field] = stack[-1].value
            else:
                del style[tag.field]
    flush()
    return spans


def _tokens(text: str, fonts: Mapping[str, Any], images: Mapping[str, Any]) -> list[tuple[str, _Style | None]]:
    """`text` in parts, each with the style that it opens or closes, if any."""
    tokens: list[tuple[str, _Style | None]] = []
    waiting: defaultdict[str, list[_Style]] = defaultdict(list)
    known: dict[tuple[str, str | None], Any] = {}
    done = 0
    for match in _TAG.finditer(text):
        if match.start() > done:
            tokens.append((text[done : match.start()], None))
        done = match.end()
        source, closing, name, argument = match[0], match[1], match[2].lower(), match[3]
        tag = None
        if name in _BRACKETS and not closing and argument is None:
            source = _BRACKETS[name]
        elif closing:
            if argument is None and waiting.get(name):
                tag = waiting[name].pop()
                tag.closed = tag.value is not None
        elif name in _TAGS:
            if name == "url" and argument is None and (address := _ADDRESS.match(text, done)):
                argument = address[1]
            if (name, argument) not in known:
                known[name, argument] = _value(name, argument, fonts, images)
            tag = _Style(_TAGS[name][0], known[name, argument])
            if name in ("img", "pause"):
                tag.closed = tag.value is not None
            else:
                waiting[name].append(tag)
        tokens.append((source if match[3] is None else _unescape(source), tag))
    if done < len(text):
        tokens.append((text[done:], None))
    return tokens


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda m: _BRACKETS[m[1].lower()], text)


def _value(name: str, argument: str | None, fonts: Mapping[str, Any], images: Mapping[str, Any]) -> Any:
    field, default = _TAGS[name]
    if argument is None:
        return default
    argument = _unescape(argument)
    if field == "link":
        return _unquote(argument)
    argument = _unquote(argument.strip())
    if field in ("color", "highlight"):
        return color_named(argument)
    if field == "ruby":
        return " ".join(argument.split()) if 0 < len(argument) <= MAX_RUBY else None
    if field == "pause":
        seconds = _SECONDS.fullmatch(argument)
        return float(seconds[1]) if seconds and float(seconds[1]) <= MAX_PAUSE else None
    if field == "font_size":
        size = _SIZE.fullmatch(argument)
        return float(size[1]) if size and MIN_SIZE <= float(size[1]) <= MAX_SIZE else None
    return fonts.get(argument) if field == "font" else images.get(argument) if field == "image" else None


def _unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
