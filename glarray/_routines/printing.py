"""Arrays as text, laid out by NumPy."""

from typing import Any

import numpy as np

from glarray._array import convert, printing
from glarray._routines.arguments import ArrayLike
from glarray._routines.io import on_host


def array_repr(arr: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """An array as the text that `repr` gives.

    Parameters
    ----------
    arr : array_like
        The array to show.
    *args, **kwargs
        The other arguments of `numpy.array_repr`: `max_line_width`, `precision` and
        `suppress_small`, which default to the print options.

    Returns
    -------
    str
        The elements inside `array(...)`, with the dtype if they do not imply it.

    Notes
    -----
    Only the elements that show are downloaded.
    """
    return printing.text(convert.as_array(arr), lambda shown: np.array_repr(shown, *args, **kwargs))


def array_str(a: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """An array as the text that `str` gives.

    Parameters
    ----------
    a : array_like
        The array to show.
    *args, **kwargs
        The other arguments of `numpy.array_str`: `max_line_width`, `precision` and
        `suppress_small`, which default to the print options.

    Returns
    -------
    str
        The elements in square brackets.

    Notes
    -----
    Only the elements that show are downloaded.
    """
    return printing.text(convert.as_array(a), lambda shown: np.array_str(shown, *args, **kwargs))


def array2string(a: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """An array as text, with every option of the layout.

    Parameters
    ----------
    a : array_like
        The array to show.
    *args, **kwargs
        The other arguments of `numpy.array2string`, such as `precision`, `separator`, `formatter`
        and `threshold`.

    Returns
    -------
    str
        The elements in square brackets.

    Notes
    -----
    The whole array is downloaded, even if the text leaves most of it out.

    Examples
    --------
    >>> np.array2string(np.array([1, 2, 3]), separator="; ")
    '[1; 2; 3]'
    """
    return np.array2string(on_host(a), *args, **kwargs)
