"""Linear algebra on stacks of matrices, as in `numpy.linalg` and the Array API standard."""

from numpy.linalg import LinAlgError

from glarray._api.linalg.decompositions import (
    cholesky,
    eig,
    eigh,
    eigvalsh,
    qr,
    svd,
    svdvals,
)
from glarray._api.linalg.norms import cond, matrix_norm, norm, vector_norm
from glarray._api.linalg.products import matrix_power, multi_dot
from glarray._api.linalg.rank import lstsq, matrix_rank, pinv
from glarray._api.linalg.solving import det, inv, slogdet, solve, tensorinv, tensorsolve
from glarray._api.linear_algebra import matmul, matrix_transpose, tensordot, vecdot
from glarray._numpy.linalg import cross, diagonal, eigvals, outer, trace

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]
