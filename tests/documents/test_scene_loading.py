import codecs
import dataclasses
import enum
import itertools
import logging
import shutil
import zipfile

import fontpkg_inter
import numpy as np
import pytest

import pxengine as px
from pxengine.documents import bindings, build, kinds
from tests.support import data, render


def test_a_file_draws_what_its_python_form_draws(write, canvas):
    scene = write("""
        [scene.panel]
        type = "Column"
        dock = "top-right"
        margin = 8
        padding = [6, 4]
        color = "#203050"
        radius = 5
        children = [{ type = "Text", text = ["Hit ", { text = "12", color = "gold" }] }]
        [scene.panel.go]
        type = "PxButton"
        text = "Go"
    """)
    canvas.root.add(px.load_scene(scene))
    other = px.PxCanvas2D(*canvas.size)
    children = px.PxTextNode(["Hit ", px.PxSpan("12", color="gold")]), px.PxButton("Go")
    other.root.add(px.PxColumn(*children, dock="top-right", margin=8, padding=(6, 4), color="#203050", radius=5))
    assert render(canvas)[..., :3].any()
    assert np.array_equal(render(canvas), render(other))


def test_the_order_of_properties_does_not_matter(write):
    for lines in itertools.permutations(["x = 5", "position = [1, 2]", "pivot = [0, 0]", 'dock = "center"']):
        node = px.load_scene(write("[scene.a]\ntype = 'rect'\n" + "\n".join(lines)))["a"]
        assert (node.position, node.anchor, node.pivot) == ((5, 2), (0.5, 0.5), (0, 0))


def test_names(write):
    scene = px.load_scene(
        write("""[scene]
        left = { type = "Node", fill = { type = "Rect", x = 1 } }
        right = { type = "Node", fill = { type = "Rect", x = 2 }, _1 = { type = "Node" } }
        _2 = { type = "Node", name = "a/b", data = { type = "potion" } }
    """)
    )
    assert [node.name for node in scene.walk()] == [None, "left", "fill", "right", "fill", None, "a/b"]
    assert (scene["fill"].x, scene["right/fill"].x, scene["a/b"].data) == (1, 2, {"type": "potion"})
    assert "left" in scene and "lefty" not in scene and scene.find("lefty") is None
    with pytest.raises(KeyError, match="no node 'fil' in 'right'; did you mean 'fill'"):
        scene["right/fil"]


def test_components_take_parameters_properties_and_children(write):
    scene = px.load_scene(
        write("""
        [constants]
        wide = 120
        [components.Chip]
        parameters = { label = "?", span = "$wide" }
        type = "Row"
        width = "$span"
        color = "red"
        caption = { type = "Text", text = "$$5 for ${label}s" }
        [components.BlueChip]
        parameters = { what = "" }
        type = "Chip"
        label = "blue $what"
        color = "blue"
        [scene]
        a = { type = "Chip", label = "egg", size = [30, 10], extra = { type = "Rect" } }
        b = { type = "BlueChip", what = "hat" }
    """)
    )
    assert [child.name for child in scene["a"].children] == ["caption", "extra"]
    assert (scene["a/caption"].text, scene["a"].size) == ("$5 for eggs", (30, 10))
    assert (scene["b/caption"].text, scene["b"].width, scene["b"].color) == ("$5 for blue hats", 120, (0, 0, 255, 255))


def test_assets(write, paint, tmp_path):
    shutil.copy(fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf", tmp_path / "Inter.ttf")
    sheet = px.PxSpriteSheet.grid(paint("art.png", 200, (16, 8)), 8, names=["a", "b"])
    sheet.add_clip("run", fps=10)
    sheet.save(tmp_path / "hero.json")
    (tmp_path / "fx.glsl").write_text("vec4 effect(vec4 color, vec2 uv) { return color * k; }")
    (tmp_path / "gold.toml").write_text('version = 1\n[colors]\naccent = "gold"')
    canvas = px.PxCanvas2D()
    scene = canvas.root.add(
        px.load_scene(
            write(r"""
        fonts = { bold = { file = "inter.TTF", variations = { wght = 700 } }, chain = ["bold", "pixel"] }
        sheets = { hero = "hero.json", cells = { image = "art.png", cell_size = 4 } }
        images.corner = { file = '.\art.png', region = [0, 0, 4, 4], filter = "nearest", nine_slice = 1 }
        effects.dim = { file = "fx.glsl", k = 0.5 }
        materials.loud = { outline_width = 2 }
        themes.own = { base = "gold.toml", font = "bold", styles.button.color = "$accent" }
        [scene]
        a = { type = "Text", font = "chain", material = "loud", effect = "dim", deformer = { amount = 3 } }
        b = { type = "Text", font = "bold", material = "loud" }
        c = { type = "Image", image = "hero#b" }
        d = { type = "Image", image = "corner" }
        e = { type = "Image", image = "cells#5" }
        f = { type = "Image", animation = "hero#run" }
        g = { type = "Button", theme = "own" }
        h = { type = "ChatLog", max_messages = {} }
        i = { type = "Camera", follow = "c" }
    """)
        )
    )
    a, b = scene["a"], scene["b"]
    assert a.font == (b.font, px.PxMsdfFont.pixel()) and b.font.name == "Inter Bold"
    assert a.material is b.material and (a.outline_width, a.effect["k"], a.deformer.amount) == (2, 0.5, 3)
    assert (scene["c"].image.name, scene["e"].image.size) == ("b", (4, 4))
    assert (scene["d"].image.filter, scene["d"].nine_slice) == ("nearest", (1, 1, 1, 1))
    assert (scene["g"].color, scene["g"].font) == ((255, 215, 0, 255), b.font)
    assert scene["h"].max_messages is None and scene["i"].follow is scene["c"]
    canvas.update(0.15)
    assert scene["f"].image.name == "b"


def test_a_real_map(write):
    path = data("real/ldtk/samples/AutoLayers_5_Advanced.ldtk")
    scene = px.load_scene(write(f"[scene.level]\ntype = 'Tilemap'\nmap = '{path}'\nx = 4"))
    assert (scene["level"].size, scene["level"].x) == (px.PxTilemap.load(path).size, 4)


def test_a_resource_in_an_archive(write, paint, tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.write(write("scene.a = { type = 'Image', image = 'art/a.png' }"), "ui/hud.toml")
        archive.write(paint("a.png", 9, (3, 5)), "ui/art/a.png")
    scene = px.load_scene(zipfile.Path(tmp_path / "game.zip", "ui/hud.toml"), watch=True)
    assert scene["a"].local_size == (3, 5)
    scene.destroy()


@pytest.mark.parametrize("encode", [lambda s: codecs.BOM_UTF8 + s.encode(), lambda s: s.encode("utf-16")])
def test_as_windows_saves_it(tmp_path, encode):
    (tmp_path / "a.toml").write_bytes(encode('version = 1\r\n[scene.a]\r\ntype = "TEXT"\r\ntext = """é\r\nb"""'))
    assert px.load_scene(tmp_path / "a.toml")["a"].text == "é\nb"


def test_registered_types(write, monkeypatch):
    monkeypatch.setattr(kinds, "registered", {})

    class Orb(px.PxRectNode):
        def __init__(self, element, **properties):
            self.element = element
            super().__init__(**properties)

    path = write("scene.a = { type = 'Orb', element = 'fire', radius = 3 }")
    with pytest.raises(px.PxAssetError, match="no type or component 'Orb'"):
        px.load_scene(path)
    assert px.PxScene.register(Orb) is Orb
    assert px.load_scene(path)["a"].element == "fire"
    with pytest.raises(px.PxAssetError, match="Orb needs element"):
        px.load_scene(write("scene.a.type = 'Orb'"))
    with pytest.raises(ValueError, match="built-in"):
        px.PxScene.register(Orb, "Rect")


def test_a_class_of_the_game_s_keeps_words_that_the_engine_has_taken_up(write, monkeypatch):
    class Menu(px.PxRectNode):
        def __init__(self, mask=0, collision_mask=0, mesh="", svg="", columns=(), **properties):
            super().__init__(**properties)
            self.given = [mask, collision_mask, mesh, svg, columns]

    monkeypatch.setattr("pxengine.documents.kinds.registered", {})
    px.PxScene.register(Menu)
    own = "mask = 1, collision_mask = 6, mesh = 'ship', svg = 'x', columns = [{ n = 2 }]"
    path = write(f"scene.a = {{ type = 'Menu', {own} }}\nscene.b.type = 'PxMenu'")
    scene = px.load_scene(path)
    assert scene["a"].given == [1, 6, "ship", "x", [{"n": 2}]]
    px.save_scene(scene, path)
    assert [type(node) for node in px.load_scene(path).children] == [Menu, px.PxMenu]


RECT = "[scene.a]\ntype = 'Rect'\n"
TEXT = "[scene.a]\ntype = 'Text'\n"
DOUBLING = "".join(f"[components.c{i}]\ntype = 'Node'\na.type = 'c{i + 1}'\nb.type = 'c{i + 1}'\n" for i in range(30))


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (RECT + "colour = 'red'", "line 4, scene.a.colour", "did you mean 'color'"),
        (RECT + "x = 1\ncolor = 'gren'\ny = 2", "line 5, scene.a.color", "did you mean 'green'"),
        (RECT + "x = = 1", "line 4, column 5", "not valid TOML"),
        (RECT + "x = 1979-05-27", "line 4, scene.a.x", "must be a number"),
        (RECT + "[scene.aa.b]\ntype = 'Rect'", "line 4, scene.aa", "a child needs a type"),
        ("[scene.a]\ntype = 'Rcet'", "line 3, scene.a.type", "did you mean 'Rect'"),
        ("[scene.a]\ntype = 'os.system'", "line 3", "no type or component"),
        ("[scene]\n[font]", "line 3, font", "did you mean 'fonts'"),
        (TEXT + "text = '''\n[x]\n'''\nchildren = [\n{type='Rect'}, # ]\n{type='Rect', z=1}]",
         "line 9, scene.a.children[1].z", "no property"),
        ("[[scene.children]]\ntype='Rect'\n[[scene.children]]\ntype='Rect'\n'x' = 'a'",
         "line 6, scene.children[1].x", "number"),
        ("fonts.title = 'pixel'\n" + TEXT + "font = 'titel'", "line 5, scene.a.font", "did you mean 'title'"),
        ("fonts.a = { system = 'x', wieght = 1 }\n[scene]", "line 2, fonts.a", "did you mean 'weight'"),
        ("fonts = { a = 'b', b = ['a'] }\n[scene]", "line 2", "without end"),
        ("[scene.a]\ntype = 'Image'\nimage = 'hreo.png'", "line 4, scene.a.image", "did you mean 'hero.png'"),
        ("[scene.a]\ntype = 'Image'\nimage = 'hud.toml'", "line 4, scene.a.image", "hud.toml"),
        ("[scene.a]\ntype = 'Camera'\nfollow = 'aa'", "line 4, scene.a.follow", "did you mean 'a'"),
        ("[scene.a]\ntype = 'Button'\non_click = 'quit'", "line 4, scene.a.on_click", "callable"),
        ("constants.gold = 1\n" + RECT + "x = '$glod'", "line 5, scene.a.x", "did you mean 'gold'"),
        (RECT + "bind.colour = 'x'", "line 4, scene.a.bind.colour", "did you mean 'color'"),
        (RECT + "bind.parent = 'x'", "line 4", "can't be bound"),
        (TEXT + "bind.text = '{a.__class__}'", "line 4", "is not a key"),
        (TEXT + "bind.text = '{a[0]}'", "line 4", "is not a key"),
        (TEXT + "bind.text = '{a!r}'", "line 4", "conversion"),
        (TEXT + "bind.text = '{a:999}'", "line 4", "at most 200"),
        (TEXT + "bind.text = '{a:.99999999f}'", "line 4", "format spec"),
        (TEXT + "bind.text = '{a:{b}}'", "line 4", "format spec"),
        (TEXT + "markup = true\nbind.text = '[{a}]x'", "line 5", "read as a tag"),
        ("components.A = { type = 'B' }\ncomponents.B = { type = 'Node', a.type = 'A' }\nscene.a.type = 'A'",
         "line 3", "A > B > A"),
        (DOUBLING + "[components.c30]\ntype = 'Node'\n[scene.a]\ntype = 'c0'", "line", "20,000 nodes"),
        ("[constants]\na0 = 'xx'\n" + "".join(f"a{i + 1} = '$a{i}$a{i}'\n" for i in range(60)) + "[scene]",
         "line", "expands to over"),
        ("[constants]\na0 = 1\n" + "".join(f"a{i + 1} = ['$a{i}', '$a{i}']\n" for i in range(60)) + "[scene]",
         "line", "expands to over"),
        ("".join(f"[scene{'.a' * i}]\ntype = 'Node'\n" for i in range(1, 70)), "line 130", "64 deep"),
        ("a" + ".a" * 100_000 + " = 1", "line 2", "deep"),
        ("a = " + "[" * 100_000, "line 2", "deep"),
        (RECT + "x =\xa01", "line 4, column 4", "no-break space"),
        (RECT + "color = “red”", "line 4, column 9", "left double quotation mark"),
        (RECT + "color = red", "line 4, column 9", "in 'color = red'"),
        ("[scene.a]\ntype = 'RadioGroup'\noptions = [" + "1," * 20_000 + "]", "line 2, scene.a", "20,000 nodes"),
        ("".join(f"scene.a{n} = {{ type = 'VirtualList', count = 6000000 }}\n" for n in range(300)),
         "line 3, scene.a1", "10,000,000 list rows"),
        ("#" * (4 << 20), "", "larger than the limit"),
    ],
    ids=range(40),
)  # fmt: skip
def test_errors_give_the_file_the_place_and_the_cause(write, paint, text, place, cause):
    paint("hero.png", 0)
    with pytest.raises(px.PxAssetError) as caught:
        px.load_scene(path := write(text))
    assert caught.value.file == str(path)
    assert (caught.value.place or "").startswith(place) and cause in caught.value.cause, caught.value


@pytest.mark.parametrize(("text", "cause"), [("[scene]", "starts with `version = 1`"), ("version = 2", "not 2")])
def test_the_version_is_checked(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(px.PxAssetError, match=cause):
        px.load_scene(tmp_path / "a.toml")


def test_a_scene_may_have_as_many_nodes_as_the_limit(write, monkeypatch):
    monkeypatch.setattr(build, "MAX_NODES", 2)
    assert len(px.load_scene(write("scene = { a.type = 'Node', b.type = 'Node' }")).children) == 2


def test_the_number_of_maps_is_limited(write, tmp_path):
    px.PxTilemap(1, 1).save(tmp_path / "m.json")
    with pytest.raises(px.PxAssetError, match=r"scene\.m100: .*100 maps"):
        px.load_scene(write("".join(f"scene.m{n} = {{ type = 'Tilemap', map = 'm.json' }}\n" for n in range(101))))


def test_a_theme_with_an_endless_key_is_refused_before_it_is_parsed(write):
    write("a" + ".a" * 400_000 + " = 1", "theme.toml")
    with pytest.raises(px.PxAssetError, match=r"theme\.toml: line 2: .*deep"):
        px.load_scene(write("scene.theme = 'theme.toml'"))


class Mood(enum.Enum):
    CALM = 1


@dataclasses.dataclass
class Player:
    name: str = "Ann"
    hp: float = 7
    mood: Mood = Mood.CALM


def test_bindings_follow_mappings_objects_and_lists(write, canvas):
    state = {"party": [Player()], "gold": 12345, "target": None}
    text = "{{{party.0.name}}} {party.0.hp:03d} {gold:,} {party.0.mood}"
    path = write(TEXT + f"bind = {{ text = '{text}', x = 'party.0.hp', visible = 'target' }}")
    label = canvas.root.add(px.load_scene(path, state))["a"]
    assert (label.text, label.x, label.visible) == ("{Ann} 007 12,345 CALM", 7, False)
    state["party"][0].hp, state["target"] = 9, Player()
    canvas.update(0)
    assert (label.text, label.x, label.visible) == ("{Ann} 009 12,345 CALM", 9, True)


def test_unchanged_values_are_not_formatted_or_laid_out(write, canvas, monkeypatch):
    state = {"hp": 1}
    canvas.root.add(px.load_scene(write(TEXT + "bind.text = 'HP {hp}'"), state))
    canvas.layout()
    calls = []
    monkeypatch.setattr(bindings, "_formatted", lambda value, spec: calls.append(value) or "")
    canvas.update(0.1)
    canvas.layout()
    assert (calls, canvas.stats.nodes_laid_out) == ([], 0)
    state["hp"] = True  # equal to 1, but spelled otherwise
    canvas.update(0.1)
    assert calls == [True]


@pytest.mark.parametrize("source", ["[b]{name}[/b]", "name"])
def test_bound_text_is_never_markup(write, source):
    name = "[size=99]x[/size][/b] {hp} $y"
    label = px.load_scene(write(TEXT + f"markup = true\nbind.text = '{source}'"), {"name": name})["a"]
    assert [line.text for line in label.block.lines] == [name]


@pytest.mark.parametrize("key", ["steps.gi_frame", "player.name.upper", "module.root"])
def test_keys_reach_only_values(write, key):
    values = {"steps": (x for x in ()), "player": Player(), "module": logging}
    with pytest.raises(px.PxAssetError, match="not a value"):
        px.load_scene(write(TEXT + f"bind.text = '{key}'"), values)


def test_a_missing_key_raises_at_first_and_is_logged_once_later(write, canvas, caplog):
    scene = canvas.root.add(px.load_scene(write("preview.score = 5\n" + TEXT + "bind.text = 'score'")))
    assert scene["a"].text == "5"
    with pytest.raises(px.PxAssetError, match=r"line 5.*no 'score'; did you mean 'scores'"):
        scene.bind({"scores": 1})
    scene.bind(state := {"score": 6})
    state.clear()
    canvas.update(0), canvas.update(0)
    assert scene["a"].text == "6" and len(caplog.records) == 1


def test_bindings_are_followed_while_the_scene_is_paused(write, canvas):
    scene = canvas.root.add(
        px.load_scene(write("scene.time_scale = 0\nscene.a = { type = 'Text', bind.text = 'n' }"), state := {"n": 1})
    )
    state["n"] = 2
    canvas.update(0.1)
    assert scene["a"].text == "2"


def test_connect(write, canvas):
    scene, seen = canvas.root.add(px.load_scene(write("scene.go = { type = 'Button', text = 'Go' }"))), []
    scene.connect("go", on_click=lambda: seen.append("click"), pointer_enter=lambda event: seen.append(event.type))
    canvas.input.pointer_down((5, 5))
    assert scene["go"].hovered and scene["go"].pressed
    canvas.input.pointer_up((5, 5))
    assert seen == ["pointer_enter", "click"]
    with pytest.raises(ValueError, match="did you mean 'on_click'"):
        scene.connect("go", on_clik=print)


@pytest.mark.parametrize("count", [10**9, 10**400], ids=["large", "beyond-floats"])
def test_too_many_particles_are_refused(count, tmp_path):
    (file := tmp_path / "a.toml").write_text(f"version = 1\n[scene.a]\ntype = 'Particle'\nmax_particles = {count}")
    with pytest.raises(px.PxAssetError, match=r"at most .* list rows and particles"):
        px.load_scene(file)
