"""`PxClip`: frames and how long each shows."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TypeAlias

from pxengine.core import check
from pxengine.images.image import ImageLike, PxImage, as_image

Events: TypeAlias = Mapping[int, str | Iterable[str]]

DEFAULT_DURATION = 0.1
MIN_DURATION, MAX_DURATION = 0.0001, 86400.0


class PxClip:
    """An animation: images in playing order. It is immutable, so any number of sprites can play it.

    Give `fps`, or `durations` in seconds (one for all frames, or one each); the default is 10 frames a second. It loops
    forever, unless `loop=False` plays it once or `repeat=n` plays it n times. `events` maps a frame's index in the
    clip to the name, or names, to announce when that frame is reached.
    """

    __slots__ = ("__weakref__", "_durations", "_events", "_frames", "_name", "_repeat")

    def __init__(
        self,
        frames: Iterable[ImageLike],
        durations: float | Iterable[float] | None = None,
        *,
        fps: float | None = None,
        name: str = "",
        loop: bool | None = None,
        repeat: int | None = None,
        events: Events | None = None,
    ) -> None:
        if isinstance(frames, str) or not isinstance(frames, Iterable):
            raise TypeError(f"frames must be a list of images, not {reprlib.repr(frames)}")
        self._name = check.string("name", name)
        self._frames = tuple(map(as_image, frames))
        if not self._frames:
            raise ValueError("frames must hold at least one image")
        self._durations = _checked_durations(durations, fps, len(self._frames))
        self._repeat = None if repeat is None else check.integer("repeat", repeat, 1)
        if loop is not None:
            if not check.flag("loop", loop):
                self._repeat = self._repeat or 1
            elif repeat is not None:
                raise ValueError(f"loop=True plays forever, so it can't go with repeat={repeat}")
        self._events = _checked_events({} if events is None else events, len(self._frames))

    @property
    def name(self) -> str:
        """Its name, which may be empty."""
        return self._name

    @property
    def frames(self) -> tuple[PxImage, ...]:
        """The images in playing order. A reverse or ping-pong tag is already spelled out."""
        return self._frames

    @property
    def durations(self) -> tuple[float, ...]:
        """How long each frame shows, in seconds."""
        return self._durations

    @property
    def duration(self) -> float:
        """The seconds that one pass through the frames takes."""
        return sum(self._durations)

    @property
    def loop(self) -> bool:
        """Whether it plays forever."""
        return self._repeat is None

    @property
    def repeat(self) -> int | None:
        """How many times it plays in all, or None if it loops."""
        return self._repeat

    @property
    def events(self) -> Mapping[int, tuple[str, ...]]:
        """The names to announce at each index into `frames` that has any, in ascending order."""
        return MappingProxyType(self._events)

    def __repr__(self) -> str:
        return f"<PxClip {self._name!r}: {len(self._frames)} frames, {self.duration:g} s>"


def _checked_durations(durations: float | Iterable[float] | None, fps: float | None, count: int) -> tuple[float, ...]:
    if fps is not None:
        if durations is not None:
            raise ValueError("give fps or durations, not both")
        return (1 / check.number("fps", fps, 1 / MAX_DURATION, 1 / MIN_DURATION),) * count
    if isinstance(durations, str) or not isinstance(durations, Iterable):
        durations = [DEFAULT_DURATION if durations is None else durations] * count
    result = tuple(check.number("durations", seconds, MIN_DURATION, MAX_DURATION) for seconds in durations)
    if len(result) != count:
        raise ValueError(f"durations must be one number, or one for each of the {count} frames, not {len(result)}")
    return result


def _checked_events(events: Events, count: int) -> dict[int, tuple[str, ...]]:
    if not isinstance(events, Mapping):
        raise TypeError(f"events must map frame indices to names, not {reprlib.repr(events)}")
    result = {}
    for index, names in events.items():
        listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        result[check.integer("an event's frame", index, 0, count - 1)] = tuple(
            check.string("an event's name", name) for name in listed
        )
    return {index: names for index, names in sorted(result.items()) if names}
