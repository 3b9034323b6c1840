"""The parts of `numpy.lib` that are not in the main namespace."""

from glarray.lib import stride_tricks

__all__ = ["stride_tricks"]
