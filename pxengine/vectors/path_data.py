"""SVG's path data, such as "M0 0 L40 0 Q60 20 40 40 Z"."""

from __future__ import annotations

import re

import pathops

from pxengine.core import check

LIMIT = 1e9  # how far from zero a vector's numbers may be
MAX_CHARACTERS = 2_000_000
NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_GAP = re.compile(r"[\s,]*")
_NUMBER, _FLAG = re.compile(rf"({NUMBER})[\s,]*"), re.compile(r"([01])[\s,]*")
_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "Z": 0}
_ARGUMENTS = {letter: (_NUMBER,) * count for letter, count in _COUNTS.items()}
_ARGUMENTS["A"] = (_NUMBER, _NUMBER, _NUMBER, _FLAG, _FLAG, _NUMBER, _NUMBER)


def _refusal(data: str, at: int, wanted: str) -> ValueError:
    found = repr(data[at : at + 12]) if at < len(data) else "the end"
    return ValueError(f"path data needs {wanted} at offset {at}, not {found}")


def _past_gap(data: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(data, at)) else at


def parse(data: str) -> pathops.Path:
    """Raises ValueError, with the offset of what is wrong."""
    if len(data) > MAX_CHARACTERS:
        raise ValueError(f"path data is longer than the limit of {MAX_CHARACTERS:,} characters")
    pen, at, letter = _Pen(), _past_gap(data, 0), ""
    if data[at : at + 1] not in "Mm":
        raise _refusal(data, at, "to start with M")
    while at < len(data):
        if data[at].isascii() and data[at].upper() in _ARGUMENTS:
            letter, at = data[at], _past_gap(data, at + 1)
        elif letter in "Zz" or data[at].isalpha():
            raise _refusal(data, at, "one of the commands M, L, H, V, C, S, Q, T, A and Z")
        elif letter in "Mm":
            letter = "L" if letter == "M" else "l"
        numbers = []
        for pattern in _ARGUMENTS[letter.upper()]:
            if (match := pattern.match(data, at)) is None:
                raise _refusal(data, at, f"{'0 or 1' if pattern is _FLAG else 'a number'} for {letter}")
            if abs(number := float(match[1])) > LIMIT:
                raise _refusal(data, at, f"a number within {LIMIT:g} of zero")
            numbers.append(number)
            at = match.end()
        pen.draw(letter, numbers)
    return pen.path


def checked(name: str, value: object) -> str:
    """Path data that parses."""
    parse(data := check.string(name, value))
    return data


class _Pen:
    def __init__(self) -> None:
        self.path = pathops.Path()
        self._at = self._start = self._control = 0j
        self._last = ""

    def draw(self, letter: str, numbers: list[float]) -> None:
        path, at, command = self.path, self._at, letter.upper()
        origin = 0j if letter == command else at
        if command == "H":
            points = [complex(origin.real + numbers[0], at.imag)]
        elif command == "V":
            points = [complex(at.real, origin.imag + numbers[0])]
        else:
            first = 5 if command == "A" else 0
            points = [origin + complex(*numbers[i : i + 2]) for i in range(first, len(numbers), 2)] or [self._start]
        if command in "ST":
            points.insert(0, 2 * at - self._control if self._last in ("CS" if command == "S" else "QT") else at)
        flat = [part for point in points for part in (point.real, point.imag)]
        if command == "M":
            path.moveTo(*flat)
            self._start = points[0]
        elif command == "Z":
            path.close()
        elif command == "A":
            size = pathops.ArcSize.LARGE if numbers[3] else pathops.ArcSize.SMALL
            path.arcTo(*numbers[:3], size, pathops.Direction.CW if numbers[4] else pathops.Direction.CCW, *flat)
        else:
            (path.lineTo, path.quadTo, path.cubicTo)[len(points) - 1](*flat)
        self._at, self._control, self._last = points[-1], points[max(len(points) - 2, 0)], command
