"""The Unicode bidirectional algorithm (UAX 9). Comments name its rules.

A paragraph becomes a string with one letter for each character's class, so that most rules are one substitution.
"""

from __future__ import annotations

import re
import unicodedata

import numpy as np

from pxengine.core import check
from pxengine.core.arrays import Array
from pxengine.core.patterns import regex
from pxengine.text.unicode.characters import CLOSERS, OPENERS, Classifier

DIRECTIONS = ("auto", "ltr", "rtl")
_MAX_LEVEL = 125
_MAX_OPEN_BRACKETS = 63

_LETTERS = {
    "L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "ES": "+", "ET": "$", "CS": ",", "NSM": "m", "BN": "x",
    "B": "B", "S": "S", "WS": " ", "ON": "o",
    "LRE": "1", "RLE": "2", "LRO": "3", "RLO": "4", "PDF": "5", "LRI": "6", "RLI": "7", "FSI": "8", "PDI": "9",
}  # fmt: skip
_REMOVED = "x12345"  # by X9
_INITIATORS = "678"

# Classes of code points that this Python's Unicode data doesn't know. The first range that holds one counts.
_DEFAULTS = (
    (0x0600, 0x07BF, "AL"), (0x0860, 0x08FF, "AL"), (0x0590, 0x085F, "R"), (0x2060, 0x206F, "BN"),
    (0x20A0, 0x20CF, "ET"), (0xFB1D, 0xFB4F, "R"), (0xFDD0, 0xFDEF, "BN"), (0xFB50, 0xFDFF, "AL"),
    (0xFE70, 0xFEFF, "AL"), (0xFFF0, 0xFFF8, "BN"), (0x10D00, 0x10D3F, "AL"), (0x10EC0, 0x10EFF, "AL"),
    (0x10F30, 0x10F6F, "AL"), (0x10800, 0x10FFF, "R"), (0x1EC70, 0x1ECBF, "AL"), (0x1ED00, 0x1ED4F, "AL"),
    (0x1EE00, 0x1EEFF, "AL"), (0x1E800, 0x1EFFF, "R"), (0xE0000, 0xE0FFF, "BN"),
    (0x1F300, 0x1FAFF, "ON"),  # L by default, but each emoji added here has been neutral
)  # fmt: skip


def _classify(character: str) -> str:
    name, code = unicodedata.bidirectional(character), ord(character)
    if unicodedata.category(character) == "Cn":
        fallback = "BN" if code & 0xFFFE == 0xFFFE else "L"
        name = next((name for first, last, name in _DEFAULTS if first <= code <= last), fallback)
    return _LETTERS[name]


_CLASSES = Classifier(_classify)
_MAY_REORDER = regex(
    "[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefe"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_BRACKET = regex(f"[{re.escape(''.join([*OPENERS, *CLOSERS]))}]")
_EXPLICIT = regex("[1-9x]")
_STRONG = regex("[LRA]")
_MARKED = regex("[^m]m+")
_AFTER_ARABIC = regex("A[^LR]*")
_IN_EUROPEAN = regex("(?<=E)[+,](?=E)")
_IN_ARABIC = regex("(?<=N),(?=N)")
_AMOUNT = regex("[$E]{2,}")
_AFTER_LEFT = regex("L[^R]*")
_ENCLOSED = {"L": regex("(?<=L)o++(?=L)"), "R": regex("(?<=[REN])o++(?=[REN])")}
_BLANKS = " 6789" + _REMOVED
_BEFORE_SEPARATOR = regex(f"(?<![{_BLANKS}])[{_BLANKS}]*+[SB]")
_ONES = re.compile(b"\x01{2,}")
_NEUTRALS = str.maketrans("BS 6789", "ooooooo")
_LEFTOVERS = str.maketrans("+$,", "ooo")
_NUMBERS_AS_R = bytes.maketrans(b"EN", b"RR")
# I1 and I2, for each embedding level; a neutral that is left takes the embedding direction (N2).
_IMPLICIT = [
    bytes.maketrans(b"oLREN", bytes(level + step for step in ((0, 1, 0, 1, 1) if level & 1 else (0, 0, 1, 2, 2))))
    for level in range(_MAX_LEVEL + 1)
]


def needs_bidi(text: str) -> bool:
    """False if `text`, in a left-to-right paragraph, is certain to stay at level 0."""
    return not text.isascii() and _MAY_REORDER.search(text) is not None


def resolve(paragraph: str, direction: str = "auto") -> tuple[int, Array]:
    """The paragraph's base level, and an int8 level for each character. Odd levels run right to left.

    A character that the algorithm ignores, such as a joiner, takes the level of the one before it.
    """
    check.choice("direction", direction, DIRECTIONS)
    if direction != "rtl" and not needs_bidi(paragraph):
        return 0, np.zeros(len(paragraph), np.int8)
    classes = paragraph.translate(_CLASSES)
    if _EXPLICIT.search(classes):
        found, classes = _first_strong(classes)
        base = found if direction == "auto" else int(direction == "rtl")
        return base, np.frombuffer(_resolve_nested(paragraph, classes, base), np.int8)
    strong = _STRONG.search(classes)
    base = int(direction == "rtl" or (direction == "auto" and strong is not None and strong[0] != "L"))
    return base, np.frombuffer(_resolve_sequence(paragraph, classes, base, base, base), np.int8)


def line_levels(paragraph: str, levels: Array, base_level: int, start: int, stop: int) -> Array:
    """The levels of the line `paragraph[start:stop]`: tabs and trailing blanks return to the base level (L1)."""
    result: Array = levels[start:stop].copy()
    classes = paragraph[start:stop].translate(_CLASSES)
    result[len(classes.rstrip(_BLANKS)) :] = base_level
    if "S" in classes or "B" in classes:
        for match in _BEFORE_SEPARATOR.finditer(classes):
            result[match.start() : match.end()] = base_level
    return result


def visual_order(levels: Array) -> Array:
    """Indices into a line's `levels`, from left to right (L2). It serves for the levels of whole runs too."""
    levels = np.asarray(levels)
    order = np.arange(len(levels))
    if len(levels):
        for level in range(int(levels.max()), (int(levels.min()) | 1) - 1, -1):
            for match in _ONES.finditer((levels >= level).tobytes()):
                run = order[match.start() : match.end()]
                run[:] = run[::-1]
    return order


def _first_strong(classes: str) -> tuple[int, str]:
    """The paragraph's own level (P2, P3), and `classes` with each FSI turned into an LRI or RLI (X5c)."""
    letters = ["8", *classes]  # the paragraph is treated as one more FSI
    inside = [0]
    for at, letter in enumerate(classes, 1):
        if letter in "LRA":
            if letters[inside[-1]] == "8":
                letters[inside[-1]] = "6" if letter == "L" else "7"
        elif letter in _INITIATORS:
            inside.append(at)
        elif letter == "9" and len(inside) > 1:
            inside.pop()
        elif letter == "B":
            del inside[1:]
    return int(letters[0] == "7"), "".join(letters[1:]).replace("8", "6")


def _explicit_levels(classes: str, base: int) -> tuple[bytearray, list[str], dict[int, int]]:
    """X1 to X8: embedding levels, classes after overrides, and where each matched PDI's initiator is."""
    levels, letters, initiator_of = bytearray(len(classes)), list(classes), {}
    stack = [(base, "", False)]  # level, overriding class, whether an isolate opened it
    initiators: list[int] = []
    excess_isolates = excess_embeddings = 0
    for at, letter in enumerate(classes):
        if letter == "9" and initiators:
            initiator_of[at] = initiators.pop()
            if excess_isolates:
                excess_isolates -= 1
            else:
                excess_embeddings = 0
                while not stack.pop()[2]:
                    pass
        elif letter == "B":
            del stack[1:], initiators[:]
            excess_isolates = excess_embeddings = 0
        level, override, isolated = stack[-1]
        levels[at] = level
        if override:
            letters[at] = override
        if letter in "123467":
            isolate = letter in _INITIATORS
            if isolate:
                initiators.append(at)
            deeper = (level + 1) | 1 if letter in "247" else (level + 2) & ~1
            if deeper <= _MAX_LEVEL and not excess_isolates and not excess_embeddings:
                stack.append((deeper, {"3": "L", "4": "R"}.get(letter, ""), isolate))
            elif isolate:
                excess_isolates += 1
            elif not excess_isolates:
                excess_embeddings += 1
        elif letter == "5" and not excess_isolates:
            if excess_embeddings:
                excess_embeddings -= 1
            elif not isolated and len(stack) > 1:
                stack.pop()
    return levels, letters, initiator_of


def _resolve_nested(paragraph: str, classes: str, base: int) -> bytearray:
    """X9 and X10: resolve each isolating run sequence of a paragraph that has explicit controls."""
    embedding, letters, initiator_of = _explicit_levels(classes, base)
    sequences: list[list[int]] = []
    ending_at: dict[int, list[int]] = {}
    before: dict[int, int] = {}  # the levels on either side of each level run
    after: dict[int, int] = {}
    sequence: list[int] = []
    last = -1
    for at, letter in enumerate(classes):
        if letter in _REMOVED:
            continue
        if last < 0 or embedding[at] != embedding[last]:
            if last >= 0:
                ending_at[last], after[last], before[at] = sequence, embedding[at], embedding[last]
            sequence = ending_at.get(initiator_of.get(at, -1), [])
            if not sequence:
                sequences.append(sequence)
        sequence.append(at)
        last = at
    levels = bytearray(len(classes))
    for sequence in sequences:
        first, last = sequence[0], sequence[-1]
        resolved = _resolve_sequence(
            "".join([paragraph[at] for at in sequence]),
            "".join([letters[at] for at in sequence]),
            embedding[first],
            before.get(first, base),
            base if classes[last] in _INITIATORS else after.get(last, base),
        )
        for at, level in zip(sequence, resolved, strict=True):
            levels[at] = level
    for at, letter in enumerate(classes):
        if letter in _REMOVED:
            levels[at] = levels[at - 1] if at else base
    return levels


def _resolve_sequence(text: str, classes: str, level: int, before: int, after: int) -> bytearray:
    """The levels of one isolating run sequence, given the embedding levels of it and its neighbours."""
    original = "LR"[max(level, before) & 1] + classes.translate(_NEUTRALS)
    types = _resolve_weak(original) + "LR"[max(level, after) & 1]
    if pairs := _bracket_pairs(text, types):
        types = _resolve_brackets(types, original, pairs, level)
    opposite = "RL"[level & 1]
    types = _ENCLOSED[opposite].sub(lambda m: opposite * len(m[0]), types)  # N1
    return bytearray(types[1:-1], "ascii").translate(_IMPLICIT[level])


def _resolve_weak(types: str) -> str:
    if "m" in types:
        types = _MARKED.sub(lambda m: m[0][0] * len(m[0]), types)  # W1
    if "E" in types:
        types = _AFTER_ARABIC.sub(lambda m: m[0].replace("E", "N"), types)  # W2
    types = types.replace("A", "R")  # W3
    if "N" in types:
        types = _IN_ARABIC.sub("N", types)  # W4
    if "E" in types:
        types = _IN_EUROPEAN.sub("E", types)  # W4
        types = _AMOUNT.sub(lambda m: "E" * len(m[0]) if "E" in m[0] else m[0], types)  # W5
        types = _AFTER_LEFT.sub(lambda m: m[0].replace("E", "L"), types)  # W7
    return types.translate(_LEFTOVERS)  # W6


def _bracket_pairs(text: str, types: str) -> list[tuple[int, int]]:
    """BD16, as indices into `types`, which has one letter before the text."""
    pairs: list[tuple[int, int]] = []
    waiting: list[tuple[str, int]] = []
    for match in _BRACKET.finditer(text):
        bracket, at = match[0], match.end()
        if types[at] != "o":
            continue
        if bracket in OPENERS:
            if len(waiting) == _MAX_OPEN_BRACKETS:
                return []
            waiting.append((OPENERS[bracket], at))
            continue
        for depth in range(len(waiting) - 1, -1, -1):
            if waiting[depth][0] == CLOSERS[bracket]:
                pairs.append((waiting[depth][1], at))
                del waiting[depth:]
                break
    return sorted(pairs)


def _resolve_brackets(types: str, original: str, pairs: list[tuple[int, int]], level: int) -> str:
    """N0. Pairs nest 63 deep at most, which bounds how often a character is searched."""
    result = bytearray(types, "ascii")
    strong = result.translate(_NUMBERS_AS_R)
    same, opposite = b"RL" if level & 1 else b"LR"
    for opener, closer in pairs:
        if strong.find(same, opener, closer) >= 0:
            side = same
        elif strong.find(opposite, opener, closer) >= 0:
            context = strong.rfind(opposite, 0, opener)
            side = opposite if context >= 0 and strong.find(same, context, opener) < 0 else same
        else:
            continue
        for at in (opener, closer):
            result[at] = strong[at] = side
            while original.startswith("m", at := at + 1):  # marks follow their bracket
                result[at] = strong[at] = side
    return result.decode("ascii")
