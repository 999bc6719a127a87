"""However a scene was edited, it looks like an equal one built afresh. Set PXENGINE_STRESS_RUNS to search further."""

import os

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from pxengine.render import draw, stream, tables
from tests.stress.episodes import EpisodeMachine

RUNS = int(os.environ.get("PXENGINE_STRESS_RUNS", 0))


@pytest.mark.parametrize(("patch_from", "runs"), [(1, 8), (stream.PATCH_FROM, 2)], ids=["patched", "rebuilt"])
def test_an_edited_scene_equals_a_fresh_one(patch_from, runs, monkeypatch):
    # One program with every feature, or compiling would take most of the time. The machine compares features itself.
    use_program, everything = draw.use_program, (1 << len(tables.FEATURES)) - 1
    monkeypatch.setattr(draw, "use_program", lambda context, _, snippets: use_program(context, everything, snippets))
    monkeypatch.setattr(stream, "PATCH_FROM", patch_from)
    options = settings(max_examples=RUNS or runs, stateful_step_count=40, derandomize=not RUNS, phases=[Phase.generate])
    run_state_machine_as_test(EpisodeMachine, settings=options)
