"""What making and restyling widgets costs, in nodes and in calls of Python functions."""

import sys

import pytest

import pxengine as px
from tests.ui.widgets.driving import stage

KINDS = {  # how to make one; its nodes, and the most calls to make it and to restyle it
    "label": (lambda: px.PxLabel("Option"), 1, 4, 0),
    "button": (lambda: px.PxButton("Apply"), 2, 14, 8),
    "checkbox": (lambda: px.PxCheckbox("On"), 3, 13, 7),
    "slider": (lambda: px.PxSlider(0.4), 4, 23, 10),
    "progress": (lambda: px.PxProgressBar(0.6), 2, 18, 9),
}


def calls_in(function):
    events = []
    sys.setprofile(lambda frame, event, _: events.append(event))
    try:
        function()
    finally:
        sys.setprofile(None)
    return events.count("call")


@pytest.mark.skipif(not px.compiled, reason="it would count the kernel's own calls")
@pytest.mark.parametrize("kind", KINDS)
def test_a_widget_takes_few_nodes_and_calls(kind):
    make, nodes, to_make, to_restyle = KINDS[kind]
    canvas = stage(first := make())
    for theme in (px.PxTheme.dark(), px.PxTheme.light()):
        canvas.theme = theme
        canvas.layout()
    assert len(list(first.walk())) == nodes
    assert calls_in(lambda: canvas.root.add(px.PxColumn([make() for _ in range(100)]))) // 100 <= to_make
    assert calls_in(lambda: setattr(canvas, "theme", px.PxTheme.dark())) // 100 <= to_restyle


def test_a_natural_size_is_the_least_that_is_asked_for_and_its_width_yields():
    widget = px.PxWidget(padding=5)
    widget.set_natural_size(100, 20)
    stage(row := px.PxRow(widget))
    assert widget.local_size == (110, 30)
    row.size = 60, 10
    assert widget.local_size == (60, 30)
    row.size = "fit"
    widget.add(px.PxRectNode(size=(40, 50)))
    assert widget.local_size == (110, 60)
    for wrong in ((-1, 0), (0, "tall")):
        with pytest.raises((TypeError, ValueError), match=r"width|height"):
            widget.set_natural_size(*wrong)
    assert widget.local_size == (110, 60)
