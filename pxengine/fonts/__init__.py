"""Fonts: atlas formats, font files, the distance-field generator and the baker."""
