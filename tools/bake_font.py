#!/usr/bin/env python3
"""Bake fonts into a distance-field atlas. This is `pxengine bake`, run from a checkout; see --help."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def main() -> int:
    sys.path.insert(0, str(ROOT))
    try:
        from pxengine.cli import main as command

        return command(["bake", *sys.argv[1:]])
    except ImportError as error:
        python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if python.exists() and Path(sys.prefix).resolve() != VENV.resolve():
            return subprocess.call([str(python), __file__, *sys.argv[1:]])
        print(
            f"error: the baker needs Python 3.11 or later and pxengine's dependencies ({error}).\n"
            f'Install them with:  "{sys.executable}" -m pip install -e "{ROOT}"\n'
            "or let `python3 tools/dev.py test` make the checkout's .venv, which this script then uses.",
            file=sys.stderr,
        )
        return 1


if __name__ == "__main__":
    sys.exit(main())
