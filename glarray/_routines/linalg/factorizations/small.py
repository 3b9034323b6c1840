"""Launching the kernels that give each matrix one invocation (see `glsl/small_matrices.glsl`).

They wait for memory or for the host, so they compute in double precision where the hardware can.
"""

import numpy as np

from glarray._array import custom_kernels
from glarray._array.core import ndarray
from glarray._array.custom_kernels import cached_launch
from glarray._graph.dtypes import FLOAT64, DType, as_dtype
from glarray._kernels.types import glsl_type, suffix
from glarray._routines.linalg.factorizations import heuristics, launches
from glarray._schedule.heuristics import LARGE

# A rotation takes two loop iterations for each row, and Mesa 22 limits them.
_MOST_SWEEPS = 24


def computing_dtype(a: ndarray) -> DType:
    return as_dtype(np.promote_types(a.dtype, FLOAT64)) if launches.has_doubles(a) else a.dtype


def suit(a: ndarray, more_columns: int = 0) -> bool:
    """Whether the kernels can take a stack, with this many columns beside each matrix."""
    _, rows, columns = a.shape
    small = rows == columns <= heuristics.SMALL_ORDER and more_columns <= heuristics.SMALL_SIDES
    return small and launches.available(a, rows * (columns + more_columns))


def lu(a: ndarray) -> ndarray:
    """The packed factors, then a column with the order of the rows and one with the exchanges."""
    return _launch(a, routine="lu", width=a.shape[1] + 2, kept=a.shape[1] + 2)


def solve(a: ndarray, b: ndarray | None) -> ndarray:
    """The solutions, or the inverses if there is no `b`. A zero pivot spoils all the first row."""
    sides = (a if b is None else b).shape[2]
    options = {"width": a.shape[1] + sides, "kept": sides, "INVERTS": int(b is None)}
    return _launch(a, a if b is None else b, routine="solve", **options)


def cholesky(a: ndarray) -> ndarray:
    return _launch(a, routine="cholesky", width=a.shape[1], kept=a.shape[1])


def eigh(a: ndarray, vectors: bool, sweeps: int) -> ndarray:
    """From the lower triangles: a column of the values, NaN if they failed, then any vectors."""
    kept, sweeps = 1 + vectors * a.shape[1], min(sweeps, _MOST_SWEEPS)
    return _launch(a, routine="eigh", width=a.shape[1] + kept, kept=kept, SWEEPS=sweeps)


@cached_launch
def _launch(*stacks: ndarray, routine: str, width: int, kept: int, **parameters: int) -> ndarray:
    """The last `kept` of the `width` columns that the routine works on."""
    a = stacks[0]
    (count, order, _), stored, wide = a.shape, glsl_type(a.dtype), computing_dtype(a)
    cells, pitch = launches.LEAST_SHARED_BYTES // wide.itemsize, order * width | 1
    per_group = min(cells // pitch, launches.LEAST_INVOCATIONS)
    sizes = {"ORDER": order, "WIDTH": width, "PITCH": pitch, "PER_GROUP": per_group}
    # Constants spare a large stack the divisions, and let the compiler write its loops out.
    is_fixed = a.size >= LARGE and order <= heuristics.FIXED_ORDER and not a.device.limits.software
    parameters |= {"COUNT": count} if is_fixed else {"COUNT": count, **sizes}
    for number, x in enumerate(stacks):
        parameters |= launches.strides(x, str(number))
    return custom_kernels.launch(
        f"small_{routine}_{suffix(wide)}",
        [(x, stored) for x in stacks],
        (a.dtype, (count, order, kept)),
        stored,
        groups=-(-count // per_group),
        parameters=parameters,
        defines={
            "Stored": stored,
            "Cell": glsl_type(wide),
            "CELLS": cells,
            **launches.traits(wide),
            **{name: f"{size}u" for name, size in sizes.items() if is_fixed},
        },
        group_size=launches.LEAST_INVOCATIONS,
        cost=count * order**2 * width * parameters.get("SWEEPS", 1) * 4 * wide.itemsize,
    )
