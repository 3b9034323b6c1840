"""Hard inputs for operations that have one right answer, and a comparison that names them."""

import numpy as np

import glarray as gl
from tests.support import keeps_subnormals


def edge_values(dtype):
    """The values at which a dtype, a word of it, or a narrower dtype runs out."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        small = [0, 1, 2, 3, 7, 8, 10, 15, 16, 31, 32, 33, 63, 64, 65]
        sizes = small + [2**bits + n for bits in (7, 8, 15, 16, 31, 32, 63) for n in (-1, 0, 1)]
        wrapped = [sign * size % 2**64 for size in sizes for sign in (1, -1)]
        return np.unique(np.array(wrapped, np.uint64).astype(dtype))
    info = np.finfo(dtype)
    limits = [info.smallest_subnormal, info.tiny, info.tiny / info.eps, info.max / 2, info.max]
    whole = [2.0**bits for bits in (8, 16, 31, 32, 63, 64, info.nmant, info.nmant + 1)]
    sizes = np.array([0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 4, 7, *limits, *whole], dtype)
    sizes = np.concatenate([sizes, np.nextafter(sizes, 0), np.nextafter(sizes, np.inf)])
    sizes = np.unique(np.append(sizes, np.array([np.inf, np.nan], dtype)))
    return np.concatenate([sizes, -sizes])


def random_values(dtype, count, seed):
    """Random bit patterns. Integers are shortened at random, so that every length occurs."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    values = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)
    if dtype.kind == "f":
        # Signalling NaNs are left to the tests of copying: NumPy's own loops disagree about them.
        return np.where(np.isnan(values), dtype.type(np.nan), values)
    return values >> rng.integers(0, 8 * dtype.itemsize, count).astype(dtype)


def flushed(x, rounded=False):
    """`x` as a driver that flushes subnormals sees it.

    A `rounded` result that is the smallest normal number may have been subnormal before rounding.
    """
    if x.dtype.kind != "f" or keeps_subnormals(x.dtype):
        return x
    below = np.less_equal if rounded else np.less
    return np.where(below(np.abs(x), np.finfo(x.dtype).tiny), np.copysign(x.dtype.type(0), x), x)


def same_bits(got, want):
    """Where two arrays agree, down to the sign of zero. One NaN is as good as another."""
    if want.dtype.kind != "f":
        return got == want
    return (got == want) & (np.signbit(got) == np.signbit(want)) | np.isnan(got) & np.isnan(want)


def check_exact(programs, *inputs, may_flush=True):
    """Each of `programs`, a dict of `program(xp, *arrays)`, gives NumPy's bits on the device.

    A driver that flushes subnormals may read a subnormal input as zero, and may return zero for a
    subnormal result. The programs are evaluated together, so that they share kernels.
    """
    arrays = [gl.asarray(x) for x in inputs]
    before = gl.stats()
    with gl.no_downloads():
        results = {name: program(gl, *arrays) for name, program in programs.items()}
        gl.evaluate(*results.values())
    assert (gl.stats() - before).dispatches > 0

    faults = []
    for name, program in programs.items():
        got, want = np.asarray(results[name]), program(np, *inputs)
        assert (got.shape, got.dtype) == (want.shape, want.dtype), name
        right = same_bits(got, want)
        if may_flush:
            right |= same_bits(got, flushed(want, rounded=True))
            right |= same_bits(flushed(got), flushed(program(np, *map(flushed, inputs))))
        wrong = np.flatnonzero(~right)
        faults += [
            f"{name}({', '.join(repr(x[i]) for x in inputs)}) gave {got[i]!r}, not {want[i]!r}"
            f" ({wrong.size} of {want.size} are wrong)"
            for i in wrong[:: max(wrong.size // 3, 1)]
        ]
    assert not faults, "\n".join(faults)
