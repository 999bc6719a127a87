"""Plain typesetting gives what shaping and HarfBuzz give, and is used where it should be."""

import itertools
import string
from types import SimpleNamespace

import numpy as np
import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given
from hypothesis import strategies as st

from pxengine.fonts.font import PxMsdfFont
from pxengine.kernel.typesetting import plain_glyphs
from pxengine.text.emit import emit
from pxengine.text.layout import lay_out
from pxengine.text.lookups import Hazards
from pxengine.text.style import TextStyle
from tests.text.fonts import INF, columns, font, harfbuzz
from tests.text.fonts import set_all as shape_all

FILES = ["default", "Inter", "DejaVuSans.ttf", "NotoSerif-Regular.ttf", "real/fonts/outfit/Outfit[wght].ttf"]
BITS = [
    *string.printable,
    *"éÅßœ–’€→\xa0\xad\u0301\0жДТАλΤ😀",
    "ffi",
    "3x9",
    "12:30",
    "->",
    " - ",
    "AV",
    "To",
    "  ",
    "\n",
]
TEXT = st.lists(st.sampled_from(BITS[:62]) | st.sampled_from(BITS), max_size=7).map("".join)
RUSSIAN = st.text("ГдеТАУ 12.,\n", max_size=8)


SHAPED = []


@pytest.fixture
def shaped_labels():
    """The labels that `set_all` has had to shape."""
    SHAPED.clear()
    return SHAPED


def set_all(texts, box=(INF, INF), **options):
    """As a scene does it: plain where that works, else shaped."""
    style, parts = TextStyle(**options), []
    for text in texts:
        if not (found := plain_glyphs(style, text, 16.0, *box)):
            SHAPED.append(text)
            shaped = shape_all([text], box=box, **options)
            found = shaped.glyphs, shaped.size[0]
        parts.append(found)
    glyphs, sizes = zip(*parts, strict=True)
    return SimpleNamespace(glyphs=np.concatenate(glyphs), counts=np.array(list(map(len, glyphs))), size=np.array(sizes))


def assert_like_shaping(texts, width, style):
    """Returns how many were plain."""
    sizes, box, plain = np.linspace(10, 30, len(texts)), np.tile([width, INF], (len(texts), 1)), 0
    slow = emit(lay_out(texts, style, sizes, box))
    parts = np.split(slow.glyphs, slow.counts.cumsum())
    for text, em, glyphs, size in zip(texts, sizes.tolist(), parts, slow.size, strict=False):
        if fast := plain_glyphs(style, text, em, width, INF):
            plain += 1
            np.testing.assert_allclose(columns(fast[0]), columns(glyphs), atol=1e-5, err_msg=repr(text))
            np.testing.assert_allclose(fast[1], size, atol=1e-6, err_msg=repr(text))
    return plain


@pytest.mark.parametrize("name", [*FILES, "atlases/dejavu-msdf.json", "pixel"])
@given(
    texts=st.lists(TEXT | RUSSIAN, min_size=1, max_size=12),
    width=st.sampled_from([INF, INF, 40.0]),
    align=st.sampled_from(["start", "center", "right", "justify"]),
    valign=st.sampled_from(["top", "center", "bottom"]),
    letter_spacing=st.sampled_from([0, 0, 1.5]),
    line_spacing=st.sampled_from([1, 1.4]),
    kerning=st.booleans(),
    wrap=st.booleans(),
)
def test_plain_equals_shaped(name, texts, width, **options):
    assert_like_shaping(texts, width, TextStyle(font=font(name), **options))


@pytest.mark.parametrize("name", ["default", "atlases/dejavu-msdf.json"])
@pytest.mark.parametrize("width", [1.0, 35.0, 90.0, 300.0])
def test_wrapped_prose_breaks_where_shaped_text_does(name, width):
    rng = np.random.default_rng(7)
    words = [
        *["the", "gate", "Tower", "AVATAR", "a", "north", "supercalender"] * 3,
        "well-known",
        "(so",
        "on)",
        "1,200.5",
    ]
    words += ["50%", "$3", "and/or", "end.", "yes,", "no!", '"quoted"', "it's", "a.b", "?", "-", " ", "\n", "[", "x;"]
    texts = [" ".join(rng.choice(words, 14)) for _ in range(60)]
    assert assert_like_shaping(texts, width, TextStyle(font=font(name), align="center")) > 40


def assert_like_harfbuzz(face, texts, **options):
    result = set_all(texts, font=face, **options)
    expected = [harfbuzz(face, text, options.get("features")) for text in texts]
    assert result.counts.tolist() == [len(glyphs) for glyphs, _ in expected]
    np.testing.assert_allclose(
        columns(result.glyphs)[:, :2], np.concatenate([g[:, :2] for g, _ in expected]), atol=1e-5
    )
    np.testing.assert_allclose(result.size[:, 0], [width for _, width in expected], atol=1e-6)


@pytest.mark.parametrize("name", FILES)
def test_random_ascii_equals_harfbuzz(name, shaped_labels):
    rng, letters = (
        np.random.default_rng(5),
        list(string.ascii_letters + string.digits * 3 + string.punctuation + " " * 9),
    )
    texts = ["".join(rng.choice(letters, 6)) + "a" for _ in range(1500)]
    assert_like_harfbuzz(font(name), texts)
    assert len(shaped_labels) < len(texts) * (0.95 if name == "Inter" else 0.1)


@pytest.mark.parametrize("name", [*FILES, "atlases/dejavu-msdf.json", "pixel"])
def test_counters_stay_plain(name, shaped_labels):
    texts = [f"HP {n * 7919 % 100_000:05d}/{n:04d}" for n in range(200)] + ["", "Score ", "60 FPS\n16 ms"]
    set_all(texts, font=font(name), box=(400, 100), align="center")
    assert shaped_labels == []


def test_only_the_labels_that_need_shaping_get_it(shaped_labels):
    texts = ["fun", "office", "café – 5 €", "Здоровье 10", "Ζωή 10", "e\u0301", "wraps " * 9]
    set_all(texts, font=font("DejaVuSans.ttf"), box=(200, INF))
    assert shaped_labels == ["office", "e\u0301"]


def test_more_characters_than_slots():
    face = font("NotoSerif-Regular.ttf")
    letters = [chr(code) for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1E90))]
    for chunk in (letters[:100], letters[100:200], letters, letters[:100]):
        assert_like_harfbuzz(face, [a + b for a, b in itertools.pairwise(chunk)])


def font_with(rules, folder):
    names = [".notdef", *"abcde", "alt"]
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((0, 500)), pen.lineTo((400, 0)), pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(name): name for name in "abcde"})
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics({name: (500 + 10 * at, 0) for at, name in enumerate(names)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Rules", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    addOpenTypeFeaturesFromString(builder.font, rules)
    builder.save(folder / "rules.ttf")
    return PxMsdfFont.load(folder / "rules.ttf")


@pytest.mark.parametrize(
    "rules",
    [
        "feature liga { sub a b c d by alt; } liga;",
        "feature calt { sub a b c' d by alt; } calt;",
        "feature calt { sub [a b] [c d] e' by alt; sub [a b] e' [c d] by a; sub [c d] [a b]' e by c; } calt;",
        "feature ccmp { sub a by alt; } ccmp; feature liga { sub alt b c by d; } liga;",
        "feature rclt { rsub a b c' d by alt; } rclt;",
        "feature ccmp { sub a by b c; } ccmp;",
        "feature kern { pos a b' -80 c; } kern;",
        "feature kern { pos a <0 0 -40 0> b <5 0 5 0>; pos b c -70; } kern;",
        "lookup far useExtension { sub a b' c by alt; } far; feature calt { lookup far; } calt;",
        "feature ss01 { sub a b c by alt; } ss01;",
    ],
)
def test_rules_longer_than_a_pair_are_found(rules, tmp_path, shaped_labels):
    texts = ["".join(letters) for letters in itertools.product("abcde", repeat=4)]
    assert_like_harfbuzz(font_with(rules, tmp_path), texts, features={"ss01": 1})
    assert 0 < len(shaped_labels) < len(texts)


def test_a_font_that_overwhelms_harfbuzz_is_drawn_plain(tmp_path, caplog):
    lookups = "".join(f"lookup more{n} {{ sub a by {'a ' * 20}; }} more{n};" for n in range(8))
    face = font_with(f"feature ccmp {{ {lookups} }} ccmp;", tmp_path)
    result = set_all(["ab"], font=face)
    assert result.counts[0] == 2 and result.size[0, 0] == pytest.approx(0.51 + 0.52)
    assert "left plain" in caplog.text


def test_damaged_rules_never_raise():
    face = font("Inter").px_file.hb_font.face
    tables, rng = {tag: face.reference_table(tag).data for tag in ("GSUB", "GPOS")}, np.random.default_rng(3)
    glyphs, refused = frozenset(range(0, 1500, 5)), 0
    for attempt in range(60):
        damaged = {tag: np.frombuffer(table, np.uint8).copy() for tag, table in tables.items()}
        damaged["GSUB"][rng.integers(len(tables["GSUB"]), size=attempt * 4)] = rng.integers(256)
        fake = SimpleNamespace(
            table_tags=[], reference_table=lambda tag, d=damaged: SimpleNamespace(data=d[tag].tobytes())
        )
        refused += Hazards(fake, {}, True, glyphs, glyphs).masks(5) is None
    assert 0 < refused < 60


def test_records_are_measured_from_the_alignment_point():
    corner, middle = set_all(["Hello"]), set_all(["Hello"], align="center", valign="center", box=(300, 90))
    np.testing.assert_allclose(
        columns(corner.glyphs)[:, 1:3] - columns(middle.glyphs)[:, 1:3], [corner.size[0] / 2] * 5, atol=1e-6
    )
