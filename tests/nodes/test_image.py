import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import pxengine as px
from pxengine.gpu import context as gpu
from pxengine.images.bitmap import Bitmap, Cut
from tests.images.reference import (
    SHEETS,
    alone,
    bilinear,
    composed_frames,
    noise,
    premultiply,
    sheet_path,
    solid,
    stored,
)
from tests.support import render

RED, GREEN, BLUE, YELLOW = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 0, 255)
FOUR = np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8)


def opaque(width, height, seed=0):
    return noise(width, height, seed) | np.array([0, 0, 0, 255], np.uint8)


def enlarged(pixels, factor):
    return pixels.repeat(factor, 0).repeat(factor, 1)


def crisp(pixels):
    return px.PxImage(pixels, filter="nearest")


@pytest.mark.parametrize("filter", ["linear", "nearest"])
@pytest.mark.parametrize("name", SHEETS)
def test_every_real_frame_draws_as_pillow_composes_it(name, filter):
    sheet, frames = px.PxSpriteSheet.load(sheet_path(name), filter=filter), composed_frames(sheet_path(name))
    width = max(1024, *(pixels.shape[1] + 2 for _, pixels, _ in frames))
    canvas, places, x, y, bottom = px.PxCanvas2D(), [], 1, 1, 0
    for index, (_, pixels, _) in enumerate(frames):
        if x + pixels.shape[1] >= width:
            x, y = 1, bottom + 1
        canvas.root.add(px.PxImageNode(sheet[index], position=(x, y)))
        places.append((x, y))
        x, bottom = x + pixels.shape[1] + 1, max(bottom, y + pixels.shape[0])
    canvas.size = width, bottom + 1
    expected = np.zeros((bottom + 1, width, 4), np.uint8)
    for (x, y), (_, pixels, _) in zip(places, frames, strict=True):
        expected[y : y + pixels.shape[0], x : x + pixels.shape[1]] = premultiply(pixels)
    assert np.count_nonzero(stored(canvas) != expected) == 0


def test_a_packers_scale_applies_on_request():
    path = sheet_path("texturepacker/pixi-building/building1.json")
    plain, scaled = px.PxSpriteSheet.load(path), px.PxSpriteSheet.load(path, scale="file")
    assert plain.export_scale == scaled.export_scale == 0.5
    assert px.PxImageNode(scaled[0]).local_size == px.PxImageNode(plain[0]).local_size * 2
    with pytest.raises(ValueError, match="scale"):
        px.PxSpriteSheet.load(path, scale="big")


@pytest.mark.parametrize("packed_turned", [False, True])
@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("flip_y", [False, True])
@pytest.mark.parametrize("flip_x", [False, True])
def test_corners_under_every_flip_and_rotation(flip_x, flip_y, quarters, packed_turned):
    cut = Cut((0, 0, 2, 2), (2, 2), rotated=packed_turned)
    image = px.PxImage.px_frame(Bitmap(np.rot90(FOUR, -packed_turned).copy()), cut, "nearest", False)
    expected = enlarged(np.rot90(FOUR[:: -1 if flip_y else 1, :: -1 if flip_x else 1], -quarters), 4)
    common = {"size": (8, 8), "dock": "center", "rotation": 90 * quarters}
    assert_array_equal(alone(px.PxImageNode(image, flip_x=flip_x, flip_y=flip_y, **common), 8, 8), expected)
    assert_array_equal(alone(px.PxImageNode(image, scale=(1 - 2 * flip_x, 1 - 2 * flip_y), **common), 8, 8), expected)


def test_swapping_the_order_changes_the_overlap():
    canvas = px.PxCanvas2D(6, 1)
    red = canvas.root.add(px.PxImageNode(solid(RED, 4, 1)))
    canvas.root.add(px.PxImageNode(solid(BLUE, 4, 1), x=2))
    assert_array_equal(render(canvas)[0], [RED] * 2 + [BLUE] * 4)
    canvas.root.add(red)
    assert_array_equal(render(canvas)[0], [RED] * 4 + [BLUE] * 2)


def test_size_follows_the_picture_and_tint_multiplies():
    assert px.PxImageNode(noise(8, 4)).local_size == (8, 4)
    assert px.PxImageNode(noise(8, 4), width=32).local_size == (32, 16)
    assert not alone(px.PxImageNode(size=(4, 4)), 4, 4).any()
    pixels = opaque(4, 4)
    drawn = alone(px.PxImageNode(pixels, color=(255, 102, 0), opacity=0.5), 4, 4)
    assert_allclose(drawn, pixels * np.array([1, 0.4, 0, 1]) * 0.5, atol=1)


def test_contain_and_cover():
    pixels = opaque(4, 2)
    contained = alone(px.PxImageNode(crisp(pixels), size=(8, 8), fit="contain"), 8, 8)
    assert_array_equal(contained, np.pad(enlarged(pixels, 2), ((2, 2), (0, 0), (0, 0))))
    covered = alone(px.PxImageNode(crisp(pixels), size=(8, 8), fit="cover"), 10, 8)
    assert_array_equal(covered, np.pad(enlarged(pixels[:, 1:3], 4), ((0, 0), (0, 2), (0, 0))))


@pytest.mark.parametrize("filter", ["linear", "nearest"])
def test_nine_slice_keeps_its_corners(filter):
    pixels = opaque(6, 8)  # the middle is one texel, so stretching it repeats it
    node = px.PxImageNode(px.PxImage(pixels, filter=filter), size=(20, 30), nine_slice=(2, 3, 3, 4))
    expected = pixels.repeat([1, 1, 1, 23, 1, 1, 1, 1], 0).repeat([1, 1, 15, 1, 1, 1], 1)
    assert node.fit == "nine-slice"
    assert_array_equal(alone(node, 20, 30), expected)
    with pytest.raises(ValueError, match="larger than the image"):
        node.nine_slice = 5
    assert node.nine_slice == (2, 3, 3, 4)


@pytest.mark.parametrize("filter", ["linear", "nearest"])
@given(st.integers(-20, 20), st.integers(-20, 20))
def test_tiles_scroll_by_whole_texels(filter, across, down):
    sheet = noise(16, 16)
    image = px.PxImage(sheet, filter=filter).region(3, 4, 5, 7)
    node = px.PxImageNode(image, size=(23, 17), fit="tile", uv_scroll=(across / 5, down / 7))
    expected = np.tile(np.roll(premultiply(sheet[4:11, 3:8]), (-down, -across), (0, 1)), (3, 5, 1))[:17, :23]
    assert_array_equal(alone(node, 23, 17), expected)


def test_magnified_repeats_have_no_seam():
    sheet = opaque(12, 12)
    node = px.PxImageNode(px.PxImage(sheet).region(4, 4, 4, 4), size=(96, 64), uv_repeat=(3, 2), uv_scroll=(0.3, 0.6))
    x, y = (np.arange(96) + 0.5) / 8 + 1.2, (np.arange(64) + 0.5) / 8 + 2.4
    expected = bilinear(sheet[4:8, 4:8], x, y, wrap=True)
    assert_allclose(alone(node, 96, 64)[4:-4, 4:-4], expected[4:-4, 4:-4], atol=2.5)


def test_a_strip_that_scrolls_sideways_does_not_wrap_downwards():
    hills = np.concatenate([solid((0, 0, 0, 0), 4, 2), solid(GREEN, 4, 2)])
    drawn = alone(px.PxImageNode(hills, size=(64, 32), uv_repeat=(2, 1), uv_scroll=(0.3, 0)), 64, 32)
    assert not drawn[0].any() and (drawn[-1] == GREEN).all()


def fill_reference(mode, origin, amount, clockwise, width, height):
    y, x = (np.mgrid[: height * 8, : width * 8] + 0.5) / 8
    if mode == "radial":
        start = ["top", "right", "bottom", "left"].index(origin) / 4
        turn = np.arctan2(x - width / 2, height / 2 - y) / (2 * np.pi) - start
        inside = (turn if clockwise else -turn) % 1 < amount
    else:
        along = x / width if mode == "horizontal" else y / height
        inside = {"center": abs(2 * along - 1), "right": 1 - along, "bottom": 1 - along}.get(origin, along) < amount
    return inside.reshape(height, 8, width, 8).mean((1, 3))


@pytest.mark.parametrize("kind", ["rect", "linear", "nearest"])
@pytest.mark.parametrize(
    ("mode", "origin"),
    [("horizontal", origin) for origin in ("left", "center", "right")]
    + [("vertical", origin) for origin in ("top", "center", "bottom")]
    + [("radial", origin) for origin in ("top", "right", "bottom", "left")],
)
def test_fill_masks_cover_what_they_should(kind, mode, origin):
    white = solid((255, 255, 255), 40, 30)
    node = px.PxRectNode(size=(40, 30)) if kind == "rect" else px.PxImageNode(px.PxImage(white, filter=kind))
    node.fill_mode, node.fill_origin = mode, origin
    for index, amount in enumerate((0, 0.03, 0.2, 0.37, 0.5, 0.62, 0.8, 0.97, 1)):
        node.fill_amount, node.fill_clockwise = amount, index % 2 == 0
        error = alone(node, 40, 30)[..., 3] / 255 - fill_reference(mode, origin, amount, index % 2 == 0, 40, 30)
        error[14:16, 19:21] *= mode != "radial"  # where both edges of a sector cross one pixel
        assert abs(error).max() < 0.14 and abs(error.mean()) < 0.005, amount


@pytest.mark.parametrize("mipmaps", [False, True])
@pytest.mark.parametrize("scale", [0.2, 0.7, 5.3])
def test_no_dark_fringe_and_no_bleeding(scale, mipmaps):
    sheet = solid(RED, 48, 48)
    sheet[16:32, 16:32] = 0  # transparent black, around white that touches two edges
    sheet[16:26, 16:26] = 255
    image = px.PxImage(sheet, mipmaps=mipmaps).region(16, 16, 16, 16)
    drawn = alone(px.PxImageNode(image, dock="center", rotation=17, scale=scale), 120, 120)
    assert ((drawn[..., 3] > 10) & (drawn[..., 3] < 245)).any()
    assert_array_equal(drawn[..., :3], drawn[..., 3:].repeat(3, 2))


def test_a_magnified_trimmed_frame_looks_like_the_whole_one():
    pixels = noise(6, 5)
    trimmed = px.PxImage.px_frame(Bitmap(pixels), Cut((1, 1, 3, 4), (8, 8), (2, 3), rotated=True), "linear", False)
    whole = alone(px.PxImageNode(trimmed.to_array(), scale=6), 48, 48)
    assert_allclose(alone(px.PxImageNode(trimmed, scale=6), 48, 48), whole, atol=3)


def test_mipmaps_average_fine_detail():
    stripes = np.tile(np.arange(64) % 8 == 0, (64, 1))
    rough, smooth = (alone(px.PxImageNode(px.PxImage(stripes, mipmaps=m), size=(8, 8)), 8, 8) for m in (False, True))
    assert rough[..., 0].max() == 0
    assert_allclose(smooth[..., 0], 255 / 8, atol=1.5)


def test_alpha_cutoff():
    ramp = solid((255, 255, 255, 0), 256, 1)
    ramp[0, :, 3] = np.arange(256)
    assert_array_equal(alone(px.PxImageNode(ramp, alpha_cutoff=0.5), 256, 1)[0].T, [[0] * 128 + [255] * 128] * 4)


def test_200_icons_are_one_call_and_replacing_one_uploads_only_it():
    canvas, icons = px.PxCanvas2D(320, 160), [px.PxImage(opaque(16, 16, seed)) for seed in range(200)]
    for index, icon in enumerate(icons):
        canvas.root.add(px.PxImageNode(icon, position=(index % 20 * 16, index // 20 * 16)))
    render(canvas)
    assert (canvas.stats.draw_calls, canvas.stats.quads) == (1, 200)
    for changed in (1, 100):
        for icon in icons[:changed]:
            icon.update(opaque(16, 16, changed + 500))
        drawn = render(canvas)
        assert (canvas.stats.bytes_uploaded, canvas.stats.nodes_laid_out) == (changed * 16 * 16 * 4, 0)
        expected = np.reshape([icon.to_array() for icon in icons], (10, 20, 16, 16, 4)).swapaxes(1, 2)
        assert_array_equal(drawn, expected.reshape(160, 320, 4))


@pytest.mark.parametrize(("width", "height"), [(64, 64), (96, 24), (5, 160)])
@pytest.mark.parametrize("shrink", [2, 4])
def test_mipmapped_images_share_the_draw_call_and_show_pillows_reduction(width, height, shrink):
    pixels = noise(width * shrink, height * shrink)
    pixels[..., 3] = 255
    canvas = px.PxCanvas2D(width, height)
    canvas.root.add(px.PxImageNode(px.PxImage(solid(RED, 8, 8))))
    canvas.root.add(px.PxImageNode(px.PxImage(pixels, mipmaps=True), size=(width, height)))
    wanted = np.asarray(Image.fromarray(pixels).reduce(shrink), int)
    assert abs(render(canvas) - wanted).max() <= 3 and canvas.stats.draw_calls == 1


@pytest.mark.parametrize("scale", [1, 2, 3, 0.5])
@pytest.mark.parametrize("flip", [{}, {"flip_x": True, "flip_y": True}, {"rotation": 90}])
def test_nearest_art_on_a_half_pixel_is_the_same_art_on_a_whole_one(scale, flip):
    image = px.PxImage(noise(8, 8), filter="nearest")

    def drawn(place):
        canvas = px.PxCanvas2D(40, 40)
        canvas.root.add(px.PxImageNode(image, position=(place, place), pivot=(0.5, 0.5), scale=scale, **flip))
        return render(canvas)[..., :3]

    half, whole = drawn(20.5), drawn(20)
    if scale >= 1:
        assert_array_equal(half, whole)
    else:  # it keeps other texels, but as many
        assert half.any(axis=(1, 2)).sum() == half.any(axis=(0, 2)).sum() == 4


def test_private_textures_break_runs_and_keep_the_order():
    wide, mipmapped = px.PxImage(solid(GREEN, 2100, 1)), px.PxImage(solid(BLUE, 1500, 1), mipmaps=True)
    canvas, red = px.PxCanvas2D(6, 1), px.PxImage(solid(RED, 8, 1))
    nodes = [canvas.root.add(px.PxImageNode(image, x=x)) for x, image in enumerate([red, wide, wide, mipmapped, red])]
    canvas.root.add(px.PxRectNode(x=5, size=(1, 1), color=YELLOW))
    assert_array_equal(render(canvas)[0], [RED, GREEN, GREEN, BLUE, RED, YELLOW])
    assert canvas.stats.draw_calls == 4
    nodes[3].image = red
    assert_array_equal(render(canvas)[0], [RED, GREEN, GREEN, RED, RED, YELLOW])
    assert canvas.stats.draw_calls == 3


def test_bad_images_give_clear_errors(tmp_path, monkeypatch):
    (tmp_path / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\nnothing")
    node = px.PxImageNode(FOUR)
    for name in ("missing.png", "broken.png"):
        with pytest.raises(px.PxAssetError, match=name):
            node.image = tmp_path / name
    assert_array_equal(alone(node, 2, 2), FOUR)
    node.image = solid(RED, 5000, 1)
    with monkeypatch.context() as patch, pytest.raises(px.PxError, match="5000x1 is over this GPU's 4096"):
        patch.setattr(gpu.current(), "max_texture_size", 4096)
        alone(node, 2, 1)
    assert (alone(node, 2, 1) == RED).all()


def test_premultiplied_pixels_are_stored_as_they_are(tmp_path):
    pixels = np.array([[(100, 50, 0, 0), (60, 60, 60, 128)]], np.uint8)
    image = px.PxImage(pixels, premultiplied=True)
    assert_allclose(
        alone(px.PxImageNode(image), 2, 1, (0, 0, 100))[0], [(100, 50, 100, 255), (60, 60, 110, 255)], atol=1
    )
    image.update(Image.frombytes("RGBa", (2, 1), pixels[:, ::-1].tobytes()))
    px.PxSpriteSheet.grid(image, (2, 1)).save(tmp_path / "glow.json")
    assert_array_equal(alone(px.PxImageNode(px.PxSpriteSheet.load(tmp_path / "glow.json")[0]), 2, 1), pixels[:, ::-1])


def test_blend_modes_that_read_the_file_as_it_is():
    image = px.PxImage(solid((100, 50, 20, 0)))
    node = px.PxImageNode(image, blend="opaque")
    assert node.image is image
    assert (alone(node, 2, 2, BLUE) == (100, 50, 20, 255)).all()
    node.blend = "premultiplied"
    image.update(solid((10, 20, 0, 0)))
    assert (alone(node, 2, 2, BLUE) == (10, 20, 255, 255)).all()
    node.blend = "alpha"
    assert (alone(node, 2, 2, BLUE) == BLUE).all()


def test_the_frames_pivot_follows_frames_and_flips():
    sheet = px.PxSpriteSheet(noise(8, 8), {"a": {"rect": (0, 0, 4, 8), "pivot": (0.25, 1)}, "b": (0, 0, 8, 8)})
    assert px.PxImageNode(sheet["a"]).pivot == (0, 0)
    node = px.PxImageNode(sheet["a"], use_frame_pivot=True, position=(10, 10))
    assert node.local_position == (9, 2)
    node.flip_x = True
    assert node.local_position == (7, 2)
    node.image = sheet["b"]
    assert node.pivot == (0.75, 1)


def test_a_drawn_canvas_is_an_image_that_stays_on_the_gpu(monkeypatch):
    pixels, inner, outer = noise(8, 6), px.PxCanvas2D(8, 6), px.PxCanvas2D(8, 6)
    picture = inner.root.add(px.PxImageNode(pixels))
    with px.PxOffscreen(8, 6) as target:
        target.draw(inner)
        outer.root.add(px.PxImageNode(target.image))
        assert_array_equal(stored(outer), premultiply(pixels))
        picture.flip_y = True
        with monkeypatch.context() as patch:
            patch.setattr("pxengine.gpu.framebuffer.Framebuffer.read", lambda _: pytest.fail("it was read back"))
            target.draw(inner)
            screen = px.PxOffscreen(8, 6)
            screen.draw(outer)
        assert outer.stats.bytes_uploaded == 0
        assert_array_equal(screen.image.to_array(), premultiply(pixels[::-1]))
        with pytest.raises(ValueError, match="draw into the target"):
            target.image.update(pixels)
        half = target.image.with_filter(mipmaps=True)
        assert_array_equal(alone(px.PxImageNode(half), 8, 6), premultiply(pixels[::-1]))
        picture.flip_y = False
        target.draw(inner)
        assert_array_equal(alone(px.PxImageNode(half.region(2, 1, 3, 3)), 3, 3), premultiply(pixels[1:4, 2:5]))
    del target
    gc.collect()
    assert_array_equal(stored(outer), premultiply(pixels))


def test_a_target_can_show_its_own_last_picture():
    canvas = px.PxCanvas2D(4, 1)
    with px.PxOffscreen(4, 1) as target:
        canvas.root.add(px.PxImageNode(target.image, x=1))
        canvas.root.add(px.PxRectNode(size=(1, 1), color=RED))
        assert [target.render(canvas)[0, :, 0].sum() // 255 for _ in range(3)] == [1, 2, 3]


def test_a_drawn_image_shows_in_another_context():
    pixels, canvas = opaque(4, 4), px.PxCanvas2D(4, 4)
    source, home = canvas.root.add(px.PxImageNode(pixels)), gpu.current()
    target = px.PxOffscreen(4, 4)
    node = px.PxImageNode(target.image)
    import pyglet.window

    window = pyglet.window.Window(8, 8, visible=False)
    try:
        assert gpu.current() is not home
        for flipped in (False, True):
            source.flip_x = flipped
            target.draw(canvas)
            assert_array_equal(alone(node, 4, 4), pixels[:, ::-1] if flipped else pixels)
    finally:
        window.close()
        home.native.set_current()


def test_a_nodes_filter_leaves_a_shared_image_alone():
    image = px.PxImage(np.array([[0, 255]], np.uint8))
    canvas = px.PxCanvas2D(8, 2)
    sharp = canvas.root.add(px.PxImageNode(image, size=(8, 1), filter="nearest"))
    smooth = canvas.root.add(px.PxImageNode(image, y=1, size=(8, 1)))
    assert (sharp.filter, smooth.filter) == ("nearest", "linear")
    assert [len(set(row)) for row in stored(canvas)[..., 0].tolist()] == [2, 6]
    with pytest.raises(ValueError, match="needs an image"):
        px.PxImageNode(filter="nearest")
