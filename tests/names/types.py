import numpy as np
from numpy.exceptions import AxisError

from tests.names import case
from tests.support import sample

MATRIX = sample((4, 6), "int32")
CONSTANTS = """
    bool_ byte ubyte short ushort intc uintc int_ uint intp uintp long ulong longlong ulonglong half
    single double csingle cdouble generic number integer signedinteger unsignedinteger inexact
    floating complexfloating euler_gamma True_ False_ exceptions dtypes
"""


def described(xp, x):
    values = x, x[0, 0], x[0, 0, ...], x * 1j, [x, x], [[1, 2]], 2.5, np.ones(3)
    questions = xp.ndim, xp.shape, xp.size, xp.isscalar, xp.iterable, xp.iscomplexobj, xp.isrealobj
    return [question(value) for question in questions for value in values], xp.size(x, -1)


def treating_errors(xp):
    with xp.errstate(divide="warn"):
        before = xp.seterr(over="warn")
        inside = xp.geterr()
    return before, inside, xp.geterr()


CASES = [
    case(CONSTANTS, lambda xp: [getattr(xp, name) for name in CONSTANTS.split()]),
    case("ndim shape size isscalar iterable iscomplexobj isrealobj", described, MATRIX),
    case(
        "promote_types issubdtype result_type can_cast isdtype min_scalar_type",
        lambda xp, x: (
            xp.promote_types("i1", "u1"),
            xp.issubdtype(x.dtype, xp.integer),
            xp.result_type(x, 1.5),
            xp.can_cast(x, "i2", "same_kind"),
            xp.isdtype(x.dtype, "real floating"),
            [xp.min_scalar_type(value) for value in (x, x[0, 0], -300, 1e50)],
        ),
        MATRIX,
    ),
    case(
        "astype finfo iinfo",
        lambda xp, x: (xp.astype(x, xp.single), xp.finfo(xp.half).eps, xp.iinfo(x.dtype).max),
        MATRIX,
    ),
    case(
        "common_type",
        lambda xp, x: (xp.common_type(x), xp.common_type(x.astype("e"), xp.ones(2, "F"))),
        MATRIX,
    ),
    case("common_type", lambda xp, x: xp.common_type(x > 0), MATRIX, raises=TypeError),
    case("errstate seterr geterr", treating_errors),
    case("size", lambda xp, x: xp.size(x, 2), MATRIX, raises=AxisError),
    case("seterr", lambda xp: xp.seterr(all="shout"), raises=ValueError),
]
