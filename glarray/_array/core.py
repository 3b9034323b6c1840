"""`ndarray`: a view of a storage cell."""

import math
import operator
import sys
from collections.abc import Collection, Iterator
from types import GenericAlias, ModuleType
from typing import Any

import numpy as np

from glarray._array.methods import Methods, unpacked
from glarray._engine.device import Device
from glarray._graph.dtypes import DType
from glarray._graph.layout import Layout, Shape
from glarray._graph.node import Storage

# What an array may do to its storage.
WRITABLE = 0
READ_ONLY = 1
SCALAR = 2  # stands for a NumPy scalar: `+=` makes a new one, and its cell never changes

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


class ndarray(Methods):
    """An n-dimensional array on a GPU. Make one with `asarray`, `zeros`, `arange` and the like.

    Calling the class is like `empty`, or with `buffer` makes a view of another array's bytes.
    """

    __module__ = "glarray"
    __slots__ = ("__weakref__", "_access", "_layout", "_offset", "_storage")
    __array_priority__ = 100

    _storage: Storage
    _layout: Layout
    _offset: int
    _access: int

    def __new__(
        cls,
        shape: Any,
        dtype: Any = None,
        buffer: Any = None,
        offset: int = 0,
        strides: Any = None,
        order: str | None = None,
    ) -> "ndarray":
        if cls is not ndarray:
            raise TypeError(
                f"glarray.ndarray has no subclasses, so it cannot make a {cls.__name__}"
            )
        return memory.constructed(shape, dtype, buffer, offset, strides, order)

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return self._layout.dtype

    @property
    def shape(self) -> Shape:
        """The length of each axis."""
        return self._layout.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        memory.set_shape(self, shape)

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._layout.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._layout.size

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self._layout.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes in all elements."""
        return self._layout.nbytes

    @property
    def strides(self) -> Shape:
        """The bytes to step along each axis."""
        return tuple(stride * self.itemsize for stride in self._layout.strides)

    @property
    def device(self) -> Device:
        """The device that holds the array."""
        device: Device = self._layout.device
        return device

    @property
    def T(self) -> "ndarray":
        """A view with the axes reversed."""
        return views.transposed(self, range(self.ndim)[::-1])

    @property
    def mT(self) -> "ndarray":
        """A view with the last two axes swapped."""
        if self.ndim < 2:
            raise ValueError("matrix transpose with ndim < 2 is undefined")
        return views.transposed(self, [*range(self.ndim - 2), self.ndim - 1, self.ndim - 2])

    @property
    def flat(self) -> "iteration.flatiter":
        """An iterator over the elements in C order, which can be indexed as a vector."""
        return iteration.flatiter(self)

    @flat.setter
    def flat(self, values: Any) -> None:
        self.flat[:] = values

    # Memory

    @property
    def flags(self) -> "memory.Flags":
        """Whether the array is contiguous, writeable and so on."""
        return memory.Flags(self)

    @property
    def base(self) -> "ndarray | None":
        """A view of all the memory that this array looks into; None if it is all of it in order."""
        return memory.base(self)

    def setflags(self, write: bool | None = None) -> None:
        """Allow or forbid writing through this array."""
        if write is not None:
            self.flags.writeable = write

    def astype(
        self,
        dtype: Any,
        order: str = "K",
        casting: str = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> "ndarray":
        """The array converted to `dtype`. With `copy=False`, itself if nothing has to change."""
        return memory.astype(self, dtype, order, casting, copy)

    def copy(self, order: str = "C") -> "ndarray":
        """A copy. Of a whole array it costs nothing until one of the two is written."""
        return memory.converted(self, self.dtype, order, copy=True)

    def fill(self, value: Any) -> None:
        """Set every element to one value."""
        if np.ndim(value):
            raise ValueError("setting an array element with a sequence.")
        writes.assign(self, convert.assigned(value, self.dtype))

    def view(self, dtype: Any = None, type: Any = None) -> "ndarray":
        """Another array over the same bytes, perhaps with another dtype."""
        if type not in (None, ndarray) or dtype is np.ndarray:
            raise TypeError("a view cannot be of another array type; asnumpy makes a copy that is")
        return memory.viewed_as(self, self.dtype if dtype is None or dtype is ndarray else dtype)

    def getfield(self, dtype: Any, offset: int = 0) -> "ndarray":
        """A view of the `dtype` that begins `offset` bytes into each element."""
        return memory.field(self, dtype, offset)

    def setfield(self, value: Any, /, dtype: Any, offset: int = 0) -> None:
        """Write to what `getfield` views."""
        writes.assign(self.getfield(dtype, offset), value)

    def byteswap(self, inplace: bool = False) -> "ndarray":
        """The array with the bytes of each number reversed."""
        if not inplace:
            return memory.byteswapped(self)
        writes.assign(self, memory.byteswapped(self))
        return self

    def resize(self, *shape: Any, refcheck: bool = True) -> None:
        """Change the shape in place, dropping elements from the end or adding zeros there."""
        memory.resize(self, unpacked(shape) if shape else self.shape, refcheck)

    # Protocols

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(f"version {api_version!r} of the array API standard is not supported")
        return sys.modules["glarray"]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        return overrides.ufunc(ufunc, method, inputs, options)

    def __array_function__(
        self, function: Any, types: Collection[type], args: Any, kwargs: dict[str, Any]
    ) -> Any:
        return overrides.function(function, types, args, kwargs)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __iter__(self) -> Iterator["ndarray"]:
        if not self.shape:
            raise TypeError("iteration over a 0-d array")
        if self.ndim == 1:
            return iteration.elements(self)
        return (self[index] for index in range(len(self)))

    def __reversed__(self) -> Iterator["ndarray"]:
        return iter(self[::-1] if self.shape else self)

    def __contains__(self, value: Any) -> bool:
        matches = self == value
        return bool(matches.any() if isinstance(matches, ndarray) else np.any(matches))

    def __getitem__(self, key: Any, /) -> "ndarray":
        return indexing.read(self, key)

    def __setitem__(self, key: Any, value: Any, /) -> None:
        if self._access == SCALAR:
            return memory.write_scalar(self, key, value)
        indexing.write(self, key, value)

    def __delitem__(self, key: Any, /) -> None:
        raise ValueError("cannot delete array elements")

    # Leaving the device

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("an array on a GPU cannot be seen from NumPy without a copy")
        return np.asarray(host.to_host(self), dtype)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return host.to_dlpack(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return host.DLPACK_HOST

    def tolist(self) -> Any:
        """The data as nested lists of Python scalars."""
        return host.to_host(self).tolist()

    def item(self, *index: Any) -> Any:
        """One element as a Python scalar: the only one, or that at a flat or full index."""
        return host.item(self, index)

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(
                f"The truth value of an array with {self.size} elements is ambiguous. "
                "Use any() or all()"
            )
        return bool(self.item())

    def __int__(self) -> int:
        return int(host.to_number(self))

    def __float__(self) -> float:
        return float(host.to_number(self))

    def __complex__(self) -> complex:
        return complex(host.to_number(self))

    def __index__(self) -> int:
        if self.dtype.kind not in "iu" or self.shape:
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return operator.index(self.item())

    def __round__(self, ndigits: int | None = None) -> Any:
        if self.shape:
            raise TypeError("round() takes a scalar; arrays have the method round")
        return round(self.item()) if ndigits is None else self.round(ndigits)

    def __floor__(self) -> int:
        return math.floor(host.to_number(self))

    def __ceil__(self) -> int:
        return math.ceil(host.to_number(self))

    def __trunc__(self) -> int:
        return math.trunc(host.to_number(self))

    def is_integer(self) -> bool:
        """Whether a scalar is a whole number."""
        return float(self).is_integer()

    def __hash__(self) -> int:
        if self._access != SCALAR:
            raise TypeError("unhashable type: 'glarray.ndarray'")
        return hash(self.item())

    def __repr__(self) -> str:
        return host.text(self, repr)

    def __str__(self) -> str:
        return host.text(self, str)

    def __format__(self, specification: str) -> str:
        return format(host.to_host(self)[()], specification) if specification else str(self)

    def __copy__(self) -> "ndarray":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "ndarray":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return host.pickled(self)

    # Operators

    def __neg__(self) -> "ndarray":
        return maps.unary("negative", self)

    def __pos__(self) -> "ndarray":
        return maps.unary("positive", self)

    def __abs__(self) -> "ndarray":
        return maps.unary("abs", self)

    def __invert__(self) -> "ndarray":
        return maps.unary("bitwise_invert", self)

    def __eq__(self, other: Any, /) -> "ndarray":  # type: ignore[override]
        return maps.operate("equal", self, other)

    def __ne__(self, other: Any, /) -> "ndarray":  # type: ignore[override]
        return maps.operate("not_equal", self, other)

    def __lt__(self, other: Any, /) -> "ndarray":
        return maps.operate("less", self, other)

    def __le__(self, other: Any, /) -> "ndarray":
        return maps.operate("less_equal", self, other)

    def __gt__(self, other: Any, /) -> "ndarray":
        return maps.operate("greater", self, other)

    def __ge__(self, other: Any, /) -> "ndarray":
        return maps.operate("greater_equal", self, other)

    def __add__(self, other: Any, /) -> "ndarray":
        return maps.operate("add", self, other)

    def __radd__(self, other: Any, /) -> "ndarray":
        return maps.operate("add", other, self)

    def __iadd__(self, other: Any, /) -> "ndarray":
        return writes.in_place("add", self, other)

    def __sub__(self, other: Any, /) -> "ndarray":
        return maps.operate("subtract", self, other)

    def __rsub__(self, other: Any, /) -> "ndarray":
        return maps.operate("subtract", other, self)

    def __isub__(self, other: Any, /) -> "ndarray":
        return writes.in_place("subtract", self, other)

    def __mul__(self, other: Any, /) -> "ndarray":
        return maps.operate("multiply", self, other)

    def __rmul__(self, other: Any, /) -> "ndarray":
        return maps.operate("multiply", other, self)

    def __imul__(self, other: Any, /) -> "ndarray":
        return writes.in_place("multiply", self, other)

    def __truediv__(self, other: Any, /) -> "ndarray":
        return maps.operate("divide", self, other)

    def __rtruediv__(self, other: Any, /) -> "ndarray":
        return maps.operate("divide", other, self)

    def __itruediv__(self, other: Any, /) -> "ndarray":
        return writes.in_place("divide", self, other)

    def __floordiv__(self, other: Any, /) -> "ndarray":
        return maps.operate("floor_divide", self, other)

    def __rfloordiv__(self, other: Any, /) -> "ndarray":
        return maps.operate("floor_divide", other, self)

    def __ifloordiv__(self, other: Any, /) -> "ndarray":
        return writes.in_place("floor_divide", self, other)

    def __mod__(self, other: Any, /) -> "ndarray":
        return maps.operate("remainder", self, other)

    def __rmod__(self, other: Any, /) -> "ndarray":
        return maps.operate("remainder", other, self)

    def __imod__(self, other: Any, /) -> "ndarray":
        return writes.in_place("remainder", self, other)

    def __pow__(self, other: Any, /) -> "ndarray":
        return maps.power(self, other)

    def __rpow__(self, other: Any, /) -> "ndarray":
        return maps.operate("pow", other, self)

    def __ipow__(self, other: Any, /) -> "ndarray":
        return writes.in_place("pow", self, other)

    def __and__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_and", self, other)

    def __rand__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_and", other, self)

    def __iand__(self, other: Any, /) -> "ndarray":
        return writes.in_place("bitwise_and", self, other)

    def __or__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_or", self, other)

    def __ror__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_or", other, self)

    def __ior__(self, other: Any, /) -> "ndarray":
        return writes.in_place("bitwise_or", self, other)

    def __xor__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_xor", self, other)

    def __rxor__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_xor", other, self)

    def __ixor__(self, other: Any, /) -> "ndarray":
        return writes.in_place("bitwise_xor", self, other)

    def __lshift__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_left_shift", self, other)

    def __rlshift__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_left_shift", other, self)

    def __ilshift__(self, other: Any, /) -> "ndarray":
        return writes.in_place("bitwise_left_shift", self, other)

    def __rshift__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_right_shift", self, other)

    def __rrshift__(self, other: Any, /) -> "ndarray":
        return maps.operate("bitwise_right_shift", other, self)

    def __irshift__(self, other: Any, /) -> "ndarray":
        return writes.in_place("bitwise_right_shift", self, other)

    def __matmul__(self, other: Any, /) -> "ndarray":
        return self.__array_namespace__().matmul(self, other)

    def __rmatmul__(self, other: Any, /) -> "ndarray":
        return self.__array_namespace__().matmul(other, self)

    def __imatmul__(self, other: Any, /) -> "ndarray":
        product = self @ other
        if product.shape != self.shape:
            raise ValueError(f"@= cannot turn an array of shape {self.shape} into {product.shape}")
        writes.deliver("matmul", product, self)
        return self

    def __divmod__(self, other: Any, /) -> tuple["ndarray", "ndarray"]:
        return self // other, self % other

    def __rdivmod__(self, other: Any, /) -> tuple["ndarray", "ndarray"]:
        return self.__rfloordiv__(other), self.__rmod__(other)


def array_of(storage: Storage, layout: Layout, offset: int = 0, access: int = WRITABLE) -> ndarray:
    array = _allocate(ndarray)
    array._storage = storage
    array._layout = layout
    array._offset = offset
    array._access = access
    return array


_allocate = object.__new__

# These modules make arrays, and the methods above call them.
from glarray._array import (  # noqa: E402
    convert,
    host,
    indexing,
    iteration,
    maps,
    memory,
    overrides,
    views,
    writes,
)
