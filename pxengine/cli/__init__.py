"""The `pxengine` command."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module

from pxengine import __version__

# Each is a module of this package with `main(argv) -> int`, loaded only when it is asked for.
COMMANDS = {
    "demo": "run the stress test, and report its frame rate",
    "bake": "bake a font into a distance-field atlas",
    "strings": "gather the texts to translate from code and scene files",
    "view": "show a scene, font, atlas, sheet or map, and reload it on save",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run `argv`, by default the command line, and return the exit status."""
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if name in COMMANDS:
        try:
            return int(import_module(f"{__name__}.{name}").main(rest))
        except KeyboardInterrupt:  # while its libraries were loading
            print("interrupted", file=sys.stderr)
            return 130
    if name in ("-V", "--version"):
        from pxengine.kernel import compiled

        print(f"pxengine {__version__} (kernel: {'compiled' if compiled else 'plain Python'})")
        return 0
    if name in ("-h", "--help"):
        print(_usage())
        return 0
    from pxengine.core.errors import suggest

    print(f"error: pxengine has no command {name!r}{suggest(name, COMMANDS)}\n\n{_usage()}", file=sys.stderr)
    return 2


def _usage() -> str:
    commands = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: pxengine [--version] COMMAND [options]\n\n{commands}\n\n`pxengine COMMAND --help` lists its options."
    )
