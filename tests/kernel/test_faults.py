"""Nothing that a program does corrupts the scene, another canvas or the process."""

import contextlib
import gc
import itertools
import logging
import subprocess
import sys
import threading

import numpy as np
import pytest

import pxengine as px
from pxengine.kernel.queries import census
from pxengine.nodes import layout
from pxengine.nodes.subclasses import settable
from tests.support import ROOT, render


def menu(words, width=90):
    canvas = px.PxCanvas2D(120, 90)
    labels = [px.PxTextNode(word, font_size=12) for word in words]
    canvas.root.add(px.PxColumn(labels, width=width, clip=True))
    return canvas, labels


def looks_fresh(canvas, labels):
    column = canvas.root.children[0]
    assert list(column.children) == [label for label in labels if not label.destroyed]
    return (render(canvas) == render(menu([label.text for label in column.children], column.width)[0])).all()


def test_finalizers_may_destroy_nodes_whenever_the_collector_runs():
    class Enemy:
        def __init__(self, label):
            self.label, self.cycle = label, self

        def __del__(self):
            self.label.destroy()

    canvas, labels = menu(["kept"])
    column, thresholds = canvas.root.children[0], gc.get_threshold()
    gc.freeze()
    gc.set_threshold(7, 2, 2)
    try:
        for frame in range(150):
            Enemy(column.add(px.PxTextNode(["12", "e\u0301", "a b c d " * 5][frame % 3])))
            canvas.px_prepare()
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
    gc.collect()
    assert looks_fresh(canvas, labels)


def test_a_finalizer_may_hand_its_node_to_a_scene():
    canvas, labels = menu([])

    class Enemy:
        def __del__(self):
            labels.append(canvas.root.children[0].add(self.label))

    enemy = Enemy()
    enemy.label, enemy.cycle = px.PxTextNode("loot", font_size=12), enemy
    del enemy
    gc.collect()
    assert len(labels) == 1 and looks_fresh(canvas, labels)


@pytest.mark.parametrize("edit", ["add", "destroy"])
def test_a_finalizer_may_edit_the_scene_at_any_call_in_a_frame(edit):
    def draw_with_a_finalizer_at(calls):
        canvas, labels = menu(["one", "e\u0301"])
        canvas.split_draws = "auto"
        doomed = [px.PxButton("Go"), px.PxScrollView(px.PxLabel("far"), size=(9, 9)), px.PxParticleNode()]
        doomed[0].tween(color="red")
        holder, left = canvas.root.add(px.PxColumn(doomed, x=500)), itertools.count(calls, -1)

        def finalize(frame, *_):
            if gc.isenabled() and "pxengine" in frame.f_globals.get("__name__", "") and not next(left):
                holder.destroy() if edit == "destroy" else px.PxNodeArray.rects(holder, 500, size=(0, 0))

        sys.settrace(finalize)
        try:
            canvas.update(0.1)
            target.draw(canvas)
        finally:
            sys.settrace(None)
        assert looks_fresh(canvas, labels)
        return next(left) < 0

    target = px.PxOffscreen(120, 90)
    assert len([*itertools.takewhile(draw_with_a_finalizer_at, itertools.count(0, 3 if px.compiled else 60))]) > 3


@pytest.mark.parametrize("calls", range(1, 4000, 250))
def test_ctrl_c_anywhere_in_a_frame_loses_no_edit(calls):
    canvas, labels = menu(["one", "two", "three"])
    render(canvas)
    labels[0].text, labels[1].text, canvas.root.children[0].width = "a well-known (long) line", f"e\u0301{calls}", 70
    labels.append(canvas.root.children[0].add(px.PxTextNode("new", font_size=12)))
    left = itertools.count(calls // (8 if px.compiled else 1), -1)

    def interrupt(frame, event, _):
        if event == "call" and "kernel/lists" not in frame.f_code.co_filename.replace("\\", "/") and not next(left):
            raise KeyboardInterrupt

    sys.settrace(interrupt)
    try:
        canvas.px_prepare()
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(None)
    assert gc.isenabled() and looks_fresh(canvas, labels)


def test_an_error_in_shaping_loses_no_edit_and_spares_other_canvases(monkeypatch):
    (canvas, labels), (other, others) = menu(["one", "two"]), menu(["three"])
    labels[0].text, labels[1].text, others[0].text = "1,000,000", "a\tb", "four"
    with monkeypatch.context() as patch:
        patch.setattr(layout, "typeset", lambda *_: 1 / 0)
        assert looks_fresh(other, others)
        with pytest.raises(ZeroDivisionError):
            canvas.layout()
    assert looks_fresh(canvas, labels)


def test_a_log_handler_may_edit_the_scene_that_is_being_laid_out():
    canvas, labels = menu(["\U000f0000", "two", "three"])

    class Console(logging.Handler):
        def emit(self, record):
            labels[0].text = "said"
            labels[1].destroy()
            assert labels[2].local_size.x > 0

    logging.getLogger("pxengine").addHandler(console := Console())
    try:
        canvas.layout()
    finally:
        logging.getLogger("pxengine").removeHandler(console)
    assert labels[1].destroyed and looks_fresh(canvas, labels)


def test_a_canvas_runs_no_callback_of_another_and_does_none_of_its_work():
    calls = []
    busy, (quiet, _) = px.PxCanvas2D(), menu(["still"])
    busy.root.add(px.PxVirtualList(5, lambda row, index: calls.append(index)))
    px.PxNodeArray.rects(busy.root, 3000, size=(1, 1))
    busy.root.add(px.PxNode2D()).tween(0.1, x=5, on_end=lambda: calls.append("end"))
    quiet.update(1)
    render(quiet)
    tables = quiet.px_frame.renderer.tables
    assert (calls, quiet.stats.nodes_laid_out) == ([], 3) and len(tables.motion.table.data) < 100
    busy.layout()
    assert calls and busy.stats.nodes_laid_out > 3000


PEAK = """
import gc, tracemalloc, pxengine as px
canvas = px.PxCanvas2D(8, 8)
kept = canvas.root.add(px.PxRectNode(size=(4, 4)))
canvas.px_prepare()
tracemalloc.start()
big = canvas.root.add(px.PxNode2D())
px.PxNodeArray.rects(big, 100_000 if px.compiled else 20_000)
canvas.px_prepare()
peak = tracemalloc.get_traced_memory()[0]
big.destroy()
canvas.px_prepare()
gc.collect()
assert tracemalloc.get_traced_memory()[0] < peak / 5 and kept.local_size == (4, 4)
"""


def run_alone(program):
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    return done.returncode, done.stderr


def test_memory_goes_back_after_a_peak():
    assert run_alone(PEAK) == (0, "")


def test_lists_of_work_stay_short_on_a_canvas_that_is_left_alone():
    canvas, labels = menu(["kept"])
    render(canvas)
    rows = census()["rows"]
    for _ in range(10_000):
        canvas.root.children[0].add(px.PxTextNode("x")).destroy()
    assert census()["rows"] <= rows and looks_fresh(canvas, labels)


@pytest.mark.parametrize("index", [0, 1, 3, 4, 9, -1, -3, -9])
@pytest.mark.parametrize("moved", [None, 0, 2, 4])
def test_insert_counts_from_the_nearer_end_as_a_list_would(index, moved):
    model = [px.PxNode2D(name="same") for _ in range(5)]
    parent = px.PxNode2D(children=model)
    child = px.PxNode2D(name="same") if moved is None else model.pop(moved)
    model.insert(index, parent.insert(index, child))
    assert list(parent.children) == model and parent.find("same") is model[0]


def test_find_gives_the_first_in_tree_order_however_it_searches():
    rows = [px.PxNode2D(children=[px.PxNode2D(name="label")]) for _ in range(3)]
    root = px.PxNode2D(children=[*(px.PxNode2D() for _ in range(200)), rows[0], rows[1]])
    root.insert(150, rows[2])
    assert root.find("label") is rows[2].children[0]
    assert [row.find("label") for row in rows] == [row.children[0] for row in rows]


DEEP = """
import gc, pxengine as px
depth = 120_000 if px.compiled else 4_000
canvas = px.PxCanvas2D(8, 8)
for kind in (px.PxNode2D, px.PxColumn):
    top = leaf = px.PxRectNode(size=(4, 4), interactive=True, name="leaf")
    for level in range(depth):
        top = kind(children=[top], clip=level % 2 == 0, rotation=level % 3 * 1e-4)
    canvas.root.add(top)
    top.theme, top.disabled = px.PxTheme.light(), True
    canvas.px_prepare()
    assert canvas.find("leaf") is leaf and len(list(top.walk())) == depth + 1 and leaf.local_size == (4, 4)
    canvas.hit_test((1, 1))
    top.destroy() if kind is px.PxNode2D else top.remove()
    del top, leaf
    gc.collect()
    canvas.layout()
"""


def test_any_depth_is_built_drawn_and_freed():
    assert run_alone(DEEP) == (0, "")


class Meddler:
    """A number, and a pair, that edits the tree whenever it is looked at."""

    def __init__(self, edit):
        self.edit = edit

    def __float__(self):
        self.edit()
        return 1.0

    def __index__(self):
        self.edit()
        return 1

    def __iter__(self):
        self.edit()
        return iter((self, self))

    def __array__(self, dtype=None, copy=None):
        self.edit()
        return np.ones(2)


@pytest.mark.parametrize("kind", [px.PxImageNode, px.PxTextNode, px.PxGrid, px.PxNodeArray])
def test_an_argument_may_destroy_the_node_that_it_is_for(kind):
    canvas, labels = menu(["kept"])
    names = ["position", "x", "scale", "size", "opacity", "visible", "z_index", "color", "font_size", "text", "image"]
    for name in names if kind is px.PxNodeArray else sorted(settable(kind) - {"data", "drag_payload"}):
        for wrap in (lambda value: value, lambda value: (value, value), lambda value: [value] * 4):
            group = canvas.root.add(px.PxNode2D(visible=False))
            target = kind(group.add(px.PxTextNode()) for _ in "ab") if kind is px.PxNodeArray else group.add(kind())
            canvas.layout()
            reborn = []

            def edit(group=group, reborn=reborn):
                group.destroy()
                reborn.extend(px.PxRectNode() for _ in range(3))  # these take its rows

            with contextlib.suppress(px.PxError, TypeError, ValueError):
                setattr(target, name, wrap(Meddler(edit)))
            group.destroy()
            assert all((n.position, n.scale, n.size, n.z_index) == ((0, 0), (1, 1), (0, 0), 0) for n in reborn), name
    assert looks_fresh(canvas, labels)


def test_posted_functions_run_in_order_in_the_next_update():
    canvas, ran = px.PxCanvas2D(), []
    worker = threading.Thread(target=lambda: [canvas.post(lambda n=n: ran.append(n)) for n in range(3)])
    worker.start()
    worker.join()
    canvas.post(lambda: canvas.post(lambda: ran.append("later")))
    canvas.post(lambda: 1 / 0)
    canvas.post(lambda: ran.append("after the error"))
    canvas.layout()
    assert ran == []
    with pytest.raises(ZeroDivisionError):
        canvas.update(0)
    assert ran == [0, 1, 2]
    canvas.update(0)
    assert ran[3:] == ["after the error", "later"]
    with pytest.raises(TypeError, match="callable"):
        canvas.post(3)


def test_a_subclass_may_extend_a_property_through_its_setter():
    class Snapped(px.PxRectNode):
        @px.PxNode2D.x.setter
        def x(self, value):
            px.PxNode2D.x.fset(self, round(value))

    assert Snapped(x=2.7).position == (3, 0)
