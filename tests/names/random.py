"""The numbers are not NumPy's, so these compare shapes, dtypes and errors."""

import numpy as np

from tests.names import case

NAN, INF = np.nan, np.inf

# For each method: arguments that are valid, and then some that are not.
CALLS = {
    "beta": [(1, [2, 3]), (0, 1), (1, -1)],
    "binomial": [(5, [0.1, 1]), (5.0, 0.5), (-1, 0.5), (5, 1.5), (5, NAN), (np.ones(2), 0.5)],
    "chisquare": [(2, 3), (0,)],
    "choice": [
        *[(5,), ([1.5, 2], (2, 3)), (0, 0), (3, 2, False, [0.5, 0.5, 0]), (range(4), ())],
        *[(0,), ([],), (2.5,), (3, 4, False), (2, 1, True, [1]), (2, 1, True, [[0.5, 0.5]])],
        *[(2, 1, True, p) for p in ([0.5, 0.6], [-1, 2], [NAN, 1])],
        (3, 3, False, [0.5, 0.5, 0]),
    ],
    "dirichlet": [([1, 2],), ([1, 2], (3, 4)), ([1, -1],), ([[1, 2]],)],
    "exponential": [(), (0, 0), (-1,), (1, -1), (1, 2.5)],
    "f": [(1, 2), (0, 1), (1, 0)],
    "gamma": [([[1], [2]], [1, 2, 3]), (-1,), (1, -1)],
    "geometric": [(1,), (0,), (1.1,), (NAN,)],
    "gumbel": [(), (0, -1)],
    "laplace": [([1, 2], 1, (3, 2)), (0, -1)],
    "logistic": [(), (0, -1)],
    "lognormal": [(), (0, -1)],
    "multinomial": [(5, [1]), (5, [0.2, 0.3, 0.5], (2, 4)), (5, [0.7, 0.7, 0]), (-1, [1])],
    "multivariate_normal": [
        ([0, 0], np.eye(2), (3, 4), "ignore"),
        *[([0], np.eye(2)), (0, 1), ([0, 0], [[1, 2], [2, 1]], 1, "raise")],
    ],
    "negative_binomial": [(2.5, 0.5), (0, 0.5), (1, 2)],
    "normal": [
        *[(), (0, NAN), (np.float32(1), True, [2, 0]), (10**30,)],
        *[(0, -1), ([1, 2], 1, 3), ([[1, 2]], 1, 2), ([1, 2], [1, 2, 3]), (1j,)],
    ],
    "pareto": [(1,), (0,)],
    "permutation": [(0,), (5,), (np.ones((3, 2), "int8"),), ([],), (2.5,)],
    "poisson": [(), ([1, 2],), (-1,), (NAN,), (1e19,)],
    "power": [(1,), (0,)],
    "random": [(), ((2, 3),), (-1,)],
    "rayleigh": [(), (-1,)],
    "shuffle": [((1, 2),)],
    "standard_cauchy": [(), (3,)],
    "standard_exponential": [(), (3,)],
    "standard_gamma": [([1, 2],), (-1,)],
    "standard_normal": [(), ((0, 2),)],
    "standard_t": [(1,), (0,)],
    "triangular": [(0, 1, [1, 2]), (1, 0, 2), (0, 3, 2), (1, 1, 1)],
    "uniform": [(), ([0, 1], 2), (1, 1), (1, 0), (0, INF), (NAN, 1), (-1e308, 1e308)],
    "weibull": [(0,), (-1,)],
}
INTEGER_CALLS = [
    *[(5,), (1e3,), (0, [1, 2], (3, 2)), (0, 256, 2, "uint8"), (0, 0, 0), (0, 2, 3, bool)],
    *[(0,), (3, 3), ([0, 5], 5), (0, 257, 2, "uint8"), (-1, 5, 2, "uint8"), (0, 5, 2, float)],
]
GENERATOR_CALLS = CALLS | {
    "integers": INTEGER_CALLS,
    "negative_binomial": [*CALLS["negative_binomial"], (NAN, 0.5), (1, 0), (1e19, 0.1)],
    "permuted": [(np.ones((2, 3)),)],
    "random": [*CALLS["random"], (2, "float32"), (2, "float16"), (2, int)],
    "multinomial": [*CALLS["multinomial"], ([[3], [4]], [[0.5, 0.5]] * 3), (1, []), (1, 1)],
}
LEGACY_CALLS = CALLS | {
    "randint": INTEGER_CALLS,
    "choice": [*CALLS["choice"], (np.ones((2, 2)),)],
    **{name: [(), (2, 3), ((2, 3),)] for name in ("rand", "randn")},
    **{name: [(), (3,)] for name in ("random_sample", "ranf", "sample")},
}


def _case(label, source, name, arguments):
    def program(xp):
        result = xp.asarray(getattr(source(xp), name)(*arguments))
        return result.shape, result.dtype

    return case(f"{label}.{name}", program)


CASES = [
    _case(label, source, name, arguments)
    for label, source, calls in [
        ("random.Generator", lambda xp: xp.random.default_rng(0), GENERATOR_CALLS),
        ("random", lambda xp: xp.random, LEGACY_CALLS),
    ]
    for name, each in calls.items()
    for arguments in each
]
