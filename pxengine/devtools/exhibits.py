"""The stress scene's moving parts. Each adds exactly `count` nodes to a box, and returns what poses them at a time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pxengine.core.arrays import Array
from pxengine.nodes.array import PxNodeArray
from pxengine.nodes.fps import PxFpsTextNode
from pxengine.nodes.node import PxNode2D
from pxengine.nodes.rect import PxRectNode
from pxengine.nodes.text import PxTextNode

Pose = Callable[[float], None]

READOUT_SIZES = (8, 11, 16, 24, 40, 64)
_RAMP = np.array([(56, 232, 200), (64, 168, 255), (140, 110, 255), (255, 92, 170), (255, 190, 84)])
_CENTRE = (0.5, 0.5)


def ramp(at: Array) -> Array:
    """The scene's colours, from teal at 0 to amber at 1."""
    stops = np.linspace(0, 1, len(_RAMP))
    return np.column_stack([np.interp(at, stops, channel) for channel in _RAMP.T]).astype(np.uint8)


def swarm(box: PxNode2D, count: int) -> Pose:
    """Squares, each on its own ellipse at its own pace. The ellipses are turned so that they make a galaxy's arms."""
    rng = np.random.default_rng(7)
    reach, phase, pace, spin, bulk = rng.random((5, count), np.float32)
    reach = 0.04 + 0.96 * reach**0.8
    phase, pace, spin = phase * 2 * np.pi, (0.8 + 0.4 * pace) * 0.3 / (0.25 + reach), (spin - 0.5) * 500
    side = (2.5 + 7 * bulk**3) * min(1.0, (2000 / max(count, 1)) ** 0.4)
    squares = PxNodeArray.rects(box, count, anchor=_CENTRE, pivot=_CENTRE)
    squares.size, squares.color = np.column_stack([side, side]), ramp(1 - reach + 0.16 * (bulk - 0.5))
    turned, (width, height) = reach * np.exp(5.5j * reach), box.local_size

    def pose(time: float) -> None:
        angle = phase + pace * time
        at = turned * (np.cos(angle) + 0.62j * np.sin(angle)) * complex(np.cos(time / 9), np.sin(time / 9))
        squares.position = np.column_stack([at.real * width * 0.54, at.imag * height * 0.54])
        squares.rotation = spin * time + 57 * phase
        squares.scale = 1 + 0.4 * np.sin(5 * angle)

    return pose


def chain(box: PxNode2D, count: int) -> Pose:
    """Each link is the child of the last, so anchor, pivot, rotation and uneven scale all compound."""
    along = np.linspace(0, 1, count)
    nodes: list[PxNode2D] = []
    for color in ramp(along).tolist():
        link = PxRectNode(size=(min(60, 800 / count), 26), anchor=(1, 0.5), pivot=(0, 0.5), x=2, color=color)
        nodes.append((nodes[-1] if nodes else box).add(link))
    nodes[0].anchor, nodes[0].position = (0.27, 1), (0, -12)
    links = PxNodeArray(nodes)

    def pose(time: float) -> None:
        curl = (-10 + 1450 * along**1.3 + 80 * np.sin(1.3 * time - 8 * along)) / count
        curl[0] = -96 + 4 * np.sin(time)
        squash = 0.5 * np.sin(2 * time - 9 * along)
        links.rotation = curl
        links.scale = np.exp(np.column_stack([-1.5 + squash, -1.7 - squash]) / count)

    return pose


def rings(box: PxNode2D, count: int) -> Pose:
    """Nodes in orbit: only the hubs turn, and their children follow."""
    hubs = [PxNode2D(parent=box, anchor=_CENTRE) for _ in range(1 + min(count // 50, 4))]
    radii = np.linspace(146, 40, len(hubs))
    ends = np.round(np.cumsum(radii) / radii.sum() * (count - len(hubs))).astype(int)
    for hub, radius, share, tint in zip(
        hubs, radii, np.diff(ends, prepend=0), np.linspace(0, 0.7, len(hubs)), strict=True
    ):
        turn = np.arange(share) / share
        beads = PxNodeArray.rects(hub, int(share), size=(19, 6), pivot=_CENTRE)
        beads.position = radius * np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi)])
        tail = turn * 2 % 1
        beads.rotation, beads.color, beads.scale = turn * 360, ramp(tint + 0.3 * tail), 0.25 + 0.85 * tail
    array, pace = PxNodeArray(hubs), 5000 / radii

    def pose(time: float) -> None:
        array.rotation = pace * (time + 2)

    return pose


def bars(box: PxNode2D, count: int) -> Pose:
    """Bars from a quarter of a pixel to two pixels wide, which drift by a fraction of a pixel each frame."""
    along, (width, height) = np.linspace(0, 1, count), box.local_size
    array = PxNodeArray.rects(box, count, anchor=(0, 0.5), pivot=_CENTRE)
    array.size = np.column_stack([0.25 + 1.75 * along, height * (0.45 + 0.4 * np.sin(np.pi * along))])
    array.color = ramp(along * 0.75)

    def pose(time: float) -> None:
        array.x = 20 + along * (width - 40) + 3 * np.sin(0.8 * time + 5 * along)

    return pose


def readouts(box: PxNode2D, count: int) -> Pose:
    """The frame rate at each of `READOUT_SIZES`. They update themselves."""
    y = 8.0
    for size, color in zip(READOUT_SIZES[:count], ramp(np.linspace(0, 1, count)).tolist(), strict=True):
        box.add(PxFpsTextNode(position=(14, y), font_size=size, color=color))
        y += size * 1.02 + 3
    return lambda time: None


def counters(box: PxNode2D, count: int) -> Pose:
    """A grid of labels, each with a new string and colour every frame."""
    index, (width, height) = np.arange(count), box.local_size
    columns = int(np.ceil(np.sqrt(count * 4 / 3)))
    u, v = (index % columns + 0.5) / columns, (index // columns + 0.5) / np.ceil(count / columns)
    labels = PxNodeArray([PxTextNode(parent=box, font_size=min(24, 200 / columns), pivot=_CENTRE) for _ in index])
    labels.position = np.column_stack([8 + u * (width - 16), 6 + v * (height - 12)])
    digits, values = np.array([f"{value:03d}" for value in range(1000)], object), index * 7919

    def pose(time: float) -> None:
        values[:] = (values + 1 + index % 7) % 1000
        heat = 0.5 + 0.25 * (np.sin(7 * u - 1.5 * time) + np.sin(4 * v + 3 * u + time))
        labels.text, labels.color, labels.opacity = digits[values], ramp(heat), 0.55 + 0.45 * heat

    return pose
