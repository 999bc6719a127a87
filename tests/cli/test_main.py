import subprocess
import sys
import tomllib

import pytest

import pxengine as px
from pxengine.cli import COMMANDS, main
from tests.support import ROOT


def test_version_is_the_projects():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    printed = subprocess.check_output([sys.executable, "-m", "pxengine", "--version"], cwd=ROOT, text=True)
    assert printed == f"pxengine {declared} (kernel: {'compiled' if px.compiled else 'plain Python'})\n"
    assert px.__version__ == declared


@pytest.mark.parametrize("argv", [[], ["--help"]])
def test_help_lists_the_commands(argv, capsys):
    assert main(argv) == 0
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_gets_its_own_options(name, capsys):
    assert main([name, "--help"]) == 0
    assert f"usage: pxengine {name}" in capsys.readouterr().out
    assert main([name, "--no-such-option"]) == 2


def test_a_mistyped_command_gets_a_suggestion(capsys):
    assert main(["dmeo"]) == 2
    assert "did you mean 'demo'" in capsys.readouterr().err
