"""A local cluster with a worker process for each device."""

import os
from collections.abc import Sequence
from typing import Any

from dask.utils import parse_bytes
from distributed import LocalCluster, Nanny
from distributed.spill import SpillBuffer

from glarray._dask import chunks as chunks  # workers import this module, and need the dispatch too
from glarray._engine.device import Device, as_device, default_device, devices as all_devices

# The rest of the device's memory is for the inputs and temporaries of the running task.
_SHARE_FOR_RESULTS = 0.5


class DeviceCluster(LocalCluster):  # type: ignore[misc]
    """A Dask `LocalCluster` with one worker process for each device.

    Parameters
    ----------
    devices : sequence of Device, optional
        By default all the GPUs, or the default device if there is none. A device from
        `Device.from_context` cannot be used.
    device_memory : int or str, optional
        Each worker's limit, in bytes or as in "8 GiB"; by default the device's own. Past half of
        it, finished chunks go to disk.
    **options
        Passed on to `LocalCluster`. `threads_per_worker` is 1 by default.
    """

    __module__ = "glarray.dask"

    def __init__(
        self,
        devices: Sequence[Device] | None = None,
        *,
        device_memory: int | str | None = None,
        **options: Any,
    ) -> None:
        if devices is None:
            devices = [d for d in all_devices() if not d.is_software] or [default_device()]
        limit = None if device_memory is None else parse_bytes(device_memory)
        if limit is not None and limit <= 0:
            raise ValueError(f"device_memory must be positive, not {device_memory!r}")
        places = [(d._index, limit or d.memory_limit) for d in map(as_device, devices)]
        if not places or any(index is None for index, _ in places):
            raise ValueError("a cluster needs at least one device, and none from from_context")
        options.setdefault("threads_per_worker", 1)
        super().__init__(
            n_workers=len(places), processes=True, worker_class=_Nanny, places=places, **options
        )


class _Nanny(Nanny):  # type: ignore[misc]
    """Starts a worker on its device, and again if it dies. A cluster names its workers 0, 1, ..."""

    def __init__(
        self, *arguments: Any, name: int, places: list[tuple[int, int | None]], **options: Any
    ) -> None:
        index, limit = places[name % len(places)]
        options["env"] = {**options.get("env", {}), "GLARRAY_DEVICE": str(index)}
        if limit:
            options["data"] = _limited_store, {"limit": limit}
        super().__init__(*arguments, name=name, **options)


def _limited_store(worker_local_directory: str, limit: int) -> Any:
    default_device().memory_limit = limit
    directory = os.path.join(worker_local_directory, "storage")
    return SpillBuffer(directory, target=int(limit * _SHARE_FOR_RESULTS))
