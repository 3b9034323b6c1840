"""The matrix product's custom kernel: launching `glsl/matmul.glsl`."""

from glarray._array import custom_kernels
from glarray._array.core import ndarray
from glarray._array.reductions import reduce
from glarray._graph.dtypes import DType
from glarray._graph.limits import Limits
from glarray._routines import heuristics

# For each dtype that the kernel computes in, the GLSL types of one element and of four.
_TYPES = {
    "f4": ("float", "vec4"),
    "f8": ("double", "dvec4"),
    "i4": ("int", "ivec4"),
    "i8": ("int64_t", "i64vec4"),
}

# An invocation loops about once for each inner element, and Mesa 22 limits its iterations.
_LONGEST_SPAN = 16384
# A span is a whole number of the kernel's steps along the inner axis.
_TILE_DEPTH = 8


def _span(invocations: int, inner: int) -> int:
    """The inner elements for one group. Small results use partial sums, to fill the device."""
    partials = max(heuristics.MATMUL_INVOCATIONS // invocations, 1)
    depths = -(-inner // (partials * _TILE_DEPTH))
    return min(max(depths * _TILE_DEPTH, heuristics.SHORTEST_MATMUL_SPAN), _LONGEST_SPAN)


def inner_is_denser(x: ndarray) -> bool:
    """Whether to read along the last axis rather than the one before it."""
    outer, inner = x._layout.strides[-2:]
    return x.shape[-2] == 1 or abs(inner) < abs(outer)


def tiled_product(a: ndarray, b: ndarray, dtype: DType) -> ndarray:
    """The products of (batches, rows, inner) and (batches, columns, inner), of any strides.

    A complex `dtype` takes neighbouring columns of the product for real and imaginary parts.
    """
    product = _launch(a, b, dtype=dtype, limits=a._layout.device._context.limits)
    return product if product.ndim == 3 else reduce("sum", product, [0])


@custom_kernels.cached_launch
def _launch(a: ndarray, b: ndarray, *, dtype: DType, limits: Limits) -> ndarray:
    """The limits decide whether it is refused. With several spans, it gives their partials."""
    (batches, rows, inner), columns = a.shape, b.shape[1]
    tiling = heuristics.matmul_tiling(batches, rows, columns, inner)
    tiles, group_size = batches * tiling.tiles(rows, columns), tiling.side**2
    span = _span(tiles * group_size, inner)
    partials = -(-inner // span)
    parameters = {"BATCHES": batches, "ROWS": rows, "COLUMNS": columns, "INNER": inner}
    for n, x in enumerate((a, b)):
        for axis, stride in zip(("BATCH", "OUTER", "INNER"), x._layout.strides, strict=True):
            parameters[f"{axis}_STRIDE{n}"] = stride % 2**32
        parameters[f"INNER_IS_DENSER{n}"] = int(inner_is_denser(x))
    whole_quads = columns % 4 == 0
    scalar, quad = _TYPES[a.dtype.str[1:]]
    shape = batches, rows, columns * a.itemsize // dtype.itemsize
    return custom_kernels.launch(
        "tiled_matmul",
        [(a, scalar), (b, scalar)],
        (dtype, shape if partials == 1 else (partials, *shape)),
        quad if whole_quads else scalar,
        groups=partials * tiles,
        parameters={**parameters, "SPAN": span},
        defines={
            "Quad": quad,
            "MULTIPLY_ADD(a, b, c)": "fma(a, b, c)" if a.dtype.kind == "f" else "(a * b + c)",
            "SIDE": tiling.side,
            "BLOCKS": tiling.blocks,
            "WHOLE_QUADS": int(whole_quads),
        },
        group_size=group_size,
        cost=tiles * tiling.extent**2 * inner * a.itemsize / 4,
    )
