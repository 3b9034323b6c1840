// Real powers, the cube root, and the length of a vector.

// @routine pow_$t for f32 f64
// @needs log_as_pair_$t exp_of_pair_$t pair_product_$t non_finite_$t
// @needs copysign_$t trunc_$t undefined_$t
$T pow_$t($T x, $T y) {
    // Past this bound, any base but one overflows or underflows.
    precise $T bounded = clamp(y, -1e20$F, 1e20$F), base = abs(x);
    precise Pair_$t exponent = pair_product_$t(log_as_pair_$t(base), Pair_$t(bounded, 0.0$F));
    precise $T result = exp_of_pair_$t(exponent);

    precise bool zero = base == 0.0$F, extreme = zero || base == INFINITE_$t;
    precise bool inverted = y < 0.0$F;
    if (extreme) result = zero == inverted ? INFINITE_$t : 0.0$F;

    precise $T halved = 0.5$F * y;
    precise bool whole = trunc_$t(y) == y;
    precise bool odd = whole && trunc_$t(halved) != halved;
    if (odd) result = copysign_$t(result, x);

    precise bool undefined = isnan(x) || isnan(y) || (x < 0.0$F && !whole && !extreme);
    precise bool one = x == 1.0$F || y == 0.0$F;
    return one ? 1.0$F : undefined ? undefined_$t() : result;
}

// @routine cbrt_$t for f32 f64
// @needs binade_$t copysign_$t float_format_$t full_product_$t is_ordinary_$t residual_$t
// @needs to_significand_$t
$T cbrt_$t($T x) {
    int exponent;
    precise $T significand = to_significand_$t(x, exponent);
    // Rounded down, by way of a positive dividend.
    int third = (exponent + 3 * EXPONENT_BIAS_$t) / 3 - EXPONENT_BIAS_$t;
    precise $T cube = significand * binade_$t(exponent - 3 * third);
    // The built-in is only a first guess. Each round of Newton's method doubles its good bits.
    precise $T root = $T(pow(float(cube), 1.0 / 3.0));
    for (int bits = 14; bits < FRACTION_BITS_$t + 8; bits *= 2) {
        precise Pair_$t square = full_product_$t(root, root);
        root += (residual_$t(cube, square.x, root) - square.y * root) / (3.0$F * square.x);
    }
    root *= binade_$t(third);
    return is_ordinary_$t(x) ? copysign_$t(root, x) : x;
}

// @routine hypot_$t for f32 f64
// @needs exponent_of_$t binade_$t float_format_$t non_finite_$t sqrt_$t
$T hypot_$t($T a, $T b) {
    // Scaled to near one, the larger square can neither overflow nor underflow.
    int larger = max(exponent_of_$t(a), exponent_of_$t(b));
    int k = clamp(larger, 1 - EXPONENT_BIAS_$t, EXPONENT_BIAS_$t - 1);
    precise $T x = a * binade_$t(-k), y = b * binade_$t(-k);
    precise $T squares = x * x + y * y;
    precise $T result = sqrt_$t(squares) * binade_$t(k);
    precise bool infinite = abs(a) == INFINITE_$t || abs(b) == INFINITE_$t;
    return infinite ? INFINITE_$t : result;
}
