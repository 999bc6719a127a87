"""Paths, lines, gradients and SVG files, as the curves and paint that `render/shaders/vector.*` draw."""
