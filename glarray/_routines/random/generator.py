"""NumPy's `Generator`."""

from collections.abc import Callable
from typing import Any

from glarray._array import convert, primitives, writes
from glarray._array.core import ndarray
from glarray._graph.dtypes import INT64
from glarray._routines.arguments import ArrayLike, DTypeLike, as_axis, as_shape
from glarray._routines.random.parameters import Parameter, Size, float_dtype, non_negative
from glarray._routines.random.sampling import Sampling, along
from glarray._routines.random.stream import Draws, Stream


class Generator(Sampling):
    """A source of random arrays. It takes the same seeds as `default_rng`."""

    __module__ = "glarray.random"

    def __init__(self, seed: Any = None) -> None:
        self._stream = seed._stream if isinstance(seed, Sampling) else Stream(seed)

    def __repr__(self) -> str:
        return "Generator(Philox4x32-10)"

    def spawn(self, n_children: int) -> list["Generator"]:
        """New generators that are independent of this one and of each other."""
        return [Generator(seeds) for seeds in self._stream.spawn(n_children)]

    def _fill(
        self,
        draw: Callable[..., ndarray],
        size: Size,
        dtype: DTypeLike,
        out: ndarray | None,
        *parameters: Parameter,
    ) -> ndarray:
        dtype = float_dtype(draw.__name__, dtype)
        if out is None:
            return draw(self._draws(size, *parameters, dtype=dtype), *parameters)
        if not isinstance(out, ndarray) or out.dtype != (dtype or out.device._float):
            raise TypeError(f"out must be a glarray array of dtype {dtype or 'float64'}")
        if size is not None and as_shape(size) != out.shape:
            raise ValueError("size must match out.shape when used together")
        draws = self._draws(out.shape, out, *parameters, dtype=dtype)
        writes.deliver(draw.__name__, draw(draws, *parameters), out)
        return out

    def random(
        self, size: Size = None, dtype: DTypeLike = None, out: ndarray | None = None
    ) -> ndarray:
        """Uniform floats in [0, 1)."""
        return self._fill(Draws.uniform, size, dtype, out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike = None, out: ndarray | None = None
    ) -> ndarray:
        """Samples from the normal distribution with mean 0 and variance 1."""
        return self._fill(Draws.normal, size, dtype, out)

    def standard_exponential(
        self,
        size: Size = None,
        dtype: DTypeLike = None,
        method: str = "zig",
        out: ndarray | None = None,
    ) -> ndarray:
        """Samples from the exponential distribution with mean 1. Both methods invert its CDF."""
        if method not in ("zig", "inv"):
            raise ValueError(f"method must be 'zig' or 'inv', not {method!r}")
        return self._fill(Draws.exponential, size, dtype, out)

    def standard_gamma(
        self,
        shape: ArrayLike,
        size: Size = None,
        dtype: DTypeLike = None,
        out: ndarray | None = None,
    ) -> ndarray:
        """Samples from a gamma distribution with scale 1."""
        return self._fill(Draws.gamma, size, dtype, out, non_negative("shape", shape))

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike = None,
        size: Size = None,
        dtype: DTypeLike = INT64,
        endpoint: bool = False,
    ) -> ndarray:
        """Uniform integers in [low, high), or in [0, low) without `high`."""
        return self._integers(low, high, size, dtype, endpoint)

    def choice(
        self,
        a: ArrayLike,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> ndarray:
        """A sample of an array or of `arange(a)`. `shuffle=False` lets it be in any order."""
        return self._choice(a, size, replace, p, axis)

    def permutation(self, x: ArrayLike, axis: int = 0) -> ndarray:
        """A copy of an array with its slices along an axis reordered, or `arange(x)` reordered."""
        return self._permutation(x, axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Reorder an array's slices along an axis, or a list's items, in place."""
        self._shuffle(x, axis)

    def permuted(
        self, x: ArrayLike, *, axis: int | None = None, out: ndarray | None = None
    ) -> ndarray:
        """An array with each line along an axis reordered by itself, or with all reordered."""
        x = convert.as_array(x)
        if out is not None and out.shape != x.shape:
            raise ValueError("out must have the same shape as x")
        lines = primitives.reshaped(x, (x.size,)) if axis is None else x
        axis = as_axis(axis or 0, lines.ndim)
        result = along(lines, self._order(x.device, lines.shape, axis), axis)
        result = primitives.reshaped(result, x.shape)
        if out is None:
            return result
        writes.deliver("permuted", result, out)
        return out


def default_rng(seed: Any = None) -> Generator:
    """A generator seeded by integers, a `SeedSequence`, one of NumPy's generators, or the OS."""
    return seed if isinstance(seed, Generator) else Generator(seed)
