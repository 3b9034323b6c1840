"""NumPy's mathematical functions that are not ufuncs."""

import numpy as np

from glarray._api import elementwise, statistics
from glarray._api._arguments import ArrayLike
from glarray._api._wide_integers import has_wide_integers, rounded
from glarray._api.elementwise import atan2, imag, isfinite, isinf, isnan, real, signbit, trunc
from glarray._array import convert, host, primitives, writes
from glarray._array.core import SCALAR, ndarray
from glarray._array.maps import where
from glarray._graph import layout as layouts

__all__ = [
    "allclose",
    "angle",
    "around",
    "array_equal",
    "array_equiv",
    "fix",
    "isclose",
    "iscomplex",
    "isneginf",
    "isposinf",
    "isreal",
    "nan_to_num",
    "real_if_close",
]

around = elementwise.round


def _holds_everywhere(condition: ndarray) -> bool:
    verdict = statistics.all(condition)
    del condition  # which would be stored if it were still held
    return host.read_back(verdict)


def fix(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The nearest whole number towards zero."""
    return trunc(x, out=out)


def angle(z: ArrayLike, deg: bool = False) -> ndarray:
    """The angle of a complex number from the positive real axis, in radians or degrees."""
    z = convert.as_array(z)
    radians = atan2(imag(z) if z.dtype.kind == "c" else 0, real(z))
    return radians * (180 / np.pi) if deg else radians


def nan_to_num(
    x: ArrayLike,
    copy: bool | None = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike = None,
    neginf: ArrayLike = None,
) -> ndarray:
    """`x` with NaNs replaced by `nan`, and infinities by the given or the largest numbers."""
    x = convert.as_array(x)

    def finite(part: ndarray) -> ndarray:
        limits = np.finfo(part.dtype)
        for chosen, value in (
            (isnan(part), nan),
            (part == np.inf, limits.max if posinf is None else posinf),
            (part == -np.inf, limits.min if neginf is None else neginf),
        ):
            filler = primitives.cast(writes.fitted(value, part, part.shape), part.dtype)
            part = where(chosen, filler, part)
        return part

    def replaced(x: ndarray) -> ndarray:
        return elementwise.by_parts(finite, x) if x.dtype.kind in "fc" else primitives.copied(x)

    if not copy and x._access != SCALAR:
        writes.transform(x, replaced)
        return x
    return primitives.as_scalar(replaced(x))


def isclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-05,
    atol: ArrayLike = 1e-08,
    equal_nan: bool = False,
) -> ndarray:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    device = convert.device_of(a, b)
    a, b = (x if type(x) in (int, float, complex) else convert.as_array(x, device) for x in (a, b))
    # A Python number takes the precision of the other side.
    kinds = [getattr(x, "dtype", x) for x in ((b,) if isinstance(b, ndarray) else (a, b))]
    inexact = convert.promoted(*kinds, 1.0)
    b = primitives.cast(convert.as_array(b, device, inexact), inexact)
    close = (abs(a - b) <= atol + rtol * abs(b)) & isfinite(b) | (a == b)
    return close | isnan(a) & isnan(b) if equal_nan else close


def allclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-05,
    atol: ArrayLike = 1e-08,
    equal_nan: bool = False,
) -> bool:
    """Whether `isclose` holds everywhere. Reads the answer back."""
    return _holds_everywhere(isclose(a, b, rtol, atol, equal_nan))


def _is_no_number(value: object) -> bool:
    """No array can hold these, but `==` takes them, and finds them unequal to every number."""
    return value is None or isinstance(value, str | bytes)


def _comparable(a1: ArrayLike, a2: ArrayLike) -> tuple[ndarray, ndarray, bool]:
    """Both as arrays, in either order, and whether any integers past 64 bits kept their values."""
    if has_wide_integers(a1):
        a1, a2 = a2, a1
    a = convert.as_array(a1, convert.device_of(a1, a2))
    if not has_wide_integers(a2):
        return a, convert.as_array(a2, a.device), True
    near, sides = rounded(a2, a)
    return a, convert.as_array(near, a.device), not sides.any()


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """Whether the shapes and all elements are equal. Reads the answer back."""
    if _is_no_number(a1) or _is_no_number(a2):
        return _is_no_number(a1) and _is_no_number(a2) and a1 == a2
    a, b, is_exact = _comparable(a1, a2)
    if a.shape != b.shape or not is_exact:
        return False
    return _holds_everywhere((a == b) | isnan(a) & isnan(b) if equal_nan else a == b)


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether the two broadcast together and are then equal. Reads the answer back."""
    if _is_no_number(a1) or _is_no_number(a2):
        return array_equal(a1, a2)
    a, b, is_exact = _comparable(a1, a2)
    try:
        layouts.broadcast_shapes(a.shape, b.shape)
    except ValueError:
        return False
    return _holds_everywhere((a == b) & is_exact)


def isposinf(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """Whether a real number is positive infinity."""
    x = convert.as_array(x)
    return elementwise.logical_and(isinf(x), ~signbit(x), out=out)


def isneginf(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """Whether a real number is negative infinity."""
    x = convert.as_array(x)
    return elementwise.logical_and(isinf(x), signbit(x), out=out)


def isreal(x: ArrayLike) -> ndarray:
    """Whether the imaginary part is zero."""
    return imag(x) == 0


def iscomplex(x: ArrayLike) -> ndarray:
    """Whether the imaginary part is not zero."""
    return imag(x) != 0


def real_if_close(a: ArrayLike, tol: float = 100) -> ndarray:
    """The real part if every imaginary one is below `tol`, which counts epsilons if above 1."""
    a = convert.as_array(a)
    if a.dtype.kind != "c":
        return a
    bound = np.finfo(a.dtype).eps * tol if tol > 1 else tol
    return real(a) if _holds_everywhere(abs(imag(a)) < bound) else a
