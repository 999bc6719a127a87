"""Resolved styles, shared by every widget of one class, style and state."""

from __future__ import annotations

import weakref
from collections.abc import Mapping
from typing import Any

from pxengine.ui.theme.rules import ROOT_STYLE, Rules
from pxengine.ui.theme.style import PxStyle
from pxengine.ui.theme.text_options import NODE_NAMES

Overrides = tuple[tuple[str, Any], ...]  # keys of a style, with checked values
Key = tuple[type, str, str | None, tuple[str, ...], Overrides]  # class, `default_style`, `style`, states, overrides
_MAX_VARIANTS = 64  # a tweened colour would otherwise pile up


def with_values(overrides: Overrides, values: Mapping[str, Any]) -> Overrides:
    """`overrides` with more laid over them; None takes one away."""
    return tuple(item for item in {**dict(overrides), **values}.items() if item[1] is not None)


class Look(dict[str, PxStyle]):
    """A widget's own `style`, and by their names those of its parts, each resolved when first asked for."""

    def __init__(self, rules: Rules, key: Key) -> None:
        kind, own, chosen, self.states, self.overrides = key
        inherited = [getattr(base, "default_style", "") for base in kind.__mro__]
        asked = [] if chosen is None else [f"{own}_{chosen}", chosen]
        self.name = next(name for name in (*asked, own, *inherited) if name in rules)
        self.unknown = chosen is not None and self.name not in asked
        self.style = rules.resolve(self.name, self.states, dict(self.overrides))
        self._rules, self._owners = rules, (*rules.lineage(self.name), *inherited)
        self._variants: dict[object, PxStyle] = {}

    def part_name(self, part: str) -> str:
        return next((name for owner in self._owners if (name := f"{owner}_{part}") in self._rules), ROOT_STYLE)

    def __missing__(self, part: str) -> PxStyle:
        options = {key: value for key, value in self.overrides if key in NODE_NAMES}
        style = self[part] = self._rules.resolve(self.part_name(part), self.states, options)
        return style

    def variant(self, part: str, states: tuple[str, ...], values: Overrides) -> PxStyle:
        """A part's style in any states, with values laid over it."""
        if (style := self._variants.get(key := (part, states, values))) is None:
            if len(self._variants) >= _MAX_VARIANTS:
                self._variants.clear()
            style = self._variants[key] = self._rules.resolve(self.part_name(part), states, dict(values))
        return style


class Looks(dict[Key, Look]):
    """All the looks of a theme. One with overrides lasts only while it is worn, for it may hold a font."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._overruled: weakref.WeakValueDictionary[Key, Look] = weakref.WeakValueDictionary()

    def __missing__(self, key: Key) -> Look:
        if not key[-1]:
            look = self[key] = Look(self._rules, key)
            return look
        found = self._overruled.get(key)
        return self._overruled.setdefault(key, Look(self._rules, key)) if found is None else found
