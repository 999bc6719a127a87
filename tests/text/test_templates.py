"""Counters in shaped scripts reuse a layout, and come out as if they hadn't."""

import numpy as np
import pytest

import pxengine as px
from pxengine.text.shaping import RUNS
from tests.support import render, system_font

CASES = [
    ("NotoSansArabic-Regular.ttf", "الصحة {} نقطة", {}, True),
    ("NotoSansCJK-Regular.ttc", "残り{}／９９ポイント", {"width": 90, "align": "right"}, True),
    ("DejaVuSans.ttf", "office {}/4", {}, True),
    ("Inter-Regular.otf", "\t{}", {}, False),  # its digits differ in width
]


@pytest.mark.parametrize(("file", "pattern", "options", "shared"), CASES)
def test_a_counter_draws_as_a_new_label_does(file, pattern, options, shared):
    def scene(font):
        canvas = px.PxCanvas2D(200, 70)
        return canvas, canvas.root.add(px.PxTextNode(font=font, **options))

    (canvas, label), numbers = scene(px.PxMsdfFont.load(system_font(file))), np.random.default_rng(0)
    for number in numbers.integers(1000, 10_000, 70):
        label.text = pattern.format(number)
        canvas.layout()
    for number in numbers.integers(1000, 10_000, 5):
        label.text, misses = pattern.format(number), RUNS.misses
        picture = render(canvas)
        assert (RUNS.misses == misses) == shared
        fresh, other = scene(px.PxMsdfFont.load(system_font(file)))
        other.text = label.text
        assert abs(picture.astype(int) - render(fresh)).max() <= 2
        assert label.local_size == pytest.approx(other.local_size)
