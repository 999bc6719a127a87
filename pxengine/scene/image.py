"""Images."""

from __future__ import annotations

from typing import Any

from pxengine.core import check
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.images.store import FRAMES
from pxengine.render import tables as t
from pxengine.render.box_style import FITS, BoxStyle, image_style
from pxengine.scene import store
from pxengine.scene.geometry import write_pair
from pxengine.scene.rect import PxRectNode, Styled
from pxengine.scene.store import TABLES, state


class PxImageNode(PxRectNode):
    """A picture: a `PxImage`, a frame of a sheet, a path, a Pillow image or an array.

    It takes the picture's size on an axis where it is given none, keeping the proportions if the other is given.
    Corners, border, shadow and fill masks work as on a rect, and `color` tints it.
    """

    __slots__ = ("_fit", "_nine_slice")

    uv_repeat = Styled(BoxStyle.uv_repeat)
    uv_scroll = Styled(BoxStyle.uv_scroll)
    alpha_cutoff = Styled(BoxStyle.alpha_cutoff)

    def __init__(self, image: ImageLike | None = None, **properties: Any) -> None:
        self.image = image
        super().__init__(**properties)

    def _bind(self, row: int) -> None:
        super()._bind(row)
        self._fit: str | None = None
        self._nine_slice: tuple[float, float, float, float] | None = None

    def _prepare(self) -> None:
        super()._prepare()
        TABLES.sources[self._row] = (0, 0, t.F_BOXES | t.F_IMAGES, t.ONE_BOX, 0)

    @property
    def image(self) -> PxImage | None:
        """What is shown; None shows nothing."""
        return store.image.flat[self._row]  # type: ignore[no-any-return]

    @image.setter
    def image(self, value: ImageLike | None) -> None:
        self._show(None if value is None else as_image(value), self._fit, self._nine_slice)

    @property
    def fit(self) -> str:
        """`stretch`, `contain`, `cover`, `tile` or `nine-slice`. The default is the last if there are borders."""
        return self._fit or ("nine-slice" if self.nine_slice else "stretch")

    @fit.setter
    def fit(self, value: str | None) -> None:
        self._show(self.image, None if value is None else check.choice("fit", value, FITS), self._nine_slice)

    @property
    def nine_slice(self) -> tuple[float, float, float, float] | None:
        """Borders that don't stretch: one number, or (left, top, right, bottom). The default is the image's own."""
        return self._nine_slice or (self.image.nine_slice if self.image else None)

    @nine_slice.setter
    def nine_slice(self, value: Any) -> None:
        self._show(self.image, self._fit, None if value is None else check.four("nine_slice", value, 0))

    @property
    def flip_x(self) -> bool:
        """Whether the picture is mirrored left to right within its box."""
        return bool(state.box_words[self._row * 8 + store.FLAGS_WORD] & t.FLIP_X)

    @flip_x.setter
    def flip_x(self, value: bool) -> None:
        store.set_box_flags(self._row, t.FLIP_X, t.FLIP_X * check.flag("flip_x", value))

    @property
    def flip_y(self) -> bool:
        """Whether the picture is mirrored top to bottom within its box."""
        return bool(state.box_words[self._row * 8 + store.FLAGS_WORD] & t.FLIP_Y)

    @flip_y.setter
    def flip_y(self, value: bool) -> None:
        store.set_box_flags(self._row, t.FLIP_Y, t.FLIP_Y * check.flag("flip_y", value))

    def _show(self, image: PxImage | None, fit: str | None, borders: tuple[float, float, float, float] | None) -> None:
        row, frame = self._row, image._id if image else 0
        values = image_style(image, fit, borders) if image else {}
        self._restyle({name: BoxStyle._fields[name].default for name in ("fit", "texel_size", "slices")} | values)
        self._fit, self._nine_slice = fit, borders
        keeps_aspect = values.get("fit") not in ("tile", "nine-slice")
        if keeps_aspect != bool(store.flags.flat[row] & store.KEEPS_ASPECT):
            store.set_flag(row, store.KEEPS_ASPECT, keeps_aspect)
            store.resized.flags[row] = 1
        write_pair(store.content, row, image.size if image else (0.0, 0.0), store.resized, row)
        previous = state.motion_words[row * 8 + store.FRAME_WORD]
        if frame != previous:
            if not (frame and previous) or FRAMES.texture_of[frame] != FRAMES.texture_of[previous]:
                TABLES.sources["count"][row] = bool(frame)
                TABLES.version += 1
            state.motion_words[row * 8 + store.FRAME_WORD] = frame
            TABLES.motion.marks.flags[row] = 1
        store.image.flat[row] = image
