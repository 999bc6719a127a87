"""Run the manual's examples, and follow its links.

A page's `python` blocks run in order, in one namespace, in a folder that holds only Inter.ttf. Just above a block:

    <!-- file: hud.toml -->     writes the block, in any language, to that file instead of running it
    <!-- warns -->              says that the block logs a warning; any other block must log none

A comment in the block that has the word "warns" or "warning" allows one too.
"""

import logging
import re
import shutil
import sys
import types
from urllib.parse import unquote

import fontpkg_inter
import pytest

import pxengine as px
from pxengine.gpu import platform
from tests.support import ROOT, needs_xinput

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(
    r"(?:^[ ]*<!--\s*(?P<note>file:[^\n]*?|warns)\s*-->\s*?\n)?"
    r"^(?P<indent>[ ]*)(?P<ticks>`{3,})(?P<language>\w*)[^\n]*\n(?P<body>.*?)^(?P=indent)(?P=ticks)[ ]*$",
    re.M | re.S,
)
LINK = re.compile(r"\]\(<?([^)\s>]+)|\b(?:src|href)=\"([^\"]+)\"|^\[[^\]]+\]:\s+(\S+)", re.M)


def each_page(test):
    return pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())(test)


@pytest.fixture
def headless_hosts(monkeypatch):
    """Let a page use pyglet and arcade with no display, and undo its windows and options afterwards."""
    platform.load_gl()
    import pyglet.app

    if pyglet.options["headless"]:
        monkeypatch.setenv("ARCADE_HEADLESS", "True")
    windows, options = set(pyglet.app.windows), dict(vars(pyglet.options))
    yield
    for window in set(pyglet.app.windows) - windows:
        window.close()
    vars(pyglet.options).update(options)


@pytest.fixture
def run_page(tmp_path, monkeypatch, caplog, headless_hosts):
    folder = tmp_path / "work"
    folder.mkdir()
    shutil.copy(fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf", folder / "Inter.ttf")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    run = px.PxApp.run
    monkeypatch.setattr(
        px.PxApp, "run", lambda app, update=None, frames=None: run(app, update, frames=min(frames or 3, 3))
    )

    def run_page(page):
        text, program = page.read_text(encoding="utf-8"), types.ModuleType("__main__")
        monkeypatch.setitem(sys.modules, "__main__", program)
        for block in FENCE.finditer(text):
            body, note = re.sub(rf"(?m)^{block['indent']}", "", block["body"]), block["note"] or ""
            if note.startswith("file:"):
                file = folder / note.removeprefix("file:").strip()
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(body, encoding="utf-8")
            elif block["language"] == "python":
                line = text.count("\n", 0, block.start("body"))
                caplog.clear()
                exec(compile("\n" * line + body, str(page), "exec"), vars(program))  # tracebacks name the page's lines
                warnings = [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]
                if note == "warns":
                    assert warnings, f"{page.name}:{line} was to log a warning"
                elif not re.search(r"#.*\bwarn(s|ing)\b", body):
                    assert not warnings, f"{page.name}:{line} logged {warnings}"

    return run_page


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ +(.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for match in LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(page))):
        link = match[match.lastindex]
        if not re.match(r"[a-z]+:", link):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
                yield link


@each_page
def test_examples_run(page, run_page):
    if "import arcade" in page.read_text(encoding="utf-8"):
        needs_xinput()
    run_page(page)


@each_page
def test_links_and_pictures_exist(page):
    assert list(broken_links(page)) == []


def test_blocks_share_names_and_files(tmp_path, run_page):
    page = tmp_path / "page.md"
    page.write_text(
        "<!-- file: data/a.toml -->\n\n```toml\nx = 1\n```\n\n```python\ntext = open('data/a.toml').read()\n```\n"
        "```sh\nnot python\n```\n- item\n  ```python\n  raise KeyError(text)\n  ```\n"
    )
    with pytest.raises(KeyError, match="x = 1"):
        run_page(page)


def test_warnings_must_be_announced(tmp_path, run_page):
    page, block = tmp_path / "page.md", "```python\nimport logging\nlogging.getLogger('pxengine').warning('oh')\n```\n"
    page.write_text("<!-- warns -->\n" + block)
    run_page(page)
    page.write_text(block)
    with pytest.raises(AssertionError, match="logged"):
        run_page(page)


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# A `b`, c\n[ok](page.md#a-b-c) [x](#d) ![y](no.png) <img src="z.png"> `f[0](x)` [w](mailto:a)')
    assert list(broken_links(page)) == ["#d", "no.png", "z.png"]
