"""Clips being played, as columns, and the one pass that steps them all. `PxSpriteAnimator` is the handle onto this."""

from __future__ import annotations

import itertools
import math
import weakref
from typing import Any, NamedTuple

import numpy as np

from pxengine.core.arrays import NO_ROWS, Array
from pxengine.images import many
from pxengine.images.clip import PxClip
from pxengine.nodes import clock, frames, store
from pxengine.nodes.columns import ColumnSet
from pxengine.nodes.tree import FOREST

_EARLY = 1e-9  # seconds: six steps of 1/60 must reach a frame that starts at 0.1
_LONGEST_STEP = 1e9

PLAYERS = ColumnSet()
player = store.NODES.column(np.int32)  # by node: its row here, or 0
node = PLAYERS.column(np.int32)
clip = PLAYERS.column(object, None)
track = PLAYERS.column(np.int32)  # the clip's number in TRACKS, or 0
time = PLAYERS.column(float)  # into the present pass
due = PLAYERS.column(float)  # the time at which something next happens
frame = PLAYERS.column(np.int32)
told = PLAYERS.column(np.int32)  # the last frame of this pass whose events were announced, or -1
passes = PLAYERS.column(float)  # left to play, this one included; infinite for a loop
speed = PLAYERS.column(float, 1.0)
serial = PLAYERS.column(np.int64)  # changes with each play and stop, so stale events can be dropped
listener = PLAYERS.column(object, None)  # a weak reference to the callbacks
member = PLAYERS.column(np.int32)  # the sprite's index in its animator, or -1 for a lone node
listens = PLAYERS.column(np.uint8)
EVENTS, ENDINGS = 1, 2
playing = PLAYERS.marks()

serials = itertools.count(1)
store.on_release.append(lambda rows: store.release_slots(PLAYERS, player.array[rows]))


class Track(NamedTuple):
    """A clip as arrays, a row for each frame."""

    number: int
    images: Array
    ids: Array
    ends: Array  # seconds into a pass
    events: Array  # how many frames up to this one have any
    least_size: complex


class Tracks:
    """Every clip that has been played and is still alive, end to end, so that one search serves all players."""

    def __init__(self) -> None:
        self._known: weakref.WeakKeyDictionary[PxClip, Track] = weakref.WeakKeyDictionary()
        self._free: list[int] = []
        self._last = 0
        self.stale = False
        self.images = self.ids = self.ends = self.events = self.keys = self.first = self.count = NO_ROWS

    def of(self, source: PxClip) -> Track:
        found = self._known.get(source)
        if found is None:
            images = list(source.frames)
            self._last += not self._free
            number = self._free.pop() if self._free else self._last
            events = np.isin(np.arange(len(images)), list(source.events)).cumsum()
            least = complex(min(image.width for image in images), min(image.height for image in images))
            ends = np.cumsum(source.durations)
            found = Track(number, many.as_objects(images), many.frame_ids(images), ends, events, least)
            self._known[source], self.stale = found, True
            weakref.finalize(source, self._forget, number)
        return found

    def _forget(self, number: int) -> None:
        self._free.append(number)
        self.stale = True

    def join(self) -> None:
        self.stale = False
        known = sorted(self._known.values(), key=lambda each: each.number)
        self.count = np.zeros(self._last + 1, np.intp)
        self.count[[each.number for each in known]] = [len(each.ids) for each in known]
        self.first = self.count.cumsum() - self.count
        self.images, self.ids, self.ends, self.events = (
            np.concatenate([NO_ROWS, *(getattr(each, name) for each in known)])
            for name in ("images", "ids", "ends", "events")
        )
        # Complex numbers sort by their real part first, and both parts keep all their precision.
        self.keys = np.arange(len(self.count)).repeat(self.count) + 1j * self.ends


TRACKS = Tracks()


def doomed(row: int) -> bool:
    """Whether a node is destroyed but not yet freed. Freeing it would cost a pass over every tree."""
    if not FOREST.dead_roots:
        return False
    while above := store.parent.flat[row]:
        row = above
    return row in FOREST.dead_roots


def seek(slots: Array, source: PxClip, seconds: Array) -> None:
    """Show a clip at some time into a pass. Events of a frame that starts just there are yet to be announced."""
    found = TRACKS.of(source)
    at = np.minimum(found.ends.searchsorted(seconds + _EARLY, "right"), len(found.ends) - 1)
    starts = np.where(at, found.ends[at - 1], 0)
    clip.array[slots], track.array[slots], time.array[slots], frame.array[slots] = source, found.number, seconds, at
    told.array[slots], due.array[slots] = at - (seconds <= starts + _EARLY), -math.inf
    serial.array[slots] = next(serials)
    frames.show(node.array[slots].astype(np.intp), found.images[at], found.ids[at])


def advance(root: int, dt: float) -> None:
    """Step every player under `root`. Only those that reach another frame do more than add to their time."""
    if TRACKS.stale:
        TRACKS.join()
    if not playing:
        return
    FOREST.sync()
    slots = playing.array.nonzero()[0]
    rows = node.array[slots].astype(np.intp)
    inside = FOREST.within(rows, root)
    if not inside.all():
        slots, rows = slots[inside], rows[inside]
    now = time.array[slots] + np.minimum(dt * clock.clocks(rows).real * speed.array[slots], _LONGEST_STEP)
    time.array[slots] = now
    changing = (now + _EARLY >= due.array[slots]).nonzero()[0]
    if len(changing):
        _change(slots[changing], rows[changing], now[changing])


def _change(slots: Array, rows: Array, now: Array) -> None:
    numbers, left = track.array[slots], passes.array[slots]
    first, count = TRACKS.first[numbers], TRACKS.count[numbers]
    last = first + count - 1
    length = TRACKS.ends[last]
    laps = np.floor((now + _EARLY) / length)
    ended = laps >= left
    laps = np.minimum(laps, left - 1)
    now = np.where(ended, length, np.maximum(now - laps * length, 0))
    at = np.minimum(TRACKS.keys.searchsorted(numbers + 1j * (now + _EARLY), "right"), last)
    before, index = told.array[slots], at - first
    time.array[slots], due.array[slots], passes.array[slots] = now, TRACKS.ends[at], left - laps
    frame.array[slots] = told.array[slots] = index
    playing.array[slots[ended]] = False
    wanted, news = listens.array[slots], NO_ROWS
    if wanted.any():
        crossed = laps * TRACKS.events[last] + TRACKS.events[at] - TRACKS.events[first + before] * (before >= 0)
        news = ((wanted & EVENTS != 0) & (crossed > 0) | (wanted & ENDINGS != 0) & ended).nonzero()[0]
    frames.show(rows, TRACKS.images[at], TRACKS.ids[at])
    if len(news):
        columns = slots, serial.array[slots], before, laps.astype(np.int64) * count + index, ended
        for report in zip(*(column[news].tolist() for column in columns), strict=True):
            _announce(*report)


def _announce(slot: int, stamp: int, before: int, reached: int, ended: bool) -> None:
    """Fire the events of the frames after `before`, counting on through laps; stop if a handler changes the play."""

    def current() -> bool:
        return serial.flat[slot] == stamp and not doomed(node.flat[slot])

    callbacks: Any = current() and listener.flat[slot]()
    if not callbacks:
        return
    source: PxClip = clip.flat[slot]
    who = () if member.flat[slot] < 0 else (member.flat[slot],)
    if callbacks.on_event is not None and source.events:
        for lap in range(0, reached + 1, len(source.frames)):
            for index, names in source.events.items():
                for name in names if before < lap + index <= reached else ():
                    if callbacks.on_event is not None:  # it may have unset itself
                        callbacks.on_event(name, *who)
                    if not current():
                        return
    if ended and callbacks.on_end is not None:
        callbacks.on_end(source, *who)


clock.systems.append(advance)
