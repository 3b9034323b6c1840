"""The methods of NumPy's array that are other spellings of its functions.

Those functions are in the layers above, so they are reached through the namespace.
"""

import operator
import pickle
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from glarray._array.core import ndarray
    from glarray._engine.device import Device


def _call(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    """Call a public function. A keyword that is None keeps that function's default."""
    given = {key: value for key, value in keywords.items() if value is not None}
    return getattr(sys.modules["glarray"], name)(*arguments, **given)


def _in_place(name: str, x: "ndarray", /, *arguments: Any, **keywords: Any) -> None:
    from glarray._array import writes  # which needs the class that is defined here

    writes.transform(x, lambda old: _call(name, old, *arguments, **keywords))


def unpacked(integers: tuple[Any, ...]) -> Any:
    """Methods take a shape or axes either as one argument or spread over several."""
    return integers[0] if len(integers) == 1 else integers


class Methods:
    """The base class of `ndarray`."""

    __slots__ = ()

    # Reductions. Their options are `where` and, for `std` and `var`, `mean`.

    def all(
        self, axis: Any = None, out: Any = None, keepdims: bool = False, **options: Any
    ) -> "ndarray":
        """Whether every element is true."""
        return _call("all", self, axis, out=out, keepdims=keepdims, **options)

    def any(
        self, axis: Any = None, out: Any = None, keepdims: bool = False, **options: Any
    ) -> "ndarray":
        """Whether any element is true."""
        return _call("any", self, axis, out=out, keepdims=keepdims, **options)

    def max(
        self,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> "ndarray":
        """The greatest element."""
        return _call("max", self, axis, out=out, keepdims=keepdims, initial=initial, where=where)

    def min(
        self,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> "ndarray":
        """The least element."""
        return _call("min", self, axis, out=out, keepdims=keepdims, initial=initial, where=where)

    def argmax(self, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> "ndarray":
        """The position of the first greatest element."""
        return _call("argmax", self, axis, out=out, keepdims=keepdims)

    def argmin(self, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> "ndarray":
        """The position of the first least element."""
        return _call("argmin", self, axis, out=out, keepdims=keepdims)

    def sum(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> "ndarray":
        """The sum of the elements."""
        return _call(
            "sum", self, axis, dtype=dtype, out=out, keepdims=keepdims, initial=initial, where=where
        )

    def prod(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> "ndarray":
        """The product of the elements."""
        return _call(
            "prod",
            self,
            axis,
            dtype=dtype,
            out=out,
            keepdims=keepdims,
            initial=initial,
            where=where,
        )

    def mean(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        **options: Any,
    ) -> "ndarray":
        """The arithmetic mean."""
        return _call("mean", self, axis, dtype=dtype, out=out, keepdims=keepdims, **options)

    def std(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: Any = None,
        keepdims: bool = False,
        **options: Any,
    ) -> "ndarray":
        """The standard deviation."""
        return _call("std", self, axis, dtype, out=out, ddof=ddof, keepdims=keepdims, **options)

    def var(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: Any = None,
        keepdims: bool = False,
        **options: Any,
    ) -> "ndarray":
        """The variance."""
        return _call("var", self, axis, dtype, out=out, ddof=ddof, keepdims=keepdims, **options)

    def cumsum(self, axis: Any = None, dtype: Any = None, out: Any = None) -> "ndarray":
        """The running sum."""
        return _call("cumsum", self, axis, dtype=dtype, out=out)

    def cumprod(self, axis: Any = None, dtype: Any = None, out: Any = None) -> "ndarray":
        """The running product."""
        return _call("cumprod", self, axis, dtype=dtype, out=out)

    def trace(
        self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
    ) -> "ndarray":
        """The sum along a diagonal."""
        return _call("trace", self, offset, axis1, axis2, dtype=dtype, out=out)

    # Arithmetic

    @property
    def real(self) -> "ndarray":
        """A view of the real part."""
        return _call("real", self)

    @real.setter
    def real(self, value: Any) -> None:
        self.real[...] = value

    @property
    def imag(self) -> "ndarray":
        """A view of the imaginary part; read-only zeros for an array that is not complex."""
        return _call("imag", self)

    @imag.setter
    def imag(self: Any, value: Any) -> None:
        if self.dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        self.imag[...] = value

    def clip(self, min: Any = None, max: Any = None, out: Any = None, **options: Any) -> "ndarray":
        """The elements kept between two bounds."""
        return _call("clip", self, min, max, out=out, **options)

    def conj(self: Any) -> "ndarray":
        """The complex conjugate; the array itself unless it is complex."""
        return _call("conj", self) if self.dtype.kind == "c" else self

    conjugate = conj

    def dot(self, other: Any, /, out: Any = None) -> "ndarray":
        """The dot product."""
        return _call("dot", self, other, out=out)

    def round(self, decimals: int = 0, out: Any = None) -> "ndarray":
        """The elements rounded to so many decimals, with ties going to even."""
        return _call("round", self, decimals, out=out)

    # Shapes

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> "ndarray":
        """A read-only view of a diagonal."""
        return _call("diagonal", self, offset, axis1, axis2)

    def flatten(self, order: str = "C") -> "ndarray":
        """A copy with one axis."""
        return self.ravel(order).copy()

    def ravel(self, order: str = "C") -> "ndarray":
        """The elements along one axis: a view if they are contiguous, else a copy."""
        return _call("ravel", self, order)

    def repeat(self, repeats: Any, axis: Any = None) -> "ndarray":
        """Each element so many times over."""
        return _call("repeat", self, repeats, axis=axis)

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> "ndarray":
        """The same elements in another shape: a view if strides can describe it."""
        if not shape:
            raise TypeError("reshape() takes exactly 1 argument (0 given)")
        return _call(
            "reshape", self, unpacked(shape), order=None if order == "C" else order, copy=copy
        )

    def squeeze(self, axis: Any = None) -> "ndarray":
        """A view without axes of length one."""
        return _call("squeeze", self, axis)

    def swapaxes(self, axis1: int, axis2: int, /) -> "ndarray":
        """A view with two axes exchanged."""
        return _call("swapaxes", self, axis1, axis2)

    def transpose(self, *axes: Any) -> "ndarray":
        """A view with the axes in the given order, or reversed."""
        return _call("permute_dims", self, unpacked(axes) if axes else None)

    # Choosing and ordering

    def choose(self, choices: Any, out: Any = None, mode: str = "raise") -> "ndarray":
        """For each element, that of the choice which it numbers."""
        return _call("choose", self, choices, out=out, mode=mode)

    def compress(self, condition: Any, axis: Any = None, out: Any = None) -> "ndarray":
        """The slices along an axis where `condition` holds."""
        return _call("compress", condition, self, axis, out=out)

    def nonzero(self) -> tuple["ndarray", ...]:
        """For each axis, the indices of the elements that are not zero."""
        return _call("nonzero", self)

    def put(self, indices: Any, values: Any, mode: str = "raise") -> None:
        """Set the elements at flat indices."""
        _call("put", self, indices, values, mode=mode)

    def take(
        self, indices: Any, axis: Any = None, out: Any = None, mode: str = "raise"
    ) -> "ndarray":
        """The slices at these indices along an axis."""
        return _call("take", self, indices, axis, out=out, mode=mode)

    def searchsorted(self, v: Any, side: str = "left", sorter: Any = None) -> "ndarray":
        """Where each of `v` would go in this sorted vector."""
        return _call("searchsorted", self, v, side=side, sorter=sorter)

    def argsort(
        self,
        axis: int | None = -1,
        kind: Any = None,
        order: None = None,
        *,
        stable: bool | None = None,
    ) -> "ndarray":
        """The indices that would sort the array."""
        return _call("argsort", self, axis, kind=kind, order=order, stable=stable)

    def sort(
        self: Any,
        axis: int = -1,
        kind: Any = None,
        order: None = None,
        *,
        stable: bool | None = None,
    ) -> None:
        """Sort along an axis, in place."""
        _in_place("sort", self, operator.index(axis), kind=kind, order=order, stable=stable)

    def argpartition(
        self, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
    ) -> "ndarray":
        """The indices that would partition the array around its `kth` least element."""
        return _call("argpartition", self, kth, axis, kind=kind, order=order)

    def partition(
        self: Any, kth: Any, axis: int = -1, kind: str = "introselect", order: None = None
    ) -> None:
        """Put the `kth` least element in its sorted place, with none greater before it."""
        _in_place("partition", self, kth, operator.index(axis), kind=kind, order=order)

    # Leaving the device

    def to_device(self: Any, device: "Device", /, stream: None = None) -> "ndarray":
        """The array on another device, by way of the host; itself if it is there already."""
        if stream is not None:
            raise ValueError("OpenGL has no streams")
        return _call("astype", self, self.dtype, copy=False, device=device)

    def to_numpy(self) -> np.ndarray:
        """The same as `numpy.asarray(x)`. Matplotlib looks for it to convert an array once."""
        return np.asarray(self)

    def tobytes(self, order: Any = "C") -> bytes:
        """The raw bytes of the elements."""
        return np.asarray(self.ravel(order) if order != "C" else self).tobytes()

    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        """Write the elements to a file, raw or as text."""
        np.asarray(self).tofile(fid, sep, format)

    def dumps(self) -> bytes:
        """The array's pickle."""
        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Write the array's pickle to a path or an open file."""
        write = file.write if hasattr(file, "write") else Path(file).write_bytes
        write(self.dumps())
