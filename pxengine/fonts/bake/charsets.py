"""Which characters to bake: named sets, ranges, msdf-atlas-gen charset files and the user's own text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from pathlib import Path

from pxengine.core.errors import PxAssetError, suggest
from pxengine.core.files import decode_text, find_beside, parse_json, read_bytes
from pxengine.fonts.formats.table import MAX_CODEPOINT

MAX_TEXT_BYTES = 64 << 20
MAX_CHARSET_BYTES = 4 << 20
_MAX_INCLUDES = 64

_ASCII = "20-7E"
_BLOCKS = {
    "ascii": _ASCII,
    "digits": "30-39",
    "latin-1": f"{_ASCII} A0-FF",
    "latin-extended": f"{_ASCII} A0-17F 218-21B 1E9E",
    "vietnamese": "C0-C3 C8-CA CC-CD D2-D5 D9-DA DD E0-E3 E8-EA EC-ED F2-F5 F9-FA FD 102-103 110-111 128-129 168-169 "
    "1A0-1A1 1AF-1B0 1EA0-1EF9 20AB",
    "greek": "37E 384-38A 38C 38E-3A1 3A3-3CE",
    "cyrillic": "400-45F 490-491 2116",
    "punctuation": "2013-2014 2018-201A 201C-201E 2020-2022 2026 2030 2039-203A 20AC 2122 2212",
    "kana": "3000-3002 3005 300C-300F 3041-3096 309B-309E 30A1-30FE FF01 FF1F",
    "hangul": "AC00-D7A3",
    "han": "4E00-9FFF",
}
# The everyday characters of a language are those of its national encoding.
_ENCODINGS = {"japanese": "euc_jp", "korean": "euc_kr", "chinese-simplified": "gb2312", "chinese-traditional": "big5"}
NAMES = (*_BLOCKS, *_ENCODINGS, "all")

_POINT = r"(?:u\+|0x)?([0-9a-f]{1,6})"
_RANGE = re.compile(rf"{_POINT}(?:(?:-|\.\.){_POINT})?")
_TOKEN = re.compile(
    r"""[\s,;]+ | (?P<number>0[xX][0-9a-fA-F]{1,8}|[0-9]{1,8})(?!\w) | (?P<bracket>[\[\]]) | (?P<include>@include)
    | '(?P<char>(?:\\.|[^\\'])*+)' | "(?P<string>(?:\\.|[^\\"])*+)" """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "s": " ", "0": "\0", "\\": "\\", '"': '"', "'": "'"}
_ESCAPES |= {letter.upper(): _ESCAPES[letter] for letter in "nrts"}
_PO_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))")
_PO_LINE = re.compile(r'(?:(msgctxt|msgid(?:_plural)?|msgstr(?:\[\d+\])?)\s*)?"((?:\\.|[^\\"])*+)"')
_TEXT_SUFFIXES = (".txt", ".json", ".po", ".pot", ".csv", ".tsv", ".md", ".toml", ".yaml", ".yml", ".ftl", ".ini")


@dataclass
class Request:
    """The code points that a bake is asked for."""

    required: set[int] = field(default_factory=set)  # named one by one
    optional: set[int] = field(default_factory=set)
    groups: dict[str, set[int]] = field(default_factory=dict)  # sets and ranges; a font may have gaps in them
    everything: bool = False
    _spanned: int = 0  # code points in all the ranges

    def wanted(self) -> set[int]:
        return self.required.union(self.optional, *self.groups.values())

    def add_chars(self, text: str) -> None:
        """Control characters are dropped, and invisible ones such as joiners are taken only if the font has them."""
        for char in set(text):
            category = unicodedata.category(char)
            if category not in ("Cc", "Cs") and char != "\ufeff":
                invisible = category in ("Cf", "Zl", "Zp") or "VARIATION SELECTOR" in unicodedata.name(char, "")
                (self.optional if invisible else self.required).add(ord(char))

    def add_sets(self, spec: str) -> None:
        """Names and hexadecimal ranges, separated by commas or spaces."""
        for word in re.sub(r"\s*(-|\.\.)\s*", r"\1", spec).replace(",", " ").split():
            folded = word.lower()
            name = next((n for n in NAMES if n.replace("-", "") == re.sub("[-_]", "", folded)), None)
            if name == "all":
                self.everything = True
            elif name is not None:
                self.groups[name] = _named(name)
            elif (match := _RANGE.fullmatch(folded)) and (match[2] or folded.startswith(("u+", "0x"))):
                self._add_range(int(match[1], 16), int(match[2] or match[1], 16))
            else:
                raise ValueError(
                    f"charset must be a range such as U+0400-04FF or one of {', '.join(NAMES)}; "
                    f"not {word!r}{suggest(word, NAMES)}"
                )

    def _add_range(self, first: int, last: int) -> None:
        if not first <= last <= MAX_CODEPOINT:
            raise ValueError(f"U+{first:04X}-{last:04X} is not a rising range of code points")
        if first == last:
            self.add_chars(chr(first))
        elif (name := f"U+{first:04X}-{last:04X}") not in self.groups:
            self._spanned += last - first + 1
            if self._spanned > 2 * (MAX_CODEPOINT + 1):
                raise ValueError("the ranges cover Unicode more than twice over")
            self.groups[name] = {*range(max(first, 0x20), min(last + 1, 0x7F)), *range(max(first, 0xA0), last + 1)}

    def add_charset_file(self, file: Traversable) -> None:
        """A file in msdf-atlas-gen's charset syntax. What that tool would silently skip or misread is an error."""
        pending, seen = [file], {_identity(file)}
        while pending:
            for included in self._read_charset(pending.pop()):
                if _identity(included) not in seen:
                    seen.add(_identity(included))
                    pending.append(included)
                if len(seen) > _MAX_INCLUDES:
                    raise PxAssetError(file, f"it includes more than {_MAX_INCLUDES} files")

    def _read_charset(self, file: Traversable) -> Iterator[Traversable]:
        text = decode_text(read_bytes(file, MAX_CHARSET_BYTES), file)
        at, including = 0, False
        ends: list[int] | None = None  # of the range being read
        try:
            while at < len(text):
                token = _TOKEN.match(text, at)
                if token is None:
                    raise ValueError(
                        f"expected a number, 'c', \"text\" or [first, last], not {text[at : at + 20].split()[0]!r}; "
                        "for a file of plain text, use text files in place of a charset file"
                    )
                kind = token.lastgroup
                if including and kind:
                    if kind != "string" or not (found := find_beside(file, token[kind].replace("\\\\", "/"))):
                        raise ValueError(f"the included file {token[0]} was not found")
                    including = False
                    yield found
                elif kind == "include":
                    including = True
                elif kind == "string" and ends is None:
                    self.add_chars(_unescape(token[kind]))
                elif kind in ("number", "char"):
                    code = _code_of(token[kind], kind)
                    if ends is None:
                        self._add_range(code, code)
                    else:
                        ends.append(code)
                elif token[0] == "[" and ends is None:
                    ends = []
                elif token[0] == "]" and ends is not None and len(ends) == 2:
                    self._add_range(*ends)
                    ends = None
                elif kind:
                    raise ValueError("a range is written [first, last]")
                at = token.end()
            if including or ends is not None:
                raise ValueError("the file ends in the middle of an item")
        except ValueError as error:
            raise PxAssetError(file, str(error), f"line {text.count(chr(10), 0, at) + 1}") from None

    def add_text_file(self, file: Traversable) -> None:
        """Every character shown by a plain text, JSON or gettext file, or by a folder of them; and the digits."""
        files = [file]
        if isinstance(file, Path) and file.is_dir():
            files = [f for f in sorted(file.rglob("*")) if f.suffix.lower() in _TEXT_SUFFIXES and f.is_file()]
            if not files:
                raise PxAssetError(file, f"this folder holds no {', '.join(_TEXT_SUFFIXES)} file")
        self.optional.add(ord(" "))
        self.add_chars("0123456789")
        for one in files:
            if isinstance(one, Path) and one.is_file() and not one.stat().st_size:
                continue  # a translation not yet begun
            text = decode_text(read_bytes(one, MAX_TEXT_BYTES), one)
            if "\0" in text:
                raise PxAssetError(one, "this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
            if one.name.lower().endswith(".json"):
                text = "\n".join(_json_values(parse_json(text, one)))
            elif one.name.lower().endswith((".po", ".pot")):
                text = "\n".join(_po_messages(text, one))
            composed = unicodedata.normalize("NFC", text)
            self.add_chars(composed)
            self.optional.update(map(ord, set(text) - set(composed)))


def _identity(file: Traversable) -> str:
    return str(file.resolve() if isinstance(file, Path) else file)


def _named(name: str) -> set[int]:
    if name in _BLOCKS:
        spans = ([int(end, 16) for end in span.split("-")] for span in _BLOCKS[name].split())
        return {code for span in spans for code in range(span[0], span[-1] + 1)}
    pairs = (bytes((lead, trail)) for lead in range(0xA1, 0xFF) for trail in range(0x40, 0xFF))
    found = {ord(char) for pair in pairs for char in pair.decode(_ENCODINGS[name], "ignore") if char > "\x9f"}
    return found | _named("ascii")


def _unescape(quoted: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[1] not in _ESCAPES:
            raise ValueError(f"\\{match[1]} is not an escape of this format; write a code point as 0x41")
        return _ESCAPES[match[1]]

    return re.sub(r"\\(.)", replace, quoted, flags=re.DOTALL)


def _code_of(token: str, kind: str) -> int:
    if kind == "number":
        return int(token, 16 if token[:2].lower() == "0x" else 10)
    if len(char := _unescape(token)) != 1:
        raise ValueError("single quotes hold one character; put text in double quotes")
    return ord(char)


def _json_values(document: object) -> Iterator[str]:
    """The strings that are values; keys are never shown."""
    pending = [document]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, (dict, list)):
            pending.extend(item.values() if isinstance(item, dict) else item)


def _po_messages(text: str, file: Traversable) -> Iterator[str]:
    """Translations, and the originals that show where one is lacking; not comments, contexts or the header."""
    keyword, has_original = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        match = _PO_LINE.fullmatch(line)
        if match is None or not (keyword := match[1] or keyword):
            raise PxAssetError(file, "expected msgid, msgstr or a quoted string", f"line {number}")
        if keyword == "msgid":
            has_original = bool(match[2]) or (has_original and not match[1])
        if has_original and keyword != "msgctxt":
            try:
                yield _PO_ESCAPE.sub(_po_unescape, match[2].encode()).decode()
            except ValueError:
                raise PxAssetError(
                    file, "these escapes are not UTF-8; write the characters", f"line {number}"
                ) from None


def _po_unescape(escape: re.Match[bytes]) -> bytes:
    """As in C, where a number is one byte. Controls are left out, since they don't show."""
    octal, hexadecimal, other = escape.groups()
    if other in (b"u", b"U"):  # gettext has no such escape
        raise ValueError
    if other:
        return other if other in b"\\\"'?" else b""
    return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])


def describe(codes: Iterable[int], limit: int = 40) -> str:
    """Code points as a list for a message."""
    ordered = sorted(codes)
    shown = ", ".join(
        f"U+{code:04X} {chr(code) if chr(code).isprintable() else ''}".strip() for code in ordered[:limit]
    )
    return shown + (f" and {len(ordered) - limit:,} more" if len(ordered) > limit else "")
