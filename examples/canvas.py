"""What the drawing examples share: a window or a PNG file, and a loop that fills it."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import moderngl
import numpy
from mandelbrot import png

import glarray

Size = tuple[int, int]
Scene = Callable[[moderngl.Context, Size], Iterator[moderngl.Texture]]

COVER = """#version 330
out vec2 place;
void main() {
    place = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}"""


def show(scene: Scene, shader: str, name: str, frames: int) -> None:
    """The scene yields a texture for each frame, and the fragment shader paints that."""
    parser = argparse.ArgumentParser()
    parser.add_argument("file", nargs="?", type=Path, default=Path(f"{name}.png"))
    parser.add_argument("--width", type=int, default=960, metavar="PIXELS")
    parser.add_argument("--frames", type=int, default=frames, help="to run before the PNG")
    parser.add_argument("--window", action="store_true", help="animate (pip install glfw)")
    options = parser.parse_args()
    if options.width < 32 or options.frames < 1:
        parser.error("--width must be at least 32, and --frames at least 1")
    size = options.width, options.width // 2
    if options.window:
        animate(scene, shader, name, size)
    else:
        options.file.write_bytes(png(last_frame(scene, shader, size, options.frames)))
        print(f"Wrote {options.file}, {size[0]} by {size[1]} pixels.")


def paint(scene: Scene, shader: str, target: moderngl.Framebuffer) -> Iterator[None]:
    ctx = target.ctx
    cover = ctx.vertex_array(ctx.program(COVER, shader), [])
    with glarray.no_downloads():
        for texture in scene(ctx, target.size):
            target.use()
            texture.use()
            cover.render(vertices=3)
            yield


def last_frame(scene: Scene, shader: str, size: Size, frames: int) -> numpy.ndarray:
    ctx = headless_context()
    target = ctx.simple_framebuffer(size)
    for _ in zip(range(frames), paint(scene, shader, target), strict=False):
        pass
    pixels = numpy.frombuffer(target.read(), numpy.uint8).reshape(size[1], size[0], 3)
    ctx.release()
    return pixels[::-1]  # GL's first row is the bottom one


def headless_context() -> moderngl.Context:
    egl = {"backend": "egl", "libgl": "libEGL.so.1", "libegl": "libEGL.so.1"}
    settings = egl if sys.platform == "linux" else {}
    with suppress(Exception):  # compute shaders, where there are any
        return moderngl.create_context(430, standalone=True, **settings)
    return moderngl.create_context(330, standalone=True, **settings)


def animate(scene: Scene, shader: str, name: str, size: Size) -> None:
    import glfw

    glfw.init()
    glfw.window_hint(glfw.RESIZABLE, False)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
    for version in (4, 3), (3, 3):
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, version[0])
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, version[1])
        if window := glfw.create_window(*size, name, None, None):
            break
    else:
        sys.exit("No window with OpenGL 3.3 could be opened.")
    glfw.make_context_current(window)
    glfw.swap_interval(1)
    for _ in paint(scene, shader, moderngl.create_context().screen):
        glfw.swap_buffers(window)
        glfw.poll_events()
        if glfw.window_should_close(window):
            break
    glfw.terminate()
