// Exponentials. With x = k ln 2 + r and |r| <= ln 2 / 2, exp(x) is 2^k exp(r).

// @routine reduce_by_ln_2_$t for f32 f64
// @needs nearest_multiple_$t Pair_$t LN_2_$t LOG2_E_$t
// r, as an exact first part and a small second one.
Pair_$t reduce_by_ln_2_$t($T x, out int k) {
    precise $T multiple = nearest_multiple_$t(x, LOG2_E_$t.x, k);
    precise Pair_$t r = Pair_$t(fma(multiple, -LN_2_$t.x, x), multiple * -LN_2_$t.y);
    return r;
}

// @routine exp_curvature_$t for f32 f64
// @needs exp_series_$t
// exp(r) - 1 - r.
$T exp_curvature_$t($T r) {
    precise $T result = r * r * exp_series_$t(r);
    return result;
}

// @routine finish_exp_$t for f32 f64
// @needs add_to_exponent_$t float_format_$t from_significand_$t non_finite_$t
// exp(x) from exp(r) and k.
$T finish_exp_$t($T x, $T exp_r, int k) {
    const $T normal_limit = $T(EXPONENT_BIAS_$t - 2) * 0.693$F;
    precise $T result = add_to_exponent_$t(exp_r, k);
    precise bool normal = abs(x) < normal_limit;
    if (!normal) {
        precise bool near = abs(x) < 1.5$F * normal_limit, negative = x < 0.0$F;
        precise $T overflowed = x + INFINITE_$t;
        result = near ? from_significand_$t(exp_r, k) : negative ? 0.0$F : overflowed;
    }
    return result;
}

// @routine exp_$t for f32 f64
// @needs reduce_by_ln_2_$t exp_series_$t finish_exp_$t
$T exp_$t($T x) {
    int k;
    precise Pair_$t parts = reduce_by_ln_2_$t(x, k);
    precise $T r = parts.x + parts.y;
    precise $T exp_r = fma(fma(exp_series_$t(r), r, 1.0$F), r, 1.0$F);
    return finish_exp_$t(x, exp_r, k);
}

// @routine exp2_$t for f32 f64
// @needs nearest_multiple_$t exp_series_$t finish_exp_$t LN_2_$t
$T exp2_$t($T x) {
    int k;
    precise $T fraction = x - nearest_multiple_$t(x, 1.0$F, k);
    precise $T r = fma(fraction, LN_2_$t.x, fraction * LN_2_$t.y), natural = x * LN_2_$t.x;
    precise $T exp_r = fma(fma(exp_series_$t(r), r, 1.0$F), r, 1.0$F);
    return finish_exp_$t(natural, exp_r, k);
}

// @routine exp_of_pair_$t for f32 f64
// @needs reduce_by_ln_2_$t exp_curvature_$t finish_exp_$t full_sum_$t ordered_sum_$t
// Within a third of an ULP before its last rounding, so a representable result comes out exactly.
$T exp_of_pair_$t(Pair_$t x) {
    int k;
    precise Pair_$t r = reduce_by_ln_2_$t(x.x, k);
    r.y += x.y;
    r = full_sum_$t(r.x, r.y);
    precise Pair_$t linear = ordered_sum_$t(1.0$F, r.x);
    precise $T exp_r = linear.x + (fma(r.y, linear.x, linear.y) + exp_curvature_$t(r.x));
    return finish_exp_$t(x.x, exp_r, k);
}

// @routine expm1_$t for f32 f64
// @needs reduce_by_ln_2_$t exp_curvature_$t binade_$t float_format_$t EPSILON_$t
$T expm1_$t($T x) {
    const $T overflowing = ($T(EXPONENT_BIAS_$t) + 1.4$F) * 0.6931$F;
    int k;
    precise Pair_$t parts = reduce_by_ln_2_$t(clamp(x, -64.0$F, overflowing), k);
    precise $T r = parts.x + parts.y;
    // Half of the result, since 2^k itself may overflow. The terms that cancel are exact.
    precise $T scale = binade_$t(k - 1);
    precise $T linear = fma(scale, parts.x, scale - 0.5$F);
    precise $T result = 2.0$F * fma(scale, parts.y + exp_curvature_$t(r), linear);
    precise bool differs_from_x = abs(x) > 0.25$F * EPSILON_$t;
    return differs_from_x ? result : x;
}

// @routine logaddexp_$t for f32 f64
// @needs exp_of_pair_$t log_as_pair_$t full_sum_$t ordered_sum_$t pair_sum_$t binade_$t LN_2_$t
$T logaddexp_$t($T a, $T b) {
    precise bool ascending = a < b, same = a == b;
    precise $T larger = ascending ? b : a, smaller = ascending ? a : b;
    // Equal infinities have no difference.
    precise Pair_$t gap = same ? Pair_$t(0.0$F) : full_sum_$t(smaller, -larger);
    // A subnormal exp(gap) still counts beside a tiny `larger`, and a driver may flush it. So both
    // are scaled up, by little enough that log(1 + t) is still t.
    precise bool faint = gap.x < -80.0$F && abs(larger) < 1.0$F;
    int lift = faint ? 56 : 0;
    precise Pair_$t octaves = $T(lift) * LN_2_$t;
    precise Pair_$t sum = ordered_sum_$t(1.0$F, exp_of_pair_$t(pair_sum_$t(gap, octaves)));
    // The logarithm is kept as a pair, since a negative `larger` cancels its leading bits.
    precise Pair_$t increase = log_as_pair_$t(sum.x);
    increase.y += fma(sum.y, (1.0$F - sum.x) / sum.x, sum.y);
    precise $T result = (fma(larger, binade_$t(lift), increase.x) + increase.y) * binade_$t(-lift);
    return result;
}

// @routine logaddexp2_$t for f32 f64
// @needs exp2_$t log_as_pair_$t full_sum_$t ordered_sum_$t pair_product_$t binade_$t
// @needs LN_2_$t LOG2_E_$t float_format_$t
// The gap, the lift and the logarithm as a pair are there for the same reasons as in logaddexp.
$T logaddexp2_$t($T a, $T b) {
    precise bool ascending = a < b, same = a == b;
    precise $T larger = ascending ? b : a, smaller = ascending ? a : b;
    precise Pair_$t gap = full_sum_$t(smaller, -larger);
    precise bool faint = gap.x < $T(-63 - FRACTION_BITS_$t) && abs(larger) < 1.0$F;
    int lift = faint ? 56 : 0;
    precise $T lifted = gap.x + $T(lift), ratio = exp2_$t(lifted);
    precise Pair_$t sum = ordered_sum_$t(1.0$F, ratio);
    precise bool counts = ratio > 0.0$F;
    if (counts) sum.y = fma(ratio, gap.y * LN_2_$t.x, sum.y);
    precise Pair_$t increase = log_as_pair_$t(sum.x);
    increase.y += fma(sum.y, (1.0$F - sum.x) / sum.x, sum.y);
    increase = pair_product_$t(ordered_sum_$t(increase.x, increase.y), LOG2_E_$t);
    precise $T total = (fma(larger, binade_$t(lift), increase.x) + increase.y) * binade_$t(-lift);
    precise $T result = same ? a + 1.0$F : total;
    return result;
}
