"""SVG pictures and models in scene files and themes, under live reload, and in the viewer."""

import pytest

import pxengine as px
from pxengine.devtools.viewer.viewer import Viewer
from tests.support import render
from tests.world.meshes import made

SQUARE = '<svg viewBox="0 0 {0} {0}"><rect width="{0}" height="{0}" fill="red"/></svg>'.format
SLOT = """
models.crate = "a.glb"
scene.slot = { type = "MeshView", mesh = "crate", yaw = 30, light = { direction = [0, 0, 1], color = "gold" } }
"""


def model(scale=1):
    top, binary = made.document()
    top["nodes"], top["scenes"] = [{"mesh": 0, "scale": [scale] * 3}], [{"nodes": [0]}]
    return made.glb(top, binary)


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "a.glb").write_bytes(model())
    (tmp_path / "a.svg").write_text(SQUARE(8))


def test_a_mesh_view_loads_and_saves(write, canvas, tmp_path):
    light = px.PxMeshLight(direction=(0, 0, 1), color="gold")
    canvas.root.children = [px.PxMeshView(px.PxMesh.load(tmp_path / "a.glb"), yaw=30, light=light)]
    wanted = render(canvas)
    assert wanted[..., :3].any() and px.save_scene(canvas.root, tmp_path / "saves/b.toml") == []
    for path in (write(SLOT), tmp_path / "saves/b.toml"):
        canvas.root.children = [px.load_scene(path)]
        assert (render(canvas) == wanted).all()


def test_a_bad_model_or_light_names_its_line_and_a_made_mesh_is_left_out(write, tmp_path):
    with pytest.raises(px.PxAssetError, match=r"line 3.*no file 'b\.glb'"):
        px.load_scene(write(SLOT.replace("a.glb", "b.glb")))
    with pytest.raises(px.PxAssetError, match=r"line 4.*no option 'colour'"):
        px.load_scene(write(SLOT.replace("color", "colour")))
    view = px.PxMeshView(px.PxMesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]))
    assert px.save_scene(view, tmp_path / "b.toml") == ["scene._1.mesh, a mesh that no file holds"]


def test_they_follow_their_files(write, canvas, until, tmp_path):
    svg, mesh = tmp_path / "a.svg", px.PxMesh.load(tmp_path / "a.glb")
    scene, side = px.load_scene(write(SLOT)), mesh.bounds[1, 0]
    icon, button, view = px.PxSvgNode(svg), px.PxButton(icon=svg), px.PxMeshView(mesh)
    label = px.PxTextNode([px.PxSpan(image=svg)])
    canvas.root.children = scene, icon, button, label, view
    px.watch(canvas.root)
    canvas.update(0)
    svg.write_text(SQUARE(16))
    (tmp_path / "a.glb").write_bytes(model(2))
    until(lambda: icon.svg.size == button.icon.size == label.text[0].image.size == (16, 16))
    until(lambda: view.mesh.bounds[1, 0] == scene["slot"].mesh.bounds[1, 0] == 2 * side)


def test_themes_name_pictures_and_fonts_by_language(write, tmp_path):
    style = "styles.label = { images.key = 'a.svg', markup = true }"
    inline = write(f"scene.theme = 't'\n[themes.t]\nlocale_fonts.pl = 'pixel'\n{style}")
    for theme in (px.load_scene(inline).theme, px.PxTheme.load(write(f"locale_fonts.pl = 'pixel'\n{style}", "t.toml"))):
        canvas = px.PxCanvas2D(40, 40)
        canvas.theme, canvas.locale = theme, "pl"
        label = canvas.root.add(px.PxLabel("[img=key]"))
        assert (render(canvas)[..., :3] == (255, 0, 0)).all(axis=2).sum() > 100
        assert label.locale_fonts["pl"] in (px.PxMsdfFont.pixel(), (px.PxMsdfFont.pixel(),))


def test_the_viewer_shows_them_and_an_image_says_what_does(tmp_path):
    assert Viewer(tmp_path / "a.svg")._shown.summary == "SVG · 8×8"
    assert Viewer(tmp_path / "a.glb")._shown.summary.startswith("model · ")
    with pytest.raises(px.PxAssetError, match="PxSvgNode"):
        px.PxImageNode(tmp_path / "a.svg")
