"""Floating-point error handling, which a GPU does not have."""

from typing import Any

import numpy as np


def _check_treatments(*treatments: Any) -> None:
    for treatment in treatments:
        if treatment in ("raise", "call", "log", "print"):
            raise ValueError(
                f"a GPU reports no floating-point errors, so glarray cannot {treatment} on one; "
                "test the result with isfinite instead"
            )


def errstate(**treatments: Any) -> np.errstate:
    """`numpy.errstate`, for "ignore" and "warn". Work on the device never warns."""
    _check_treatments(*treatments.values())
    return np.errstate(**treatments)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """`numpy.seterr`, for "ignore" and "warn". Work on the device never warns."""
    _check_treatments(all, divide, over, under, invalid)
    return np.seterr(all, divide, over, under, invalid)
