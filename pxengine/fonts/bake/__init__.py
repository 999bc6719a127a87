"""The baker: fonts in, a JSON + PNG atlas out."""

from pxengine.fonts.bake.baker import BACKENDS, TYPES, BakeResult, bake_font

__all__ = ["BACKENDS", "TYPES", "BakeResult", "bake_font"]
