"""Acting as the user."""

import pxengine as px


def stage(*nodes, theme=None, size=(640, 480)):
    canvas = px.PxCanvas2D(*size)
    canvas.theme, canvas.root.children = theme, nodes
    canvas.update(0.01)
    return canvas


def at(node, x=0.5, y=0.5):
    return node.to_canvas((node.local_size.x * x, node.local_size.y * y))


def box(node):
    return (*at(node, 0, 0), *at(node, 1, 1))


def click(node, x=0.5, y=0.5):
    canvas, point = node.canvas, at(node, x, y)
    canvas.input.pointer_move(point)
    canvas.input.pointer_down(point)
    canvas.input.pointer_up(point)


def drag(canvas, *points):
    canvas.input.pointer_down(points[0])
    for point in points[1:]:
        canvas.input.pointer_move(point)
    canvas.input.pointer_up(points[-1])


def press(canvas, *keys):
    for key in keys:
        canvas.input.key_down(key)
        canvas.input.key_up(key)


def shown_texts(node):
    """What a reader would see under a node."""
    found = [node.text] if isinstance(node, px.PxTextNode) and node.visible else []
    inner = px.PxNode2D.children.__get__(node) if node.visible else ()
    return found + [text for child in inner for text in shown_texts(child)]


def text_node(root, text):
    return next(node for node in root.walk() if isinstance(node, px.PxTextNode) and node.text == text)
