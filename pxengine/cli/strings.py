"""`pxengine strings`: a gettext template of the texts to translate."""

from __future__ import annotations

import argparse
import ast
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pxengine.cli.running import run_command
from pxengine.core.errors import PxAssetError
from pxengine.core.files import read_bytes, read_text
from pxengine.core.reader import TomlFile
from pxengine.documents.constants import unescaped
from pxengine.documents.document import MAX_BYTES, MAX_NESTING

_HEADER = "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"
_PLURALS = "Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


class Found(NamedTuple):
    place: str
    text: Any
    plural: Any
    context: Any


@dataclass
class Entry:
    plural: str | None = None
    places: list[str] = field(default_factory=list)


def main(argv: Sequence[str] | None = None) -> int:
    """Run on `argv`, by default the command line, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="pxengine strings", description="Gather the texts of tr(...) and of scene files in a .pot. No code is run."
    )
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH", help=".py and .toml files, or folders")
    parser.add_argument("-o", "--output", default="messages.pot", metavar="FILE", help="(default: messages.pot)")
    return run_command(parser, argv, _run)


def _run(args: argparse.Namespace) -> None:
    output, entries = Path(args.output), dict[tuple[str | None, str], Entry]()
    if output.suffix.lower() in (".po", ".py", ".toml"):
        raise PxAssetError(output, "the output is a template, so its name should end in .pot")
    for file in dict.fromkeys(file for path in args.paths for file in _files(Path(path))):
        for found in _in_scene(file) if file.suffix.lower() == ".toml" else _in_code(file):
            if not isinstance(found.text, str) or not all(isinstance(each, str | None) for each in found[2:]):
                print(f"warning: {found.place}: this text is not written out, so it is left out", file=sys.stderr)
            elif found.text:
                entry = entries.setdefault((found.context, found.text), Entry())
                entry.plural = entry.plural or found.plural
                entry.places.append(found.place)
    header = _HEADER + _PLURALS * any(entry.plural for entry in entries.values())
    blocks = [
        f'#, fuzzy\nmsgid ""\nmsgstr {_quoted(header)}\n',
        *(_block(*key, entry) for key, entry in entries.items()),
    ]
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes("\n".join(blocks).encode(errors="replace"))
    except OSError as error:
        raise PxAssetError(output, f"can't be written: {error.strerror}") from error
    print(f"{output}: {len(entries)} text{'s' * (len(entries) != 1)}")


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(name for name in inner if name[0] != "." and not Path(folder, name, "pyvenv.cfg").exists())
        files = (Path(folder, name) for name in sorted(names) if name.lower().endswith((".py", ".toml")))
        yield from filter(Path.is_file, files)


def _in_code(file: Path) -> Iterator[Found]:
    if file.is_file() and not file.stat().st_size:
        return
    try:
        tree = ast.parse(read_bytes(file))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        raise PxAssetError(file, f"not valid Python: {getattr(error, 'msg', error)}", line and f"line {line}") from None
    names = {"tr"} | {each.asname for each in ast.walk(tree) if isinstance(each, ast.alias) and each.name == "tr"}
    calls = (each for each in ast.walk(tree) if isinstance(each, ast.Call) and each.args)
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if getattr(call.func, "attr", "") == "tr" or getattr(call.func, "id", "") in names:
            context = next((each.value for each in call.keywords if each.arg == "context"), None)
            parts = (call.args[0], call.args[1] if len(call.args) > 1 else None, context)
            written = (part.value if isinstance(part, ast.Constant) else part for part in parts)
            yield Found(f"{file.as_posix()}:{call.lineno}", *written)


def _in_scene(file: Path) -> Iterator[Found]:
    if file.is_file() and not file.stat().st_size:
        return
    data = TomlFile(file, read_text(file, MAX_BYTES), MAX_NESTING).table()
    pending: list[tuple[str, Any]] = [("", data)] if "scene" in data else []
    while pending:
        name, value = pending.pop()
        if isinstance(value, list):
            pending += (("row" if name == "rows" else "", item) for item in reversed(value))
        elif isinstance(value, dict) and name not in ("data", "locale_fonts"):
            if name not in ("labels", "row") and isinstance(value.get("tr"), str) and "type" not in value:
                yield Found(file.as_posix(), *(unescaped(value.get(key)) for key in ("tr", "plural", "context")))
            pending += reversed(value.items())


def _block(context: str | None, text: str, entry: Entry) -> str:
    lines = [f"#: {place}" for place in dict.fromkeys(entry.places)]
    lines += ["#, python-brace-format"] * ("{" in text + (entry.plural or ""))
    lines += [] if context is None else [f"msgctxt {_quoted(context)}"]
    lines.append(f"msgid {_quoted(text)}")
    forms = [f"msgid_plural {_quoted(entry.plural)}", 'msgstr[0] ""', 'msgstr[1] ""'] if entry.plural else ['msgstr ""']
    return "\n".join([*lines, *forms, ""])


def _quoted(text: str) -> str:
    lines = [f'"{line.translate(_ESCAPES)}"' for line in text.splitlines(keepends=True)]
    return lines[0] if len(lines) == 1 else "\n".join(['""', *lines])
