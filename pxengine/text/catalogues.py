"""Reading gettext's `.po` and `.mo` files."""

from __future__ import annotations

import codecs
import gettext
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import NamedTuple

from pxengine.core.errors import PxAssetError, warn_once
from pxengine.core.files import decode_text, folder_of, read_bytes
from pxengine.core.languages import tag_of

MAX_BYTES = 64 << 20
Key = tuple[str | None, str]  # a context, and a source text
_HEADER: Key = (None, "")
_KEYWORD = re.compile(r"\s*(msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*(\d{1,3})\s*\])?|)\s*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}(?![0-7])|\\[0-3][0-7]{2}|\\x[0-9a-fA-F]{2})+)|\\(.)")
_ESCAPES = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_CHARSET = re.compile(rb"Content-Type:[^\n]{0,80}?charset=([\w.:-]+)", re.IGNORECASE)
_PLURAL = re.compile(r"^Plural-Forms:.*?\bplural\s*=([^;\n]*)", re.IGNORECASE | re.MULTILINE)
_FOLLOWS = {"msgctxt": ("",), "msgid": ("", "msgctxt"), "msgid_plural": ("msgid",), "msgstr": ("msgid",)}


class Catalogue(NamedTuple):
    """One file's translations, each with a form for every value of `plural`."""

    file: str
    forms: dict[Key, list[str]]
    plural: Callable[[int], int]


def read_all(source: Traversable, domain: str | None) -> list[tuple[str, Catalogue]]:
    """The catalogues in a folder or a file, each with its locale. A `.po` stands for the `.mo` beside it."""
    if source.is_file() or _suffix(source) in (".po", ".mo"):
        folder = folder_of(source)
        name = folder_of(folder).name if folder.name.upper() == "LC_MESSAGES" else source.name[:-3]
        if _suffix(source) not in (".po", ".mo") or (tag := tag_of(name)) is None:
            raise PxAssetError(source, "a catalogue is named after its locale, as pl.po or pt_BR.mo are")
        return [(tag, read(source))]
    if not source.is_dir():
        raise PxAssetError(source, "no such folder")
    named = [(file.name[:-3], file) for file in _files_in(source)]
    for folder in _listed(source):
        for inner in (folder, *(each for each in _listed(folder) if each.name.upper() == "LC_MESSAGES")):
            named += [(folder.name, file) for file in _files_in(inner) if domain in (None, file.name[:-3])]
    found = [(tag, read(file)) for name, file in named if (tag := tag_of(name))]
    if not found:
        raise PxAssetError(source, f"there is no catalogue here, such as pl.po or pl/LC_MESSAGES/{domain or 'game'}.mo")
    return found


def _suffix(file: Traversable) -> str:
    return file.name[-3:].lower()


def _listed(folder: Traversable) -> list[Traversable]:
    try:
        return sorted(folder.iterdir(), key=lambda each: each.name) if folder.is_dir() else []
    except OSError as error:
        raise PxAssetError(folder, f"can't be read: {error.strerror}") from error


def _files_in(folder: Traversable) -> list[Traversable]:
    files = [each for each in _listed(folder) if not each.name.startswith(".")]
    return list({f.name[:-3]: f for suffix in (".mo", ".po") for f in files if _suffix(f) == suffix}.values())


def read(file: Traversable) -> Catalogue:
    data, place = read_bytes(file, MAX_BYTES), None
    charset = _charset(data, file)
    if _suffix(file) == ".mo":
        forms = _read_mo(data, charset, file)
    else:
        text = _decoded(data, charset, file)
        forms = _read_po(text, charset, file)
        place = f"line {text.count(chr(10), 0, max(text.lower().find('plural-forms:'), 0)) + 1}"
    rule = _PLURAL.search(forms.pop(_HEADER, [""])[0])
    if rule is None and any(len(each) > 1 for each in forms.values()):
        warn_once(("plural forms", str(file)), f"{file} has no Plural-Forms in its header, so English rules apply.")
    try:
        plural = gettext.c2py(rule[1] if rule else "n != 1")
        for n in range(200):
            plural(n)
    except (ValueError, SyntaxError, ArithmeticError) as error:
        raise PxAssetError(file, f"the header's Plural-Forms can't be used: {error}", place) from None
    return Catalogue(str(file), forms, plural)


def _charset(data: bytes, file: Traversable) -> str:
    match = _CHARSET.search(data)
    if match is None or match[1] == b"CHARSET" or data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    try:
        "a".encode(name := match[1].decode())
    except LookupError:
        line = None if _suffix(file) == ".mo" else f"line {data.count(10, 0, match.start()) + 1}"
        raise PxAssetError(file, f"the charset {name} is unknown; save it as UTF-8", line) from None
    return name


def _decoded(data: bytes, charset: str, file: Traversable) -> str:
    try:
        return decode_text(data if charset.lower() == "utf-8" else data.decode(charset).encode(), file)
    except UnicodeError as error:
        line = data.count(10, 0, getattr(error, "start", 0)) + 1
        raise PxAssetError(file, f"this is not {charset}, as the header says it is", f"line {line}") from None


def _read_mo(data: bytes, charset: str, file: Traversable) -> dict[Key, list[str]]:
    order = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}.get(data[:4])
    if order is None:
        raise PxAssetError(file, "this is not a .mo file; msgfmt makes one from a .po")
    room = len(data)  # strings that overlap could fill memory

    def string(table: int, index: int) -> list[str]:
        nonlocal room
        length, start = struct.unpack_from(f"{order}2I", data, table + 8 * index)
        if start + length > len(data) or (room := room - length) < 0:
            raise ValueError
        return data[start : start + length].decode(charset).split("\0")

    forms = {}
    try:
        count, sources, translations = struct.unpack_from(f"{order}3I", data, 8)
        for index in range(count):
            context, has_context, source = string(sources, index)[0].rpartition("\x04")
            forms[context if has_context else None, source] = string(translations, index)
    except (struct.error, ValueError):
        raise PxAssetError(file, "the file is cut short or damaged") from None
    return forms


@dataclass
class _Entry:
    line: int = 0
    fuzzy: bool = False
    last: str = ""  # keyword
    parts: dict[str, list[str]] = field(default_factory=dict)


def _read_po(text: str, charset: str, file: Traversable) -> dict[Key, list[str]]:
    """As msgfmt does, this leaves out what is fuzzy or untranslated."""
    forms, lines = {}, dict[Key, int]()
    for entry in _entries(text, charset, file):
        parts = {keyword: "".join(strings) for keyword, strings in entry.parts.items()}
        key = parts.get("msgctxt"), parts["msgid"]
        if (first := lines.setdefault(key, entry.line)) != entry.line:
            raise PxAssetError(file, f"this message is at line {first} already", f"line {entry.line}")
        texts = [each for keyword, each in parts.items() if keyword.startswith("msgstr")]
        if texts[0] and (key == _HEADER or not entry.fuzzy):
            forms[key] = texts
    return forms


def _entries(text: str, charset: str, file: Traversable) -> Iterator[_Entry]:
    entry = _Entry()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        if entry.last.startswith("msgstr") and line.startswith(("#", "msgid", "msgctxt")):
            yield entry
            entry = _Entry()
        if line.startswith("#~") and not entry.last:  # an obsolete entry, whose flags those were
            entry = _Entry()
        elif line.startswith("#"):
            entry.fuzzy |= line.startswith("#,") and "fuzzy" in re.split(r"[,\s]+", line)
        else:
            try:
                _read_line(entry, line, charset)
            except ValueError as error:
                raise PxAssetError(file, str(error), f"line {number}") from None
            entry.line = entry.line or number
    if entry.last.startswith("msgstr"):
        yield entry
    elif entry.last:
        raise PxAssetError(file, "this message has no msgstr", f"line {entry.line}")


def _read_line(entry: _Entry, line: str, charset: str) -> None:
    start = _KEYWORD.match(line)
    assert start is not None
    keyword, at = start[1], start.end()
    if start[2]:
        keyword, index = f"msgstr[{int(start[2])}]", int(start[2])
        in_turn = entry.last == (f"msgstr[{index - 1}]" if index else "msgid_plural")
    else:
        in_turn = not keyword or entry.last in _FOLLOWS[keyword]
    if not in_turn:
        raise ValueError(f"{keyword} can't follow {entry.last}" if entry.last else f"{keyword} has no msgid before it")
    entry.last = keyword or entry.last
    while at < len(line) and line[at] != "#":
        if not entry.last or not (string := _STRING.match(line, at)):
            unclosed = entry.last and line[at] == '"'
            raise ValueError("this string has no closing quote" if unclosed else f"unexpected {line[at : at + 20]!r}")
        entry.parts.setdefault(entry.last, []).append(_ESCAPE.sub(lambda each: _unescaped(each, charset), string[1]))
        at = string.end()
    entry.parts.setdefault(entry.last, [])


def _unescaped(match: re.Match[str], charset: str) -> str:
    if match[1]:
        return match[1].encode().decode("unicode_escape").encode("latin-1").decode(charset)
    if match[2] not in _ESCAPES:
        raise ValueError(f"{match[0]} is not an escape; write \\\\ for a backslash")
    return _ESCAPES[match[2]]
