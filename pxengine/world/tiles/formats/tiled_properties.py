"""Tiled's custom properties and classes."""

from __future__ import annotations

import math
from typing import Any

from pxengine.core.reader import Field
from pxengine.world.tiles.formats.reading import MAX_DEPTH, color


def properties(owner: Field) -> dict[str, Any]:
    if isinstance(owner["properties"].value, dict):  # JSON from before Tiled 1.2
        return dict(owner["properties"].value)
    return {entry["name"].text(): _value(entry, 0) for entry in owner["properties"].items()}


def _value(entry: Field, depth: int) -> Any:
    kind, value = entry.get("type", "string").text(), entry["value"]
    if depth > MAX_DEPTH:
        raise entry.error(f"properties are nested more than {MAX_DEPTH} deep")
    if kind in ("int", "object"):
        return entry.get("value", 0).whole(-(2**53), 2**53)
    if kind == "float":
        return entry.get("value", 0.0).number(-math.inf, math.inf)
    if kind == "bool":
        return value.flag()
    if kind == "color":
        rgba = color(value)
        return rgba and "#" + bytes(rgba).hex()
    if kind == "class" and isinstance(value.value, dict):
        return _members(value, depth + 1)
    if kind == "class":
        return {member["name"].text(): _value(member, depth + 1) for member in entry["properties"].items()}
    if kind == "list":
        return [_value(item, depth + 1) for item in (value if isinstance(value.value, list) else entry["item"]).items()]
    return value.value


def _members(value: Field, depth: int) -> Any:
    """In JSON a class's members are bare values, but each item of a list among them has its type."""
    if depth > MAX_DEPTH:
        raise value.error(f"properties are nested more than {MAX_DEPTH} deep")
    if isinstance(value.value, dict):
        return {name: _members(member, depth + 1) for name, member in value.pairs()}
    if isinstance(value.value, list):
        return [_value(item, depth + 1) if isinstance(item.value, dict) else item.value for item in value.items()]
    return value.value


def class_of(owner: Field) -> str:
    """Tiled 1.9 alone wrote `class` for objects and tiles."""
    return owner.get("class", "").text() or owner.get("type", "").text()
