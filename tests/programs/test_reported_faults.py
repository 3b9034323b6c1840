"""Kinds of fault that users have reported against other GPU array libraries.

Each case names the report on GitHub that gives its kind; the inputs and the code are our own.
"""

import pytest

from tests.support import check

NAN, INF = float("nan"), float("inf")
CASES = []
WITHIN_FOUR_ULP = {"hypot_extremes", "cos_huge_arguments"}


def case(report, raises=None):
    def add(program):
        CASES.append(pytest.param(program, raises, id=f"{program.__name__}, {report}"))
        return program

    return add


def f32(np, values):
    return np.asarray(values, dtype=np.float32)


@case("ml-explore/mlx/issues/3994")
def int_floor_divmod_mixed_signs(np):
    a = np.asarray([-11, 11, -11, 11, -128, 127], dtype=np.int8)
    b = np.asarray([4, -4, -4, 4, 5, -30], dtype=np.int8)
    wide_a, wide_b = np.astype(a, np.int64), np.astype(b, np.int64)
    return a // b, a % b, wide_a // wide_b, wide_a % wide_b


@case("gpujs/gpu.js/issues/567")
def float_remainder_of_exact_multiples(np):
    d = np.arange(1, 200, dtype=np.float32)
    return (d * 17) % d, (d * 17) // d, f32(np, [1e10, 1e20]) % f32(np, [3, 7])


@case("ml-explore/mlx/issues/4306")
def arange_beyond_int32(np):
    return np.arange(2**45 - 2, 2**45 + 3), np.arange(2**31 - 2, 2**31 + 2)


@case("tensorflow/tfjs/issues/8389")
def cos_huge_arguments(np):
    x = f32(np, [12345.678, 3.3e6, -7.7e8, 2.1e9, 1e30])
    return np.cos(x), np.sin(x)


@case("pytorch/pytorch/issues/192507")
def hypot_extremes(np):
    return np.hypot(f32(np, [3e30, 3e-30, -INF, NAN]), f32(np, [4e30, 4e-30, NAN, INF]))


@case("pytorch/pytorch/issues/122710")
def clip_keeps_nan(np):
    x = f32(np, [-4, NAN, 0.25, 9])
    return np.clip(x, 0, 1), np.maximum(x, 0), np.minimum(1, x)


@case("jax-ml/jax/issues/8022")
def fused_sum_is_not_reassociated(np):
    big, small = f32(np, [1e25, 3e9]), f32(np, [2, 7])
    return (big + small) - big


@case("ml-explore/mlx/issues/4503")
def scalar_constants_keep_every_bit(np):
    return np.arange(1, 50, dtype=np.float32) * (2 / 7), np.arange(1, 50, dtype=np.float64) * 0.1


@case("pytorch/pytorch/issues/167767")
def nearby_scalars_do_not_share_a_cached_kernel(np):
    x = np.zeros(2, dtype=np.float32)
    one = x + 1
    return np.clip(x, 0.0, None), np.clip(x, 3e-8, None), one * 0.0, one * -0.0


@case("ml-explore/mlx/issues/101")
def long_chain_without_evaluation(np):
    x = np.arange(4, dtype=np.int32)
    for _ in range(3000):
        x = (x + x + 1) & 0xFFF7
    return x


@case("cupy/cupy/issues/2407")
def inplace_add_of_own_transpose(np):
    x = np.reshape(np.arange(130 * 130, dtype=np.int32), (130, 130))
    x += x.T
    return x


@case("cupy/cupy/issues/2405", raises=ValueError)
def write_to_broadcast_raises(np):
    x = np.broadcast_to(np.zeros(1, dtype=np.float32), (4, 500))
    x += 2
    return x


@case("ml-explore/mlx/issues/4528")
def reduce_negative_stride_view(np):
    x = np.reshape(np.arange(3 * 1100 * 8, dtype=np.int32), (3, 1100, 8))[::-1, :, ::-1]
    return np.sum(x, axis=1), np.max(x, axis=1)


@case("jax-ml/jax/issues/3774", raises=IndexError)
def take_out_of_bounds_raises(np):
    return np.take(np.arange(6), np.asarray([1, 6]))


@case("pytorch/pytorch/issues/116567")
def sort_puts_either_nan_last(np):
    x = f32(np, [4, -NAN, -INF, NAN, INF, -2])
    return np.sort(x), np.argsort(x, stable=True)


@case("microsoft/onnxruntime/issues/21483")
def matmul_with_empty_inner_axis(np):
    return np.ones((3, 0), dtype=np.float32) @ np.ones((0, 5), dtype=np.float32)


@case("pytorch/pytorch/issues/183885")
def argsort_with_very_many_short_lanes(np):
    x = np.reshape((np.arange(3 * 70001, dtype=np.int32) * 7919) % 1009, (3, 70001))
    return np.argsort(x, axis=0, stable=True)


@pytest.mark.numeric
@pytest.mark.parametrize(("program", "raises"), CASES)
def test_numpys_answer(program, raises):
    rtol = 4 * 2**-24 if program.__name__ in WITHIN_FOUR_ULP else 0
    change = check(program, rtol=rtol, raises=raises)
    assert raises or change.dispatches
