"""Fourier transforms, at lengths for the custom, the portable and Bluestein's form."""

import numpy as np

from tests.extremes import FINITE, call, largest

# Those of "limits" overflow. `test_overflow.py` has the largest data that does not.
KINDS = tuple(kind for kind in FINITE if kind != "limits")
OPTIONS = {"kinds": KINDS, "ulps": 16, "scale": largest}


def transforms(names, shape, dtypes="float32", **arguments):
    def program(xp, x):
        return [getattr(xp.fft, name)(x, **arguments) for name in names.split()]

    qualified = " ".join(f"fft.{name}" for name in names.split())
    return call(qualified, program, shape, dtypes=dtypes, more="float64 int64 bool", **OPTIONS)


def spoiled(xp, x):
    """Which of inf and NaN a bin gets depends on the order of operations."""
    return ~xp.isfinite(xp.fft.fft(x)).all(axis=1)


CALLS = [
    transforms("fft ifft rfft irfft hfft ihfft", (3, 32), n=32),
    transforms("fft ifft rfft irfft", (3, 6), norm="ortho"),
    transforms("ifft", (3, 67), dtypes=""),
    transforms("fft2 ifft2 fftn ifftn rfft2 rfftn irfft2 irfftn", (8, 6), "", norm="forward"),
    call("fft.fft", spoiled, (40, 2), kinds=("infinite", "nan")),
    call(
        "fft.fftshift fft.ifftshift", lambda xp, x: xp.fft.ifftshift(xp.fft.fftshift(x, 0)), (3, 6)
    ),
    *(
        call(
            "fft.fftfreq fft.rfftfreq",
            lambda xp, d: (xp.fft.fftfreq(5, d), xp.fft.rfftfreq(5, d)),
            d,
        )
        for d in map(np.array, (1e-300, np.inf, 0.0))
    ),
]
