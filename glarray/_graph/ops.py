"""The table of elementwise ops.

An op that is named after a NumPy ufunc takes its promotion rules from it. On the device it is the
routine `<name>_<type>` of the GLSL library, where the type is that of its last argument.
"""

from typing import Any, NamedTuple

import numpy as np

from glarray._graph.dtypes import DType, extreme


class Op(NamedTuple):
    cost: int = 1
    """Roughly the instructions of the float32 routine."""
    loops: int = 0
    """The most loop iterations that one call can run, for any dtype."""
    kinds: str = "biufc"
    """The dtype kinds for which the routine loops."""
    rare: int = 0
    """Roughly the instructions of its rare path, which cost time to compile and not to run."""


OPS: dict[str, Op] = {
    # Not ufuncs
    "copy": Op(0),
    "where": Op(),
    "real": Op(0),
    "imag": Op(0),
    "frexp_fraction": Op(10),
    "frexp_exponent": Op(10),
    "scale": Op(25),
    "probe": Op(500),
    # Arithmetic
    "add": Op(),
    "subtract": Op(),
    "multiply": Op(),
    "divide": Op(10, rare=80),
    "floor_divide": Op(50, loops=200),
    "remainder": Op(40, loops=200),
    "negative": Op(),
    "positive": Op(0),
    "abs": Op(),
    "sign": Op(3),
    "conj": Op(),
    "square": Op(),
    "reciprocal": Op(10, rare=80),
    "sqrt": Op(10, rare=80),
    "maximum": Op(2),
    "minimum": Op(2),
    "fmax": Op(2),
    "fmin": Op(2),
    "gcd": Op(20, loops=128),
    "lcm": Op(70, loops=200),
    # Comparison and logic
    "equal": Op(),
    "not_equal": Op(),
    "less": Op(),
    "less_equal": Op(),
    "greater": Op(),
    "greater_equal": Op(),
    "logical_and": Op(),
    "logical_or": Op(),
    "logical_xor": Op(),
    "logical_not": Op(),
    # Bits
    "bitwise_and": Op(),
    "bitwise_or": Op(),
    "bitwise_xor": Op(),
    "bitwise_invert": Op(),
    "bitwise_left_shift": Op(2),
    "bitwise_right_shift": Op(2),
    "bitwise_count": Op(3),
    # Floating-point representation
    "isnan": Op(),
    "isinf": Op(),
    "isfinite": Op(),
    "signbit": Op(),
    "copysign": Op(2),
    "nextafter": Op(8),
    "ceil": Op(2),
    "floor": Op(2),
    "trunc": Op(2),
    "rint": Op(2),
    # Exponentials
    "exp": Op(15),
    "exp2": Op(15),
    "expm1": Op(25),
    "log": Op(25),
    "log1p": Op(35),
    "log2": Op(40),
    "log10": Op(40),
    "logaddexp": Op(140),
    "logaddexp2": Op(130),
    "cbrt": Op(50, loops=3),
    "pow": Op(130, loops=64, kinds="iuc"),
    "hypot": Op(25),
    # Trigonometry
    "sin": Op(40, rare=140),
    "cos": Op(40, rare=140),
    "tan": Op(65, rare=140),
    "asin": Op(35),
    "acos": Op(35),
    "atan": Op(45),
    "atan2": Op(50),
    "sinh": Op(35),
    "cosh": Op(35),
    "tanh": Op(30),
    "asinh": Op(60),
    "acosh": Op(60),
    "atanh": Op(50),
    # Special functions
    "erf": Op(90),
    "erfc": Op(90),
    "erfinv": Op(90),
    "expit": Op(35),
    "logit": Op(50),
    "gammaln": Op(220, loops=10),
    "ndtr": Op(95),
    "ndtri": Op(95),
    # Random numbers: functions of a position, a draw, a key and the distribution's parameters
    "random_bits": Op(60),
    "random_up_to": Op(90),
    "random_uniform": Op(65),
    "random_exponential": Op(90),
    "random_normal": Op(120),
    "random_gamma": Op(300, loops=16),
    "random_poisson": Op(300, loops=88),
    "random_binomial": Op(450, loops=89),
}


def cost_of(name: str, dtype: DType) -> int:
    """Roughly the instructions that an op takes."""
    wide = dtype.itemsize > (8 if dtype.kind == "c" else 4)
    return OPS[name].cost * (2 if wide else 1) * (4 if dtype.kind == "c" else 1)


def size_of(name: str, dtype: DType) -> int:
    op = OPS[name]
    return (2 * max(op.cost, 1) + op.rare) * (4 if dtype.kind == "c" else 1)


def loops_of(name: str, dtype: DType) -> int:
    op = OPS[name]
    return op.loops if dtype.kind in op.kinds else 0


class Fold(NamedTuple):
    op: str
    """The op that combines two elements, which must be associative and commutative."""
    of_nothing: Any
    """The result for no elements, which changes no other. None if that is an error."""


FOLDS: dict[str, Fold] = {
    "sum": Fold("add", 0),
    "prod": Fold("multiply", 1),
    "any": Fold("logical_or", False),
    "all": Fold("logical_and", True),
    "max": Fold("maximum", None),
    "min": Fold("minimum", None),
    "fmax": Fold("fmax", None),
    "fmin": Fold("fmin", None),
    "logical_xor": Fold("logical_xor", False),
    "bitwise_and": Fold("bitwise_and", np.int8(-1)),  # as a NumPy integer it casts to unsigned too
    "bitwise_or": Fold("bitwise_or", 0),
    "bitwise_xor": Fold("bitwise_xor", 0),
    "hypot": Fold("hypot", 0),
    "logaddexp": Fold("logaddexp", -np.inf),
    "logaddexp2": Fold("logaddexp2", -np.inf),
    "argmax": Fold("argmax", None),
    "argmin": Fold("argmin", None),
}


def neutral_of(name: str, dtype: DType) -> complex:
    """The value that a fold starts from."""
    if name in ("fmax", "fmin") and dtype.kind in "fc":
        return np.nan
    of_nothing = FOLDS[name].of_nothing
    return extreme(dtype, highest="min" in name) if of_nothing is None else of_nothing
