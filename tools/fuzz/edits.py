"""Inputs that change the values in a valid JSON or XML file. Random bytes seldom get past its parser."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import Target

_VALUE = re.compile(rb'"[^"]*"(?![:\w])|-?\d[\d.]*|true|false|null')
_NUMBERS = b"0 -1 1 2 3 0.5 -0.5 1e-300 31 255 4096 16384 65536 1048575 16777215 -16777216 999999999 2147483649 1e300"
_JUNK = (*_NUMBERS.split(), b"NaN", b"Infinity", b"true", b"null", b"[]", b"{}", b"[[1]]", b'""', b'"x"', b'"\\ud800"')


def edited(document: bytes, script: bytes) -> bytes:
    """Every three bytes of `script` pick a value, and replace it with an odd one or with another from the file."""
    spans = [match.span() for match in _VALUE.finditer(document)]
    choices = [*_JUNK, *dict.fromkeys(document[start:end] for start, end in spans)]
    changes = {}
    for at in range(0, min(len(script) - 2, 18), 3):
        pick = script[at + 2]
        new = _JUNK[pick % len(_JUNK)] if pick < 128 else choices[(pick + script[at] * 128) % len(choices)]
        changes[spans[int.from_bytes(script[at : at + 2], "little") % len(spans)]] = new
    for (start, end), new in sorted(changes.items(), reverse=True):
        in_xml = document.startswith(b"<") and document[start] == ord('"')
        document = document[:start] + (b'"%s"' % new.strip(b'"') if in_xml else new) + document[end:]
    return document


def target(read: Callable[[bytes, Path], object], documents: Sequence[bytes]) -> Target:
    """An input that starts like a file is that file. Any other is a document's number and a script for `edited`."""

    def either(data: bytes, folder: Path) -> object:
        whole = data[:1] in (b"", b"{", b"<")
        return read(data if whole else edited(documents[data[0] % len(documents)], data[1:]), folder)

    scripts = [bytes([n, 7 * at, at % 2, 5 * at]) for n in range(len(documents)) for at in range(30)]
    return Target(either, [*documents, *scripts])
