"""`linalg`. Most cases share one shape, and so their kernels. `test_linalg.py` goes deeper."""

from functools import partial

import numpy as np
from numpy.exceptions import AxisError
from numpy.linalg import LinAlgError

from tests import names
from tests.support import sample


def case(functions, program, *inputs, raises=None):
    """The program is given `xp.linalg`."""
    return names.case(
        " ".join(f"linalg.{name}" for name in functions.split()),
        lambda xp, *arrays: program(xp.linalg, *arrays),
        *inputs,
        rtol=1e-10,
        atol=1e-12,
        raises=raises,
    )


def each(function, program, variants, *inputs, raises=None):
    return [
        case(function, partial(program, variant), *inputs, raises=raises) for variant in variants
    ]


A, B = sample((2, 3, 6, 6), "f8"), sample((2, 3, 6, 6), "f8", seed=1)
POSITIVE = A @ A.mT + np.eye(6)
TALL, VECTOR = sample((9, 6), "f8"), sample(9, "f8", seed=2)
DEFICIENT = TALL[:, [0, 1, 2, 3, 0, 1]]
SINGULAR = A * (np.arange(6) != 2)
ORDERS = [None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]
EMPTY = [np.zeros((0, 3, 3)), np.zeros((2, 0, 0))]


def everything_square(la, a):
    return (
        la.cholesky(a),
        la.inv(a),
        la.det(a),
        la.slogdet(a),
        la.qr(a, "complete"),
        la.eigh(a),
        la.svd(a),
        la.pinv(a),
        la.matrix_power(a, -2),
    )


def unique_part_of_eigh(la, a):
    result = la.eigh(a, "U")
    return result.eigenvalues, abs(result.eigenvectors), la.eigvalsh(a), la.eigvalsh(a, "u")


def unique_part_of_svd(la, a):
    result = la.svd(a, full_matrices=False)
    return abs(result.U), result.S, abs(result.Vh), la.svdvals(a), la.svd(a).U.shape


CASES = [
    case("solve inv", lambda la, a, b: (la.solve(a, b), la.solve(a[0], b), la.inv(a)), A, B),
    case("solve", lambda la, a: (la.solve(a, [1, 2, 3, 4, 5, 6]), la.solve(a, a[..., :0])), A),
    case("solve", lambda la, a, b: la.solve(a, b), A[0, 0].astype("f4"), np.arange(6, dtype="i1")),
    *each(
        "solve",
        lambda b, la, a: la.solve(a, b),
        [1.0, VECTOR, TALL, np.ones((5, 6, 1))],
        A,
        raises=ValueError,
    ),
    *(
        case("inv LinAlgError", lambda la, a: la.inv(a), a, raises=LinAlgError)
        for a in (SINGULAR, TALL, VECTOR)
    ),
    case("inv", lambda la, a: la.inv(a), np.eye(2, dtype="f2"), raises=TypeError),
    *(case("det slogdet", lambda la, a: (la.det(a), la.slogdet(a)), a) for a in (A, SINGULAR)),
    case("det", lambda la: la.det([[1, 2], [3, 4]])),
    case(
        "cholesky",
        lambda la, a, b: (la.cholesky(a), la.cholesky(b, upper=True)),
        np.tril(POSITIVE),
        np.triu(POSITIVE),
    ),
    case("cholesky", lambda la, a: la.cholesky(a), A, raises=LinAlgError),
    *each("qr", lambda mode, la, a: la.qr(a, mode), ["reduced", "complete", "r", "raw"], TALL),
    case("qr", lambda la, a: la.qr(a, "q"), TALL, raises=ValueError),
    case("qr", lambda la, a, b: (la.qr(a), la.qr(b)), TALL.T, np.triu(TALL)),
    case("eigh eigvalsh", unique_part_of_eigh, A),
    case("eigh", lambda la, a: la.eigh(a, "X"), A, raises=ValueError),
    *(case("svd svdvals", unique_part_of_svd, a) for a in (TALL, TALL.T)),
    case("svd", lambda la, a: la.svd(a, compute_uv=False, hermitian=True), A),
    case("svd", lambda la, a: la.svd(a), np.full((3, 3), np.nan), raises=LinAlgError),
    case("pinv", lambda la, a: (la.pinv(a), la.pinv(a, 0.5), la.pinv(a, rtol=[0.1, 0.3, 0])), A),
    case("pinv", lambda la, a: la.pinv(a, rtol=None), DEFICIENT),
    case("pinv", lambda la, a: la.pinv(a, 0.1, rtol=0.1), A, raises=ValueError),
    case(
        "matrix_rank",
        lambda la, a: [
            la.matrix_rank(a, **how) for how in ({}, {"tol": 2}, {"rtol": [1e-9, 0.3, 1]})
        ],
        SINGULAR * 1e-3 + A * (np.arange(6) < 2),
    ),
    case("matrix_rank", lambda la, a: (la.matrix_rank(a), la.matrix_rank(a[0])), DEFICIENT),
    case("matrix_rank", lambda la, a: la.matrix_rank(a, 1, rtol=1), A, raises=ValueError),
    *(
        case("lstsq", lambda la, a, b: la.lstsq(a, b), a, b)
        for a, b in [
            (TALL, VECTOR),
            (DEFICIENT, VECTOR),
            (TALL.T, A[0, 0]),
            (TALL[:0], VECTOR[:0]),
            (TALL[:, :0], VECTOR),
        ]
    ),
    *each("lstsq", lambda a, la, b: la.lstsq(a, b), [TALL[1:], A], VECTOR, raises=LinAlgError),
    case("lstsq", lambda la, a, b: (la.lstsq(a, b, 0.5), la.lstsq(a, b, -1)), TALL, VECTOR),
    case(
        "norm vector_norm",
        lambda la, a: [
            *(la.norm(a, order, 1) for order in (None, 0, 1, 3, -1, np.inf, -np.inf)),
            la.vector_norm(a, axis=(0, 3, 1), keepdims=True),
            la.norm(a),
            la.norm(a[..., :0], np.inf, -1),
        ],
        A,
    ),
    case(
        "norm matrix_norm",
        lambda la, a: [la.matrix_norm(a, ord=order) for order in ORDERS] + [la.norm(a, 1, (3, 0))],
        A,
    ),
    *(
        case("norm", lambda la, a: la.norm(a), np.array(a))
        for a in ([3, 4], np.float16([3, 4]), [3 + 4j, np.inf], [1, np.nan], -2.0)
    ),
    *each(
        "norm",
        lambda arguments, la, a: la.norm(a, *arguments),
        [(1,), ("fro", 0), (3, (0, 1)), (1, (1, 1)), (None, (0, 1, 2))],
        A,
        raises=ValueError,
    ),
    case("norm", lambda la, a: la.norm(a, None, 4), A, raises=AxisError),
    case("cond", lambda la, a: [la.cond(a, order) for order in ORDERS], A),
    case("cond", lambda la, a: (la.cond(a, 1), la.cond(a * 0)), SINGULAR),
    *(case("cond", lambda la, a: la.cond(a, 1), a, raises=LinAlgError) for a in (TALL, EMPTY[1])),
    case("matrix_power", lambda la, a: [la.matrix_power(a, n) for n in (0, 1, 2, 5, -3)], A),
    case("matrix_power", lambda la, a: la.matrix_power(a, 3), sample((3, 3), "i4")),
    case("matrix_power", lambda la, a: la.matrix_power(a, 0.5), A, raises=TypeError),
    case(
        "multi_dot",
        lambda la, a, v: (la.multi_dot([a, a.T, a]), la.multi_dot([v, a, a.T, v])),
        TALL,
        VECTOR,
    ),
    *each("multi_dot", lambda n, la, a: la.multi_dot([a] * n), [1, 3], TALL, raises=ValueError),
    case(
        "tensorinv tensorsolve",
        lambda la, a, b: (la.tensorinv(a), la.tensorsolve(a, b)),
        A[0, 0].reshape(2, 3, 3, 2),
        TALL[:2, :3],
    ),
    case("tensorinv", lambda la, a: la.tensorinv(a, 1), A[0, 0].reshape(6, 3, 2)),
    case(
        "tensorsolve",
        lambda la, a, b: la.tensorsolve(a, b, (0,)),
        A[0, 0].reshape(6, 2, 3),
        TALL[:2, :3],
    ),
    case("tensorinv", lambda la, a: la.tensorinv(a, 0), A, raises=ValueError),
    case("tensorsolve", lambda la, a, b: la.tensorsolve(a, b), A, TALL, raises=LinAlgError),
    case(
        "cross diagonal outer trace",
        lambda la, a, b, v: (
            la.cross(a, b, axis=1),
            la.diagonal(a, offset=1),
            la.outer(v, v),
            la.trace(a, offset=-2),
        ),
        A,
        B,
        VECTOR,
    ),
    case("cross", lambda la, a: la.cross(a, a, axis=0), A, raises=ValueError),
    case("outer", lambda la, a: la.outer(a, a), TALL, raises=ValueError),
    case(
        "matmul matrix_transpose tensordot vecdot",
        lambda la, a: (
            la.matmul(a, a),
            la.matrix_transpose(a),
            la.tensordot(a, a[0, 0]),
            la.vecdot(a, a),
        ),
        A,
    ),
    *(case("cholesky eigh qr svd", everything_square, a) for a in (*EMPTY, [[4.0]])),
    case("qr svd pinv", lambda la, a: (la.qr(a, "complete"), la.svd(a), la.pinv(a)), TALL[:, :0]),
]
