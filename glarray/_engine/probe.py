"""Finding out a driver's traits by trying them. Its name and version say too little."""

import dataclasses

import numpy as np

from glarray._gl.context import Context
from glarray._gl.counters import counters
from glarray._graph.limits import GROUP_SIZE
from glarray._kernels.probe import RESULTS, SAMPLES, probe_source


def probe(context: Context) -> frozenset[str]:
    samples = {"f32": _samples(np.float32), "f64": _samples(np.float64)}
    results = {name: np.empty_like(pairs) for name, pairs in samples.items()}
    with context:
        before = dataclasses.asdict(counters)
        buffers = [(context.allocate(pairs.nbytes), pairs.nbytes) for pairs in samples.values()]
        for (buffer, _), pairs in zip(buffers, samples.values(), strict=True):
            context.write(buffer, pairs)
        program = context.programs.get(probe_source())
        context.dispatch(program, memoryview(b""), buffers, context.grid(SAMPLES // GROUP_SIZE))
        for (buffer, _), result in zip(buffers, results.values(), strict=True):
            context.read(buffer, 0, result)
        del buffers, buffer
        context.pool.clear()
        vars(counters).update(before)  # none of this is the user's work

    traits = {"HAS_INT64"} if "GL_ARB_gpu_shader_int64" in context.extensions else set()
    for name, (a, b, *_) in samples.items():
        quotient, root, product, error = results[name]
        seen = {
            "KEEPS_SUBNORMALS": product[0] == a[0] * b[0] != 0,
            "EXACT_DIVIDE": np.array_equal(quotient[1:], a[1:] / b[1:]),
            "EXACT_SQRT": np.array_equal(root[1:], np.sqrt(a[1:])),
            "FUSED_FMA": np.count_nonzero(error[1:]) > SAMPLES // 2,
        }
        traits |= {f"{trait}_{name}" for trait, holds in seen.items() if holds}
    return frozenset(traits)


def _samples(scalar: type[np.floating]) -> np.ndarray:
    """Pairs with full mantissas, over a wide range. The first holds a subnormal."""
    steps = np.arange(RESULTS * SAMPLES).reshape(RESULTS, SAMPLES)
    pairs: np.ndarray = np.ldexp(np.sqrt(steps + 2.5), steps * 7 % 61 - 36).astype(scalar)
    pairs[:2, 0] = 24 * np.finfo(scalar).smallest_subnormal, 0.5
    return pairs
