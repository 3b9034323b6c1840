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


@pytest.mark.parametrize("kernels", [True, False])
def test_the_hosts_time_is_divided_by_line_and_phase(kernels, planned):
    x = gl.asarray(sample(100, "float32"))
    with gl.profile(kernels=kernels) as profile:
        line = sys._getframe().f_lineno
        for _ in range(3):
            y = x * x + 1
            gl.asnumpy(y)
        never_read = x / 2
    lines = {each.location: each for each in profile.lines}
    assert lines.keys() == {f"{__file__}:{line + n}" for n in (-1, 2, 3, 4)}
    recorded, read = lines[f"{__file__}:{line + 2}"], lines[f"{__file__}:{line + 3}"]
    assert recorded.seconds == recorded.recording > 0
    assert min(read.planning, read.compiling, read.launching, read.waiting) > 0
    assert read.waits == profile.host.waits == 3
    assert profile.host.seconds == pytest.approx(sum(each.seconds for each in profile.lines))
    assert f"     3  {read.location}" in str(profile)
    assert bool(profile.kernels) == ("GPU ms" in str(profile)) == kernels
    assert gl.explain(never_read).startswith("0 kernels")


def test_a_warm_line_neither_plans_nor_compiles(planned):
    x = gl.asarray(sample(100, "float32"))
    gl.evaluate(x + x)
    with gl.profile(kernels=False) as profile:
        gl.evaluate(x + x)
    assert profile.host.launching > 0
    assert (profile.host.planning, profile.host.compiling, profile.host.waits) == (0, 0, 0)


def test_a_block_that_raises_keeps_its_lines_and_ends_the_profile():
    x = gl.asarray([1, 2, 3])
    with pytest.raises(KeyError), gl.profile() as profile:
        gl.evaluate(x + x)
        raise KeyError
    before = profile.host
    gl.asnumpy(x * x)
    assert profile.host == before and before.launching > 0
