"""The layout formula, written plainly and recursively from the manual."""

import math

import numpy as np


def box(node, parent_size):
    """(local_size, pivot point)."""
    margin = node.margin if isinstance(node.margin, tuple) else (node.margin,) * 4
    room = [parent_size[i] - margin[i] - margin[i + 2] for i in (0, 1)]
    stretch = [node.anchor_max[i] - node.anchor_min[i] for i in (0, 1)]

    def clamp(size):
        return [max(min(size[i], node.max_size[i]), node.min_size[i]) for i in (0, 1)]

    w, h = clamp([node.size[i] + stretch[i] * room[i] for i in (0, 1)])
    if ratio := node.aspect_ratio:
        given = [s != 0 for s in (stretch if any(stretch) else node.size)]
        if all(given):
            w, h = min(w, h * ratio), min(h, w / ratio)
        elif given[1]:
            w = h * ratio
        else:
            h = w / ratio
    point = [margin[i] + (node.anchor_min[i] + stretch[i] * node.pivot[i]) * room[i] + node.position[i] for i in (0, 1)]
    return clamp([w, h]), point


def translate(x, y):
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def solve(node, parent_size=(0, 0), parent_matrix=None):
    """{node: (local_size, local_position, 3x3 matrix to the canvas)} for a subtree."""
    size, point = box(node, parent_size)
    c, s = math.cos(math.radians(node.rotation)), math.sin(math.radians(node.rotation))
    corner = [-node.pivot[i] * size[i] for i in (0, 1)]
    matrix = translate(*point) @ np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]]) @ np.diag([*node.scale, 1])
    matrix = matrix @ translate(*corner)
    if parent_matrix is not None:
        matrix = parent_matrix @ matrix
    result = {node: (size, [point[i] + corner[i] for i in (0, 1)], matrix)}
    for child in node.children:
        result |= solve(child, size, matrix)
    return result


def draw_order(node):
    if not node.visible:
        return []
    return [node, *(n for child in sorted(node.children, key=lambda c: c.z_index) for n in draw_order(child))]
