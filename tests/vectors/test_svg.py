"""SVG pictures against resvg, and files that must be refused."""

import importlib
import pickle
import sys

import numpy as np
import pytest

import pxengine as px
from pxengine.core.files import reporting_reads
from tests.support import ROOT, installed, needs, render


@pytest.fixture(scope="module")
def errors():
    needs("resvg_py")
    sys.path.insert(0, str(ROOT / "tools"))
    figures = importlib.import_module("svg_figures")
    sys.path.pop(0)
    return lambda markup, width=32: figures.errors(*figures.both(px.PxSvg(markup), markup, width, finer=8))


def svg(body, head='viewBox="0 0 32 32"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {head}>{body}</svg>'


STOPS = '<stop stop-color="red"/><stop offset="40%" stop-color="#0f0" stop-opacity=".3"/>'
STOPS += '<stop offset="1" stop-color="blue"/>'
BOX = '<rect x="4" y="6" width="22" height="18" {}/>'.format
DISC = '<circle cx="20" cy="20" r="10" {}/>'.format
TWO = BOX('fill="red"') + DISC('fill="blue"')
NAMED, VISIBLE, CLIPPED = DISC('id="a"'), DISC('visibility="visible"'), DISC('clip-path="url(#a)"')
FEATURES = {
    "shapes": BOX('rx="5" fill="teal"') + '<ellipse cx="9" cy="25" rx="8" ry="4"/><polygon points="20,1 25-1 30 9"/>',
    "strokes": '<g stroke="red" stroke-width="3" fill="none"><polyline points="3 3 28 8 5 16" stroke-linejoin="bevel"/>'
    '<line y1="25" x2="90%" y2="28" stroke-dasharray="3 1 2" stroke-dashoffset="1" stroke-linecap="square"/></g>',
    "paint order": BOX('fill="red" stroke="blue" stroke-width="6" paint-order="stroke" stroke-opacity=".5"'),
    "transforms": f'<g transform="translate(3) rotate(20 16 16),skewX(10) scale(.8 .6) matrix(1 .2 0 1 0 2)">{TWO}</g>',
    "colours": BOX('fill="rgb(100%, 20%, 0%)"')
    + DISC('fill="hsla(200, 80%, 40%, .5)" stroke="currentColor" color="gold"'),
    "css": "<style>/* a */ #b{fill:blue} .a,circle{fill:red;opacity:.5} rect{fill:lime}</style>"
    + BOX('class="z a" fill="black"')
    + DISC('id="b" style="opacity: 1 !important"'),
    "important": "<style>rect{fill:red !important} #b{fill:blue}</style>" + BOX('id="b" style="fill:lime"'),
    "origin": BOX('transform="rotate(30)" transform-origin="50% 12"')
    + DISC('fill="red" transform="scale(.5)" transform-origin="bottom left"'),
    "use": f'<defs>{NAMED}</defs><use href="#a" x="-9" fill="red"/><use xlink:href="#a" y="-9"/>',
    "symbol": f'<symbol id="a" viewBox="8 8 16 16">{TWO}</symbol><use href="#a" x="2" width="20" height="30"/>',
    "nested": f'<svg x="4" width="20" height="10" viewBox="0 0 32 32" preserveAspectRatio="xMinYMax slice">{TWO}</svg>',
    "hidden": BOX('display="none"') + f'<g visibility="hidden">{TWO}{VISIBLE}</g>',
    "group opacity": f'<g opacity=".5">{TWO}<g opacity=".5" transform="scale(.6)">{TWO}</g></g>',
    "linear": f'<linearGradient id="a" x2=".4" y2=".2" spreadMethod="reflect">{STOPS}</linearGradient>'
    + BOX('fill="url(#a)"'),
    "inherited gradient": f'<linearGradient id="a" gradientUnits="userSpaceOnUse">{STOPS}</linearGradient>'
    '<linearGradient id="b" href="#a" gradientTransform="rotate(30)"/>'
    + DISC('fill="url(#no) gold" stroke="url(#b)" stroke-width="4"'),
    "radial": f'<radialGradient id="a" fx=".3" fy=".4">{STOPS}</radialGradient>' + BOX('fill="url(#a)"'),
    "clip": '<clipPath id="a"><circle cx="18" cy="18" r="9"/><path d="M0 0h9v32H0z"/></clipPath>'
    f'<g clip-path="url(#a)" opacity=".7">{TWO}</g>',
    "clip by box": '<clipPath id="a" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".4"/></clipPath>'
    f'<g clip-path="url(#a)" transform="rotate(9)">{TWO}</g>',
    "clipped clip": f'<clipPath id="b">{BOX("")}</clipPath><clipPath id="a" clip-path="url(#b)">{DISC("")}</clipPath>'
    '<path d="M0 0h32v32H0z" clip-path="url(#a)"/>',
    "mask": '<mask id="a"><path d="M0 0h20v32z" fill="#fff"/><circle cx="18" cy="18" r="9" fill="gray"/></mask>'
    f'<g mask="url(#a)">{TWO}</g>',
    "markers": '<marker id="a" viewBox="0 0 4 4" refX="1" refY="2" orient="auto"><path d="M1 1l5 1-5 1"/></marker>'
    '<marker id="b" orient="30" markerUnits="userSpaceOnUse"><path d="M.5 .5h9v2H.5" fill="red"/></marker>'
    '<path d="M4 4l20 3q4 9-4 14L8 24" fill="none" stroke-width="2" marker-mid="url(#a)" marker-end="url(#b)"/>',
    "many layers": "".join(f'<path d="M{n % 10 * 3} {n // 10 * 3}h2v2z" fill="#{n}0"/>' for n in range(10, 99)),
}


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_draws_as_resvg_does(feature, errors, caplog):
    assert max(errors(svg(FEATURES[feature]))) < 0.7
    assert not caplog.records


@pytest.mark.parametrize(("folder", "most"), [("bootstrap-icons/svg", 1), ("iso-flags-svg/country-4x3", 3)])
def test_real_icons_draw_as_resvg_does(folder, most, errors):
    files = [file for file in sorted(installed(f"/usr/share/{folder}").glob("*.svg")) if file.stat().st_size < 20_000]
    assert max(max(errors(file.read_text("utf-8"), 48)) for file in files[:: len(files) // 25]) < most


@pytest.mark.parametrize(
    ("head", "size"),
    [
        ('viewBox="0 0 8 4"', (8, 4)),
        ('viewBox="0 0 8 4" width="1in"', (96, 48)),
        ('viewBox="0,0,8,4" width="100%" height="100%"', (8, 4)),
        ('width="12pt" height="2em"', (16, 32)),
        ("", (26, 24)),
    ],
)
def test_sizes(head, size):
    assert px.PxSvg(svg(BOX(""), head)).size == pytest.approx(size)


def test_a_node_keeps_the_proportions_and_takes_its_colour():
    flag = svg('<path d="M-9 0h13v4H-9z" fill="currentColor"/><path d="M4 0h9v4H4z" fill="blue"/>', 'viewBox="0 0 8 4"')
    assert px.PxSvgNode(flag, height=10).local_size == (20, 10)
    canvas = px.PxCanvas2D(24, 16)
    node = canvas.root.add(px.PxSvgNode(flag, size=(16, 16), x=4, color="red"))
    expected = np.zeros((16, 24, 3))
    expected[4:12, 4:12, 0] = expected[4:12, 12:20, 2] = 255
    assert np.array_equal(render(canvas)[..., :3], expected)
    node.svg, node.size = px.PxSvg(flag, monochrome=True), (16, 8)
    assert render(canvas)[:8, 4:20, 0].all()
    node.svg = None
    assert not render(canvas)[..., :3].any()


def test_buttons_and_spans_show_it_in_the_text_s_colour(tmp_path):
    (file := tmp_path / "Dot.SVG").write_text(svg(DISC('fill="currentColor"')))
    canvas = px.PxCanvas2D(120, 40)
    button = canvas.root.add(px.PxButton(icon=np.zeros((4, 4), np.uint8), text_color="#00ff00"))
    button.icon = file
    label = px.PxTextNode("[color=red][img=dot][/color]", markup=True, images={"dot": file}, x=80, font_size=32)
    picture = render(canvas := canvas.root.add(label).canvas)[..., :3]
    assert (picture == (0, 255, 0)).all(axis=2).sum() > 80
    assert picture[:, 80:].sum(axis=(0, 1)) / 255 == pytest.approx([100 * np.pi, 0, 0], rel=0.01)
    assert button.icon is label.images["dot"] is px.PxSvgNode(str(file)).svg and canvas.stats.draw_calls == 1
    assert pickle.loads(pickle.dumps(button.icon)).size == (32, 32)


def test_what_is_left_out_is_named_once_and_nothing_else_is_opened(tmp_path, caplog):
    (tmp_path / "other.svg").write_text(svg(DISC('id="a"')))
    body = '<script/><text>a</text><use href="other.svg#a"/><image href="other.svg"/>' + BOX(
        'filter="url(#f)" fill="red"'
    )
    (tmp_path / "it.svg").write_text(svg(body))
    read = []
    with reporting_reads(read.append):
        px.PxSvg(tmp_path / "it.svg"), px.PxSvg(tmp_path / "it.svg")
    (warning,) = caplog.messages
    assert warning.endswith("it.svg is drawn without its filters, images, outside references, scripts, text")
    assert {file.name for file in read} == {"it.svg"}


BOMB = '<path id="n0" d="M0 0h1v1z"/>' + "".join(
    f'<g id="n{n + 1}">' + f'<use href="#n{n}"/>' * 9 + "</g>" for n in range(12)
)
REFUSED = {
    "not valid XML": "<svg><g></svg>",
    "not an SVG": "<html/>",
    "entities and other": '<!DOCTYPE svg [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><svg/>',
    "entities stand for": f'<!DOCTYPE svg [<!ENTITY a "{"b" * 3000}">]><svg>{"&a;" * 3000}</svg>',
    "line 3: <svg>": '<!DOCTYPE svg [\n<!ENTITY a "wide">]>\n<svg width="&a;"/>',
    "line 2: <path>: path data needs a number for L at offset 7": svg('\n<path d="M0 0 L1"/>'),
    "'reed' is not a colour": svg(BOX('fill="reed"')),
    "is not a transform": svg('<g transform="spin(3)"/>'),
    "is not a viewBox": svg("", 'viewBox="0 0 0 0"'),
    "<g> refers to itself": svg('<g id="a"><use href="#a"/></g>'),
    "<clipPath> refers to itself": svg(f'<clipPath id="a">{CLIPPED}</clipPath>{CLIPPED}'),
    "without end": svg('<linearGradient id="a" href="#a"/>' + BOX('fill="url(#a)"')),
    "counting each use": svg(BOMB),
    "10,000 elements or": svg(f'<marker id="a">{TWO}</marker><path d="M0 0{"h1" * 4000}" marker-mid="url(#a)"/>'),
    "10,000 elements": svg("<g/>" * 10_001),
    "nested more than 100": svg("".join(f'<use id="n{n}" href="#n{n + 1}"/>' for n in range(900))),
    "nested more than 7": svg(f'<g opacity=".9">{TWO}' * 9 + "</g>" * 9),
    "transforms add up": svg('<g transform="scale(1e8)"><g transform="scale(1e8)"/></g>'),
    "CSS rules": svg(f"<style>{'g{fill:red}' * 1001}</style>"),
}  # fmt: skip


@pytest.mark.parametrize("cause", REFUSED)
def test_a_broken_cyclic_or_huge_file_is_refused(cause, tmp_path):
    (tmp_path / "it.svg").write_text(REFUSED[cause])
    with pytest.raises(px.PxAssetError, match=f"it.svg.*{cause}"):
        px.PxSvgNode(tmp_path / "it.svg")


def test_illustrator_s_entities_and_the_fallbacks_of_variables_are_read(tmp_path, caplog):
    head = '<?xml version="1.0"?>\r\n<!-- é --><!DOCTYPE svg PUBLIC "a" "b.dtd" [\r\n\t<!ENTITY st0 "fill:red;">\r\n]>'
    fills = ['style="&st0;"', 'fill="var(--a, var(--b, rgb(0, 0, 255)))"', 'fill="var(--a)"']
    boxes = "".join(f'<rect x="{x}" width="1" height="1" {fill}/>' for x, fill in enumerate(fills))
    (tmp_path / "it.svg").write_bytes(f'{head}<svg fill="lime"><desc>&amp;</desc>{boxes}</svg>'.encode())
    canvas = px.PxCanvas2D(3, 1)
    canvas.root.add(px.PxSvgNode(tmp_path / "it.svg"))
    assert render(canvas)[0, :, :3].tolist() == [[255, 0, 0], [0, 0, 255], [0, 255, 0]] and not caplog.records
    px.PxSvg(svg(BOX('style="--a: red; transform-box: fill-box" transform="scale(2)"')))
    assert caplog.messages[0].endswith("without its CSS variables, transform-box")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_load_as_editors_save_them(encoding, tmp_path):
    text = '<?xml version="1.0"?>\r\n<s:svg xmlns:s="http://www.w3.org/2000/svg" xmlns:e="x">\r\n'
    text += '<e:rect width="90" height="90"/>'
    (tmp_path / "it.svg").write_bytes(f'{text}<s:rect width=" 5PX " height="7"/></s:svg>'.encode(encoding))
    assert px.PxSvg(tmp_path / "it.svg").size == (5, 7)
