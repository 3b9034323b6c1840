// Floating-point operations that have one right answer.

// @routine add_$t for f32 f64 c64 c128
$T add_$t($T a, $T b) { precise $T result = a + b; return result; }

// @routine subtract_$t for f32 f64 c64 c128
$T subtract_$t($T a, $T b) { precise $T result = a - b; return result; }

// @routine multiply_$t for f32 f64
$T multiply_$t($T a, $T b) { precise $T result = a * b; return result; }

// @routine square_$t for i32 u32 i64 u64 f32 f64 c64 c128
// @needs multiply_$t
$T square_$t($T x) { return multiply_$t(x, x); }

// @routine divide_$t for f32 f64
$T divide_$t($T a, $T b) { precise $T result = a / b; return result; }

// @routine sqrt_$t for f32 f64
$T sqrt_$t($T x) { precise $T result = sqrt(x); return result; }
