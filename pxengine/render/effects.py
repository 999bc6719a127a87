"""Users' own GLSL: colour effects and vertex deformers.

Their source is compiled as a shader object of its own, so their names can't clash with the engine's and the driver's
line numbers are theirs.
"""

from __future__ import annotations

import re
import reprlib
from typing import Any, ClassVar

import numpy as np

from pxengine.core import check, files
from pxengine.core.color import Color, parse_color
from pxengine.core.errors import PxAssetError, PxError, suggest
from pxengine.core.patterns import regex
from pxengine.gpu import context as gpu
from pxengine.gpu.program import ShaderError, check_shader

Uniform = int | float | tuple[float, ...]

MAX_BYTES = 1 << 20
_NAME = regex(r"(?!gl_|u_|v_)[A-Za-z][A-Za-z0-9_]*")
_GIVEN = ("time", "size", "color", "uv", "canvas_position", "effect", "image_at")
_EFFECT_HEADER = """float time; vec2 size; vec2 canvas_position;
vec4 image_at(vec2 uv);
"""
# Mesa has "0:3(5): error", NVIDIA "0(3) : error", and others "ERROR: 0:3:".
_LOG_LINE = regex(r"(?P<before>warning:\s*)?\d+[:(](?P<line>\d+)\)?(?:\(\d+\))?\s*:\s*(?P<says>.*)", re.I)


class Snippet:
    """A piece of a user's GLSL, and where it came from. Equal `text` means the same program."""

    def __init__(self, stage: str, header: str, source: str, origin: str) -> None:
        self.stage, self.source, self.origin = stage, source, origin
        body = re.sub(r"^[ \t]*#version.*", "", source, flags=re.MULTILINE)
        # Drivers differ on what else they accept, even in comments.
        self.text = f"{header}#line 1\n{body.encode('ascii', 'replace').decode()}\n"

    def check(self) -> None:
        """Compile it alone; an error quotes the user's own line."""
        try:
            check_shader(gpu.current(), self.stage, self.text)
        except ShaderError as error:
            raise self.explain(error) from None

    def explain(self, error: ShaderError) -> PxError:
        lines = self.source.split("\n")
        for match in _LOG_LINE.finditer(error.log):
            if not (match["before"] or re.match(r"(preprocessor )?warning\b", match["says"], re.I)):
                number = min(max(int(match["line"]), 1), len(lines))
                return PxError(f"{self.origin}, line {number}: {match['says']}\n{number:5} | {lines[number - 1]}")
        return PxError(f"{self.origin}: {error.log}")


def _defining(source: Any, function: str, signature: str) -> str:
    text = check.string("source", source).lstrip("\ufeff").replace("\r\n", "\n")
    if not re.search(rf"\b{function}\s*\(", text):
        raise ValueError(f"source must define `{signature}`, not {reprlib.repr(source)}")
    return text


def _uniform(name: str, value: Any) -> Uniform:
    if isinstance(value, str):
        return tuple(channel / 255 for channel in parse_color(value, name))
    if isinstance(value, (tuple, list, np.ndarray)) and np.ndim(value):
        if not 2 <= len(value) <= 4:
            raise ValueError(f"{name} must be a number, 2 to 4 numbers or a colour string, not {reprlib.repr(value)}")
        return tuple(check.coordinate(name, item) for item in value)
    return check.coordinate(name, value)


def _glsl_type(value: Uniform) -> str:
    return f"vec{len(value)}" if isinstance(value, tuple) else "float"


class PxEffect:
    """GLSL that recolours what a node and its subtree draw. Assign it to `node.effect`; nodes may share one.

    `source` defines `vec4 effect(vec4 color, vec2 uv)`: straight-alpha colour in and out, `uv` running from 0 to 1
    across the node's box. It may read `time`, `size` and `canvas_position`, and call `image_at(uv)`.
    Each keyword becomes a uniform: a number is a `float`, 2 to 4 numbers a `vec`, a colour string a `vec4`.
    Read and set them as `effect["name"]`.
    """

    def __init__(self, source: str, /, **parameters: Any) -> None:
        for name in parameters:
            if not _NAME.fullmatch(name) or name in _GIVEN or "__" in name:
                raise ValueError(f"{name!r} can't name a parameter: it is taken, or is no GLSL name")
        self._values = {name: _uniform(name, value) for name, value in parameters.items()}
        self.px_file: Any = None
        self.source = source

    @classmethod
    def load(cls, source: files.Source, /, **parameters: Any) -> PxEffect:
        """An effect from a file of GLSL."""
        file = files.locate(source)
        try:
            text = _defining(files.read_text(file, MAX_BYTES), "effect", "vec4 effect(vec4 color, vec2 uv)")
        except ValueError:
            raise PxAssetError(file, "it doesn't define `vec4 effect(vec4 color, vec2 uv)`") from None
        effect = cls(text, **parameters)
        effect.px_file = file
        effect._snippet.origin = str(file)
        return effect

    @classmethod
    def tint(cls, color: Color = "white", amount: float = 1.0) -> PxEffect:
        """Mixes towards one colour, as for a hit flash. Its parameters are `tint` and `amount`."""
        source = "vec4 effect(vec4 color, vec2 uv) { return vec4(mix(color.rgb, tint.rgb, amount * tint.a), color.a); }"
        return cls(source, tint=[c / 255 for c in parse_color(color)], amount=check.fraction("amount", amount))

    @property
    def source(self) -> str:
        """The GLSL. Nodes that use the effect follow when it is set."""
        return self._snippet.source

    @source.setter
    def source(self, value: str) -> None:
        text = _defining(value, "effect", "vec4 effect(vec4 color, vec2 uv)")
        self.px_reads_time = re.search(r"\btime\b", text) is not None
        header = _EFFECT_HEADER + "".join(
            f"uniform {_glsl_type(given)} {name};\n"
            for name, given in self._values.items()
            if not re.search(rf"^\s*uniform\b[^;]*\b{name}\b", text, re.MULTILINE)
        )
        self._snippet = Snippet("fragment", header, text, str(self.px_file or "effect"))

    @property
    def parameters(self) -> dict[str, Uniform]:
        """A copy of the parameters."""
        return dict(self._values)

    def compile(self) -> None:
        """Raise now the `PxError` that a faulty source would raise when first drawn."""
        self._snippet.check()

    def __getitem__(self, name: str) -> Uniform:
        if name not in self._values:
            raise KeyError(f"the effect has no parameter {name!r}{suggest(name, self._values)}")
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        kind, clean = _glsl_type(self[name]), _uniform(name, value)
        if _glsl_type(clean) != kind:
            raise ValueError(f"{name} is a {kind}, so it can't be {reprlib.repr(value)}")
        self._values[name] = clean


_DEFORM_SIGNATURE = "vec2 deform(vec2 point, vec2 size, float amount, float time)"


class PxDeformer:
    """Bends a node in the vertex shader. Assign it to `node.deformer`; nodes may share one.

    A rect or image is cut into `segments` by `segments` cells; text bends glyph by glyph. `amount` is in pixels,
    `speed` in cycles a second and `phase` in cycles. `"wave"` and `"curl"` are built in.
    """

    _kinds: ClassVar[dict[str, Snippet]] = {}

    def __init__(
        self, kind: str = "wave", *, amount: float = 8.0, speed: float = 1.0, phase: float = 0.0, segments: int = 16
    ) -> None:
        self._kind = check.choice("kind", kind, self._kinds)
        self._segments = check.integer("segments", segments, 1, 256)
        self.amount, self.speed, self.phase = amount, speed, phase

    @classmethod
    def register(cls, kind: str, source: str) -> None:
        """Add a kind. `source` defines `vec2 deform(vec2 point, vec2 size, float amount, float time)`.

        It returns where `point`, in the node's pixels, goes. `time` is in cycles: speed * seconds + phase.
        """
        text = _defining(source, "deform", _DEFORM_SIGNATURE)
        cls._kinds[check.string("kind", kind)] = Snippet("vertex", "", text, f"deformer {kind!r}")

    @property
    def kind(self) -> str:
        """The name that its GLSL is registered under."""
        return self._kind

    @property
    def segments(self) -> int:
        """Cells along each side of a box."""
        return self._segments

    @property
    def amount(self) -> float:
        """How far points move, in pixels."""
        return self._amount

    @amount.setter
    def amount(self, value: float) -> None:
        self._amount = check.coordinate("amount", value)

    @property
    def speed(self) -> float:
        """Cycles a second."""
        return self._speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._speed = check.coordinate("speed", value)

    @property
    def phase(self) -> float:
        """Cycles added to the time."""
        return self._phase

    @phase.setter
    def phase(self, value: float) -> None:
        self._phase = check.coordinate("phase", value)

    @property
    def _snippet(self) -> Snippet:
        return self._kinds[self._kind]


PxDeformer.register(
    "wave",
    f"""{_DEFORM_SIGNATURE} {{
        return point + vec2(0.0, amount * sin(6.2831853 * (point.x / max(size.x, 1e-6) - fract(time))));
    }}""",
)
PxDeformer.register(
    "curl",  # the left edge stays, and the rest bends along an arc that lifts the right edge by about `amount`
    f"""{_DEFORM_SIGNATURE} {{
        float bend = 2.0 * amount * cos(6.2831853 * fract(time)) / max(size.x * size.x, 1e-6);
        float angle = bend * point.x, from_middle = point.y - 0.5 * size.y;
        vec2 spine = abs(angle) < 0.01 ? point.x * vec2(1.0, -0.5 * angle) : vec2(sin(angle), cos(angle) - 1.0) / bend;
        return spine + from_middle * vec2(sin(angle), cos(angle)) + vec2(0.0, 0.5 * size.y);
    }}""",
)
