"""pygame's software window, its surfaces, and the events that a test's X server can't make."""

import random

import numpy as np
import pytest

import pxengine as px
from pxengine.gpu import framebuffer
from tests.support import module, render

SIZE = (320, 200)


@pytest.fixture
def pygame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = module("pygame")
    pygame.display.init()
    pygame.display.set_mode(SIZE, depth=32)
    yield pygame
    pygame.quit()


@pytest.fixture
def canvas(pygame):
    canvas = px.PxCanvas2D()
    canvas.attach(pygame.display.get_surface(), controllers=False)
    return canvas


@pytest.fixture
def send(pygame, canvas):
    return lambda kind, **fields: canvas.process_event(pygame.event.Event(getattr(pygame, kind), fields))


@pytest.fixture
def shown(pygame, canvas):
    def shown():
        pygame.display.get_surface().fill("navy")
        canvas.draw()
        return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1).astype(int)

    return shown


def test_the_window_follows_every_edit(pygame, canvas, shown):
    box = canvas.root.add(px.PxRectNode(position=(20, 20), size=(60, 40), radius=9, color="#ff800080"))
    label = canvas.root.add(px.PxTextNode("Score", position=(150, 120), font_size=30))
    edits = (
        lambda: setattr(box, "position", (-20, 170)),
        lambda: setattr(label, "text", "Game over, try again"),
        lambda: (setattr(box, "shadow_blur", 30), setattr(box, "shadow_color", "white")),
        lambda: (label.tween(1, rotation=90), canvas.update(0.5)),
        lambda: (setattr(box, "color", "lime"), render(canvas)),  # drawn elsewhere first
        lambda: pygame.display.set_mode((400, 240), depth=32),
        lambda: setattr(canvas, "reference_size", (200, 120)),
        lambda: setattr(label, "visible", False),
        box.destroy,
    )
    for edit in edits:
        shown(), shown(), edit()
        for _ in range(20):  # a window may take some frames over new glyphs
            if canvas.needs_draw:
                shown()
        assert np.abs(shown() - render(canvas, "navy")[..., :3]).max() <= 3


def test_only_what_changed_is_read_back(canvas, shown, monkeypatch):
    reads, read = [], framebuffer.read_pixels
    monkeypatch.setattr(framebuffer, "read_pixels", lambda *a, **k: reads.append(a[1] * a[2]) or read(*a, **k))
    canvas.root.add(px.PxButton("Start", dock="fill"))
    one, two = (canvas.root.add(px.PxRectNode(position=at, size=(40, 30), color="red")) for at in ((9, 9), (270, 160)))
    first, draws = shown(), canvas.px_draws
    reads.clear()
    canvas.update(1)
    assert np.array_equal(shown(), first) and (reads, canvas.px_draws) == ([], draws)
    one.color = two.color = "lime"
    assert tuple(shown()[20, 20]) == tuple(shown()[170, 280]) == (0, 255, 0)
    assert len(reads) == 2 and all(40 * 30 <= area < 50 * 40 for area in reads) and not canvas.needs_draw


@pytest.mark.parametrize("seed", range(2))
def test_a_mended_picture_is_the_same_as_a_whole_one(pygame, seed):
    """Two canvases get the same random edits. One is drawn in a window, the other whole."""

    def play(canvas):
        pick, root = random.Random(seed), canvas.root
        image = px.PxImage(np.full((4, 4, 4), 200, np.uint8))
        makers = (
            lambda: px.PxRectNode(size=(50, 30), radius=6, color="#f80c", shadow_blur=8, shadow_color="black"),
            lambda: px.PxRectNode(size=(70, 50), color="teal", clip=True),
            lambda: px.PxTextNode("Score 10", font_size=18),
            lambda: px.PxTextNode("Hit", outline_width=1),
            lambda: px.PxTextNode("[wave]wavy[/wave]", markup=True),
            lambda: px.PxImageNode(image, size=(30, 30)),
        )
        edits = (
            lambda node: setattr(node, "position", (pick.uniform(-30, 300), pick.uniform(-20, 180))),
            lambda node: setattr(node, "rotation", pick.uniform(0, 90)),
            lambda node: setattr(node, "opacity", pick.choice((0, 0.5, 1))),
            lambda node: setattr(node, "visible", not node.visible),
            lambda node: setattr(node, "blend", pick.choice(("additive", "multiply"))),
            lambda node: setattr(node, "text" if hasattr(node, "text") else "name", "wx"[: pick.randrange(3)] * 4),
            lambda node: node.parent.insert(0, node),
            lambda node: node.add(pick.choice(makers)()),
            lambda node: node.destroy(),
            lambda node: [setattr(each, "outline_color", "red") for each in root.children if hasattr(each, "text")],
            lambda node: image.update(np.full((4, 4, 4), pick.randrange(256), np.uint8)),
        )
        for _ in range(60):
            while len(root.children) < 12:
                edits[0](root.add(pick.choice(makers)()))
            node = pick.choice(root.children)
            pick.choice(edits)(pick.choice((node, *node.children)))
            canvas.update(0.05)
            yield

    surface, mended, whole = pygame.Surface(SIZE, depth=32), px.PxCanvas2D(*SIZE), px.PxCanvas2D(*SIZE)
    mended.attach(surface, controllers=False)
    with px.PxOffscreen(*SIZE) as target:
        for step, _ in enumerate(zip(play(mended), play(whole), strict=True)):
            surface.fill("black")
            mended.draw()
            target.draw(whole)
            found = pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)
            assert np.abs(found - target._framebuffer.read()[::-1, :, :3]).max() <= 1, step


def test_rough_glyphs_are_replaced_though_another_canvas_finished_them(canvas, shown):
    font = px.PxMsdfFont.load(px.PxMsdfFont.default().px_origin.source)
    label, other = canvas.root.add(px.PxTextNode(font=font, font_size=30, y=50, rotation=20)), px.PxCanvas2D(9, 9)
    other.root.add(px.PxTextNode("x", rotation=20))
    shown(), shown()
    label.text = "The quick brown fox"
    shown(), render(other)
    assert np.abs(shown() - render(canvas, "navy")[..., :3]).max() <= 3


def test_frosted_glass_blurs_the_game_as_it_moves(pygame, canvas):
    canvas.root.add(px.PxGroup(position=(40, 20), size=(200, 60), backdrop_blur=6))
    screen = pygame.display.get_surface()
    for edge in (100, 150):
        screen.fill("black")
        screen.fill("red", (0, 0, edge, 120))
        canvas.draw()
        assert 110 < screen.get_at((edge, 50)).r < 135 and screen.get_at((edge - 40, 50)).r == 255
        assert (screen.get_at((edge - 1, 81)).r, screen.get_at((edge, 81)).r) == (255, 0)


def test_drawing_with_no_attach_says_why_nothing_shows(pygame, caplog):
    canvas = px.PxCanvas2D(*SIZE)
    render(canvas)
    assert not caplog.records
    canvas.draw()
    assert "canvas.attach(screen)" in caplog.text


def test_a_surface_is_an_image_as_pygame_would_blit_it(pygame):
    keyed, faded, indexed = (
        pygame.Surface((8, 8)),
        pygame.Surface((8, 8), pygame.SRCALPHA),
        pygame.Surface((8, 8), 0, 8),
    )
    keyed.set_colorkey("black")
    faded.set_alpha(128)
    for surface in keyed, faded, indexed:
        surface.fill("red", (0, 0, 5, 3))
        surface.fill((0, 255, 0, 100), (2, 4, 6, 2))
        expected, canvas = pygame.Surface((7, 8)), px.PxCanvas2D(7, 8)
        expected.fill("navy")
        expected.blit(part := surface.subsurface(1, 0, 7, 8), (0, 0))
        canvas.root.add(px.PxImageNode(part))
        found = render(canvas, "navy")[..., :3].astype(int)
        assert np.abs(found - pygame.surfarray.array3d(expected).swapaxes(0, 1)).max() <= 2


def test_two_fingers_work_two_controls_and_a_third_is_the_game_s(canvas, send):
    clicks = []
    stick = canvas.root.add(px.PxStick(position=(0, 100), size=(100, 100)))
    canvas.root.add(px.PxButton("Fire", position=(240, 150), size=(80, 50), on_click=lambda: clicks.append(1)))

    def finger(kind, number, x, y):
        return send(kind, touch_id=5, finger_id=number, x=x / SIZE[0], y=y / SIZE[1])

    assert send("MOUSEBUTTONDOWN", pos=(50, 150), button=1, touch=True)  # SDL's echo of the first finger
    assert finger("FINGERDOWN", 70, 50, 150) and finger("FINGERDOWN", 71, 280, 170)
    assert not finger("FINGERDOWN", 72, 160, 20)
    assert finger("FINGERMOTION", 70, 150, 150) and finger("FINGERUP", 71, 280, 170)
    assert (stick.value, clicks) == (pytest.approx((1, 0)), [1])
    send("WINDOWFOCUSLOST")
    assert stick.value == (0, 0) and not finger("FINGERMOTION", 70, 0, 150)


def test_composition_reaches_the_field_and_the_candidates_follow_its_caret(pygame, canvas, send, monkeypatch):
    places = []
    monkeypatch.setattr(pygame.key, "set_text_input_rect", places.append)
    field = canvas.root.add(px.PxTextField(position=(20, 100), width=280))
    field.focus()
    assert send("TEXTEDITING", text="abcdefgh", start=0, length=8)
    assert send("TEXTEDITING", text="ij", start=8, length=2)  # the rest of a long one, as Linux sends it
    assert send("KEYDOWN", key=pygame.K_TAB) and field.focused
    assert (field.text, field.composition) == ("", "abcdefghij")
    send("TEXTINPUT", text="kanji")
    assert (field.text, field.composition) == ("kanji", "")
    inside = pygame.Rect(20, 100, *field.local_size)
    assert all(map(inside.contains, places)) and places[0].x < places[1].x and places[-1].height > 12


def test_text_input_is_on_only_for_a_field_if_the_game_has_it_off(pygame, canvas):
    from pxengine.hosts.sdl import library

    field = canvas.root.add(px.PxTextField())
    pygame.key.stop_text_input()
    for focus in field, None:
        canvas.input.focused = focus
        canvas.update(0)
        assert library().SDL_IsTextInputActive() == (focus is field)


def test_the_game_s_cursor_comes_back(pygame, canvas, send, monkeypatch):
    shapes = ["the game's"]
    monkeypatch.setattr(pygame.mouse, "get_cursor", lambda: shapes[-1])
    monkeypatch.setattr(pygame.mouse, "set_cursor", shapes.append)
    canvas.root.children = px.PxTextField(), px.PxButton("OK", y=100)
    for y in 10, 110, 190:
        send("MOUSEMOTION", pos=(10, y))
    assert shapes[1:] == [pygame.SYSTEM_CURSOR_IBEAM, pygame.SYSTEM_CURSOR_HAND, "the game's"]


def test_mistakes_are_named(pygame, canvas):
    with pytest.raises(TypeError, match="pygame event, not list"):
        canvas.process_event(pygame.event.get())
    with pytest.raises(TypeError, match="pygame surface or window"):
        canvas.attach(pygame.display)
    with pytest.raises(px.PxError, match="attach"):
        px.PxCanvas2D().process_event(pygame.event.Event(pygame.QUIT))
