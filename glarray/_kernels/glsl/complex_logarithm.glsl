// Complex logarithms and powers, and the inverse hyperbolic and circular functions.

// @routine norm_plus_$t for c64 c128
// @needs full_product_$r full_sum_$r
// x^2 + y^2 + c, accurate however much of it cancels, since every rounding error is carried along.
$R norm_plus_$t($T z, $R c) {
    precise $T xx = full_product_$r(z.x, z.x), yy = full_product_$r(z.y, z.y);
    precise $T partial = full_sum_$r(xx.x, c), total = full_sum_$r(partial.x, yy.x);
    precise $T of_squares = full_sum_$r(xx.y, yy.y), of_sums = full_sum_$r(partial.y, total.y);
    precise $T error = full_sum_$r(of_squares.x, of_sums.x);
    precise $R result = (total.x + error.x) + (error.y + (of_squares.y + of_sums.y));
    return result;
}

// @routine log_shifted_$t for c64 c128
// @needs abs_$t atan2_$r LN_2_$r log_$r log1p_$r norm_plus_$t parts_below_$t safe_scale_$t
// log(1 + z) if `shifted`, and otherwise log(z).
$T log_shifted_$t($T z, bool shifted) {
    const $R LN2 = LN_2_$r.x + LN_2_$r.y;
    precise $T w = shifted ? $T(1.0$F + z.x, z.y) : z;
    precise $R real;
    if (parts_below_$t(w, 1e9$F) && !parts_below_$t(w, 0.5$F)) {
        precise $R excess = norm_plus_$t(z, shifted ? 2.0$F * z.x : -1.0$F);
        real = 0.5$F * log1p_$r(excess);
    } else {
        precise $R scale = safe_scale_$t(w);
        precise $T scaled = w * scale;
        real = log_$r(abs_$t(scaled));
        if (scale != 1.0$F) real += scale < 1.0$F ? 4.0$F * LN2 : -54.0$F * LN2;
    }
    return $T(real, atan2_$r(w.y, w.x));
}

// @routine log_$t for c64 c128
// @needs log_shifted_$t
$T log_$t($T z) { return log_shifted_$t(z, false); }

// @routine log1p_$t for c64 c128
// @needs log_shifted_$t
$T log1p_$t($T z) { return log_shifted_$t(z, true); }

// @routine log2_$t for c64 c128
// @needs log_$t LOG2_E_$r
$T log2_$t($T z) { precise $T result = log_$t(z) * LOG2_E_$r.x; return result; }

// @routine log10_$t for c64 c128
// @needs log_$t LOG10_E_$r
$T log10_$t($T z) { precise $T result = log_$t(z) * LOG10_E_$r.x; return result; }

// @routine whole_power_$t for c64 c128
// @needs multiply_$t opaque_$r
// z^|n|, with NumPy's products in NumPy's order: it starts from 1 unless n is 1, 2 or 3.
$T whole_power_$t($T z, int n) {
    precise $T power = z, result = $T(1, opaque_$r(0.0$F));
    bool started = n < 0 || n > 3;
    for (int bits = abs(n); bits != 0; bits >>= 1) {
        if ((bits & 1) != 0) {
            result = started ? multiply_$t(result, power) : power;
            started = true;
        }
        power = multiply_$t(power, power);
    }
    return result;
}

// @routine direction_of_infinity_$t for c64 c128
// @needs copysign_parts_$t isinf_$r isinf_$t
// A finite stand-in for z in a product: infinite parts become 1, and NaN or negligible ones 0.
$T direction_of_infinity_$t($T z) {
    precise $T known = $T(isnan(z.x) ? 0.0$F : z.x, isnan(z.y) ? 0.0$F : z.y);
    return copysign_parts_$t(isinf_$t(z) ? $T(isinf_$r(z.x), isinf_$r(z.y)) : known, z);
}

// @routine pow_$t for c64 c128
// @needs abs_$r direction_of_infinity_$t divide_$t exp_$t isfinite_$t isinf_$t log_$t
// @needs multiply_$t non_finite_$r opaque_$r parts_below_$t safe_range_$t trunc_$r whole_power_$t
// @needs undefined_$r
$T pow_$t($T a, $T b) {
    precise $R zero = opaque_$r(0.0$F);
    precise bool to_zero = b == $T(0), of_zero = a == $T(0), positive = b.x > 0.0$F;
    if (to_zero) return $T(1, zero);
    if (of_zero) return $T(positive ? zero : undefined_$r());

    precise bool whole = b.y == 0.0$F && abs_$r(b.x) < 100.0$F && b.x == trunc_$r(b.x);
    if (whole) {
        precise $T power = whole_power_$t(a, int(b.x));
        if (positive) return power;
        // A power that left the range has lost what its reciprocal needs; the logarithm has not.
        bool lost = !isfinite_$t(power) || parts_below_$t(power, SMALLEST_NORMAL_$t);
        if (!lost || !isfinite_$t(a)) return divide_$t($T(1, zero), power);
    }

    precise $T logarithm = log_$t(a), exponent = multiply_$t(b, logarithm);
    // As in C, a product with an infinite factor is infinite, even where its formula gives NaN.
    if (isnan(exponent.x) && isnan(exponent.y) && (isinf_$t(b) || isinf_$t(logarithm))) {
        exponent = multiply_$t(direction_of_infinity_$t(b), direction_of_infinity_$t(logarithm));
        exponent *= INFINITE_$r;
    }
    return exp_$t(exponent);
}

// @routine arcsine_parts_$t for c64 c128
// @needs asinh_$r first_quadrant_$t isinf_$r isinf_$t LN_2_$r parts_below_$t safe_range_$t
// @needs sqrt_$t
// (d, h) such that asin(|x| + i|y|) is atan2(|x|, d) + ih. Both are Kahan's sums of products of
// sqrt(1 - z) and sqrt(1 + z), whose terms are all positive in this quadrant.
$T arcsine_parts_$t($T z) {
    const $R LN16 = 4.0$F * (LN_2_$r.x + LN_2_$r.y);
    precise $T w = first_quadrant_$t(z);
    precise bool unknown_height = w.x == 0.0$F && isnan(w.y);
    if (parts_below_$t(w, 1e-9$F) || unknown_height) return $T(1, w.y);
    if (isinf_$t(w)) return $T(w.y, isinf_$r(w.x) ? w.x : w.y);

    bool huge = !parts_below_$t(w, SAFE_HIGH_$t);
    precise $T scaled = huge ? w * 0.0625$F : w;
    precise $T a = sqrt_$t($T(1.0$F - scaled.x, scaled.y));
    precise $T b = sqrt_$t($T(1.0$F + scaled.x, scaled.y));
    precise $R adjacent = a.x * b.x + a.y * b.y, rise = a.x * b.y + a.y * b.x;
    precise $R height = asinh_$r(rise), unscaled = height + LN16;
    return huge && !isnan(height) ? $T(w.y, unscaled) : $T(adjacent, height);
}

// @routine asin_$t for c64 c128
// @needs arcsine_parts_$t atan2_$r copysign_$r
$T asin_$t($T z) {
    precise $T parts = arcsine_parts_$t(z);
    return $T(atan2_$r(z.x, parts.x), copysign_$r(parts.y, z.y));
}

// @routine acos_$t for c64 c128
// @needs arcsine_parts_$t atan2_$r conj_$t copysign_$r
$T acos_$t($T z) {
    precise $T parts = arcsine_parts_$t(z);
    return conj_$t($T(atan2_$r(parts.x, z.x), copysign_$r(parts.y, z.y)));
}

// @routine asinh_$t for c64 c128
// @needs asin_$t
$T asinh_$t($T z) { return asin_$t(z.yx).yx; }

// @routine acosh_$t for c64 c128
// @needs abs_$r acos_$t copysign_$r
$T acosh_$t($T z) {
    precise $T angle = acos_$t(z);
    return $T(abs_$r(angle.y), copysign_$r(angle.x, z.y));
}

// @routine atanh_$t for c64 c128
// @needs atan2_$r copysign_parts_$t divide_$r first_quadrant_$t isinf_$t log_$r log1p_$r
// @needs LN_2_$r negative_$r norm_plus_$t parts_below_$t QUARTER_TURN_$r reciprocal_$t
// log((1 + z) / (1 - z)) / 2, except where the squares in it would overflow or underflow.
$T atanh_$t($T z) {
    const $R HALF_PI = QUARTER_TURN_$r.x, LN2 = LN_2_$r.x + LN_2_$r.y;
    precise $T w = first_quadrant_$t(z), result;
    precise bool at_branch_point = w.x == 1.0$F && w.y < 1e-17$F;
    if (at_branch_point) {
        result = 0.5$F * $T(LN2 - log_$r(w.y), w.y == 0.0$F ? w.y : HALF_PI);
    } else if (parts_below_$t(w, 1e17$F)) {
        precise $R gap = 1.0$F - w.x, ratio = divide_$r(4.0$F * w.x, gap * gap + w.y * w.y);
        precise $R angle = atan2_$r(2.0$F * w.y, negative_$r(norm_plus_$t(w, -1.0$F)));
        result = $T(0.25$F * log1p_$r(ratio), 0.5$F * angle);
    } else {
        precise bool imaginary = isinf_$t(w) || w.x == 0.0$F;
        precise $R real = imaginary ? 0.0$F : reciprocal_$t(w).x;
        result = $T(real, isnan(w.y) ? w.y : isnan(real) ? real : HALF_PI);
    }
    return copysign_parts_$t(result, z);
}

// @routine atan_$t for c64 c128
// @needs atanh_$t
$T atan_$t($T z) { return atanh_$t(z.yx).yx; }
