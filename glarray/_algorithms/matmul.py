"""Matrix products."""

from collections.abc import Sequence

from glarray._array import maps, primitives
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._graph.dtypes import BOOL, FLOAT16, FLOAT32, DType


def as_type(x: ndarray, dtype: DType) -> ndarray:
    """A cast that leaves a view as it is if it can."""
    return x if x.dtype == dtype else primitives.cast(x, dtype)


def sum_of_products(a: ndarray, b: ndarray, axes: Sequence[int]) -> ndarray:
    """The portable form of every product. The multiplication fuses into the sum."""
    work = FLOAT32 if a.dtype == FLOAT16 else a.dtype
    terms = maps.binary("multiply", as_type(a, work), as_type(b, work))
    return as_type(fold("any" if work == BOOL else "sum", terms, axes), a.dtype)


def matrix_product(a: ndarray, b: ndarray) -> ndarray:
    """The products of two stacks of matrices whose shapes agree."""
    return sum_of_products(a[..., None, :], b.mT[..., None, :, :], [max(a.ndim, b.ndim)])
