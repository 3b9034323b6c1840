"""Arrays as text, laid out by NumPy."""

from typing import Any

import numpy as np

from glarray._array import convert, printing
from glarray._routines.arguments import ArrayLike
from glarray._routines.io import on_host


def array_repr(arr: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """`numpy.array_repr`. Only the elements that show are downloaded."""
    return printing.text(convert.as_array(arr), lambda shown: np.array_repr(shown, *args, **kwargs))


def array_str(a: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """`numpy.array_str`. Only the elements that show are downloaded."""
    return printing.text(convert.as_array(a), lambda shown: np.array_str(shown, *args, **kwargs))


def array2string(a: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """`numpy.array2string`: the elements as text, with every option of the layout."""
    return np.array2string(on_host(a), *args, **kwargs)
