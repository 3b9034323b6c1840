"""Types for annotations, as in `numpy.typing`. `NDArray` is a glarray array."""

from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import numpy.typing
from numpy.typing import ArrayLike, DTypeLike

from glarray._array.core import ndarray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

_Scalar = TypeVar("_Scalar", bound=np.generic)

if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    # `ndarray` is not generic, so type checkers accept a scalar type here but do not track it.
    NDArray = TypeAliasType("NDArray", ndarray, type_params=(_Scalar,))
else:
    NDArray = ndarray[tuple[Any, ...], np.dtype[_Scalar]]

    def __getattr__(name: str) -> Any:
        if name not in numpy.typing.__all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(numpy.typing, name)
