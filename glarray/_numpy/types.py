"""NumPy's constants, scalar types and questions about types."""

import math
from typing import Any

import numpy as np
from numpy import (
    False_,
    True_,
    bool_,
    byte,
    bytes_,
    cdouble,
    character,
    clongdouble,
    common_type,
    complexfloating,
    csingle,
    datetime64,
    double,
    dtypes,
    euler_gamma,
    exceptions,
    flexible,
    floating,
    generic,
    geterr,
    half,
    inexact,
    int_,
    intc,
    integer,
    intp,
    issubdtype,
    long,
    longdouble,
    longlong,
    number,
    object_,
    promote_types,
    short,
    signedinteger,
    single,
    str_,
    timedelta64,
    typing,
    ubyte,
    uint,
    uintc,
    uintp,
    ulong,
    ulonglong,
    unsignedinteger,
    ushort,
    void,
)

from glarray._api._arguments import ArrayLike, Axes, as_axes
from glarray._array import convert, host
from glarray._array.core import SCALAR, ndarray
from glarray._graph.dtypes import DType
from glarray._graph.layout import Shape

__all__ = [
    "False_",
    "True_",
    "bool_",
    "byte",
    "bytes_",
    "cdouble",
    "character",
    "clongdouble",
    "common_type",
    "complexfloating",
    "csingle",
    "datetime64",
    "double",
    "dtypes",
    "errstate",
    "euler_gamma",
    "exceptions",
    "flexible",
    "floating",
    "generic",
    "geterr",
    "half",
    "inexact",
    "int_",
    "intc",
    "integer",
    "intp",
    "iscomplexobj",
    "isrealobj",
    "isscalar",
    "issubdtype",
    "iterable",
    "long",
    "longdouble",
    "longlong",
    "min_scalar_type",
    "ndim",
    "number",
    "object_",
    "promote_types",
    "seterr",
    "shape",
    "short",
    "signedinteger",
    "single",
    "size",
    "str_",
    "timedelta64",
    "typing",
    "ubyte",
    "uint",
    "uintc",
    "uintp",
    "ulong",
    "ulonglong",
    "unsignedinteger",
    "ushort",
    "void",
]


def described(value: ArrayLike) -> Any:
    """Something with the value's shape and dtype, made without moving any data."""
    if isinstance(value, list | tuple) and convert.holds_arrays(value):
        return convert.as_array(value)
    return value if isinstance(value, ndarray) else np.asarray(value)


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return described(a).ndim


def shape(a: ArrayLike) -> Shape:
    """The length of each axis."""
    return described(a).shape


def size(a: ArrayLike, axis: Axes | None = None) -> int:
    """The number of elements, in all or along some axes."""
    extents = shape(a)
    return math.prod(extents[position] for position in as_axes(axis, len(extents)))


def isscalar(element: Any) -> bool:
    """Whether this is a scalar, or a 0-d array that stands where NumPy would return one."""
    return element._access == SCALAR if isinstance(element, ndarray) else np.isscalar(element)


def iterable(y: Any) -> bool:
    """Whether `y` can be iterated over."""
    return y.ndim > 0 if isinstance(y, ndarray) else np.iterable(y)


def iscomplexobj(x: ArrayLike) -> bool:
    """Whether the dtype is complex, whatever the values."""
    return described(x).dtype.kind == "c"


def isrealobj(x: ArrayLike) -> bool:
    """Whether the dtype is not complex."""
    return not iscomplexobj(x)


def min_scalar_type(a: ArrayLike, /) -> DType:
    """The smallest dtype that holds a scalar's value; of an array with axes, its own dtype."""
    x = described(a)
    if isinstance(x, ndarray):
        return x.dtype if x.ndim else np.min_scalar_type(host.to_host(x, readback=True))
    return np.min_scalar_type(x)


def _check_treatments(*treatments: Any) -> None:
    for treatment in treatments:
        if treatment in ("raise", "call", "log", "print"):
            raise ValueError(
                f"a GPU reports no floating-point errors, so glarray cannot {treatment} on one; "
                "test the result with isfinite instead"
            )


def errstate(**treatments: Any) -> np.errstate:
    """`numpy.errstate`, for "ignore" and "warn". Work on the device never warns."""
    _check_treatments(*treatments.values())
    return np.errstate(**treatments)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """`numpy.seterr`, for "ignore" and "warn". Work on the device never warns."""
    _check_treatments(all, divide, over, under, invalid)
    return np.seterr(all, divide, over, under, invalid)
