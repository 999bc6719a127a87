"""`PxMeshView`: an image node whose texture is drawn when a run first needs it, in whichever context that is."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from pxengine.core import check
from pxengine.core.field import Field
from pxengine.gpu.context import Context
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.gpu.pages import DrawnPages, Pages
from pxengine.gpu.solid import Solid, multisampled
from pxengine.images.bitmap import Bitmap, Box, Cut
from pxengine.images.image import PxImage
from pxengine.images.store import FRAMES, Placement
from pxengine.kernel import flags, pictures, queries, roles
from pxengine.nodes import layout
from pxengine.nodes.events import PxEvent
from pxengine.nodes.rect import PxRectNode
from pxengine.world.meshes import drawing
from pxengine.world.meshes.mesh import PxMesh, checked_mesh
from pxengine.world.meshes.parts import PxMeshLight, checked_light, rotation

if TYPE_CHECKING:
    from pxengine.world.keywords import PxMeshViewKeywords

MAX_SIDE = 2048  # texels; up to that, the picture has two to a device pixel
_OWN_SIZE = 96  # pixels a side, where layout gives it none
_DISTANCE = 4.0  # from the eye to the middle of the mesh, in its radii
_DEGREES_PER_PIXEL = 0.75


def _zoom(name: str, value: Any) -> float:
    return check.positive(name, value, 1e6)


class PxMeshView(PxRectNode):
    """A mesh in the 2D interface, centred in the box and as large as fits however it turns. `color` tints it.

    It is 96 pixels a side unless it is given a size. The mesh is drawn again only when something has changed.
    """

    __slots__ = ("__pages", "px_values")
    px_makes = flags.IMAGE

    mesh = Field[PxMesh | None](None, check.optional(checked_mesh), "The model, or None.")
    yaw = Field[float](0.0, check.coordinate, "Degrees that the mesh is turned about its own y; its front goes right.")
    pitch = Field[float](0.0, check.coordinate, "Degrees that its top then leans towards you.")
    roll = Field[float](0.0, check.coordinate, "Degrees that it is then turned anticlockwise on the screen.")
    zoom = Field[float](1.0, _zoom, "How much larger than fits it is shown. The box cuts off the rest.")
    light = Field[PxMeshLight](PxMeshLight(), checked_light, "For it, x is to the right, y up and z towards you.")
    draggable = Field[bool](
        False, check.flag, "Whether dragging changes `yaw` and `pitch`. True makes it `interactive`."
    )

    def __init__(self, mesh: PxMesh | None = None, **properties: Unpack[PxMeshViewKeywords]) -> None:
        self.mesh = mesh
        super().__init__(**properties)  # type: ignore[misc]

    def px_prepare(self) -> None:
        super().px_prepare()
        self.px_values: dict[str, Any] = {}
        pictures.set_fit(self, "cover")
        self.__resize(2, 2)
        roles.set_role(self.px_row, flags.PREPARES_LAST, True)

    def px_release(self) -> None:
        super().px_release()
        self.px_values, self.__pages = {}, _MeshPages(2, 2)

    def px_field_changed(self, name: str) -> None:
        if name == "draggable" and self.draggable:
            self.interactive = True

    def on_event(self, event: PxEvent) -> bool | None:
        """Turns a `draggable` one, so call this from your own."""
        if not self.draggable or event.target is not self or event.type not in ("drag_start", "drag"):
            return False
        if event.type == "drag":
            self.cancel_tweens("yaw", "pitch")
            self.yaw += event.delta.x * _DEGREES_PER_PIXEL
            self.pitch = min(max(self.pitch + event.delta.y * _DEGREES_PER_PIXEL, -90), 90)
        return True

    def px_before_draw(self, canvas: Any) -> None:
        if not queries.shows(self):
            return
        layout.run(self)
        (across, down, _), (width, height) = queries.transform(self.px_row, "canvas"), queries.local_size(self)
        scale = max(abs(across), abs(down)) * canvas.px_pixel_ratio()
        scale = min(scale, MAX_SIDE / 2 / max(width, height, 1e-9))
        size = 2 * max(round(width * scale), 1), 2 * max(round(height * scale), 1)
        if size != (self.__pages.width, self.__pages.height):
            self.__resize(*size)
        pose = _Pose(self.mesh, self.yaw, self.pitch, self.roll, self.zoom, self.light)
        if pose != self.__pages.pose:
            self.__pages.pose = pose
            self.__pages.touch(0, 0, 0, *size)  # which `needs_draw` and cached groups see

    def __resize(self, width: int, height: int) -> None:
        """The frame is always a square of the same logical size, trimmed to the box, so layout never hears of this."""
        self.__pages, side = _MeshPages(width, height), max(width, height)
        offset = (side - width) // 2, (side - height) // 2
        cut = Cut((0, 0, width, height), (side, side), offset, scale=side / _OWN_SIZE)
        pictures.set_image(self, PxImage.px_frame(_MeshBitmap(self.__pages), cut, "linear", False))


class _Pose(NamedTuple):
    mesh: PxMesh | None = None
    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    zoom: float = 1.0
    light: PxMeshLight = PxMeshLight()


class _MeshPages(Pages):
    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self.add()
        self.pose = _Pose()

    def bind(self, context: Context, unit: int) -> None:
        context.mirror(self, partial(_Picture, context)).drawn(self).bind(context, unit)


class _MeshBitmap(Bitmap):
    __slots__ = ("_placement",)

    def __init__(self, pages: Pages) -> None:
        super().__init__(pages.layers[0], premultiplied=True)
        self._placement = FRAMES.adopt(pages)

    def place(self, box: Box, mipmaps: bool, raw: bool = False) -> tuple[Placement, int, int]:
        return self._placement, 0, 0


class _Picture:
    """What one context has drawn for a view."""

    def __init__(self, context: Context) -> None:
        self._context, self._version, self._columns = context, -1, drawing.new_columns(1)
        self._copy: DrawnPages | None = None

    def drawn(self, pages: _MeshPages) -> DrawnPages:
        if self._copy is None or self._version != pages.version:
            context, size = self._context, (pages.width, pages.height)
            with multisampled(context, *size) as (state, samples):
                self._copy = self._copy or DrawnPages(*size, Framebuffer(context, *size))
                if (mesh := pages.pose.mesh) is not None:
                    self._draw(state, mesh, pages.pose, size)
                assert self._copy.source is not None
                self._copy.source.copy_from(samples, (0, 0), size)
                self._copy.capture()
            self._version = pages.version
        return self._copy

    def _draw(self, state: Solid, mesh: PxMesh, pose: _Pose, size: tuple[int, int]) -> None:
        axes = rotation(2, pose.roll) @ rotation(0, pose.pitch) @ rotation(1, pose.yaw) / (mesh.px_radius or 1)
        view, projection = np.eye(4), np.zeros((4, 4))
        view[:3, 3] = (0, 0, -_DISTANCE) - axes @ mesh.px_center
        focus = math.sqrt(_DISTANCE**2 - 1) * pose.zoom * max(min(size) - 2, 1)  # a texel of room for the edge
        near, far = _DISTANCE - 1.1, _DISTANCE + 1.1
        projection[0, 0], projection[1, 1], projection[3, 2] = focus / size[0], focus / size[1], -1
        projection[2, 2:] = np.array([far, far * near]) / (near - far)  # 0 to 1, which suits either clip convention
        drawing.draw(state, [drawing.Batch(self, mesh, self._columns, axes)], view, projection, pose.light)
