"""Playing clips on image nodes."""

from __future__ import annotations

import copy
import math
import operator
import reprlib
import weakref
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from pxengine.animation import playback
from pxengine.core import bulk, check
from pxengine.core.arrays import Array, expand
from pxengine.core.errors import PxError, suggest
from pxengine.images.clip import PxClip
from pxengine.images.sheet import PxSpriteSheet
from pxengine.nodes import frames
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.handle import node_at
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.snapshot import frozen
from pxengine.nodes.store import state
from pxengine.nodes.tree import FOREST

MAX_SPEED = 1e6
Callback = Callable[..., object] | None
_callback = check.optional(check.function)


class _Callbacks:
    """Notes in a column which are set, so that a step calls Python only where someone listens."""

    def __init__(self, slots: Array) -> None:
        self.on_event: Callback = None
        self.on_end: Callback = None
        self._slots, self._reference = slots, weakref.ref(self)
        playback.listener.array[slots], playback.listens.array[slots] = self._reference, 0

    def set(self, on_event: Callback, on_end: Callback) -> None:
        self.on_event, self.on_end = on_event, on_end
        slots = self._slots[playback.listener.array[self._slots] == self._reference]  # others may have been taken over
        playback.listens.array[slots] = playback.EVENTS * (on_event is not None) | playback.ENDINGS * (
            on_end is not None
        )


class PxSpriteAnimator:
    """Plays clips on a `PxImageNode`, or on every sprite of a `PxNodeArray`, as `canvas.update` lets time pass.

    `clips` is a sheet, or a mapping of names to `PxClip`s; `play` starts one at once. It runs on whether or not you
    keep it. A node has one animator: a new one takes over. Over an array, each property is an array too, `animator[i]`
    or `animator[mask]` drives some of the sprites, and callbacks get the sprite's index as a last argument.
    """

    def __init__(
        self,
        target: PxImageNode | PxNodeArray,
        clips: PxSpriteSheet | Mapping[str, PxClip] | None = None,
        *,
        play: str | PxClip | None = None,
        loop: bool | None = None,
        speed: Any = 1.0,
        on_event: Callback = None,
        on_end: Callback = None,
    ) -> None:
        if isinstance(target, PxNodeArray):
            rows = expand(target._live())
            frames.require_images("target", rows)
            if len(np.unique(rows)) < len(rows):
                raise ValueError("target must not hold a node twice")
        elif isinstance(target, PxImageNode):
            rows = np.array([operator.index(target._row)])
        else:
            raise TypeError(f"target must be a PxImageNode or a PxNodeArray of them, not {reprlib.repr(target)}")
        named = clips.clips if isinstance(clips, PxSpriteSheet) else {} if clips is None else clips
        if not isinstance(named, Mapping) or not all(isinstance(clip, PxClip) for clip in named.values()):
            raise TypeError(f"clips must be a sheet or map names to clips, not {reprlib.repr(clips)}")
        on_event, on_end = _callback("on_event", on_event), _callback("on_end", on_end)
        self._clips, self._target, self._single = named, target, isinstance(target, PxImageNode)
        self._rows, self._generations = rows, state.generation[rows]
        speeds = bulk.numbers("speed", speed, len(rows), 0, MAX_SPEED)
        first = None if play is None else self._playable(play, rows)
        if loop is not None and first is None:
            raise TypeError("loop applies to the clip in play, so give that too")
        loop = None if loop is None else check.flag("loop", loop)

        slots = self._claim(rows)
        playback.speed.array[slots] = speeds
        self._callbacks = _Callbacks(slots)
        self._callbacks.set(on_event, on_end)
        if len(rows):
            holder: Any = node_at(int(rows[0]))
            holder._animator = self._callbacks
        if first is not None:
            self.play(first, loop=loop)

    def _claim(self, rows: Array) -> Array:
        new = rows[playback.player.array[rows] == 0]
        playback.player.array[new] = (
            playback.PLAYERS.claim() if len(new) == 1 else playback.PLAYERS.claim_many(len(new))
        )
        slots: Array = playback.player.array[rows].astype(np.intp)
        playback.node.array[slots], playback.member.array[slots] = rows, -1 if self._single else np.arange(len(rows))
        playback.playing.array[slots], playback.clip.array[slots], playback.track.array[slots] = False, None, 0
        for column in (playback.time, playback.frame, playback.passes, playback.serial):
            column.array[slots] = 0
        return slots

    def __getitem__(self, index: int | slice | Array | list[int]) -> Self:
        """The same animator, callbacks included, over one sprite of its array or some of them."""
        if self._single:
            raise TypeError("this animator drives one node, so it can't be indexed")
        part = copy.copy(self)
        part._rows, part._generations = (np.atleast_1d(array[index]) for array in (self._rows, self._generations))
        part._single = isinstance(index, (int, np.integer))
        return part

    @property
    def on_event(self) -> Callback:
        """Called with the name of each event of each frame reached, in order, even in a long step; or None."""
        return self._callbacks.on_event

    @on_event.setter
    def on_event(self, value: Callback) -> None:
        self._callbacks.set(_callback("on_event", value), self.on_end)

    @property
    def on_end(self) -> Callback:
        """Called with the clip when one that doesn't loop has played out; or None. Its last frame stays."""
        return self._callbacks.on_end

    @on_end.setter
    def on_end(self, value: Callback) -> None:
        self._callbacks.set(self.on_event, _callback("on_end", value))

    @property
    def clips(self) -> Mapping[str, PxClip]:
        """The clips that `play` knows by name."""
        return self._clips

    def play(self, clip: str | PxClip, *, loop: bool | None = None, start: Any = 0.0, restart: bool = False) -> None:
        """Show a clip's first frame, or the one `start` seconds in, and play on. `loop` overrides the clip's own.

        A clip that is already under way just goes on, so this can be called every frame; `restart` starts it afresh.
        """
        if self._single and loop is None and restart is False and self._is_playing(clip):
            return
        slots = self._slots()
        source = self._playable(clip, self._rows[slots != 0])
        looping, restart = None if loop is None else check.flag("loop", loop), check.flag("restart", restart)
        seconds, track = bulk.numbers("start", start, len(slots), 0), playback.TRACKS.of(source)
        fresh = slots != 0
        if not restart:
            fresh &= (playback.track.array[slots] != track.number) | (playback.time.array[slots] >= track.ends[-1])
        if fresh.any():
            playback.passes.array[slots[fresh]] = source.repeat or math.inf
            playback.seek(slots[fresh], source, seconds[fresh] % track.ends[-1])
        slots = slots[slots != 0]
        playback.playing.array[slots] = True
        if looping is not None:
            self._set_loop(slots, looping)

    def pause(self) -> None:
        """Hold the present frame."""
        playback.playing.array[self._slots()] = False

    def resume(self) -> None:
        """Go on after `pause`. A clip that has ended or been stopped stays so."""
        slots = self._slots()
        playback.playing.array[slots[playback.time.array[slots] < self._lengths(slots)]] = True

    def stop(self) -> None:
        """Go back to the clip's first frame, and forget the clip. `on_end` isn't called."""
        slots = self._slots()
        slots = slots[playback.track.array[slots] != 0]
        if playback.TRACKS.stale:
            playback.TRACKS.join()
        first = playback.TRACKS.first[playback.track.array[slots]]
        frames.show(playback.node.array[slots], playback.TRACKS.images[first], playback.TRACKS.ids[first])
        playback.playing.array[slots], playback.clip.array[slots] = False, None
        for column in (playback.track, playback.time, playback.frame, playback.passes, playback.serial):
            column.array[slots] = 0

    @property
    def clip(self) -> Any:
        """The `PxClip` that is playing, paused or ended; None before `play` and after `stop`."""
        return self._read(playback.clip.array[self._slots()])

    @property
    def playing(self) -> Any:
        """Whether time moves it: False when paused, stopped or ended."""
        return self._read(playback.playing.array[self._slots()])

    @property
    def frame(self) -> Any:
        """The index in the clip of the frame that shows."""
        return self._read(playback.frame.array[self._slots()])

    @property
    def time(self) -> Any:
        """Seconds into the present pass through the clip."""
        return self._read(playback.time.array[self._slots()])

    @property
    def speed(self) -> Any:
        """How fast it plays, from 0 up; 1 at first. The node's inherited `time_scale` multiplies it."""
        return self._read(playback.speed.array[self._slots()])

    @speed.setter
    def speed(self, value: Any) -> None:
        slots = self._slots()
        playback.speed.array[slots[slots != 0]] = bulk.numbers("speed", value, len(slots), 0, MAX_SPEED)[slots != 0]

    @property
    def loop(self) -> Any:
        """Whether the present clip plays forever. Setting it False lets the pass finish, and then ends."""
        return self._read(playback.passes.array[self._slots()] == math.inf)

    @loop.setter
    def loop(self, value: bool) -> None:
        slots = self._slots()
        self._set_loop(slots[playback.track.array[slots] != 0], check.flag("loop", value))

    def _is_playing(self, clip: object) -> bool:
        """For one node, without numpy: games ask for the same clip frame after frame."""
        row = self._rows.item()
        slot = playback.player.flat[row]
        wanted = self._clips.get(clip) if isinstance(clip, str) else clip
        if not playback.playing.flags[slot] or playback.clip.flat[slot] is not wanted:
            return False
        return state.generation.item(row) == self._generations.item() and not playback.doomed(row)

    def _set_loop(self, slots: Array, loop: bool) -> None:
        left = playback.passes.array[slots]
        playback.passes.array[slots] = math.inf if loop else np.where(left == math.inf, 1, left)

    def _slots(self) -> Array:
        """Each sprite's row in `PLAYERS`; 0 for one of an array that has been destroyed."""
        if FOREST.dead_roots and (len(self._rows) != 1 or playback.doomed(int(self._rows[0]))):
            FOREST.sync()
        slots = np.where(state.generation[self._rows] == self._generations, playback.player.array[self._rows], 0)
        if self._single and not slots[0]:
            raise PxError("the node of this PxSpriteAnimator has been destroyed")
        return slots

    def _lengths(self, slots: Array) -> Array:
        tracks = playback.TRACKS
        if tracks.stale:
            tracks.join()
        numbers, lengths = playback.track.array[slots], np.zeros(len(slots))
        known = numbers[numbers != 0]
        lengths[numbers != 0] = tracks.ends[tracks.first[known] + tracks.count[known] - 1]
        return lengths

    def _read(self, values: Array) -> Any:
        return values.item() if self._single else frozen(values)

    def _playable(self, clip: str | PxClip, rows: Array) -> PxClip:
        if isinstance(clip, str):
            if clip not in self._clips:
                hint = suggest(clip, self._clips) or f"; it has {reprlib.repr(list(self._clips))}"
                raise KeyError(f"the animator has no clip {clip!r}{hint}")
            clip = self._clips[clip]
        if not isinstance(clip, PxClip):
            raise TypeError(f"clip must be a name or a PxClip, not {reprlib.repr(clip)}")
        frames.check_borders(rows, playback.TRACKS.of(clip).least_size)
        return clip
