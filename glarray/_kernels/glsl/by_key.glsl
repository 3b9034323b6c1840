// Sums by key, with atomics on integers, whose order cannot change the result.
//
// A float is added as a fixed-point number of 128 bits. Its bin's scale, which is the largest
// exponent there, says what bit 95 is worth. That leaves room above for a sign and 2^31 terms.
// A float's bits are (low word, high word), of which the high one has FRACTION bits of fraction.

// @routine shift_right_128
uvec4 shift_right_128(uvec4 x, uint count) {
    if (count >= 128u) return uvec4(0u);
    if ((count & 64u) != 0u) x = uvec4(x.zw, 0u, 0u);
    if ((count & 32u) != 0u) x = uvec4(x.yzw, 0u);
    return x >> (count & 31u) | uvec4(x.yzw, 0u) << (31u - (count & 31u)) << 1u;
}

// @routine negative_128
uvec4 negative_128(uvec4 x) {
    return ~x + uvec4(true, x.x == 0u, (x.x | x.y) == 0u, (x.x | x.y | x.z) == 0u);
}

// @routine exponent_bits
const uint exponent_bits = 31u - FRACTION;

// @routine not_finite
// @needs exponent_bits
const uint not_finite = (1u << exponent_bits) - 1u;

// @routine as_two_words
uvec2 as_two_words(uint bits) { return uvec2(0u, bits); }
uvec2 as_two_words(uvec2 bits) { return bits; }

// @routine fixed_point_scale
// @needs not_finite
// A negative zero has a scale of its own, since only a sum of nothing else is one.
uint fixed_point_scale(uvec2 bits) {
    return bits == uvec2(0u, 0x80000000u) ? 0u : max(bits.y >> FRACTION & not_finite, 1u);
}

// @routine to_fixed_point
// @needs fixed_point_scale shift_right_128 negative_128
// A bin that is not finite counts its positive infinities in one word, its negative ones in the
// next, and its NaNs in both.
uvec4 to_fixed_point(uvec2 bits, uint scale) {
    uint exponent = bits.y >> FRACTION & not_finite;
    uint high = (bits.y << exponent_bits & 0x7FFFFFFFu) | bits.x >> (32u - exponent_bits);
    uint low = bits.x << exponent_bits;
    bool is_negative = int(bits.y) < 0;
    if (scale == not_finite) {
        if (exponent != not_finite) return uvec4(0u);
        if ((high | low) != 0u) return uvec4(1u, 1u, 0u, 0u);
        return is_negative ? uvec4(0u, 1u, 0u, 0u) : uvec4(1u, 0u, 0u, 0u);
    }
    uvec4 significand = uvec4(0u, low, high | min(exponent, 1u) << 31, 0u);
    uvec4 magnitude = shift_right_128(significand, scale - fixed_point_scale(bits));
    return is_negative ? negative_128(magnitude) : magnitude;
}

// @routine from_fixed_point
// @needs not_finite shift_right_128 negative_128
// The nearest float, with ties to even.
uvec2 from_fixed_point(uvec4 sum, uint scale) {
    const uint infinity = not_finite << FRACTION;
    if (scale == not_finite) {
        uint marks = sum.y == 0u ? 0u : sum.x == 0u ? 0x80000000u : 1u << (FRACTION - 1u);
        return uvec2(0u, infinity | marks);
    }
    if (sum == uvec4(0u)) return uvec2(0u, scale == 0u ? 0x80000000u : 0u);
    uint sign_bit = sum.w & 0x80000000u;
    if (sign_bit != 0u) sum = negative_128(sum);
    int top = sum.w != 0u ? findMSB(sum.w) + 96 : sum.z != 0u ? findMSB(sum.z) + 64
            : sum.y != 0u ? findMSB(sum.y) + 32 : findMSB(sum.x);
    top = max(top, 96 - int(scale));  // which a subnormal does not reach
    uint exponent = scale + uint(top) - 95u;
    if (exponent >= not_finite) return uvec2(0u, infinity | sign_bit);

    sum = bitfieldReverse(shift_right_128(bitfieldReverse(sum.wzyx), uint(127 - top))).wzyx;
    uvec2 bits = shift_right_128(sum, exponent_bits).zw + uvec2(0u, (exponent - 1u) << FRACTION);
    uint rest = sum.z << (32u - exponent_bits) | min(sum.x | sum.y, 1u);
    if (FRACTION == 23u) {
        bits.y += uint((bits.x | min(rest, 1u) | (bits.y & 1u)) > 0x80000000u);
    } else if ((rest | (bits.x & 1u)) > 0x80000000u) {
        bits += uvec2(1u, bits.x == ~0u);
    }
    return bits | uvec2(0u, sign_bit);
}

// @routine add_by_key
// @needs as_two_words fixed_point_scale to_fixed_point
// Adds SIZE terms to the bins of the result, a SPAN to each group. A key names one of ROWS rows of
// WIDTH bins, or else its terms are dropped. With EDGES, a0 holds REAL numbers, as KEY_WORDS words,
// and a1 the edges of their equal bins. A term is one, or WORDS words from the array TERMS.
//
// With FLOATS a bin is its sum and then its scale. The pass with SCALES finds those first.
//
// Atomics on one address wait for each other. So a group keeps bins in SLOTS slots of shared
// memory, each of which belongs to the first bin that asks for it. A bin that is often named gets
// one early. Where there are few bins, neighbouring invocations use different ones of 2^COPY_BITS
// copies.
const uint threads = gl_WorkGroupSize.x, scale_bits = 11u;
const uint bin_words = FLOATS != 0 ? 5u : uint(WORDS);
const uint sum_words = SCALES != 0 ? 1u : FLOATS != 0 ? 4u : uint(WORDS);
// Zero, or one more than the rest of the bin's number, above its scale.
shared uint owners[SLOTS];
shared uint sums[SLOTS * sum_words];

#if EDGES
REAL first_edge, last_edge, density;

uvec2 key_of(uint term) { return as_two_words(a0[OFFSET0 + term * KEY_STRIDE]); }

uint bin_of(uvec2 key, uint term) {
#if KEY_WORDS == 2
    REAL x = packDouble2x32(key);
#else
    REAL x = uintBitsToFloat(key.y);
#endif
    precise REAL estimate = (x - first_edge) * density;
    uint bin = min(uint(estimate), ROWS - 1u);
    REAL low = a1[OFFSET1 + bin], high = a1[OFFSET1 + bin + 1u];
    if (isnan(x) || x < first_edge || x > last_edge) return ~0u;
    if (x < low || x >= high) {
        while (x < a1[OFFSET1 + bin]) bin--;
        while (bin + 1u < ROWS && x >= a1[OFFSET1 + bin + 1u]) bin++;
    }
    return bin;
}
#else
uint row_of(uint term) { return WIDTH == 1u ? term : term / WIDTH; }

uvec2 key_of(uint term) { return uvec2(a0[OFFSET0 + row_of(term) * KEY_STRIDE], 0u); }

uint bin_of(uvec2 key, uint term) {
    return key.x < ROWS ? term + (key.x - row_of(term)) * WIDTH : ~0u;
}
#endif

uvec2 bits_of(uint term) {
#ifndef TERMS
    return uvec2(1u, 0u);
#elif FLOATS || WORDS == 2
    return as_two_words(TERMS[TERM_OFFSET + term * TERM_STRIDE]);
#else
    return uvec2(TERMS[TERM_OFFSET + term * TERM_STRIDE], 0u);
#endif
}

uint scale_of(uint bin) { return FLOATS != 0 && SCALES == 0 ? result[bin * bin_words + 4u] : 0u; }

// Whoever makes a word wrap carries one to the next.
void add_to_slot(uint slot, uvec4 x) {
#if SCALES
    if (x.x > sums[slot]) atomicMax(sums[slot], x.x);
#else
    for (uint n = 0u, carry = 0u; n < sum_words; n++) {
        uint word = x[n] + carry;
        carry = uint(word < carry);
        if (word != 0u) carry = uint(atomicAdd(sums[n * SLOTS + slot], word) > ~word);
    }
#endif
}

void add_to_bin(uint bin, uvec4 x) {
#if SCALES
    if (x.x > result[bin * bin_words + 4u]) atomicMax(result[bin * bin_words + 4u], x.x);
#else
    for (uint n = 0u, carry = 0u; n < sum_words; n++) {
        uint word = x[n] + carry;
        carry = uint(word < carry);
        if (word != 0u) carry = uint(atomicAdd(result[bin * bin_words + n], word) > ~word);
    }
#endif
}

void add_term(uint bin, uvec2 bits) {
    uint place = bin << COPY_BITS | (gl_LocalInvocationID.x & ((1u << COPY_BITS) - 1u));
    uint slot = place % SLOTS, tag = place / SLOTS + 1u, owner = owners[slot];
    if (owner == 0u) {
        uint claim = tag << scale_bits | scale_of(bin);
        owner = atomicCompSwap(owners[slot], 0u, claim);
        if (owner == 0u) owner = claim;
    }
    bool is_kept = owner >> scale_bits == tag;
#if SCALES
    uvec4 x = uvec4(fixed_point_scale(bits), 0u, 0u, 0u);
#elif FLOATS
    uvec4 x = to_fixed_point(bits, is_kept ? owner & ((1u << scale_bits) - 1u) : scale_of(bin));
#else
    uvec4 x = uvec4(bits, 0u, 0u);
#endif
    if (is_kept) add_to_slot(slot, x);
    else add_to_bin(bin, x);
}

void main() {
    if (GROUP >= GROUPS) return;
    uint thread = gl_LocalInvocationID.x, end = min(GROUP * SPAN + SPAN, SIZE);
    for (uint slot = thread; slot < SLOTS; slot += threads) {
        owners[slot] = 0u;
        for (uint n = 0u; n < sum_words; n++) sums[n * SLOTS + slot] = 0u;
    }
#if EDGES
    first_edge = a1[OFFSET1];
    last_edge = a1[OFFSET1 + ROWS];
    density = REAL(ROWS) / (last_edge - first_edge);
#endif
    barrier();
    for (uint first = GROUP * SPAN + thread; first < end; first += RUN * threads) {
        // All loads come first, so that they share one wait for memory. Keys are kept as bits,
        // since NVIDIA rounds a local array of doubles to float32.
        uvec2 keys[RUN], terms[RUN];
        for (uint k = 0u; k < RUN; k++) {
            uint term = min(first + k * threads, end - 1u);
            terms[k] = bits_of(term);
            keys[k] = key_of(term);
        }
        for (uint k = 0u; k < RUN; k++) {
            uint term = first + k * threads, bin = bin_of(keys[k], term);
            if (term < end && bin != ~0u) add_term(bin, terms[k]);
        }
    }
    barrier();
    for (uint slot = thread; slot < SLOTS; slot += threads) {
        uint tag = owners[slot] >> scale_bits;
        uvec4 x = uvec4(0u);
        for (uint n = 0u; n < sum_words; n++) x[n] = sums[n * SLOTS + slot];
        if (tag != 0u) add_to_bin(((tag - 1u) * SLOTS + slot) >> COPY_BITS, x);
    }
}

// @routine round_bins
// @needs as_two_words fixed_point_scale to_fixed_point from_fixed_point
// @needs shift_right_128 negative_128
// The floats in the SIZE bins of a0, each with one more term: zero, or with INITIAL that of a1.
void main() {
    uint bin = GROUP * gl_WorkGroupSize.x + gl_LocalInvocationID.x, at = 5u * bin;
    if (GROUP >= GROUPS || bin >= SIZE) return;
    uvec4 sum = uvec4(a0[at], a0[at + 1u], a0[at + 2u], a0[at + 3u]);
#if INITIAL
    uvec2 bits = as_two_words(a1[OFFSET1 + bin]);
#else
    uvec2 bits = uvec2(0u);
#endif
    uint own = a0[at + 4u], scale = max(own, fixed_point_scale(bits));
    if (own != 0u) {  // or else the bin stays as it is, to the last bit of a NaN
        uint shift = scale == not_finite && own != scale ? 128u : scale - own;
        if (int(sum.w) < 0) sum = negative_128(shift_right_128(negative_128(sum), shift));
        else sum = shift_right_128(sum, shift);
        uvec4 term = to_fixed_point(bits, scale);
        for (uint n = 0u, carry = 0u; n < 4u; n++) {
            uint word = term[n] + carry;
            carry = uint(word < carry || sum[n] > ~word);
            sum[n] += word;
        }
        bits = from_fixed_point(sum, scale);
    }
#if WORDS == 2
    result[bin] = bits;
#else
    result[bin] = bits.y;
#endif
}
