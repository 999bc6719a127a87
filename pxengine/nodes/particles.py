"""A particle emitter."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from pxengine.core import affine, check
from pxengine.core.arrays import Array
from pxengine.core.color import WHITE, Color, Rgba, parse_color
from pxengine.core.field import Field
from pxengine.core.vector import Pair, SidesLike, Vec2
from pxengine.images import many
from pxengine.images.clip import PxClip
from pxengine.images.image import ImageLike, as_image
from pxengine.images.store import FRAMES
from pxengine.kernel import flags, hierarchy, queries, roles
from pxengine.kernel.queries import counts_up
from pxengine.nodes import layout
from pxengine.nodes.aggregate import Instanced, make_pieces, turns
from pxengine.nodes.node import PxNode2D

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxParticleNodeKeywords

Span = float | tuple[float, float]

MAX_PARTICLES = 1 << 22
_SHADES = 256  # steps in the table of colours over life
_PLAIN_SIZE = 4.0
_PARTICLE = {
    "place": complex, "velocity": complex, "age": float, "life": float, "size": float, "angle": float, "spin": float,
    "variant": float,
}  # fmt: skip


def _span(low: float, high: float = check.LIMIT) -> Callable[[str, Any], Span]:
    def clean(name: str, value: Any) -> Span:
        if not isinstance(value, (tuple, list)) and not np.ndim(value):
            return check.number(name, value, low, high)
        least, most = check.pair(name, value, low, high)
        if least > most:
            raise ValueError(f"{name} must be (least, most), not {reprlib.repr(value)}")
        return least, most

    return clean


def _curve(high: float) -> Callable[[str, Any], tuple[float, ...]]:
    def clean(name: str, value: Any) -> tuple[float, ...]:
        keys = value if isinstance(value, (tuple, list)) or np.ndim(value) else [value]
        if not len(keys):
            raise ValueError(f"{name} must hold at least one number")
        return tuple(check.number(name, key, 0, high) for key in keys)

    return clean


def _ramp(name: str, value: Any) -> tuple[Rgba, ...]:
    several = (
        isinstance(value, (tuple, list, np.ndarray))
        and len(value)
        and not isinstance(value[0], (int, float, np.number))
    )
    return tuple(parse_color(key, name) for key in (value if several else [value]))


def _pictures(name: str, value: Any) -> Any:
    if value is None or isinstance(value, PxClip):
        return value
    if not many.is_several(value):
        return as_image(value)
    if not len(value):
        raise ValueError(f"{name} must hold at least one image")
    return tuple(many.listed(value))


def _between(span: Span, shares: Array) -> Array:
    least, most = span if isinstance(span, tuple) else (span, span)
    return least + (most - least) * shares


def _along(keys: Any, shares: Array) -> Array:
    result: Array = np.interp(shares, np.linspace(0, 1, len(keys)), keys)
    return result


class PxParticleNode(Instanced):
    """An emitter: particles are born at random in its box, fly, change over their lives and die, all in one node.

    Where a property is a range, give one number, or (least, most) for each particle to draw its own. An `_over_life`
    property is a list of values, spread evenly from birth to death.
    """

    __slots__ = (
        "_floor",
        "_last_origin",
        "_owed",
        "_particles",
        "_random",
        "_seed",
        "_shades",
        "_space",
        "_stale",
        "px_values",
    )

    rate = Field[float](
        0.0, lambda name, value: check.number(name, value, 0, 1e9), "Particles born a second; 0 at first."
    )
    emitting = Field[bool](True, check.flag, "False stops `rate`; living particles fly on, and `burst` still works.")
    max_particles = Field[int](
        10_000, lambda name, value: check.integer(name, value, 0, MAX_PARTICLES), "None are born while this many live."
    )
    lifetime: Field[Span, SidesLike] = Field(1.0, _span(1e-6), "A range of seconds.")
    speed: Field[Span, SidesLike] = Field(100.0, _span(0), "A range of pixels a second, at birth.")
    direction = Field[float](-90.0, check.coordinate, "Degrees clockwise from the right; at first -90, straight up.")
    spread = Field[float](360.0, lambda name, value: check.number(name, value, 0, 360), "The whole fan, in degrees.")
    gravity = Field[Vec2, Pair](Vec2(0.0, 0.0), check.point, "Acceleration, in pixels a second squared.")
    drag = Field[float](0.0, check.length, "How fast speed is lost: it falls by a factor of e in 1 / drag seconds.")
    particle_size: Field[Span | None, SidesLike | None] = Field(
        None, check.optional(_span(0)), "A range of widths in pixels. None is the image's own, or 4 without one."
    )
    angle: Field[Span, SidesLike] = Field(0.0, _span(-check.LIMIT), "A range of rotations at birth, in degrees.")
    spin: Field[Span, SidesLike] = Field(0.0, _span(-check.LIMIT), "A range of degrees a second.")
    face_motion = Field[bool](
        False, check.flag, "Whether each particle also turns its right side to where it is going."
    )
    size_over_life: Field[tuple[float, ...], SidesLike] = Field((1.0,), _curve(check.LIMIT), "Factors of the size.")
    opacity_over_life: Field[tuple[float, ...], SidesLike] = Field((1.0,), _curve(1), "Opacities, from 0 to 1.")
    color_over_life: Field[tuple[Rgba, ...], Color | Sequence[Color]] = Field(
        (WHITE,), _ramp, "Colours, which tint an image."
    )
    image: Field[Any, ImageLike | Iterable[ImageLike] | PxClip | None] = Field(
        None, _pictures, "None for squares; an image; a list or sheet to pick from; or a `PxClip` to play once a life."
    )

    if TYPE_CHECKING:

        def __init__(self, /, **properties: Unpack[PxParticleNodeKeywords]) -> None: ...

    def px_prepare(self) -> None:
        super().px_prepare()
        self.px_values: dict[str, Any] = {}
        self._shades: Array | None = None
        self._space: str | PxNode2D = "local"
        self._seed: int | None = None
        self._floor: float | None = None  # as last drawn
        self.reset()
        self.px_set_ticking(True)

    def px_field_changed(self, name: str) -> None:
        self._stale = True
        if name.endswith("_over_life"):
            self._shades = None

    @property
    def seed(self) -> int | None:
        """With a whole number, the same calls give the same particles. Setting it does a `reset`."""
        return self._seed

    @seed.setter
    def seed(self, value: int | None) -> None:
        self._seed = None if value is None else check.integer("seed", value, 0, 2**64 - 1)
        self.reset()

    @property
    def space(self) -> str | PxNode2D:
        """What particles move with: `local`, the emitter; `world`, its camera's world or else the root; or a node.

        Speeds, sizes and gravity are in that space's pixels. Changing it does a `reset`; so does destroying
        the node, after which it is `world`.
        """
        return self._space

    @space.setter
    def space(self, value: str | PxNode2D) -> None:
        value = value if isinstance(value, PxNode2D) else check.choice("space", value, ("local", "world"))
        if value != self._space:
            self._space = value
            roles.set_role(self.px_row, flags.TRAILS, value != "local")
            self.reset()

    @property
    def count(self) -> int:
        """How many particles are alive."""
        return len(self._particles["age"])

    @property
    def positions(self) -> Array:
        """A copy of where the living particles are, oldest first: (n, 2), in the pixels of `space`."""
        return self._particles["place"].view(np.float64).reshape(-1, 2).copy()

    def reset(self) -> None:
        """Remove every particle, and start the random numbers again from `seed`."""
        self._particles: dict[str, Array] = {name: np.empty(0, kind) for name, kind in _PARTICLE.items()}
        self._random = np.random.default_rng(self._seed)
        self._last_origin: complex | None = None
        self._owed, self._stale = 0.0, True

    def burst(self, count: int, at: tuple[float, float] | None = None) -> None:
        """Make `count` particles now, in the emitter's box or else `at` a point in its own pixels."""
        count = min(check.integer("count", count, 0), self.max_particles - self.count)
        point = None if at is None else complex(*check.point("at", at))
        if count > 0:
            self._bear(np.zeros(count), self._to_space(), point, 0)

    def advance(self, seconds: float) -> None:
        """Let time pass for this emitter alone: call it once at the start to have it already in full flow."""
        dt = check.length("seconds", seconds)
        if self.count and dt:
            _fly(self._particles, np.float64(dt), complex(*self.gravity), self.drag)
            self._particles, self._stale = _living(self._particles), True
        if not (self.emitting and self.rate):
            self._last_origin = None
            return
        through, owed = self._to_space(), self._owed + self.rate * dt
        born = math.floor(owed + 1e-9)
        self._owed = owed - born
        # After a long step, only those born within a lifetime matter.
        recent = min(born, math.ceil(self.rate * np.max(self.lifetime)), MAX_PARTICLES)
        origin = complex(through[2])
        if recent and (room := self.max_particles - self.count) > 0:
            ranks = np.arange(recent)[::-1] if recent <= room else np.linspace(recent - 1, 0, room)
            ages = np.maximum(self._owed + ranks, 0) / self.rate
            travel = 0 if self._last_origin is None else origin - self._last_origin
            self._bear(ages, through, None, travel * ages / dt)  # a moving emitter leaves an even trail
        self._last_origin = origin

    def px_tick(self, dt: float, rate: float) -> None:
        super().px_tick(dt, rate)
        if not self.destroyed:
            self.advance(min(dt * rate, check.LIMIT))

    def _to_space(self) -> Array:
        """The map from the emitter's own pixels to those in which its particles live."""
        layout.run(self)
        if isinstance(self._space, PxNode2D) and self._space.destroyed:
            self.space = "world"
        if self._space == "local":
            return affine.IDENTITY
        if isinstance(self._space, PxNode2D):
            layout.run(self._space)
            base = queries.transform(self._space.px_row, "canvas")
        elif view := queries.view_around(self.px_row):
            base = np.array(view.to_canvas).view(np.complex128)
        else:
            base = queries.transform(hierarchy.root_of(self).px_row, "canvas")
        return np.nan_to_num(affine.compose(affine.invert(base), queries.transform(self.px_row, "canvas")))

    def _bear(self, ages: Array, through: Array, point: complex | None, behind: Array | complex) -> None:
        # A row of dice for each particle, so that how time is divided into steps doesn't change who gets which.
        x, y, aim, speed, life, size, angle, spin, variant = self._random.random((len(ages), 9)).T
        box = complex(*queries.local_size(self))
        place = x * box.real + 1j * y * box.imag if point is None else np.full(len(ages), point)
        heading = affine.turn(self.direction + self.spread * (aim - 0.5))
        heading = heading.conjugate() if counts_up(self.px_row) else heading
        heading = through[0] * heading.real + through[1] * heading.imag
        new = {
            "place": affine.apply(through, place) - behind,
            "velocity": heading / np.maximum(np.abs(heading), 1e-300) * _between(self.speed, speed),
            "age": np.zeros(len(ages)),
            "life": _between(self.lifetime, life),
            "size": _between(np.nan if self.particle_size is None else self.particle_size, size),
            "angle": _between(self.angle, angle),
            "spin": _between(self.spin, spin),
            "variant": variant,
        }
        _fly(new, ages, complex(*self.gravity), self.drag)
        new = _living(new)
        self._particles = {name: np.concatenate([old, new[name]]) for name, old in self._particles.items()}
        self._stale = True

    def _shade_table(self) -> Array:
        if self._shades is None:
            shares = np.linspace(0, 1, _SHADES)
            table = np.column_stack([_along(channel, shares) for channel in zip(*self.color_over_life, strict=True)])
            table[:, 3] *= _along(self.opacity_over_life, shares)
            self._shades = np.rint(table).astype(np.uint8).view("<u4").reshape(-1)
        return self._shades

    def _find_floor(self) -> float | None:
        """How far down the node y counts up from; None if it counts down."""
        height = self.local_size.y  # first, as this brings `counts_up` up to date
        return height if counts_up(self.px_row) else None

    def px_before_draw(self, canvas: Any) -> None:
        changed = self._stale or (self.count and (self._space != "local" or self._find_floor() != self._floor))
        if not changed or not queries.shows(self):
            return
        self._floor = self._find_floor()
        back = np.nan_to_num(affine.invert(self._to_space()))
        self._stale, each, source = False, self._particles, self.image
        share = each["age"] / each["life"]
        pictures = [] if source is None else many.listed(source)
        ids: Any = 0
        shape: Any = complex(_PLAIN_SIZE, _PLAIN_SIZE)
        if pictures:
            if isinstance(source, PxClip):
                index = np.cumsum(source.durations)[:-1].searchsorted(share * source.duration, "right")
            else:
                index = (each["variant"] * len(pictures)).astype(np.intp)
            ids = many.frame_ids(pictures)[index]
            shape = FRAMES.facts["size"][ids]
        factor = np.where(np.isnan(each["size"]), 1, each["size"] / shape.real) * _along(self.size_over_life, share)
        degrees = each["angle"] + each["spin"] * each["age"]
        up = counts_up(self._space.px_row if isinstance(self._space, PxNode2D) else self.px_row)
        if self.face_motion:
            degrees += np.angle(each["velocity"], deg=True) * (-1 if up else 1)
        turn = turns(degrees) * factor
        place, across, down = each["place"], turn * shape.real, turn * 1j * shape.imag
        if up:
            across, down = across.conjugate(), down.conjugate()
        if self._floor is not None:
            back = affine.compose(np.array([1, -1j, 1j * self._floor]), back)
        if (back != affine.IDENTITY).any():
            place = affine.apply(back, place)
            across, down = (back[0] * side.real + back[1] * side.imag for side in (across, down))
        colors = self._shade_table().take((share * (_SHADES - 1) + 0.5).astype(np.intp))
        self._write_pieces(make_pieces(place, across, down, 0.5 + 0.5j, colors, ids), pictures)


def _fly(each: dict[str, Array], dt: Any, gravity: complex, drag: float) -> None:
    """Move particles along the exact solution of v' = gravity - drag * v, so the frame rate changes no path."""
    slight = drag * dt < 1e-6
    glide = np.where(slight, dt, -np.expm1(-drag * dt) / (drag or 1))
    fall = np.where(slight, dt * dt / 2, (dt - glide) / (drag or 1))
    each["place"] += each["velocity"] * glide + gravity * fall
    each["velocity"] *= np.exp(-drag * dt)
    each["velocity"] += gravity * glide
    each["age"] += dt


def _living(each: dict[str, Array]) -> dict[str, Array]:
    alive = each["age"] < each["life"] - 1e-9
    if alive.all():
        return each
    kept = alive.nonzero()[0]
    return {name: values.take(kept) for name, values in each.items()}
