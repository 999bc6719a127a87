"""Small text takes rasters, and new glyphs and shaders don't stall a frame."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import pxengine as px
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu import context as gpu
from pxengine.gpu.framebuffer import Framebuffer, clear
from tests import support
from tests.support import ROOT, system_font

TEXT = "Hamburgefonts"
render = partial(support.render, clear="transparent")


@pytest.fixture
def font():
    return px.PxMsdfFont.load(system_font("DejaVuSerif.ttf"), variations={})


def scene(font, **properties):
    canvas = px.PxCanvas2D(480, 120)
    return canvas, canvas.root.add(px.PxTextNode(TEXT, font=font, position=(10, 10), **properties))


def in_play(canvas):
    """One draw as a window makes it."""
    context = gpu.current()
    target = Framebuffer(context, *map(int, canvas.size))
    with target.bound():
        clear(context, (0, 0, 0, 0))
        canvas.draw()
    return target.read()[::-1, :, 3] / 255


def test_small_upright_text_waits_for_no_field_and_is_one_draw_call(font):
    canvas, _ = scene(font, font_size=13.3, shadow_offset=(1, 1))
    canvas.root.add(px.PxRectNode(size=(9, 9)))
    passes = ATLAS.passes
    assert render(canvas)[15:, 15:].any() and ATLAS.passes == passes and canvas.stats.draw_calls == 1


def test_the_size_on_screen_counts_however_it_comes_about(font):
    wanted = render(scene(font, font_size=24)[0])
    canvas, _ = scene(font, font_size=12, scale=2)
    assert abs(render(canvas).astype(int) - wanted)[..., 3].max() <= 1
    canvas = px.PxCanvas2D(240, 60)
    canvas.root.add(px.PxTextNode(TEXT, font=font, position=(5, 5), font_size=12))
    render(canvas)
    with px.PxOffscreen(480, 120) as target:
        assert abs(target.render(canvas).astype(int) - wanted)[..., 3].max() <= 1


@pytest.mark.parametrize("zoom", ["font_size", "scale", "parent"])
def test_a_zoom_makes_rasters_only_for_where_it_ends(font, zoom):
    canvas, label = scene(font, font_size=8)
    in_play(canvas)
    made = ATLAS.tiles_made
    for size in np.arange(8.25, 30.25, 0.25):
        if zoom == "font_size":
            label.font_size = size
        else:
            (label if zoom == "scale" else canvas.root).scale = size / 8
        moving = in_play(canvas)
    assert ATLAS.tiles_made - made <= 2 * len(set(TEXT))  # the first step's rasters, and the fields
    for _ in range(30):
        if canvas.needs_draw:
            still = in_play(canvas)
    assert not canvas.needs_draw
    assert np.array_equal(still, render(canvas)[..., 3] / 255)
    assert 0 < abs(still - moving)[still + moving > 0].mean() < 0.025  # the change can't be seen


def test_rasters_of_every_size_stay_within_the_atlas_budget(font):
    canvas, label = scene(font)
    px.PxMsdfFont.configure_atlas(page_size=512, budget=2 << 20)
    try:
        rows, pages = ATLAS.table.used, len(ATLAS.pages.layers)  # what other canvases keep alive
        for size in np.arange(8, 32, 0.5):
            label.font_size = size
            picture = render(canvas)
            assert len(ATLAS.pages.layers) <= pages + pages // 4 + 4
        assert ATLAS.table.used - rows < 24 * len(TEXT)
    finally:
        px.PxMsdfFont.configure_atlas()
    assert abs(picture.astype(int) - render(scene(font, font_size=31.5)[0]))[..., 3].max() <= 1


def test_many_new_fields_are_spread_over_frames_behind_close_stand_ins():
    font = px.PxMsdfFont.load(system_font("NotoSansCJK-Regular.ttc"))
    canvas, label = scene(font, font_size=40, outline_width=2, width=460)
    in_play(canvas)
    label.text, made = "".join(map(chr, range(0x6100, 0x6116))), ATLAS.tiles_made
    rough = in_play(canvas)
    assert 0 < ATLAS.tiles_made - made < len(label.text) and canvas.needs_draw
    finished = render(canvas)[..., 3] / 255
    assert ATLAS.tiles_made - made == len(label.text) and not canvas.needs_draw
    assert np.minimum(rough, finished).sum() / np.maximum(rough, finished).sum() > 0.93


COUNT_PROGRAMS = """
import numpy as np, pxengine as px
from pxengine.gpu import context
canvas, target = px.PxCanvas2D(64, 64), px.PxOffscreen(64, 64)
art = np.full((8, 8, 4), 255, np.uint8)
def programs():
    target.draw(canvas)
    return context.current().object_counts()["Program"]
"""


def in_a_new_process(code):
    done = subprocess.run([sys.executable, "-c", COUNT_PROGRAMS + code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_removing_a_node_compiles_nothing():
    code = """
nodes = [px.PxRectNode(size=(9, 9), radius=2), px.PxRectNode(size=(9, 9), blend="multiply"), px.PxImageNode(art)]
canvas.root.children = nodes = [*nodes, px.PxTextNode("a", font_size=50), px.PxTextNode("b")]
before = programs()
for at in (1, 3, 0, 2):
    nodes[at].destroy()
    assert programs() == before, at
"""
    in_a_new_process(code)


def test_after_prepare_shaders_no_scene_compiles_anything():
    code = """
canvas.prepare_shaders()
before = programs()
assert not target.read().any()
for node in (
    px.PxRectNode(size=(9, 9)), px.PxTextNode("a"), px.PxImageNode(px.PxImage(art, mipmaps=True)), px.PxButton("b"),
    px.PxTextNode("c", outline_width=1, opacity=0.5), px.PxGroup(px.PxTextNode("d"), blur=9, mask=px.PxImage(art)),
):
    canvas.root.children = [node]
    assert programs() == before and target.read().any(), node
"""
    in_a_new_process(code)


def test_split_draws_changes_the_calls_and_not_the_picture():
    canvas = px.PxCanvas2D(240, 160)
    canvas.root.add(px.PxImageNode(np.random.default_rng(1).integers(0, 255, (9, 9, 3), np.uint8), dock="fill"))
    canvas.root.add(px.PxPanel(px.PxButton("Go"), px.PxTextNode("7", outline_width=1), size=(150, 100)))
    whole = render(canvas)
    assert canvas.stats.draw_calls == 1
    canvas.split_draws = True
    assert abs(render(canvas).astype(int) - whole).max() <= 1 and canvas.stats.draw_calls == 3
    for bad, error in (("yes", ValueError), (None, TypeError)):
        with pytest.raises(error, match="split_draws"):
            canvas.split_draws = bad
    assert canvas.split_draws is True


def test_split_draws_auto_splits_from_the_first_draw_and_only_in_software(monkeypatch):
    canvas, target = px.PxCanvas2D(240, 160), px.PxOffscreen(240, 160)
    canvas.root.add(px.PxRectNode(dock="fill", color="navy"))
    canvas.root.add(px.PxTextNode("7", outline_width=1))
    canvas.split_draws = "auto"
    first = target.render(canvas)
    assert canvas.stats.draw_calls == (2 if "llvmpipe" in target.renderer else 1)
    for software, calls in ((False, 1), (True, 2)):
        monkeypatch.setattr(gpu.current(), "software", software)
        assert np.array_equal(target.render(canvas), first) and canvas.stats.draw_calls == calls
        assert canvas.split_draws == "auto" and not canvas.needs_draw


@pytest.mark.parametrize("look", ["dict(x=5)", "dict(weight=1, outline_width=2, gradient='red')"])
def test_the_shortcuts_that_gpus_take_draw_the_same_picture(tmp_path, look):
    code = f"""
canvas.root.children = px.PxRectNode(size=(50, 30), radius=6), px.PxTextNode("ab", y=30, color="red")
canvas.root.add(px.PxTextNode("S", font_size=60, x=20, color="lime"))
canvas.root.add(px.PxTextNode("g", font_size=50, rotation=20, scale=(1.1, 1), opacity=0.5, **{look}))
rng = np.random.default_rng(1)
clips = [canvas.root.add(px.PxNode2D(position=(4, 4), size=(50, 50), clip=True, rotation=turn)) for turn in (0, 9)]
clips.append(clips[0].add(px.PxRectNode(size=(45, 45), radius=20, color="#0000", clip=True)))
for index in range(60):
    step = rng.choice([1, 1, 0.3])  # most lie on whole pixels
    box = px.PxRectNode(position=rng.integers(0, 40, 2) * step, size=rng.integers(1, 30, 2) * step, opacity=0.4)
    box.color, box.radius = rng.integers(0, 256, 3).tolist(), rng.choice([0, 3, 9], 4).tolist() if index % 2 else 0
    box.border_width, box.border_color = rng.choice([0, 0, 1, 4]), "#f80c"
    box.shadow_color, box.shadow_blur = rng.choice(["#0000", "#00f"]).item(), rng.choice([0, 0, 4])
    box.fill_mode, box.fill_amount = rng.choice(["horizontal", "radial", None, None, None]), 0.6
    [canvas.root, *clips][index % 4].add(box)
context.current().renderer = "{{}}"
np.save({str(tmp_path / "picture.npy")!r}, target.render(canvas, clear="black"))
"""
    pictures = []
    for renderer in ("llvmpipe", "a GPU"):
        in_a_new_process(code.replace("{}", renderer))
        pictures.append(np.load(tmp_path / "picture.npy").astype(int))
    assert pictures[0][..., :3].any() and abs(pictures[0] - pictures[1]).max() <= 1
