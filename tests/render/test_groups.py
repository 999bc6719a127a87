"""Groups, against numpy's arithmetic on pictures that were drawn without them."""

import numpy as np
import pytest

import pxengine as px
from pxengine.gpu import context
from tests.support import render

SIZE = 160, 120


def things():
    """They overlap, and lie in (30, 20) to (110, 90)."""
    return px.PxNode2D(
        size=(80, 70),
        children=[
            px.PxRectNode(size=(50, 50), color="red", radius=9),
            px.PxRectNode(position=(30, 20), size=(50, 50), color="#00f9"),
            px.PxTextNode("Sharp", position=(4.3, 24), font_size=13),
        ],
    )


def group(*children, **values):
    return px.PxGroup(*children or [things()], **{"position": (30, 20)} | values)


def stripes():
    return px.PxNode2D(children=[px.PxRectNode(x=x, size=(7, 120), color="lime") for x in range(0, 160, 19)])


def canvas_of(*nodes):
    canvas = px.PxCanvas2D(*SIZE)
    canvas.root.children = nodes
    return canvas


def picture(*nodes, scale=1):
    """On black, where colour is as it is when premultiplied."""
    return render(canvas_of(*nodes), scale=scale)[..., :3].astype(float)


def plain(scale=1, /, **values):
    return picture(px.PxStack(things(), **{"position": (30, 20)} | values), scale=scale)


def gaussian(pixels, sigma):
    reach = int(4 * sigma)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    for axis in (0, 1):
        pixels = np.apply_along_axis(
            lambda line: np.convolve(np.pad(line, reach, "edge"), weights / weights.sum(), "valid"), axis, pixels
        )
    return pixels


def error(a, b):
    return np.abs(a - b).max()


@pytest.mark.parametrize("scale", [1, 2, 1.5])
@pytest.mark.parametrize("values", [{}, {"rotation": 20, "scale": 1.3}])
def test_opacity_fades_the_whole_and_text_stays_sharp(scale, values):
    behind, over = picture(stripes(), scale=scale), picture(stripes(), group(**values), scale=scale)
    assert error(picture(group(**values), scale=scale), plain(scale, **values)) == 0
    assert error(picture(stripes(), group(opacity=0.4, **values), scale=scale), 0.6 * behind + 0.4 * over) <= 2


def test_groups_nest_and_take_their_ancestors_opacity():
    inner = group(opacity=0.5, position=(0, 0))
    holder = px.PxNode2D(opacity=0.8, children=[group(inner, opacity=0.5)])
    assert error(picture(holder), 0.2 * plain()) <= 2


def test_a_mask_is_stretched_over_the_box():
    mask = np.full((70, 80, 4), 255, np.uint8)
    mask[..., 3] = np.arange(80) * 3
    share = np.zeros((120, 160, 1))
    share[20:90, 30:110, 0] = mask[..., 3] / 255
    assert error(picture(group(mask=mask)), plain() * share) <= 2


@pytest.mark.parametrize(("blur", "scale"), [(0.8, 1), (3, 1), (3, 2), (11, 1)])
def test_blur_is_a_gaussian_in_the_groups_pixels(blur, scale):
    assert error(picture(group(blur=blur), scale=scale), gaussian(plain(scale), blur * scale)) <= 5


def test_a_clip_cuts_the_blur():
    window = px.PxNode2D(size=(70, 60), clip=True, children=[group(blur=4)])
    cut = picture(window)
    assert not cut[60:].any() and not cut[:, 70:].any() and error(cut[:45, :55], gaussian(plain(), 4)[:45, :55]) <= 5


@pytest.mark.parametrize("inside", [False, True])
def test_the_hosts_picture_is_blurred_within_the_rounded_box(inside):
    glass = px.PxGroup(position=(30, 20), size=(80, 70), radius=20, backdrop_blur=5)
    with px.PxOffscreen(*SIZE) as target:
        game = target.render(canvas_of(stripes()), clear="navy")[..., :3].astype(float)
        target.draw(canvas_of(px.PxGroup(px.PxNode2D(children=[glass]), cache=True) if inside else glass), clear=None)
        seen = target.read()[..., :3]
    box = picture(px.PxRectNode(position=(30, 20), size=(80, 70), radius=20)) / 255
    assert error(seen, game + box * (gaussian(game, 5) - game)) <= 5


def test_a_panel_is_frosted_by_its_style_until_it_says_otherwise():
    box = {"position": (30, 20), "size": (80, 70)}
    look = {"color": "#0008", "radius": 20, "border_width": 0, "shadow_blur": 0, "shadow_offset": (0, 0)}
    panel = px.PxPanel(theme=px.PxTheme(styles={"panel": look | {"backdrop_blur": 5}}), **box)
    canvas = canvas_of(stripes(), panel)
    for panel.backdrop_blur, blur in ((None, 5), (0, 0), (2, 2)):
        assert error(render(canvas)[..., :3], picture(stripes(), px.PxGroup(backdrop_blur=blur, **box, **look))) <= 2
    with pytest.raises(ValueError, match="backdrop_blur"):
        panel.backdrop_blur = -1


def test_a_dialog_frosts_the_whole_screen():
    canvas = canvas_of(stripes())
    canvas.theme = px.PxTheme(styles={"dialog_backdrop": {"color": "transparent", "backdrop_blur": 4}})
    (dialog := px.PxDialog(buttons=[], opacity=0)).open(canvas)
    assert error(render(canvas)[..., :3], gaussian(picture(stripes()), 4)) <= 5
    dialog.close()
    assert error(render(canvas)[..., :3], picture(stripes())) == 0


def test_an_effect_sees_the_whole_picture():
    mirror = px.PxEffect("vec4 effect(vec4 color, vec2 uv) { return image_at(vec2(1.0 - uv.x, uv.y)); }")
    assert error(picture(group(effect=mirror))[20:90, 30:110], plain()[20:90, 109:29:-1]) <= 2


def test_blend_applies_to_the_whole_picture():
    assert error(picture(stripes(), group(blend="additive")), np.minimum(picture(stripes()) + plain(), 255)) <= 2


def test_a_cached_group_is_one_quad_until_something_in_it_changes():
    cached, other = group(cache=True), px.PxRectNode(size=(5, 5))
    canvas, label = canvas_of(other, cached), cached.children[0].children[2]
    render(canvas)
    other.x, cached.opacity = 9, 0.5
    canvas.update(1)
    render(canvas)
    assert canvas.stats.quads == 2
    label.text = "Blunt"
    edited = render(canvas)
    assert canvas.stats.quads > 5
    cached.cache = False
    assert np.array_equal(edited, render(canvas))


@pytest.mark.parametrize("values", [{"opacity": 0.5}, {"cache": True}, {"blur": 2}, {"backdrop_blur": 1e9}])
def test_a_group_larger_than_the_gpu_allows_draws_what_is_in_sight(values):
    side = 8 * context.current().max_texture_size

    def field(side):
        ground = px.PxRectNode(size=(side, side), color="teal")
        ground.add(px.PxStack(things(), position=(side / 2 + 30, side / 2 + 20)))
        return picture(px.PxGroup(ground, position=(-side / 2, -side / 2), **values))

    assert error(field(side), field(400)) <= 2 and field(side)[30, 40, 0] > 100


def test_a_group_on_a_billboard_follows_the_perspective():
    from pyglet.math import Mat4, Vec3

    def seen(kind, **values):
        canvas = px.PxCanvas3D(*SIZE)
        canvas.view = Mat4.look_at(Vec3(0.7, 0.3, 1), Vec3(), Vec3(0, 1, 0))
        canvas.projection = Mat4.perspective_projection(4 / 3, 0.1, 100, fov=50)
        canvas.root.add(px.PxBillboard(facing="direction", size=(80, 70), children=[kind(things(), **values)]))
        return render(canvas)[..., :3].astype(float)

    assert seen(px.PxStack).any() and error(seen(px.PxGroup, opacity=0.5), seen(px.PxStack) / 2) <= 2


def test_input_reaches_what_is_in_a_group():
    clicks = []
    canvas = canvas_of(group(px.PxButton("Go", on_click=lambda: clicks.append(1)), blur=2, cache=True))
    render(canvas)
    canvas.input.pointer_down((40, 30))
    canvas.input.pointer_up((40, 30))
    assert clicks == [1]


def test_textures_are_reused_and_go_with_the_last_group():
    moving, gl = group(blur=6, backdrop_blur=6), context.current()
    canvas, counts = canvas_of(moving), []
    with px.PxOffscreen(*SIZE) as target:
        before = context.current().object_counts()["Framebuffers"]
        for moving.x in range(30):
            target.draw(canvas)
            counts.append(gl.object_counts()["Framebuffers"])
        moving.destroy()
        target.draw(canvas)
        assert max(counts) <= before + 8 and context.current().object_counts()["Framebuffers"] <= before


def test_a_callback_that_raises_in_a_group_leaves_the_target_usable():
    broken = px.PxCustomDrawNode(lambda info: 1 / 0, size=(9, 9))
    canvas = canvas_of(group(things(), broken, opacity=0.5, cache=True))
    with px.PxOffscreen(*SIZE) as target:
        with pytest.raises(ZeroDivisionError):
            target.draw(canvas)
        broken.destroy()
        assert error(target.render(canvas, clear="black")[..., :3], plain() / 2) <= 2


@pytest.mark.parametrize(
    "values",
    [{"blur": -1}, {"blur": float("nan")}, {"backdrop_blur": "wide"}, {"cache": "yes"}, {"mask": 3}],
    ids=str,
)
def test_bad_values_raise_at_the_call(values):
    ((name, value),), node = values.items(), px.PxGroup()
    with pytest.raises((TypeError, ValueError), match=f"{name}|image"):
        setattr(node, name, value)
    assert not getattr(node, name)


def test_a_group_is_saved_in_a_scene_file(tmp_path):
    mask = np.random.default_rng(1).integers(0, 256, (8, 8, 4), np.uint8)
    saved = px.PxNode2D(children=[group(name="glass", mask=mask, blur=1, backdrop_blur=3, cache=True, opacity=0.7)])
    px.save_scene(saved, tmp_path / "scene.toml")
    loaded = px.load_scene(tmp_path / "scene.toml")
    assert loaded.find("glass").cache and error(picture(stripes(), saved), picture(stripes(), loaded)) == 0
