"""Many nodes at once."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from pxengine.core import bulk, check
from pxengine.core.arrays import Array
from pxengine.core.color import pack_many
from pxengine.core.errors import PxError
from pxengine.gpu.layouts import FLIP_X, FLIP_Y
from pxengine.images import many
from pxengine.images.image import ImageLike
from pxengine.kernel import bulk as kernel
from pxengine.kernel import flags, hierarchy
from pxengine.kernel.bulk_motion import write_color, write_opacity, write_transform
from pxengine.kernel.layout import tree_of
from pxengine.kernel.pictures import Picture
from pxengine.kernel.queries import parent_row
from pxengine.nodes import layout
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.snapshot import frozen
from pxengine.nodes.text import PxTextNode
from pxengine.text.content import as_content

MAX_BULK = 1 << 23
_FLOATS = np.dtype(np.float32), np.dtype(np.float64)
_VECTORS = frozenset({"position", "size", "pivot", "anchor", "scale", "color"})
_SCALARS = frozenset({"x", "y", "rotation", "opacity", "visible", "z_index", "flip_x", "flip_y"})


def _is_per_node(name: str, value: Any) -> bool:
    """Whether a keyword holds a value for each node, rather than one for all."""
    if name == "image":
        return many.is_several(value)
    if name not in _VECTORS | _SCALARS or not isinstance(value, (np.ndarray, list, tuple)):
        return False
    nested = len(np.shape(value[:1])) > 1 or (len(value) > 0 and isinstance(value[0], str))
    return nested or name in _SCALARS or (name == "scale" and len(value) != 2)


def lay_out(rows: Array) -> None:
    """Lay out every tree that holds one of some nodes."""
    trees = kernel.trees_of(rows)
    if len(rows) and not trees.all():
        for row in rows[trees == 0].tolist():
            if tree_of(row) is None:  # an earlier one may have been in the same
                layout.run(hierarchy.node_at(parent_row(row) or row))
    elif len(rows) and (trees == trees[0]).all():
        trees = trees[:1]
    for index in np.unique(trees, return_index=True)[1].tolist():
        layout.run(hierarchy.node_at(parent_row(rows[index]) or rows[index]))


class PxNodeArray:
    """A fixed list of nodes whose properties are read and written as numpy arrays.

    Assign one value for all, or one for each. Reading gives a read-only copy; `+=` on the property works.
    """

    __slots__ = (
        "__weakref__",
        "_checked_at",
        "_images",
        "_keep",
        "_rows",
        "_serials",
        "_texts",
        "_themed",
        "_threaded",
    )

    def __init__(self, nodes: Iterable[PxNode2D]) -> None:
        held = list(nodes)
        for node in held:
            if not isinstance(node, PxNode2D):
                raise TypeError(f"nodes must hold only nodes, not {reprlib.repr(node)}")
        self.px_cover(np.array([node.px_row for node in held], np.int32), held)

    def px_cover(self, rows: Array, keep: object) -> None:
        """Stand for some rows. `keep` holds their trees."""
        self._rows, self._keep, self._serials, self._checked_at = rows, keep, kernel.serials(rows), -1
        self._texts, self._images, self._themed, self._threaded = kernel.survey(rows)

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
        count, host = check.integer("count", count, 0, MAX_BULK), parent.px_holder()
        hierarchy.row_of(host)
        for name in properties.keys() & {"name", "parent", "children", "data", "theme", "drag_payload"}:
            raise TypeError(f"{name} can't be given to nodes made in bulk; set it on one, as in array[0].{name}")
        each = {name: properties.pop(name) for name in list(properties) if _is_per_node(name, properties[name])}
        if "image" in each and count:
            properties["image"] = many.pick(each["image"], count)[0][0]
        holder, array = PxNode2D(), cls(())  # it holds them until every value has passed its check
        array.px_cover(kernel.clone(kind(**properties), count, holder), parent)
        for name, value in each.items():
            setattr(array, name, value)
        if type(host).px_adopt is not PxNode2D.px_adopt:  # it is told of each child, as tabs are of their pages
            list(array)
        kernel.hand_over(holder, host)
        return array

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"

    def __iter__(self) -> Iterator[PxNode2D]:
        return iter(hierarchy.nodes_at(self.px_rows().tolist()))

    @overload
    def __getitem__(self, index: int) -> PxNode2D: ...
    @overload
    def __getitem__(self, index: slice | Array | list[int]) -> PxNodeArray: ...
    def __getitem__(self, index: Any) -> PxNode2D | PxNodeArray:
        """One node; or, for a slice, mask or list of indices, an array over those nodes. Others may be destroyed."""
        if isinstance(index, (int, np.integer)):
            index = range(len(self))[index]
            self._check(index)
            return cast(PxNode2D, hierarchy.node_at(self._rows[index]))
        self._check(index)
        part = type(self)(())
        part.px_cover(np.array(self._rows[index]), self._keep)
        return part

    def destroy(self) -> None:
        """Destroy every node that is left; the array is then empty."""
        kernel.destroy(self._rows, self._serials)
        self.px_cover(np.empty(0, np.int32), None)

    def _check(self, which: Any) -> None:
        if (
            self._checked_at != kernel.nodes_freed()
            and (kernel.serials(self._rows[which]) != self._serials[which]).any()
        ):
            raise PxError("a node of this PxNodeArray has been destroyed or dropped; index it to keep the others")

    def px_rows(self) -> Array:
        """The nodes' rows, which must all be alive. Call it after reading a value, as that may run users' code."""
        if self._checked_at != (freed := kernel.nodes_freed()):
            self._check(slice(None))
            self._checked_at = freed
        return self._rows

    def px_image_rows(self, name: str) -> Array:
        if self._images < len(self.px_rows()):
            raise TypeError(f"{name} needs an array that holds only image nodes")
        return self._rows

    def _text_rows(self, name: str) -> Array:
        if self._texts < len(self.px_rows()):
            raise TypeError(f"{name} needs an array that holds only text nodes")
        return self._rows

    def _themed_nodes(self) -> Iterator[tuple[int, Any]]:
        """Widgets and labels, with their indices. Only their own setters overrule a theme."""
        return ((index, self[index]) for index in self._themed)

    def _read(self, name: str) -> Array:
        return frozen(kernel.read(self.px_rows(), name))

    def _pairs(self, name: str, value: Any, *, uniform: bool = False) -> Array:
        return bulk.points(name, value, len(self), uniform=uniform).view(np.float64).reshape(-1, 2)

    def _transform(self, name: str, value: Any) -> None:
        """The kernel reads a float array of the right shape in place. All else is checked and converted first."""
        count, paired, uniform = len(self), name in ("position", "scale"), name == "scale"
        if type(value) is np.ndarray and value.dtype in _FLOATS:
            one_each = value.shape == (count,) and (not paired or (uniform and count != 2))
            fits = one_each or (paired and value.shape == (count, 2))
            if fits and write_transform(self.px_rows(), name, value[:, None] if one_each else value, self._threaded):
                return
        values = self._pairs(name, value, uniform=uniform) if paired else bulk.numbers(name, value, count)[:, None]
        write_transform(self.px_rows(), name, values, self._threaded)

    @property
    def position(self) -> Array:
        """(n, 2)."""
        return self._read("position")

    @position.setter
    def position(self, value: ArrayLike) -> None:
        self._transform("position", value)

    @property
    def x(self) -> Array:
        """(n,)."""
        return self._read("x")

    @x.setter
    def x(self, value: ArrayLike) -> None:
        self._transform("x", value)

    @property
    def y(self) -> Array:
        """(n,)."""
        return self._read("y")

    @y.setter
    def y(self, value: ArrayLike) -> None:
        self._transform("y", value)

    @property
    def rotation(self) -> Array:
        """(n,), in degrees."""
        return self._read("rotation")

    @rotation.setter
    def rotation(self, value: ArrayLike) -> None:
        self._transform("rotation", value)

    @property
    def scale(self) -> Array:
        """(n, 2). It also takes one number, or (n,) of them, for both axes."""
        return self._read("scale")

    @scale.setter
    def scale(self, value: ArrayLike) -> None:
        self._transform("scale", value)

    @property
    def size(self) -> Array:
        """(n, 2)."""
        return self._read("size")

    @size.setter
    def size(self, value: ArrayLike) -> None:
        values = self._pairs("size", value)
        kernel.write_size(self.px_rows(), values)

    @property
    def pivot(self) -> Array:
        """(n, 2)."""
        return self._read("pivot")

    @pivot.setter
    def pivot(self, value: ArrayLike) -> None:
        values = self._pairs("pivot", value)
        kernel.write_pivot(self.px_rows(), values)

    @property
    def anchor(self) -> Array:
        """(n, 2). It sets both anchors."""
        return self._read("anchor")

    @anchor.setter
    def anchor(self, value: ArrayLike) -> None:
        values = self._pairs("anchor", value)
        kernel.write_anchor(self.px_rows(), values)

    @property
    def local_size(self) -> Array:
        """(n, 2), after layout."""
        lay_out(self.px_rows())
        return self._read("local_size")

    @property
    def opacity(self) -> Array:
        """(n,), from 0 to 1."""
        return self._read("opacity")

    @opacity.setter
    def opacity(self, value: ArrayLike) -> None:
        values = bulk.numbers("opacity", value, len(self), 0, 1)
        write_opacity(self.px_rows(), values)

    @property
    def visible(self) -> Array:
        """(n,) bool."""
        return self._read("visible")

    @visible.setter
    def visible(self, value: ArrayLike) -> None:
        values = bulk.numbers("visible", value, len(self))
        kernel.write_visible(self.px_rows(), values)

    @property
    def z_index(self) -> Array:
        """(n,) int."""
        return self._read("z_index")

    @z_index.setter
    def z_index(self, value: ArrayLike) -> None:
        values = bulk.numbers("z_index", value, len(self), -(2**31), 2**31 - 1)
        if (values % 1).any():
            raise ValueError(f"z_index must be whole numbers, not {reprlib.repr(value)}")
        kernel.write_z_index(self.px_rows(), values)

    @property
    def color(self) -> Array:
        """(n, 4) uint8. It also takes (n, 3), one colour in any spelling, or a list of them."""
        colors = kernel.read(self.px_rows(), "color").view(np.uint8).reshape(-1, 4)
        for index, color in kernel.material_colors(self._rows) if self._texts else ():
            colors[index] = color
        for index, node in self._themed_nodes():
            colors[index] = node.color
        return frozen(colors)

    @color.setter
    def color(self, value: ArrayLike) -> None:
        words = np.empty(len(self), np.uint32)
        words[:] = pack_many(value, len(self))
        rows = self.px_rows()
        for index, node in self._themed_nodes():
            node.color = tuple(words[index : index + 1].view(np.uint8).tolist())
        if self._themed:
            rows, words = np.delete(self.px_rows(), self._themed), np.delete(words, self._themed)
        write_color(rows, words)
        if self._texts:
            kernel.override_colors(rows)

    @property
    def image(self) -> Array:
        """(n,) `PxImage` objects, for image nodes. It takes one image, or a list or object array of one each."""
        return frozen(many.as_objects(kernel.read_images(self.px_image_rows("image"))))

    @image.setter
    def image(self, value: ImageLike | Iterable[ImageLike | None] | None) -> None:
        self.px_image_rows("image")
        images, index = many.pick(value, len(self))
        pictures, chosen = [Picture(image) for image in images], index.astype(np.int32)
        kernel.check_pictures(self.px_rows(), pictures, chosen)
        kernel.write_pictures(self.px_rows(), pictures, chosen)

    @property
    def flip_x(self) -> Array:
        """(n,) bool, for image nodes."""
        return frozen(kernel.read_flips(self.px_image_rows("flip_x"), FLIP_X))

    @flip_x.setter
    def flip_x(self, value: ArrayLike) -> None:
        values = bulk.numbers("flip_x", value, len(self))
        kernel.write_flips(self.px_image_rows("flip_x"), FLIP_X, values)

    @property
    def flip_y(self) -> Array:
        """(n,) bool, for image nodes."""
        return frozen(kernel.read_flips(self.px_image_rows("flip_y"), FLIP_Y))

    @flip_y.setter
    def flip_y(self, value: ArrayLike) -> None:
        values = bulk.numbers("flip_y", value, len(self))
        kernel.write_flips(self.px_image_rows("flip_y"), FLIP_Y, values)

    @property
    def text(self) -> tuple[Any, ...]:
        """A string for each text node, or one for all."""
        return tuple(kernel.read_texts(self._text_rows("text")))

    @text.setter
    def text(self, value: str | Iterable[Any]) -> None:
        self._text_rows("text")
        items = value.tolist() if isinstance(value, np.ndarray) else value
        items = [items] * len(self) if isinstance(items, str) else list(items)
        if len(items) != len(self):
            raise ValueError(f"text must be one string or {len(self)} of them, not {len(items)}")
        try:
            "".join(items)  # the quickest proof that all are strings
        except TypeError:
            items = [as_content(item) for item in items]
        for index in kernel.write_texts(self.px_rows(), items):
            cast(PxTextNode, self[index]).reveal = 0

    @property
    def font_size(self) -> Array:
        """(n,), for text nodes."""
        return frozen(kernel.read_font_sizes(self._text_rows("font_size")))

    @font_size.setter
    def font_size(self, value: ArrayLike) -> None:
        sizes = bulk.numbers("font_size", value, len(self), 1e-9, flags.MAX_FONT_SIZE)
        kernel.write_font_sizes(self._text_rows("font_size"), sizes)
        for index, node in self._themed_nodes():
            node.font_size = sizes[index]
