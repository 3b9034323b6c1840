"""NumPy on any GPU: `import glarray as np`."""

import importlib as _importlib
import typing as _typing

from numpy import (
    bool,
    complex64,
    complex128,
    dtype,
    e,
    float16,
    float32,
    float64,
    inf,
    int8,
    int16,
    int32,
    int64,
    nan,
    newaxis,
    pi,
    uint8,
    uint16,
    uint32,
    uint64,
)

from glarray._api.control import *
from glarray._api.creation import *
from glarray._api.cumulative import *
from glarray._api.data_types import *
from glarray._api.elementwise import *
from glarray._api.indexing import *
from glarray._api.inspection import *
from glarray._api.linear_algebra import *
from glarray._api.manipulation import *
from glarray._api.searching import *
from glarray._api.sets import *
from glarray._api.sorting import *
from glarray._api.statistics import *
from glarray._api.ufunc import *
from glarray._array import fallback as _fallback
from glarray._array.core import ndarray
from glarray._array.fallback import host_fallback
from glarray._array.host import _unpickle as _unpickle
from glarray._engine.control import clear_caches, stats, synchronize
from glarray._engine.device import Device, devices
from glarray._engine.profiler import profile
from glarray._engine.transfer import no_downloads
from glarray._gl.errors import DeviceError
from glarray._numpy.aliasing import *
from glarray._numpy.creation import *
from glarray._numpy.editing import *
from glarray._numpy.einsum import *
from glarray._numpy.files import *
from glarray._numpy.grids import *
from glarray._numpy.histograms import *
from glarray._numpy.index_arrays import *
from glarray._numpy.indexing import *
from glarray._numpy.mathematics import *
from glarray._numpy.ordering import *
from glarray._numpy.padding import *
from glarray._numpy.polynomials import *
from glarray._numpy.products import *
from glarray._numpy.quantiles import *
from glarray._numpy.reductions import *
from glarray._numpy.shapes import *
from glarray._numpy.signal import *
from glarray._numpy.statistics import *
from glarray._numpy.types import *
from glarray._numpy.ufuncs import *

__version__ = "0.1.0"
__array_api_version__ = "2025.12"

# These are imported on first use, which keeps `import glarray` quick.
_SUBMODULES = ("fft", "lib", "linalg", "random", "special", "testing")
_INTEROP = {
    "Kernel": "kernel",
    "elementwise": "elementwise",
    "from_gl_buffer": "graphics",
    "from_gl_texture": "graphics",
    "to_gl_buffer": "graphics",
    "to_gl_texture": "graphics",
}

if _typing.TYPE_CHECKING:
    from glarray._interop.elementwise import *
    from glarray._interop.graphics import *
    from glarray._interop.kernel import *


def __getattr__(name: str) -> _typing.Any:
    if name in _SUBMODULES:
        return _importlib.import_module(f"glarray.{name}")
    if name in _INTEROP:
        return getattr(_importlib.import_module(f"glarray._interop.{_INTEROP[name]}"), name)
    if name == "__all__":
        return [name for name in {*globals(), *_INTEROP} if not name.startswith("_")]
    return _fallback.missing_attribute(_importlib.import_module("numpy"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_INTEROP})
