"""A warm time-stepping loop whose scalars change: it should not compile, plan or allocate."""

import math
import time
from dataclasses import dataclass

import numpy as np

import glarray as gl

SIDE = 4096
STEPS = 200
WARM_UPS = 2


@dataclass
class Loop:
    name: str
    seconds_per_step: float
    dispatches: int
    compiles: int
    plans: int
    allocations: int


def measure_loops(shrink: int, load: float) -> list[Loop]:
    side = SIDE // shrink
    start = np.random.default_rng(0).random((side, side), dtype="f4")
    return [
        _measure(f"{side}² waves, read at the end", start, load, watch=False),
        _measure(f"{side}² waves, peak read at each step", start, load, watch=True),
    ]


def _waves(u: gl.ndarray, v: gl.ndarray, first_step: int, watch: bool) -> None:
    """Damped waves, with a time step and a drive that never repeat."""
    for step in range(first_step, first_step + STEPS):
        dt, drive = 0.2 + 0.1 * math.sin(step), 0.01 * math.cos(step)
        curvature = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
        v += dt * (curvature - 0.1 * v + drive)
        u[1:-1, 1:-1] += dt * v
        if watch:
            float(gl.max(u))
    gl.evaluate(u, v)
    gl.synchronize()


def _measure(name: str, start: np.ndarray, load: float, watch: bool) -> Loop:
    u = gl.asarray(start)
    v = gl.zeros_like(u[1:-1, 1:-1])
    runs, loaded = 0, math.inf
    while runs < WARM_UPS or time.perf_counter() < loaded:
        _waves(u, v, runs * STEPS, watch)
        runs += 1
        loaded = min(loaded, time.perf_counter() + load)  # from the end of the run that compiles
    before, began = gl.stats(), time.perf_counter()
    _waves(u, v, runs * STEPS, watch)
    seconds, spent = time.perf_counter() - began, gl.stats() - before
    return Loop(
        name, seconds / STEPS, spent.dispatches, spent.compiles, spent.plans, spent.allocations
    )
