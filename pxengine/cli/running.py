"""Turning what a command raises into a message and an exit status."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence

from pxengine.core.errors import PxError


def run_command(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None, run: Callable[[argparse.Namespace], None]
) -> int:
    """Parse `argv`, by default the command line, call `run` with it, and return the exit status."""
    try:
        args = parser.parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        run(args)
    except PxError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0
