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
    """A context in which NumPy treats floating-point errors in a given way.

    Parameters
    ----------
    **treatments : {"ignore", "warn"}
        By kind of error: `divide`, `over`, `under`, `invalid`, or `all` for those not named.

    Returns
    -------
    numpy.errstate
        A context manager, which is also a decorator.

    Notes
    -----
    Only NumPy's work on the host is affected: work on the device never warns. "raise", "call",
    "log" and "print" raise `ValueError`, since a GPU reports no errors. Test the result with
    `isfinite` instead.
    """
    _check_treatments(*treatments.values())
    return np.errstate(**treatments)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """Set how NumPy treats floating-point errors from now on.

    Parameters
    ----------
    all : {"ignore", "warn"}, optional
        The treatment of each kind that is not named.
    divide, over, under, invalid : {"ignore", "warn"}, optional
        The treatment of division by zero, overflow, underflow and invalid operations. By default
        each stays as it is.

    Returns
    -------
    dict
        The earlier treatments, by kind.

    Notes
    -----
    Only NumPy's work on the host is affected: work on the device never warns. "raise", "call",
    "log" and "print" raise `ValueError`, since a GPU reports no errors. Test the result with
    `isfinite` instead.
    """
    _check_treatments(all, divide, over, under, invalid)
    return np.seterr(all, divide, over, under, invalid)
