import pytest

import pxengine as px
from tests.support import render


def build(count=20, **properties):
    canvas = px.PxCanvas2D(200, 200)
    items = [px.PxRectNode(size=(80, 50), interactive=True, focusable=True) for _ in range(count)]
    return canvas, canvas.root.add(px.PxScrollView(items, size=(100, 100), **properties)), items


def drag(canvas, start, step, count, dt=1 / 60):
    x, y = start
    canvas.input.pointer_down(start)
    for _ in range(count):
        x, y = x + step[0], y + step[1]
        canvas.input.pointer_move((x, y))
        canvas.update(dt)
    return x, y


def test_children_go_into_the_content_and_the_offset_is_clamped():
    _, view, items = build(gap=2, padding=4)
    assert view.children == tuple(items)
    assert view.add(px.PxRectNode(size=(5, 10))).parent is view.content
    view.scroll = (30, 1e6)
    assert view.scroll == view.max_scroll == (0, 20 * 52 + 10 + 8 - 100)
    for item in items[3:]:
        item.destroy()
    assert view.scroll == (0, 74)
    assert items[0].to_canvas((0, 0)) == (4, -70)
    view.clear()
    assert view.scroll == (0, 0)


def test_it_fits_its_content_up_to_a_maximum_and_wraps_text():
    text = px.PxTextNode("word " * 4)
    view = px.PxScrollView(text, max_height=60)
    column = px.PxColumn(view, width=100)
    assert column.local_size.y == text.local_size.y == px.PxTextBlock(text.text, max_width=100).height
    text.text = "word " * 40
    assert column.local_size.y == 60
    assert view.max_scroll.y == pytest.approx(text.local_size.y - 60)


def test_wheel():
    canvas, view, _ = build()
    canvas.input.wheel((20, 20), dy=-2)
    assert view.scroll == (0, 96)
    canvas.input.wheel((20, 20), dy=5)
    assert view.scroll == (0, 0)
    view.scroll_axes = "horizontal"
    canvas.input.wheel((20, 20), dy=-1)
    assert (view.scroll, view.max_scroll) == ((48, 0), (1500, 0))


def test_an_inner_view_passes_on_what_it_cannot_use():
    canvas, outer, _ = build()
    inner = outer.insert(0, px.PxScrollView(px.PxRectNode(size=(50, 110)), size=(80, 80)))
    canvas.input.wheel((20, 20), dy=-1)
    assert (inner.scroll.y, outer.scroll.y) == pytest.approx((30, 18))
    inner.scroll = outer.scroll = (0, 0)
    drag(canvas, (20, 70), (0, -10), 5)
    assert (inner.scroll.y, outer.scroll.y) == pytest.approx((30, 20))


def test_a_drag_takes_the_press_and_glides_to_rest():
    canvas, view, items = build(100)
    clicks = []
    items[1].on("click", clicks.append)
    canvas.input.pointer_up(drag(canvas, (20, 90), (0, -10), 8))
    assert (view.scroll.y, clicks) == (80, [])
    for _ in range(120):
        canvas.update(1 / 60)
    assert view.scroll.y == pytest.approx(80 + 600 * 0.325, rel=0.05)
    canvas.layout()
    canvas.update(1 / 60)
    canvas.layout()
    assert canvas.stats.nodes_laid_out == 0


def test_a_drag_that_paused_does_not_glide_and_follows_a_scaled_view():
    canvas, view, _ = build(scale=2)
    end = drag(canvas, (20, 90), (0, -10), 8)
    canvas.update(0.3)
    canvas.input.pointer_up(end)
    canvas.update(0.5)
    assert view.scroll.y == pytest.approx(40)


def test_the_bar_is_dragged_and_its_track_pressed():
    canvas, view, _ = build(4)  # a track of 96 with a thumb of 48
    canvas.input.pointer_up(drag(canvas, (94, 10), (0, 6), 4))
    assert view.scroll.y == pytest.approx(50)
    canvas.input.pointer_down((94, 96))
    assert view.scroll.y == 100


def test_focus_scroll_to_and_keys():
    canvas, view, items = build()
    for _ in range(4):
        canvas.input.key_down("tab")
    assert (canvas.input.focused, view.scroll.y) == (items[3], 100)
    canvas.input.key_down("down")
    assert view.scroll.y == 150
    view.scroll_to(items[10], "center")
    assert view.scroll.y == 475
    view.scroll_to(items[2])
    assert view.scroll.y == 100
    canvas.input.key_down("page_down")
    assert view.scroll.y == 190
    with pytest.raises(ValueError, match="not inside"):
        view.scroll_to(canvas.root)


def test_a_press_on_a_half_hidden_node_does_not_move_it():
    canvas, view, items = build()
    view.scroll = (0, 10)
    canvas.input.pointer_down((20, 95))
    assert (canvas.input.focused, view.scroll.y) == (items[2], 10)


def test_the_picture_is_clipped_and_has_a_bar_only_when_it_overflows():
    canvas, view, items = build(4, thumb_color="red")
    view.scroll = (0, 100)
    pixels = render(canvas)[..., :3].tolist()
    assert (pixels[99][40], pixels[101][40], pixels[80][94]) == ([255] * 3, [0] * 3, [255, 0, 0])
    view.children = items[:2]
    assert render(canvas)[80, 94, :3].tolist() == [0] * 3


@pytest.mark.parametrize("kind", [px.PxScrollView, px.PxVirtualList, px.PxChatLog])
def test_a_focusable_view_wears_the_ring_while_keys_are_in_use(kind):
    canvas = px.PxCanvas2D(100, 100)
    view = canvas.root.add(kind(focusable=True))
    canvas.input.key_down("tab")
    assert tuple(render(canvas)[50, 0]) == canvas.theme.colors["focus"]
    assert view.children == ()
    canvas.input.pointer_down((50, 50))
    assert view.focused and not render(canvas)[..., :3].any()


def test_a_widget_comes_into_sight_with_its_ring():
    canvas = px.PxCanvas2D(100, 100)
    view = canvas.root.add(px.PxScrollView((px.PxButton("Go", size=(80, 40)) for _ in range(9)), gap=8))
    canvas.input.key_down("tab")
    view.children[5].focus()
    assert view.children[5].to_canvas((0, 40)).y == 96
    assert tuple(render(canvas)[99, 40]) == canvas.theme.colors["focus"]
