"""A theme's palette and rules: checking what users write, and adding it to what the base theme says."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pxengine.core import check
from pxengine.core.color import WHITE, Rgba, parse_color
from pxengine.core.errors import suggest
from pxengine.kernel.pictures import image_style
from pxengine.ui.theme.style import CHECKS, COLORS, STATES, PxStyle, finished

ROOT_STYLE = "default"
NORMAL = "normal"
Values = dict[str, Any]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put a place in front of the message of a failed check."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise (TypeError if isinstance(error, TypeError) else ValueError)(f"{place}: {error}") from None


def table(place: str, value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise TypeError(f"{place}: must be a table of names and values, not {reprlib.repr(value)}")
    return value


def copied(value: Any, depth: int = 4) -> Any:
    """Tables of tables, safe from later edits by whoever gave them."""
    return {k: copied(v, depth - 1) for k, v in value.items()} if depth and isinstance(value, Mapping) else value


@dataclass
class Rules:
    """All that a theme says, its base's included."""

    colors: dict[str, Rgba] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)  # for every style but the root one
    values: dict[tuple[str, str], Values] = field(default_factory=dict)  # by style and state
    transition: float = 0.0
    states: tuple[str, ...] = STATES  # those of widgets' own come first, so the built-in ones win

    def __contains__(self, name: str) -> bool:
        return name in self.parents or name == ROOT_STYLE

    def lineage(self, name: str) -> list[str]:
        """A style, and those that it extends."""
        names = [name]
        while names[-1] != ROOT_STYLE:
            if (parent := self.parents[names[-1]]) in names:
                raise ValueError(f"styles.{name}.extends: {parent!r} extends itself")
            names.append(parent)
        return names

    def resolve(self, name: str, states: tuple[str, ...], overrides: Values) -> PxStyle:
        """A widget's own `overrides` win over everything but the disabled state."""
        values: Values = {}
        lineage = self.lineage(name)[::-1]
        for state in (NORMAL, *self.states):
            if state == "disabled":
                values |= {"gradient": None} if "color" in overrides else {}
                values |= {"font_scale": 1.0} if "font_size" in overrides else {}
                values |= overrides
            if state == NORMAL or state in states:
                for style in lineage:
                    layer = self.values.get((style, state), {})
                    if layer.get("skin") and state == NORMAL:  # only a state's skin keeps the borders
                        values["nine_slice"] = None
                    values |= layer
        return finished(values, self.colors)

    def extended(self, colors: Any, styles: Any, transition: Any) -> Rules:
        """These rules with others laid over them. Each error's message starts with its place and a colon."""
        rules = Rules(dict(self.colors), dict(self.parents), dict(self.values), self.transition, self.states)
        if transition is not None:
            with at("transition"):
                rules.transition = check.number("transition", transition, 0, 10)
        for name, value in table("colors", colors).items():
            with at(f"colors.{name}"):
                rules.colors[name] = parse_color(value, name)
        known = {ROOT_STYLE, *self.parents, *table("styles", styles)}
        for name, style in styles.items():
            rules._add_style(name, dict(table(f"styles.{name}", style)), known)
        for name in styles:
            rules.lineage(name)
        rules._check_skins()
        return rules

    def _add_style(self, name: str, style: Values, known: set[str]) -> None:
        if "extends" in style:
            parent = style.pop("extends")
            if name == ROOT_STYLE:
                raise ValueError(f"styles.{name}.extends: every style extends this one, so it can't extend another")
            if not isinstance(parent, str) or parent not in known:
                raise ValueError(f"styles.{name}.extends: no style is named {parent!r}{suggest(parent, known)}")
            self.parents[name] = parent
        elif name not in self:
            hint = suggest(name, self.parents) or "."
            raise ValueError(f"styles.{name}: there is no such style{hint} A new one must say which it `extends`")
        for state in STATES:
            if state in style:
                place = f"styles.{name}.{state}"
                self._add_values(name, state, place, table(place, style.pop(state)), ())
        for state, values in table(f"styles.{name}.states", style.pop("states", {})).items():
            place = f"styles.{name}.states.{state}"
            self._add_values(name, state, place, table(place, values), ())
            if state not in (NORMAL, *self.states):
                self.states = (*self.states[: -len(STATES)], state, *STATES)
        self._add_values(name, NORMAL, f"styles.{name}", style, (*STATES, "extends", "states"))

    def _add_values(self, name: str, state: str, place: str, given: Mapping[str, Any], also: tuple[str, ...]) -> None:
        values = self.values[name, state] = dict(self.values.get((name, state), {}))
        if "skin" in given:
            values.pop("nine_slice", None)  # that was the old skin's
        if given.get("skin") is not None and state == NORMAL and not values.get("skin"):
            values["color"] = WHITE  # so that the picture shows as it is, unless a tint is given
        for key, value in given.items():
            with at(f"{place}.{key}"):
                if key not in CHECKS:
                    raise ValueError(f"a style has no {key!r}{suggest(key, [*CHECKS, *also])}")
                if key in COLORS and isinstance(value, str) and value.startswith("$"):
                    if value[1:] not in self.colors:
                        raise ValueError(
                            f"there is no colour {value!r}{suggest(value, (f'${c}' for c in self.colors))}"
                        )
                    values[key] = value
                else:
                    values[key] = CHECKS[key](key, value)

    def _check_skins(self) -> None:
        """Borders and skins may come from different rules, and must fit before a widget meets them."""
        if not any(values.get("skin") for values in self.values.values()):
            return
        for name in self.parents:
            for state in (NORMAL, *self.states):
                style = self.resolve(name, (state,), {})
                if style.skin is not None and style.nine_slice is not None:
                    with at(f"styles.{name}" if state == NORMAL else f"styles.{name}.{state}"):
                        image_style(style.skin, None, style.nine_slice)
