"""The pixels of an offscreen target, as a bitmap that frames can show."""

from __future__ import annotations

from pxengine.core.arrays import Array
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.gpu.pages import DrawnPages
from pxengine.images.bitmap import Bitmap, Box
from pxengine.images.store import FRAMES, Placement


class DrawnBitmap(Bitmap):
    """A copy of a framebuffer, so a target can show its own last picture. Its context must be current to make one."""

    __slots__ = ("_copies",)

    def __init__(self, source: Framebuffer) -> None:
        pages = DrawnPages(source.width, source.height, source)
        super().__init__(pages.layers[0], premultiplied=True)
        self._copies = {False: (pages, FRAMES.adopt(pages))}  # by whether they have mipmaps
        pages.capture()

    @property
    def pixels(self) -> Array:
        return self._copies[False][0].fetch()

    def capture(self) -> None:
        """Follow the framebuffer, which has been drawn into."""
        for pages, _ in self._copies.values():
            pages.capture()

    def detach(self) -> None:
        """Keep the last picture, and let go of the framebuffer."""
        for pages, _ in self._copies.values():
            pages.fetch()
            pages.source = None

    def place(self, box: Box, mipmaps: bool, raw: bool = False) -> tuple[Placement, int, int]:
        if mipmaps not in self._copies:
            pages = DrawnPages(*self.size, self._copies[False][0].source, mipmaps=True)
            pages.layers[0][:] = self.pixels
            self._copies[mipmaps] = pages, FRAMES.adopt(pages)
        return self._copies[mipmaps][1], box[0], box[1]

    def write(self, box: Box, pixels: Array) -> None:
        raise ValueError("the image of a PxOffscreen can't be updated; draw into the target instead")
