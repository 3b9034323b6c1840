// The driver's own arithmetic, uncorrected, so that it can be examined.

// @routine probe_$t for f32 f64
$T probe_$t(uint which, $T a, $T b) {
    precise $T quotient = a / b, root = sqrt(a), product = a * b;
    precise $T error = fma(a, b, -product);
    return which == 0u ? quotient : which == 1u ? root : which == 2u ? product : error;
}
