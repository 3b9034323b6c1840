import sys

import pytest

import glarray as gl
from glarray._routines.linalg.factorizations import loops
from tests.support import sample


def test_kernels_are_listed_with_their_lines_times_and_bytes():
    x = gl.asarray(sample(1 << 16, "float32"))
    earlier = x - 1
    with gl.profile() as profile:
        for _ in range(3):
            gl.evaluate(x * x + 1)
        line = sys._getframe().f_lineno
        never_read = gl.flip(earlier) / 2
    kernels = {kernel.location: kernel for kernel in profile.kernels}
    assert kernels.keys() == {f"{__file__}:{line - 1}", f"{__file__}:{line + 1}"}
    looped = kernels[f"{__file__}:{line - 1}"]
    assert (looped.operations, looped.calls, looped.nbytes) == ("multiply, add", 3, 6 * x.nbytes)
    assert looped.seconds > 1e-7  # llvmpipe's own timer gives 1 ns
    assert f"{looped.location}: multiply, add" in str(profile)
    assert gl.explain(never_read).startswith("0 kernels")


def test_profiles_do_not_nest():
    with gl.profile(), pytest.raises(RuntimeError, match="already"), gl.profile():
        pass


def test_every_step_of_a_replayed_loop_belongs_to_the_line_that_began_it():
    x = gl.asarray([1, 2, 3])
    with gl.profile() as p:
        loops.repeat(lambda k, x: [x * 2 + k], range(5), x)
    ((location, calls),) = [(kernel.location, kernel.calls) for kernel in p.kernels]
    assert location.startswith(__file__) and calls == 5
