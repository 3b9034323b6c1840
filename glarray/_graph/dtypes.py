"""The dtypes that a device can hold. They are NumPy's own objects."""

import struct
from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]

BOOL: DType = np.dtype("bool")
INT32: DType = np.dtype("int32")
INT64: DType = np.dtype("int64")
UINT32: DType = np.dtype("uint32")
UINT64: DType = np.dtype("uint64")
FLOAT16: DType = np.dtype("float16")
FLOAT32: DType = np.dtype("float32")
FLOAT64: DType = np.dtype("float64")
COMPLEX64: DType = np.dtype("complex64")
COMPLEX128: DType = np.dtype("complex128")

_CODES = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
SUPPORTED: tuple[DType, ...] = tuple(map(np.dtype, _CODES))

_BY_KIND_AND_SIZE = {(dtype.kind, dtype.itemsize): dtype for dtype in SUPPORTED}
_BY_IDENTITY = {id(spec): dtype for dtype in SUPPORTED for spec in (dtype, dtype.type)}
_PACKERS = {
    np.dtype(code): struct.Struct(f"={code}{'x' * (4 - struct.calcsize(code))}").pack
    for code in "bhiqBHIQfd"
}
_REFUSED = {
    "S": "strings",
    "U": "strings",
    "T": "strings",
    "O": "Python objects",
    "M": "dates",
    "m": "time spans",
    "V": "records",
}


def as_dtype(spec: Any) -> DType:
    """The one native-order dtype object for anything that `numpy.dtype` accepts."""
    if (known := _BY_IDENTITY.get(id(spec))) is not None:
        return known
    dtype = np.dtype(spec)
    try:
        return _BY_KIND_AND_SIZE[dtype.kind, dtype.itemsize]
    except KeyError:
        what = _REFUSED.get(dtype.kind, "extended precision")
        raise TypeError(f"glarray holds booleans and numbers, not {what} (dtype {dtype})") from None


def real_dtype(dtype: DType) -> DType:
    """The dtype of one component of a complex dtype; any other dtype itself."""
    return _BY_KIND_AND_SIZE["f", dtype.itemsize // 2] if dtype.kind == "c" else dtype


def defaulted(dtype: DType, widest_float: DType) -> DType:
    """A dtype that NumPy chose, and not the user, on a device that may lack double precision."""
    if widest_float is FLOAT64 or real_dtype(dtype) != FLOAT64:
        return dtype
    return COMPLEX64 if dtype.kind == "c" else FLOAT32


def extreme(dtype: DType, *, highest: bool) -> complex:
    """The value that no other value of `dtype` orders beyond."""
    if dtype.kind == "b":
        return highest
    if dtype.kind in "iu":
        return np.iinfo(dtype).max if highest else np.iinfo(dtype).min
    infinity = np.inf if highest else -np.inf
    return complex(infinity, infinity) if dtype.kind == "c" else infinity


def words_of(value: Any, dtype: DType) -> bytes:
    """The bits of one value, padded to whole 32-bit words."""
    if type(value) is float or type(value) is int:
        try:
            return _PACKERS[dtype](value)  # several times quicker than a NumPy scalar
        except (KeyError, OverflowError, struct.error):
            pass  # NumPy has the conversion, or the right error
    bits: bytes = dtype.type(value).tobytes()
    return bits.ljust(4, b"\0")
