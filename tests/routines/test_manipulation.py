import math

import pytest
from hypothesis import given, strategies as st
from numpy.exceptions import AxisError

from tests import strategies
from tests.support import check, sample

CALLS = [
    lambda xp, x: xp.broadcast_to(x[:, :1], (5, 2, 3, 4)),
    lambda xp, x: xp.broadcast_arrays(x, x[0, :, :1]),
    lambda xp, x: xp.concat([x, x[:, :0], x[:, :2] > 0], axis=1),
    lambda xp, x: xp.concat([x, x.T], axis=None),
    lambda xp, x: xp.concat([x[:, : n % 4] * n for n in range(14)], axis=-2),
    lambda xp, x: xp.stack([x, x + x], axis=-1),
    lambda xp, x: xp.unstack(x, axis=1),
    lambda xp, x: (xp.expand_dims(x, -1), xp.expand_dims(x, (0, 3))),
    lambda xp, x: (xp.squeeze(x[:1, :, :1]), xp.squeeze(x[:1, :, :1], axis=-1)),
    lambda xp, x: (xp.flip(x), xp.flip(x, axis=(0, 2))),
    lambda xp, x: (xp.moveaxis(x, (0, 1), (-1, 0)), xp.permute_dims(x, (1, 2, 0)), x.mT),
    lambda xp, x: (xp.roll(x, 5), xp.roll(x, (1, -6), (0, 2)), xp.roll(x, 1, (1, 1))),
    lambda xp, x: (xp.tile(x, 2), xp.tile(x, (2, 1, 0, 3)), xp.tile(x[0, 0, 0], (2, 2))),
]
REFUSED = [
    (ValueError, lambda xp, x: xp.broadcast_to(x, (3, 4))),
    (ValueError, lambda xp, x: xp.concat([x, x.T])),
    (ValueError, lambda xp, x: xp.concat([])),
    (ValueError, lambda xp, x: xp.stack([x, x[0]])),
    (AxisError, lambda xp, x: xp.expand_dims(x, 4)),
    (ValueError, lambda xp, x: xp.squeeze(x, axis=0)),
    (ValueError, lambda xp, x: xp.permute_dims(x, (0, 1))),
    (ValueError, lambda xp, x: xp.reshape(x, (5, -1))),
    (ValueError, lambda xp, x: xp.reshape(x, (-1, -1))),
    (ValueError, lambda xp, x: xp.reshape(x.T, -1, copy=False)),
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: f"line {call.__code__.co_firstlineno}")
def test_like_numpy(call):
    check(call, sample((2, 3, 4), "int16"))


@pytest.mark.parametrize(("error", "call"), REFUSED)
def test_refused_like_numpy(error, call):
    check(call, sample((2, 3, 4), "int16"), raises=error)


@given(st.data(), strategies.strided(strategies.shapes(min_side=1), ["uint8", "float32"]))
def test_reshape_is_a_view_exactly_when_numpys_is(data, array):
    size, shape = math.prod(array.shape), []
    for _ in range(data.draw(st.integers(0, 3))):
        shape.append(data.draw(st.sampled_from([n for n in range(1, size + 1) if size % n == 0])))
        size //= shape[-1]

    def program(xp, base):
        reshaped = xp.reshape(array.view(xp, base), (*shape, -1))
        reshaped += 1
        return base, reshaped

    check(program, array.base)
