"""The rewrite for drivers that lack `precise`. CI also runs the numeric tests on such a driver."""

import re

import numpy as np
import pytest

import glarray as gl
from glarray._gl import shaders
from glarray._graph.functions import FUNCTIONS
from glarray._kernels.dialect import Dialect
from glarray._kernels.library import library
from glarray._kernels.opaque import hide_operands
from glarray._kernels.types import suffix
from tests.support import assert_same, check

GLOBALS = """
#define Pair vec2
const float HALF = 1.0 / 2.0;
int shadowed;
float twice(float x);
#define SUM twice(1.0) + twice(2.0)
"""


def rewritten(statement):
    """With L, R and B for the three opaque functions, and without spaces."""
    head = f"{GLOBALS} void f(float a, float b, int i, Pair p, mat2 m, float row[2]) {{"
    body = hide_operands(f"{head}{statement}}}").removeprefix(head)[:-1]
    return re.sub(r"opaque_(\w)\w+", lambda name: name[1].upper(), body).replace(" ", "")


@pytest.mark.parametrize(
    ("statement", "want"),
    [
        ("a = (a + b) - a;", "a=L((L(a)+R(b)))-R(a);"),
        ("a = a + b * 2.0;", "a=L(a)+R(L(b)*R(2.0));"),
        ("a -= b - 1e-3;", "a=L(a)-R(L(b)-R(1e-3));"),
        ("a *= i + 1;", "a=L(a)*(i+1);"),
        ("row[i++] += a;", "row[i++]+=R(a);"),
        ("if (!(a < b)) return -a;", "if(!(B(L(a)<R(b))))return-L(a);"),
        ("a = i > 0 ? p.x / row[1] : twice(a) * i;", "a=i>0?L(p.x)/R(row[1]):L(twice(a))*i;"),
        ("a = exp(log(a));", "a=exp(L(log(L(a))));"),
        ("i = int(float(i));", "i=int(L(float(i)));"),
        ("float c = a, d = c - c;", "floatc=a,d=L(c)-R(c);"),
        ("p = m * p * a;", "p=m*R(p)*R(a);"),
        ("a = b * SUM;", "a=L(b)*SUM;"),
    ],
)
def test_every_float_operand_is_hidden(statement, want):
    assert rewritten(statement) == want


@pytest.mark.parametrize(
    "statement",
    [
        "i = i / 2 + 0x1E - abs(i);",
        "a = HALF * -3.0;",
        "const float c = float(N) * 2.0; float d[int(float(N) * c)];",
        "a = b; // a + b",
        "{ float shadowed; } i = shadowed / 2;",
        "a = a -\n#if 1\n b + a + b\n#endif\n;",
        "a = modf(a, b);",
        "a = ((; ] ) ? . ,",
    ],
)
def test_the_rest_is_left_alone(statement):
    assert rewritten(statement) == statement.replace(" ", "")


def test_the_rewrite_of_the_library_keeps_its_lines():
    code = library().link(["pow_c128", "gammaln_f32", "random_binomial_f64"])
    assert hide_operands(code).count("\n") == code.count("\n")


def test_drivers_with_precise_get_the_code_as_it_is():
    code = library().link(["exp_f32"])
    for version, offered in [(430, []), (410, []), (330, ["GL_ARB_gpu_shader5"])]:
        assert code in Dialect.of("Mesa", version, frozenset(offered), 14).complete(code, 1)


@pytest.mark.numeric
def test_every_ops_routine_compiles(device):
    """So that none can use a built-in or an implicit conversion that GLSL 330 lacks."""
    types = [suffix(dtype) for dtype in device.dtypes]
    ops = [*FUNCTIONS, "encode", "decode", *(f"cast_{source}" for source in types)]
    names = {f"{form}{op}_{last}" for form in ("", "bytes_") for op in ops for last in types}
    code = library().link(names & library().routines.keys())
    assert "random_binomial_f32" in code
    source = device._dialect.complete(f"{code}\nvoid main() {{ gl_Position = vec4(0); }}", 1)
    context = device._context
    context.run(lambda: shaders.build(context, source, source, (), "library").release())


@pytest.mark.numeric
def test_a_users_output_is_precise():
    kernel = gl.elementwise("float32 a, float32 b", "float32 y", "y = a; y += b; y -= a")
    a, b = np.float32([1e8, np.inf, 0.1]), np.float32([1, 1, 0.7])
    assert_same(kernel(gl.asarray(a), gl.asarray(b)), (a + b) - a)


@pytest.mark.numeric
@pytest.mark.parametrize("dtype", ["int8", "int32", "uint32", "int64", "uint64"])
def test_functions_that_count_bits(dtype):
    x = np.random.default_rng(0).integers(0, 256, 1024, np.uint8).view(dtype)
    check(lambda xp, x: (xp.bitwise_count(x), xp.gcd(x, x[::-1]), x.astype("float32")), x)
