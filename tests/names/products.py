import numpy as np

from tests.names import case
from tests.support import sample


def whole(shape, dtype="int32", seed=0):
    """Small whole numbers, whose sums of products are exact in any order."""
    return sample(shape, "int32", seed).astype(dtype)


STACK, MATRIX, SQUARE = whole((2, 5, 7)), whole((7, 3), seed=1), whole((4, 4, 4), seed=2)
Z = sample((4, 3), "complex64")


def into_out(xp, a, b):
    outs = xp.zeros((2, 5, 3)), xp.zeros((2, 5, 3), "int32"), xp.zeros((2, 5, 3), "int64")
    results = (
        xp.matmul(a, b, outs[0]),
        xp.dot(a, b, outs[1]),
        xp.einsum("ijk,kl", a, b, out=outs[2]),
    )
    return outs, [result is out for result, out in zip(results, outs, strict=True)]


def write_through_einsum(xp, a):
    xp.einsum("iij->ij", a)[...] = 0
    return a


def contractions(*subscripts):
    def program(xp, x):
        return [
            xp.einsum(text, *(x[(0,) * (3 - len(term))] for term in text.split("->")[0].split(",")))
            for text in subscripts
        ]

    return case("einsum", program, SQUARE)


def failing(names, program, raises):
    return case(names, program, STACK, MATRIX, raises=raises)


CASES = [
    case("matmul", lambda xp, a, b: (a @ b, a[0, 0] @ b, a @ b[:, 0], b[0] @ b[1]), STACK, MATRIX),
    case("matmul", lambda xp, a: (a[:, None] @ a.mT, a[:, ::-1, ::2] @ a[0, :4]), STACK),
    case("matmul", lambda xp, a, b: (a[..., :0] @ b[:0], a[:0] @ b, a @ b[:, :0]), STACK, MATRIX),
    case("matmul", lambda xp, b: (b @ [1.5, 2, 3], xp.matmul(b.T, b, dtype="float32")), MATRIX),
    case("matmul dot einsum", into_out, STACK, MATRIX),
    case("matrix_transpose", lambda xp, a: xp.matrix_transpose(a), STACK),
    case(
        "tensordot",
        lambda xp, a, b: [
            *(xp.tensordot(a, b, axes) for axes in (0, 1, (-1, 0))),
            xp.tensordot(a, a, ([2, 0], [2, 0])),
            xp.tensordot(a, a[0]),
        ],
        STACK,
        MATRIX,
    ),
    case(
        "vecdot vdot vecmat matvec",
        lambda xp, z: (
            xp.vecdot(z, z[1]),
            xp.vecdot(z, z[:, 0], axis=0),
            xp.vdot(z, z.T),
            xp.vecmat(z[:, 0], z),
            xp.matvec(z, z[:2]),
        ),
        Z,
        atol=1e-5,
    ),
    case(
        "dot inner outer",
        lambda xp, a, b: (xp.dot(a, a.mT), xp.dot(2, b), xp.inner(a, b.T), xp.outer(b, [1, 2])),
        STACK,
        MATRIX,
    ),
    case("kron", lambda xp, a, b: (xp.kron(a, b), xp.kron(b[0], b), xp.kron(2, 3)), STACK, MATRIX),
    case("cross", lambda xp, b: (xp.cross(b, b[0]), xp.cross(b.T, b[::-1].T, axis=0)), MATRIX),
    case("trace", lambda xp, a: (xp.trace(a), xp.trace(a, -1, 2, 1, "f4"), xp.trace(a, 9)), STACK),
    contractions("ii", "iji->j", "kji", "ijk->", "i,i", "i,J", ",ij->ji", "ij,ij->ij"),
    contractions("bij,bjk->bik", "ijk,jil->lk", "ij,kl->ik", "ij,jk,kl,l->i", "ij,ik,il->jkl"),
    case(
        "einsum",
        lambda xp, a, b: (
            xp.einsum("...j, jk", a, b),
            xp.einsum("i...,i...->...", a[:, :1], a[:, 0]),
            xp.einsum("ij,jk", b[:, :1], b),
            xp.einsum("ij,jk", b[:, :0], b[:0]),
            xp.einsum(a, [..., 1], b, [1, 0]),
            xp.einsum(a, [0, 1, 2], b, [2, 3], [3, 0], order="F", dtype="float64"),
        ),
        STACK,
        MATRIX,
    ),
    case(
        "einsum einsum_path",
        lambda xp, b: [
            path := xp.einsum_path("ij,kj,kl", b, b, b)[0],
            *(xp.einsum("ij,kj,kl", b, b, b, optimize=how) for how in (path, True, "optimal")),
        ],
        MATRIX,
    ),
    case("einsum", write_through_einsum, SQUARE),
    failing("matmul", lambda xp, a, b: b @ a, raises=ValueError),
    failing("matmul", lambda xp, a, b: a @ 2, raises=ValueError),
    failing("matmul", lambda xp, a, b: a[..., :1] @ b, raises=ValueError),
    failing("matmul", lambda xp, a, b: a @ xp.zeros((3, 7, 2)), raises=ValueError),
    failing("matmul", lambda xp, a, b: xp.matmul(a * 0.5, b, dtype="int32"), raises=TypeError),
    failing("matrix_transpose", lambda xp, a, b: xp.matrix_transpose(b[0]), raises=ValueError),
    failing("tensordot", lambda xp, a, b: xp.tensordot(a, b), raises=ValueError),
    failing("vecdot", lambda xp, a, b: xp.vecdot(a, a[..., :1]), raises=ValueError),
    failing("matvec", lambda xp, a, b: xp.matvec(b[0], b[0]), raises=ValueError),
    failing("dot", lambda xp, a, b: xp.dot(a, b, xp.zeros((2, 5, 3))), raises=ValueError),
    failing("cross", lambda xp, a, b: xp.cross(a, a), raises=ValueError),
    failing("trace", lambda xp, a, b: xp.trace(b[0]), raises=ValueError),
    failing("einsum", lambda xp, a, b: xp.einsum(b, [0, 52]), raises=ValueError),
    failing("einsum", lambda xp, a, b: xp.einsum("ij,ij", b, b, dtype=np.int8), raises=TypeError),
    *(
        failing("einsum", lambda xp, a, b, text=text: xp.einsum(text, a, b), raises=ValueError)
        for text in (
            *("ijk", "ij,jk", "ijk,jl", "iik,kl", "ij1,1l", "i..k,kl", "ijkl...,kl"),
            *("...k,kl->l", "ijk,kl->ii", "ijk,kl->z"),
        )
    ),
]
