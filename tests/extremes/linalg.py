"""`linalg`. Signs and the vectors of close values are free, so factors are multiplied together."""

import numpy as np

from tests.extremes import FINITE, KINDS, Drawn, call, largest

SQUARE, TALL = (4, 4), (6, 4)
SINGLE = {"dtypes": "float32", "more": "complex64"}
# In float64, the last bits of an ill-conditioned problem are all that there is to compare.
BENIGN = {"kinds": ("ordinary", "all_zero", "huge"), "ulps": 2000, "scale": largest}
DOUBLE = {"dtypes": "", "more": "float64 complex128 int64 uint8", **BENIGN}
# "limits" spans more than double precision resolves, so NumPy's own answer is noise.
RESOLVED = tuple(kind for kind in FINITE if kind != "limits")
NORMS = (None, "fro", 1, -1, np.inf, -np.inf)


def positive(a):
    """Positive definite, with the scales of `a`'s diagonal on its own."""
    scales = np.sqrt(np.abs(np.diagonal(a)))
    return (scales[:, None] * (0.25 + 0.5 * np.eye(len(a))) * scales).astype(a.dtype)


def qr(xp, a):
    q, r = xp.linalg.qr(a)
    return q @ (r / 4)


def singular_values(xp, a):
    return xp.linalg.svd(a, full_matrices=False).S, xp.linalg.svdvals(a)


def eigenvalues(xp, a):
    return xp.linalg.eigh(a).eigenvalues, xp.linalg.eigvalsh(a, "U")


def norms(xp, a):
    """NumPy's sums of squares overflow early, so it is given double precision."""
    wide = a.astype(np.result_type(a, float)) if xp is np else a
    la = xp.linalg
    results = [la.matrix_norm(wide, ord=p) for p in NORMS]
    results += [la.norm(wide, p, 0) for p in (None, 0, 1, np.inf, -np.inf)] + [la.vector_norm(wide)]
    return [x.astype(a.real.dtype) for x in results]


def both_precisions(names, program, *operands, empty=True, **options):
    """float32 may lose 8 bits to one pivot, and a few to the others, before float64 takes over."""
    options = {"kinds": RESOLVED, "ulps": 2000, "scale": largest, **SINGLE, **options}
    return [call(names, program, *operands, empty=empty, **how) for how in (options, DOUBLE)]


CALLS = [
    *both_precisions("linalg.solve", lambda xp, a, b: xp.linalg.solve(a, b), SQUARE, SQUARE),
    *both_precisions("linalg.inv", lambda xp, a: xp.linalg.inv(a), SQUARE),
    *both_precisions(
        "linalg.tensorinv linalg.tensorsolve",
        lambda xp, a, b: (xp.linalg.tensorinv(a), xp.linalg.tensorsolve(a, b, (0, 1))),
        (2, 2, 2, 2),
        (2, 2),
        empty=False,  # which NumPy fails to reshape
    ),
    *both_precisions(
        "linalg.det linalg.slogdet", lambda xp, a: (xp.linalg.det(a), xp.linalg.slogdet(a)), SQUARE
    ),
    *both_precisions(
        "linalg.cholesky",
        lambda xp, a: xp.linalg.cholesky(a),
        Drawn(SQUARE, then=positive),
        kinds=FINITE,
        scale=None,
        ulps=8,
    ),
    *both_precisions("linalg.qr", qr, TALL),
    *both_precisions("linalg.svd linalg.svdvals", singular_values, TALL, ulps=16),
    *both_precisions("linalg.eigh linalg.eigvalsh", eigenvalues, SQUARE, ulps=16),
    *both_precisions("linalg.lstsq", lambda xp, a, b: xp.linalg.lstsq(a, b), TALL, (6,)),
    # NumPy's pseudo-inverse of an empty array of integers has that dtype.
    *both_precisions("linalg.pinv", lambda xp, a: xp.linalg.pinv(a) + 0.0, TALL),
    *both_precisions("linalg.matrix_rank", lambda xp, a: xp.linalg.matrix_rank(a), TALL),
    *both_precisions("linalg.cond", lambda xp, a: xp.linalg.cond(a), TALL),
    *both_precisions("linalg.cond", lambda xp, a: xp.linalg.cond(a, 1), SQUARE),
    call(
        "linalg.norm linalg.matrix_norm linalg.vector_norm",
        norms,
        TALL,
        kinds=KINDS,
        ulps=4,
        **SINGLE,
    ),
]
