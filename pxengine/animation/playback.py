"""The phase of a frame that plays clips. The kernel steps the players; their events are announced from here."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np

from pxengine.images.clip import PxClip
from pxengine.kernel import players, roles
from pxengine.kernel.flags import PLAYS
from pxengine.kernel.hierarchy import tree_for
from pxengine.kernel.players import Player, Timeline
from pxengine.nodes import layout
from pxengine.nodes.node import PxNode2D

_TIMELINES: weakref.WeakKeyDictionary[PxClip, Timeline] = weakref.WeakKeyDictionary()


def timeline_of(clip: PxClip) -> Timeline:
    if (timeline := _TIMELINES.get(clip)) is None:
        timeline = _TIMELINES[clip] = Timeline(clip)
    return timeline


def playing_clip(node: PxNode2D) -> PxClip | None:
    """The clip that time is moving on a node, if any."""
    player = roles.attached(node.px_row, PLAYS)
    return player.clip if player is not None and player.playing else None


def players_under(top: PxNode2D, nodes: Iterable[PxNode2D]) -> list[Player]:
    """The players of `nodes`, and any other that is running in their tree, as an array's may be."""
    rows = {*(node.px_row for node in nodes), *roles.rows_with(tree_for(top), PLAYS)}
    return [player for row in rows if (player := roles.attached(row, PLAYS)) is not None]


def replay(lengths: dict[PxClip, float], chosen: Iterable[Player]) -> None:
    """Clips that had these lengths were reloaded. Players in the middle of one go on from the same time."""
    for clip in lengths:
        _TIMELINES.pop(clip, None)
    for player in chosen:
        if player.clip in lengths and player.time < lengths[player.clip]:
            playing, loop = player.playing, player.loop
            players.play([player], player.clip, timeline_of(player.clip), np.array([player.time]), True)
            players.set_loop([player], loop)
            if not playing:
                players.pause([player])


def advance(root: PxNode2D, dt: float) -> None:
    """Step every player of a tree, and then call those who listen."""
    if roles.has_members(tree_for(root), PLAYS):
        for report in players.advance(layout.run(root), dt):
            _announce(*report)


def _announce(player: Player, plays: int, before: int, reached: int, ended: bool) -> None:
    """Fire the events of the frames after `before`, counting on through laps; stop if a handler changes the play."""

    def current() -> bool:
        return player.plays == plays and player.alive

    callbacks: Any = current() and player.listener()
    if not callbacks:
        return
    clip: PxClip = player.clip
    who = () if player.member < 0 else (player.member,)
    if callbacks.on_event is not None and clip.events:
        for lap in range(0, reached + 1, len(clip.frames)):
            for index, names in clip.events.items():
                for name in names if before < lap + index <= reached else ():
                    if callbacks.on_event is not None:  # it may have unset itself
                        callbacks.on_event(name, *who)
                    if not current():
                        return
    if ended and callbacks.on_end is not None:
        callbacks.on_end(clip, *who)
