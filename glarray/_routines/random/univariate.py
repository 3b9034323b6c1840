"""The distributions of one variable, which both kinds of generator have."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from glarray._array import convert, maps, primitives
from glarray._array.core import ndarray
from glarray._array.indices import with_bounds
from glarray._graph.dtypes import INT64, UINT64, DType, as_dtype
from glarray._routines.arguments import ArrayLike, DTypeLike
from glarray._routines.random.parameters import (
    Parameter,
    Size,
    anywhere,
    as_parameter,
    cast,
    non_negative,
    positive,
    probability,
    real,
    refuse,
    result_shape,
    trials,
)
from glarray._routines.random.stream import Draws, Stream

# NumPy's bound, which keeps a Poisson count ten standard deviations inside int64.
_LARGEST_MEAN = 2.0**63 - 10 * 2.0**31.5


def _exp(x: ndarray) -> ndarray:
    return maps.unary("exp", x)


def _log(x: ndarray) -> ndarray:
    return maps.unary("log", x)


def _as_count(x: ndarray) -> ndarray:
    """Whole floats as int64, saturating."""
    counts = maps.where(x < 2.0**63, primitives.cast(x, INT64), np.iinfo(INT64).max)
    return primitives.as_scalar(counts)


def log_gamma_variate(draws: Draws, shape: ndarray) -> ndarray:
    """The logarithm of a gamma variate, which for a small shape would itself underflow."""
    return _log(draws.gamma(shape + 1)) - draws.exponential() / shape


class Univariate:
    _stream: Stream

    def __getstate__(self) -> dict[str, Any]:
        return self._stream.save()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._stream = Stream(0)
        self._stream.restore(state)

    def _draws(self, size: Size, *parameters: Parameter, dtype: DType | None = None) -> Draws:
        device = convert.device_of(*parameters)
        shape = result_shape(size, *(value.shape for value in parameters))
        return Draws(self._stream, shape, dtype or device._float, device)

    def _sample(self, size: Size, formula: Callable[..., ndarray], *values: Parameter) -> ndarray:
        """`formula(draws, *parameters)`, with the parameters on the device."""
        return formula(self._draws(size, *values), *convert.as_arrays(*values))

    def _integers(
        self, low: ArrayLike, high: ArrayLike, size: Size, dtype: DTypeLike, endpoint: bool
    ) -> ndarray:
        dtype = as_dtype(dtype)
        if dtype.kind not in "biu":
            raise TypeError(f"Unsupported dtype {dtype!r} for integers")
        names = ("0", "high") if high is None else ("low", "high")
        low, high = map(_whole, (0, low) if high is None else (low, high))
        shapes = (getattr(bound, "shape", ()) for bound in (low, high))
        device, shape = convert.device_of(low, high), result_shape(size, *shapes)
        if not math.prod(shape):
            return primitives.constant(0, dtype, shape, device)
        least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        refuse(low < least, f"low is out of bounds for {dtype}")
        refuse(high > most + (not endpoint), f"high is out of bounds for {dtype}")
        refuse(low > high if endpoint else low >= high, (" > " if endpoint else " >= ").join(names))
        # Sums and differences are right modulo 2^64, whatever the signs.
        low, high = _wrapped(low), _wrapped(high)
        largest = _wrapped(high - low - (not endpoint))
        offsets = Draws(self._stream, shape, device._float, device).up_to(largest)
        return primitives.as_scalar(with_bounds(primitives.cast(offsets + low, dtype)))

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples from the uniform distribution over [low, high).

        Parameters
        ----------
        low, high : array_like
            The bounds, a finite distance apart. Only `RandomState` lets `high` be the lower.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        low = real(low)
        with np.errstate(over="ignore", invalid="ignore"):
            width = real(high) - low
        if anywhere((abs(width) == math.inf) | (width != width)):
            raise OverflowError("high - low range exceeds valid bounds")
        self._check_width(width)
        return self._draws(size, low, width).uniform(low, width)

    def _check_width(self, width: Parameter) -> None:
        refuse(width < 0, "high - low < 0")

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples from a normal distribution.

        Parameters
        ----------
        loc : array_like
            The mean.
        scale : array_like
            The standard deviation; not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.

        Examples
        --------
        >>> np.random.default_rng(0).normal([0, 10], 2, size=(5, 2)).shape
        (5, 2)
        """
        return self._sample(size, Draws.normal, real(loc), non_negative("scale", scale))

    def lognormal(
        self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Size = None
    ) -> ndarray:
        """Samples whose logarithm is normal.

        Parameters
        ----------
        mean, sigma : array_like
            The mean and the standard deviation of the logarithm. `sigma` is not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return _exp(self._sample(size, Draws.normal, real(mean), non_negative("sigma", sigma)))

    def exponential(self, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples from an exponential distribution.

        Parameters
        ----------
        scale : array_like
            The mean, which is one over the rate; not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return self._sample(size, Draws.exponential, non_negative("scale", scale))

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples from a gamma distribution, whose mean is `shape * scale`.

        Parameters
        ----------
        shape, scale : array_like
            Not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        shape, scale = non_negative("shape", shape), non_negative("scale", scale)
        return self._sample(size, lambda draws, k, scale: draws.gamma(k) * scale, shape, scale)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Size = None) -> ndarray:
        """Samples in [0, 1] from a beta distribution, whose mean is `a / (a + b)`.

        Parameters
        ----------
        a, b : array_like
            Positive.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """

        def formula(draws: Draws, a: ndarray, b: ndarray) -> ndarray:
            return 1 / (1 + _exp(log_gamma_variate(draws, b) - log_gamma_variate(draws, a)))

        return self._sample(size, formula, positive("a", a), positive("b", b))

    def chisquare(self, df: ArrayLike, size: Size = None) -> ndarray:
        """Samples from a chi-squared distribution.

        Parameters
        ----------
        df : array_like
            The degrees of freedom; positive.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return self._sample(size, Draws.gamma, positive("df", df) / 2) * 2

    def standard_t(self, df: ArrayLike, size: Size = None) -> ndarray:
        """Samples from Student's t distribution.

        Parameters
        ----------
        df : array_like
            The degrees of freedom; positive.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """

        def formula(draws: Draws, half: ndarray) -> ndarray:
            return draws.normal() * maps.unary("sqrt", half / draws.gamma(half))

        return self._sample(size, formula, positive("df", df) / 2)

    def f(self, dfnum: ArrayLike, dfden: ArrayLike, size: Size = None) -> ndarray:
        """Samples from an F distribution, that of the ratio of two estimates of one variance.

        Parameters
        ----------
        dfnum, dfden : array_like
            The degrees of freedom of the numerator and of the denominator; positive.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """

        def formula(draws: Draws, above: ndarray, below: ndarray) -> ndarray:
            return draws.gamma(above / 2) * below / (draws.gamma(below / 2) * above)

        return self._sample(size, formula, positive("dfnum", dfnum), positive("dfden", dfden))

    def _shifted(
        self, standard: Callable[[Draws], ndarray], loc: ArrayLike, scale: ArrayLike, size: Size
    ) -> ndarray:
        loc, scale = real(loc), non_negative("scale", scale)
        return standard(self._draws(size, loc, scale)) * scale + loc

    def laplace(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples whose density is in proportion to `exp(-abs(x - loc) / scale)`.

        Parameters
        ----------
        loc : array_like
            The mode.
        scale : array_like
            The spread; not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return self._shifted(lambda d: d.exponential() - d.exponential(), loc, scale, size)

    def logistic(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples whose distribution function is `1 / (1 + exp((loc - x) / scale))`.

        Parameters
        ----------
        loc : array_like
            The mode.
        scale : array_like
            The spread; not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return self._shifted(lambda d: _log(_nonzero(d) / _nonzero(d)), loc, scale, size)

    def gumbel(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples whose distribution function is `exp(-exp((loc - x) / scale))`.

        Parameters
        ----------
        loc : array_like
            The mode.
        scale : array_like
            The spread; not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return self._shifted(lambda draws: -_log(_nonzero(draws)), loc, scale, size)

    def standard_cauchy(self, size: Size = None) -> ndarray:
        """Samples from a Cauchy distribution with mode 0 and scale 1.

        Parameters
        ----------
        size : int or tuple of int, optional
            The result's shape; by default 0-d.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return maps.unary("tan", self._draws(size).uniform(-math.pi / 2, math.pi))

    def rayleigh(self, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples of the length of a vector of two independent normal components.

        Parameters
        ----------
        scale : array_like
            The standard deviation of each component; not negative.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        scale = non_negative("scale", scale)
        return maps.unary("sqrt", self._draws(size, scale).exponential(2.0)) * scale

    def weibull(self, a: ArrayLike, size: Size = None) -> ndarray:
        """Samples whose distribution function is `1 - exp(-x ** a)`.

        Parameters
        ----------
        a : array_like
            The shape parameter; not negative. Zero gives zeros.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """

        def formula(draws: Draws, a: ndarray) -> ndarray:
            return primitives.as_scalar(maps.where(a == 0, 0, _exp(_log(draws.exponential()) / a)))

        return self._sample(size, formula, non_negative("a", a))

    def pareto(self, a: ArrayLike, size: Size = None) -> ndarray:
        """Samples whose distribution function is `1 - (1 + x) ** -a`: Pareto II, or Lomax.

        Parameters
        ----------
        a : array_like
            The shape parameter; positive.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return maps.unary("expm1", self._sample(size, Draws.exponential, 1 / positive("a", a)))

    def power(self, a: ArrayLike, size: Size = None) -> ndarray:
        """Samples in [0, 1] whose density is `a * x ** (a - 1)`.

        Parameters
        ----------
        a : array_like
            Positive.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        return _exp(self._sample(size, Draws.exponential, -1 / positive("a", a)))

    def triangular(
        self, left: ArrayLike, mode: ArrayLike, right: ArrayLike, size: Size = None
    ) -> ndarray:
        """Samples whose density rises in a line from `left` to `mode`, and falls to `right`.

        Parameters
        ----------
        left, mode, right : array_like
            In ascending order. `mode` may equal one of the others.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of float64, or float32 on a device without it.
        """
        left, mode, right = real(left), real(mode), real(right)
        refuse(left > mode, "left > mode")
        refuse(mode > right, "mode > right")
        refuse(left == right, "left == right")

        def formula(draws: Draws, left: ndarray, mode: ndarray, right: ndarray) -> ndarray:
            u, width = draws.uniform(), right - left
            rising = left + maps.unary("sqrt", u * width * (mode - left))
            falling = right - maps.unary("sqrt", (1 - u) * width * (right - mode))
            return primitives.as_scalar(maps.where(u * width <= mode - left, rising, falling))

        return self._sample(size, formula, left, mode, right)

    def geometric(self, p: ArrayLike, size: Size = None) -> ndarray:
        """Samples of the number of trials up to and including the first success.

        Parameters
        ----------
        p : array_like
            The chance of success, in (0, 1].
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of int64.
        """

        def formula(draws: Draws, p: ndarray) -> ndarray:
            return maps.unary("floor", draws.exponential() / -maps.unary("log1p", -p)) + 1

        return _as_count(self._sample(size, formula, probability("p", p, zero=False)))

    def poisson(self, lam: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Samples from a Poisson distribution.

        Parameters
        ----------
        lam : array_like
            The mean, from zero to just under 2^63.
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of int64.
        """
        lam = real(lam)
        refuse(~((lam >= 0) & (lam <= _LARGEST_MEAN)), "lam < 0, lam is NaN or lam value too large")
        return _as_count(self._sample(size, Draws.poisson, lam))

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> ndarray:
        """Samples of the number of successes in `n` trials.

        Parameters
        ----------
        n : array_like of int
            Not negative.
        p : array_like
            The chance of success, in [0, 1].
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of int64.
        """
        return self._sample(size, Draws.binomial, trials(n), probability("p", p))

    def negative_binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> ndarray:
        """Samples of the number of failures before success number `n`.

        Parameters
        ----------
        n : array_like
            Positive, and not necessarily whole.
        p : array_like
            The chance of success, in (0, 1].
        size : int or tuple of int, optional
            The result's shape, to which the parameters broadcast; by default their common shape.

        Returns
        -------
        ndarray
            Of int64.
        """
        n, p = real(n), probability("p", p, zero=False)
        refuse(~(n > 0), "n <= 0 or n is NaN")
        odds = (1 - p) / p
        refuse(odds * (n + 10 * n**0.5) > _LARGEST_MEAN, "n too large or p too small")
        return _as_count(self._sample(size, lambda d, n, q: d.poisson(d.gamma(n) * q), n, odds))


def _nonzero(draws: Draws) -> ndarray:
    """An exponential variate that is safe to divide by and to take the logarithm of."""
    return draws.exponential() + 2.0**-60


def _whole(bound: ArrayLike) -> Any:
    """A Python integer, which may be as large as 2^64, or an integer array."""
    bound = as_parameter(bound)
    if not isinstance(bound, ndarray | np.ndarray):
        return int(bound)
    if bound.dtype.kind not in "biuf":
        raise TypeError(f"bounds must be integers, not {bound.dtype}")
    return cast(bound, UINT64 if bound.dtype == UINT64 else INT64)


def _wrapped(value: Any) -> Any:
    return value % 2**64 if isinstance(value, int) else cast(value, UINT64)
