"""Diffuse heat over a grid that is spread across GPUs: `python examples/dask_diffusion.py`.

It needs `pip install ".[dask]"`.
"""

import dask
import dask.array as da
import numpy as np
from distributed import Client

from glarray.dask import DeviceCluster


def step(u):
    """NumPy's functions pass a glarray chunk on to glarray, so this is one kernel."""
    around = np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1)
    return u + 0.125 * (around - 4 * u)


def diffuse(side, steps):
    """A hot square on a torus, after some steps, with the chunks of the current backend."""
    middle = abs(da.arange(side, chunks=side // 2) - side // 2) < side // 8
    u = (middle[:, None] & middle).astype("float32")
    for _ in range(steps):
        u = u.map_overlap(step, depth=1, boundary="periodic")
    return u


if __name__ == "__main__":
    with DeviceCluster(dashboard_address=None) as cluster, Client(cluster):
        with dask.config.set({"array.backend": "glarray"}):
            u = diffuse(side=2048, steps=10)
        total, warm = dask.compute(u.sum(), (u > 0).sum())
        print(f"{total:,.0f} units of heat, over {warm:,} cells; workers: {len(cluster.workers)}")
