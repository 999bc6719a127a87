import pxengine as px


def test_a_screenshot_with_no_display_has_the_background_and_exact_colours():
    canvas = px.PxCanvas2D(32, 32)
    canvas.root.add(px.PxRectNode(size=(8, 8), color="#123456"))
    app, pictures = px.PxApp(canvas, background="#88ccfe"), []
    app.run(lambda dt: pictures.append(app.screenshot()), frames=1)
    assert pictures[0][0, 0].tolist() == [0x12, 0x34, 0x56, 255]
    assert (pictures[0][8:] == (0x88, 0xCC, 0xFE, 255)).all()
