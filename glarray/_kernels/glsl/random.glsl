// Random numbers. Each `random_*` routine is a pure function of an element's position, the number
// of the draw and a key, so it fuses like any other op and may be computed twice.

// @routine philox
// Philox4x32-10, of Salmon, Moraes, Dror and Shaw. The rounds are written out, since Mesa 22
// limits an invocation's loop iterations.
void philox_round(inout uvec4 counter, inout uvec2 key) {
    uvec2 high, low;
    umulExtended(uvec2(0xD2511F53u, 0xCD9E8D57u), counter.xz, high, low);
    counter = uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
    key += uvec2(0x9E3779B9u, 0xBB67AE85u);
}

uvec4 philox(uvec2 position, uvec2 draw, uvec2 key) {
    uvec4 bits = uvec4(position, draw);
    philox_round(bits, key); philox_round(bits, key); philox_round(bits, key);
    philox_round(bits, key); philox_round(bits, key); philox_round(bits, key);
    philox_round(bits, key); philox_round(bits, key); philox_round(bits, key);
    philox_round(bits, key);
    return bits;
}

// @routine further_bits
// @needs philox
// Positions are below 2^32, so their high word is free to number one element's blocks of bits.
uvec4 further_bits(uvec2 position, uvec2 draw, uvec2 key, int block) {
    return philox(uvec2(position.x, block), draw, key);
}

// @routine random_bits_u64
// @needs philox
uvec2 random_bits_u64(uvec2 position, uvec2 draw, uvec2 key) {
    return philox(position, draw, key).xy;
}

// @routine random_up_to_u64
// @needs philox multiply_with_carry
// A 128-bit fraction times (largest + 1), rounded down. No result is more likely than another by
// more than one part in 2^64.
uvec2 random_up_to_u64(uvec2 position, uvec2 draw, uvec2 key, uvec2 largest) {
    uvec4 bits = philox(position, draw, key), sum;
    uint carry = 0u;
    multiply_with_carry(bits.x, largest.x, bits.x, carry);
    sum.x = multiply_with_carry(bits.y, largest.x, bits.y, carry);
    sum.y = multiply_with_carry(bits.z, largest.x, bits.z, carry);
    sum.z = multiply_with_carry(bits.w, largest.x, bits.w, carry);
    sum.w = carry;
    carry = 0u;
    multiply_with_carry(bits.x, largest.y, sum.x, carry);
    multiply_with_carry(bits.y, largest.y, sum.y, carry);
    multiply_with_carry(bits.z, largest.y, sum.z, carry);
    uint low = multiply_with_carry(bits.w, largest.y, sum.w, carry);
    return uvec2(low, carry);
}

// @routine unit_fraction_f32
// The top 24 or 53 of 64 bits as a number in [0, 1). Every step is exact.
float unit_fraction_f32(uvec2 bits) {
    precise float result = float(bits.y >> 8) * (1.0 / 16777216.0);
    return result;
}

// @routine unit_fraction_f64
double unit_fraction_f64(uvec2 bits) {
    precise double low = double(bits.x >> 11) * (1.0lf / 2097152.0lf);
    precise double result = (double(bits.y) + low) * (1.0lf / 4294967296.0lf);
    return result;
}

// @routine exponential_of_bits_$t for f32 f64
// @needs reduce_for_log_$t log_of_reduced_$t abs_$t
// -log(u) for u in (0, 1]. All 64 bits count, so that float32's tail is as long as float64's.
$T exponential_of_bits_$t(uvec2 bits) {
    const $T word = 1.0$F / 4294967296.0$F;
    precise $T u = ($T(bits.y) + ($T(bits.x) + 0.5$F) * word) * word;
    int k;
    precise $T f = reduce_for_log_$t(min(u, 1.0$F), k);
    return abs_$t(log_of_reduced_$t(f, k));
}

// @routine normal_of_bits_$t for f32 f64
// @needs exponential_of_bits_$t unit_fraction_$t sin_series_$t cos_series_$t QUARTER_TURN_$t
// Box and Muller's transform. The angle lies in the first octant, and two spare bits stand for
// the others.
$T normal_of_bits_$t(uvec4 bits) {
    precise $T radius = sqrt(2.0$F * exponential_of_bits_$t(bits.xy));
    precise $T angle = unit_fraction_$t(bits.zw) * (0.5$F * QUARTER_TURN_$t.x), v = angle * angle;
    precise $T sine = fma(angle * v, sin_series_$t(v), angle);
    precise $T cosine = fma(v, cos_series_$t(v), 1.0$F);
    precise $T size = radius * ((bits.z & 1u) == 0u ? sine : cosine);
    return (bits.z & 2u) == 0u ? size : -size;
}

// @routine random_uniform_$t for f32 f64
// @needs philox unit_fraction_$t
$T random_uniform_$t(uvec2 position, uvec2 draw, uvec2 key, $T low, $T width) {
    precise $T result = low + width * unit_fraction_$t(philox(position, draw, key).xy);
    return result;
}

// @routine random_exponential_$t for f32 f64
// @needs philox exponential_of_bits_$t
$T random_exponential_$t(uvec2 position, uvec2 draw, uvec2 key, $T scale) {
    precise $T result = scale * exponential_of_bits_$t(philox(position, draw, key).xy);
    return result;
}

// @routine random_normal_$t for f32 f64
// @needs philox normal_of_bits_$t
$T random_normal_$t(uvec2 position, uvec2 draw, uvec2 key, $T loc, $T scale) {
    precise $T result = loc + scale * normal_of_bits_$t(philox(position, draw, key));
    return result;
}

// @routine random_gamma_$t for f32 f64
// @needs further_bits normal_of_bits_$t log1p_$t exp_$t
// Marsaglia and Tsang's method. It rejects less than one try in 20, so all 16 less than once in
// 2^69. A shape below one is raised by one, and the result scaled by a power of a uniform.
$T random_gamma_$t(uvec2 position, uvec2 draw, uvec2 key, $T shape) {
    precise bool raised = shape < 1.0$F, zero = shape == 0.0$F;
    precise $T d = shape + (raised ? 2.0$F : -1.0$F) / 3.0$F, c = 1.0$F / (3.0$F * sqrt(d));
    precise $T result = d;
    uvec4 bits;
    for (int attempt = 0; attempt < 16; attempt++) {
        precise $T x = normal_of_bits_$t(further_bits(position, draw, key, 2 * attempt));
        bits = further_bits(position, draw, key, 2 * attempt + 1);
        precise $T w = c * x, growth = w * (3.0$F + w * (3.0$F + w));
        precise $T log_ratio = 0.5$F * x * x + d * (3.0$F * log1p_$t(w) - growth);
        precise bool accepted = w > -1.0$F && -exponential_of_bits_$t(bits.xy) < log_ratio;
        if (accepted) {
            result = d * ((1.0$F + w) * (1.0$F + w) * (1.0$F + w));
            break;
        }
    }
    if (raised) result *= zero ? 0.0$F : exp_$t(-exponential_of_bits_$t(bits.zw) / shape);
    return result;
}

// @routine count_by_inversion_$t for f32 f64
// @needs EPSILON_$t
// The quantile u of a count with a mean below 10, where P(0) is `mass` and P(k + 1) / P(k) is
// (rate - decline k) / (k + 1). The search also ends where rounding has left u out of reach.
$T count_by_inversion_$t($T u, $T mass, $T rate, $T decline) {
    precise $T k = 0.0$F, left = u - mass, term = mass;
    for (int i = 0; i < 48; i++) {
        term *= (rate - decline * k) / (k + 1.0$F);
        precise bool further = left >= 0.0$F && term > 0.125$F * EPSILON_$t;
        if (!further) break;
        left -= term;
        k += 1.0$F;
    }
    return k;
}

// @routine poisson_mass_$t for f32 f64
// @needs stirling_series_$t LOG_SQRT_TURN_$t log1p_$t exp_$t
// By Stirling's series, arranged so that no large terms cancel. A k too small for the series is
// reached from k + 8.
$T poisson_mass_$t($T k, $T mean) {
    precise bool small = k < 8.0$F;
    precise $T n = small ? k + 8.0$F : k, gap = n - mean, inverse = 1.0$F / n;
    precise $T exponent = gap - n * log1p_$t(gap / mean) - LOG_SQRT_TURN_$t;
    precise $T mass = exp_$t(exponent - inverse * stirling_series_$t(inverse * inverse));
    // (k + 1) ... (k + 8) / mean^8, with the factors paired from the outside in.
    precise $T ends = (k + 1.0$F) * (k + 8.0$F), scale = 1.0$F / (mean * mean);
    precise $T steps = ends * scale * (ends + 6.0$F) * scale;
    steps *= (ends + 10.0$F) * scale * (ends + 12.0$F) * scale;
    precise $T result = mass * sqrt(inverse) * (small ? steps : 1.0$F);
    return result;
}

// @routine propose_count_$t for f32 f64
// @needs unit_fraction_$t
// One try of Hormann's transformed rejection (1993), whose hat has the shape a, b. The count is
// to be accepted if `height` is under its scaled probability. The hats, which are his, reject at
// most 3 tries in 10, so all 40 less than once in 2^69.
$T propose_count_$t(uvec4 bits, $T a, $T b, $T centre, out $T height) {
    precise $T u = unit_fraction_$t(bits.xy) - 0.5$F, margin = 0.5$F - abs(u);
    precise $T inverse = 1.0$F / margin, count = floor((2.0$F * a * inverse + b) * u + centre);
    precise $T scaled = unit_fraction_$t(bits.zw) / (a * inverse * inverse + b);
    height = scaled;
    precise bool inside = margin > 0.0$F;
    return inside ? count : -1.0$F;
}

// @routine random_poisson_$t for f32 f64
// @needs further_bits count_by_inversion_$t propose_count_$t poisson_mass_$t
$T random_poisson_$t(uvec2 position, uvec2 draw, uvec2 key, $T mean) {
    precise bool small = mean < 10.0$F;
    if (small) {
        precise $T u = unit_fraction_$t(philox(position, draw, key).xy);
        return count_by_inversion_$t(u, exp_$t(-mean), mean, 0.0$F);
    }
    precise $T b = 0.931$F + 2.53$F * sqrt(mean), a = 0.02483$F * b - 0.059$F;
    precise $T hat = 1.1239$F + 1.1328$F / (b - 3.4$F), height;
    for (int attempt = 0; attempt < 40; attempt++) {
        uvec4 bits = further_bits(position, draw, key, attempt);
        precise $T k = propose_count_$t(bits, a, b, mean + 0.43$F, height);
        precise bool accepted = k >= 0.0$F && height * hat < poisson_mass_$t(k, mean);
        if (accepted) return k;
    }
    return floor(mean);
}

// @routine count_rare_successes_$t for f32 f64
// @needs further_bits count_by_inversion_$t propose_count_$t poisson_mass_$t
// A binomial count, for a p of at most one half. Its probabilities are proportional to those of
// two Poisson counts, the successes and the failures.
$T count_rare_successes_$t(uvec2 position, uvec2 draw, uvec2 key, $T n, $T p) {
    precise $T mean = n * p, failures = n - mean, odds = p / (1.0$F - p);
    precise bool small = mean < 10.0$F;
    if (small) {
        precise $T u = unit_fraction_$t(philox(position, draw, key).xy);
        return min(count_by_inversion_$t(u, exp_$t(n * log1p_$t(-p)), n * odds, odds), n);
    }
    precise $T spread = sqrt(failures * p), mode = floor(mean + p), height = 0.0$F;
    precise $T b = 1.15$F + 2.53$F * spread, a = 0.0248$F * b + 0.01$F * p - 0.0873$F;
    precise $T hat = (2.83$F + 5.1$F / b) * spread;
    // The first pass only scales the hat to the mode, which saves compiling the masses twice.
    for (int attempt = 0; attempt <= 40; attempt++) {
        uvec4 bits = further_bits(position, draw, key, attempt);
        precise $T k = attempt == 0 ? mode : propose_count_$t(bits, a, b, mean + 0.5$F, height);
        precise $T mass = poisson_mass_$t(k, mean) * poisson_mass_$t(n - k, failures);
        if (attempt == 0) hat *= mass;
        precise bool accepted = attempt > 0 && k >= 0.0$F && k <= n && height * hat < mass;
        if (accepted) return k;
    }
    return mode;
}

// @routine random_binomial_$t for f32 f64
// @needs count_rare_successes_$t cast_i64_$t cast_$t_i64 subtract_i64
uvec2 random_binomial_$t(uvec2 position, uvec2 draw, uvec2 key, uvec2 n, $T p) {
    precise bool likely = p > 0.5$F;
    precise $T rarer = likely ? 1.0$F - p : p;
    uvec2 count = cast_$t_i64(count_rare_successes_$t(position, draw, key, cast_i64_$t(n), rarer));
    return likely ? subtract_i64(n, count) : count;
}
