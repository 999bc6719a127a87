"""The package's layers, and what importing it may and may not do."""

import ast
import inspect
import os
import subprocess
import sys

import pytest

import pxengine as px
from tests.support import ROOT

# A package may import only those after it.
ORDER = "cli devtools documents canvas hosts ui world input animation nodes render text fonts images gpu core".split()  # noqa: SIM905  # fmt: skip
PACKAGE = ROOT / "pxengine"
SOURCES = sorted(path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE)


def imported(source, package):
    """(line, dotted name) of every import that can run."""
    pending = [ast.parse(source)]
    for node in pending:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            pending += node.orelse
        elif isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*(package[: len(package) - node.level + 1] if node.level else ()), *filter(None, [node.module])]
            yield from ((node.lineno, ".".join([*base, alias.name])) for alias in node.names)
        else:
            pending += ast.iter_child_nodes(node)


def wrong_way(layer, name):
    top, part = [*name.split("."), ""][:2]
    if top != "pxengine" or part == "__version__":
        return False
    part = px._HOMES.get(part, part).split(".")[0]
    if not part:  # the whole public API
        return ORDER.index(layer) > ORDER.index("documents")
    return ORDER.index(part) < ORDER.index(layer)


def every_import():
    for path in SOURCES:
        package = path.relative_to(ROOT).parts[:-1]
        for line, name in imported(path.read_text(encoding="utf-8"), package):
            yield package[1], name, f"{path.relative_to(ROOT)}:{line} imports {name}"


def test_every_package_has_a_layer():
    assert {path.relative_to(PACKAGE).parts[0] for path in SOURCES} == set(ORDER)


def test_imports_run_one_way():
    assert [place for layer, name, place in every_import() if wrong_way(layer, name)] == []


def test_only_gpu_imports_gl():
    assert {layer for layer, name, _ in every_import() if f"{name}.".startswith("pyglet.gl.")} == {"gpu"}


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("from pxengine.canvas.canvas import PxCanvas2D", True),
        ("def late():\n    from .. import ui", True),
        ("from pxengine import PxApp", True),
        ("import pxengine", True),
        ("if TYPE_CHECKING:\n    import pxengine.hosts", False),
        ("from . import store\nimport pxengine.core.check", False),
    ],
)
def test_the_check_sees_each_spelling(source, wrong):
    assert any(wrong_way("nodes", name) for _, name in imported(source, ("pxengine", "nodes"))) == wrong


def run(code):
    done = subprocess.run(
        [sys.executable, "-c", code], env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


def test_importing_loads_nothing_heavy():
    run("""
import sys, pxengine
heavy = {"pyglet", "PIL", "fontTools", "freetype", "uharfbuzz", "pathops"} & set(sys.modules)
assert not heavy, heavy
""")


def test_a_scene_is_built_and_laid_out_without_gl():
    run("""
import sys, pyglet
before = dict(vars(pyglet.options))
import pxengine as px
for name in px.__all__:
    getattr(px, name)
canvas = px.PxCanvas2D(640, 360)
panel = canvas.root.add(px.PxRectNode(dock="fill", margin=8, radius=4))
plain = panel.add(px.PxTextNode("Score 1200", outline_width=1))
rich = panel.add(px.PxTextNode("A [b]long[/b] line that has to wrap", markup=True, width=80))
px.PxNodeArray.rects(panel, 10, size=(4, 4))
canvas.update(0.1)
canvas.layout()
assert 0 < plain.local_size.y < rich.local_size.y
loaded = [name for name in sys.modules if name.startswith(("pyglet.gl", "pyglet.window"))]
assert not loaded, loaded
assert before and vars(pyglet.options) == before
""")


@pytest.mark.parametrize("name", px.__all__)
def test_public_names_resolve_and_are_documented(name):
    value = getattr(px, name)
    assert inspect.isclass(value) or inspect.isfunction(value)
    assert (value.__doc__ or "").strip()
    assert not value.__doc__.startswith(f"{value.__name__}("), "that is a generated signature, not a docstring"


def test_type_checkers_see_the_same_names():
    tree = ast.parse((PACKAGE / "__init__.py").read_text(encoding="utf-8"))
    block = next(node for node in tree.body if isinstance(node, ast.If))
    assert sorted(alias.asname for line in block.body for alias in line.names) == px.__all__
