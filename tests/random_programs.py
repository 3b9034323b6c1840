"""Random programs, as text, whose answers do not depend on rounding or on the order of a sum."""

import math
import random
import warnings

import numpy as np

from tests.random_calls import RESULTS, WRITES
from tests.support import DTYPES

_SHAPES = [(6, 6), (4, 16), (16, 16), (3, 80), (2, 3, 4), (5, 1, 7), (37,), (700,), (40, 52)]
_LARGE_SHAPES = [(33, 301), (300, 32), (9001,), (12, 20, 33)]
_MOST_ELEMENTS = 1 << 15
_LARGEST_FLOAT = 2048  # every integer up to here is a float16


def namespace(xp):
    """What a program can name. `own` hides two things in which NumPy is no guide: the memory
    order of its results, and its assignment of overlapping vectors."""

    def data(shape, dtype, seed):
        rng, kind = np.random.default_rng(seed), np.dtype(dtype).kind
        real, imaginary = rng.integers(
            0 if kind in "bu" else -9, 2 if kind == "b" else 10, (2, *shape)
        )
        return xp.asarray((real + 1j * imaginary if kind == "c" else real).astype(dtype))

    def own(x):
        return np.array(x, order="C") if isinstance(x, np.ndarray) else x

    return {"xp": xp, "data": data, "own": own, "evaluate": lambda *arrays: None}


class Unsuitable(Exception):
    """The line that is being written would have no exact answer."""


def generate(seed, operations=10):
    """A program. A line `read(name)` is where the two libraries are compared."""
    return _Writer(seed).write(operations)


class _Writer:
    """Runs each line with NumPy as it goes, to learn the shapes and to drop what NumPy refuses."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.pick = rng.choice
        shape = self.pick(_LARGE_SHAPES if rng.random() < 0.25 else _SHAPES)
        dtype = self.pick([*DTYPES, "int32", "float32", "uint8"])
        other = dtype if rng.random() < 0.8 else self.pick(DTYPES)
        self.lines = [f"a0 = data({shape}, {dtype!r}, 0)", f"a1 = data({shape}, {other!r}, 1)"]
        self.replay()

    def replay(self):
        self.scope = namespace(np) | {"read": lambda x: None, "flush": lambda: None}
        exec("\n".join(self.lines), self.scope)

    def write(self, operations):
        kinds = {
            self.view: 5,
            self.elementwise: 5,
            self.rearrangement: 3,
            self.selection: 2,
            self.computed_indices: 3,
            self.scalars: 3,
            self.reduction: 2,
            self.ordering: 1,
            self.product: 1,
            self.library_result: 4,
            self.library_write: 1,
            self.assignment: 7,
            self.loop: 2,
            self.scatter: 2,
            self.under_a_mask: 3,
            self.event: 5,
        }
        while len(self.lines) < 2 + operations:
            (kind,) = self.rng.choices(list(kinds), list(kinds.values()))
            self.attempt(kind)
        names = self.names()
        self.rng.shuffle(names)
        kept = names[: self.rng.randint(1, len(names))]
        self.lines += [f"del {name}" for name in names[len(kept) :]]
        if self.rng.random() < 0.3:
            self.lines.append(f"evaluate({', '.join(kept)})")
        return "\n".join(self.lines + [f"read({name})" for name in kept])

    def attempt(self, kind):
        try:
            with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
                line = kind(self.array())
                exec(line, self.scope)
            self.require(any(self.scope[name].ndim for name in self.names()))
            for x in map(self.scope.get, self.names()):
                self.require(0 < x.size <= _MOST_ELEMENTS and x.ndim <= 4)
                self.require(x.dtype.kind not in "fc" or np.abs(x).max() <= _LARGEST_FLOAT)
        except (Unsuitable, ArithmeticError, IndexError, TypeError, ValueError, Warning):
            self.replay()
        else:
            self.lines.append(line)

    @staticmethod
    def require(condition):
        if not condition:
            raise Unsuitable

    def require_exact_sums(self, bound, dtype):
        self.require(dtype.kind not in "fc" or bound <= 2 ** np.finfo(dtype).nmant)

    def names(self):
        return [name for name in self.scope if name[0] == "a"]

    def value(self, text):
        return eval(text, self.scope)

    def magnitude(self, text):
        return np.abs(np.asarray(self.value(text), complex))

    def array(self):
        """The name of an array, more often a recent one."""
        names = [name for name in self.names() if self.scope[name].ndim]
        return self.pick(names + names[-2:])

    def axis(self, x):
        return self.rng.randrange(-1, self.value(x).ndim)

    def span(self, size, length):
        """A slice of this length."""
        step = self.pick([s for s in (1, 1, 1, 1, -1, 2, -3) if (length - 1) * abs(s) < size])
        slack = size - (length - 1) * abs(step) - 1
        low = self.pick([0, slack, min(1, slack), self.rng.randint(0, slack)])
        high = low + (length - 1) * abs(step)
        if step < 0:
            return f"{high}:{low - 1 if low else ''}:{step}"
        return f"{low}:{high + 1}" + (f":{step}" if step > 1 else "")

    def key(self, x):
        parts = []
        for size in self.value(x).shape:
            length = self.pick(
                [size, max(1, size - 1), max(1, size - 2), self.rng.randint(1, size)]
            )
            index = str(self.rng.randrange(-size, size))
            parts.append(self.pick([":", index, *[self.span(size, length)] * 3]))
        return ", ".join(parts)

    def operand(self, target):
        """Something that broadcasts to the target's shape, and often overlaps the target."""
        if self.rng.random() < 0.15:
            return str(self.rng.randint(0, 5))
        name, wanted = (
            self.pick([*self.names(), target.partition("[")[0]]),
            self.value(target).shape,
        )
        if self.rng.random() < 0.15:
            name += ".T"
        shape = self.value(name).shape
        extra = max(0, len(shape) - len(wanted))
        parts = [str(self.rng.randrange(size)) for size in shape[:extra]]
        for size, length in zip(
            shape[extra:], wanted[len(wanted) - len(shape[extra:]) :], strict=True
        ):
            parts.append(self.span(size, length if length <= size else 1))
        return f"{name}[{', '.join(parts)}]" if parts else name

    def indices(self, size, repeats):
        count = self.rng.randint(1, min(size, 6))
        draw = self.rng.choices if repeats else self.rng.sample
        chosen = [n - self.pick([0, size]) for n in draw(range(size), k=count)]
        return self.pick(["{}", "xp.asarray({})"]).format(chosen)

    def fancy_key(self, x, repeats):
        shape = self.value(x).shape
        return self.pick(
            [
                self.indices(shape[0], repeats),
                f"..., {self.indices(shape[-1], repeats)}",
                f"{self.indices(shape[0], repeats)}, ..., {self.span(shape[-1], 1)}",
                f"{x} > {self.operand(x)}",
                f"xp.arange({shape[0]}) % 3 != 1",
            ]
        )

    def bind(self, *choices, fresh=True):
        """Name one of these. Reusing a name drops a reference."""
        name = self.pick(self.names()) if self.rng.random() < 0.3 else f"a{len(self.lines)}"
        return f"{name} = " + ("own({})" if fresh else "{}").format(self.pick(choices))

    def view(self, x):
        axis = self.axis(x)
        return self.bind(
            *[f"{x}[{self.key(x)}]"] * 6,
            f"{x}.T",
            f"{x}.reshape(-1)",
            f"{x}.reshape({self.pick([2, 3, 4])}, -1)",
            f"xp.flip({x}, {axis})",
            f"xp.moveaxis({x}, 0, -1)",
            f"xp.expand_dims({x}, {axis})",
            f"xp.broadcast_to({x}, (2, *{x}.shape))",
            f"xp.diagonal({x})",
            f"{x}.real",
            fresh=False,
        )

    def elementwise(self, x):
        y, z = self.operand(x), self.operand(x)
        dtype = self.pick(DTYPES)
        # A cast from floating point is undefined out of range.
        whole = ".astype('int32')" if self.value(x).dtype.kind == "f" else ""
        return self.bind(
            *[f"{x} {self.pick('+-*')} {y}"] * 3,
            f"{x} * 3 - {y}",
            f"{x} {self.pick(['&', '|', '^', '//', '%', '>>'])} {y}",
            f"{x} {self.pick(['<', '>=', '==', '!='])} {y}",
            f"xp.{self.pick(['maximum', 'minimum', 'logical_xor'])}({x}, {y})",
            f"xp.where({x} > {y}, {x}, {z})",
            f"xp.{self.pick(['negative', 'square', 'conj', 'invert'])}({x})",
            f"abs({x}.real)",
            f"xp.clip({x}.real, 1, 5)",
            f"{x} + xp.arange({x}.shape[-1], dtype='int8')",
            *[f"{x}{whole}.astype({dtype!r})"] * 2,
        )

    def rearrangement(self, x):
        axis, shift = self.axis(x), self.rng.randint(-9, 9)
        y = f"xp.broadcast_to({self.operand(x)}, {x}.shape)"
        return self.bind(
            f"xp.roll({x}, {shift}, {axis})",
            f"xp.roll({x}, {shift}, {axis}) + {x}",
            f"xp.roll({x}, {shift})",
            f"xp.concat([{x}, {y}], axis={axis})",
            f"xp.concat([{x}[1:], {x}[:2]])",
            f"xp.stack([{y}, {x}], axis={axis})",
            f"xp.pad({x}, (1, 2), {self.pick(['constant', 'edge', 'wrap', 'reflect'])!r})",
            f"xp.tile({x}, 2)",
            f"xp.repeat({x}, 2, axis={axis})",
            f"xp.{self.pick(['tril', 'triu'])}({x}, {shift // 3})",
            f"xp.diff({x}, axis={axis})",
            f"xp.full_like({x}, 3)",
            f"{x}.copy()",
        )

    def selection(self, x):
        axis = self.axis(x)
        return self.bind(
            *[f"{x}[{self.fancy_key(x, repeats=True)}]"] * 4,
            f"xp.take({x}, {self.indices(self.value(x).shape[axis], True)}, axis={axis})",
            f"xp.take_along_axis({x}, xp.argmax({x}, axis={axis}, keepdims=True), axis={axis})",
            f"xp.nonzero({x})[-1]",
            f"{x}[{(-1,) * self.value(x).ndim}]",
            f"xp.stack([element for element, _ in zip({x}.flat, range(20))])",
        )

    def computed_indices(self, x):
        """The host may know their range. Some are negative, and some wrap in their dtype."""
        n, k = len(self.value(x)), self.rng.randint(1, 9)
        whole = f"{self.array()}.real.reshape(-1)[:{k * k}].astype('int32')"
        index = self.pick(
            [
                whole,
                f"xp.argsort({whole}, stable=True)",
                f"xp.searchsorted(xp.arange(-4, 9, 2), {whole})",
                f"xp.arange({k}, -{k}, -1)",
                f"xp.asarray({self.indices(n, repeats=True)})",
                f"xp.argmax({whole}, keepdims=True)",
            ]
        )
        steps = ["-{}", "abs({})", "({} - K)", "({} * K)", "({} // K)", "({} % K)", "({} & K)"]
        steps += ["({} >> 1)", "xp.clip({}, -K, K)", "({} * 50).astype('int8')", "{}[::-2]"]
        steps += ["xp.roll({}, 1)", "xp.concat([{}, xp.full(2, -K)])", "{}.astype('uint8')"]
        for step in self.rng.choices(steps, k=self.rng.randint(0, 3)):
            index = step.replace("K", str(self.rng.randint(1, 9))).format(index)
        index = self.pick([index, f"{index} % {n}", f"xp.clip({index}, -{n}, {n - 1})"])
        return self.bind(f"{x}[{index}]", f"{x}.T[..., {index}]", f"xp.take({x}, {index}, axis=0)")

    def element(self, x):
        return f"{x}[{tuple(self.rng.randrange(-size, size) for size in self.value(x).shape)}]"

    def scalars(self, x):
        """Arithmetic on elements, which the host folds if it knows them."""
        a, b, c = self.element(x), self.element(x), self.element(self.array())
        scalar = self.pick(
            [
                f"({a} {self.pick(['+', '-', '*', '&', '^', '//', '%', '>>', '<', '=='])} {c})",
                f"xp.maximum({a} * 2 - {b}, {c})",
                f"xp.where({a} > {b}, {c}, 3)",
                f"{a}.real.astype('int32').astype({self.pick(DTYPES)!r})",
            ]
        )
        position = f"{a}.real.astype('int32') % {len(self.value(x))}"
        return self.pick(
            [
                f"read({scalar})",
                f"read({a}); read({b}); read({scalar})",
                self.bind(f"{x} + {scalar}"),
                self.bind(f"{x}[{position}]", f"{x}[{position} :]", fresh=False),
            ]
        )

    def reduction(self, x):
        self.require_exact_sums(self.magnitude(x).sum(), self.value(x).dtype)
        axis = self.pick([None, self.axis(x), self.axis(x)])
        name = self.pick("sum sum max min argmax argmin any all count_nonzero".split())
        return self.bind(
            *[f"xp.{name}({x}, axis={axis})"] * 3,
            f"{x} - xp.{name}({x}, axis={axis}, keepdims=True)",
            f"{x} - xp.sum({x}, axis={axis}, dtype={x}.dtype, keepdims=True)",
            f"xp.cumsum({x}, axis={axis})",
            f"sum(xp.{name}({x} * k, axis=-1).astype('complex64').real for k in (1, -1, 0, 1))",
            f"xp.maximum.accumulate({x}, axis={self.axis(x)})",
        )

    def ordering(self, x):
        axis = self.axis(x)
        return self.bind(
            f"xp.sort({x}, axis={axis})",
            f"xp.argsort({x}, axis={axis}, stable=True)",
            f"xp.unique({x})",
            f"xp.searchsorted(xp.arange(-4, 9, 2), {x})",
            f"xp.bincount({x}.reshape(-1) & 7)",
        )

    def product(self, x):
        y = self.pick([f"{x}.T", f"{x}.mT", self.array(), f"{self.array()}.T"])
        self.require(math.prod(self.value(x).shape[:-1]) * self.value(y).shape[-1] < 1 << 20)
        bound = np.max(self.magnitude(x) @ self.magnitude(y))
        self.require_exact_sums(bound, np.result_type(self.value(x), self.value(y)))
        return self.bind(f"{x} @ {y}")

    def call(self, x, templates):
        self.require(self.value(x).size <= 2048 and self.magnitude(x).max() <= 100)
        return self.pick(templates).format(
            x=x,
            y=self.operand(x),
            v=f"{x}.reshape(-1)[:9]",
            r=f"{x}.real.astype('float32')",
            axis=self.axis(x),
            n=self.rng.randint(1, 3),
        )

    def library_result(self, x):
        return self.bind(f"xp.array({self.call(x, RESULTS)})")

    def library_write(self, x):
        self.require(self.value(x).flags.writeable)
        return self.call(x, WRITES)

    def value_for(self, target):
        """An operand that can be stored in the target without an undefined cast."""
        y = self.operand(target)
        kinds = np.result_type(self.value(y)).kind, self.value(target).dtype.kind
        self.require(kinds[0] not in "fc" or kinds[1] in "fc")
        return y

    def assignment(self, x):
        target = f"{x}[{self.pick(['...', self.key(x), self.key(x), self.key(x)])}]"
        y = self.value_for(target)
        rank = self.value(x).ndim
        first, last = f"{x}[{(0,) * rank}]", f"{x}[{(-1,) * rank}]"
        return self.pick(
            [
                *[f"{target} = own({y})"] * 3,
                *[f"{target} {self.pick('+-*^')}= {y}"] * 3,
                f"{target} = {y} + {self.value_for(target)}",
                f"xp.add({target}, {y}, out={target})",
                f"xp.copyto({target}, own({y}), where={target} > 2)",
                f"{first}, {last} = {last}, {first}",
            ]
        )

    def loop(self, x):
        """The same kernels again and again, with other offsets and scalars."""
        row, other = f"{x}[k % len({x})]", f"{x}[-k % len({x})]"
        target = f"{x}[{self.key(x)}]"
        body = self.pick(
            [
                f"{row} += {other} - k",
                f"{row} = own({other} * k); {other} -= 1",
                f"{x}[1:] = {x}[:-1] + {x}[1:] - k",
                f"{target} {self.pick('+-')}= {self.value_for(target)}; {row} = k",
            ]
        )
        return f"for k in range({self.rng.randint(3, 6)}): {body}"

    def scatter(self, x):
        target = f"{x}[{self.fancy_key(x, repeats=False)}]"
        self.require(self.value(target).size)
        self.require(self.value(x).flags.writeable)  # NumPy's `at` writes even where it may not
        return self.pick(
            [
                f"{target} = {self.rng.randint(0, 5)}",
                f"{target} = own({self.value_for(target)})",
                f"{target} += {self.value_for(target)}",
                f"xp.add.at({x}, {self.indices(len(self.value(x)), repeats=True)}, 1)",
            ]
        )

    def under_a_mask(self, x):
        """Work on selections, under a mask that has a name or is computed for each use."""
        shape = self.value(x).shape
        named = [
            name
            for name in self.names()
            # NumPy reads a mask while it writes, so it is no guide for one that overlaps the array.
            if self.scope[name].dtype == bool
            and not self.value(f"xp.may_share_memory({name}, {x})")
        ]
        mask = self.pick(
            [
                *[
                    name
                    for name in named
                    if self.scope[name].shape == shape[: self.scope[name].ndim]
                ],
                f"{x}.real > {self.rng.randint(-3, 5)}",
                f"{x}[..., 0] != {self.rng.randint(0, 3)}",
                f"xp.arange({shape[0]}) % {self.rng.randint(2, 5)} == 1",
            ]
        )
        ours, theirs = f"{x}[{mask}]", f"xp.broadcast_to({self.value_for(x)}, {shape})[{mask}]"
        self.require(self.value(ours).ndim)
        self.require_exact_sums(self.magnitude(x).sum(), self.value(x).dtype)
        op, axis = self.pick("+-*"), self.pick([None, 0, -1])
        results = [
            ours,
            f"{ours} {op} {theirs}",
            f"xp.where({ours} > 1, {theirs}, 2)",
            f"{ours}.{self.pick(['sum', 'any', 'all'])}(axis={axis})",
        ]
        return self.pick(
            [
                *[self.bind(*results)] * 3,
                f"{ours} {op}= {self.pick([theirs, '2'])}",
                f"{ours} = {theirs} {op} {ours}",
            ]
        )

    def event(self, x):
        return self.pick(
            [
                f"read({x})",
                f"read({x}[{self.key(x)}])",
                f"evaluate({x})",
                f"evaluate({x}, {self.array()})",
                "flush()",
                *[f"del {self.pick(self.names())}"] * 2,
            ]
        )
