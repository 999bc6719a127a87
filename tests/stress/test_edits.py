"""However a scene was edited, it looks like an equal one built afresh. Set PXENGINE_STRESS_RUNS to search further."""

import os

from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from pxengine.gpu.layouts import FEATURES
from pxengine.render import renderer
from tests.stress.episodes import EpisodeMachine

RUNS = int(os.environ.get("PXENGINE_STRESS_RUNS", 0))


def test_an_edited_scene_equals_a_fresh_one(monkeypatch):
    # One program with every feature, or compiling would take most of the time. The machine compares features itself.
    use_program, everything = renderer.use_program, (1 << len(FEATURES)) - 1
    monkeypatch.setattr(
        renderer, "use_program", lambda context, _, snippets: use_program(context, everything, snippets)
    )
    options = settings(max_examples=RUNS or 10, stateful_step_count=40, derandomize=not RUNS, phases=[Phase.generate])
    run_state_machine_as_test(EpisodeMachine, settings=options)
