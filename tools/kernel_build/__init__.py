"""Compiling `pxengine/kernel` with Cython."""
