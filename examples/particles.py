"""Particles in the Lorenz flow: python examples/particles.py [FILE] [--window].

glarray moves them and hands their positions and speeds to a vertex buffer. moderngl draws them
as points of light, on top of the fading trails of earlier frames.
"""

from collections.abc import Iterator

import moderngl
import numpy
from canvas import COVER, Size, show

import glarray as np

PIXELS_PER_PARTICLE = 40
TIME_STEP = 0.0008
SETTLING_STEP, SETTLING_STEPS = 0.01, 300

POINTS = """#version 330
in vec3 position;
in float speed;
out vec3 light;
void main() {
    vec3 p = position - vec3(0.0, 0.0, 25.0);
    gl_Position = vec4((0.8 * p.x + 0.6 * p.y) / 36.0, p.z / 25.0, 0.0, 1.0);
    light = mix(vec3(1.0, 0.25, 0.05), vec3(0.55, 0.12, 0.7), smoothstep(20.0, 90.0, speed));
    light = mix(light, vec3(0.08, 0.5, 1.3), smoothstep(80.0, 170.0, speed));
}"""
GLOW = """#version 330
in vec3 light;
out vec4 colour;
void main() { colour = vec4(0.16 * light, 0.0); }"""
FADE = """#version 330
out vec4 colour;
void main() { colour = vec4(0.0, 0.0, 0.0, 0.03); }"""
EXPOSURE = """#version 330
uniform sampler2D trails;
in vec2 place;
out vec4 colour;
void main() {
    vec3 light = texture(trails, place).rgb + vec3(0.003, 0.004, 0.014);
    colour = vec4(pow(1.0 - exp(-light), vec3(0.7)), 1.0);
}"""

Vector = tuple[np.ndarray, ...]


def velocity(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> Vector:
    return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z


def advance(position: Vector, time: float) -> Vector:
    """One step of the midpoint method."""
    half = [p + time / 2 * v for p, v in zip(position, velocity(*position), strict=True)]
    return tuple(p + time * v for p, v in zip(position, velocity(*half), strict=True))


def scene(ctx: moderngl.Context, size: Size) -> Iterator[moderngl.Texture]:
    device = np.Device.from_context(ctx)
    count = size[0] * size[1] // PIXELS_PER_PARTICLE
    cloud = numpy.random.default_rng(0).normal((0, 0, 25), 14, (count, 3))
    position = tuple(np.asarray(cloud.T, dtype=np.float32, device=device))
    for _ in range(SETTLING_STEPS):
        position = advance(position, SETTLING_STEP)
        np.evaluate(*position)

    vertices = ctx.buffer(reserve=count * 16)
    points = ctx.vertex_array(ctx.program(POINTS, GLOW), [(vertices, "3f 1f", "position", "speed")])
    fade = ctx.vertex_array(ctx.program(COVER, FADE), [])
    trails = ctx.texture(size, 4, dtype="f2")
    target = ctx.framebuffer(trails)
    target.clear()
    ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
    ctx.enable(moderngl.BLEND)
    while True:
        position = advance(position, TIME_STEP)
        speed = np.sqrt(sum(v * v for v in velocity(*position)))
        np.to_gl_buffer(np.stack([*position, speed], axis=1), vertices)
        target.use()
        fade.render(vertices=3)
        points.render(moderngl.POINTS)
        yield trails


if __name__ == "__main__":
    show(scene, EXPOSURE, "particles", frames=120)
