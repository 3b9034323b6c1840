"""Adopted contexts, and arrays to and from their buffers and textures."""

import os
import runpy
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_int
from pathlib import Path

import moderngl
import numpy as np
import pytest

import glarray as gl
from glarray._gl import window_system
from glarray._gl.functions import Functions
from tests.support import assert_same, sample

ROOT = Path(__file__).parents[2]
FORMATS = {
    **{code: code for code in ("f2", "f4", "u1", "u2", "u4", "i1", "i2", "i4")},
    **{"f1": "u1", "nu2": "u2"},
}


def new_context():
    """An application's context, which is left current."""
    return next(window_system.load().contexts([]))


@pytest.fixture(scope="module")
def shared_context():
    previous = window_system.set_aside()
    ctx = new_context()
    yield ctx, window_system.in_use()
    ctx.release()
    window_system.reinstate(previous)


@pytest.fixture
def ctx(shared_context):
    ctx, current = shared_context
    window_system.reinstate(current)
    yield ctx
    assert ctx.error == "GL_NO_ERROR"


def on(ctx, data):
    return gl.asarray(data, device=gl.Device.from_context(ctx))


def contents(texture, dtype):
    return np.frombuffer(texture.read(), dtype).reshape(*texture.size[::-1], texture.components)


def test_a_context_has_one_device_and_it_is_not_listed(ctx):
    adopted = gl.Device.from_context(ctx)
    assert gl.Device.from_context(ctx) is adopted
    assert adopted not in gl.devices()
    assert gl.zeros(1).device is not adopted


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "int64"])
def test_buffers_both_ways(ctx, dtype):
    data = sample((5, 7), dtype)
    x, buffer = on(ctx, data), ctx.buffer(b"\7" * (data.nbytes + 9))
    before = gl.stats()
    gl.to_gl_buffer(x.T, buffer, offset=3)
    back = gl.from_gl_buffer(buffer, dtype, count=data.size, offset=3)
    change = gl.stats() - before
    assert (change.uploads, change.downloads, change.readbacks) == (0, 0, 0)
    assert buffer.read() == b"\7" * 3 + data.T.tobytes() + b"\7" * 6
    buffer.clear()
    assert_same(back, data.T.ravel())


def test_constants_lists_and_nothing_go_to_buffers(ctx):
    buffer = ctx.buffer(reserve=24)
    gl.to_gl_buffer(gl.full(3, 9, device=gl.Device.from_context(ctx)), buffer)
    gl.to_gl_buffer([1, 2], buffer, offset=8)
    gl.to_gl_buffer([], buffer, offset=24)
    assert gl.from_gl_buffer(buffer, int).tolist() == [9, 1, 2]
    assert gl.from_gl_buffer(buffer, int, offset=24).shape == (0,)


@pytest.mark.parametrize("components", [1, 2, 3, 4])
@pytest.mark.parametrize("code", FORMATS)
def test_textures_both_ways(ctx, code, components):
    data = sample((3, 7, components), FORMATS[code])
    x, texture = on(ctx, data), ctx.texture((7, 3), components, dtype=code)
    before = gl.stats()
    gl.to_gl_texture(x, texture)
    back = gl.from_gl_texture(texture)
    change = gl.stats() - before
    assert (change.uploads, change.downloads, change.readbacks) == (0, 0, 0)
    assert_same(contents(texture, data.dtype), data)
    assert_same(back, data)


@pytest.mark.parametrize("kind", ["texture3d", "texture_array"])
def test_layered_textures(ctx, kind):
    data, texture = sample((2, 3, 5, 3), "u1"), getattr(ctx, kind)((5, 3, 2), 3)
    gl.to_gl_texture(data, texture)
    assert_same(contents(texture, "u1"), data)
    assert_same(gl.from_gl_texture(texture), data)


def test_a_depth_texture_can_be_read(ctx):
    depth = ctx.depth_texture((5, 3))
    ctx.framebuffer(depth_attachment=depth).clear(depth=0.25)
    assert_same(gl.from_gl_texture(depth), np.full((3, 5, 1), 0.25, "f4"), atol=2**-23)


def test_channels_are_chosen_and_ordered(ctx):
    data = sample((3, 5, 4), "f4")
    texture = ctx.texture((5, 3), 4, data, dtype="f4")
    assert_same(gl.from_gl_texture(texture, channels="abb"), data[..., [3, 2, 2]])
    gl.to_gl_texture(data, texture, channels="BGRA")
    gl.to_gl_texture(data[..., 3], texture, channels="g")
    assert_same(contents(texture, "f4"), data[..., [2, 3, 0, 3]])


def test_normalized_formats(ctx):
    levels = np.arange(256, dtype="u1").reshape(2, 128, 1)
    texture = ctx.texture((128, 2), 1, levels)
    fractions = gl.from_gl_texture(texture, normalized=True)
    assert_same(fractions, levels / np.float32(255))
    gl.to_gl_texture(1 - fractions, texture)
    assert_same(contents(texture, "u1"), 255 - levels)

    texture = ctx.texture((5, 1), 1)
    for values in np.float32([-1, np.nan, 0.5, 2, np.inf]), [-1, 0, 128, 255, 300]:
        gl.to_gl_texture([values], texture)
        assert list(texture.read()) == [0, 0, 128, 255, 255], values


def test_bad_arguments(ctx):
    buffer, texture, gone = ctx.buffer(reserve=10), ctx.texture((3, 2), 2), ctx.buffer(b"x")
    integers, pixels = ctx.texture((3, 2), 2, dtype="i4"), np.zeros((2, 3, 2), "f4")
    gone.release()
    for error, message, call in [
        (TypeError, "moderngl.Context", lambda: gl.Device.from_context(None)),
        (TypeError, "Buffer is needed", lambda: gl.to_gl_buffer([1], texture)),
        (TypeError, "not Buffer", lambda: gl.from_gl_texture(buffer)),
        (TypeError, "cannot hold", lambda: gl.to_gl_texture(pixels, integers)),
        (TypeError, "string", lambda: gl.from_gl_texture(texture, channels=[0])),
        (ValueError, "released", lambda: gl.from_gl_buffer(gone, "u1")),
        (ValueError, "do not fit", lambda: gl.to_gl_buffer([1, 2], buffer)),
        (ValueError, "do not fit", lambda: gl.from_gl_buffer(buffer, "u1", offset=-1)),
        (ValueError, "whole number", lambda: gl.from_gl_buffer(buffer, "f4")),
        (ValueError, "byte order", lambda: gl.from_gl_buffer(buffer, ">u2")),
        (ValueError, "from_context", lambda: gl.to_gl_buffer(gl.ones(1, "u1"), buffer)),
        (ValueError, r"\(2, 3, 2\)", lambda: gl.to_gl_texture(pixels.swapaxes(0, 1), texture)),
        (ValueError, "twice", lambda: gl.to_gl_texture(pixels, texture, channels="rr")),
        (ValueError, "'rg'", lambda: gl.from_gl_texture(texture, channels="b")),
        (ValueError, "normalized", lambda: gl.from_gl_texture(integers, normalized=True)),
        (ValueError, "resolved", lambda: gl.from_gl_texture(ctx.texture((2, 2), 4, samples=4))),
        (ValueError, "device", lambda: on(ctx, [1, 2]) + gl.asarray([1, 2])),
    ]:
        with pytest.raises(error, match=message):
            call()


def set_awkward_state(ctx, functions):
    program = ctx.program(
        "#version 330\nout float y; void main() { y = 1.0; gl_Position = vec4(0); }", varyings=["y"]
    )
    target, buffer = ctx.simple_framebuffer((9, 9)), ctx.buffer(reserve=1024)
    target.viewport, target.scissor = (1, 2, 3, 4), (5, 5, 1, 1)
    target.color_mask, target.depth_mask = (False, True, False, False), False
    target.use()
    ctx.vertex_array(program, []).transform(buffer, vertices=1, buffer_offset=16)
    for unit in (0, 1, ctx.default_texture_unit):
        ctx.texture((1, 1), 4).use(unit)
        ctx.sampler(filter=(moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR)).use(unit)
    if ctx.version_code >= 430:
        buffer.bind_to_storage_buffer(0)
        buffer.bind_to_storage_buffer(1, 256, 64)
    ctx.enable(moderngl.BLEND | moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    ctx.enable(moderngl.RASTERIZER_DISCARD | moderngl.PROGRAM_POINT_SIZE)
    ctx.cull_face, ctx.wireframe, ctx.point_size = "front_and_back", True, 5
    functions.Disablei(0xBE2, 1)  # blending of the second draw buffer
    functions.Enable(0xBF2)  # a logic op
    functions.Enable(0x3000)  # a clip distance
    for name, value in {0xD05: 8, 0xCF5: 8, 0xD02: 77, 0xCF2: 77, 0xD04: 3, 0xCF0: 1}.items():
        functions.PixelStorei(name, value)
    for binding in (0x88EB, 0x88EC, 0x8892, 0x8F36, 0x8F37):
        functions.BindBuffer(binding, buffer.glo)
    functions.ActiveTexture(0x84C1)


def visible_state(ctx, functions):
    """Asks for every enumerant that GL has, so it does not share the library's list."""
    state = {"moderngl's framebuffer": ctx.mglo.fbo}
    values = (c_int * 1024)()

    def note(key, query, *arguments):
        values[:4] = 0, 0, 0, 0
        query(*arguments, values)
        if not functions.GetError():
            state[key] = values[:4]

    changes_by_itself = {0x8E28, *range(0x9047, 0x904C), *range(0x87FB, 0x87FE)}  # time, memory
    for name in {*range(0xB00, 0xE00), *range(0x3000, 0x3008), *range(0x8000, 0x9400)}:
        if name not in changes_by_itself:
            note(hex(name), functions.GetIntegerv, name)
    for index in range(4):
        for name in (0xBE2, 0xC23, 0x8C8F, 0x8C84, 0x8C85, 0x90D3, 0x90D4, 0x90D5):
            note((hex(name), index), functions.GetIntegeri_v, name, index)
    for unit in range(ctx.max_texture_units):
        functions.ActiveTexture(0x84C0 + unit)
        state["unit", unit] = functions.integer(0x8069), functions.integer(0x8919)
    functions.ActiveTexture(state["0x84e0"][0])
    return state


@pytest.mark.parametrize("backend", [None, "raster"])
def test_the_applications_state_neither_matters_nor_changes(backend, monkeypatch):
    gl.devices()  # so that the variable reaches the adopted context alone
    if backend:
        monkeypatch.setenv("GLARRAY_BACKEND", backend)
    ctx = new_context()
    functions, texture = Functions(ctx), ctx.texture((7, 5), 3)
    set_awkward_state(ctx, functions)
    before = visible_state(ctx, functions)
    functions.Enable(0)

    data = sample((5, 7, 3), "u1")
    gl.to_gl_texture(on(ctx, data) + on(ctx, data[::-1]), texture)
    assert_same(gl.from_gl_texture(texture), data + data[::-1])
    scattered = on(ctx, np.zeros(9, "i4"))
    scattered[on(ctx, [7, 2])] = on(ctx, np.int32([5, 6]))
    assert scattered.tolist() == [0, 0, 6, 0, 0, 0, 0, 5, 0]
    doubled = gl.Kernel("#version 330\nin int x; out int y; void main() { y = 2 * x; }")
    assert_same(doubled(x=scattered)["y"], 2 * np.asarray(scattered))
    gl.synchronize()

    assert (ctx.error, ctx.error) == ("GL_INVALID_ENUM", "GL_NO_ERROR")
    assert visible_state(ctx, functions) == before
    ctx.release()


def test_a_released_context_harms_no_other():
    ctx = new_context()
    ctx.gc_mode = "auto"
    x, ours = on(ctx, [1, 2]), gl.asarray([3, 4])
    ctx.release()
    for call in x.tolist, lambda: gl.Device.from_context(ctx):
        with pytest.raises(gl.DeviceError, match="released"):
            call()
    gl.synchronize()
    gl.clear_caches()
    assert ours.tolist() == [3, 4]
    assert window_system.in_use() is None


def test_another_thread_is_refused(ctx):
    x = on(ctx, [1, 2])
    with ThreadPoolExecutor(1) as pool:
        pool.submit(gl.synchronize).result()
        with pytest.raises(gl.DeviceError, match="not current on this thread"):
            pool.submit(x.tolist).result()
    assert x.tolist() == [1, 2]


def test_two_contexts_of_one_application(ctx):
    x, other = on(ctx, [1, 2]), new_context()
    buffer = other.buffer(b"mine")
    assert x.tolist() == [1, 2]
    assert bytes(gl.from_gl_buffer(buffer, "u1").tolist()) == buffer.read() == b"mine"
    other.release()


BESIDE_GLX = """
import moderngl, glarray as gl
standalone = moderngl.create_context(standalone=True)
buffer = standalone.buffer(b"mine")
assert gl.asarray([1, 2]).tolist() == [1, 2] and buffer.read() == b"mine"
x = gl.from_gl_buffer(buffer, "u1")
found = moderngl.create_context(libx11="libX11.so.6")  # as an application finds its window's
theirs = found.buffer(b"1234")
gl.to_gl_buffer(gl.from_gl_buffer(theirs, "u1") + 1, theirs)
assert bytes(gl.asarray([1, 2]).device._context.run(x.tolist)) == b"mine"
gl.synchronize()
assert theirs.read() == b"2345"
"""


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="it needs an X server")
def test_glx_contexts():
    # Xvfb has only the system's Mesa. It must keep off another version's shader cache, whose
    # mapped index it would truncate.
    environment = {k: v for k, v in os.environ.items() if k != "__EGL_VENDOR_LIBRARY_FILENAMES"}
    environment["MESA_SHADER_CACHE_DISABLE"] = "true"
    command = ["xvfb-run", "-a", sys.executable, "-c", BESIDE_GLX]
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("name", ["particles", "reaction_diffusion"])
def test_the_examples_draw_without_downloading(name, tmp_path, monkeypatch):
    file = tmp_path / "picture.png"
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.setattr(sys, "argv", [name, str(file), "--width", "128", "--frames", "8"])
    before = gl.stats()
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    change = gl.stats() - before
    assert (change.downloads, change.readbacks, change.uploads) == (0, 0, 1)
    assert change.dispatches >= 8
    rows = zlib.decompressobj().decompress(file.read_bytes().partition(b"IDAT")[2])
    assert len(set(rows)) > 50
