"""NumPy's `RandomState`, whose methods are also the functions of `glarray.random`."""

from typing import Any

from glarray._array.core import ndarray
from glarray._routines.arguments import ArrayLike, DTypeLike
from glarray._routines.random.parameters import Parameter, Size, as_parameter
from glarray._routines.random.sampling import Sampling
from glarray._routines.random.stream import Stream


class RandomState(Sampling):
    """The older interface to the same random numbers as `Generator`'s."""

    __module__ = "glarray.random"

    def __init__(self, seed: Any = None) -> None:
        self._stream = Stream(seed)

    def __repr__(self) -> str:
        return "RandomState(Philox4x32-10)"

    def seed(self, seed: Any = None) -> None:
        """Start again from a seed."""
        self._stream.restart(seed)

    def get_state(self) -> dict[str, Any]:
        """What `set_state` needs to return to this point."""
        return self._stream.save()

    def set_state(self, state: dict[str, Any]) -> None:
        """Return to the point at which `get_state` was called."""
        self._stream.restore(state)

    def _check_width(self, width: Parameter) -> None:
        """This interface lets the bounds of `uniform` come in either order."""

    def random_sample(self, size: Size = None) -> ndarray:
        """Uniform floats in [0, 1)."""
        return self._draws(size).uniform()

    random = random_sample

    def rand(self, *shape: int) -> ndarray:
        """Uniform floats in [0, 1), with an argument for each axis."""
        return self.random_sample(shape)

    def randn(self, *shape: int) -> ndarray:
        """Standard normal samples, with an argument for each axis."""
        return self.standard_normal(shape)

    def standard_normal(self, size: Size = None) -> ndarray:
        """Samples from the normal distribution with mean 0 and variance 1."""
        return self._draws(size).normal()

    def standard_exponential(self, size: Size = None) -> ndarray:
        """Samples from the exponential distribution with mean 1."""
        return self._draws(size).exponential()

    def standard_gamma(self, shape: ArrayLike, size: Size = None) -> ndarray:
        """Samples from a gamma distribution with scale 1."""
        return self.gamma(shape, size=size)

    def randint(
        self, low: ArrayLike, high: ArrayLike = None, size: Size = None, dtype: DTypeLike = int
    ) -> ndarray:
        """Uniform integers in [low, high), or in [0, low) without `high`."""
        return self._integers(low, high, size, dtype, endpoint=False)

    def choice(
        self, a: ArrayLike, size: Size = None, replace: bool = True, p: ArrayLike = None
    ) -> ndarray:
        """A sample of a vector, or of `arange(a)`."""
        a = as_parameter(a)
        if a.ndim > 1:
            raise ValueError("a must be 1-dimensional")
        return self._choice(a, size, replace, p, 0)

    def permutation(self, x: ArrayLike) -> ndarray:
        """A copy of an array with its rows reordered, or `arange(x)` reordered."""
        return self._permutation(x, 0)

    def shuffle(self, x: Any) -> None:
        """Reorder an array's rows, or a list's items, in place."""
        self._shuffle(x, 0)
