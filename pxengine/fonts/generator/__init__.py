"""The multi-channel distance-field generator."""

from pxengine.fonts.generator.field import Field, Outline

__all__ = ["Field", "Outline"]
