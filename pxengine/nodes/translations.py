"""`load_translations`."""

from __future__ import annotations

from pxengine.core import check
from pxengine.core.files import Source, pinned
from pxengine.kernel import locales
from pxengine.text import catalogues
from pxengine.text.translation import LOADED, Locale


def load_translations(source: Source, *, domain: str | None = None) -> tuple[str, ...]:
    """Read a folder of gettext catalogues, or one of them, for every canvas. Returns the locales that it has.

    They are named as in `pl.po` or `pl/LC_MESSAGES/game.mo`; `domain` picks among the latter. A later source wins over
    an earlier one, and loading one again replaces it. A broken file raises `PxAssetError` and changes nothing.
    """
    file, domain = pinned(source), check.optional(check.string)("domain", domain)
    found = catalogues.read_all(file, domain)
    LOADED[str(file), domain] = file, found
    for tree in locales.trees_with_locales():
        locales.set_locale(tree, Locale(tree.locale.tag))
    return tuple(sorted({tag for tag, _ in found}))
