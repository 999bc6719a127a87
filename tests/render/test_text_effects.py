import numpy as np
import pytest

import pxengine as px
from tests.support import data, render


def picture(text="I", **properties):
    canvas = px.PxCanvas2D(260, 160)
    canvas.root.add(px.PxTextNode(text, **{"font_size": 100, "position": (30, 15), **properties}))
    return render(canvas).astype(int)


def stem_width(pixels, channel=0):
    return pixels[80, :, channel].sum() / 255


@pytest.mark.parametrize("width", [1, 6, 15])
def test_outlines_up_to_15_percent_of_the_em_have_their_width(width):
    outlined = picture(outline_width=width, outline_color="white")
    assert stem_width(outlined) - stem_width(picture()) == pytest.approx(2 * width, abs=0.3)


def test_weight_thickens_and_thins():
    assert [stem_width(picture(weight=w)) - stem_width(picture()) for w in (3, -2)] == pytest.approx([6, -4], abs=0.3)


def test_an_outline_never_covers_a_neighbours_fill_and_leaves_no_seam():
    plain = picture("IMI", letter_spacing=-8, color="red")
    outlined = picture("IMI", letter_spacing=-8, color="red", outline_width=12, outline_color="blue")
    assert np.abs(outlined[..., 0] - plain[..., 0]).max() <= 1
    assert (outlined[..., 0] + outlined[..., 2])[plain[..., 0] > 0].min() >= 252


def test_an_outline_does_not_show_through_its_letter_as_it_fades():
    faded = picture("O", color="red", outline_width=8, outline_color="blue", opacity=0.5)
    opaque = picture("O", color="red", outline_width=8, outline_color="blue")
    assert np.abs(faded - opaque / 2)[..., :3].max() <= 2


def test_an_outline_past_a_baked_atlas_is_clamped_with_one_warning(caplog):
    font = px.PxMsdfFont.load(data("atlases/dejavu-msdf.json"))  # size 64, range 8: it reaches 6.25 px at 100 px
    for _ in range(2):
        outlined = picture(font=font, outline_width=10, outline_color="white")
    assert 10 < stem_width(outlined) - stem_width(picture(font=font)) <= 12.5
    assert len(caplog.records) == 1 and "--pxrange 14" in caplog.text


def test_a_shadow_is_the_text_moved_and_blur_keeps_its_ink():
    shadow = picture(color="#0000", shadow_color="white", shadow_offset=(20, 7))
    assert np.abs(shadow - np.roll(picture(), (7, 20), axis=(0, 1))).max() <= 2
    blurred = picture(color="#0000", shadow_color="white", shadow_blur=6)
    assert stem_width(blurred) == pytest.approx(stem_width(shadow), rel=0.03)
    assert (blurred[80, :, 0] > 0).sum() >= (shadow[80, :, 0] > 0).sum() + 3


def test_a_glow_fades_out_over_its_radius():
    edge = (picture()[80, :, 0] > 0).nonzero()[0][-1]
    glow = picture(color="red", glow_radius=12, glow_color="lime")[80, edge + 1 :, 1]
    assert glow[0] > 180 and (np.diff(glow[:11]) < 0).all() and not glow[12:].any()


def test_a_gradient_runs_down_the_labels_box():
    pixels = picture(color="red", gradient="blue", height=120)
    column = pixels[80, :, :3].sum(axis=1).argmax()
    assert pixels[[50, 100], column, 2] == pytest.approx((np.array([50.5, 100.5]) - 15) / 120 * 255, abs=2)


@pytest.mark.parametrize("effect", [{"wave": 4}, {"shake": 3}, {"rainbow": 1}, {"reveal_speed": 8}])
def test_animation_needs_no_upload_and_freezes_with_time_scale(effect):
    canvas = px.PxCanvas2D(200, 60)
    canvas.update(100)
    canvas.root.add(px.PxTextNode("Animated", font_size=32, **effect))
    with px.PxOffscreen(200, 60) as target:
        first = target.render(canvas)
        canvas.update(0.3)
        second = target.render(canvas)
        assert (canvas.stats.bytes_uploaded, canvas.stats.nodes_laid_out) == (0, 0) and (first != second).any()
        canvas.root.time_scale = 0
        canvas.update(0.3)
        assert np.abs(target.render(canvas)[..., 3].astype(int) - second[..., 3]).max() <= 1


def test_reveal_counts_graphemes_and_does_not_reflow():
    text = "e\u0301a b\nc"
    for count, shown in ((0, ""), (1, "e\u0301"), (3, "e\u0301a"), (4, "e\u0301a b")):
        assert np.array_equal(picture(text, font_size=40, reveal=count), picture(shown, font_size=40))
    label = px.PxTextNode(text, reveal=1)
    assert label.local_size == px.PxTextNode(text).local_size


def test_the_typewriter_starts_on_its_canvas_and_over_with_new_text():
    canvas, label = px.PxCanvas2D(9, 9), px.PxTextNode("one two", reveal_speed=10)
    canvas.update(50)
    canvas.root.add(label)
    canvas.update(0.25)
    assert label.reveal == pytest.approx(2.5)
    label.text = "three"
    assert label.reveal == 0
    canvas.update(0.1)
    label.reveal_speed = 0
    canvas.update(5)
    assert label.reveal == pytest.approx(1)


def test_1000_outlined_waving_labels_are_one_call():
    canvas = px.PxCanvas2D(64, 64)
    for i in range(1000):
        canvas.root.add(px.PxTextNode(str(i), y=i, outline_width=1, wave=2))
    render(canvas)
    assert canvas.stats.draw_calls == 1


def test_a_shared_material_moves_all_its_labels_and_node_edits_stay_their_own():
    material = px.PxMsdfTextMaterial("red")
    canvas = px.PxCanvas2D(120, 130)
    a, b, c = (canvas.root.add(px.PxTextNode("I", font_size=100, x=40 * i, material=material)) for i in range(3))
    b.color, c.outline_width = "blue", 2
    render(canvas)
    material.color, material.outline_width, material.outline_color = "lime", 5, "white"
    assert render(canvas)[70, 13::40, :3].tolist() == [[0, 255, 0], [0, 0, 255], [255, 0, 0]]
    assert (a.color, a.outline_width, b.outline_width, c.outline_width) == ((0, 255, 0, 255), 5, 5, 2)
    assert render(canvas)[70, 6::40, 1].tolist() == [255, 255, 0]


@pytest.mark.parametrize("scale", [1, 2])
def test_pixel_snap_puts_glyphs_on_whole_device_pixels(scale):
    def shot(offset, **properties):
        canvas = px.PxCanvas2D(90, 40)
        canvas.root.add(px.PxTextNode("Hill\nHE", font_size=13, position=(5 + offset / scale,) * 2, **properties))
        return render(canvas, scale=scale)[..., 0].astype(int)

    snapped = shot(0, pixel_snap=True)
    assert np.abs(shot(0.3, pixel_snap=True) - snapped).max() <= 2 < np.abs(shot(0.3) - shot(0)).max()
    assert np.abs(shot(0.7, pixel_snap=True) - np.roll(snapped, (1, 1), axis=(0, 1))).max() <= 2
    assert snapped[snapped.max(axis=1) > 8][-1].max() > 240  # the baseline is a hard edge
    assert np.abs(shot(0.3, rotation=5, pixel_snap=True) - shot(0.3, rotation=5)).max() <= 1


def test_paint_keywords_equal_setters_in_any_order():
    shared = px.PxMsdfTextMaterial("red", glow_radius=2)
    for keywords in ({"color": "lime", "outline_width": 2}, {"outline_width": 2, "material": shared}, {"wave": 0}):
        made, set_later = px.PxTextNode("a", **keywords), px.PxTextNode("a", material=keywords.get("material"))
        for name in keywords.keys() - {"material"}:
            setattr(set_later, name, keywords[name])
        for name in ("color", "outline_width", "glow_radius"):
            assert getattr(made, name) == getattr(set_later, name)
    assert shared.outline_width == 0
    with pytest.raises(ValueError, match="outline_width"):
        px.PxTextNode("a", outline_width=-1)


def test_labels_made_with_equal_effects_stay_independent():
    canvas = px.PxCanvas2D(160, 130)
    a, b, c, d = (
        canvas.root.add(
            px.PxTextNode("I", font_size=100, x=40 * i, color=color, outline_width=5, outline_color="white")
        )
        for i, color in enumerate(["red", "lime", "blue", "red"])
    )
    b.material.outline_color, c.outline_width, d.color = "blue", 0, "lime"
    pixels = render(canvas)
    assert pixels[70, 13::40, :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 255, 0]]
    assert pixels[70, 6::40, :3].tolist() == [[255, 255, 255], [0, 0, 255], [0, 0, 0], [255, 255, 255]]
    assert a.material is a.material is not d.material and a.material.color == (255, 0, 0, 255)


@pytest.mark.parametrize("text", ["Hi", "Hil", "Hill"])
def test_a_snapped_pixel_font_has_no_grey_even_when_centred(text):
    look = {"font": px.PxMsdfFont.pixel(), "font_size": 16, "width": 101.3, "align": "center", "position": (0.2, 0.4)}
    for snap in (True, False):
        red = picture(text, pixel_snap=snap, **look)[..., 0]
        assert ((red > 48) & (red < 207)).any() != snap and red.max() > 128


@pytest.mark.parametrize(
    ("effect", "name", "fits", "too_wide"), [("a glow", "glow_radius", 12, 13), ("blur", "shadow_blur", 24, 26)]
)
def test_a_glow_or_blur_that_grows_past_the_field_warns_once(caplog, effect, name, fits, too_wide):
    canvas = px.PxCanvas2D(100, 100)
    label = canvas.root.add(px.PxTextNode("I", font_size=100, outline_width=4, **{name: fits}))
    for width in fits, too_wide, too_wide + 1:
        setattr(label, name, width)
        render(canvas)
        assert len(caplog.records) == (width > fits)
    assert effect in caplog.text


def test_a_batch_adds_a_strings_effects_to_the_material_given():
    batch, paint = px.PxMsdfTextBatch(), px.PxMsdfTextMaterial("red")
    with px.PxOffscreen(260, 160) as target:
        with target.bound(clear="black"), batch:
            batch.draw("I", 30, 15, font_size=100, material=paint, outline_width=6, outline_color="blue")
        assert np.abs(target.read() - picture(color="red", outline_width=6, outline_color="blue")).max() <= 2
    assert paint.outline_width == 0
