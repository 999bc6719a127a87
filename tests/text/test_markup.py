import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pxengine import PxImage, PxMsdfFont, PxSpan, escape
from pxengine.text.markup import parse_markup

PARTS = ["[", "]", "/", "=", "b", "b]", "[b]", "[/b]", "[lb]", "[rb]", "lb]", "[color=red]", "[/color]", "[url]"]
PARTS += ["[url=", "[/url]", "[img=a]", "[sup]", "[/sup]", "[sub]", "[/sub]", "\\", "\n", "\ud800", "é"]
soup = st.lists(st.sampled_from(PARTS), max_size=30).map("".join)


def shown(spans):
    return "".join(span.text for span in spans)


@pytest.mark.parametrize(
    ("tag", "style"),
    [
        ("b", {"bold": True}),
        ("I", {"italic": True}),
        ("u", {"underline": True}),
        ("s", {"strike": True}),
        ("color=#f80", {"color": "#f80"}),
        ('COLOR= "Gold" ', {"color": "gold"}),
        ("size=24", {"font_size": 24}),
        ("size=10.5px", {"font_size": 10.5}),
        ("mark=navy", {"highlight": "navy"}),
        ("mark", {"highlight": (255, 220, 0, 96)}),
        ("bgcolor=#0008", {"highlight": "#0008"}),
        ("sup", {"script": "super"}),
        ("sub", {"script": "sub"}),
        ("url=Shop?a=1 b", {"link": "Shop?a=1 b"}),
        ("url", {"link": "x"}),
        ("wave", {"wave": True}),
        ("shake", {"shake": True}),
        ("rainbow", {"rainbow": True}),
    ],
)
def test_each_tag(tag, style):
    spans = parse_markup(f"a[{tag}]x[/{tag.partition('=')[0].lower()}]b", {}, {})
    assert spans == [PxSpan("a"), PxSpan("x", **style), PxSpan("b")]


def test_tags_nest_and_overlap():
    assert parse_markup("[color=red]a[color=blue]b[b]c[/color]d[/color]e[/b]") == [
        PxSpan("a", color="red"),
        PxSpan("b", color="blue"),
        PxSpan("c", color="blue", bold=True),
        PxSpan("d", color="red", bold=True),
        PxSpan("e", bold=True),
    ]
    assert [span.script for span in parse_markup("[sup]a[sub]b[/sup]c[/sub]d")] == ["super", "sub", None]


def test_text_in_one_style_is_one_span():
    assert parse_markup("[b]a[/b][b]b[i][/i][lb][/b]") == [PxSpan("ab[", bold=True)]
    assert parse_markup("") == []


@pytest.mark.parametrize(
    "text",
    [
        "items[i]", "x[/b]", "[b", "[]", "[blink]x[/blink]", "[b=1]x[/b]", "[color]x[/color]", "[color=rde]x[/color]",
        "[size=0]x[/size]", "[size=1025]x[/size]", "[size=nan]x[/size]", "[size=1e3]x[/size]", "[size=٣]x[/size]",
        "[font=none]x[/font]", "[img=none]", "[img]", "[/lb]", "[ſ]x[/ſ]",
    ],
)  # fmt: skip
def test_malformed_markup_shows_as_text(text):
    assert parse_markup(text) == [PxSpan(text)]


def test_a_bad_tag_does_not_close_a_good_one():
    assert parse_markup("[color=red][color=x]a[/color]b[/color]") == [PxSpan("[color=x]a[/color]b", color="red")]


def test_fonts_and_images_come_from_the_mappings():
    font, coin = PxMsdfFont.default(), PxImage(np.zeros((2, 2), np.uint8))
    spans = parse_markup("[font=Big one]x[url=a][img=coin][/url][/font]", {"Big one": [font]}, {"coin": coin})
    assert spans == [PxSpan("x", font=[font]), PxSpan(image=coin, link="a", font=[font])]


def test_a_path_in_markup_is_never_opened(tmp_path):
    Image.new("RGB", (2, 2)).save(path := tmp_path / "a.png")
    assert parse_markup(f"[img={path}]") == [PxSpan(f"[img={path}]")]
    assert parse_markup("[img=a]", {}, {"a": path})[0].image.size == (2, 2)


@given(soup | st.text(), soup)
def test_escaped_text_parses_back_to_itself(a, b):
    assert parse_markup(escape(a) + escape(b)) == ([PxSpan(a + b)] if a + b else [])
    spans = parse_markup(f"{escape(a)}[i]<{escape(b)}[/i]{escape(a)}")
    assert [span for span in spans if span != PxSpan(a)] == [PxSpan("<" + b, italic=True)]
    assert shown(spans) == f"{a}<{b}{a}"
    assert shown(parse_markup("[" + escape(a))) == "[" + a


@given(soup)
def test_escaped_text_can_be_a_link(text):
    assert parse_markup(f"[url={escape(text)}]x[/url]") == [PxSpan("x", link=text)]


@given(soup)
def test_any_markup_parses_and_keeps_its_plain_text(text):
    spans = parse_markup(text)
    assert all(span.text for span in spans)
    assert shown(spans).count("é") == text.count("é") or "[url=" in text


@pytest.mark.parametrize("unit", ["[", "[b]", "[/b]", "[url=", "[url]", "[color=x]"])
def test_long_malformed_markup(unit):
    assert parse_markup(unit * 30_000) == [PxSpan(unit * 30_000)]


def test_deep_nesting():
    assert parse_markup("[b]" * 20_000 + "x" + "[/b]" * 20_000) == [PxSpan("x", bold=True)]
