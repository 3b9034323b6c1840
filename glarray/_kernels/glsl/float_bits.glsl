// Floating-point operations on the representation, which no driver can round, flush or fold.

// @routine top_word_f32
// The word that holds the sign and the exponent.
uint top_word_f32(float x) { return floatBitsToUint(x); }

// @routine top_word_f64
uint top_word_f64(double x) { return unpackDouble2x32(x).y; }

// @routine with_top_word_f32
float with_top_word_f32(float x, uint word) { return uintBitsToFloat(word); }

// @routine with_top_word_f64
double with_top_word_f64(double x, uint word) {
    return packDouble2x32(uvec2(unpackDouble2x32(x).x, word));
}

// @routine opaque_$t for f32 f64
// @needs top_word_$t with_top_word_$t
// The same value, hidden from the compiler, which folds `x * 0.0` and `x + 0.0` despite `precise`.
$T opaque_$t($T x) { return with_top_word_$t(x, top_word_$t(x) ^ OPAQUE_ZERO); }

// @routine signbit_$t for f32 f64
// @needs top_word_$t
bool signbit_$t($T x) { return int(top_word_$t(x)) < 0; }

// @routine abs_$t for f32 f64
// @needs top_word_$t with_top_word_$t
$T abs_$t($T x) { return with_top_word_$t(x, top_word_$t(x) & 0x7FFFFFFFu); }

// @routine negative_$t for f32 f64
// @needs top_word_$t with_top_word_$t
$T negative_$t($T x) { return with_top_word_$t(x, top_word_$t(x) ^ 0x80000000u); }

// @routine copysign_$t for f32 f64
// @needs top_word_$t with_top_word_$t
$T copysign_$t($T a, $T b) {
    return with_top_word_$t(a, top_word_$t(a) & 0x7FFFFFFFu | top_word_$t(b) & 0x80000000u);
}

// @routine isinf_$t for f32 f64
bool isinf_$t($T x) { precise bool result = isinf(x); return result; }

// @routine isfinite_f32
bool isfinite_f32(float x) { return (floatBitsToUint(x) & 0x7F800000u) != 0x7F800000u; }

// @routine isfinite_f64
bool isfinite_f64(double x) { return (unpackDouble2x32(x).y & 0x7FF00000u) != 0x7FF00000u; }
