import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxengine.gpu import context
from pxengine.gpu.framebuffer import Framebuffer
from pxengine.gpu.program import Program
from pxengine.gpu.state import TABLE_UNITS, Borrowed
from pxengine.gpu.table import LINE, Table, TableTexture

COVER = "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0, 0, 1); }"
COPY = (
    "uniform usampler2D t; out vec4 o; void main() { o = uintBitsToFloat(texelFetch(t, ivec2(gl_FragCoord.xy), 0)); }"
)


@given(st.integers(0, 2**32))
def test_copies_that_sync_at_different_times_all_equal_the_table(seed):
    rng, gpu = np.random.default_rng(seed), context.current()
    tables = [Table(np.dtype([("v", "f4", 4 * texels)])) for texels in (1, 3)]
    copies = [TableTexture(gpu), TableTexture(gpu)]
    program, target = Program(gpu, COVER, COPY), Framebuffer(gpu, LINE, 16, floats=True)
    for step in range(14):
        for table in tables:
            table.reserve(int(rng.integers(1, 4000)))
            rows = rng.integers(0, table.used, rng.choice([0, 1, 30, 900]))
            table.data["v"][rows] = step + 1
            table.touch(rows)
        copy = copies[rng.random() < 0.25]
        with Borrowed(gpu), target.bound():
            copy.bind(TABLE_UNITS[0], tables)
            program.use()
            program.set("t", TABLE_UNITS[0])
            gpu.draw_quads(0, 1)
        texels = target.read().reshape(-1)
        for table, base in zip(tables, copy.bases, strict=True):
            expected = table.data["v"][: table.used].reshape(-1)
            assert np.array_equal(texels[base * 4 :][: len(expected)], expected)


@pytest.mark.parametrize("mappable", [True, False])
def test_large_changes_reach_a_gpu_through_a_pixel_buffer_or_without_one(monkeypatch, mappable):
    rng, gpu, table = np.random.default_rng(0), context.current(), Table(np.dtype([("v", "f4", 4)]))
    maps, real_map = [], gpu.gl.glMapBufferRange
    monkeypatch.setattr(gpu, "software", False)
    monkeypatch.setattr(gpu.gl, "glMapBufferRange", lambda *args: maps.append(args) or (mappable and real_map(*args)))
    copy, program, target = TableTexture(gpu), Program(gpu, COVER, COPY), Framebuffer(gpu, LINE, 80, floats=True)
    table.reserve(count := 79 * LINE + 5)
    for start, stop in ((0, count), (0, count), (LINE + 7, 9 * LINE), (3, 9), (60 * LINE - 1, count)):
        table.data["v"][start:stop] = rng.random((stop - start, 4))
        table.touch(slice(start, stop))
        with Borrowed(gpu), target.bound():
            copy.bind(TABLE_UNITS[0], [table])
            program.use()
            program.set("t", TABLE_UNITS[0])
            gpu.draw_quads(0, 1)
        assert np.array_equal(target.read().reshape(-1, 4)[:count], table.data["v"][:count])
        assert gpu.get(gpu.gl.GL_PIXEL_UNPACK_BUFFER_BINDING) == 0
    assert len(maps) == 3
