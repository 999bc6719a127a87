"""What a widget is, in a player's terms."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from pxengine.nodes.node import PxNode2D
from pxengine.nodes.text import PxTextNode
from pxengine.render.text_block import PxTextBlock


class PxDescription(NamedTuple):
    """What a widget is and shows, as a screen reader would put it."""

    role: str
    """Its kind, in ARIA's words: `"button"`, `"checkbox"`, `"slider"`, `"textbox"`, `"dialog"` and so on."""
    name: str
    """The words that a player knows it by, without markup; or an empty string."""
    value: Any
    """What it is set to, or None."""
    states: frozenset[str]
    """Such as `checked`, `focused` and `disabled`."""


def plain_words(text: Any, markup: bool = False, **names: Any) -> str:
    """A string or spans as they read. `names` are the `fonts` and `images` that markup may refer to."""
    if isinstance(text, str) and not (markup and getattr(text, "markup", True)):
        return str(text)
    return PxTextBlock(text, markup=markup, **names).plain_text


def words_of(node: PxTextNode) -> str:
    return plain_words(node.text, node.markup, fonts=node.fonts, images=node.images)


def label_before(node: PxNode2D) -> str:
    """The words of the text that comes just before a node among its siblings, as a form's labels do."""
    siblings = () if node.parent is None else node.parent.children
    before = [each for each in siblings[: siblings.index(node)] if each.visible] if node in siblings else []
    return words_of(before[-1]) if before and isinstance(before[-1], PxTextNode) else ""


def outline(top: PxNode2D) -> Iterator[tuple[int, PxNode2D, PxDescription]]:
    """What shows under a node, in reading order: each widget, and each text that none stands for, with its depth."""
    pending: list[tuple[PxNode2D, int, tuple[Any, ...]]] = [(top, 0, ())]
    while pending:
        node, depth, said = pending.pop()
        if not node.visible:
            continue
        found: PxDescription | None = None
        if hasattr(node, "default_role"):
            found = node.describe()  # type: ignore[attr-defined]
        elif isinstance(node, PxTextNode) and (words := words_of(node)).strip() and words not in said:
            found = PxDescription("text", words, None, frozenset())
        if found is not None and (found.name or found.role != "group"):
            yield depth, node, found
            depth, said = depth + 1, (found.name, str(found.value))
        if found is None or found.role != "textbox":  # its value has all of its text
            children = PxNode2D.children.fget(node)
            if not hasattr(node, "padding") and hasattr(
                node.parent, "visible_range"
            ):  # a list reuses rows in any order
                children = tuple(sorted(children, key=lambda row: row.y))
            pending += ((child, depth, said) for child in reversed(children))
