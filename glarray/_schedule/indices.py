"""Index arithmetic, kept symbolic so that views compose and equal reads are seen to be equal.

An element of a node is named by its flat position: an affine function of variables.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from glarray._graph.layout import Layout, Shape, collapse, dense_strides


class Role(Enum):
    COORDINATE = auto()  # runs over range(number)
    INSIDE = auto()  # the argument, which lies in range(number) wherever the result is used
    WRAPPED = auto()  # the argument, which is below 2 * number, modulo number
    QUOTIENT = auto()  # the argument divided by number
    REMAINDER = auto()  # the argument modulo number
    LOOKUP = auto()  # the value of node `number` at the argument
    OFFSET = auto()  # run-time offset `number`


@dataclass(eq=False)
class Variable:
    role: Role
    number: int
    argument: "Affine"
    order: int
    high: int
    """The variable lies between 0 and this, inclusive."""
    coordinates: frozenset["Variable"] = field(default_factory=frozenset)
    """The coordinates that it varies with."""


class Affine(NamedTuple):
    terms: tuple[tuple[Variable, int], ...] = ()
    constant: int = 0

    def shifted(self, offset: int) -> "Affine":
        return Affine(self.terms, self.constant + offset)

    def bounds(self) -> tuple[int, int]:
        reach = [variable.high * factor for variable, factor in self.terms]
        return (
            self.constant + sum(r for r in reach if r < 0),
            self.constant + sum(r for r in reach if r > 0),
        )

    def coordinates(self) -> frozenset[Variable]:
        return frozenset().union(*(variable.coordinates for variable, _ in self.terms))


ZERO = Affine()


def combine(indices: Iterable[Affine], factors: Iterable[int], constant: int = 0) -> Affine:
    """The sum of each index times its factor."""
    total: dict[Variable, int] = {}
    for index, factor in zip(indices, factors, strict=True):
        constant += index.constant * factor
        for variable, inner in index.terms:
            total[variable] = total.get(variable, 0) + inner * factor
    terms = sorted((term for term in total.items() if term[1]), key=lambda term: term[0].order)
    return Affine(tuple(terms), constant)


def alone(variable: Variable) -> Affine:
    return Affine(((variable, 1),))


def flatten(coordinates: Sequence[Variable]) -> Affine:
    """The C-order position of a point."""
    return combine(map(alone, coordinates), dense_strides([c.number for c in coordinates]))


def unguarded(index: Affine) -> Affine:
    """The index with what is known of its ranges forgotten, which is how it is computed."""
    if not any(variable.role is Role.INSIDE for variable, _ in index.terms):
        return index
    partials = [
        unguarded(v.argument) if v.role is Role.INSIDE else alone(v) for v, _ in index.terms
    ]
    return combine(partials, [factor for _, factor in index.terms], index.constant)


class IndexSpace:
    """The variables of one kernel. Equal definitions give the same variable."""

    def __init__(self) -> None:
        self.variables: list[Variable] = []
        self._defined: dict[tuple[Role, int, Affine], Variable] = {}

    def coordinate(self, extent: int) -> Variable:
        variable = Variable(Role.COORDINATE, extent, ZERO, len(self.variables), extent - 1)
        variable.coordinates = frozenset([variable])
        self.variables.append(variable)
        return variable

    def define(self, role: Role, number: int, argument: Affine = ZERO) -> Affine:
        variable = self._defined.get((role, number, argument))
        if variable is None:
            high = argument.bounds()[1] // number if role is Role.QUOTIENT else number - 1
            order = len(self.variables)
            variable = Variable(role, number, argument, order, high, argument.coordinates())
            self._defined[role, number, argument] = variable
            self.variables.append(variable)
        return alone(variable)

    def digits(self, index: Affine, shape: Shape) -> list[Affine]:
        """The coordinates in `shape` of a flat position."""
        digits = []
        for axis in reversed(range(len(shape))):
            if math.prod(shape[:axis]) == 1:
                digit, index = index, ZERO
            else:
                index, digit = self._divide(index, shape[axis])
            digits.append(digit if shape[axis] > 1 else ZERO)
        return digits[::-1]

    def through(self, index: Affine, layout: Layout) -> Affine:
        """Where the element at a flat position of a view lies, from the view's offset."""
        if layout.contiguous:
            return index
        shape, strides = collapse(layout.shape, layout.strides)
        return combine(self.digits(index, shape), strides)

    def _divide(self, index: Affine, divisor: int) -> tuple[Affine, Affine]:
        # Dividing each factor works whenever the remainders never carry. Otherwise the view
        # merges axes that the operand keeps apart, and the shader has to divide.
        wholes, rests = [], []
        for variable, factor in index.terms:
            whole = abs(factor) // divisor * (1 if factor > 0 else -1)
            if whole:
                wholes.append((variable, whole))
            if factor != whole * divisor:
                rests.append((variable, factor - whole * divisor))
        low, high = Affine(tuple(rests), index.constant).bounds()
        carried = low // divisor
        quotient = Affine(tuple(wholes), carried)
        remainder = Affine(tuple(rests), index.constant - carried * divisor)
        if high // divisor == carried:
            return quotient, remainder
        return (
            combine([quotient, self.define(Role.QUOTIENT, divisor, remainder)], [1, 1]),
            self.define(Role.REMAINDER, divisor, remainder),
        )

    def wrapped(self, index: Affine, extent: int) -> Affine:
        """An index below twice the extent, modulo the extent."""
        low, high = index.bounds()
        if low >= extent or high < extent:
            return index.shifted(-extent if low >= extent else 0)
        return self.define(Role.WRAPPED, extent, index)

    def guarded(self, index: Affine, extent: int) -> tuple[Affine, tuple[Affine, int]]:
        """An index as it is known where it lies in `range(extent)`, and the test for that.

        The test is narrowed to the values that the index takes, so that it fits in 32 bits.
        """
        low, high = index.bounds()
        first = max(low, 0)
        count = max(min(high + 1, extent) - first, 0)
        inside = self.define(Role.INSIDE, count, index.shifted(-first)) if count > 1 else ZERO
        return inside.shifted(first if count else 0), (index.shifted(-first), count)
