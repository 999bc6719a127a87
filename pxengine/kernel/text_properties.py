"""The properties of text nodes that games set on every frame, and the way to the rest."""

from __future__ import annotations

import weakref
from functools import partial
from typing import Any, Final

import cython

from pxengine.gpu.layouts import OWN_COLOR
from pxengine.kernel.appearance import color_to
from pxengine.kernel.flags import MAX_FONT_SIZE, STALE_BOX
from pxengine.kernel.labels import apply_style, box_width, edit_label, follow_locale
from pxengine.kernel.marks import mark_stale
from pxengine.kernel.schema import Handle, Label, Record
from pxengine.kernel.store import STORE, live, tree_at
from pxengine.kernel.values import color_word, positive, rgba
from pxengine.text.content import as_content
from pxengine.text.style import TextStyle, shared_style
from pxengine.text.translation import has_message, translated

_styles: Final[dict[Any, Any]] = {}  # weak references, by the keywords that made each


@cython.ccall
def label_of(handle: Handle) -> Label:
    label = live(handle).label
    if label is None:
        raise TypeError(f"{handle!r} is not a text node")
    return label


def get_text(handle: Handle, /) -> Any:
    """A string, or a tuple of `PxSpan`. A string is plain text unless `markup` is on.

    What `tr` gave reads as it shows, in the canvas's locale.
    """
    label = label_of(handle)
    return shown_text(handle.px_record) if label.translated else label.text


@cython.cfunc
def shown_text(node: Record) -> Any:
    label, tree = node.label, tree_at(node.row)
    if label is None:
        return None
    if label.translated and tree is not None:
        follow_locale(tree, node, label)
    return label.text


def set_text(handle: Handle, value: Any, /) -> None:
    if set_content(handle, value) and label_of(handle).reveal_speed:
        handle.reveal = 0  # type: ignore[attr-defined]


@cython.cfunc
def set_content(handle: Handle, value: Any) -> bool:
    """Returns whether that changed it."""
    content = value if type(value) is str else as_content(value)
    label = label_of(handle)
    return rewrite(handle.px_record, label, content)


@cython.cfunc
def rewrite(node: Record, label: Label, content: Any) -> bool:
    old = label.text
    translates: bool = type(content) is not str and has_message(content)
    if translates:
        content = translated(content, label.locale)
    # Equal strings may show differently: a bound one is never markup.
    if translates == label.translated and (old is content or (old == content and type(old) is type(content))):
        return False
    label.text, label.translated = content, translates
    edit_label(node, label, True)
    return True


def get_font_size(handle: Handle, /) -> float:
    """The em, in pixels; 16 at first."""
    return label_of(handle).font_size


def set_font_size(handle: Handle, value: Any, /) -> None:
    size, label = positive("font_size", value, MAX_FONT_SIZE), label_of(handle)
    zoom_to(handle.px_record, label, size)


@cython.cfunc
def zoom_to(node: Record, label: Label, size: float) -> None:
    if size != label.font_size:
        label.font_size = size
        edit_label(node, label, False)


def get_color(handle: Handle, /) -> Any:
    """The fill; white at first. On a node with a shared material, setting it overrides that for this node."""
    label, node = label_of(handle), handle.px_record
    return rgba(STORE.color[node.row]) if label.paint is None or node.box_flags & OWN_COLOR else label.paint.color


def set_color(handle: Handle, value: Any, /) -> None:
    word, label = color_word("color", value), label_of(handle)
    color_to(handle.px_record.row, word)
    if label.paint is not None:
        alone = label.owns_paint and not label.borrows_paint
        override_color(handle.px_record, not alone)
        if alone:
            label.paint.color = rgba(word)


@cython.cfunc
def override_color(node: Record, on: bool) -> None:
    """Say whether a label's own colour wins over its material's."""
    if on != (node.box_flags & OWN_COLOR != 0):
        node.box_flags ^= OWN_COLOR
        mark_stale(node.row, STALE_BOX)


@cython.ccall
def style_for(options: dict[str, Any]) -> Any:
    """The shared `TextStyle` with these options. Keywords that were seen before are not checked again."""
    parts: list[Any] = []
    for name, value in options.items():
        parts.append(name)
        parts.append(tuple(value) if name == "font" and type(value) is list else value)
        parts.append(type(value))  # True equals 1, but only one of them may be allowed
    key = tuple(parts)
    try:
        known = _styles.get(key)
    except TypeError:  # a dict or a list among them
        return shared_style(TextStyle(**options))
    style: Any = None if known is None else known()
    if style is None:
        style = shared_style(TextStyle(**options))
        _styles[key] = weakref.ref(style, partial(_styles.pop, key))
    return style


def text_style(handle: Handle) -> Any:
    return label_of(handle).own_style


@cython.ccall
def restyle_text(handle: Handle, style: Any) -> None:
    label = label_of(handle)
    label.own_style = style
    apply_style(handle.px_record, label)


def use_material(handle: Handle, material: Any, owned: bool, borrowed: bool) -> None:
    """Paint a label with a material, or with None just its colour. One that is `borrowed` leaves it its colour."""
    slot: int = 0 if material is None else material.px_slot
    label, node = label_of(handle), handle.px_record
    override_color(node, borrowed)
    mark_stale(node.row, STALE_BOX)
    label.material, label.owns_paint, label.borrows_paint, label.paint = slot, owned, borrowed, material


def text_box(handle: Handle) -> Any:
    """What the text was last set in; infinite on an axis where it measures itself."""
    label = label_of(handle)
    return box_width(label), label.room[1]
