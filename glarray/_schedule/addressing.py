"""Turning symbolic indices into instructions."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from glarray._graph import spec
from glarray._graph.dtypes import DType, words_of
from glarray._graph.functions import Routine
from glarray._graph.layout import dense_strides
from glarray._graph.ops import Map
from glarray._graph.spec import Instruction, Parameter, Value
from glarray._schedule.indices import Affine, Role, Variable, unguarded
from glarray._schedule.loop_schedule import LoopSchedule, check_range


class Builder:
    """A kernel's instructions and parameters, as they are added."""

    def __init__(self) -> None:
        self.instructions: list[Instruction] = []
        self.scopes: list[int] = []
        self.words = [0]
        self.constants: list[tuple[Parameter, int]] = []
        """Where the bits of each constant node go when the kernel is launched."""
        self.offsets: list[tuple[Parameter, int]] = []
        """Parameters to which a symbol's offset is added then."""
        self.routines: dict[Routine, None] = {}
        """The GLSL of the users' functions that it calls."""
        self._values: dict[Hashable, Value] = {}

    def parameter(self, *numbers: int, plus: int | None = None) -> Parameter:
        first = len(self.words)
        self.words += [number % 2**32 for number in numbers]
        if plus is not None:
            self.offsets.append((first, plus))
        return first

    def constant(self, slot: int, dtype: DType) -> Instruction:
        self.constants.append((len(self.words), slot))
        return spec.Scalar(dtype, self.parameter(*[0] * -(-dtype.itemsize // 4)))

    def fixed(self, number: complex, dtype: DType) -> Value:
        """A number that the plan knows. It is still a parameter, so no compiler can fold it."""
        bits = words_of(number, dtype)
        return self.once(
            ("fixed", dtype, bits),
            lambda: spec.Scalar(dtype, self.parameter(*memoryview(bits).cast("I"))),
        )

    def apply(self, op: Map, dtype: DType, arguments: tuple[Value, ...]) -> Value:
        if op.name == "copy":
            return arguments[0]
        self.routines |= dict.fromkeys(op.function.routines)
        return self.add(spec.Apply(dtype, op.name, arguments, op.takes))

    def cast(self, value: Value, source: DType, target: DType) -> Value:
        return (
            value if source == target else self.add(spec.Apply(target, "cast", (value,), (source,)))
        )

    def add(self, instruction: Instruction) -> Value:
        return self.once(instruction, lambda: instruction)

    def once(self, key: Hashable, make: Callable[[], Instruction]) -> Value:
        """The value known by `key`. Equal keys share one instruction and its parameters."""
        if key not in self._values:
            instruction = make()
            self._values[key] = len(self.instructions)
            self.scopes.append(spec.scope_of(instruction, self.scopes))
            self.instructions.append(instruction)
        return self._values[key]


class Sum(NamedTuple):
    """An index as a sum over instructions, before it is given one of its own."""

    terms: tuple[tuple[Value, int], ...] = ()
    constant: int = 0
    supplied: int | None = None
    """The symbol whose offset is added to it."""

    def plus(self, other: "Sum", factor: int = 1) -> "Sum":
        total = dict(self.terms)
        for value, inner in other.terms:
            total[value] = total.get(value, 0) + inner * factor
        terms = tuple(sorted(term for term in total.items() if term[1]))
        supplied = self.supplied if other.supplied is None else other.supplied
        return Sum(terms, self.constant + other.constant * factor, supplied)


class Wrapping(NamedTuple):
    """A part of an address that is taken modulo an extent."""

    argument: Sum
    extent: int
    parameter: Parameter
    """Which holds the extent."""


def just(value: Value) -> Sum:
    return Sum(((value, 1),))


class Addressing:
    def __init__(
        self,
        builder: Builder,
        schedules: list[LoopSchedule],
        look_up: Callable[[int, Affine], Value],
    ) -> None:
        self._builder = builder
        self._schedules = schedules
        self._look_up = look_up
        self._sums: dict[Variable, Sum] = {}
        self._wrapped: dict[Value, Wrapping] = {}
        self._whole_chunks: set[Value] = set()  # values that are multiples of their loop's lanes

    def sum(self, index: Affine) -> Sum:
        index = unguarded(index)
        total, factors = Sum((), index.constant), dict(index.terms)
        for schedule in self._schedules:
            steps = [factors.get(coordinate, 0) for coordinate, _ in schedule.axes]
            if not any(steps):
                continue
            strides = dense_strides([extent for _, extent in schedule.axes])
            if steps == [stride * steps[-1] for stride in strides]:
                total = total.plus(self.position(schedule), steps[-1])
            else:
                for coordinate, step in zip(self._coordinates(schedule), steps, strict=True):
                    total = total.plus(coordinate, step)
        for variable, factor in index.terms:
            if variable.role is not Role.COORDINATE:
                # Nested views use a variable many times over, so each is worked out once.
                if variable not in self._sums:
                    self._sums[variable] = self._derived(variable)
                total = total.plus(self._sums[variable], factor)
        return total

    def value(self, total: Sum) -> Value:
        if len(total.terms) == 1 and total == just(total.terms[0][0]):
            return total.terms[0][0]
        parameter = self._builder.parameter
        return self._builder.once(
            ("sum", total),
            lambda: spec.Linear(
                tuple((value, None if n == 1 else parameter(n)) for value, n in total.terms),
                parameter(total.constant, plus=total.supplied),
            ),
        )

    def within(self, total: Sum, extent: int) -> Value:
        index = self.value(total)
        return self._builder.once(
            ("within", index, extent), lambda: spec.Within(index, self._builder.parameter(extent))
        )

    def position(self, schedule: LoopSchedule) -> Sum:
        return self.start(schedule).plus(self._lane(schedule))

    def chunk_of(self, address: Sum, schedule: LoopSchedule) -> tuple[Sum, Wrapping | None] | None:
        """Where a chunk starts if its lanes read side by side, and what makes them wrap round."""
        bit = spec.lane_scope(schedule.number)
        varying = [term for term in address.terms if self._builder.scopes[term[0]] & bit]
        if schedule.lanes == 1 or len(varying) != 1 or varying[0][1] != 1:
            return None
        moving = varying[0][0]
        fixed = address.plus(just(moving), -1)
        if just(moving) == self._lane(schedule):
            return fixed, None
        if moving in self._wrapped:
            wrap = self._wrapped[moving]
            inner = self.chunk_of(wrap.argument, schedule)
            if inner and inner[1] is None:
                return fixed.plus(inner[0]), wrap._replace(argument=inner[0])
        return None

    def is_aligned(self, first: Sum, schedule: LoopSchedule, elements: int) -> bool:
        """Whether every chunk starts at a multiple of `elements`, for this class of shapes."""
        own = spec.chunk_scope(schedule.number)
        others = [
            factor
            for value, factor in first.terms
            if not (value in self._whole_chunks and self._builder.scopes[value] & own)
        ]
        if first.supplied is not None or (others and not schedule.even):
            return False
        numbers = [*others, first.constant]
        return all(n % elements == 0 for n in numbers) if schedule.large else not first.constant

    def chunks_around(
        self, first: Sum, wrap: Wrapping | None, schedule: LoopSchedule
    ) -> tuple[Sum, Sum, int] | None:
        """The two aligned chunks that every chunk lies across, and how far into the first."""
        moving = wrap.argument if wrap else first
        fixed, skipped = first.plus(moving, -1), moving.constant % schedule.lanes
        low, high = (moving.plus(Sum((), step - skipped)) for step in (0, schedule.lanes))
        if not self.is_aligned(low, schedule, schedule.lanes):
            return None
        if not wrap:
            return low, high, skipped
        if wrap.extent % schedule.lanes or not self.is_aligned(fixed, schedule, schedule.lanes):
            return None
        low, high = (fixed.plus(self._wrap(start, wrap.extent)) for start in (low, high))
        return low, high, skipped

    def start(self, schedule: LoopSchedule) -> Sum:
        if schedule.single:
            return Sum()
        start = self._builder.add(spec.Start(schedule.number))
        self._whole_chunks.add(start)
        return just(start)

    def _lane(self, schedule: LoopSchedule) -> Sum:
        return just(self._builder.add(spec.Lane(schedule.number))) if schedule.lanes > 1 else Sum()

    def _coordinates(self, schedule: LoopSchedule) -> Iterable[Sum]:
        # When rows hold whole chunks, the lanes share all of this but the last addition.
        rest = self.start(schedule) if schedule.even else self.position(schedule)
        coordinates = []
        for _, extent in reversed(schedule.axes[1:]):
            quotient = self._quotient(rest, extent)
            coordinates.append(just(self.value(rest.plus(quotient, -extent))))
            rest = quotient
        coordinates.append(rest)
        if schedule.even:
            self._whole_chunks.add(self.value(coordinates[0]))
            coordinates[0] = coordinates[0].plus(self._lane(schedule))
        return reversed(coordinates)

    def _derived(self, variable: Variable) -> Sum:
        number = variable.number
        if variable.role is Role.OFFSET:
            return Sum(supplied=number)
        if variable.role is Role.LOOKUP:
            return just(self._look_up(number, variable.argument))
        argument = self.sum(variable.argument)
        if variable.role is Role.WRAPPED:
            return self._wrap(argument, number)
        check_range(variable.argument.bounds()[1])
        quotient = self._quotient(argument, number)
        if variable.role is Role.QUOTIENT:
            return quotient
        return just(self.value(argument.plus(quotient, -number)))

    def _wrap(self, argument: Sum, extent: int) -> Sum:
        check_range(extent)
        index = self.value(argument)
        wrapped = self._builder.once(
            ("wrap", index, extent), lambda: spec.Wrap(index, self._builder.parameter(extent))
        )
        instruction = self._builder.instructions[wrapped]
        assert isinstance(instruction, spec.Wrap)
        self._wrapped[wrapped] = Wrapping(argument, extent, instruction.extent)
        return just(wrapped)

    def _quotient(self, dividend: Sum, divisor: int) -> Sum:
        index = self.value(dividend)
        return just(
            self._builder.once(
                ("quotient", index, divisor),
                lambda: spec.Quotient(index, self._builder.parameter(*spec.divisor_words(divisor))),
            )
        )
