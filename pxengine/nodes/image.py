"""Images."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core import check
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.images.store import FRAMES
from pxengine.nodes import frames, store
from pxengine.nodes.geometry import read_pair, write_pair
from pxengine.nodes.rect import PxRectNode, Styled
from pxengine.nodes.store import TABLES, state
from pxengine.render import tables as t
from pxengine.render.box_style import FITS, BoxStyle, image_style

Borders = tuple[float, float, float, float]
_UNFITTED = {name: BoxStyle.px_fields[name].default for name in ("fit", "texel_size", "slices")}


class PxImageNode(PxRectNode):
    """A picture: a `PxImage`, a frame of a sheet, a path, a Pillow image or an array.

    It takes the picture's size on an axis where it is given none, keeping the proportions if the other is given.
    Corners, border, shadow and fill masks work as on a rect, and `color` tints it.
    """

    __slots__ = ("_animator",)

    uv_repeat = Styled(BoxStyle.uv_repeat)
    uv_scroll = Styled(BoxStyle.uv_scroll)
    alpha_cutoff = Styled(BoxStyle.alpha_cutoff)

    def __init__(self, image: ImageLike | None = None, **properties: Any) -> None:
        self.image = image
        super().__init__(**properties)

    def _bind(self, row: int) -> None:
        super()._bind(row)
        self._animator: object = None  # held here so that its handlers last as long as the node, and no longer

    def _release(self) -> None:
        super()._release()
        self._animator = None

    def _prepare(self) -> None:
        super()._prepare()
        TABLES.sources[self._row] = (0, 0, t.F_BOXES | t.F_IMAGES, t.ONE_BOX, 0)
        frames.options.flat[self._row] = frames.IS_IMAGE

    def _set_options(self, mask: int, bits: int) -> None:
        frames.options.flat[self._row] = frames.options.flat[self._row] & ~mask | bits

    @property
    def _fit(self) -> str | None:
        number: int = frames.options.flat[self._row] & frames.FIT
        return FITS[number - 1] if number else None

    @property
    def _nine_slice(self) -> Borders | None:
        if not frames.options.flat[self._row] & frames.OWN_BORDERS:
            return None
        slot = store.extra.flat[self._row]
        low, high = read_pair(frames.borders_low, slot), read_pair(frames.borders_high, slot)
        return low.x, low.y, high.x, high.y

    def _blend_changed(self) -> None:
        as_stored = self.blend in ("premultiplied", "opaque")
        self._set_options(frames.AS_STORED, frames.AS_STORED * as_stored)
        self._show(self.image, self._fit, self._nine_slice)

    @property
    def image(self) -> PxImage | None:
        """What is shown; None shows nothing."""
        return store.image.flat[self._row]  # type: ignore[no-any-return]

    @image.setter
    def image(self, value: ImageLike | None) -> None:
        self._show(None if value is None else as_image(value), self._fit, self._nine_slice)

    @property
    def filter(self) -> str | None:
        """The picture's filter, `linear` or `nearest`; None if there is no picture. Another picture brings its own."""
        return self.image.filter if self.image else None

    @filter.setter
    def filter(self, value: str | None) -> None:
        if value is None:
            return
        if self.image is None:
            raise ValueError(f"filter {value!r} needs an image; for an animation, give the filter to the sheet")
        self.image = self.image.with_filter(value)

    @property
    def fit(self) -> str:
        """`stretch`, `contain`, `cover`, `tile` or `nine-slice`. The default is the last if there are borders."""
        return self._fit or ("nine-slice" if self.nine_slice else "stretch")

    @fit.setter
    def fit(self, value: str | None) -> None:
        self._show(self.image, None if value is None else check.choice("fit", value, FITS), self._nine_slice)

    @property
    def nine_slice(self) -> Borders | None:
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
        self._follow_pivot()

    @property
    def flip_y(self) -> bool:
        """Whether the picture is mirrored top to bottom within its box."""
        return bool(state.box_words[self._row * 8 + store.FLAGS_WORD] & t.FLIP_Y)

    @flip_y.setter
    def flip_y(self, value: bool) -> None:
        store.set_box_flags(self._row, t.FLIP_Y, t.FLIP_Y * check.flag("flip_y", value))
        self._follow_pivot()

    @property
    def use_frame_pivot(self) -> bool:
        """Whether `pivot` follows that of each frame shown, mirrored by the flips. A frame with none leaves it be."""
        return bool(frames.options.flat[self._row] & frames.FRAME_PIVOT)

    @use_frame_pivot.setter
    def use_frame_pivot(self, value: bool) -> None:
        self._set_options(frames.FRAME_PIVOT, frames.FRAME_PIVOT * check.flag("use_frame_pivot", value))
        self._follow_pivot()

    def _follow_pivot(self) -> None:
        if frames.options.flat[self._row] & frames.FRAME_PIVOT:
            frames.follow_pivots(np.array([self._row]))

    def _show(self, image: PxImage | None, fit: str | None, borders: Borders | None) -> None:
        row = self._row
        drawn = image.px_as_stored() if image and frames.options.flat[row] & frames.AS_STORED else image
        values = image_style(drawn, fit, borders) if drawn else {}
        if values or store.box_style.flat[row] is not None:
            self._restyle(_UNFITTED | values)
        chosen = (FITS.index(fit) + 1 if fit else 0) | (frames.OWN_BORDERS if borders else 0)
        self._set_options(frames.FIT | frames.OWN_BORDERS, chosen)
        if borders:
            slot = store.extra_slot(row)
            frames.borders_low.array[slot], frames.borders_high.array[slot] = (
                complex(*borders[:2]),
                complex(*borders[2:]),
            )
        keeps_aspect = values.get("fit") not in ("tile", "nine-slice")
        if keeps_aspect != bool(store.flags.flat[row] & store.KEEPS_ASPECT):
            store.set_flag(row, store.KEEPS_ASPECT, keeps_aspect)
            store.resized.flags[row] = 1
        write_pair(store.content, row, image.size if image else (0.0, 0.0), store.resized, row)
        frame, previous = drawn.px_id if drawn else 0, state.motion_words[row * 8 + store.FRAME_WORD]
        if frame != previous:
            if not (frame and previous) or FRAMES.texture_of[frame] != FRAMES.texture_of[previous]:
                TABLES.sources["count"][row] = bool(frame)
                TABLES.version += 1
            state.motion_words[row * 8 + store.FRAME_WORD] = frame
            TABLES.motion.marks.flags[row] = 1
        store.image.flat[row] = image
        self._follow_pivot()
