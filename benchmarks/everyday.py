"""Everyday calls and small programs, written for NumPy with no thought of a GPU."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.programs import Draw, Program


class Sized(Draw):
    """Inputs that are measured by a large array: a vector of `size`, or a square of `side`."""

    def __init__(self, shrink: int) -> None:
        super().__init__(shrink)
        self.size = (1 << 24) // shrink
        self.side = math.isqrt(self.size)


def everyday(
    function: Callable[..., Any], make: Callable[[Sized], list[Any]], **agreement: float
) -> Program:
    # CuPy's results do not always have NumPy's dtypes.
    return Program(
        function, lambda draw: make(Sized(draw.shrink)), numpy_api=True, any_dtype=True, **agreement
    )


exact = partial(everyday, tolerance=0)
# This shows that two libraries did the same work. The tests are what judge accuracy.
close = partial(everyday, tolerance=1e-2, outliers=1e-2)


def scatter(xp, i, v):
    out = xp.zeros(1000, v.dtype)
    xp.add.at(out, i, v)
    return out


def masked_write(xp, x):
    y, keep = x.copy(), x > 0
    y[keep] = xp.sqrt(y[keep])
    return y


def conjugate_gradient(xp, b):
    def apply(p):
        return (
            4.01 * p - xp.roll(p, 1, 0) - xp.roll(p, -1, 0) - xp.roll(p, 1, 1) - xp.roll(p, -1, 1)
        )

    x, r, p = xp.zeros_like(b), b.copy(), b.copy()
    rr = xp.vdot(r, r)
    for _ in range(50):
        q = apply(p)
        alpha = rr / xp.vdot(p, q)
        x += alpha * p
        r -= alpha * q
        rr, old = xp.vdot(r, r), rr
        if rr < 1e-20:
            break
        p = r + rr / old * p
    return x


def train(xp, x, y, w1, w2):
    w1, w2 = w1 * 0.03, w2 * 0.03
    for start in range(0, x.shape[0], 256):
        xb, yb = x[start : start + 256], y[start : start + 256]
        h = xp.maximum(xb @ w1, 0)
        e = xp.exp((z := h @ w2) - z.max(axis=1, keepdims=True))
        g = e / e.sum(axis=1, keepdims=True)
        g[xp.arange(256), yb] -= 1
        w1 -= 1e-4 * xb.T @ ((g @ w2.T) * (h > 0))
        w2 -= 1e-4 * h.T @ g
    return w2


def decode(xp, keys, q):
    for t in range(1, 400):
        e = xp.exp((s := keys[:t] @ q / 16) - s.max())
        q = xp.tanh((e / e.sum()) @ keys[:t])
    return q


def k_means(xp, x):
    centres = x[:32].copy()
    for _ in range(5):
        label = ((x[:, None] - centres) ** 2).sum(-1).argmin(1)
        centres = xp.stack([x[label == k].mean(0) for k in range(32)])
    return centres


def spectral(xp, u):
    k = xp.fft.fftfreq(u.shape[0])[:, None] ** 2 + xp.fft.rfftfreq(u.shape[1]) ** 2
    for _ in range(10):
        u = xp.fft.irfft2(xp.fft.rfft2(u - 0.01 * u**3) / (1 + k), u.shape)
    return u


def lattice(xp, f):
    cx, cy = [0, 0, 1, 1, 1, 0, -1, -1, -1], [0, 1, 1, 0, -1, -1, -1, 0, 1]
    f, vx, vy = 1 + 0.01 * f, xp.asarray(cx), xp.asarray(cy)
    for _ in range(10):
        for i in range(9):
            f[:, :, i] = xp.roll(f[:, :, i], (cy[i], cx[i]), axis=(0, 1))
        rho = f.sum(2)
        ux, uy = (f * vx).sum(2) / rho, (f * vy).sum(2) / rho
        calm = xp.zeros(f.shape)
        for i in range(9):
            along = cx[i] * ux + cy[i] * uy
            calm[:, :, i] = rho / 9 * (1 + 3 * along + 4.5 * along**2 - 1.5 * (ux**2 + uy**2))
        f += (calm - f) / 0.8
    return f


# Random streams differ between libraries, so the draws are multiplied by zero.
EVERYDAY = {
    "matmul_f64": close(
        lambda xp, a: a @ a, lambda d: [d.normal(d.side // 2, d.side // 2, dtype="f8")]
    ),
    "matmul_f16": close(
        lambda xp, a: a @ a, lambda d: [d.normal(d.side // 2, d.side // 2, dtype="f2") / 64]
    ),
    "matmul_c64": close(
        lambda xp, a: a @ a, lambda d: [d.normal(d.side // 4, d.side // 4, dtype="c8")]
    ),
    "matmul_1000": close(lambda xp, a: a @ a.T, lambda d: [d.normal(1001, 999)]),
    "batched_matmul": close(lambda xp, a: a @ a, lambda d: [d.normal(d.size >> 12, 64, 64)]),
    "matrix_vector": close(
        lambda xp, a: a @ a[0], lambda d: [d.normal(d.side, d.side, dtype="f8")]
    ),
    "covariance": close(
        lambda xp, a: xp.cov(a, rowvar=False), lambda d: [d.normal(d.size >> 6, 64, dtype="f8")]
    ),
    "einsum": close(
        lambda xp, a: xp.einsum("bij,bjk,bk->bi", a, a, a[:, 0]),
        lambda d: [d.normal(d.size >> 6, 8, 8)],
    ),
    "fft2_f64": close(
        lambda xp, a: xp.fft.fft2(a), lambda d: [d.normal(d.side, d.side, dtype="c16")]
    ),
    "fft2_1080p": close(lambda xp, a: xp.fft.rfft2(a), lambda d: [d.normal(1080, 1920)]),
    "fft_million": close(lambda xp, a: xp.fft.fft(a), lambda d: [d.normal(10**6, dtype="c8")]),
    "fftn_200": close(
        lambda xp, a: xp.fft.fftn(a),
        lambda d: [d.normal(*[round(200 / d.shrink ** (1 / 3))] * 3, dtype="c8")],
    ),
    "argsort_f64": exact(lambda xp, a: xp.argsort(a), lambda d: [d.normal(d.size, dtype="f8")]),
    "sort_rows": exact(lambda xp, a: xp.sort(a), lambda d: [d.normal(d.size // 1000, 1000)]),
    "top_10": exact(lambda xp, a: xp.sort(xp.partition(a, 10)[:10]), lambda d: [d.normal(d.size)]),
    "median": close(lambda xp, a: xp.median(a), lambda d: [d.normal(d.size)]),
    "percentile_columns": close(
        lambda xp, a: xp.percentile(a, 90, axis=0), lambda d: [d.normal(d.size // 100, 100)]
    ),
    "unique": exact(lambda xp, a: xp.unique(a), lambda d: [d.integers(1000, d.size)]),
    "isin": exact(lambda xp, a: xp.isin(a, a[:100]), lambda d: [d.integers(1000, d.size)]),
    "searchsorted": exact(
        lambda xp, a, v: xp.searchsorted(a, v),
        lambda d: [np.sort(d.normal(10**5)), d.normal(d.size)],
    ),
    "interp": close(
        lambda xp, a, v: xp.interp(v, a, a * a),
        lambda d: [np.sort(d.normal(1000, dtype="f8")), d.normal(d.size, dtype="f8")],
    ),
    "histogram": close(
        lambda xp, a: xp.histogram(a, 256, (-4, 4))[0], lambda d: [d.normal(d.size)]
    ),
    "histogram2d": close(
        lambda xp, a: xp.histogram2d(a[0], a[1], 100)[0],
        lambda d: [d.normal(2, d.size // 2, dtype="f8")],
    ),
    "bincount": exact(lambda xp, i: xp.bincount(i), lambda d: [d.integers(1000, d.size)]),
    "bincount_weights": close(
        lambda xp, i, v: xp.bincount(i, v),
        lambda d: [d.integers(1000, d.size), d.normal(d.size, dtype="f8")],
    ),
    "add_at": close(scatter, lambda d: [d.integers(1000, d.size), d.normal(d.size, dtype="f8")]),
    "mask": exact(lambda xp, a: a[a > 0], lambda d: [d.normal(d.size)]),
    "masked_write": close(masked_write, lambda d: [d.normal(d.size)]),
    "nonzero": exact(lambda xp, a: xp.nonzero(a > 1)[1], lambda d: [d.normal(d.side, d.side)]),
    "take_rows": exact(
        lambda xp, a, i: a[i], lambda d: [d.normal(1000, 64), d.integers(1000, d.size >> 6)]
    ),
    "repeat": exact(
        lambda xp, a: xp.repeat(a, 4, axis=1), lambda d: [d.normal(d.side, d.side // 4)]
    ),
    "concatenate_200": exact(
        lambda xp, a: xp.concatenate([r * 2 for r in a]), lambda d: [d.normal(200, d.size >> 8)]
    ),
    "pad_reflect": exact(
        lambda xp, a: xp.pad(a, 5, "reflect"), lambda d: [d.normal(d.side, d.side)]
    ),
    "gradient": close(
        lambda xp, a: xp.hypot(*xp.gradient(a)), lambda d: [d.normal(d.side, d.side)]
    ),
    "convolve_101": close(
        lambda xp, a: xp.convolve(a, a[:101], "same"), lambda d: [d.normal(d.size)]
    ),
    "cumsum_columns": close(
        lambda xp, a: xp.cumsum(a, axis=0), lambda d: [d.normal(d.side, d.side, dtype="f8")]
    ),
    "nanmean": close(
        lambda xp, a: xp.nanmean(a, axis=0), lambda d: [d.normal(d.side, d.side, dtype="f8")]
    ),
    "argmax": exact(lambda xp, a: xp.argmax(a), lambda d: [d.normal(d.size)]),
    "int64_hash": exact(
        lambda xp, a: (a * 2654435761 + 7) % 1000003 // 5, lambda d: [d.integers(1 << 30, d.size)]
    ),
    "complex_exp": close(
        lambda xp, a: xp.abs(xp.exp(1j * a) + a), lambda d: [d.normal(d.size, dtype="f8")]
    ),
    "power_f64": close(lambda xp, a: xp.abs(a) ** 1.7, lambda d: [d.normal(d.size, dtype="f8")]),
    "normal_draws": close(
        lambda xp, n: xp.random.default_rng(0).standard_normal(n) * 0, lambda d: [d.size]
    ),
    "permutation": close(lambda xp, n: xp.random.permutation(n >> 2) * 0, lambda d: [d.size]),
    "solve_2048": close(
        lambda xp, a: xp.linalg.solve(a, a[0]),
        lambda d: [d.normal(d.side // 2, d.side // 2, dtype="f8")],
    ),
    "inv_3x3": close(
        lambda xp, a: xp.linalg.inv(a),
        lambda d: [d.normal(d.size >> 4, 3, 3, dtype="f8") + 9 * np.eye(3)],
    ),
    "eigvalsh_1024": close(
        lambda xp, a: xp.linalg.eigvalsh(a + a.T),
        lambda d: [d.normal(d.side // 4, d.side // 4, dtype="f8")],
    ),
    "lstsq": close(
        lambda xp, a: xp.linalg.lstsq(a[:, 1:], a[:, 0], rcond=None)[0],
        lambda d: [d.normal(d.size >> 7, 65, dtype="f8")],
    ),
    "conjugate_gradient": close(
        conjugate_gradient, lambda d: [d.normal(d.side // 4, d.side // 4, dtype="f8")]
    ),
    "training": close(
        train,
        lambda d: [
            d.normal(12800, 784),
            d.integers(10, 12800),
            d.normal(784, 256),
            d.normal(256, 10),
        ],
    ),
    "decoding": close(decode, lambda d: [d.normal(400, 256), d.normal(256)]),
    "k_means": close(k_means, lambda d: [d.normal(d.size >> 6, 20, dtype="f8")]),
    "spectral_steps": close(spectral, lambda d: [d.normal(d.side // 4, d.side // 4, dtype="f8")]),
    "lattice_boltzmann": close(
        lattice, lambda d: [d.normal(d.side // 8, d.side // 2, 9, dtype="f8")]
    ),
}
