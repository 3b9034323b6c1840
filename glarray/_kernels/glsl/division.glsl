// Correctly rounded quotients and square roots, and exact remainders, on drivers whose own are not.
//
// All that is asked of the built-in division and inversesqrt is a relative error below 2^-20, which
// is over three times what GLSL allows them.

// @routine residual_$t for f32 f64
// @needs float_format_$t
// a - b * c with one rounding, where the product is close to `a` and nothing under- or overflows.
$T residual_$t($T a, $T b, $T c) {
#if FUSED_FMA_$t
    precise $T result = fma(-b, c, a);
#else
    // Dekker's product: the factors are split into halves whose products are exact.
    const $T SPLITTER = $T((1 << FRACTION_BITS_$t / 2 + 1) + 1);
    precise $T b_spread = b * SPLITTER, b_high = b_spread - (b_spread - b), b_low = b - b_high;
    precise $T c_spread = c * SPLITTER, c_high = c_spread - (c_spread - c), c_low = c - c_high;
    precise $T product = b * c;
    precise $T error = b_high * c_high - product + b_high * c_low + b_low * c_high + b_low * c_low;
    precise $T result = a - product - error;
#endif
    return result;
}

// @routine rounds_surely_$t for f32 f64
// Ziv's test. The true value is `estimate + residual * s` for some s within a relative 2^-18 of
// `slope * factor`. If both ends of that range round alike, so does the true value. They differ for
// a few inputs in a million, and whenever there is a NaN. The fma must be fused.
bool rounds_surely_$t($T estimate, $T residual, $T slope, $T factor, out $T rounded) {
    const $T SLACK = 1.0$F / 262144.0$F;
    precise $T gentle = slope * (factor - factor * SLACK);
    precise $T steep = slope * (factor + factor * SLACK);
    precise $T near = fma(residual, gentle, estimate), far = fma(residual, steep, estimate);
    rounded = near;
    return near == far;
}

// @routine residual_is_normal_$t for f32 f64
// @needs binade_$t float_format_$t
// Whether the last place of a double-length product of this size is a normal number.
bool residual_is_normal_$t($T x) {
    precise bool result = abs(x) >= binade_$t(2 * FRACTION_BITS_$t + 4 - EXPONENT_BIAS_$t);
    return result;
}

// @routine divide_significands_$t for f32 f64
// @needs binade_$t float_format_$t residual_$t from_significand_$t
// top / bottom * 2^exponent, for two numbers in [1, 2).
$T divide_significands_$t($T top, $T bottom, int exponent) {
    precise bool below_one = top < bottom;
    precise $T dividend = below_one ? top + top : top, reciprocal = 1.0$F / bottom;
    exponent -= int(below_one);
    precise $T quotient = dividend * reciprocal;
    // Each round of Newton's method adds at least nineteen bits.
    for (int bits = 19; bits < FRACTION_BITS_$t; bits += 19) {
        quotient += residual_$t(dividend, bottom, quotient) * reciprocal;
    }
    // A subnormal result has fewer places. Rounding to them here leaves the last scaling exact.
    int lost = clamp(1 - EXPONENT_BIAS_$t - exponent, 0, FRACTION_BITS_$t + 3);
    precise $T shifter = lost > 0 ? binade_$t(lost) : 0.0$F;
    quotient = (quotient + shifter) - shifter;
    // The quotient is now less than one step off, so its residual is exact and settles the matter.
    precise $T spacing = binade_$t(lost - FRACTION_BITS_$t), limit = 0.5$F * spacing * bottom;
    precise $T excess = residual_$t(dividend, bottom, quotient);
    quotient += excess > limit ? spacing : excess < -limit ? -spacing : 0.0$F;
    return from_significand_$t(quotient, exponent);
}

// @routine divide_$t for f32 f64
// @needs rounds_surely_$t residual_is_normal_$t divide_significands_$t to_significand_$t
// @needs abs_$t isfinite_$t opaque_$t top_word_$t with_top_word_$t
$T divide_$t($T a, $T b) {
#if EXACT_DIVIDE_$t
    precise $T result = a / b;
    return result;
#else
#if FUSED_FMA_$t
    precise $T reciprocal = 1.0$F / b, estimate = a * reciprocal, rounded;
    precise $T excess = fma(-b, estimate, a);
    bool sure = rounds_surely_$t(estimate, excess, reciprocal, 1.0$F, rounded);
    if (sure && residual_is_normal_$t(a) && residual_is_normal_$t(estimate)) return rounded;
#endif
    precise bool plain_a = isfinite_$t(a) && a != 0.0$F, plain_b = isfinite_$t(b) && b != 0.0$F;
    precise $T size;
    if (plain_a && plain_b) {
        int above, below;
        precise $T top = to_significand_$t(a, above), bottom = to_significand_$t(b, below);
        size = divide_significands_$t(top, bottom, above - below);
    } else {
        // Beside a zero, an infinity or a NaN, every other number acts as 1 does.
        size = opaque_$t(plain_a ? 1.0$F : a) / opaque_$t(plain_b ? 1.0$F : b);
    }
    uint sign_bit = (top_word_$t(a) ^ top_word_$t(b)) & 0x80000000u;
    return with_top_word_$t(size, top_word_$t(abs_$t(size)) | sign_bit);
#endif
}

// @routine reciprocal_$t for f32 f64
// @needs divide_$t opaque_$t
// Compilers take a literal 1.0 / x for a reciprocal that they may approximate or cancel.
$T reciprocal_$t($T x) { return divide_$t(opaque_$t(1.0$F), x); }

// @routine sqrt_normalized_$t for f32 f64
// @needs binade_$t float_format_$t residual_$t
// The root of a number in [1, 4).
$T sqrt_normalized_$t($T x) {
    precise $T reciprocal = inversesqrt(x), root = x * reciprocal, slope = 0.5$F * reciprocal;
    for (int bits = 19; bits < FRACTION_BITS_$t; bits += 19) {
        root += residual_$t(x, root, root) * slope;
    }
    // Tuckerman's test: a root is the nearest if root (root - step) < x <= root (root + step).
    precise $T spacing = binade_$t(-FRACTION_BITS_$t), limit = root * spacing;
    precise $T excess = residual_$t(x, root, root);
    root += excess > limit ? spacing : excess <= -limit ? -spacing : 0.0$F;
    return root;
}

// @routine sqrt_$t for f32 f64
// @needs rounds_surely_$t residual_is_normal_$t sqrt_normalized_$t to_significand_$t
// @needs binade_$t copysign_$t isfinite_$t undefined_$t
$T sqrt_$t($T x) {
#if !EXACT_SQRT_$t
#if FUSED_FMA_$t
    precise $T reciprocal = inversesqrt(x), estimate = x * reciprocal, rounded;
    precise $T excess = fma(-estimate, estimate, x);
    bool sure = rounds_surely_$t(estimate, excess, reciprocal, 0.5$F, rounded);
    if (sure && residual_is_normal_$t(x)) return rounded;
#endif
    precise bool plain = isfinite_$t(x) && x > 0.0$F;
    if (plain) {
        int exponent;
        precise $T significand = to_significand_$t(x, exponent);
        precise $T normalized = significand * binade_$t(exponent & 1);
        precise $T root = sqrt_normalized_$t(normalized) * binade_$t(exponent >> 1);
        return root;
    }
    precise $T result = x == 0.0$F ? copysign_$t(0.0$F, x) : x > 0.0$F ? x : undefined_$t();
#else
    precise $T result = sqrt(x);
#endif
    return result;
}

// @routine modulo_significands_$t for f32 f64
// @needs binade_$t residual_$t
// top * 2^gap modulo bottom, exactly, for two numbers in [1, 2). Each round takes sixteen bits of
// the quotient, so the widest gap between doubles takes 132.
$T modulo_significands_$t($T top, $T bottom, int gap) {
    precise $T reciprocal = 1.0$F / bottom, rest = top;
    do {
        rest *= binade_$t(min(gap, 16));
        // Any multiple near the nearest leaves less than `bottom`, of either sign, and no rounding.
        precise $T multiple = floor(rest * reciprocal + 0.5$F);
        rest = residual_$t(rest, bottom, multiple);
        gap -= 16;
    } while (gap > 0);
    rest = rest < 0.0$F ? rest + bottom : rest;
    return rest;
}

// @routine remainder_$t for f32 f64
// @needs modulo_significands_$t to_significand_$t from_significand_$t
// @needs abs_$t copysign_$t isfinite_$t signbit_$t undefined_$t
$T remainder_$t($T a, $T b) {
    bool opposed = signbit_$t(a) != signbit_$t(b);
    precise $T x = abs_$t(a), y = abs_$t(b), size = undefined_$t();
    precise bool smaller = x < y, divisible = isfinite_$t(a) && y > 0.0$F;
    if (smaller) {
        size = opposed && x != 0.0$F ? y - x : x;
    } else if (divisible) {
        int above, below;
        precise $T top = to_significand_$t(a, above), bottom = to_significand_$t(b, below);
        precise $T rest = modulo_significands_$t(top, bottom, above - below);
        rest = opposed && rest != 0.0$F ? bottom - rest : rest;
        size = from_significand_$t(rest, below);
    }
    return copysign_$t(size, b);
}

// @routine floor_divide_$t for f32 f64
// @needs modulo_significands_$t to_significand_$t from_significand_$t
// @needs divide_$t floor_$t isfinite_$t opaque_$t signbit_$t undefined_$t with_top_word_$t
// Rounds where NumPy does: (a - fmod(a, b)) / b, less one if the signs call for it, made whole.
$T floor_divide_$t($T a, $T b) {
    bool opposed = signbit_$t(a) != signbit_$t(b);
    precise $T unit = opposed ? -1.0$F : 1.0$F, result = undefined_$t();
    precise bool smaller = abs(a) < abs(b), divisible = isfinite_$t(a) && abs(b) > 0.0$F;
    if (smaller) {
        result = opposed && a != 0.0$F ? unit : with_top_word_$t(0.0$F, uint(opposed) << 31);
    } else if (divisible) {
        int above, below;
        precise $T top = to_significand_$t(a, above), bottom = to_significand_$t(b, below);
        precise $T rest = modulo_significands_$t(top, bottom, above - below);
        // All are halved, so that the dividend overflows only if the quotient does.
        precise $T dividend = from_significand_$t(top, above - below - 1) - 0.5$F * rest;
        precise $T quotient = divide_$t(dividend, 0.5$F * bottom) * unit;
        quotient = opposed && rest != 0.0$F ? quotient - 1.0$F : quotient;
        precise $T whole = floor_$t(quotient);
        result = quotient - whole > 0.5$F ? whole + 1.0$F : whole;
    } else if (b == 0.0$F) {
        result = a / b;
    }
    return opaque_$t(result);
}
