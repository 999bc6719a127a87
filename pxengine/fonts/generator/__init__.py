"""The multi-channel distance-field generator.

`field` cleans outlines, `segments` colours their edges and cuts them into shallow curves, and `passes` turns those
into pixels on the GPU. Each step handles all glyphs at once. `tiles` does it all, for the baker.
"""
