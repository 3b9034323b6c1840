"""The shader generator, with no device: a `KernelSpec` goes in, and its GLSL is counted."""

import re

import numpy as np
import pytest

from glarray._graph import spec
from glarray._graph.dtypes import BOOL, FLOAT32, FLOAT64, SUPPORTED
from glarray._graph.ops import CustomSpec
from glarray._kernels.dialect import Dialect
from glarray._kernels.library import library
from glarray._kernels.shader import render
from tests.graphs import GPU, RASTER, Graph

COMPUTE = Dialect.of("Any", 460, frozenset(), None)
NVIDIA = Dialect.of("NVIDIA Corporation", 460, frozenset(), None)
FRAGMENT = Dialect.of("Any", 410, frozenset(), 12)
GL_33 = Dialect.of("Any", 330, frozenset(), 12)

# The first two instructions of every kernel here, and the first value after them.
POSITION = (spec.Start(0), spec.Linear(((0, None),), 0))
X = len(POSITION)


def kernel(*instructions, loops=(), stored=None):
    """A kernel over one input that stores its last value."""
    instructions = (*POSITION, *instructions)
    stored = len(instructions) - 1 if stored is None else stored
    store = spec.Store(instructions[stored].dtype, stored, 0, 1, chunked=False)
    return spec.KernelSpec(instructions, (spec.LoopSpec(1), *loops), (store,), (2,), None, 8)


def load(dtype=FLOAT32):
    return spec.Load(dtype, 0, 1)


def apply(op, *arguments, dtype=FLOAT32, gives=None):
    return spec.Apply(gives or dtype, op, arguments, (dtype,) * len(arguments))


def row_sum(threads_per_row=None):
    """`sum(exp(x[i]) * log(x[j]) for j in ...)`, of which the first factor is fixed in the loop."""
    return kernel(
        load(),
        apply("exp", X),
        spec.Start(1),
        spec.Load(FLOAT32, 0, X + 2),
        apply("log", X + 3),
        apply("multiply", X + 1, X + 4),
        spec.Scalar(FLOAT32, 3),
        spec.Linear((), 0),
        spec.Reduction(FLOAT32, "add", 1, X + 5, X + 6, X + 7),
        loops=[spec.LoopSpec(4, span=5, threads_per_row=threads_per_row)],
    )


def planned(limits, dtype):
    graph = Graph(limits)
    x, y = graph.array(4096, dtype=dtype), graph.array(4096, dtype=dtype)
    (launch,) = graph.plan(graph.map("add", x, y)).launches
    return launch.kernel.spec


def without_comments(source):
    return re.sub(r"//.*|/\*.*?\*/", "", source)


def own_code(source):
    """What the generator wrote, which follows the GLSL routines that it calls."""
    source = without_comments(source)
    return source[min(match.start() for match in re.finditer(r"void (work|main)\(", source)) :]


def loops_around(source, routine):
    """For each call of a routine in the generator's code, how many loops it stands in."""
    depths, blocks = [], []
    for line in map(str.strip, own_code(source).splitlines()):
        depths += [sum(blocks)] * line.count(f"{routine}(")
        if line.endswith("{"):
            blocks.append(line.startswith("for"))
        elif line == "}":
            blocks.pop()
    return depths


def test_a_value_that_is_used_twice_is_computed_once():
    source = render(kernel(load(), apply("exp", X), apply("add", X + 1, X + 1)), COMPUTE)
    assert loops_around(source, "exp_f32") == [0]


def test_a_value_that_is_not_stored_brings_no_code():
    used = kernel(load(), apply("exp", X))
    with_more = kernel(load(), apply("exp", X), apply("sin", X), stored=X + 1)
    assert render(with_more, COMPUTE) == render(used, COMPUTE)


def test_a_value_is_computed_outside_the_loops_that_it_does_not_vary_with():
    source = render(row_sum(), COMPUTE)
    assert (loops_around(source, "exp_f32"), loops_around(source, "log_f32")) == ([0], [1])


def test_only_a_row_with_several_threads_has_barriers_and_shared_memory():
    alone, together = render(row_sum(), COMPUTE), render(row_sum(threads_per_row=6), COMPUTE)
    assert not re.search(r"barrier\(|^shared ", alone, re.MULTILINE)
    lengths = re.findall(r"^shared float \w+\[(\d+)\]", together, re.MULTILINE)
    assert 4 * sum(map(int, lengths)) == row_sum(threads_per_row=6).shared_bytes > 0
    assert loops_around(together, "barrier") == [0, 1]
    assert "return" not in own_code(together), "every thread has to reach each barrier"


@pytest.mark.parametrize("dialect", [COMPUTE, NVIDIA])
def test_every_floating_point_temporary_is_precise(dialect):
    code = own_code(render(row_sum(threads_per_row=6), dialect))
    qualifiers = re.findall(r"(precise )?\bfloat \w+ =", code)
    assert len(qualifiers) >= 6 and all(qualifiers)


def test_scalars_are_uniforms_and_never_literals():
    source = render(kernel(load(), spec.Scalar(FLOAT32, 7), apply("add", X, X + 1)), COMPUTE)
    assert not re.search(r"\b\d+\.\d", own_code(source))
    assert re.findall(r"^uniform uvec4 \w+\[(\d+)\]", source, re.MULTILINE) == ["2"]


def test_single_precision_needs_no_doubles():
    for dtype, has_doubles in [(FLOAT32, False), (FLOAT64, True)]:
        source = render(kernel(load(dtype), apply("sin", X, dtype=dtype)), COMPUTE)
        assert bool(re.search(r"double|dvec", without_comments(source))) == has_doubles


def test_nvidias_pragma_is_only_where_something_is_compared():
    compares = kernel(load(), apply("less", X, X, gives=BOOL))
    adds = kernel(load(), apply("add", X, X))
    cases = [(compares, NVIDIA), (adds, NVIDIA), (compares, COMPUTE)]
    assert ["#pragma" in render(*case) for case in cases] == [True, False, False]


@pytest.mark.parametrize("dtype", SUPPORTED, ids=str)
@pytest.mark.parametrize(("limits", "dialect"), [(GPU, COMPUTE), (RASTER, FRAGMENT)])
def test_each_routine_is_defined_before_it_is_called(dtype, limits, dialect):
    source = without_comments(render(planned(limits, dtype), dialect))
    called = set(re.findall(r"(\w+)\(", source)) & library().routines.keys()
    assert called and source.count("{") == source.count("}")
    for name in called:
        first = re.search(rf"^.*\b{name}\(", source, re.MULTILINE)[0]
        assert re.fullmatch(rf"(\w+|#define) {name}\(", first)


def test_a_compute_shader_binds_each_array_once():
    source = render(planned(GPU, FLOAT32), COMPUTE)
    assert sorted(set(re.findall(r"binding = (\d+)", source))) == ["0", "1", "2"]
    assert "texelFetch" not in source


def test_a_fragment_shader_has_a_texture_for_each_input_and_no_buffers():
    source = without_comments(render(planned(RASTER, FLOAT32), FRAGMENT))
    assert len(re.findall(r"uniform usampler2D", source)) == 2
    assert not re.search(r"\b(buffer|shared|barrier)\b", source)


def test_glsl_330_gets_nothing_of_later_versions():
    source = without_comments(render(planned(RASTER, FLOAT32), GL_33))
    assert source.startswith("#version 330\n")
    assert not re.search(r"#extension|binding =", source)
    assert re.search(r"^.*\bprecise\b.*", source, re.MULTILINE)[0] == "#define precise"


@pytest.mark.parametrize(("dtype", "atomic"), [("uint8", True), ("float16", True), ("i4", False)])
def test_only_a_store_of_part_of_a_word_is_atomic(dtype, atomic):
    assert ("atomic" in render(kernel(load(np.dtype(dtype))), COMPUTE)) == atomic
    assert "atomic" not in render(planned(GPU, dtype), COMPUTE)


def test_an_op_without_a_routine_is_named():
    with pytest.raises(LookupError, match="no_such_op_f32"):
        render(kernel(load(), apply("no_such_op", X)), COMPUTE)


@pytest.mark.parametrize("updates", [False, True])
def test_a_custom_kernel_can_write_its_result_alone(updates):
    custom = CustomSpec("sort_short_rows", ("uvec2", "uint"), "uvec2", updates, ("ROWS",), (), 64)
    source = render(custom, COMPUTE)
    assert (source.count(" buffer "), source.count("readonly")) == (3, 2)
    assert ("writeonly" in source) != updates
