"""Ctrl-C before a command has got going. Saves and bakes that are cut short are tested beside each writer."""

import subprocess
import sys

import pytest

from tests.support import ROOT

INTERRUPTED_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, details: event == "import" and details[0] == "numpy" and signal.raise_signal(2))
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize(
    "command", [["pxengine/__main__.py", "bake"], ["pxengine/__main__.py", "view"], ["tools/bake_font.py"]], ids=str
)
def test_ctrl_c_while_libraries_load_is_one_line(command):
    arguments = [sys.executable, "-c", INTERRUPTED_IMPORT, *command, "--help"]
    done = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")
