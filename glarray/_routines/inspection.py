"""The standard's inspection of the namespace."""

from typing import Any

import numpy as np

from glarray._engine.device import Device, as_device, default_device, devices
from glarray._graph.dtypes import COMPLEX64, FLOAT16, INT64, DType
from glarray._graph.layout import MAX_RANK


class Info:
    """What the namespace can do, and with which devices and dtypes."""

    def capabilities(self) -> dict[str, Any]:
        """Which of the standard's optional features are there."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": MAX_RANK}

    def default_device(self) -> Device:
        """The device of arrays that are made without naming one."""
        return default_device()

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        """The dtype of each kind that arrays get when none is named."""
        real = as_device(device)._float
        return {
            "real floating": real,
            "complex floating": np.result_type(real, COMPLEX64),
            "integral": INT64,
            "indexing": INT64,
        }

    def devices(self) -> tuple[Device, ...]:
        """Every usable device."""
        return tuple(devices())

    def dtypes(
        self, *, device: Device | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's dtypes that a device holds, by name. It does not include float16."""
        return {
            dtype.name: dtype
            for dtype in as_device(device).dtypes
            if dtype != FLOAT16 and (kind is None or np.isdtype(dtype, kind))
        }


def __array_namespace_info__() -> Info:
    """The standard's inspection functions."""
    return Info()
