"""From tables of quads to draw calls: one ordered stream, one shader, and the immediate batchers."""
