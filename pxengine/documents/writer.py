"""TOML text, laid out as one would write it by hand: short lists and tables stay on their line.

`tomli-w` would give each number of a size or a colour a line of its own.
"""

from __future__ import annotations

import json
from typing import Any

from pxengine.core.toml import is_bare

_LINE = 100


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")  # TOML has all of JSON's escapes


def key(name: str) -> str:
    return name if is_bare(name) else _string(name)


def value(item: Any) -> str:
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, str):
        return _string(item)
    if isinstance(item, list):
        return f"[{', '.join(map(value, item))}]"
    if isinstance(item, dict):
        return f"{{ {', '.join(f'{key(k)} = {value(v)}' for k, v in item.items())} }}" if item else "{}"
    return repr(item)


def table(path: tuple[str, ...], entries: dict[str, Any]) -> str:
    lines = [f"[{'.'.join(map(key, path))}]"]
    for name, item in entries.items():
        text = value(item)
        if name == "bind":
            lines += [f"bind.{key(bound)} = {value(source)}" for bound, source in item.items()]
        elif len(text) > _LINE and isinstance(item, list):
            lines += [f"{key(name)} = [", *(f"    {value(each)}," for each in item), "]"]
        else:
            lines.append(f"{key(name)} = {text}")
    return "\n".join(lines) + "\n"
