"""One `Context` for each GL context: it owns the GL objects made in it, and counts them and their traffic."""

from __future__ import annotations

import ctypes
import sys
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from pxengine.core.errors import PxError
from pxengine.gpu import platform

T = TypeVar("T")

_PER_CONTEXT = ("VertexArrays", "Framebuffers")  # these die with their context; the rest may be shared with others
_contexts: dict[Any, Context] = {}


class _Unchecked:
    """GL functions without pyglet's error check and argument conversion, which cost more than the calls themselves.

    Only for calls that can't fail and take ints or ctypes arrays. These are copies: the host's keep their checks.
    """

    def __init__(self, gl: Any) -> None:
        self._gl = gl

    def __getattr__(self, name: str) -> Any:
        function: Any = getattr(self._gl, name)
        foreign = isinstance(function, ctypes._CFuncPtr)  # type: ignore[attr-defined]
        if foreign and sys.platform != "win32":
            function = ctypes.PYFUNCTYPE(function.restype)(ctypes.cast(function, ctypes.c_void_p).value or 0)
            function.argtypes = None
        setattr(self, name, function)
        return function


class Context:
    """The engine's view of a pyglet context. `gl` is the `pyglet.gl` module, and `quick` its unchecked twin."""

    def __init__(self, gl: Any) -> None:
        self.gl, self.native = gl, gl.current_context
        self.quick: Any = _Unchecked(gl)
        self._constants: dict[tuple[str, ...], list[int]] = {}
        self.renderer, version = (self._string(name) for name in (gl.GL_RENDERER, gl.GL_VERSION))
        if not self.native.get_info().have_version(3, 3) or "OpenGL ES" in version:
            raise platform.no_opengl(f"the current context is {version} on {self.renderer}")
        self._scratch = (ctypes.c_int * 4)()
        self.max_texture_size = self.get(gl.GL_MAX_TEXTURE_SIZE)
        self.max_layers = self.get(gl.GL_MAX_ARRAY_TEXTURE_LAYERS)
        self.draw_calls = self.quads = self.bytes_uploaded = 0  # running totals
        self._thread = threading.current_thread()  # not its number, which a later thread may be given
        self._objects: set[tuple[str, int]] = set()
        self._doomed: list[tuple[str, int]] = []
        self._mirrors: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
        self._vertex_array = self._index_buffer = self._indexed_quads = 0

    def _string(self, name: int) -> str:
        return (ctypes.cast(self.gl.glGetString(name), ctypes.c_char_p).value or b"").decode(errors="replace")

    def get(self, name: int) -> int:
        """An integer of GL state."""
        self.quick.glGetIntegerv(name, self._scratch)
        return int(self._scratch[0])

    def get4(self, name: int) -> list[int]:
        """Four integers of GL state."""
        self.quick.glGetIntegerv(name, self._scratch)
        return self._scratch[:]

    def constants(self, names: tuple[str, ...]) -> list[int]:
        """The values of GL constants."""
        if names not in self._constants:
            self._constants[names] = [getattr(self.gl, name) for name in names]
        return self._constants[names]

    def get_all(self, names: tuple[str, ...]) -> list[int]:
        """Several integers of GL state, by the names of their constants."""
        query, scratch, values = self.quick.glGetIntegerv, self._scratch, []
        for name in self.constants(names):
            query(name, scratch)
            values.append(scratch[0])
        return values

    @property
    def closed(self) -> bool:
        return self.native.canvas is None

    @property
    def on_its_thread(self) -> bool:
        return self._thread is threading.current_thread() and not platform.forked()

    @contextmanager
    def activated(self) -> Iterator[None]:
        """Make this context current for a while."""
        platform.refuse_if_forked()
        if self.closed:
            raise PxError("the window whose OpenGL context this was made in has been closed")
        if not self.on_its_thread:
            raise platform.wrong_thread()
        before = self.gl.current_context
        if before is self.native:
            yield
            return
        self.native.set_current()
        try:
            yield
        finally:
            if before is not None and before.canvas is not None:
                before.set_current()

    def mirror(self, source: Any, make: Callable[[], T]) -> T:
        """This context's counterpart of `source`, made on first use and dropped with `source`.

        The counterpart must not refer to `source`, or neither would ever go.
        """
        found: T | None = self._mirrors.get(source)
        if found is None:
            found = self._mirrors[source] = make()
        return found

    def create(self, kind: str, owner: object) -> int:
        """A GL name of `kind` (`"Textures"`, `"Program"`...), deleted at a safe point after `owner` is gone."""
        if kind == "Program":
            name = int(self.gl.glCreateProgram())
        else:
            out = ctypes.c_uint()
            getattr(self.gl, "glGen" + kind)(1, out)
            name = out.value
        self._objects.add((kind, name))
        weakref.finalize(owner, self._doomed.append, (kind, name)).atexit = False
        return name

    def collect(self) -> None:
        """Delete the objects whose owners are gone."""
        while self._doomed:
            item = self._doomed.pop()
            self._objects.discard(item)
            self._delete(*item)

    def _delete(self, kind: str, name: int) -> None:
        if kind == "Program":
            self.gl.glDeleteProgram(name)
        else:
            getattr(self.gl, "glDelete" + kind)(1, ctypes.c_uint(name))

    def object_counts(self) -> Counter[str]:
        """How many GL objects of each kind the engine holds here."""
        return Counter(kind for kind, _ in self._objects)

    def draw_quads(self, first: int, count: int) -> None:
        """One draw call with no attributes: vertex `gl_VertexID` is corner `& 3` of quad `>> 2`.

        Corner bit 0 is right and bit 1 is bottom. Indexing beats instancing for so small a mesh, on GPUs and llvmpipe.
        """
        gl = self.gl
        if not self._vertex_array:
            self._vertex_array, self._index_buffer = self.create("VertexArrays", self), self.create("Buffers", self)
        self.quick.glBindVertexArray(self._vertex_array)
        if first + count > self._indexed_quads:
            self._indexed_quads = max(1024, (first + count) * 3 // 2)
            corners = np.array([0, 1, 2, 2, 1, 3], np.uint32)
            indices = np.arange(0, 4 * self._indexed_quads, 4, dtype=np.uint32)[:, None] + corners
            gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._index_buffer)
            gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices.ctypes.data, gl.GL_STATIC_DRAW)
            self.bytes_uploaded += indices.nbytes
        gl.glDrawElements(gl.GL_TRIANGLES, count * 6, gl.GL_UNSIGNED_INT, first * 24)
        self.draw_calls += 1
        self.quads += count

    def finish(self) -> None:
        """Wait until the GPU has done all that it was given."""
        self.gl.glFinish()

    def _bury_closed(self) -> None:
        """Forget closed contexts, and delete what they left behind in an object space shared with this one."""
        for other in [c for c in _contexts.values() if c.closed]:
            del _contexts[other.native]
            if other.native.object_space is self.native.object_space:
                for kind, name in other._objects:
                    if kind not in _PER_CONTEXT:
                        self._delete(kind, name)


def current() -> Context:
    """The current context; a hidden one is made if there is none."""
    gl = platform.load_gl()
    if gl.current_context is None or gl.current_context.canvas is None:
        platform.use_hidden_window()
    context = _contexts.get(gl.current_context)
    if context is None:
        if not gl.glGetString(gl.GL_VERSION):
            raise platform.wrong_thread()
        context = _contexts[gl.current_context] = Context(gl)
        context._bury_closed()
    if not context.on_its_thread:
        raise platform.wrong_thread()
    context.collect()
    return context
