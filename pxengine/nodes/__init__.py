"""The scene graph: `PxNode2D` and the plain kinds of node, containers, arrays of nodes, and tweens."""
