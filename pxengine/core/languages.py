"""Language tags, as in BCP 47."""

from __future__ import annotations

import functools
import re
import reprlib
from typing import Any

from pxengine.core import check
from pxengine.core.patterns import regex

# POSIX names may end in an encoding and a modifier, as "sr_RS.UTF-8@latin" does.
_TAG = regex(r"([A-Za-z]{2,8})((?:[-_][A-Za-z0-9]{1,8}){0,8})(?:\.[\w-]+)?(?:@(\w+))?", re.ASCII)
_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl"}
_CHINESE = {"Hans": ("CN", "SG"), "Hant": ("TW", "HK", "MO")}
_RTL_LANGUAGES = {"ar", "arc", "ckb", "dv", "fa", "he", "iw", "ks", "nqo", "ps", "sd", "syr", "ug", "ur", "yi"}
_RTL_SCRIPTS = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}


def tag_of(name: str) -> str | None:
    """A tag in its usual spelling, such as `"pt-BR"` for `"pt_br"`; None if it is none."""
    if not (match := _TAG.fullmatch(name)):
        return None
    parts = [_MODIFIERS.get(match[3], ""), *re.split("[-_]", match[2])]
    cased = (part.title() if len(part) == 4 else part.upper() if len(part) == 2 else part.lower() for part in parts)
    return "-".join([match[1].lower(), *filter(None, cased)])


def checked_tag(name: str, value: Any) -> str:
    if (tag := tag_of(check.string(name, value))) is None:
        raise ValueError(f"{name} must be a language tag such as 'de' or 'pt-BR', not {reprlib.repr(value)}")
    return tag


@functools.lru_cache(maxsize=256)
def fallbacks(tag: str) -> tuple[str, ...]:
    """A tag, then ever wider ones. Chinese goes by its script before it goes by its language."""
    parts = (tag_of(tag) or tag).split("-")
    found = ["-".join(parts[:end]) for end in range(len(parts), 1, -1)]
    if parts[0] == "zh":
        script = "Hant" if "Hans" not in parts and {"Hant", *_CHINESE["Hant"]} & set(parts) else "Hans"
        regions = sorted(_CHINESE[script], key=lambda region: region not in parts)
        found += ["zh"] * (len(parts) == 1) + [f"zh-{each}" for each in (script, *regions)]
    return tuple(dict.fromkeys([*found, parts[0]]))


def reads_rtl(tag: str) -> bool:
    language, *rest = tag.split("-")
    return rest[0] in _RTL_SCRIPTS if rest and len(rest[0]) == 4 else language in _RTL_LANGUAGES
