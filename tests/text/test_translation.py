"""`tr`, catalogues, and canvases that follow a locale."""

import gettext
import subprocess
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxengine as px
from pxengine.cli import main
from pxengine.text import catalogues
from tests.support import program, render
from tests.text.fonts import font

HEADER = """msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;\\n"
"""
POLISH = (
    HEADER
    + r"""
msgid "Start"
msgstr "Zacznij grę od początku"

msgctxt "door"
msgid "Open"
msgstr "Otwarte"

# A comment
msgid "Open"
msgstr ""
"Otw" "\303\263rz\t\"\\\x41"

#, python-brace-format, fuzzy
msgid "Quit"
msgstr "Guess"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Stare"

msgid "{n} coin"
msgid_plural "{n} coins"
msgstr[0] "moneta"
msgstr[1] "{n} monety"
msgstr[2] "{n} monet"

msgid "Untranslated"
msgstr ""

msgid "[b]Hi[/b] {name}"
msgstr "[b]Hej[/b] {name}"
"""
)


@pytest.fixture
def load(tmp_path):
    def load(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.po").write_bytes(text if isinstance(text, bytes) else text.encode())
        return px.load_translations(tmp_path)

    return load


def entry(source, text):
    return f'{HEADER}\nmsgid "{source}"\nmsgstr "{text}"\n'


def shown(*nodes, locale="pl"):
    canvas = px.PxCanvas2D(900, 600)
    canvas.locale = locale
    canvas.root.add(px.PxColumn(*nodes))
    return canvas


def coins(n):
    return px.tr("{n} coin", "{n} coins", n=n)


def test_labels_follow_their_own_canvas_at_once(load):
    assert load(pl=POLISH) == ("pl",)
    labels = [px.PxLabel(text) for text in (px.tr("Start"), *map(coins, (1, 3, 12)), px.tr("Open", context="door"))]
    canvas, other = shown(*labels, locale=None), shown(plain := px.PxTextNode(px.tr("Start")), locale="en")
    narrow = labels[0].local_size.x
    canvas.locale = "pl_pl"
    assert [each.text for each in labels] == ["Zacznij grę od początku", "moneta", "3 monety", "12 monet", "Otwarte"]
    assert (canvas.locale, plain.text) == ("pl-PL", "Start") and labels[0].local_size.x > 3 * narrow
    other.root.add(labels[0])
    labels[1].text = "moneta"  # the same letters, but no message
    canvas.locale = None
    assert [each.text for each in labels[:3]] == ["Start", "moneta", "3 coins"] and labels[0].local_size.x == narrow


def test_a_region_falls_back_to_its_language_and_then_to_the_source(load):
    load(pt=entry("A", "pt") + '\nmsgid "B"\nmsgstr "pt"\n', pt_BR=entry("A", "br"), zh_TW=entry("A", "tw"))
    assert [px.tr(text).in_locale("pt-BR") for text in "ABC"] == ["br", "pt", "C"]
    assert [px.tr("A").in_locale(tag) for tag in ("pt", "zh-Hant", "zh-HK", "zh-CN")] == ["pt", "tw", "tw", "A"]


@pytest.mark.parametrize("spelling", ["plain", "bom-crlf", "latin-2", "mo"])
def test_a_catalogue_reads_as_gettext_reads_it(load, tmp_path, spelling):
    (tmp_path / "clean").write_text(POLISH, encoding="utf-8")
    (compiled := tmp_path / "l" / "pl" / "LC_MESSAGES" / "game.mo").parent.mkdir(parents=True)
    subprocess.run([program("msgfmt"), "-o", compiled, tmp_path / "clean"], check=True)
    theirs = gettext.translation("game", tmp_path / "l", ["pl"])
    if spelling == "mo":
        px.load_translations(tmp_path / "l", domain="game")
    elif spelling == "latin-2":
        load(pl=POLISH.replace("UTF-8", "ISO-8859-2").replace(r"\303\263", r"\363").encode("iso-8859-2"))
    else:
        load(pl=POLISH if spelling == "plain" else "\ufeff" + POLISH.replace("\n", "\r\n"))
    for text in ("Start", "Open", "Quit", "Old", "Untranslated"):
        assert px.tr(text).in_locale("pl") == theirs.gettext(text)
    assert px.tr("Open", context="door").in_locale("pl") == theirs.pgettext("door", "Open")
    for n in range(130):
        assert coins(n).in_locale("pl") == theirs.ngettext("{n} coin", "{n} coins", n).format(n=n)


@pytest.mark.parametrize(
    ("tail", "line"),
    [
        ('msgid "A"\nmsgstr "open\n', 6),
        ('msgid "A"\n\nmsgid "B"\nmsgstr ""\n', 7),
        ('msgid "A"\nmsgstr "a"\nmsgid "A"\nmsgstr "b"\n', 7),
        ('msgid "A"\nmsgstr "a \\q"\n', 6),
        ('msgid "A"\nmsgstr[0] "a"\n', 6),
        ("<<<<<<< HEAD\n", 5),
        ('\nmsgid "A"', 6),
    ],
)
def test_a_broken_catalogue_names_its_line_and_leaves_the_old_texts(load, tail, line):
    load(pl=POLISH)
    shown(label := px.PxLabel(coins(2)))
    with pytest.raises(px.PxAssetError, match=f"pl.po: line {line}: "):
        load(de=entry("A", "b"), pl=HEADER + tail)
    assert (label.text, px.tr("A").in_locale("de")) == ("2 monety", "A")


@given(st.lists(st.sampled_from([*POLISH.split("\n"), '"', "msgstr[9]", "msgid", '"plural=n/0"']), max_size=12))
def test_any_file_loads_or_is_refused(tmp_path_factory, lines):
    (file := tmp_path_factory.getbasetemp() / "any.po").write_text("\n".join(lines), encoding="utf-8")
    try:
        assert all(forms[0] for forms in catalogues.read(file).forms.values())
    except px.PxAssetError as error:
        assert error.place or "empty" in error.cause


@pytest.mark.parametrize(
    "wrong", ["{nme}", "{name.__class__}", "{name[0]}", "{0}", "{name!r}", "{name:999999}", "{", "{name:d}"]
)
def test_a_wrong_placeholder_shows_the_source_and_warns_once(load, caplog, wrong):
    load(pl=entry("Hi {name}", wrong))
    labels = [px.PxLabel(px.tr("Hi {name}", name=name)) for name in ("Ann", "Bo")]
    shown(*labels).layout()
    assert [label.text for label in labels] == ["Hi Ann", "Hi Bo"]
    assert len(caplog.records) == 1 and "pl.po" in caplog.text


def test_values_stay_text_and_messages_nest(load):
    load(pl=POLISH)
    label = px.PxLabel(px.tr("[b]Hi[/b] {name}", name="[i]{x}[/i]"), markup=True)
    nested = px.PxTextNode(
        [px.PxSpan(px.tr("[b]Hi[/b] {name}", name=coins(5)), color="red"), px.tr("Open", context="door")]
    )
    shown(label, nested)
    assert (label.block.plain_text, nested.block.plain_text) == ("Hej [i]{x}[/i]", "[b]Hej[/b] 5 monetOtwarte")
    with pytest.raises(ValueError, match=r"no value for \{nmae\}"):
        px.tr("Hi {nmae}", name="x")


def test_widgets_translate_and_keep_their_state(load):
    load(pl=POLISH)
    start, purse = px.tr("Start"), [1]
    choice, field = px.PxDropdown(["x", start], value="Start"), px.PxTextField("typed", placeholder=start)
    table = px.PxTable([start], [[coins(3)]], height=99)
    bound = px.PxLabel().bind(text=lambda: px.tr("{n} coin", "{n} coins", n=purse[0]))
    canvas = shown(px.PxButton(start), choice, field, table, bound, px.PxSlider(accessible_name=start), locale=None)
    field.focus()
    field.selection, narrow = (1, 3), choice.local_size.x
    canvas.locale, purse[0], ui, polish = "pl", 22, px.PxTester(canvas), "Zacznij grę od początku"
    for role in ("button", "columnheader", "slider"):
        assert ui.get(polish, role=role)
    assert ui.get(role="combobox", value=polish) and ui.get("3 monety") and ui.get("22 monety")
    assert (choice.value, field.focused, field.selection) == ("Start", True, (1, 3))
    assert choice.local_size.x > narrow + 100


def test_the_locale_picks_the_language_and_the_theme_s_fonts():
    pixel = px.PxMsdfFont.pixel()
    labels = px.PxLabel("Hello"), px.PxLabel("Hello", language="de")
    canvas = shown(*labels, locale="pt-BR")
    canvas.theme = px.PxTheme(locale_fonts={"pt": pixel})
    widths = [px.PxTextBlock("Hello", font=each, font_size=labels[0].font_size).width for each in (pixel, None)]
    assert [label.local_size.x for label in labels] == pytest.approx(widths)
    serbian = px.PxTextNode("б", font=font("DejaVuSerif.ttf"))
    canvas.root.add(serbian)
    before, canvas.locale = serbian.block.px_typeset().glyphs["glyph"], "sr"
    assert serbian.block.px_typeset().glyphs["glyph"] != before and serbian.language is None


SCENE = """version = 1
[scene.menu]
type = "Column"
a = { type = "Label", text = { tr = "{n} coin", plural = "{n} coins", values = { n = 2 } } }
b = { type = "Dropdown", options = ["tr", { tr = "Open", context = "door" }], index = 1, labels = { tr = "Türkçe" } }
c = { type = "Label", bind.text = { tr = "{n} coin", plural = "{n} coins", n = "hero.gold" } }
d = { type = "Button", text = { tr = "Start" }, tooltip = { tr = "Open" } }
"""


def test_scene_files_translate_save_and_reload(load, tmp_path):
    load(pl=POLISH)
    (tmp_path / "s.toml").write_text(SCENE, encoding="utf-8")
    canvas = shown(scene := px.load_scene(tmp_path / "s.toml"))
    scene.bind({"hero": {"gold": 5}})
    ui = px.PxTester(canvas)
    assert ui.get("2 monety") and ui.get("5 monet") and ui.get(role="combobox", value="Otwarte")
    px.save_scene(scene, tmp_path / "again.toml")
    assert "monet" not in (tmp_path / "again.toml").read_text(encoding="utf-8")
    shown(again := px.load_scene(tmp_path / "again.toml"))
    assert (again["a"].text, again["d"].text) == ("2 monety", "Zacznij grę od początku")

    watch, deadline = px.watch(canvas.root), time.monotonic() + 30
    (tmp_path / "pl.po").write_text(POLISH.replace("monety", "złote"), encoding="utf-8")
    while scene["a"].text != "2 złote" and time.monotonic() < deadline:
        time.sleep(0.02)
        canvas.update(0.1)
    watch.stop()
    assert scene["a"].text == "2 złote"


def test_cells_items_and_series_are_saved_untranslated(load, tmp_path, capsys):
    load(pl=POLISH)
    start, door = px.tr("Start"), px.tr("Open", context="door")
    table = px.PxTable(["tr"], [(start,), {"tr": "Turkish"}, {"tr": door}], name="table")
    tree, plot = px.PxTree({start: [door]}, name="tree"), px.PxPlot({start: [1], "type": [2]}, name="plot")
    assert px.save_scene(shown(table, tree, plot).root, tmp_path / "a.toml") == []
    scene = px.load_scene(tmp_path / "a.toml")
    first, second, third = scene["table"].rows
    ((branch, (leaf,)),), (series, _) = scene["tree"].items.items(), scene["plot"].values
    said = [each.in_locale("pl") for each in (first[0], branch, series, third["tr"], leaf)]
    assert said == ["Zacznij grę od początku"] * 3 + ["Otwarte"] * 2 and second == {"tr": "Turkish"}
    px.save_scene(table, tmp_path / "a.toml")
    assert main(["strings", str(tmp_path / "a.toml"), "-o", str(tmp_path / "a.pot")]) == 0
    assert "2 texts" in capsys.readouterr().out
    marked = px.PxLabel(px.tr("{x}", x=px.PxMarkup("[b]a[/b]")))
    with pytest.raises(px.PxError, match="markup as a value"):
        px.save_scene(marked, tmp_path / "a.toml", strict=True)


def test_a_table_is_sorted_and_a_tester_finds_by_the_words_that_show(load):
    load(pl=entry("Axe", "Topór"))
    table = px.PxTable(["Item"], [[px.tr("Axe")], [px.tr("Bow")]], sorted_by="Item", index=0, size=(200, 200))
    canvas = shown(table, button := px.PxButton(px.tr("Axe")))
    assert px.PxTester(canvas).get(px.tr("Axe"), role="button") is button
    for locale, order in (("pl", ["Bow", "Axe"]), ("en", ["Axe", "Bow"])):
        canvas.locale = locale
        canvas.layout()
        assert [name for (name,) in table.sorted_rows] == order and table.selected == ["Axe"]


def test_a_plot_makes_room_for_longer_words(load):
    load(pl=POLISH)
    late, early = (px.PxPlot([1, 3, 2], labels=[px.tr("Start")] * 4, size=(260, 90)) for _ in range(2))
    canvas = shown(late, locale="en")
    render(canvas)
    canvas.locale = "pl"
    assert (render(canvas) == render(shown(early))).all()


def test_strings_writes_a_template_that_gettext_accepts(tmp_path, capsys):
    (tmp_path / "s.toml").write_text(SCENE, encoding="utf-8")
    (tmp_path / "g.py").write_text(
        'from pxengine import tr as _\npx.tr("Start")\n_("a\\n\\"b", context="c")\n_(f"{x}")\n'
    )
    out = tmp_path / "game.pot"
    assert main(["strings", str(tmp_path), "-o", str(out)]) == 0
    assert "g.py:4" in capsys.readouterr().err
    subprocess.run([program("msgen"), out, "-o", tmp_path / "en.po"], check=True)
    assert set(catalogues._read_po((tmp_path / "en.po").read_text(), "utf-8", out)) - {(None, "")} == {
        (None, "Start"), ("c", 'a\n"b'), (None, "{n} coin"), ("door", "Open"), (None, "Open"),
    }  # fmt: skip


def test_the_pseudo_locale_lengthens_and_the_inspector_finds_what_overflows():
    from pxengine.devtools.inspector.marks import misfits

    text = px.tr("[b]Buy[/b] {what}", what="sun")
    roomy, cut = px.PxLabel(text, markup=True), px.PxLabel(text, markup=True, width=64, wrap=False, ellipsis=True)
    spills = px.PxButton(px.tr("Continue"), width=96, height=32)
    canvas = shown(roomy, cut, spills, locale=None)
    width = roomy.local_size.x
    assert not len(misfits(canvas.px_frame.stage.tree))
    canvas.locale = "pseudo"
    assert roomy.block.plain_text.startswith("«Büý sun ·") and roomy.local_size.x > 1.3 * width
    rows = misfits(canvas.px_frame.stage.tree).tolist()
    assert len(rows) == 2 and rows[0] == cut.px_row and rows[1] in [node.px_row for node in spills.walk()]
