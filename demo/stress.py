#!/usr/bin/env python3
"""The stress test: thousands of moving nodes and changing labels, with their frame rate. See --help.

This is `pxengine demo`. The scene is in pxengine/devtools/stress.py, and what moves in it is in exhibits.py beside it.
"""

import sys
from collections.abc import Callable

import pxengine as px
from pxengine.cli.demo import main
from pxengine.devtools.stress import StressScene


def build() -> tuple[px.PxCanvas2D, Callable[[float], None]]:
    scene = StressScene()
    return scene.canvas, scene.update


if __name__ == "__main__":
    sys.exit(main())
