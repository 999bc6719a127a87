"""tools/dev.py, with the programs that it starts replaced by a record of them."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT


class Programs:
    """Stands in for `subprocess`. A command that has a word in `failing` fails."""

    def __init__(self):
        self.ran, self.failing = [], set()

    def call(self, command, **options):
        words = [str(word) for word in command]
        self.ran.append(words[1:])
        if self.failing & set(words) or not (words[0] == sys.executable or Path(words[0]).exists()):
            return 1
        if "venv" in words:
            for python in (Path(words[-1], "bin/python"), Path(words[-1], "Scripts/python.exe")):
                python.parent.mkdir(parents=True, exist_ok=True)
                python.touch()
        return 0

    def run(self, command, **options):
        return subprocess.CompletedProcess(command, self.call(command), "", "ensurepip is not available")

    @property
    def installs(self):
        return [words[-1] for words in self.ran if "install" in words]


@pytest.fixture
def dev(tmp_path, monkeypatch):
    monkeypatch.delenv("PXENGINE_KERNEL", raising=False)
    spec = importlib.util.spec_from_file_location("dev", ROOT / "tools" / "dev.py")
    dev = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(dev)
    dev.ROOT, dev.subprocess = tmp_path, Programs()
    (tmp_path / "demo").mkdir()
    for name in ("pyproject.toml", "demo/stress.py", "demo/text.py"):
        (tmp_path / name).touch()
    return dev


def test_it_installs_only_what_is_new(dev, tmp_path):
    for task in ("demo", "demo", "test", "lint", "setup", "demo"):
        assert dev.main([task]) == 0
    assert dev.subprocess.installs == [".", ".[dev]"]
    (tmp_path / "pyproject.toml").write_text("changed")
    dev.main(["test"])
    dev.main(["demo"])
    assert dev.subprocess.installs == [".", ".[dev]", ".[dev]"]
    assert sum("venv" in words for words in dev.subprocess.ran) == 1


def test_options_and_status_pass_through(dev, tmp_path):
    dev.main(["demo", "--nodes", "99"])
    assert dev.subprocess.ran[-1] == [str(tmp_path / "demo" / "stress.py"), "--nodes", "99"]
    dev.main(["demo", "demo/text.py"])
    assert dev.subprocess.ran[-1] == [str(tmp_path / "demo" / "text.py")]
    dev.subprocess.failing = {"pytest", "format"}
    assert dev.main(["test", "-k", "a or b"]) == 1
    assert dev.subprocess.ran[-1] == ["-m", "pytest", "-k", "a or b"]
    assert dev.main(["lint"]) == 1 and "mypy" in dev.subprocess.ran[-1]


def test_the_kernel_is_built_first_and_only_the_demo_goes_on_without_it(dev, monkeypatch):
    dev.main(["test"])
    assert dev.subprocess.ran[-2][-1] == "build" and "pytest" in dev.subprocess.ran[-1]
    dev.subprocess.failing = {"build"}
    assert (dev.main(["test"]), dev.main(["demo"])) == (2, 0)
    monkeypatch.setenv("PXENGINE_KERNEL", "python")
    assert dev.main(["test"]) == 0


def test_a_failed_install_is_tried_again(dev):
    dev.subprocess.failing = {"install"}
    assert dev.main(["setup"]) == 2
    dev.subprocess.failing = set()
    assert dev.main(["setup"]) == 0 and len(dev.subprocess.installs) == 2


def test_bench_goes_on_without_peers_that_will_not_install(dev):
    dev.subprocess.failing = {".[bench]"}
    assert dev.main(["bench", "--markdown"]) == 0
    assert dev.subprocess.installs == [".[bench]", "."] and dev.subprocess.ran[-1][-1] == "--markdown"


def test_trouble_is_explained(dev, capsys):
    def complaint(*argv):
        assert dev.main(list(argv)) == 2
        return capsys.readouterr().err

    assert "stress, text" in complaint("demo", "nope")
    assert "demo, test, lint" in complaint("tset")
    dev.subprocess.failing = {"venv"}
    assert "apt install python3-venv" in complaint("demo")
    dev.OLDEST_PYTHON = (3, 99)
    assert "needs Python 3.99 or later" in complaint("demo")
