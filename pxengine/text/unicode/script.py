"""Splitting text into runs of one script (UAX 24), which is what a shaper takes."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from pxengine.text.unicode.characters import CLOSERS, OPENERS, Classifier

COMMON = "Zyyy"
_MAX_OPEN_BRACKETS = 63
_FIRST_LETTER = ord("0")  # letters stand for scripts; " ", "(" and ")" for characters that have none
_tags: list[str] = []


def _classify(character: str) -> str:
    if character.isascii():
        tag = "Latn" if character.isalpha() else None
    else:
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(character)])
        buffer.guess_segment_properties()
        tag = buffer.script
    if tag is None:
        return "(" if character in OPENERS else ")" if character in CLOSERS else " "
    if tag not in _tags:
        _tags.append(tag)
    return chr(_FIRST_LETTER + _tags.index(tag))


_SCRIPTS = Classifier(_classify)


def script_of(character: str) -> str:
    """Its ISO 15924 tag, or `"Zyyy"` if it has no script of its own."""
    letter = _SCRIPTS[ord(character)]
    return COMMON if letter in " ()" else _tag(letter)


@cache
def _other_than(letters: str) -> re.Pattern[str]:
    return re.compile(f"[^{re.escape(letters)}]")


def script_runs(text: str) -> list[tuple[int, int, str]]:
    """`(start, stop, ISO 15924 tag)` runs that cover `text`; text with no script at all is one `"Zyyy"` run.

    Spaces, digits and punctuation join the run before them, or the first run. A mark stays with its base, and a closing
    bracket takes the script of its opener.
    """
    letters = text.translate(_SCRIPTS)
    first = _other_than(" ()").search(letters)
    if first is None:
        return [(0, len(text), COMMON)] if text else []
    current = first[0]
    if not _other_than(" ()" + current).search(letters, first.end()):
        return [(0, len(text), _tag(current))]
    runs: list[tuple[int, int, str]] = []
    waiting: list[tuple[str, str]] = []  # open brackets: the closer wanted, and the script
    start = position = 0
    while match := _other_than(" " + current).search(letters, position):
        letter, (at, position) = match[0], match.span()
        if letter == "(":
            waiting.append((OPENERS[text[at]], current))
            del waiting[:-_MAX_OPEN_BRACKETS]
            continue
        if letter == ")":
            letter = _close(waiting, CLOSERS[text[at]]) or current
        elif _is_mark(text[at]):
            if letters[at - 1] != " " or _is_mark(text[at - 1]):
                continue
            at -= 1  # a base with no script, such as a dotted circle, takes the mark's
        if letter != current:
            runs.append((start, at, _tag(current)))
            start, current = at, letter
    runs.append((start, len(text), _tag(current)))
    return runs


def _tag(letter: str) -> str:
    return _tags[ord(letter) - _FIRST_LETTER]


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def _close(waiting: list[tuple[str, str]], closer: str) -> str | None:
    for depth in range(len(waiting) - 1, -1, -1):
        wanted, letter = waiting[depth]
        if wanted == closer:
            del waiting[depth:]
            return letter
    return None
