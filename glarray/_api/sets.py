"""Set functions. Their values come sorted, and no NaN equals another."""

from typing import NamedTuple

from glarray._algorithms.distinct import Wanted, distinct
from glarray._algorithms.sort_keys import are_equal
from glarray._algorithms.sorting import count_before, sorted_along
from glarray._api._arguments import ArrayLike
from glarray._api._wide_integers import has_wide_integers, rounded
from glarray._api.data_types import result_type
from glarray._array import convert, lines, maps, primitives
from glarray._array.core import ndarray
from glarray._array.folds import fold
from glarray._graph.dtypes import INT64

__all__ = ["isin", "unique_all", "unique_counts", "unique_inverse", "unique_values"]

# Comparing with each of this many is quicker than sorting and searching them.
_FEW_MEMBERS = 16


class UniqueAllResult(NamedTuple):
    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCountsResult(NamedTuple):
    values: ndarray
    counts: ndarray


class UniqueInverseResult(NamedTuple):
    values: ndarray
    inverse_indices: ndarray


def distinct_elements(x: ArrayLike, wanted: Wanted, equal_nan: bool = False) -> list[ndarray]:
    """`distinct` for an array of any shape, which is also the shape of the inverse."""
    x = convert.as_array(x)
    results = distinct(lines.flat(x), wanted, equal_nan)
    if wanted.inverse:
        results[1 + wanted.indices] = primitives.reshaped(results[1 + wanted.indices], x.shape)
    return results


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """The distinct values, where each first comes, which one each element is, and their counts."""
    return UniqueAllResult(*distinct_elements(x, Wanted(indices=True, inverse=True, counts=True)))


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """The distinct values, and how often each comes."""
    return UniqueCountsResult(*distinct_elements(x, Wanted(counts=True)))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """The distinct values, and the indices into them that give `x` back."""
    return UniqueInverseResult(*distinct_elements(x, Wanted(inverse=True)))


def unique_values(x: ArrayLike, /) -> ndarray:
    """The distinct values."""
    return distinct_elements(x, Wanted())[0]


def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> ndarray:
    """Whether each element is one of `test_elements`. The two hints change no result."""
    if has_wide_integers(test_elements):
        element = convert.as_array(element)
        near, sides = rounded(test_elements, element)
        test_elements = near[sides == 0]
    elif has_wide_integers(element):
        members = convert.as_array(test_elements)
        near, sides = rounded(element, members)
        return maps.where(sides == 0, isin(near, members, invert=invert, kind=kind), bool(invert))
    x, members = convert.as_arrays(element, test_elements)
    if kind not in (None, "sort", "table"):
        raise ValueError(f"kind must be None, 'sort' or 'table', not {kind!r}")
    integers = x.dtype.kind in "biu" and members.dtype.kind in "biu"
    if kind == "table" and not integers:
        raise ValueError("The 'table' method is only supported for boolean or integer arrays.")
    dtype = result_type(x.dtype, members.dtype)
    if integers and dtype.kind == "f":  # which would round; int64 is exact where it is not negative
        x = primitives.cast(x, INT64)
        found = _is_among(x, primitives.cast(members, INT64)) & (x >= 0)
    else:
        found = _is_among(primitives.cast(x, dtype), primitives.cast(members, dtype))
    return primitives.copied(~found if invert else found)


def _is_among(x: ndarray, members: ndarray) -> ndarray:
    members = lines.flat(members)
    if members.size <= _FEW_MEMBERS:
        return fold("any", are_equal(x[..., None], members), [x.ndim])
    members = sorted_along(members, 0)
    nearest = maps.binary("minimum", count_before(members, x), members.size - 1)
    return are_equal(x, lines.picked(members, nearest))
