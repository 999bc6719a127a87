"""Running a program that uses games.py under an X server of its own."""

import subprocess
import sys
import textwrap

from tests.support import ROOT, needs, program, xvfb

PRELUDE = "import json, sys, numpy as np, pytest, pxengine as px\nfrom tests.hosts.games import *\n"


def run(source, size=(800, 600), **variables):
    """Gives what it printed."""
    program("xdotool")
    needs("arcade", "pygame", "glfw", "moderngl")
    with xvfb(*size) as environment:
        environment |= {"PYGAME_HIDE_SUPPORT_PROMPT": "1", **variables}
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(source)]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout
