"""The only package that calls OpenGL. Importing it loads no GL library and needs no display."""
