// Arithmetic on 64-bit integers, held as (low word, high word).

// @routine add_$t for i64 u64
uvec2 add_$t(uvec2 a, uvec2 b) {
    uint carry, low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

// @routine subtract_$t for i64 u64
uvec2 subtract_$t(uvec2 a, uvec2 b) {
    uint borrow, low = usubBorrow(a.x, b.x, borrow);
    return uvec2(low, a.y - b.y - borrow);
}

// @routine multiply_$t for i64 u64
uvec2 multiply_$t(uvec2 a, uvec2 b) {
    uint high, low;
    umulExtended(a.x, b.x, high, low);
    return uvec2(low, high + a.x * b.y + a.y * b.x);
}

// @routine negative_$t for i64 u64
// @needs subtract_$t
uvec2 negative_$t(uvec2 x) { return subtract_$t(uvec2(0u), x); }

// @routine negative_if
// @needs negative_i64
uvec2 negative_if(bool condition, uvec2 x) { return condition ? negative_i64(x) : x; }

// @routine abs_i64
// @needs negative_if
uvec2 abs_i64(uvec2 x) { return negative_if(int(x.y) < 0, x); }

// @routine sign_u64
uvec2 sign_u64(uvec2 x) { return uvec2(x != uvec2(0u), 0u); }

// @routine sign_i64
// @needs sign_u64
uvec2 sign_i64(uvec2 x) { return sign_u64(x) | uint(int(x.y) >> 31); }

// @routine bitwise_left_shift_$t for i64 u64
uvec2 bitwise_left_shift_$t(uvec2 x, uvec2 count) {
    if (count.y != 0u || count.x > 63u) return uvec2(0u);
    uint bits = count.x & 31u;
    uvec2 moved = x << bits;
    // In two steps, since a shift by 32 would wrap to none.
    return count.x < 32u ? uvec2(moved.x, moved.y | x.x >> 31u - bits >> 1u) : uvec2(0u, moved.x);
}

// @routine bitwise_right_shift_u64
uvec2 bitwise_right_shift_u64(uvec2 x, uvec2 count) {
    if (count.y != 0u || count.x > 63u) return uvec2(0u);
    uint bits = count.x & 31u;
    uvec2 moved = x >> bits;
    return count.x < 32u ? uvec2(moved.x | x.y << 31u - bits << 1u, moved.y) : uvec2(moved.y, 0u);
}

// @routine bitwise_right_shift_i64
// @needs bitwise_right_shift_u64
uvec2 bitwise_right_shift_i64(uvec2 x, uvec2 count) {
    uint flip = uint(int(x.y) >> 31);
    return bitwise_right_shift_u64(x ^ flip, count) ^ flip;
}

// @routine floor_divide_u64
// @needs bitwise_left_shift_u64 bitwise_right_shift_u64 less_u64 subtract_u64
uvec2 floor_divide_u64(uvec2 a, uvec2 b) {
    if (b == uvec2(0u)) return b;
#if HAS_INT64
    return unpackUint2x32(packUint2x32(a) / packUint2x32(b));
#else
    if ((a.y | b.y) == 0u) return uvec2(a.x / b.x, 0u);
    // Long division, from where the leading bits of the two line up.
    const uvec2 ONE = uvec2(1u, 0u);
    int place = (a.y != 0u ? findMSB(a.y) + 32 : findMSB(a.x))
              - (b.y != 0u ? findMSB(b.y) + 32 : findMSB(b.x));
    uvec2 quotient = uvec2(0u), divisor = bitwise_left_shift_u64(b, uvec2(place, 0u));
    for (; place >= 0; place--) {
        quotient = bitwise_left_shift_u64(quotient, ONE);
        if (!less_u64(a, divisor)) {
            a = subtract_u64(a, divisor);
            quotient |= ONE;
        }
        divisor = bitwise_right_shift_u64(divisor, ONE);
    }
    return quotient;
#endif
}

// @routine floor_divide_i64
// @needs floor_divide_u64 abs_i64 add_i64
// A negative quotient is ~((|a| - 1) / |b|).
uvec2 floor_divide_i64(uvec2 a, uvec2 b) {
    uvec2 flip = uvec2(a != uvec2(0u) && b != uvec2(0u) ? int(a.y ^ b.y) >> 31 : 0);
    return floor_divide_u64(add_i64(abs_i64(a), flip), abs_i64(b)) ^ flip;
}

// @routine reciprocal_u64
uvec2 reciprocal_u64(uvec2 x) { return uvec2(x == uvec2(1u, 0u), 0u); }

// @routine reciprocal_i64
// @needs abs_i64
uvec2 reciprocal_i64(uvec2 x) {
    return x == uvec2(0u) ? uvec2(0u, 0x80000000u) : abs_i64(x) == uvec2(1u, 0u) ? x : uvec2(0u);
}

// @routine pow_$t for i64 u64
// @needs multiply_$t bitwise_right_shift_u64
uvec2 pow_$t(uvec2 base, uvec2 exponent) {
    const uvec2 ONE = uvec2(1u, 0u);
    uvec2 result = ONE;
    for (; exponent != uvec2(0u); exponent = bitwise_right_shift_u64(exponent, ONE)) {
        if ((exponent.x & 1u) != 0u) result = multiply_$t(result, base);
        base = multiply_$t(base, base);
    }
    return result;
}
