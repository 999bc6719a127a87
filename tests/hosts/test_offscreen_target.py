import threading

import pytest

import pxengine as px


def test_clearing_keeping_and_reading_top_row_first():
    canvas = px.PxCanvas2D(4, 4)
    canvas.root.add(px.PxRectNode(size=(4, 1), color="red"))
    with px.PxOffscreen(4, 4) as target:
        assert target.render(canvas, clear="#123456")[[0, 3], 0].tolist() == [[255, 0, 0, 255], [18, 52, 86, 255]]
        canvas.root.y = 1
        assert target.render(canvas, clear=None)[:3, 0, 0].tolist() == [255, 255, 18]
        canvas.size = (0, 0)
        assert not target.render(canvas).any() and canvas.stats.draw_calls == 0


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="width"):
        px.PxOffscreen(0, 4)
    with pytest.raises(px.PxError, match="limit"):
        px.PxOffscreen(1 << 20, 4)
    with px.PxOffscreen(4, 4) as target:
        errors = []

        def from_another_thread():
            try:
                target.read()
            except px.PxError as error:
                errors.append(str(error))

        thread = threading.Thread(target=from_another_thread)
        thread.start()
        thread.join()
        assert "thread" in errors[0]
    with pytest.raises(px.PxError, match="closed"):
        target.read()


def test_a_canvases_size_is_a_targets_size():
    with px.PxOffscreen(*px.PxCanvas2D(20, 30).size) as target:
        assert target.read().shape == (30, 20, 4)
