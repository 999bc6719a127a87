"""Clips being played on image nodes, and the loop that steps them. Events are left to `animation.playback`."""

from __future__ import annotations

from math import floor, fmod, inf
from typing import Any, Final

import cython
import numpy as np

from pxengine.core.arrays import among
from pxengine.kernel.c_types import Doubles, Ints, Numbers, Public
from pxengine.kernel.flags import OWN_BORDERS, PLAYS
from pxengine.kernel.pictures import Picture, check_picture, show_picture
from pxengine.kernel.roles import attach, attached
from pxengine.kernel.schema import Record, Tree
from pxengine.kernel.store import STORE, governing_space, record_at, tree_at
from pxengine.kernel.tree import enrol, withdraw

_EARLY: Final = 1e-9  # seconds: six steps of 1/60 must reach a frame that starts at 0.1
_LONGEST_STEP: Final = 1e9


@cython.final
@cython.cclass
class Timeline:
    """What playing a `PxClip` needs to know of it, read once for any number of nodes."""

    pictures: list[Any]
    ends: Doubles  # by frame: seconds into a pass
    events: Ints  # how many frames before this one have any; the last entry counts them all
    count: int
    length: float
    passes: float

    def __init__(self, clip: Any) -> None:
        self.pictures = [Picture(image) for image in clip.frames]
        self.count, self.passes = len(self.pictures), clip.repeat or inf
        self.ends = np.cumsum(clip.durations, dtype=np.float64).data
        self.events = among(np.arange(-1, self.count), list(clip.events)).cumsum(dtype=np.int32).data
        self.length = self.ends[self.count - 1]

    @cython.cfunc
    def frame_at(self, time: float) -> int:
        low: int = 0
        high: int = self.count - 1
        while low < high:
            middle: int = (low + high) >> 1
            if self.ends[middle] <= time + _EARLY:
                low = middle + 1
            else:
                high = middle
        return low


@cython.final
@cython.no_gc
@cython.cclass
class Player:
    """Where one node is in its clip. It is attached under `PLAYS`, but its tree lists it only while it plays."""

    node: Record
    playing: Public[bool] = False
    time: Public[float] = 0.0  # into the present pass
    speed: Public[float]
    due: float = 0.0  # the time at which something next happens
    timeline: Timeline | None = None
    frame: Public[int] = 0
    told: int = 0  # the last frame of this pass whose events were announced, or -1
    passes: float = 0.0  # left to play, this one included; infinite for a loop
    wants_events: bool = False
    wants_ending: bool = False
    clip: Public[Any] = None
    listener: Public[Any] = None  # a weak reference to the callbacks
    member: Public[int] = 0  # the sprite's index in its animator, or -1 for a lone node
    plays: Public[int] = 0  # moves with each start and stop, so that stale events can be dropped

    def __init__(self, row: int) -> None:
        self.node, self.speed = record_at(row), 1.0

    @property
    def alive(self) -> bool:
        return self.node.row != 0

    @property
    def loop(self) -> bool:
        return self.passes == inf

    @cython.cfunc
    def forget_clip(self) -> None:
        self.playing, self.time, self.frame, self.passes = False, 0.0, 0, 0.0
        self.plays += 1
        self.timeline = self.clip = None

    @cython.cfunc
    def run(self) -> None:
        tree: Tree | None = None if self.playing else tree_at(self.node.row)
        if tree is not None:
            enrol(tree, self.node.row, PLAYS)
        self.playing = True

    @cython.cfunc
    def seek(self, clip: Any, timeline: Timeline, time: float) -> None:
        """Events of a frame that starts just at `time` are yet to be announced."""
        frame = timeline.frame_at(time)
        start: float = timeline.ends[frame - 1] if frame else 0.0
        self.time, self.frame, self.passes, self.due = time, frame, timeline.passes, -inf
        self.told = frame - 1 if time <= start + _EARLY else frame
        self.plays += 1
        self.timeline, self.clip = timeline, clip
        if self.node.row:  # a finalizer of the last clip's may have destroyed it
            show_picture(self.node, timeline.pictures[frame])


def claim(rows: Ints, speeds: Numbers, listener: Any, lone: bool) -> list[Any]:
    """A player for each node, with no clip. One that a node has already is taken over."""
    players = []
    for index in range(len(rows)):
        player: Player | None = attached(rows[index], PLAYS)
        if player is None:
            player = Player(rows[index])
            attach(rows[index], PLAYS, player)
        player.forget_clip()
        player.speed, player.listener, player.member = speeds[index], listener, -1 if lone else index
        player.wants_events = player.wants_ending = False
        players.append(player)
    return players


def listen(players: list[Any], listener: Any, events: bool, ending: bool) -> None:
    """Say what a listener wants to hear of, from those players that no other has taken over."""
    for each in players:
        player: Player = each
        if player.listener is listener:
            player.wants_events, player.wants_ending = events, ending


def check_borders(rows: Ints, timeline: Timeline) -> None:
    """Raise if any frame is too small for some node's own nine-slice borders."""
    for index in range(len(rows)):
        _check_borders(record_at(rows[index]), timeline)


@cython.cfunc
def _check_borders(node: Record, timeline: Timeline) -> None:
    if node.flags & OWN_BORDERS:
        for picture in timeline.pictures:
            check_picture(node, picture)


def play(players: list[Any], clip: Any, timeline: Timeline, starts: Numbers, restart: bool) -> None:
    """Start a clip on each player that isn't in the middle of it, and have them all run."""
    player: Player
    for player in players:
        if player.node.row:
            _check_borders(player.node, timeline)
    for index in range(len(players)):
        player = players[index]
        if player.node.row and (restart or player.timeline is not timeline or player.time >= timeline.length):
            player.seek(clip, timeline, fmod(starts[index], timeline.length))
        if player.node.row:
            player.run()


def pause(players: list[Any]) -> None:
    for each in players:
        player: Player = each
        player.playing = False


def resume(players: list[Any]) -> None:
    for each in players:
        player: Player = each
        if player.node.row and player.timeline is not None and player.time < player.timeline.length:
            player.run()


def stop(players: list[Any]) -> None:
    for each in players:
        player: Player = each
        timeline = player.timeline
        player.forget_clip()
        if player.node.row and timeline is not None:
            show_picture(player.node, timeline.pictures[0])


def set_speed(players: list[Any], speeds: Numbers) -> None:
    for index in range(len(players)):
        player: Player = players[index]
        player.speed = speeds[index]


def set_loop(players: list[Any], loop: bool) -> None:
    for each in players:
        player: Player = each
        if player.timeline is not None and loop != (player.passes == inf):
            player.passes = inf if loop else 1.0


def read(players: list[Any], name: str) -> Any:
    """`playing`, `loop`, `frame`, `time` or `speed` of each, as floats. One whose node is gone reads as a new one."""
    which: int = ("playing", "loop", "frame", "time", "speed").index(name)
    result = np.empty(len(players))
    values: Doubles = result.data
    for index in range(len(players)):
        player: Player = players[index]
        if not player.node.row:
            values[index] = which == 4
        elif which < 2:
            values[index] = player.passes == inf if which else player.playing
        else:
            values[index] = player.frame if which == 2 else player.time if which == 3 else player.speed
    return result


def read_clips(players: list[Any]) -> list[Any]:
    clips = []
    for each in players:
        player: Player = each
        clips.append(player.clip if player.node.row else None)
    return clips


def advance(tree: Tree, dt: float) -> list[Any]:
    """Step every player of a tree by its node's clock. Only those that reach another frame do more than add.

    Returns, for each that has something to announce: the player, its `plays`, the last frame that was announced before,
    the frame reached (counting on through laps), and whether the clip has ended.
    """
    news: list[Any] = []
    attachments = STORE.payloads[PLAYS]
    for row in list(tree.members.get(PLAYS, ())):
        player: Player | None = attachments.get(row)  # an image's finalizer may have destroyed the node
        if player is None:
            continue
        if not player.playing or player.timeline is None:
            withdraw(tree, row, PLAYS)
            continue
        space = governing_space(player.node)
        player.time += min(dt * (1.0 if space is None else space.rate) * player.speed, _LONGEST_STEP)
        if player.time + _EARLY >= player.due:
            _change(player, player.timeline, news)
    return news


@cython.cfunc
def _change(player: Player, timeline: Timeline, news: list[Any]) -> None:
    laps: float = floor((player.time + _EARLY) / timeline.length)
    ended: bool = laps >= player.passes
    laps = min(laps, player.passes - 1)
    player.time = timeline.length if ended else max(player.time - laps * timeline.length, 0.0)
    frame, before = timeline.frame_at(player.time), player.told
    player.frame, player.told, player.due = frame, frame, timeline.ends[frame]
    player.passes, player.playing = player.passes - laps, not ended
    crossed: float = laps * timeline.events[timeline.count] + timeline.events[frame + 1] - timeline.events[before + 1]
    if (player.wants_events and crossed > 0) or (player.wants_ending and ended):
        news.append((player, player.plays, before, int(laps) * timeline.count + frame, ended))
    show_picture(player.node, timeline.pictures[frame])
