"""OpenGL 3.3's state tables (section 6.2), entry by entry: none harms the picture, and each is as it was afterwards.

Left out is the state of single objects, which we never touch, and what only confines drawing: see the last tests.
"""

import ctypes
import gc
import re
from contextlib import contextmanager

import numpy as np
import pytest

import pxengine as px
from pxengine.gpu import context, platform, system
from pxengine.render.programs import shader_source

gl = platform.load_gl()
from pyglet.gl import gl_compat as old  # noqa: E402

SIZE = (96, 48)


def made(kind):
    name = ctypes.c_uint()
    getattr(gl, "glGen" + kind)(1, name)
    return name.value


def program():
    name = gl.glCreateProgram()
    for stage, source in (
        (gl.GL_VERTEX_SHADER, b"#version 330\nout float x; void main() { gl_Position = vec4(x = 0.0); }"),
        (gl.GL_FRAGMENT_SHADER, b"#version 330\nout vec4 c; void main() { c = vec4(1); }"),
    ):
        shader = gl.glCreateShader(stage)
        text = ctypes.cast(ctypes.c_char_p(source), ctypes.POINTER(ctypes.c_char))
        gl.glShaderSource(shader, 1, ctypes.pointer(text), None), gl.glCompileShader(shader)
        gl.glAttachShader(name, shader)
    varying = ctypes.cast(ctypes.c_char_p(b"x"), ctypes.POINTER(ctypes.c_char))
    gl.glTransformFeedbackVaryings(name, 1, ctypes.pointer(varying), gl.GL_INTERLEAVED_ATTRIBS)
    gl.glLinkProgram(name)
    return name


def buffer(target):
    gl.glBindBuffer(target, name := made("Buffers"))
    gl.glBufferData(target, 64, None, gl.GL_STATIC_DRAW)
    return name


def fill_every_unit():
    sampler = made("Samplers")  # it wants mipmaps, which our textures lack
    for unit in range(48):
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindSampler(unit, sampler)
        for target in (gl.GL_TEXTURE_2D, gl.GL_TEXTURE_2D_ARRAY, gl.GL_TEXTURE_CUBE_MAP):
            gl.glBindTexture(target, made("Textures"))
    gl.glActiveTexture(gl.GL_TEXTURE7)


def record_feedback():
    gl.glUseProgram(program())
    gl.glBindBufferBase(gl.GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(gl.GL_TRANSFORM_FEEDBACK_BUFFER))
    gl.glBeginTransformFeedback(gl.GL_POINTS)


def enabling(name, *then):
    return lambda: (gl.glEnable(getattr(old, "GL_" + name)), [call() for call in then])


def calling(function, *args):
    return lambda: getattr(old, function)(*(getattr(old, "GL_" + a) if isinstance(a, str) else a for a in args))


SWITCHES = {
    "BLEND": [], "COLOR_LOGIC_OP": [calling("glLogicOp", "INVERT")],
    "CULL_FACE": [calling("glCullFace", "FRONT_AND_BACK")],
    "DEPTH_CLAMP": [], "DEPTH_TEST": [calling("glDepthFunc", "NEVER")], "FRAMEBUFFER_SRGB": [], "LINE_SMOOTH": [],
    "POLYGON_OFFSET_FILL": [calling("glPolygonOffset", 9, 9)], "POLYGON_OFFSET_LINE": [], "POLYGON_OFFSET_POINT": [],
    "POLYGON_SMOOTH": [], "PRIMITIVE_RESTART": [calling("glPrimitiveRestartIndex", 1)], "PROGRAM_POINT_SIZE": [],
    "RASTERIZER_DISCARD": [], "SAMPLE_ALPHA_TO_COVERAGE": [], "SAMPLE_ALPHA_TO_ONE": [],
    "SAMPLE_COVERAGE": [calling("glSampleCoverage", 0, False)], "SAMPLE_MASK": [calling("glSampleMaski", 0, 0)],
    "SCISSOR_TEST": [calling("glScissor", 0, 0, 1, 1)], "STENCIL_TEST": [calling("glStencilFunc", "NEVER", 0, 255)],
    "TEXTURE_CUBE_MAP_SEAMLESS": [], **{f"CLIP_DISTANCE{n}": [] for n in range(8)},
}  # fmt: skip
STORES = {"SWAP_BYTES": 1, "LSB_FIRST": 1, "IMAGE_HEIGHT": 3, "SKIP_IMAGES": 1, "ROW_LENGTH": 5, "SKIP_ROWS": 2}
STORES = {
    f"{way}_{name}": n for name, n in {**STORES, "SKIP_PIXELS": 3, "ALIGNMENT": 8}.items() for way in ("PACK", "UNPACK")
}
BUFFERS = ("ARRAY", "PIXEL_PACK", "PIXEL_UNPACK", "UNIFORM", "COPY_READ", "COPY_WRITE", "TEXTURE")
ENTRIES = {
    **{name: enabling(name, *then) for name, then in SWITCHES.items()},
    **{name: calling("glPixelStorei", name, value) for name, value in STORES.items()},
    **{f"{name}_BUFFER": lambda name=name: buffer(getattr(gl, f"GL_{name}_BUFFER")) for name in BUFFERS},
    "vertex array": lambda: (gl.glBindVertexArray(made("VertexArrays")), buffer(gl.GL_ELEMENT_ARRAY_BUFFER)),
    "attribute": calling("glVertexAttrib4f", 1, 9, 9, 9, 9),
    "program": lambda: gl.glUseProgram(program()),
    "texture units": fill_every_unit,
    "framebuffer": lambda: gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, made("Framebuffers")),
    "renderbuffer": lambda: gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, made("Renderbuffers")),
    "transform feedback": record_feedback,
    "blending of one buffer": calling("glEnablei", "BLEND", 1),
    "mask of one buffer": calling("glColorMaski", 1, 0, 1, 0, 1),
    **{" ".join(map(str, call)): calling(*call) for call in (
        ("glViewport", 1, 2, 3, 4), ("glDepthRange", 1, 1), ("glProvokingVertex", "FIRST_VERTEX_CONVENTION"),
        ("glClampColor", "CLAMP_READ_COLOR", 1), ("glPointSize", 9), ("glLineWidth", 0.5), ("glFrontFace", "CW"),
        ("glPolygonMode", "FRONT_AND_BACK", "LINE"), ("glPolygonMode", "FRONT_AND_BACK", "POINT"),
        ("glDisable", "MULTISAMPLE"), ("glDisable", "DITHER"),
        ("glBlendFuncSeparate", "ZERO", "ONE", "DST_ALPHA", "ZERO"),
        ("glBlendEquationSeparate", "MAX", "FUNC_SUBTRACT"), ("glBlendColor", 1, 0, 1, 0), ("glColorMask", 0, 1, 0, 0),
        ("glDepthMask", 0), ("glStencilMask", 0), ("glStencilOp", "INCR", "INCR", "INCR"), ("glClearColor", 1, 0, 1, 1),
        ("glClearDepth", 0), ("glClearStencil", 3), ("glDrawBuffer", "NONE"), ("glReadBuffer", "NONE"),
        ("glHint", "FRAGMENT_SHADER_DERIVATIVE_HINT", "FASTEST"), ("glHint", "TEXTURE_COMPRESSION_HINT", "FASTEST"),
        ("glClipControl", "UPPER_LEFT", "ZERO_TO_ONE"),
    )},
}  # fmt: skip
LEGACY_ENTRIES = {
    "alpha test": enabling("ALPHA_TEST", calling("glAlphaFunc", "NEVER", 0)),
    "stipple": enabling("POLYGON_STIPPLE", lambda: old.glPolygonStipple((ctypes.c_ubyte * 128)())),
    "fixed functions": lambda: [gl.glEnable(name) for name in (old.GL_LIGHTING, old.GL_FOG, gl.GL_TEXTURE_2D)],
    **{" ".join(map(str, call)): calling(*call) for call in (
        ("glPolygonMode", "BACK", "LINE"), ("glPolygonMode", "FRONT", "LINE"),
        ("glClampColor", "CLAMP_FRAGMENT_COLOR", 1), ("glPixelTransferf", "RED_SCALE", 0.25),
        ("glPixelTransferf", "ALPHA_BIAS", 0.5), ("glPixelTransferf", "MAP_COLOR", 1),
    )},
}  # fmt: skip
QUERIES = (
    *SWITCHES, *STORES, "ARRAY_BUFFER_BINDING", "PIXEL_PACK_BUFFER_BINDING", "PIXEL_UNPACK_BUFFER_BINDING",
    "UNIFORM_BUFFER_BINDING", "COPY_READ_BUFFER", "COPY_WRITE_BUFFER", "ELEMENT_ARRAY_BUFFER_BINDING",
    "VERTEX_ARRAY_BINDING", "CURRENT_PROGRAM", "ACTIVE_TEXTURE", "DRAW_FRAMEBUFFER_BINDING", "READ_FRAMEBUFFER_BINDING",
    "RENDERBUFFER_BINDING", "VIEWPORT", "DEPTH_RANGE", "PROVOKING_VERTEX", "CLAMP_READ_COLOR", "POINT_SIZE",
    "LINE_WIDTH", "FRONT_FACE", "CULL_FACE_MODE", "POLYGON_MODE", "MULTISAMPLE", "DITHER",
    "BLEND_SRC_RGB", "BLEND_DST_RGB",
    "BLEND_SRC_ALPHA", "BLEND_DST_ALPHA", "BLEND_EQUATION_RGB", "BLEND_EQUATION_ALPHA", "BLEND_COLOR", "LOGIC_OP_MODE",
    "COLOR_WRITEMASK", "DEPTH_WRITEMASK", "DEPTH_FUNC", "STENCIL_WRITEMASK", "STENCIL_FUNC", "SCISSOR_BOX",
    "COLOR_CLEAR_VALUE", "DRAW_BUFFER", "READ_BUFFER", "FRAGMENT_SHADER_DERIVATIVE_HINT", "CLIP_ORIGIN",
    "CLIP_DEPTH_MODE", "TRANSFORM_FEEDBACK_ACTIVE", "TRANSFORM_FEEDBACK_PAUSED",
)  # fmt: skip
LEGACY_QUERIES = ("ALPHA_TEST", "POLYGON_STIPPLE", "CLAMP_FRAGMENT_COLOR", "RED_SCALE", "ALPHA_BIAS", "MAP_COLOR")


def query(name, index=None):
    values = (ctypes.c_int * 4)()
    gl.glGetIntegerv(name, values) if index is None else gl.glGetIntegeri_v(name, index, values)
    return values[:]


def state(legacy=False, units=False):
    found = {name: query(getattr(old, "GL_" + name)) for name in QUERIES + LEGACY_QUERIES * legacy}
    found["buffer 1"] = gl.glIsEnabledi(gl.GL_BLEND, 1), query(gl.GL_COLOR_WRITEMASK, 1)
    for unit in range(48 if units else 43):  # the engine's own textures may stay on an empty unit above
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        found[unit] = [
            query(n) for n in (gl.GL_TEXTURE_BINDING_2D, gl.GL_TEXTURE_BINDING_2D_ARRAY, gl.GL_SAMPLER_BINDING)
        ]
    gl.glActiveTexture(found["ACTIVE_TEXTURE"][0])
    return found


@contextmanager
def fresh_window(legacy=False):
    import pyglet.window

    home = context.current().native
    if context.current().version < (4, 5):
        pytest.skip("some entries need OpenGL 4.5")
    version = {"major_version": 2, "minor_version": 1} if legacy else {"major_version": 3, "minor_version": 3}
    config = gl.Config(red_size=8, green_size=8, blue_size=8, alpha_size=8, stencil_size=8, **version)
    window = pyglet.window.Window(*SIZE, visible=False, config=config)
    try:
        assert context.current().legacy or not legacy
        yield window
    finally:
        window.close()
        home.set_current()


def scene():
    """Its font and its image are new, so that they are generated and uploaded under the host's state."""
    canvas, font = px.PxCanvas2D(*SIZE), px.PxMsdfFont.load(px.PxMsdfFont.default().px_origin.source)
    noise = np.random.default_rng(1).integers(0, 256, (7, 5, 4), np.uint8)
    canvas.root.children = (
        px.PxRectNode(position=(2, 2), size=(60, 40), radius=9, color="#f008", border_width=2),
        px.PxTextNode("g&", font=font, font_size=32, position=(4, 2)),
        px.PxImageNode(px.PxImage(noise, mipmaps=True), position=(66, 4), size=(25, 35)),
    )
    return canvas


def picture(canvas):
    with px.PxOffscreen(*SIZE) as target:
        return target.render(canvas, "navy").astype(int)


@pytest.fixture(scope="module")
def expected():
    return picture(scene())


def hands(entries, count):
    """A new context takes long, so each gets several entries. Neighbours, which may set the same state, are parted."""
    names = sorted(entries, key=lambda name: name == "transform feedback")  # little may change while that records
    return [names[first::count] for first in range(count)]


@pytest.mark.parametrize("names", [*hands(ENTRIES, 5), *hands(LEGACY_ENTRIES, 3)], ids=lambda names: names[0])
def test_no_entry_harms_the_picture_or_is_changed(names, expected):
    legacy, units = names[0] in LEGACY_ENTRIES, "texture units" in names
    with fresh_window(legacy):
        for name in names:
            (ENTRIES | LEGACY_ENTRIES)[name]()
        before, canvas = state(legacy, units), scene()
        assert np.abs(picture(canvas) - expected).max() <= 2
        assert gl.glGetError() == 0 and state(legacy, units) == before
    assert np.abs(picture(canvas) - expected).max() <= 2


def scene_with_meshes(spatial):
    """Two that cross, with their hidden sides last; and a view between two runs, whose tables it must leave bound."""
    noise = np.random.default_rng(1).integers(0, 256, (7, 5, 3), np.uint8)
    corners = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]) / 2
    mesh = px.PxMesh(corners, [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)], uvs=corners[:, :2], image=noise)
    canvas = px.PxCanvas3D(*SIZE, pixels_per_unit=48) if spatial else px.PxCanvas2D(*SIZE)
    canvas.root.children = px.PxMeshView(mesh, size=(40, 40), yaw=20), px.PxRectNode(size=(9, 9), x=50, color="red")
    if spatial:
        px.PxMeshArray(canvas, mesh, 2, location=[(0.3, 0, 0), (0.5, 0, 0.1)], orientation=(30, 10, 0), scale=0.8)
    return canvas


@pytest.mark.parametrize("names", hands(ENTRIES, 3), ids=lambda names: names[0])
def test_nor_with_meshes(names):
    """In a 3D scene, the host's conventions for depth hold."""
    kinds = [False] if any(name.startswith(("glDepthRange", "glClipControl")) for name in names) else [False, True]
    expected, units = [picture(scene_with_meshes(spatial)) for spatial in kinds], "texture units" in names
    with fresh_window():
        for name in names:
            ENTRIES[name]()
        before = state(units=units), query(gl.GL_DEPTH_CLEAR_VALUE)
        pictures = [picture(scene_with_meshes(spatial)) for spatial in (False, True)]
        assert gl.glGetError() == 0 and (state(units=units), query(gl.GL_DEPTH_CLEAR_VALUE)) == before
    assert np.abs(np.subtract(pictures[: len(kinds)], expected)).max() <= 2


MUST_BE_PUT_BACK = ("transform feedback", "glClipControl", "glDrawBuffer", "glReadBuffer")


@pytest.mark.parametrize("names", hands([n for n in ENTRIES if not n.startswith(MUST_BE_PUT_BACK)], 2), ids=len)
def test_a_custom_draw_node_may_leave_any_entry_changed(names, expected):
    with fresh_window():
        canvas = scene()
        canvas.root.insert(0, px.PxCustomDrawNode(lambda info: [ENTRIES[name]() for name in names]))
        assert np.abs(picture(canvas) - expected).max() <= 2


def test_the_shaders_pass_no_more_between_stages_than_is_promised():
    declared = re.findall(r"(?m)^(?:flat )?VARYING [a-z]+(\d?) ([\w, ]+);", shader_source("varyings.glsl"))
    assert 20 < sum(int(size or 1) * len(names.split(",")) for size, names in declared) <= 60


def in_the_window(canvas):
    from pxengine.gpu.framebuffer import read_pixels

    canvas.draw()
    return read_pixels(context.current(), *SIZE)[::-1, :, :3].astype(int)


def test_the_window_itself_is_drawn_in_full_but_for_the_host_s_scissor(expected):
    with fresh_window():
        gl.glClearColor(0, 0, 128 / 255, 1), gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        for name in (
            "RASTERIZER_DISCARD",
            "COLOR_LOGIC_OP",
            "glColorMask 0 1 0 0",
            "glPolygonMode FRONT_AND_BACK LINE",
        ):
            ENTRIES[name]()
        gl.glEnable(gl.GL_SCISSOR_TEST), gl.glScissor(0, 0, 50, 48)
        pixels = in_the_window(scene())
        assert np.abs(pixels[:, :50] - expected[:, :50, :3]).max() <= 2 and (pixels[:, 50:] == (0, 0, 128)).all()


def relink_badly(name):
    gl.glAttachShader(name, gl.glCreateShader(gl.GL_VERTEX_SHADER))
    gl.glLinkProgram(name)


@pytest.mark.parametrize("spoil", [gl.glDeleteProgram, relink_badly])
def test_a_program_that_cannot_be_used_again_leaves_no_error(spoil):
    with fresh_window():
        gl.glUseProgram(name := program())
        spoil(name)
        scene().draw()
        assert gl.glGetError() == 0


def test_an_error_of_the_host_s_is_left_for_it():
    canvas = scene()
    with px.PxOffscreen(*SIZE) as target:
        target.draw(canvas)
        context.current().gl.glEnable(0)
        target.draw(canvas)
        assert gl.glGetError() == gl.GL_INVALID_ENUM


class Driver(px.PxHost):
    """The current context, with some of its functions replaced."""

    def __init__(self, **functions):
        self.functions, self.handle = functions, object()

    def get_size(self):
        return SIZE

    def gl_context(self):
        return self.handle

    def gl_function(self, name):
        replaced = self.functions.get(name)
        return ctypes.cast(replaced, ctypes.c_void_p).value if replaced else system.address(name)


@pytest.fixture
def window():
    gc.collect()
    with fresh_window():
        known = set(context._contexts)
        yield
        for handle in set(context._contexts) - known:
            del context._contexts[handle]


def test_a_lost_context_says_what_to_do(window):
    canvas, status = scene(), [0]
    canvas.attach(Driver(glGetGraphicsResetStatus=system.PROTOTYPE(ctypes.c_int)(lambda: status[0])))
    assert in_the_window(canvas).any()
    status[0] = gl.GL_GUILTY_CONTEXT_RESET
    for _ in range(2):
        with pytest.raises(px.PxError, match=r"lost.*open a new window"):
            canvas.draw()


def test_a_driver_with_only_the_promised_texture_size_is_told_apart(window):
    @system.PROTOTYPE(None, ctypes.c_int, ctypes.POINTER(ctypes.c_int))
    def get(name, out):
        gl.glGetIntegerv(name, out)
        out[0] = 1024 if name == gl.GL_MAX_TEXTURE_SIZE else out[0]

    canvas = px.PxCanvas2D()
    canvas.root.add(px.PxRectNode(size=(9, 9)))
    canvas.attach(Driver(glGetIntegerv=get))
    with pytest.raises(px.PxError, match="textures 2048 wide"):
        canvas.draw()


def test_running_out_of_memory_is_reported(window):
    canvas = scene()
    canvas.attach(Driver(glGetError=system.PROTOTYPE(ctypes.c_int)(lambda: gl.GL_OUT_OF_MEMORY)))
    with pytest.raises(px.PxError, match="no room"):
        canvas.draw()
