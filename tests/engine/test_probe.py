"""The first-use probe refuses a driver whose answers are wrong, and only such a driver."""

import itertools
import re

import pytest

import glarray as gl
from glarray._gl.opening import open_contexts
from tests.support import assert_same

pytestmark = pytest.mark.numeric


@pytest.fixture
def device_that_rewrites(device):
    """A new context on the default device, whose compiler makes these changes to each shader."""

    def make(changes):
        context = next(itertools.islice(open_contexts([]), device._index, None))
        build = context.programs._build

        def faulty_build(source):
            for pattern, replacement in changes.items():
                source = re.sub(pattern, replacement, source)
            return build(source)

        context.programs._build = faulty_build
        return gl.Device(device._index + 1, context)

    return make


def giving(name, value):
    """The change that gives one of the probe's results this value."""
    return {rf"(which == \du \?) {name}\b": rf"\1 {value}"}


FAST_MATH = {r"(?<!#define )precise ": "", r"#define OPAQUE_ZERO .*": "#define OPAQUE_ZERO 0u"}
FAULTS = {
    "fast_math": (FAST_MATH, "is lost|is not rounded"),
    "division": (giving("quotient", "quotient * 1.00001"), "a / b is too inexact"),
    "root": (giving("root", "root * 0.99999"), r"sqrt\(a\) is too inexact"),
    "product": (giving("product", "product * 1.0000002"), "not correctly rounded"),
    "sum": (giving("sum_error", "0.0"), "rounding error of a . b is lost"),
    "shifter": (giving("whole", "a"), "constant is not rounded"),
    "contraction": (giving("two_roundings", "a * (b - 1.0)"), "not rounded twice"),
    "nan": (giving("nan_test", "a"), "inf - inf is not NaN"),
    "integers": ({r"\(high \^ low\)": "low"}, "product of integers"),
}


@pytest.mark.parametrize(("changes", "fault"), FAULTS.values(), ids=FAULTS)
def test_a_wrong_driver_is_refused_for_good(changes, fault, device_that_rewrites):
    device = device_that_rewrites(changes)
    x = gl.asarray([1, 2], "float32", device=device)
    with pytest.raises(gl.DeviceError, match=fault) as refusal:
        gl.evaluate(gl.exp(x))
    assert device.name in str(refusal.value)
    for use in (lambda: float(gl.sum(x)), lambda: gl.asnumpy(gl.arange(3, device=device) + 1)):
        with pytest.raises(gl.DeviceError, match=fault):
            use()
    assert_same(gl.arange(3) + 1, [1, 2, 3])  # other devices go on working


def test_a_driver_that_is_only_inexact_is_accepted(device_that_rewrites):
    """GLSL allows a few ULP in division and roots, and subnormals may be flushed."""
    device = device_that_rewrites(
        giving("quotient", "quotient * 1.0000003")
        | giving("root", "root * 0.9999997")
        | giving("product", "(product < 1e-37 ? 0.0 : product)")
    )
    assert not [trait for trait in device._traits if trait.startswith(("EXACT", "KEEPS"))]
    x = gl.asarray([49, 9], "float32", device=device)
    assert gl.asnumpy(x / gl.sqrt(x)).tolist() == [7, 3]
