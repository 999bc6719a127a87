"""Telling the kernel about a class of node, once, when it is defined."""

from __future__ import annotations

from typing import Any

from pxengine.kernel import construction, flags
from pxengine.kernel.schema import NodeClass

_HOOKS = {
    "px_prepare": flags.ON_PREPARE,
    "px_release": flags.ON_RELEASE,
    "px_reparented": flags.ON_REPARENTED,
    "px_adopt": flags.ON_ADOPT,
    "px_lost": flags.ON_LOST,
    "px_check_adoptable": flags.ON_ADOPTABLE,
    "px_theme_changed": flags.ON_THEME,
}
_LAST = ("children", "parent")  # so that a bad value for another keyword leaves other trees as they were


def describe(cls: Any, base: Any) -> NodeClass:
    """`base` is `PxNode2D`."""
    hooks = sum(bit for name, bit in _HOOKS.items() if getattr(cls, name) is not getattr(base, name))
    first = len(cls.px_first)
    turns = {name: turn for turn, name in enumerate((*cls.px_first, "", *_LAST))}
    members = ((name, getattr(cls, name, None)) for name in dir(cls) if not name.startswith(("_", "px_")))
    settable = (name for name, member in members if hasattr(member, "__set__") and getattr(member, "fset", True))
    keywords = {name: turns.get(name, first) for name in settable}
    kinds = [vars(each)["px_makes"] for each in cls.__mro__ if "px_makes" in vars(each)]
    inits = _init_after(cls, construction.init_text), _init_after(cls, construction.init_container)
    return NodeClass(_kind(kinds), hooks, keywords, base.on_update, inits)


def _kind(kinds: list[int]) -> tuple[int, bool, bool]:
    """The first container's kind among those of the bases, else the first; and whether any is an image, and text."""
    return next((kind for kind in kinds if kind >= flags.ROW), kinds[0]), flags.IMAGE in kinds, flags.TEXT in kinds


def _init_after(cls: type, own: Any) -> Any:
    """The `__init__` that comes after one of the kernel's `own`, unless it is `PxNode2D`'s."""
    inits = [vars(each)["__init__"] for each in cls.__mro__ if "__init__" in vars(each)]
    following = inits[inits.index(own) + 1] if own in inits else None
    return None if following is construction.init_node else following


def settable(cls: Any) -> frozenset[str]:
    """The properties of a class of node that can be set, and so are its constructor's keywords."""
    return frozenset(cls.px_class.keywords)
