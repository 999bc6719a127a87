"""Playing clips on image nodes."""

from __future__ import annotations

import copy
import reprlib
import weakref
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pxengine.animation import playback
from pxengine.core import bulk, check
from pxengine.core.arrays import Array, distinct
from pxengine.core.errors import PxError, suggest
from pxengine.images.clip import PxClip
from pxengine.images.sheet import PxSpriteSheet
from pxengine.kernel import players
from pxengine.kernel.hierarchy import free_dropped, node_at
from pxengine.kernel.players import Player
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.snapshot import frozen

MAX_SPEED = 1e6
Callback = Callable[..., object] | None
_callback = check.optional(check.function)


class _Callbacks:
    """Tells its players which are set, so that a step calls Python only where someone listens."""

    def __init__(self, clips: object) -> None:
        self.clips = clips  # the sheet or mapping, where live reload can find it
        self.on_event: Callback = None
        self.on_end: Callback = None
        self.players: list[Player] = []
        self.reference = weakref.ref(self)

    def set(self, on_event: Callback, on_end: Callback) -> None:
        self.on_event, self.on_end = on_event, on_end
        players.listen(self.players, self.reference, on_event is not None, on_end is not None)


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
        count = len(_rows_of(target))
        named = clips.clips if isinstance(clips, PxSpriteSheet) else {} if clips is None else clips
        if not isinstance(named, Mapping) or not all(isinstance(clip, PxClip) for clip in named.values()):
            raise TypeError(f"clips must be a sheet or map names to clips, not {reprlib.repr(clips)}")
        on_event, on_end = _callback("on_event", on_event), _callback("on_end", on_end)
        self._clips, self._target, self._single = named, target, isinstance(target, PxImageNode)
        speeds = bulk.numbers("speed", speed, count, 0, MAX_SPEED)
        first = None if play is None else self._named(play)
        if loop is not None and first is None:
            raise TypeError("loop applies to the clip in play, so give that too")
        loop = None if loop is None else check.flag("loop", loop)

        rows = _rows_of(target)  # again, as reading the arguments may have run users' code
        if len(rows) > 1 and len(distinct(rows)) < len(rows):
            raise ValueError("target must not hold a node twice")
        if first is not None:
            players.check_borders(rows, playback.timeline_of(first))

        self._callbacks = callbacks = _Callbacks(clips)
        self._players = callbacks.players = players.claim(rows, speeds, callbacks.reference, self._single)
        self._array: Array | None = None  # the same, once a mask or a list has indexed them
        callbacks.set(on_event, on_end)
        if len(rows):  # a node owns them, so that one which refers to the node doesn't keep its tree alive
            node_at(rows[0]).px_own_hooks().animator = callbacks
        if first is not None:
            self.play(first, loop=loop)

    def __getitem__(self, index: int | slice | Array | list[int]) -> Self:
        """The same animator, callbacks included, over one sprite of its array or some of them."""
        if self._single:
            raise TypeError("this animator drives one node, so it can't be indexed")
        part = copy.copy(self)
        part._single, part._array = isinstance(index, (int, np.integer)), None
        if isinstance(index, (int, np.integer)):
            part._players = [self._players[index]]
        elif isinstance(index, slice):
            part._players = self._players[index]
        else:
            part._players = self._as_array()[index].tolist()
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
        chosen, source = self._living(), self._named(clip)
        looping, restart = None if loop is None else check.flag("loop", loop), check.flag("restart", restart)
        players.play(
            chosen, source, playback.timeline_of(source), bulk.numbers("start", start, len(chosen), 0), restart
        )
        if looping is not None:
            players.set_loop(chosen, looping)

    def pause(self) -> None:
        """Hold the present frame."""
        players.pause(self._living())

    def resume(self) -> None:
        """Go on after `pause`. A clip that has ended or been stopped stays so."""
        players.resume(self._living())

    def stop(self) -> None:
        """Go back to the clip's first frame, and forget the clip. `on_end` isn't called."""
        players.stop(self._living())

    @property
    def clip(self) -> Any:
        """The `PxClip` that is playing, paused or ended; None before `play` and after `stop`."""
        clips = players.read_clips(self._living())
        return clips[0] if self._single else frozen(np.fromiter(clips, object, len(clips)))

    @property
    def playing(self) -> Any:
        """Whether time moves it: False when paused, stopped or ended."""
        return self._read("playing", np.bool_)

    @property
    def frame(self) -> Any:
        """The index in the clip of the frame that shows."""
        return self._read("frame", np.int32)

    @property
    def time(self) -> Any:
        """Seconds into the present pass through the clip."""
        return self._read("time", np.float64)

    @property
    def speed(self) -> Any:
        """How fast it plays, from 0 up; 1 at first. The node's inherited `time_scale` multiplies it."""
        return self._read("speed", np.float64)

    @speed.setter
    def speed(self, value: ArrayLike) -> None:
        players.set_speed(self._living(), bulk.numbers("speed", value, len(self._players), 0, MAX_SPEED))

    @property
    def loop(self) -> Any:
        """Whether the present clip plays forever. Setting it False lets the pass finish, and then ends."""
        return self._read("loop", np.bool_)

    @loop.setter
    def loop(self, value: bool) -> None:
        players.set_loop(self._living(), check.flag("loop", value))

    def _is_playing(self, clip: object) -> bool:
        """For one node, quickly: games ask for the same clip frame after frame."""
        player = self._players[0]
        wanted = self._clips.get(clip) if isinstance(clip, str) else clip
        return player.playing and player.clip is wanted and player.alive

    def _living(self) -> list[Player]:
        """Its players. Those of an array whose sprites have been destroyed are passed over by the kernel."""
        free_dropped()
        if self._single and not self._players[0].alive:
            raise PxError("the node of this PxSpriteAnimator has been destroyed")
        return self._players

    def _as_array(self) -> Array:
        if self._array is None:
            self._array = np.fromiter(self._players, object, len(self._players))
        return self._array

    def _read(self, name: str, dtype: Any) -> Any:
        chosen = self._living()
        return getattr(chosen[0], name) if self._single else frozen(players.read(chosen, name).astype(dtype))

    def _named(self, clip: str | PxClip) -> PxClip:
        if isinstance(clip, str):
            if clip not in self._clips:
                hint = suggest(clip, self._clips) or f"; it has {reprlib.repr(list(self._clips))}"
                raise KeyError(f"the animator has no clip {clip!r}{hint}")
            clip = self._clips[clip]
        if not isinstance(clip, PxClip):
            raise TypeError(f"clip must be a name or a PxClip, not {reprlib.repr(clip)}")
        return clip


def _rows_of(target: object) -> Array:
    if isinstance(target, PxNodeArray):
        return target.px_image_rows("target")
    if isinstance(target, PxImageNode):
        return np.array([target.px_row], np.int32)
    raise TypeError(f"target must be a PxImageNode or a PxNodeArray of them, not {reprlib.repr(target)}")
