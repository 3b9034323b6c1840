// Hyperbolic functions and their inverses.

// @routine mean_of_exps_$t for f32 f64
// @needs reduce_by_ln_2_$t exp_curvature_$t binade_$t float_format_$t
// (exp|x| + weight * exp(-|x|)) / 2 for a weight of 1 or -1. Both share one reduction, so there
// is no division, and the terms that cancel are exact.
$T mean_of_exps_$t($T x, $T weight) {
    const $T overflowing = ($T(EXPONENT_BIAS_$t) + 2.4$F) * 0.6931$F;
    int k;
    precise Pair_$t parts = reduce_by_ln_2_$t(min(abs(x), overflowing), k);
    precise $T r = parts.x + parts.y;
    // Half of the result, since 2^(k - 1) itself may overflow.
    precise $T rising = binade_$t(k - 2), falling = weight * binade_$t(-min(k, 64) - 2);
    precise $T slope = rising - falling;
    precise $T linear = fma(slope, parts.x, rising + falling);
    precise $T curved = fma(rising, exp_curvature_$t(r), falling * exp_curvature_$t(-r));
    precise $T result = 2.0$F * (linear + fma(slope, parts.y, curved));
    return result;
}

// @routine sinh_$t for f32 f64
// @needs mean_of_exps_$t copysign_$t EPSILON_$t
$T sinh_$t($T x) {
    precise bool differs_from_x = abs(x) > EPSILON_$t;
    return differs_from_x ? copysign_$t(mean_of_exps_$t(x, -1.0$F), x) : x;
}

// @routine cosh_$t for f32 f64
// @needs mean_of_exps_$t isnan_$t
$T cosh_$t($T x) { return isnan_$t(x) ? x : mean_of_exps_$t(x, 1.0$F); }

// @routine tanh_$t for f32 f64
// @needs exp_$t tanh_series_$t copysign_$t
$T tanh_$t($T x) {
    precise $T z = x * x, doubled = 2.0$F * min(abs(x), 20.0$F);
    precise $T near_zero = fma(x * z, tanh_series_$t(z), x);
    precise $T near_one = 1.0$F - 2.0$F / (exp_$t(doubled) + 1.0$F);
    precise bool far = abs(x) > 0.625$F;
    return copysign_$t(far ? near_one : near_zero, x);
}

// @routine log1p_or_log_twice_$t for f32 f64
// @needs log1p_$t LN_2_$t
// log1p(excess), or log(2 x) if x is so large that the excess may have overflowed.
$T log1p_or_log_twice_$t($T excess, $T x) {
    precise bool large = x > 1e9$F;
    precise $T below_x = x - 1.0$F;
    precise $T result = log1p_$t(large ? below_x : excess);
    result = large ? result + (LN_2_$t.x + LN_2_$t.y) : result;
    return result;
}

// @routine asinh_$t for f32 f64
// @needs log1p_or_log_twice_$t copysign_$t
// The quotient is a small part of the result, so the driver's own division and root will do.
$T asinh_$t($T x) {
    precise $T square = x * x;
    precise $T excess = abs(x) + square / (1.0$F + sqrt(1.0$F + square));
    return copysign_$t(log1p_or_log_twice_$t(excess, abs(x)), x);
}

// @routine acosh_$t for f32 f64
// @needs log1p_or_log_twice_$t sqrt_$t undefined_$t
$T acosh_$t($T x) {
    precise $T above_one = x - 1.0$F;
    precise $T square = fma(above_one, above_one, 2.0$F * above_one);
    precise $T excess = above_one + sqrt_$t(square);
    precise bool in_domain = x >= 1.0$F;
    return in_domain ? log1p_or_log_twice_$t(excess, x) : undefined_$t();
}

// @routine atanh_$t for f32 f64
// @needs log1p_$t non_finite_$t copysign_$t undefined_$t
$T atanh_$t($T x) {
    precise $T excess = 2.0$F * (abs(x) + x * x / (1.0$F - abs(x)));
    precise $T result = 0.5$F * log1p_$t(excess);
    precise bool inside = abs(x) < 1.0$F, pole = abs(x) == 1.0$F;
    return copysign_$t(inside ? result : pole ? INFINITE_$t : undefined_$t(), x);
}
