"""`python -m pxengine`: the same as the `pxengine` command."""

import sys

from pxengine.cli import main

if __name__ == "__main__":
    sys.exit(main())
