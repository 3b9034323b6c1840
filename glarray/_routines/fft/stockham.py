"""Fourier transforms along the middle axis of (outer, length, inner) arrays that are not empty.

Stockham's algorithm makes one pass for each factor of the length and needs no reordering. `sign` is
that of the exponent, and the result is multiplied by `scale`.

A scale below one can come neither last, since the sums might overflow, nor first, since small
values might underflow. Each pass then divides by about its radix, and the rest of the scale is
last. Those divisors are powers of two, so they round nothing.
"""

import math

import numpy as np

from glarray._array import convert, custom_kernels, maps, memory, primitives, reductions, views
from glarray._array.core import ndarray
from glarray._engine.device import Device
from glarray._graph.dtypes import INT32, INT64, DType, real_dtype
from glarray._graph.limits import MAX_INDEX
from glarray._routines.fft import kernels
from glarray._routines.heuristics import COMBINED_RADIX, LARGEST_PRIME_RADIX

# Room for steps whose values can be larger than both the input and the result.
_HEADROOM = 16

_SWAP_LAST = 0, 1, 3, 2


def transform(x: ndarray, sign: int, scale: float = 1.0) -> ndarray:
    """The transform of a complex array."""
    length, done = x.shape[1], 1
    if length == 1:
        return primitives.copied(_scaled(x, scale))
    custom = kernels.radices(x.shape, x.dtype) if custom_kernels.available(x.device) else []
    portable = _radices(length // math.prod(custom))
    if portable is None:
        return _by_convolution(x, sign, scale)
    shrinks = scale < 1
    divisors = {n: 1 << (n - 1).bit_length() if shrinks else 1 for n in (*custom, *portable)}
    scale *= math.prod(divisors[radix] for radix in (*custom, *portable))
    for radix in custom:
        last = done * radix == length
        x = kernels.complex_pass(x, radix, done, sign, scale if last else 1.0, shrinks)
        done *= radix
    if not portable:
        return x
    roots = _roots(_counting(length, 4 * length, x.device), length, sign, x.dtype)
    for radix in portable:
        x = _pass(x, _scaled(roots, 1 / divisors[radix]), radix, done)
        done *= radix
    return _scaled(x, scale)


def from_real(x: ndarray, scale: float) -> ndarray:
    """The frequencies from zero to half the length of a real array.

    An even length is transformed as half as many complex numbers, each a pair of neighbours.
    """
    outer, length, inner = x.shape
    dtype = np.result_type(x.dtype, 1j)
    if custom_kernels.available(x.device) and kernels.takes_real_rows(x.shape, dtype):
        return kernels.real_rows(x, dtype, length, scale)
    if length % 2:
        spectrum = transform(primitives.cast(x, dtype), -1, scale)
        return _with_real_bins(spectrum[:, : length // 2 + 1], [0])
    pairs = views.transposed(primitives.reshaped(x, (outer, length // 2, 2, inner)), _SWAP_LAST)
    if not pairs._layout.contiguous or pairs._offset % 2:
        pairs = primitives.copied(pairs)
    packed = transform(memory.viewed_as(pairs, dtype)[..., 0], -1, scale)
    return _mirrored(convert.joined([packed, packed[:, :1]], 1, dtype) * 0.5, -1)


def to_real(x: ndarray, length: int, scale: float) -> ndarray:
    """The inverse of `from_real`, given `length // 2 + 1` frequencies."""
    outer, _, inner = x.shape
    dtype = real_dtype(x.dtype)
    if custom_kernels.available(x.device) and kernels.takes_real_rows(
        (outer, length, inner), x.dtype
    ):
        return kernels.real_rows(x, dtype, length, scale)
    if length % 2:
        halves = [_with_real_bins(x, [0]), maps.unary("conj", x[:, :0:-1])]
        return primitives.cast(transform(convert.joined(halves, 1, x.dtype), 1, scale), dtype)
    room = _HEADROOM if scale < 1 else 1
    x = _scaled(_with_real_bins(x, [0, length // 2]), 1 / room)
    packed = transform(_mirrored(x, 1)[:, :-1], 1, scale * room)
    pairs = views.transposed(memory.viewed_as(packed[..., None], dtype), _SWAP_LAST)
    return primitives.reshaped(pairs, (outer, length, inner))


def resized(x: ndarray, length: int) -> ndarray:
    """`x` cut short, or followed by zeros."""
    outer, present, inner = x.shape
    if length <= present:
        return views.sliced(x, 1, 0, length)
    zeros = primitives.constant(0, x.dtype, (outer, length, inner), x.device)
    return primitives.overlay(zeros, x, (0, 0, 0))


def _radices(length: int) -> list[int] | None:
    """Factors of the length, or None if it has a prime one that is too large."""
    radices = []
    while length > 1:
        candidates = *range(COMBINED_RADIX, 1, -1), *range(COMBINED_RADIX, LARGEST_PRIME_RADIX + 1)
        radix = next((n for n in candidates if length % n == 0), None)
        if radix is None:
            return None
        radices.append(radix)
        length //= radix
    return radices


def _pass(x: ndarray, roots: ndarray, radix: int, done: int) -> ndarray:
    """Join transforms of `done` points, `radix` at a time: a sum of products with the roots."""
    outer, length, inner = x.shape
    joined = radix * done
    rest = length // joined
    terms, frequencies = (_counting(n, radix * joined, x.device) for n in (radix, joined))
    exponents = primitives.cast(terms[:, None] * frequencies % joined * rest, INT32)
    twiddles = primitives.gather(views.restrided(roots, exponents.shape, (0, 0)), exponents)
    inputs = primitives.reshaped(x, (outer, radix, rest, 1, done, inner))
    products = inputs * primitives.reshaped(twiddles, (radix, 1, radix, done, 1))
    return primitives.reshaped(reductions.reduce("sum", products, [1]), x.shape)


def _by_convolution(x: ndarray, sign: int, scale: float) -> ndarray:
    """Bluestein's algorithm: jk = (j^2 + k^2 - (k - j)^2) / 2 makes the transform a convolution."""
    length = x.shape[1]
    padded = 1 << (2 * length - 2).bit_length()
    steps = _counting(length, length * max(length, 8), x.device)[None, :, None]
    chirp = _roots(steps * steps % (2 * length), 2 * length, sign, x.dtype)
    wrapped = primitives.overlay(
        resized(chirp, padded), chirp[:, :0:-1], (0, padded - length + 1, 0)
    )
    response = transform(maps.unary("conj", wrapped) * (1 / _HEADROOM), -1)
    spectrum = transform(resized(x * chirp, padded), -1, 1 / padded) * response
    return resized(transform(spectrum, 1, scale * _HEADROOM), length) * chirp


def _mirrored(x: ndarray, sign: int) -> ndarray:
    """Between a real sequence's spectrum and that of its pairs read as complex numbers, doubled."""
    count = x.shape[1]
    roots = _roots(_counting(count, 8 * count, x.device), 2 * (count - 1), sign, x.dtype)
    opposite = maps.unary("conj", x[:, ::-1])
    return x + opposite + (x - opposite) * (roots * (sign * 1j))[:, None]


def _with_real_bins(x: ndarray, bins: list[int]) -> ndarray:
    """A frequency that is its own negative has no imaginary part."""
    for k in bins:
        x = primitives.overlay(
            x, views.component(x[:, k : k + 1], real_dtype(x.dtype), 0), (0, k, 0)
        )
    return x


def _roots(exponents: ndarray, order: int, sign: int, dtype: DType) -> ndarray:
    """exp(sign 2 pi i exponents / order), for exponents below the order.

    Integer reflections bring each angle within a quarter turn of zero before anything is rounded.
    """

    def cosine(quarters: ndarray) -> ndarray:
        reflected = primitives.cast(abs(abs(quarters) - 2 * order) - order, real_dtype(dtype))
        return maps.unary("sin", reflected * (math.pi / (2 * order)))

    return cosine(4 * exponents) + cosine(4 * exponents - order) * (sign * 1j)


def _counting(count: int, bound: int, device: Device) -> ndarray:
    """0, 1, 2, ... in a dtype that holds `bound`."""
    return primitives.cast(primitives.iota(count, device), INT32 if bound <= MAX_INDEX else INT64)


def _scaled(x: ndarray, scale: float) -> ndarray:
    return x if scale == 1 else x * scale
