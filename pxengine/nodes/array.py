"""Many nodes at once."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, cast, overload

import numpy as np

from pxengine.core import bulk, check
from pxengine.core.arrays import Array, Marks, Rows, expand, gather
from pxengine.core.color import pack_many
from pxengine.core.errors import PxError
from pxengine.images import many
from pxengine.images.image import ImageLike
from pxengine.images.store import FRAMES
from pxengine.nodes import cloning, frames, handle, labels, layout, spaces, store
from pxengine.nodes.columns import Column
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.snapshot import frozen
from pxengine.nodes.store import TABLES, state
from pxengine.nodes.text import MAX_FONT_SIZE, PxTextNode
from pxengine.nodes.tree import FOREST
from pxengine.render import tables as t
from pxengine.text.holder import as_content
from pxengine.text.material import MATERIALS

MAX_BULK = 1 << 23


def _tight(rows: Array) -> Rows:
    consecutive = len(rows) and (np.diff(rows) == 1).all()
    return slice(int(rows[0]), int(rows[-1]) + 1) if consecutive else rows


def _differ(old: Array, new: Array) -> Array:
    if old.dtype == np.complex128:  # numpy compares floats several at a time, but not complex numbers
        old, new = (old.view(float) != new.view(float)).view(np.uint16), np.zeros((), np.uint16)
    result: Array = old != new
    return result


class PxNodeArray:
    """A fixed list of nodes whose properties are read and written as numpy arrays.

    Assign one value for all, or one for each. Reading gives a read-only copy; `+=` on the property works.
    """

    __slots__ = (
        "__weakref__",
        "_count",
        "_generations",
        "_has_text",
        "_keep",
        "_labels",
        "_releases",
        "_rows",
        "_themed",
    )

    def __init__(self, nodes: Iterable[PxNode2D]) -> None:
        held = list(nodes)
        for node in held:
            if not isinstance(node, PxNode2D):
                raise TypeError(f"nodes must hold only nodes, not {reprlib.repr(node)}")
        self._cover(np.array([operator.index(node._row) for node in held], np.intp), held)

    def _cover(self, rows: Array, keep: object) -> None:
        self._rows, self._count, self._keep = _tight(rows), len(rows), keep
        self._generations, self._releases = state.generation[rows], state.releases
        slots = labels.label.array[rows]
        self._labels: Rows | None = _tight(slots.astype(np.intp)) if slots.all() else None
        self._has_text = bool(slots.any())
        self._themed = (store.flags.array[self._rows] & store.THEMED).nonzero()[0]

    @classmethod
    def rects(cls, parent: PxNode2D, count: int, **properties: Any) -> PxNodeArray:
        """Add `count` rects to `parent`, with no Python object for each. Keywords are those of `PxRectNode`."""
        return cls._make(PxRectNode, parent, count, properties)

    @classmethod
    def images(
        cls, parent: PxNode2D, count: int, image: ImageLike | Iterable[ImageLike], **properties: Any
    ) -> PxNodeArray:
        """Add `count` sprites to `parent`, showing one image or one each. Keywords are those of `PxImageNode`."""
        return cls._make(PxImageNode, parent, count, {"image": image, **properties})

    @classmethod
    def _make(cls, kind: type[PxRectNode], parent: PxNode2D, count: int, properties: dict[str, Any]) -> PxNodeArray:
        if not isinstance(parent, PxNode2D):
            raise TypeError(f"parent must be a node, not {reprlib.repr(parent)}")
        count, host = check.integer("count", count, 0, MAX_BULK), parent._holder()
        parent_row = operator.index(host._row)
        for name in properties.keys() & {"name", "parent", "children", "data", "theme", "drag_payload"}:
            raise TypeError(f"{name} can't be given to nodes made in bulk; set it on one, as in array[0].{name}")
        each = {name: properties.pop(name) for name in list(properties) if cloning.is_per_node(name, properties[name])}
        if "image" in each and count:
            properties["image"] = many.pick(each["image"], count)[0][0]
        model = kind(**properties)
        holder = PxNode2D()  # until every value has passed its check
        array = cls(())
        if count:
            FOREST.sync()
            rows = store.NODES.claim_block(count)
            cloning.clone(model, rows)
            FOREST.plant_block(rows, holder._row)
            array._cover(expand(rows), parent)
        for name, value in each.items():
            setattr(array, name, value)
        if count:
            if type(host)._adopt is not handle.Handle._adopt:  # it is told of each child, as tabs are of their pages
                list(array)
            FOREST.move_children(holder._row, parent_row, rows)
            for child in (holder._held or {}).values():  # a setter may have needed handles
                host._adopt(child)
        return array

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._count}>"

    def __iter__(self) -> Iterator[PxNode2D]:
        return iter([handle.node_at(row) for row in expand(self._live()).tolist()])

    @overload
    def __getitem__(self, index: int) -> PxNode2D: ...
    @overload
    def __getitem__(self, index: slice | Array | list[int]) -> PxNodeArray: ...
    def __getitem__(self, index: Any) -> PxNode2D | PxNodeArray:
        """One node; or, for a slice, mask or list of indices, an array over those nodes. Others may be destroyed."""
        rows = self._rows
        if isinstance(index, (int, np.integer)):
            row = int((range(rows.start, rows.stop) if isinstance(rows, slice) else rows)[index])
            self._check(row, self._generations[index])
            return handle.node_at(row)
        self._check(chosen := expand(rows)[index], self._generations[index])
        part = type(self)(())
        part._cover(chosen, self._keep)
        return part

    def destroy(self) -> None:
        """Destroy every node that is left; the array is then empty."""
        FOREST.sync()
        for node in self[state.generation[self._rows] == self._generations]:
            node.destroy()
        self._cover(np.empty(0, np.intp), None)

    def _check(self, rows: Rows | int, generations: Any) -> None:
        if self._releases != state.releases:
            FOREST.sync()
            if (state.generation[rows] != generations).any():
                raise PxError("a node of this PxNodeArray has been destroyed or dropped; index it to keep the others")

    def _live(self) -> Rows:
        if self._releases != state.releases:
            self._check(self._rows, self._generations)
            self._releases = state.releases
        return self._rows

    def _label_rows(self, name: str) -> Rows:
        self._live()
        if self._labels is None:
            raise TypeError(f"{name} needs an array that holds only text nodes")
        return self._labels

    def _themed_nodes(self) -> Iterator[tuple[int, Any]]:
        """Widgets and labels, with their indices. Only their own setters overrule a theme."""
        return ((index, self[index]) for index in self._themed.tolist())

    def _write(self, column: Column, values: Array, dirty: Marks, rows: Rows | None = None) -> None:
        rows = self._live() if rows is None else rows
        if not dirty.holds_all(rows):
            dirty.array[rows] |= _differ(column.array[rows], values)
        column.array[rows] = values

    def _pairs(self, column: Column) -> Array:
        return frozen(gather(column.xy, self._live()))

    @property
    def position(self) -> Array:
        """(n, 2)."""
        return self._pairs(store.position)

    @position.setter
    def position(self, value: Any) -> None:
        self._write(store.position, bulk.points("position", value, self._count), store.moved)

    @property
    def x(self) -> Array:
        """(n,)."""
        return frozen(store.position.array[self._live()].real)

    @x.setter
    def x(self, value: Any) -> None:
        x = bulk.numbers("x", value, self._count)
        self._write(store.position, x + 1j * store.position.array[self._live()].imag, store.moved)

    @property
    def y(self) -> Array:
        """(n,)."""
        return frozen(store.position.array[self._live()].imag)

    @y.setter
    def y(self, value: Any) -> None:
        y = bulk.numbers("y", value, self._count)
        self._write(store.position, store.position.array[self._live()].real + 1j * y, store.moved)

    @property
    def rotation(self) -> Array:
        """(n,), in degrees."""
        return frozen(store.rotation.array[self._live()])

    @rotation.setter
    def rotation(self, value: Any) -> None:
        self._write(store.rotation, bulk.numbers("rotation", value, self._count), store.moved)

    @property
    def scale(self) -> Array:
        """(n, 2). It also takes one number, or (n,) of them, for both axes."""
        return self._pairs(store.scale)

    @scale.setter
    def scale(self, value: Any) -> None:
        rows = self._live()
        if isinstance(value, np.ndarray) and value.shape == (self._count,) != (2,) and store.moved.holds_all(rows):
            store.scale.xy[rows, 0] = store.scale.xy[rows, 1] = bulk.numbers("scale", value, self._count)
        else:
            self._write(store.scale, bulk.points("scale", value, self._count, uniform=True), store.moved)

    @property
    def size(self) -> Array:
        """(n, 2)."""
        return self._pairs(store.size)

    @size.setter
    def size(self, value: Any) -> None:
        self._write(store.size, bulk.points("size", value, self._count), store.resized)
        if (modes := store.mode.array[self._rows]).any():  # "fit" or "grow" would come back at a size of 0
            self._write(store.mode, modes & (store.DOCKED | store.ARRANGES), store.resized)

    @property
    def pivot(self) -> Array:
        """(n, 2)."""
        return self._pairs(store.pivot)

    @pivot.setter
    def pivot(self, value: Any) -> None:
        self._write(store.pivot, bulk.points("pivot", value, self._count), store.resized)

    @property
    def anchor(self) -> Array:
        """(n, 2). It sets both anchors."""
        return self._pairs(store.anchor_min)

    @anchor.setter
    def anchor(self, value: Any) -> None:
        values = bulk.points("anchor", value, self._count)
        self._write(store.anchor_min, values, store.resized)
        self._write(store.anchor_max, values, store.resized)

    @property
    def local_size(self) -> Array:
        """(n, 2), after layout."""
        layout.run()
        return self._pairs(store.local_size)

    @property
    def opacity(self) -> Array:
        """(n,), from 0 to 1."""
        return frozen(store.opacity.array[self._live()])

    @opacity.setter
    def opacity(self, value: Any) -> None:
        values, rows = bulk.numbers("opacity", value, self._count, 0, 1), self._live()
        store.moved.array[rows] |= (values != store.opacity.array[rows]) & (spaces.space.array[rows] != 0)
        self._write(store.opacity, values, TABLES.motion.marks)
        TABLES.motion.data["opacity"][rows] = values

    def _reorder(self, column: Column, values: Array) -> None:
        rows = self._live()
        if (column.array[rows] != values).any():
            column.array[rows] = values
            state.order_version += 1

    @property
    def visible(self) -> Array:
        """(n,) bool."""
        return frozen(~store.hidden.array[self._live()])

    @visible.setter
    def visible(self, value: Any) -> None:
        self._reorder(store.hidden, bulk.numbers("visible", value, self._count) == 0)

    @property
    def z_index(self) -> Array:
        """(n,) int."""
        return frozen(store.z_index.array[self._live()])

    @z_index.setter
    def z_index(self, value: Any) -> None:
        values = bulk.numbers("z_index", value, self._count, -(2**31), 2**31 - 1)
        if (values % 1).any():
            raise ValueError(f"z_index must be whole numbers, not {reprlib.repr(value)}")
        self._reorder(store.z_index, values)

    @property
    def color(self) -> Array:
        """(n, 4) uint8. It also takes (n, 3), one colour in any spelling, or a list of them."""
        rows = self._live()
        words = TABLES.motion.data["color"][rows]
        if self._has_text:
            boxes = TABLES.boxes.data[rows]
            material = np.where(boxes["flags"] & (t.IS_TEXT | t.OWN_COLOR) == t.IS_TEXT, boxes["style"], 0)
            words = np.where(material, MATERIALS.data["colors"][material, 0], words)
        colors = np.array(words).view(np.uint8).reshape(-1, 4)
        for index, node in self._themed_nodes():
            colors[index] = node.color
        return frozen(colors)

    @color.setter
    def color(self, value: Any) -> None:
        words, rows = pack_many(value, self._count), self._live()
        if len(self._themed):
            words = np.full(self._count, words, np.uint32)
            for index, node in self._themed_nodes():
                node.color = tuple(words[index : index + 1].view(np.uint8).tolist())
                words[index] = TABLES.motion.data["color"][node._row]
        colors, flags = TABLES.motion.data["color"], TABLES.boxes.data["flags"]
        TABLES.motion.marks.array[rows] |= colors[rows] != words
        colors[rows] = words
        if self._has_text:
            TABLES.boxes.marks.array[rows] |= flags[rows] & t.OWN_COLOR == 0
            flags[rows] |= t.OWN_COLOR

    def _image_rows(self, name: str) -> Array:
        rows = expand(self._live())
        frames.require_images(name, rows)
        return rows

    @property
    def image(self) -> Array:
        """(n,) `PxImage` objects, for image nodes. It takes one image, or a list or object array of one each."""
        return frozen(store.image.array[self._image_rows("image")])

    @image.setter
    def image(self, value: Any) -> None:
        rows = self._image_rows("image")
        images, index = many.pick(value, self._count)
        ids = many.frame_ids(images)[index]
        frames.check_borders(rows, FRAMES.facts["size"][ids])
        frames.show(rows, many.as_objects(images)[index], ids)

    @property
    def flip_x(self) -> Array:
        """(n,) bool, for image nodes."""
        return frozen(TABLES.boxes.data["flags"][self._image_rows("flip_x")] & t.FLIP_X != 0)

    @flip_x.setter
    def flip_x(self, value: Any) -> None:
        frames.flip(self._image_rows("flip_x"), t.FLIP_X, bulk.numbers("flip_x", value, self._count) != 0)

    @property
    def flip_y(self) -> Array:
        """(n,) bool, for image nodes."""
        return frozen(TABLES.boxes.data["flags"][self._image_rows("flip_y")] & t.FLIP_Y != 0)

    @flip_y.setter
    def flip_y(self, value: Any) -> None:
        frames.flip(self._image_rows("flip_y"), t.FLIP_Y, bulk.numbers("flip_y", value, self._count) != 0)

    @property
    def text(self) -> tuple[Any, ...]:
        """A string for each text node, or one for all."""
        return tuple(labels.text.array[self._label_rows("text")].tolist())

    @text.setter
    def text(self, value: str | Iterable[Any]) -> None:
        slots = self._label_rows("text")
        items = value.tolist() if isinstance(value, np.ndarray) else value
        items = [items] * self._count if isinstance(items, str) else list(items)
        if len(items) != self._count:
            raise ValueError(f"text must be one string or {self._count} of them, not {len(items)}")
        try:
            "".join(items)  # the quickest proof that all are strings
        except TypeError:
            items = [as_content(item) for item in items]
        texts = np.fromiter(items, object, self._count)
        if labels.typing.array[slots].any():
            for i in labels.typing.array[slots].nonzero()[0].tolist():
                cast(PxTextNode, self[i]).text = items[i]
        self._write(labels.text, texts, labels.retext, slots)

    @property
    def font_size(self) -> Array:
        """(n,), for text nodes."""
        return frozen(labels.font_size.array[self._label_rows("font_size")])

    @font_size.setter
    def font_size(self, value: Any) -> None:
        sizes = bulk.numbers("font_size", value, self._count, 1e-9, MAX_FONT_SIZE)
        self._write(labels.font_size, sizes, labels.rezoom, self._label_rows("font_size"))
        for index, node in self._themed_nodes():
            node.font_size = sizes[index]
