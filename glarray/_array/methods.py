"""Stored pickles of the array's methods name this module. They are now in `_binding`."""

from glarray._array.core import ndarray

Methods = ndarray
