import time

import numpy as np
import pytest
from PIL import ImageGrab


def wait_for(process, environment, *colors, least=1000):
    """The X server's screen, once it has over `least` pixels of each colour. The process must go on running."""
    end = time.monotonic() + 90
    while time.monotonic() < end:
        assert process.poll() is None, process.stderr.read()
        screen = np.array(ImageGrab.grab(xdisplay=environment["DISPLAY"]))[..., :3]
        red, green, blue = np.moveaxis(screen, 2, 0)
        if all(np.count_nonzero((red == r) & (green == g) & (blue == b)) > least for r, g, b in colors):
            return screen
        time.sleep(0.2)
    pytest.fail(f"the window never showed {colors}")
