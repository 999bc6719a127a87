"""Theme files."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import pxengine as px
from tests.support import render
from tests.ui.widgets.driving import stage

GOOD = """version = 1
extends = "Light"
font = ["pixel", "default"]
[colors]
control = "red"
[styles.panel]
skin = { file = 'Art\\Frame.PNG', filter = "nearest" }
nine_slice = 2
[styles.button.hovered]
gradient = "none"
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (8, 8), "white").save(tmp_path / "art" / "frame.png")
    (path := tmp_path / "ember.toml").write_text(GOOD)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_loads_as_windows_saves_it(file, encoding):
    file.write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    theme = px.PxTheme.load(file)
    assert (theme.name, theme.path, theme.style("panel").skin.filter) == ("ember", file, "nearest")
    assert theme.style("button").color == (255, 0, 0, 255)
    assert theme.style("button").font == (px.PxMsdfFont.pixel(), px.PxMsdfFont.default())
    assert theme.colors["text"] == px.PxTheme.light().colors["text"]


def test_reloading_restyles_live_widgets_unless_the_file_is_broken(file):
    theme = px.PxTheme.load(file)
    canvas = stage(px.PxButton("A"), px.PxButton("B", y=50, theme=px.PxTheme(theme)), theme=theme, size=(60, 100))
    file.write_text(GOOD.replace('"red"', '"blue"'))
    theme.reload()
    assert render(canvas)[[18, 68], 6].tolist() == [[0, 0, 255, 255]] * 2
    file.write_text(GOOD.replace('"red"', '"lime"').replace("= 2", "= 20"))
    with pytest.raises(px.PxAssetError, match="nine_slice"):
        theme.reload()
    assert theme.colors["control"] == theme.style("button").color == (0, 0, 255, 255)


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("version = 1", "", "version", "missing"),
        ("version = 1", "version = 2", "line 1, version", "version 2"),
        ("[colors]", "[colours]", "line 4, colours", "did you mean 'colors'"),
        ("Light", "lite", "line 2, extends", "did you mean 'light'"),
        ("Light", "ember.toml", "line 2, extends", "circle"),
        ('"red"', '"redd"', "line 5, colors.control", "did you mean 'red'"),
        ('"red"', "#f00", "line 5, column 11", "not valid TOML"),
        ("styles.panel", "styles.pannel", "line 6, styles.pannel", "did you mean 'panel'"),
        ("gradient", "gradiant", "line 10, styles.button.hovered.gradiant", "did you mean 'gradient'"),
        ("Frame", "Gone", "line 7, styles.panel.skin", "no file"),
        ('"pixel"', '"ember.toml"', "line 3, font", "ember.toml"),
        ("nine_slice = 2", "padding = -1", "line 8, styles.panel.padding", "at least 0"),
    ],
)
def test_an_error_names_file_place_and_cause(file, old, new, place, cause):
    file.write_text(GOOD.replace(old, new))
    with pytest.raises(px.PxAssetError) as caught:
        px.PxTheme.load(file)
    assert (caught.value.file, caught.value.place) == (str(file), place) and cause in caught.value.cause


VALUES = ["1", "-1", "0", "1e99", "nan", "true", '""', '"$"', '"none"', "[]", "[1, 2]", "[[1]]", "{}", "2020-01-01"]


@settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["", "styles.", "colors.", "styles.button.", "styles.default.", "styles.button.disabled."]),
    st.sampled_from([*px.PxStyle.__slots__, "extends", "hovered", "styles", "colors", "name", "transition", "button"]),
    st.sampled_from(VALUES),
)
def test_any_value_is_refused_or_works(file, prefix, key, value):
    file.write_text(f"version = 1\n{prefix}{key} = {value}\n")
    with contextlib.suppress(px.PxAssetError):
        canvas = stage(button := px.PxButton("A", disabled=True), theme=px.PxTheme.load(file))
        canvas.layout()
        assert button.local_size.y > 0
