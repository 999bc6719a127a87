"""Rows, columns, grids and stacks: nodes that size and place their children."""
