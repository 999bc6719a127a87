"""What a type checker makes of a user's file."""

import re
import subprocess
import sys

from tests.support import ROOT, needs

sys.path.insert(0, str(ROOT / "tools"))

from manual import keywords

USER = """
import numpy as np
import pxengine as px

canvas = px.PxCanvas2D()
label = px.PxLabel("Gold", color="gold", position=np.zeros(2), width="50%", outline_width=1)
panel = px.PxPanel(label, px.PxSlider(1, max=5, on_change=print), children=[], padding=(1, 2), text_color=None)
table = canvas.root.add(px.PxTable(["Town"], [("Elm",)], sorted_by="Town")).bind(rows=list)
label.position, label.scale, label.color, panel.padding = [1, 2], 2, (1, 2, 3), 4
place: px.Vec2 = label.position
stats: px.PxStats = canvas.stats
table.sort("Town")

class Meter(px.PxWidget):
    level = px.PxProperty(0)

px.PxButton("Go", on_clik=print)  # wrong
px.PxRow(gapp=4)  # wrong
px.PxWindow("Bag", resizeable=True)  # wrong
px.PxCamera2D(zom=2)  # wrong
px.PxCheckbox("On", checked="yes")  # wrong
px.PxTextNode("a", font_size="large")  # wrong
px.PxRectNode(color=3)  # wrong
px.PxColumn("text", 3)  # wrong
label.opacity = "half"  # wrong
label.text = 5  # wrong
label.position = 3  # wrong
panel.color = 0.5  # wrong
Meter().level = "high"  # wrong
label.bind(text="Gold")  # wrong
table.srot("Town")  # wrong

cave, mesh = px.PxTilemap.load("cave.tmx", scale=2), px.PxMesh.load("crate.glb")
cave.add_layer("walls", solid=True, opacity=0.5)
px.PxMeshArray(px.PxCanvas3D(), mesh, 9, color="red", location=np.zeros((9, 3)), facing="camera")
px.PxTextBlock("a", align="center", outline_width=1, color="red")
px.PxMapObject("chest", (8, 16), (4, 4), color="red", points=[(0, 0)])
canvas.toast("Saved", duration=None, style="success")
cave.add_layer("walls", soild=True)  # wrong
px.PxTilemap.load("cave.tmx", scael=2)  # wrong
px.PxMeshArray(px.PxCanvas3D(), mesh, colour="red")  # wrong
px.PxTextBlock("a", outline_width="thin")  # wrong
px.PxMsdfTextLayout("a", kernig=False)  # wrong
px.PxMsdfFont.load_async("a.ttf", instanse="Bold")  # wrong
canvas.toast("Saved", durtion=1)  # wrong
"""


def test_mypy_finds_each_mistake_and_no_other(tmp_path):
    needs("mypy")
    (user := tmp_path / "game.py").write_text(USER)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", str(user)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    found = {int(line) for line in re.findall(r"game\.py:(\d+): error", done.stdout)}
    assert found == {at for at, line in enumerate(USER.split("\n"), 1) if line.endswith("# wrong")}, done.stdout
    assert 'did you mean "on_click"' in done.stdout


def test_the_keywords_are_up_to_date():
    needs("ruff")
    for path, text in keywords.stubs().items():
        assert path.read_text(encoding="utf-8") == text, "run tools/manual/reference.py"
