"""Sharing a run's room among its tracks, as CSS's flexible boxes do."""

from __future__ import annotations

from typing import Any, Final

import cython

from pxengine.kernel.c_types import Pair
from pxengine.kernel.schema import Record

_TINY: Final = 1e-7  # pixels; differences this small are rounding


@cython.final
@cython.no_gc
@cython.cclass
class Item:
    """A flex item on one axis, while its container is measured or placed."""

    node: Record
    line: int = 0
    track: int = 0
    natural: float = 0.0
    floor: float = 0.0
    most: float = 0.0
    margins: float = 0.0
    weight: float = 0.0
    fixed: bool = False
    grows: bool = False
    stretches: bool = False  # `align="stretch"` applies to it
    percent: bool = False  # its size is a part of its container's, so it may be less than its content's
    ascent: float  # from its top margin to its baseline; infinite unless it is aligned by that
    size: Pair
    point: Pair  # where its pivot goes

    def __init__(self) -> None:
        self.size = [0.0, 0.0]
        self.point = [0.0, 0.0]


@cython.final
@cython.no_gc
@cython.cclass
class Track:
    """The greatest wishes of some items, margins included, and the room that they get."""

    run: int = 0
    natural: float = 0.0
    floor: float = 0.0
    base: float = 0.0  # what it starts from in a container of definite size, where growing items start small
    most: float = 0.0
    weight: float = 0.0
    low: float = 0.0
    high: float = 0.0
    loose: bool = False
    error: float = 0.0
    ascent: float = 0.0  # above and below the baseline of the items that keep to it
    descent: float = 0.0
    start: float = 0.0
    length: float = 0.0


@cython.cfunc
def share_out(tracks: list[Any], first: int, stop: int, room: float, definite: bool) -> float:
    """Set the lengths of a run's tracks. Returns the room that is left, if any."""
    track: Track
    total = weights = 0.0
    for index in range(first, stop):
        track = tracks[index]
        track.length = track.base if definite else track.natural
        total, weights = total + track.length, weights + track.weight
    short: bool = room - total < -_TINY
    if not (short or (room - total > _TINY and weights > 0)):
        return max(room - total, 0.0)
    for index in range(first, stop):
        track = tracks[index]
        if short:  # the longest give way first
            track.low, track.high, track.weight = track.floor, track.length, 1.0
        else:
            track.low, track.high = track.length, max(track.most, track.length)
        track.length, track.loose = track.low, track.high > track.low
    while _level(tracks, first, stop, room):
        pass
    for index in range(first, stop):
        track = tracks[index]
        room -= track.length
    return max(room, 0.0)


@cython.cfunc
def _level(tracks: list[Any], first: int, stop: int, room: float) -> bool:
    """Share the room among the loose tracks by weight, and fix those that are sure to end at a limit, if any."""
    track: Track
    weights = excess = 0.0
    for index in range(first, stop):
        track = tracks[index]
        if track.loose:
            weights += track.weight
        else:
            room -= track.length
    if weights == 0:
        return False
    for index in range(first, stop):
        track = tracks[index]
        if track.loose:
            wanted = track.weight * (room / weights)
            track.length = max(min(wanted, track.high), track.low)
            track.error = track.length - wanted
            excess += track.error
    fixed_any = False
    for index in range(first, stop):
        track = tracks[index]
        if track.loose and ((excess > 0 and track.error > 0) or (excess < 0 and track.error < 0)):
            track.loose, fixed_any = False, True
    return fixed_any
