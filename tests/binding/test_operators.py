"""Promotion, broadcasting and strides, through the operators. Values are tested elsewhere."""

import itertools
import operator

import numpy as np
import pytest
from hypothesis import given, strategies as st

import glarray as gl
from tests import strategies
from tests.support import DTYPES, INTEGERS, REAL, assert_same, check, sample

BINARY = "add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift eq ne lt le gt ge".split()
IN_PLACE = "iadd isub imul itruediv ifloordiv imod ipow iand ior ixor ilshift irshift".split()
UFUNCS = list(dict.fromkeys(f for f in vars(gl).values() if isinstance(f, gl.ufunc)))
FUNCTIONS = [*UFUNCS, gl.clip, gl.imag, gl.real, gl.round]


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def outcome(function, *arguments):
    try:
        result = function(*arguments)
    except (TypeError, OverflowError, ValueError) as error:
        return next(k for k in (TypeError, OverflowError, ValueError) if isinstance(error, k))
    return [(x.dtype, x.shape) for x in as_tuple(result)]


def test_every_elementwise_function_is_found():
    assert len(FUNCTIONS) == 67 + 22  # the standard's, and NumPy's others


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_every_function_promotes_like_numpy_and_has_its_routines(function):
    arity = 3 if function is gl.clip else getattr(function, "nin", 1)
    for dtypes in itertools.product(DTYPES, repeat=min(arity, 2)):
        dtypes = (*dtypes, dtypes[-1])[:arity]
        want = outcome(getattr(np, function.__name__), *(np.zeros(0, d) for d in dtypes))
        assert outcome(function, *(gl.zeros(0, d) for d in dtypes)) == want, dtypes
        if len(set(dtypes)) == 1 and want is not TypeError:
            for result in as_tuple(function(*(gl.ones(3, d) for d in dtypes))):
                assert "void main" in gl.explain(result * 1)


@pytest.mark.parametrize("name", BINARY + IN_PLACE)
def test_scalars_promote_like_numpy(name):
    function = getattr(operator, name)
    # A negative power in place can be wrong in two ways, and either error will do.
    negative = [] if name == "ipow" else [-3]
    scalars = [True, 3, *negative, 300, 2**70, 1.5, 2j, np.int8(3), np.float32(2), np.float64(2)]
    for dtype, scalar in itertools.product(DTYPES, scalars):
        want = outcome(function, np.ones(2, dtype), scalar)
        assert outcome(function, gl.ones(2, dtype), scalar) == want, (dtype, scalar)
        if name in BINARY:
            want = outcome(function, scalar, np.ones(2, dtype))
            assert outcome(function, scalar, gl.ones(2, dtype)) == want, (scalar, dtype)


@given(st.data(), strategies.shapes(), st.sampled_from(["add", "sub", "lt", "eq", "and_"]))
def test_broadcasting_over_strides_and_dtypes(data, shape, name):
    a, b = (data.draw(strategies.strided(strategies.broadcastable(shape))) for _ in range(2))
    kinds = {"sub": "iufc", "and_": "biu"}.get(name, "biufc")
    check(
        lambda xp, x, y: getattr(operator, name)(a.view(xp, x), b.view(xp, y)),
        a.base,
        b.base,
        raises=None if np.result_type(a.base, b.base).kind in kinds else TypeError,
    )


@given(st.data(), strategies.shapes(), st.sampled_from(["iadd", "isub", "imul", "ixor"]))
def test_in_place_operators_write_through(data, shape, name):
    a = data.draw(strategies.strided(shape, REAL))
    b = data.draw(strategies.strided(strategies.broadcastable(shape), [a.base.dtype, "int8"]))

    def program(xp, x, y):
        getattr(operator, name)(a.view(xp, x), b.view(xp, y))
        return x

    common, kinds = np.result_type(a.base, b.base), {"isub": "iuf", "ixor": "biu"}.get(name, "biuf")
    valid = common.kind in kinds and np.can_cast(common, a.base.dtype, "same_kind")
    check(program, a.base, b.base, raises=None if valid else TypeError)


@given(st.data(), strategies.shapes())
def test_where(data, shape):
    views = [data.draw(strategies.strided(strategies.broadcastable(shape))) for _ in range(3)]

    def program(xp, *bases):
        return xp.where(*(v.view(xp, base) for v, base in zip(views, bases, strict=True)))

    check(program, *(v.base for v in views))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_compare_by_value(dtype):
    info = np.iinfo(dtype)
    x = np.array([info.min, 0, 1, info.max], dtype)
    wide = np.array([0, 2**63 - 1, 2**63, 2**64 - 1], "uint64")[:, None]
    check(lambda xp, x, y: (x < y, y <= x, x == y, x > -(2**70), x >= 2**70, x != -1), x, wide)


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x.tolist(),
        lambda x: tuple(map(tuple, x)),
        np.asfortranarray,
        lambda x: x.astype(x.dtype.newbyteorder()),
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
        lambda x: list(gl.asarray(x)),
    ],
)
def test_operands_in_other_forms(form):
    x, y = sample((3, 5), "float64"), sample((3, 5), "float64", 1)
    for result in (gl.asarray(x) - form(y), -(form(y) - gl.asarray(x)), gl.subtract(x, form(y))):
        assert isinstance(result, gl.ndarray)
        assert_same(result, x - y)


def test_two_python_scalars():
    check(lambda xp: (xp.equal(3, 3), xp.less(2, -1), xp.add(1, 2), xp.divide(1, 2.5)))


def test_operands_that_are_no_numbers():
    check(lambda xp, x: (x == None, x != "text"), np.arange(4))  # noqa: E711
    assert [7] * gl.arange(4)[3] == [7, 7, 7]


def test_high_rank():
    x = sample((2, 1) * 5 + (1,) * 30, "int32")
    check(lambda xp, x: xp.sum(x + x.T, axis=(0, 39)), x)


def test_errors_are_raised_at_the_call():
    x = gl.ones((2, 3))
    with pytest.raises(ValueError, match=r"\(2, 3\) \(4,\)"):
        x + gl.ones(4)
    with pytest.raises(TypeError, match="unsupported operand"):
        x + "text"
    with pytest.raises(TypeError, match="strings"):
        gl.add(x, "text")
    with pytest.raises(ValueError, match="broadcast"):
        x += gl.ones((4, 2, 3))
    with pytest.raises(ValueError, match="negative integer powers"):
        gl.arange(3) ** gl.asarray([1, -1, 2])
    assert_same(x, np.ones((2, 3)))


def test_real_and_imag_are_views():
    def program(xp, z):
        lazy = z + z
        xp.imag(z)[1:] = 7
        real = xp.real(z)
        real *= 2
        return z, xp.real(lazy)[::-1] - xp.imag(lazy)

    check(program, sample(9, "complex64"))
