"""One `Context` for each GL context: it owns the GL objects made in it, and counts them and their traffic."""

from __future__ import annotations

import ctypes
import random
import re
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import numpy as np

from pxengine.core.errors import PxError
from pxengine.gpu import platform, system
from pxengine.gpu.functions import Functions, Loader

T = TypeVar("T")

_PER_CONTEXT = ("VertexArrays", "Framebuffers")  # these die with their context; the rest may be shared with others
_LOST = "the OpenGL context was lost when the graphics driver reset; open a new window, and attach the canvas to it"
_contexts: dict[Hashable, Context] = {}


class _Lent(threading.local):
    """The context that a host has said is current, while it draws."""

    handle: Hashable = None
    loader: Loader


_lent = _Lent()


def is_software(renderer: str) -> bool:
    return any(word in renderer.lower() for word in ("llvmpipe", "softpipe", "software", "swiftshader", "basic render"))


class Context:
    """The engine's view of one GL context. `native` is pyglet's object for it, or None if another library made it."""

    def __init__(self, handle: Hashable, loader: Loader, native: Any) -> None:
        self.gl: Any = Functions(loader)
        self.handle, self.native = handle, native
        gl, self._scratch = self.gl, (ctypes.c_int * 4)()
        self.renderer, version = (self._string(name) for name in (gl.GL_RENDERER, gl.GL_VERSION))
        numbers = re.match(r"(\d+)\.(\d+)", version)  # OpenGL ES puts its name first
        self.version = (int(numbers[1]), int(numbers[2])) if numbers else (0, 0)
        if self.version < (3, 3):
            raise platform.no_opengl(f"the current context is {version or 'unusable'} on {self.renderer}", native)
        self._check_not_lost()
        self.software = is_software(self.renderer)
        self.legacy = bool(self.get(gl.GL_CONTEXT_PROFILE_MASK) & gl.GL_CONTEXT_COMPATIBILITY_PROFILE_BIT)
        self.max_texture_size = self.get(gl.GL_MAX_TEXTURE_SIZE)
        self.max_target_size = min(self.max_texture_size, *self.get4(gl.GL_MAX_VIEWPORT_DIMS)[:2])
        self.max_layers = self.get(gl.GL_MAX_ARRAY_TEXTURE_LAYERS)
        self.draw_calls = self.quads = self.bytes_uploaded = 0  # running totals
        self.target: Any = None  # the `Framebuffer` of the innermost `bound` block
        self._thread = threading.current_thread()  # not its number, which a later thread may be given
        self._objects: set[tuple[str, int]] = set()
        self._doomed: list[tuple[str, int]] = []
        self._mirrors: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
        self._vertex_array = self._index_buffer = self._indexed_quads = 0
        self._gone = False
        if native is None:
            # No library says when it destroys a context, and the next often gets the same handle. So leave a mark.
            self._mark = self.create("Samplers", self), float(random.SystemRandom().randrange(2000, 1 << 20))
            gl.glSamplerParameterf(self._mark[0], gl.GL_TEXTURE_MAX_LOD, self._mark[1])

    def _string(self, name: int) -> str:
        return str((self.gl.glGetString(name) or b"").decode(errors="replace"))

    def _check_not_lost(self) -> None:
        if self.version >= (4, 5) and self.gl.glGetGraphicsResetStatus():
            self._gone = True
            platform.forget_if_hidden(self.native)
            raise PxError(_LOST)

    def _is_the_same(self) -> bool:
        """Whether the context that now has our handle, and is current, is the one that this was made for."""
        if self.closed:
            return False
        self._check_not_lost()
        if self.native is None:
            gl, (sampler, mark), found = self.gl, self._mark, (ctypes.c_float * 1)()
            if gl.glIsSampler(sampler):
                gl.glGetSamplerParameterfv(sampler, gl.GL_TEXTURE_MAX_LOD, found)
            # Samplers are shared with other contexts, and vertex arrays are not.
            self._gone = found[0] != mark or (self._vertex_array != 0 and not gl.glIsVertexArray(self._vertex_array))
        return not self._gone

    def get(self, name: int) -> int:
        """An integer of GL state."""
        self.gl.glGetIntegerv(name, self._scratch)
        return int(self._scratch[0])

    def get4(self, name: int) -> list[int]:
        """Four integers of GL state."""
        self.gl.glGetIntegerv(name, self._scratch)
        return self._scratch[:]

    def get_all(self, names: tuple[int, ...]) -> list[int]:
        """Several integers of GL state."""
        query, scratch, values = self.gl.glGetIntegerv, self._scratch, []
        for name in names:
            query(name, scratch)
            values.append(scratch[0])
        return values

    def check_memory(self, size: int) -> None:
        """Call after allocating `size` bytes."""
        if self.gl.glGetError() == self.gl.GL_OUT_OF_MEMORY:
            raise PxError(f"{self.renderer} has no room for another {size:,} bytes; use fewer or smaller pictures")

    @property
    def closed(self) -> bool:
        return self._gone or (self.native is not None and self.native.canvas is None)

    @property
    def is_current(self) -> bool:
        return self.handle == (_lent.handle or system.current_handle()) and self._is_the_same()

    @property
    def within_reach(self) -> bool:
        """Whether `activated` would work."""
        if platform.forked():
            return False
        if self.native is None:
            return self.is_current
        return not self.closed and self._thread is threading.current_thread()

    def activated(self) -> AbstractContextManager[None]:
        """Make this context current for a while. Another library's must be current already: it may be destroyed."""
        platform.refuse_if_forked()
        if self.is_current:
            return nullcontext()
        if self.closed:
            raise PxError("the window whose OpenGL context this was made in has been closed")
        if self.native is None:
            raise PxError("the OpenGL context that this was made in is not current; make it so, or make this anew")
        if not self.within_reach:
            raise platform.wrong_thread()
        return _switched(self.native)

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
            out = (ctypes.c_uint * 1)()
            getattr(self.gl, "glGen" + kind)(1, out)
            name = out[0]
        self._objects.add((kind, name))
        weakref.finalize(owner, self._doomed.append, (kind, name)).atexit = False
        return name

    def owns(self, kind: str, name: int) -> bool:
        return (kind, name) in self._objects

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
            getattr(self.gl, "glDelete" + kind)(1, (ctypes.c_uint * 1)(name))

    def object_counts(self) -> Counter[str]:
        """How many GL objects of each kind the engine holds here."""
        return Counter(kind for kind, _ in self._objects)

    def draw_quads(self, first: int, count: int) -> None:
        """One draw call with no attributes: vertex `gl_VertexID` is corner `& 3` of quad `>> 2`.

        Corner bit 0 is right and bit 1 is bottom. Indexing beats instancing for so small a mesh, on GPUs and llvmpipe.
        """
        self._bind_indices(first + count)
        self.gl.glDrawElements(self.gl.GL_TRIANGLES, count * 6, self.gl.GL_UNSIGNED_INT, first * 24)
        self.draw_calls += 1
        self.quads += count

    def draw_spans(self, spans: list[tuple[int, int]]) -> None:
        """As `draw_quads`, and in one call too, for the quads from each first up to its stop."""
        if len(spans) == 1:
            self.draw_quads(spans[0][0], spans[0][1] - spans[0][0])
            return
        gl, counts = self.gl, [6 * (stop - first) for first, stop in spans]
        offsets = (ctypes.c_void_p * len(spans))(*(24 * first for first, _ in spans))
        self._bind_indices(spans[-1][1])
        gl.glMultiDrawElements(
            gl.GL_TRIANGLES, (ctypes.c_int * len(spans))(*counts), gl.GL_UNSIGNED_INT, offsets, len(spans)
        )
        self.draw_calls += 1
        self.quads += sum(counts) // 6

    def draw_nothing(self) -> None:
        """A triangle with no area, which makes the driver finish compiling the program in use."""
        self._bind_indices(1)
        self.gl.glDrawElements(self.gl.GL_TRIANGLES, 3, self.gl.GL_UNSIGNED_INT, 8)

    def _bind_indices(self, quads: int) -> None:
        gl = self.gl
        if not self._vertex_array:
            self._vertex_array, self._index_buffer = self.create("VertexArrays", self), self.create("Buffers", self)
        gl.glBindVertexArray(self._vertex_array)
        if quads > self._indexed_quads:
            self._indexed_quads = max(1024, quads * 3 // 2)
            corners = np.array([0, 1, 2, 2, 1, 3], np.uint32)
            indices = np.arange(0, 4 * self._indexed_quads, 4, dtype=np.uint32)[:, None] + corners
            gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._index_buffer)
            gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices.ctypes.data, gl.GL_STATIC_DRAW)
            self.check_memory(indices.nbytes)
            self.bytes_uploaded += indices.nbytes

    def finish(self) -> None:
        """Wait until the GPU has done all that it was given."""
        self.gl.glFinish()

    def _bury_closed(self) -> None:
        """Forget closed contexts, and delete what they left behind in an object space shared with this one."""
        for other in [c for c in _contexts.values() if c.closed]:
            del _contexts[other.handle]
            if other.native and self.native and other.native.object_space is self.native.object_space:
                for kind, name in other._objects:
                    if kind not in _PER_CONTEXT:
                        self._delete(kind, name)


def current() -> Context:
    """The current context, whoever made it. If there is none, a hidden one is made current."""
    platform.refuse_if_forked()
    handle = _lent.handle or system.current_handle()
    if handle is None:
        platform.use_hidden_window()
        handle = system.current_handle()
    context = _contexts.get(handle)
    if context is None or not context._is_the_same():
        context = Context(handle, _lent.loader if _lent.handle else system.address, platform.pyglet_context(handle))
        context._bury_closed()
        _contexts[handle] = context
    context.collect()
    return context


def hidden() -> Context:
    """The engine's own context, which belongs to no visible window. The current one stays current."""
    platform.refuse_if_forked()
    with _switched(None):
        return current()


@contextmanager
def lent(handle: Hashable, loader: Loader) -> Iterator[None]:
    """For a while, take a host's word for which context is current, and for where its functions are."""
    before = vars(_lent).copy()
    _lent.handle, _lent.loader = handle, loader
    try:
        yield
    finally:
        _lent.handle = None
        vars(_lent).update(before)


@contextmanager
def _switched(native: Any) -> Iterator[None]:
    with lent(None, system.address), platform.switched(native):
        yield
