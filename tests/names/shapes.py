import numpy as np
from numpy.exceptions import AxisError

from tests.names import case
from tests.support import sample

CUBE, MATRIX, VECTOR = sample((2, 3, 4), "int32"), sample((4, 6), "int32"), sample(6, "int32")
COUNTS = np.array([2, 0, 1, 3, 0, 5])
FRAMED = np.pad(sample((2, 3), "int32"), ((1, 2), (2, 1)))
BYTES = sample((3, 5), "uint8") * 2


def joined_into(xp, x):
    side_by_side, stacked = xp.zeros((4, 12), "int32"), xp.zeros((2, 4, 6), "int32")
    assert xp.concatenate([x, x], 1, side_by_side) is side_by_side
    assert xp.stack([x, x], out=stacked) is stacked
    return side_by_side, stacked


def written_through(xp, x):
    xp.ravel(x)[0] = 1
    xp.ravel(x[0, 0, ::2])[0] = 2
    xp.ravel(x.T, "F")[5] = 3
    xp.split(x, 2)[1][0, 0, 0] = 4
    xp.rot90(x)[0, 0, 1] = 5
    for new in xp.block(x), xp.resize(x, x.shape), xp.repeat(x, 1), xp.pad(x, 0), xp.delete(x, []):
        new[...] = 0
    return x


CASES = [
    case(
        "transpose swapaxes permute_dims moveaxis",
        lambda xp, x: (
            xp.transpose(x),
            xp.transpose(x, (1, 0, 2)),
            xp.swapaxes(x, 0, -1),
            xp.permute_dims(a=x, axes=[2, 0, 1]),
            xp.moveaxis(x, source=0, destination=-1),
        ),
        CUBE,
    ),
    case(
        "rollaxis",
        lambda xp, x: [xp.rollaxis(x, a, s) for a in range(3) for s in range(-3, 4)],
        CUBE,
    ),
    case(
        "ravel",
        lambda xp, x: [
            xp.ravel(y, order)
            for order in "CFAK"
            for y in (
                x,
                x.T,
                xp.swapaxes(x, 0, 1)[::-1],
                xp.broadcast_to(x[0].T[:, None], (4, 2, 3)),
            )
        ],
        CUBE,
    ),
    case(
        "reshape",
        lambda xp, x: [xp.reshape(y, (4, -1), order=o) for y in (x, x.T) for o in "CFA"],
        CUBE,
    ),
    case("ravel split rot90 block resize repeat pad delete", written_through, CUBE),
    case(
        "atleast_1d atleast_2d atleast_3d",
        lambda xp, x: [
            (f(x[0, 0, 0], x[0, 0], x[0], x), f([1, 2]))
            for f in (xp.atleast_1d, xp.atleast_2d, xp.atleast_3d)
        ],
        CUBE,
    ),
    case(
        "expand_dims squeeze flip unstack",
        lambda xp, x: (
            xp.expand_dims(a=x, axis=1),
            xp.squeeze(a=x[:1]),
            xp.flip(m=x, axis=1),
            xp.unstack(x),
        ),
        CUBE,
    ),
    case(
        "broadcast_to broadcast_arrays broadcast_shapes",
        lambda xp, x: (
            xp.broadcast_to(array=x, shape=(2, 6)),
            xp.broadcast_arrays(x, [[1], [2]], subok=True),
            xp.broadcast_shapes((2, 1), 3),
        ),
        VECTOR,
    ),
    case("roll tile", lambda xp, x: (xp.roll(a=x, shift=2), xp.tile(A=x, reps=2)), VECTOR),
    case("concat concatenate stack", joined_into, MATRIX),
    case(
        "concat concatenate append",
        lambda xp, x: (
            xp.concatenate([x, x], dtype="f4"),
            xp.concat([x, [1.5]], dtype="i4", casting="unsafe"),
            xp.append(x, 7),
            xp.concat([xp.astype(x, "f4"), 1.0], axis=None).dtype,
            xp.append(xp.astype(x, "f4"), 1.0).dtype,
            xp.append([x], [x], axis=0),
        ),
        VECTOR,
    ),
    case(
        "hstack vstack dstack column_stack",
        lambda xp, x, v: (
            xp.hstack([x, x]),
            xp.hstack((v, 1, [2])),
            xp.vstack([x, v]),
            xp.dstack([x, x]),
            xp.dstack([v, v]),
            xp.column_stack([v, x.T]),
        ),
        MATRIX,
        VECTOR,
    ),
    case(
        "block",
        lambda xp, x, v: (
            xp.block([[x, x[:, :1]], [v, 3]]),
            xp.block([[[v]], [[v]]]),
            xp.block([1, v]),
        ),
        MATRIX,
        VECTOR,
    ),
    case(
        "split array_split hsplit vsplit dsplit",
        lambda xp, x, cuts: (
            xp.split(x, 2),
            xp.split(x, cuts, axis=-1),
            xp.array_split(x, 3, 2),
            xp.array_split(x, 5),
            xp.array_split(x, cuts[1]),
            xp.hsplit(x, [1, -1, 9]),
            xp.hsplit(x[0, 0], 2),
            xp.vsplit(x, np.int8(2)),
            xp.dsplit(x, 4),
        ),
        CUBE,
        np.array([1, 3]),
    ),
    case(
        "fliplr flipud rot90",
        lambda xp, x: (xp.fliplr(x), xp.flipud(x), [xp.rot90(x, k, (2, 1)) for k in range(-1, 4)]),
        CUBE,
    ),
    case(
        "resize",
        lambda xp, x: (
            xp.resize(x, (5, 7)),
            xp.resize(x.T, 5),
            xp.resize(x[:0], 3),
            xp.resize(x, 0),
        ),
        MATRIX,
    ),
    case(
        "repeat",
        lambda xp, x, n: (
            xp.repeat(x, 2.0),
            xp.repeat(x, [3], 0),
            xp.repeat(x, n[0], 1),
            xp.repeat(x, 0, 1),
            xp.repeat(4, 3),
            xp.repeat(x, n, axis=1),
            xp.repeat(x, [0, 1, 0, 2], 0),
            xp.repeat(x, [0] * 4, 0),
            xp.repeat(x[:0], [], 0),
        ),
        MATRIX,
        COUNTS,
    ),
    case(
        "delete",
        lambda xp, x, n: (
            [
                xp.delete(x, obj, 1)
                for obj in (
                    0,
                    -1,
                    [2],
                    slice(1, 3),
                    slice(4, 2),
                    slice(None, None, -2),
                    n,
                    n > 1,
                    [],
                )
            ]
            + [xp.delete(x, 7)]
        ),
        MATRIX,
        COUNTS,
    ),
    case(
        "insert",
        lambda xp, x, n: (
            xp.insert(x, 1, [1, 2, 3, 4], axis=1),
            xp.insert(x, [-1], [[7], [8], [9], [6]], axis=1),
            xp.insert(x, 4, 2.5, 0),
            xp.insert(x, 3, [1, 2]),
            xp.insert(x, n, n, 1),
            xp.insert(x, [6, -6, 0], 9, 1),
            xp.insert(n, slice(1, 5, 2), [7, 8]),
            xp.insert(n, [], []),
        ),
        MATRIX,
        COUNTS,
    ),
    case(
        "trim_zeros",
        lambda xp, x: [
            (
                xp.trim_zeros(x[1], trim),
                xp.trim_zeros(x, trim),
                xp.trim_zeros(x, trim, 0),
                xp.trim_zeros(x[0], trim),
            )
            for trim in ("fb", "f", "B")
        ],
        FRAMED,
    ),
    case(
        "packbits unpackbits",
        lambda xp, x: [
            (xp.packbits(x > 99, axis, order), xp.unpackbits(x, axis, count, order))
            for axis, count, order in ((None, None, "big"), (0, -3, "little"), (-1, 45, "big"))
        ],
        BYTES,
    ),
    case(
        "apply_along_axis apply_over_axes",
        lambda xp, x: (
            xp.apply_along_axis(lambda line, n: line[n], 1, x[0], 2),
            xp.apply_along_axis(lambda line: xp.reshape(line, (2, 2)), 2, x[:1]),
            xp.apply_along_axis(xp.flip, 0, x[0]),
            xp.apply_over_axes(lambda a, axis: xp.max(a, axis=axis), x, [0, -1]),
        ),
        CUBE,
    ),
    case(
        "pad",
        lambda xp, x: (
            xp.pad(x, 1),
            xp.pad(x, (1, 2), constant_values=x[0, 0]),
            xp.pad(x[:0], 2),
            xp.pad(xp.zeros(0, "u1"), 1, constant_values=-1),
            xp.pad(x, [[0, 1], [2, 3]], constant_values=((1, 2), (3, 4))),
            xp.pad(x, 1, "empty")[1:-1, 1:-1],
            xp.pad(x[:0], [(0, 0), (1, 1)], "wrap"),
        ),
        MATRIX,
    ),
    case(
        "pad",
        lambda xp, x: [
            xp.pad(y, ((2, 11), (15, 0)), mode)
            for mode in ("edge", "wrap", "reflect", "symmetric")
            for y in (x, x[:1])
        ],
        MATRIX,
    ),
    case(
        "pad",
        lambda xp, x: [
            xp.pad(y, (2, 14), mode, reflect_type="odd")
            for mode in ("reflect", "symmetric")
            for y in (x, x[:1])
        ],
        VECTOR,
    ),
    case(
        "pad",
        lambda xp, x: [
            xp.pad(x, (1, 2), mode, stat_length=(2, 9))
            for mode in ("maximum", "minimum", "mean", "median")
        ],
        VECTOR,
    ),
    case(
        "pad",
        lambda xp, x: (xp.pad(x, (3, 2), "linear_ramp", end_values=(5, -4)), xp.pad(x, 1, "mean")),
        sample((3, 4), "float32"),
        rtol=1e-6,
    ),
]

ERRORS = {
    "swapaxes": [(AxisError, lambda xp, x: xp.swapaxes(x, 0, 2))],
    "rollaxis": [(AxisError, lambda xp, x: xp.rollaxis(x, 0, 3))],
    "ravel": [(ValueError, lambda xp, x: xp.ravel(x, "X"))],
    "reshape": [(ValueError, lambda xp, x: xp.reshape(x, -1, order="K"))],
    "concatenate": [
        (ValueError, lambda xp, x: xp.concatenate([x, x], out=xp.zeros((8, 1)))),
        (TypeError, lambda xp, x: xp.concatenate([x, x], out=xp.zeros((8, 6)), dtype=float)),
        (TypeError, lambda xp, x: xp.concatenate([x, x], dtype=bool)),
    ],
    "vstack": [
        (ValueError, lambda xp, x: xp.vstack([x, x.T])),
        (ValueError, lambda xp, x: xp.hstack([])),
    ],
    "block": [
        (ValueError, lambda xp, x: xp.block([[x], x])),
        (TypeError, lambda xp, x: xp.block([(x,)])),
        (ValueError, lambda xp, x: xp.block([[]])),
    ],
    "split": [
        (ValueError, lambda xp, x: xp.split(x, 3)),
        (ValueError, lambda xp, x: xp.array_split(x, 0)),
        (ValueError, lambda xp, x: xp.dsplit(x, 1)),
    ],
    "fliplr": [
        (ValueError, lambda xp, x: xp.fliplr(x[0])),
        (ValueError, lambda xp, x: xp.rot90(x, axes=(0, 0))),
    ],
    "resize": [(ValueError, lambda xp, x: xp.resize(x, -1))],
    "repeat": [
        (ValueError, lambda xp, x: xp.repeat(x, -1)),
        (ValueError, lambda xp, x: xp.repeat(x, x[0], 1)),
        (ValueError, lambda xp, x: xp.repeat(x, [1, 2], 0)),
    ],
    "delete": [
        (IndexError, lambda xp, x: xp.delete(x, 4, 0)),
        (IndexError, lambda xp, x: xp.delete(x, [0, 9], 0)),
        (ValueError, lambda xp, x: xp.delete(x, [True], 0)),
        (IndexError, lambda xp, x: xp.delete(x, [0.5, 1], 0)),
    ],
    "insert": [
        (IndexError, lambda xp, x: xp.insert(x, 5, 0, 0)),
        (ValueError, lambda xp, x: xp.insert(x, [[1]], 0)),
        (ValueError, lambda xp, x: xp.insert(x, 1, [1, 2], 0)),
    ],
    "trim_zeros": [(ValueError, lambda xp, x: xp.trim_zeros(x, "x"))],
    "packbits": [
        (TypeError, lambda xp, x: xp.packbits(x / 2)),
        (TypeError, lambda xp, x: xp.unpackbits(x)),
        (ValueError, lambda xp, x: xp.packbits(x, bitorder="middle")),
    ],
    "apply_along_axis": [(ValueError, lambda xp, x: xp.apply_along_axis(xp.flip, 1, x[:0]))],
    "pad": [
        (ValueError, lambda xp, x: xp.pad(x, -1)),
        (TypeError, lambda xp, x: xp.pad(x, 1.0)),
        (ValueError, lambda xp, x: xp.pad(x, (1, 2, 3))),
        (ValueError, lambda xp, x: xp.pad(x, 1, "mirror")),
        (ValueError, lambda xp, x: xp.pad(x, 1, "edge", constant_values=1)),
        (ValueError, lambda xp, x: xp.pad(x[:0], 1, "edge")),
        (ValueError, lambda xp, x: xp.pad(x, 1, "maximum", stat_length=0)),
    ],
}
CASES += [
    case(name, program, MATRIX, raises=error)
    for name, calls in ERRORS.items()
    for error, program in calls
]
