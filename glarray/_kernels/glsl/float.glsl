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

// @routine floor_$t for f32 f64
$T floor_$t($T x) { precise $T result = floor(x); return result; }

// @routine ceil_$t for f32 f64
$T ceil_$t($T x) { precise $T result = ceil(x); return result; }

// @routine trunc_$t for f32 f64
$T trunc_$t($T x) { precise $T result = trunc(x); return result; }

// @routine rint_f32
float rint_f32(float x) { precise float result = roundEven(x); return result; }

// @routine rint_f64
// @needs abs_f64 copysign_f64
// Mesa 22's roundEven is off by one above 2^52. Adding that much leaves no room for a fraction.
double rint_f64(double x) {
    const double WHOLE = 4503599627370496.0lf;
    precise double size = abs_f64(x), rounded = (size + WHOLE) - WHOLE;
    return copysign_f64(size < WHOLE ? rounded : size, x);
}
