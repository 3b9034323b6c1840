"""Discrete Fourier transforms of any length, as in `numpy.fft` and the Array API standard."""

from glarray._api.fourier import *  # noqa: F403
from glarray._api.fourier import __all__ as __all__
