"""The custom kernels for sums by key. See `by_key.glsl`.

Floats are added as 128-bit integers, from 96 bits below the largest term of their bin, and are
rounded once. So the result does not depend on the order, and no partial sum overflows.
"""

from glarray._array import convert, custom_kernels, lines, maps, primitives, slabs, views
from glarray._array.core import ndarray
from glarray._graph.dtypes import FLOAT64, INT32, INT64, UINT32, DType, real_dtype
from glarray._graph.layout import dense
from glarray._graph.limits import GROUP_SIZE, MAX_INDEX
from glarray._kernels.types import WORD_TYPES, glsl_type
from glarray._routines import heuristics
from glarray._schedule.heuristics import LARGE

_BIN_WORDS = 5
# Shared memory has this many banks, so more copies of a bin would gain nothing.
_MOST_COPIES = 32


def _bytes(dtype: DType) -> int:
    """What one element of a result takes on the way."""
    return dtype.itemsize if dtype.kind in "iu" else 4 * _BIN_WORDS * (1 + (dtype.kind == "c"))


def suits(values: ndarray) -> bool:
    """Whether `added` takes these rows of values."""
    return (
        custom_kernels.available(values.device)
        and 0 < values.size * (1 + (values.dtype.kind == "c")) < MAX_INDEX
        and values.device.limits.binds(2 * _bytes(values.dtype) * values.size // len(values))
    )


def suits_bins(keys: ndarray, bins: int, weights: ndarray | None) -> bool:
    """Whether `totals` takes these."""
    dtype = UINT32 if weights is None else weights.dtype
    return (
        dtype.itemsize >= 4
        and dtype.kind != "c"
        and suits(keys)
        and keys.device.limits.binds(_bytes(dtype) * (bins + 1))
        and not (dtype.kind == "f" and heuristics.is_sparse(keys.size, bins, bins))
    )


def suits_edges(x: ndarray, edges: ndarray, weights: ndarray | None) -> bool:
    return (
        x.dtype == edges.dtype
        and x.itemsize >= 4
        and x.device.limits.binds(edges.nbytes)
        and suits_bins(x, edges.size - 1, weights)
    )


def totals(
    keys: ndarray, bins: int, weights: ndarray | None, edges: ndarray | None = None
) -> ndarray:
    """For each bin, its number of keys as int64, or the sum of their weights.

    With the `edges` of equal bins, the keys are numbers of that dtype, which need lie in none.
    """
    dtype = UINT32 if weights is None else weights.dtype
    if dtype.kind == "f":
        return _rounded(_float_bins(keys, weights, bins, 1, edges), dtype=dtype)
    table = _passed(primitives.constant(0, dtype, (bins,), keys.device), keys, weights, 1, edges)
    return primitives.cast(table, INT64) if weights is None else table


def double_totals(keys: ndarray, bins: int, weights: ndarray) -> ndarray:
    """`totals` of float32 weights, rounded to float64, without a float64 copy of them."""
    table = _float_bins(keys, weights, bins, 1)
    # The sums stay as they are. A scale is an exponent, and gets float64's bias.
    scales = table[:, -1]
    table[:, -1] = maps.where(scales == 255, 2047, scales + maps.unary("sign", scales) * 896)
    return _rounded(table, dtype=FLOAT64)


def added(keys: ndarray, values: ndarray, initial: ndarray) -> ndarray:
    """`initial`, with each row of `values` added to the row that its key names."""
    width = values.size // keys.size
    cuts = slabs.runs(len(initial), _bytes(initial.dtype) * width, initial.device.limits)
    if len(cuts) > 1:
        keys = primitives.as_type(keys, INT32)
        parts = (added(keys - start, values, initial[start:stop]) for start, stop in cuts)
        return convert.assembled(parts, 0, len(initial), eager=True)
    values, dtype = lines.flat(values), initial.dtype
    if dtype.kind in "iu":
        return _passed(primitives.copied(initial), keys, values, width)
    starts = primitives.copied(initial)
    if dtype.kind == "c":
        values, starts, width = _parts(primitives.copied(values)), _parts(starts), 2 * width
    table = _float_bins(keys, values, len(initial), width)
    result = _rounded(table, starts, dtype=dtype)
    return primitives.reshaped(result, initial.shape)


def _parts(x: ndarray) -> ndarray:
    """All of a whole complex array as a vector of real numbers."""
    return views.view(x, dense(x.device, real_dtype(x.dtype), (2 * x.size,)), 0)


def _float_bins(
    keys: ndarray, terms: ndarray | None, rows: int, width: int, edges: ndarray | None = None
) -> ndarray:
    table = primitives.constant(0, UINT32, (rows, width * _BIN_WORDS), keys.device)
    table = _passed(table, keys, terms, width, edges, scales=True)
    return _passed(table, keys, terms, width, edges)


def _passed(
    table: ndarray,
    keys: ndarray,
    terms: ndarray | None,
    width: int,
    edges: ndarray | None = None,
    scales: bool = False,
) -> ndarray:
    """The table after a pass over all terms, of which there are `width` for each key."""
    if edges is None:
        keys = views.component(
            keys if keys.itemsize >= 4 else primitives.cast(keys, INT32), UINT32, 0
        )
    step = abs(keys._layout.strides[0]) * keys.itemsize
    if terms is not None:
        step = max(step, abs(terms._layout.strides[0]) * terms.itemsize * width)
    cuts = slabs.runs(keys.size, step, keys.device.limits)
    for start, stop in cuts:
        arrays = [keys if len(cuts) == 1 else keys[start:stop]]
        if edges is not None:
            arrays.append(edges)
        if terms is not None:
            arrays.append(terms if len(cuts) == 1 else terms[start * width : stop * width])
        table = _add(table, *arrays, width=width, has_edges=edges is not None, scales=scales)
    return table


@custom_kernels.cached_launch
def _add(
    table: ndarray, keys: ndarray, *others: ndarray, width: int, has_edges: bool, scales: bool
) -> ndarray:
    size, rows = keys.size * width, len(table)
    real, words = glsl_type(keys.dtype), keys.itemsize // 4
    inputs = [(keys, WORD_TYPES[words]), *((edges, real) for edges in others[:has_edges])]
    span, dtype = heuristics.span_for(size), UINT32
    defines: dict[str, int | str] = {"EDGES": int(has_edges), "REAL": real, "KEY_WORDS": words}
    parameters = {"SIZE": size, "SPAN": span, "ROWS": rows, "WIDTH": width}
    parameters["KEY_STRIDE"] = keys._layout.strides[0] % 2**32
    for terms in others[has_edges:]:
        dtype = terms.dtype
        defines |= {"TERMS": f"a{len(inputs)}", "TERM_OFFSET": f"OFFSET{len(inputs)}"}
        parameters["TERM_STRIDE"] = terms._layout.strides[0] % 2**32
        inputs.append((terms, WORD_TYPES[dtype.itemsize // 4]))
    is_float = dtype.kind == "f"
    slots = heuristics.FLOAT_SLOTS if is_float else heuristics.INTEGER_SLOTS
    copies = min(slots // (rows * width), _MOST_COPIES, size // heuristics.SHORTEST_SPAN)
    parameters["COPY_BITS"] = max(copies.bit_length() - 1, 0)
    defines |= {"FLOATS": int(is_float), "SCALES": int(scales), "SLOTS": f"{slots}u"}
    defines["RUN"] = f"{heuristics.TERM_RUN if size >= LARGE else 1}u"
    return custom_kernels.launch(
        "add_by_key",
        inputs,
        table,
        "uint",
        groups=-(-size // span),
        parameters=parameters,
        defines=defines | _format(dtype),
    )


@custom_kernels.cached_launch
def _rounded(table: ndarray, *initial: ndarray, dtype: DType) -> ndarray:
    """A vector of the floats in the bins, or of complex numbers made of pairs of them."""
    real, size = real_dtype(dtype), table.size // _BIN_WORDS
    bits = WORD_TYPES[real.itemsize // 4]
    return custom_kernels.launch(
        "round_bins",
        [(table, "uint"), *((x, bits) for x in initial)],
        (dtype, (size * real.itemsize // dtype.itemsize,)),
        bits,
        groups=-(-size // GROUP_SIZE),
        parameters={"SIZE": size},
        defines={"INITIAL": len(initial)} | _format(real),
    )


def _format(dtype: DType) -> dict[str, int | str]:
    return {"WORDS": dtype.itemsize // 4, "FRACTION": "23u" if dtype.itemsize == 4 else "20u"}
