"""Householder QR, with LAPACK's signs and its packed form."""

from functools import partial
from typing import NamedTuple

from glarray._array import convert, maps, primitives, views
from glarray._array.core import ndarray
from glarray._array.maps import where
from glarray._routines.heuristics import PANEL_WIDTH
from glarray._routines.linalg.factorizations import panels
from glarray._routines.linalg.factorizations.loops import repeat
from glarray._routines.linalg.factorizations.panels import Panels
from glarray._routines.linalg.factorizations.stacks import (
    along,
    ascending_order,
    identity,
    indices,
    length,
    parts,
    pick,
    real,
    squared,
    swapped,
    upper_triangle,
)


class Reflections(NamedTuple):
    """Q as the product of I - tau v v*, where v has zeros above the diagonal and a one on it."""

    packed: ndarray
    """R, with the rest of each v below the diagonal."""
    taus: ndarray
    in_panels: Panels | None = None
    """What those two are views of, if the custom kernels made them."""

    @classmethod
    def of(cls, in_panels: Panels) -> "Reflections":
        packed = in_panels.matrices
        return cls(packed, in_panels.spare_row(0)[:, :, : min(packed.shape[1:])], in_panels)

    def r(self, rows: int) -> ndarray:
        return upper_triangle(self.packed[:, :rows])

    def q(self, columns: int) -> ndarray:
        return self.times(identity(self.packed, (*self.packed.shape[:2], columns)))

    def times(self, b: ndarray) -> ndarray:
        """Q @ b."""
        steps = self.taus.shape[2]
        if self.in_panels and panels.suit(b):
            factors = self.in_panels.by_columns.mT
            return Panels.of(b).transformed("multiply_by_q", steps, factors).matrices

        def step(k: ndarray, b: ndarray) -> list[ndarray]:
            i, _ = indices(b)
            v = where(i > k, pick(self.packed, i, k), i == k)
            return [_reflected(b, v, pick(self.taus.mT, k, i[:1]))]

        return repeat(step, range(steps)[::-1], b)[0]


def factor(a: ndarray) -> Reflections:
    steps = min(a.shape[1:])
    if panels.suit(a):
        return Reflections.of(Panels.of(a, spare_rows=1).factored("householder", steps))
    packed, taus = repeat(_step, range(steps), a, _no_taus(a))
    return Reflections(packed, taus)


def factor_with_pivoting(a: ndarray) -> tuple[Reflections, ndarray]:
    """The factors of normalized matrices, longest columns first, and where each column went."""
    if panels.suit(a):
        in_panels = _panels_with_pivoting(a)
        return Reflections.of(in_panels), ascending_order(real(in_panels.spare_row(1)))

    def step(k: ndarray, a: ndarray, taus: ndarray, places: ndarray) -> list[ndarray]:
        i, j = indices(a)
        remaining = along("sum", where(i >= k, squared(a), 0), 1)
        best = along("argmax", where(j >= k, remaining, -1), 2)
        return [*_step(k, pick(a, i, swapped(j, k, best)), taus), swapped(places, k, best)]

    taus, places = _no_taus(a), views.broadcast(indices(a)[1], (len(a), 1, a.shape[2]))
    a, taus, places = repeat(step, range(taus.shape[2]), a, taus, places)
    return Reflections(a, taus), places


def _panels_with_pivoting(a: ndarray) -> Panels:
    (count, rows, columns), steps = a.shape, min(a.shape[1:])
    notes = along("sum", squared(a), 1), views.broadcast(indices(a)[1], (count, 1, columns))
    work = convert.joined([x.mT for x in (a, *notes)], 2, a.dtype)
    launch = partial(panels.launch, routine="pivoted_householder", rows=rows, STEPS=steps)

    def some_steps(origin: ndarray, work: ndarray) -> list[ndarray]:
        if columns <= PANEL_WIDTH:
            return [launch(work, origin, some=range(steps), CHOOSES=1, REFLECTS=1)]
        for k in range(PANEL_WIDTH):
            work = launch(work, origin, some=range(k, k + 1), alone=True, CHOOSES=1, REFLECTS=0)
            work = launch(work, origin, some=range(k, k + 1), CHOOSES=0, REFLECTS=1)
        return [work]

    return Panels(repeat(some_steps, range(0, steps, PANEL_WIDTH), work)[0], rows)


def _no_taus(a: ndarray) -> ndarray:
    return primitives.constant(0, a.dtype, (len(a), 1, min(a.shape[1:])), a.device)


def _step(k: ndarray, a: ndarray, taus: ndarray) -> list[ndarray]:
    i, j = indices(a)
    column, head = pick(a, i, k), pick(a, k, k)
    rest = length(where(i > k, column, 0), [1])[:, None]
    level, *imaginary = parts(head)
    for part in imaginary:
        rest = maps.binary("hypot", rest, part)
    # The image has the sign that keeps `head - image` from cancelling.
    image = -maps.binary("copysign", maps.binary("hypot", level, rest), level)
    idle = rest == 0
    tau = where(idle, 0, (image - head) / image)
    v = where((i > k) & ~idle, column / (head - image), i == k)
    finished = where(idle | (i < k), column, where(i == k, image, v))
    a = where(j > k, _reflected(a, v, tau.conj()), where(j == k, finished, a))
    return [a, where(indices(taus)[1] == k, tau, taus)]


def _reflected(b: ndarray, v: ndarray, tau: ndarray) -> ndarray:
    return b - v * (tau * along("sum", v.conj() * b, 1))
