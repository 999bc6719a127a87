"""The scene graph: nodes as handles onto columns, layout, and draw order."""
