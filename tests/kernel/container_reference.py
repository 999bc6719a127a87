"""Container layout as docs/containers.md tells it: plain and recursive, one axis after the other."""

import math
from collections import defaultdict

import pxengine as px

CONTAINERS = (px.PxRow, px.PxColumn, px.PxGrid, px.PxStack)


def four(value):
    return value if isinstance(value, tuple) else (value,) * 4


def both(value):
    return value if isinstance(value, tuple) else (value, value)


def around(value, axis):
    return four(value)[axis] + four(value)[axis + 2]


def seated(node):
    if not isinstance(node, CONTAINERS):
        return []
    return [c for c in node.children if c.visible and c.dock is None and c.anchor_min == c.anchor_max == (0, 0)]


def clamp(node, axis, value):
    return max(min(value, node.max_size[axis]), node.min_size[axis])


def fixed(node, axis):
    size = node.size[axis]
    return not isinstance(size, str) and (size != 0 or isinstance(node, CONTAINERS))


def main_axis(node):
    return {px.PxRow: 0, px.PxColumn: 1}.get(type(node))


def wraps(node):
    return main_axis(node) is not None and node.wrap


def weight(node, axis):
    main = 0 if isinstance(node.parent, px.PxGrid) else main_axis(node.parent)
    implied = node.grow and "grow" not in node.size and axis == main and not fixed(node, axis)
    return (node.grow or 1) if node.size[axis] == "grow" or implied else 0


def fill(room, low, high, weights):
    """By bisection."""
    below, above = 0.0, 1e7
    for _ in range(70):
        level = (below + above) / 2
        lengths = [min(max(w * level, lo), hi) for lo, hi, w in zip(low, high, weights, strict=True)]
        below, above = (level, above) if sum(lengths) < room else (below, level)
    return lengths


class Reference:
    def __init__(self, root):
        self.size, self.corner = defaultdict(lambda: [0, 0]), defaultdict(lambda: [0, 0])
        self.size[root] = list(root.size)
        self.arrange(root, 0, True)
        self.arrange(root, 1, True)

    def text(self, node, width):
        return px.PxTextBlock(node.text, font_size=node.font_size, max_width=None if width == math.inf else width)

    def content(self, node, axis):
        """What it would like, and the least that it can do with."""
        if isinstance(node, px.PxTextNode):
            if axis == 0:
                return self.text(node, clamp(node, 0, math.inf)).width, 0
            return (self.text(node, max(self.size[node][0], 1e-9)).height,) * 2
        if not isinstance(node, CONTAINERS):
            return 0, 0
        gap, padding = both(getattr(node, "gap", 0))[axis], around(node.padding, axis)
        if wraps(node) and axis == main_axis(node):
            wishes = [self.outer(child, axis) for child in seated(node)] or [(0, 0)]
            return padding + sum(w[0] + gap for w in wishes) - gap, padding + max(w[1] for w in wishes)
        totals = [
            [sum(max(self.outer(c, axis)[i] for c in track) + gap for track in run) - gap for i in (0, 1)]
            for run in self.runs(node, axis)
        ]
        return tuple(padding + max([0] + [total[i] for total in totals]) for i in (0, 1))

    def wish(self, node, axis):
        if fixed(node, axis):
            return (clamp(node, axis, node.size[axis]),) * 2
        return tuple(clamp(node, axis, value) for value in self.content(node, axis))

    def outer(self, node, axis):
        return [value + around(node.margin, axis) for value in self.wish(node, axis)]

    def runs(self, node, axis):
        children = seated(node)
        if not children:
            return []
        if isinstance(node, px.PxStack):
            return [[children]]
        if isinstance(node, px.PxGrid):
            n = node.columns
            if axis:
                return [[children[i : i + n] for i in range(0, len(children), n)]]
            return [[children[i::n] for i in range(min(n, len(children)))]]
        main, lines, used = main_axis(node), [[]], 0
        for child in children:
            if node.wrap:
                length = self.outer(child, main)[0]
                if lines[-1] and used + length > self.size[node][main] - around(node.padding, main) + 1e-4:
                    lines, used = [*lines, []], 0
                used += length + both(node.gap)[main]
            lines[-1].append(child)
        return [[[child] for child in line] for line in lines] if axis == main else [lines]

    def arrange(self, node, axis, definite):
        gap, along = both(getattr(node, "gap", 0))[axis], axis == main_axis(node)
        for run in self.runs(node, axis):
            room = self.size[node][axis] - around(node.padding, axis) - gap * (len(run) - 1)
            one_track = not (along or wraps(node) or isinstance(node, px.PxGrid))
            lengths = [room] if one_track else self.share(run, axis, room, definite and not (along and node.wrap))
            rule = "start"
            if along or (isinstance(node, px.PxGrid) and axis == 0):
                rule = node.justify
            elif wraps(node):
                rule = both(node.align)[axis]
            spare, n = max(room - sum(lengths), 0), len(run)
            pen, step = {
                "center": (spare / 2, 0),
                "end": (spare, 0),
                "space-between": (0, spare / max(n - 1, 1)),
                "space-around": (spare / n / 2, spare / n),
                "space-evenly": (spare / (n + 1), spare / (n + 1)),
            }.get(rule, (0, 0))
            pen += four(node.padding)[axis]
            for track, length in zip(run, lengths, strict=True):
                for child in track:
                    align = "start" if along else both(child.align_self or node.align)[axis]
                    self.seat(child, axis, pen, length, align, definite)
                pen += length + gap + step
        for child in node.children:
            if child not in seated(node):
                self.anchor(child, axis)

    def share(self, run, axis, room, definite):
        def greatest(value):
            return [max(value(child) for child in track) for track in run]

        base = greatest(lambda c: self.outer(c, axis)[bool(definite and weight(c, axis))])
        if sum(base) > room + 1e-7:
            return fill(room, greatest(lambda c: self.outer(c, axis)[1]), base, [1] * len(run))
        most = greatest(lambda c: clamp(c, axis, math.inf) + around(c.margin, axis) if weight(c, axis) else -math.inf)
        return fill(room, base, list(map(max, most, base)), greatest(lambda c: weight(c, axis)))

    def seat(self, node, axis, start, length, align, definite):
        room, (natural, floor) = length - around(node.margin, axis), self.wish(node, axis)
        expands = bool(weight(node, axis)) or (align == "stretch" and not fixed(node, axis))
        size = self.size[node][axis] = max(min(room, clamp(node, axis, math.inf) if expands else natural), floor)
        at = {"center": 0.5, "end": 1}.get(align, 0)
        self.corner[node][axis] = start + four(node.margin)[axis] + (room - size) * at + node.position[axis]
        self.arrange(node, axis, fixed(node, axis) or (expands and definite))

    def anchor(self, node, axis):
        room = self.size[node.parent][axis] - around(node.margin, axis)
        low, stretch, asked = node.anchor_min[axis], node.anchor_max[axis] - node.anchor_min[axis], node.size[axis]
        given = True
        if stretch or fixed(node, axis):
            size = (0 if isinstance(asked, str) else asked) + stretch * room
        elif asked == "grow":
            size = room
        else:
            size, given = self.content(node, axis)[0], False
        size = self.size[node][axis] = clamp(node, axis, size)
        point = four(node.margin)[axis] + (low + stretch * node.pivot[axis]) * room + node.position[axis]
        self.corner[node][axis] = point - node.pivot[axis] * size
        self.arrange(node, axis, given)
