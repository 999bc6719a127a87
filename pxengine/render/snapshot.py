"""Remembering enough of what was drawn to tell whether drawing it again would give another picture."""

from __future__ import annotations

from pxengine.gpu.layouts import F_IMAGES
from pxengine.images.image import PxImage
from pxengine.images.store import FRAMES
from pxengine.kernel import changes
from pxengine.kernel.draw_list import Run
from pxengine.kernel.extents import Extents
from pxengine.kernel.groups import Push
from pxengine.render.effects import PxDeformer, PxEffect
from pxengine.render.groups import Step
from pxengine.text.material import MATERIALS


class Snapshot:
    """Some `shown` steps, as they are being drawn. Taking one visits no node: the tables' marks will tell of those.

    Entries count from `origin`. `view` is anything else that the picture depends on.
    """

    def __init__(self, steps: list[Step], origin: int, view: object, time: float) -> None:
        self._described, self._view, self._time = _describe(steps, origin), view, time
        self._materials = MATERIALS.revision()
        self._still = False  # nothing in it follows the time

    def holds(self, steps: list[Step], origin: int, view: object, time: float, extents: Extents) -> bool:
        """Whether the picture is still right. Ask before each upload, which clears the marks."""
        if view != self._view or _describe(steps, origin) != self._described:
            return False
        spans = [span for step in steps if isinstance(step, Run) for span in step.spans]
        pushes = [step for step in steps if isinstance(step, Push)]
        if any(isinstance(step, Run) and step.key.callback for step in steps):
            return False
        if changes.any_marks(extents) and (
            any(changes.is_marked(extents, *span) for span in spans)
            or any(changes.clip_is_marked(extents, push.group.clip) for push in pushes)
        ):
            return False
        version, changed = MATERIALS.changes(self._materials)
        if any(changes.uses_materials(extents, first, stop, *rows) for rows in changed for first, stop in spans):
            return False
        self._materials = version
        if time != self._time and not self._still:
            moves = any(changes.moves_after(extents, first, stop, self._time) for first, stop in spans)
            self._still = not (moves or any(map(_effect_moves, pushes)))
        return time == self._time or self._still


def _effect_moves(push: Push) -> bool:
    return bool(push.group.effect and push.group.effect.px_reads_time and push.group.clock[0])


def _describe(steps: list[Step], origin: int) -> list[object]:
    """All that the steps depend on which is in no table."""
    described: list[object] = []
    for step in steps:
        if isinstance(step, Run):
            spans = [(first - origin, stop - origin) for first, stop in step.spans] if origin else step.spans
            key, pixels = step.key, _pixels(step.texture) if step.features & F_IMAGES else None
            snippets = (_effect(key.effect), _deformer(key.deformer)) if key.effect or key.deformer else None
            described.append((spans, key.multiply, snippets, pixels))
        elif isinstance(step, Push):
            described.append((step.group, _effect(step.group.effect), _mask(step.group.options.mask)))
        else:
            described.append(None)
    return described


def _pixels(texture: int) -> object:
    return texture, FRAMES.textures.get(texture, FRAMES.pages).version, FRAMES.table.revision()


def _mask(image: PxImage | None) -> object:
    if image is None:
        return None
    frame = image.px_id  # first, as this may replace `texture_of`
    return _pixels(int(FRAMES.texture_of[frame]))


def _effect(effect: PxEffect | None) -> object:
    return effect and (effect.source, effect.parameters)


def _deformer(deformer: PxDeformer | None) -> object:
    return deformer and (deformer._snippet, deformer.segments, deformer.amount, deformer.speed, deformer.phase)
