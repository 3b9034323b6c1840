// The complex exponential, and the hyperbolic and circular functions that are made of it.

// @routine cis_$t for c64 c128
// @needs reduce_angle_$r sine_of_reduced_$r
// The cosine and the sine, which share one reduction.
$T cis_$t($R angle) {
    int quarters;
    precise $R rest = reduce_angle_$r(angle, quarters).x, sine = sine_of_reduced_$r(rest, quarters);
    precise bool zero = angle == 0.0$F;
    return $T(sine_of_reduced_$r(rest, quarters + 1), zero ? angle : sine);
}

// @routine growth_step_c64
// Up to the limit e^x is finite. The factor is e^step.
const float GROWTH_LIMIT_c64 = 88.0, GROWTH_STEP_c64 = 64.0, GROWTH_FACTOR_c64 = 6.235149081e27;

// @routine growth_step_c128
const double GROWTH_LIMIT_c128 = 709.0lf, GROWTH_STEP_c128 = 512.0lf;
const double GROWTH_FACTOR_c128 = 2.2844135865397566404e222lf;

// @routine defer_growth_$t for c64 c128
// @needs growth_step_$t
// e^x can overflow where its product with a sine does not. This takes a step off such an x, and
// gives the factor to apply afterwards. Two steps are enough for the smallest sine.
$R defer_growth_$t(inout $R x) {
    precise bool large = x > GROWTH_LIMIT_$t;
    precise $R rest = x - GROWTH_STEP_$t;
    if (large) x = rest;
    return large ? GROWTH_FACTOR_$t : 1.0$F;
}

// @routine exp_along_$t for c64 c128
// @needs copysign_$r defer_growth_$t exp_$r isfinite_$r isinf_$r
// exp(z), given cis(z.y).
$T exp_along_$t($T z, $T direction) {
    precise $R x = z.x, first = defer_growth_$t(x), second = defer_growth_$t(x), size = exp_$r(x);
    precise $T result = direction * size * first * second;
    precise bool on_axis = z.y == 0.0$F, vanishes = z.x < 0.0$F;
    if (isinf_$r(z.x) && !isfinite_$r(z.y)) {
        result = $T(size, vanishes ? copysign_$r(size, z.y) : result.y);
    }
    return $T(result.x, on_axis ? z.y : result.y);
}

// @routine exp_$t for c64 c128
// @needs cis_$t exp_along_$t
$T exp_$t($T z) { return exp_along_$t(z, cis_$t(z.y)); }

// @routine exp2_$t for c64 c128
// @needs exp_$t LN_2_$r
$T exp2_$t($T z) {
    precise $T natural = z * (LN_2_$r.x + LN_2_$r.y);
    return exp_$t(natural);
}

// @routine expm1_$t for c64 c128
// @needs abs_$r cis_$t divide_$r exp_along_$t expm1_$r opaque_$r
$T expm1_$t($T z) {
    precise $T direction = cis_$t(z.y), power = exp_along_$t(z, direction);
    precise $R cosine = direction.x, sine = direction.y, real = power.x - 1.0$F;
    precise bool near_one = abs_$r(z.x) < 1.0$F && cosine > 0.5$F;
    if (near_one) {
        precise $R versine = divide_$r(sine * sine, 1.0$F + cosine);
        // The standard has the real part of expm1(-0) positive.
        real = expm1_$r(z.x) * cosine - versine + opaque_$r(0.0$F);
    }
    return $T(real, power.y);
}

// @routine hyperbolic_$t for c64 c128
// @needs abs_$r cis_$t copysign_$r cosh_$r defer_growth_$t isfinite_$r isinf_$r sinh_$r
// sinh(z) if `odd`, and otherwise cosh(z).
$T hyperbolic_$t($T z, bool odd) {
    precise $R x = abs_$r(z.x), first = defer_growth_$t(x), second = defer_growth_$t(x);
    precise $T sizes = $T(cosh_$r(x), copysign_$r(sinh_$r(x), z.x));
    if (odd) sizes = sizes.yx;
    precise $T result = sizes * cis_$t(z.y) * first * second;
    // A part with a factor of zero is zero, even where the other factor is infinite or NaN.
    precise bool on_real_axis = z.y == 0.0$F, on_imaginary_axis = z.x == 0.0$F;
    if (on_real_axis) result.y = z.y * copysign_$r(1.0$F, odd ? 1.0$F : z.x);
    if (!isfinite_$r(z.y)) {
        if (isinf_$r(z.x)) result.x = x;
        if (on_imaginary_axis) result = odd ? $T(z.x, result.y) : $T(result.x, x);
    }
    return result;
}

// @routine sinh_$t for c64 c128
// @needs hyperbolic_$t
$T sinh_$t($T z) { return hyperbolic_$t(z, true); }

// @routine cosh_$t for c64 c128
// @needs hyperbolic_$t
$T cosh_$t($T z) { return hyperbolic_$t(z, false); }

// @routine tanh_$t for c64 c128
// @needs abs_$r cis_$t copysign_$r divide_$r isinf_$r sinh_$r sqrt_$r
// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels at the poles.
$T tanh_$t($T z) {
    if (isinf_$r(z.x)) return $T(copysign_$r(1.0$F, z.x), copysign_$r(0.0$F, z.y));
    precise $T direction = cis_$t(z.y);
    precise $R rise = sinh_$r(z.x), square = rise * rise;
    precise $T above = $T(rise * sqrt_$r(1.0$F + square), direction.x * direction.y);
    precise $R below = square + direction.x * direction.x;
    precise bool saturated = abs_$r(z.x) > 20.0$F && !isnan(above.y);
    // Divides by sinh x twice, since its square may overflow.
    if (saturated) {
        below = abs_$r(rise);
        above.x = above.y;
    }
    precise $R quotient = divide_$r(above.x, below);
    precise $R imaginary = divide_$r(saturated ? quotient : above.y, below);
    precise $R real = saturated ? copysign_$r(1.0$F, z.x) : quotient;
    precise bool on_real_axis = z.y == 0.0$F, on_imaginary_axis = z.x == 0.0$F;
    return $T(on_imaginary_axis ? z.x : real, on_real_axis ? z.y : imaginary);
}

// @routine sin_$t for c64 c128
// @needs sinh_$t
// For an odd function that commutes with conj, -i f(iz) is f with the parts swapped on both sides.
$T sin_$t($T z) { return sinh_$t(z.yx).yx; }

// @routine cos_$t for c64 c128
// @needs conj_$t cosh_$t
$T cos_$t($T z) { return cosh_$t(conj_$t(z).yx); }

// @routine tan_$t for c64 c128
// @needs tanh_$t
$T tan_$t($T z) { return tanh_$t(z.yx).yx; }
