// Common divisors and multiples, and counts of bits. All work on the magnitudes.

// @routine bitwise_count_$t for i32 u32
// @needs abs_$t
uint bitwise_count_$t($T x) { return uint(bitCount(abs_$t(x))); }

// @routine bitwise_count_$t for i64 u64
// @needs abs_$t
uint bitwise_count_$t(uvec2 x) {
    ivec2 counts = bitCount(abs_$t(x));
    return uint(counts.x + counts.y);
}

// @routine gcd_u32
uint gcd_u32(uint a, uint b) {
    while (b != 0u) {
        uint rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// @routine trailing_zeros
// Of a 64-bit integer that is not zero, as a shift count.
uvec2 trailing_zeros(uvec2 x) { return uvec2(x.x != 0u ? findLSB(x.x) : findLSB(x.y) + 32, 0u); }

// @routine gcd_u64
// @needs bitwise_left_shift_u64 bitwise_right_shift_u64 less_u64 subtract_u64 trailing_zeros
// Stein's method, which needs no division. Each round takes at least one of the 128 bits away.
uvec2 gcd_u64(uvec2 a, uvec2 b) {
    if (a == uvec2(0u) || b == uvec2(0u)) return a | b;
    uvec2 twos = trailing_zeros(a | b);
    a = bitwise_right_shift_u64(a, trailing_zeros(a));
    while (b != uvec2(0u)) {
        uvec2 odd = bitwise_right_shift_u64(b, trailing_zeros(b));
        bool smaller = less_u64(odd, a);
        b = smaller ? subtract_u64(a, odd) : subtract_u64(odd, a);
        a = smaller ? odd : a;
    }
    return bitwise_left_shift_u64(a, twos);
}

// @routine lcm_$t for u32 u64
// @needs floor_divide_$t gcd_$t multiply_$t
$T lcm_$t($T a, $T b) { return multiply_$t(floor_divide_$t(a, gcd_$t(a, b)), b); }

// @routine gcd_i32
// @needs abs_i32 gcd_u32
int gcd_i32(int a, int b) { return int(gcd_u32(uint(abs_i32(a)), uint(abs_i32(b)))); }

// @routine lcm_i32
// @needs abs_i32 lcm_u32
int lcm_i32(int a, int b) { return int(lcm_u32(uint(abs_i32(a)), uint(abs_i32(b)))); }

// @routine gcd_i64
// @needs abs_i64 gcd_u64
uvec2 gcd_i64(uvec2 a, uvec2 b) { return gcd_u64(abs_i64(a), abs_i64(b)); }

// @routine lcm_i64
// @needs abs_i64 lcm_u64
uvec2 lcm_i64(uvec2 a, uvec2 b) { return lcm_u64(abs_i64(a), abs_i64(b)); }
