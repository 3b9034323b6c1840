"""Launching the kernels that work on panels of columns, in place (see `glsl/panels.glsl`).

A factorization takes one launch for each panel. In it, every panel that is not finished catches up
with the steps of the one before, and the first of them goes on to take its own steps.
"""

from typing import NamedTuple

from glarray._array import custom_kernels, primitives
from glarray._array.core import ndarray
from glarray._array.custom_kernels import cached_launch
from glarray._kernels.types import glsl_type, suffix
from glarray._routines.heuristics import PANEL_WIDTH

_GROUP_SIZE = 512
_SHARED_BYTES = 16 << 10

# Mesa 22 limits an invocation's loop iterations, of which a step takes up to one for 25 rows.
_ROW_STEPS = 1 << 19
_FEWEST_ROWS_COUNTED = 1024

# Longer columns would take too many iterations, and are work enough for the portable forms' steps.
_MOST_ROWS = _ROW_STEPS // (2 * PANEL_WIDTH)

_MOST_SPARE_ROWS = 2


def suit(a: ndarray) -> bool:
    """Whether the custom kernels can take this stack."""
    count, rows, columns = a.shape
    fits = a.device.limits.binds(count * (rows + _MOST_SPARE_ROWS) * columns * a.itemsize)
    return custom_kernels.available(a.device) and a.size > 0 and rows <= _MOST_ROWS and fits


class Panels(NamedTuple):
    """A stack as the kernels take it, with any spare rows for their notes below each matrix."""

    by_columns: ndarray
    rows: int

    @classmethod
    def of(cls, a: ndarray, spare_rows: int = 0) -> "Panels":
        count, rows, columns = a.shape
        blank = primitives.constant(0, a.dtype, (count, columns, rows + spare_rows), a.device)
        return cls(primitives.overlay(blank, a.mT, (0, 0, 0)), rows)

    @property
    def matrices(self) -> ndarray:
        return self.by_columns.mT[:, : self.rows]

    def spare_row(self, number: int) -> ndarray:
        return self.by_columns.mT[:, self.rows + number, None]

    def factored(self, routine: str, steps: int) -> "Panels":
        work, rows = self
        for start in range(0, min(work.shape[1], steps + PANEL_WIDTH), PANEL_WIDTH):
            behind = range(max(start - PANEL_WIDTH, 0), min(start, steps))
            work = launch(
                work,
                routine=routine,
                rows=rows,
                some=behind,
                start=start,
                alone=not start,
                STEPS=steps,
            )
        return Panels(work, rows)

    def transformed(self, routine: str, steps: int, factors: ndarray) -> "Panels":
        """After the steps that another stack records. For those, no panel needs any other."""
        work, rows = self
        between, down, across = (stride % 2**32 for stride in factors._layout.strides)
        parameters = {"BETWEEN": between, "DOWN": down, "ACROSS": across, "STEPS": steps}
        most = _ROW_STEPS // max(rows, _FEWEST_ROWS_COUNTED)
        for first in range(0, steps, most):
            some = range(first, min(first + most, steps))
            work = launch(work, factors, routine=routine, rows=rows, some=some, **parameters)
        return Panels(work, rows)


@cached_launch
def launch(
    work: ndarray,
    *inputs: ndarray,
    routine: str,
    rows: int,
    some: range,
    start: int = 0,
    alone: bool = False,
    **parameters: int,
) -> ndarray:
    """Take some steps on the panel that begins at column `start`, alone or with all after it."""
    (count, columns, pitch), dtype = work.shape, work.dtype
    width, depth = min(PANEL_WIDTH, columns), min(PANEL_WIDTH, rows)
    shared = _SHARED_BYTES // dtype.itemsize
    # A task has a thread for each row and column, and a group's tasks fit in its shared memory.
    needed = max(rows, width, -(-_GROUP_SIZE * depth * width // shared))
    threads = min(1 << (needed - 1).bit_length(), _GROUP_SIZE)
    group_tasks = _GROUP_SIZE // threads
    tasks = count * (1 if alone else -(-(columns - start) // width))
    sizes = {"COUNT": count, "ROWS": rows, "COLUMNS": columns, "PITCH": pitch}
    division = {"WIDTH": width, "DEPTH": depth, "THREADS": threads, "TASKS": tasks, "START": start}
    return custom_kernels.launch(
        f"{routine}_panels_{suffix(dtype)}",
        [(x, glsl_type(x.dtype)) for x in inputs],
        work,
        glsl_type(dtype),
        groups=-(-count // group_tasks) + -(-(tasks - count) // group_tasks),
        parameters={**sizes, **division, "FROM": some.start, "TO": some.stop, **parameters},
        defines={"SHARED_ELEMENTS": shared, "COMPLEX": int(dtype.kind == "c")},
        group_size=_GROUP_SIZE,
        # At worst, each step takes each element through memory.
        cost=tasks * width * rows * max(len(some), depth) * 16 * dtype.itemsize,
    )
