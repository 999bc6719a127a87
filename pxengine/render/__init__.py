"""From tables of quads to draw calls: a batcher for each kind of quad, one shader, and the immediate batches."""
