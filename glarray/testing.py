"""NumPy's assertions, for glarray arrays.

Each downloads the arrays among its arguments, those in lists, tuples and dicts too, and calls the
function of its name in `numpy.testing`. So it has that function's parameters, and shows its help.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.testing import assert_no_warnings, assert_raises, assert_raises_regex

from glarray._array.core import SCALAR, ndarray

__all__ = [
    "assert_",
    "assert_allclose",
    "assert_almost_equal",
    "assert_approx_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
    "assert_equal",
    "assert_no_warnings",
    "assert_raises",
    "assert_raises_regex",
]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def __dir__() -> list[str]:
    return __all__


def _on_host(value: Any) -> Any:
    if isinstance(value, ndarray):
        return np.asarray(value)[()] if value._access == SCALAR else np.asarray(value)
    if isinstance(value, dict):
        return {key: _on_host(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_on_host, value))
    return value


def _downloading(assertion: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    @functools.wraps(assertion)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        __tracebackhide__ = True  # pytest then points at the caller's line
        return assertion(*_on_host(args), **_on_host(kwargs))

    call.__module__ = __name__  # `wraps` copied NumPy's, where pickle finds another function
    return call


assert_ = _downloading(np.testing.assert_)
assert_allclose = _downloading(np.testing.assert_allclose)
assert_almost_equal = _downloading(np.testing.assert_almost_equal)
assert_approx_equal = _downloading(np.testing.assert_approx_equal)
assert_array_almost_equal = _downloading(np.testing.assert_array_almost_equal)
assert_array_almost_equal_nulp = _downloading(np.testing.assert_array_almost_equal_nulp)
assert_array_equal = _downloading(np.testing.assert_array_equal)
assert_array_less = _downloading(np.testing.assert_array_less)
assert_array_max_ulp = _downloading(np.testing.assert_array_max_ulp)
assert_equal = _downloading(np.testing.assert_equal)
