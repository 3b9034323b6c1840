import numpy as np

from tests.names import case
from tests.support import sample

MATRIX = sample((4, 6), "int32")
PICKS = np.array([2, 0, 1, 2, 0, 1])
WILD = np.array([[-9, 0, 5], [6, -1, 40]])


def after(*writes):
    """A program that applies each write to a matrix of its own, and to a view of another."""

    def program(xp, x, picks):
        results = []
        for write in writes:
            whole, transposed = xp.copy(x), xp.ascontiguousarray(x.T)
            results += [write(xp, whole, picks), write(xp, transposed.T, picks), whole, transposed]
        return results

    return program


def taken_into(xp, x):
    outs = [xp.zeros((2, 6), "int32") for _ in range(3)]
    assert xp.take(x, [3, 0], 0, outs[0]) is outs[0]
    assert xp.compress([1, 0, 1], x, 0, outs[1]) is outs[1]
    assert xp.choose([[0], [1]], [x[0], x[1]], outs[2]) is outs[2]
    return outs


def overlaps(xp, x):
    views = x, x[:2], x[2:], x[:, ::2], x[::-1, 1::2], x[0, 0], xp.copy(x), x[:0], [1, 2]
    return [(xp.shares_memory(a, b), xp.may_share_memory(a, b)) for a in views for b in views]


def windows(xp, x):
    tricks = xp.lib.stride_tricks
    return (
        tricks.sliding_window_view(x, (2, 3)),
        tricks.sliding_window_view(x.T, (2, 2), (0, 0)),
        xp.sum(tricks.sliding_window_view(x + 1, 3, axis=1), axis=-1),
        tricks.as_strided(x[1], (3, 4), (-4, 8)),
        tricks.as_strided(x, (5, 2)),
        tricks.as_strided(x.T, (2, 2)),
    )


CASES = [
    case(
        "take take_along_axis",
        lambda xp, x, wild: (
            [
                xp.take(x, wild, axis, mode=mode)
                for axis in (None, 0, 1)
                for mode in ("wrap", "clip")
            ],
            xp.take(x, 99, mode="clip"),
            xp.take(a=x, indices=[True, False]),
            xp.take([4, 5, 6], wild % 3),
            xp.take_along_axis(arr=x[:2], indices=wild % 6, axis=1),
        ),
        MATRIX,
        WILD,
    ),
    case("take compress choose", taken_into, MATRIX),
    case(
        "choose",
        lambda xp, x, picks: (
            xp.choose(picks, [x, 7, x[0]]),
            xp.choose(picks, x),
            xp.choose(picks * 0, [x]),
            xp.choose(picks > 0, [1, 2.5]),
            xp.choose(x, [1, 2, 3], mode="wrap"),
            xp.choose(x, [1, 2, 3], mode="clip"),
            xp.choose(1, [3, 4]),
        ),
        MATRIX,
        PICKS,
    ),
    case(
        "select",
        lambda xp, x: (xp.select([x > 50, x[0] > 0], [x, -x], 7), xp.select([x > 0], [1.5])),
        MATRIX,
    ),
    case(
        "piecewise",
        lambda xp, x: (
            xp.piecewise(
                x,
                [x < 0, x > 50, x > 999],
                [lambda v, n: v * n, 5, lambda v, n: v[0], lambda v, n: v - n],
                3,
            ),
            xp.piecewise(x[0], x[0] > 0, [1, 2]),
            xp.piecewise(x[0, 0], [True, False], [1, 2]),
        ),
        MATRIX,
    ),
    case(
        "compress extract",
        lambda xp, x: (
            xp.compress(x[0] > 0, x, axis=1),
            xp.compress([0, 2, 1], x),
            xp.compress([1, 0, 0, 1, 0], x, 0),
            xp.extract(x % 3, x),
        ),
        MATRIX,
    ),
    case(
        "place putmask",
        after(
            lambda xp, x, picks: xp.place(x, x > 0, [1, 2, 3]),
            lambda xp, x, picks: xp.place(x, x > 999, []),
            lambda xp, x, picks: xp.putmask(x, x > 0, [1, 2, 3, 4, 5]),
            lambda xp, x, picks: xp.putmask(x, x > 0, -x),
        ),
        MATRIX,
        PICKS,
    ),
    case(
        "put put_along_axis",
        after(
            lambda xp, x, picks: xp.put(x, picks, [7, 8, 9, 10]),
            lambda xp, x, picks: xp.put(x, [-30, 99], 5, mode="wrap"),
            lambda xp, x, picks: xp.put(x, 99, [5, 6], mode="clip"),
            lambda xp, x, picks: xp.put_along_axis(x, picks[None], picks, 0),
        ),
        MATRIX,
        PICKS,
    ),
    case(
        "put_along_axis",
        lambda xp, x, picks: (xp.put_along_axis(x, picks, 9, None), x),
        MATRIX,
        PICKS,
    ),
    case(
        "copyto",
        after(
            lambda xp, x, picks: xp.copyto(x, picks),
            lambda xp, x, picks: xp.copyto(x, 3, where=picks > 0),
            lambda xp, x, picks: xp.copyto(x, 2.5, "unsafe"),
        ),
        MATRIX,
        PICKS,
    ),
    case(
        "fill_diagonal",
        after(
            lambda xp, x, picks: xp.fill_diagonal(x, 0),
            lambda xp, x, picks: xp.fill_diagonal(x, picks[:3]),
            lambda xp, x, picks: xp.fill_diagonal(x.T[:, :2], [1, 2, 3], wrap=True),
            lambda xp, x, picks: xp.fill_diagonal(x[:2], 1, wrap=True),
        ),
        MATRIX,
        PICKS,
    ),
    case(
        "diag_indices diag_indices_from mask_indices",
        lambda xp, x: (
            xp.diag_indices(3, 3),
            xp.diag_indices_from(x[:, :4]),
            xp.mask_indices(4, xp.triu, 1),
        ),
        MATRIX,
    ),
    case(
        "tril_indices triu_indices tril_indices_from triu_indices_from",
        lambda xp, x: (
            xp.tril_indices(4),
            xp.triu_indices(3, -1, 5),
            xp.tril_indices_from(x, 1),
            xp.triu_indices_from(x, 9),
        ),
        MATRIX,
    ),
    case(
        "ix_",
        lambda xp, x, picks: (xp.ix_([0, 1], picks > 0, []), x[xp.ix_([3, 1], picks)]),
        MATRIX,
        PICKS,
    ),
    case(
        "ravel_multi_index unravel_index",
        lambda xp, picks, wild: (
            [
                (
                    xp.ravel_multi_index((picks, 1, picks), (3, 4, 5), order=order),
                    xp.unravel_index(picks * 7, (3, 2, 4), order),
                )
                for order in "CF"
            ],
            xp.ravel_multi_index(wild, (4, 5), ("wrap", "clip")),
            xp.unravel_index(5, (2, 3)),
            xp.unravel_index(picks[0], 3),
        ),
        PICKS,
        WILD,
    ),
    case(
        "ndindex ndenumerate",
        lambda xp, x: (list(xp.ndindex(2, 3)), list(xp.ndenumerate(x[:2, :2].T))),
        MATRIX,
    ),
    case("shares_memory may_share_memory", overlaps, MATRIX),
    case("lib.stride_tricks.sliding_window_view lib.stride_tricks.as_strided", windows, MATRIX),
]

ERRORS = {
    "take": [
        (ValueError, lambda xp, x: xp.take(x, 1, mode="fold")),
        (IndexError, lambda xp, x: xp.take(x[:0], [0], 0, mode="wrap")),
        (ValueError, lambda xp, x: xp.take(x, [0, 1], out=xp.zeros(3, "int32"))),
    ],
    "choose": [
        (ValueError, lambda xp, x: xp.choose(x, [1, 2])),
        (TypeError, lambda xp, x: xp.choose(x / 2, [1, 2])),
    ],
    "select": [
        (TypeError, lambda xp, x: xp.select([x], [x])),
        (ValueError, lambda xp, x: xp.select([x > 0], [x, x])),
    ],
    "piecewise": [(ValueError, lambda xp, x: xp.piecewise(x, [x > 0], [1, 2, 3]))],
    "compress": [
        (IndexError, lambda xp, x: xp.compress([1] * 5, x, 0)),
        (ValueError, lambda xp, x: xp.compress(x, x)),
    ],
    "place": [
        (ValueError, lambda xp, x: xp.place(x, x > 0, [])),
        (TypeError, lambda xp, x: xp.place([1], [True], 1)),
        (ValueError, lambda xp, x: xp.putmask(x, [True], 1)),
        (TypeError, lambda xp, x: xp.putmask(x, x > 0, x / 2)),
    ],
    "put": [
        (IndexError, lambda xp, x: xp.put(x, 24, 1)),
        (IndexError, lambda xp, x: xp.put_along_axis(x, x, 0, 0)),
    ],
    "copyto": [
        (TypeError, lambda xp, x: xp.copyto(x, 2.5)),
        (OverflowError, lambda xp, x: xp.copyto(x, 2**40)),
        (ValueError, lambda xp, x: xp.copyto(x, x.T)),
        (TypeError, lambda xp, x: xp.copyto(x, 1, where=x)),
    ],
    "fill_diagonal": [
        (ValueError, lambda xp, x: xp.fill_diagonal(x[0], 1)),
        (ValueError, lambda xp, x: xp.diag_indices_from(x)),
    ],
    "ix_": [(ValueError, lambda xp, x: xp.ix_(x))],
    "unravel_index": [
        (ValueError, lambda xp, x: xp.unravel_index(x, (4, 6))),
        (ValueError, lambda xp, x: xp.ravel_multi_index((4, 0), (4, 6))),
        (ValueError, lambda xp, x: xp.ravel_multi_index((1,), (4, 6))),
    ],
    "lib.stride_tricks.sliding_window_view": [
        (ValueError, lambda xp, x: xp.lib.stride_tricks.sliding_window_view(x, 2)),
        (ValueError, lambda xp, x: xp.lib.stride_tricks.sliding_window_view(x, 5, 0)),
    ],
}
CASES += [
    case(name, program, MATRIX, raises=error)
    for name, calls in ERRORS.items()
    for error, program in calls
]
