"""Character data that `unicodedata` lacks, and a way to classify a whole string at C speed."""

from __future__ import annotations

from collections.abc import Callable

_MAX_REMEMBERED = 1 << 16


class Classifier(dict[int, str]):
    """A table for `str.translate` that fills itself: each character becomes the letter that `classify` gives it."""

    def __init__(self, classify: Callable[[str], str]) -> None:
        self._classify = classify

    def __missing__(self, code: int) -> str:
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        letter = self[code] = self._classify(chr(code))
        return letter


def _bracket_pairs() -> dict[str, str]:
    alternating = (
        (0x0028, 0x0029), (0x0F3A, 0x0F3D), (0x169B, 0x169C), (0x2045, 0x2046), (0x207D, 0x207E), (0x208D, 0x208E),
        (0x2308, 0x230B), (0x2329, 0x232A), (0x2768, 0x2775), (0x27C5, 0x27C6), (0x27E6, 0x27EF), (0x2983, 0x298C),
        (0x2991, 0x2998), (0x29D8, 0x29DB), (0x29FC, 0x29FD), (0x2E22, 0x2E29), (0x2E55, 0x2E5C), (0x3008, 0x3011),
        (0x3014, 0x301B), (0xFE59, 0xFE5E), (0xFF08, 0xFF09), (0xFF5F, 0xFF60), (0xFF62, 0xFF63),
    )  # fmt: skip
    pairs = {code: code + 1 for first, last in alternating for code in range(first, last, 2)}
    pairs |= {0x005B: 0x005D, 0x007B: 0x007D, 0x298D: 0x2990, 0x298F: 0x298E, 0xFF3B: 0xFF3D, 0xFF5B: 0xFF5D}
    return {chr(opener): chr(closer) for opener, closer in pairs.items()}


# Paired brackets. Two match when OPENERS[a] == CLOSERS[b].
OPENERS = _bracket_pairs()
CLOSERS = {closer: closer for closer in OPENERS.values()}
OPENERS["\u2329"] = CLOSERS["\u232a"] = "\u3009"  # the two kinds of angle bracket are canonically equivalent
