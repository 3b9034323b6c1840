"""Bit-wise operations, and packing booleans into bits."""

import operator

from glarray._array import convert, lines, primitives
from glarray._array.core import ndarray
from glarray._array.maps import binary, unary
from glarray._array.reductions import reduce
from glarray._graph.dtypes import BOOL, as_dtype
from glarray._routines.arguments import ArrayLike, array_and_axis, with_rank
from glarray._routines.creation.from_shape import zeros
from glarray._routines.manipulation.editing import key_at, with_extent
from glarray._routines.ufuncs.ufunc import ufunc

_BYTE = as_dtype("uint8")


@ufunc
def bitwise_and(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The bits that are set in both: `x1 & x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Integers or booleans. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype.

    Examples
    --------
    >>> np.bitwise_and(np.array([5, 6]), 3)
    array([1, 2])
    """
    return binary("bitwise_and", x1, x2)


@ufunc
def bitwise_or(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The bits that are set in either: `x1 | x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Integers or booleans. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype.
    """
    return binary("bitwise_or", x1, x2)


@ufunc
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The bits that are set in just one: `x1 ^ x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Integers or booleans. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype.
    """
    return binary("bitwise_xor", x1, x2)


@ufunc
def bitwise_invert(x: ArrayLike, /) -> ndarray:
    """Each bit flipped: `~x`.

    Parameters
    ----------
    x : array_like
        Integers or booleans.

    Returns
    -------
    ndarray
        Of the shape and dtype of `x`.
    """
    return unary("bitwise_invert", x)


bitwise_not = invert = bitwise_invert


@ufunc
def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The bits moved up, with zeros shifted in: `x1 << x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Integers, and how many places to shift them. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. A shift by the dtype's width or more gives 0.
    """
    return binary("bitwise_left_shift", x1, x2)


left_shift = bitwise_left_shift


@ufunc
def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The bits moved down, keeping the sign: `x1 >> x2`.

    Parameters
    ----------
    x1, x2 : array_like
        Integers, and how many places to shift them. They broadcast together.

    Returns
    -------
    ndarray
        Of the broadcast shape and the common dtype. A shift by the dtype's width or more gives 0,
        or -1 for a negative number.
    """
    return binary("bitwise_right_shift", x1, x2)


right_shift = bitwise_right_shift


@ufunc
def bitwise_count(x: ArrayLike, /) -> ndarray:
    """The number of bits that are set in the absolute value.

    Parameters
    ----------
    x : array_like
        Integers or booleans.

    Returns
    -------
    ndarray
        uint8, of the shape of `x`.
    """
    return unary("bitwise_count", x)


def _bit_places(x: ndarray, axis: int, bitorder: str) -> ndarray:
    """The shift of each of a byte's bits, along a new axis after `axis`."""
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder must be 'big' or 'little', not {bitorder!r}")
    places = primitives.cast(lines.counting(8, x.device, x.ndim - axis - 1), _BYTE)
    return 7 - places if bitorder == "big" else places


def _fitted_to(x: ndarray, axis: int, extent: int) -> ndarray:
    """An axis cut to a length, or filled up to it with zeros."""
    background = zeros(with_extent(x, axis, extent), x.dtype, device=x.device)
    return primitives.overlay(background, x[key_at(axis, slice(extent))], (0,) * x.ndim)


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: str = "big") -> ndarray:
    """Whether each element is not zero, as the bits of bytes along an axis.

    Parameters
    ----------
    a : array_like
        Integers or booleans.
    axis : int, optional
        The axis to pack along. By default `a` is flattened.
    bitorder : {"big", "little"}, default "big"
        Whether the first element is the highest bit of its byte, or the lowest.

    Returns
    -------
    ndarray
        uint8, with a byte for each 8 elements along the axis. Zeros fill the last byte.

    Examples
    --------
    >>> np.packbits(np.array([1, 0, 1]))
    array([160], dtype=uint8)
    """
    x, axis = array_and_axis(with_rank(convert.as_array(a), 1), axis)
    if x.dtype.kind not in "biu":
        raise TypeError("Expected an input array of integer or boolean data type")
    count = -(-x.shape[axis] // 8)
    bits = _fitted_to(primitives.cast(x, BOOL), axis, 8 * count)
    bits = primitives.reshaped(bits, (*x.shape[:axis], count, 8, *x.shape[axis + 1 :]))
    return reduce("sum", bits << _bit_places(x, axis, bitorder), [axis + 1])


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> ndarray:
    """The bits of bytes as zeros and ones along an axis.

    Parameters
    ----------
    a : array_like of uint8
        The bytes.
    axis : int, optional
        The axis to unpack along. By default `a` is flattened.
    count : int, optional
        How many bits to give, with zeros past the last. If negative, how many to leave off the end.
    bitorder : {"big", "little"}, default "big"
        Whether the first element is the highest bit of its byte, or the lowest.

    Returns
    -------
    ndarray
        uint8, with 8 elements for each byte along the axis unless `count` is given.
    """
    x, axis = array_and_axis(with_rank(convert.as_array(a), 1), axis)
    if x.dtype != _BYTE:
        raise TypeError("Expected an input array of unsigned byte data type")
    total = 8 * x.shape[axis]
    count = total if count is None else operator.index(count)
    if count < -total:
        raise ValueError("-count larger than number of elements")
    bits = (x[(*key_at(axis, slice(None)), None)] >> _bit_places(x, axis, bitorder)) & 1
    bits = primitives.reshaped(bits, with_extent(x, axis, total))
    return _fitted_to(bits, axis, count + total if count < 0 else count)
