"""glarray arrays as the chunks of a `dask.array`. Importing this registers them with Dask."""

from glarray import _naming
from glarray._dask.cluster import DeviceCluster

__all__ = ["DeviceCluster"]

_naming.publish(__name__, [DeviceCluster])
