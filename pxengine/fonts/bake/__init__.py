"""The baker: fonts in, a JSON + PNG atlas out."""

from pxengine.fonts.bake.baker import BACKENDS, TYPES, PxBakeResult, bake_font

__all__ = ["BACKENDS", "TYPES", "PxBakeResult", "bake_font"]
