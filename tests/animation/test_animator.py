import gc
import sys
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pxengine as px
from tests.images.reference import noise, premultiply, stored


@pytest.fixture
def sheet():
    sheet = px.PxSpriteSheet.grid(noise(16, 4), 4)
    sheet.add_clip("run", events={0: "left", 2: ["right", "dust"]})
    sheet.add_clip("hit", [3, 1], loop=False, events={1: "blow"})
    return sheet


@pytest.fixture
def canvas():
    return px.PxCanvas2D(4, 4)


@pytest.fixture
def hero(canvas):
    return canvas.root.add(px.PxImageNode())


def test_frames_change_on_time_and_are_drawn(canvas, hero, sheet):
    px.PxSpriteAnimator(hero, sheet, play="run")
    gc.collect()
    for tick in range(600):
        assert hero.image is sheet[tick // 6 % 4]
        canvas.update(1 / 60)
    canvas.update(0.2)
    assert_array_equal(stored(canvas), premultiply(sheet[2].to_array()))


@given(
    st.lists(st.integers(1, 5), min_size=1, max_size=5),
    st.sampled_from([None, 1, 3]),
    st.lists(st.integers(0, 40), min_size=1, max_size=10),
)
def test_any_steps_give_what_a_slow_player_gives(durations, repeat, steps):
    frames, heard = [px.PxImage(noise(1, 1)) for _ in durations], []
    events = {index: str(index) for index in range(len(frames)) if index != 1}
    clip, canvas = px.PxClip(frames, [d / 100 for d in durations], repeat=repeat, events=events), px.PxCanvas2D()
    node = canvas.root.add(px.PxImageNode())
    animator = px.PxSpriteAnimator(node, play=clip, on_event=heard.append, on_end=heard.append)
    ticks = [(index, tick == 0) for index, duration in enumerate(durations) for tick in range(duration)] * (
        repeat or 401
    )
    for step, now in zip(steps, np.cumsum(steps), strict=True):
        canvas.update(step / 100)
        expected = [str(index) for index, starts in ticks[: now + 1] if starts and index != 1]
        assert heard == expected + [clip] * int(now >= len(ticks))
        assert (animator.frame, animator.playing) == (ticks[min(now, len(ticks) - 1)][0], now < len(ticks))
        assert node.image is frames[animator.frame]


def test_pause_resume_stop_speed_and_time_scale(canvas, hero, sheet):
    animator = px.PxSpriteAnimator(hero, sheet, play="run", speed=4, on_end=pytest.fail)
    canvas.root.time_scale = 0.5
    canvas.update(0.05)
    animator.pause()
    canvas.update(9.1)
    px.PxCanvas2D().update(0.1)
    assert (animator.frame, animator.time, animator.playing) == (1, pytest.approx(0.1), False)
    animator.resume()
    px.PxCanvas2D().update(0.1)
    canvas.update(0.05)
    animator.play("run")
    assert (hero.image, animator.clip) == (sheet[2], sheet.clips["run"])
    animator.stop()
    animator.resume()
    canvas.update(0.05)
    assert (hero.image, animator.clip, animator.playing) == (sheet[0], None, False)
    animator.play("run", start=0.75)
    assert hero.image is sheet[3]
    animator.play("run", restart=True)
    assert hero.image is sheet[0]


def test_a_loop_can_finish_its_pass_and_an_ended_clip_plays_again(canvas, hero, sheet):
    ended = []
    animator = px.PxSpriteAnimator(hero, sheet, play="run", on_end=ended.append)
    canvas.update(1.0)
    animator.loop = False
    canvas.update(0.15)
    assert not ended
    canvas.update(0.05)
    animator.resume()
    canvas.update(1)
    assert (ended, hero.image, animator.playing) == ([sheet.clips["run"]], sheet[3], False)
    animator.play("run")
    assert (hero.image, animator.loop) == (sheet[0], True)


@pytest.mark.parametrize("action", ["play", "stop", "destroy"])
def test_a_handler_that_changes_the_play_cancels_later_events(canvas, hero, sheet, action):
    animator, heard = px.PxSpriteAnimator(hero, sheet, play="run"), []

    def hear(name):
        heard.append(name)
        if name == "right":
            {"play": lambda: animator.play("hit"), "stop": animator.stop, "destroy": hero.destroy}[action]()

    animator.on_event = hear
    canvas.update(5)
    canvas.update(5)
    assert heard == ["left", "right"] + ["blow"] * (action == "play")


def test_frames_of_other_sizes_lay_the_node_out(canvas, hero):
    px.PxSpriteAnimator(hero, play=px.PxClip([noise(2, 2), noise(2, 2), noise(4, 3)]))
    badge, counts = hero.add(px.PxNode2D(anchor=(1, 1))), []
    for _ in range(3):
        canvas.layout()
        counts.append((canvas.stats.nodes_laid_out, badge.local_position))
        canvas.update(0.1)
    assert counts[1:] == [(0, (2, 2)), (2, (4, 3))]


def test_an_array_plays_in_parts_and_reports_indices(canvas, sheet):
    sprites, heard = px.PxNodeArray.images(canvas.root, 4, sheet[0]), []
    animator = px.PxSpriteAnimator(sprites, sheet, speed=[0, 1, 1, 2], on_end=lambda *report: heard.append(report))
    animator.play("run", start=[0.1, 0.2, 0, 0])
    animator[np.array([False, False, True, True])].play("hit")
    canvas.update(0.1)
    assert list(sprites.image) == [sheet[1], sheet[3], sheet[1], sheet[1]]
    assert (heard, animator[3].playing) == ([(sheet.clips["hit"], 3)], False)
    sprites[2].destroy()
    canvas.update(1)
    animator.speed = 3
    animator.play("run")
    assert (len(heard), animator.playing.tolist()) == (1, [True, True, False, True])


@pytest.mark.skipif(not px.compiled, reason="the plain kernel loops in Python")
def test_python_runs_no_more_for_many_animators_than_for_few(sheet):
    def lines(count):
        canvas, seen = px.PxCanvas2D(), []
        for _ in range(20):
            px.PxSpriteAnimator(canvas.root.add(px.PxImageNode()), sheet, play="run", on_end=pytest.fail)
        px.PxSpriteAnimator(px.PxNodeArray.images(canvas.root, count, sheet[0]), sheet, play="run")
        canvas.update(0)

        def trace(frame, event, _):
            seen.append(event)
            return trace

        for _ in range(2):  # clips of earlier tests are let go
            gc.collect()
            canvas.update(0)
        before = sys.gettrace()
        sys.settrace(trace)
        canvas.update(0.25)
        sys.settrace(before)
        assert canvas.root.children[-1].image is sheet[2]
        return len(seen)

    assert lines(10_000) < 1000 and lines(1) > 0


def test_a_new_animator_takes_over_and_nothing_outlives_its_node(sheet):
    canvas = px.PxCanvas2D()
    node, clip = canvas.root.add(px.PxImageNode()), px.PxClip([noise(1, 1)], loop=False)
    old = px.PxSpriteAnimator(node, sheet, play="hit", on_end=pytest.fail)
    px.PxSpriteAnimator(node, play=clip, on_end=lambda _, node=node: setattr(node, "x", 5))
    old.on_end = None
    canvas.update(1)
    assert node.x == 5
    references = weakref.ref(node), weakref.ref(clip.frames[0])
    del canvas, node, clip, old
    gc.collect()
    for _ in range(2):
        px.PxCanvas2D().layout()
        px.PxCanvas2D().update(0)
    assert [reference() for reference in references] == [None, None]


def test_bad_arguments(hero, sheet):
    animator = px.PxSpriteAnimator(hero, sheet, play="run")
    with pytest.raises(KeyError, match="'run'"):
        animator.play("rnu")
    with pytest.raises(ValueError, match="speed"):
        px.PxSpriteAnimator(hero, sheet, speed=-1)
    with pytest.raises(TypeError, match="target"):
        px.PxSpriteAnimator(px.PxRectNode())
    assert animator.playing
    hero.destroy()
    with pytest.raises(px.PxError, match="destroyed"):
        animator.play("run")


def test_loop_is_a_keyword(canvas, hero, sheet):
    animator = px.PxSpriteAnimator(hero, sheet, play="run", loop=False)
    canvas.update(1)
    assert (animator.playing, animator.frame) == (False, 3)
    with pytest.raises(TypeError, match="the clip in play"):
        px.PxSpriteAnimator(hero, sheet, loop=False)
