"""The manual's pictures can be drawn again, and each is shown."""

import re
import subprocess
import sys

import numpy as np
from PIL import Image

from tests.support import ROOT

PICTURES = ROOT / "docs" / "pictures"


def test_every_picture_is_on_a_page():
    text = "".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *PICTURES.parent.glob("*.md")])
    assert set(re.findall(r"pictures/([\w.-]+\.png)", text)) == {path.name for path in PICTURES.iterdir()}


def test_the_diagrams_show_what_the_engine_draws_today(tmp_path):
    names = ["anchors", "docks", "rects", "containers", "effects", "markup", "fits", "easings", "themes", "tutorial"]
    command = [sys.executable, ROOT / "tools" / "manual" / "pictures.py", "-o", tmp_path, *names]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name in names:
        new, kept = (np.asarray(Image.open(folder / f"{name}.png"), int) for folder in (tmp_path, PICTURES))
        assert new.shape == kept.shape and (abs(new - kept) > 24).mean() < 0.002, f"run tools/manual/pictures.py {name}"
