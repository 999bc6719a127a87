"""Fuzz the readers of scene and theme files. What loads must also update, lay out, reload, save and load again."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import harness
from PIL import Image

with harness.instrumented():
    import pxengine.documents.scene
    import pxengine.ui.theme.theme

import pxengine as px
from pxengine.documents import kinds

SCENE = """version = 1
constants = { n = 3, ink = "#123", word = "a${n}" }
preview = { hp = 0.5, who = { name = "Ann" }, list = [1, 2] }
fonts.f = { built_in = "default", weight = 700 }
fonts.chain = ["f", "pixel"]
sheets.s = { image = "page.png", cell_size = 8 }
images.i = { file = "page.png", region = [0, 0, 8, 8], nine_slice = 1, filter = "nearest" }
effects.e = { source = "vec4 effect(vec4 color, vec2 uv) { return color * k; }", k = 0.5 }
materials.m = { color = "$ink", outline_width = 2 }
themes.t = { base = "light", font = "f", colors.accent = "red", styles.button = { color = "$accent", skin = "i" } }
[components.C]
parameters = { p = "$n" }
type = "Row"
gap = "$p"
inner = { type = "Text", text = ["$word", { text = "b", bold = true }], material = "m" }
[scene]
theme = "t"
c = { type = "C", p = 2, children = [{ type = "Button", text = "Go", effect = "e" }] }
label = { type = "Text", font = "chain", bind = { text = "{who.name:>5} {list.1:02d}", x = "hp" } }
hero = { type = "Image", animation = { frames = ["s#0", "i"], fps = 9 } }
map = { type = "Tilemap", map = "map.json" }
"""
NAMES = """version = 1
constants.n = 3
images.i = "page.png"
scene.hero.type = "Node"
"""
THEME = """version = 1
extends = "light"
font = ["pixel", "default"]
transition = 0.1
colors = { accent = "#d9772b", own = [1, 2, 3] }
styles.button = { padding = [20, 8], skin = { file = "page.png", filter = "nearest" }, nine_slice = 2 }
styles.button_buy = { extends = "button", font_size = 12, hover = { color = "$own" } }
"""
_NUMBERS = "0 -1 1 2 0.5 -0.5 1e-300 31 4096 1048575 999999999 9223372036854775807 1e300 nan inf -inf true false"
_LISTS = "[] [[]] [{}] [0,0] [1,2] [2,1] [1e7,1e7] [1,2,3] [1,2,3,4] [nan,1] [true,'a'] ['a','b'] [{image='i'}]"
_TABLES = "{} {a=1} {a='i'} {file=1} {sheet='s',frame=[]} {frames=[]} [{text=1}]"
_WORDS = "x $ $n red center fill grow fit [b]x i f e m t s#0 s# hero own page.png map.json file.toml . {hp} hp"
VALUES = (
    *f"{_NUMBERS} {_LISTS} {_TABLES} {10**400} 1979-05-27".split(),
    *(f'"{word}"' for word in ("", "\\u0000", *_WORDS.split())),
)
STYLES = ("default", "button", "button.hover", "slider_thumb", "field", "dial_fill", "checkbox_mark", "scrollbar")
_VALUE = re.compile(r'"[^"]*"|(?<== )[\d.]+|true|\[[^][{}=\n]*,[^][{}=\n]*\]')


def pick(choices: Sequence[str], byte: int) -> str:
    return choices[byte % len(choices)]


def edited(text: str, script: bytes) -> str:
    """Each pair of bytes replaces one of the file's values."""
    spans = [match.span() for match in _VALUE.finditer(text)]
    changes = {spans[at % len(spans)]: pick(VALUES, new) for at, new in zip(script[::2], script[1::2], strict=False)}
    for (start, end), new in sorted(changes.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def lines(keys: Sequence[str], script: bytes) -> str:
    """Each pair of bytes sets one of the keys."""
    given = {pick(keys, key): pick(VALUES, value) for key, value in zip(script[::2], script[1::2], strict=False)}
    return "".join(f"{key} = {value}\n" for key, value in given.items())


def with_a_node(byte: int, script: bytes) -> str:
    name = pick(sorted(kinds.known()), byte)
    keys = sorted(kinds.keywords(kinds.known()[name]) - {"type"})
    return f"{NAMES}[scene.own]\ntype = '{name}'\n{lines(keys, script)}"


def with_a_style(byte: int, script: bytes) -> str:
    return f"version = 1\n[styles.{pick(STYLES, byte)}]\n{lines([*px.PxStyle.__slots__, 'extends'], script)}"


def show(node: px.PxNode2D) -> px.PxCanvas2D:
    canvas = px.PxCanvas2D(64, 64)
    canvas.root.add(node)
    canvas.update(0.1)
    canvas.layout()
    return canvas


def read_scene(file: Path) -> None:
    canvas = show(scene := px.load_scene(file))
    try:
        scene._read(try_effects=False)
        px.save_scene(scene, saved := file.with_name("saved.toml"))
        px.load_scene(saved).destroy()
    except px.PxAssetError as error:
        raise AssertionError("a scene that loads must reload, and so must its saved form") from error
    finally:
        canvas.root.destroy()


def read_theme(file: Path) -> None:
    widgets = px.PxButton("a"), px.PxSlider(), px.PxTextField("b"), px.PxDial(), px.PxCheckbox("c", checked=True)
    show(px.PxPanel(*widgets, px.PxScrollView(), theme=px.PxTheme.load(file))).root.destroy()


def target(read: Callable[[Path], None], sample: str, extend: Callable[[int, bytes], str]) -> harness.Target:
    """An input that starts like a file is that file. Any other is a script, since random bytes are seldom TOML."""

    def either(data: bytes, folder: Path) -> None:
        if not (folder / "page.png").exists():
            Image.new("RGBA", (16, 16), "teal").save(folder / "page.png")
            px.PxTilemap(2, 2).save(folder / "map.json")
        if len(data) > 1 and not data.startswith(b"version"):
            data = (extend(data[1], data[2:10]) if data[0] % 4 else edited(sample, data[1:7])).encode()
        (folder / "file.toml").write_bytes(data)
        read(folder / "file.toml")

    return harness.Target(
        either, [sample.encode(), *(bytes([n % 2, n // 2, 3 * n, n] * (1 + n % 3)) for n in range(80))]
    )


if __name__ == "__main__":
    harness.run({"scene": target(read_scene, SCENE, with_a_node), "theme": target(read_theme, THEME, with_a_style)})
