"""The package's layers, and what importing it may and may not do."""

import ast
import inspect
import os
import subprocess
import sys
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

import pxengine as px
from tests.support import ROOT, needs

# A package may import only those after it.
ORDER = [
    "cli", "devtools", "documents", "canvas", "hosts", "ui", "world", "input", "animation", "nodes", "render", "kernel",
    "text", "fonts", "images", "vectors", "gpu", "core",
]  # fmt: skip
# Of the kernel's schema, other packages may hold these, and use their `Public` fields.
HELD = {"Handle", "NodeClass", "Tree", "View", "Label", "BoxStyle"}

PACKAGE = ROOT / "pxengine"
STUB = ast.parse((PACKAGE / "__init__.pyi").read_text(encoding="utf-8"))
HOMES = {alias.name: line.module for line in STUB.body if isinstance(line, ast.ImportFrom) for alias in line.names}


@pytest.fixture(scope="module")
def sources():
    paths = (path for path in sorted(PACKAGE.rglob("*.py")) if path.parent != PACKAGE)
    yield {".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes()) for path in paths}
    walk.cache_clear()


@cache
def walk(tree):
    return list(ast.walk(tree))


def layer(dotted):
    """The package that a module or a public name lives in; None for what is in none."""
    top, part = [*dotted.split("."), ""][:2]
    part = HOMES.get(part, part).split(".")[0]
    return part if top == "pxengine" and part in ORDER else None


def imports(module, tree):
    """(line, local name, dotted name) of every import, wherever it stands."""
    for node in walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*(module.split(".")[: -node.level] if node.level else ()), *filter(None, [node.module])]
            yield from ((node.lineno, a.asname or a.name, ".".join([*base, a.name])) for a in node.names)


def references(module, tree):
    """(line, dotted name) of every import, and of every attribute of an imported name, such as `px.PxApp`."""
    found = list(imports(module, tree))
    yield from ((line, dotted) for line, _, dotted in found)
    known = {local: dotted for _, local, dotted in found}
    for node in walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in known:
            yield node.lineno, f"{known[node.value.id]}.{node.attr}"


def upward_imports(sources):
    for module, tree in sources.items():
        own = layer(module)
        for line, dotted in references(module, tree):
            other = "documents" if dotted == "pxengine" else layer(dotted)  # the whole API is for the top packages
            if other is not None and ORDER.index(other) < ORDER.index(own):
                yield f"{module}:{line} imports {dotted}"


def private(name):
    return name.startswith("_") and not name.endswith("__")


def on_self(node):
    owner = node.value.func if isinstance(node.value, ast.Call) else node.value
    return isinstance(owner, ast.Name) and owner.id in ("self", "cls", "super")


def members(kind):
    """The names that a class defines or assigns."""
    names = {line.name for line in kind.body if isinstance(line, ast.FunctionDef)}
    for line in kind.body:
        if isinstance(line, (ast.Assign, ast.AnnAssign)):
            names |= {n.id for n in ast.walk(line) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    stores = (n for n in walk(kind) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
    return names | {n.attr for n in stores if on_self(n)}


def foreign_private_names(sources):
    """Types are not inferred, so `other._name` passes where the package has a `_name` of its own as well."""
    classes, owners = {}, defaultdict(set)
    for module, tree in sources.items():
        known = {local: dotted for _, local, dotted in imports(module, tree)}
        for kind in (node for node in walk(tree) if isinstance(node, ast.ClassDef)):
            bases = (ast.unparse(base).partition("[")[0].partition(".") for base in kind.bases)
            dotted = [known.get(head, f"{module}.{head}") + dot + rest for head, dot, rest in bases]
            classes[f"{module.removesuffix('.__init__')}.{kind.name}"] = (
                kind,
                dotted,
                set(filter(private, members(kind))),
            )
    for dotted, (_, _, names) in classes.items():
        for name in names:
            owners[name].add(layer(dotted))
    classes |= {f"pxengine.{name}": (None, [f"pxengine.{home}.{name}"], set()) for name, home in HOMES.items()}

    def ancestors(dotted):
        for base in classes[dotted][1]:
            if base in classes:
                yield base
                yield from ancestors(base)

    for dotted, (kind, _, names) in classes.items():
        used = names | {n.attr for n in walk(kind or ast.Pass()) if isinstance(n, ast.Attribute) and on_self(n)}
        for base in ancestors(dotted):
            if layer(base) != layer(dotted):
                yield from (f"{dotted} uses {name} of {base}" for name in sorted(used & classes[base][2]))
    for module, tree in sources.items():
        own = layer(module)
        for line, dotted in references(module, tree):
            if layer(dotted) not in (None, own) and any(map(private, dotted.split("."))):
                yield f"{module}:{line} uses {dotted}"
        for node in walk(tree):
            if isinstance(node, ast.Attribute) and owners.get(node.attr) and own not in owners[node.attr]:
                yield f"{module}:{node.lineno} uses {node.attr} of {' or '.join(sorted(owners[node.attr]))}"


def decorated(node, name):
    return any(ast.unparse(each) == f"cython.{name}" for each in getattr(node, "decorator_list", ()))


def fields(kind, public):
    """A compiled class's fields: those that Python can see, or the others."""
    declared = (line for line in kind.body if isinstance(line, ast.AnnAssign))
    return {line.target.id for line in declared if ast.unparse(line.annotation).startswith("Public") == public}


def kernel_insides(sources):
    """The dotted names, and the fields, that only the kernel may use. Compiled, Python can't see most of them."""
    kernel = {module: tree for module, tree in sources.items() if layer(module) == "kernel"}
    names, hidden = {"pxengine.kernel.store"}, set()
    for module, tree in kernel.items():
        for part in tree.body:
            if isinstance(part, ast.AnnAssign) and ast.unparse(part.annotation).startswith("Final"):
                names.add(f"{module}.{part.target.id}")
            elif decorated(part, "cclass") and part.name in HELD:
                hidden |= fields(part, public=False)
            elif decorated(part, "cfunc") or (decorated(part, "cclass") and module.endswith(".schema")):
                names.add(f"{module}.{part.name}")
    for module, tree in kernel.items():
        lines = ast.Module([line for line in tree.body if isinstance(line, ast.ImportFrom)], [])
        names |= {f"{module}.{local}" for _, local, dotted in imports(module, lines) if dotted in names}
    return names, hidden


def reaches_into_the_kernel(sources):
    """A column or a record can only be had from the store, or through a field that isn't `Public`.

    Types are not inferred, so a field passes if another class has a member of that name which may be used.
    """
    names, hidden = kernel_insides(sources)
    hidden -= {name for kind in (dict, list, str, np.ndarray, object) for name in dir(kind)}
    for kind in (part for tree in sources.values() for part in tree.body if isinstance(part, ast.ClassDef)):
        hidden -= fields(kind, public=True) if decorated(kind, "cclass") else members(kind)
    for module, tree in sources.items():
        if layer(module) != "kernel":
            for line, dotted in references(module, tree):
                if dotted in names or dotted.startswith("pxengine.kernel.store."):
                    yield f"{module}:{line} uses {dotted}"
            modules = {local for _, local, _ in imports(module, tree)}
            for node in walk(tree):
                if isinstance(node, ast.Attribute) and node.attr in hidden and ast.unparse(node.value) not in modules:
                    yield f"{module}:{node.lineno} uses the kernel's {node.attr}"


def test_every_package_has_a_layer(sources):
    assert [module for module in sources if layer(module) is None] == []


def test_imports_run_one_way(sources):
    assert list(upward_imports(sources)) == []


def test_no_package_uses_the_underscore_names_of_another(sources):
    assert list(foreign_private_names(sources)) == []


def test_only_the_kernel_uses_its_columns_and_records(sources):
    assert list(reaches_into_the_kernel(sources)) == []


def test_only_gpu_imports_gl(sources):
    found = ((module, dotted) for module, tree in sources.items() for _, _, dotted in imports(module, tree))
    assert {layer(module) for module, dotted in found if f"{dotted}.".startswith("pyglet.gl.")} == {"gpu"}


@pytest.mark.parametrize(
    ("package", "source", "wrong"),
    [
        ("text", "from pxengine.canvas.canvas import PxCanvas2D", True),
        ("text", "def late():\n    from .. import ui", True),
        ("text", "from pxengine import PxApp", True),
        ("text", "import pxengine", True),
        ("text", "if TYPE_CHECKING:\n    import pxengine.hosts", True),
        ("nodes", "if TYPE_CHECKING:\n    from pxengine.canvas.canvas import PxCanvas2D", True),
        ("kernel", "from pxengine.nodes import node", True),
        ("text", "from . import style\nimport pxengine.core.check", False),
        ("documents", "import pxengine as px\npx.PxInspector", True),
        ("documents", "import pxengine as px\npx.PxButton", False),
    ],
)
def test_the_import_check_sees_each_spelling(package, source, wrong):
    assert bool(list(upward_imports({f"pxengine.{package}.made_up": ast.parse(source)}))) == wrong


LOWER = """
_CONSTANT = 1
class Base:
    def __init__(self): self._field = 0
    def _method(self): ...
class Middle(Base): ...
"""


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("thing._field", True),
        ("thing._field = 1", True),
        ("from pxengine.core.lower import _CONSTANT", True),
        ("lower._CONSTANT", True),
        ("class Mine(Middle):\n    def _method(self): ...", True),
        ("class Mine(lower.Base):\n    def reset(self): self._field = 1", True),
        ("class Mine(Middle):\n    def read(self): return self._field", True),
        ("class Mine(Middle):\n    def _own(self): return self.px_field", False),
        ("class Unrelated:\n    def _method(self): self._field = 1", False),
    ],
)
@pytest.mark.parametrize(("low", "high"), [("core", "text"), ("nodes", "ui")])
def test_the_underscore_check_sees_each_spelling(source, wrong, low, high):
    upper = "from pxengine.core import lower\nfrom pxengine.core.lower import Middle\n" + source
    sources = {
        f"pxengine.{low}.lower": ast.parse(LOWER),
        f"pxengine.{high}.upper": ast.parse(upper.replace("core", low)),
    }
    assert bool(list(foreign_private_names(sources))) == wrong


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("from pxengine.kernel.store import STORE", True),
        ("from ..kernel import store", True),
        ("from pxengine.kernel.schema import Record", True),
        ("from pxengine.kernel import tree\ntree.link(a, b, None)", True),
        ("from pxengine.kernel import bulk\nbulk.STORE.x[row] = 0", True),
        ("node.px_record.pivot[0] = 0", True),
        ("node.px_children.values()", True),
        ("tree.listed.items[0]", True),
        ("from pxengine.kernel.schema import Handle, Tree\nnode.px_parent, tree.busy", False),
        ("from pxengine.kernel import bulk\nbulk.read(rows, 'x')", False),
    ],
)
def test_the_kernel_check_sees_each_spelling(source, wrong, sources):
    kernel = {
        f"pxengine.kernel.{name}": sources[f"pxengine.kernel.{name}"] for name in ("schema", "store", "tree", "bulk")
    }
    assert bool(list(reaches_into_the_kernel(kernel | {"pxengine.ui.made_up": ast.parse(source)}))) == wrong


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


@pytest.mark.parametrize("name", [name for name in px.__all__ if name != "compiled"])
def test_public_names_resolve_and_are_documented(name):
    value = getattr(px, name)
    assert inspect.isclass(value) or inspect.isfunction(value)
    assert (value.__doc__ or "").strip()
    assert not value.__doc__.startswith(f"{value.__name__}("), "that is a generated signature, not a docstring"


def test_play_never_waits_for_numpy_to_import_its_masked_arrays():
    run("""
import sys, pxengine as px
canvas = px.PxCanvas2D(200, 200)
field = canvas.root.add(px.PxTextField("one two"))
px.PxDialog("Quit?", buttons=["Yes", "No"]).open(canvas)
for key in ("tab", "escape", "tab", "left"):
    canvas.input.key_down(key)
    px.PxOffscreen(8, 8).draw(canvas)
assert field.focused and "numpy.ma" not in sys.modules
""")


MENU = """
import sys, pxengine as px
canvas = px.PxCanvas2D(320, 240)
canvas.root.add(px.PxPanel(px.PxLabel("Ember Vale", font_size=28), px.PxButton("New game"), px.PxSlider()))
"""
UNUSED_BY_A_MENU = [
    "PIL", "fontTools", "freetype", "cython", "watchfiles", "tomllib", "json", "xml", "hashlib", "concurrent",
    "numpy.ma", "pxengine.cli", "pxengine.devtools", "pxengine.documents", "pxengine.world", "pxengine.images.sheet",
    "pxengine.images.formats", "pxengine.fonts.formats", "pxengine.fonts.bake", "pxengine.fonts.system",
    "pxengine.fonts.generator.passes", "pxengine.vectors.svg_reader", "pxengine.nodes.array", "pxengine.ui.editing",
]  # fmt: skip


@pytest.mark.parametrize(
    "first_frame",
    [
        "px.PxOffscreen(320, 240).draw(canvas)",
        "px.PxApp(canvas, controllers=False).run(frames=1)",
        "import pygame; canvas.attach(pygame.Surface((320, 240))); canvas.update(0); canvas.draw()",
    ],
    ids=["offscreen", "app", "pygame"],
)
def test_a_menu_loads_only_what_it_uses(first_frame):
    needs("pygame")
    unused = set(UNUSED_BY_A_MENU) - (set() if px.compiled else {"cython"})
    run(f"""{MENU}
{first_frame}
assert canvas.stats.draw_calls
assert not (loaded := {unused} & set(sys.modules)), loaded
""")


def test_importing_leaves_the_collector_as_it_was():
    run("""
import gc, pxengine as px
frozen = gc.get_freeze_count()
px.PxError
assert gc.isenabled() and gc.get_freeze_count() == frozen
gc.freeze()
px.PxAssetError
assert gc.isenabled() and gc.get_freeze_count() > frozen
gc.disable()
assert not hasattr(px, "PxNothing") and not gc.isenabled()
""")
