"""The loops that run for each node, glyph and quad. Cython compiles these files; they also run as they are."""
