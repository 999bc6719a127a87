"""The page that shows the atlases."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pxengine.core.arrays import Array
from pxengine.core.vector import Vec2
from pxengine.devtools.inspector import look
from pxengine.fonts.atlas import ATLAS
from pxengine.gpu.pages import DrawnPages, Pages
from pxengine.images.image import PxImage
from pxengine.images.store import FRAMES
from pxengine.nodes.containers import PxColumn, PxRow
from pxengine.nodes.image import PxImageNode
from pxengine.nodes.rect import PxRectNode
from pxengine.ui.label import PxLabel

KINDS = ("Glyphs", "Images", "Own textures")
_EMPTY = ("No glyph has been drawn.", "No image is in the shared pages.", "No image has a texture of its own.")
_CHECKS = np.array([(32, 37, 52), (43, 49, 67)], np.uint16)


class Page(NamedTuple):
    pages: Pages
    layer: int


def picture(page: Page) -> Array:
    """An opaque copy of the part of a page that is in use: a field's channels as they are, images over checks."""
    pixels = page.pages.fetch() if isinstance(page.pages, DrawnPages) else page.pages.layers[page.layer]
    used = pixels.view(np.uint32)[..., 0] != 0
    height, width = (int(used.any(axis=axis).nonzero()[0].max(initial=0)) // 64 * 64 + 64 for axis in (1, 0))
    pixels = pixels[:height, :width]
    if page.pages.fields:
        return pixels[..., :3]
    y, x = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    behind = _CHECKS[(x // 16 + y // 16) % 2] * (255 - pixels[..., 3:]) // 255
    result: Array = np.minimum(pixels[..., :3] + behind, 255).astype(np.uint8)
    return result


class AtlasPage:
    def __init__(self) -> None:
        self._kind = self._index = 0
        self._shown: object = None
        self._own: set[int] = set()  # the textures that this page has made, by id
        self._zoom, self._pan, self._wait = 1.0, Vec2(0.0, 0.0), 0
        self.tools = [look.Tool(name, lambda n=n: self.turn(n, 0), style="tab") for n, name in enumerate(KINDS)]
        self._count = PxLabel(color=look.MUTED)
        back, on = (
            look.Tool(text, lambda s=s: self.turn(self._kind, self._index + s)) for text, s in (("‹", -1), ("›", 1))
        )
        self._pager = PxRow(back, self._count, on, align="center", gap=2)
        self.caption = look.line(style="caption")
        self._well = PxRectNode(size="grow", color=look.WELL, radius=6, clip=True, interactive=True, cursor="size")
        self.image = self._well.add(PxImageNode(dock="center"))
        self._well.on("wheel", self._zoomed)
        self._well.on("drag_start", lambda _: True)
        self._well.on("drag", lambda event: setattr(self, "_pan", self._pan + event.delta))
        self._well.on("double_click", lambda _: self.turn(self._kind, self._index))
        bar = PxRow(PxRow(self.tools, gap=2), self._pager, justify="space-between")
        hint = look.line("Wheel to zoom, drag to pan, double-click to fit.", style="caption", color=look.FAINT)
        self.node = PxColumn(bar, self.caption, self._well, hint, size="grow", align="stretch", padding=12, gap=8)

    def turn(self, kind: int, index: int) -> None:
        self._kind, self._index, self._zoom, self._pan, self._wait = kind, index, 1.0, Vec2(0.0, 0.0), 0
        self.refresh()

    def _pages(self) -> list[Page]:
        stores = ([ATLAS.pages], [FRAMES.pages], list(FRAMES.textures.values()))[self._kind]
        self._own &= {id(pages) for pages in FRAMES.textures.values()}
        return [Page(each, layer) for each in stores if id(each) not in self._own for layer in range(len(each.layers))]

    def refresh(self) -> None:
        pages = self._pages()
        for kind, tool in enumerate(self.tools):
            tool.checked = kind == self._kind
        self._pager.visible, self.image.visible = len(pages) > 1, bool(pages)
        if not pages:
            self.caption.text = _EMPTY[self._kind]
            return
        self._index %= len(pages)
        page = pages[self._index]
        self._count.text = f"{self._index + 1} / {len(pages)}"
        state, self._wait = (id(page.pages), page.layer, page.pages.version), self._wait - 1
        if state != self._shown and self._wait <= 0:
            self._shown, self._wait = state, 5  # a page that changes every frame is slow to copy
            image = PxImage(picture(page), filter="nearest", mipmaps=True)
            image.px_bitmap.alone = True  # or the copy would land in the page that it shows
            self.image.image = image
            self._own.add(id(FRAMES.textures[int(image.px_id and FRAMES.texture_of[image.px_id])]))
        total = sum(each.pages.width * each.pages.height * 4 for each in pages)
        used = look.size_text(*self.image.image.size) if self.image.image else ""
        side = look.size_text(page.pages.width, page.pages.height)
        self.caption.text = f"Page of {side}, showing {used}  ·  {look.bytes_text(total)} in all"

    def place(self) -> None:
        if (image := self.image.image) is not None:
            room = self._well.local_size
            self.image.scale = min(room.x / image.width, room.y / image.height) * self._zoom
            self.image.position = self._pan

    def _zoomed(self, event: Any) -> bool:
        zoom = min(max(self._zoom * 1.25 ** min(max(event.dy, -20), 20), 1.0), 64.0)
        about = event.local - self._well.local_size / 2
        self._pan = about + (self._pan - about) * (zoom / self._zoom) if zoom > 1 else Vec2(0.0, 0.0)
        self._zoom = zoom
        return True
