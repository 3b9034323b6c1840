"""Simulate a star cluster, with the same source under NumPy and glarray."""

import time
from typing import Any

import numpy as np

import glarray as gl
from glarray._engine.device import default_device

STARS = 2048
STEPS = 5
TOLERANCE = 1e-5


def simulate(np: Any, stars: Any) -> Any:
    """Every star pulls on every other. `np` is NumPy or glarray."""
    position, velocity, dt = np.asarray(stars[0]), np.asarray(stars[1]), 0.1
    for _ in range(STEPS):
        dx, dy, dz = (axis[None, :] - axis[:, None] for axis in position)
        r2 = dx * dx + dy * dy + dz * dz + 0.01
        pull = 1 / (r2 * np.sqrt(r2))
        acceleration = np.stack([np.mean(d * pull, axis=1) for d in (dx, dy, dz)])
        velocity = velocity + dt * acceleration
        position = position + dt * velocity
    return position


def run() -> int:
    device = default_device()
    stars = np.random.default_rng(0).standard_normal((2, 3, STARS), dtype=np.float32)
    stars[1] *= 0.3
    print(f"Gravity between {STARS:,} stars for {STEPS} steps, on {device.name}.")
    print("Times include the copies to and from the device.\n")
    want = _timed("NumPy", np, stars)
    results = [_timed(label, gl, stars) for label in ("glarray, first run", "glarray, again")]
    error = np.max(np.abs(np.stack(results) - want)) / np.max(np.abs(want))
    agree = error <= TOLERANCE
    print(
        f"\nThe results {'agree' if agree else 'DISAGREE'}: positions differ by at most "
        f"{error:.1e} of the cluster's radius."
    )
    return 0 if agree else 1


def _timed(label: str, library: Any, stars: np.ndarray) -> np.ndarray:
    before, start = gl.stats(), time.perf_counter()
    position = np.asarray(simulate(library, stars))
    seconds, spent = time.perf_counter() - start, gl.stats() - before
    work = f"   {spent.dispatches} kernels run, {spent.compiles} compiled" if library is gl else ""
    print(f"  {label:<20}{seconds * 1e3:>9,.1f} ms{work}", flush=True)
    return position
