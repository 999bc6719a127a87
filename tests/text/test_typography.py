"""Ruby, line breaking, typewriters, and what happens inside a cluster."""

import numpy as np
import pytest

import pxengine as px
from pxengine.core.color import pack
from pxengine.fonts.system import fallback_for
from tests.support import module, system_font
from tests.text.fonts import font, set_all

RED = pack((255, 0, 0, 255))


def cjk(region):
    return px.PxMsdfFont.load(system_font("NotoSansCJK-Regular.ttc"), face=f"Noto Sans CJK {region}")


def lines(text, width, **options):
    return [line.text for line in px.PxTextBlock(text, max_width=width, font_size=20, **options).lines]


def ids(text, **options):
    laid = set_all([text], **options)
    return (laid.pieces[0]["picture"] if laid.pieces else laid.glyphs["glyph"]).tolist()


@pytest.mark.parametrize("width", [45, 70, 110, 400])
def test_ruby_wraps_with_its_base_and_collides_with_nothing(width):
    text = "[ruby=うけたまわ]承[/ruby][ruby=こころざし]志[/ruby]の[ruby=ゆうしゃ]勇[color=red]者[/color][/ruby]だ"
    laid = set_all([text], 20, (width, np.inf), font=cjk("JP"), markup=True, kerning=False)
    pieces = laid.pieces[0]
    (x, y), size = pieces["origin"].T, pieces["axes"][:, 0]
    assert (size == 0.5).sum() == 14 and (size == 1).sum() == 6 and x.min() > -1e-5 and (y - 0.88 * size).min() > 0
    apart = (x[:, None] + size[:, None] <= x + 1e-4) | (y[:, None] + 0.12 * size[:, None] <= y - 0.88 * size + 1e-4)
    assert (apart | apart.T | np.eye(20, dtype=bool)).all()
    base, ruby = (size == 1) & np.isin(pieces["cluster"], (3, 4)), (size == 0.5) & (pieces["cluster"] == 3)
    assert len(set(y[base])) == 1 and y[base][0] - y[ruby] == pytest.approx([1.06] * 4, abs=1e-5)
    assert (x[base] + 0.5).mean() == pytest.approx((x[ruby] + 0.25).mean(), abs=1e-5)


def test_keep_all_breaks_korean_only_at_spaces():
    text = "용사는 마을을 떠났습니다"
    assert lines(text, 155, font=cjk("KR"), word_break="keep-all") == ["용사는 마을을", "떠났습니다"]
    assert lines(text, 155, font=cjk("KR"))[0] == "용사는 마을을 떠"


def test_hyphenation_breaks_at_syllables_and_draws_a_hyphen():
    pyphen = module("pyphen")
    word = "internationalization"
    first, second = lines(word, 135, hyphenate=True)
    assert (first, second) in pyphen.Pyphen(lang="en_US").iterate(word) and len(first) > 8
    node = px.PxTextNode(word, width=135, font_size=20, hyphenate=True)
    got, spelled = node.block.px_typeset().glyphs, set_all([f"{first}-\n{second}"], kerning=True).glyphs
    assert got["glyph"].tolist() == spelled["glyph"].tolist() and got["x"] == pytest.approx(spelled["x"], abs=0.03)
    assert lines("inter\xadnationalization", 135, hyphenate=True)[0] == "inter\xad"


def test_a_typewriter_pauses_and_tells_once_of_each_text():
    canvas, told = px.PxCanvas2D(), []
    node = px.PxTextNode("ab[pause=1]cd", markup=True, reveal_speed=2, on_revealed=lambda: told.append(canvas.time))
    canvas.root.add(node)
    shown = [canvas.update(0.5) or node.reveal for _ in range(8)]
    assert (shown[:6], told, node.block.plain_text) == ([1, 2, 2, 2, 3, 4], [3.0], "abcd")
    node.text = "a long speech"
    canvas.update(0.5)
    node.reveal = None  # the player skips it
    canvas.update(0.5), canvas.update(0.5)
    assert told == [3.0, 5.0]


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("ปู่", "ปู"),
        ("लक्ष्मी", "लक्ष्म"),
        ("دُ", "د"),
        ("שָׁ", "שָ"),
        ("a👩\u200d🚀", "a"),
        ("a1\ufe0f\u20e3", "a"),
        ("ae\u0301", "a"),
    ],
)
def test_backspace_takes_one_sign_of_a_syllable(typed, left):
    canvas = px.PxCanvas2D()
    field = canvas.root.add(px.PxTextField(typed, system_fallback=False))
    field.focus(), canvas.input.key_down("end"), canvas.input.key_down("backspace")
    assert field.text == left


def test_han_comes_from_the_font_of_the_language():
    latin, fonts = font("default"), {"ja": cjk("JP"), "zh-CN": cjk("SC"), "zh-Hant": cjk("TC")}
    for language, own in fonts.items():
        assert ids("a骨", font=[latin, *fonts.values()], language=language) == ids("a") + ids(
            "骨", font=own, language=language
        )
    assert [fallback_for("骨", region).name.split()[3] for region in ("KR", "SC", "HK")] == ["KR", "SC", "HK"]


def test_spelling_and_presentation_don_t_change_the_font():
    pixel, text, emoji = font("pixel"), font("DejaVuSans.ttf"), font("NotoColorEmoji.ttf")
    assert ids("e\u0301", font=[pixel, text]) == ids("é", font=pixel)
    assert ids("1 ❤©☺\ufe0e", font=[emoji, text]) == ids("1 ❤©☺", font=text)
    assert ids("❤\ufe0f", font=[text, emoji]) == ids("❤\ufe0f", font=emoji)


def test_a_span_keeps_its_colour_in_a_ligature_and_on_a_mark():
    def reds(parts, name):
        spans = tuple(px.PxSpan(part, color="red" if at % 2 else None) for at, part in enumerate(parts))
        return (set_all([spans], font=font(name)).pieces[0]["color"] == RED).tolist()

    assert reds(["f", "i", " fi"], "DejaVuSans.ttf") == [False, True, False]  # the second is still a ligature
    assert reds(["ป", "ู"], "NotoSansThai-Regular.ttf") == [False, True]


def test_letter_spacing_goes_between_clusters():
    def gained(text, name, **options):
        tight, loose = (px.PxTextBlock(text, font=font(name), letter_spacing=by, **options).width for by in (0, 10))
        return round(loose - tight)

    assert gained("fix", "DejaVuSans.ttf", features="liga") == 10
    assert gained("ကာက", "NotoSansMyanmar-Regular.ttf") == 10


def test_scripts_with_no_spaces_are_justified():
    text = "นักเดินทางข้ามแม่น้ำไปยังหมู่บ้านเล็กที่อยู่หลังภูเขาเพื่อตามหาดาบวิเศษ"
    block = px.PxTextBlock(text, font=font("NotoSansThai-Regular.ttf"), font_size=20, max_width=205, align="justify")
    assert len(block.lines) > 2 and {round(line.width) for line in block.lines[:-1]} == {205}
