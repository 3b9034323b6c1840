"""Reading and writing files, each by one call to NumPy."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from glarray._array import convert
from glarray._array.core import ndarray
from glarray._engine.device import default_device
from glarray._graph.dtypes import DType
from glarray._routines.arguments import ArrayLike, DTypeLike, dtype_or_float


class _Archive(Mapping[str, ndarray]):
    """An open `.npz` file. Each array is read and uploaded when it is asked for."""

    def __init__(self, archive: Any) -> None:
        self._archive = archive
        self.files: list[str] = archive.files

    def __getitem__(self, name: str) -> ndarray:
        return convert.as_array(self._archive[name])

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return repr(self._archive)

    def close(self) -> None:
        """Close the file."""
        self._archive.close()


def load(file: Any, mmap_mode: Any = None, *args: Any, **kwargs: Any) -> Any:
    """`numpy.load`: an array from a `.npy` file, or a mapping of them from a `.npz` file."""
    if mmap_mode not in (None, "r", "c"):
        raise ValueError(f"mmap_mode {mmap_mode!r} writes to the file, which glarray cannot do")
    loaded = np.load(file, mmap_mode, *args, **kwargs)
    return (
        _Archive(loaded) if isinstance(loaded, np.lib.npyio.NpzFile) else convert.as_array(loaded)
    )


def on_host(value: ArrayLike) -> np.ndarray:
    """NumPy hands a call back to glarray if it is given one of our arrays."""
    return np.asanyarray(value)


def save(file: Any, arr: ArrayLike, allow_pickle: bool = True) -> None:
    """Write an array to a `.npy` file."""
    np.save(file, on_host(arr), allow_pickle)


def _named(arrays: dict[str, ArrayLike]) -> dict[str, Any]:
    return {name: on_host(value) for name, value in arrays.items()}


def savez(file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    """Write several arrays to a `.npz` file."""
    np.savez(file, *map(on_host, args), allow_pickle=allow_pickle, **_named(kwds))


def savez_compressed(
    file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike
) -> None:
    """Write several arrays to a compressed `.npz` file."""
    np.savez_compressed(file, *map(on_host, args), allow_pickle=allow_pickle, **_named(kwds))


def savetxt(fname: Any, X: ArrayLike, *args: Any, **kwargs: Any) -> None:
    """`numpy.savetxt`: write a vector or a matrix as text."""
    np.savetxt(fname, on_host(X), *args, **kwargs)


def _read_as(dtype: DTypeLike) -> DType:
    """The dtype to parse text as. One that no device holds is refused before reading."""
    return dtype_or_float(dtype, default_device())


def loadtxt(fname: Any, dtype: DTypeLike = float, *args: Any, **kwargs: Any) -> ndarray:
    """`numpy.loadtxt`: read a table of numbers from text."""
    return convert.as_array(np.loadtxt(fname, _read_as(dtype), *args, **kwargs))


def genfromtxt(fname: Any, dtype: DTypeLike = float, *args: Any, **kwargs: Any) -> ndarray:
    """`numpy.genfromtxt`: read a table of numbers, some of them missing, from text."""
    table = np.genfromtxt(fname, None if dtype is None else _read_as(dtype), *args, **kwargs)
    if isinstance(table, np.ma.MaskedArray):
        raise TypeError("glarray has no masked arrays; leave out usemask and use isnan")
    return convert.as_array(table)


def fromfile(
    file: Any, dtype: DTypeLike = float, count: int = -1, sep: str = "", offset: int = 0
) -> ndarray:
    """A vector from a file of raw data, or of text with the given separator."""
    return convert.as_array(np.fromfile(file, dtype, count, sep, offset))


def fromstring(
    string: str | bytes, dtype: DTypeLike = float, count: int = -1, *, sep: str
) -> ndarray:
    """A vector from text with the given separator."""
    return convert.as_array(np.fromstring(string, _read_as(dtype), count, sep=sep))
