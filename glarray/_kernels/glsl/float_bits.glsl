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

// @routine undefined_$t for f32 f64
// @needs with_top_word_$t
// A NaN, made at run time, since a compiler may assume that its constants are numbers.
$T undefined_$t() { return with_top_word_$t($T(0), 0x7FF80000u | OPAQUE_ZERO); }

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

// @routine neighbour_bits
// @needs add_u64 subtract_u64 less_u64
// The number after `a` towards `b`. All three are aligned to the top of 64 bits, whatever the type.
uvec2 neighbour_bits(uvec2 a, uvec2 b, uvec2 last_place) {
    // With a constant mask LLVM would compare the float with zero, which flushes a subnormal.
    uvec2 sign_bit = uvec2(0u, 0x80000000u | OPAQUE_ZERO);
    if (a == b || ((a | b) & ~sign_bit) == uvec2(0u)) return b;
    if ((a & ~sign_bit) == uvec2(0u)) return b & sign_bit | last_place;
    bool outwards = (a & sign_bit) == (b & sign_bit) && less_u64(a, b);
    return outwards ? add_u64(a, last_place) : subtract_u64(a, last_place);
}

// @routine nextafter_f16
// @needs neighbour_bits decode_f16 encode_f16
float nextafter_f16(float a, float b) {
    uvec2 from = uvec2(0u, encode_f16(a) << 16), to = uvec2(0u, encode_f16(b) << 16);
    float next = decode_f16(neighbour_bits(from, to, uvec2(0u, 0x10000u)).y >> 16);
    precise float result = isnan(a) ? a : isnan(b) ? b : next;
    return result;
}

// @routine nextafter_f32
// @needs neighbour_bits
float nextafter_f32(float a, float b) {
    uvec2 from = uvec2(0u, floatBitsToUint(a)), to = uvec2(0u, floatBitsToUint(b));
    precise uvec2 next = isnan(a) ? from : isnan(b) ? to : neighbour_bits(from, to, uvec2(0u, 1u));
    return uintBitsToFloat(next.y);
}

// @routine nextafter_f64
// @needs neighbour_bits
double nextafter_f64(double a, double b) {
    uvec2 from = unpackDouble2x32(a), to = unpackDouble2x32(b);
    precise uvec2 next = isnan(a) ? from : isnan(b) ? to : neighbour_bits(from, to, uvec2(1u, 0u));
    return packDouble2x32(next);
}

// @routine float_format_f32
const int FRACTION_BITS_f32 = 23, TOP_FRACTION_BITS_f32 = 23, EXPONENT_BIAS_f32 = 127;

// @routine float_format_f64
const int FRACTION_BITS_f64 = 52, TOP_FRACTION_BITS_f64 = 20, EXPONENT_BIAS_f64 = 1023;

// @routine binade_$t for f32 f64
// @needs float_format_$t with_top_word_$t
// 2^exponent, which must be a normal number.
$T binade_$t(int exponent) {
    return with_top_word_$t($T(0), uint(exponent + EXPONENT_BIAS_$t) << TOP_FRACTION_BITS_$t);
}

// @routine to_significand_$t for f32 f64
// @needs float_format_$t abs_$t top_word_$t with_top_word_$t
// Writes the magnitude of a finite, nonzero `x` as a number in [1, 2) times 2^exponent. The
// built-in frexp is wrong for subnormals. No arithmetic is done on one, since a driver that
// flushes it there may still have found it nonzero.
$T to_significand_$t($T x, out int exponent) {
    const uint ONE = 1u << TOP_FRACTION_BITS_$t, UNIT = uint(EXPONENT_BIAS_$t) * ONE;
    precise $T size = abs_$t(x);
    bool subnormal = top_word_$t(size) < ONE;
    size = subnormal ? with_top_word_$t(size, top_word_$t(size) + UNIT) - 1.0$F : size;
    uint word = top_word_$t(size);
    exponent = int(word / ONE) - EXPONENT_BIAS_$t - (subnormal ? EXPONENT_BIAS_$t - 1 : 0);
    return with_top_word_$t(size, word % ONE + UNIT);
}

// @routine from_significand_$t for f32 f64
// @needs float_format_$t binade_$t
// x * 2^exponent, for an `x` near 1 and any exponent. Mesa 22's ldexp is wrong for doubles.
$T from_significand_$t($T x, int exponent) {
    int total = clamp(exponent, 2 - 2 * EXPONENT_BIAS_$t, 2 * EXPONENT_BIAS_$t), first = total >> 1;
    precise $T result = x * binade_$t(first) * binade_$t(total - first);
    return result;
}

// @routine is_ordinary_$t for f32 f64
// @needs isfinite_$t
// Whether `x` has a significand and an exponent.
bool is_ordinary_$t($T x) { precise bool result = isfinite_$t(x) && x != 0.0$F; return result; }

// @routine frexp_fraction_$t for f32 f64
// @needs copysign_$t is_ordinary_$t to_significand_$t
$T frexp_fraction_$t($T x) {
    int exponent;
    precise $T fraction = 0.5$F * to_significand_$t(x, exponent);
    return is_ordinary_$t(x) ? copysign_$t(fraction, x) : x;
}

// @routine frexp_exponent_$t for f32 f64
// @needs is_ordinary_$t to_significand_$t
int frexp_exponent_$t($T x) {
    int exponent;
    to_significand_$t(x, exponent);
    return is_ordinary_$t(x) ? exponent + 1 : 0;
}

// @routine scale_$t for f32 f64
// @needs copysign_$t from_significand_$t is_ordinary_$t to_significand_$t
// ldexp, with the float last, since that argument's type picks the routine.
$T scale_$t(int octaves, $T x) {
    int exponent;
    precise $T significand = to_significand_$t(x, exponent);
    precise $T size = from_significand_$t(significand, exponent + clamp(octaves, -4096, 4096));
    return is_ordinary_$t(x) ? copysign_$t(size, x) : x;
}
