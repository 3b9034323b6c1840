// What the transcendental routines are built from: a float's fields, and arithmetic at twice
// its precision.

// @routine EPSILON_$t for f32 f64
// @needs float_format_$t
const $T EPSILON_$t = 1.0$F / $T(1 << FRACTION_BITS_$t / 2) / $T(1 << (FRACTION_BITS_$t + 1) / 2);

// @routine non_finite_$t for f32 f64
// @needs binade_$t float_format_$t
// Made at run time, since a compiler may assume that its constants are finite.
#define INFINITE_$t binade_$t(EXPONENT_BIAS_$t + 1 + int(OPAQUE_ZERO))

// @routine exponent_of_$t for f32 f64
// @needs float_format_$t top_word_$t
// The exponent field, without its bias.
int exponent_of_$t($T x) {
    return int((top_word_$t(x) & 0x7FFFFFFFu) >> TOP_FRACTION_BITS_$t) - EXPONENT_BIAS_$t;
}

// @routine add_to_exponent_$t for f32 f64
// @needs float_format_$t top_word_$t with_top_word_$t
// x * 2^k, where both x and the result are normal.
$T add_to_exponent_$t($T x, int k) {
    return with_top_word_$t(x, top_word_$t(x) + uint(k << TOP_FRACTION_BITS_$t));
}

// @routine bottom_word_f32
uint bottom_word_f32(float x) { return floatBitsToUint(x); }

// @routine bottom_word_f64
uint bottom_word_f64(double x) { return unpackDouble2x32(x).x; }

// @routine nearest_multiple_$t for f32 f64
// @needs EPSILON_$t bottom_word_$t
// x * inverse_step rounded to an integer, as a float and as an int. The sum below has no room
// for a fraction, and holds the integer in its lowest bits.
$T nearest_multiple_$t($T x, $T inverse_step, out int count) {
    const $T shifter = 1.5$F / EPSILON_$t;
    precise $T shifted = fma(x, inverse_step, shifter);
    precise $T multiple = shifted - shifter;
    count = int(bottom_word_$t(shifted) - bottom_word_$t(shifter));
    return multiple;
}

// @routine Pair_f32
// A pair stands for the sum of its components, of which y is much the smaller.
#define Pair_f32 vec2

// @routine Pair_f64
#define Pair_f64 dvec2

// @routine ordered_sum_$t for f32 f64
// @needs Pair_$t
// a + b exactly, where a is zero or at least as large as b.
Pair_$t ordered_sum_$t($T a, $T b) {
    precise $T sum = a + b;
    precise $T error = b - (sum - a);
    return Pair_$t(sum, error);
}

// @routine full_sum_$t for f32 f64
// @needs Pair_$t
// a + b exactly.
Pair_$t full_sum_$t($T a, $T b) {
    precise $T sum = a + b;
    precise $T from_b = sum - a;
    precise $T error = (a - (sum - from_b)) + (b - from_b);
    return Pair_$t(sum, error);
}

// @routine full_product_$t for f32 f64
// @needs Pair_$t residual_$t
// a * b exactly, for factors that are far from overflow.
Pair_$t full_product_$t($T a, $T b) {
    precise $T product = a * b;
    precise $T error = -residual_$t(product, a, b);
    return Pair_$t(product, error);
}

// @routine pair_sum_$t for f32 f64
// @needs full_sum_$t
Pair_$t pair_sum_$t(Pair_$t a, Pair_$t b) {
    precise Pair_$t sum = full_sum_$t(a.x, b.x);
    sum.y += a.y + b.y;
    return sum;
}

// @routine pair_product_$t for f32 f64
// @needs full_product_$t
Pair_$t pair_product_$t(Pair_$t a, Pair_$t b) {
    precise Pair_$t product = full_product_$t(a.x, b.x);
    product.y = fma(a.x, b.y, fma(a.y, b.x, product.y));
    return product;
}

// @routine pair_quotient_$t for f32 f64
// @needs ordered_sum_$t residual_$t
// The second step also makes up for a driver's inexact division.
Pair_$t pair_quotient_$t($T a, Pair_$t b) {
    precise $T inverse = 1.0$F / b.x;
    precise $T estimate = a * inverse;
    precise $T residual = residual_$t(a, estimate, b.x);
    precise $T correction = fma(-estimate, b.y, residual) * inverse;
    return ordered_sum_$t(estimate, correction);
}
