// Logarithms. With x = 2^k (1 + f) and 1 + f within a factor of sqrt(2) of one, log(x) is
// k ln 2 + log1p(f). A longer polynomial takes the place of the usual division.

// @routine reduce_for_log_$t for f32 f64
// @needs add_to_exponent_$t float_format_$t top_word_$t binade_$t
// f, exactly, for a positive and finite x.
$T reduce_for_log_$t($T x, out int k) {
    k = 0;
#if KEEPS_SUBNORMALS_$t
    bool subnormal = top_word_$t(x) < 1u << TOP_FRACTION_BITS_$t;
    precise $T normalized = x * binade_$t(FRACTION_BITS_$t);
    x = subnormal ? normalized : x;
    k = subnormal ? -FRACTION_BITS_$t : 0;
#endif
    int exponent = int(top_word_$t(x) - top_word_$t(0.70710678$F)) >> TOP_FRACTION_BITS_$t;
    k += exponent;
    precise $T f = add_to_exponent_$t(x, -exponent) - 1.0$F;
    return f;
}

// @routine finish_log_$t for f32 f64
// @needs non_finite_$t undefined_$t
// The result if x is positive and finite, and otherwise what any logarithm of x is.
$T finish_log_$t($T x, $T result) {
    precise bool ordinary = x > 0.0$F && x < INFINITE_$t;
    if (!ordinary) {
        precise bool zero = x == 0.0$F, negative = x < 0.0$F;
        result = zero ? -INFINITE_$t : negative ? undefined_$t() : x;
    }
    return result;
}

// @routine log_of_reduced_$t for f32 f64
// @needs log_series_$t LN_2_$t
$T log_of_reduced_$t($T f, int k) {
    precise $T octaves = $T(k);
    precise $T small = fma(f * f, log_series_$t(f), octaves * LN_2_$t.y);
    precise $T result = fma(octaves, LN_2_$t.x, f) + small;
    return result;
}

// @routine log_$t for f32 f64
// @needs reduce_for_log_$t log_of_reduced_$t finish_log_$t
$T log_$t($T x) {
    int k;
    precise $T f = reduce_for_log_$t(x, k);
    return finish_log_$t(x, log_of_reduced_$t(f, k));
}

// @routine log1p_$t for f32 f64
// @needs reduce_for_log_$t log_of_reduced_$t finish_log_$t full_sum_$t binade_$t
$T log1p_$t($T x) {
    int k;
    precise Pair_$t sum = full_sum_$t(1.0$F, x);
    precise $T f = reduce_for_log_$t(sum.x, k);
    // Put back what the sum lost. That is at most one, so past 2^64 its scale does not matter.
    f = fma(sum.y, binade_$t(-min(k, 64)), f);
    precise bool zero = x == 0.0$F;
    return zero ? x : finish_log_$t(sum.x, log_of_reduced_$t(f, k));
}

// @routine scaled_log_$t for f32 f64
// @needs reduce_for_log_$t finish_log_$t log_series_$t LN_2_$t ordered_sum_$t pair_product_$t
// log(x) * factor, with little error before the last rounding, so that a base's powers are exact.
$T scaled_log_$t($T x, Pair_$t factor) {
    int k;
    precise $T f = reduce_for_log_$t(x, k);
    precise Pair_$t octaves = $T(k) * LN_2_$t;
    precise Pair_$t natural = ordered_sum_$t(octaves.x, f);
    natural.y = fma(f * f, log_series_$t(f), natural.y + octaves.y);
    natural = ordered_sum_$t(natural.x, natural.y);
    precise Pair_$t product = pair_product_$t(natural, factor);
    precise $T result = product.x + product.y;
    return finish_log_$t(x, result);
}

// @routine log2_$t for f32 f64
// @needs scaled_log_$t LOG2_E_$t
$T log2_$t($T x) { return scaled_log_$t(x, LOG2_E_$t); }

// @routine log10_$t for f32 f64
// @needs scaled_log_$t LOG10_E_$t
$T log10_$t($T x) { return scaled_log_$t(x, LOG10_E_$t); }

// @routine log_as_pair_$t for f32 f64
// @needs reduce_for_log_$t log_ratio_series_$t LN_2_$t TWO_THIRDS_$t
// @needs ordered_sum_$t pair_sum_$t pair_product_$t pair_quotient_$t
// The logarithm of a positive and finite x, with about eleven bits to spare. With
// s = f / (2 + f), log1p(f) is 2 s + s^3 (2/3 + s^2 P(s^2)).
Pair_$t log_as_pair_$t($T x) {
    int k;
    precise $T f = reduce_for_log_$t(x, k);
    precise Pair_$t s = pair_quotient_$t(f, ordered_sum_$t(2.0$F, f));
    precise Pair_$t square = pair_product_$t(s, s);
    precise $T z = square.x + square.y;
    precise $T higher_terms = fma(z, log_ratio_series_$t(z), TWO_THIRDS_$t.y);
    precise Pair_$t series = ordered_sum_$t(TWO_THIRDS_$t.x, higher_terms);
    precise Pair_$t cubic = pair_product_$t(pair_product_$t(square, s), series);
    precise Pair_$t linear = 2.0$F * s, octaves = $T(k) * LN_2_$t;
    precise Pair_$t sum = pair_sum_$t(octaves, pair_sum_$t(linear, cubic));
    return ordered_sum_$t(sum.x, sum.y);
}
