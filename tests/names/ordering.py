import numpy as np
from numpy.exceptions import AxisError

from tests.names import case
from tests.support import sample

TABLE = sample((24, 10), "int32") // 8
OTHER = sample(40, "int32", seed=1) // 4
GAPPY = np.where(TABLE % 5 == 1, np.nan, TABLE / 4).astype("float32")
EDGES = np.arange(-12, 12, 3, dtype="int32")
EMPTY = np.zeros((0, 3), "int32")
EVERYTHING = {"return_index": True, "return_inverse": True, "return_counts": True}


def into(xp, x):
    out = xp.zeros(x.shape, dtype=xp.int32)
    return xp.cumsum(x, 1, out=out) is out, out


def partitioned(xp, x):
    values, order = xp.partition(x, [2, -1]), xp.argpartition(x, 4)
    return values[:, 2], values[:, -1], xp.take_along_axis(x, order, 1)[:, 4]


def identity(xp, x):
    return (
        xp.cumsum(x),
        xp.cumulative_prod(x, axis=0, include_initial=True),
        xp.sort(x, 0),
        xp.argsort(x),
        xp.unique(x, **EVERYTHING),
        xp.unique(x, axis=0, **EVERYTHING),
        xp.unique(x, axis=1, **EVERYTHING),
        xp.searchsorted(x[:, 0], [1, 2]),
        xp.isin([1, 2], x),
        xp.setxor1d(x, x),
        xp.intersect1d(x, x, return_indices=True),
        xp.diff(x, 5),
        xp.argwhere(x),
    )


def of_a_scalar(xp):
    x = xp.asarray(3)
    return xp.cumsum(x, 0), xp.argsort(x), xp.unique_all(x), xp.argwhere(x), xp.isin(x, 3)


REFUSED = {
    "cumulative_sum": [(ValueError, lambda xp, x: xp.cumulative_sum(x))],
    "cumsum": [
        (AxisError, lambda xp, x: xp.cumsum(x, 2)),
        (ValueError, lambda xp, x: xp.cumsum(x, out=x)),
    ],
    "diff": [
        (ValueError, lambda xp, x: xp.diff(x, -1)),
        (AxisError, lambda xp, x: xp.diff(x, prepend=x[0])),
    ],
    "ediff1d": [(TypeError, lambda xp, x: xp.ediff1d(x, to_end=0.5))],
    "sort": [
        (AxisError, lambda xp, x: xp.sort(x[0, 0])),
        (ValueError, lambda xp, x: xp.sort(x, kind="bubble")),
        (ValueError, lambda xp, x: xp.sort(x, kind="stable", stable=True)),
    ],
    "argsort": [
        (ValueError, lambda xp, x: xp.argsort(x, order="age")),
        (TypeError, lambda xp, x: xp.argsort(x, 1.0)),
    ],
    "partition": [
        (ValueError, lambda xp, x: xp.partition(x, 10)),
        (TypeError, lambda xp, x: xp.partition(x, 1.5)),
    ],
    "lexsort": [
        (TypeError, lambda xp, x: xp.lexsort(())),
        (ValueError, lambda xp, x: xp.lexsort((x, x.T))),
    ],
    "searchsorted": [
        (ValueError, lambda xp, x: xp.searchsorted(x, 1)),
        (ValueError, lambda xp, x: xp.searchsorted(x[0], 1, "middle")),
        (ValueError, lambda xp, x: xp.searchsorted(x[0], 1, sorter=[0, 1])),
        (ValueError, lambda xp, x: xp.searchsorted(x[0], 1, sorter=xp.full(10, 10))),
    ],
    "digitize": [
        (ValueError, lambda xp, x: xp.digitize(x, x[0])),
        (TypeError, lambda xp, x: xp.digitize(1j, x[0])),
    ],
    "isin": [
        (ValueError, lambda xp, x: xp.isin(x, 0.5, kind="table")),
        (ValueError, lambda xp, x: xp.isin(x, x, kind="a")),
    ],
    "unique": [(AxisError, lambda xp, x: xp.unique(x, axis=2))],
    "where": [(ValueError, lambda xp, x: xp.where(x, 1))],
}

CASES = [
    case(
        "cumulative_sum cumulative_prod cumsum cumprod",
        lambda xp, x: (
            xp.cumulative_sum(x, axis=1, include_initial=True),
            xp.cumulative_prod(x[0] | 1, dtype=xp.int32),
            xp.cumsum(x),
            xp.cumprod(x | 1, 1, "int32"),
            into(xp, x),
        ),
        TABLE,
    ),
    case("nancumsum nancumprod", lambda xp, x: (xp.nancumsum(x), xp.nancumprod(x[:5], 0)), GAPPY),
    case(
        "diff ediff1d",
        lambda xp, x: (
            xp.diff(x, 2, 0),
            xp.diff(x > 0),
            xp.diff(x, prepend=0.5, append=x[:, :2]),
            xp.ediff1d(x, [7, 8], 9),
        ),
        TABLE,
    ),
    case(
        "sort argsort lexsort sort_complex",
        lambda xp, x: (
            xp.sort(x),
            xp.sort(x, None, "heapsort"),
            xp.argsort(x, kind="stable"),
            xp.lexsort(x.T),
            xp.lexsort((x[0], x[1] > 0)),
            xp.sort_complex(x),
        ),
        TABLE,
    ),
    case("partition argpartition", partitioned, TABLE),
    case(
        "searchsorted digitize",
        lambda xp, x, edges: (
            xp.searchsorted(edges, x),
            xp.searchsorted(edges, 2.5, "right"),
            xp.searchsorted(x[0], x, sorter=xp.argsort(x[0])),
            xp.digitize(x, edges),
            xp.digitize(x, edges[::-1], right=True),
        ),
        TABLE,
        EDGES,
    ),
    case(
        "where argwhere flatnonzero",
        lambda xp, x: (xp.where(x), xp.argwhere(x), xp.flatnonzero(x)),
        TABLE,
    ),
    case(
        "unique_all unique_counts unique_inverse unique_values",
        lambda xp, x: (
            xp.unique_all(x),
            xp.unique_counts(x),
            xp.unique_inverse(x).inverse_indices,
            xp.sort(xp.unique_values(x)),
        ),
        TABLE,
    ),
    case(
        "unique",
        lambda xp, x, rows: (
            xp.unique(x, **EVERYTHING),
            xp.unique(x, equal_nan=False, **EVERYTHING),
            xp.unique(rows, axis=1, **EVERYTHING),
        ),
        GAPPY,
        sample((2, 30, 2), "int32") % 2,
    ),
    case(
        "isin intersect1d union1d setdiff1d setxor1d",
        lambda xp, x, y: (
            xp.isin(x, y),
            xp.isin(x, y[:5], invert=True),
            xp.intersect1d(x, y),
            xp.intersect1d(x, y, return_indices=True),
            xp.union1d(x, y),
            xp.setdiff1d(x, y),
            xp.setxor1d(x, y),
        ),
        TABLE,
        OTHER,
    ),
    case("cumsum sort unique isin", identity, EMPTY),
    case("cumsum argsort unique_all argwhere", of_a_scalar),
    *(
        case(name, program, TABLE, raises=error)
        for name, calls in REFUSED.items()
        for error, program in calls
    ),
]
