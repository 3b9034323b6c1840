"""Products. Where terms cancel, the error is in proportion to the sum of their magnitudes."""

import numpy as np

from tests.extremes import KINDS, call

A, B, V = (3, 5), (5, 3), (5,)
# Whether a sum of the largest floats overflows depends on its order, in NumPy too.
SUMMABLE = tuple(kind for kind in KINDS if kind not in ("limits", "huge"))
MORE = "float64 int8 uint64 bool"


def product(names, program, *operands, dtypes="float32", more=f"float16 {MORE}", kinds=SUMMABLE):
    def magnitudes(want, *operands):
        return program(np, *(np.abs(x.astype(complex)) for x in operands))

    options = {"dtypes": dtypes, "more": more, "kinds": kinds, "ulps": 8, "scale": magnitudes}
    return call(names, program, *operands, **options)


def einsum(subscripts, *operands, **options):
    return product("einsum", lambda xp, *x: xp.einsum(subscripts, *x), *operands, **options)


# A sum taken before a product can be infinite where the sum of the products is inf - inf.
FACTORED = {"kinds": tuple(kind for kind in SUMMABLE if kind not in ("infinite", "nan"))}

CALLS = [
    product("matmul linalg.matmul", lambda xp, a, b: a @ b, A, B, dtypes="float16 float32 int64"),
    product("dot", lambda xp, a, b: xp.dot(a, b), A, B),
    product("inner", lambda xp, a, b: xp.inner(a, b), A, A),
    product("tensordot linalg.tensordot", lambda xp, a, b: xp.tensordot(a, b), A, A),
    product("vdot", lambda xp, a, b: xp.vdot(a, b), A, A),
    product("vecdot linalg.vecdot", lambda xp, a, b: xp.vecdot(a, b), A, V),
    product("matvec", lambda xp, a, b: xp.matvec(a, b), A, V),
    product("vecmat", lambda xp, a, b: xp.vecmat(a, b), V, B),
    product("trace linalg.trace", lambda xp, a: xp.trace(a), A),
    product("linalg.multi_dot", lambda xp, *x: xp.linalg.multi_dot(x), A, B, A),
    product("linalg.matrix_power", lambda xp, a: xp.linalg.matrix_power(a, 5), (3, 3)),
    call("outer linalg.outer", lambda xp, a, b: xp.outer(a, b), V, (3,), more=MORE),
    call("kron", lambda xp, a, b: xp.kron(a, b), A, B, more=MORE),
    call("cross linalg.cross", lambda xp, a, b: xp.cross(a, b), B, B, more="float16 int8"),
    einsum("ij,jk", A, B),
    einsum("ij,ij,ij->ij", A, A, A, dtypes="float16", more="float32", kinds=KINDS),
    einsum("bi,bi,b->b", A, A, (3,), dtypes="float16 float32", more=MORE, **FACTORED),
    einsum("ij,jk,k", A, B, (3,), **FACTORED),
    einsum("i,j->j", V, (3,), **FACTORED),
]
