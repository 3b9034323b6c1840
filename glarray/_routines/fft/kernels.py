"""Passes of the Fourier transform whose radix is a power of two that fits in shared memory."""

import numpy as np

from glarray._array import custom_kernels, primitives
from glarray._array.core import ndarray
from glarray._graph.dtypes import UINT32, DType, real_dtype
from glarray._graph.layout import Shape
from glarray._kernels.types import glsl_type, suffix
from glarray._routines import heuristics

_TILE_BYTES = 32 << 10  # the shared memory that GL guarantees
_THREAD_BITS = 3  # an invocation holds eight elements, which is also the smallest radix


def _largest_tile_bits(dtype: DType) -> int:
    return (_TILE_BYTES // dtype.itemsize).bit_length() - 1


def radices(shape: Shape, dtype: DType) -> list[int]:
    """The passes that take care of the twos in the length of an (outer, length, inner) array."""
    _, length, inner = shape
    bits, most = (length & -length).bit_length() - 1, _largest_tile_bits(dtype)
    if bits < _THREAD_BITS:
        return []
    if inner > 1 or length != 1 << bits or bits > most:
        most -= heuristics.FOURIER_RUN_BITS
    count = -(-bits // most)
    return [1 << (bits + n) // count for n in range(count)]


def takes_real_rows(shape: Shape, dtype: DType) -> bool:
    """Whether one kernel does the whole of a real transform, which works in complex `dtype`."""
    outer, length, inner = shape
    return (
        inner == 1 and length % 2 == 0 and radices((outer, length // 2, 1), dtype) == [length // 2]
    )


def complex_pass(
    x: ndarray, radix: int, done: int, sign: int, scale: float, shrinks: bool
) -> ndarray:
    """Join transforms of `done` points, a power of two, `radix` at a time.

    A pass that `shrinks` also divides by the radix, stage by stage.
    """
    _, length, inner = x.shape
    strides = length // radix * inner, done * inner
    return _launch(x, x.dtype, x.shape, radix, x.size // radix, sign, scale, shrinks, done, strides)


def real_rows(x: ndarray, dtype: DType, length: int, scale: float) -> ndarray:
    """From real rows of this length to half of their spectra in `dtype`, or back."""
    rows, forward = x.shape[0], dtype.kind == "c"
    shape = rows, length // 2 + 1 if forward else length, 1
    radix, shrinks = length // 2, scale < 1
    if shrinks:  # the kernel divides by the radix, and a spectrum by four before it is mirrored
        scale *= radix if forward else 4 * radix
    return _launch(x, dtype, shape, radix, rows, -1 if forward else 1, scale, shrinks)


def _launch(
    x: ndarray,
    dtype: DType,
    shape: Shape,
    radix: int,
    columns: int,
    sign: int,
    scale: float,
    shrinks: bool,
    done: int = 1,
    strides: tuple[int, int] = (1, 1),
) -> ndarray:
    from_real, to_real = x.dtype.kind == "f", dtype.kind == "f"
    if not x._layout.contiguous or (from_real and x._offset % 2):
        x = primitives.copied(x)
    working = x.dtype if to_real else dtype
    bits = radix.bit_length() - 1
    tile_bits = min(max(bits, heuristics.SMALLEST_FOURIER_TILE_BITS), _largest_tile_bits(working))
    scale_words = np.array([scale], real_dtype(working)).view(UINT32).tolist()
    parameters = {
        "BITS": bits,
        "DONE_BITS": done.bit_length() - 1,
        "COLUMN_BITS": tile_bits - bits,
        "COLUMNS": columns,
        "IN_STRIDE": strides[0],
        "OUT_STRIDE": strides[1],
        "INVERSE": int(sign > 0),
        "SCALE_LOW": scale_words[0],
        "SCALE_HIGH": scale_words[-1],
    }
    defines: dict[str, int | str] = {
        "TILE_BITS": tile_bits,
        "FROM_REAL": int(from_real),
        "SHRINKS": int(shrinks),
        "TO_REAL": int(to_real),
        "SCALE": "uvec2(SCALE_LOW, SCALE_HIGH)" if len(scale_words) > 1 else "SCALE_LOW",
    }
    return custom_kernels.launch(
        f"fourier_pass_{suffix(working)}",
        [(x, glsl_type(working))],
        (dtype, shape),
        glsl_type(working),
        groups=-(-columns * radix >> tile_bits),
        parameters=parameters,
        defines=defines,
        group_size=1 << tile_bits - _THREAD_BITS,
    )
