import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.core.errors import PxAssetError
from pxengine.fonts.bake.charsets import NAMES, Request

DIGITS = set("0123456789")


def read(method, file, text, encoding="utf-8"):
    file.write_bytes(text.encode(encoding))
    request = Request()
    getattr(request, method)(file)
    return request


def named(spec):
    request = Request()
    request.add_sets(spec)
    return set(map(chr, request.wanted()))


def test_sets_by_name_and_range():
    assert len(named("ascii")) == 95 and len(named("Latin_1")) == 191
    assert named("U+0041-0043, 0x61..0x62 u+20AC 31 - 32") == set("ABCab€12")
    for name, text in {
        "greek": "Ξεσκεπάζωψυχοφθόρα",
        "cyrillic": "ЁжикҐїЉ",
        "latin-extended": "Zażółć gęślą ș ğ",
        "ascii vietnamese": "Tiếng Việt đường",
        "japanese": "日本語のテスト。",
        "korean": "한국어",
        "chinese-simplified": "简体中文，",
        "chinese-traditional": "繁體中文",
    }.items():
        assert set(text) <= named(name)
    assert all(named(name) for name in NAMES if name != "all")


@pytest.mark.parametrize("spec", ["klingon", "U+50-40", "U+110000", "face"])
def test_bad_sets(spec):
    with pytest.raises(ValueError, match="range"):
        named(spec)


def test_charset_file(tmp_path):
    (tmp_path / "More.txt").write_text('"é" @include "set.txt"', encoding="utf-8")
    text = "65, 0x42; 'C'\r\n\"D\\\"\\s\\\\\\n\" ['x', 'z'] [0x30, 49] @include \"more.txt\""
    request = read("add_charset_file", tmp_path / "set.txt", text, "utf-8-sig")
    assert set(map(chr, request.required)) == set('ABCD" \\é')
    assert set(map(chr, request.wanted() - request.required)) == set("xyz01")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("65\nabc", "line 2.*'abc'"),
        ('"\\u0041"', "not an escape"),
        ("[0x7E, 0x20]", "rising"),
        ("[65]", r"\[first, last\]"),
        ("[65, 66", "middle"),
        ("'ab'", "one character"),
        ('@include "absent.txt"', "absent.txt"),
        ("0x110000", "code points"),
        ('"open', "expected"),
    ],
)
def test_what_msdf_atlas_gen_would_skip_or_misread_is_an_error(text, message, tmp_path):
    with pytest.raises(PxAssetError, match=message):
        read("add_charset_file", tmp_path / "set.txt", text)


@given(text=st.text("[]'\"\\ ,0x19aé\n@", max_size=20))
def test_any_charset_file_is_read_or_refused(text, tmp_path):
    with contextlib.suppress(PxAssetError):
        assert all(0 <= code <= 0x10FFFF for code in read("add_charset_file", tmp_path / "s", text).wanted())


PO = r"""# Translator: Ω
msgid ""
msgstr ""
"Language: Ж\n"

#, fuzzy
msgctxt "Ψ"
msgid ""
"a"
msgid_plural "b"
msgstr[0] "é\n"
msgstr[1] "\"ü\""
"ß"

#~ msgid "Ξ"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "ab\r\n\te\u0301\u200d", "abé"),
        ("a.JSON", json.dumps({"key": ["é😀", {"other": "b"}, 5, None]}), "é😀b"),
        ("a.po", PO, 'abéüß"'),
    ],
)
def test_text_files_give_what_is_shown_and_the_digits(name, text, expected, encoding, tmp_path):
    request = read("add_text_file", tmp_path / name, text, encoding)
    assert set(map(chr, request.required)) == set(expected) | DIGITS
    assert ord(" ") in request.wanted()


def test_a_folder_of_translations(tmp_path):
    (tmp_path / "de").mkdir()
    for name, text in {"de/ui.txt": "ä", "fr.json": '["ç"]', "es.txt": "", "flag.png": "Z"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    request = Request()
    request.add_text_file(tmp_path)
    assert set(map(chr, request.required)) == set("äç") | DIGITS


@pytest.mark.parametrize(
    ("name", "text", "encoding", "message"),
    [
        ("a.txt", "\ncafé", "cp1252", "line 2.*UTF-8"),
        ("a.txt", "東京 abc", "utf-16-le", "UTF-8"),
        ("a.json", "{", "utf-8", "JSON"),
        ("a.po", 'msgid "a"\nmsgstr "b', "utf-8", "line 2"),
    ],
)
def test_bad_text_files(name, text, encoding, message, tmp_path):
    with pytest.raises(PxAssetError, match=message):
        read("add_text_file", tmp_path / name, text, encoding)


def test_numeric_escapes_in_a_po_file_are_bytes_of_utf_8(tmp_path):
    request = read("add_text_file", tmp_path / "a.po", 'msgid "a"\nmsgstr "\\303\\251\\xd0\\x94\\n"')
    assert set(map(chr, request.required)) - DIGITS == set("aéД")
    for escape in (r"\351", r"\u00e9"):
        with pytest.raises(PxAssetError, match="line 2: these escapes are not UTF-8"):
            read("add_text_file", tmp_path / "a.po", f'msgid "a"\nmsgstr "{escape}"')


def test_escapes_in_a_charset_file_may_be_capitals(tmp_path):
    assert read("add_charset_file", tmp_path / "set.txt", r'"a\S\T"').required == {ord("a"), ord(" ")}
