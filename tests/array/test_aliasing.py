"""Random views, writes and late reads, step for step beside NumPy."""

import numpy as np
import pytest
from hypothesis import settings, strategies as st
from hypothesis.extra import numpy as hnp
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

import glarray as gl
from glarray._engine import flush
from glarray._schedule import heuristics
from tests.support import assert_same, sample

pytestmark = pytest.mark.usefixtures("either_tier")

PICK = st.integers(0, 1000)


class Arrays(RuleBasedStateMachine):
    """Pairs of arrays that must stay equal, though ours are read only now and then."""

    @initialize(
        dtype=st.sampled_from(["uint8", "int16", "int32", "int64"]),
        shape=st.sampled_from([(6, 6), (4, 16), (3, 80), (2, 3, 4)]),
    )
    def start(self, dtype, shape):
        self.pairs = [(x, gl.asarray(x)) for x in (sample(shape, dtype, n) for n in range(2))]

    def pick(self, number):
        return self.pairs[-1 - number % len(self.pairs)]

    def both(self, function, *pairs):
        """Apply a function in each library. NumPy's results are C-ordered, as ours are."""
        theirs = function(np, *(pair[0] for pair in pairs))
        ours = function(gl, *(pair[1] for pair in pairs))
        if theirs is not None and theirs.ndim and theirs.size:
            aliased = any(np.may_share_memory(theirs, pair[0]) for pair in pairs)
            self.pairs.append((theirs if aliased else np.ascontiguousarray(theirs), ours))

    def fitting(self, target, number):
        """Some view, cut to a shape that broadcasts to the target's."""
        source = self.pick(number)
        rank = min(target[0].ndim, source[0].ndim)
        sizes = zip(target[0].shape[-rank:], source[0].shape[-rank:], strict=True)
        key = (0,) * (source[0].ndim - rank) + tuple(
            slice(-n if m >= n else -1, None) for n, m in sizes
        )
        return source[0][key], source[1][key]

    @rule(a=PICK, data=st.data())
    def slice(self, a, data):
        key = data.draw(hnp.basic_indices(self.pick(a)[0].shape))
        self.both(lambda xp, x: x[key], self.pick(a))

    @rule(a=PICK, name=st.sampled_from(["T", "flip", "flat", "roll", "copy", "concat", "inner"]))
    def rearrange(self, a, name):
        functions = {
            "T": lambda xp, x: x.T,
            "flip": lambda xp, x: xp.flip(x, -1),
            "flat": lambda xp, x: xp.reshape(x, -1),
            "roll": lambda xp, x: xp.roll(x, 3, -1),
            "copy": lambda xp, x: xp.asarray(x, copy=True),
            "concat": lambda xp, x: xp.concat([x[1:], x[:2]]),
            "inner": lambda xp, x: x[..., 1:],
        }
        self.both(functions[name], self.pick(a))

    @rule(a=PICK, b=PICK)
    def combine(self, a, b):
        self.both(lambda xp, x, y: x * 3 - y, self.pick(a), self.fitting(self.pick(a), b))

    @rule(a=PICK, axis=st.sampled_from([0, -1]))
    def centre(self, a, axis):
        self.both(lambda xp, x: x - xp.sum(x, axis, x.dtype, keepdims=True), self.pick(a))

    @rule(a=PICK, b=PICK, how=st.sampled_from(["assign", "add", "mask", "pick", "swap"]))
    def write(self, a, b, how):
        def function(xp, x, y):
            if how == "assign":
                # NumPy's own assignment mishandles some overlapping vectors.
                x[...] = y.copy() if xp is np else y
            elif how == "add":
                x += y
            elif how == "mask":
                x[x > y] = 5
            elif how == "pick":
                x[[0, -1]] = x[[-1, 0]] + 1
            else:
                first, last = (0,) * x.ndim, (-1,) * x.ndim
                x[first], x[last] = x[last], x[first]

        self.both(function, self.pick(a), self.fitting(self.pick(a), b))

    @rule(a=PICK)
    def forget(self, a):
        if len(self.pairs) > 1:
            del self.pairs[a % len(self.pairs)]

    @rule(a=PICK)
    def read(self, a):
        theirs, ours = self.pick(a)
        assert_same(ours, theirs)

    def teardown(self):
        for theirs, ours in reversed(getattr(self, "pairs", [])):
            assert_same(ours, theirs)


@pytest.mark.parametrize("cramped", [False, True], ids=["as it is", "with lowered limits"])
def test_views_writes_and_late_reads(cramped, altered, lower_limits):
    if cramped:
        lower_limits(buffers=4, groups=2)
        altered(heuristics, "LARGE", 0)
        altered(heuristics, "KERNEL_SIZE", 16)
        altered(heuristics, "PENDING_NODES", 12)
        flush.flush()
    run_state_machine_as_test(Arrays, settings=settings(stateful_step_count=20))
