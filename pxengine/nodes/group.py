"""The group: a subtree that is drawn as one picture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from pxengine.core import check
from pxengine.images.image import ImageLike, PxImage, as_image
from pxengine.kernel import flags, roles
from pxengine.kernel.groups import set_group
from pxengine.nodes.containers import Children, PxStack
from pxengine.nodes.node import PxNode2D
from pxengine.render.groups import GroupOptions

if TYPE_CHECKING:
    from pxengine.nodes.keywords import PxGroupKeywords


def frost(node: PxNode2D, blur: float) -> None:
    """Have any node blur what is behind its box, as a group does; with 0, no longer."""
    set_group(node, GroupOptions(backdrop_blur=blur) if blur else None)


class PxGroup(PxStack):
    """A stack whose subtree is drawn as one live picture, at the screen's own resolution. It takes input as usual.

    Its `opacity`, `blend` and `effect` apply to that picture as a whole, and not to each node in it.
    """

    __slots__ = ()

    if TYPE_CHECKING:

        def __init__(self, /, *nodes: Children, **properties: Unpack[PxGroupKeywords]) -> None: ...

    def px_prepare(self) -> None:
        super().px_prepare()
        set_group(self, GroupOptions())

    def __options(self) -> GroupOptions:
        return roles.attached(self.px_row, flags.GROUPED)  # type: ignore[no-any-return]

    def __change(self, **options: Any) -> None:
        set_group(self, self.__options()._replace(**options))

    @property
    def mask(self) -> PxImage | None:
        """An image, stretched over the box, whose alpha says how much of the picture shows; or None."""
        return self.__options().mask

    @mask.setter
    def mask(self, value: ImageLike | None) -> None:
        self.__change(mask=None if value is None else as_image(value))

    @property
    def blur(self) -> float:
        """Blurs the picture. It is a Gaussian's standard deviation in the group's pixels, as in CSS."""
        return self.__options().blur

    @blur.setter
    def blur(self, value: float) -> None:
        self.__change(blur=check.length("blur", value))

    @property
    def backdrop_blur(self) -> float:
        """Blurs what is behind the box, your own game included, within its `radius` and `mask`. It is as `blur`."""
        return self.__options().backdrop_blur

    @backdrop_blur.setter
    def backdrop_blur(self, value: float) -> None:
        self.__change(backdrop_blur=check.length("backdrop_blur", value))

    @property
    def cache(self) -> bool:
        """Whether to keep the picture, and draw it again only when it moves or something in it changes."""
        return self.__options().cache

    @cache.setter
    def cache(self, value: bool) -> None:
        self.__change(cache=check.flag("cache", value))
