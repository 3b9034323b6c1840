"""Grow a Gray-Scott pattern: python examples/reaction_diffusion.py [FILE] [--window].

Two chemicals spread and react on a grid. The rates change from left to right, and the pattern
with them, from holes through mazes to spots. Each frame goes into a texture on the device.
"""

from collections.abc import Iterator

import moderngl
import numpy
from canvas import Size, show

import glarray as np

PIXELS_PER_CELL = 2
STEPS_PER_FRAME = 20

RELIEF = """#version 330
uniform sampler2D field;
in vec2 place;
out vec4 colour;

float level(vec2 cells) {
    return texture(field, place + cells / vec2(textureSize(field, 0))).r;
}

void main() {
    vec2 step = vec2(0.7, 0.0);
    vec2 slope = vec2(level(step.xy) - level(-step.xy), level(step.yx) - level(-step.yx));
    vec3 normal = normalize(vec3(-7.0 * slope, 1.0)), light = normalize(vec3(-0.5, 0.6, 0.7));
    vec3 tint = mix(vec3(0.05, 0.62, 0.68), vec3(0.98, 0.80, 0.42), smoothstep(0.0, 0.55, place.x));
    tint = mix(tint, vec3(1.0, 0.36, 0.36), smoothstep(0.5, 0.95, place.x));
    float gloss = pow(max(reflect(-light, normal).z, 0.0), 14.0);
    vec3 lit = tint * (0.3 + 0.85 * max(dot(normal, light), 0.0)) + 0.35 * gloss;
    colour = vec4(mix(vec3(0.03, 0.05, 0.12), lit, smoothstep(0.13, 0.22, level(vec2(0.0)))), 1.0);
}"""


def laplacian(x: np.ndarray) -> np.ndarray:
    return np.roll(x, 1, 0) + np.roll(x, -1, 0) + np.roll(x, 1, 1) + np.roll(x, -1, 1) - 4 * x


def react(
    u: np.ndarray, v: np.ndarray, feed: np.ndarray, kill: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    reaction = u * v * v
    return (
        u + 0.2 * laplacian(u) - reaction + feed * (1 - u),
        v + 0.1 * laplacian(v) + reaction - (feed + kill) * v,
    )


def scene(ctx: moderngl.Context, size: Size) -> Iterator[moderngl.Texture]:
    device = np.Device.from_context(ctx)
    width, height = size[0] // PIXELS_PER_CELL, size[1] // PIXELS_PER_CELL
    texture = ctx.texture((width, height), 1, dtype="f4")

    across = np.linspace(0, 1, width, dtype=np.float32, device=device)
    feed, kill = 0.040 - 0.006 * across, 0.0585 + 0.0065 * across
    drops = numpy.random.default_rng(1).random((height // 6 + 1, width // 6 + 1)) < 0.04
    drops = numpy.kron(drops, numpy.ones((6, 6)))[:height, :width]
    v = 0.4 * np.asarray(drops, dtype=np.float32, device=device)
    u = 1 - v
    while True:
        for _ in range(STEPS_PER_FRAME):
            u, v = react(u, v, feed, kill)
            np.evaluate(u, v)
        np.to_gl_texture(v, texture)
        yield texture


if __name__ == "__main__":
    show(scene, RELIEF, "reaction_diffusion", frames=130)
