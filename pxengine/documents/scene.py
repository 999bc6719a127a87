"""`PxScene` and `load_scene`."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.resources.abc import Traversable
from typing import Any, Self, TypeVar

from pxengine.core import check
from pxengine.core.errors import suggest
from pxengine.core.files import Source, pinned
from pxengine.documents import build, kinds, patch
from pxengine.documents.bindings import Binder
from pxengine.documents.document import Document
from pxengine.documents.reload import jobs
from pxengine.documents.reload.sources import Loaded
from pxengine.documents.reload.watch import PxWatch
from pxengine.documents.specs import Spec
from pxengine.nodes.bindings import Binding
from pxengine.nodes.events import EVENTS
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.subclasses import settable

KindT = TypeVar("KindT", bound=type[PxNode2D])
Handler = Callable[..., object]


class PxScene(PxNode2D):
    """The node that `load_scene` returns. It fills its parent unless the file says otherwise.

    `scene["name"]` is the first node with that name, and `scene["a/b"]` is `b` inside `a`; where `find` gives None,
    it raises a `KeyError` with the nearest names.
    """

    __iter__ = None  # it is indexed by name, not a sequence

    def __init__(self, source: Source, values: Any = None, *, watch: bool = False) -> None:
        watch = check.flag("watch", watch)
        self._file, self._values, self._loaded = pinned(source), values, Loaded()
        self._connections: list[tuple[str, str, Handler]] = []
        self._bindings: list[Binding] = []
        self.px_spec = Spec(PxNode2D, ("scene",))
        self.px_spec.node = self
        self._watch: PxWatch | None = None
        self._read(try_effects=False)
        if watch:
            self._watch = PxWatch(self, jobs.of_scene)

    @staticmethod
    def register(kind: KindT, name: str | None = None) -> KindT:
        """Let files use your own node class as a `type`, by `name` or else the class's. It is a decorator too."""
        if not (isinstance(kind, type) and issubclass(kind, PxNode2D)):
            raise TypeError(f"kind must be a subclass of PxNode2D, not {reprlib.repr(kind)}")
        name = kind.__name__ if name is None else check.string("name", name)
        if name in kinds.RESERVED:
            raise ValueError(f"{name!r} is a built-in type; give yours another name: PxScene.register(cls, name)")
        kinds.registered[name] = kind
        return kind

    @property
    def file(self) -> Traversable:
        """The scene file."""
        return self._file

    @property
    def watch(self) -> PxWatch | None:
        """What reloads the scene when its files are saved, if it was loaded with `watch=True`; else None."""
        return self._watch

    def __getitem__(self, name: str) -> Any:
        try:
            return build.named(self, check.string("name", name))
        except KeyError:
            for spec in self.px_spec.walk():
                if isinstance(dialog := spec.node, kinds.OPENING) and dialog.is_open:
                    with suppress(KeyError):
                        return (
                            dialog if name == dialog.name else build.named(dialog, name.removeprefix(f"{dialog.name}/"))
                        )
            raise

    def __contains__(self, name: str) -> bool:
        try:
            return self[name] is not None
        except KeyError:
            return False

    def bind(self, values: Any = ..., **properties: Callable[[], object] | None) -> Self:
        """Make the file's `bind` entries follow a mapping or an object, now and on every `canvas.update`.

        A key that it lacks raises `PxAssetError`. None goes back to the file's `[preview]` values. Keywords bind the
        scene's own properties, as on any node.
        """
        if values is not ...:
            former, self._bindings = (
                self._bindings,
                self._binder(self._document, values, self._preview).bind(self.px_spec),
            )
            self._values = values
            _end(former)
        return super().bind(**properties)

    def _binder(self, document: Document, values: Any, preview: Any) -> Binder:
        return Binder(document, self._file, (preview or None) if values is None else values, previewing=values is None)

    def connect(self, name: str, /, **handlers: Handler) -> None:
        """Give handlers to the node with that name, and to any that takes its place in a reload.

        Each keyword is a property that takes a function, such as `on_click`, or an event, such as `pointer_enter`.
        """
        node = self[name]
        known = [*EVENTS, *sorted(settable(type(node)))]
        for what, handler in handlers.items():
            if not callable(handler):
                raise TypeError(f"{what} must be callable, not {reprlib.repr(handler)}")
            if what not in known:
                raise ValueError(f"{node!r} has no event or property {what!r}{suggest(what, known)}")
        for what, handler in handlers.items():
            _connect(node, what, handler)
            self._connections.append((name, what, handler))

    def reload(self) -> None:
        """Read the file again, and change only what differs from the last reading.

        If the file is broken it raises `PxAssetError` and changes nothing.
        """
        self._read(try_effects=True)

    def _read(self, *, try_effects: bool) -> None:
        with self._loaded.recording():
            document = Document(self._file)
            builder = build.Builder(document, self._loaded)
            spec = builder.build()
            _end(self._binder(document, self._values, builder.preview).bind(spec))  # a trial
            if try_effects:  # that takes OpenGL, which a first load does without
                for effect, place in {s.values.get("effect"): s.places.get("effect") for s in spec.walk()}.items():
                    if effect is not None and place is not None:
                        with document.at(place):
                            jobs.try_effect(effect)
        before = {name: self[name] for name, _, _ in self._connections if name in self}
        _end(self._bindings)
        patch.merge(self.px_spec, spec)
        self._document, self.px_spec, self._preview = document, spec, builder.preview
        for each, name, target in build.links(spec):
            with suppress(KeyError, ValueError):  # the game has taken that node away
                setattr(each.node, name, self[target])
        self._bindings = self._binder(document, self._values, self._preview).bind(spec, self._bindings)
        for name, what, handler in self._connections:
            if name in self and self[name] is not before.get(name):
                _connect(self[name], what, handler)

    def px_release(self) -> None:
        super().px_release()
        self._bindings, self._connections, self._values = [], [], None
        if self._watch is not None:
            self._watch.stop()


def _connect(node: PxNode2D, what: str, handler: Handler) -> None:
    if what in EVENTS:
        node.on(what, handler)
    elif what in settable(type(node)):
        setattr(node, what, handler)


def _end(bindings: Iterable[Binding]) -> None:
    for binding in bindings:
        binding.end()


def load_scene(source: Source, values: Any = None, *, watch: bool = False) -> PxScene:
    """Read a scene file, and return its node.

    `values` is a mapping or an object for the file's `bind` entries to follow. With `watch`, the scene reloads
    whenever it or a file that it uses is saved. A file that can't be used raises `PxAssetError`.
    """
    return PxScene(source, values, watch=watch)
