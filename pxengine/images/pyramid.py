"""Mipmaps for a picture in a shared page. Its smaller copies stand in a column to its right, largest first."""

from __future__ import annotations

import numpy as np

from pxengine.core.arrays import Array


def room_for(width: int, height: int) -> tuple[int, int]:
    return width + max(width // 2, 1), height + max(width, height).bit_length()


def fill(room: Array, width: int, height: int) -> None:
    """Make the copies of the picture that lies in the top left of `room`."""
    from PIL import Image

    image = Image.frombytes("RGBa", (width, height), room[:height, :width].tobytes())
    for level in range(1, max(width, height).bit_length()):
        image = image.resize((max(width >> level, 1), max(height >> level, 1)), Image.Resampling.BOX)
        top = height - (height >> level - 1) + level - 1
        pixels = np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4)
        room[top : top + image.height, width : width + image.width] = pixels
